// Tests of the editor's Draw mode: its tools, handles, selection and Properties panel.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertAccessible, HOSTILE, repository, saveScreenshot } from "./browser.js";
import { room, withEditor } from "./editor.js";

const guard = { id: "a", at: [5, 6], facing: 0, fov: 60, range: 4 };

test("a level is drawn from blank, made impossible, mended, saved and solved", () =>
  withEditor("from-blank", {}, async ({ page, press, drag, click, waitForVerdict, waitForText, save, run, count }) => {
    await waitForVerdict("solved");
    await press("w");
    await drag([12, 0], [16, 8]);
    await drag([12, 12], [16, 20]);
    await press("g");
    await drag([6, 15], [6, 19]);
    await press("p");
    await click([3, 15]);
    await waitForVerdict("solved");

    await press("a");
    await drag([20, 10], [10, 10]);
    await waitForVerdict("impossible");
    await waitForText(".summary p", /camera-1/);
    assert.equal(await count(".surface .blocker"), 1);
    await saveScreenshot(page, "from-blank-impossible");

    await press("v");
    await drag([20, 10], [27, 3]);
    await waitForVerdict("solved");
    await press("Control+z");
    await waitForVerdict("impossible");
    await press("Control+Shift+z");
    await waitForVerdict("solved");

    const { walls, guards } = await save();
    assert.deepEqual(walls, [{ rect: [12, 0, 16, 8] }, { rect: [12, 12, 16, 20] }]);
    assert.deepEqual(guards[0].patrol, [{ move: [3, 15] }, { move: [6, 15] }]);
    assert.deepEqual([guards[1].at, guards[1].facing, guards[1].range], [[27, 3], 180, 10]);
    assert.equal(JSON.parse(run("solve", "level.json", "--json").stdout).verdict, "solved");
  }));

test("handles turn, widen and lengthen a cone, and reshape a wall and a patrol", () => {
  const level = room({ guards: [{ ...guard, patrol: [{ move: [1, 6] }] }], walls: [{ rect: [12, 4, 14, 6] }] });
  return withEditor("handles", { level }, async ({ page, point, click, dragHandle, save }) => {
    await click([5, 6]);
    await dragHandle("facing", [5, 9]);
    await dragHandle("range", [5, 9]);
    await dragHandle("angle", [7, 8]);
    await dragHandle("insert", [3, 4]);
    await point([1, 6]);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await click([13, 5]);
    await dragHandle("corner", [11, 3]);
    const { guards, walls } = await save();
    assert.deepEqual(guards, [{ ...guard, facing: 90, range: 3, fov: 90, patrol: [{ move: [3, 4] }] }]);
    assert.deepEqual(walls, [{ rect: [11, 3, 14, 6] }]);
  });
});

test("points snap to the grid and to corners, unless that is off", () => {
  const level = room({ walls: [{ rect: [3.13, 4.07, 5, 6] }] });
  return withEditor("snapping", { level }, async ({ press, click, save }) => {
    await press("c");
    await click([3.1, 4.1], [1.04, 4.03], [1.96, 2.02], [9, 9]);
    await press("Control+z", "Enter", "n", "s");
    await click([8.1, 8.1]);
    const { cover, player } = await save();
    assert.equal(JSON.stringify(cover), `[{"polygon":[[3.13,4.07],[1,4],[2,2]]}]`);
    assert.ok(player.start.every((coordinate) => Math.abs(coordinate - 8.1) < 0.03));
  });
});

test("several entities are selected, moved, copied, changed and deleted together", () => {
  const level = room({ guards: [guard, { ...guard, id: "b", at: [7, 6] }], walls: [{ rect: [12, 4, 14, 6] }] });
  return withEditor("several", { level }, async ({ page, press, drag, click, point, field, waitForText, save }) => {
    await drag([4, 8], [8, 5]);
    await waitForText(".properties h3", "2 things selected");
    await field("guards[0].range").fill("2");
    await drag([5, 6], [5, 8]);
    await press("Control+c");
    await point([16, 8]);
    await press("Control+v");
    const guardSummaries = (await save()).guards.map(({ id, at, range }) => `${id} ${at} ${range}`);
    assert.deepEqual(guardSummaries, ["a 5,8 2", "b 7,8 2", "a-1 15,8 2", "b-1 17,8 2"]);

    await page.keyboard.down("Shift");
    await click([13, 5], [15, 8]);
    await page.keyboard.up("Shift");
    await press("Delete");
    const { guards, walls } = await save();
    assert.deepEqual([guards.map((guard) => guard.id), walls], [["a", "b", "a-1"], []]);
    await press(...Array(4).fill("Control+z"));
    assert.deepEqual(await save(), level);
  });
});

