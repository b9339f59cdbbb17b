// The level from above.

import { attachCamera } from "./camera.js";
import { fill, html, pathOf, svg } from "./dom.js";
import { layersOf } from "./layers.js";
import { castOf, marksOf, playerAt, poseOf } from "./motion.js";
import { createProps, labelledInward, moved, pin } from "./props.js";
import { viewOf } from "./sight.js";

/** The longer side of the map, in its own units. */
export const MAP_SIDE = 1000;
/** Among more guards than this, cones are drawn more coarsely and names only when zoomed in. */
export const CROWD = 40;
const SYMBOLS = {
  start: "M-5,-7L8,0L-5,7Z",
  goal: "M-8,0a8,8 0 1 0 16,0a8,8 0 1 0 -16,0M-3,0a3,3 0 1 0 6,0a3,3 0 1 0 -6,0",
  player: "M-7,0a7,7 0 1 0 14,0a7,7 0 1 0 -14,0",
  guard: "M-5.5,0a5.5,5.5 0 1 0 11,0a5.5,5.5 0 1 0 -11,0",
  camera: "M-5,-5h10v10h-10Z",
  blocker: "M-11,0a11,11 0 1 0 22,0a11,11 0 1 0 -22,0",
  takedown: "M0,-8L8,0L0,8L-8,0Z",
  drop: "M-5.5,-5.5h11v11h-11Z",
  use: "M8,0L4,7H-4L-8,0L-4,-7H4Z",
  fight: "M0,-9L2.5,-4L8,-6L5,-1L9,3L3.5,3.5L3,9L-1,5L-6,8L-5,2L-9,-2L-3.5,-3.5Z",
  walker: "M0,-7L6.5,-2L4,6H-4L-6.5,-2Z",
  character: "M11,0L-6,7L-2,0L-6,-7Z",
  noise: "M-4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0M-9,0a9,9 0 1 0 18,0a9,9 0 1 0 -18,0",
  tightest: "M0,-9L8.5,6.5H-8.5Z",
};

/** @param {keyof typeof SYMBOLS} kind */
export function symbolOf(kind) {
  return svg("path", { class: `symbol ${kind}`, d: SYMBOLS[kind] });
}

