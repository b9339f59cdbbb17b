// Draws the guards, their cones and the props at a given time, from the scene that the server sends. To stay fast in a
// large level, it draws only the guards in view, and only when something about them has changed.

import { populate, svg } from "../dom.js";
import { CROWD_SIZE } from "../map.js";
import { guardsOnRoute, poseAt, timeOfFact } from "../motion.js";
import { createProps } from "../props.js";
import { prepareSenseOutline, reachOf } from "../sight.js";
import { createMarker, createSymbol, moveMarker } from "../symbols.js";
import { boundingBox, overlaps } from "./geometry.js";

/** @typedef {ReturnType<typeof guardsOnRoute>[number]} GuardOnRoute */

/**
 * What is cached and drawn for one guard.
 * @typedef {object} GuardDrawing
 * @property {GuardOnRoute} [guard]
 * @property {unknown[]} inputs Everything that `outlines` was computed from.
 * @property {number} time The time that the elements show, or NaN if they must be drawn again.
 * @property {((time: number) => Point[])[]} outlines For each sense, the function that gives its outline.
 * @property {SVGGElement} cones
 * @property {SVGGElement} figure The guard's symbol and name.
 */

/**
 * Deep equality of two JSON values.
 * @type {(a: Json, b: Json) => boolean}
 */
function deepEqual(a, b) {
  if (a === b || typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => deepEqual(a[key], b[key]));
}

