// The drag handles of the selected entity: its corners and waypoints, and the direction, angle and range of a guard's
// cone.

import {
  bearing,
  boundingBox,
  coordinatePathsOf,
  cornersOf,
  distance,
  midpoint,
  outlineOf,
  pointAtAngle,
  waypointsOf,
} from "./geometry.js";
import { getIn, inserted, setIn } from "./json.js";
import { GUARD } from "./kinds.js";

/**
 * @typedef {object} Handle
 * @property {Point} at
 * @property {string} name The handle's CSS class and tooltip.
 * @property {(to: Point, event: PointerEvent) => Json} draggedTo Gives the entity's JSON with the handle at `to`.
 * @property {() => Json} [removed] Gives the entity's JSON without the handle's point, if that point may be removed.
 */

/** @typedef {(to: Point, event: PointerEvent) => Point} Snap Snaps a point to the grid or to a nearby corner. */

/** The step that angles snap to, in degrees. */
const ANGLE_STEP = 5;

/**
 * Rounds an angle to `ANGLE_STEP`, or to one degree if snapping is off. The result is at least 0 and below 360.
 * @type {(viewport: App["viewport"], degrees: number, event: PointerEvent) => number}
 */
function snappedAngle(viewport, degrees, event) {
  const step = viewport.isSnapping && !event.altKey ? ANGLE_STEP : 1;
  return (((Math.round(degrees / step) * step) % 360) + 360) % 360;
}

/**
 * A copy of `guard` that faces `to`, with a range that reaches `to`.
 * @param {App["viewport"]} viewport
 * @param {Json} guard
 * @param {Point} to
 * @param {PointerEvent} event
 */
export function aimedAt(viewport, guard, to, event) {
  const range = Math.max(
    viewport.snapLength(distance(guard.at, to), event),
    viewport.snapLength(viewport.step(), event),
  );
  return { ...guard, facing: snappedAngle(viewport, bearing(guard.at, to), event), range };
}

/**
 * The handles for a cone's range, for its direction, and for each of its two edges.
 * @param {App["viewport"]} viewport
 * @param {Json} guard
 * @returns {Handle[]}
 */
function coneHandles(viewport, guard) {
  const [facing, fov, range] = [guard.facing, guard.fov, guard.range].map((value) => Number(value) || 0);
  /** The angle between the guard's facing and the direction to a point, from 0 to 180 degrees. */
  const angleFromFacing = (/** @type {Point} */ to) =>
    Math.abs(((((bearing(guard.at, to) - facing) % 360) + 540) % 360) - 180);
  /** @type {Handle["draggedTo"]} */
  const widened = (to, event) => ({
    ...guard,
    fov: snappedAngle(viewport, 2 * angleFromFacing(to), event) || (angleFromFacing(to) > 90 ? 360 : ANGLE_STEP),
  });
  // The handles of a short cone stay far enough from the guard to be grabbed.
  const handleDistance = Math.max(range, 40 * viewport.pixel);
  return [
    {
      name: "range",
      at: pointAtAngle(guard.at, facing, handleDistance),
      draggedTo: (to, event) => ({ ...aimedAt(viewport, guard, to, event), facing: guard.facing }),
    },
    {
      name: "facing",
      at: pointAtAngle(guard.at, facing, Math.min(handleDistance / 2, 44 * viewport.pixel)),
      draggedTo: (to, event) => ({ ...aimedAt(viewport, guard, to, event), range: guard.range }),
    },
    ...[-0.5, 0.5].map((side) => ({
      name: "angle",
      at: pointAtAngle(guard.at, facing + side * fov, handleDistance),
      draggedTo: widened,
    })),
  ];
}

/**
 * The handles at the corners of the rectangle at `path`, and at the middles of its sides.
 * @param {Json} value
 * @param {Path} path
 * @param {Snap} snap
 * @returns {Handle[]}
 */
