// Guards, cones and props at a time, from the server's scene. Only those in view are drawn, and only if they changed.

import { fill, svg } from "../dom.js";
import { CROWD, symbolOf } from "../map.js";
import { castOf, poseOf } from "../motion.js";
import { createProps, moved, pin } from "../props.js";
import { viewOf } from "../sight.js";
import { boxOf, overlaps } from "./geometry.js";

/** @typedef {ReturnType<typeof castOf>[number]} Cast */
/** @typedef {{ guard?: Cast, looks: unknown[], time: number, views: ((time: number) => Point[])[], cones: SVGGElement, figure: SVGGElement }} Entry */

/** @type {(a: Json, b: Json) => boolean} */
function isSame(a, b) {
  if (a === b || typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isSame(a[key], b[key]));
}

/** @param {App["stage"]} stage */
export function createCones(stage) {
  /** @type {{ scene: Scene, course?: Course, cast: Cast[] } | undefined} */
  let shown;
  /** @type {{ shapes: Point[][], boxes: Box[] }} The same objects for as long as the walls stay the same. */
  let walls = { shapes: [], boxes: [] };
  /** @type {{ of: Prop[], drawn: ReturnType<typeof createProps> } | undefined} */
  let props;
  /** @type {Entry[]} */
  let entries = [];
  let [now, isRunning] = [0, false];
  const [cones, figures] = [stage.layers.cones, stage.layers.figures].map((it) => it.appendChild(svg("g")));

  /** @type {(entry: Entry, guard: Cast, range: number) => void} */
  function prepare(entry, guard, range) {
    if (!shown) return;
    const { scene, course } = shown;
    const legs = guard.routines.flatMap((it) => it.legs);
    const beat = boxOf(legs.flatMap((leg) => /** @type {Point[]} */ ([leg.slice(2, 4), leg.slice(4, 6)])));
    const blinds = scene.props.filter((it) => it.shape === "area" && overlaps(boxOf(it.points), beat, range));
    const near = walls.shapes.filter((_, index) => overlaps(walls.boxes[index], beat, range));
    const looks = [guard, near, blinds, blinds.map((it) => course?.story.facts[String(it.spentBy)])];
    const [before, density] = [entry.guard, scene.guards.length > CROWD ? 14 : 60];
    entry.guard = guard;
    if (isSame(looks, entry.looks)) return;
    const views = guard.senses.map((it) =>
      viewOf({ ...scene, walls: near, props: blinds }, course, guard, it, density),
    );
    Object.assign(entry, { looks, views, time: NaN });
    if (before?.senses === guard.senses) return;
    entry.cones.replaceChildren(...guard.senses.map((sense) => svg("path", { class: sense.class })));
    entry.figure.firstElementChild?.replaceChildren(
      symbolOf(guard.invulnerable ? "camera" : "guard"),
      svg("text", { class: "name", x: 9, y: -9 }, guard.badge),
    );
  }

  /** Each guard with his place, and ready to be drawn if he is in view. */
  function posed() {
    const [cast, view] = [shown?.cast ?? [], stage.view()];
    entries.splice(cast.length).forEach((entry) => [entry.cones, entry.figure].forEach((it) => it.remove()));
    return cast.map((guard, index) => {
      const entry = (entries[index] ??= {
        looks: [],
        time: NaN,
        views: [],
        cones: cones.appendChild(svg("g")),
        figure: figures.appendChild(pin([0, 0])),
      });
      const { at } = poseOf(guard, Math.min(now, guard.downAt));
      const range = Math.max(0, ...guard.senses.map((it) => it.range));
      const isInView = overlaps(view, [at[0], at[1], at[0], at[1]], range);
      if (isInView && entry.guard !== guard) prepare(entry, guard, range);
      return { entry, guard, at, isInView, isDown: now >= guard.downAt };
    });
  }

  /** @param {ReturnType<typeof posed>} guards */
  function drawEach(guards) {
    for (const { entry, at, isInView, isDown } of guards) {
      entry.cones.classList.toggle("off", !isInView || isDown);
      entry.figure.classList.toggle("off", !isInView);
      if (!isInView || entry.time === now) continue;
      entry.time = now;
      moved(entry.figure, stage.place(at)).classList.toggle("down", isDown);
      entry.views.forEach((outline, sense) =>
        fill(entry.cones.children[sense], { d: stage.trace([outline(now)], "Z") }),
      );
    }
  }

  /**
   * Changing hundreds of elements in each frame is slow, so a moving crowd is painted.
   * @param {ReturnType<typeof posed>} guards
   */
  function paint(guards) {
    const [brush, standing] = [stage.brush(), guards.filter((it) => it.isInView && !it.isDown)];
    if (!brush || !shown) return;
    const [[x0, y0, x1, y1], style] = [shown.scene.bounds, getComputedStyle(stage.canvas)];
    brush.rect(x0, y0, x1 - x0, y1 - y0);
    brush.clip();
    brush.fillStyle = style.getPropertyValue("--orange");
    brush.globalAlpha = stage.layers.cones.matches(".off") ? 0 : 0.35;
    for (const outline of standing.flatMap(({ entry }) => entry.views)) {
      brush.beginPath();
      for (const point of outline(now)) brush.lineTo(point[0], point[1]);
      brush.fill();
    }
    [brush.fillStyle, brush.globalAlpha] = [style.getPropertyValue("--red"), 1];
    const half = 2 * stage.pixel;
    for (const { at } of standing) brush.fillRect(at[0] - half, at[1] - half, 2 * half, 2 * half);
  }

  function draw() {
    const guards = posed();
    const isThrong = isRunning && guards.filter((it) => it.isInView).length > 2 * CROWD;
    for (const part of [cones, figures]) part.classList.toggle("off", isThrong);
    stage.canvas.classList.toggle("off", !isThrong);
    (isThrong ? paint : drawEach)(guards);
    stage.map.classList.toggle("running", isRunning && shown !== undefined);
    if (!isRunning || !shown) return;
    if (props?.of !== shown.scene.props) {
      // What no route can change is already drawn.
      const changing = shown.scene.props.filter((it) => it.spentBy !== null);
      props = { of: shown.scene.props, drawn: createProps({ ...shown.scene, props: changing }, stage.place) };
      stage.layers.props.replaceChildren(props.drawn.shapes, props.drawn.tags);
    }
    props.drawn.show(shown.course, now);
  }

  stage.viewed.on(draw);
  stage.reframed.on(() => {
    entries.forEach((entry) => Object.assign(entry, { guard: undefined, looks: [] }));
    props = undefined;
  });
  return {
    /**
     * @param {Scene | undefined} scene
     * @param {Course | undefined} course
     * @param {number} time
     */
    show(scene, course, time, running = time > 0) {
      if (scene && scene.walls !== shown?.scene.walls && !isSame(scene.walls, walls.shapes))
        walls = { shapes: scene.walls, boxes: scene.walls.map(boxOf) };
      if (scene !== shown?.scene || course !== shown?.course)
        shown = scene && { scene, course, cast: castOf(scene, course) };
      [now, isRunning] = [time, running];
      draw();
    },
  };
}
