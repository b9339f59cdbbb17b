// The harness for the editor's tests. It runs `ghostrun edit` in a temporary folder, and has helpers that drive the
// page as a user would.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { folder, ghostrun, newPage, repository, saveScreenshot } from "./browser.js";

/** An empty level with the start at (1, 1) and the goal at (19, 1). `changes` replace its top-level keys. */
export const room = (changes) => ({
  version: 1,
  bounds: [0, 0, 20, 10],
  player: { start: [1, 1], speed: 4 },
  goal: { at: [19, 1] },
  ...changes,
});

/** The text of a level with comments and a layout of its own. */
export const HAND_WRITTEN = `// The east wing.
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
/** `HAND_WRITTEN` with guard "b" moved from (9, 8) to (12, 8). */
export const MOVED = HAND_WRITTEN.replace("[9, 8]", "[12, 8]");

/** Retries `check` until it passes. The limit is there only so that a bug fails a test and does not hang it. */
export async function eventually(check) {
  for (let tries = 600; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (tries-- === 0) throw error;
    }
  }
}

/**
 * Opens the editor, and calls `drive` with the helpers. If `level` is given, as JSON or as text, it is written to
 * `file` first. `args` are the command's arguments. Fails on any error in the page, and on any request to another
 * server.
 */
export async function withEditor(name, { level, file = "level.json", args = [file], ...options }, drive) {
  const cwd = join(folder, name);
  const write = (text) => writeFileSync(join(cwd, file), typeof text === "string" ? text : JSON.stringify(text));
  mkdirSync(cwd);
  if (level) write(level);
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await newPage({ viewport: { width: 1400, height: 860 }, permissions, ...options });
  const context = page.context();
  const errors = [];
  context.on("weberror", (failure) => errors.push(failure.error().stack));
  // The browser also logs each refused or cancelled request. The page handles those, so they are not errors.
  context.on(
    "console",
    (message) => message.text().startsWith("Failed to load resource") || errors.push(message.text()),
  );
  context.on("request", (request) => request.url().includes("http://127.0.0.1:") || errors.push(request.url()));
  context.on("dialog", (dialog) => dialog.accept());
  if (process.env.FROM_SOURCE) {
    const pathOf = (url) => join(repository, "crates/ghostrun-draw/viewer/public", new URL(url).pathname);
    await context.route("**/*.{js,css}", (route) => route.fulfill({ path: pathOf(route.request().url()) }));
  }

  let server, address;
  const stop = async () => server.kill() && (await once(server, "exit"));
  async function serve(port = "0") {
    const env = { ...process.env, XDG_STATE_HOME: join(cwd, "state") };
    server = spawn(ghostrun, ["edit", "--no-open", "--port", port, ...args], { cwd, env });
    [address] = await once(createInterface(server.stdout), "line");
  }
  const read = () => readFileSync(join(cwd, file), "utf8");
  const run = (...args) => spawnSync(ghostrun, args, { cwd, encoding: "utf8" });
  /** The texts of the drafts that the server has. */
  function drafts() {
    const draftFolder = join(cwd, "state/ghostrun/drafts");
    const files = existsSync(draftFolder) ? readdirSync(draftFolder).filter((name) => name.endsWith(".json")) : [];
    const records = files.flatMap((name) => Object.values(JSON.parse(readFileSync(join(draftFolder, name))).drafts));
    return records.flatMap((record) => record.text ?? record.level ?? []);
  }
  /** The helpers for one browser tab. */
  function tabHelpers(page) {
    const helpers = pageHelpers(page, level?.bounds ?? [0, 0, 30, 20]);
    /** Goes to the address of the server that is running. */
    async function visit() {
      await page.evaluate(() => document.querySelector(".summary")?.remove());
      await page.goto(address);
      await page.waitForSelector(".summary:not(:has-text('Not connected'))");
    }
    async function reload() {
      await page.reload();
      await page.waitForSelector(".summary");
    }
    async function saveText() {
      await page.keyboard.press("Control+s");
      await helpers.waitUntilSaved();
      return read();
    }
    return { page, ...helpers, visit, reload, saveText, save: async () => JSON.parse(await saveText()) };
  }
  async function newTab() {
    const tab = tabHelpers(await context.newPage());
    await tab.visit();
    return tab;
  }
  const first = tabHelpers(page);
  const start = (port) => serve(port).then(first.visit);
  try {
    await start();
    await drive({ ...first, cwd, read, write, run, drafts, serve, start, stop, newTab });
    assert.deepEqual(errors, []);
  } finally {
    await saveScreenshot(page, name);
    await context.close();
    await stop();
  }
}

/** Helpers for the mouse, the keyboard and waiting. Points are in the coordinates of a level with these bounds. */
function pageHelpers(page, [x0, y0, x1, y1]) {
  async function point([x, y], options) {
    const box = await page.$eval(".surface .floor", (floor) => floor.getBoundingClientRect().toJSON());
    const across = (x - x0) / (x1 - x0);
    const down = (y1 - y) / (y1 - y0);
    await page.mouse.move(box.x + across * box.width, box.y + down * box.height, options);
  }
  async function drag(...points) {
    await point(points[0]);
    await page.mouse.down();
    for (const at of points.slice(1)) await point(at, { steps: 4 });
    await page.mouse.up();
  }
  const button = (name) => page.getByRole("button", { name, exact: true });
  const waitForText = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  return {
    point,
    drag,
    /** Presses at `from`, does what happens `meanwhile`, and then drags to `to`. */
    async dragDuring(from, to, meanwhile) {
      await point(from);
      await page.mouse.down();
      await meanwhile();
      await point(to, { steps: 4 });
      await page.mouse.up();
    },
    /** Waits until the page has polled the file as it is at this moment. */
    async waitForPoll() {
      // The round trip lets the events of earlier polls pass. A poll begins only when the previous one has ended.
      await page.evaluate("0");
      for (let count = 0; count < 2; count++) await page.waitForRequest("**/api/file");
    },
    async click(...points) {
      for (const at of points) await drag(at);
    },
    async dragHandle(name, to) {
      const { x, y, width, height } = await page.locator(`.handle.${name}`).first().boundingBox();
      await page.mouse.move(x + width / 2, y + height / 2);
      await page.mouse.down();
      await point(to, { steps: 4 });
      await page.mouse.up();
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    clickButton: (name) => button(name).click(),
    field: (path) => page.locator(`[data-path="${path}"]`),
    waitForText,
    // A string would match in any letter case, and so match "Unsaved changes".
    waitUntilSaved: () => waitForText("[data-saved]", /^Saved/),
    waitForVerdict: (word) => page.waitForSelector(`.summary[data-verdict=${word}]`),
    waitForAnalysis: () => page.waitForSelector(".summary:not([data-verdict=pending], :has(.busy))"),
    count: (selector) => page.locator(selector).count(),
  };
}
