// The symbols and fill patterns of the map, and markers, which keep a symbol at one size on the screen.

import { populate, svg } from "./dom.js";

/** The SVG path data of each symbol, in screen pixels around the origin. */
const SYMBOLS = {
  start: "M-5,-7L8,0L-5,7Z",
  goal: "M-8,0a8,8 0 1 0 16,0a8,8 0 1 0 -16,0M-3,0a3,3 0 1 0 6,0a3,3 0 1 0 -6,0",
  player: "M-7,0a7,7 0 1 0 14,0a7,7 0 1 0 -14,0",
  guard: "M-5.5,0a5.5,5.5 0 1 0 11,0a5.5,5.5 0 1 0 -11,0",
  camera: "M-5,-5h10v10h-10Z",
  blocker: "M-11,0a11,11 0 1 0 22,0a11,11 0 1 0 -22,0",
  involved: "M-11,0a11,11 0 1 0 22,0a11,11 0 1 0 -22,0",
  passage: "M-16,0a16,16 0 1 0 32,0a16,16 0 1 0 -32,0",
  farthest: "M0,0L-6,-11a7,7 0 1 1 12,0Z",
  takedown: "M0,-8L8,0L0,8L-8,0Z",
  drop: "M-5.5,-5.5h11v11h-11Z",
  use: "M8,0L4,7H-4L-8,0L-4,-7H4Z",
  fight: "M0,-9L2.5,-4L8,-6L5,-1L9,3L3.5,3.5L3,9L-1,5L-6,8L-5,2L-9,-2L-3.5,-3.5Z",
  walker: "M0,-7L6.5,-2L4,6H-4L-6.5,-2Z",
  character: "M11,0L-6,7L-2,0L-6,-7Z",
  noise: "M-4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0M-9,0a9,9 0 1 0 18,0a9,9 0 1 0 -18,0",
  tightest: "M0,-9L8.5,6.5H-8.5Z",
};

/** @param {keyof typeof SYMBOLS} kind */
export function createSymbol(kind) {
  return svg("path", { class: `symbol ${kind}`, d: SYMBOLS[kind] });
}

/** The SVG fill patterns, which let fences, hiding spots and noisy floors differ by more than colour. */
export function createFillPatterns() {
  const pattern = (/** @type {string} */ id, /** @type {SVGElement} */ shape) =>
    svg("pattern", { id, width: 9, height: 9, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" }, shape);
  return svg(
    "defs",
    {},
    pattern("slats", svg("rect", { width: 4, height: 9, class: "slat" })),
    pattern("dots", svg("circle", { cx: 4.5, cy: 4.5, r: 1.7, class: "dot" })),
    pattern("gravel", svg("path", { d: "M0,6L3,2L6,6L9,2", class: "pebble" })),
  );
}

/**
 * A marker: a group at `at` (in map units) whose children keep their size on the screen at any zoom.
 * @param {Point} at
 * @param {Node[]} children
 */
export function createMarker(at, ...children) {
  return moveMarker(svg("g", {}, svg("g", { class: "pin" }, ...children)), at);
}

/**
 * Moves a marker to `at` (in map units), and returns the marker.
 * @param {SVGGElement} element
 * @param {Point} at
 */
export function moveMarker(element, [x, y]) {
  return populate(element, { transform: `translate(${x} ${y})` });
}

/**
 * Puts a marker's label on its left if the map's right edge might cut the label off. Returns the marker.
 * @param {SVGGElement} marker
 * @param {Scene} scene
 * @param {number} x The marker's x, in level coordinates.
 */
export function keepLabelInside(marker, { bounds: [x0, , x1] }, x) {
  marker.classList.toggle("leftward", x - x0 > 0.6 * (x1 - x0));
  return marker;
}
