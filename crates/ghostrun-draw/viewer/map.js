// The top-down map of a report or a replay: the level's shapes, the guards with their cones, and the chosen route.
//
// The map is drawn in map units, in which y points down and the level's longer side is `MAP_SIDE` long.

import { attachCamera } from "./camera.js";
import { html, populate, svg, toPathData } from "./dom.js";
import { layersOf } from "./layers.js";
import { guardsOnRoute, marksOf, playerPositionAt, poseAt } from "./motion.js";
import { createProps } from "./props.js";
import { prepareSenseOutline } from "./sight.js";
import { courseOf, markStuck } from "./stuck.js";
import { createFillPatterns, createMarker, createSymbol, keepLabelInside, moveMarker } from "./symbols.js";

/** The length of the map's longer side, in map units. */
export const MAP_SIDE = 1000;
/** With more guards than this, cones are drawn more coarsely, and names show only when zoomed in. */
export const CROWD_SIZE = 40;

/**
 * The SVG elements for a route: a pale outline (the casing) under the player's path, the lines, and the marks.
 * @param {Course | undefined} course
 * @param {(point: Point) => Point} toMap Converts level coordinates to map units.
 */
export function drawCourse(course, toMap) {
  const lines = (course?.story.lines ?? []).map((line) => ({ ...line, d: toPathData([line.points.map(toMap)]) }));
  const playerPaths = lines.filter((line) => !["lured", "flight"].includes(line.class));
  return [
    svg("path", { class: "casing", d: playerPaths.map(({ d }) => d).join("") }),
    ...lines.map((line) => svg("path", { class: line.class, d: line.d })),
    ...marksOf(course).map(({ at, kind, label }) =>
      createMarker(toMap(at), svg("title", {}, label), createSymbol(kind)),
    ),
  ];
}

/**
 * Builds the map. The result also has the `layers` that the user can switch, `toMap` to convert level coordinates to
 * map units, and an empty `overlay` group for the caller to draw in.
 * @param {Scene} scene
 * @param {Analysis} [analysis]
 * @returns {TimedView<Course> & {
 *   layers: import("./layers.js").Layer[],
 *   toMap: (point: Point) => Point,
 *   overlay: SVGElement,
 * }}
 */
