// Ids, and the fields that name another element by its id.

import { getIn, isObject, listOf, renamedKey, setIn } from "./json.js";

/** The lists whose ids a field can name. */
export const NAMES = /** @type {Record<string, string[]>} */ ({
  key: ["items"],
  carried_by: ["guards"],
  opens: ["doors"],
  turns_off: ["guards", "lasers"],
  required_takedowns: ["guards"],
  responses: ["guards"],
  patrols: ["guards"],
});

/** The lists in each of these share their ids. Any other list has its ids to itself. */
const NAMESPACES = [
  ["guards", "lasers"],
  ["doors", "items", "switches", "passages", "health_packs"],
];

/**
 * How many elements have `id`, among those that share their ids with this `list`.
 * @param {Json} level
 * @param {Path[number]} list
 * @param {string} id
 */
export function holdersOf(level, list, id) {
  const lists = NAMESPACES.find((it) => it.includes(String(list))) ?? [list];
  return lists.flatMap((it) => listOf(level[it])).filter((it) => it?.id === id).length;
}

/**
 * Each place where an element is named: by the value at `path`, or if `isKey` by a key of the object there.
 * @param {Json} level
 * @returns {{ path: Path, id: Json, lists: string[], isKey: boolean }[]}
 */
function referencesIn(level) {
  const fields = Object.keys(NAMES);
  /** @type {(value: Json, path: Path) => { path: Path, value: Json }[]} A list's entries, or else the value itself. */
  const parts = (value, path) =>
    Array.isArray(value) ? value.map((it, index) => ({ path: [...path, index], value: it })) : [{ path, value }];
  const owners = Object.entries(level).flatMap(([key, value]) => (key === "meta" ? [] : parts(value, [key])));
  const references = [];
  for (const owner of owners) {
    for (const field of fields.filter((it) => owner.value?.[it] !== undefined)) {
      const [path, value, lists] = [[...owner.path, field], owner.value[field], NAMES[field]];
      if (isObject(value)) for (const id of Object.keys(value)) references.push({ path, id, lists, isKey: true });
      else for (const it of parts(value, path)) references.push({ path: it.path, id: it.value, lists, isKey: false });
    }
  }
  return references;
}

/**
 * Every id that an element of `level` has, or that a field still names.
 * @param {Json} level
 */
export function idsIn(level) {
  const lists = [level, level.player].filter(isObject).flatMap(Object.values).filter(Array.isArray);
  return new Set([...lists.flat(), ...referencesIn(level)].map((it) => it?.id));
}

/**
 * `stem` with the first number that makes an id which is not `taken`.
 * @param {Set<string>} taken
 * @param {string} stem
 */
export function freshId(taken, stem) {
  let number = 1;
  while (taken.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

/**
 * The level with a new `id` for the element at `path`, there and wherever it is named.
 * @param {Json} level
 * @param {Path} path
 * @param {Json} id
 */
export function renamed(level, path, id) {
  const [old, next] = [getIn(level, [...path, "id"]), setIn(level, [...path, "id"], id)];
  if (typeof old !== "string" || typeof id !== "string") return next;
  // Names that two elements share cannot be told apart again.
  if (holdersOf(next, path[0], old) > 0 || holdersOf(next, path[0], id) > 1) return next;
  return referencesIn(next)
    .filter((it) => it.id === old && it.lists.includes(String(path[0])))
    .reduce((all, it) => setIn(all, it.path, it.isKey ? renamedKey(getIn(all, it.path), old, id) : id), next);
}
