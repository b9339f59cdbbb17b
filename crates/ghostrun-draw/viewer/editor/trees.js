// The Search mode, which animates a search with rapidly-exploring random trees (RRT; LaValle, 1998, "Rapidly-exploring
// random trees: a new tool for path planning"). The server grows one tree after another, and learns from each where
// bodies stay hidden.

import { html, svg } from "../dom.js";
import { pluralize } from "../format.js";
import { createMarker } from "../symbols.js";
import { asRequestError, describeFailure, stream } from "./api.js";
import { dropdown, textButton } from "./controls.js";
import { RANDOM_TREES } from "./routes.js";

/** How long the animation of one tree takes, in milliseconds. */
const GROW_MS = 1500;
/** How long a finished tree stays on the screen, in milliseconds. */
const PAUSE_MS = 700;
/** The choices for the level's `bodies` rule. The empty value leaves the rule as it is. */
const BODY_RULES = { "": "As the level says", anywhere: "Anywhere out of sight" };

/**
 * @param {App} app
 * @returns {Mode}
 */
export function createSearchMode({ store, viewport }) {
  const status = html("p", { "data-search": "status" });
  const treeLog = html("ol", { class: "steps" });
  const zones = svg("g");
  const treeGroup = svg("g");
  const settings = { solver: "rrt-bias", seed: 0, bodies: "" };
  /**
   * Aborts the current search. It is undefined while another mode is active.
   * @type {AbortController | undefined}
   */
  let searchController;

  /**
   * Animates one tree, and then shows its plan and what the search has learned so far.
   * @type {(tree: Tree, signal: AbortSignal) => Promise<void>}
   */
  async function grow({ branches, samples, plan, safe, exposed, radius, of: treeCount }, signal) {
    if (signal.aborted) return;
    treeGroup.replaceChildren();
    const startedAt = performance.now();
    let drawn = 0;
    while (drawn < branches.length) {
      await new Promise(requestAnimationFrame);
      if (signal.aborted) return;
      // The tree grows slowly at first, while the eye can still follow each branch.
      const newBranches = branches.slice(
        drawn,
        Math.ceil(branches.length * ((performance.now() - startedAt) / GROW_MS) ** 2),
      );
      for (const className of ["branch", "branch carrying"]) {
        const lines = newBranches
          .filter(([, , isCarrying]) => isCarrying === (className !== "branch"))
          .map(([from, to]) => [from, to]);
        if (lines.length > 0) treeGroup.append(svg("path", { class: className, d: viewport.pathData(lines) }));
      }
      drawn += newBranches.length;
      status.textContent = `Tree ${treeLog.children.length + 1} of ${treeCount}: ${pluralize(drawn, "walk")}.`;
    }
    const d = viewport.pathData([plan?.steps.map(({ at }) => at) ?? []]);
    treeGroup.append(svg("path", { class: "casing", d }), svg("path", { class: "route", d }));
    const crosses = exposed.map((at) =>
      createMarker(viewport.toMap(at), svg("path", { class: "exposed", d: "M-4,-4L4,4M-4,4L4,-4" })),
    );
    zones.replaceChildren(...safe.map((at) => viewport.circle(at, radius, "learned")), ...crosses);
    const learned = safe.length + exposed.length > 0 ? `. Known: ${safe.length} safe, ${exposed.length} exposed` : "";
    treeLog.append(html("li", {}, `${plan ? "A plan" : "No plan"} after ${pluralize(samples, "sample")}${learned}`));
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }

  function restart() {
    searchController?.abort();
    const { signal } = (searchController = new AbortController());
    for (const part of [zones, treeGroup, treeLog, status]) part.replaceChildren();
    viewport.layers.trails.replaceChildren(treeGroup);
    viewport.layers.overlay.replaceChildren(zones);
    const level = settings.bodies
      ? { ...store.level, rules: { ...store.level.rules, bodies: settings.bodies } }
      : store.level;
    // Trees may arrive faster than they are animated, so each waits for the previous one.
    let queue = Promise.resolve();
    stream("trees", { ...settings, level }, (tree) => (queue = queue.then(() => grow(tree, signal))), signal).catch(
      (error) => (status.textContent = describeFailure(asRequestError(error).failure)),
    );
  }

  /** @type {(key: "solver" | "bodies") => (value: string) => void} */
  const setter = (key) => (value) => {
    settings[key] = value;
    restart();
  };
  const explanation =
    "Purple walks are with a body. If bodies may lie anywhere, the search learns from each tree: a disc is where one stayed hidden, and a cross where one was found.";
  for (const change of [store.changed, viewport.transformChanged]) change.on(() => searchController && restart());
  return {
    name: "Search",
    panel: html(
      "div",
      {},
      dropdown("Solver", RANDOM_TREES, setter("solver")),
      dropdown("Bodies lie", BODY_RULES, setter("bodies")),
      html(
        "div",
        { class: "buttons" },
        textButton("Another seed", () => {
          settings.seed++;
          restart();
        }),
      ),
      status,
      treeLog,
      html("p", { class: "muted" }, explanation),
    ),
    hint: () => "A random tree grows through space and time until a branch gets to the goal.",
    enter: restart,
    leave() {
      searchController?.abort();
      searchController = undefined;
    },
  };
}
