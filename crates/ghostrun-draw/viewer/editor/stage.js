// The map's sheet: its layers, panning and zooming, the grid, and the pointer.

import { button, fill, html, pathOf, svg } from "../dom.js";
import { MAP_SIDE, patterns } from "../map.js";
import { signal } from "./desk.js";
import { boundsOf, boxOf, cornersOf, distance, roundNumber } from "./geometry.js";
import { tidy } from "./json.js";

const LAYERS = /** @type {const} */ ([
  "floor",
  "cells",
  "under",
  "cones",
  "shapes",
  "props",
  "patrols",
  "course",
  "trails",
  "pins",
  "figures",
  "marks",
  "overlay",
  "handles",
]);
/** In pixels. */
const [LEAST_GRID, LEAST_DRAG, BORDER] = [9, 4, 36];
/** Pixels to the longer side of the level. */
const [LEAST_ZOOM, MOST_ZOOM] = [100, 500_000];
/** Milliseconds. */
const REST = 120;

/** @param {App["desk"]} desk */
export function createStage(desk) {
  const layers = /** @type {Record<(typeof LAYERS)[number], SVGGElement>} */ (
    Object.fromEntries(LAYERS.map((name) => [name, svg("g", { "data-layer": name })]))
  );
  const map = svg(
    "svg",
    { class: "map sheet", tabindex: 0, role: "application", "aria-label": "The level from above" },
    patterns(),
    ...Object.values(layers),
  );
  const canvas = html("canvas", { class: "sheet off" });
  const [floor, grid, readout] = [
    svg("path", { class: "floor" }),
    svg("path", { class: "grid" }),
    html("output", { class: "readout", "aria-live": "off" }),
  ];
  const edge = svg("path");
  layers.floor.append(floor, grid, svg("clipPath", { id: "bounds" }, edge));
  layers.cones.setAttribute("clip-path", "url(#bounds)");
  /** The level's point that is the drawing's origin, and the drawing's units to one of the level's. */
  let frame = { x: 0, y: 0, scale: 1 };
  let [centre, size] = /** @type {Point[]} */ ([
    [0, 0],
    [800, 600],
  ]);
  let isFitted = true;

  /** The view that is drawn, and the timer for drawing the next. */
  let drawn = { centre, pixel: 1, timer: 0 };
  const shift = (/** @type {string} */ transform) => [map, canvas].forEach((it) => (it.style.transform = transform));

  /** A large level takes too long to draw in each frame, so its picture is moved until the view rests. */
  function glide() {
    if (!map.classList.contains("crowd")) return update();
    const [x, y] = [0, 1].map((axis) => (drawn.centre[axis] - centre[axis]) / stage.pixel);
    shift(`translate(${x}px, ${-y}px) scale(${drawn.pixel / stage.pixel})`);
    clearTimeout(drawn.timer);
    drawn.timer = setTimeout(update, REST);
  }

  function update() {
    clearTimeout(drawn.timer);
    drawn = { centre, pixel: stage.pixel, timer: 0 };
    shift("");
    const [[x, y], unit] = [stage.place(centre), stage.pixel * frame.scale];
    map.setAttribute(
      "viewBox",
      [x - (size[0] * unit) / 2, y - (size[1] * unit) / 2, size[0] * unit, size[1] * unit].join(" "),
    );
    if (map.style.getPropertyValue("--unit") !== String(unit)) map.style.setProperty("--unit", String(unit));
    map.classList.toggle("zoomed", unit < 0.4);
    drawFloor();
    stage.viewed.emit();
  }

  function drawFloor() {
    const [bounds, view, step] = [boundsOf(desk.level), stage.view(), 2 * stage.step()];
    const [x0, y0, x1, y1] = bounds.map((it, index) => (index < 2 ? Math.max : Math.min)(it, view[index]));
    const ticks = (/** @type {number} */ from, /** @type {number} */ to) =>
      Array.from(
        { length: Math.max(0, Math.floor(to / step) - Math.ceil(from / step) + 1) },
        (_, index) => (Math.ceil(from / step) + index) * step,
      );
    const lines = [
      ...ticks(x0, x1).map((x) => [
        [x, y0],
        [x, y1],
      ]),
      ...ticks(y0, y1).map((y) => [
        [x0, y],
        [x1, y],
      ]),
    ];
    const d = stage.trace([cornersOf(bounds)], "Z");
    if (d !== floor.getAttribute("d")) for (const part of [floor, edge]) fill(part, { d });
    fill(grid, { d: stage.snaps && x0 < x1 && y0 < y1 ? stage.trace(/** @type {Point[][]} */ (lines)) : "" });
  }

  /** @type {(event: MouseEvent) => Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = stage.element.getBoundingClientRect();
    return [
      centre[0] + (clientX - left - size[0] / 2) * stage.pixel,
      centre[1] - (clientY - top - size[1] / 2) * stage.pixel,
    ];
  };

  const stage = {
    layers,
    map,
    canvas,
    element: html("div", { class: "board" }, map, canvas, readout),
    /** The size of one in the level's units. */
    pixel: 1,
    snaps: true,
    isSpaceDown: false,
    /** @type {() => boolean} */
    isPressed: () => drag !== undefined,
    /** @type {Point | undefined} */
    pointer: undefined,
    /** @type {Mode | undefined} */
    mode: undefined,
    /** All that is drawn must be drawn again. */
    reframed: signal(),
    viewed: signal(),
    update,
    /** @type {(point: Point) => Point} */
    place: ([x, y]) => [(x - frame.x) * frame.scale, (frame.y - y) * frame.scale],
    /** @type {(lines: Point[][], end?: "Z" | "") => string} */
    trace: (lines, end) =>
      pathOf(
        lines.filter((line) => line.length > 0).map((line) => line.map(stage.place)),
        end,
      ),
    /** @type {(at: Point, radius: number, kind: string) => SVGElement} */
    circle(at, radius, kind) {
      const [cx, cy] = stage.place(at);
      return svg("circle", { class: kind, cx, cy, r: radius * frame.scale });
    },
    /** Clears the canvas over the map, for painting on in the level's units. */
    brush() {
      const [scale, brush] = [devicePixelRatio / drawn.pixel, canvas.getContext("2d")];
      [canvas.width, canvas.height] = size.map((it) => it * devicePixelRatio);
      const [x, y] = drawn.centre.map((it) => it * scale);
      brush?.setTransform(scale, 0, 0, -scale, canvas.width / 2 - x, canvas.height / 2 + y);
      return brush;
    },
    /** @type {() => Box} */
    view() {
      const [[x, y], [dx, dy]] = [centre, size.map((it) => (it * stage.pixel) / 2)];
      return [x - dx, y - dy, x + dx, y + dy];
    },
    /** @type {() => number} */
    step: () => roundNumber(LEAST_GRID * stage.pixel, [1, 2.5, 5, 10]),
    /**
     * To the grid, or if that is off or Alt is held to no more digits than the screen shows.
     * @type {(value: number, event?: { altKey: boolean }) => number}
     */
    snapped(value, event) {
      const step = stage.snaps && !event?.altKey ? stage.step() : 10 ** Math.floor(Math.log10(stage.pixel));
      return tidy(Math.round(value / step) * step);
    },
    /** @type {(at: Point, event?: { altKey: boolean }) => Point} */
    snap: ([x, y], event) => [stage.snapped(x, event), stage.snapped(y, event)],
    fit() {
      const [x0, y0, x1, y1] = boundsOf(desk.level);
      const next = { x: x0, y: y1, scale: MAP_SIDE / Math.max(x1 - x0, y1 - y0) };
      const isNew = JSON.stringify(next) !== JSON.stringify(frame);
      [frame, centre, isFitted] = [next, [(x0 + x1) / 2, (y0 + y1) / 2], true];
      stage.pixel = Math.max(...[x1 - x0, y1 - y0].map((side, axis) => side / Math.max(50, size[axis] - 2 * BORDER)));
      if (isNew) stage.reframed.emit();
      update();
    },
    /** @type {(factor: number, about?: Point) => void} */
    zoom(factor, about = centre) {
      const side = MAP_SIDE / frame.scale;
      const pixel = Math.min(side / LEAST_ZOOM, Math.max(side / MOST_ZOOM, stage.pixel / factor));
      const [x, y] = about.map((it, axis) => it + ((centre[axis] - it) * pixel) / stage.pixel);
      [centre, stage.pixel, isFitted] = [[x, y], pixel, false];
      glide();
    },
    /**
     * Pans no more than is needed to have the middle of `points` this `share` of the view from its edges.
     * @type {(points: Point[], share?: number) => void}
     */
    reveal(points, share = 0.1) {
      const box = boxOf(points);
      const [x, y] = [0, 1].map((axis) => {
        const [at, slack] = [(box[axis] + box[axis + 2]) / 2, (0.5 - share) * size[axis] * stage.pixel];
        return Math.min(at + slack, Math.max(at - slack, centre[axis]));
      });
      if (isFitted || points.length === 0 || distance([x, y], centre) === 0) return;
      centre = [x, y];
      update();
    },
  };

  /** @type {{ gesture: Gesture, from: Point, hasMoved: boolean } | undefined} */
  let drag;
  /** @type {(grabbed: Point) => Gesture} */
  const pan = (grabbed) => ({
    move(at) {
      [centre, isFitted] = [[centre[0] + grabbed[0] - at[0], centre[1] + grabbed[1] - at[1]], false];
      glide();
    },
  });
  map.addEventListener("pointerdown", (event) => {
    if (drag) return;
    map.focus();
    map.setPointerCapture(event.pointerId);
    const at = pointOf(event);
    const own = event.button === 0 && !stage.isSpaceDown ? stage.mode?.press?.(at, event) : undefined;
    drag = { gesture: own ?? pan(at), from: [event.clientX, event.clientY], hasMoved: false };
  });
  map.addEventListener("pointermove", (event) => {
    const at = (stage.pointer = pointOf(event));
    readout.textContent = stage.snap(at, event).join(", ");
    if (!drag) return stage.mode?.hover?.(at, event);
    drag.hasMoved ||= distance(drag.from, [event.clientX, event.clientY]) >= LEAST_DRAG;
    if (drag.hasMoved) drag.gesture.move?.(at, event);
  });
  // It follows a release and a cancellation alike.
  map.addEventListener("lostpointercapture", (event) => {
    const ended = drag;
    drag = undefined;
    ended?.gesture.end?.(stage.pointer ?? pointOf(event), ended.hasMoved);
  });
  map.addEventListener("pointerleave", () => void ([stage.pointer, readout.textContent] = [undefined, ""]));
  map.addEventListener("dblclick", (event) => stage.mode?.doubleClick?.(pointOf(event)));
  map.addEventListener("contextmenu", (event) => event.preventDefault());
  map.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch comes as a wheel with Ctrl, in much smaller steps.
      const turn = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      stage.zoom(Math.exp(-Math.max(-200, Math.min(200, turn)) / 400), pointOf(event));
    },
    { passive: false },
  );
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === 0) return;
    size = [contentRect.width, contentRect.height];
    (isFitted ? stage.fit : update)();
  }).observe(stage.element);
  let bounds = desk.level.bounds;
  desk.changed.on(() => {
    if (bounds === desk.level.bounds) return;
    bounds = desk.level.bounds;
    if (isFitted && !drag) stage.fit();
    else drawFloor();
  });
  const buttons = [
    button("Zoom in (+)", "+", () => stage.zoom(1.5)),
    button("Zoom out (−)", "−", () => stage.zoom(1 / 1.5)),
    button("Fit the whole level (F)", "Fit", stage.fit),
  ];
  stage.element.append(html("div", { class: "zoom" }, ...buttons));
  return stage;
}
