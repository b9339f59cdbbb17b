// Tests of the results that the editor shows for a level, and of its playback, Search, Playtest, Hunt and People modes.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible, saveScreenshot, UNDECIDABLE } from "./browser.js";
import { room, withEditor } from "./editor.js";

const eye = { id: "eye", at: [10, 9], fov: 360, range: 6, invulnerable: true };
const sentry = { id: "sentry", at: [6, 1], facing: 0, fov: 60, range: 4, speed: 2 };

test("the verdict changes during a drag", () =>
  withEditor("dragging", { level: room({ guards: [eye] }) }, async ({ page, point, waitForVerdict, count }) => {
    await waitForVerdict("solved");
    await point([10, 9]);
    await page.mouse.down();
    await point([10, 5], { steps: 20 });
    await waitForVerdict("impossible");
    assert.equal(await count(".surface .route"), 0);
    await point([10, 1], { steps: 20 });
    await waitForVerdict("solved");
    assert.ok((await count(".surface .route")) > 0);
  }));

test("where the search is stuck shows while it is still solving, and goes with the next verdict", () =>
  withEditor("stuck", { level: room(UNDECIDABLE) }, async ({ page, drag, waitForText, waitForVerdict, count }) => {
    const marks = () =>
      Promise.all(["route", "farthest", "passage", "involved"].map((mark) => count(`.surface .${mark}`)));
    await waitForText(".summary p", /watched by guard "camera"\. It is proved that no plan/);
    assert.equal(await page.getAttribute(".summary", "data-verdict"), "pending");
    assert.deepEqual([await marks(), await count("[data-layer=course].stale")], [[1, 1, 1, 1], 0]);
    await saveScreenshot(page, "stuck-while-solving");
    await assertAccessible(page);
    await drag([19, 1], [4, 1]);
    await waitForVerdict("solved");
    assert.deepEqual(await marks(), [1, 0, 0, 0]);
  }));

test("an answer about an older level is never shown as current", () =>
  withEditor(
    "stale",
    { level: room({ guards: [eye] }) },
    async ({ page, drag, press, waitForVerdict, waitForAnalysis, count }) => {
      await waitForAnalysis();
      const held = [];
      await page.route("**/api/answers", (route) => held.push(route));
      const next = async () => {
        while (held.length === 0) await page.waitForTimeout(10);
        return held.shift();
      };
      await drag([10, 9], [10, 5]);
      const older = await next();
      await press("ArrowLeft");
      await older.continue();
      const latest = await next();
      assert.equal(await page.getAttribute(".summary", "data-verdict"), "pending");
      assert.match(await page.innerText(".summary"), /Was solved/);
      assert.equal(await page.innerText("[data-figure=Fastest] dd"), "…");
      assert.deepEqual([await count("[data-layer=course].stale"), await count(".cells")], [1, 0]);
      await latest.continue();
      await waitForVerdict("impossible");
    },
  ));

test("the margin, the heatmap and route groups follow", () =>
  withEditor(
    "layers",
    { args: ["example:aventa-station"] },
    async ({ page, clickButton, waitForAnalysis, run, waitForText }) => {
      await waitForAnalysis();
      const { difficulty } = JSON.parse(run("analyze", "example:aventa-station", "--json").stdout);
      assert.equal(await page.innerText("[data-figure=Difficulty] dd"), difficulty.toFixed(2));
      await waitForText("[data-figure='Best margin'] dd", /\d s/);
      await clickButton("Plan");
      await waitForText("label:has(:checked)", "The plan above");
      const plan = await page.getAttribute(".surface .casing", "d");
      await page.locator(".routes input").last().check();
      assert.notEqual(await page.getAttribute(".surface .casing", "d"), plan);
      await clickButton("Layers");
      for (const [name, selector] of Object.entries({ heat: ".heat", groups: ".typical" })) {
        assert.ok(!(await page.locator(`.surface ${selector}`).first().isVisible()));
        await page.check(`input[name=${name}]`);
        assert.ok(await page.locator(`.surface ${selector}`).first().isVisible());
      }
    },
  ));

test("a selected guard's handles show beside the plan", () =>
  withEditor("showcase", { args: ["example:manor"] }, async ({ page, waitForAnalysis, count }) => {
    await waitForAnalysis();
    await page.click(".properties summary:has-text('Guard')");
    await page.locator(".properties details .entry").nth(1).click();
    assert.deepEqual([await count(".handle.facing"), await count(".handle.angle")], [1, 2]);
    assert.equal(await page.getAttribute(".summary", "data-verdict"), "solved");
  }));

test("warnings and failed checks point at their element", () => {
  const guards = [
    { ...sentry, at: [10, 8] },
    { ...sentry, id: "walled", at: [3, 8] },
  ];
  const level = room({ guards, walls: [{ rect: [2, 7, 4, 9] }], intent: { required_takedowns: ["sentry"] } });
  return withEditor("problems", { level }, async ({ page, waitForText, count }) => {
    await page.click(".problems .error:has-text('required_takedowns')");
    await waitForText(".properties h3", "sentry");
    await page.click(".problems .warning:has-text('walled')");
    await waitForText(".properties h3", "walled");
    assert.equal(await count(".surface .flag"), 2);
  });
});

