// Reading and changing a level by path. A change makes a new level that shares the rest with the old.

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

/**
 * `undefined` takes the entry out.
 * @param {Json} root
 * @param {Path} path
 * @param {Json} value
 * @returns {Json}
 */
export function setIn(root, [key, ...rest], value) {
  if (key === undefined) return value;
  const inner = setIn(getIn(root, [key]), rest, value);
  if (typeof key === "number") return listOf(root).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  const copy = { ...(isObject(root) ? root : {}), [key]: inner };
  if (inner === undefined) delete copy[key];
  return copy;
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

/**
 * `stem` with the first number that no id in `level` has.
 * @param {Json} level
 * @param {string} stem
 */
export function freshId(level, stem) {
  const lists = [level, level.player].filter(isObject).flatMap(Object.values).filter(Array.isArray);
  const taken = new Set(lists.flatMap((list) => list.map((it) => it?.id)));
  let number = 1;
  while (taken.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}
