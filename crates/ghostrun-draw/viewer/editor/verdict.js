// The top and the bottom of the side panel: the solver's verdict with its figures, and the list of problems.

import { html, svg } from "../dom.js";
import { capitalise, formatNumber } from "../format.js";
import { swatch } from "../panels.js";
import { keyOf } from "../stuck.js";
import { createMarker, createSymbol } from "../symbols.js";
import { describeFailure } from "./api.js";
import { outlineOf } from "./geometry.js";
import { listOf } from "./json.js";
import { entityContaining, titleOf } from "./kinds.js";
import { stuckOf } from "./results.js";

const MAX_PROBLEMS = 50;
const REACHABLE_AREA_NOTE = "Blue is as far as he can get.";

/**
 * The headline figures. A figure that may still arrive shows "…", and a figure that will not shows "–".
 * @param {LevelResults} current
 */
function figuresOf({ analysis, outcome, is_whole: isWhole }) {
  const placeholder = isWhole || (outcome && outcome.verdict !== "solved") ? "–" : "…";
  const figure = (
    /** @type {string} */ name,
    /** @type {number | null | undefined} */ value,
    /** @type {(value: number) => string} */ format,
  ) =>
    html(
      "div",
      { "data-figure": name },
      html("dt", {}, name),
      html("dd", {}, typeof value === "number" ? format(value) : placeholder),
    );
  const seconds = (/** @type {number} */ value) => (value === Infinity ? "∞" : `${formatNumber(value)} s`);
  return [
    figure("Best margin", analysis?.margin_unbounded ? Infinity : analysis?.margin, seconds),
    figure("Fastest", analysis?.fastest, seconds),
    figure("Take-downs", analysis?.fewest_takedowns, String),
    figure("Difficulty", analysis?.difficulty, (difficulty) => difficulty.toFixed(2)),
  ];
}

/**
 * Builds the verdict box. While new results are awaited, it shows the previous verdict, marked as stale. Once the
 * search says where it is stuck, the box shows that in its place.
 * @param {App} app
 */
export function createVerdict({ results }) {
  const badge = html("strong");
  const state = html("small");
  const explanation = html("p");
  const figures = html("dl");
  const key = html("ul", { class: "legend" });
  const element = html(
    "div",
    { class: "summary" },
    html("div", { role: "status" }, badge, state),
    explanation,
    key,
    figures,
  );
  results.changed.on(() => {
    const { current, previous, isDisconnected } = results;
    const isCurrent = Boolean(current.outcome ?? current.failure);
    const stuck = stuckOf(current);
    const { outcome, failure, causes } = isCurrent || stuck ? current : previous;
    const verdict = failure ? "invalid" : outcome?.verdict;
    element.dataset.verdict = isCurrent ? verdict : "pending";
    element.classList.toggle("stale", !isCurrent);
    element.classList.toggle("stuck", Boolean(stuck));
    const isDoubtful = !failure && Boolean(outcome?.doubts.length);
    badge.className = `verdict ${verdict ?? ""}${isDoubtful ? " doubtful" : ""}`;
    const words = isDoubtful ? `${verdict}, but in doubt` : verdict;
    badge.textContent = isCurrent ? (words ?? "") : words ? `Was ${words}` : "No verdict yet";
    const isBusy = !isDisconnected && !failure && !current.is_whole;
    state.textContent = isDisconnected ? "Not connected" : isBusy ? (isCurrent ? "Analysing" : "Solving") : "";
    state.className = isBusy ? "busy" : "";
    const sentence = capitalise(outcome?.sentence.replace(/^\w+: /, "") ?? "");
    explanation.textContent = failure
      ? "The level has an error. You can go on editing, and save it as it is."
      : [
          ...(stuck ? [stuck.sentence, stuck.bounds.sentence ?? ""] : []),
          sentence,
          ...(causes?.sentences ?? []),
          current.analysis?.reachable_ground.length ? REACHABLE_AREA_NOTE : "",
        ].join(" ");
    key.replaceChildren(...(stuck ? keyOf(stuck) : []).map(([symbol, name]) => html("li", {}, swatch(symbol), name)));
    explanation.dataset.isExplained = String(Boolean(causes));
    figures.replaceChildren(...figuresOf(failure ? { is_whole: true } : current));
  });
  explanation.tabIndex = 0;
  return element;
}

/**
 * The level's error, its doubts, its checks that did not pass and its warnings, as one list.
 * @param {LevelResults} current
 * @param {Warning[]} imported The importer's warnings.
 * @returns {Warning[]}
 */
function problemsIn({ failure, outcome, warnings = [], checks = [] }, imported) {
  // The error's line number is left out, because it refers to the request and not to the file.
  const message = failure && describeFailure({ ...failure, line: undefined });
  const unmet = checks.filter(({ status }) => status !== "passed");
  return [
    ...(message ? [{ severity: "error", element: failure.element ?? "", message }] : []),
    ...(outcome?.doubts ?? []).map((doubt) => ({
      severity: "doubt",
      element: "",
      message: `${capitalise(doubt.message)}. ${capitalise(doubt.help)}`,
    })),
    ...unmet.map((check) => ({
      severity: check.status === "failed" ? "error" : "warning",
      element: check.element,
      message: `The check ${check.claim} is ${check.status === "failed" ? "not met" : check.status}: ${check.message}.`,
    })),
    ...[...imported, ...warnings].map((warning) => ({ ...warning, message: `${capitalise(warning.message)}.` })),
  ];
}

/**
 * Builds the list of problems, and flags each problem's entity and each guard who blocks the level or the search on the map.
 * @param {App} app
 * @param {(element: string) => void} revealElement Called on a click with the path of the problem, such as `guards[2].range`.
 */
export function createProblems({ results, store, disk, viewport }, revealElement) {
  const list = html("div");
  const heading = html("summary");
  const element = html("details", { class: "problems", open: "" }, heading, list);
  function update() {
    const problems = problemsIn(results.current, disk.fileStatus.account?.warnings ?? []);
    const shown = problems
      .slice(0, MAX_PROBLEMS)
      .map((warning) => ({ ...warning, entity: entityContaining(store.level, warning.element) }));
    element.classList.toggle("off", problems.length === 0);
    heading.textContent = `Problems and notes (${problems.length})`;
    list.replaceChildren(
      ...shown.map(({ severity, element, message, entity }) => {
        const button = html(
          "button",
          { type: "button", class: severity },
          html("b", {}, capitalise(severity), entity ? ` · ${titleOf(entity)}` : ""),
          message,
        );
        button.addEventListener("click", () => revealElement(element));
        return button;
      }),
    );
    const flags = shown.flatMap(({ entity, severity }) => {
      const outline = entity && severity !== "note" ? outlineOf(entity) : [];
      if (outline.length === 1)
        return createMarker(viewport.toMap(outline[0]), svg("circle", { class: `flag ${severity}`, r: 14 }));
      return outline.length > 0 ? svg("path", { class: `flag ${severity}`, d: viewport.pathData([outline], "Z") }) : [];
    });
    const ring = (/** @type {string[]} */ ids, /** @type {"blocker" | "involved"} */ kind) =>
      listOf(store.level.guards)
        .filter((guard) => ids.includes(guard?.id))
        .map(({ at }) => createMarker(viewport.toMap(at), createSymbol(kind)));
    const rings = [
      ...ring(results.current.causes?.blockers ?? [], "blocker"),
      ...ring(stuckOf(results.current)?.guards ?? [], "involved"),
    ];
    viewport.layers.marks.replaceChildren(...flags, ...rings);
  }
  results.changed.on(update);
  viewport.transformChanged.on(update);
  return element;
}
