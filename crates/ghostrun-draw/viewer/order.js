// Draws the take-down order: the guards that every plan takes down, as a graph whose arrows say which guard goes down
// before which.

import { html, svg } from "./dom.js";
import { truncate } from "./format.js";

// The size of a guard's box, and the spacing of the boxes, in pixels.
const NODE_WIDTH = 104;
const NODE_HEIGHT = 32;
const COLUMN_PITCH = 144;
const ROW_PITCH = 46;
const UNLINKED_PER_ROW = 7;

/**
 * Each guard's column, by longest-path layering: the length of the longest chain of arrows that leads to the guard.
 * @param {string[]} ids
 * @param {[string, string][]} order Pairs of guard ids, of which the first goes down before the second.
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
 * The top left corner of each guard's box, in pixels. Guards with no arrow fill rows below the others.
 * @param {string[]} ids
 * @param {[string, string][]} order
 */
function layOutNodes(ids, order) {
  const linked = new Set(order.flat());
  /** @type {Map<string, Point>} */
  const positions = new Map();
  const put = (/** @type {string} */ id, column = 0, row = 0) =>
    positions.set(id, [2 + column * COLUMN_PITCH, 2 + row * ROW_PITCH]);
  // The number of boxes in each column so far.
  /** @type {number[]} */
  const heights = [0];
  for (const [id, column] of columnsOf([...linked], order)) {
    put(id, column, heights[column] ?? 0);
    heights[column] = (heights[column] ?? 0) + 1;
  }
  const unlinked = ids.filter((id) => !linked.has(id));
  const firstRow = Math.max(...heights);
  unlinked.forEach((id, index) => put(id, index % UNLINKED_PER_ROW, firstRow + Math.floor(index / UNLINKED_PER_ROW)));
  return positions;
}

/**
 * The graph with a caption, or only a sentence if no guard must go down.
 * @param {Analysis} analysis
 */
export function createTakedownGraph({
  surely_required: provedIds,
  perhaps_required: unprovedIds,
  takedown_order: order,
}) {
  const ids = [...provedIds, ...unprovedIds];
  if (ids.length === 0)
    return html("p", { class: "muted" }, "No one guard has to go down, so there is no order to keep.");
  const positions = layOutNodes(ids, order);
  const arrows = order.map((pair) => {
    const [[ax, ay], [bx, by]] = pair.map((id) => positions.get(id) ?? [0, 0]);
    const x0 = ax + NODE_WIDTH;
    const y0 = ay + NODE_HEIGHT / 2;
    const x1 = bx - 2;
    const y1 = by + NODE_HEIGHT / 2;
    return svg("path", {
      class: "arrow",
      d: `M${x0},${y0}C${x0 + 20},${y0} ${x1 - 26},${y1} ${x1},${y1}m-7,-5l7,5l-7,5`,
    });
  });
  const nodes = [...positions].map(([id, [x, y]]) =>
    svg(
      "g",
      { class: unprovedIds.includes(id) ? "node perhaps" : "node" },
      svg("title", {}, id),
      svg("rect", { x, y, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 8 }),
      svg("text", { x: x + NODE_WIDTH / 2, y: y + 21 }, truncate(id, 11)),
    ),
  );
  const description =
    order.map(([first, second]) => `${first} before ${second}`).join(", ") || `No order is proved: ${ids.join(", ")}`;
  const [right, bottom] = [0, 1].map((axis) => Math.max(...[...positions.values()].map((position) => position[axis])));
  const size = { width: right + NODE_WIDTH + 2, height: bottom + NODE_HEIGHT + 2 };
  const meaning =
    order.length > 0
      ? "An arrow means that one goes down before the other in every plan."
      : "These go down in every plan, in no order that is proved.";
  const note = `${meaning}${unprovedIds.length > 0 ? " A dashed guard goes down in every plan found, but that is not proved." : ""}`;
  const graph = svg("svg", { ...size, role: "img", "aria-label": description }, ...arrows, ...nodes);
  return html("div", {}, html("p", { class: "muted" }, note), html("div", { class: "order", tabindex: 0 }, graph));
}
