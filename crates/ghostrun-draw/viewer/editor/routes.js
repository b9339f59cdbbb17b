// Two panels of the inspector. Plan has the solver's settings, the plan in words and the routes to choose from. Layers
// has the switches for the map's overlays.

import { html, svg } from "../dom.js";
import { layersOf } from "../layers.js";
import { createLayerList, createRouteList, routeChoicesOf } from "../panels.js";
import { dropdown } from "./controls.js";

/** The label for each solver that uses rapidly-exploring random trees (RRT). */
export const RANDOM_TREES = {
  "rrt-bias": "Random tree, biased",
  "rrt-naive": "Random tree, naive",
  "rrt-prediction": "Random tree, predicting",
  "rrt-correction": "Random tree, correcting",
};
const OBJECTIVES = { any: "Any plan", fastest: "The fastest", "fewest-takedowns": "The fewest take-downs" };

/**
 * Builds the Plan panel.
 * @param {App} app
 * @param {(route?: Route) => void} choose Called with the route that the user picks, or with nothing for the solver's
 * own plan.
 */
export function createPlanPanel({ results }, choose) {
  const setter = (/** @type {"solver" | "objective"} */ key) => (/** @type {string} */ value) => {
    results.settings[key] = value;
    results.refresh();
  };
  const steps = html("ol", { class: "steps" });
  const analysisSection = html("div");
  const solverPlanRadio = html("input", { type: "radio", name: "route" });
  solverPlanRadio.addEventListener("change", () => choose());
  /** @type {LevelResults} */
  let shown = {};
  results.changed.on(() => {
    const { outcome, analysis, is_whole: isWhole } = results.current;
    if (outcome !== shown.outcome) {
      const lines = outcome?.course?.words.trim().split("\n") ?? [];
      steps.replaceChildren(...lines.map((line) => html("li", {}, line.replace(/^\s*\d+\.\s*/, ""))));
    }
    if (outcome !== shown.outcome || analysis !== shown.analysis) {
      analysisSection.replaceChildren();
      if (analysis && outcome?.course)
        analysisSection.append(
          html("label", {}, solverPlanRadio, "The plan above"),
          createRouteList(routeChoicesOf(analysis), choose),
        );
      if (analysis && isWhole)
        analysisSection.append(
          html("h3", {}, "Findings"),
          html("ul", { class: "findings" }, ...analysis.findings.map((finding) => html("li", {}, finding))),
        );
      // Radio buttons do not uncheck each other while the panel is detached from the page, so each is set here.
      analysisSection.querySelectorAll("input").forEach((radio) => (radio.checked = radio === solverPlanRadio));
    }
    shown = results.current;
  });
  return html(
    "div",
    {},
    dropdown("Solver", { auto: "Exact (auto)", ...RANDOM_TREES }, setter("solver")),
    dropdown("Looks for", OBJECTIVES, setter("objective")),
    steps,
    analysisSection,
  );
}

/**
 * Builds the Layers panel, and draws the analysis's layers on the map.
 * @param {App} app
 */
export function createLayersPanel({ results, viewport }) {
  const element = html("div");
  /**
   * The user's choice for each layer, which outlasts the rebuilding of the panel.
   * @type {Record<string, boolean>}
   */
  const isLayerOn = {};
  element.addEventListener(
    "change",
    ({ target }) => target instanceof HTMLInputElement && (isLayerOn[target.name] = target.checked),
  );
  /**
   * The analysis that is drawn. Null forces the next update to draw.
   * @type {Analysis | undefined | null}
   */
  let shown = null;
  function update() {
    const { scene, current } = results;
    if (shown === current.analysis) return;
    shown = current.analysis;
    // `layersOf` draws from the top left corner of the bounds, which may not be the map's origin.
    const [x0, y0, x1, y1] = scene?.bounds ?? [0, 0, 1, 1];
    const [left, top] = viewport.toMap([x0, y1]);
    /** @type {(point: Point) => Point} */
    const toMap = (point) => [viewport.toMap(point)[0] - left, viewport.toMap(point)[1] - top];
    const layers = shown ? layersOf(shown, toMap, toMap([x1, y0])) : [];
    viewport.layers.cells.replaceChildren(
      svg("g", { transform: `translate(${left} ${top})` }, ...layers.map((layer) => layer.element)),
    );
    const baseLayers = [
      { key: "cones", label: "Cones", isOn: true, element: viewport.layers.cones },
      { key: "patrols", label: "Patrols", isOn: true, element: viewport.layers.patrols },
    ];
    const list = createLayerList(
      [...baseLayers, ...layers].map((layer) => ({ ...layer, isOn: isLayerOn[layer.key] ?? layer.isOn })),
    );
    element.replaceChildren(
      list,
      html("p", { class: "muted" }, shown ? "" : "Coverage, the heatmap and route groups come with the analysis."),
    );
  }
  results.changed.on(update);
  viewport.transformChanged.on(() => {
    shown = null;
    update();
  });
  return element;
}
