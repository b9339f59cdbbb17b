// A model-based test of saving. It makes random runs of edits, undos, saves, changes on disk, reloads and restarts, and
// compares the editor with a simple model after each step. SEEDS=50 tries more runs.

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { eventually, withEditor } from "./editor.js";
import { createRandom } from "./random.js";

const SEEDS = Number(process.env.SEEDS ?? 3);
const STEPS = 50;
/** In the model, a level is a name and some walls. Each wall has a row to itself, so its y identifies it. */
const FIRST = { name: "first", walls: [3, 6, 9, 12, 15].map((y) => ({ x: 4, y })) };

function textOf({ name, walls }) {
  const lines = walls.map(
    ({ x, y }) => `    // Row ${y}.\n    {"rect": [${x}, ${y}, ${x + 2}, ${y + 2}]}, // Of ${y}.\n`,
  );
  return `{
  "name": "${name}",
  "bounds": [0, 0, 30, 20],
  "player": {"start": [1, 1]},
  "goal": {"at": [28, 1]},
  "walls": [
${lines.join("")}  ]
}
`;
}

const isSame = (a, b) => textOf(a) === textOf(b);

/**
 * The model of the editor and the file. Each state in the history is a level with its base: the version on disk that
 * saving the level may overwrite without asking.
 */
function createModel() {
  const fresh = (level, base = level) => ({ level, base: { level: base } });
  const model = {
    /** The last readable level on disk. */
    saved: FIRST,
    /** The file's text. It differs from that of `saved` if the file is broken, and is null if the file is gone. */
    text: textOf(FIRST),
    past: [],
    now: fresh(FIRST),
    future: [],
    isReadable: () => model.text === textOf(model.saved),
    isDirty: () => !isSame(model.now.level, model.saved),
    isBehind: () => !isSame(model.now.base.level, model.saved),
    status: () => (model.isDirty() ? "Unsaved changes" : model.isReadable() ? "Saved" : "Not on disk"),
    become(state) {
      model.past.push(model.now);
      model.now = state;
      model.future = [];
    },
    edit: (level) => model.become({ level, base: model.now.base }),
    load: (level = model.saved, base = level) => model.become(fresh(level, base)),
    travel(from, to) {
      to.push(model.now);
      model.now = from.pop();
    },
    hear(level) {
      const wasDirty = model.isDirty();
      model.saved = level;
      model.text = textOf(level);
      if (!wasDirty && model.isDirty()) model.load();
    },
    open: () => Object.assign(model, { past: [], now: fresh(model.saved), future: [] }),
  };
  return model;
}

/** The level that the page shows, its save status, and the number of questions that it is asking. */
function shownIn(page) {
  return page.evaluate(() => {
    const floor = document.querySelector(".surface .floor").getBBox();
    const walls = [...document.querySelectorAll("[data-kind=walls] .wall")].map((wall) => {
      const { x, y, height } = wall.getBBox();
      const unit = floor.width / 30;
      return { x: Math.round((x - floor.x) / unit), y: Math.round(20 - (y + height - floor.y) / unit) };
    });
    return {
      level: { name: document.querySelector('[data-path="name"]')?.value, walls },
      status: document.querySelector("[data-saved]").textContent,
      questions: document.querySelectorAll("dialog, [data-notice=offered]").length,
    };
  });
}

