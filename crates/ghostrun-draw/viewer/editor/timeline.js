// Playback in the editor: the chosen route on the map, the controls under the map, and the space-time view.

import { html, svg } from "../dom.js";
import { drawCourse } from "../map.js";
import { endTimeOf, playerPositionAt } from "../motion.js";
import { createPlayback } from "../playback.js";
import { createRiskCurves } from "../risk.js";
import { createSpacetime } from "../spacetime.js";
import { courseOf, markStuck } from "../stuck.js";
import { createMarker, createSymbol, moveMarker } from "../symbols.js";
import { stuckOf } from "./results.js";

/** @param {App} app */
export function createTimeline({ results, viewport, cones }) {
  /** The scene's duration. The playback controls keep this object, and read it when they show a route. */
  const sceneTime = { duration: 1 };
  const playback = createPlayback(sceneTime, seek);
  const risk = createRiskCurves(sceneTime);
  const lines = svg("g");
  const player = createMarker([0, 0], createSymbol("player"));
  const spacetimeContainer = html("div", { class: "map-replacement" });
  const element = html("div", { class: "timeline-bar" }, playback.element, risk.element);
  viewport.layers.course.append(lines, player);
  /**
   * The route that the user picked, and the analysis that it is `of`. A new analysis voids the choice.
   * @type {{ route?: Route, of?: Analysis }}
   */
  let picked = {};
  /**
   * What is drawn. `isStale` means that the course is for an earlier version of the level.
   * @type {{ scene?: Scene, course?: Course, stuck?: Stuck, isStale?: boolean }}
   */
  let shown = {};
  /** @type {TimedView<Course> | undefined} */
  let spacetime;
  let now = 0;
  let isActive = true;
  let showsSpacetime = false;

  /** @param {number} time */
  function seek(time) {
    now = time;
    for (const part of [playback, risk, spacetime]) part?.showTime(time);
    if (!isActive) return;
    // A stale plan is not applied to the guards, because it may have been made for other guards.
    cones.show(shown.scene, shown.isStale ? undefined : shown.course, time);
    player.classList.toggle("off", !shown.course || time === 0);
    if (shown.course) moveMarker(player, viewport.toMap(playerPositionAt(shown.course, time)));
  }

  function update() {
    const { current, previous, scene } = results;
    const route = picked.of === current.analysis ? picked.route : undefined;
    const stuck = stuckOf(current);
    const isStale = !current.outcome && !stuck;
    const course = route ?? (isStale ? previous : current).outcome?.course ?? undefined;
    // The cones fade only when the server is away. In a drag they lag by one request, and fading them each time would
    // flicker.
    viewport.layers.cones.classList.toggle("stale", results.isDisconnected && !results.hasCurrentScene());
    if (scene === shown.scene && course === shown.course && stuck === shown.stuck && isStale === shown.isStale) return;
    sceneTime.duration = scene?.duration ?? 1;
    if (course !== shown.course || !course) {
      lines.replaceChildren(
        ...drawCourse(stuck ? courseOf(stuck) : course, viewport.toMap),
        ...(stuck ? markStuck(stuck, viewport.toMap) : []),
      );
      playback.showRoute(course);
      risk.showRoute(route);
    }
    shown = { scene, course, stuck, isStale };
    for (const part of [viewport.layers.course, element, spacetimeContainer]) part.classList.toggle("stale", isStale);
    spacetime = showsSpacetime && scene ? createSpacetime(scene) : undefined;
    spacetime?.showRoute(isStale ? undefined : course);
    spacetimeContainer.replaceChildren(spacetime?.element ?? "There is nothing to show while the level has an error.");
    seek(Math.min(now, endTimeOf(sceneTime, course)));
  }

  function redraw() {
    shown = {};
    update();
  }
  results.changed.on(update);
  viewport.transformChanged.on(redraw);
  return {
    element,
    spacetimeContainer,
    /**
     * Shows a route of the analysis, or with no argument the solver's own plan.
     * @type {(route?: Route) => void}
     */
    choose(route) {
      picked = { route, of: results.current.analysis };
      update();
    },
    /**
     * Shows or hides the timeline and the space-time view, to suit the mode that is being entered.
     * @param {Mode} mode
     */
    follow(mode) {
      isActive = Boolean(mode.hasTimeline);
      showsSpacetime = mode.mapReplacement === spacetimeContainer;
      for (const part of [element, viewport.layers.course, viewport.layers.cells])
        part.classList.toggle("off", !isActive);
      redraw();
      if (!isActive) cones.show(results.scene, undefined, 0);
    },
    rewind: () => seek(0),
    toggle: () => playback.element.querySelector("button")?.click(),
  };
}
