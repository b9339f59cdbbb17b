// The space-time view, after Morales Díaz (2019), "Solving the Take Down and Body Hiding Problems": the level in 3D,
// with time as the vertical axis. Each cone sweeps out a solid, which is drawn as a stack of slices. A safe route
// touches none of the solids.

import { html, onDrag, populate, svg, toPathData } from "./dom.js";
import { formatNumber, truncate } from "./format.js";
import { endTimeOf, guardsOnRoute, marksOf, playerPositionAt, poseAt } from "./motion.js";
import { prepareSenseOutline } from "./sight.js";
import { createSymbol } from "./symbols.js";

const VIEW_WIDTH = 900;
const VIEW_HEIGHT = 640;
/** The length at which a side of the level is drawn, in the view's units. */
const VIEW_SCALE = 400;
/** The length of the time axis, as a multiple of a side of the level. */
const TIME_AXIS_HEIGHT = 0.85;
/** The number of time steps between the bottom slice of a solid and its top slice. */
const SLICES = 60;
/** Only the guards who come nearest to the route are drawn. */
const MAX_GUARDS = 10;

/**
 * The guards who come nearest to the player at any of `times`. With no route, the player stays at the start.
 * @param {Scene} scene
 * @param {Course | undefined} route
 * @param {number[]} times
 */
function nearestGuards(scene, route, times) {
  const playerPositions = times.map((time) => (route ? playerPositionAt(route, time) : scene.start));
  const approaches = guardsOnRoute(scene, route).map((guard) => {
    const distances = playerPositions.map(([x, y], index) => {
      const { at } = poseAt(guard, times[index]);
      return Math.hypot(at[0] - x, at[1] - y);
    });
    return { guard, gap: Math.min(...distances) };
  });
  return approaches
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MAX_GUARDS)
    .map(({ guard }) => guard);
}

/**
 * @param {Scene} scene
 * @returns {TimedView<Course>}
 */