test("the map zooms about the pointer, pans, and is fitted again", () =>
  withEditor("camera", { level: room() }, async ({ page, point, press }) => {
    const floor = () => page.locator(".surface .floor").boundingBox();
    const fitted = await floor();
    await point([0, 10]);
    await page.mouse.wheel(0, -200);
    await page.waitForFunction(
      (expected) => document.querySelector(".floor").getBoundingClientRect().width > 1.5 * expected,
      fitted.width,
    );
    assert.ok(Math.abs((await floor()).x - fitted.x) < 2);
    await page.mouse.down({ button: "right" });
    await page.mouse.move(fitted.x + 100, fitted.y, { steps: 3 });
    await page.mouse.up({ button: "right" });
    assert.ok(Math.abs((await floor()).x - fitted.x - 100) < 3);
    await press("f");
    assert.deepEqual(await floor(), fitted);
  }));

test("every tool adds a valid element, which can be picked again", () =>
  withEditor("every-tool", {}, async ({ page, drag, click, clickButton, save, run, press, waitForText }) => {
    const tools = await page.$$eval(".tools button", (all) => all.map((button) => button.ariaLabel));
    const drawn = tools.filter((name) => !["Select", "Patrol", "Floor"].includes(name));
    for (const [index, tool] of drawn.entries()) {
      const x = 1 + 5 * (index % 6);
      const y = 3 + 4 * Math.floor(index / 6);
      await clickButton(tool);
      await drag([x, y], [x + 2, y + 2]);
      await press("Escape", "Escape");
      await click([x, y]);
      await waitForText(".properties h3", tool);
    }
    await clickButton("Floor");
    await drag([0, 0], [30, 20]);
    const level = await save();
    const { error } = JSON.parse(run("solve", "level.json", "--json", "--budget", "1").stdout);
    assert.equal(error, undefined);
    const lists = Object.entries(JSON.parse(run("schema").stdout).properties).filter(
      ([, property]) => property.type === "array",
    );
    assert.deepEqual(
      lists.map(([key]) => key).filter((key) => !level[key]?.length),
      [],
    );
  }));

