// Tests of HTML reports and replays, in headless Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { assertAccessible, folder, ghostrun, HOSTILE, newPage, saveScreenshot, UNDECIDABLE } from "./browser.js";

const sentry = (id, x) => ({ id, at: [x, 5], fov: 70, range: 5.5 });
const chain = {
  name: HOSTILE,
  bounds: [0, 0, 20, 10],
  player: { start: [1, 1] },
  goal: { at: [15, 5] },
  guards: [sentry(HOSTILE, 4), sentry("b", 8), sentry("c", 12)],
  rules: { takedown_radius: 1 },
};
const watched = { ...chain, guards: [...chain.guards, { ...sentry("eye", 0), range: 7, invulnerable: true }] };

/** Opens the report on a level, hands it to `drive`, and fails on any error or any use of the network. */
async function withReport(name, level, { command = "analyze", flags = [], statuses = [0, 1], ...options }, drive) {
  const source = join(folder, `${name}.json`);
  const report = join(folder, `${name}.html`);
  writeFileSync(source, JSON.stringify(level));
  const run = spawnSync(ghostrun, [command, typeof level === "string" ? level : source, "--html", report, ...flags]);
  assert.ok(statuses.includes(run.status), String(run.stderr));
  const page = await newPage({ viewport: { width: 1280, height: 900 }, offline: true, ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => errors.push(message.text()));
  page.on("request", (request) => request.url().startsWith("file:") || errors.push(request.url()));
  await page.goto(pathToFileURL(report).href);
  await drive(page);
  await saveScreenshot(page, name);
  assert.deepEqual(errors, []);
  await page.context().close();
}

const pathDataOf = (page, selector) => page.locator(selector).first().getAttribute("d");

test("the verdict and the findings come first, even with no scripts", () =>
  withReport("plain", "example:three-guards", { javaScriptEnabled: false }, async (page) => {
    assert.match(await page.innerText("main"), /can be beaten unseen[^]*Every plan takes down guards "A" and "B"/);
  }));

test("an undecided level shows how far the search got", () =>
  withReport(
    "undecided",
    { bounds: [0, 0, 20, 10], ...UNDECIDABLE },
    { flags: ["--budget", "1"], statuses: [3] },
    async (page) => {
      assert.match(await page.innerText(".findings"), /watched by guard "camera"/);
      for (const mark of ["route", "farthest", "passage", "involved"])
        for (const place of [".map", ".legend"]) assert.equal(await page.locator(`${place} .${mark}`).count(), 1, mark);
      await assertAccessible(page);
    },
  ));

test("each layer is switched by its box", () =>
  withReport("layers", "example:aventa-station", {}, async (page) => {
    const layers = {
      cones: ".cone",
      coverage: ".coverage",
      heat: ".heat",
      groups: ".typical",
      bodies: ".bodies",
      unseen: ".unseen",
    };
    for (const [name, selector] of Object.entries(layers)) {
      for (const isOn of [true, false]) {
        await page.setChecked(`input[name=${name}]`, isOn);
        assert.equal(await page.locator(`.map ${selector}`).first().isVisible(), isOn, name);
      }
    }
    await page.check("input[name=coverage]");
  }));

test("the keyboard alone plays, scrubs, zooms, turns and chooses", () =>
  withReport("keyboard", "example:cathedral-courtyard", { flags: ["--bodies", "hiding_spots"] }, async (page) => {
    const tabTo = async (selector) => {
      for (let presses = 0; presses < 40; presses++) {
        await page.keyboard.press("Tab");
        if (await page.evaluate((target) => document.activeElement.matches(target), selector)) return;
      }
      assert.fail(`Tab never reaches ${selector}`);
    };
    const changes = async (key, read) => {
      const before = await read();
      await page.keyboard.press(key);
      assert.notEqual(await read(), before, key);
    };
    await tabTo("[aria-label='Zoom in']");
    await changes("Enter", () => page.getAttribute(".map", "viewBox"));
    await tabTo("[aria-label='Play']");
    await page.keyboard.press("Space");
    await page.waitForFunction(() => document.querySelector("input[type=range]").valueAsNumber > 0);
    await page.keyboard.press("Space");
    await tabTo("[aria-label*='Take down C']");
    await changes("Enter", () => page.locator(".map .down").count());
    await tabTo("input[type=range]");
    await changes("End", () => page.getAttribute(".risk .cursor", "x1"));
    await changes("Home", () => page.locator(".map g:has(> .pin > .player)").getAttribute("transform"));
    await tabTo("input[name=route]");
    await page.keyboard.press("ArrowDown");
    await changes("ArrowDown", () => pathDataOf(page, ".map .route"));
    await tabTo(".spacetime");
    await changes("ArrowLeft", () => pathDataOf(page, ".spacetime .route"));
  }));

test("guards are drawn where they are, lap after lap", () => {
  const walker = { id: "w", at: [10, 9], fov: 20, range: 0.5, patrol: [{ move: [12, 9] }, { move: [10, 9] }] };
  const level = { bounds: [0, 0, 20, 10], player: { start: [0, 1] }, goal: { at: [20, 1] }, guards: [walker] };
  return withReport("walker", level, {}, async (page) => {
    // 11 s of 20, which is three quarters of the way through the guard's third lap.
    await page.locator("input[type=range]").fill("275");
    const place = await page.locator(".map g:has(> .pin > .guard)").getAttribute("transform");
    assert.deepEqual(place.match(/[\d.]+/g).map(Math.round), [550, 50]);
  });
});

test("names at the level's right edge are not cut off", () => {
  const camera = { ...sentry("the east camera", 20), invulnerable: true };
  const level = { ...chain, guards: [camera], items: [{ id: "the cellar's key", at: [20, 9] }] };
  return withReport("edge", level, { viewport: { width: 400, height: 900 } }, async (page) => {
    const map = await page.locator(".map").boundingBox();
    for (const selector of [".map .name", ".map .tag"]) {
      const { x, width } = await page.locator(selector).boundingBox();
      assert.ok(map.x <= x && x + width <= map.x + map.width, selector);
    }
  });
});

test("time runs upward, and names from the level stay text", () =>
  withReport("names", chain, {}, async (page) => {
    const heights = [...(await pathDataOf(page, ".spacetime .route")).matchAll(/,([\d.]+)/g)].map((match) =>
      Number(match[1]),
    );
    assert.ok(heights[0] > heights.at(-1) + 100);
    assert.equal(await page.textContent("h1"), HOSTILE);
    assert.equal(await page.getAttribute(".order svg", "aria-label"), `${HOSTILE} before b, b before c`);
    assert.deepEqual(await page.evaluate(() => [window.hit ?? 0, document.images.length]), [0, 0]);
  }));

test("an impossible level shows its blocker and the reachable area", () =>
  withReport("impossible", watched, {}, async (page) => {
    assert.match(await page.innerText("header"), /cannot be beaten[^]*Without guard/);
    assert.equal(await page.locator(".map .blocker").count(), 1);
    assert.ok(await page.locator(".map .reach").isVisible());
  }));

test("a recorded route is shown first, with where it is seen", () => {
  const route = join(folder, "run.csv");
  writeFileSync(route, "t,x,y\n0,1,1\n10,7,5\n");
  return withReport("recorded", chain, { flags: ["--route", route] }, async (page) => {
    assert.match(await page.innerText(".routes label:has(:checked)"), /run.csv[^]*seen/);
    assert.equal(await page.locator("[aria-label*='Seen by']").count(), 1);
  });
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 1280],
  ["light", 400],
]) {
  test(`it is accessible and fits, in ${colorScheme} at ${width} pixels`, () =>
    withReport(
      `${colorScheme}-${width}`,
      "example:aventa-alley",
      { colorScheme, viewport: { width, height: 900 } },
      async (page) => {
        await page.check("input[name=heat]");
        await assertAccessible(page);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth));
        const red = await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
        assert.equal(red < 128, colorScheme === "dark");
      },
    ));
}

