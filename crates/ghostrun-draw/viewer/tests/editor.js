// `ghostrun edit` in a folder of its own, with hands to work its page.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { folder, ghostrun, keepPicture, newPage } from "./browser.js";

/** An empty room, from (1, 1) to (19, 1), with `changes` laid over it. */
export const room = (changes) => ({
  version: 1,
  bounds: [0, 0, 20, 10],
  player: { start: [1, 1], speed: 4 },
  goal: { at: [19, 1] },
  ...changes,
});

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
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.stack));
  // A refused or cancelled request is logged too, and the page deals with those.
  page.on("console", (it) => it.text().startsWith("Failed to load resource") || troubles.push(it.text()));
  page.on("request", (it) => it.url().includes("http://127.0.0.1:") || troubles.push(it.url()));
  page.on("dialog", (dialog) => dialog.accept());

  let server;
  const stop = async () => server.kill() && (await once(server, "exit"));
  async function start(port = "0") {
    const env = { ...process.env, XDG_STATE_HOME: join(cwd, "state") };
    server = spawn(ghostrun, ["edit", "--no-open", "--port", port, ...words], { cwd, env });
    const [address] = await once(createInterface(server.stdout), "line");
    await page.goto(address);
    await page.waitForSelector(".summary:not(:has-text('Not connected'))");
  }
  const read = () => readFileSync(join(cwd, file), "utf8");
  const run = (...words) => spawnSync(ghostrun, words, { cwd, encoding: "utf8" });
  try {
    await start();
    const hands = handsOn(page, level?.bounds ?? [0, 0, 30, 20]);
    const save = async () => {
      await page.keyboard.press("Control+s");
      await hands.isSaved();
      return JSON.parse(read());
    };
    await drive({ page, ...hands, read, write, run, save, start, stop });
    assert.deepEqual(troubles, []);
  } finally {
    await keepPicture(page, name);
    await page.context().close();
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