test("time is scrubbed and played, with cones cut by walls, and seen in space and time", () => {
  const walker = { ...sentry, at: [4, 7], fov: 40, range: 8, patrol: [{ move: [8, 7] }, { move: [4, 7] }] };
  const level = room({ guards: [walker], walls: [{ rect: [10, 3, 11, 10] }] });
  return withEditor("time", { level }, async ({ page, clickButton, press, waitForText, waitForAnalysis }) => {
    await waitForAnalysis();
    const [cone, wall] = [".surface .cone", ".surface .wall"].map(
      (selector) => () => page.$eval(selector, (shape) => shape.getBoundingClientRect().toJSON()),
    );
    const first = await cone();
    assert.ok(first.x + first.width <= (await wall()).x + 3);
    await page.getByRole("slider", { name: "Time", exact: true }).fill("100");
    assert.ok((await cone()).x > first.x + 20);
    await press("Escape", "Home");
    await clickButton("Play");
    await waitForText(".clock", /^(\S+) \/ \1 s$/);
    await clickButton("Space-time");
    assert.ok(await page.isVisible(".spacetime"));
  });
});

test("a crowd is painted while it moves, and can be picked from right after a zoom", () => {
  const post = (index) => ({
    id: `g${index}`,
    at: [1 + (index % 18), 4 + Math.floor(index / 18)],
    fov: 90,
    range: 0.8,
  });
  const level = room({ guards: Array.from({ length: 90 }, (_, index) => post(index)) });
  return withEditor("crowd", { level }, async ({ page, point, click, press, waitForText, waitForVerdict }) => {
    const isPaintedAt = ([x, y]) => {
      const canvas = document.querySelector("canvas");
      const [floor, canvasBox] = [document.querySelector(".floor"), canvas].map((element) =>
        element.getBoundingClientRect(),
      );
      const offset = [
        floor.left - canvasBox.left + (floor.width * x) / 20,
        floor.bottom - canvasBox.top - (floor.height * y) / 10,
      ];
      const probe = new OffscreenCanvas(1, 1).getContext("2d");
      probe.drawImage(canvas, ...offset.map((coordinate) => -coordinate));
      return probe.getImageData(0, 0, 1, 1).data[3] > 0;
    };
    await waitForVerdict("solved");
    await page.getByRole("slider", { name: "Time", exact: true }).fill("100");
    assert.deepEqual(
      [await page.evaluate(isPaintedAt, [3.5, 8]), await page.evaluate(isPaintedAt, [3.5, 2])],
      [true, false],
    );
    await press("Escape", "Home");
    assert.ok(!(await page.isVisible("canvas")));
    await point([3, 4]);
    await press("+");
    await click([8, 5]);
    await waitForText(".properties h3", "g25");
  });
});

test("the solver is chosen, and a search grows trees and learns hiding zones", () =>
  withEditor("search", { args: ["example:three-guards"] }, async ({ page, clickButton, waitForText, run, count }) => {
    await clickButton("Plan");
    await page.getByLabel("Solver").selectOption("rrt-bias");
    const { duration } = JSON.parse(run("solve", "example:three-guards", "--solver", "rrt-bias", "--json").stdout);
    await waitForText(".summary:not(.stale) p", duration.toFixed(2));
    await clickButton("Search");
    await page.getByLabel("Bodies lie").selectOption("anywhere");
    await page.waitForSelector(".surface .learned");
    assert.ok((await count(".surface .branch")) > 2);
  }));

test("the player is steered to take down, carry and hide, and the run is compared", () => {
  const rules = { takedown_radius: 2.5, bodies: "hiding_spots" };
  const level = room({
    player: { start: [1, 1], speed: 2 },
    guards: [sentry],
    hiding_spots: [{ rect: [9, 0, 17, 2] }],
    rules,
  });
  return withEditor("playing", { level }, async ({ page, clickButton, press, waitForText, count }) => {
    const walkUntil = async (selector, text) => {
      await page.keyboard.down("d");
      await page.waitForFunction(
        ([selector, text]) => document.querySelector(selector)?.textContent.includes(text),
        [selector, text],
      );
      await page.keyboard.up("d");
    };
    await clickButton("Playtest");
    await waitForText("[data-play=status]", "Move to begin");
    await walkUntil(".prompt", "take down");
    await press("e");
    await waitForText(".game", "Put the body down");
    await walkUntil(".prompt", "hide the body");
    await saveScreenshot(page, "playing-carrying");
    await press("e");
    await walkUntil("[data-play=status]", "You got out");
    await waitForText(".game table", /Your run.*The solver's.*Take-downs10.*Dist/);
    assert.equal(await count(".surface .yours .takedown"), 1);
  });
});

test("a noise starts a hunt", () =>
  withEditor("hunt", { level: room({ guards: [sentry] }) }, async ({ page, clickButton, click, waitForText }) => {
    await clickButton("Hunt");
    await waitForText("[data-play=status]", /\d s/);
    const figure = page.locator("[data-layer=figures] .guard");
    const { y } = await figure.boundingBox();
    await click([6, 8]);
    await waitForText(".log", "hears something at (6, 8)");
    await page.waitForFunction(
      (y) => document.querySelector("[data-layer=figures] .guard").getBoundingClientRect().y < y - 100,
      y,
    );
  }));

test("a character bends a path", () => {
  const level = room({ player: { start: [1, 5] }, goal: { at: [19, 5] } });
  return withEditor("people", { level }, async ({ page, clickButton, drag }) => {
    const bends = (is) =>
      page.waitForFunction((is) => document.querySelector("g:not(.stale) > .social")?.getBBox().height > 50 === is, is);
    await clickButton("People");
    await drag([10, 4], [10, 6]);
    await bends(true);
    await saveScreenshot(page, "people-bent");
    await clickButton("Remove all");
    await bends(false);
  });
});
