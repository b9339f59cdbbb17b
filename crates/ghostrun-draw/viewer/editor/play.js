// Playing the level against the running guards, or watching them hunt. The server moves everyone.

import { counted, html, rough, svg } from "../dom.js";
import { drawCourse, symbolOf } from "../map.js";
import { pin } from "../props.js";
import { CALM } from "../replay.js";
import { call, capitalised, inWords, refusalOf } from "./api.js";
import { action, choice, row } from "./dialogs.js";
import { boundsOf } from "./geometry.js";
import { tidy } from "./json.js";

export const PLAY_KEYS = [
  ["W A S D, arrows", "Walk"],
  ["Shift", "Crouch, if the level allows it"],
  ["E", "Take down, hide or leave the body, use"],
  ["Q", "Throw a noisemaker towards the pointer"],
  ["X", "Shoot the guard nearest the pointer"],
  ["Click", "Make a noise"],
  ["R", "Start again"],
];
/** @type {Record<string, Point | undefined>} By place on the keyboard, so that they suit any layout. */
const WAYS = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};
/** @type {Record<string, string | undefined>} */
const ACTS = { KeyE: "use", KeyQ: "throw", KeyX: "shoot" };
const ENDINGS = {
  escaped: "You got out",
  refused: "The run does not count",
  caught: "You were caught",
  late: "Time ran out",
};
/** Seconds on the clock: the longest frame, and how long a noise or a refusal shows. */
const [LONGEST_FRAME, LINGER] = [0.1, 1.5];
const MOST_EVENTS = 40;

/**
 * The scene with each guard standing as `frame` has him, and a course that tells what is open, off or down.
 * @param {Scene} scene
 * @param {Frame} frame
 * @returns {[Scene, Course]}
 */
function posed(scene, frame) {
  const guards = scene.guards.map((guard, index) => {
    const [[x, y], facing] = frame.guards[index];
    const leg = /** @type {Leg} */ ([0, 0, x, y, x, y, (facing * Math.PI) / 180, 0, 0]);
    return { ...guard, routines: [{ from: 0, legs: [leg], cycleStart: 0, period: 0 }] };
  });
  const story = { facts: Object.fromEntries(frame.facts.map((fact) => [fact, 0])), routines: [], lines: [], marks: [] };
  return [
    { ...scene, guards },
    { plan: { steps: [] }, story, takedowns: [], tightest: null },
  ];
}

/**
 * @param {App["stage"]} stage
 * @param {Frame} frame
 */
function figuresOf(stage, { guards, player }) {
  const moods = guards
    .filter(([, , state, meter]) => !CALM.includes(state) || meter > 0)
    .map(([at, , state, meter]) => {
      const bar = [1, meter].map((part, index) =>
        svg("rect", { class: index ? "meter" : "gauge", x: -12, y: -26, width: 24 * part, height: 4 }),
      );
      return pin(
        stage.place(at),
        ...(meter > 0 ? bar : []),
        svg("text", { class: "tag state", x: 9, y: 16 }, CALM.includes(state) ? "" : state),
      );
    });
  if (!player) return moods;
  const prompt = svg("text", { class: "tag prompt", y: 26 }, player.prompt ? `E: ${player.prompt}` : "");
  const bodies = player.bodies.map((at) => pin(stage.place(at), symbolOf("drop")));
  return [
    ...moods,
    ...bodies,
    pin(stage.place(player.at), symbolOf("player"), ...(player.is_carrying ? [symbolOf("drop")] : []), prompt),
  ];
}

/**
 * What the player must do next.
 * @param {Frame} frame
 */
function errandOf({ player }) {
  if (!player) return "";
  const health = player.health === null ? "" : ` Health: ${rough(player.health)}.`;
  if (player.is_fighting) return `You stand and fight.${health}`;
  if (player.is_carrying) return `Put the body down before you leave.${health}`;
  return `${player.errand ? `Before you leave, ${player.errand}.` : "Get to the goal."}${health}`;
}

/**
 * What the exact check makes of a finished run.
 * @param {Frame} frame
 */
function judgementOf({ ending, fault }) {
  if (fault) return `By the level's rules, ${fault}.`;
  return ending === "escaped" ? "The run is a valid plan for this level." : "";
}

