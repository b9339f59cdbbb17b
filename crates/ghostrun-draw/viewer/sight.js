// The outlines of what guards sense, for drawing.

import { poseOf, timeOf } from "./motion.js";

/** @param {Point[]} shape */
function edgesOf(shape) {
  return shape.map((from, index) => [from, shape[(index + 1) % shape.length]]);
}

/**
 * How far along a ray from `at` it meets `edge`, or NaN.
 * @param {Point} at
 * @param {number} angle
 * @param {Point[]} edge
 */
function meeting(at, angle, [[ax, ay], [bx, by]]) {
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  const slant = dx * (by - ay) - dy * (bx - ax);
  const along = ((ax - at[0]) * dy - (ay - at[1]) * dx) / slant;
  return along >= 0 && along <= 1 ? ((ax - at[0]) * (by - ay) - (ay - at[1]) * (bx - ax)) / slant : NaN;
}

/**
 * Where a ray at `angle` off the middle of `sense` enters and leaves it.
 * @param {Sense} sense
 * @param {number} angle
 */
function stretchOf({ range, depth, polygon }, angle) {
  if (!polygon) return [0, depth === null ? range : Math.min(range, depth / Math.cos(angle))];
  const hits = edgesOf(polygon)
    .map((edge) => meeting([0, 0], angle, edge))
    .filter((distance) => distance > 1e-9 * range);
  return hits.length === 0 ? [] : [hits.length % 2 === 1 ? 0 : Math.min(...hits), Math.max(...hits)];
}

/**
 * Returns a function that gives the outline of one of `guard`'s senses at a time, from about this many rays to a radian.
 * @param {Scene} scene
 * @param {Course | undefined} route
 * @param {Guard} guard
 * @param {Sense} sense
 * @param {number} density
 */
export function viewOf({ walls, props, bounds }, route, guard, sense, density) {
  const range = Math.min(sense.range, 20 * Math.hypot(bounds[2] - bounds[0], bounds[3] - bounds[1]));
  const extents = [0, 1].map((axis) => {
    const beat = guard.routines.flatMap(({ legs }) => legs.flatMap((leg) => [leg[2 + axis], leg[4 + axis]]));
    return [beat.reduce((a, b) => Math.min(a, b)) - range, beat.reduce((a, b) => Math.max(a, b)) + range];
  });
  const isNear = (/** @type {Point[]} */ shape) =>
    extents.every(
      ([least, most], axis) => shape.some((it) => it[axis] >= least) && shape.some((it) => it[axis] <= most),
    );
  const blinds = [
    ...walls.map((points) => ({ points, until: Infinity })),
    ...props
      .filter((prop) => prop.class === "door" || (prop.class === "screen" && sense.class.startsWith("cone")))
      .map(({ points, spentBy }) => ({ points, until: timeOf(route, spentBy) })),
  ];
  const edges = blinds
    .filter(({ points }) => isNear(points))
    .flatMap(({ points, until }) => edgesOf(points).map((edge) => ({ edge, until })));
  const gaps = Math.max(2, Math.ceil(2 * sense.halfAngle * density));
  return (/** @type {number} */ time) => {
    const { at, heading } = poseOf(guard, time);
    /** @type {Point[][]} */
    const [near, far] = [[], []];
    for (let ray = 0; ray <= gaps; ray++) {
      const offset = sense.halfAngle * ((2 * ray) / gaps - 1);
      const [angle, [entry, exit]] = [heading + sense.aim + offset, stretchOf(sense, offset)];
      let length = Math.min(range, exit);
      for (const { edge, until } of edges) {
        const distance = meeting(at, angle, edge);
        if (time < until && distance > 1e-6 * range) length = Math.min(length, distance);
      }
      /** @type {(distance: number) => Point} */
      const reach = (distance) => [at[0] + Math.cos(angle) * distance, at[1] + Math.sin(angle) * distance];
      if (!(length > entry)) continue;
      far.push(reach(length));
      if (sense.polygon || (ray === 0 && sense.halfAngle < Math.PI)) near.unshift(reach(entry));
    }
    return [...near, ...far];
  };
}
