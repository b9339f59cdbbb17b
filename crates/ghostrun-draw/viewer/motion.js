// Where everyone is at a time, for drawing. The rules were applied before the data got here.

import { rough } from "./dom.js";

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} part
 * @returns {Point}
 */
function between(from, to, part) {
  return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part];
}

/**
 * @param {number} time
 * @param {number} from
 * @param {number} to
 */
function partOf(time, from, to) {
  return to > from ? Math.min(1, Math.max(0, (time - from) / (to - from))) : 1;
}

/**
 * @param {Guard} guard
 * @param {number} time
 */
export function poseOf({ legs, cycleStart, period }, time) {
  const now = period > 0 && time > cycleStart ? cycleStart + ((time - cycleStart) % period) : time;
  const [from, to, x0, y0, x1, y1, heading, turn] = legs.find((leg) => now <= leg[1]) ?? legs[legs.length - 1];
  const part = partOf(now, from, to);
  return { at: between([x0, y0], [x1, y1], part), heading: heading + turn * part };
}

/**
 * @param {Route} route
 * @param {number} time
 */
export function playerAt({ plan: { steps } }, time) {
  const next = steps.findIndex((step) => step.t >= time);
  if (next <= 0) return steps[next === 0 ? 0 : steps.length - 1].at;
  return between(steps[next - 1].at, steps[next].at, partOf(time, steps[next - 1].t, steps[next].t));
}

/**
 * When each guard who is taken down goes down.
 * @param {Route | undefined} route
 */
export function downTimes(route) {
  return new Map(route?.plan.steps.filter((step) => step.action === "takedown").map((step) => [step.guard, step.t]));
}

/**
 * @param {Scene} scene
 * @param {Route | undefined} route
 */
export function endOf(scene, route) {
  return route?.plan.steps.at(-1)?.t || scene.duration || 1;
}

/**
 * @param {Route | undefined} route
 * @returns {Mark[]}
 */
export function marksOf(route) {
  /** @type {Mark[]} */
  const marks = [];
  for (const { t, at, action, guard } of route?.plan.steps ?? []) {
    if (action === "takedown") marks.push({ kind: action, t, at, label: `Take down ${guard}` });
    if (action === "drop") marks.push({ kind: action, t, at, label: "Drop the body" });
  }
  if (route?.tightest) {
    const { t, at, guard, margin } = route.tightest;
    const label = margin > 0 ? `Tightest moment: ${rough(margin)} s from being seen by ${guard}` : `Seen by ${guard}`;
    marks.push({ kind: "tightest", t, at, label });
  }
  return marks;
}

/**
 * Returns a function that gives the outline of what `guard` sees at a time, from about this many rays to a radian.
 * @param {Scene} scene
 * @param {Guard} guard
 * @param {number} density
 */
export function viewOf({ walls, bounds }, guard, density) {
  const { halfAngle, depth, legs } = guard;
  const range = Math.min(guard.range, 20 * Math.hypot(bounds[2] - bounds[0], bounds[3] - bounds[1]));
  const isNear = (/** @type {Point[]} */ wall) =>
    [0, 1].every((axis) => {
      const beat = legs.flatMap((leg) => [leg[2 + axis], leg[4 + axis]]);
      const [least, most] = [beat.reduce((a, b) => Math.min(a, b)), beat.reduce((a, b) => Math.max(a, b))];
      return wall.some((it) => it[axis] >= least - range) && wall.some((it) => it[axis] <= most + range);
    });
  const edges = walls
    .filter(isNear)
    .flatMap((wall) => wall.map((from, index) => [from, wall[(index + 1) % wall.length]]));
  const gaps = Math.max(2, Math.ceil(2 * halfAngle * density));
  return (/** @type {number} */ time) => {
    const { at, heading } = poseOf(guard, time);
    const outline = halfAngle < Math.PI ? [at] : [];
    for (let ray = 0; ray <= gaps; ray++) {
      const angle = halfAngle * ((2 * ray) / gaps - 1);
      const [dx, dy] = [Math.cos(heading + angle), Math.sin(heading + angle)];
      let length = depth === null ? range : Math.min(range, depth / Math.cos(angle));
      for (const [[ax, ay], [bx, by]] of edges) {
        const slant = dx * (by - ay) - dy * (bx - ax);
        const distance = ((ax - at[0]) * (by - ay) - (ay - at[1]) * (bx - ax)) / slant;
        const along = ((ax - at[0]) * dy - (ay - at[1]) * dx) / slant;
        if (along >= 0 && along <= 1 && distance > 1e-6 * range) length = Math.min(length, distance);
      }
      outline.push([at[0] + dx * length, at[1] + dy * length]);
    }
    return outline;
  };
}