/** @param {Route[]} routes */
function comparison(routes) {
  /** @type {[string, (route: Route) => string][]} */
  const measures = [
    ["Time", (it) => `${rough(it.duration)} s`],
    ["Take-downs", (it) => String(it.takedowns.length)],
    ["Margin", ({ tightest }) => (tightest ? (tightest.margin > 0 ? `${rough(tightest.margin)} s` : "seen") : "∞")],
    ["Nearness (Dist)", (it) => it.risk.dist.toFixed(4)],
    ["In line (LOS)", (it) => it.risk.los.toFixed(4)],
    ["Near misses (NM)", (it) => it.risk.nm.toFixed(4)],
  ];
  const head = html(
    "tr",
    {},
    html("td"),
    ...routes.map((it, index) => html("th", { class: index ? "theirs" : "yours" }, it.name)),
  );
  const rows = measures.map(([name, shown]) =>
    html("tr", {}, html("th", {}, name), ...routes.map((it) => html("td", {}, shown(it)))),
  );
  return [
    html("table", {}, head, ...rows),
    html("p", { class: "muted" }, "Lower risk is safer. Both are measured against guards who keep to their routines."),
  ];
}

/**
 * @param {App} app
 * @param {boolean} hasPlayer
 * @returns {Mode}
 */
