// Measures in the page how soon the editor responds to a drag, and its frame times: `npm run bench -- [LEVEL...]`.

import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { test } from "node:test";

import { withEditor } from "./editor.js";

const CLASSIC = ["three-guards", "cathedral-courtyard", "aventa-alley", "aventa-station", "albarca-baths"];
const MOVES = 60;
/** The longest wait for a verdict, in milliseconds. */
const VERDICT_TIMEOUT_MS = 3000;
/** The time between the moves of a steady drag, in milliseconds. */
const MOVE_INTERVAL_MS = 16;

/**
 * Runs in the page. Sets `window.timing` to a promise of the verdict after the next pointer move, and of the
 * milliseconds until the frame that shows it. The promise gives null if the move changes nothing.
 */
function timeTheNextMove(timeout) {
  const summary = document.querySelector(".summary");
  const isWhole = () =>
    summary.dataset.verdict !== "pending" &&
    (summary.dataset.verdict !== "impossible" || summary.querySelector("p").dataset.isExplained === "true");
  window.timing = new Promise((done) => {
    const begin = async ({ timeStamp }) => {
      if (summary.dataset.verdict !== "pending") return done(null);
      while (!isWhole() && performance.now() - timeStamp < timeout) await new Promise(requestAnimationFrame);
      // This runs once the frame has been painted.
      setTimeout(() => done([summary.dataset.verdict, performance.now() - timeStamp]));
    };
    addEventListener("pointermove", begin, { once: true });
  });
}

/** Runs in the page. Records the time of each animation frame in `window.frames_`. */
function timeFrames() {
  const times = (window.frames_ = []);
  const note = (time) => window.frames_ === times && times.push(time) && requestAnimationFrame(note);
  requestAnimationFrame(note);
}

/** The median, the 95th percentile and the maximum of some times, as text. */
function percentiles(values) {
  const at = (share) => values.toSorted((a, b) => a - b)[Math.ceil(share * (values.length - 1))].toFixed(0);
  return values.length > 0 ? `${at(0.5)} / ${at(0.95)} / ${at(1)} ms of ${values.length}` : "none";
}

const given = process.argv.slice(2).map((argument) => resolve(process.env.INIT_CWD ?? "", argument));
for (const source of given.length > 0 ? given : CLASSIC.map((name) => `example:${name}`)) {
  const name = basename(source).replace(":", "-");
  const level = given.length > 0 ? readFileSync(source, "utf8") : undefined;
  test(name, (context) =>
    withEditor(name, level ? { level } : { args: [source] }, async ({ page, press, clickButton }) => {
      const frames = async (act) => {
        await page.evaluate(timeFrames);
        await act();
        return percentiles(
          await page.evaluate(() => window.frames_.slice(1).map((time, index) => time - window.frames_[index])),
        );
      };
      await page.waitForSelector(".summary:not([data-verdict=pending])");
      const floor = await page.locator(".surface .floor").boundingBox();
      const guards = page.locator("[data-kind=guards] :is(.guard, .camera)");
      const first = await guards.nth((await guards.count()) >> 1).boundingBox();
      const home = [first.x + first.width / 2, first.y + first.height / 2];
      // The drag follows a figure of eight that covers much of the level.
      const moveTo = (step) => {
        const turn = (2 * Math.PI * step) / MOVES;
        const x = 0.5 + 0.4 * Math.sin(turn);
        const y = 0.5 + 0.4 * Math.sin(2 * turn);
        return page.mouse.move(floor.x + x * floor.width, floor.y + y * floor.height);
      };
      const steadily = async (act) => {
        for (let step = 0; step < 2 * MOVES; step++)
          await Promise.all([act(step), page.waitForTimeout(MOVE_INTERVAL_MS)]);
      };
      const lines = { "Frames at rest": await frames(() => page.waitForTimeout(1000)) };

      await page.mouse.move(...home);
      await page.mouse.down();
      const timings = [];
      for (let step = 0; step < MOVES; step++) {
        await page.evaluate(timeTheNextMove, VERDICT_TIMEOUT_MS);
        await moveTo(step);
        timings.push((await page.evaluate("window.timing")) ?? []);
      }
      for (const verdict of new Set(timings.flatMap((timing) => timing[0] ?? [])))
        lines[`Move to ${verdict}`] = percentiles(
          timings.filter((timing) => timing[0] === verdict).map((timing) => timing[1]),
        );
      lines["Frames in a drag"] = await frames(() => steadily(moveTo));
      await page.mouse.up();
      await press("Control+z");

      await page.waitForSelector(".summary:not([data-verdict=pending])");
      await page.mouse.down({ button: "right" });
      lines["Frames in a pan"] = await frames(() => steadily((step) => page.mouse.move(600 + step, 400)));
      await page.mouse.up({ button: "right" });
      await press("f");
      lines["Frames in playback"] = await frames(() => clickButton("Play").then(() => page.waitForTimeout(3000)));
      await clickButton("Hunt");
      lines["Frames in a hunt"] = await frames(() => page.mouse.click(...home).then(() => page.waitForTimeout(3000)));
      context.diagnostic("Median / 95th percentile / worst");
      for (const line of Object.entries(lines)) context.diagnostic(line.join(": "));
    }),
  );
}
