// That the editor loses nothing.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { keepPicture, repository } from "./browser.js";
import { withEditor } from "./editor.js";

const level = `// The east wing.
{
  "goal": {"at": [28, 1]},
  "bounds": [0, 0, 30, 20.0],
  "meta": {"zone": "east", "10": 1, "2": 12345678901234567890},
  "player": {"start": [1, 1]},
  "guards": [
    {"id": "a", "at": [5, 8], "fov": 60, "range": 2}, // He sleeps.
    {"id": "b", "at": [9, 8], "fov": 60, "range": 2}
  ]
}
`;
const moved = level.replace("[9, 8]", "[12, 8]");

test("saving keeps comments, order and meta, and asks before a comment goes", () =>
  withEditor("comments", { level }, async ({ drag, click, press, choose, sees, isSaved, read }) => {
    await drag([9, 8], [12, 8]);
    await choose("Save");
    await isSaved();
    assert.equal(read(), moved);

    await click([5, 8]);
    await press("Delete", "Control+s");
    await sees("dialog", /drops 1 comment.*He sleeps/);
    await choose("Cancel");
    assert.equal(read(), moved);
    await choose("Save");
    await choose("Save anyway");
    await isSaved();
    assert.equal(read(), moved.replace(/.*He sleeps.\n/, ""));
  }));

test("a change on disk is followed, but never overwrites or is overwritten unasked", () =>
  withEditor("conflict", { level }, async ({ page, drag, choose, sees, isSaved, read, write }) => {
    write(level.replace('"a"', '"first"'));
    await sees(".sheet .name", "first");
    await sees("[data-notice=followed]", "Undo takes that back");
    await drag([9, 8], [12, 8]);
    const theirs = level.replace('"a"', '"second"');
    write(theirs);
    await sees("[data-notice=file]", "changed on disk");
    await choose("Save");
    await sees("dialog", "changed by something else");
    await keepPicture(page, "conflict-asked");
    await page.keyboard.press("Escape");
    assert.equal(read(), theirs);
    await choose("Save");
    await choose("Overwrite");
    await isSaved();
    assert.equal(read(), moved.replace('"a"', '"first"'));
  }));

test("unsaved work outlives a reload at once, and can be discarded", () =>
  withEditor("reload", { level }, async ({ page, drag, choose, sees, isSaved, read, field, click }) => {
    await drag([9, 8], [12, 8]);
    await page.reload();
    await sees("[data-notice=restored]", "unsaved work is back");
    await click([12, 8]);
    assert.equal(await field("guards[1].at[0]").inputValue(), "12");
    await choose("Discard it");
    await page.reload();
    await isSaved();
    assert.equal(read(), level);
  }));

test("unsaved work outlives the server, even on another port", () =>
  withEditor("restart", { level }, async ({ page, drag, choose, isSaved, read, start, stop }) => {
    const kept = page.waitForResponse(
      (it) => it.url().endsWith("drafts") && it.request().postData().includes("[12,8]"),
    );
    await drag([9, 8], [12, 8]);
    await kept;
    await stop();
    await start();
    await choose("Save");
    await isSaved();
    assert.equal(read(), moved);
  }));

test("work that is done while the server is away is there when it is back", () =>
  withEditor("away", { level }, async ({ page, drag, choose, sees, isSaved, read, start, stop, verdictIs, count }) => {
    await verdictIs("solved");
    await stop();
    await drag([9, 8], [12, 8]);
    await sees("[data-notice=server]", "has stopped");
    await verdictIs("pending");
    assert.equal(await count("[data-layer=cones].stale"), 1);
    await keepPicture(page, "away-stopped");
    await start(new URL(page.url()).port);
    await sees("[data-notice=restored]", "unsaved work is back");
    await choose("Save");
    await isSaved();
    assert.equal(read(), moved);
  }));

test("a Tiled map is followed read-only, and one that is half written leaves the last good level", () => {
  const map = readFileSync(join(repository, "examples/tiled/gatehouse.tmx"), "utf8");
  return withEditor(
    "tiled",
    { level: map, file: "map.tmx" },
    async ({ page, press, sees, write, verdictIs, count }) => {
      await verdictIs("solved");
      const walls = await count(".sheet .wall");
      await press("Control+a", "Delete");
      write(map.slice(0, 900));
      await sees("[data-notice=file]", "last good level");
      assert.deepEqual([await count(".sheet .wall"), await count(".tools")], [walls, 0]);
      await keepPicture(page, "tiled-half");
      write(map.replace("<properties>", `<properties><property name="time_limit" type="float" value="1"/>`));
      await verdictIs("impossible");
      assert.equal(await count("[data-notice]"), 0);
    },
  );
});

test("without its token the page says how to open it", () =>
  withEditor("no-token", { level }, async ({ page, sees }) => {
    await page.goto(new URL(page.url()).origin);
    await sees("main", "Open the whole address");
  }));

test("two tabs each keep their own unsaved work", () =>
  withEditor("two-tabs", { level }, async ({ page, drag, choose, sees, isSaved, read }) => {
    const other = await page.context().newPage();
    await other.goto(page.url());
    await drag([9, 8], [12, 8]);
    const kept = other.waitForResponse(
      (it) => it.url().endsWith("drafts") && it.request().postData().includes("theirs"),
    );
    await other.getByLabel("Name").fill("theirs");
    await kept;
    await page.reload();
    await choose("Save");
    await isSaved();
    assert.equal(read(), moved);
    await other.close();
    await page.reload();
    await sees("[data-notice=restored]", "the file has changed since");
    assert.equal(await page.getByLabel("Name").inputValue(), "theirs");
  }));

test("a file that is broken or emptied leaves its last level, even after a reload", () =>
  withEditor("broken", { level }, async ({ page, choose, sees, isSaved, read, write, count }) => {
    for (const [text, notice] of [
      [level.slice(0, 99), "last good level"],
      ["", "gone from the disk"],
    ]) {
      write(text);
      await page.reload();
      await sees("[data-notice=file]", notice);
      assert.deepEqual([await count(".sheet .posts .guard"), await page.innerText("[data-saved]")], [2, "Not on disk"]);
    }
    await choose("Save");
    await isSaved();
    assert.equal(read(), level);
  }));

test("a new level in an open file says that saving replaces the old", () =>
  withEditor("replaced", { level }, async ({ choose, sees, isSaved, count }) => {
    await choose("New…");
    await choose("Blank level");
    await sees("[data-notice=replaced]", "replaces the level in level.json");
    await choose("Undo");
    await isSaved();
    assert.equal(await count("[data-notice]"), 0);
  }));
