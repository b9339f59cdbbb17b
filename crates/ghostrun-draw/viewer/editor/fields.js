// Builds the form inputs for any part of a level from the level's JSON Schema. A value of the wrong type gets a text
// area with its raw JSON, so that it can be repaired.

import { html } from "../dom.js";
import { capitalise } from "../format.js";
import { textButton } from "./controls.js";
import { formatPath, getIn, isObject, listOf, rearranged, roundOffNoise, ValueWithText } from "./json.js";
import { commentsIn, parse } from "./parse.js";
import { textAt } from "./print.js";
import { freshId, idsIn, REFERENCE_TARGETS } from "./references.js";

/**
 * What every input of a form needs.
 * @typedef {object} Form
 * @property {Json} schema The JSON Schema of a whole level.
 * @property {Json} level
 * @property {Point} near Where new points and shapes are put.
 * @property {number} unit A length that suits the level's scale, for default values.
 * @property {Map<string, boolean>} opened Whether each collapsible section is open, by name.
 * @property {(path: Path, value: Json, typedInto?: object) => void} set Changes a value, or removes it if `value` is
 *   undefined. With `typedInto`, the input that the user is typing in, the form is not rebuilt.
 */

/** Each unit, with a pattern for the keys whose values are in that unit. The first match wins. */
const UNITS = Object.entries({
  units:
    /^(at|start|from|to|move|noise_at|rect|bounds|polygon|pivot|stops|checkpoints|range|earshot|guard_clearance|(\w+_)?radius)$/,
  "°/s": /^turn_speed$/,
  "units/s": /speed$/,
  "°": /^(facing|fov|face|turn|aim|takedown_arc)$/,
  s: /^(wait|phase|on|off|delay|time_limit|min_margin|fastest_\w+|(\w+_)?time)$/,
  "0 to 1": /^sight$/,
  HP: /^(guard_)?(health|attack)$/,
});
/**
 * Labels for the keys that do not read well as they are.
 * @type {Record<string, string>}
 */
const LABELS = {
  fov: "Angle",
  at: "Place",
  meta: "Own data",
  rect: "Corners",
  cone: "Cone shape",
  cones: "More cones",
};
/** The optional keys that are shown even when they are not set. The other optional keys are under "More". */
const COMMON_KEYS =
  /^(name|rules|intent|facing|speed|turn_speed|invulnerable|patrol|radius|takedown_radius|bodies|time_limit|key|required|turns_off|opens|on|off|kind|time|look_time|shots)$/;

/**
 * `schema` with its `$ref` followed and with a single `type`. `name` is the name of the definition that it refers to.
 * @type {(form: Form, schema: Json) => Json}
 */
function resolveSchema(form, schema) {
  const name = (schema.anyOf?.[0] ?? schema).$ref?.split("/").at(-1);
  const definition = name ? form.schema.$defs[name] : schema;
  return {
    ...definition,
    name,
    type: [definition.type].flat()[0],
    isNullable: Array.isArray(definition.type),
    description: schema.description,
  };
}

/**
 * The last object key in a path, skipping any list indices.
 * @type {(path: Path) => string}
 */
const keyOf = (path) => String(path.findLast((key) => typeof key === "string"));
/** @type {(key: string) => string} */
const labelOf = (key) => (Object.hasOwn(LABELS, key) ? LABELS[key] : capitalise(key.replaceAll("_", " ")));
/**
 * The ids that the field `key` may refer to.
 * @type {(form: Form, key: string) => string[]}
 */
const idsFor = (form, key) =>
  (REFERENCE_TARGETS[key] ?? [])
    .flatMap((list) => listOf(form.level[list]).map((entity) => entity?.id))
    .filter((id) => typeof id === "string");

/**
 * The initial value for a field or a list entry that the user adds.
 * @type {(form: Form, schema: Json, key: string) => Json}
 */
function initialValue(form, schema, key) {
  const [x, y] = form.near;
  const scaled = (/** @type {number} */ count) => roundOffNoise(count * form.unit);
  /** @type {Record<string, Json>} */
  const initialValues = {
    ExtraCone: { fov: 160, range: scaled(2) },
    RandomPatrol: {
      stops: [
        [x, y],
        [roundOffNoise(x + scaled(4)), y],
      ],
      wait: [1, 3],
    },
    Combat: { health: 100, attack: 10, guard_health: 30, guard_attack: 10 },
    Noise: { earshot: scaled(8), look_time: 4 },
    Weapon: { id: freshId(idsIn(form.level), "dart"), range: scaled(6), shots: 1 },
    Noisemaker: {
      id: freshId(idsIn(form.level), "coin"),
      count: 2,
      range: scaled(6),
      noise: { earshot: scaled(8), look_time: 4 },
    },
    Meter: { notice_time: 1 },
    Shape: { rect: [x, y, roundOffNoise(x + scaled(2)), roundOffNoise(y + scaled(2))] },
  };
  if (schema.type === "array") return schema.maxItems === 2 ? (key === "wait" ? [1, 3] : [x, y]) : [];
  return initialValues[schema.name] ?? (schema.type === "string" ? (idsFor(form, key)[0] ?? "") : {});
}