test("the panel has an input for each value in the example of every rule", () =>
  withEditor("every-rule", { args: [] }, async ({ page, clickButton, run }) => {
    const leaves = (value, path) =>
      typeof value !== "object"
        ? [path]
        : Object.entries(value).flatMap(([key, child]) =>
            leaves(child, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`),
          );
    // This runs inside the page, because thousands of clicks from outside would be slow.
    const inputsShown = async () => {
      const unfold = async () => {
        for (let closed; (closed = document.querySelectorAll(".properties details:not([open])")).length > 0;) {
          const opened = [...closed].map((section) => new Promise((done) => section.addEventListener("toggle", done)));
          closed.forEach((section) => section.firstChild.click());
          await Promise.all(opened);
        }
        return [...document.querySelectorAll(".properties :is(input, select)")].map((input) => input.dataset.path);
      };
      const paths = await unfold();
      for (let entry, index = 0; (entry = document.querySelectorAll(".properties .entry")[index]); index++) {
        entry.click();
        paths.push(...(await unfold()));
        document.querySelector(".properties .link-like").click();
      }
      return paths;
    };
    for (const file of readdirSync(join(repository, "crates/ghostrun/levels/rules"))) {
      const name = file.replace(".json", "");
      await page.click(`.examples button:has(b:text-is("${name}"))`);
      await page.waitForSelector("dialog", { state: "detached" });
      const level = JSON.parse(run("examples", name).stdout.replace(/^\s*\/\/.*/gm, ""));
      const shown = await page.evaluate(inputsShown);
      const missing = leaves(level, "").filter(
        (path) => !shown.includes(path.slice(1)) && !/^\.(version|meta|\$schema)/.test(path),
      );
      assert.deepEqual(missing, [], name);
      await clickButton("New…");
    }
  }));

test("properties have units, and an invalid level is shown, pointed at and mended", () =>
  withEditor("invalid", { level: room({ guards: [{ ...guard, fov: -5 }] }) }, async (editor) => {
    const { page, field, drag, waitForVerdict, waitForText, save, clickButton } = editor;
    await waitForVerdict("invalid");
    await drag([5, 6], [6, 7]);
    await clickButton("‹ The level");
    await waitForText(".problems .error", /“a”Fov is negative/);
    await page.click(".problems .error");
    await page.waitForSelector('.faulty[data-path="guards[0].fov"]');
    await waitForText(".field", /Angle°/);
    await waitForText(".field", /Rangeunits/);
    await saveScreenshot(page, "invalid-pointed");
    await field("guards[0].fov").fill("45");
    await waitForVerdict("solved");
    await page.click(".properties summary:has-text('Patrol')");
    await clickButton("+ Wait");
    assert.deepEqual((await save()).guards, [{ ...guard, at: [6, 7], fov: 45, patrol: [{ wait: 2 }] }]);
  }));

test("typing gives what the fields show, and the focus stays among them", () =>
  withEditor("typing", { level: room({ guards: [{ ...guard, at: [15, 6] }] }) }, async (editor) => {
    const { page, click, field, press, save } = editor;
    await click([15, 6]);
    await field("guards[0].at[0]").click();
    await press("End", "Backspace", "Backspace", "Tab", "Tab", "Backspace", "Tab", "Backspace");
    await page.keyboard.type("22,5");
    assert.equal(await field("guards[0].at[0]").inputValue(), "15");
    assert.deepEqual((await save()).guards, [{ id: "a", at: [15, 6], fov: 22.5, range: 4 }]);
  }));

test("a new id is followed by all that names it, whatever is typed on the way", () => {
  const guards = [guard, { ...guard, id: "b", at: [12, 6] }];
  const level = room({ guards, switches: [{ id: "a", at: [3, 3], radius: 1 }], meta: { turns_off: "a" } });
  return withEditor("renaming", { level }, async ({ page, click, field, clickButton, waitForText, save }) => {
    await click([3, 3]);
    await page.click(".properties summary:has-text('Turns off')");
    await clickButton("Add to Turns off");
    await clickButton("Add to Turns off");
    await field("switches[0].turns_off[1]").selectOption("b");
    await click([5, 6]);
    await field("guards[0].id").clear();
    await page.keyboard.type("boss");
    await waitForText(".properties h3", "boss");
    const { switches, meta } = await save();
    assert.deepEqual([switches[0].id, switches[0].turns_off, meta], ["a", ["boss", "b"], level.meta]);
  });
});

test("a level whose every part is of the wrong type can still be worked on", () => {
  const level = {
    bounds: "wide",
    player: 3,
    goal: null,
    guards: [7, { at: "x", patrol: {} }],
    walls: {},
    rules: [],
    wals: 1,
  };
  return withEditor(
    "wrong-types",
    { level: JSON.stringify(level) },
    async ({ page, press, drag, waitForVerdict, save }) => {
      await waitForVerdict("invalid");
      await press("Control+a", "ArrowLeft", "2", "3", "4", "5", "6", "1", "e");
      await drag([2, 2], [4, 4]);
      assert.deepEqual(await save(), { ...level, fences: [{ rect: [2, 2, 4, 4] }] });
      assert.ok(await page.isVisible(".problems .error"));
    },
  );
});

test("names stay text", () => {
  const level = room({ name: HOSTILE, guards: [{ id: HOSTILE, at: [10, 5], fov: 360, range: 7, invulnerable: true }] });
  return withEditor("hostile", { level }, async ({ page, click, press, waitForText }) => {
    await waitForText(".summary p", "onerror");
    await click([10, 5]);
    await waitForText(".properties h3", HOSTILE);
    await press("2", "5", "1");
    assert.deepEqual(await page.evaluate(() => [window.hit ?? 0, document.images.length]), [0, 1]);
  });
});

test("with no file it offers a blank level, the examples and the generator, and downloads", () =>
  withEditor("welcome", { args: [] }, async ({ page, clickButton, waitForVerdict, count, write, run }) => {
    await assertAccessible(page);
    await saveScreenshot(page, "welcome-dialog");
    await clickButton("Blank level");
    await clickButton("New…");
    await page.getByLabel("Rooms", { exact: true }).fill("5");
    await page.getByLabel("Seed").fill("4");
    await clickButton("Generate");
    await page.waitForSelector("dialog", { state: "detached" });
    await waitForVerdict("solved");
    assert.ok((await count("[data-kind=guards] .pin")) > 0);
    const [download] = await Promise.all([page.waitForEvent("download"), clickButton("Download")]);
    write((await (await download.createReadStream()).toArray()).join(""));
    assert.equal(run("solve", "level.json").status, 0);
  }));

test("a small window has it all in view", () =>
  withEditor(
    "small",
    { args: ["example:manor"], viewport: { width: 640, height: 550 } },
    async ({ page, waitForVerdict }) => {
      await waitForVerdict("solved");
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth));
    },
  ));

for (const colorScheme of ["light", "dark"]) {
  test(`every mode and the list of shortcuts are accessible, in ${colorScheme}`, () =>
    withEditor(`accessible-${colorScheme}`, { args: ["example:aventa-alley"], colorScheme }, async (editor) => {
      const { page, press, waitForText, waitForAnalysis } = editor;
      await waitForAnalysis();
      for (const key of ["2", "3", "4", "5", "6", "1", "Control+a", "?"]) {
        await press(key);
        await assertAccessible(page);
        await saveScreenshot(page, `${colorScheme}-${key.replace(/\W/, "-")}`);
      }
      await waitForText("dialog dl", /Ctrl\+ZUndo/);
    }));
}