export function createMap(scene, analysis) {
  const [x0, y0, x1, y1] = scene.bounds;
  const scale = MAP_SIDE / Math.max(x1 - x0, y1 - y0);
  /** @type {(point: Point) => Point} */
  const toMap = ([x, y]) => [(x - x0) * scale, (y1 - y) * scale];
  const size = toMap([x1, y0]);
  const drawPolygons = (/** @type {string} */ className, /** @type {Point[][]} */ shapes) =>
    svg("path", {
      class: className,
      d: toPathData(
        shapes.map((shape) => shape.map(toMap)),
        "Z",
      ),
    });
  const isCrowd = scene.guards.length > CROWD_SIZE;
  const stuck = analysis?.stuck;

  const guards = scene.guards.map((guard) => {
    const figure = createMarker([0, 0], createSymbol(guard.invulnerable ? "camera" : "guard"));
    figure.firstElementChild?.append(svg("text", { class: "name", x: 9, y: -9 }, guard.badge));
    if (analysis?.blockers?.includes(guard.id)) figure.firstElementChild?.append(createSymbol("blocker"));
    if (stuck?.guards.includes(guard.id)) figure.firstElementChild?.append(createSymbol("involved"));
    return { figure, cones: guard.senses.map((sense) => svg("path", { class: sense.class, opacity: sense.opacity })) };
  });
  // Each patrol segment is drawn once, in one direction, because dashes drawn over each other make a solid line.
  const patrolSegments = new Map(
    scene.guards
      .flatMap((guard) => guard.routines[0].legs)
      .map(([, , ax, ay, bx, by]) => {
        const ends = [toMap([ax, ay]), toMap([bx, by])].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
        return [String(ends), ends];
      }),
  );
  const cones = populate(
    svg("g"),
    {},
    guards.flatMap(({ cones }) => cones),
  );
  const patrols = svg("path", { class: "patrol", d: toPathData([...patrolSegments.values()]) });
  const layers = analysis ? layersOf(analysis, toMap, size) : [];
  const routeGroup = svg("g");
  const overlay = svg("g");
  const props = createProps(scene, toMap);
  const player = createMarker(toMap(scene.start), createSymbol("player"));
  const floorSize = { width: size[0], height: size[1] };
  const [goalX, goalY] = toMap(scene.goal);
  // A nested `svg` clips its contents, so that cones and walls end at the level's bounds.
  const clipped = svg(
    "svg",
    floorSize,
    svg("rect", { class: "floor", ...floorSize }),
    ...layers.filter(({ key }) => key !== "groups").map(({ element }) => element),
    drawPolygons("spot", scene.hidingSpots),
    cones,
    drawPolygons("cover", scene.cover),
    drawPolygons("fence", scene.fences),
    props.shapes,
    drawPolygons("wall", scene.walls),
    svg("circle", { class: "goal-area", cx: goalX, cy: goalY, r: scene.goalRadius * scale }),
    patrols,
    ...layers.filter(({ key }) => key === "groups").map(({ element }) => element),
  );
  const label = "The level from above. When zoomed in, the arrow keys move it.";
  const map = svg(
    "svg",
    { class: isCrowd ? "map crowd" : "map", tabindex: 0, role: "img", "aria-label": label },
    createFillPatterns(),
    clipped,
  );
  map.append(
    svg("rect", { class: "frame", ...floorSize }),
    ...(stuck ? drawCourse(courseOf(stuck), toMap) : []),
    routeGroup,
    overlay,
    props.tags,
    createMarker(toMap(scene.goal), createSymbol("goal")),
    createMarker(toMap(scene.start), createSymbol("start")),
  );
  populate(map, {}, [...guards.map(({ figure }) => figure), ...(stuck ? markStuck(stuck, toMap) : []), player]);

  /** @type {Course | undefined} */
  let chosenCourse;
  /** Each guard as the chosen route affects it, with its SVG elements and a function for each sense's outline. */
  const prepareGuards = () =>
    guardsOnRoute(scene, chosenCourse).map((guard, index) => ({
      guard,
      ...guards[index],
      outlines: guard.senses.map((sense) => prepareSenseOutline(scene, chosenCourse, guard, sense, isCrowd ? 12 : 60)),
    }));
  let shownGuards = prepareGuards();
  let playerPosition = toMap(scene.start);
  return {
    toMap,
    overlay,
    element: html(
      "div",
      { class: "map-container" },
      map,
      attachCamera(map, size, () => playerPosition),
    ),
    layers: [
      { key: "cones", label: "Cones", isOn: true, element: cones },
      { key: "patrols", label: "Patrols", isOn: true, element: patrols },
      ...layers,
    ],
    showRoute(next) {
      chosenCourse = next;
      shownGuards = prepareGuards();
      routeGroup.replaceChildren(...drawCourse(next, toMap));
      player.classList.toggle("off", !next?.plan.steps.length);
    },
    showTime(time) {
      for (const { guard, figure, cones, outlines } of shownGuards) {
        const isDown = time >= guard.downAt;
        const { at } = poseAt(guard, Math.min(time, guard.downAt));
        keepLabelInside(moveMarker(figure, toMap(at)), scene, at[0]).classList.toggle("down", isDown);
        cones.forEach((cone, senseIndex) =>
          cone.setAttribute("d", isDown ? "" : toPathData([outlines[senseIndex](time).map(toMap)], "Z")),
        );
      }
      props.show(chosenCourse, time);
      if (chosenCourse?.plan.steps.length) {
        playerPosition = toMap(playerPositionAt(chosenCourse, time));
        moveMarker(player, playerPosition);
      }
    },
  };
}
