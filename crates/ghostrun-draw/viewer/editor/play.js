// The Playtest and Hunt modes. In a playtest the user steers the player against guards who react. In a hunt there is no
// player, and the user makes noises. The server runs the simulation: each frame, the page sends the input and draws the
// result.

import { html, svg } from "../dom.js";
import { capitalise, formatNumber, pluralize } from "../format.js";
import { drawCourse } from "../map.js";
import { CALM_STATES } from "../replay.js";
import { createMarker, createSymbol } from "../symbols.js";
import { asRequestError, call, describeFailure } from "./api.js";
import { dropdown, labelledRow, textButton } from "./controls.js";
import { boundsOf } from "./geometry.js";
import { roundOffNoise } from "./json.js";

/** Rows for the lists of shortcuts. */
export const PLAY_KEYS = [
  ["W A S D, arrows", "Walk"],
  ["Shift", "Crouch, if the level allows it"],
  ["E", "Take down, hide or leave the body, use"],
  ["Q", "Throw a noisemaker towards the pointer"],
  ["X", "Shoot the guard nearest the pointer"],
  ["Click", "Make a noise"],
  ["R", "Start again"],
];
/**
 * The direction of each movement key. Keys are named by physical position, so that they suit any keyboard layout.
 * @type {Record<string, Point | undefined>}
 */
