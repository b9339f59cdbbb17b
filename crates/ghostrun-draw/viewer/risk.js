// Plots a route's three measures of risk over time, in rows under the scrubber.

import { html, populate, svg, toPathData } from "./dom.js";
import { formatNumber } from "./format.js";
import { endTimeOf } from "./motion.js";

/**
 * In the order of their columns in a sample of `risk.curve`, which begins with the time.
 * @type {[key: "dist" | "los" | "nm", abbreviation: string, meaning: string][]}
 */
const MEASURES = [
  ["dist", "Dist", "How near the guards are, on foot"],
  ["los", "LOS", "How near their cones are, with a clear line"],
  ["nm", "NM", "Near misses: how lately or soon this spot is seen"],
];

/**
 * @param {{ duration: number }} scene
 * @returns {TimedView}
 */
export function createRiskCurves(scene) {
  const element = html("div", { class: "risk" });
  let end = 1;
  /** @type {SVGLineElement[]} */
  let cursors = [];
  return {
    element,
    showRoute(route) {
      end = endTimeOf(scene, route);
      cursors = [];
      element.replaceChildren();
      if (!route || route.risk.curve.length === 0) return;
      const { curve } = route.risk;
      element.append(html("h3", {}, "Risk over time ", html("small", {}, "each to its own scale, with its total")));
      MEASURES.forEach(([key, name, meaning], index) => {
        const peak = Math.max(...curve.map((sample) => sample[index + 1])) || 1;
        // Each plot is 1000 wide and 100 high, and is stretched to fit. Its peak stays a little below the top.
        /** @type {Point[]} */
        const line = curve.map((sample) => [(1000 * sample[0]) / end, 100 - (92 * sample[index + 1]) / peak]);
        const areaUnderCurve = toPathData([[[line[0][0], 100], ...line, [line[line.length - 1][0], 100]]], "Z");
        const cursor = svg("line", { class: "cursor", y1: 0, y2: 100 });
        const attributes = { viewBox: "0 0 1000 100", preserveAspectRatio: "none", role: "img", "aria-label": meaning };
        const plot = svg(
          "svg",
          attributes,
          svg("path", { class: "under", d: areaUnderCurve }),
          svg("path", { class: "curve", d: toPathData([line]) }),
          cursor,
        );
        cursors.push(cursor);
        element.append(
          html(
            "div",
            { class: "timeline" },
            html("abbr", { title: meaning }, name),
            plot,
            html("span", { class: "clock" }, formatNumber(route.risk[key])),
          ),
        );
      });
    },
    showTime(time) {
      for (const cursor of cursors) populate(cursor, { x1: (1000 * time) / end, x2: (1000 * time) / end });
    },
  };
}
