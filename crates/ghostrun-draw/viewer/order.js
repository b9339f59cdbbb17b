// The take-downs that every plan has, as a graph of which comes before which.

import { html, shortened, svg } from "./dom.js";

const [NODE_WIDTH, NODE_HEIGHT, COLUMN, ROW] = [104, 32, 144, 46];
const LOOSE_PER_ROW = 7;

/**
 * Each guard's column: the length of the longest chain that leads to him.
 * @param {string[]} ids
 * @param {[string, string][]} order
 */
function columnsOf(ids, order) {
  const columns = new Map(ids.map((id) => [id, 0]));
  for (let pass = 0; pass < ids.length; pass++) {
    for (const [first, second] of order) {
      columns.set(second, Math.max(columns.get(second) ?? 0, (columns.get(first) ?? 0) + 1));
    }
  }
  return columns;
}

/**
 * The corner of each guard's box. Those with no arrow fill rows below the rest.
 * @param {string[]} ids
 * @param {[string, string][]} order
 */
function placesOf(ids, order) {
  const linked = new Set(order.flat());
  /** @type {Map<string, Point>} */
  const places = new Map();
  const put = (/** @type {string} */ id, column = 0, row = 0) => places.set(id, [2 + column * COLUMN, 2 + row * ROW]);
  /** @type {number[]} */
  const heights = [0];
  for (const [id, column] of columnsOf([...linked], order)) {
    put(id, column, heights[column] ?? 0);
    heights[column] = (heights[column] ?? 0) + 1;
  }
  const [loose, firstRow] = [ids.filter((id) => !linked.has(id)), Math.max(...heights)];
  loose.forEach((id, index) => put(id, index % LOOSE_PER_ROW, firstRow + Math.floor(index / LOOSE_PER_ROW)));
  return places;
}

/** @param {Analysis} analysis */
export function createOrder({ surely_required: sure, perhaps_required: perhaps, takedown_order: order }) {
  const ids = [...sure, ...perhaps];
  if (ids.length === 0)
    return html("p", { class: "muted" }, "No one guard has to go down, so there is no order to keep.");
  const places = placesOf(ids, order);
  const arrows = order.map((pair) => {
    const [[ax, ay], [bx, by]] = pair.map((id) => places.get(id) ?? [0, 0]);
    const [x0, y0, x1, y1] = [ax + NODE_WIDTH, ay + NODE_HEIGHT / 2, bx - 2, by + NODE_HEIGHT / 2];
    return svg("path", {
      class: "arrow",
      d: `M${x0},${y0}C${x0 + 20},${y0} ${x1 - 26},${y1} ${x1},${y1}m-7,-5l7,5l-7,5`,
    });
  });
  const nodes = [...places].map(([id, [x, y]]) =>
    svg(
      "g",
      { class: perhaps.includes(id) ? "node perhaps" : "node" },
      svg("title", {}, id),
      svg("rect", { x, y, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 8 }),
      svg("text", { x: x + NODE_WIDTH / 2, y: y + 21 }, shortened(id, 11)),
    ),
  );
  const words =
    order.map(([first, second]) => `${first} before ${second}`).join(", ") || `No order is proved: ${ids.join(", ")}`;
  const [right, bottom] = [0, 1].map((axis) => Math.max(...[...places.values()].map((place) => place[axis])));
  const size = { width: right + NODE_WIDTH + 2, height: bottom + NODE_HEIGHT + 2 };
  const meaning =
    order.length > 0
      ? "An arrow means that one goes down before the other in every plan."
      : "These go down in every plan, in no order that is proved.";
  const note = `${meaning}${perhaps.length > 0 ? " A dashed guard goes down in every plan found, but that is not proved." : ""}`;
  const graph = svg("svg", { ...size, role: "img", "aria-label": words }, ...arrows, ...nodes);
  return html("div", {}, html("p", { class: "muted" }, note), html("div", { class: "order", tabindex: 0 }, graph));
}