/** @type {(form: Form, path: Path, schema: Json, label: string) => HTMLElement} */
function numberInput(form, path, schema, label) {
  const input = html("input", {
    type: "number",
    step: schema.type === "integer" ? 1 : "any",
    "aria-label": label,
    "data-path": formatPath(path),
    ...(typeof path.at(-1) === "number" ? { title: label } : {}),
  });
  const show = () => (input.value = String(getIn(form.level, path) ?? ""));
  let valueAtFocus = getIn(form.level, path);
  input.addEventListener("focus", () => (valueAtFocus = getIn(form.level, path)));
  // A browser that expects a decimal point would drop a decimal comma, and read 22,5 as 225.
  input.addEventListener("beforeinput", (event) => {
    if (!event.data?.includes(",")) return;
    event.preventDefault();
    document.execCommand("insertText", false, event.data.replaceAll(",", "."));
  });
  input.addEventListener("input", () => {
    // An emptied field is removed. A coordinate cannot be left out, so it goes back to its value before the typing.
    const valueIfBlank = typeof path.at(-1) === "string" ? undefined : valueAtFocus;
    form.set(path, Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : valueIfBlank, input);
  });
  input.addEventListener("blur", show);
  show();
  return input;
}

/**
 * A drop-down list. Each option is a value and its text. A current value that is not among them is added.
 * @type {(form: Form, path: Path, options: [Json, string][]) => HTMLElement}
 */
function selectInput(form, path, options) {
  const value = getIn(form.level, path) ?? undefined;
  const allOptions = options.some(([option]) => option === value)
    ? options
    : [...options, /** @type {[Json, string]} */ ([value, String(value ?? "default")])];
  const select = html(
    "select",
    { "aria-label": labelOf(keyOf(path)), "data-path": formatPath(path) },
    ...allOptions.map(([, name]) => html("option", {}, name)),
  );
  select.selectedIndex = allOptions.findIndex(([option]) => option === value);
  select.addEventListener("change", () => form.set(path, allOptions[select.selectedIndex][0]));
  return select;
}

/**
 * Parses the text of a JSON field, keeping its spelling. Throws if the text is not JSON, or if it has a comment outside
 * the value, which would be lost.
 * @param {string} text
 */
function parseTypedJson(text) {
  const entry = parse(text);
  if (commentsIn(entry.text).length < commentsIn(text).length) throw new SyntaxError("a comment has no place");
  return new ValueWithText(entry.value, entry);
}

/**
 * An input for a string, or if `isJson` a text area for raw JSON.
 * @type {(form: Form, path: Path, isJson: boolean) => HTMLElement}
 */
function textInput(form, path, isJson) {
  const value = getIn(form.level, path);
  const input = html(isJson ? "textarea" : "input", {
    "aria-label": labelOf(keyOf(path)),
    "data-path": formatPath(path),
    spellcheck: "false",
  });
  input.value = isJson ? textAt(form.level, path) : (value ?? "");
  input.addEventListener("input", () => {
    try {
      // An emptied entry of a list is kept, because removing it would leave this input editing the next entry.
      const isRemoved = input.value === "" && typeof path.at(-1) === "string";
      form.set(path, isRemoved ? undefined : isJson ? parseTypedJson(input.value) : input.value, input);
      input.setCustomValidity("");
    } catch {
      input.setCustomValidity("This is not JSON, so it is not taken.");
    }
  });
  return input;
}

/**
 * The inputs for a value that fits on one line. Returns undefined for a list or an object that needs its own section.
 * @type {(form: Form, path: Path, schema: Json) => HTMLElement[] | undefined}
 */
