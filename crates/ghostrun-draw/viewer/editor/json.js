// Reads and edits a level's JSON by path. Nothing is changed in place: an edit returns a new level, which shares its
// unchanged parts with the old one.
//
// A list or an object that was parsed from text has a `Layout`, which holds the comments and the spelling of each
// entry. The functions here move those along with their values, so the entries of a list must be added, removed and
// reordered only with these functions.

/** The key of a container's `Layout`. Spreading an object copies it, and `JSON.stringify` leaves it out. */
export const LAYOUT = Symbol("layout");

/**
 * A value together with the text that it was written as. `setIn` keeps that text, which may have comments, or more
 * digits than a JavaScript number holds.
 */
export class ValueWithText {
  /**
   * @param {Json} value
   * @param {Entry} [entry]
   */
  constructor(value, entry) {
    this.value = value;
    this.entry = entry;
  }
}

/** @param {Json} value */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Whether `value` is a list of exactly `count` finite numbers.
 * @param {Json} value
 * @param {number} count
 */
export function isNumbers(value, count) {
  return Array.isArray(value) && value.length === count && value.every(Number.isFinite);
}

/**
 * `value` if it is a list, and otherwise an empty list.
 * @param {Json} value
 * @returns {Json[]}
 */
export function listOf(value) {
  return Array.isArray(value) ? value : [];
}

/**
 * The value at `path`, or undefined if there is none.
 * @param {Json} root
 * @param {Path} path
 * @returns {Json}
 */
export function getIn(root, path) {
  return path.reduce((value, key) => (Object.hasOwn(Object(value), key) ? value[key] : undefined), root);
}

/** @type {(container: Json) => Layout["entries"]} */
const entriesOf = (container) => container?.[LAYOUT]?.entries ?? [];

/**
 * The layout entry for the value at `path`, or undefined if the value was not parsed from text.
 * @param {Json} root
 * @param {Path} path
 * @returns {Entry | undefined}
 */
export function entryAt(root, path) {
  const entries = entriesOf(getIn(root, path.slice(0, -1)));
  const key = path.at(-1);
  return typeof key === "number" ? entries[key] : entries.find((entry) => entry?.key === key);
}

/**
 * The value at `path` with its text and its comments, ready to be set in another list.
 * @param {Json} root
 * @param {Path} path
 */
export function valueWithTextAt(root, path) {
  const entry = entryAt(root, path);
  return new ValueWithText(getIn(root, path), entry && { ...entry, index: undefined });
}

/**
 * Gives `copy` the layout of `original`, and returns `copy`.
 * @param {Json} copy
 * @param {Json} original
 * @param {Layout["entries"]} [entries] Replaces the layout's entries.
 */
function withLayoutOf(copy, original, entries) {
  const layout = original[LAYOUT] ?? (entries && { source: [], opening: "", closing: "", hasLastComma: false });
  return layout ? Object.assign(copy, { [LAYOUT]: entries ? { ...layout, entries } : layout }) : copy;
}

/**
 * A list of the entries of `list` at the indices in `order`, each with its comments. An index that `list` does not have
 * leaves a hole for the caller to set.
 * @param {Json[]} list
 * @param {number[]} order
 * @returns {Json[]}
 */
export function rearranged(list, order) {
  const reorder = (/** @type {Json[]} */ from) => order.map((index) => from[index]);
  return withLayoutOf(reorder(list), list, reorder(entriesOf(list)));
}

/**
 * A copy of `list` with `values` inserted before `index`.
 * @param {Json[]} list
 * @param {number} index
 * @param {Json[]} values
 */
export function inserted(list, index, ...values) {
  const order = [...list.keys()];
  order.splice(index, 0, ...values.map(() => -1));
  return values.reduce((result, value, offset) => setIn(result, [index + offset], value), rearranged(list, order));
}

/**
 * A copy of `object` with a key renamed, keeping its position and its comments. If `object` already has the new key, it
 * is returned unchanged.
 * @param {Json} object
 * @param {string} oldKey
 * @param {string} key
 */
export function renamedKey(object, oldKey, key) {
  if (Object.hasOwn(object, key)) return object;
  return withLayoutOf(
    Object.fromEntries(Object.entries(object).map(([name, value]) => [name === oldKey ? key : name, value])),
    object,
    entriesOf(object)
      .filter((entry) => entry?.key !== key)
      .map((entry) => (entry?.key === oldKey ? { ...entry, key, name: undefined } : entry)),
  );
}

/**
 * The layout entries of `container`, with the value and text of `entry` at `key`. Comments already at `key` stay.
 * @param {Json} container
 * @param {Path[number]} key
 * @param {Entry} entry
 */
function entriesWith(container, key, entry) {
  const entries = [...entriesOf(container)];
  const existing = entryAt(container, [key]);
  const next = existing ? { ...existing, value: entry.value, text: entry.text } : entry;
  if (typeof key === "number") entries[key] = next;
  else entries[existing ? entries.indexOf(existing) : entries.length] = { ...next, key };
  return entries;
}

/**
 * A copy of `root` with `value` at `path`. Missing containers on the way are created. A `value` of undefined removes
 * the entry, and a `ValueWithText` brings its text along.
 * @param {Json} root
 * @param {Path} path
 * @param {Json} value
 * @returns {Json}
 */
export function setIn(root, [key, ...rest], value) {
  if (key === undefined) return value;
  const child = setIn(getIn(root, [key]), rest, value);
  const { value: inner, entry } = child instanceof ValueWithText ? child : new ValueWithText(child);
  if (typeof key === "string") {
    const object = isObject(root) ? root : {};
    const copy = { ...object, [key]: inner };
    if (inner === undefined) delete copy[key];
    return withLayoutOf(copy, object, entry && entriesWith(object, key, entry));
  }
  const list = listOf(root);
  if (inner === undefined)
    return rearranged(
      list,
      [...list.keys()].filter((index) => index !== key),
    );
  const copy = [...list];
  const index = Math.min(key, list.length);
  copy[index] = inner;
  return withLayoutOf(copy, list, entry && entriesWith(list, index, entry));
}

/**
 * A string by which to recognise an entity in another version of the level: its id, or else its whole contents.
 * @param {Json} value
 */
export function identityOf(value) {
  return JSON.stringify(value?.id ?? value);
}

/**
 * A path in the notation of the server's messages, such as `guards[2].range`.
 * @param {Path} path
 */
export function formatPath(path) {
  return path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("");
}

/**
 * Rounds away the noise that floating-point arithmetic leaves in the last digits. Adding 0 turns -0 into 0.
 * @param {number} value
 */
export function roundOffNoise(value, digits = 12) {
  return Number(value.toPrecision(digits)) + 0;
}
