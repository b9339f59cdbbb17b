// Operations on the selected entities: move, delete, copy, cut and paste. The clipboard holds a partial level as JSON
// text.

import { boundingBox, outlineOf, translated } from "./geometry.js";
import { formatPath, getIn, isObject, listOf, rearranged, setIn, valueWithTextAt } from "./json.js";
import { allEntities, selectedEntities } from "./kinds.js";
import { parse, withoutComments } from "./parse.js";
import { textOf } from "./print.js";
import { countWithId, freshId, idsIn, withRenamedEntity } from "./references.js";

/**
 * A copy of `level` with `entities` moved by `offset`.
 * @param {Json} level
 * @param {Entity[]} entities
 * @param {Point} offset
 */
export function withMoved(level, entities, offset) {
  return entities.reduce((result, { path, value }) => setIn(result, path, translated(value, offset)), level);
}

/**
 * The entities that are entries of a list. The others, such as the goal, cannot be removed or copied.
 * @type {(entities: Entity[]) => Entity[]}
 */
const inLists = (entities) => entities.filter(({ kind }) => !kind.isSingle);
/**
 * Whether an entity is an item that a guard carries.
 * @type {(entity: Entity) => boolean}
 */
const isCarried = ({ kind, value }) => kind.type === "Item" && typeof value?.carried_by === "string";

/**
 * The selected entities, and the items that the selected guards carry. A carried item has no position, so the user
 * cannot pick it on the map.
 * @param {App["store"]} store
 */
function selectionWithCarriedItems(store) {
  const entities = inLists(selectedEntities(store));
  const guards = entities.filter(({ kind }) => kind.type === "Guard").map(({ value }) => value?.id);
  const carried = allEntities(store.level).filter(
    (entity) => isCarried(entity) && guards.includes(entity.value.carried_by),
  );
  return [...entities, ...carried.filter((entity) => !store.isSelected(entity.path))];
}

/**
 * A copy of `level` without `entities`.
 * @param {Json} level
 * @param {Entity[]} entities
 */
function withoutEntities(level, entities) {
  const removedPaths = new Set(entities.map(({ path }) => formatPath(path)));
  return [...new Set(entities.map(({ kind }) => kind.path))].reduce((result, path) => {
    const list = listOf(getIn(result, path));
    const kept = [...list.keys()].filter((index) => !removedPaths.has(formatPath([...path, index])));
    return setIn(result, path, rearranged(list, kept));
  }, level);
}

/**
 * @param {App["store"]} store
 * @param {Entity[]} entities
 */
export function removeSelected(store, entities = inLists(selectedEntities(store))) {
  store.edit(withoutEntities(store.level, entities), { selection: [] });
}

/**
 * Appends `entities` of the level `source` to their lists in `level`, with their comments. Returns the new level and
 * the entities' paths in it.
 * @param {Json} level
 * @param {Json} source
 * @param {Entity[]} entities
 */
function appendEntities(level, source, entities) {
  const paths = entities.map(({ kind, path }) => {
    const end = [...kind.path, listOf(getIn(level, kind.path)).length];
    level = setIn(level, end, valueWithTextAt(source, path));
    return end;
  });
  return { level, paths };
}

/**
 * The text of a partial level that holds only `entities`, or undefined if there are none.
 * @type {(level: Json, entities: Entity[]) => string | undefined}
 */
const clipboardText = (level, entities) =>
  entities.length > 0 ? textOf(appendEntities({}, level, entities).level) : undefined;

/**
 * The clipboard text for the selection, or undefined if nothing can be copied. Comments are about the originals, so
 * they are left out.
 * @param {App["store"]} store
 */
export function copySelection(store) {
  const text = clipboardText(store.level, selectionWithCarriedItems(store));
  return text && withoutComments(text);
}

/**
 * Removes the entities that `copySelection` would copy, and returns their clipboard text, with their comments.
 * @param {App["store"]} store
 */
export function cutSelection(store) {
  const entities = selectionWithCarriedItems(store);
  const text = clipboardText(store.level, entities);
  removeSelected(store, entities);
  return text;
}

/**
 * `clip` with a fresh id for each entity whose id `level` already has. References within `clip` follow the new ids.
 * @param {Json} clip
 * @param {Json} level
 */
function withUniqueIds(clip, level) {
  const taken = new Set([...idsIn(level), ...idsIn(clip)]);
  for (const { path, value } of inLists(allEntities(clip))) {
    if (typeof value?.id !== "string" || countWithId(level, path[0], value.id) === 0) continue;
    const id = freshId(taken, value.id.replace(/-\d+$/, ""));
    taken.add(id);
    clip = withRenamedEntity(clip, path, id);
  }
  return clip;
}

/**
 * `clip` without the items that a deleted guard has left behind in `level`. Those items belong to the guard again once
 * the guard is pasted back, so pasting them too would double them.
 * @param {Json} clip
 * @param {Json} level
 */
function withoutOrphanedItems(clip, level) {
  const isOrphaned = (/** @type {Json} */ { id, carried_by: guard }) =>
    countWithId(level, "guards", guard) === 0 &&
    listOf(level.items).some((item) => item?.id === id && item?.carried_by === guard);
  const orphans = allEntities(clip).filter((entity) => isCarried(entity) && isOrphaned(entity.value));
  return withoutEntities(clip, orphans);
}

/**
 * Adds the entities in clipboard `text` to the level, and selects them. Text that is not a partial level is ignored.
 * @param {App} app
 * @param {string} text
 * @param {Point} [to] Where to centre the entities. By default they go a little to the side of their original
 * positions.
 */
export function paste({ store, viewport }, text, to) {
  let clip;
  try {
    clip = parse(text.replaceAll("\r\n", "\n")).value;
  } catch {
    return;
  }
  if (!isObject(clip)) return;
  clip = withUniqueIds(withoutOrphanedItems(clip, store.level), store.level);
  const entities = inLists(allEntities(clip));
  const [x0, y0, x1, y1] = boundingBox(entities.flatMap(outlineOf));
  const offset = viewport.snap(
    to && x0 <= x1 ? [to[0] - (x0 + x1) / 2, to[1] - (y0 + y1) / 2] : [2 * viewport.step(), -2 * viewport.step()],
  );
  const { level, paths } = appendEntities(store.level, withMoved(clip, entities, offset), entities);
  // A pasted guard is selected without the items that the guard carries, as the original was.
  const pathsToSelect = paths.filter((_, index) => !isCarried(entities[index]));
  store.edit(level, { selection: pathsToSelect.length > 0 ? pathsToSelect : paths });
}

/**
 * `selection` with each of `paths` removed if it was selected, and added if it was not.
 * @param {Path[]} selection
 * @param {Path[]} paths
 */
export function toggleSelection(selection, paths) {
  const [selectedNames, toggledNames] = [selection, paths].map((list) => new Set(list.map(formatPath)));
  return [
    ...selection.filter((path) => !toggledNames.has(formatPath(path))),
    ...paths.filter((path) => !selectedNames.has(formatPath(path))),
  ];
}
