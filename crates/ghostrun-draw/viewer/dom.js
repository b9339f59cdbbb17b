// Making elements. Text only ever goes in as text nodes, so no name from a level can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function fill(element, attributes, children = []) {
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
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {string} face
 * @param {() => void} action
 */
export function button(label, face, action) {
  const element = html("button", { type: "button", "aria-label": label, title: label }, face);
  element.addEventListener("click", action);
  return element;
}

/**
 * The `d` of a path through each list of points.
 * @param {Point[][]} lines
 * @param {"Z" | ""} end
 */
export function pathOf(lines, end = "") {
  const short = (/** @type {number} */ value) => Math.round(100 * value) / 100;
  return lines.map((line) => `M${line.map((it) => `${short(it[0])},${short(it[1])}`).join("L")}${end}`).join("");
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function counted(amount, noun) {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @param {number} value */
export function rough(value) {
  return String(Number(value.toPrecision(3)));
}

/**
 * @param {string} text
 * @param {number} most
 */
export function shortened(text, most) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/**
 * Calls `move` with how far the pointer is dragged, in pixels, and with a like step for each arrow key.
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
