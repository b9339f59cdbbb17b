// The marks for a search that has neither a plan nor a proof, in a report and in the editor alike.

import { svg } from "./dom.js";
import { formatNumber } from "./format.js";
import { createMarker, createSymbol } from "./symbols.js";

/**
 * The route so far, as the map draws any other.
 * @param {Stuck} stuck
 * @returns {Course}
 */
export function courseOf({ route, story }) {
  return { plan: route, story, takedowns: [], tightest: null, isUnfinished: true };
}

/**
 * The markers of the blocked passage and of the farthest place.
 * @param {Stuck} stuck
 * @param {(point: Point) => Point} toMap Converts level coordinates to map units.
 */
export function markStuck({ at, t, passage }, toMap) {
  const mark = (/** @type {Point} */ place, /** @type {"passage" | "farthest"} */ kind, /** @type {string} */ label) =>
    createMarker(toMap(place), svg("title", {}, label), createSymbol(kind));
  return [
    ...(passage ? [mark(passage, "passage", "The search found no way past here")] : []),
    mark(at, "farthest", `The search got this far, at ${formatNumber(t)} s`),
  ];
}

/**
 * The symbol and the name of each mark that `stuck` puts on the map.
 * @param {Stuck} stuck
 * @returns {[SVGElement, string][]}
 */
export function keyOf({ passage, guards }) {
  // The symbols are moved and shrunk to fit an icon.
  const fitted = (/** @type {"farthest" | "passage" | "involved"} */ kind, /** @type {string} */ transform) =>
    svg("g", { transform }, createSymbol(kind));
  /** @type {[boolean, SVGElement, string][]} */
  const entries = [
    [true, fitted("farthest", "translate(0 10) scale(0.9)"), "Farthest place"],
    [Boolean(passage), fitted("passage", "scale(0.6)"), "Watched passage"],
    [guards.length > 0, fitted("involved", "scale(0.8)"), "Guard involved"],
  ];
  return entries.filter(([isShown]) => isShown).map(([, symbol, name]) => [symbol, name]);
}
