// Tests that unsaved work survives reloads, restarts of the server and several tabs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible, saveScreenshot } from "./browser.js";
import { eventually, HAND_WRITTEN as level, MOVED as moved, withEditor } from "./editor.js";

const portOf = (page) => new URL(page.url()).port;
const named = level.replace("  ]\n}", '  ],\n  "name": "theirs"\n}');
/** Waits until the server has these drafts and no others. */
const waitForDrafts = (drafts, ...texts) => eventually(() => assert.deepEqual(drafts().sort(), texts.sort()));

/** Asserts that the tab shows the saved file and has no notices. */
async function assertClean({ page, count }) {
  assert.deepEqual([await page.innerText("[data-saved]"), await count("[data-notice]")], ["Saved", 0]);
}

test("unsaved work outlives a reload at once, and can be discarded", () =>
  withEditor("reload", { level }, async (tab) => {
    await tab.drag([9, 8], [12, 8]);
    await tab.reload();
    await tab.waitForText("[data-notice=restored]", "unsaved work is back");
    await tab.click([12, 8]);
    assert.equal(await tab.field("guards[1].at[0]").inputValue(), "12");
    await tab.clickButton("Discard it");
    await tab.reload();
    await assertClean(tab);
    assert.equal(tab.read(), level);
  }));

test("unsaved work outlives the server, even on another port", () =>
  withEditor("restart", { level }, async ({ drag, drafts, saveText, start, stop }) => {
    await drag([9, 8], [12, 8]);
    await waitForDrafts(drafts, moved);
    await stop();
    await start();
    assert.equal(await saveText(), moved);
  }));

test("work that is done while the server is away is there when it is back", () =>
  withEditor("away", { level }, async ({ page, drag, waitForText, saveText, start, stop, waitForVerdict, count }) => {
    await waitForVerdict("solved");
    await stop();
    await drag([9, 8], [12, 8]);
    await waitForText("[data-notice=server]", "has stopped");
    await waitForVerdict("pending");
    assert.equal(await count("[data-layer=cones].stale"), 1);
    await saveScreenshot(page, "away-stopped");
    await start(portOf(page));
    await waitForText("[data-notice=restored]", "unsaved work is back");
    assert.equal(await saveText(), moved);
  }));

for (const isSamePort of [true, false]) {
  for (const ending of ["saved", "discarded"]) {
    test(`a draft that a new tab has ${ending} stays away, after a restart on ${isSamePort ? "the same" : "another"} port`, () =>
      withEditor(`${ending}-${isSamePort}`, { level }, async (old) => {
        const { drafts, serve, stop, newTab } = old;
        const port = portOf(old.page);
        await old.drag([9, 8], [12, 8]);
        await waitForDrafts(drafts, moved);
        await stop();
        await serve(isSamePort ? port : "0");
        const tab = await newTab();
        if (ending === "saved") await tab.drag([5, 8], [5, 12]).then(tab.saveText);
        else await tab.clickButton("Discard it");
        await tab.waitForPoll();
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
  withEditor(
    "two-tabs",
    { level },
    async ({ page, drag, clickButton, waitForText, reload, saveText, waitUntilSaved, drafts, newTab }) => {
      const other = await newTab();
      await drag([9, 8], [12, 8]);
      await waitForDrafts(drafts, moved);
      await other.page.getByLabel("Name").fill("theirs");
      await waitForDrafts(drafts, moved, named);
      await reload();
      await waitForText("[data-notice=offered]", "other unsaved work");
      await saveScreenshot(page, "two-tabs-both");
      assert.equal(await saveText(), moved);
      await other.page.close();
      await reload();
      await waitUntilSaved();
      await waitForText("[data-notice=offered]", "the file has changed since");
      await assertAccessible(page);
      await saveScreenshot(page, "two-tabs-offered");
      await clickButton("Open that work");
      assert.equal(await page.getByLabel("Name").inputValue(), "theirs");
      await clickButton("Save");
      await waitForText("dialog", "changed by something else");
    },
  ));

test("work on an older file asks before it drops a comment", () =>
  withEditor("older-comments", { level }, async (tab) => {
    await tab.drag([9, 8], [12, 8]);
    await waitForDrafts(tab.drafts, moved);
    await tab.stop();
    tab.write(named);
    await tab.start();
    await tab.clickButton("Open that work");
    await tab.click([5, 8]);
    await tab.press("Delete");
    await tab.clickButton("Save");
    await tab.waitForText("dialog pre", "He sleeps");
  }));

test("opening other unsaved work puts this tab's on offer", () =>
  withEditor("swapped", { level }, async ({ drag, clickButton, reload, saveText, drafts, newTab }) => {
    const other = await newTab();
    await other.page.getByLabel("Name").fill("theirs");
    await drag([9, 8], [12, 8]);
    await waitForDrafts(drafts, moved, named);
    await reload();
    await clickButton("Open that work");
    await clickButton("Discard it");
    await clickButton("Open that work");
    assert.equal(await saveText(), moved);
    await waitForDrafts(drafts);
  }));

test("a tab that only looks at a draft leaves no copy to come back", () =>
  withEditor("looked", { level }, async ({ drag, clickButton, drafts, newTab }) => {
    await drag([9, 8], [12, 8]);
    await waitForDrafts(drafts, moved);
    const other = await newTab();
    await other.waitForPoll();
    await other.page.close();
    await clickButton("Undo");
    await waitForDrafts(drafts);
    await assertClean(await newTab());
  }));

test("a tab keeps its work through a reload when another has discarded it, and warns before it goes", () =>
  withEditor("shared", { level }, async ({ page, drag, reload, saveText, drafts, newTab }) => {
    const warnings = [];
    page.on("dialog", (dialog) => warnings.push(dialog.type()));
    await drag([9, 8], [12, 8]);
    await waitForDrafts(drafts, moved);
    await (await newTab()).clickButton("Discard it");
    await waitForDrafts(drafts);
    await reload();
    assert.deepEqual([await saveText(), warnings], [moved, ["beforeunload"]]);
  }));

test("a draft that was stored as bare JSON gets the file's comments and digits", () =>
  withEditor("bare", { level }, async ({ page, saveText, newTab }) => {
    const bare = JSON.parse(moved.replace(/\/\/.*/g, ""));
    await page.evaluate(async (level) => {
      const headers = { "x-ghostrun-token": new URLSearchParams(location.hash.slice(1)).get("token") };
      const post = (endpoint, body) =>
        fetch(`/api/${endpoint}`, { method: "POST", headers, body: JSON.stringify(body) });
      const { stamp } = await (await post("file", {})).json();
      await (await post("drafts", { drafts: { old: { level, stamp, at: 1 } } })).text();
    }, bare);
    assert.equal(await saveText(), level);
    assert.equal(await (await newTab()).saveText(), moved);
  }));
