// The panels about the answer: which solver gives it, the routes to choose from, and the layers of the map.

import { html, svg } from "../dom.js";
import { layersOf } from "../layers.js";
import { choicesOf, createLayerList, createRouteList } from "../panels.js";
import { choice } from "./dialogs.js";

export const RANDOM_TREES = {
  "rrt-bias": "Random tree, biased",
  "rrt-naive": "Random tree, naive",
  "rrt-prediction": "Random tree, predicting",
  "rrt-correction": "Random tree, correcting",
};
const OBJECTIVES = { any: "Any plan", fastest: "The fastest", "fewest-takedowns": "The fewest take-downs" };

/**
 * @param {App} app
 * @param {(route?: Route) => void} choose
 */
export function createRoutes({ answers }, choose) {
  const set = (/** @type {"solver" | "objective"} */ key) => (/** @type {string} */ value) => {
    answers.settings[key] = value;
    answers.ask();
  };
  const [steps, rest, own] = [
    html("ol", { class: "steps" }),
    html("div"),
    html("input", { type: "radio", name: "route" }),
  ];
  own.addEventListener("change", () => choose());
  /** @type {Found} */
  let shown = {};
  answers.changed.on(() => {
    const { outcome, analysis, is_whole: isWhole } = answers.found;
    if (outcome !== shown.outcome) {
      const lines = outcome?.course?.words.trim().split("\n") ?? [];
      steps.replaceChildren(...lines.map((line) => html("li", {}, line.replace(/^\s*\d+\.\s*/, ""))));
    }
    if (outcome !== shown.outcome || analysis !== shown.analysis) {
      rest.replaceChildren();
      if (analysis && outcome?.course)
        rest.append(html("label", {}, own, "The plan above"), createRouteList(choicesOf(analysis), choose));
      if (analysis && isWhole)
        rest.append(
          html("h3", {}, "Findings"),
          html("ul", { class: "findings" }, ...analysis.findings.map((it) => html("li", {}, it))),
        );
      // Radio buttons do not exclude each other while the panel is out of the page.
      rest.querySelectorAll("input").forEach((it) => (it.checked = it === own));
    }
    shown = answers.found;
  });
  return html(
    "div",
    {},
    choice("Solver", { auto: "Exact (auto)", ...RANDOM_TREES }, set("solver")),
    choice("Looks for", OBJECTIVES, set("objective")),
    steps,
    rest,
  );
}

/** @param {App} app */
export function createLayers({ answers, stage }) {
  const element = html("div");
  /** @type {Record<string, boolean>} */
  const chosen = {};
  element.addEventListener(
    "change",
    ({ target }) => target instanceof HTMLInputElement && (chosen[target.name] = target.checked),
  );
  /** @type {Analysis | undefined | null} */
  let shown = null;
  function update() {
    const { scene, found } = answers;
    if (shown === found.analysis) return;
    shown = found.analysis;
    // Cells are laid out from the corner of the bounds.
    const [x0, y0, x1, y1] = scene?.bounds ?? [0, 0, 1, 1];
    const [left, top] = stage.place([x0, y1]);
    /** @type {(point: Point) => Point} */
    const place = (point) => [stage.place(point)[0] - left, stage.place(point)[1] - top];
    const layers = shown ? layersOf(shown, place, place([x1, y0])) : [];
    stage.layers.cells.replaceChildren(
      svg("g", { transform: `translate(${left} ${top})` }, ...layers.map((it) => it.element)),
    );
    const always = [
      { key: "cones", label: "Cones", isOn: true, element: stage.layers.cones },
      { key: "patrols", label: "Patrols", isOn: true, element: stage.layers.patrols },
    ];
    const list = createLayerList([...always, ...layers].map((it) => ({ ...it, isOn: chosen[it.key] ?? it.isOn })));
    element.replaceChildren(
      list,
      html("p", { class: "muted" }, shown ? "" : "Coverage, the heatmap and route groups come with the analysis."),
    );
  }
  answers.changed.on(update);
  stage.reframed.on(() => {
    shown = null;
    update();
  });
  return element;
}
