// The grips on the one thing that is selected.

import { anchorsOf, bearing, boxOf, cornersOf, distance, middle, outlineOf, toward, waypointsOf } from "./geometry.js";
import { getIn, inserted, setIn } from "./json.js";
import { GUARD } from "./kinds.js";

/**
 * `moved` and `removed` give the thing's new value.
 * @typedef {{ at: Point, name: string, moved: (to: Point, event: PointerEvent) => Json, removed?: () => Json }} Handle
 */
/** @typedef {(to: Point, event: PointerEvent) => Point} Snap */

/** In degrees. */
const ANGLE_STEP = 5;

/** @type {(stage: App["stage"], degrees: number, event: PointerEvent) => number} */
function snappedAngle(stage, degrees, event) {
  const step = stage.snaps && !event.altKey ? ANGLE_STEP : 1;
  return (((Math.round(degrees / step) * step) % 360) + 360) % 360;
}

/**
 * @param {App["stage"]} stage
 * @param {Json} guard
 * @param {Point} to
 * @param {PointerEvent} event
 */
export function aimed(stage, guard, to, event) {
  const range = Math.max(stage.snapped(distance(guard.at, to), event), stage.snapped(stage.step(), event));
  return { ...guard, facing: snappedAngle(stage, bearing(guard.at, to), event), range };
}

/**
 * @param {App["stage"]} stage
 * @param {Json} guard
 * @returns {Handle[]}
 */
function coneHandles(stage, guard) {
  const [facing, fov, range] = [guard.facing, guard.fov, guard.range].map((it) => Number(it) || 0);
  const off = (/** @type {Point} */ to) => Math.abs(((((bearing(guard.at, to) - facing) % 360) + 540) % 360) - 180);
  /** @type {Handle["moved"]} */
  const widened = (to, event) => ({
    ...guard,
    fov: snappedAngle(stage, 2 * off(to), event) || (off(to) > 90 ? 360 : ANGLE_STEP),
  });
  const reach = Math.max(range, 40 * stage.pixel);
  return [
    {
      name: "range",
      at: toward(guard.at, facing, reach),
      moved: (to, event) => ({ ...aimed(stage, guard, to, event), facing: guard.facing }),
    },
    {
      name: "facing",
      at: toward(guard.at, facing, Math.min(reach / 2, 44 * stage.pixel)),
      moved: (to, event) => ({ ...aimed(stage, guard, to, event), range: guard.range }),
    },
    ...[-0.5, 0.5].map((side) => ({ name: "angle", at: toward(guard.at, facing + side * fov, reach), moved: widened })),
  ];
}

/**
 * Corners, and the middles of the sides.
 * @param {Json} value
 * @param {Path} path
 * @param {Snap} snap
 * @returns {Handle[]}
 */
function rectHandles(value, path, snap) {
  const box = boxOf(cornersOf(getIn(value, path)));
  const grips = [[0, 1], [2, 1], [2, 3], [0, 3], [0], [1], [2], [3]];
  return grips.map((edges) => {
    const [x, y] = [0, 1].map(
      (axis) => box[edges.find((it) => it % 2 === axis) ?? -1] ?? (box[axis] + box[axis + 2]) / 2,
    );
    const moved = (/** @type {Point} */ to, /** @type {PointerEvent} */ event) => {
      const next = /** @type {Box} */ (box.map((it, edge) => (edges.includes(edge) ? snap(to, event)[edge % 2] : it)));
      return setIn(value, path, boxOf(cornersOf(next)));
    };
    return { name: "corner", at: [x, y], moved };
  });
}

/**
 * One between each two places of a polygon or a patrol, which adds a place there.
 * @param {Thing} thing
 * @param {Snap} snap
 * @returns {Handle[]}
 */
function insertions({ kind, value }, snap) {
  const corners = anchorsOf(value)
    .filter((it) => it.at(-2) === "polygon")
    .map((path) => ({ path, at: getIn(value, path) }));
  const places = kind === GUARD ? waypointsOf(value) : [...corners.slice(-1), ...corners];
  return places.slice(1).map(({ at, path }, index) => {
    const isStep = path.at(-1) === "move";
    const [list, position] = [path.slice(0, isStep ? -2 : -1), Number(path.at(isStep ? -2 : -1))];
    /** @type {Handle["moved"]} */
    const moved = (to, event) =>
      setIn(value, list, inserted(getIn(value, list), position, isStep ? { move: snap(to, event) } : snap(to, event)));
    return { name: "insert", at: middle(places[index].at, at), moved };
  });
}

/**
 * @param {App["stage"]} stage
 * @param {Thing} thing
 * @param {Snap} snap
 * @returns {Handle[]}
 */
export function handlesOf(stage, thing, snap) {
  const [{ kind, value }, [own]] = [thing, outlineOf(thing)];
  const anchors = anchorsOf(value);
  const handles = anchors.flatMap((path) => {
    const at = getIn(value, path);
    if (at.length === 4) return rectHandles(value, path, snap);
    // Dragging a spot moves all of it.
    if (kind.form === "spot" && String(at) === String(own)) return [];
    const list = path.at(-1) === "move" ? path.slice(0, -1) : path;
    const mayGo =
      typeof list.at(-1) === "number" && (path.at(-2) !== "polygon" || getIn(value, path.slice(0, -1)).length > 3);
    /** @type {Handle["moved"]} */
    const moved = (to, event) =>
      anchors
        .filter((it) => String(getIn(value, it)) === String(at))
        .reduce((all, it) => setIn(all, it, snap(to, event)), value);
    return [{ name: "place", at, moved, removed: mayGo ? () => setIn(value, list, undefined) : undefined }];
  });
  if (own && kind.form === "spot" && kind.type !== "Player" && value.radius > 16 * stage.pixel) {
    handles.push({
      name: "range",
      at: toward(own, 0, value.radius),
      moved: (to, event) => ({ ...value, radius: stage.snapped(distance(own, to), event) }),
    });
  }
  return [...(kind === GUARD && own ? coneHandles(stage, value) : []), ...handles, ...insertions(thing, snap)];
}
