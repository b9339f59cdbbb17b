// The level with time running upward, after Morales Díaz (2019). A safe route touches no cone.

import { fill, html, onDrag, pathOf, rough, shortened, svg } from "./dom.js";
import { symbolOf } from "./map.js";
import { castOf, endOf, marksOf, playerAt, poseOf } from "./motion.js";
import { viewOf } from "./sight.js";

const [VIEW_WIDTH, VIEW_HEIGHT, VIEW_SCALE] = [900, 640, 400];
/** The height of the whole time, in sides of the level. */
const TALLNESS = 0.85;
const SLICES = 60;
/** Only the guards who come nearest to the route are drawn. */
const MOST_GUARDS = 10;

/**
 * @param {Scene} scene
 * @param {Course | undefined} route
 * @param {number[]} times
 */
function nearestGuards(scene, route, times) {
  const places = times.map((time) => (route ? playerAt(route, time) : scene.start));
  const gaps = castOf(scene, route).map((guard) => {
    const distances = places.map(([x, y], index) => {
      const { at } = poseOf(guard, times[index]);
      return Math.hypot(at[0] - x, at[1] - y);
    });
    return { guard, gap: Math.min(...distances) };
  });
  return gaps
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MOST_GUARDS)
    .map(({ guard }) => guard);
}

/**
 * @param {Scene} scene
 * @returns {Part<Course>}
 */
export function createSpacetime(scene) {
  const [x0, y0, x1, y1] = scene.bounds;
  const side = Math.hypot(x1 - x0, y1 - y0) / Math.SQRT2;
  /** @type {Point[]} */
  const corners = [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
  ];
  /** @type {(point: Point) => Point} */
  const inside = ([x, y]) => [Math.min(Math.max(x, x0), x1), Math.min(Math.max(y, y0), y1)];
  let [turn, tilt, end, now] = [-0.45, 0.42, 1, 0];
  /** @type {Course | undefined} */
  let chosen;
  /** @type {{ guard: Guard, slices: { time: number, outlines: Point[][] }[] }[]} */
  let stacks = [];
  const [still, moving] = [svg("g"), svg("g")];
  const label = "The level with time running upward. Drag it, or use the arrow keys, to turn it.";
  const view = svg(
    "svg",
    { class: "spacetime", viewBox: `0 0 ${VIEW_WIDTH} ${VIEW_HEIGHT}`, tabindex: 0, role: "img", "aria-label": label },
    still,
    moving,
  );

  /** @type {(point: Point, time: number) => Point} */
  const project = ([x, y], time) => {
    const [east, north, up] = [(x - (x0 + x1) / 2) / side, (y - (y0 + y1) / 2) / side, TALLNESS * (time / end - 0.5)];
    const [across, away] = [
      east * Math.cos(turn) - north * Math.sin(turn),
      east * Math.sin(turn) + north * Math.cos(turn),
    ];
    return [
      VIEW_WIDTH / 2 + VIEW_SCALE * across,
      VIEW_HEIGHT / 2 - VIEW_SCALE * (away * Math.sin(tilt) + up * Math.cos(tilt)),
    ];
  };
  const flat = (/** @type {string} */ kind, /** @type {Point[][]} */ shapes, time = 0) =>
    svg("path", {
      class: kind,
      d: pathOf(
        shapes.map((shape) => shape.map((it) => project(inside(it), time))),
        "Z",
      ),
    });
  const placed = (/** @type {Point} */ [x, y], /** @type {SVGElement} */ shape) =>
    fill(shape, { transform: `translate(${x} ${y})` });

  function drawStill() {
    const posts = pathOf(corners.map((corner) => [project(corner, 0), project(corner, end)]));
    const axis = corners.reduce((a, b) => (project(a, 0)[0] < project(b, 0)[0] ? a : b));
    const ticks = [0, 0.25, 0.5, 0.75, 1].map((part) =>
      placed(project(axis, part * end), svg("text", { class: "tick", x: -8, y: 4 }, `${rough(part * end)} s`)),
    );
    still.replaceChildren(
      flat("floor", [corners]),
      flat("cover", scene.cover),
      flat("fence", scene.fences),
      flat("wall", scene.walls),
    );
    still.append(
      svg("path", { class: "box", d: posts }),
      flat("box", [corners]),
      flat("box", [corners], end),
      ...ticks,
    );
    for (const { guard, slices } of stacks) {
      const trail = slices.map(({ time }) => project(inside(poseOf(guard, time).at), time));
      still.append(
        ...slices.map(({ time, outlines }) => flat("slice", outlines, time)),
        svg("path", { class: "trail", d: pathOf([trail]) }),
      );
      still.append(
        placed(trail[trail.length - 1], svg("text", { class: "name", x: 5, y: -5 }, shortened(guard.id, 12))),
      );
    }
    if (!chosen) return;
    const [d, shadow] = [1, 0].map((height) =>
      pathOf([chosen?.plan.steps.map(({ at, t }) => project(at, height * t)) ?? []]),
    );
    still.append(
      svg("path", { class: "shadow", d: shadow }),
      svg("path", { class: "casing", d }),
      svg("path", { class: "route", d }),
    );
    still.append(...marksOf(chosen).map(({ at, t, kind }) => placed(project(at, t), symbolOf(kind))));
  }

  function drawMoving() {
    moving.replaceChildren(flat("now", [corners], now));
    if (chosen) moving.append(placed(project(playerAt(chosen, now), now), symbolOf("player")));
  }

  onDrag(view, (dx, dy) => {
    [turn, tilt] = [turn + dx / 200, Math.min(Math.max(tilt + dy / 300, 0), Math.PI / 2)];
    drawStill();
    drawMoving();
  });
  const some = scene.guards.length > MOST_GUARDS ? ` It shows the ${MOST_GUARDS} guards who come nearest.` : "";
  const note = `Time runs upward, so each cone sweeps out a solid and a wait is a vertical line. Drag it, or use the arrow keys, to turn it.${some}`;
  return {
    element: html("div", {}, html("p", { class: "muted" }, note), view),
    showRoute(route) {
      [chosen, end] = [route, endOf(scene, route)];
      const times = Array.from({ length: SLICES + 1 }, (_, index) => (end * index) / SLICES);
      stacks = nearestGuards(scene, route, times).map((guard) => {
        const [views, last] = [
          guard.senses.map((it) => viewOf(scene, route, guard, it, 12)),
          Math.min(guard.downAt, end),
        ];
        const slice = (/** @type {number} */ time) => ({ time, outlines: views.map((view) => view(time)) });
        return { guard, slices: [...times.filter((time) => time < last), last].map(slice) };
      });
      drawStill();
    },
    showTime(time) {
      now = time;
      drawMoving();
    },
  };
}
