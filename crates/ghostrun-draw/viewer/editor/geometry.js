// Geometry on a level's JSON, for picking and moving entities. The level may be invalid, so each function uses the
// parts that are well formed and ignores the rest. Angles are in degrees, anticlockwise from the x axis.

import { getIn, isNumbers, isObject, listOf, roundOffNoise, setIn } from "./json.js";

/** The keys whose values are points. */
const POINT_KEYS = ["at", "start", "from", "to", "noise_at", "move"];
/** The keys whose contents are not in level coordinates, and so do not move with their entity. */
const UNMOVED_KEYS = ["meta", "cones"];

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(a: Point, b: Point) => Point} */
export const midpoint = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
/**
 * The angle of the direction from one point to another.
 * @type {(from: Point, to: Point) => number}
 */
export const bearing = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
/**
 * The point at a distance from another point, in the direction of an angle.
 * @type {(from: Point, degrees: number, length: number) => Point}
 */
export const pointAtAngle = ([x, y], degrees, length) => [
  x + length * Math.cos((degrees * Math.PI) / 180),
  y + length * Math.sin((degrees * Math.PI) / 180),
];
/** @type {(box: Box) => Point[]} */
export const cornersOf = ([x0, y0, x1, y1]) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];
/**
 * Whether two boxes overlap, or come within `gap` of each other on both axes.
 * @type {(a: Box, b: Box, gap?: number) => boolean}
 */
export const overlaps = (a, b, gap = 0) =>
  a[0] - gap <= b[2] && b[0] <= a[2] + gap && a[1] - gap <= b[3] && b[1] <= a[3] + gap;

/**
 * The bounding box of some points.
 * @param {Point[]} points
 * @returns {Box}
 */
export function boundingBox(points) {
  let x0 = Infinity;
  let y0 = Infinity;
  let x1 = -Infinity;
  let y1 = -Infinity;
  for (const [x, y] of points) {
    x0 = Math.min(x0, x);
    y0 = Math.min(y0, y);
    x1 = Math.max(x1, x);
    y1 = Math.max(y1, y);
  }
  return [x0, y0, x1, y1];
}

/**
 * The level's bounds, or default bounds if the level's are not a proper rectangle.
 * @param {Json} level
 * @returns {Box}
 */
export function boundsOf(level) {
  const box = isNumbers(level.bounds, 4) ? boundingBox(cornersOf(level.bounds)) : undefined;
  return box && box[2] > box[0] && box[3] > box[1] ? box : [0, 0, 30, 20];
}

/**
 * Rounds `value` up to a "nice" number: one of `steps` times a power of ten.
 * @param {number} value
 */
export function niceCeiling(value, steps = [1, 2, 5, 10]) {
  const power = 10 ** Math.floor(Math.log10(value));
  return roundOffNoise(power * (steps.find((step) => step * power >= value * (1 - 1e-9)) ?? 10));
}

/**
 * The paths of all the points and rectangles within `value`.
 * @param {Json} value
 * @param {Path} path The path of `value` itself, which begins each result.
 * @returns {Path[]}
 */
export function coordinatePathsOf(value, path = []) {
  const key = path.findLast((key) => typeof key === "string");
  const isPoint = key === undefined || POINT_KEYS.includes(key) || key === "polygon" || key === "stops";
  if (isNumbers(value, 2) ? isPoint : isNumbers(value, 4)) return [path];
  if (Array.isArray(value)) return value.flatMap((child, index) => coordinatePathsOf(child, [...path, index]));
  const entries = isObject(value) ? Object.entries(value).filter(([name]) => !UNMOVED_KEYS.includes(name)) : [];
  return entries.flatMap(([name, child]) => coordinatePathsOf(child, [...path, name]));
}

/**
 * A copy of `value` with all its points and rectangles moved by `offset`.
 * @param {Json} value
 * @param {Point} offset
 */
export function translated(value, offset) {
  // Each sum is rounded to 12 digits of its operands' size, so that a sum near zero loses its floating-point noise too.
  // Adding 0 turns -0 into 0.
  const add = (/** @type {number} */ coordinate, /** @type {number} */ axis) => {
    const digits = 12 - Math.ceil(Math.log10(Math.abs(coordinate) + Math.abs(offset[axis % 2]) || 1));
    return offset[axis % 2] === 0
      ? coordinate
      : Number((coordinate + offset[axis % 2]).toFixed(Math.min(100, Math.max(0, digits)))) + 0;
  };
  return coordinatePathsOf(value).reduce((result, path) => setIn(result, path, getIn(result, path).map(add)), value);
}

