// The toolbar on the left of the page, with a button for each drawing tool.

import { html, svg } from "../dom.js";
import { areaSwatch, lineSwatch, swatch } from "../panels.js";
import { glyphOf } from "./drawing.js";
import { CAMERA, GROUPS, GUARD, KINDS } from "./kinds.js";

/** The SVG path data of the Select tool's icon. */
const SELECT_ICON = "M-5,-8V6L-1.5,3L1,8.5L3.5,7.5L1,2H6Z";
/** Under each heading, the tools with these names come first, in this order. */
const TOOL_ORDER = [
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

/**
 * Every tool, in the toolbar's order: Select, Patrol, and one for each kind of entity that the user can create.
 * @type {{ tool: import("./tools.js").Tool, name: string, about: string, key?: string, group?: string }[]}
 */
export const TOOLS = [
  { tool: /** @type {const} */ ("select"), name: "Select", about: "Pick, move and reshape", key: "V", group: "" },
  {
    tool: /** @type {const} */ ("patrol"),
    name: "Patrol",
    about: "Add places to a guard's round",
    key: "P",
    group: GUARD.group,
  },
  ...[...KINDS, CAMERA].filter((kind) => kind.group).map((kind) => ({ ...kind, tool: kind })),
].sort((a, b) => (TOOL_ORDER.indexOf(a.name) + 1 || Infinity) - (TOOL_ORDER.indexOf(b.name) + 1 || Infinity) || 0);

/**
 * @param {Opened["glyphs"]} glyphs
 * @param {import("./tools.js").Tool} tool
 */
function iconOf(glyphs, tool) {
  if (tool === "select") return swatch(svg("path", { class: "takedown", d: SELECT_ICON }));
  if (tool === "patrol" || tool.class === "laser") return lineSwatch(tool === "patrol" ? tool : tool.class);
  return tool.form === "area" || tool.form === "frame" ? areaSwatch(tool.class) : swatch(glyphOf(glyphs, tool));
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
    ...buttons.filter((button) => button.group === group).map((button) => button.element),
  ];
  return html("nav", { class: "tools", "aria-label": "Tools" }, ...["", ...GROUPS].flatMap(section));
}
