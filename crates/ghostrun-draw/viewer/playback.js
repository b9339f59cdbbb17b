// The playback controls: the play button, the scrubber, and a button above the scrubber for each event of the route.

import { button, html, populate, svg } from "./dom.js";
import { formatNumber } from "./format.js";
import { endTimeOf, marksOf } from "./motion.js";
import { createSymbol } from "./symbols.js";

const SCRUBBER_STEPS = 500;
// Playback is slowed down or sped up so that it takes between these many seconds.
const MIN_PLAY_SECONDS = 4;
const MAX_PLAY_SECONDS = 20;

/**
 * Builds the controls.
 * @param {{ duration: number }} scene
 * @param {(time: number) => void} seek Shows a time in the whole page. It must call this component's `showTime` too.
 * @returns {TimedView<Course>}
 */
export function createPlayback(scene, seek) {
  let now = 0;
  let end = 1;
  /** The id of the pending animation frame, or 0 while paused. */
  let frameRequest = 0;
  const scrubber = html("input", { type: "range", min: 0, max: SCRUBBER_STEPS, value: 0, "aria-label": "Time" });
  const marks = html("div", { class: "marks" });
  const clock = html("span", { class: "clock" });
  const playButton = button("Play", "Play", () => (frameRequest ? pause() : start()));
  const setCaption = (/** @type {string} */ word) =>
    populate(playButton, { "aria-label": word, title: word }).replaceChildren(word);

  function pause() {
    cancelAnimationFrame(frameRequest);
    frameRequest = 0;
    setCaption("Play");
  }

  function start() {
    const startTime = now >= end ? 0 : now;
    const startedAt = performance.now();
    const speed = end / Math.min(Math.max(end, MIN_PLAY_SECONDS), MAX_PLAY_SECONDS);
    const advance = () => {
      frameRequest = requestAnimationFrame(advance);
      seek(Math.min(end, startTime + (speed * (performance.now() - startedAt)) / 1000));
      if (now >= end) pause();
    };
    setCaption("Pause");
    advance();
  }

  const jump = (/** @type {number} */ time) => {
    pause();
    seek(time);
  };
  scrubber.addEventListener("input", () => jump((end * scrubber.valueAsNumber) / SCRUBBER_STEPS));
  return {
    element: html("div", { class: "timeline playback" }, playButton, html("div", {}, marks, scrubber), clock),
    showRoute(route) {
      pause();
      end = endTimeOf(scene, route);
      const buttons = marksOf(route).map(({ kind, t, label }) => {
        const mark = button(`${formatNumber(t)} s: ${label}`, "", () => jump(t));
        mark.style.left = `${(100 * t) / end}%`;
        return populate(mark, {}, [svg("svg", { viewBox: "-10 -10 20 20" }, createSymbol(kind))]);
      });
      marks.replaceChildren(...buttons);
    },
    showTime(time) {
      now = time;
      scrubber.valueAsNumber = (SCRUBBER_STEPS * time) / end;
      clock.textContent = `${formatNumber(time)} / ${formatNumber(end)} s`;
      scrubber.setAttribute("aria-valuetext", `${formatNumber(time)} seconds`);
    },
  };
}
