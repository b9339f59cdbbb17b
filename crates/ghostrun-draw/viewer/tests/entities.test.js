// Tests that an entity keeps its comments, the digits of its numbers and its references, whatever is done to it in the
// editor.

import assert from "node:assert/strict";
import { test } from "node:test";

import { room, withEditor } from "./editor.js";

const BIG = "9007199254740993";
const BIGGER = "123456789012345678901234567890";
const NORTH = `    // North.\n    {"rect": [2, 14, 4, 16]}, // Brick.\n`;
const SOUTH = `    // South.\n    {"rect": [2, 4, 4, 6], "meta": {"2": ${BIG}, "1": 1.0}} // Stone.\n`;
const STEPS = [`{"move": [14, 8]}, // Out.`, `{"wait": 2}, // Rest.`, `{"move": [10, 8]}, // Home.`];
const lines = (steps) => steps.map((step) => `      ${step}\n`).join("");
const level = `{
  "bounds": [0, 0, 30, 20],
  "player": {"start": [1, 1]},
  "goal": {"at": [28, 1]},
  "walls": [
${NORTH}${SOUTH}  ],
  "guards": [
    {"id": "a", "at": [10, 8], "fov": 60, "range": 2, "facing": 270, "patrol": [
${lines(STEPS)}    ]}
  ]
}
`;

test("a deleted wall takes its comments, and the next keeps its own when it is moved", () =>
  withEditor("walls", { level }, async ({ click, drag, press, clickButton, waitForText, waitUntilSaved, read }) => {
    await click([3, 15]);
    await press("Delete");
    await drag([3, 5], [5, 5]);
    await clickButton("Save");
    await waitForText("dialog pre", /^\/\/ North.\n\/\/ Brick.$/);
    await clickButton("Save anyway");
    await waitUntilSaved();
    assert.equal(read(), level.replace(NORTH, "").replace("[2, 4, 4, 6]", "[4, 4, 6, 6]"));
  }));

test("a patrol's steps keep their comments as they are dragged, reordered and added to", () =>
  withEditor("steps", { level }, async ({ page, click, drag, press, saveText }) => {
    await click([10, 8]);
    await drag([14, 8], [14, 10]);
    await page.getByRole("button", { name: "Move up" }).nth(1).click();
    await press("p");
    await click([12, 12]);
    const steps = [STEPS[1], STEPS[0].replace("14, 8", "14, 10"), `{"move": [12, 12]},`, STEPS[2]];
    assert.equal(await saveText(), level.replace(lines(STEPS), lines(steps)));
  }));

test("what is typed in a step outlasts the buttons beside it", () =>
  withEditor("typed-step", { level }, async ({ page, click, field, clickButton, saveText }) => {
    await click([10, 8]);
    await field("guards[0].patrol[1].wait").fill("7");
    await clickButton("+ Face");
    await field("guards[0].patrol[3].face").fill("45");
    await page.getByRole("button", { name: "Move up" }).nth(3).click();
    const steps = [STEPS[0], STEPS[1].replace("2", "7"), `{"face": 45},`, STEPS[2]];
    assert.equal(await saveText(), level.replace(lines(STEPS), lines(steps)));
  }));

test("a copy has every digit of the original, and a cut wall takes its comments along", () =>
  withEditor("digits", { level }, async ({ click, point, press, saveText }) => {
    await click([3, 5]);
    await press("Control+c");
    await point([21, 5]);
    await press("Control+v");
    await click([3, 15]);
    await press("Control+x");
    await point([21, 15]);
    await press("Control+v");
    const walls = [
      SOUTH.replace("}} //", "}}, //"),
      `    {"rect": [20, 4, 22, 6], "meta": {"2": ${BIG}, "1": 1.0}},\n`,
      NORTH.replace("2, 14, 4, 16]},", "20, 14, 22, 16]}"),
    ];
    assert.equal(await saveText(), level.replace(NORTH + SOUTH, walls.join("")));
  }));

test("own data is shown and saved as it is written, through a reload", () =>
  withEditor("own-data", { level }, async ({ page, click, drag, field, reload, saveText }) => {
    await click([3, 5]);
    await page.click(".properties summary:has-text('More')");
    const old = `{"2": ${BIG}, "1": 1.0}`;
    assert.equal(await field("walls[1].meta").inputValue(), old);
    await field("walls[1].meta").fill(BIGGER);
    await drag([3, 5], [5, 5]);
    await reload();
    assert.equal(await saveText(), level.replace(`[2, 4, 4, 6], "meta": ${old}`, `[4, 4, 6, 6], "meta": ${BIGGER}`));
  }));

test("nothing is saved while own data is not JSON", () =>
  withEditor("own-data-broken", { level }, async ({ page, click, drag, field, press, waitForText, read, saveText }) => {
    await drag([3, 5], [5, 5]);
    await click([5, 5]);
    await page.click(".properties summary:has-text('More')");
    await field("walls[1].meta").fill('{"note": ');
    await press("Control+s");
    await waitForText("[data-notice=save]", "not JSON");
    assert.equal(read(), level);
    await field("walls[1].meta").fill('{"note": 7}');
    assert.match(await saveText(), /\[4, 4, 6, 6\], "meta": \{"note": 7\}/);
  }));

test("retyping an entry of a list leaves the next one alone", () => {
  const wall = { rect: [2, 4, 4, 6] };
  return withEditor("retyped", { level: room({ walls: [7, wall] }) }, async ({ page, clickButton, field, save }) => {
    await page.click(".properties summary:has-text('Wall')");
    await clickButton("Wall 1");
    await field("walls[0]").clear();
    await page.keyboard.type("8");
    assert.deepEqual((await save()).walls, [8, wall]);
  });
});

const vault = room({
  guards: [{ id: "warden", at: [5, 6], fov: 60, range: 2 }],
  items: [{ id: "brass", carried_by: "warden", radius: 1 }],
  doors: [{ id: "vault", area: { rect: [7, 5, 8, 7] }, radius: 1, key: "brass" }],
});

test("a copied guard carries a new key, which the door that is copied with the guard needs", () =>
  withEditor("keys", { level: vault }, async ({ drag, press, save, run }) => {
    await drag([4, 8], [9, 4]);
    await press("Control+d");
    const { items, doors } = await save();
    assert.deepEqual(items, [...vault.items, { id: "brass-1", carried_by: "warden-1", radius: 1 }]);
    assert.deepEqual([doors[0].key, doors[1].key], ["brass", "brass-1"]);
    assert.equal(JSON.parse(run("solve", "level.json", "--json").stdout).error, undefined);
  }));

for (const removal of [["Control+x"], ["Control+c", "Delete"]]) {
  test(`a guard who is pasted back after ${removal.join(" and ")} has exactly one key`, () =>
    withEditor(`back-${removal.length}`, { level: vault }, async ({ click, press, save }) => {
      await click([5, 6]);
      await press(...removal, "Control+v");
      assert.deepEqual(await save(), vault);
    }));
}
