// Where the things of a level are, for picking and moving them. It makes do with whatever part of one is sound.

import { getIn, isNumbers, isObject, listOf, setIn, tidy } from "./json.js";

const PLACES = ["at", "start", "from", "to", "noise_at", "move"];
/** What these hold is not in the level's coordinates. */
const ELSEWHERE = ["meta", "cones"];

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(a: Point, b: Point) => Point} */
export const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
/** @type {(from: Point, to: Point) => number} */
export const bearing = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
/** @type {(from: Point, degrees: number, length: number) => Point} */
export const toward = ([x, y], degrees, length) => [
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
/** @type {(a: Box, b: Box, gap?: number) => boolean} */
export const overlaps = (a, b, gap = 0) =>
  a[0] - gap <= b[2] && b[0] <= a[2] + gap && a[1] - gap <= b[3] && b[1] <= a[3] + gap;

/**
 * @param {Point[]} points
 * @returns {Box}
 */
export function boxOf(points) {
  let [x0, y0, x1, y1] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) [x0, y0, x1, y1] = [Math.min(x0, x), Math.min(y0, y), Math.max(x1, x), Math.max(y1, y)];
  return [x0, y0, x1, y1];
}

/**
 * @param {Json} level
 * @returns {Box}
 */
export function boundsOf(level) {
  const box = isNumbers(level.bounds, 4) ? boxOf(cornersOf(level.bounds)) : undefined;
  return box && box[2] > box[0] && box[3] > box[1] ? box : [0, 0, 30, 20];
}

/**
 * The least of 1, 2, 5, 10 and so on that is at least `value`.
 * @param {number} value
 */
export function roundNumber(value, steps = [1, 2, 5, 10]) {
  const power = 10 ** Math.floor(Math.log10(value));
  return tidy(power * (steps.find((step) => step * power >= value * (1 - 1e-9)) ?? 10));
}

/**
 * The paths within `value` of its places and its rects.
 * @param {Json} value
 * @param {Path} path
 * @returns {Path[]}
 */
export function anchorsOf(value, path = []) {
  const key = path.findLast((it) => typeof it === "string");
  const isPlace = key === undefined || PLACES.includes(key) || key === "polygon" || key === "stops";
  if (isNumbers(value, 2) ? isPlace : isNumbers(value, 4)) return [path];
  if (Array.isArray(value)) return value.flatMap((it, index) => anchorsOf(it, [...path, index]));
  const entries = isObject(value) ? Object.entries(value).filter(([name]) => !ELSEWHERE.includes(name)) : [];
  return entries.flatMap(([name, it]) => anchorsOf(it, [...path, name]));
}

/**
 * @param {Json} value
 * @param {Point} by
 */
export function shifted(value, by) {
  // By the size of both, so that a sum near zero loses its noise too.
  const add = (/** @type {number} */ it, /** @type {number} */ axis) => {
    const digits = 12 - Math.ceil(Math.log10(Math.abs(it) + Math.abs(by[axis % 2]) || 1));
    return by[axis % 2] === 0 ? it : Number((it + by[axis % 2]).toFixed(Math.min(100, Math.max(0, digits)))) + 0;
  };
  return anchorsOf(value).reduce((all, path) => setIn(all, path, getIn(all, path).map(add)), value);
}

/**
 * Its corners, its two ends or its place. Empty if it has none.
 * @param {Thing} thing
 * @returns {Point[]}
 */
export function outlineOf({ kind, value }) {
  if (kind.form === "spot") return [value?.start, value?.at, value].filter((it) => isNumbers(it, 2)).slice(0, 1);
  if (kind.form === "line") return [value?.from, value?.to].filter((it) => isNumbers(it, 2));
  const shape = value?.area ?? value;
  const rect = [shape?.rect, value?.bounds, value].find((it) => isNumbers(it, 4));
  return rect ? cornersOf(rect) : listOf(shape?.polygon).filter((it) => isNumbers(it, 2));
}

/**
 * The places that a guard is told to walk to, in order, each with its path within him.
 * @param {Json} guard
 * @returns {{ at: Point, path: Path }[]}
 */
export function waypointsOf(guard) {
  const paths = ["at", "intro", "patrol", "random_patrol"].flatMap((key) => anchorsOf(guard?.[key], [key]));
  return paths.map((path) => ({ at: getIn(guard, path), path }));
}

/**
 * @param {Point} point
 * @param {Point[]} line
 */
export function distanceToLine(point, line) {
  return line.reduce((least, to, index) => {
    const from = line[index - 1] ?? to;
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const along = Math.min(
      1,
      Math.max(0, ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy) || 0),
    );
    return Math.min(least, distance(point, [from[0] + along * dx, from[1] + along * dy]));
  }, Infinity);
}

/**
 * @param {Point[]} corners
 * @param {Point} point
 */
function encloses(corners, [x, y]) {
  const crosses = (/** @type {Point} */ [ax, ay], /** @type {number} */ index) => {
    const [bx, by] = corners[(index + 1) % corners.length];
    return ay > y !== by > y && x < ax + ((bx - ax) * (y - ay)) / (by - ay);
  };
  return corners.filter(crosses).length % 2 === 1;
}

/**
 * What a click at `at` means: a spot before a line, a line before an area, and a small area before a large one.
 * @param {Thing[]} things
 * @param {Point} at
 * @param {number} pixel
 */
export function pick(things, at, pixel) {
  /** @type {(thing: Thing) => [number, number]} */
  const rankOf = (thing) => {
    const [outline, form] = [outlineOf(thing), thing.kind.form];
    const gap =
      distanceToLine(at, form === "area" || form === "frame" ? [...outline, ...outline.slice(0, 1)] : outline) / pixel;
    if (form === "spot" && gap <= 11) return [0, gap];
    if (form === "line" && gap <= 7) return [1, gap];
    if (form === "area" && (gap <= 3 || encloses(outline, at))) {
      const [x0, y0, x1, y1] = boxOf(outline);
      return [3, (x1 - x0) * (y1 - y0)];
    }
    const walk = thing.kind.type === "Guard" ? waypointsOf(thing.value).map((it) => it.at) : [];
    if (distanceToLine(at, walk) <= 4 * pixel) return [2, 0];
    return [form === "frame" && gap <= 5 ? 4 : Infinity, gap];
  };
  const ranked = things.map((thing) => ({ thing, rank: rankOf(thing) })).filter(({ rank }) => rank[0] < Infinity);
  return ranked.reverse().sort((a, b) => a.rank[0] - b.rank[0] || a.rank[1] - b.rank[1])[0]?.thing;
}
