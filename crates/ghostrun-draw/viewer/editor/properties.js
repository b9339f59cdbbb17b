// The Properties panel. It shows the fields of the selected entities. With nothing selected, it shows the level's own
// fields and a list of every entity.

import { html } from "../dom.js";
import { pluralize } from "../format.js";
import { textButton } from "./controls.js";
import { collapsibleSection, field, objectFields } from "./fields.js";
import { boundsOf, midpoint, outlineOf } from "./geometry.js";
import { formatPath, isObject, setIn } from "./json.js";
import { entitiesOf, KINDS, lengthScaleOf, selectedEntities, titleOf } from "./kinds.js";
import { withRenamedEntity } from "./references.js";
import { copySelection, paste, removeSelected } from "./selection.js";

/** The top-level keys that the panel shows when nothing is selected. */
const LEVEL_KEYS = ["name", "bounds", "rules", "intent", "meta"];
const POINT_SCHEMA = { type: "array", maxItems: 2 };

/**
 * Returns the panel's `element`, and `inputNamed` to find the input for a path in the server's notation.
 * @param {App} app
 */
export function createPropertiesPanel(app) {
  const { store, viewport, opened, results, disk } = app;
  const element = html("div", { class: "properties" });
  /** Whether each collapsible section is open. It outlasts the rebuilding of the panel. */
  const openSections = new Map();
  /** True during an edit that comes from typing. The panel is then not rebuilt, so that the caret stays in place. */
  let isTyping = false;

  /**
   * The form for the selected entities. It shows the first entity's values, and a change applies to all of them.
   * @type {(entities: Entity[]) => import("./fields.js").Form}
   */
  function formFor(entities) {
    const [x0, y0, x1, y1] = boundsOf(store.level);
    const near = entities.flatMap(outlineOf)[0] ?? viewport.snap(midpoint([x0, y0], [x1, y1]));
    /** Each keystroke in an id renames from this level, so that a half-typed id that matches another does no harm. */
    let beforeRenaming = store.level;
    return {
      schema: opened.schema,
      opened: openSections,
      near,
      unit: lengthScaleOf(store.level),
      get level() {
        return store.level;
      },
      set(path, value, typedInto) {
        const paths =
          entities.length > 1 ? entities.map((entity) => [...entity.path, ...path.slice(entity.path.length)]) : [path];
        isTyping = typedInto !== undefined;
        if (path.length === 3 && path[2] === "id" && entities.length === 1) {
          store.edit(withRenamedEntity(beforeRenaming, path.slice(0, 2), value), { gesture: typedInto });
          element.querySelector("h3")?.replaceChildren(titleOf(selectedEntities(store)[0]));
        } else {
          beforeRenaming = paths.reduce((level, target) => setIn(level, target, value), store.level);
          store.edit(beforeRenaming, { gesture: typedInto });
        }
        isTyping = false;
      },
    };
  }

  /** @type {(...content: Node[]) => HTMLElement} */
  const fieldset = (...content) => html("fieldset", store.isReadOnly ? { disabled: "" } : {}, ...content);

  /** The panel's contents when nothing is selected. */
  function levelContents() {
    const form = formFor([]);
    const entityButton = (/** @type {Entity} */ entity) =>
      textButton(
        titleOf(entity),
        () => {
          store.select([entity.path]);
          viewport.reveal(outlineOf(entity));
        },
        { class: "entry" },
      );
    const lists = KINDS.toReversed().flatMap((kind) => {
      const entities = entitiesOf(store.level, kind);
      if (kind.isSingle || entities.length === 0) return entities.map(entityButton);
      return collapsibleSection(
        form,
        `all ${kind.name}`,
        [kind.name, html("small", {}, ` ${entities.length}`)],
        false,
        () => entities.map(entityButton),
      );
    });
    // A key that should hold a list but does not can only be repaired as text.
    const isBroken = (/** @type {string} */ key) =>
      KINDS.some((kind) => !kind.isSingle && formatPath(kind.path) === key && !Array.isArray(store.level[key] ?? []));
    const importSummary = disk.fileStatus.account?.text;
    return [
      html("h3", {}, "The level"),
      fieldset(...objectFields(form, [], opened.schema, (key) => LEVEL_KEYS.includes(key) || isBroken(key))),
      ...(importSummary
        ? [collapsibleSection(form, "account", ["What was imported"], false, () => [html("pre", {}, importSummary)])]
        : []),
      html("h3", {}, "In it"),
      ...lists,
    ];
  }

  /**
   * The panel's contents for a selection.
   * @param {Entity[]} entities
   */
  function selectionContents(entities) {
    const [{ kind, path, value }] = entities;
    const form = formFor(entities);
    const schema = kind.type && { ...opened.schema.$defs[kind.type], name: kind.type };
    // Only numbers and booleans can be set for several entities at once.
    const isShared = (/** @type {string} */ key) =>
      key !== "id" && ["number", "integer", "boolean"].includes([schema.properties[key].type].flat()[0]);
    const isOneKind = entities.every((entity) => entity.kind === kind);
    /** @type {Node[]} */
    let fields = [];
    if (schema && isObject(value)) {
      if (isOneKind) fields = objectFields(form, path, schema, (key) => entities.length === 1 || isShared(key));
    } else if (entities.length === 1) {
      // The bounds and a checkpoint are bare lists of numbers. Any other entity that is no object is shown as JSON.
      const listSchema = kind.isSingle ? opened.schema.properties.bounds : POINT_SCHEMA;
      fields = [field(form, path, kind.type ? {} : listSchema, false)];
    }
    const buttons = [
      textButton("Duplicate", () => paste(app, copySelection(store) ?? "")),
      textButton("Delete", () => removeSelected(store)),
    ];
    const note =
      entities.length === 1
        ? ""
        : isOneKind
          ? "These are the first one's. A change goes to all."
          : "They are of different kinds.";
    return [
      textButton("‹ The level", () => store.select([]), { class: "link-like" }),
      html("h3", {}, entities.length === 1 ? titleOf(entities[0]) : `${pluralize(entities.length, "thing")} selected`),
      html("p", { class: "muted" }, note),
      fieldset(
        ...fields,
        html("div", { class: "buttons" }, ...(entities.every((entity) => entity.kind.isSingle) ? [] : buttons)),
      ),
    ];
  }

  /** @param {string} name */
  const inputNamed = (name) =>
    element.querySelector(`[data-path="${CSS.escape(name)}"], [data-path^="${CSS.escape(`${name}[`)}"]`);

  /** Highlights the input that the level's error is about. */
  function markInvalidInput() {
    element.querySelector(".faulty")?.classList.remove("faulty");
    if (results.current.failure?.element) inputNamed(results.current.failure.element)?.classList.add("faulty");
  }

  /** Rebuilds the panel, and gives the focus back to the input that had it. */
  function update() {
    if (isTyping) return;
    const entities = selectedEntities(store);
    const focusedPath = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-path");
    const content = entities.length > 0 ? selectionContents(entities) : levelContents();
    element.replaceChildren(...content);
    const rebuiltInput = focusedPath && inputNamed(focusedPath);
    if (rebuiltInput instanceof HTMLElement) rebuiltInput.focus();
    markInvalidInput();
  }
  store.selected.on(update);
  results.changed.on(markInvalidInput);
  update();
  return { element, inputNamed };
}
