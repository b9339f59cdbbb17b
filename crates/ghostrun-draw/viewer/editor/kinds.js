// Every kind of thing that can be drawn, from the bottom of the picture to the top.

import { boundsOf, roundNumber } from "./geometry.js";
import { getIn, isObject, listOf, nameOf, tidy } from "./json.js";
import { freshId, idsIn } from "./references.js";

export const BLANK = {
  version: 1,
  bounds: [0, 0, 30, 20],
  player: { start: [2, 2], speed: 2.5, radius: 0.3 },
  goal: { at: [28, 18], radius: 0.5 },
  rules: { takedown_radius: 1 },
};
export const GROUPS = ["Layout", "Guards", "Objects", "Ground"];

/** @type {(list: string, name: string, about: string, rest: Partial<Kind> & { class: string }) => Kind} */
const area = (list, name, about, rest) => ({
  path: list.split("."),
  name,
  about,
  form: "area",
  type: "Shape",
  make: (it) => it,
  ...rest,
});
/** @type {typeof area} */
const spot = (list, name, about, rest) =>
  area(list, name, about, { form: "spot", make: (at, { id, unit }) => ({ id, at, radius: unit }), ...rest });

/** @type {(more: object) => Kind["make"]} */
const watcher =
  (more) =>
  (at, { id, unit, level }) => {
    const pace = "invulnerable" in more ? {} : { speed: tidy(0.6 * (Number(level.player?.speed) || 1), 2) };
    return { id, at, facing: 0, fov: 70, range: tidy(6 * unit), ...pace, turn_speed: 90, ...more };
  };

/** @type {Kind} */
export const GUARD = spot("guards", "Guard", "Drag from his post to where he looks", {
  group: "Guards",
  key: "G",
  class: "guard",
  type: "Guard",
  make: watcher({}),
});
/** @type {Kind} */
export const BOUNDS = area("bounds", "Bounds", "Confines the player", {
  isSingle: true,
  form: "frame",
  class: "frame",
  type: undefined,
});

/** @type {Kind[]} */
export const KINDS = [
  BOUNDS,
  area("dark", "Darkness", "Shortens sight", {
    group: "Ground",
    class: "dark",
    type: "Darkness",
    make: (area) => ({ area, sight: 0.3 }),
  }),
  area("noisy_floors", "Noisy floor", "Must be crept over", {
    group: "Ground",
    class: "noisy",
    type: "NoisyFloor",
    make: (area, { unit }) => ({ area, earshot: tidy(5 * unit) }),
  }),
  area("triggers", "Trigger", "Changes patrols when it is stepped on", {
    group: "Ground",
    class: "trigger",
    type: "Trigger",
    make: (area, { id }) => ({ id, area, patrols: {} }),
  }),
  area("intent.never_seen", "Safe area", "Is checked never to be seen", { group: "Ground", class: "safe-area" }),
  area("hiding_spots", "Hiding spot", "Hides a body", { group: "Layout", key: "H", class: "spot" }),
  area("cover", "Cover", "Hides the player", { group: "Layout", key: "C", class: "cover" }),
  area("screens", "Screen", "Blocks sight only", { group: "Layout", class: "screen" }),
  area("low_walls", "Low wall", "Hides a crouching player", { group: "Layout", class: "low" }),
  area("fences", "Fence", "Blocks movement only", { group: "Layout", key: "E", class: "fence" }),
  area("walls", "Wall", "Blocks movement and sight", { group: "Layout", key: "W", class: "wall" }),
  area("doors", "Door", "A wall until it is opened", {
    group: "Objects",
    key: "D",
    class: "door",
    type: "Door",
    make: (area, { id, unit }) => ({ id, area, radius: unit }),
  }),
  area("floors", "Floor", "A storey, beside the others", {
    group: "Ground",
    form: "frame",
    class: "frame",
    type: "Floor",
    make: ({ rect }, { id }) => ({ id, bounds: rect }),
  }),
  area("lasers", "Laser", "A beam, steady or timed", {
    group: "Guards",
    key: "L",
    form: "line",
    class: "laser",
    type: "Laser",
    make: ([from, to], { id }) => ({ id, from, to }),
  }),
  area("passages", "Passage", "Stairs, a vent or a drop", {
    group: "Objects",
    form: "line",
    class: "way",
    type: "Passage",
    make: ([from, to], { id, unit }) => ({ id, from, to, radius: unit }),
  }),
  spot("items", "Item", "A key, or something to steal", { group: "Objects", key: "K", class: "item", type: "Item" }),
  spot("switches", "Switch", "Turns off cameras and lasers, or opens doors", {
    group: "Objects",
    class: "switch",
    type: "Switch",
  }),
  spot("distractions", "Distraction", "Lures guards away", {
    group: "Objects",
    class: "lure",
    type: "Distraction",
    make: (at, { id, unit }) => ({ id, at, radius: unit, noise: { earshot: tidy(8 * unit), look_time: 4 } }),
  }),
  spot("health_packs", "Health pack", "Heals after a fight", {
    group: "Objects",
    class: "pack",
    type: "HealthPack",
    make: (at, { id, unit }) => ({ id, at, radius: unit, health: 50 }),
  }),
  spot("exits", "Exit", "Another place to finish", {
    group: "Objects",
    class: "goal",
    type: "Goal",
    make: (at, { unit }) => ({ at, radius: tidy(unit / 2) }),
  }),
  spot("intent.checkpoints", "Checkpoint", "Is checked to be a safe place to appear", {
    group: "Ground",
    class: "checkpoint",
    type: undefined,
    make: (at) => at,
  }),
  spot("goal", "Goal", "Where the player must get to", {
    isSingle: true,
    group: "Layout",
    key: "O",
    class: "goal",
    type: "Goal",
    make: (at, { level }) => ({ ...level.goal, at }),
  }),
  spot("player", "Start", "Where the player begins", {
    isSingle: true,
    group: "Layout",
    key: "S",
    class: "start",
    type: "Player",
    make: (start, { level }) => ({ ...level.player, start }),
  }),
  GUARD,
];