/**
 * An entity's corners, its two ends or its one position, by its form. Empty if the entity has no valid geometry.
 * @param {Entity} entity
 * @returns {Point[]}
 */
export function outlineOf({ kind, value }) {
  if (kind.form === "spot")
    return [value?.start, value?.at, value].filter((candidate) => isNumbers(candidate, 2)).slice(0, 1);
  if (kind.form === "line") return [value?.from, value?.to].filter((end) => isNumbers(end, 2));
  const shape = value?.area ?? value;
  const rect = [shape?.rect, value?.bounds, value].find((candidate) => isNumbers(candidate, 4));
  return rect ? cornersOf(rect) : listOf(shape?.polygon).filter((corner) => isNumbers(corner, 2));
}

/**
 * A guard's starting position and then the points that the guard walks to, each with its path within the guard's JSON.
 * @param {Json} guard
 * @returns {{ at: Point, path: Path }[]}
 */
export function waypointsOf(guard) {
  const paths = ["at", "intro", "patrol", "random_patrol"].flatMap((key) => coordinatePathsOf(guard?.[key], [key]));
  return paths.map((path) => ({ at: getIn(guard, path), path }));
}

/**
 * The distance from `point` to a polyline, or Infinity if the polyline is empty.
 * @param {Point} point
 * @param {Point[]} line
 */
export function distanceToPolyline(point, line) {
  return line.reduce((minDistance, to, index) => {
    const from = line[index - 1] ?? to;
    const dx = to[0] - from[0];
    const dy = to[1] - from[1];
    const fraction = Math.min(
      1,
      Math.max(0, ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy) || 0),
    );
    return Math.min(minDistance, distance(point, [from[0] + fraction * dx, from[1] + fraction * dy]));
  }, Infinity);
}

/**
 * Whether a polygon contains a point, by the even-odd (ray crossing) rule.
 * @param {Point[]} corners
 * @param {Point} point
 */
function polygonContains(corners, [x, y]) {
  const crosses = (/** @type {Point} */ [ax, ay], /** @type {number} */ index) => {
    const [bx, offset] = corners[(index + 1) % corners.length];
    return ay > y !== offset > y && x < ax + ((bx - ax) * (y - ay)) / (offset - ay);
  };
  return corners.filter(crosses).length % 2 === 1;
}

/**
 * The entity that a click at `at` selects, if any. The order of preference is a point, a line, a guard's patrol, an
 * area (the smallest first), and a frame. In a tie, the entity that is drawn on top wins.
 * @param {Entity[]} entities
 * @param {Point} at
 * @param {number} pixel The size of a screen pixel, in the level's units.
 */
export function pickEntity(entities, at, pixel) {
  /**
   * The entity's class of preference (Infinity for a miss), and a tie-breaker within that class. Lower is better.
   * @type {(entity: Entity) => [number, number]}
   */
  const rankOf = (entity) => {
    const outline = outlineOf(entity);
    const form = entity.kind.form;
    const pixelsAway =
      distanceToPolyline(at, form === "area" || form === "frame" ? [...outline, ...outline.slice(0, 1)] : outline) /
      pixel;
    if (form === "spot" && pixelsAway <= 11) return [0, pixelsAway];
    if (form === "line" && pixelsAway <= 7) return [1, pixelsAway];
    if (form === "area" && (pixelsAway <= 3 || polygonContains(outline, at))) {
      const [x0, y0, x1, y1] = boundingBox(outline);
      return [3, (x1 - x0) * (y1 - y0)];
    }
    const patrol = entity.kind.type === "Guard" ? waypointsOf(entity.value).map((waypoint) => waypoint.at) : [];
    if (distanceToPolyline(at, patrol) <= 4 * pixel) return [2, 0];
    return [form === "frame" && pixelsAway <= 5 ? 4 : Infinity, pixelsAway];
  };
  const ranked = entities.map((entity) => ({ entity, rank: rankOf(entity) })).filter(({ rank }) => rank[0] < Infinity);
  return ranked.reverse().sort((a, b) => a.rank[0] - b.rank[0] || a.rank[1] - b.rank[1])[0]?.entity;
}