async function runRandomSteps(seed, editor) {
  const { cwd, read, write, drafts, serve, stop, newTab } = editor;
  const { below, pick } = createRandom(seed);
  const model = createModel();
  const path = join(cwd, "level.json");
  const versions = [FIRST];
  const ports = [];
  const log = [];
  let tab = editor;
  // Notices would cover the map and catch the clicks.
  const dismiss = () => tab.page.evaluate(() => document.querySelector(".notices").replaceChildren());

  async function move(meanwhile = () => {}) {
    const { name, walls } = model.now.level;
    const wall = pick(walls);
    const x = pick([2, 6, 10, 14, 18].filter((column) => column !== wall.x));
    await tab.dragDuring([wall.x + 1, wall.y + 1], [x + 1, wall.y + 1], meanwhile);
    model.edit({ name, walls: walls.map((other) => (other === wall ? { ...wall, x } : other)) });
  }

  /** Changes the file as another program would. Now and then it writes a version that the file has had before. */
  function writeOutside() {
    const level = below(4) === 0 ? pick(versions) : { ...pick(versions), name: `outside ${log.length}` };
    versions.push(level);
    write(textOf(level));
    return level;
  }

  /** Waits for the dialog with this title, picks `yes` or Cancel at random, and returns whether it picked `yes`. */
  async function answer(title, yes) {
    await tab.waitForText("dialog h2", title);
    const choice = pick([yes, yes, "Cancel"]);
    await tab.clickButton(choice);
    return choice === yes;
  }

  /** Checks how a newly opened page handles the unsaved work that was left, and updates the model. */
  async function reopened() {
    const { level, base } = model.now;
    const wasDirty = model.isDirty();
    const wasBehind = model.isBehind();
    model.open();
    if (!wasDirty) return;
    if (wasBehind) {
      await tab.waitForText("[data-notice=offered]", "the file has changed since");
      assert.deepEqual(await shownIn(tab.page), { level: model.saved, status: "Saved", questions: 1 });
      if (below(2)) return tab.clickButton("Discard that work");
      await tab.clickButton("Open that work");
    }
    model.load(level, base.level);
    model.now.base.isUnread = wasBehind;
    if (below(3) > 0) return;
    await tab.clickButton("Discard it");
    model.load();
  }

  const actions = {
    move,
    async remove() {
      const { name, walls } = model.now.level;
      if (walls.length < 3) return;
      const wall = pick(walls);
      await tab.click([wall.x + 1, wall.y + 1]);
      await tab.press("Delete");
      model.edit({ name, walls: walls.filter((other) => other !== wall) });
    },
    undo: () => model.past.length > 0 && tab.press("Control+z").then(() => model.travel(model.past, model.future)),
    redo: () => model.future.length > 0 && tab.press("Control+y").then(() => model.travel(model.future, model.past)),
    async save() {
      const { level, base } = model.now;
      const dropped = base.level.walls.filter(({ y }) => !base.isUnread && level.walls.every((wall) => wall.y !== y));
      const isForeign = model.text !== null && model.text !== textOf(base.level);
      await tab.press("Control+s");
      if (dropped.length > 0 && !(await answer(`drops ${2 * dropped.length} comments`, "Save anyway"))) return;
      if (isForeign && !(await answer("changed on disk", "Overwrite"))) return;
      Object.assign(model, { saved: level, text: textOf(level) });
      Object.assign(base, { level, isUnread: false });
      versions.push(level);
    },
    async change() {
      model.hear(writeOutside());
      await tab.waitForPoll();
    },
    async changeInADrag() {
      let level;
      await move(() => ((level = writeOutside()), below(2) && tab.waitForPoll()));
      await tab.waitForPoll();
      model.hear(level);
    },
    async damage() {
      model.text = pick([null, `{"half": ${log.length}`]);
      if (model.text) write(model.text);
      else rmSync(path, { force: true });
      await tab.waitForPoll();
    },
    reload: () => model.isReadable() && tab.reload().then(reopened),
    /** Restarts the server on an old port or a new one, and opens the page in the same tab or a new one. */
    async restart() {
      if (!model.isReadable()) return;
      await eventually(() => assert.deepEqual(drafts(), model.isDirty() ? [textOf(model.now.level)] : []));
      ports.push(new URL(tab.page.url()).port);
      await stop();
      await serve(pick([...ports, "0"]));
      if (below(2)) await tab.visit();
      else tab = await newTab();
      await reopened();
    },
  };
  // An action that is listed more than once is picked more often.
  const weightedActions = [
    ...Object.keys(actions),
    "move",
    "move",
    "undo",
    "undo",
    "save",
    "save",
    "change",
    "restart",
  ];

  for (let step = 0; step < STEPS; step++) {
    log.push(pick(weightedActions));
    await dismiss();
    try {
      await actions[log.at(-1)]();
      // The name is shown while nothing is selected.
      await tab.press("Escape");
      if (!model.isDirty()) Object.assign(model.now.base, { level: model.saved, isUnread: false });
      const expected = { level: model.now.level, status: model.status(), questions: 0, text: model.text };
      const found = async () => ({ ...(await shownIn(tab.page)), text: existsSync(path) ? read() : null });
      await eventually(async () => assert.deepEqual(await found(), expected));
    } catch (cause) {
      throw new Error(`after ${log.join(", ")}: ${cause.message}`, { cause });
    }
  }
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`a random run of editing keeps to the model, with seed ${seed}`, () =>
    withEditor(`model-${seed}`, { level: textOf(FIRST) }, (editor) => runRandomSteps(seed, editor)));
}
