// Inputs for any part of a level, made from the level's JSON Schema.

import { html } from "../dom.js";
import { capitalised } from "./api.js";
import { action } from "./dialogs.js";
import { getIn, isObject, listOf, nameOf, rearranged, tidy, Written } from "./json.js";
import { commentsIn, parse } from "./parse.js";
import { textAt } from "./print.js";
import { freshId, idsIn, NAMES } from "./references.js";

/**
 * `set` takes `undefined` to remove. A change that is `typed` leaves the inputs as they are.
 * @typedef {{ schema: Json, level: Json, near: Point, unit: number, opened: Map<string, boolean>, set: (path: Path, value: Json, typed?: object) => void }} Form
 */

const UNITS = Object.entries({
  units:
    /^(at|start|from|to|move|noise_at|rect|bounds|polygon|stops|checkpoints|range|earshot|guard_clearance|(\w+_)?radius)$/,
  "°/s": /^turn_speed$/,
  "units/s": /speed$/,
  "°": /^(facing|fov|face|turn|aim|takedown_arc)$/,
  s: /^(wait|phase|on|off|delay|time_limit|min_margin|fastest_\w+|(\w+_)?time)$/,
  "0 to 1": /^sight$/,
  HP: /^(guard_)?(health|attack)$/,
});
/** @type {Record<string, string>} */
const LABELS = {
  fov: "Angle",
  at: "Place",
  meta: "Own data",
  rect: "Corners",
  cone: "Cone shape",
  cones: "More cones",
};
/** Shown even when they are not set. The other optional ones are under "More". */
const USUAL =
  /^(name|rules|intent|facing|speed|turn_speed|invulnerable|patrol|radius|takedown_radius|bodies|time_limit|key|required|turns_off|opens|on|off|kind|time|look_time|shots)$/;

/** @type {(form: Form, schema: Json) => Json} With references followed, and with one type. */
function resolved(form, schema) {
  const name = (schema.anyOf?.[0] ?? schema).$ref?.split("/").at(-1);
  const own = name ? form.schema.$defs[name] : schema;
  return {
    ...own,
    name,
    type: [own.type].flat()[0],
    isNullable: Array.isArray(own.type),
    description: schema.description,
  };
}

/** @type {(path: Path) => string} */
const keyOf = (path) => String(path.findLast((it) => typeof it === "string"));
/** @type {(key: string) => string} */
const labelOf = (key) => (Object.hasOwn(LABELS, key) ? LABELS[key] : capitalised(key.replaceAll("_", " ")));
/** @type {(form: Form, key: string) => string[]} */
const idsFor = (form, key) =>
  (NAMES[key] ?? [])
    .flatMap((list) => listOf(form.level[list]).map((it) => it?.id))
    .filter((it) => typeof it === "string");

/** @type {(form: Form, schema: Json, key: string) => Json} A value to begin with. */
function sample(form, schema, key) {
  const [[x, y], far] = [form.near, (/** @type {number} */ count) => tidy(count * form.unit)];
  /** @type {Record<string, Json>} */
  const samples = {
    ExtraCone: { fov: 160, range: far(2) },
    RandomPatrol: {
      stops: [
        [x, y],
        [tidy(x + far(4)), y],
      ],
      wait: [1, 3],
    },
    Combat: { health: 100, attack: 10, guard_health: 30, guard_attack: 10 },
    Noise: { earshot: far(8), look_time: 4 },
    Weapon: { id: freshId(idsIn(form.level), "dart"), range: far(6), shots: 1 },
    Noisemaker: {
      id: freshId(idsIn(form.level), "coin"),
      count: 2,
      range: far(6),
      noise: { earshot: far(8), look_time: 4 },
    },
    Meter: { notice_time: 1 },
    Shape: { rect: [x, y, tidy(x + far(2)), tidy(y + far(2))] },
  };
  if (schema.type === "array") return schema.maxItems === 2 ? (key === "wait" ? [1, 3] : [x, y]) : [];
  return samples[schema.name] ?? (schema.type === "string" ? (idsFor(form, key)[0] ?? "") : {});
}

/** @type {(form: Form, path: Path, schema: Json, label: string) => HTMLElement} */
function numberInput(form, path, schema, label) {
  const input = html("input", {
    type: "number",
    step: schema.type === "integer" ? 1 : "any",
    "aria-label": label,
    "data-path": nameOf(path),
    ...(typeof path.at(-1) === "number" ? { title: label } : {}),
  });
  const show = () => (input.value = String(getIn(form.level, path) ?? ""));
  let before = getIn(form.level, path);
  input.addEventListener("focus", () => (before = getIn(form.level, path)));
  // A browser that expects a point would drop a comma, and read 22,5 as 225.
  input.addEventListener("beforeinput", (event) => {
    if (!event.data?.includes(",")) return;
    event.preventDefault();
    document.execCommand("insertText", false, event.data.replaceAll(",", "."));
  });
  input.addEventListener("input", () => {
    // A coordinate cannot be left out.
    const blank = typeof path.at(-1) === "string" ? undefined : before;
    form.set(path, Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : blank, input);
  });
  input.addEventListener("blur", show);
  show();
  return input;
}

