// Questions, notices and small controls.

import { html } from "../dom.js";

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {import("../dom.js").Attributes} attributes
 */
export function action(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} label
 * @param {Node[]} controls
 */
export function row(label, ...controls) {
  return html("label", { class: "field" }, html("span", {}, label), ...controls);
}

/**
 * @param {string} label
 * @param {Record<string, string>} options By value.
 * @param {(value: string) => void} choose
 * @param {string} [value]
 */
export function choice(label, options, choose, value) {
  const select = html("select", {}, ...Object.entries(options).map(([value, name]) => html("option", { value }, name)));
  if (value !== undefined) select.value = value;
  select.addEventListener("change", () => choose(select.value));
  return row(label, select);
}

/**
 * Buttons of which one is pressed.
 * @param {string[]} names
 * @param {(index: number) => void} onChoice
 */
export function createTabs(names, onChoice) {
  const choose = (/** @type {number} */ chosen) => {
    buttons.forEach((it, index) => it.setAttribute("aria-pressed", String(index === chosen)));
    onChoice(chosen);
  };
  const buttons = names.map((name, index) => action(name, () => choose(index)));
  return { element: html("div", { class: "tabs" }, ...buttons), choose };
}

/**
 * @param {string} title
 * @param {(Node | string)[]} content
 */
export function showDialog(title, ...content) {
  const close = action("×", () => dialog.close(), { class: "close", "aria-label": "Close" });
  const dialog = html("dialog", { "aria-label": title }, html("h2", {}, title), ...content, close);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/**
 * Gives the option that is chosen. The first is the safe one, and is what closing the dialog means.
 * @param {string} title
 * @param {(Node | string)[]} content
 * @param {string[]} options
 * @returns {Promise<string>}
 */
export function ask(title, content, options) {
  const buttons = options.map((option) => action(option, () => dialog.close(option)));
  const dialog = showDialog(
    title,
    html("div", { class: "question" }, ...content),
    html("div", { class: "buttons" }, ...buttons),
  );
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue || options[0])));
}

/** Lines over the map. Each has a subject, and replaces the last on that subject. */
export function createNotices() {
  const element = html("div", { class: "notices", role: "alert" });
  /** @type {Map<string, HTMLElement>} */
  const shown = new Map();
  const clear = (/** @type {string} */ subject) => shown.get(subject)?.remove();
  return {
    element,
    clear,
    /** @type {(subject: string, text: string, ...buttons: Node[]) => void} */
    show(subject, text, ...buttons) {
      if (shown.get(subject)?.isConnected && shown.get(subject)?.firstChild?.textContent === text) return;
      clear(subject);
      const close = action("×", () => clear(subject), { class: "close", "aria-label": "Dismiss" });
      shown.set(
        subject,
        element.appendChild(html("div", { "data-notice": subject }, html("span", {}, text), ...buttons, close)),
      );
    },
  };
}
