// The verdict with its figures, and the problems, each of which leads to its element.

import { html, rough, svg } from "../dom.js";
import { symbolOf } from "../map.js";
import { pin } from "../props.js";
import { capitalised, inWords } from "./api.js";
import { outlineOf } from "./geometry.js";
import { listOf } from "./json.js";
import { thingNamed, titleOf } from "./kinds.js";

const MOST_PROBLEMS = 50;
const REACH = "Blue is as far as he can get.";

/** @param {Found} found */
function figuresOf({ analysis, outcome, is_whole: isWhole }) {
  const waiting = isWhole || (outcome && outcome.verdict !== "solved") ? "–" : "…";
  const figure = (
    /** @type {string} */ name,
    /** @type {number | null | undefined} */ value,
    /** @type {(value: number) => string} */ shown,
  ) =>
    html(
      "div",
      { "data-figure": name },
      html("dt", {}, name),
      html("dd", {}, typeof value === "number" ? shown(value) : waiting),
    );
  const seconds = (/** @type {number} */ value) => (value === Infinity ? "∞" : `${rough(value)} s`);
  return [
    figure("Best margin", analysis?.margin_unbounded ? Infinity : analysis?.margin, seconds),
    figure("Fastest", analysis?.fastest, seconds),
    figure("Take-downs", analysis?.fewest_takedowns, String),
    figure("Difficulty", analysis?.difficulty, (it) => it.toFixed(2)),
  ];
}

/** @param {App} app */
export function createVerdict({ answers }) {
  const [pill, state, words, figures] = [html("strong"), html("small"), html("p"), html("dl")];
  const element = html("div", { class: "summary" }, html("div", { role: "status" }, pill, state), words, figures);
  answers.changed.on(() => {
    const { found, earlier, isCutOff } = answers;
    const isCurrent = Boolean(found.outcome ?? found.failure);
    const { outcome, failure, causes } = isCurrent ? found : earlier;
    const verdict = failure ? "invalid" : outcome?.verdict;
    element.dataset.verdict = isCurrent ? verdict : "pending";
    element.classList.toggle("stale", !isCurrent);
    pill.className = `verdict ${verdict ?? ""}`;
    pill.textContent = isCurrent ? (verdict ?? "") : verdict ? `Was ${verdict}` : "No verdict yet";
    const isBusy = !isCutOff && !failure && !found.is_whole;
    state.textContent = isCutOff ? "Not connected" : isBusy ? (isCurrent ? "Analysing" : "Solving") : "";
    state.className = isBusy ? "busy" : "";
    const sentence = capitalised(outcome?.sentence.replace(/^\w+: /, "") ?? "");
    words.textContent = failure
      ? "The level has an error. You can go on editing, and save it as it is."
      : [sentence, ...(causes?.sentences ?? []), found.analysis?.reachable_ground.length ? REACH : ""].join(" ");
    words.dataset.isExplained = String(Boolean(causes));
    figures.replaceChildren(...figuresOf(failure ? { is_whole: true } : found));
  });
  words.tabIndex = 0;
  return element;
}

/**
 * @param {Found} found
 * @param {Warning[]} imported
 * @returns {Warning[]}
 */
function problemsIn({ failure, warnings = [], checks = [] }, imported) {
  // The line would be one of the request, and not of the file.
  const message = failure && inWords({ ...failure, line: undefined });
  const unmet = checks.filter(({ status }) => status !== "passed");
  return [
    ...(message ? [{ severity: "error", element: failure.element ?? "", message }] : []),
    ...unmet.map((it) => ({
      severity: it.status === "failed" ? "error" : "warning",
      element: it.element,
      message: `The check ${it.claim} is ${it.status === "failed" ? "not met" : it.status}: ${it.message}.`,
    })),
    ...[...imported, ...warnings].map((it) => ({ ...it, message: `${capitalised(it.message)}.` })),
  ];
}

/**
 * @param {App} app
 * @param {(element: string) => void} point Shows the element with this name.
 */
export function createProblems({ answers, desk, disk, stage }, point) {
  const [list, heading] = [html("div"), html("summary")];
  const element = html("details", { class: "problems", open: "" }, heading, list);
  function update() {
    const problems = problemsIn(answers.found, disk.news.account?.warnings ?? []);
    const shown = problems.slice(0, MOST_PROBLEMS).map((it) => ({ ...it, thing: thingNamed(desk.level, it.element) }));
    element.classList.toggle("off", problems.length === 0);
    heading.textContent = `Problems and notes (${problems.length})`;
    list.replaceChildren(
      ...shown.map(({ severity, element, message, thing }) => {
        const row = html(
          "button",
          { type: "button", class: severity },
          html("b", {}, capitalised(severity), thing ? ` · ${titleOf(thing)}` : ""),
          message,
        );
        row.addEventListener("click", () => point(element));
        return row;
      }),
    );
    const flags = shown.flatMap(({ thing, severity }) => {
      const outline = thing && severity !== "note" ? outlineOf(thing) : [];
      if (outline.length === 1)
        return pin(stage.place(outline[0]), svg("circle", { class: `flag ${severity}`, r: 14 }));
      return outline.length > 0 ? svg("path", { class: `flag ${severity}`, d: stage.trace([outline], "Z") }) : [];
    });
    const blockers = answers.found.causes?.blockers ?? [];
    const rings = listOf(desk.level.guards)
      .filter((it) => blockers.includes(it?.id))
      .map(({ at }) => pin(stage.place(at), symbolOf("blocker")));
    stage.layers.marks.replaceChildren(...flags, ...rings);
  }
  answers.changed.on(update);
  stage.reframed.on(update);
  return element;
}
