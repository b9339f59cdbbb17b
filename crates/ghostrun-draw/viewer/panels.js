// The panels around the map: the headline figures, the lists of routes and of layers, and the legend.

import { html, svg } from "./dom.js";
import { formatNumber, pluralize } from "./format.js";
import { SHADES } from "./layers.js";
import { createSymbol } from "./symbols.js";

/**
 * An entry in the list of routes. `group` is the index of the route group that the route is typical of.
 * @typedef {{ route: Route, heading: string, title: string, group?: number }} Choice
 */

/**
 * The headline figures, each with whether it is proved. The list is empty unless the level is solved.
 * @param {Analysis} analysis
 */
export function createFigures({
  verdict,
  difficulty,
  fastest,
  margin,
  margin_unbounded: isUnbounded,
  fewest_takedowns: fewest,
  proved,
}) {
  const figure = (/** @type {string} */ name, /** @type {string} */ value, /** @type {Node | string} */ note) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, html("strong", {}, value), html("small", {}, note)));
  const proofNote = (/** @type {string} */ key, precision = "") =>
    proved[key] ? `✓ proved${precision}` : "best found";
  const figures = html("dl", { class: "figures" });
  if (verdict !== "solved") return figures;
  if (difficulty !== null) {
    const bar = html(
      "span",
      { class: "bar", role: "img", "aria-label": "from 0 to 1" },
      html("span", { style: `width:${100 * difficulty}%` }),
    );
    figures.append(figure("Difficulty, 0 to 1", difficulty.toFixed(2), bar));
  }
  figures.append(
    figure("Fewest take-downs", String(fewest), proofNote("fewest_takedowns")),
    figure("Fastest", `${formatNumber(fastest ?? 0)} s`, proofNote("fastest", " to 3%")),
    figure(
      "Margin",
      isUnbounded ? "Unbounded" : `${formatNumber(margin ?? 0)} s`,
      proofNote("margin", isUnbounded ? "" : " to 15%"),
    ),
  );
  return figures;
}

/**
 * The routes that the user can choose from: recorded routes, the best plans, and one for each route group.
 * @param {Analysis} analysis
 * @returns {Choice[]}
 */
export function routeChoicesOf({ plans, route_groups: groups, route_count: count, recorded_routes: recorded }) {
  return [
    ...recorded.map((route) => ({ route, heading: "Recorded", title: route.name })),
    ...Object.values(plans).flatMap((route) => (route ? [{ route, heading: "Best plans", title: route.name }] : [])),
    ...groups.map(({ share, typical: route }, group) => ({
      route,
      group,
      heading: `Groups among ${pluralize(count, "route")}`,
      title: `${Math.round(100 * share)}% · ${route.name}`,
    })),
  ];
}

/**
 * `shape` as a small icon, for a legend or a button.
 * @param {SVGElement} shape
 */
export function swatch(shape) {
  return svg("svg", { class: "swatch", viewBox: "-14 -11 28 22", "aria-hidden": "true" }, shape);
}

/**
 * An icon of an area with this CSS class.
 * @param {string} className
 */
export function areaSwatch(className) {
  return swatch(svg("rect", { class: className, x: -12, y: -8, width: 24, height: 16, rx: 2 }));
}

/**
 * An icon that shows every shade of a grid layer.
 * @param {string} className
 */
function rampSwatch(className) {
  const width = 25 / SHADES;
  const shade = (/** @type {number} */ index) => ({
    x: index * width - 12,
    y: -8,
    width,
    height: 16,
    "fill-opacity": (index + 1) / SHADES,
  });
  return swatch(
    svg(
      "g",
      { class: `cells ${className}` },
      ...Array.from({ length: SHADES }, (_, index) => svg("rect", shade(index))),
    ),
  );
}

/**
 * An icon of a line with this CSS class.
 * @param {string} className
 */
export function lineSwatch(className) {
  return swatch(svg("path", { class: className, d: "M-13,0H13" }));
}

/**
 * A few words on how near `route` comes to being seen.
 * @param {Route} route
 */
function describeMargin({ tightest, review, margin_unbounded: isUnbounded }) {
  if (!tightest) return isUnbounded ? "on unwatched ground" : "margin unknown";
  return tightest.margin > 0 ? `margin ${formatNumber(tightest.margin)} s` : (review?.detection ?? "seen");
}

/**
 * Radio buttons for the routes, with the first one checked.
 * @param {Choice[]} choices
 * @param {(route: Route) => void} choose Called with the route that the user picks.
 */
