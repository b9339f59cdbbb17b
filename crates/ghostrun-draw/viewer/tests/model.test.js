// Random runs of edits, undos, saves, changes on disk, reloads and restarts, each checked against a simple model.
// SEEDS=50 tries more of them.

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { eventually, withEditor } from "./editor.js";
import { createRandom } from "./random.js";

const [SEEDS, STEPS] = [Number(process.env.SEEDS ?? 3), 50];
/** A level is a name, and walls that each have a row of their own. */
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

/** The page's history is of states, each a level with its base: the version on disk that saving it may replace. */
function createModel() {
  const fresh = (level, base = level) => ({ level, base: { level: base } });
  const model = {
    /** The last level on disk, and the text there. That differs if the file is broken, and is null if it is gone. */
    saved: FIRST,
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
      [model.now, model.future] = [state, []];
    },
    edit: (level) => model.become({ level, base: model.now.base }),
    load: (level = model.saved, base = level) => model.become(fresh(level, base)),
    travel(from, to) {
      to.push(model.now);
      model.now = from.pop();
    },
    hear(level) {
      const wasDirty = model.isDirty();
      [model.saved, model.text] = [level, textOf(level)];
      if (!wasDirty && model.isDirty()) model.load();
    },
    open: () => Object.assign(model, { past: [], now: fresh(model.saved), future: [] }),
  };
  return model;
}

/** The name and the walls that the page shows, with what it says of them. */
function shownIn(page) {
  return page.evaluate(() => {
    const floor = document.querySelector(".sheet .floor").getBBox();
    const walls = [...document.querySelectorAll("[data-kind=walls] .wall")].map((it) => {
      const [{ x, y, height }, unit] = [it.getBBox(), floor.width / 30];
      return { x: Math.round((x - floor.x) / unit), y: Math.round(20 - (y + height - floor.y) / unit) };
    });
    return {
      level: { name: document.querySelector('[data-path="name"]')?.value, walls },
      status: document.querySelector("[data-saved]").textContent,
      questions: document.querySelectorAll("dialog, [data-notice=offered]").length,
    };
  });
}

async function play(seed, editor) {
  const { cwd, read, write, drafts, serve, stop, newTab } = editor;
  const [{ below, pick }, model, path] = [createRandom(seed), createModel(), join(cwd, "level.json")];
  const [versions, ports, log] = [[FIRST], [], []];
  let tab = editor;
  // They would cover the map.
  const dismiss = () => tab.page.evaluate(() => document.querySelector(".notices").replaceChildren());

  async function move(meanwhile = () => {}) {
    const { name, walls } = model.now.level;
    const wall = pick(walls);
    const x = pick([2, 6, 10, 14, 18].filter((it) => it !== wall.x));
    await tab.dragDuring([wall.x + 1, wall.y + 1], [x + 1, wall.y + 1], meanwhile);
    model.edit({ name, walls: walls.map((it) => (it === wall ? { ...wall, x } : it)) });
  }

  /** Now and then it is a version that the file has had before. */
  function writeOutside() {
    const level = below(4) === 0 ? pick(versions) : { ...pick(versions), name: `outside ${log.length}` };
    versions.push(level);
    write(textOf(level));
    return level;
  }

  /** Answers the question that must come, and says whether it was with `yes`. */
  async function answer(title, yes) {
    await tab.sees("dialog h2", title);
    const choice = pick([yes, yes, "Cancel"]);
    await tab.choose(choice);
    return choice === yes;
  }

  /** What a page that has just opened must do with the work that was left. */
  async function reopened() {
    const [{ level, base }, wasDirty, wasBehind] = [model.now, model.isDirty(), model.isBehind()];
    model.open();
    if (!wasDirty) return;
    if (wasBehind) {
      await tab.sees("[data-notice=offered]", "the file has changed since");
      assert.deepEqual(await shownIn(tab.page), { level: model.saved, status: "Saved", questions: 1 });
      if (below(2)) return tab.choose("Discard that work");
      await tab.choose("Open that work");
    }
    model.load(level, base.level);
    model.now.base.isUnread = wasBehind;
    if (below(3) > 0) return;
    await tab.choose("Discard it");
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
      model.edit({ name, walls: walls.filter((it) => it !== wall) });
    },
    undo: () => model.past.length > 0 && tab.press("Control+z").then(() => model.travel(model.past, model.future)),
    redo: () => model.future.length > 0 && tab.press("Control+y").then(() => model.travel(model.future, model.past)),
    async save() {
      const { level, base } = model.now;
      const dropped = base.level.walls.filter(({ y }) => !base.isUnread && level.walls.every((it) => it.y !== y));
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
      await tab.looks();
    },
    async changeInADrag() {
      let level;
      await move(() => ((level = writeOutside()), below(2) && tab.looks()));
      await tab.looks();
      model.hear(level);
    },
    async damage() {
      model.text = pick([null, `{"half": ${log.length}`]);
      if (model.text) write(model.text);
      else rmSync(path, { force: true });
      await tab.looks();
    },
    reload: () => model.isReadable() && tab.reload().then(reopened),
    /** On a port that was used before or a new one, and in the same tab or beside the old one. */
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
  const deck = [...Object.keys(actions), "move", "move", "undo", "undo", "save", "save", "change", "restart"];

  for (let step = 0; step < STEPS; step++) {
    log.push(pick(deck));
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
    withEditor(`model-${seed}`, { level: textOf(FIRST) }, (editor) => play(seed, editor)));
}
