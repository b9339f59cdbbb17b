// The editor's viewport: the SVG map with its layers, panning and zooming, the grid, and pointer input.
//
// There are three coordinate systems. Level coordinates are the file's, with y up. Map units are the SVG's, with y down
// and the level's longer side `MAP_SIDE` long when it is fitted. Pixels are the screen's.

import { button, html, populate, svg, toPathData } from "../dom.js";
import { MAP_SIDE } from "../map.js";
import { createFillPatterns } from "../symbols.js";
import { boundingBox, boundsOf, cornersOf, distance, niceCeiling } from "./geometry.js";
import { roundOffNoise } from "./json.js";
import { createSignal } from "./signal.js";

/** The SVG groups that other modules draw in, from the bottom to the top. */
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
/** The smallest snapping step, in pixels. */
const MIN_GRID_PIXELS = 9;
/** How far the pointer must move for a press to count as a drag, in pixels. */
const MIN_DRAG_PIXELS = 4;
/** The space around the level when it is fitted to the view, in pixels. */
const BORDER_PIXELS = 36;
// The limits of zooming, as the length of the level's longer side in pixels.
const MIN_ZOOM = 100;
const MAX_ZOOM = 500_000;
/** How long the view of a crowded level must rest before it is drawn again, in milliseconds. */
const REDRAW_DELAY_MS = 120;

