// The fields that name another element by its id.

import { getIn, isObject, listOf, setIn } from "./json.js";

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

/**
 * The level with a new `id` for the element at `path`, there and wherever it is named.
 * @param {Json} level
 * @param {Path} path
 * @param {Json} id
 */
export function renamed(level, path, id) {
  const [old, next] = [getIn(level, [...path, "id"]), setIn(level, [...path, "id"], id)];
  const isTaken = (/** @type {Json} */ name) =>
    listOf(next[path[0]]).some((it, index) => index !== path[1] && it?.id === name);
  // Names that two elements share cannot be told apart again.
  if (typeof old !== "string" || typeof id !== "string" || isTaken(old) || isTaken(id)) return next;
  const swap = (/** @type {Json} */ name) => (name === old ? id : name);
  /** @type {(value: Json, key: string) => Json} */
  const mended = (value, key) => {
    const isNaming = Object.hasOwn(NAMES, key) && NAMES[key].includes(String(path[0]));
    if (typeof value !== "object" || value === null || key === "meta") return isNaming ? swap(value) : value;
    if (!isObject(value)) return value.map((/** @type {Json} */ it) => mended(it, key));
    return Object.fromEntries(
      Object.entries(value).map(([name, it]) => (isNaming ? [swap(name), it] : [name, mended(it, name)])),
    );
  };
  return mended(next, "");
}