export function createPlay({ desk, stage, answers, cones }, hasPlayer) {
  const [status, detail, result, events] = [
    html("h3", { "data-play": "status" }),
    html("p", { class: "muted" }),
    html("div"),
    html("ol", { class: "log" }),
  ];
  const earshot = html("input", { type: "number", min: 0, step: "any" });
  /** @type {Set<string>} */
  const held = new Set();
  /** @type {{ act?: string, noise?: Point }[]} */
  let orders = [];
  /** @type {AbortController | undefined} */
  let run;
  /** @type {Scene | undefined} */
  let playing;
  let [pace, isStopping, isOn] = [1, false, false];

  /** @type {(game: number, abort: AbortSignal, ending: string, judgement: string) => Promise<void>} */
  async function review(game, abort, ending, judgement) {
    [status.textContent, detail.textContent] = [ending, judgement];
    if (!hasPlayer) return;
    const { routes } = (await call("review", { game }, abort)) ?? {};
    if (!routes) return;
    result.replaceChildren(...comparison(routes));
    const drawn = routes.map((/** @type {Route} */ it, /** @type {number} */ index) =>
      svg("g", { class: index ? "theirs" : "yours" }, ...drawCourse(it, stage.place)),
    );
    stage.layers.trails.append(...drawn.reverse());
  }

  /** @type {(scene: Scene, abort: AbortSignal) => Promise<void>} */
  async function play(scene, abort) {
    const { game } = (await call("play", { level: desk.level, has_player: hasPlayer }, abort)) ?? {};
    let [last, hasBegun, noise, refusal] = [
      performance.now(),
      !hasPlayer,
      { at: /** @type {Point} */ ([0, 0]), until: 0 },
      { text: "", until: 0 },
    ];
    while (!abort.aborted) {
      const [now, order, ways] = [
        performance.now(),
        orders.shift(),
        [...held].flatMap((code) => (WAYS[code] ? [WAYS[code]] : [])),
      ];
      hasBegun ||= ways.length > 0 || order !== undefined || held.has("Space");
      const time = hasBegun ? pace * Math.min(LONGEST_FRAME, (now - last) / 1000) : 0;
      const way = [0, 1].map((axis) => Math.sign(ways.reduce((sum, it) => sum + it[axis], 0)));
      const crouch = held.has("ShiftLeft") || held.has("ShiftRight");
      /** @type {Frame | undefined} */
      const frame = await call(
        "step",
        { game, time, way, crouch, aim: stage.pointer, earshot: Math.max(0, earshot.valueAsNumber || 0), ...order },
        abort,
      );
      if (!frame) return;
      last = now;
      if (order?.noise) noise = { at: order.noise, until: now + 1000 * LINGER };
      if (frame.refusal) refusal = { text: `${capitalised(frame.refusal)}.`, until: now + 1000 * LINGER };
      if (frame.player) stage.reveal([frame.player.at], 0.3);
      cones.show(...posed(scene, frame), frame.time, true);
      stage.layers.overlay.replaceChildren(
        ...figuresOf(stage, frame),
        now < noise.until ? pin(stage.place(noise.at), symbolOf("noise")) : "",
      );
      events.prepend(
        ...frame.events
          .toReversed()
          .map((text) => html("li", {}, html("small", {}, `${frame.time.toFixed(1)} s `), capitalised(text))),
      );
      while (events.children.length > MOST_EVENTS) events.lastChild?.remove();
      const seen = frame.noticed > 0 ? `noticed ${counted(frame.noticed, "time")}` : "unnoticed";
      status.textContent = hasBegun
        ? `${frame.time.toFixed(1)} s${hasPlayer ? `, ${seen}` : ""}`
        : "Move to begin, or press Space to wait";
      detail.textContent = now < refusal.until ? refusal.text : errandOf(frame);
      // The two routes make sense beside the guards as they began.
      if (frame.ending === "escaped") cones.show(scene, undefined, 0);
      const ending = frame.ending ? ENDINGS[frame.ending] : isStopping && "You stopped";
      if (ending) {
        const summary = `${ending} after ${frame.time.toFixed(1)} s${hasPlayer ? `, ${seen}` : ""}`;
        return review(game, abort, frame.ending === "refused" ? ending : summary, judgementOf(frame));
      }
      await new Promise(requestAnimationFrame);
    }
  }

  function restart() {
    run?.abort();
    [run, orders, isStopping, playing] = [new AbortController(), [], false, undefined];
    for (const part of [status, detail, result, events, stage.layers.trails, stage.layers.overlay])
      part.replaceChildren();
    stage.map.focus();
    startIfReady();
  }

  /** The scene must be of the very level that is played. */
  function startIfReady() {
    if (!isOn || playing || !run) return;
    const { scene, found } = answers;
    status.textContent = found.failure ? "Mend the level's error first" : "Getting ready…";
    if (!scene || !answers.hasOwnScene()) return;
    play((playing = scene), run.signal).catch((error) => (detail.textContent = inWords(refusalOf(error).failure)));
  }

  addEventListener("keyup", ({ code }) => held.delete(code));
  addEventListener("blur", () => held.clear());
  desk.changed.on(() => isOn && restart());
  answers.changed.on(startIfReady);
  const speed = choice(
    "Speed",
    { 1: "1×", 2: "2×", 4: "4×", 8: "8×" },
    (it) => void ((pace = Number(it)), stage.map.focus()),
  );
  const buttons = [
    action("Start again", restart),
    ...(hasPlayer ? [action("Stop and compare", () => (isStopping = true))] : []),
  ];
  const keys = html(
    "dl",
    { class: "keys" },
    ...PLAY_KEYS.flatMap(([keys, does]) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, does)]),
  );
  return {
    name: hasPlayer ? "Playtest" : "Hunt",
    panel: html(
      "div",
      { class: "game" },
      status,
      detail,
      result,
      html("div", { class: "buttons" }, ...buttons),
      speed,
      row("Noises carry", earshot, html("small", {}, "units")),
      hasPlayer ? keys : "",
      events,
    ),
    hint: () =>
      hasPlayer
        ? "Walk with W A S D or the arrows. E takes down, hides and uses."
        : "Click to make a noise, and watch the guards hunt.",
    enter() {
      const [x0, y0, x1, y1] = boundsOf(desk.level);
      earshot.valueAsNumber = tidy(Math.hypot(x1 - x0, y1 - y0) / 2, 2);
      isOn = true;
      restart();
    },
    leave() {
      isOn = false;
      run?.abort();
    },
    press: (at) => ({ end: (_, hasMoved) => void (hasMoved || orders.push({ noise: stage.snap(at) })) }),
    key({ code, repeat, ctrlKey, metaKey }) {
      if (ctrlKey || metaKey) return false;
      held.add(code);
      if (code === "KeyR" && !repeat) restart();
      if (ACTS[code] && !repeat) orders.push({ act: ACTS[code] });
      return Boolean(WAYS[code] ?? ACTS[code]) || code === "KeyR";
    },
  };
}
