// The play button, the scrubber and the marks of actions.

import { button, fill, html, rough, svg } from "./dom.js";
import { symbolOf } from "./map.js";
import { endOf, marksOf } from "./motion.js";

const SCRUBBER_STEPS = 500;
/** However long a route is, playing it takes between this many seconds. */
const [SHORTEST_PLAY, LONGEST_PLAY] = [4, 20];

/**
 * @param {{ duration: number }} scene
 * @param {(time: number) => void} seek
 * @returns {Part<Course>}
 */
export function createPlayback(scene, seek) {
  let [now, end, frame] = [0, 1, 0];
  const scrubber = html("input", { type: "range", min: 0, max: SCRUBBER_STEPS, value: 0, "aria-label": "Time" });
  const [marks, clock] = [html("div", { class: "marks" }), html("span", { class: "clock" })];
  const play = button("Play", "Play", () => (frame ? pause() : start()));
  const label = (/** @type {string} */ word) => fill(play, { "aria-label": word, title: word }).replaceChildren(word);

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    label("Play");
  }

  function start() {
    const [from, began] = [now >= end ? 0 : now, performance.now()];
    const pace = end / Math.min(Math.max(end, SHORTEST_PLAY), LONGEST_PLAY);
    const advance = () => {
      frame = requestAnimationFrame(advance);
      seek(Math.min(end, from + (pace * (performance.now() - began)) / 1000));
      if (now >= end) pause();
    };
    label("Pause");
    advance();
  }

  const jump = (/** @type {number} */ time) => {
    pause();
    seek(time);
  };
  scrubber.addEventListener("input", () => jump((end * scrubber.valueAsNumber) / SCRUBBER_STEPS));
  return {
    element: html("div", { class: "timeline playback" }, play, html("div", {}, marks, scrubber), clock),
    showRoute(route) {
      pause();
      end = endOf(scene, route);
      const buttons = marksOf(route).map(({ kind, t, label }) => {
        const mark = button(`${rough(t)} s: ${label}`, "", () => jump(t));
        mark.style.left = `${(100 * t) / end}%`;
        return fill(mark, {}, [svg("svg", { viewBox: "-10 -10 20 20" }, symbolOf(kind))]);
      });
      marks.replaceChildren(...buttons);
    },
    showTime(time) {
      now = time;
      scrubber.valueAsNumber = (SCRUBBER_STEPS * time) / end;
      clock.textContent = `${rough(time)} / ${rough(end)} s`;
      scrubber.setAttribute("aria-valuetext", `${rough(time)} seconds`);
    },
  };
}
