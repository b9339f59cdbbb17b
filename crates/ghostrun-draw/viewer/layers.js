// The layers of the map that do not move.

import { counted, pathOf, svg } from "./dom.js";

/** @typedef {{ key: string, label: string, isOn: boolean, element: SVGElement }} Layer */

export const SHADES = 5;

/**
 * Cells shaded by a value from 0 to 1, as one path for each shade with each run of cells merged.
 * @param {string} key
 * @param {Ground} ground
 * @param {(number | null)[]} values
 * @param {Point} size
 */
function shaded(key, { columns, rows }, values, [width, height]) {
  const shadeOf = (/** @type {number} */ cell) => Math.ceil((values[cell] ?? 0) * SHADES - 1e-9) || 0;
  const paths = Array.from({ length: SHADES + 1 }, () => "");
  for (let row = 0; row < rows; row++) {
    for (let first = 0, next = 1; first < columns; first = next++) {
      const shade = shadeOf(row * columns + first);
      while (next < columns && shadeOf(row * columns + next) === shade) next++;
      paths[shade] += `M${first},${rows - 1 - row}h${next - first}v1H${first}Z`;
    }
  }
  const shades = paths.slice(1).map((d, shade) => svg("path", { d, "fill-opacity": (shade + 1) / SHADES }));
  return svg("g", { class: `cells ${key}`, transform: `scale(${width / columns} ${height / rows})` }, ...shades);
}

/**
 * @param {Analysis} analysis
 * @param {(point: Point) => Point} place
 * @param {Point} size
 * @returns {Layer[]}
 */
export function layersOf({ ground, route_groups: groups, route_count: count, reachable_ground: reach }, place, size) {
  /** @type {Layer[]} */
  const layers = [];
  const addCells = (
    /** @type {string} */ key,
    /** @type {string} */ label,
    /** @type {(number | null)[]} */ values,
  ) => {
    if (ground && values.length > 0)
      layers.push({ key, label, isOn: false, element: shaded(key, ground, values, size) });
  };
  if (reach.length > 0) {
    const element = svg("path", {
      class: "reach",
      d: pathOf(
        reach.map((shape) => shape.map(place)),
        "Z",
      ),
    });
    layers.push({ key: "reach", label: "All that the player can reach", isOn: true, element });
  }
  addCells("coverage", "Coverage: watched rarely to always", ground?.watched ?? []);
  addCells("unseen", "Never seen", ground?.never_seen ?? []);
  addCells("bodies", "Where a body is safe", ground?.body_safe ?? []);
  // The root shows the ways that few routes take.
  addCells(
    "heat",
    `Heatmap: few to all of ${counted(count, "route")}`,
    ground?.heat.map((routes) => Math.sqrt(routes / count)) ?? [],
  );
  if (groups.length > 0) {
    const lines = groups.flatMap(({ paths, typical }, index) => [
      svg("path", { class: `member group${index}`, d: pathOf(paths.map((path) => path.map(place))) }),
      svg("path", { class: `typical group${index}`, d: pathOf([typical.plan.steps.map((step) => place(step.at))]) }),
    ]);
    layers.push({ key: "groups", label: "Route groups", isOn: false, element: svg("g", {}, ...lines) });
  }
  return layers;
}
