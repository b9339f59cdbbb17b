// That the editor loses nothing.

import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { keepPicture, repository } from "./browser.js";
import { BY_HAND as level, eventually, MOVED as moved, withEditor } from "./editor.js";

const theirs = level.replace('"a"', '"theirs"');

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

test("a change on disk while the pointer is down is not overwritten unasked", () =>
  withEditor("pressed", { level }, async ({ dragDuring, looks, choose, sees, read, write }) => {
    await dragDuring([9, 8], [12, 8], () => (write(theirs), looks()));
    await choose("Save");
    await sees("dialog", "changed by something else");
    await choose("Cancel");
    await choose("Load the file");
    await sees(".sheet .name", "theirs");
    assert.equal(read(), theirs);
  }));

test("undoing past a change on disk is unsaved, and saving it asks", () =>
  withEditor("undone", { level }, async ({ page, drag, choose, sees, isSaved, saveText, read, write }) => {
    await drag([9, 8], [12, 8]);
    await saveText();
    write(theirs);
    await sees("[data-notice=followed]");
    await choose("Undo");
    await sees("[data-saved]", "Unsaved changes");
    await choose("Save");
    await sees("dialog", "changed by something else");
    await choose("Overwrite");
    await isSaved();
    assert.equal(read(), moved);
    await choose("Redo");
    await sees("[data-notice=file]", "changed on disk");
    await keepPicture(page, "undone-behind");
  }));

test("undoing all that was done since a change on disk is not called saved", () =>
  withEditor("behind", { level }, async ({ page, drag, choose, sees, write }) => {
    await drag([9, 8], [12, 8]);
    write(theirs);
    await sees("[data-notice=file]", "changed on disk");
    await choose("Undo");
    assert.equal(await page.innerText("[data-saved]"), "Unsaved changes");
  }));

test("undoing past a save brings back the comments that it dropped", () =>
  withEditor("undropped", { level }, async ({ click, press, choose, isSaved, saveText }) => {
    await click([5, 8]);
    await press("Delete", "Control+s");
    await choose("Save anyway");
    await isSaved();
    await choose("Undo");
    assert.equal(await saveText(), level);
  }));

test("a broken file is not overwritten unasked by a page that opened on it", () =>
  withEditor("half-typed", { level }, async ({ reload, choose, sees, read, write }) => {
    write(theirs.slice(0, -9));
    await reload();
    await choose("Save");
    await sees("dialog", "changed by something else");
    assert.equal(read(), theirs.slice(0, -9));
  }));

test("what is done and saved while a save is on its way is saved after it", () =>
  withEditor("in-flight", { level }, async ({ page, drag, press, isSaved, read }) => {
    const held = [];
    await page.route("**/api/save", (route) => void held.push(route), { times: 1 });
    await drag([9, 8], [11, 8]);
    await press("Control+s");
    await eventually(() => assert.equal(held.length, 1));
    await drag([11, 8], [12, 8]);
    await press("Control+s");
    await held[0].continue();
    await isSaved();
    assert.equal(read(), moved);
  }));

test("a read-only file is not saved, and the page says so", () =>
  withEditor("read-only", { level }, async ({ page, cwd, drag, choose, sees, read }) => {
    chmodSync(join(cwd, "level.json"), 0o444);
    await drag([9, 8], [12, 8]);
    await choose("Save");
    await sees("[data-notice=save]", "read-only");
    assert.deepEqual([read(), await page.innerText("[data-saved]")], [level, "Unsaved changes"]);
  }));

test("with the server away nothing is called saved, and a download has the comments", () =>
  withEditor("download", { level }, async ({ page, drag, choose, sees, stop }) => {
    await stop();
    await sees("[data-saved]", "Not connected");
    await drag([9, 8], [12, 8]);
    const [download] = await Promise.all([page.waitForEvent("download"), choose("Download")]);
    assert.equal((await (await download.createReadStream()).toArray()).join(""), moved);
  }));

test("a selection does not pass to the element that a change on disk puts in its place", () =>
  withEditor("selected", { level }, async ({ click, sees, count, write }) => {
    await click([5, 8]);
    write(level.replace(/.*He sleeps.\n/, ""));
    await sees("[data-notice=followed]");
    assert.equal(await count(".sheet circle.chosen"), 0);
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
