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
 * @param {Scene} scene
 * @param {(point: Point) => Point} place
 */
export function createProps(scene, place) {
  const drawn = scene.props.map((prop) => {
    const points = prop.points.map(place);
    const middle = (/** @type {number} */ axis) => points.reduce((sum, it) => sum + it[axis], 0) / points.length;
    const name = svg("text", { class: "tag", x: 10, y: 16 }, shortened(prop.name ?? "", 16));
    const glyph = prop.glyph ? [svg("path", { class: prop.class, d: prop.glyph })] : [];
    const d = prop.shape === "spot" ? "" : pathOf([points], prop.shape === "area" ? "Z" : "");
    return { prop, shape: svg("path", { class: prop.class, d }), tag: pin([middle(0), middle(1)], ...glyph, name) };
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