function controlsFor(form, path, schema) {
  const value = getIn(form.level, path) ?? undefined;
  const key = keyOf(path);
  const unit = html("small", {}, UNITS.find(([, pattern]) => pattern.test(key))?.[0] ?? "");
  const type = Array.isArray(value) ? "array" : typeof value;
  // An enumeration.
  if (schema.oneOf?.[0].const)
    return [
      selectInput(
        form,
        path,
        schema.oneOf.map((/** @type {Json} */ variant) => [variant.const, labelOf(variant.const)]),
      ),
    ];
  // Free-form data, or a value of the wrong type.
  if (!schema.type || (value !== undefined && type !== schema.type.replace("integer", "number")))
    return [textInput(form, path, true)];
  if (schema.type === "number" || schema.type === "integer")
    return [numberInput(form, path, schema, labelOf(key)), unit];
  if (schema.type === "string" && !REFERENCE_TARGETS[key]) return [textInput(form, path, false)];
  // A reference to another entity's id.
  if (schema.type === "string")
    return [
      selectInput(form, path, [
        [undefined, "none"],
        ...idsFor(form, key).map((id) => /** @type {[Json, string]} */ ([id, id])),
      ]),
    ];
  if (schema.type === "boolean" && schema.isNullable)
    return [
      selectInput(form, path, [
        [undefined, "default"],
        [true, "yes"],
        [false, "no"],
      ]),
    ];
  if (schema.type === "boolean") {
    const box = html("input", { type: "checkbox", "aria-label": labelOf(key), "data-path": formatPath(path) });
    box.checked = value === true;
    box.addEventListener("change", () => form.set(path, box.checked || undefined));
    return [box];
  }
  // An optional point or object that is not set yet.
  if (
    value === undefined &&
    schema.name !== "Rules" &&
    schema.name !== "Intent" &&
    (schema.maxItems || schema.properties)
  )
    return [
      textButton("Add", () => form.set(path, initialValue(form, schema, key)), { "aria-label": `Add ${labelOf(key)}` }),
    ];
  if (!schema.maxItems) return undefined;
  // A list of fixed length: a range of waiting times, a point or a rectangle.
  const parts = key === "wait" ? ["least", "most"] : schema.maxItems === 2 ? ["x", "y"] : ["x0", "y0", "x1", "y1"];
  return [
    html(
      "span",
      { class: "numbers" },
      ...parts.map((part, index) => numberInput(form, [...path, index], {}, `${labelOf(key)} ${part}`)),
    ),
    unit,
  ];
}

/** @type {(form: Form, path: Path, label: string) => HTMLElement} */
const removeButton = (form, path, label) =>
  textButton("×", () => form.set(path, undefined), {
    class: "small",
    "aria-label": `Remove ${label}`,
    title: "Remove",
  });

/**
 * A collapsible section, which remembers under `name` whether it is open. Its content is built only once it is opened.
 * @type {(form: Form, name: string, heading: (Node | string)[], isOpen: boolean, content: () => Node[]) => HTMLElement}
 */
export function collapsibleSection(form, name, heading, isOpen, content) {
  const element = html("details", { "data-path": name }, html("summary", {}, ...heading));
  const buildContent = () =>
    element.open && element.children.length === 1 && element.append(html("div", {}, ...content()));
  element.open = form.opened.get(name) ?? isOpen;
  element.firstChild?.addEventListener("click", () => form.opened.set(name, !element.open));
  element.addEventListener("toggle", buildContent);
  buildContent();
  return element;
}

/**
 * The rows for a patrol's steps, with buttons to reorder, remove and add steps.
 * @type {(form: Form, path: Path, schema: Json) => Node[]}
 */
function stepRows(form, path, schema) {
  const steps = listOf(getIn(form.level, path));
  // Each kind of step, with its initial value.
  const kinds = { move: form.near, wait: 2, face: 90, turn: 90 };
  const rows = steps.map((step, index) => {
    const kind = Object.keys(kinds).find((key) => step?.[key] !== undefined);
    const order = [...steps.keys()].with(index, index - 1).with(index - 1, index);
    // The steps are read again at the click, because typing changes them without rebuilding these rows.
    const upButton = textButton("↑", () => form.set(path, rearranged(getIn(form.level, path), order)), {
      class: "small",
      "aria-label": "Move up",
      title: "Move up",
    });
    upButton.disabled = index === 0;
    const keys = kind ? Object.keys(step).sort((a, b) => Number(b === kind) - Number(a === kind)) : [];
    const [first, ...rest] = kind
      ? keys.map((key) => field(form, [...path, index, key], schema.properties[key] ?? {}, key !== kind))
      : [field(form, [...path, index], {}, false)];
    first.append(upButton, removeButton(form, [...path, index], "step"));
    return html("div", { class: "step" }, first, ...rest);
  });
  const addButtons = Object.entries(kinds).map(([kind, value]) =>
    textButton(`+ ${labelOf(kind)}`, () => form.set([...path, steps.length], { [kind]: value })),
  );
  return [...rows, html("div", { class: "buttons" }, ...addButtons)];
}

/**
 * The contents of the section for an object, a map or a list.
 * @type {(form: Form, path: Path, schema: Json) => Node[]}
 */
