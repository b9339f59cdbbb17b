// The "New level" dialog, which starts a level from blank, from the generator or from an example.

import { html } from "../dom.js";
import { asRequestError, call, describeFailure } from "./api.js";
import { dropdown, labelledRow, showDialog, textButton } from "./controls.js";
import { baseOf, withBase } from "./disk.js";
import { BLANK_LEVEL } from "./kinds.js";

/** @param {App} app */
export function showWelcome({ store, disk, viewport, results, opened, notices }) {
  const abort = new AbortController();
  const status = html("p", { class: "muted", role: "status" });
  /** Replaces the level in the editor, as a step that can be undone, and closes the dialog. */
  const startWith = (/** @type {Json} */ level) => {
    results.forget();
    store.edit(withBase(level, baseOf(store.level)), { selection: [] });
    viewport.fit();
    if (opened.subject.kind === "own" && disk.fileStatus.text)
      notices.show("replaced", `Saving now replaces the level in ${opened.subject.name}. Undo brings that level back.`);
    dialog.close();
  };
  /**
   * Asks the server for a level and starts on it. `misses` are the targets that the generator could not meet.
   * @type {(endpoint: string, body: object) => Promise<void>}
   */
  const fetchLevel = (endpoint, body) =>
    call(endpoint, body, abort.signal).then(
      (response) => {
        if (response?.misses?.length)
          notices.show("generated", `This is the nearest that was found: ${response.misses.join(", and ")}.`);
        if (response) startWith(response.level);
      },
      (error) => void (status.textContent = describeFailure(asRequestError(error).failure)),
    );

  const numberInput = (/** @type {import("../dom.js").Attributes} */ attributes) =>
    html("input", { type: "number", required: "", min: 0, ...attributes });
  const inputs = {
    rooms: numberInput({ value: 10, min: 1, max: 200 }),
    difficulty: numberInput({ value: 0.4, max: 1, step: 0.05 }),
    locked_doors: numberInput({ value: 0, max: 99 }),
    seed: numberInput({ value: Math.floor(Math.random() * 10_000), max: 2 ** 50 }),
  };
  let layout = "bsp";
  const submit = html("button", { class: "primary" }, "Generate");
  const form = html(
    "form",
    {},
    labelledRow("Rooms", inputs.rooms),
    labelledRow("Difficulty", inputs.difficulty, html("small", {}, "0 to 1")),
    labelledRow("Locked doors", inputs.locked_doors),
    labelledRow("Seed", inputs.seed),
    dropdown("Layout", { bsp: "Partitioned", prefabs: "Prefab rooms" }, (picked) => (layout = picked)),
    submit,
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    status.textContent = "Generating…";
    await fetchLevel("generate", {
      layout,
      ...Object.fromEntries(Object.entries(inputs).map(([key, input]) => [key, input.valueAsNumber])),
    });
    submit.disabled = false;
  });

  const lists = opened.examples.flatMap((examples, index) => [
    html("h3", {}, ["Examples", "One for each optional rule"][index]),
    ...examples.map(([name, about]) => {
      const entry = textButton("", () => fetchLevel("example", { name }), { class: "entry" });
      entry.append(html("b", {}, name), html("small", {}, about));
      return entry;
    }),
  ]);
  const ownLevelColumn = html(
    "div",
    {},
    html("h3", {}, "Draw your own"),
    textButton("Blank level", () => startWith(BLANK_LEVEL), { class: "primary" }),
    html("h3", {}, "Or generate a dungeon"),
    form,
    status,
  );
  const note = html("p", { class: "muted" }, "It takes the place of what is on the page. Undo brings that back.");
  const dialog = showDialog(
    "New level",
    store.canUndo() || disk.fileStatus.text ? note : "",
    html("div", { class: "welcome" }, ownLevelColumn, html("div", { class: "examples" }, ...lists)),
  );
  dialog.addEventListener("close", () => abort.abort());
}
