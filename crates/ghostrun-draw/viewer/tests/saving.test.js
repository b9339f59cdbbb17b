// Tests that saving, and following the file on disk, lose neither the user's work nor another program's changes.

import assert from "node:assert/strict";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { repository, saveScreenshot } from "./browser.js";
import { eventually, HAND_WRITTEN as level, MOVED as moved, withEditor } from "./editor.js";

const theirs = level.replace('"a"', '"theirs"');

test("saving keeps comments, order and meta, and asks before a comment goes", () =>
  withEditor("comments", { level }, async ({ drag, click, press, clickButton, waitForText, waitUntilSaved, read }) => {
    await drag([9, 8], [12, 8]);
    await clickButton("Save");
    await waitUntilSaved();
    assert.equal(read(), moved);

    await click([5, 8]);
    await press("Delete", "Control+s");
    await waitForText("dialog", /drops 1 comment.*He sleeps/);
    await clickButton("Cancel");
    assert.equal(read(), moved);
    await clickButton("Save");
    await clickButton("Save anyway");
    await waitUntilSaved();
    assert.equal(read(), moved.replace(/.*He sleeps.\n/, ""));
  }));

test("a change on disk is followed, but never overwrites or is overwritten unasked", () =>
  withEditor("conflict", { level }, async ({ page, drag, clickButton, waitForText, waitUntilSaved, read, write }) => {
    write(level.replace('"a"', '"first"'));
    await waitForText(".surface .name", "first");
    await waitForText("[data-notice=followed]", "Undo takes that back");
    await drag([9, 8], [12, 8]);
    write(theirs);
    await waitForText("[data-notice=file]", "changed on disk");
    await clickButton("Save");
    await waitForText("dialog", "changed by something else");
    await saveScreenshot(page, "conflict-asked");
    await page.keyboard.press("Escape");
    assert.equal(read(), theirs);
    await clickButton("Save");
    await clickButton("Overwrite");
    await waitUntilSaved();
    assert.equal(read(), moved.replace('"a"', '"first"'));
  }));

test("a change on disk while the pointer is down is not overwritten unasked", () =>
  withEditor("pressed", { level }, async ({ dragDuring, waitForPoll, clickButton, waitForText, read, write }) => {
    await dragDuring([9, 8], [12, 8], () => (write(theirs), waitForPoll()));
    await clickButton("Save");
    await waitForText("dialog", "changed by something else");
    await clickButton("Cancel");
    await clickButton("Load the file");
    await waitForText(".surface .name", "theirs");
    assert.equal(read(), theirs);
  }));

test("undoing past a change on disk is unsaved, and saving it asks", () =>
  withEditor(
    "undone",
    { level },
    async ({ page, drag, clickButton, waitForText, waitUntilSaved, saveText, read, write }) => {
      await drag([9, 8], [12, 8]);
      await saveText();
      write(theirs);
      await waitForText("[data-notice=followed]");
      await clickButton("Undo");
      await waitForText("[data-saved]", "Unsaved changes");
      await clickButton("Save");
      await waitForText("dialog", "changed by something else");
      await clickButton("Overwrite");
      await waitUntilSaved();
      assert.equal(read(), moved);
      await clickButton("Redo");
      await waitForText("[data-notice=file]", "changed on disk");
      await saveScreenshot(page, "undone-behind");
    },
  ));

test("undoing all that was done since a change on disk is not called saved", () =>
  withEditor("behind", { level }, async ({ page, drag, clickButton, waitForText, write }) => {
    await drag([9, 8], [12, 8]);
    write(theirs);
    await waitForText("[data-notice=file]", "changed on disk");
    await clickButton("Undo");
    assert.equal(await page.innerText("[data-saved]"), "Unsaved changes");
  }));

test("undoing past a save brings back the comments that it dropped", () =>
  withEditor("undropped", { level }, async ({ click, press, clickButton, waitUntilSaved, saveText }) => {
    await click([5, 8]);
    await press("Delete", "Control+s");
    await clickButton("Save anyway");
    await waitUntilSaved();
    await clickButton("Undo");
    assert.equal(await saveText(), level);
  }));

test("a broken file is not overwritten unasked by a page that opened on it", () =>
  withEditor("half-typed", { level }, async ({ reload, clickButton, waitForText, read, write }) => {
    write(theirs.slice(0, -9));
    await reload();
    await clickButton("Save");
    await waitForText("dialog", "changed by something else");
    assert.equal(read(), theirs.slice(0, -9));
  }));

test("what is done and saved while a save is on its way is saved after it", () =>
  withEditor("in-flight", { level }, async ({ page, drag, press, waitUntilSaved, read }) => {
    const held = [];
    await page.route("**/api/save", (route) => void held.push(route), { times: 1 });
    await drag([9, 8], [11, 8]);
    await press("Control+s");
    await eventually(() => assert.equal(held.length, 1));
    await drag([11, 8], [12, 8]);
    await press("Control+s");
    await held[0].continue();
    await waitUntilSaved();
    assert.equal(read(), moved);
  }));

