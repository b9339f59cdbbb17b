// What can be done to the things that are selected.

import { boxOf, outlineOf, shifted } from "./geometry.js";
import { freshId, getIn, listOf, nameOf, setIn } from "./json.js";
import { KINDS, selectedThings } from "./kinds.js";

/**
 * @param {Json} level
 * @param {Thing[]} things
 * @param {Point} by
 */
export function withMoved(level, things, by) {
  return things.reduce((all, { path, value }) => setIn(all, path, shifted(value, by)), level);
}

/** A level must have the others. */
const listed = (/** @type {App["desk"]} */ desk) => selectedThings(desk).filter(({ kind }) => !kind.isSingle);

/** @param {App["desk"]} desk */
export function removeSelected(desk) {
  const paths = listed(desk)
    .map(({ path }) => path)
    .sort((a, b) => Number(b.at(-1)) - Number(a.at(-1)));
  desk.edit(
    paths.reduce((level, path) => setIn(level, path, undefined), desk.level),
    { selection: [] },
  );
}

/**
 * As part of a level file, or nothing if nothing can be copied.
 * @param {App["desk"]} desk
 */
export function copied(desk) {
  const add = (/** @type {Json} */ all, /** @type {Thing} */ { kind, value }) =>
    setIn(all, kind.path, [...listOf(getIn(all, kind.path)), value]);
  return listed(desk).length > 0 ? JSON.stringify(listed(desk).reduce(add, {})) : undefined;
}

/**
 * Adds the things in `text`, around the point `to` or else a little aside. Other text is left alone.
 * @param {App} app
 * @param {string} text
 * @param {Point} [to]
 */
export function paste({ desk, stage }, text, to) {
  let clip;
  try {
    clip = JSON.parse(text);
  } catch {
    return;
  }
  const things = KINDS.filter((it) => !it.isSingle).flatMap((kind) =>
    listOf(getIn(clip, kind.path)).map((value) => ({ kind, value, path: kind.path })),
  );
  const [x0, y0, x1, y1] = boxOf(things.flatMap(outlineOf));
  const by = stage.snap(
    to && x0 <= x1 ? [to[0] - (x0 + x1) / 2, to[1] - (y0 + y1) / 2] : [2 * stage.step(), -2 * stage.step()],
  );
  let level = desk.level;
  const selection = things.map(({ path: list, value }) => {
    const others = listOf(getIn(level, list));
    const isTaken = typeof value?.id === "string" && others.some((it) => it?.id === value.id);
    const copy = isTaken ? { ...value, id: freshId(level, value.id.replace(/-\d+$/, "")) } : value;
    level = setIn(level, [...list, others.length], shifted(copy, by));
    return [...list, others.length];
  });
  desk.edit(level, { selection });
}

/**
 * @param {Path[]} selection
 * @param {Path[]} paths
 */
export function toggled(selection, paths) {
  const [had, given] = [selection, paths].map((it) => new Set(it.map(nameOf)));
  return [...selection.filter((it) => !given.has(nameOf(it))), ...paths.filter((it) => !had.has(nameOf(it)))];
}
