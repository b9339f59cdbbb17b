// Reading and changing a level by path. A change makes a new level that shares the rest with the old.
//
// A list or object that was read from text has a layout, which holds the comments and the spelling of each entry. The
// changes here move those along with their values, so a list's entries must be added, removed and reordered only here.

/** The key of a container's `Layout`. Spreading an object copies it, and `JSON.stringify` leaves it out. */
export const LAYOUT = Symbol("layout");

/** A value with the text that it was written in, which `setIn` keeps. A number may have more digits there. */
export class Written {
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
 * @param {Json} value
 * @param {number} count
 */
export function isNumbers(value, count) {
  return Array.isArray(value) && value.length === count && value.every(Number.isFinite);
}

/**
 * @param {Json} value
 * @returns {Json[]}
 */
export function listOf(value) {
  return Array.isArray(value) ? value : [];
}

/**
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
 * What was read at `path`.
 * @param {Json} root
 * @param {Path} path
 * @returns {Entry | undefined}
 */
export function entryAt(root, path) {
  const [entries, key] = [entriesOf(getIn(root, path.slice(0, -1))), path.at(-1)];
  return typeof key === "number" ? entries[key] : entries.find((it) => it?.key === key);
}

/**
 * The value at `path` with its text and its comments, to be set in another list.
 * @param {Json} root
 * @param {Path} path
 */
export function lifted(root, path) {
  const entry = entryAt(root, path);
  return new Written(getIn(root, path), entry && { ...entry, index: undefined });
}

/**
 * `copy` with the layout of `original`, and with its `entries` if others are given.
 * @param {Json} copy
 * @param {Json} original
 * @param {Layout["entries"]} [entries]
 */
function laidOutAs(copy, original, entries) {
  const layout = original[LAYOUT] ?? (entries && { source: [], opening: "", closing: "", hasLastComma: false });
  return layout ? Object.assign(copy, { [LAYOUT]: entries ? { ...layout, entries } : layout }) : copy;
}

/**
 * The entries of `list` that have these indices, in this order. Any other index leaves a place to be set.
 * @param {Json[]} list
 * @param {number[]} order
 * @returns {Json[]}
 */
export function rearranged(list, order) {
  const pick = (/** @type {Json[]} */ from) => order.map((index) => from[index]);
  return laidOutAs(pick(list), list, pick(entriesOf(list)));
}

/**
 * @param {Json[]} list
 * @param {number} index
 * @param {Json[]} values
 */
export function inserted(list, index, ...values) {
  const order = [...list.keys()];
  order.splice(index, 0, ...values.map(() => -1));
  return values.reduce((all, value, offset) => setIn(all, [index + offset], value), rearranged(list, order));
}

/**
 * It is left as it is if it has the new `key` already.
 * @param {Json} object
 * @param {string} old
 * @param {string} key
 */
export function renamedKey(object, old, key) {
  if (Object.hasOwn(object, key)) return object;
  return laidOutAs(
    Object.fromEntries(Object.entries(object).map(([name, value]) => [name === old ? key : name, value])),
    object,
    entriesOf(object)
      .filter((it) => it?.key !== key)
      .map((it) => (it?.key === old ? { ...it, key, name: undefined } : it)),
  );
}

/**
 * The entries of `container`, with the text of `entry` at `key`. The comments that are there stay.
 * @param {Json} container
 * @param {Path[number]} key
 * @param {Entry} entry
 */
function entriesWith(container, key, entry) {
  const [entries, old] = [[...entriesOf(container)], entryAt(container, [key])];
  const next = old ? { ...old, value: entry.value, text: entry.text } : entry;
  if (typeof key === "number") entries[key] = next;
  else entries[old ? entries.indexOf(old) : entries.length] = { ...next, key };
  return entries;
}

/**
 * `undefined` takes the entry out, and a value that is `Written` brings its text.
 * @param {Json} root
 * @param {Path} path
 * @param {Json} value
 * @returns {Json}
 */
export function setIn(root, [key, ...rest], value) {
  if (key === undefined) return value;
  const given = setIn(getIn(root, [key]), rest, value);
  const { value: inner, entry } = given instanceof Written ? given : new Written(given);
  if (typeof key === "string") {
    const object = isObject(root) ? root : {};
    const copy = { ...object, [key]: inner };
    if (inner === undefined) delete copy[key];
    return laidOutAs(copy, object, entry && entriesWith(object, key, entry));
  }
  const list = listOf(root);
  if (inner === undefined)
    return rearranged(
      list,
      [...list.keys()].filter((index) => index !== key),
    );
  const [copy, index] = [[...list], Math.min(key, list.length)];
  copy[index] = inner;
  return laidOutAs(copy, list, entry && entriesWith(list, index, entry));
}

/**
 * What an element can be known by in a level that was not made from its own: its id, or else all that it holds.
 * @param {Json} value
 */
export function identityOf(value) {
  return JSON.stringify(value?.id ?? value);
}

/**
 * As the server names an element, such as `guards[2].range`.
 * @param {Path} path
 */
export function nameOf(path) {
  return path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("");
}

/**
 * Without the noise that arithmetic leaves in the last digits.
 * @param {number} value
 */
export function tidy(value, digits = 12) {
  return Number(value.toPrecision(digits)) + 0;
}
