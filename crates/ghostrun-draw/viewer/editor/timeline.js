// The chosen route on the map, the scrubber under it, and the same in space and time.

import { html, svg } from "../dom.js";
import { drawCourse, symbolOf } from "../map.js";
import { endOf, playerAt } from "../motion.js";
import { createPlayback } from "../playback.js";
import { moved, pin } from "../props.js";
import { createRiskCurves } from "../risk.js";
import { createSpacetime } from "../spacetime.js";

/** @param {App} app */
export function createTimeline({ answers, stage, cones }) {
  const span = { duration: 1 };
  const [playback, risk] = [createPlayback(span, seek), createRiskCurves(span)];
  const [lines, player, cover] = [svg("g"), pin([0, 0], symbolOf("player")), html("div", { class: "cover-view" })];
  const element = html("div", { class: "foot" }, playback.element, risk.element);
  stage.layers.course.append(lines, player);
  /** @type {{ route?: Route, of?: Analysis }} */
  let choice = {};
  /** @type {{ scene?: Scene, course?: Course, isStale?: boolean }} */
  let shown = {};
  /** @type {Part<Course> | undefined} */
  let spacetime;
  let [now, isOn, isCovered] = [0, true, false];

  /** @param {number} time */
  function seek(time) {
    now = time;
    for (const part of [playback, risk, spacetime]) part?.showTime(time);
    if (!isOn) return;
    // What an older plan did to the guards may not even be about these guards.
    cones.show(shown.scene, shown.isStale ? undefined : shown.course, time);
    player.classList.toggle("off", !shown.course || time === 0);
    if (shown.course) moved(player, stage.place(playerAt(shown.course, time)));
  }

  function update() {
    const { found, earlier, scene } = answers;
    const [route, isStale] = [choice.of === found.analysis ? choice.route : undefined, !found.outcome];
    const course = route ?? (isStale ? earlier : found).outcome?.course ?? undefined;
    // In a drag they lag by one request, and fading them each time would flicker.
    stage.layers.cones.classList.toggle("stale", answers.isCutOff && !answers.hasOwnScene());
    if (scene === shown.scene && course === shown.course && isStale === shown.isStale) return;
    span.duration = scene?.duration ?? 1;
    if (course !== shown.course || !course) {
      lines.replaceChildren(...drawCourse(course, stage.place));
      playback.showRoute(course);
      risk.showRoute(route);
    }
    shown = { scene, course, isStale };
    for (const part of [stage.layers.course, element, cover]) part.classList.toggle("stale", isStale);
    spacetime = isCovered && scene ? createSpacetime(scene) : undefined;
    spacetime?.showRoute(isStale ? undefined : course);
    cover.replaceChildren(spacetime?.element ?? "There is nothing to show while the level has an error.");
    seek(Math.min(now, endOf(span, course)));
  }

  function redraw() {
    shown = {};
    update();
  }
  answers.changed.on(update);
  stage.reframed.on(redraw);
  return {
    element,
    cover,
    /** @type {(route?: Route) => void} One of the analysis, or the solver's own plan. */
    choose(route) {
      choice = { route, of: answers.found.analysis };
      update();
    },
    /** @param {Mode} mode */
    follow(mode) {
      [isOn, isCovered] = [Boolean(mode.hasTimeline), mode.cover === cover];
      for (const part of [element, stage.layers.course, stage.layers.cells]) part.classList.toggle("off", !isOn);
      redraw();
      if (!isOn) cones.show(answers.scene, undefined, 0);
    },
    rewind: () => seek(0),
    toggle: () => playback.element.querySelector("button")?.click(),
  };
}
