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
 * @param {{ routines: Routine[] }} guard
 * @param {number} time
 */
export function poseOf({ routines }, time) {
  const { legs, cycleStart, period } = routines.findLast(({ from }) => from <= time) ?? routines[0];
  const now = period > 0 && time > cycleStart ? cycleStart + ((time - cycleStart) % period) : time;
  const [from, to, x0, y0, x1, y1, heading, turn, blind] = legs.find((leg) => now <= leg[1]) ?? legs[legs.length - 1];
  const part = partOf(now, from, to);
  return { at: between([x0, y0], [x1, y1], part), heading: heading + turn * part, isBlind: blind === 1 };
}

/**
 * @param {Course} route
 * @param {number} time
 */
export function playerAt({ plan: { steps } }, time) {
  const next = steps.findIndex((step) => step.t >= time);
  if (next <= 0) return steps[next === 0 ? 0 : steps.length - 1].at;
  return between(steps[next - 1].at, steps[next].at, partOf(time, steps[next - 1].t, steps[next].t));
}

/**
 * When a door opens, an item is taken, or a guard goes down or off. A guard's fact is his index.
 * @param {Course | undefined} route
 * @param {number | null} fact
 */
export function timeOf(route, fact) {
  return route?.story.facts[String(fact)] ?? Infinity;
}

/**
 * The guards as `route` leaves them: each with the routines that he is lured to, and when he goes down.
 * @param {Scene} scene
 * @param {Course | undefined} route
 */
export function castOf(scene, route) {
  return scene.guards.map((guard, index) => {
    const lured = route?.story.routines.filter(([other]) => other === index).map(([, routine]) => routine) ?? [];
    return { ...guard, routines: [...guard.routines, ...lured], downAt: timeOf(route, index) };
  });
}

/**
 * @param {{ duration: number }} scene
 * @param {Course | undefined} route
 */
export function endOf(scene, route) {
  return route?.plan.steps.at(-1)?.t || scene.duration || 1;
}

/**
 * @param {Course | undefined} route
 * @returns {Mark[]}
 */
export function marksOf(route) {
  const marks = [...(route?.story.marks ?? [])];
  if (route?.tightest) {
    const { t, at, guard, margin } = route.tightest;
    const label = margin > 0 ? `Tightest moment: ${rough(margin)} s from being seen by ${guard}` : `Seen by ${guard}`;
    marks.push({ kind: "tightest", t, at, label });
  }
  return marks;
}
