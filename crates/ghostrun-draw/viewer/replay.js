// A scenario played back: the level from above, what everyone is about, and the events.

import { html, pathOf, rough, svg } from "./dom.js";
import { createMap, symbolOf } from "./map.js";
import { poseOf } from "./motion.js";
import { createLegend, stroke, swatch } from "./panels.js";
import { createPlayback } from "./playback.js";
import { labelledInward, moved, pin } from "./props.js";

/** The share of the replay that a trail shows. */
const TRAIL = 0.2;
/** How long a noise shows, as a share of the replay. */
const RING = 0.04;
const MOST_EVENTS = 2000;
export const CALM = ["idle", "patrol", "down", "standing", "walking"];
/** @type {Record<string, string>} */
const ROLES = { companion: "Companion", walker: "Walker", passer_by: "Passer-by", character: "Character" };

/**
 * @param {Track} track
 * @returns {Routine}
 */
function routineOf({ points }) {
  const radians = Math.PI / 180;
  const legs = points.map(([t, x, y, facing], index) => {
    const [t1, x1, y1, facing1] = points[index + 1] ?? points[index];
    return /** @type {Leg} */ ([t, t1, x, y, x1, y1, facing * radians, (facing1 - facing) * radians, 0]);
  });
  return { from: 0, legs, cycleStart: 0, period: 0 };
}

/**
 * Everyone's trail and state, and those whom the map does not draw itself.
 * @param {Scene} scene
 * @param {Replay} replay
 * @param {(point: Point) => Point} place
 */
function createCast(scene, replay, place) {
  const cast = replay.tracks.map((track) => {
    const label = svg("text", { class: "tag state", x: 9, y: 16 });
    const body = track.role === "character" ? symbolOf("character") : symbolOf("walker");
    body.classList.add(track.role);
    body.setAttribute("transform", `rotate(${-(track.points[0]?.[3] ?? 0)})`);
    const figure = pin([0, 0], ...(track.role in ROLES ? [body] : []), label);
    return { track, label, figure, routines: [routineOf(track)], trail: svg("path", { class: `wake ${track.role}` }) };
  });
  const noises = replay.noises.map(([time, at]) => ({ time, ring: pin(place(at), symbolOf("noise")) }));
  const element = svg("g");
  for (const part of [...cast.map((it) => it.trail), ...noises.map((it) => it.ring), ...cast.map((it) => it.figure)])
    element.append(part);
  return {
    element,
    showRoute() {},
    showTime(/** @type {number} */ time) {
      for (const one of cast) {
        const since = one.track.role === "passer_by" ? 0 : time - TRAIL * replay.duration;
        const passed = one.track.points.filter(([t]) => since < t && t < time);
        const [from, to] = [since, time].map((it) => poseOf(one, it).at);
        const between = passed.map(([, x, y]) => /** @type {Point} */ ([x, y]));
        const state = one.track.states.findLast(([t]) => t <= time)?.[1] ?? "";
        const isCalm = CALM.includes(state);
        one.trail.setAttribute(
          "d",
          isCalm && one.track.role === "guard" ? "" : pathOf([[from, ...between, to].map(place)]),
        );
        one.label.textContent = isCalm ? "" : state;
        labelledInward(moved(one.figure, place(to)), scene, to[0]);
      }
      for (const noise of noises) {
        noise.ring.classList.toggle("off", time < noise.time);
        noise.ring.classList.toggle("down", time > noise.time + RING * replay.duration);
      }
    },
  };
}

/**
 * @param {Replay} replay
 * @param {(time: number) => void} seek
 * @returns {Part<Course>}
 */
function createEventList({ events }, seek) {
  const lines = events.slice(0, MOST_EVENTS).map(({ t, text }) => {
    const line = html("button", { type: "button" }, html("small", {}, `${rough(t)} s `), html("span", {}, text));
    line.addEventListener("click", () => seek(t));
    return { t, line };
  });
  const list = html("div", { class: "events" }, ...lines.map(({ line }) => line));
  const rest = events.length === 0 ? "None." : events.length > MOST_EVENTS ? "The rest are in the JSON." : "";
  return {
    element: html("div", {}, html("h3", {}, "Events"), list, html("p", { class: "muted" }, rest)),
    showRoute() {},
    showTime(time) {
      for (const { t, line } of lines) line.classList.toggle("past", t <= time);
      const latest = lines.findLast(({ t }) => t <= time)?.line;
      list.scrollTop = (latest?.offsetTop ?? 0) - list.clientHeight / 2;
    },
  };
}

/**
 * @param {HTMLElement} root
 * @param {{ scene: Scene, story: Story, replay: Replay }} data
 */
export function showReplay(root, { scene, story, replay }) {
  const seek = (/** @type {number} */ time) => parts.forEach((part) => part.showTime(time));
  const guards = replay.tracks.filter(({ role }) => role === "guard");
  const player = replay.tracks.find(({ role }) => role === "player");
  /** @type {Course} */
  const course = {
    plan: { steps: (player?.points ?? []).map(([t, x, y]) => ({ t, at: [x, y] })) },
    story: { ...story, routines: guards.map((track, index) => [index, routineOf(track)]) },
    takedowns: story.marks.filter(({ kind }) => kind === "takedown").map(({ label }) => label),
    tightest: null,
  };
  const map = createMap(scene);
  const gates = (/** @type {string} */ kind) =>
    replay.openings.filter((it) => it.kind === kind).map(({ ends }) => ends.map(map.place));
  const [cast, playback, events] = [
    createCast(scene, replay, map.place),
    createPlayback(scene, seek),
    createEventList(replay, seek),
  ];
  map.overlay.append(
    ...["doorway", "corridor_mouth"].map((kind) => svg("path", { class: kind, d: pathOf(gates(kind)) })),
    cast.element,
  );
  /** @type {Part<Course>[]} */
  const parts = [map, cast, playback, events];
  /** @type {[boolean, SVGElement, string][]} */
  const more = Object.entries(ROLES).map(([role, name]) => {
    const symbol = symbolOf(role === "character" ? "character" : "walker");
    symbol.classList.add(role);
    return [replay.tracks.some((it) => it.role === role), swatch(symbol), name];
  });
  more.push(
    [replay.noises.length > 0, swatch(symbolOf("noise")), "Noise"],
    [gates("doorway").length > 0, stroke("doorway"), "Doorway"],
    [gates("corridor_mouth").length > 0, stroke("corridor_mouth"), "Mouth of a corridor"],
  );
  const stage = html("div", {}, map.element, createLegend(scene, player ? [course] : [], more), playback.element);
  root.replaceChildren(
    html("section", {}, html("h2", {}, "The replay"), html("div", { class: "split" }, stage, events.element)),
  );
  parts.forEach((part) => part.showRoute(course));
  seek(0);
}
