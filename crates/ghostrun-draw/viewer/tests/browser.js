// Shared set-up for a test file: headless Chromium and a temporary folder.
//
// GHOSTRUN names the command, CHROMIUM the browser, and SCREENSHOTS a folder to save screenshots in. With FROM_SOURCE=1
// the editor's script and styles are read from `public`, so a change needs only `npm run bundle` and no Rust build.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const repository = fileURLToPath(new URL("../../../../", import.meta.url));
export const ghostrun = process.env.GHOSTRUN ?? join(repository, "target/release/ghostrun");
export const folder = mkdtempSync(join(tmpdir(), "ghostrun-"));
/** A name that would break the page or run a script if it were ever treated as markup. */
export const HOSTILE = `</script><img src=x onerror="window.hit=1"><!--&amp;`;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Opens a page that shares no storage with any other page. */
export const newPage = async (options) => (await browser.newContext(options)).newPage();

export async function saveScreenshot(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
}

/** Fails if axe-core finds an accessibility violation in the page. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
}

/** What makes a level of 20 by 10 undecidable: a corridor whose camera looks away for too short a time, by a hair. */
export const UNDECIDABLE = {
  player: { start: [1, 1] },
  goal: { at: [19, 1] },
  walls: [{ rect: [0, 2, 7, 10] }, { rect: [13, 2, 20, 10] }],
  fences: [{ rect: [7, 2, 13, 2.5] }],
  guards: [
    {
      id: "camera",
      at: [10, 9],
      facing: 270,
      fov: 180,
      range: 30,
      invulnerable: true,
      patrol: [{ wait: 10 }, { face: 90 }, { wait: 5.999 }, { face: 270 }],
    },
  ],
};