/** @param {App["viewport"]} viewport */
export function createCones(viewport) {
  /** @type {{ scene: Scene, course?: Course, guards: GuardOnRoute[] } | undefined} */
  let shown;
  /**
   * The walls with their bounding boxes. The objects stay the same for as long as the walls do, which makes comparing
   * them quick.
   * @type {{ shapes: Point[][], boxes: Box[] }}
   */
  let walls = { shapes: [], boxes: [] };
  /**
   * The drawn props, with the list that they were made from.
   * @type {{ of: Prop[], drawn: ReturnType<typeof createProps> } | undefined}
   */
  let props;
  /**
   * One for each guard of the scene.
   * @type {GuardDrawing[]}
   */
  let drawings = [];
  let now = 0;
  let isRunning = false;
  const [cones, figures] = [viewport.layers.cones, viewport.layers.figures].map((layer) => layer.appendChild(svg("g")));

  /**
   * Brings a guard's cached outlines and symbol up to date. The outlines are rebuilt only if the guard or an occluder
   * within `range` of the patrol has changed.
   * @type {(drawing: GuardDrawing, guard: GuardOnRoute, range: number) => void}
   */
  function prepare(drawing, guard, range) {
    if (!shown) return;
    const { scene, course } = shown;
    const legs = guard.routines.flatMap((routine) => routine.legs);
    const patrolBounds = boundingBox(
      legs.flatMap((leg) => /** @type {Point[]} */ ([leg.slice(2, 4), leg.slice(4, 6)])),
    );
    const occluderProps = scene.props.filter(
      (prop) => prop.shape === "area" && overlaps(boundingBox(prop.points), patrolBounds, range),
    );
    const nearWalls = walls.shapes.filter((_, index) => overlaps(walls.boxes[index], patrolBounds, range));
    const inputs = [guard, nearWalls, occluderProps, occluderProps.map((prop) => timeOfFact(course, prop.spentBy))];
    const previousGuard = drawing.guard;
    const raysPerRadian = scene.guards.length > CROWD_SIZE ? 14 : 60;
    drawing.guard = guard;
    if (deepEqual(inputs, drawing.inputs)) return;
    const outlines = guard.senses.map((sense) =>
      prepareSenseOutline({ ...scene, walls: nearWalls, props: occluderProps }, course, guard, sense, raysPerRadian),
    );
    Object.assign(drawing, { inputs, outlines, time: NaN });
    if (previousGuard?.senses === guard.senses) return;
    drawing.cones.replaceChildren(
      ...guard.senses.map((sense) => svg("path", { class: sense.class, opacity: sense.opacity })),
    );
    drawing.figure.firstElementChild?.replaceChildren(
      createSymbol(guard.invulnerable ? "camera" : "guard"),
      svg("text", { class: "name", x: 9, y: -9 }, guard.badge),
    );
  }

  /** Each guard with its position at the current time. The guards in view are prepared for drawing. */
  function poseGuards() {
    const guards = shown?.guards ?? [];
    const view = viewport.view();
    drawings
      .splice(guards.length)
      .forEach((drawing) => [drawing.cones, drawing.figure].forEach((element) => element.remove()));
    return guards.map((guard, index) => {
      const drawing = (drawings[index] ??= {
        inputs: [],
        time: NaN,
        outlines: [],
        cones: cones.appendChild(svg("g")),
        figure: figures.appendChild(createMarker([0, 0])),
      });
      const { at } = poseAt(guard, Math.min(now, guard.downAt));
      const range = Math.max(0, ...guard.senses.map(reachOf));
      const isInView = overlaps(view, [at[0], at[1], at[0], at[1]], range);
      if (isInView && drawing.guard !== guard) prepare(drawing, guard, range);
      return { drawing, guard, at, isInView, isDown: now >= guard.downAt };
    });
  }

  /**
   * Draws the guards as SVG elements.
   * @param {ReturnType<typeof poseGuards>} guards
   */
  function drawAsSvg(guards) {
    for (const { drawing, at, isInView, isDown } of guards) {
      drawing.cones.classList.toggle("off", !isInView || isDown);
      drawing.figure.classList.toggle("off", !isInView);
      if (!isInView || drawing.time === now) continue;
      drawing.time = now;
      moveMarker(drawing.figure, viewport.toMap(at)).classList.toggle("down", isDown);
      drawing.outlines.forEach((outline, senseIndex) =>
        populate(drawing.cones.children[senseIndex], { d: viewport.pathData([outline(now)], "Z") }),
      );
    }
  }

  /**
   * Paints the guards on the canvas. That is much faster than changing hundreds of SVG elements in each frame.
   * @param {ReturnType<typeof poseGuards>} guards
   */
  function paintOnCanvas(guards) {
    const context = viewport.canvasContext();
    const standing = guards.filter((guard) => guard.isInView && !guard.isDown);
    if (!context || !shown) return;
    const [x0, y0, x1, y1] = shown.scene.bounds;
    const style = getComputedStyle(viewport.canvas);
    context.rect(x0, y0, x1 - x0, y1 - y0);
    context.clip();
    context.fillStyle = style.getPropertyValue("--orange");
    context.globalAlpha = viewport.layers.cones.matches(".off") ? 0 : 0.35;
    for (const outline of standing.flatMap(({ drawing }) => drawing.outlines)) {
      context.beginPath();
      for (const point of outline(now)) context.lineTo(point[0], point[1]);
      context.fill();
    }
    context.fillStyle = style.getPropertyValue("--red");
    context.globalAlpha = 1;
    const halfSize = 2 * viewport.pixel;
    for (const { at } of standing) context.fillRect(at[0] - halfSize, at[1] - halfSize, 2 * halfSize, 2 * halfSize);
  }

  function draw() {
    const guards = poseGuards();
    const usesCanvas = isRunning && guards.filter((guard) => guard.isInView).length > 2 * CROWD_SIZE;
    for (const part of [cones, figures]) part.classList.toggle("off", usesCanvas);
    viewport.canvas.classList.toggle("off", !usesCanvas);
    (usesCanvas ? paintOnCanvas : drawAsSvg)(guards);
    viewport.map.classList.toggle("running", isRunning && shown !== undefined);
    if (!isRunning || !shown) return;
    if (props?.of !== shown.scene.props) {
      // `drawing.js` has already drawn the props that no route can change.
      const changing = shown.scene.props.filter((prop) => prop.spentBy !== null);
      props = { of: shown.scene.props, drawn: createProps({ ...shown.scene, props: changing }, viewport.toMap) };
      viewport.layers.props.replaceChildren(props.drawn.shapes, props.drawn.tags);
    }
    props.drawn.show(shown.course, now);
  }

  viewport.viewChanged.on(draw);
  viewport.transformChanged.on(() => {
    drawings.forEach((drawing) => Object.assign(drawing, { guard: undefined, inputs: [] }));
    props = undefined;
  });
  return {
    /**
     * Shows the scene at `time`. While time is `running`, the guards and props that this module draws take the place of
     * those that `drawing.js` draws at their starting positions.
     * @param {Scene | undefined} scene
     * @param {Course | undefined} course
     * @param {number} time
     */
    show(scene, course, time, running = time > 0) {
      if (scene && scene.walls !== shown?.scene.walls && !deepEqual(scene.walls, walls.shapes))
        walls = { shapes: scene.walls, boxes: scene.walls.map(boundingBox) };
      if (scene !== shown?.scene || course !== shown?.course)
        shown = scene && { scene, course, guards: guardsOnRoute(scene, course) };
      now = time;
      isRunning = running;
      draw();
    },
  };
}
