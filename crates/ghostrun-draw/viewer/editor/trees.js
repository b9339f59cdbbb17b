// Watching a random search grow one tree after another, and learn where bodies can be left.

import { counted, html, svg } from "../dom.js";
import { pin } from "../props.js";
import { inWords, refusalOf, stream } from "./api.js";
import { action, choice } from "./dialogs.js";
import { RANDOM_TREES } from "./routes.js";

/** Milliseconds for a tree to grow, and for it to stand. */
const [GROWING, STANDING] = [1500, 700];
const BODIES = { "": "As the level says", anywhere: "Anywhere out of sight" };

/**
 * @param {App} app
 * @returns {Mode}
 */
export function createTrees({ desk, stage }) {
  const [status, results] = [html("p", { "data-search": "status" }), html("ol", { class: "steps" })];
  const [zones, growth] = [svg("g"), svg("g")];
  const settings = { solver: "rrt-bias", seed: 0, bodies: "" };
  /** @type {AbortController | undefined} */
  let run;

  /** @type {(tree: Tree, abort: AbortSignal) => Promise<void>} */
  async function grow({ branches, samples, plan, safe, exposed, radius, of }, abort) {
    if (abort.aborted) return;
    growth.replaceChildren();
    for (let [drawn, began] = [0, performance.now()]; drawn < branches.length;) {
      await new Promise(requestAnimationFrame);
      if (abort.aborted) return;
      // Slowly at first, while each branch can still be followed.
      const fresh = branches.slice(drawn, Math.ceil(branches.length * ((performance.now() - began) / GROWING) ** 2));
      for (const kind of ["branch", "branch laden"]) {
        const lines = fresh.filter((it) => it[2] === (kind !== "branch")).map(([from, to]) => [from, to]);
        if (lines.length > 0) growth.append(svg("path", { class: kind, d: stage.trace(lines) }));
      }
      drawn += fresh.length;
      status.textContent = `Tree ${results.children.length + 1} of ${of}: ${counted(drawn, "walk")}.`;
    }
    const d = stage.trace([plan?.steps.map(({ at }) => at) ?? []]);
    growth.append(svg("path", { class: "casing", d }), svg("path", { class: "route", d }));
    const crosses = exposed.map((at) =>
      pin(stage.place(at), svg("path", { class: "exposed", d: "M-4,-4L4,4M-4,4L4,-4" })),
    );
    zones.replaceChildren(...safe.map((at) => stage.circle(at, radius, "learned")), ...crosses);
    const lesson = safe.length + exposed.length > 0 ? `. Known: ${safe.length} safe, ${exposed.length} exposed` : "";
    results.append(html("li", {}, `${plan ? "A plan" : "No plan"} after ${counted(samples, "sample")}${lesson}`));
    await new Promise((resolve) => setTimeout(resolve, STANDING));
  }

  function restart() {
    run?.abort();
    const { signal } = (run = new AbortController());
    for (const part of [zones, growth, results, status]) part.replaceChildren();
    stage.layers.trails.replaceChildren(growth);
    stage.layers.overlay.replaceChildren(zones);
    const level = settings.bodies
      ? { ...desk.level, rules: { ...desk.level.rules, bodies: settings.bodies } }
      : desk.level;
    let queue = Promise.resolve();
    stream("trees", { ...settings, level }, (tree) => (queue = queue.then(() => grow(tree, signal))), signal).catch(
      (error) => (status.textContent = inWords(refusalOf(error).failure)),
    );
  }

  /** @type {(key: "solver" | "bodies") => (value: string) => void} */
  const set = (key) => (value) => {
    settings[key] = value;
    restart();
  };
  const key =
    "Purple walks are with a body. If bodies may lie anywhere, the search learns from each tree: a disc is where one stayed hidden, and a cross where one was found.";
  for (const change of [desk.changed, stage.reframed]) change.on(() => run && restart());
  return {
    name: "Search",
    panel: html(
      "div",
      {},
      choice("Solver", RANDOM_TREES, set("solver")),
      choice("Bodies lie", BODIES, set("bodies")),
      html(
        "div",
        { class: "buttons" },
        action("Another seed", () => (settings.seed++, restart())),
      ),
      status,
      results,
      html("p", { class: "muted" }, key),
    ),
    hint: () => "A random tree grows through space and time until a branch gets to the goal.",
    enter: restart,
    leave() {
      run?.abort();
      run = undefined;
    },
  };
}