const KEY_DIRECTIONS = {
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
const KEY_ACTIONS = { KeyE: "use", KeyQ: "throw", KeyX: "shoot" };
const ENDINGS = {
  escaped: "You got out",
  refused: "The run does not count",
  caught: "You were caught",
  late: "Time ran out",
};
/** The most real time that one frame may account for, in seconds. A stall then causes no jump. */
const MAX_FRAME_SECONDS = 0.1;
/** How long a noise or a refused command stays on the screen, in real seconds. */
const LINGER_SECONDS = 1.5;
const MAX_EVENTS = 40;

/**
 * Converts a frame into what `cones.js` draws: the scene with each guard standing where the frame has the guard, and a
 * course in which the frame's facts hold from time 0.
 * @param {Scene} scene
 * @param {Frame} frame
 * @returns {[Scene, Course]}
 */
function sceneOfFrame(scene, frame) {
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
 * The markers for a frame: the state and detection meter of each alert guard, the bodies, and the player.
 * @param {App["viewport"]} viewport
 * @param {Frame} frame
 */
function markersOf(viewport, { guards, player }) {
  const alertMarkers = guards
    .filter(([, , state, meter]) => !CALM_STATES.includes(state) || meter > 0)
    .map(([at, , state, meter]) => {
      const bar = [1, meter].map((fraction, index) =>
        svg("rect", { class: index ? "meter" : "meter-track", x: -12, y: -26, width: 24 * fraction, height: 4 }),
      );
      return createMarker(
        viewport.toMap(at),
        ...(meter > 0 ? bar : []),
        svg("text", { class: "tag state", x: 9, y: 16 }, CALM_STATES.includes(state) ? "" : state),
      );
    });
  if (!player) return alertMarkers;
  const prompt = svg("text", { class: "tag prompt", y: 26 }, player.prompt ? `E: ${player.prompt}` : "");
  const bodies = player.bodies.map((at) => createMarker(viewport.toMap(at), createSymbol("drop")));
  return [
    ...alertMarkers,
    ...bodies,
    createMarker(
      viewport.toMap(player.at),
      createSymbol("player"),
      ...(player.is_carrying ? [createSymbol("drop")] : []),
      prompt,
    ),
  ];
}

/**
 * A sentence that tells the user what to do next.
 * @param {Frame} frame
 */
function instructionOf({ player }) {
  if (!player) return "";
  const health = player.health === null ? "" : ` Health: ${formatNumber(player.health)}.`;
  if (player.is_fighting) return `You stand and fight.${health}`;
  if (player.is_carrying) return `Put the body down before you leave.${health}`;
  return `${player.errand ? `Before you leave, ${player.errand}.` : "Get to the goal."}${health}`;
}

/**
 * The verifier's verdict on a finished run, as a sentence.
 * @param {Frame} frame
 */
function verdictOf({ ending, fault }) {
  if (fault) return `By the level's rules, ${fault}.`;
  return ending === "escaped" ? "The run is a valid plan for this level." : "";
}

/**
 * A table that compares the user's run, which is the first of `routes`, with the solver's plan.
 * @param {Route[]} routes
 */
function comparisonTable(routes) {
  /** @type {[string, (route: Route) => string][]} */
  const measures = [
    ["Time", (route) => `${formatNumber(route.duration)} s`],
    ["Take-downs", (route) => String(route.takedowns.length)],
    [
      "Margin",
      ({ tightest }) => (tightest ? (tightest.margin > 0 ? `${formatNumber(tightest.margin)} s` : "seen") : "∞"),
    ],
    ["Nearness (Dist)", (route) => route.risk.dist.toFixed(4)],
    ["In line (LOS)", (route) => route.risk.los.toFixed(4)],
    ["Near misses (NM)", (route) => route.risk.nm.toFixed(4)],
  ];
  const head = html(
    "tr",
    {},
    html("td"),
    ...routes.map((route, index) => html("th", { class: index ? "theirs" : "yours" }, route.name)),
  );
  const rows = measures.map(([name, format]) =>
    html("tr", {}, html("th", {}, name), ...routes.map((route) => html("td", {}, format(route)))),
  );
  return [
    html("table", {}, head, ...rows),
    html("p", { class: "muted" }, "Lower risk is safer. Both are measured against guards who keep to their routines."),
  ];
}

/**
 * Creates the Playtest mode if `hasPlayer`, and otherwise the Hunt mode.
 * @param {App} app
 * @param {boolean} hasPlayer
 * @returns {Mode}
 */
export function createPlayMode({ store, viewport, results, cones }, hasPlayer) {
  const status = html("h3", { "data-play": "status" });
  const detail = html("p", { class: "muted" });
  const result = html("div");
  const events = html("ol", { class: "log" });
  const earshot = html("input", { type: "number", min: 0, step: "any" });
  /**
   * The codes of the keys that are down.
   * @type {Set<string>}
   */
  const heldKeys = new Set();
  /**
   * Commands that wait to be sent, one with each frame.
   * @type {{ act?: string, noise?: Point }[]}
   */
  let pendingCommands = [];
  /**
   * Aborts the current game.
   * @type {AbortController | undefined}
   */
  let gameController;
  /**
   * The scene of the current game, or undefined until the game has started.
   * @type {Scene | undefined}
   */
  let playedScene;
  let speedFactor = 1;
  let isStopping = false;
  let isActive = false;

  /**
   * Shows how the game ended, and after a playtest draws the user's run beside the solver's plan.
   * @type {(game: number, signal: AbortSignal, ending: string, verdict: string) => Promise<void>}
   */
  async function review(game, signal, ending, verdict) {
    status.textContent = ending;
    detail.textContent = verdict;
    if (!hasPlayer) return;
    const { routes } = (await call("review", { game }, signal)) ?? {};
    if (!routes) return;
    result.replaceChildren(...comparisonTable(routes));
    const drawn = routes.map((/** @type {Route} */ route, /** @type {number} */ index) =>
      svg("g", { class: index ? "theirs" : "yours" }, ...drawCourse(route, viewport.toMap)),
    );
    viewport.layers.trails.append(...drawn.reverse());
  }

  /**
   * Starts a game on the server, and runs the game loop until the game ends or is aborted.
   * @type {(scene: Scene, signal: AbortSignal) => Promise<void>}
   */
  async function play(scene, signal) {
    const { game } = (await call("play", { level: store.level, has_player: hasPlayer }, signal)) ?? {};
    let lastFrameAt = performance.now();
    let hasBegun = !hasPlayer;
    let noise = { at: /** @type {Point} */ ([0, 0]), until: 0 };
    let refusal = { text: "", until: 0 };
    while (!signal.aborted) {
      // Read the input. A playtest's clock stands still until the user first does something.
      const now = performance.now();
      const command = pendingCommands.shift();
      const directions = [...heldKeys].flatMap((code) => (KEY_DIRECTIONS[code] ? [KEY_DIRECTIONS[code]] : []));
      hasBegun ||= directions.length > 0 || command !== undefined || heldKeys.has("Space");
      const time = hasBegun ? speedFactor * Math.min(MAX_FRAME_SECONDS, (now - lastFrameAt) / 1000) : 0;
      const direction = [0, 1].map((axis) => Math.sign(directions.reduce((sum, vector) => sum + vector[axis], 0)));
      const crouch = heldKeys.has("ShiftLeft") || heldKeys.has("ShiftRight");
      // Advance the simulation.
      /** @type {Frame | undefined} */
      const frame = await call(
        "step",
        {
          game,
          time,
          way: direction,
          crouch,
          aim: viewport.pointer,
          earshot: Math.max(0, earshot.valueAsNumber || 0),
          ...command,
        },
        signal,
      );
      if (!frame) return;
      lastFrameAt = now;
      // Draw the frame and update the panel.
      if (command?.noise) noise = { at: command.noise, until: now + 1000 * LINGER_SECONDS };
      if (frame.refusal) refusal = { text: `${capitalise(frame.refusal)}.`, until: now + 1000 * LINGER_SECONDS };
      if (frame.player) viewport.reveal([frame.player.at], 0.3);
      cones.show(...sceneOfFrame(scene, frame), frame.time, true);
      viewport.layers.overlay.replaceChildren(
        ...markersOf(viewport, frame),
        now < noise.until ? createMarker(viewport.toMap(noise.at), createSymbol("noise")) : "",
      );
      events.prepend(
        ...frame.events
          .toReversed()
          .map((text) => html("li", {}, html("small", {}, `${frame.time.toFixed(1)} s `), capitalise(text))),
      );
      while (events.children.length > MAX_EVENTS) events.lastChild?.remove();
      const seen = frame.noticed > 0 ? `noticed ${pluralize(frame.noticed, "time")}` : "unnoticed";
      status.textContent = hasBegun
        ? `${frame.time.toFixed(1)} s${hasPlayer ? `, ${seen}` : ""}`
        : "Move to begin, or press Space to wait";
      detail.textContent = now < refusal.until ? refusal.text : instructionOf(frame);
      // The two routes are compared against the guards in their starting positions.
      if (frame.ending === "escaped") cones.show(scene, undefined, 0);
      const ending = frame.ending ? ENDINGS[frame.ending] : isStopping && "You stopped";
      if (ending) {
        const summary = `${ending} after ${frame.time.toFixed(1)} s${hasPlayer ? `, ${seen}` : ""}`;
        return review(game, signal, frame.ending === "refused" ? ending : summary, verdictOf(frame));
      }
      await new Promise(requestAnimationFrame);
    }
  }

  function restart() {
    gameController?.abort();
    gameController = new AbortController();
    pendingCommands = [];
    isStopping = false;
    playedScene = undefined;
    for (const part of [status, detail, result, events, viewport.layers.trails, viewport.layers.overlay])
      part.replaceChildren();
    viewport.map.focus();
    startIfReady();
  }

  /** Starts the game once the server has sent the scene for the level exactly as it is. */
  function startIfReady() {
    if (!isActive || playedScene || !gameController) return;
    const { scene, current } = results;
    status.textContent = current.failure ? "Mend the level's error first" : "Getting ready…";
    if (!scene || !results.hasCurrentScene()) return;
    playedScene = scene;
    play(scene, gameController.signal).catch(
      (error) => (detail.textContent = describeFailure(asRequestError(error).failure)),
    );
  }

  addEventListener("keyup", ({ code }) => heldKeys.delete(code));
  addEventListener("blur", () => heldKeys.clear());
  store.changed.on(() => isActive && restart());
  results.changed.on(startIfReady);
  const speedDropdown = dropdown("Speed", { 1: "1×", 2: "2×", 4: "4×", 8: "8×" }, (picked) => {
    speedFactor = Number(picked);
    viewport.map.focus();
  });
  const buttons = [
    textButton("Start again", restart),
    ...(hasPlayer ? [textButton("Stop and compare", () => (isStopping = true))] : []),
  ];
  const keys = html(
    "dl",
    { class: "keys" },
    ...PLAY_KEYS.flatMap(([keys, description]) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, description)]),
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
      speedDropdown,
      labelledRow("Noises carry", earshot, html("small", {}, "units")),
      hasPlayer ? keys : "",
      events,
    ),
    hint: () =>
      hasPlayer
        ? "Walk with W A S D or the arrows. E takes down, hides and uses."
        : "Click to make a noise, and watch the guards hunt.",
    enter() {
      const [x0, y0, x1, y1] = boundsOf(store.level);
      earshot.valueAsNumber = roundOffNoise(Math.hypot(x1 - x0, y1 - y0) / 2, 2);
      isActive = true;
      restart();
    },
    leave() {
      isActive = false;
      gameController?.abort();
    },
    press: (at) => ({
      end(_, hasMoved) {
        if (!hasMoved) pendingCommands.push({ noise: viewport.snap(at) });
      },
    }),
    key({ code, repeat, ctrlKey, metaKey }) {
      if (ctrlKey || metaKey) return false;
      heldKeys.add(code);
      if (code === "KeyR" && !repeat) restart();
      if (KEY_ACTIONS[code] && !repeat) pendingCommands.push({ act: KEY_ACTIONS[code] });
      return Boolean(KEY_DIRECTIONS[code] ?? KEY_ACTIONS[code]) || code === "KeyR";
    },
  };
}
