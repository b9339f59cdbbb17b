// The overlays that an analysis adds to the map, such as coverage and the heatmap. They do not change with time.

import { svg, toPathData } from "./dom.js";
import { pluralize } from "./format.js";

/** @typedef {{ key: string, label: string, isOn: boolean, element: SVGElement }} Layer */

/** The number of opacity steps in a shaded grid. */
export const SHADES = 5;

/**
 * Draws a grid of cells, each shaded by a value from 0 to 1. To keep the SVG small there is one path for each shade,
 * and a run of equal cells in a row becomes one rectangle.
 * @param {string} key The CSS class that gives the colour.
 * @param {FloorGrid} ground
 * @param {(number | null)[]} values
 * @param {Point} size The map's width and height, in map units.
 */
function drawShadedGrid(key, { columns, rows }, values, [width, height]) {
  // Shade 0 is not drawn. The small offset keeps rounding noise from raising a value to the next shade.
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
 * The layers that `analysis` has data for, from the bottom of the picture to the top.
 * @param {Analysis} analysis
 * @param {(point: Point) => Point} toMap Converts level coordinates to map units.
 * @param {Point} size The map's width and height, in map units.
 * @returns {Layer[]}
 */
export function layersOf(
  { ground, route_groups: groups, route_count: routeCount, reachable_ground: reachableArea },
  toMap,
  size,
) {
  /** @type {Layer[]} */
  const layers = [];
  const addGridLayer = (
    /** @type {string} */ key,
    /** @type {string} */ label,
    /** @type {(number | null)[]} */ values,
  ) => {
    if (ground && values.length > 0)
      layers.push({ key, label, isOn: false, element: drawShadedGrid(key, ground, values, size) });
  };
  if (reachableArea.length > 0) {
    const element = svg("path", {
      class: "reach",
      d: toPathData(
        reachableArea.map((shape) => shape.map(toMap)),
        "Z",
      ),
    });
    layers.push({ key: "reach", label: "All that the player can reach", isOn: true, element });
  }
  addGridLayer("coverage", "Coverage: watched rarely to always", ground?.watched ?? []);
  addGridLayer("unseen", "Never seen", ground?.never_seen ?? []);
  addGridLayer("bodies", "Where a body is safe", ground?.body_safe ?? []);
  // The square root makes cells that few routes cross dark enough to see.
  addGridLayer(
    "heat",
    `Heatmap: few to all of ${pluralize(routeCount, "route")}`,
    ground?.heat.map((routes) => Math.sqrt(routes / routeCount)) ?? [],
  );
  if (groups.length > 0) {
    const lines = groups.flatMap(({ paths, typical }, index) => [
      svg("path", { class: `member group${index}`, d: toPathData(paths.map((path) => path.map(toMap))) }),
      svg("path", {
        class: `typical group${index}`,
        d: toPathData([typical.plan.steps.map((step) => toMap(step.at))]),
      }),
    ]);
    layers.push({ key: "groups", label: "Route groups", isOn: false, element: svg("g", {}, ...lines) });
  }
  return layers;
}