/** @param {App["store"]} store */
export function createViewport(store) {
  const layers = /** @type {Record<(typeof LAYERS)[number], SVGGElement>} */ (
    Object.fromEntries(LAYERS.map((name) => [name, svg("g", { "data-layer": name })]))
  );
  const map = svg(
    "svg",
    { class: "map surface", tabindex: 0, role: "application", "aria-label": "The level from above" },
    createFillPatterns(),
    ...Object.values(layers),
  );
  const canvas = html("canvas", { class: "surface off" });
  const floor = svg("path", { class: "floor" });
  const grid = svg("path", { class: "grid" });
  const readout = html("output", { class: "readout", "aria-live": "off" });
  const clipOutline = svg("path");
  layers.floor.append(floor, grid, svg("clipPath", { id: "bounds" }, clipOutline));
  layers.cones.setAttribute("clip-path", "url(#bounds)");
  /** The transform to map units: the level point at the map's origin, and the map units per level unit. */
  let mapTransform = { x: 0, y: 0, scale: 1 };
  /** @type {Point} The centre of the view, in level coordinates. */
  let centre = [0, 0];
  /** @type {Point} The view's width and height, in pixels. */
  let size = [800, 600];
  /** Whether the view shows the whole level. If so, it is fitted again when the window or the bounds change. */
  let isFitted = true;

  /** The view as it was last drawn, and the timer for the next drawing. */
  let drawn = { centre, pixel: 1, timer: 0 };
  const setCssTransform = (/** @type {string} */ transform) =>
    [map, canvas].forEach((element) => (element.style.transform = transform));

  /**
   * Shows a pan or a zoom. A crowded level takes too long to draw in each frame, so its last picture is moved with a
   * CSS transform until the view rests.
   */
  function showViewChange() {
    if (!map.classList.contains("crowd")) return update();
    const [x, y] = [0, 1].map((axis) => (drawn.centre[axis] - centre[axis]) / viewport.pixel);
    setCssTransform(`translate(${x}px, ${-y}px) scale(${drawn.pixel / viewport.pixel})`);
    clearTimeout(drawn.timer);
    drawn.timer = setTimeout(update, REDRAW_DELAY_MS);
  }

  /** Draws the current view, and tells the listeners. */
  function update() {
    clearTimeout(drawn.timer);
    drawn = { centre, pixel: viewport.pixel, timer: 0 };
    setCssTransform("");
    const [x, y] = viewport.toMap(centre);
    const unit = viewport.pixel * mapTransform.scale;
    map.setAttribute(
      "viewBox",
      [x - (size[0] * unit) / 2, y - (size[1] * unit) / 2, size[0] * unit, size[1] * unit].join(" "),
    );
    if (map.style.getPropertyValue("--unit") !== String(unit)) map.style.setProperty("--unit", String(unit));
    map.classList.toggle("zoomed", unit < 0.4);
    drawFloor();
    viewport.viewChanged.emit();
  }

  /** Draws the level's floor, and the grid lines that are in view, at every second snapping step. */
  function drawFloor() {
    const bounds = boundsOf(store.level);
    const view = viewport.view();
    const step = 2 * viewport.step();
    const [x0, y0, x1, y1] = bounds.map((edge, index) => (index < 2 ? Math.max : Math.min)(edge, view[index]));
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
    const d = viewport.pathData([cornersOf(bounds)], "Z");
    if (d !== floor.getAttribute("d")) for (const part of [floor, clipOutline]) populate(part, { d });
    populate(grid, {
      d: viewport.isSnapping && x0 < x1 && y0 < y1 ? viewport.pathData(/** @type {Point[][]} */ (lines)) : "",
    });
  }

  /**
   * The pointer's position, in level coordinates.
   * @type {(event: MouseEvent) => Point}
   */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = viewport.element.getBoundingClientRect();
    return [
      centre[0] + (clientX - left - size[0] / 2) * viewport.pixel,
      centre[1] - (clientY - top - size[1] / 2) * viewport.pixel,
    ];
  };

  const viewport = {
    layers,
    map,
    canvas,
    element: html("div", { class: "viewport" }, map, canvas, readout),
    /** The size of a screen pixel, in the level's units. */
    pixel: 1,
    isSnapping: true,
    isSpaceDown: false,
    /** @type {() => boolean} */
    isPressed: () => drag !== undefined,
    /**
     * The pointer's position in level coordinates, or undefined while the pointer is off the map.
     * @type {Point | undefined}
     */
    pointer: undefined,
    /** @type {Mode | undefined} */
    mode: undefined,
    /** Emitted when the transform to map units changes. Everything on the map must then be drawn again. */
    transformChanged: createSignal(),
    /** Emitted after a pan, a zoom or a resize. */
    viewChanged: createSignal(),
    update,
    /**
     * Converts level coordinates to map units.
     * @type {(point: Point) => Point}
     */
    toMap: ([x, y]) => [(x - mapTransform.x) * mapTransform.scale, (mapTransform.y - y) * mapTransform.scale],
    /**
     * The SVG path data for polylines in level coordinates. "Z" closes each one.
     * @type {(lines: Point[][], end?: "Z" | "") => string}
     */
    pathData: (lines, end) =>
      toPathData(
        lines.filter((line) => line.length > 0).map((line) => line.map(viewport.toMap)),
        end,
      ),
    /**
     * An SVG circle from a centre and a radius in the level's units, with a CSS class.
     * @type {(at: Point, radius: number, className: string) => SVGElement}
     */
    circle(at, radius, className) {
      const [cx, cy] = viewport.toMap(at);
      return svg("circle", { class: className, cx, cy, r: radius * mapTransform.scale });
    },
    /** Clears the canvas over the map, and returns its context, set up for painting in level coordinates. */
    canvasContext() {
      const scale = devicePixelRatio / drawn.pixel;
      const context = canvas.getContext("2d");
      [canvas.width, canvas.height] = size.map((length) => length * devicePixelRatio);
      const [x, y] = drawn.centre.map((coordinate) => coordinate * scale);
      context?.setTransform(scale, 0, 0, -scale, canvas.width / 2 - x, canvas.height / 2 + y);
      return context;
    },
    /**
     * The part of the level that is in view.
     * @type {() => Box}
     */
    view() {
      const [x, y] = centre;
      const [dx, dy] = size.map((length) => (length * viewport.pixel) / 2);
      return [x - dx, y - dy, x + dx, y + dy];
    },
    /**
     * The snapping step in the level's units, which follows the zoom.
     * @type {() => number}
     */
    step: () => niceCeiling(MIN_GRID_PIXELS * viewport.pixel, [1, 2.5, 5, 10]),
    /**
     * Rounds a length to the snapping step. If snapping is off or Alt is held, it rounds to the precision of a pixel.
     * @type {(value: number, event?: { altKey: boolean }) => number}
     */
    snapLength(value, event) {
      const step =
        viewport.isSnapping && !event?.altKey ? viewport.step() : 10 ** Math.floor(Math.log10(viewport.pixel));
      return roundOffNoise(Math.round(value / step) * step);
    },
    /** @type {(at: Point, event?: { altKey: boolean }) => Point} */
    snap: ([x, y], event) => [viewport.snapLength(x, event), viewport.snapLength(y, event)],
    /** Shows the whole level. */
    fit() {
      const [x0, y0, x1, y1] = boundsOf(store.level);
      const next = { x: x0, y: y1, scale: MAP_SIDE / Math.max(x1 - x0, y1 - y0) };
      const isNew = JSON.stringify(next) !== JSON.stringify(mapTransform);
      mapTransform = next;
      centre = [(x0 + x1) / 2, (y0 + y1) / 2];
      isFitted = true;
      viewport.pixel = Math.max(
        ...[x1 - x0, y1 - y0].map((side, axis) => side / Math.max(50, size[axis] - 2 * BORDER_PIXELS)),
      );
      if (isNew) viewport.transformChanged.emit();
      update();
    },
    /**
     * Zooms in by `factor`, keeping the level point `about` still on the screen.
     * @type {(factor: number, about?: Point) => void}
     */
    zoom(factor, about = centre) {
      const side = MAP_SIDE / mapTransform.scale;
      const pixel = Math.min(side / MIN_ZOOM, Math.max(side / MAX_ZOOM, viewport.pixel / factor));
      const [x, y] = about.map(
        (coordinate, axis) => coordinate + ((centre[axis] - coordinate) * pixel) / viewport.pixel,
      );
      centre = [x, y];
      viewport.pixel = pixel;
      isFitted = false;
      showViewChange();
    },
    /**
     * Pans as little as is needed to bring the centre of `points` at least `margin` from the view's edges, as a
     * fraction of the view's size.
     * @type {(points: Point[], margin?: number) => void}
     */
    reveal(points, margin = 0.1) {
      const box = boundingBox(points);
      const [x, y] = [0, 1].map((axis) => {
        const at = (box[axis] + box[axis + 2]) / 2;
        const slack = (0.5 - margin) * size[axis] * viewport.pixel;
        return Math.min(at + slack, Math.max(at - slack, centre[axis]));
      });
      if (isFitted || points.length === 0 || distance([x, y], centre) === 0) return;
      centre = [x, y];
      update();
    },
  };

  /**
   * The press that is under way. `from` is where it began, in pixels.
   * @type {{ gesture: Gesture, from: Point, hasMoved: boolean } | undefined}
   */
  let drag;
  /**
   * The gesture that keeps the level point `grabbed` under the pointer.
   * @type {(grabbed: Point) => Gesture}
   */
  const pan = (grabbed) => ({
    move(at) {
      centre = [centre[0] + grabbed[0] - at[0], centre[1] + grabbed[1] - at[1]];
      isFitted = false;
      showViewChange();
    },
  });
  map.addEventListener("pointerdown", (event) => {
    if (drag) return;
    map.focus();
    map.setPointerCapture(event.pointerId);
    const at = pointOf(event);
    const modeGesture = event.button === 0 && !viewport.isSpaceDown ? viewport.mode?.press?.(at, event) : undefined;
    drag = { gesture: modeGesture ?? pan(at), from: [event.clientX, event.clientY], hasMoved: false };
  });
  map.addEventListener("pointermove", (event) => {
    const at = (viewport.pointer = pointOf(event));
    readout.textContent = viewport.snap(at, event).join(", ");
    if (!drag) return viewport.mode?.hover?.(at, event);
    drag.hasMoved ||= distance(drag.from, [event.clientX, event.clientY]) >= MIN_DRAG_PIXELS;
    if (drag.hasMoved) drag.gesture.move?.(at, event);
  });
  // This event follows both a release and a cancellation.
  map.addEventListener("lostpointercapture", (event) => {
    const ended = drag;
    drag = undefined;
    ended?.gesture.end?.(viewport.pointer ?? pointOf(event), ended.hasMoved);
  });
  map.addEventListener("pointerleave", () => {
    viewport.pointer = undefined;
    readout.textContent = "";
  });
  map.addEventListener("dblclick", (event) => viewport.mode?.doubleClick?.(pointOf(event)));
  map.addEventListener("contextmenu", (event) => event.preventDefault());
  map.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A trackpad pinch arrives as a wheel event with Ctrl, in much smaller steps.
      const scrollPixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      viewport.zoom(Math.exp(-Math.max(-200, Math.min(200, scrollPixels)) / 400), pointOf(event));
    },
    { passive: false },
  );
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === 0) return;
    size = [contentRect.width, contentRect.height];
    (isFitted ? viewport.fit : update)();
  }).observe(viewport.element);
  let bounds = store.level.bounds;
  store.changed.on(() => {
    if (bounds === store.level.bounds) return;
    bounds = store.level.bounds;
    if (isFitted && !drag) viewport.fit();
    else drawFloor();
  });
  const buttons = [
    button("Zoom in (+)", "+", () => viewport.zoom(1.5)),
    button("Zoom out (−)", "−", () => viewport.zoom(1 / 1.5)),
    button("Fit the whole level (F)", "Fit", viewport.fit),
  ];
  viewport.element.append(html("div", { class: "zoom" }, ...buttons));
  return viewport;
}
