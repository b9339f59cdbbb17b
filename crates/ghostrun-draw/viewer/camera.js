// Zooming and panning for the map in a report. The editor has its own, in `editor/viewport.js`.

import { button, html, onDrag } from "./dom.js";

const MAX_ZOOM = 64;

/**
 * Makes `map` pan when it is dragged, and returns an element with its zoom buttons. The CSS variable `--unit` is kept
 * at the size of one screen pixel in map units, so that markers can keep their size on the screen.
 * @param {SVGSVGElement} map
 * @param {Point} size The map's width and height, in map units.
 * @param {() => Point} focus Gives the point to centre on when the user first zooms in.
 */
export function attachCamera(map, [width, height], focus) {
  // The centre of the view in map units. At zoom 1 the whole map is in view.
  let centreX = width / 2;
  let centreY = height / 2;
  let zoom = 1;
  const border = 0.025 * Math.max(width, height);
  const update = () => {
    const viewWidth = (width + 2 * border) / zoom;
    const viewHeight = (height + 2 * border) / zoom;
    centreX = Math.min(Math.max(centreX, viewWidth / 2 - border), width + border - viewWidth / 2);
    centreY = Math.min(Math.max(centreY, viewHeight / 2 - border), height + border - viewHeight / 2);
    map.setAttribute("viewBox", `${centreX - viewWidth / 2} ${centreY - viewHeight / 2} ${viewWidth} ${viewHeight}`);
    map.style.setProperty("--unit", String(1 / (map.getScreenCTM()?.a || 1)));
    map.classList.toggle("zoomed", zoom > 1);
  };
  const zoomBy = (/** @type {number} */ factor) => {
    if (zoom === 1) [centreX, centreY] = focus();
    zoom = Math.min(Math.max(zoom * factor, 1), MAX_ZOOM);
    update();
  };
  onDrag(map, (dx, dy) => {
    const scale = map.getScreenCTM()?.a || 1;
    centreX = centreX - dx / scale;
    centreY = centreY - dy / scale;
    update();
  });
  update();
  new ResizeObserver(update).observe(map);
  return html(
    "div",
    { class: "zoom" },
    button("Zoom in", "+", () => zoomBy(2)),
    button("Zoom out", "−", () => zoomBy(0.5)),
  );
}
