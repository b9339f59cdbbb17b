// The figures at the top, and the choices and the legend beside the map.

import { counted, html, rough, svg } from "./dom.js";
import { SHADES } from "./layers.js";
import { symbolOf } from "./map.js";

/** @typedef {{ route: Route, heading: string, title: string, group?: number }} Choice */

/** @param {Analysis} analysis */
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
  const quality = (/** @type {string} */ key, precision = "") => (proved[key] ? `✓ proved${precision}` : "best found");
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
    figure("Fewest take-downs", String(fewest), quality("fewest_takedowns")),
    figure("Fastest", `${rough(fastest ?? 0)} s`, quality("fastest", " to 3%")),
    figure(
      "Margin",
      isUnbounded ? "Unbounded" : `${rough(margin ?? 0)} s`,
      quality("margin", isUnbounded ? "" : " to 15%"),
    ),
  );
  return figures;
}

/**
 * @param {Analysis} analysis
 * @returns {Choice[]}
 */
export function choicesOf({ plans, route_groups: groups, route_count: count, recorded_routes: recorded }) {
  return [
    ...recorded.map((route) => ({ route, heading: "Recorded", title: route.name })),
    ...Object.values(plans).flatMap((route) => (route ? [{ route, heading: "Best plans", title: route.name }] : [])),
    ...groups.map(({ share, typical: route }, group) => ({
      route,
      group,
      heading: `Groups among ${counted(count, "route")}`,
      title: `${Math.round(100 * share)}% · ${route.name}`,
    })),
  ];
}

/** @param {SVGElement} shape */
export function swatch(shape) {
  return svg("svg", { class: "swatch", viewBox: "-14 -11 28 22", "aria-hidden": "true" }, shape);
}

/** @param {string} kind */
export function patch(kind) {
  return swatch(svg("rect", { class: kind, x: -12, y: -8, width: 24, height: 16, rx: 2 }));
}

/** @param {string} kind */
function ramp(kind) {
  const width = 25 / SHADES;
  const shade = (/** @type {number} */ index) => ({
    x: index * width - 12,
    y: -8,
    width,
    height: 16,
    "fill-opacity": (index + 1) / SHADES,
  });
  return swatch(
    svg("g", { class: `cells ${kind}` }, ...Array.from({ length: SHADES }, (_, index) => svg("rect", shade(index)))),
  );
}

/** @param {string} kind */
export function stroke(kind) {
  return swatch(svg("path", { class: kind, d: "M-13,0H13" }));
}

/**
 * @param {Choice[]} choices
 * @param {(route: Route) => void} choose
 */
export function createRouteList(choices, choose) {
  const list = html("div", { class: "routes" });
  choices.forEach(({ route, heading, title, group }, index) => {
    if (heading !== choices[index - 1]?.heading) list.append(html("h3", {}, heading));
    const input = html("input", { type: "radio", name: "route" });
    input.checked = index === 0;
    input.addEventListener("change", () => choose(route));
    const margin = route.tightest
      ? route.tightest.margin > 0
        ? `margin ${rough(route.tightest.margin)} s`
        : (route.review?.detection ?? "seen")
      : route.margin_unbounded
        ? "on unwatched ground"
        : "margin unknown";
    const facts = html("small", {}, `${rough(route.duration)} s · ${margin} · NM ${route.risk.nm.toFixed(2)}`);
    list.append(
      html(
        "label",
        {},
        input,
        html("span", {}, title, facts),
        group === undefined ? "" : stroke(`typical group${group}`),
      ),
    );
  });
  return html("fieldset", { class: choices.length > 0 ? "" : "off" }, html("legend", {}, "Route"), list);
}

/** @param {import("./layers.js").Layer[]} layers */
export function createLayerList(layers) {
  /** @type {Record<string, SVGElement | undefined>} */
  const swatches = {
    cones: patch("cone"),
    patrols: stroke("patrol"),
    reach: patch("reach"),
    coverage: ramp("coverage"),
    heat: ramp("heat"),
    groups: stroke("typical group0"),
  };
  const rows = layers.map(({ key, label, isOn, element }) => {
    const input = html("input", { type: "checkbox", name: key });
    const show = () => element.classList.toggle("off", !input.checked);
    input.checked = isOn;
    input.addEventListener("change", show);
    show();
    return html("label", {}, input, swatches[key] ?? patch(`cells ${key}`), label);
  });
  return html("fieldset", { class: "layers" }, html("legend", {}, "Layers"), ...rows);
}

/**
 * @param {Scene} scene
 * @param {Course[]} routes
 * @param {[boolean, SVGElement, string][]} more Each with whether it is on the map.
 */
export function createLegend(scene, routes, more) {
  const hasTakedowns = routes.some((route) => route.takedowns.length > 0);
  const hasMark = (/** @type {string} */ kind) =>
    routes.some(({ story }) => story.marks.some((it) => it.kind === kind));
  const hasLine = (/** @type {string} */ kind) =>
    routes.some(({ story }) => story.lines.some((it) => it.class === kind));
  const sampleOf = (/** @type {Prop} */ prop) =>
    prop.glyph
      ? swatch(svg("path", { class: prop.class, d: prop.glyph }))
      : (prop.shape === "line" ? stroke : patch)(prop.class);
  const senses = scene.guards.flatMap((guard) => guard.senses).filter((sense) => sense.class !== "cone");
  const optional = new Map([
    ...scene.props
      .filter((prop) => prop.label)
      .map((prop) => /** @type {const} */ ([prop.label, () => sampleOf(prop)])),
    ...senses.map((sense) => /** @type {const} */ ([sense.label, () => patch(sense.class)])),
  ]);
  /** @type {[boolean, SVGElement, string][]} */
  const entries = [
    [true, swatch(symbolOf("start")), "Start"],
    [true, swatch(symbolOf("goal")), "Goal"],
    [routes.length > 0, swatch(symbolOf("player")), "Player"],
    [scene.guards.some((it) => !it.invulnerable), swatch(symbolOf("guard")), "Guard"],
    [scene.guards.some((it) => it.invulnerable), swatch(symbolOf("camera")), "Camera"],
    ...more,
    [hasTakedowns, swatch(symbolOf("takedown")), "Take-down"],
    [hasTakedowns && scene.leavesBodies, swatch(symbolOf("drop")), "Body"],
    [hasMark("use"), swatch(symbolOf("use")), "Something is used"],
    [hasMark("fight"), swatch(symbolOf("fight")), "Fight"],
    [hasLine("carry"), stroke("carry"), "With a body"],
    [hasLine("creep"), stroke("creep"), "Crouching"],
    [hasLine("flight"), stroke("flight"), "Shot or throw"],
    [hasLine("lured"), stroke("lured"), "Where a lured guard walks"],
    [routes.some((it) => it.tightest), swatch(symbolOf("tightest")), "Tightest moment"],
    [scene.walls.length > 0, patch("wall"), "Wall"],
    [scene.fences.length > 0, patch("fence"), "Fence"],
    [scene.cover.length > 0, patch("cover"), "Cover"],
    [scene.hidingSpots.length > 0, patch("spot"), "Hiding spot"],
  ];
  return html(
    "ul",
    { class: "legend" },
    ...entries.filter(([isShown]) => isShown).map(([, icon, name]) => html("li", {}, icon, name)),
    ...[...optional].map(([name, icon]) => html("li", {}, icon(), name)),
  );
}