test("a read-only file is not saved, and the page says so", () =>
  withEditor("read-only", { level }, async ({ page, cwd, drag, clickButton, waitForText, read }) => {
    chmodSync(join(cwd, "level.json"), 0o444);
    await drag([9, 8], [12, 8]);
    await clickButton("Save");
    await waitForText("[data-notice=save]", "read-only");
    assert.deepEqual([read(), await page.innerText("[data-saved]")], [level, "Unsaved changes"]);
  }));

test("with the server away nothing is called saved, and a download has the comments", () =>
  withEditor("download", { level }, async ({ page, drag, clickButton, waitForText, stop }) => {
    await stop();
    await waitForText("[data-saved]", "Not connected");
    await drag([9, 8], [12, 8]);
    const [download] = await Promise.all([page.waitForEvent("download"), clickButton("Download")]);
    assert.equal((await (await download.createReadStream()).toArray()).join(""), moved);
  }));

test("a selection does not pass to the element that a change on disk puts in its place", () =>
  withEditor("selected", { level }, async ({ click, waitForText, count, write }) => {
    await click([5, 8]);
    write(level.replace(/.*He sleeps.\n/, ""));
    await waitForText("[data-notice=followed]");
    assert.equal(await count(".surface circle.chosen"), 0);
  }));

test("a Tiled map is followed read-only, and one that is half written leaves the last good level", () => {
  const map = readFileSync(join(repository, "examples/tiled/gatehouse.tmx"), "utf8");
  return withEditor(
    "tiled",
    { level: map, file: "map.tmx" },
    async ({ page, press, waitForText, write, waitForVerdict, count }) => {
      await waitForVerdict("solved");
      const walls = await count(".surface .wall");
      await press("Control+a", "Delete");
      write(map.slice(0, 900));
      await waitForText("[data-notice=file]", "last good level");
      assert.deepEqual([await count(".surface .wall"), await count(".tools")], [walls, 0]);
      await saveScreenshot(page, "tiled-half");
      write(map.replace("<properties>", `<properties><property name="time_limit" type="float" value="1"/>`));
      await waitForVerdict("impossible");
      assert.equal(await count("[data-notice]"), 0);
    },
  );
});

test("a misspelt guard class in a Tiled map puts the verdict in doubt, until it is mended", () => {
  const map = readFileSync(join(repository, "examples/tiled/gatehouse.tmx"), "utf8");
  return withEditor(
    "tiled-doubt",
    { level: map.replace(`name="porter" type="guard"`, `name="porter" type="gaurd"`), file: "map.tmx" },
    async ({ page, waitForText, write, count, cwd }) => {
      await waitForText(".summary .verdict", "but in doubt");
      await waitForText(".problems .doubt", `"gaurd"`);
      await saveScreenshot(page, "tiled-doubt");
      // The project holds the defaults of the map's classes, without which its cones and speeds are guesses.
      const project = "stealth.tiled-project";
      writeFileSync(join(cwd, project), readFileSync(join(repository, "examples/tiled", project)));
      write(map);
      await page.waitForSelector(".summary[data-verdict=solved] .verdict:not(.doubtful)");
      assert.equal(await count(".problems .doubt"), 0);
    },
  );
});

test("without its token the page says how to open it", () =>
  withEditor("no-token", { level }, async ({ page, waitForText }) => {
    await page.goto(new URL(page.url()).origin);
    await waitForText("main", "Open the whole address");
  }));

test("a file that is broken or emptied leaves its last level, even after a reload", () =>
  withEditor("broken", { level }, async ({ page, clickButton, waitForText, waitUntilSaved, read, write, count }) => {
    for (const [text, notice] of [
      [level.slice(0, 99), "last good level"],
      ["", "gone from the disk"],
    ]) {
      write(text);
      await page.reload();
      await waitForText("[data-notice=file]", notice);
      assert.deepEqual(
        [await count(".surface .guard-starts .guard"), await page.innerText("[data-saved]")],
        [2, "Not on disk"],
      );
    }
    await clickButton("Save");
    await waitUntilSaved();
    assert.equal(read(), level);
  }));

test("a new level in an open file says that saving replaces the old", () =>
  withEditor("replaced", { level }, async ({ clickButton, waitForText, waitUntilSaved, count }) => {
    await clickButton("New…");
    await clickButton("Blank level");
    await waitForText("[data-notice=replaced]", "replaces the level in level.json");
    await clickButton("Undo");
    await waitUntilSaved();
    assert.equal(await count("[data-notice]"), 0);
  }));