/** Fences and hiding spots differ from walls by pattern, and not by colour alone. */
export function patterns() {
  const pattern = (/** @type {string} */ id, /** @type {SVGElement} */ shape) =>
    svg("pattern", { id, width: 9, height: 9, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" }, shape);
  return svg(
    "defs",
    {},
    pattern("slats", svg("rect", { width: 4, height: 9, class: "slat" })),
    pattern("dots", svg("circle", { cx: 4.5, cy: 4.5, r: 1.7, class: "dot" })),
    pattern("gravel", svg("path", { d: "M0,6L3,2L6,6L9,2", class: "pebble" })),
  );
}

/**
 * @param {Course | undefined} course
 * @param {(point: Point) => Point} place
 */
export function drawCourse(course, place) {
  const lines = (course?.story.lines ?? []).map((line) => ({ ...line, d: pathOf([line.points.map(place)]) }));
  const walks = lines.filter((line) => !["lured", "flight"].includes(line.class));
  return [
    svg("path", { class: "casing", d: walks.map(({ d }) => d).join("") }),
    ...lines.map((line) => svg("path", { class: line.class, d: line.d })),
    ...marksOf(course).map(({ at, kind, label }) => pin(place(at), svg("title", {}, label), symbolOf(kind))),
  ];
}

/**
 * @param {Scene} scene
 * @param {Analysis} [analysis]
 * @returns {Part<Course> & { layers: import("./layers.js").Layer[], place: (point: Point) => Point, overlay: SVGElement }}
 */
export function createMap(scene, analysis) {
  const [x0, y0, x1, y1] = scene.bounds;
  const scale = MAP_SIDE / Math.max(x1 - x0, y1 - y0);
  /** @type {(point: Point) => Point} */
  const place = ([x, y]) => [(x - x0) * scale, (y1 - y) * scale];
  const size = place([x1, y0]);
  const area = (/** @type {string} */ kind, /** @type {Point[][]} */ shapes) =>
    svg("path", {
      class: kind,
      d: pathOf(
        shapes.map((shape) => shape.map(place)),
        "Z",
      ),
    });
  const isCrowd = scene.guards.length > CROWD;

  const guards = scene.guards.map((guard) => {
    const figure = pin([0, 0], symbolOf(guard.invulnerable ? "camera" : "guard"));
    figure.firstElementChild?.append(svg("text", { class: "name", x: 9, y: -9 }, guard.badge));
    if (analysis?.blockers?.includes(guard.id)) figure.firstElementChild?.append(symbolOf("blocker"));
    return { figure, cones: guard.senses.map((sense) => svg("path", { class: sense.class })) };
  });
  const walks = new Map(
    scene.guards
      .flatMap((guard) => guard.routines[0].legs)
      .map(([, , ax, ay, bx, by]) => {
        // Each walk once and one way round, since dashes drawn over each other fill in.
        const ends = [place([ax, ay]), place([bx, by])].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
        return [String(ends), ends];
      }),
  );
  const cones = fill(
    svg("g"),
    {},
    guards.flatMap(({ cones }) => cones),
  );
  const patrols = svg("path", { class: "patrol", d: pathOf([...walks.values()]) });
  const [layers, route, overlay] = [analysis ? layersOf(analysis, place, size) : [], svg("g"), svg("g")];
  const props = createProps(scene, place);
  const player = pin(place(scene.start), symbolOf("player"));
  const floor = { width: size[0], height: size[1] };
  const [goalX, goalY] = place(scene.goal);
  const clipped = svg(
    "svg",
    floor,
    svg("rect", { class: "floor", ...floor }),
    ...layers.filter(({ key }) => key !== "groups").map(({ element }) => element),
    area("spot", scene.hidingSpots),
    cones,
    area("cover", scene.cover),
    area("fence", scene.fences),
    props.shapes,
    area("wall", scene.walls),
    svg("circle", { class: "goal-area", cx: goalX, cy: goalY, r: scene.goalRadius * scale }),
    patrols,
    ...layers.filter(({ key }) => key === "groups").map(({ element }) => element),
  );
  const label = "The level from above. When zoomed in, the arrow keys move it.";
  const map = svg(
    "svg",
    { class: isCrowd ? "map crowd" : "map", tabindex: 0, role: "img", "aria-label": label },
    patterns(),
    clipped,
  );
  map.append(
    svg("rect", { class: "frame", ...floor }),
    route,
    overlay,
    props.tags,
    pin(place(scene.goal), symbolOf("goal")),
    pin(place(scene.start), symbolOf("start")),
  );
  fill(map, {}, [...guards.map(({ figure }) => figure), player]);

  /** @type {Course | undefined} */
  let chosen;
  const staged = () =>
    castOf(scene, chosen).map((guard, index) => ({
      guard,
      ...guards[index],
      views: guard.senses.map((sense) => viewOf(scene, chosen, guard, sense, isCrowd ? 12 : 60)),
    }));
  let [cast, playerPlace] = [staged(), place(scene.start)];
  return {
    place,
    overlay,
    element: html(
      "div",
      { class: "stage" },
      map,
      attachCamera(map, size, () => playerPlace),
    ),
    layers: [
      { key: "cones", label: "Cones", isOn: true, element: cones },
      { key: "patrols", label: "Patrols", isOn: true, element: patrols },
      ...layers,
    ],
    showRoute(next) {
      chosen = next;
      cast = staged();
      route.replaceChildren(...drawCourse(next, place));
      player.classList.toggle("off", !next?.plan.steps.length);
    },
    showTime(time) {
      for (const { guard, figure, cones, views } of cast) {
        const isDown = time >= guard.downAt;
        const { at } = poseOf(guard, Math.min(time, guard.downAt));
        labelledInward(moved(figure, place(at)), scene, at[0]).classList.toggle("down", isDown);
        cones.forEach((cone, sense) =>
          cone.setAttribute("d", isDown ? "" : pathOf([views[sense](time).map(place)], "Z")),
        );
      }
      props.show(chosen, time);
      if (chosen?.plan.steps.length) moved(player, (playerPlace = place(playerAt(chosen, time))));
    },
  };
}
