// The page for an analysis: it assembles the map, the panels and the playback controls, and keeps them in step.

import { html } from "./dom.js";
import { createMap } from "./map.js";
import { createTakedownGraph } from "./order.js";
import {
  createFigures,
  createLayerList,
  createLegend,
  createRouteList,
  lineSwatch,
  routeChoicesOf,
  swatch,
} from "./panels.js";
import { createPlayback } from "./playback.js";
import { createRiskCurves } from "./risk.js";
import { createSpacetime } from "./spacetime.js";
import { courseOf, keyOf } from "./stuck.js";
import { createSymbol } from "./symbols.js";

/**
 * Replaces the contents of `root` with the viewer. To show another analysis, call this again on the same element.
 * @param {HTMLElement} root
 * @param {{ scene: Scene, analysis: Analysis }} data
 */
export function showViewer(root, { scene, analysis }) {
  const seek = (/** @type {number} */ time) => parts.forEach((part) => part.showTime(time));
  const chooseRoute = (/** @type {Route | undefined} */ route) => {
    parts.forEach((part) => part.showRoute(route));
    seek(route?.plan.steps[0].t ?? 0);
  };
  const map = createMap(scene, analysis);
  const playback = createPlayback(scene, seek);
  const risk = createRiskCurves(scene);
  const spacetime = createSpacetime(scene);
  /** @type {TimedView[]} */
  const parts = [map, playback, risk, spacetime];
  const choices = routeChoicesOf(analysis);
  const { stuck } = analysis;
  /** @type {[boolean, SVGElement, string][]} */
  const stuckEntries = (stuck ? keyOf(stuck) : []).map(([symbol, name]) => [true, swatch(symbol), name]);
  const legend = createLegend(
    scene,
    [...choices.map(({ route }) => route), ...(stuck ? [courseOf(stuck)] : [])],
    [
      [Boolean(analysis.blockers?.length), swatch(createSymbol("blocker")), "Blocker"],
      [Boolean(stuck?.story.lines.length), lineSwatch("route"), "Route so far"],
      ...stuckEntries,
    ],
  );
  const card = (/** @type {string} */ heading, /** @type {Element} */ content) =>
    html("section", {}, html("h2", {}, heading), content);

  const mapColumn = html("div", {}, map.element, legend, playback.element, risk.element);
  const sideColumn = html("div", { class: "side" }, createLayerList(map.layers), createRouteList(choices, chooseRoute));
  root.replaceChildren(
    createFigures(analysis),
    card("The level", html("div", { class: "split" }, mapColumn, sideColumn)),
  );
  if (analysis.verdict === "solved") root.append(card("Take-down order", createTakedownGraph(analysis)));
  root.append(card("Space and time", spacetime.element));
  chooseRoute(choices[0]?.route);
}
