// The level being edited, what is selected in it, and the history.

import { getIn, identityOf, nameOf } from "./json.js";

const MOST_UNDOS = 1000;

/** Those who listen are called at once, in order. */
export function signal() {
  /** @type {(() => void)[]} */
  const listeners = [];
  return {
    on: (/** @type {() => void} */ listener) => void listeners.push(listener),
    emit: () => listeners.forEach((listener) => listener()),
  };
}

/**
 * @param {Json} level
 * @param {boolean} isReadOnly
 */
export function createDesk(level, isReadOnly) {
  /** @type {{ level: Json, selection: Path[] }[][]} */
  const [past, future] = [[], []];
  /** @type {unknown} */
  let lastGesture;

  /** @type {(level: Json, selection: Path[]) => void} */
  const become = (level, selection) => {
    const isNew = level !== desk.level;
    Object.assign(desk, { level, selection: selection.filter((path) => getIn(level, path) !== undefined) });
    if (isNew) desk.changed.emit();
    desk.selected.emit();
  };
  /** @type {(from: typeof past, to: typeof past) => void} */
  const travel = (from, to) => {
    const state = from.pop();
    if (!state) return;
    to.push({ level: desk.level, selection: desk.selection });
    lastGesture = undefined;
    become(state.level, state.selection);
  };

  const desk = {
    level,
    isReadOnly,
    /** @type {Path[]} */
    selection: [],
    changed: signal(),
    /** Also follows every change. */
    selected: signal(),
    canUndo: () => past.length > 0,
    canRedo: () => future.length > 0,
    undo: () => travel(past, future),
    redo: () => travel(future, past),
    /**
     * Changes in a row with the same `gesture` are undone as one.
     * @param {Json} next
     * @param {{ gesture?: unknown, selection?: Path[] }} [how]
     */
    edit(next, { gesture, selection } = {}) {
      if (isReadOnly || next === desk.level) return;
      if (gesture === undefined || gesture !== lastGesture) past.push({ level: desk.level, selection: desk.selection });
      if (past.length > MOST_UNDOS) past.shift();
      [lastGesture, future.length] = [gesture, 0];
      become(next, selection ?? desk.selection);
    },
    /** For a level that was changed elsewhere, where another element may have taken the place of a selected one. */
    load(/** @type {Json} */ next) {
      const selection = desk.selection.filter(
        (path) => path.length === 1 || identityOf(getIn(next, path)) === identityOf(getIn(desk.level, path)),
      );
      if (isReadOnly) become(next, selection);
      else desk.edit(next, { selection });
    },
    select(/** @type {Path[]} */ paths) {
      lastGesture = undefined;
      become(desk.level, paths);
    },
    /** @type {(path: Path) => boolean} */
    isSelected: (path) => desk.selection.some((it) => nameOf(it) === nameOf(path)),
  };
  return desk;
}
