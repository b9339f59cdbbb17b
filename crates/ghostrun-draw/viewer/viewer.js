// The viewer as a whole. To show another analysis, call it again on the same element.

import { html } from "./dom.js";
import { createMap, symbolOf } from "./map.js";
import { createOrder } from "./order.js";
import { choicesOf, createFigures, createLayerList, createLegend, createRouteList, swatch } from "./panels.js";
import { createPlayback } from "./playback.js";
import { createRiskCurves } from "./risk.js";
import { createSpacetime } from "./spacetime.js";

/**
 * @param {HTMLElement} root
 * @param {{ scene: Scene, analysis: Analysis }} data
 */
export function showViewer(root, { scene, analysis }) {
  const seek = (/** @type {number} */ time) => parts.forEach((part) => part.showTime(time));
  const choose = (/** @type {Route | undefined} */ route) => {
    parts.forEach((part) => part.showRoute(route));
    seek(route?.plan.steps[0].t ?? 0);
  };
  const [map, playback] = [createMap(scene, analysis), createPlayback(scene, seek)];
  const [risk, spacetime] = [createRiskCurves(scene), createSpacetime(scene)];
  /** @type {Part[]} */
  const parts = [map, playback, risk, spacetime];
  const choices = choicesOf(analysis);
  const legend = createLegend(
    scene,
    choices.map(({ route }) => route),
    [[Boolean(analysis.blockers?.length), swatch(symbolOf("blocker")), "Blocker"]],
  );
  const card = (/** @type {string} */ heading, /** @type {Element} */ content) =>
    html("section", {}, html("h2", {}, heading), content);

  const stage = html("div", {}, map.element, legend, playback.element, risk.element);
  const side = html("div", { class: "side" }, createLayerList(map.layers), createRouteList(choices, choose));
  root.replaceChildren(createFigures(analysis), card("The level", html("div", { class: "split" }, stage, side)));
  if (analysis.verdict === "solved") root.append(card("Take-down order", createOrder(analysis)));
  root.append(card("Space and time", spacetime.element));
  choose(choices[0]?.route);
}
