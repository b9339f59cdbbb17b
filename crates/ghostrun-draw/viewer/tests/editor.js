// `ghostrun edit` in a folder of its own, with hands to work its page.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { folder, ghostrun, keepPicture, newPage, repository } from "./browser.js";

/** An empty room, from (1, 1) to (19, 1), with `changes` laid over it. */
export const room = (changes) => ({
  version: 1,
  bounds: [0, 0, 20, 10],
  player: { start: [1, 1], speed: 4 },
  goal: { at: [19, 1] },
  ...changes,
});

/** A level with comments and a layout of its own, and the same with one guard moved from (9, 8) to (12, 8). */
export const BY_HAND = `// The east wing.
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
export const MOVED = BY_HAND.replace("[9, 8]", "[12, 8]");

/** Tries `check` until it passes. The limit is only so that a fault fails a test and does not hang it. */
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
 * Opens the editor on `level`, which is a level or its text to write to `file` first, or else nothing. Hands it
 * to `drive`, and fails on any error in the page or any request to another server.
 */
export async function withEditor(name, { level, file = "level.json", words = [file], ...options }, drive) {
  const cwd = join(folder, name);
  const write = (text) => writeFileSync(join(cwd, file), typeof text === "string" ? text : JSON.stringify(text));
  mkdirSync(cwd);
  if (level) write(level);
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await newPage({ viewport: { width: 1400, height: 860 }, permissions, ...options });
  const [context, troubles] = [page.context(), []];
  context.on("weberror", (it) => troubles.push(it.error().stack));
  // A refused or cancelled request is logged too, and the page deals with those.
  context.on("console", (it) => it.text().startsWith("Failed to load resource") || troubles.push(it.text()));
  context.on("request", (it) => it.url().includes("http://127.0.0.1:") || troubles.push(it.url()));
  context.on("dialog", (dialog) => dialog.accept());
  if (process.env.FROM_SOURCE) {
    const pathOf = (url) => join(repository, "crates/ghostrun-draw/viewer/public", new URL(url).pathname);
    await context.route("**/*.{js,css}", (route) => route.fulfill({ path: pathOf(route.request().url()) }));
  }

  let server, address;
  const stop = async () => server.kill() && (await once(server, "exit"));
  async function serve(port = "0") {
    const env = { ...process.env, XDG_STATE_HOME: join(cwd, "state") };
    server = spawn(ghostrun, ["edit", "--no-open", "--port", port, ...words], { cwd, env });
    [address] = await once(createInterface(server.stdout), "line");
  }
  const read = () => readFileSync(join(cwd, file), "utf8");
  const run = (...words) => spawnSync(ghostrun, words, { cwd, encoding: "utf8" });
  /** The texts of the drafts that the server has. */
  function drafts() {
    const store = join(cwd, "state/ghostrun/drafts");
    const files = existsSync(store) ? readdirSync(store).filter((it) => it.endsWith(".json")) : [];
    const records = files.flatMap((it) => Object.values(JSON.parse(readFileSync(join(store, it))).drafts));
    return records.flatMap((it) => it.text ?? it.level ?? []);
  }
  function tabOf(page) {
    const hands = handsOn(page, level?.bounds ?? [0, 0, 30, 20]);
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
      await hands.isSaved();
      return read();
    }
    return { page, ...hands, visit, reload, saveText, save: async () => JSON.parse(await saveText()) };
  }
  async function newTab() {
    const tab = tabOf(await context.newPage());
    await tab.visit();
    return tab;
  }
  const first = tabOf(page);
  const start = (port) => serve(port).then(first.visit);
  try {
    await start();
    await drive({ ...first, cwd, read, write, run, drafts, serve, start, stop, newTab });
    assert.deepEqual(troubles, []);
  } finally {
    await keepPicture(page, name);
    await context.close();
    await stop();
  }
}

/** Places are in the units of a level with these `bounds`. */
function handsOn(page, [x0, y0, x1, y1]) {
  async function point([x, y], options) {
    const box = await page.$eval(".sheet .floor", (it) => it.getBoundingClientRect().toJSON());
    const [across, down] = [(x - x0) / (x1 - x0), (y1 - y) / (y1 - y0)];
    await page.mouse.move(box.x + across * box.width, box.y + down * box.height, options);
  }
  async function drag(...places) {
    await point(places[0]);
    await page.mouse.down();
    for (const place of places.slice(1)) await point(place, { steps: 4 });
    await page.mouse.up();
  }
  const button = (name) => page.getByRole("button", { name, exact: true });
  const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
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
    /** Waits until the page has been told of the file as it is at this moment. */
    async looks() {
      // The round trip lets the events of earlier looks pass. A look begins only when the last has ended.
      await page.evaluate("0");
      for (let count = 0; count < 2; count++) await page.waitForRequest("**/api/file");
    },
    async click(...places) {
      for (const place of places) await drag(place);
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
    choose: (name) => button(name).click(),
    field: (path) => page.locator(`[data-path="${path}"]`),
    sees,
    // A string would match in any letter case, and so match "Unsaved changes".
    isSaved: () => sees("[data-saved]", /^Saved/),
    verdictIs: (word) => page.waitForSelector(`.summary[data-verdict=${word}]`),
    analysed: () => page.waitForSelector(".summary:not([data-verdict=pending], :has(.busy))"),
    count: (selector) => page.locator(selector).count(),
  };
}
