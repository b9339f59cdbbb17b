// Beginning a level: from blank, from the generator or from an example.

import { html } from "../dom.js";
import { call, inWords, refusalOf } from "./api.js";
import { action, choice, row, showDialog } from "./dialogs.js";
import { basedOn, baseOf } from "./disk.js";
import { BLANK } from "./kinds.js";

/** @param {App} app */
export function showWelcome({ desk, disk, stage, answers, opened, notices }) {
  const [abort, status] = [new AbortController(), html("p", { class: "muted", role: "status" })];
  const begin = (/** @type {Json} */ level) => {
    answers.forget();
    desk.edit(basedOn(level, baseOf(desk.level)), { selection: [] });
    stage.fit();
    if (opened.subject.kind === "own" && disk.news.text)
      notices.show("replaced", `Saving now replaces the level in ${opened.subject.name}. Undo brings that level back.`);
    dialog.close();
  };
  /** @type {(route: string, body: object) => Promise<void>} */
  const fetchLevel = (route, body) =>
    call(route, body, abort.signal).then(
      (made) => {
        if (made?.misses?.length)
          notices.show("generated", `This is the nearest that was found: ${made.misses.join(", and ")}.`);
        if (made) begin(made.level);
      },
      (error) => void (status.textContent = inWords(refusalOf(error).failure)),
    );

  const number = (/** @type {import("../dom.js").Attributes} */ attributes) =>
    html("input", { type: "number", required: "", min: 0, ...attributes });
  const inputs = {
    rooms: number({ value: 10, min: 1, max: 200 }),
    difficulty: number({ value: 0.4, max: 1, step: 0.05 }),
    locked_doors: number({ value: 0, max: 99 }),
    seed: number({ value: Math.floor(Math.random() * 10_000), max: 2 ** 50 }),
  };
  let layout = "bsp";
  const submit = html("button", { class: "primary" }, "Generate");
  const form = html(
    "form",
    {},
    row("Rooms", inputs.rooms),
    row("Difficulty", inputs.difficulty, html("small", {}, "0 to 1")),
    row("Locked doors", inputs.locked_doors),
    row("Seed", inputs.seed),
    choice("Layout", { bsp: "Partitioned", prefabs: "Prefab rooms" }, (it) => (layout = it)),
    submit,
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    [submit.disabled, status.textContent] = [true, "Generating…"];
    await fetchLevel("generate", {
      layout,
      ...Object.fromEntries(Object.entries(inputs).map(([key, it]) => [key, it.valueAsNumber])),
    });
    submit.disabled = false;
  });

  const lists = opened.examples.flatMap((examples, index) => [
    html("h3", {}, ["Examples", "One for each optional rule"][index]),
    ...examples.map(([name, about]) => {
      const entry = action("", () => fetchLevel("example", { name }), { class: "entry" });
      entry.append(html("b", {}, name), html("small", {}, about));
      return entry;
    }),
  ]);
  const own = html(
    "div",
    {},
    html("h3", {}, "Draw your own"),
    action("Blank level", () => begin(BLANK), { class: "primary" }),
    html("h3", {}, "Or generate a dungeon"),
    form,
    status,
  );
  const note = html("p", { class: "muted" }, "It takes the place of what is on the page. Undo brings that back.");
  const dialog = showDialog(
    "New level",
    desk.canUndo() || disk.news.text ? note : "",
    html("div", { class: "welcome" }, own, html("div", { class: "examples" }, ...lists)),
  );
  dialog.addEventListener("close", () => abort.abort());
}