export function createRouteList(choices, choose) {
  const list = html("div", { class: "routes" });
  choices.forEach(({ route, heading, title, group }, index) => {
    if (heading !== choices[index - 1]?.heading) list.append(html("h3", {}, heading));
    const input = html("input", { type: "radio", name: "route" });
    input.checked = index === 0;
    input.addEventListener("change", () => choose(route));
    const margin = describeMargin(route);
    const details = html("small", {}, `${formatNumber(route.duration)} s · ${margin} · NM ${route.risk.nm.toFixed(2)}`);
    list.append(
      html(
        "label",
        {},
        input,
        html("span", {}, title, details),
        group === undefined ? "" : lineSwatch(`typical group${group}`),
      ),
    );
  });
  return html("fieldset", { class: choices.length > 0 ? "" : "off" }, html("legend", {}, "Route"), list);
}

/**
 * A check box for each layer, which shows and hides that layer.
 * @param {import("./layers.js").Layer[]} layers
 */
export function createLayerList(layers) {
  /** @type {Record<string, SVGElement | undefined>} */
  const swatches = {
    cones: areaSwatch("cone"),
    patrols: lineSwatch("patrol"),
    reach: areaSwatch("reach"),
    coverage: rampSwatch("coverage"),
    heat: rampSwatch("heat"),
    groups: lineSwatch("typical group0"),
  };
  const rows = layers.map(({ key, label, isOn, element }) => {
    const input = html("input", { type: "checkbox", name: key });
    const show = () => element.classList.toggle("off", !input.checked);
    input.checked = isOn;
    input.addEventListener("change", show);
    show();
    return html("label", {}, input, swatches[key] ?? areaSwatch(`cells ${key}`), label);
  });
  return html("fieldset", { class: "layers" }, html("legend", {}, "Layers"), ...rows);
}

/**
 * The legend, with an entry only for what the scene or one of the routes has.
 * @param {Scene} scene
 * @param {Course[]} routes
 * @param {[isShown: boolean, icon: SVGElement, name: string][]} extraEntries The caller's own entries.
 */
export function createLegend(scene, routes, extraEntries) {
  const hasTakedowns = routes.some((route) => route.takedowns.length > 0);
  const hasMark = (/** @type {string} */ kind) =>
    routes.some(({ story }) => story.marks.some((mark) => mark.kind === kind));
  const hasLine = (/** @type {string} */ kind) =>
    routes.some(({ story }) => story.lines.some((line) => line.class === kind));
  const iconOf = (/** @type {Prop} */ prop) =>
    prop.glyph
      ? swatch(svg("path", { class: prop.class, d: prop.glyph }))
      : (prop.shape === "line" ? lineSwatch : areaSwatch)(prop.class);
  const senses = scene.guards.flatMap((guard) => guard.senses).filter((sense) => sense.class !== "cone");
  // The entries for props and for senses other than plain cones. The map keeps one entry for each label.
  const optionalIcons = new Map([
    ...scene.props.filter((prop) => prop.label).map((prop) => /** @type {const} */ ([prop.label, () => iconOf(prop)])),
    ...senses.map((sense) => /** @type {const} */ ([sense.label, () => areaSwatch(sense.class)])),
  ]);
  /** @type {[boolean, SVGElement, string][]} */
  const entries = [
    [true, swatch(createSymbol("start")), "Start"],
    [true, swatch(createSymbol("goal")), "Goal"],
    [routes.some((route) => !route.isUnfinished), swatch(createSymbol("player")), "Player"],
    [scene.guards.some((guard) => !guard.invulnerable), swatch(createSymbol("guard")), "Guard"],
    [scene.guards.some((guard) => guard.invulnerable), swatch(createSymbol("camera")), "Camera"],
    ...extraEntries,
    [hasTakedowns, swatch(createSymbol("takedown")), "Take-down"],
    [hasTakedowns && scene.leavesBodies, swatch(createSymbol("drop")), "Body"],
    [hasMark("use"), swatch(createSymbol("use")), "Something is used"],
    [hasMark("fight"), swatch(createSymbol("fight")), "Fight"],
    [hasLine("carry"), lineSwatch("carry"), "With a body"],
    [hasLine("creep"), lineSwatch("creep"), "Crouching"],
    [hasLine("flight"), lineSwatch("flight"), "Shot or throw"],
    [hasLine("lured"), lineSwatch("lured"), "Where a lured guard walks"],
    [routes.some((route) => route.tightest), swatch(createSymbol("tightest")), "Tightest moment"],
    [scene.walls.length > 0, areaSwatch("wall"), "Wall"],
    [scene.fences.length > 0, areaSwatch("fence"), "Fence"],
    [scene.cover.length > 0, areaSwatch("cover"), "Cover"],
    [scene.hidingSpots.length > 0, areaSwatch("spot"), "Hiding spot"],
  ];
  return html(
    "ul",
    { class: "legend" },
    ...entries.filter(([isShown]) => isShown).map(([, icon, name]) => html("li", {}, icon, name)),
    ...[...optionalIcons].map(([name, icon]) => html("li", {}, icon(), name)),
  );
}
