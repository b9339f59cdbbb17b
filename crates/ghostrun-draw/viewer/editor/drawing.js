// The level as its text has it, so that it can be seen and mended while it is not valid.

import { shortened, svg } from "../dom.js";
import { CROWD, symbolOf } from "../map.js";
import { pin } from "../props.js";
import { outlineOf, toward, waypointsOf } from "./geometry.js";
import { getIn, isNumbers, listOf } from "./json.js";
import { GUARD, KINDS, thingsOf } from "./kinds.js";

const FLAG = "M-4,7V-7L6,-3L-2,0.5V7Z";

/**
 * The symbol of a spot, or of the ends of a passage.
 * @param {Opened["glyphs"]} glyphs
 * @param {Kind} kind
 * @param {Json} [value]
 */
export function glyphOf(glyphs, kind, value) {
  if (kind.type === "Guard")
    return symbolOf(value?.invulnerable === true || kind.class === "camera" ? "camera" : "guard");
  if (kind.class === "start" || kind.class === "goal") return symbolOf(kind.class);
  const name = value?.required === true ? "prize" : ["vent", "drop"].includes(value?.kind) ? value.kind : kind.path[0];
  return svg("path", { class: kind.class, d: glyphs[name] ?? FLAG });
}

/**
 * What lies on the ground, and what stands over it.
 * @param {App} app
 * @param {Thing} thing
 */
function draw({ stage, opened: { glyphs } }, thing) {
  const [{ kind, value }, outline, ground, top] = [thing, outlineOf(thing), svg("g"), svg("g")];
  const line = (/** @type {string} */ style, /** @type {Point[]} */ points) =>
    svg("path", { class: style, d: stage.trace([points]) });
  const label = kind === GUARD ? { class: "name", x: 9, y: -9 } : { class: "tag", x: 10, y: 16 };
  const name = typeof value?.id === "string" ? [svg("text", label, shortened(value.id, 16))] : [];
  if (outline.length === 0) return [ground, top];
  if (kind.form === "area" || kind.form === "frame") {
    ground.append(svg("path", { class: kind.class, d: stage.trace([outline], "Z") }));
    top.append(...name.map((it) => pin(stage.place(outline[outline.length - 1]), it)));
  } else if (kind.class === "laser") {
    ground.append(line(value.on ? "laser timed" : "laser", outline));
    top.append(pin(stage.place(outline[0]), ...name));
  } else {
    top.append(...outline.map((at, end) => pin(stage.place(at), glyphOf(glyphs, kind, value), ...(end ? [] : name))));
    if (outline.length > 1) ground.append(line("link", outline));
    if (isNumbers(value.noise_at, 2)) ground.append(line("link", [outline[0], value.noise_at]));
    if (kind.class === "goal" && value.radius > 0) ground.append(stage.circle(outline[0], value.radius, "goal-area"));
  }
  if (kind === GUARD) {
    const walk = waypointsOf(value).map((it) => it.at);
    // Dashes drawn over each other fill in, so a walk there and back is drawn once.
    if (walk.length > 1)
      ground.append(line("patrol", walk.length === 3 && String(walk[0]) === String(walk[2]) ? walk.slice(1) : walk));
    const [x, y] = toward([0, 0], -(Number(value.facing) || 0), 11);
    top.querySelector(".pin")?.prepend(svg("path", { class: "nose", d: `M0,0L${x},${y}` }));
  }
  return [ground, top];
}

/**
 * Keeps the picture up with the level. Only what has changed is drawn again.
 * @param {App} app
 */
export function attachDrawing(app) {
  const { desk, stage } = app;
  const lists = KINDS.map((kind) => {
    // While time runs, the scene shows these as they then are.
    const isProp = ["Door", "Laser", "Item", "Switch", "Distraction", "HealthPack", "Trigger"].includes(
      kind.type ?? "",
    );
    const groups = [0, 1].map(() =>
      svg("g", { class: isProp ? "prop" : kind === GUARD ? "posts" : "", "data-kind": kind.path.join(".") }),
    );
    const layer =
      kind === GUARD
        ? "patrols"
        : ["dark", "noisy", "trigger", "spot", "safe-area"].includes(kind.class)
          ? "under"
          : "shapes";
    stage.layers[layer].append(groups[0]);
    stage.layers.pins.append(groups[1]);
    return { kind, groups, source: /** @type {Json} */ (undefined), drawn: /** @type {Json[]} */ ([]) };
  });
  const loot = { group: svg("g"), source: /** @type {Json} */ (undefined) };
  stage.layers.pins.prepend(loot.group);

  function update() {
    for (const list of lists.filter(({ kind, source }) => source !== getIn(desk.level, kind.path))) {
      const things = thingsOf(desk.level, list.kind);
      things.forEach((thing, index) => {
        if (index < list.drawn.length && list.drawn[index] === thing.value) return;
        draw(app, thing).forEach((node, part) => {
          const old = list.groups[part].children[index];
          if (old) old.replaceWith(node);
          else list.groups[part].append(node);
        });
      });
      for (const group of list.groups) while (group.children.length > things.length) group.lastChild?.remove();
      [list.source, list.drawn] = [getIn(desk.level, list.kind.path), things.map(({ value }) => value)];
    }
    if (loot.source !== desk.level.meta) {
      const places = listOf((loot.source = desk.level.meta)?.loot).filter((it) => isNumbers(it, 2));
      loot.group.replaceChildren(
        ...places.map((at) => pin(stage.place(at), svg("path", { class: "item", d: app.opened.glyphs.loot }))),
      );
    }
    stage.map.classList.toggle("crowd", listOf(desk.level.guards).length > CROWD);
  }
  desk.changed.on(update);
  stage.reframed.on(() => {
    for (const list of [...lists, loot]) Object.assign(list, { source: null, drawn: [] });
    update();
  });
  update();
}
