// The page for a recorded simulation: the map, each character's trail and state, and the list of events.

import { html, svg, toPathData } from "./dom.js";
import { formatNumber } from "./format.js";
import { createMap } from "./map.js";
import { poseAt } from "./motion.js";
import { createLegend, lineSwatch, swatch } from "./panels.js";
import { createPlayback } from "./playback.js";
import { createMarker, createSymbol, keepLabelInside, moveMarker } from "./symbols.js";

/** How far back in time a character's trail reaches, as a fraction of the replay's duration. */
const TRAIL_FRACTION = 0.2;
/** How long a noise is shown at full strength, as a fraction of the replay's duration. */
const NOISE_FRACTION = 0.04;
const MAX_EVENTS = 2000;
/** The behaviour states that get no label on the map. */
export const CALM_STATES = ["idle", "patrol", "down", "standing", "walking"];
/**
 * The legend's name for each role that this module draws. The map itself draws the guards and the player.
 * @type {Record<string, string>}
 */
const ROLE_NAMES = { companion: "Companion", walker: "Walker", passer_by: "Passer-by", character: "Character" };

/**
 * A recorded track as a routine that runs once, so that `poseAt` can interpolate it.
 * @param {Track} track
 * @returns {Routine}
 */
function routineOf({ points }) {
  const radiansPerDegree = Math.PI / 180;
  const legs = points.map(([t, x, y, facing], index) => {
    const [t1, x1, y1, facing1] = points[index + 1] ?? points[index];
    return /** @type {Leg} */ ([
      t,
      t1,
      x,
      y,
      x1,
      y1,
      facing * radiansPerDegree,
      (facing1 - facing) * radiansPerDegree,
      0,
    ]);
  });
  return { from: 0, legs, cycleStart: 0, period: 0 };
}

/**
 * Draws every character's trail and state label, the noises, and the characters who are neither guards nor the player.
 * @param {Scene} scene
 * @param {Replay} replay
 * @param {(point: Point) => Point} toMap Converts level coordinates to map units.
 */
function createCharacters(scene, replay, toMap) {
  const characters = replay.tracks.map((track) => {
    const label = svg("text", { class: "tag state", x: 9, y: 16 });
    const body = track.role === "character" ? createSymbol("character") : createSymbol("walker");
    body.classList.add(track.role);
    body.setAttribute("transform", `rotate(${-(track.points[0]?.[3] ?? 0)})`);
    const figure = createMarker([0, 0], ...(track.role in ROLE_NAMES ? [body] : []), label);
    return {
      track,
      label,
      figure,
      routines: [routineOf(track)],
      trail: svg("path", { class: `recent-path ${track.role}` }),
    };
  });
  const noises = replay.noises.map(([time, at]) => ({ time, ring: createMarker(toMap(at), createSymbol("noise")) }));
  const element = svg("g");
  for (const part of [
    ...characters.map((character) => character.trail),
    ...noises.map((noise) => noise.ring),
    ...characters.map((character) => character.figure),
  ])
    element.append(part);
  return {
    element,
    showRoute() {},
    showTime(/** @type {number} */ time) {
      for (const character of characters) {
        // A passer-by's whole path is shown, because that path is what the scenario is about.
        const since = character.track.role === "passer_by" ? 0 : time - TRAIL_FRACTION * replay.duration;
        const passed = character.track.points.filter(([t]) => since < t && t < time);
        const [from, to] = [since, time].map((moment) => poseAt(character, moment).at);
        const passedPoints = passed.map(([, x, y]) => /** @type {Point} */ ([x, y]));
        const state = character.track.states.findLast(([t]) => t <= time)?.[1] ?? "";
        const isCalm = CALM_STATES.includes(state);
        character.trail.setAttribute(
          "d",
          isCalm && character.track.role === "guard" ? "" : toPathData([[from, ...passedPoints, to].map(toMap)]),
        );
        character.label.textContent = isCalm ? "" : state;
        keepLabelInside(moveMarker(character.figure, toMap(to)), scene, to[0]);
      }
      for (const noise of noises) {
        noise.ring.classList.toggle("off", time < noise.time);
        noise.ring.classList.toggle("down", time > noise.time + NOISE_FRACTION * replay.duration);
      }
    },
  };
}

