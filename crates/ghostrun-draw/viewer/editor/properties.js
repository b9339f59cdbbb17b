// The panel of properties: of what is selected, or else of the level, with a list of all that is in it.

import { counted, html } from "../dom.js";
import { action } from "./dialogs.js";
import { field, fold, objectFields } from "./fields.js";
import { boundsOf, middle, outlineOf } from "./geometry.js";
import { isObject, nameOf, setIn } from "./json.js";
import { KINDS, selectedThings, thingsOf, titleOf, unitOf } from "./kinds.js";
import { renamed } from "./references.js";
import { copied, paste, removeSelected } from "./selection.js";

const OF_THE_LEVEL = ["name", "bounds", "rules", "intent", "meta"];
const POINT = { type: "array", maxItems: 2 };

/** @param {App} app */
export function createProperties(app) {
  const { desk, stage, opened, answers, disk } = app;
  const element = html("div", { class: "properties" });
  const folds = new Map();
  let isTyping = false;

  /** @type {(things: Thing[]) => import("./fields.js").Form} What is set in the first is set in all. */
  function formFor(things) {
    const [x0, y0, x1, y1] = boundsOf(desk.level);
    const near = things.flatMap(outlineOf)[0] ?? stage.snap(middle([x0, y0], [x1, y1]));
    /** An id is changed from the one before the typing began, whatever it has been on the way. */
    let beforeRenaming = desk.level;
    return {
      schema: opened.schema,
      opened: folds,
      near,
      unit: unitOf(desk.level),
      get level() {
        return desk.level;
      },
      set(path, value, typed) {
        const paths = things.length > 1 ? things.map((it) => [...it.path, ...path.slice(it.path.length)]) : [path];
        isTyping = typed !== undefined;
        if (path.length === 3 && path[2] === "id" && things.length === 1) {
          desk.edit(renamed(beforeRenaming, path.slice(0, 2), value), { gesture: typed });
          element.querySelector("h3")?.replaceChildren(titleOf(selectedThings(desk)[0]));
        } else {
          beforeRenaming = paths.reduce((level, it) => setIn(level, it, value), desk.level);
          desk.edit(beforeRenaming, { gesture: typed });
        }
        isTyping = false;
      },
    };
  }

  /** @type {(...content: Node[]) => HTMLElement} */
  const inputs = (...content) => html("fieldset", desk.isReadOnly ? { disabled: "" } : {}, ...content);

  function ofTheLevel() {
    const form = formFor([]);
    const entry = (/** @type {Thing} */ thing) =>
      action(
        titleOf(thing),
        () => {
          desk.select([thing.path]);
          stage.reveal(outlineOf(thing));
        },
        { class: "entry" },
      );
    const lists = KINDS.toReversed().flatMap((kind) => {
      const things = thingsOf(desk.level, kind);
      if (kind.isSingle || things.length === 0) return things.map(entry);
      return fold(form, `all ${kind.name}`, [kind.name, html("small", {}, ` ${things.length}`)], false, () =>
        things.map(entry),
      );
    });
    // A list that is no list can only be mended as text.
    const isBroken = (/** @type {string} */ key) =>
      KINDS.some((it) => !it.isSingle && nameOf(it.path) === key && !Array.isArray(desk.level[key] ?? []));
    const account = disk.news.account?.text;
    return [
      html("h3", {}, "The level"),
      inputs(...objectFields(form, [], opened.schema, (key) => OF_THE_LEVEL.includes(key) || isBroken(key))),
      ...(account ? [fold(form, "account", ["What was imported"], false, () => [html("pre", {}, account)])] : []),
      html("h3", {}, "In it"),
      ...lists,
    ];
  }

  /** @param {Thing[]} things */
  function ofThings(things) {
    const [[{ kind, path, value }], form] = [things, formFor(things)];
    const schema = kind.type && { ...opened.schema.$defs[kind.type], name: kind.type };
    const isShared = (/** @type {string} */ key) =>
      key !== "id" && ["number", "integer", "boolean"].includes([schema.properties[key].type].flat()[0]);
    const isAlike = things.every((it) => it.kind === kind);
    const fields =
      !schema || !isObject(value)
        ? things.length > 1
          ? []
          : [field(form, path, kind.type ? {} : kind.isSingle ? opened.schema.properties.bounds : POINT, false)]
        : isAlike
          ? objectFields(form, path, schema, (key) => things.length === 1 || isShared(key))
          : [];
    const buttons = [
      action("Duplicate", () => paste(app, copied(desk) ?? "")),
      action("Delete", () => removeSelected(desk)),
    ];
    const note =
      things.length === 1
        ? ""
        : isAlike
          ? "These are the first one's. A change goes to all."
          : "They are of different kinds.";
    return [
      action("‹ The level", () => desk.select([]), { class: "link-like" }),
      html("h3", {}, things.length === 1 ? titleOf(things[0]) : `${counted(things.length, "thing")} selected`),
      html("p", { class: "muted" }, note),
      inputs(...fields, html("div", { class: "buttons" }, ...(things.every((it) => it.kind.isSingle) ? [] : buttons))),
    ];
  }

  /** @param {string} name */
  const inputNamed = (name) =>
    element.querySelector(`[data-path="${CSS.escape(name)}"], [data-path^="${CSS.escape(`${name}[`)}"]`);

  function markTheFault() {
    element.querySelector(".faulty")?.classList.remove("faulty");
    if (answers.found.failure?.element) inputNamed(answers.found.failure.element)?.classList.add("faulty");
  }

  function update() {
    if (isTyping) return;
    const [things, focused] = [
      selectedThings(desk),
      element.contains(document.activeElement) && document.activeElement?.getAttribute("data-path"),
    ];
    const content = things.length > 0 ? ofThings(things) : ofTheLevel();
    element.replaceChildren(...content);
    const again = focused && inputNamed(focused);
    if (again instanceof HTMLElement) again.focus();
    markTheFault();
  }
  desk.selected.on(update);
  answers.changed.on(markTheFault);
  update();
  return { element, inputNamed };
}