function rectHandles(value, path, snap) {
  const box = boundingBox(cornersOf(getIn(value, path)));
  // For each handle, the indices in the box of the edges that the handle moves.
  const edgeSets = [[0, 1], [2, 1], [2, 3], [0, 3], [0], [1], [2], [3]];
  return edgeSets.map((edges) => {
    const [x, y] = [0, 1].map(
      (axis) => box[edges.find((edge) => edge % 2 === axis) ?? -1] ?? (box[axis] + box[axis + 2]) / 2,
    );
    const draggedTo = (/** @type {Point} */ to, /** @type {PointerEvent} */ event) => {
      const next = /** @type {Box} */ (
        box.map((coordinate, edge) => (edges.includes(edge) ? snap(to, event)[edge % 2] : coordinate))
      );
      return setIn(value, path, boundingBox(cornersOf(next)));
    };
    return { name: "corner", at: [x, y], draggedTo };
  });
}

/**
 * A handle midway between each two neighbouring points of a polygon or a patrol. Dragging it inserts a point.
 * @param {Entity} entity
 * @param {Snap} snap
 * @returns {Handle[]}
 */
function insertionHandles({ kind, value }, snap) {
  const corners = coordinatePathsOf(value)
    .filter((path) => path.at(-2) === "polygon")
    .map((path) => ({ path, at: getIn(value, path) }));
  const points = kind === GUARD ? waypointsOf(value) : [...corners.slice(-1), ...corners];
  return points.slice(1).map(({ at, path }, index) => {
    const isStep = path.at(-1) === "move";
    const list = path.slice(0, isStep ? -2 : -1);
    const position = Number(path.at(isStep ? -2 : -1));
    /** @type {Handle["draggedTo"]} */
    const draggedTo = (to, event) =>
      setIn(value, list, inserted(getIn(value, list), position, isStep ? { move: snap(to, event) } : snap(to, event)));
    return { name: "insert", at: midpoint(points[index].at, at), draggedTo };
  });
}

/**
 * All the handles of an entity.
 * @param {App["viewport"]} viewport
 * @param {Entity} entity
 * @param {Snap} snap
 * @returns {Handle[]}
 */
export function handlesOf(viewport, entity, snap) {
  const { kind, value } = entity;
  const [position] = outlineOf(entity);
  const coordinatePaths = coordinatePathsOf(value);
  const handles = coordinatePaths.flatMap((path) => {
    const at = getIn(value, path);
    if (at.length === 4) return rectHandles(value, path, snap);
    // A point entity's own position has no handle, because dragging there moves the whole entity.
    if (kind.form === "spot" && String(at) === String(position)) return [];
    const list = path.at(-1) === "move" ? path.slice(0, -1) : path;
    // Only an entry of a list can be removed, and a polygon must keep three corners.
    const isRemovable =
      typeof list.at(-1) === "number" && (path.at(-2) !== "polygon" || getIn(value, path.slice(0, -1)).length > 3);
    // Points that coincide move together.
    /** @type {Handle["draggedTo"]} */
    const draggedTo = (to, event) =>
      coordinatePaths
        .filter((path) => String(getIn(value, path)) === String(at))
        .reduce((result, path) => setIn(result, path, snap(to, event)), value);
    return [{ name: "place", at, draggedTo, removed: isRemovable ? () => setIn(value, list, undefined) : undefined }];
  });
  // A radius gets a handle if its circle is large enough on the screen.
  if (position && kind.form === "spot" && kind.type !== "Player" && value.radius > 16 * viewport.pixel) {
    handles.push({
      name: "range",
      at: pointAtAngle(position, 0, value.radius),
      draggedTo: (to, event) => ({ ...value, radius: viewport.snapLength(distance(position, to), event) }),
    });
  }
  return [
    ...(kind === GUARD && position ? coneHandles(viewport, value) : []),
    ...handles,
    ...insertionHandles(entity, snap),
  ];
}
