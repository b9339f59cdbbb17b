// Draws the level straight from its JSON, with no help from the server, so that an invalid level can still be seen and
// repaired.

import { svg } from "../dom.js";
import { truncate } from "../format.js";
import { CROWD_SIZE } from "../map.js";
import { createMarker, createSymbol } from "../symbols.js";
import { outlineOf, pointAtAngle, waypointsOf } from "./geometry.js";
import { getIn, isNumbers, listOf } from "./json.js";
import { entitiesOf, GUARD, KINDS } from "./kinds.js";

/** The SVG path data for a kind that has no glyph of its own. */
const DEFAULT_GLYPH = "M-4,7V-7L6,-3L-2,0.5V7Z";

/**
 * The symbol for a point entity, or for each end of a passage.
 * @param {Opened["glyphs"]} glyphs
 * @param {EntityKind} kind
 * @param {Json} [value] The entity's JSON, which may select a variant of the symbol.
 */
export function glyphOf(glyphs, kind, value) {
  if (kind.type === "Guard")
    return createSymbol(value?.invulnerable === true || kind.class === "camera" ? "camera" : "guard");
  if (kind.class === "start" || kind.class === "goal") return createSymbol(kind.class);
  const name = value?.required === true ? "prize" : ["vent", "drop"].includes(value?.kind) ? value.kind : kind.path[0];
  return svg("path", { class: kind.class, d: glyphs[name] ?? DEFAULT_GLYPH });
}

/**
 * Draws one entity as two SVG groups: its shapes on the floor, and the symbols and names that go on top.
 * @param {App} app
 * @param {Entity} entity
 */
function drawEntity({ viewport, opened: { glyphs } }, entity) {
  const { kind, value } = entity;
  const outline = outlineOf(entity);
  const floorGroup = svg("g");
  const topGroup = svg("g");
  const line = (/** @type {string} */ className, /** @type {Point[]} */ points) =>
    svg("path", { class: className, d: viewport.pathData([points]) });
  const label = kind === GUARD ? { class: "name", x: 9, y: -9 } : { class: "tag", x: 10, y: 16 };
  const name = typeof value?.id === "string" ? [svg("text", label, truncate(value.id, 16))] : [];
  if (outline.length === 0) return [floorGroup, topGroup];
  if (kind.form === "area" || kind.form === "frame") {
    floorGroup.append(svg("path", { class: kind.class, d: viewport.pathData([outline], "Z") }));
    topGroup.append(...name.map((text) => createMarker(viewport.toMap(outline[outline.length - 1]), text)));
  } else if (kind.class === "laser") {
    floorGroup.append(line(value.on ? "laser timed" : "laser", outline));
    topGroup.append(createMarker(viewport.toMap(outline[0]), ...name));
  } else {
    topGroup.append(
      ...outline.map((at, end) => createMarker(viewport.toMap(at), glyphOf(glyphs, kind, value), ...(end ? [] : name))),
    );
    if (outline.length > 1) floorGroup.append(line("link", outline));
    if (isNumbers(value.noise_at, 2)) floorGroup.append(line("link", [outline[0], value.noise_at]));
    if (kind.class === "goal" && value.radius > 0)
      floorGroup.append(viewport.circle(outline[0], value.radius, "goal-area"));
  }
  if (kind === GUARD) {
    const waypoints = waypointsOf(value).map((waypoint) => waypoint.at);
    // Dashes drawn over each other make a solid line, so a patrol there and back is drawn in one direction only.
    if (waypoints.length > 1)
      floorGroup.append(
        line(
          "patrol",
          waypoints.length === 3 && String(waypoints[0]) === String(waypoints[2]) ? waypoints.slice(1) : waypoints,
        ),
      );
    const [x, y] = pointAtAngle([0, 0], -(Number(value.facing) || 0), 11);
    topGroup.querySelector(".pin")?.prepend(svg("path", { class: "facing-line", d: `M0,0L${x},${y}` }));
  }
  return [floorGroup, topGroup];
}

/**
 * Keeps the picture in step with the level. Only the entities whose JSON has changed are drawn again.
 * @param {App} app
 */
export function attachDrawing(app) {
  const { store, viewport } = app;
  // For each kind: its two SVG groups, and the JSON of the list (`source`) and of each entity (`drawn`) that they show.
  const lists = KINDS.map((kind) => {
    // While time runs, CSS hides these and `cones.js` draws them in their current state.
    const isProp = ["Door", "Laser", "Item", "Switch", "Distraction", "HealthPack", "Trigger"].includes(
      kind.type ?? "",
    );
    const groups = [0, 1].map(() =>
      svg("g", { class: isProp ? "prop" : kind === GUARD ? "guard-starts" : "", "data-kind": kind.path.join(".") }),
    );
    const layer =
      kind === GUARD
        ? "patrols"
        : ["dark", "noisy", "trigger", "spot", "safe-area"].includes(kind.class)
          ? "under"
          : "shapes";
    viewport.layers[layer].append(groups[0]);
    viewport.layers.pins.append(groups[1]);
    return { kind, groups, source: /** @type {Json} */ (undefined), drawn: /** @type {Json[]} */ ([]) };
  });
  // The generator records loot in the level's `meta`. Loot is drawn, but cannot be selected.
  const loot = { group: svg("g"), source: /** @type {Json} */ (undefined) };
  viewport.layers.pins.prepend(loot.group);

  function update() {
    for (const list of lists.filter(({ kind, source }) => source !== getIn(store.level, kind.path))) {
      const entities = entitiesOf(store.level, list.kind);
      entities.forEach((entity, index) => {
        if (index < list.drawn.length && list.drawn[index] === entity.value) return;
        drawEntity(app, entity).forEach((node, groupIndex) => {
          const old = list.groups[groupIndex].children[index];
          if (old) old.replaceWith(node);
          else list.groups[groupIndex].append(node);
        });
      });
      for (const group of list.groups) while (group.children.length > entities.length) group.lastChild?.remove();
      list.source = getIn(store.level, list.kind.path);
      list.drawn = entities.map(({ value }) => value);
    }
    if (loot.source !== store.level.meta) {
      const positions = listOf((loot.source = store.level.meta)?.loot).filter((point) => isNumbers(point, 2));
      loot.group.replaceChildren(
        ...positions.map((at) =>
          createMarker(viewport.toMap(at), svg("path", { class: "item", d: app.opened.glyphs.loot })),
        ),
      );
    }
    viewport.map.classList.toggle("crowd", listOf(store.level.guards).length > CROWD_SIZE);
  }
  store.changed.on(update);
  viewport.transformChanged.on(() => {
    for (const list of [...lists, loot]) Object.assign(list, { source: null, drawn: [] });
    update();
  });
  update();
}
