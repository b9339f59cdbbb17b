// Computes the outline of the area that a guard senses, by casting a fan of rays against the walls. The outline is an
// approximation for drawing: nothing is decided from it.

import { poseAt, timeOfFact } from "./motion.js";

/** @typedef {{ x: number, y: number, dx: number, dy: number }} Edge One end, and the vector to the other end. */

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
 * The distance from the origin along the unit vector (`dx`, `dy`) to `edge`, or NaN if the line misses the edge. The
 * distance is negative if the edge is behind the origin.
 *
 * This runs for every ray and every edge in each frame, so it avoids destructuring, which is slow.
 * @param {number} dx
 * @param {number} dy
 * @param {Edge} edge
 */
function rayDistanceToEdge(dx, dy, edge) {
  const determinant = dx * edge.dy - dy * edge.dx;
  const edgeFraction = (edge.x * dy - edge.y * dx) / determinant;
  return edgeFraction >= 0 && edgeFraction <= 1 ? (edge.x * edge.dy - edge.y * edge.dx) / determinant : NaN;
}

/** An upper bound on the distance from the guard to any point of the sense. */
export const reachOf = (/** @type {Sense} */ { range, pivot }) => range + Math.hypot(...pivot);

/**
 * The corners of the sense's shape, with the pivot at the origin. An arc is cut into short pieces.
 * @param {Sense} sense
 * @returns {Point[]}
 */
function cornersOf({ range, halfAngle, depth, polygon }) {
  if (polygon) return polygon;
  const steps = depth === null ? Math.max(1, Math.ceil(20 * halfAngle)) : 1;
  const arc = Array.from({ length: steps + 1 }, (_, step) => {
    const angle = halfAngle * ((2 * step) / steps - 1);
    return /** @type {Point} */ ([range * Math.cos(angle), range * Math.sin(angle)]);
  });
  return halfAngle < Math.PI ? [[0, 0], ...arc] : arc.slice(1);
}

/**
 * The same area as a polygon around the guard, while the sense's middle points along `heading`.
 * @param {Sense} sense
 * @param {number} heading
 * @returns {Sense}
 */
function withoutPivot(sense, heading) {
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  const [dx, dy] = [cos * sense.pivot[0] + sin * sense.pivot[1], cos * sense.pivot[1] - sin * sense.pivot[0]];
  const polygon = cornersOf(sense).map(([x, y]) => /** @type {Point} */ ([x + dx, y + dy]));
  const angles = polygon.map(([x, y]) => (x < 0 ? Math.PI : Math.abs(Math.atan2(y, x))));
  return { ...sense, polygon, pivot: [0, 0], range: reachOf(sense), halfAngle: Math.max(...angles) };
}

/**
 * Rays from the guard, spread evenly over a sense with no pivot. Each has its angle from the middle of the sense, and
 * the distances at which it enters and leaves the sense's shape with no walls in the way. Both are 0 if it misses.
 * @param {Sense} sense
 * @param {number} raysPerRadian
 */
function raysAcross({ range, halfAngle, depth, polygon }, raysPerRadian) {
  const edges = polygon && edgesOf(polygon);
  const intervals = Math.max(2, Math.ceil(2 * halfAngle * raysPerRadian));
  return Array.from({ length: intervals + 1 }, (_, ray) => {
    const offset = halfAngle * ((2 * ray) / intervals - 1);
    const [dx, dy] = [Math.cos(offset), Math.sin(offset)];
    if (!edges) return { offset, entry: 0, exit: depth === null ? range : Math.min(range, depth / dx) };
    const hits = edges.map((edge) => rayDistanceToEdge(dx, dy, edge)).filter((distance) => distance > 1e-9 * range);
    const exit = Math.max(0, ...hits);
    // An odd number of crossings means that the guard stands inside the polygon.
    return { offset, entry: hits.length % 2 === 1 ? 0 : Math.min(exit, ...hits), exit };
  });
}

/**
 * Prepares to draw one sense of a guard, and returns a function that gives the sense's outline at a time.
 * @param {Scene} scene
 * @param {Course | undefined} route Says when doors open.
 * @param {Guard} guard
 * @param {Sense} sense
 * @param {number} raysPerRadian The approximate number of rays per radian.
 */
export function prepareSenseOutline({ walls, props, bounds }, route, guard, sense, raysPerRadian) {
  const range = Math.min(reachOf(sense), 20 * Math.hypot(bounds[2] - bounds[0], bounds[3] - bounds[1]));
  // Collect the occluders that the guard can ever see: those that overlap the patrol bounds, grown by the range.
  const extents = [0, 1].map((axis) => {
    const coordinates = guard.routines.flatMap(({ legs }) => legs.flatMap((leg) => [leg[2 + axis], leg[4 + axis]]));
    return [coordinates.reduce((a, b) => Math.min(a, b)) - range, coordinates.reduce((a, b) => Math.max(a, b)) + range];
  });
  const isNear = (/** @type {Point[]} */ shape) =>
    extents.every(
      ([min, max], axis) => shape.some((point) => point[axis] >= min) && shape.some((point) => point[axis] <= max),
    );
  const occluders = [
    ...walls.map((points) => ({ points, until: Infinity })),
    ...props
      .filter((prop) => prop.class === "door" || (prop.class === "screen" && sense.class.startsWith("cone")))
      .map(({ points, spentBy }) => ({ points, until: timeOfFact(route, spentBy) })),
  ];
  const edges = occluders
    .filter(({ points }) => !sense.class.includes("proximity") && isNear(points))
    .flatMap(({ points, until }) => edgesOf(points).map((edge) => ({ edge, until })));
  // A pivot does not turn with the guard, so the rays of a sense that has one depend on the heading.
  const fixedRays = reachOf(sense) === sense.range ? raysAcross(sense, raysPerRadian) : undefined;
  return (/** @type {number} */ time) => {
    const { at, heading } = poseAt(guard, time);
    const rays = fixedRays ?? raysAcross(withoutPivot(sense, heading + sense.aim), raysPerRadian);
    /** @type {Edge[]} The edges that are in range and still block sight, with the guard at the origin. */
    const nearEdges = [];
    for (const { edge, until } of edges) {
      const relativeEdge = { x: edge.x - at[0], y: edge.y - at[1], dx: edge.dx, dy: edge.dy };
      const gap = Math.max(
        Math.abs(relativeEdge.x + relativeEdge.dx / 2) - Math.abs(relativeEdge.dx) / 2,
        Math.abs(relativeEdge.y + relativeEdge.dy / 2) - Math.abs(relativeEdge.dy) / 2,
      );
      if (time < until && gap <= range) nearEdges.push(relativeEdge);
    }
    // The outline runs along the rays' starts, and back along their ends. The rays of a plain cone share one start,
    // which a full circle leaves out.
    /** @type {Point[]} */
    const near = [];
    /** @type {Point[]} */
    const far = [];
    for (const ray of rays) {
      const { offset, entry, exit } = ray;
      const dx = Math.cos(heading + sense.aim + offset);
      const dy = Math.sin(heading + sense.aim + offset);
      let length = Math.min(range, exit);
      for (const edge of nearEdges) {
        const distance = rayDistanceToEdge(dx, dy, edge);
        if (distance > 1e-6 * range && distance < length) length = distance;
      }
      if (!(length > entry)) continue;
      far.push([at[0] + dx * length, at[1] + dy * length]);
      if (sense.polygon || !fixedRays || (ray === rays[0] && sense.halfAngle < Math.PI))
        near.unshift([at[0] + dx * entry, at[1] + dy * entry]);
    }
    return [...near, ...far];
  };
}
