// Where the player and the guards are at a given time. This is interpolation for drawing only: the Rust side has
// already applied the rules of the game.

import { formatNumber } from "./format.js";

/**
 * The point that is `fraction` of the way from `from` to `to`.
 * @param {Point} from
 * @param {Point} to
 * @param {number} fraction
 * @returns {Point}
 */
function lerp(from, to, fraction) {
  return [from[0] + (to[0] - from[0]) * fraction, from[1] + (to[1] - from[1]) * fraction];
}

/**
 * How far `time` is through an interval, from 0 to 1. An empty interval counts as finished.
 * @param {number} time
 * @param {number} from
 * @param {number} to
 */
function fractionThrough(time, from, to) {
  return to > from ? Math.min(1, Math.max(0, (time - from) / (to - from))) : 1;
}

/**
 * The position and heading of a guard or a laser at `time`. `isBlind` is true while a timed laser is off.
 * @param {{ routines: Routine[] }} guard
 * @param {number} time
 */
export function poseAt({ routines }, time) {
  const { legs, cycleStart, period } = routines.findLast(({ from }) => from <= time) ?? routines[0];
  // A time in a later lap is mapped to the same moment of the first lap.
  const lapTime = period > 0 && time > cycleStart ? cycleStart + ((time - cycleStart) % period) : time;
  const [from, to, x0, y0, x1, y1, heading, turn, blind] =
    legs.find((leg) => lapTime <= leg[1]) ?? legs[legs.length - 1];
  const fraction = fractionThrough(lapTime, from, to);
  return { at: lerp([x0, y0], [x1, y1], fraction), heading: heading + turn * fraction, isBlind: blind === 1 };
}

/**
 * The player's position at `time`. Before the plan's first step and after its last, the player stands still.
 * @param {Course} route
 * @param {number} time
 */
export function playerPositionAt({ plan: { steps } }, time) {
  const next = steps.findIndex((step) => step.t >= time);
  if (next <= 0) return steps[next === 0 ? 0 : steps.length - 1].at;
  return lerp(steps[next - 1].at, steps[next].at, fractionThrough(time, steps[next - 1].t, steps[next].t));
}

/**
 * The time at which `fact` comes to hold on `route`, or Infinity if it never does.
 * @param {Course | undefined} route
 * @param {Fact | null} fact
 */
export function timeOfFact(route, fact) {
  if (fact === null) return Infinity;
  return route?.story.facts[fact] ?? Infinity;
}

/**
 * The scene's guards, each with the further routines that `route` switches the guard to, and with `downAt`: the time at
 * which the guard goes down, or Infinity.
 * @param {Scene} scene
 * @param {Course | undefined} route
 */
export function guardsOnRoute(scene, route) {
  return scene.guards.map((guard, index) => {
    const laterRoutines =
      route?.story.routines.filter(([guardIndex]) => guardIndex === index).map(([, routine]) => routine) ?? [];
    return { ...guard, routines: [...guard.routines, ...laterRoutines], downAt: timeOfFact(route, guard.downBy) };
  });
}

/**
 * The time at which playback ends: the end of `route`, or with no route the scene's duration. It is never 0.
 * @param {{ duration: number }} scene
 * @param {Course | undefined} route
 */
export function endTimeOf(scene, route) {
  return route?.plan.steps.at(-1)?.t || scene.duration || 1;
}

/**
 * The events to mark on `route`: the player's actions, and the moment with the smallest margin.
 * @param {Course | undefined} route
 * @returns {Mark[]}
 */
export function marksOf(route) {
  const marks = [...(route?.story.marks ?? [])];
  if (route?.tightest) {
    const { t, at, guard, margin } = route.tightest;
    const label =
      margin > 0 ? `Tightest moment: ${formatNumber(margin)} s from being seen by ${guard}` : `Seen by ${guard}`;
    marks.push({ kind: "tightest", t, at, label });
  }
  return marks;
}
