// Guards, cones and props at a time, from the server's scene. Only those in view are drawn, and only if they changed.

import { fill, svg } from "../dom.js";
import { CROWD, symbolOf } from "../map.js";
import { castOf, poseOf } from "../motion.js";
import { createProps, moved, pin } from "../props.js";
import { viewOf } from "../sight.js";
import { boxOf, overlaps } from "./geometry.js";

/** @typedef {ReturnType<typeof castOf>[number]} Cast */
/** @typedef {{ guard?: Cast, key: string, time: number, views: ((time: number) => Point[])[], cones: SVGGElement, figure: SVGGElement }} Entry */

/** @param {App["stage"]} stage */
export function createCones(stage) {
  /** @type {{ scene: Scene, course?: Course, cast: Cast[], boxes: Box[] } | undefined} */
  let shown;
  /** @type {{ of: Prop[], drawn: ReturnType<typeof createProps> } | undefined} */
  let props;
  /** @type {Entry[]} */
  let entries = [];
  let [now, isRunning] = [0, false];

  /** @type {(entry: Entry, guard: Cast, range: number) => void} */
  function prepare(entry, guard, range) {
    if (!shown) return;
    const { scene, course, boxes } = shown;
    const beat = boxOf(
      guard.routines.flatMap(({ legs }) =>
        legs.flatMap(
          ([, , ax, ay, bx, by]) =>
            /** @type {Point[]} */ ([
              [ax, ay],
              [bx, by],
            ]),
        ),
      ),
    );
    const walls = scene.walls.filter((_, index) => overlaps(boxes[index], beat, range));
    const blinds = scene.props.filter((it) => it.shape === "area" && overlaps(boxOf(it.points), beat, range));
    const key = JSON.stringify([guard, walls, blinds, blinds.map((it) => course?.story.facts[String(it.spentBy)])]);
    entry.guard = guard;
    if (key === entry.key) return;
    const density = scene.guards.length > CROWD ? 14 : 60;
    const views = guard.senses.map((sense) =>
      viewOf({ ...scene, walls, props: blinds }, course, guard, sense, density),
    );
    Object.assign(entry, { key, views, time: NaN });
    entry.cones.replaceChildren(...guard.senses.map((sense) => svg("path", { class: sense.class })));
    entry.figure.firstElementChild?.replaceChildren(
      symbolOf(guard.invulnerable ? "camera" : "guard"),
      svg("text", { class: "name", x: 9, y: -9 }, guard.badge),
    );
  }

  function draw() {
    const [cast, view] = [shown?.cast ?? [], stage.view()];
    entries.splice(cast.length).forEach(({ cones, figure }) => [cones, figure].forEach((it) => it.remove()));
    cast.forEach((guard, index) => {
      const entry = (entries[index] ??= {
        key: "",
        time: NaN,
        views: [],
        cones: stage.layers.cones.appendChild(svg("g")),
        figure: stage.layers.figures.appendChild(pin([0, 0])),
      });
      const [{ at }, isDown] = [poseOf(guard, Math.min(now, guard.downAt)), now >= guard.downAt];
      const range = Math.max(0, ...guard.senses.map((it) => it.range));
      const isInView = overlaps(view, [...at, ...at], range);
      entry.cones.classList.toggle("off", !isInView || isDown);
      entry.figure.classList.toggle("off", !isInView);
      if (isInView && entry.guard !== guard) prepare(entry, guard, range);
      if (!isInView || entry.time === now) return;
      entry.time = now;
      moved(entry.figure, stage.place(at)).classList.toggle("down", isDown);
      entry.views.forEach((outline, sense) =>
        fill(entry.cones.children[sense], { d: stage.trace([outline(now)], "Z") }),
      );
    });
    stage.map.classList.toggle("running", isRunning && shown !== undefined);
    if (!isRunning || !shown) return;
    if (props?.of !== shown.scene.props) {
      // What no route can change is already drawn.
      props = {
        of: shown.scene.props,
        drawn: createProps(
          { ...shown.scene, props: shown.scene.props.filter((it) => it.spentBy !== null) },
          stage.place,
        ),
      };
      stage.layers.props.replaceChildren(props.drawn.shapes, props.drawn.tags);
    }
    props.drawn.show(shown.course, now);
  }

  stage.viewed.on(draw);
  stage.reframed.on(() => {
    entries.forEach((entry) => Object.assign(entry, { guard: undefined, key: "" }));
    props = undefined;
  });
  return {
    /**
     * @param {Scene | undefined} scene
     * @param {Course | undefined} course
     * @param {number} time
     */
    show(scene, course, time, running = time > 0) {
      if (scene !== shown?.scene || course !== shown?.course) {
        const boxes = scene?.walls === shown?.scene.walls ? shown?.boxes : scene?.walls.map(boxOf);
        shown = scene && { scene, course, cast: castOf(scene, course), boxes: boxes ?? [] };
      }
      [now, isRunning] = [time, running];
      draw();
    },
  };
}
