// Unsaved work, through reloads, restarts and several tabs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible, keepPicture } from "./browser.js";
import { BY_HAND as level, eventually, MOVED as moved, withEditor } from "./editor.js";

const portOf = (page) => new URL(page.url()).port;
const named = level.replace("  ]\n}", '  ],\n  "name": "theirs"\n}');
/** Waits until the server has these drafts and no others. */
const holds = (drafts, ...texts) => eventually(() => assert.deepEqual(drafts().sort(), texts.sort()));

/** That the tab shows the file, and has nothing to say. */
async function assertClean({ page, count }) {
  assert.deepEqual([await page.innerText("[data-saved]"), await count("[data-notice]")], ["Saved", 0]);
}

test("unsaved work outlives a reload at once, and can be discarded", () =>
  withEditor("reload", { level }, async (tab) => {
    await tab.drag([9, 8], [12, 8]);
    await tab.reload();
    await tab.sees("[data-notice=restored]", "unsaved work is back");
    await tab.click([12, 8]);
    assert.equal(await tab.field("guards[1].at[0]").inputValue(), "12");
    await tab.choose("Discard it");
    await tab.reload();
    await assertClean(tab);
    assert.equal(tab.read(), level);
  }));

test("unsaved work outlives the server, even on another port", () =>
  withEditor("restart", { level }, async ({ drag, drafts, saveText, start, stop }) => {
    await drag([9, 8], [12, 8]);
    await holds(drafts, moved);
    await stop();
    await start();
    assert.equal(await saveText(), moved);
  }));

test("work that is done while the server is away is there when it is back", () =>
  withEditor("away", { level }, async ({ page, drag, sees, saveText, start, stop, verdictIs, count }) => {
    await verdictIs("solved");
    await stop();
    await drag([9, 8], [12, 8]);
    await sees("[data-notice=server]", "has stopped");
    await verdictIs("pending");
    assert.equal(await count("[data-layer=cones].stale"), 1);
    await keepPicture(page, "away-stopped");
    await start(portOf(page));
    await sees("[data-notice=restored]", "unsaved work is back");
    assert.equal(await saveText(), moved);
  }));

for (const isSamePort of [true, false]) {
  for (const ending of ["saved", "discarded"]) {
    test(`a draft that a new tab has ${ending} stays away, after a restart on ${isSamePort ? "the same" : "another"} port`, () =>
      withEditor(`${ending}-${isSamePort}`, { level }, async (old) => {
        const { drafts, serve, stop, newTab } = old;
        const port = portOf(old.page);
        await old.drag([9, 8], [12, 8]);
        await holds(drafts, moved);
        await stop();
        await serve(isSamePort ? port : "0");
        const tab = await newTab();
        if (ending === "saved") await tab.drag([5, 8], [5, 12]).then(tab.saveText);
        else await tab.choose("Discard it");
        await tab.looks();
        await tab.reload();
        await assertClean(tab);

        await stop();
        await serve(port);
        await assertClean(await newTab());
        await old.visit();
        await assertClean(old);
        assert.equal(old.read(), ending === "saved" ? moved.replace("[5, 8]", "[5, 12]") : level);
      }));
  }
}

test("two tabs each keep their own unsaved work, and neither takes the place of what is saved", () =>
  withEditor("two-tabs", { level }, async ({ page, drag, choose, sees, reload, saveText, isSaved, drafts, newTab }) => {
    const other = await newTab();
    await drag([9, 8], [12, 8]);
    await holds(drafts, moved);
    await other.page.getByLabel("Name").fill("theirs");
    await holds(drafts, moved, named);
    await reload();
    await sees("[data-notice=offered]", "other unsaved work");
    await keepPicture(page, "two-tabs-both");
    assert.equal(await saveText(), moved);
    await other.page.close();
    await reload();
    await isSaved();
    await sees("[data-notice=offered]", "the file has changed since");
    await assertAccessible(page);
    await keepPicture(page, "two-tabs-offered");
    await choose("Open that work");
    assert.equal(await page.getByLabel("Name").inputValue(), "theirs");
    await choose("Save");
    await sees("dialog", "changed by something else");
  }));

test("work on an older file asks before it drops a comment", () =>
  withEditor("older-comments", { level }, async (tab) => {
    await tab.drag([9, 8], [12, 8]);
    await holds(tab.drafts, moved);
    await tab.stop();
    tab.write(named);
    await tab.start();
    await tab.choose("Open that work");
    await tab.click([5, 8]);
    await tab.press("Delete");
    await tab.choose("Save");
    await tab.sees("dialog pre", "He sleeps");
  }));

test("opening other unsaved work puts this tab's on offer", () =>
  withEditor("swapped", { level }, async ({ drag, choose, reload, saveText, drafts, newTab }) => {
    const other = await newTab();
    await other.page.getByLabel("Name").fill("theirs");
    await drag([9, 8], [12, 8]);
    await holds(drafts, moved, named);
    await reload();
    await choose("Open that work");
    await choose("Discard it");
    await choose("Open that work");
    assert.equal(await saveText(), moved);
    await holds(drafts);
  }));

test("a tab that only looks at a draft leaves no copy to come back", () =>
  withEditor("looked", { level }, async ({ drag, choose, drafts, newTab }) => {
    await drag([9, 8], [12, 8]);
    await holds(drafts, moved);
    const other = await newTab();
    await other.looks();
    await other.page.close();
    await choose("Undo");
    await holds(drafts);
    await assertClean(await newTab());
  }));

test("a tab keeps its work through a reload when another has discarded it, and warns before it goes", () =>
  withEditor("shared", { level }, async ({ page, drag, reload, saveText, drafts, newTab }) => {
    const warnings = [];
    page.on("dialog", (it) => warnings.push(it.type()));
    await drag([9, 8], [12, 8]);
    await holds(drafts, moved);
    await (await newTab()).choose("Discard it");
    await holds(drafts);
    await reload();
    assert.deepEqual([await saveText(), warnings], [moved, ["beforeunload"]]);
  }));

test("a draft that was stored as bare JSON gets the file's comments and digits", () =>
  withEditor("bare", { level }, async ({ page, saveText, newTab }) => {
    const bare = JSON.parse(moved.replace(/\/\/.*/g, ""));
    await page.evaluate(async (level) => {
      const { call } = await import("/editor/api.js");
      await call("drafts", { drafts: { old: { level, stamp: (await call("file")).stamp, at: 1 } } });
    }, bare);
    assert.equal(await saveText(), level);
    assert.equal(await (await newTab()).saveText(), moved);
  }));