/** A guard with other settings to begin with. */
export const CAMERA = {
  ...GUARD,
  name: "Camera",
  about: "Cannot be taken down. Drag to aim it",
  key: "A",
  class: "camera",
  make: watcher({ invulnerable: true }),
};

/**
 * @param {Json} level
 * @param {Kind} kind
 * @returns {Thing[]}
 */
export function thingsOf(level, kind) {
  const found = getIn(level, kind.path);
  if (kind.isSingle) return found === undefined ? [] : [{ kind, path: kind.path, value: found }];
  return listOf(found).map((value, index) => ({ kind, path: [...kind.path, index], value }));
}

/** @param {Json} level */
export function allThings(level) {
  return KINDS.flatMap((kind) => thingsOf(level, kind));
}

/**
 * The thing that holds the element with this name, such as `guards[2].range`.
 * @param {Json} level
 * @param {string} element
 * @returns {Thing | undefined}
 */
export function thingNamed(level, element) {
  const [, list, index] = /^((?:intent\.)?\w+)(?:\[(\d+)\])?/.exec(element) ?? [];
  const kind = KINDS.find((it) => nameOf(it.path) === list);
  if (!kind || (!kind.isSingle && index === undefined)) return undefined;
  const path = kind.isSingle ? kind.path : [...kind.path, Number(index)];
  return getIn(level, path) === undefined ? undefined : { kind, path, value: getIn(level, path) };
}

/** @param {App["desk"]} desk */
export function selectedThings({ level, selection }) {
  return selection.flatMap((path) => thingNamed(level, nameOf(path)) ?? []);
}

/** @param {Thing} thing */
export function titleOf({ kind, path, value }) {
  const own = isObject(value) ? (value.id ?? value.meta?.name) : undefined;
  const name = value?.invulnerable === true ? CAMERA.name : kind.name;
  return kind.isSingle ? name : typeof own === "string" ? `${name} “${own}”` : `${name} ${Number(path.at(-1)) + 1}`;
}

/**
 * About a metre, if the level is the size of a house.
 * @param {Json} level
 */
export function unitOf(level) {
  const [x0, y0, x1, y1] = boundsOf(level);
  const ranges = listOf(level.guards)
    .map((it) => it?.range)
    .filter((it) => it > 0)
    .sort((a, b) => a - b);
  const byBounds = Math.hypot(x1 - x0, y1 - y0) / 50;
  return roundNumber(Math.min(byBounds, (ranges[ranges.length >> 1] ?? Infinity) / 6));
}

/**
 * A new thing, and the path for it.
 * @param {Json} level
 * @param {Kind} kind
 * @param {Json} figure
 */
export function newThing(level, kind, figure) {
  const id = freshId(idsIn(level), kind.name.toLowerCase().replace(" ", "-"));
  const path = kind.isSingle ? kind.path : [...kind.path, listOf(getIn(level, kind.path)).length];
  return { path, value: kind.make?.(figure, { id, unit: unitOf(level), level }) };
}
