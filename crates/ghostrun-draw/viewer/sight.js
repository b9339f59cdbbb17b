// The outlines of what guards sense, for drawing.

import { poseOf, timeOf } from "./motion.js";

/** @typedef {{ x: number, y: number, dx: number, dy: number }} Edge One end, and the way to the other. */

/**
 * @param {Point[]} shape
 * @returns {Edge[]}
 */
function edgesOf(shape) {
  return shape.map(([x, y], index) => {
    const [toX, toY] = shape[(index + 1) % shape.length];
    return { x, y, dx: toX - x, dy: toY - y };
  });
}

/**
 * How far along the ray from the origin towards `dx`, `dy` it meets `edge`, or NaN. It runs for every ray and edge in
 * each frame, where destructuring is slow.
 * @param {number} dx
 * @param {number} dy
 * @param {Edge} edge
 */
function meeting(dx, dy, edge) {
  const slant = dx * edge.dy - dy * edge.dx;
  const along = (edge.x * dy - edge.y * dx) / slant;
  return along >= 0 && along <= 1 ? (edge.x * edge.dy - edge.y * edge.dx) / slant : NaN;
}

/**
 * Where a ray at `angle` off the middle of `sense` enters and leaves it.
 * @param {Sense} sense
 * @param {number} angle
 */
function stretchOf({ range, depth, polygon }, angle) {
  if (!polygon) return [0, depth === null ? range : Math.min(range, depth / Math.cos(angle))];
  const hits = edgesOf(polygon)
    .map((edge) => meeting(Math.cos(angle), Math.sin(angle), edge))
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
  const rays = Array.from({ length: gaps + 1 }, (_, ray) => {
    const offset = sense.halfAngle * ((2 * ray) / gaps - 1);
    const [entry, exit] = stretchOf(sense, offset);
    return { offset, entry, exit: Math.min(range, exit) };
  });
  return (/** @type {number} */ time) => {
    const { at, heading } = poseOf(guard, time);
    /** @type {Edge[]} As seen from the guard. */
    const around = [];
    for (const { edge, until } of edges) {
      const own = { x: edge.x - at[0], y: edge.y - at[1], dx: edge.dx, dy: edge.dy };
      const gap = Math.max(
        Math.abs(own.x + own.dx / 2) - Math.abs(own.dx) / 2,
        Math.abs(own.y + own.dy / 2) - Math.abs(own.dy) / 2,
      );
      if (time < until && gap <= range) around.push(own);
    }
    /** @type {Point[][]} */
    const [near, far] = [[], []];
    for (const ray of rays) {
      const { offset, entry, exit } = ray;
      const dx = Math.cos(heading + sense.aim + offset);
      const dy = Math.sin(heading + sense.aim + offset);
      let length = exit;
      for (const edge of around) {
        const distance = meeting(dx, dy, edge);
        if (distance > 1e-6 * range && distance < length) length = distance;
      }
      if (!(length > entry)) continue;
      far.push([at[0] + dx * length, at[1] + dy * length]);
      if (sense.polygon || (ray === rays[0] && sense.halfAngle < Math.PI))
        near.unshift([at[0] + dx * entry, at[1] + dy * entry]);
    }
    return [...near, ...far];
  };
}