/** @type {(form: Form, path: Path, options: [Json, string][]) => HTMLElement} */
function selectInput(form, path, options) {
  const value = getIn(form.level, path) ?? undefined;
  const all = options.some(([it]) => it === value)
    ? options
    : [...options, /** @type {[Json, string]} */ ([value, String(value ?? "default")])];
  const select = html(
    "select",
    { "aria-label": labelOf(keyOf(path)), "data-path": nameOf(path) },
    ...all.map(([, name]) => html("option", {}, name)),
  );
  select.selectedIndex = all.findIndex(([it]) => it === value);
  select.addEventListener("change", () => form.set(path, all[select.selectedIndex][0]));
  return select;
}

/**
 * The value that is typed, with its text. Throws if that is not JSON, or has a comment outside the value.
 * @param {string} text
 */
function typedJson(text) {
  const entry = parse(text);
  if (commentsIn(entry.text).length < commentsIn(text).length) throw new SyntaxError("a comment has no place");
  return new Written(entry.value, entry);
}

/** @type {(form: Form, path: Path, isJson: boolean) => HTMLElement} */
function textInput(form, path, isJson) {
  const [value, input] = [
    getIn(form.level, path),
    html(isJson ? "textarea" : "input", {
      "aria-label": labelOf(keyOf(path)),
      "data-path": nameOf(path),
      spellcheck: "false",
    }),
  ];
  input.value = isJson ? textAt(form.level, path) : (value ?? "");
  input.addEventListener("input", () => {
    try {
      // Taking an entry out of a list would leave this input on the next one.
      const isRemoved = input.value === "" && typeof path.at(-1) === "string";
      form.set(path, isRemoved ? undefined : isJson ? typedJson(input.value) : input.value, input);
      input.setCustomValidity("");
    } catch {
      input.setCustomValidity("This is not JSON, so it is not taken.");
    }
  });
  return input;
}

/**
 * The inputs for a value that fits on one line, or nothing for one that does not.
 * @type {(form: Form, path: Path, schema: Json) => HTMLElement[] | undefined}
 */
function controlsFor(form, path, schema) {
  const [value, key] = [getIn(form.level, path) ?? undefined, keyOf(path)];
  const unit = html("small", {}, UNITS.find(([, pattern]) => pattern.test(key))?.[0] ?? "");
  const type = Array.isArray(value) ? "array" : typeof value;
  if (schema.oneOf?.[0].const)
    return [
      selectInput(
        form,
        path,
        schema.oneOf.map((/** @type {Json} */ it) => [it.const, labelOf(it.const)]),
      ),
    ];
  if (!schema.type || (value !== undefined && type !== schema.type.replace("integer", "number")))
    return [textInput(form, path, true)];
  if (schema.type === "number" || schema.type === "integer")
    return [numberInput(form, path, schema, labelOf(key)), unit];
  if (schema.type === "string" && !NAMES[key]) return [textInput(form, path, false)];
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
    const box = html("input", { type: "checkbox", "aria-label": labelOf(key), "data-path": nameOf(path) });
    box.checked = value === true;
    box.addEventListener("change", () => form.set(path, box.checked || undefined));
    return [box];
  }
  if (
    value === undefined &&
    schema.name !== "Rules" &&
    schema.name !== "Intent" &&
    (schema.maxItems || schema.properties)
  )
    return [action("Add", () => form.set(path, sample(form, schema, key)), { "aria-label": `Add ${labelOf(key)}` })];
  if (!schema.maxItems) return undefined;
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
const remover = (form, path, label) =>
  action("×", () => form.set(path, undefined), { class: "small", "aria-label": `Remove ${label}`, title: "Remove" });

/** @type {(form: Form, name: string, heading: (Node | string)[], isOpen: boolean, content: () => Node[]) => HTMLElement} */
export function fold(form, name, heading, isOpen, content) {
  const element = html("details", { "data-path": name }, html("summary", {}, ...heading));
  const fillIn = () => element.open && element.children.length === 1 && element.append(html("div", {}, ...content()));
  element.open = form.opened.get(name) ?? isOpen;
  element.firstChild?.addEventListener("click", () => form.opened.set(name, !element.open));
  element.addEventListener("toggle", fillIn);
  fillIn();
  return element;
}

