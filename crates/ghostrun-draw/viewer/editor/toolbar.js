// The tools, down the left of the page.

import { html, svg } from "../dom.js";
import { patch, stroke, swatch } from "../panels.js";
import { glyphOf } from "./drawing.js";
import { CAMERA, GROUPS, GUARD, KINDS } from "./kinds.js";

const ARROW = "M-5,-8V6L-1.5,3L1,8.5L3.5,7.5L1,2H6Z";
/** Within a heading, these come first. */
const FIRST = [
  "Select",
  "Wall",
  "Fence",
  "Cover",
  "Hiding spot",
  "Low wall",
  "Screen",
  "Start",
  "Goal",
  "Guard",
  "Camera",
  "Patrol",
  "Laser",
  "Door",
  "Item",
  "Switch",
];

/** @type {{ tool: import("./tools.js").Tool, name: string, about: string, key?: string, group?: string }[]} */
export const TOOLS = [
  { tool: /** @type {const} */ ("select"), name: "Select", about: "Pick, move and reshape", key: "V", group: "" },
  {
    tool: /** @type {const} */ ("patrol"),
    name: "Patrol",
    about: "Add places to a guard's round",
    key: "P",
    group: GUARD.group,
  },
  ...[...KINDS, CAMERA].filter((it) => it.group).map((kind) => ({ ...kind, tool: kind })),
].sort((a, b) => (FIRST.indexOf(a.name) + 1 || Infinity) - (FIRST.indexOf(b.name) + 1 || Infinity) || 0);

/**
 * @param {Opened["glyphs"]} glyphs
 * @param {import("./tools.js").Tool} tool
 */
function iconOf(glyphs, tool) {
  if (tool === "select") return swatch(svg("path", { class: "takedown", d: ARROW }));
  if (tool === "patrol" || tool.class === "laser") return stroke(tool === "patrol" ? tool : tool.class);
  return tool.form === "area" || tool.form === "frame" ? patch(tool.class) : swatch(glyphOf(glyphs, tool));
}

/**
 * @param {App} app
 * @param {ReturnType<typeof import("./tools.js").createTools>} tools
 */
export function createToolbar({ opened }, tools) {
  const buttons = TOOLS.map(({ tool, name, about, key, group }) => {
    const element = html(
      "button",
      { type: "button", title: `${name}. ${about}`, "aria-label": name, "aria-keyshortcuts": key ?? "" },
      iconOf(opened.glyphs, tool),
      html("span", {}, name),
      key ? html("kbd", { "data-key": key }) : "",
    );
    element.addEventListener("click", () => tools.use(tool));
    tools.changed.on(() => element.setAttribute("aria-pressed", String(tools.current === tool)));
    return { element, group };
  });
  const section = (/** @type {string} */ group) => [
    group && html("h2", {}, group),
    ...buttons.filter((it) => it.group === group).map((it) => it.element),
  ];
  return html("nav", { class: "tools", "aria-label": "Tools" }, ...["", ...GROUPS].flatMap(section));
}