test("playback opens doors and follows a guard who is lured", async () => {
  const scrub = (page, share) =>
    page.locator(".playback input").evaluate((slider, part) => {
      slider.value = String(part * Number(slider.max));
      slider.dispatchEvent(new Event("input"));
    }, share);
  await withReport("switch", "example:switch", {}, async (page) => {
    assert.match(await page.innerText(".legend"), /Door[^]*Laser[^]*Switch/);
    assert.equal(await page.locator(".map :is(.door, .laser).spent").count(), 0);
    await scrub(page, 1);
    assert.equal(await page.locator(".map :is(.door, .laser).spent").count(), 2);
    assert.equal(await pathDataOf(page, ".map .cone"), "");
  });
  await withReport("lured", "example:thrown-noise", {}, async (page) => {
    const atStart = await pathDataOf(page, ".map .cone");
    await scrub(page, 0.3);
    assert.notEqual(await pathDataOf(page, ".map .cone"), atStart);
    assert.match(await page.locator(".marks button").first().getAttribute("title"), /Throw coin/);
  });
});

test("each further sense is drawn", () =>
  withReport("senses", "example:polygon-cone", {}, async (page) => {
    const outlines = await page
      .locator(".map .cone")
      .evaluateAll((cones) => cones.map((cone) => cone.getBBox().height));
    assert.deepEqual(outlines.map(Math.round), [50, 350]);
  }));

test("a replay shows who hunts, jumps to an event, and keeps names as text", () => {
  const level = { ...chain, guards: [sentry(HOSTILE, 4)] };
  const flags = ["--noise", "16,8,1,30", "--hide", "1,9", "--companion", "--walker", "1,1,18,1"];
  return withReport("replay", level, { command: "simulate", flags }, async (page) => {
    const before = await pathDataOf(page, ".map .cone");
    await page
      .getByRole("button", { name: /goes to check the place/ })
      .first()
      .click();
    await page.locator("input[type=range]").press("PageUp");
    assert.notEqual(await pathDataOf(page, ".map .cone"), before);
    assert.match(await page.locator(".map .state").first().textContent(), /investigate: check/);
    assert.equal(await page.locator(".map .symbol.companion").count(), 1);
    assert.ok((await page.innerText(".events")).includes("onerror"));
    assert.equal(await page.evaluate("window.hit"), undefined);
    await assertAccessible(page);
  });
});
