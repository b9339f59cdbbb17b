// Zooming and panning the map.

import { button, html, onDrag } from "./dom.js";

const MOST_ZOOM = 64;

/**
 * Returns the buttons. `--unit` is kept at the size of a pixel, so that symbols keep theirs.
 * @param {SVGSVGElement} map
 * @param {Point} size
 * @param {() => Point} focus What zooming in closes in on.
 */
export function attachCamera(map, [width, height], focus) {
  let [x, y, zoom] = [width / 2, height / 2, 1];
  const border = 0.025 * Math.max(width, height);
  const update = () => {
    const [w, h] = [(width + 2 * border) / zoom, (height + 2 * border) / zoom];
    x = Math.min(Math.max(x, w / 2 - border), width + border - w / 2);
    y = Math.min(Math.max(y, h / 2 - border), height + border - h / 2);
    map.setAttribute("viewBox", `${x - w / 2} ${y - h / 2} ${w} ${h}`);
    map.style.setProperty("--unit", String(1 / (map.getScreenCTM()?.a || 1)));
    map.classList.toggle("zoomed", zoom > 1);
  };
  const zoomBy = (/** @type {number} */ factor) => {
    if (zoom === 1) [x, y] = focus();
    zoom = Math.min(Math.max(zoom * factor, 1), MOST_ZOOM);
    update();
  };
  onDrag(map, (dx, dy) => {
    const scale = map.getScreenCTM()?.a || 1;
    [x, y] = [x - dx / scale, y - dy / scale];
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