function contentsOf(form, path, schema) {
  const value = getIn(form.level, path);
  const key = keyOf(path);
  if (schema.properties) return objectFields(form, path, schema);
  // The only maps in a level go from a guard's id to a patrol.
  if (schema.type === "object") {
    const unusedIds = idsFor(form, key).filter((id) => getIn(value, [id]) === undefined);
    const select = html(
      "select",
      { "aria-label": "Add a guard" },
      ...["Add a guard…", ...unusedIds].map((text) => html("option", {}, text)),
    );
    select.addEventListener("change", () => form.set([...path, unusedIds[select.selectedIndex - 1]], [{ wait: 2 }]));
    return [
      ...Object.keys(value ?? {}).map((id) => field(form, [...path, id], schema.additionalProperties, true, id)),
      select,
    ];
  }
  const item = resolveSchema(form, schema.items);
  if (item.name === "PatrolStep") return stepRows(form, path, item);
  const add = textButton("Add", () => form.set([...path, listOf(value).length], initialValue(form, item, key)), {
    "aria-label": `Add to ${labelOf(key)}`,
  });
  return [
    ...listOf(value).map((_, index) => field(form, [...path, index], schema.items, true, String(index + 1))),
    add,
  ];
}

/**
 * The row or the section that edits the value at `path`. If `isOptional`, the user can remove the value.
 * @type {(form: Form, path: Path, schema: Json, isOptional: boolean, label?: string) => HTMLElement}
 */
export function field(form, path, fieldSchema, isOptional, label = labelOf(keyOf(path))) {
  const schema = resolveSchema(form, fieldSchema);
  const value = getIn(form.level, path);
  const controls = controlsFor(form, path, schema);
  // A plain value is removed by emptying its input, so it needs no button.
  const isBlankable = typeof path.at(-1) === "string" && schema.type && typeof value !== "object";
  const remove = isOptional && value !== undefined && !isBlankable ? [removeButton(form, path, label)] : [];
  const title = schema.description?.replaceAll("`", "") ?? "";
  if (controls) return html("div", { class: "field", title }, html("span", {}, label), ...controls, ...remove);
  const count = Array.isArray(value) ? html("small", {}, ` ${value.length}`) : "";
  const isOpen = value !== undefined && schema.name !== "Intent" && !(value.length > 12);
  return collapsibleSection(form, formatPath(path), [html("span", { title }, label), count], isOpen, () => [
    ...contentsOf(form, path, schema),
    ...remove.map((button) => Object.assign(button, { textContent: button.ariaLabel, className: "link-like muted" })),
  ]);
}

/**
 * The fields of the object at `path`. Required, set and common fields come first, and the rest are under "More". Keys
 * that the schema does not know are shown too, so that they can be removed.
 * @param {Form} form
 * @param {Path} path
 * @param {Json} schema
 * @param {(key: string) => boolean} isShown Selects among the keys that the schema knows.
 * @returns {Node[]}
 */
export function objectFields(form, path, schema, isShown = () => true) {
  const value = getIn(form.level, path);
  const known = Object.keys(schema.properties).filter(
    (key) => isShown(key) && (key !== "capacity" || path[0] === "hiding_spots"),
  );
  const unknown = Object.keys(isObject(value) ? value : {}).filter((key) => !Object.hasOwn(schema.properties, key));
  const isRequired = (/** @type {string} */ key) => listOf(schema.required).includes(key) || key === "rect";
  const isSet = (/** @type {string} */ key) => getIn(value, [key]) !== undefined;
  // A shape has either `rect` or `polygon`, so only the one that is set is shown.
  const keys = [
    ...known.filter((key) => isSet(key) || schema.name === "ExtraCone" || !["rect", "polygon"].includes(key)),
    ...unknown,
  ];
  // `takedown_radius` is common among the level's rules, but rare on a single guard.
  const isProminent = (/** @type {string} */ key) =>
    isRequired(key) ||
    (isSet(key) && key !== "meta") ||
    COMMON_KEYS.test(key) !== (key === "takedown_radius" && path[0] === "guards");
  const fields = (/** @type {string[]} */ keys) =>
    keys.map((key) => field(form, [...path, key], getIn(schema.properties, [key]) ?? {}, !isRequired(key)));
  const rest = keys.filter((key) => !isProminent(key));
  if (rest.length === keys.length) return fields(keys);
  return [
    ...fields(keys.filter(isProminent)),
    ...(rest.length > 0
      ? [collapsibleSection(form, `${schema.name ?? path[0]} more`, ["More"], false, () => fields(rest))]
      : []),
  ];
}
