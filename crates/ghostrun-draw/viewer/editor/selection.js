// What can be done to the things that are selected.

import { boxOf, outlineOf, shifted } from "./geometry.js";
import { getIn, isObject, lifted, listOf, nameOf, rearranged, setIn } from "./json.js";
import { allThings, selectedThings } from "./kinds.js";
import { parse, withoutComments } from "./parse.js";
import { textOf } from "./print.js";
import { freshId, holdersOf, idsIn, renamed } from "./references.js";

/**
 * @param {Json} level
 * @param {Thing[]} things
 * @param {Point} by
 */
export function withMoved(level, things, by) {
  return things.reduce((all, { path, value }) => setIn(all, path, shifted(value, by)), level);
}

/** @type {(things: Thing[]) => Thing[]} A level must have the others. */
const listed = (things) => things.filter(({ kind }) => !kind.isSingle);
/** @type {(thing: Thing) => boolean} */
const isCarried = ({ kind, value }) => kind.type === "Item" && typeof value?.carried_by === "string";

/**
 * What is selected, and the items that the selected guards carry, which have no place to be picked at.
 * @param {App["desk"]} desk
 */
function withBelongings(desk) {
  const things = listed(selectedThings(desk));
  const guards = things.filter(({ kind }) => kind.type === "Guard").map(({ value }) => value?.id);
  const carried = allThings(desk.level).filter((it) => isCarried(it) && guards.includes(it.value.carried_by));
  return [...things, ...carried.filter((it) => !desk.isSelected(it.path))];
}

/**
 * @param {Json} level
 * @param {Thing[]} things
 */
function without(level, things) {
  const gone = new Set(things.map(({ path }) => nameOf(path)));
  return [...new Set(things.map(({ kind }) => kind.path))].reduce((all, path) => {
    const list = listOf(getIn(all, path));
    const kept = [...list.keys()].filter((index) => !gone.has(nameOf([...path, index])));
    return setIn(all, path, rearranged(list, kept));
  }, level);
}

/**
 * @param {App["desk"]} desk
 * @param {Thing[]} things
 */
export function removeSelected(desk, things = listed(selectedThings(desk))) {
  desk.edit(without(desk.level, things), { selection: [] });
}

/**
 * `level` with `things` of another level, `from`, at the ends of their lists.
 * @param {Json} level
 * @param {Json} from
 * @param {Thing[]} things
 */
function appended(level, from, things) {
  const paths = things.map(({ kind, path }) => {
    const end = [...kind.path, listOf(getIn(level, kind.path)).length];
    level = setIn(level, end, lifted(from, path));
    return end;
  });
  return { level, paths };
}

/** @type {(level: Json, things: Thing[]) => string | undefined} As part of a level file. */
const clipOf = (level, things) => (things.length > 0 ? textOf(appended({}, level, things).level) : undefined);

/**
 * The text for the clipboard, or nothing if nothing can be copied. Comments are about the original, and stay there.
 * @param {App["desk"]} desk
 */
export function copied(desk) {
  const text = clipOf(desk.level, withBelongings(desk));
  return text && withoutComments(text);
}

/**
 * Removes what `copied` would give, and gives it with its comments.
 * @param {App["desk"]} desk
 */
export function cut(desk) {
  const things = withBelongings(desk);
  const text = clipOf(desk.level, things);
  removeSelected(desk, things);
  return text;
}

/**
 * `clip` with a fresh id for each element whose id `level` has. Its elements still name each other.
 * @param {Json} clip
 * @param {Json} level
 */
function withOwnIds(clip, level) {
  const taken = new Set([...idsIn(level), ...idsIn(clip)]);
  for (const { path, value } of listed(allThings(clip))) {
    if (typeof value?.id !== "string" || holdersOf(level, path[0], value.id) === 0) continue;
    const id = freshId(taken, value.id.replace(/-\d+$/, ""));
    taken.add(id);
    clip = renamed(clip, path, id);
  }
  return clip;
}

/**
 * `clip` without the items that a deleted guard has left in `level`, which are his again once he is pasted back.
 * @param {Json} clip
 * @param {Json} level
 */
function withoutLeftItems(clip, level) {
  const isLeft = (/** @type {Json} */ { id, carried_by: guard }) =>
    holdersOf(level, "guards", guard) === 0 &&
    listOf(level.items).some((it) => it?.id === id && it?.carried_by === guard);
  const left = allThings(clip).filter((it) => isCarried(it) && isLeft(it.value));
  return without(clip, left);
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
    clip = parse(text.replaceAll("\r\n", "\n")).value;
  } catch {
    return;
  }
  if (!isObject(clip)) return;
  clip = withOwnIds(withoutLeftItems(clip, desk.level), desk.level);
  const things = listed(allThings(clip));
  const [x0, y0, x1, y1] = boxOf(things.flatMap(outlineOf));
  const by = stage.snap(
    to && x0 <= x1 ? [to[0] - (x0 + x1) / 2, to[1] - (y0 + y1) / 2] : [2 * stage.step(), -2 * stage.step()],
  );
  const { level, paths } = appended(desk.level, withMoved(clip, things, by), things);
  // A guard is selected without what he carries, as he was when he was copied.
  const shown = paths.filter((_, index) => !isCarried(things[index]));
  desk.edit(level, { selection: shown.length > 0 ? shown : paths });
}

/**
 * @param {Path[]} selection
 * @param {Path[]} paths
 */
export function toggled(selection, paths) {
  const [had, given] = [selection, paths].map((it) => new Set(it.map(nameOf)));
  return [...selection.filter((it) => !given.has(nameOf(it))), ...paths.filter((it) => !had.has(nameOf(it)))];
}
