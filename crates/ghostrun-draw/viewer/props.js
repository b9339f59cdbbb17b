// Draws a scene's props: doors, items, lasers and the other objects that the optional rules add.

import { populate, svg, toPathData } from "./dom.js";
import { truncate } from "./format.js";
import { poseAt, timeOfFact } from "./motion.js";
import { createMarker, keepLabelInside } from "./symbols.js";

/**
 * Builds two SVG groups, so that the caller can stack them apart: the props' `shapes`, and the `tags` with their
 * symbols and names.
 * @param {Scene} scene
 * @param {(point: Point) => Point} toMap Converts level coordinates to map units.
 */
export function createProps(scene, toMap) {
  const drawn = scene.props.map((prop) => {
    const points = prop.points.map(toMap);
    const mean = (/** @type {number} */ axis) =>
      prop.points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    /** @type {Point} */
    const centre = [mean(0), mean(1)];
    const name = svg("text", { class: "tag", x: 10, y: 16 }, truncate(prop.name ?? "", 16));
    const glyph = prop.glyph ? [svg("path", { class: prop.class, d: prop.glyph })] : [];
    const d = prop.shape === "spot" ? "" : toPathData([points], prop.shape === "area" ? "Z" : "");
    const tag = keepLabelInside(createMarker(toMap(centre), ...glyph, name), scene, centre[0]);
    return { prop, shape: svg("path", { class: prop.class, d }), tag };
  });
  return {
    shapes: populate(
      svg("g", { class: "props" }),
      {},
      drawn.map(({ shape }) => shape),
    ),
    tags: populate(
      svg("g"),
      {},
      drawn.filter(({ prop }) => prop.name !== null || prop.glyph).map(({ tag }) => tag),
    ),
    /**
     * Fades the props that are open, off or used up at `time` on `route`.
     * @param {Course | undefined} route
     * @param {number} time
     */
    show(route, time) {
      for (const { prop, shape, tag } of drawn) {
        const isSpent = time >= timeOfFact(route, prop.spentBy);
        const isOff = prop.routine !== null && poseAt({ routines: [prop.routine] }, time).isBlind;
        shape.classList.toggle("spent", isSpent || isOff);
        tag.classList.toggle("spent", isSpent);
      }
    },
  };
}
