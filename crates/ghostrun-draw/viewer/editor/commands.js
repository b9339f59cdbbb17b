// The editor's keyboard shortcuts and clipboard commands, and the dialog that lists them.

import { html } from "../dom.js";
import { showDialog } from "./controls.js";
import { allEntities, BOUNDS, selectedEntities } from "./kinds.js";
import { PLAY_KEYS } from "./play.js";
import { copySelection, cutSelection, paste, removeSelected, withMoved } from "./selection.js";
import { TOOLS } from "./toolbar.js";

/**
 * A shortcut. `keys` are the chords that run it, and `keysLabel` replaces them in the list of shortcuts.
 * @typedef {object} Command
 * @property {string[]} keys
 * @property {string} [keysLabel]
 * @property {string} description
 * @property {(event: KeyboardEvent) => unknown} run
 */

/** @type {Record<string, Point>} */
const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** Rows for the list of shortcuts that are not key commands. */
const POINTER_HELP = [
  ["Scroll", "Zoom"],
  ["Right or middle drag, Space+drag", "Pan"],
  ["Shift+click", "Add to the selection"],
  ["Alt+drag", "Do not snap"],
  ["Drag a small dot", "Add a corner or a waypoint"],
  ["Double-click a dot", "Remove it"],
  ["Ctrl+C, Ctrl+X, Ctrl+V", "Copy, cut, paste at the pointer"],
];

/**
 * The name of a key press, such as "Ctrl+Shift+Z". The Mac's Command key counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function chordOf({ key, ctrlKey, metaKey, shiftKey }) {
  const name = key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/**
 * Whether `event` is aimed at a form field that needs the keyboard for itself.
 * @param {Event} event
 */
function isForFormField({ target }) {
  return target instanceof Element && target.matches("input:not([type=checkbox], [type=radio]), textarea, select");
}

/**
 * Listens for keys and clipboard events. Returns a function that opens the list of shortcuts.
 * @param {App} app
 * @param {{
 *   tools: ReturnType<typeof import("./tools.js").createTools>,
 *   timeline: ReturnType<typeof import("./timeline.js").createTimeline>,
 *   modes: Mode[],
 *   enter: (index: number) => void,
 *   save: () => unknown,
 *   toggleSnap: () => void,
 * }} parts The parts of the editor that commands act on. `enter` switches to the mode with an index.
 */
