// Helpers that build HTML and SVG elements. Text only ever goes in as text nodes, so no name from a level can become
// markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * Sets attributes on `element`, appends `children` to it, and returns it.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function populate(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A button that shows `caption`, and has `label` as its tooltip and its name for screen readers.
 * @param {string} label
 * @param {string} caption
 * @param {() => void} onClick
 */
export function button(label, caption, onClick) {
  const element = html("button", { type: "button", "aria-label": label, title: label }, caption);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * The SVG path data (the `d` attribute) for some polylines, rounded to two decimals.
 * @param {Point[][]} lines
 * @param {"Z" | ""} end "Z" closes each polyline into a polygon.
 */
export function toPathData(lines, end = "") {
  const round = (/** @type {number} */ value) => Math.round(100 * value) / 100;
  return lines
    .map((line) => `M${line.map((point) => `${round(point[0])},${round(point[1])}`).join("L")}${end}`)
    .join("");
}

/**
 * Calls `move` with the distance in pixels of each pointer drag on `element`. An arrow key counts as a short drag.
 * @param {SVGElement} element
 * @param {(dx: number, dy: number) => void} move
 */
export function onDrag(element, move) {
  /** @type {Record<string, Point | undefined>} */
  const steps = { ArrowLeft: [30, 0], ArrowRight: [-30, 0], ArrowUp: [0, 30], ArrowDown: [0, -30] };
  element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(event.movementX, event.movementY);
  });
  element.addEventListener("keydown", (event) => {
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    move(...step);
  });
}
