// The keyboard, the clipboard, and the sheet that lists the shortcuts.

import { html } from "../dom.js";
import { showDialog } from "./dialogs.js";
import { allThings, BOUNDS, selectedThings } from "./kinds.js";
import { PLAY_KEYS } from "./play.js";
import { copied, cut, paste, removeSelected, withMoved } from "./selection.js";
import { TOOLS } from "./toolbar.js";

/** @typedef {{ keys: string[], does: string, run: (event: KeyboardEvent) => unknown, shown?: string }} Command */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const POINTER = [
  ["Scroll", "Zoom"],
  ["Right or middle drag, Space+drag", "Pan"],
  ["Shift+click", "Add to the selection"],
  ["Alt+drag", "Do not snap"],
  ["Drag a small dot", "Add a corner or a waypoint"],
  ["Double-click a dot", "Remove it"],
  ["Ctrl+C, Ctrl+X, Ctrl+V", "Copy, cut, paste at the pointer"],
];

/** @param {KeyboardEvent} event */
function chordOf({ key, ctrlKey, metaKey, shiftKey }) {
  const name = key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** @param {Event} event */
function isForAControl({ target }) {
  return target instanceof Element && target.matches("input:not([type=checkbox], [type=radio]), textarea, select");
}

/**
 * @param {App} app
 * @param {{ tools: ReturnType<typeof import("./tools.js").createTools>, timeline: ReturnType<typeof import("./timeline.js").createTimeline>, modes: Mode[], enter: (index: number) => void, save: () => unknown, toggleSnap: () => void }} parts
 */
export function attachCommands(app, { tools, timeline, modes, enter, save, toggleSnap }) {
  const { desk, stage } = app;
  const isDrawing = () => stage.mode === modes[0] && !document.querySelector("dialog[open]");
  const nudge = (/** @type {KeyboardEvent} */ { key, shiftKey }) => {
    const [x, y] = ARROWS[key].map((it) => it * stage.step() * (shiftKey ? 10 : 1));
    desk.edit(withMoved(desk.level, selectedThings(desk), [x, y]), { gesture: ARROWS });
  };
  /** @type {Command[]} */
  const general = [
    { keys: ["Ctrl+S"], does: "Save", run: save },
    { keys: ["Ctrl+Z"], does: "Undo", run: desk.undo },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", run: desk.redo },
    {
      keys: modes.map((_, index) => String(index + 1)),
      shown: `1 to ${modes.length}`,
      does: modes.map((it) => it.name).join(", "),
      run: ({ key }) => enter(Number(key) - 1),
    },
    { keys: ["F"], does: "Show the whole level", run: stage.fit },
    { keys: ["+", "=", "-"], shown: "+, −", does: "Zoom", run: ({ key }) => stage.zoom(key === "-" ? 1 / 1.5 : 1.5) },
    { keys: ["T"], does: "Play or pause the plan", run: () => stage.mode?.hasTimeline && timeline.toggle() },
    { keys: ["Home"], does: "Back to time 0", run: timeline.rewind },
    { keys: ["?"], does: "This sheet", run: showSheet },
  ];
  /** @type {Command[]} */
  const drawing = [
    {
      keys: ["Escape"],
      shown: "Esc",
      does: "Put the tool down, or select nothing",
      run: () => (tools.current === "select" ? desk.select([]) : tools.use("select")),
    },
    { keys: ["Delete", "Backspace"], does: "Delete", run: () => removeSelected(desk) },
    {
      keys: ["Ctrl+A"],
      does: "Select all",
      run: () =>
        desk.select(
          allThings(desk.level)
            .filter((it) => it.kind !== BOUNDS)
            .map((it) => it.path),
        ),
    },
    { keys: ["Ctrl+D"], does: "Duplicate", run: () => paste(app, copied(desk) ?? "") },
    { keys: Object.keys(ARROWS), shown: "Arrows", does: "Nudge, with Shift ten times as far", run: nudge },
    { keys: ["N"], does: "Snapping on or off", run: toggleSnap },
  ];
  /** @type {Command[]} */
  const picking = TOOLS.flatMap(({ key, name, tool }) =>
    key ? { keys: [key], does: name, run: () => tools.use(tool) } : [],
  );

  function showSheet() {
    const rows = (/** @type {Command[]} */ commands) =>
      commands.map(({ keys, shown, does }) => [shown ?? keys.join(", "), does]);
    const groups = Object.entries({
      Anywhere: rows(general),
      Drawing: rows(drawing),
      "Pointer and clipboard": POINTER,
      Tools: rows(picking),
      Playing: PLAY_KEYS,
    });
    const table = (/** @type {string[][]} */ lines) =>
      html("dl", {}, ...lines.flatMap(([keys, does]) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, does)]));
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
    if (isForAControl(event) && chord === "Escape") return stage.map.focus();
    const isHistory = /^Ctrl\+(S|Z|Y|Shift\+Z)$/.test(chord);
    if (isForAControl(event) && !isHistory) return;
    if (event.target instanceof Element && event.target.matches("button, summary, input") && /^( |Enter)$/.test(chord))
      return;
    if (chord === " ") stage.isSpaceDown = true;
    const command = [...general, ...(isDrawing() ? [...drawing, ...picking] : [])].find(({ keys }) =>
      keys.includes(chord),
    );
    const isUsed = stage.mode?.key?.(event);
    if (isUsed || command) event.preventDefault();
    if (!isUsed) command?.run(event);
  });
  addEventListener("keyup", ({ key }) => key === " " && (stage.isSpaceDown = false));
  addEventListener("blur", () => (stage.isSpaceDown = false));

  for (const type of /** @type {const} */ (["copy", "cut", "paste"])) {
    document.addEventListener(type, (event) => {
      if (!isDrawing() || isForAControl(event)) return;
      if (type === "paste") return paste(app, event.clipboardData?.getData("text/plain") ?? "", stage.pointer);
      const text = getSelection()?.toString() ? undefined : (type === "cut" ? cut : copied)(desk);
      if (text === undefined) return;
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    });
  }
  return { showSheet };
}