/** @type {(form: Form, path: Path, schema: Json) => Node[]} */
function stepRows(form, path, schema) {
  const steps = listOf(getIn(form.level, path));
  const kinds = { move: form.near, wait: 2, face: 90, turn: 90 };
  const rows = steps.map((step, index) => {
    const kind = Object.keys(kinds).find((it) => step?.[it] !== undefined);
    const order = [...steps.keys()].with(index, index - 1).with(index - 1, index);
    // The steps are read at the click, since typing changes them and leaves these rows as they are.
    const up = action("↑", () => form.set(path, rearranged(getIn(form.level, path), order)), {
      class: "small",
      "aria-label": "Move up",
      title: "Move up",
    });
    up.disabled = index === 0;
    const keys = kind ? Object.keys(step).sort((a, b) => Number(b === kind) - Number(a === kind)) : [];
    const [first, ...rest] = kind
      ? keys.map((key) => field(form, [...path, index, key], schema.properties[key] ?? {}, key !== kind))
      : [field(form, [...path, index], {}, false)];
    first.append(up, remover(form, [...path, index], "step"));
    return html("div", { class: "step" }, first, ...rest);
  });
  const adders = Object.entries(kinds).map(([kind, value]) =>
    action(`+ ${labelOf(kind)}`, () => form.set([...path, steps.length], { [kind]: value })),
  );
  return [...rows, html("div", { class: "buttons" }, ...adders)];
}

/** @type {(form: Form, path: Path, schema: Json) => Node[]} */
function contentsOf(form, path, schema) {
  const [value, key] = [getIn(form.level, path), keyOf(path)];
  if (schema.properties) return objectFields(form, path, schema);
  if (schema.type === "object") {
    const free = idsFor(form, key).filter((id) => getIn(value, [id]) === undefined);
    const select = html(
      "select",
      { "aria-label": "Add a guard" },
      ...["Add a guard…", ...free].map((it) => html("option", {}, it)),
    );
    select.addEventListener("change", () => form.set([...path, free[select.selectedIndex - 1]], [{ wait: 2 }]));
    return [
      ...Object.keys(value ?? {}).map((id) => field(form, [...path, id], schema.additionalProperties, true, id)),
      select,
    ];
  }
  const item = resolved(form, schema.items);
  if (item.name === "PatrolStep") return stepRows(form, path, item);
  const add = action("Add", () => form.set([...path, listOf(value).length], sample(form, item, key)), {
    "aria-label": `Add to ${labelOf(key)}`,
  });
  return [
    ...listOf(value).map((_, index) => field(form, [...path, index], schema.items, true, String(index + 1))),
    add,
  ];
}

/** @type {(form: Form, path: Path, schema: Json, isOptional: boolean, label?: string) => HTMLElement} */
export function field(form, path, given, isOptional, label = labelOf(keyOf(path))) {
  const [schema, value] = [resolved(form, given), getIn(form.level, path)];
  const controls = controlsFor(form, path, schema);
  const isBlankable = typeof path.at(-1) === "string" && schema.type && typeof value !== "object";
  const remove = isOptional && value !== undefined && !isBlankable ? [remover(form, path, label)] : [];
  const title = schema.description?.replaceAll("`", "") ?? "";
  if (controls) return html("div", { class: "field", title }, html("span", {}, label), ...controls, ...remove);
  const count = Array.isArray(value) ? html("small", {}, ` ${value.length}`) : "";
  const isOpen = value !== undefined && schema.name !== "Intent" && !(value.length > 12);
  return fold(form, nameOf(path), [html("span", { title }, label), count], isOpen, () => [
    ...contentsOf(form, path, schema),
    ...remove.map((it) => Object.assign(it, { textContent: it.ariaLabel, className: "link-like muted" })),
  ]);
}

/**
 * @param {Form} form
 * @param {Path} path
 * @param {Json} schema
 * @param {(key: string) => boolean} isShown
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
  const keys = [
    ...known.filter((key) => isSet(key) || schema.name === "ExtraCone" || !["rect", "polygon"].includes(key)),
    ...unknown,
  ];
  const isFirst = (/** @type {string} */ key) =>
    isRequired(key) ||
    (isSet(key) && key !== "meta") ||
    USUAL.test(key) !== (key === "takedown_radius" && path[0] === "guards");
  const fields = (/** @type {string[]} */ keys) =>
    keys.map((key) => field(form, [...path, key], getIn(schema.properties, [key]) ?? {}, !isRequired(key)));
  const rest = keys.filter((key) => !isFirst(key));
  if (rest.length === keys.length) return fields(keys);
  return [
    ...fields(keys.filter(isFirst)),
    ...(rest.length > 0 ? [fold(form, `${schema.name ?? path[0]} more`, ["More"], false, () => fields(rest))] : []),
  ];
}