/**
 * The list of events, which scrolls with the time. A click on an event seeks to it.
 * @param {Replay} replay
 * @param {(time: number) => void} seek
 * @returns {TimedView<Course>}
 */
function createEventList({ events }, seek) {
  const lines = events.slice(0, MAX_EVENTS).map(({ t, text }) => {
    const line = html("button", { type: "button" }, html("small", {}, `${formatNumber(t)} s `), html("span", {}, text));
    line.addEventListener("click", () => seek(t));
    return { t, line };
  });
  const list = html("div", { class: "events" }, ...lines.map(({ line }) => line));
  const footnote = events.length === 0 ? "None." : events.length > MAX_EVENTS ? "The rest are in the JSON." : "";
  return {
    element: html("div", {}, html("h3", {}, "Events"), list, html("p", { class: "muted" }, footnote)),
    showRoute() {},
    showTime(time) {
      for (const { t, line } of lines) line.classList.toggle("past", t <= time);
      const latest = lines.findLast(({ t }) => t <= time)?.line;
      list.scrollTop = (latest?.offsetTop ?? 0) - list.clientHeight / 2;
    },
  };
}

/**
 * Replaces the contents of `root` with the replay.
 * @param {HTMLElement} root
 * @param {{ scene: Scene, story: Story, replay: Replay }} data
 */
export function showReplay(root, { scene, story, replay }) {
  const seek = (/** @type {number} */ time) => parts.forEach((part) => part.showTime(time));
  const guards = replay.tracks.filter(({ role }) => role === "guard");
  const player = replay.tracks.find(({ role }) => role === "player");
  // The map draws a course, so the recording is given that shape.
  /** @type {Course} */
  const course = {
    plan: { steps: (player?.points ?? []).map(([t, x, y]) => ({ t, at: [x, y] })) },
    story: { ...story, routines: guards.map((track, index) => [index, routineOf(track)]) },
    takedowns: story.marks.filter(({ kind }) => kind === "takedown").map(({ label }) => label),
    tightest: null,
  };
  const map = createMap(scene);
  const openingsOfKind = (/** @type {string} */ kind) =>
    replay.openings.filter((opening) => opening.kind === kind).map(({ ends }) => ends.map(map.toMap));
  const characters = createCharacters(scene, replay, map.toMap);
  const playback = createPlayback(scene, seek);
  const events = createEventList(replay, seek);
  map.overlay.append(
    ...["doorway", "corridor_mouth"].map((kind) => svg("path", { class: kind, d: toPathData(openingsOfKind(kind)) })),
    characters.element,
  );
  /** @type {TimedView<Course>[]} */
  const parts = [map, characters, playback, events];
  /** @type {[boolean, SVGElement, string][]} */
  const legendEntries = Object.entries(ROLE_NAMES).map(([role, name]) => {
    const symbol = createSymbol(role === "character" ? "character" : "walker");
    symbol.classList.add(role);
    return [replay.tracks.some((track) => track.role === role), swatch(symbol), name];
  });
  legendEntries.push(
    [replay.noises.length > 0, swatch(createSymbol("noise")), "Noise"],
    [openingsOfKind("doorway").length > 0, lineSwatch("doorway"), "Doorway"],
    [openingsOfKind("corridor_mouth").length > 0, lineSwatch("corridor_mouth"), "Mouth of a corridor"],
  );
  const mapColumn = html(
    "div",
    {},
    map.element,
    createLegend(scene, player ? [course] : [], legendEntries),
    playback.element,
  );
  root.replaceChildren(
    html("section", {}, html("h2", {}, "The replay"), html("div", { class: "split" }, mapColumn, events.element)),
  );
  parts.forEach((part) => part.showRoute(course));
  seek(0);
}
