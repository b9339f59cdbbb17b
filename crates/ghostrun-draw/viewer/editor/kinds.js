// The table of every kind of entity that the editor can draw and create, and functions that find a level's entities. A
// new kind of entity needs one entry in `KINDS`.

import { boundsOf, niceCeiling } from "./geometry.js";
import { formatPath, getIn, isObject, listOf, roundOffNoise } from "./json.js";
import { freshId, idsIn } from "./references.js";

/** The level that a new file starts with. */
export const BLANK_LEVEL = {
  version: 1,
  bounds: [0, 0, 30, 20],
  player: { start: [2, 2], speed: 2.5, radius: 0.3 },
  goal: { at: [28, 18], radius: 0.5 },
  rules: { takedown_radius: 1 },
};
/** The toolbar's headings, in order. */
export const GROUPS = ["Layout", "Guards", "Objects", "Ground"];

/**
 * Defines a kind whose entities are areas, unless `overrides` says otherwise. `listPath` has dots between its keys.
 * @type {(listPath: string, name: string, about: string, overrides: Partial<EntityKind> & { class: string })
 *   => EntityKind}
 */
const areaKind = (listPath, name, about, overrides) => ({
  path: listPath.split("."),
  name,
  about,
  form: "area",
  type: "Shape",
  make: (shape) => shape,
  ...overrides,
});
/**
 * Defines a kind whose entities are points.
 * @type {typeof areaKind}
 */
const pointKind = (listPath, name, about, overrides) =>
  areaKind(listPath, name, about, {
    form: "spot",
    make: (at, { id, unit }) => ({ id, at, radius: unit }),
    ...overrides,
  });

/**
 * Returns the `make` function for a guard or a camera with these further properties.
 * @type {(overrides: object) => EntityKind["make"]}
 */
const guardMaker =
  (overrides) =>
  (at, { id, unit, level }) => {
    // A new guard walks more slowly than the player. A camera does not walk.
    const speedProperty =
      "invulnerable" in overrides ? {} : { speed: roundOffNoise(0.6 * (Number(level.player?.speed) || 1), 2) };
    return {
      id,
      at,
      facing: 0,
      fov: 70,
      range: roundOffNoise(6 * unit),
      ...speedProperty,
      turn_speed: 90,
      ...overrides,
    };
  };

/** @type {EntityKind} */
export const GUARD = pointKind("guards", "Guard", "Drag from his post to where he looks", {
  group: "Guards",
  key: "G",
  class: "guard",
  type: "Guard",
  make: guardMaker({}),
});
/** @type {EntityKind} */
export const BOUNDS = areaKind("bounds", "Bounds", "Confines the player", {
  isSingle: true,
  form: "frame",
  class: "frame",
  type: undefined,
});

/**
 * In drawing order, from the bottom of the picture to the top.
 * @type {EntityKind[]}
 */
export const KINDS = [
  BOUNDS,
  areaKind("dark", "Darkness", "Shortens sight", {
    group: "Ground",
    class: "dark",
    type: "Darkness",
    make: (area) => ({ area, sight: 0.3 }),
  }),
  areaKind("noisy_floors", "Noisy floor", "Must be crept over", {
    group: "Ground",
    class: "noisy",
    type: "NoisyFloor",
    make: (area, { unit }) => ({ area, earshot: roundOffNoise(5 * unit) }),
  }),
  areaKind("triggers", "Trigger", "Changes patrols when it is stepped on", {
    group: "Ground",
    class: "trigger",
    type: "Trigger",
    make: (area, { id }) => ({ id, area, patrols: {} }),
  }),
  areaKind("intent.never_seen", "Safe area", "Is checked never to be seen", { group: "Ground", class: "safe-area" }),
  areaKind("hiding_spots", "Hiding spot", "Hides a body", { group: "Layout", key: "H", class: "spot" }),
  areaKind("cover", "Cover", "Hides the player", { group: "Layout", key: "C", class: "cover" }),
  areaKind("screens", "Screen", "Blocks sight only", { group: "Layout", class: "screen" }),
  areaKind("low_walls", "Low wall", "Hides a crouching player", { group: "Layout", class: "low" }),
  areaKind("fences", "Fence", "Blocks movement only", { group: "Layout", key: "E", class: "fence" }),
  areaKind("walls", "Wall", "Blocks movement and sight", { group: "Layout", key: "W", class: "wall" }),
  areaKind("doors", "Door", "A wall until it is opened", {
    group: "Objects",
    key: "D",
    class: "door",
    type: "Door",
    make: (area, { id, unit }) => ({ id, area, radius: unit }),
  }),
  areaKind("floors", "Floor", "A storey, beside the others", {
    group: "Ground",
    form: "frame",
    class: "frame",
    type: "Floor",
    make: ({ rect }, { id }) => ({ id, bounds: rect }),
  }),
  areaKind("lasers", "Laser", "A beam, steady or timed", {
    group: "Guards",
    key: "L",
    form: "line",
    class: "laser",
    type: "Laser",
    make: ([from, to], { id }) => ({ id, from, to }),
  }),
  areaKind("passages", "Passage", "Stairs, a vent or a drop", {
    group: "Objects",
    form: "line",
    class: "way",
    type: "Passage",
    make: ([from, to], { id, unit }) => ({ id, from, to, radius: unit }),
  }),
  pointKind("items", "Item", "A key, or something to steal", {
    group: "Objects",
    key: "K",
    class: "item",
    type: "Item",
  }),
  pointKind("switches", "Switch", "Turns off cameras and lasers, or opens doors", {
    group: "Objects",
    class: "switch",
    type: "Switch",
  }),
  pointKind("distractions", "Distraction", "Lures guards away", {
    group: "Objects",
    class: "lure",
    type: "Distraction",
    make: (at, { id, unit }) => ({ id, at, radius: unit, noise: { earshot: roundOffNoise(8 * unit), look_time: 4 } }),
  }),
  pointKind("health_packs", "Health pack", "Heals after a fight", {
    group: "Objects",
    class: "pack",
    type: "HealthPack",
    make: (at, { id, unit }) => ({ id, at, radius: unit, health: 50 }),
  }),
  pointKind("exits", "Exit", "Another place to finish", {
    group: "Objects",
    class: "goal",
    type: "Goal",
    make: (at, { unit }) => ({ at, radius: roundOffNoise(unit / 2) }),
  }),
  pointKind("intent.checkpoints", "Checkpoint", "Is checked to be a safe place to appear", {
    group: "Ground",
    class: "checkpoint",
    type: undefined,
    make: (at) => at,
  }),
  pointKind("goal", "Goal", "Where the player must get to", {
    isSingle: true,
    group: "Layout",
    key: "O",
    class: "goal",
    type: "Goal",
    make: (at, { level }) => ({ ...level.goal, at }),
  }),
  pointKind("player", "Start", "Where the player begins", {
    isSingle: true,
    group: "Layout",
    key: "S",
    class: "start",
    type: "Player",
    make: (start, { level }) => ({ ...level.player, start }),
  }),
  GUARD,
];