export function attachCommands(app, { tools, timeline, modes, enter, save, toggleSnap }) {
  const { store, viewport } = app;
  const isDrawing = () => viewport.mode === modes[0] && !document.querySelector("dialog[open]");
  const nudge = (/** @type {KeyboardEvent} */ { key, shiftKey }) => {
    const [x, y] = ARROW_DIRECTIONS[key].map((component) => component * viewport.step() * (shiftKey ? 10 : 1));
    // Every nudge has the same gesture, so that a run of nudges is undone in one step.
    store.edit(withMoved(store.level, selectedEntities(store), [x, y]), { gesture: ARROW_DIRECTIONS });
  };
  /** @type {Command[]} */
  const generalCommands = [
    { keys: ["Ctrl+S"], description: "Save", run: save },
    { keys: ["Ctrl+Z"], description: "Undo", run: store.undo },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], description: "Redo", run: store.redo },
    {
      keys: modes.map((_, index) => String(index + 1)),
      keysLabel: `1 to ${modes.length}`,
      description: modes.map((mode) => mode.name).join(", "),
      run: ({ key }) => enter(Number(key) - 1),
    },
    { keys: ["F"], description: "Show the whole level", run: viewport.fit },
    {
      keys: ["+", "=", "-"],
      keysLabel: "+, −",
      description: "Zoom",
      run: ({ key }) => viewport.zoom(key === "-" ? 1 / 1.5 : 1.5),
    },
    { keys: ["T"], description: "Play or pause the plan", run: () => viewport.mode?.hasTimeline && timeline.toggle() },
    { keys: ["Home"], description: "Back to time 0", run: timeline.rewind },
    { keys: ["?"], description: "This sheet", run: showShortcuts },
  ];
  /** @type {Command[]} */
  const drawingCommands = [
    {
      keys: ["Escape"],
      keysLabel: "Esc",
      description: "Put the tool down, or select nothing",
      run: () => (tools.current === "select" ? store.select([]) : tools.use("select")),
    },
    { keys: ["Delete", "Backspace"], description: "Delete", run: () => removeSelected(store) },
    {
      keys: ["Ctrl+A"],
      description: "Select all",
      run: () =>
        store.select(
          allEntities(store.level)
            .filter((entity) => entity.kind !== BOUNDS)
            .map((entity) => entity.path),
        ),
    },
    { keys: ["Ctrl+D"], description: "Duplicate", run: () => paste(app, copySelection(store) ?? "") },
    {
      keys: Object.keys(ARROW_DIRECTIONS),
      keysLabel: "Arrows",
      description: "Nudge, with Shift ten times as far",
      run: nudge,
    },
    { keys: ["N"], description: "Snapping on or off", run: toggleSnap },
  ];
  /** @type {Command[]} */
  const toolCommands = TOOLS.flatMap(({ key, name, tool }) =>
    key ? { keys: [key], description: name, run: () => tools.use(tool) } : [],
  );

  function showShortcuts() {
    const rows = (/** @type {Command[]} */ commands) =>
      commands.map(({ keys, keysLabel, description }) => [keysLabel ?? keys.join(", "), description]);
    const groups = Object.entries({
      Anywhere: rows(generalCommands),
      Drawing: rows(drawingCommands),
      "Pointer and clipboard": POINTER_HELP,
      Tools: rows(toolCommands),
      Playing: PLAY_KEYS,
    });
    const table = (/** @type {string[][]} */ lines) =>
      html(
        "dl",
        {},
        ...lines.flatMap(([keys, description]) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, description)]),
      );
    showDialog(
      "Shortcuts",
      html("p", { class: "muted" }, "On a Mac, ⌘ does for Ctrl."),
      html(
        "div",
        { class: "shortcuts" },
        ...groups.map(([name, lines]) => html("div", {}, html("h3", {}, name), table(lines))),
      ),
    );
  }

  addEventListener("keydown", (event) => {
    const chord = chordOf(event);
    if (document.querySelector("dialog[open]") || event.altKey || event.defaultPrevented) return;
    if (isForFormField(event) && chord === "Escape") return viewport.map.focus();
    // Save, undo and redo work even in a form field. Every other key belongs to the field.
    const isSaveOrHistory = /^Ctrl\+(S|Z|Y|Shift\+Z)$/.test(chord);
    if (isForFormField(event) && !isSaveOrHistory) return;
    // Space and Enter activate the control that has the focus.
    if (event.target instanceof Element && event.target.matches("button, summary, input") && /^( |Enter)$/.test(chord))
      return;
    if (chord === " ") viewport.isSpaceDown = true;
    const command = [...generalCommands, ...(isDrawing() ? [...drawingCommands, ...toolCommands] : [])].find(
      ({ keys }) => keys.includes(chord),
    );
    // The current mode has the first claim on a key.
    const isUsedByMode = viewport.mode?.key?.(event);
    if (isUsedByMode || command) event.preventDefault();
    if (!isUsedByMode) command?.run(event);
  });
  addEventListener("keyup", ({ key }) => key === " " && (viewport.isSpaceDown = false));
  addEventListener("blur", () => (viewport.isSpaceDown = false));

  for (const type of /** @type {const} */ (["copy", "cut", "paste"])) {
    document.addEventListener(type, (event) => {
      if (!isDrawing() || isForFormField(event)) return;
      if (type === "paste") return paste(app, event.clipboardData?.getData("text/plain") ?? "", viewport.pointer);
      // If text on the page is selected, the browser copies that text as usual.
      const text = getSelection()?.toString() ? undefined : (type === "cut" ? cutSelection : copySelection)(store);
      if (text === undefined) return;
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    });
  }
  return { showShortcuts };
}
