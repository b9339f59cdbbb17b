// Entity ids, and the fields that refer to another entity by its id.

import { getIn, isObject, listOf, renamedKey, setIn } from "./json.js";

/** For each field that holds a reference, the lists of entities that it can refer to. */
export const REFERENCE_TARGETS = /** @type {Record<string, string[]>} */ ({
  key: ["items"],
  carried_by: ["guards"],
  opens: ["doors"],
  turns_off: ["guards", "lasers"],
  required_takedowns: ["guards"],
  responses: ["guards"],
  patrols: ["guards"],
});

/** Ids must be unique across all the lists in each of these groups. Any other list is a namespace of its own. */
const NAMESPACES = [
  ["guards", "lasers"],
  ["doors", "items", "switches", "passages", "health_packs"],
];

/**
 * The number of entities with this `id` in the namespace of `list`.
 * @param {Json} level
 * @param {Path[number]} list
 * @param {string} id
 */
export function countWithId(level, list, id) {
  const lists = NAMESPACES.find((namespace) => namespace.includes(String(list))) ?? [list];
  return lists.flatMap((name) => listOf(level[name])).filter((entity) => entity?.id === id).length;
}

/**
 * Every reference in `level`. The reference is the value at `path`, or if `isKey` a key of the object at `path`.
 * `lists` are the lists that it can refer to.
 * @param {Json} level
 * @returns {{ path: Path, id: Json, lists: string[], isKey: boolean }[]}
 */
function referencesIn(level) {
  const fields = Object.keys(REFERENCE_TARGETS);
  /**
   * The entries of a list, or else the value itself, each with its path.
   * @type {(value: Json, path: Path) => { path: Path, value: Json }[]}
   */
  const entriesOf = (value, path) =>
    Array.isArray(value) ? value.map((entry, index) => ({ path: [...path, index], value: entry })) : [{ path, value }];
  const owners = Object.entries(level).flatMap(([key, value]) => (key === "meta" ? [] : entriesOf(value, [key])));
  const references = [];
  for (const owner of owners) {
    for (const field of fields.filter((field) => owner.value?.[field] !== undefined)) {
      const path = [...owner.path, field];
      const value = owner.value[field];
      const lists = REFERENCE_TARGETS[field];
      if (isObject(value)) for (const id of Object.keys(value)) references.push({ path, id, lists, isKey: true });
      else
        for (const entry of entriesOf(value, path))
          references.push({ path: entry.path, id: entry.value, lists, isKey: false });
    }
  }
  return references;
}

/**
 * Every id that an entity of `level` has, or that a field still refers to.
 * @param {Json} level
 */
export function idsIn(level) {
  const lists = [level, level.player].filter(isObject).flatMap(Object.values).filter(Array.isArray);
  return new Set([...lists.flat(), ...referencesIn(level)].map((holder) => holder?.id));
}

/**
 * The first of "stem-1", "stem-2" and so on that is not `taken`.
 * @param {Set<string>} taken
 * @param {string} stem
 */
export function freshId(taken, stem) {
  let number = 1;
  while (taken.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

/**
 * A copy of `level` in which the entity at `path` has a new `id`, and every reference to that entity is updated.
 * @param {Json} level
 * @param {Path} path
 * @param {Json} id
 */
export function withRenamedEntity(level, path, id) {
  const oldId = getIn(level, [...path, "id"]);
  const next = setIn(level, [...path, "id"], id);
  if (typeof oldId !== "string" || typeof id !== "string") return next;
  // If another entity has the old id or the new one, references are ambiguous, so they are left alone.
  if (countWithId(next, path[0], oldId) > 0 || countWithId(next, path[0], id) > 1) return next;
  return referencesIn(next)
    .filter((reference) => reference.id === oldId && reference.lists.includes(String(path[0])))
    .reduce(
      (result, reference) =>
        setIn(result, reference.path, reference.isKey ? renamedKey(getIn(result, reference.path), oldId, id) : id),
      next,
    );
}