/** The camera tool. A camera is an invulnerable guard, so it is not in `KINDS`. */
export const CAMERA = {
  ...GUARD,
  name: "Camera",
  about: "Cannot be taken down. Drag to aim it",
  key: "A",
  class: "camera",
  make: guardMaker({ invulnerable: true }),
};

/**
 * The level's entities of one kind.
 * @param {Json} level
 * @param {EntityKind} kind
 * @returns {Entity[]}
 */
export function entitiesOf(level, kind) {
  const stored = getIn(level, kind.path);
  if (kind.isSingle) return stored === undefined ? [] : [{ kind, path: kind.path, value: stored }];
  return listOf(stored).map((value, index) => ({ kind, path: [...kind.path, index], value }));
}

/** @param {Json} level */
export function allEntities(level) {
  return KINDS.flatMap((kind) => entitiesOf(level, kind));
}

/**
 * The entity that contains `element`, which is a path in the server's notation, such as `guards[2].range`.
 * @param {Json} level
 * @param {string} element
 * @returns {Entity | undefined}
 */
export function entityContaining(level, element) {
  const [, list, index] = /^((?:intent\.)?\w+)(?:\[(\d+)\])?/.exec(element) ?? [];
  const kind = KINDS.find((kind) => formatPath(kind.path) === list);
  if (!kind || (!kind.isSingle && index === undefined)) return undefined;
  const path = kind.isSingle ? kind.path : [...kind.path, Number(index)];
  return getIn(level, path) === undefined ? undefined : { kind, path, value: getIn(level, path) };
}

/** @param {App["store"]} store */
export function selectedEntities({ level, selection }) {
  return selection.flatMap((path) => entityContaining(level, formatPath(path)) ?? []);
}

/**
 * An entity's name for the user, such as `Guard “north”` or `Wall 3`.
 * @param {Entity} entity
 */
export function titleOf({ kind, path, value }) {
  const ownName = isObject(value) ? (value.id ?? value.meta?.name) : undefined;
  const name = value?.invulnerable === true ? CAMERA.name : kind.name;
  return kind.isSingle
    ? name
    : typeof ownName === "string"
      ? `${name} “${ownName}”`
      : `${name} ${Number(path.at(-1)) + 1}`;
}

/**
 * A round length that suits the level's scale, for the sizes of new entities. It is about a metre if the level is the
 * size of a house. It follows the level's diagonal or the guards' median range, whichever gives less.
 * @param {Json} level
 */
export function lengthScaleOf(level) {
  const [x0, y0, x1, y1] = boundsOf(level);
  const ranges = listOf(level.guards)
    .map((guard) => guard?.range)
    .filter((range) => range > 0)
    .sort((a, b) => a - b);
  const byBounds = Math.hypot(x1 - x0, y1 - y0) / 50;
  return niceCeiling(Math.min(byBounds, (ranges[ranges.length >> 1] ?? Infinity) / 6));
}

/**
 * The JSON for a new entity, and the path at which to set it.
 * @param {Json} level
 * @param {EntityKind} kind
 * @param {Json} geometry The shape, the point or the two ends that the user drew.
 */
export function newEntity(level, kind, geometry) {
  const id = freshId(idsIn(level), kind.name.toLowerCase().replace(" ", "-"));
  const path = kind.isSingle ? kind.path : [...kind.path, listOf(getIn(level, kind.path)).length];
  return { path, value: kind.make?.(geometry, { id, unit: lengthScaleOf(level), level }) };
}