export function createSpacetime(scene) {
  const [x0, y0, x1, y1] = scene.bounds;
  // The side of a square with the same diagonal as the level, so that the level fits the view at any rotation.
  const side = Math.hypot(x1 - x0, y1 - y0) / Math.SQRT2;
  /** @type {Point[]} */
  const corners = [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
  ];
  /** @type {(point: Point) => Point} */
  const clampToBounds = ([x, y]) => [Math.min(Math.max(x, x0), x1), Math.min(Math.max(y, y0), y1)];
  // The camera's angles, in radians.
  let yaw = -0.45;
  let pitch = 0.42;
  let end = 1;
  let now = 0;
  /** @type {Course | undefined} */
  let chosenCourse;
  /** @type {{ guard: Guard, slices: { time: number, outlines: Point[][] }[] }[]} */
  let solids = [];
  const staticGroup = svg("g");
  const timeGroup = svg("g");
  const label = "The level with time running upward. Drag it, or use the arrow keys, to turn it.";
  const view = svg(
    "svg",
    { class: "spacetime", viewBox: `0 0 ${VIEW_WIDTH} ${VIEW_HEIGHT}`, tabindex: 0, role: "img", "aria-label": label },
    staticGroup,
    timeGroup,
  );

  /**
   * The orthographic projection of a point of the level at a time, in the view's units.
   * @type {(point: Point, time: number) => Point}
   */
  const project = ([x, y], time) => {
    const east = (x - (x0 + x1) / 2) / side;
    const north = (y - (y0 + y1) / 2) / side;
    const up = TIME_AXIS_HEIGHT * (time / end - 0.5);
    const across = east * Math.cos(yaw) - north * Math.sin(yaw);
    const away = east * Math.sin(yaw) + north * Math.cos(yaw);
    return [
      VIEW_WIDTH / 2 + VIEW_SCALE * across,
      VIEW_HEIGHT / 2 - VIEW_SCALE * (away * Math.sin(pitch) + up * Math.cos(pitch)),
    ];
  };
  /** Draws polygons of the level in the horizontal plane of `time`. */
  const drawPolygons = (/** @type {string} */ className, /** @type {Point[][]} */ shapes, time = 0) =>
    svg("path", {
      class: className,
      d: toPathData(
        shapes.map((shape) => shape.map((point) => project(clampToBounds(point), time))),
        "Z",
      ),
    });
  const translated = (/** @type {Point} */ [x, y], /** @type {SVGElement} */ shape) =>
    populate(shape, { transform: `translate(${x} ${y})` });

  /** Draws what does not depend on the playback time: the level, the time axis, the solids and the route. */
  function drawStatic() {
    const verticalEdges = toPathData(corners.map((corner) => [project(corner, 0), project(corner, end)]));
    // The time labels go on the leftmost vertical edge.
    const axis = corners.reduce((a, b) => (project(a, 0)[0] < project(b, 0)[0] ? a : b));
    const ticks = [0, 0.25, 0.5, 0.75, 1].map((fraction) =>
      translated(
        project(axis, fraction * end),
        svg("text", { class: "tick", x: -8, y: 4 }, `${formatNumber(fraction * end)} s`),
      ),
    );
    staticGroup.replaceChildren(
      drawPolygons("floor", [corners]),
      drawPolygons("cover", scene.cover),
      drawPolygons("fence", scene.fences),
      drawPolygons("wall", scene.walls),
    );
    staticGroup.append(
      svg("path", { class: "box", d: verticalEdges }),
      drawPolygons("box", [corners]),
      drawPolygons("box", [corners], end),
      ...ticks,
    );
    for (const { guard, slices } of solids) {
      const trail = slices.map(({ time }) => project(clampToBounds(poseAt(guard, time).at), time));
      staticGroup.append(
        ...slices.map(({ time, outlines }) => drawPolygons("slice", outlines, time)),
        svg("path", { class: "trail", d: toPathData([trail]) }),
      );
      staticGroup.append(
        translated(trail[trail.length - 1], svg("text", { class: "name", x: 5, y: -5 }, truncate(guard.id, 12))),
      );
    }
    if (!chosenCourse) return;
    // The route is drawn twice: rising through time, and flat on the floor as its shadow.
    const [d, shadow] = [1, 0].map((height) =>
      toPathData([chosenCourse?.plan.steps.map(({ at, t }) => project(at, height * t)) ?? []]),
    );
    staticGroup.append(
      svg("path", { class: "shadow", d: shadow }),
      svg("path", { class: "casing", d }),
      svg("path", { class: "route", d }),
    );
    staticGroup.append(
      ...marksOf(chosenCourse).map(({ at, t, kind }) => translated(project(at, t), createSymbol(kind))),
    );
  }

  /** Draws the plane of the playback time, and the player in that plane. */
  function drawCurrentTime() {
    timeGroup.replaceChildren(drawPolygons("now", [corners], now));
    if (chosenCourse)
      timeGroup.append(translated(project(playerPositionAt(chosenCourse, now), now), createSymbol("player")));
  }

  onDrag(view, (dx, dy) => {
    yaw = yaw + dx / 200;
    pitch = Math.min(Math.max(pitch + dy / 300, 0), Math.PI / 2);
    drawStatic();
    drawCurrentTime();
  });
  const limitNote = scene.guards.length > MAX_GUARDS ? ` It shows the ${MAX_GUARDS} guards who come nearest.` : "";
  const note = `Time runs upward, so each cone sweeps out a solid and a wait is a vertical line. Drag it, or use the arrow keys, to turn it.${limitNote}`;
  return {
    element: html("div", {}, html("p", { class: "muted" }, note), view),
    showRoute(route) {
      chosenCourse = route;
      end = endTimeOf(scene, route);
      const times = Array.from({ length: SLICES + 1 }, (_, index) => (end * index) / SLICES);
      solids = nearestGuards(scene, route, times).map((guard) => {
        const outlineFunctions = guard.senses.map((sense) => prepareSenseOutline(scene, route, guard, sense, 12));
        const lastTime = Math.min(guard.downAt, end);
        const slice = (/** @type {number} */ time) => ({
          time,
          outlines: outlineFunctions.map((outlineAt) => outlineAt(time)),
        });
        return { guard, slices: [...times.filter((time) => time < lastTime), lastTime].map(slice) };
      });
      drawStatic();
    },
    showTime(time) {
      now = time;
      drawCurrentTime();
    },
  };
}
