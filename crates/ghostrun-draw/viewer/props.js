// Doors, items, lasers and the other things of the optional rules.

import { fill, pathOf, shortened, svg } from "./dom.js";
import { poseOf, timeOf } from "./motion.js";

/**
 * Something that keeps its size on the screen.
 * @param {Point} at
 * @param {Node[]} children
 */
export function pin(at, ...children) {
  return moved(svg("g", {}, svg("g", { class: "pin" }, ...children)), at);
}

/**
 * @param {SVGGElement} element
 * @param {Point} at
 */
export function moved(element, [x, y]) {
  return fill(element, { transform: `translate(${x} ${y})` });
}

/**
 * Puts a pin's text on its left where the map's edge might cut it off on its right.
 * @param {SVGGElement} figure
 * @param {Scene} scene
 * @param {number} x In the level's units.
 */
export function labelledInward(figure, { bounds: [x0, , x1] }, x) {
  figure.classList.toggle("leftward", x - x0 > 0.6 * (x1 - x0));
  return figure;
}

/**
 * @param {Scene} scene
 * @param {(point: Point) => Point} place
 */
export function createProps(scene, place) {
  const drawn = scene.props.map((prop) => {
    const points = prop.points.map(place);
    const mean = (/** @type {number} */ axis) => prop.points.reduce((sum, it) => sum + it[axis], 0) / points.length;
    /** @type {Point} */
    const middle = [mean(0), mean(1)];
    const name = svg("text", { class: "tag", x: 10, y: 16 }, shortened(prop.name ?? "", 16));
    const glyph = prop.glyph ? [svg("path", { class: prop.class, d: prop.glyph })] : [];
    const d = prop.shape === "spot" ? "" : pathOf([points], prop.shape === "area" ? "Z" : "");
    const tag = labelledInward(pin(place(middle), ...glyph, name), scene, middle[0]);
    return { prop, shape: svg("path", { class: prop.class, d }), tag };
  });
  return {
    shapes: fill(
      svg("g", { class: "props" }),
      {},
      drawn.map(({ shape }) => shape),
    ),
    tags: fill(
      svg("g"),
      {},
      drawn.filter(({ prop }) => prop.name !== null || prop.glyph).map(({ tag }) => tag),
    ),
    /**
     * @param {Course | undefined} route
     * @param {number} time
     */
    show(route, time) {
      for (const { prop, shape, tag } of drawn) {
        const isSpent = time >= timeOf(route, prop.spentBy);
        const isOff = prop.routine !== null && poseOf({ routines: [prop.routine] }, time).isBlind;
        shape.classList.toggle("spent", isSpent || isOff);
        tag.classList.toggle("spent", isSpent);
      }
    },
  };
}
