// The editor's small UI controls: buttons, drop-down lists, tabs, modal dialogs and notices.

import { html } from "../dom.js";

/**
 * @param {string} label
 * @param {() => unknown} onClick
 * @param {import("../dom.js").Attributes} attributes
 */
export function textButton(label, onClick, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * A row of a form: a label, and then its controls.
 * @param {string} label
 * @param {Node[]} controls
 */
export function labelledRow(label, ...controls) {
  return html("label", { class: "field" }, html("span", {}, label), ...controls);
}

/**
 * A labelled drop-down list.
 * @param {string} label
 * @param {Record<string, string>} options The text to show for each value.
 * @param {(value: string) => void} choose
 * @param {string} [value] The value that is selected at first.
 */
export function dropdown(label, options, choose, value) {
  const select = html("select", {}, ...Object.entries(options).map(([value, name]) => html("option", { value }, name)));
  if (value !== undefined) select.value = value;
  select.addEventListener("change", () => choose(select.value));
  return labelledRow(label, select);
}

/**
 * A row of buttons, of which one is pressed. The returned `choose` presses one, as a click does.
 * @param {string[]} names
 * @param {(index: number) => void} onChoice
 */
export function createTabs(names, onChoice) {
  const choose = (/** @type {number} */ chosen) => {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(index === chosen)));
    onChoice(chosen);
  };
  const buttons = names.map((name, index) => textButton(name, () => choose(index)));
  return { element: html("div", { class: "tabs" }, ...buttons), choose };
}

/**
 * Opens a modal dialog, which removes itself from the page when it is closed.
 * @param {string} title
 * @param {(Node | string)[]} content
 */
export function showDialog(title, ...content) {
  const close = textButton("×", () => dialog.close(), { class: "close", "aria-label": "Close" });
  const dialog = html("dialog", { "aria-label": title }, html("h2", {}, title), ...content, close);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/**
 * Asks a question in a modal dialog, and returns the option that the user picks. Closing the dialog picks the first
 * option, so that one must be the safe one.
 * @param {string} title
 * @param {(Node | string)[]} content
 * @param {string[]} options
 * @returns {Promise<string>}
 */
export function askQuestion(title, content, options) {
  const buttons = options.map((option) => textButton(option, () => dialog.close(option)));
  const dialog = showDialog(
    title,
    html("div", { class: "question" }, ...content),
    html("div", { class: "buttons" }, ...buttons),
  );
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue || options[0])));
}

/** The messages that are shown over the map. Each has a topic, and replaces the previous message on that topic. */
export function createNotices() {
  const element = html("div", { class: "notices", role: "alert" });
  /** @type {Map<string, HTMLElement>} */
  const shown = new Map();
  const clear = (/** @type {string} */ topic) => shown.get(topic)?.remove();
  return {
    element,
    clear,
    /** @type {(topic: string, text: string, ...buttons: Node[]) => void} */
    show(topic, text, ...buttons) {
      // An identical message is left alone, so that it does not flicker.
      if (shown.get(topic)?.isConnected && shown.get(topic)?.firstChild?.textContent === text) return;
      clear(topic);
      const close = textButton("×", () => clear(topic), { class: "close", "aria-label": "Dismiss" });
      shown.set(
        topic,
        element.appendChild(html("div", { "data-notice": topic }, html("span", {}, text), ...buttons, close)),
      );
    },
  };
}
