// The editor's state: the level being edited, the selection, and the undo history.
//
// A level is plain JSON that is never changed in place. So the history can hold whole levels cheaply, and other modules
// can find what has changed by comparing references.

import { formatPath, getIn, identityOf } from "./json.js";
import { createSignal } from "./signal.js";

const MAX_UNDOS = 1000;

/**
 * @param {Json} level
 * @param {boolean} isReadOnly
 */
export function createStore(level, isReadOnly) {
  /** @type {{ level: Json, selection: Path[] }[]} */
  const undoStack = [];
  /** @type {typeof undoStack} */
  const redoStack = [];
  /** @type {unknown} */
  let lastGesture;

  /**
   * Sets the state and tells the listeners. Selected paths that the level does not have are dropped.
   * @type {(level: Json, selection: Path[]) => void}
   */
  const setState = (level, selection) => {
    const isNew = level !== store.level;
    Object.assign(store, { level, selection: selection.filter((path) => getIn(level, path) !== undefined) });
    if (isNew) store.changed.emit();
    store.selected.emit();
  };
  /**
   * Restores the top state of one history stack, and pushes the current state onto the other.
   * @type {(from: typeof undoStack, to: typeof undoStack) => void}
   */
  const stepHistory = (from, to) => {
    const state = from.pop();
    if (!state) return;
    to.push({ level: store.level, selection: store.selection });
    lastGesture = undefined;
    setState(state.level, state.selection);
  };

  const store = {
    level,
    isReadOnly,
    /**
     * The paths of the selected entities.
     * @type {Path[]}
     */
    selection: [],
    /** Emitted when the level changes. */
    changed: createSignal(),
    /** Emitted when the selection or the level changes. */
    selected: createSignal(),
    canUndo: () => undoStack.length > 0,
    canRedo: () => redoStack.length > 0,
    undo: () => stepHistory(undoStack, redoStack),
    redo: () => stepHistory(redoStack, undoStack),
    /**
     * Replaces the level with `next`, as a step that can be undone. Consecutive edits with the same `gesture`, which
     * may be any object, are undone as one step.
     * @param {Json} next
     * @param {{ gesture?: unknown, selection?: Path[] }} [how]
     */
    edit(next, { gesture, selection } = {}) {
      if (isReadOnly || next === store.level) return;
      if (gesture === undefined || gesture !== lastGesture)
        undoStack.push({ level: store.level, selection: store.selection });
      if (undoStack.length > MAX_UNDOS) undoStack.shift();
      lastGesture = gesture;
      redoStack.length = 0;
      setState(next, selection ?? store.selection);
    },
    /**
     * Replaces the level with one that was changed outside the editor. A path stays selected only if it still leads to
     * the same entity.
     */
    load(/** @type {Json} */ next) {
      const selection = store.selection.filter(
        (path) => path.length === 1 || identityOf(getIn(next, path)) === identityOf(getIn(store.level, path)),
      );
      if (isReadOnly) setState(next, selection);
      else store.edit(next, { selection });
    },
    select(/** @type {Path[]} */ paths) {
      lastGesture = undefined;
      setState(store.level, paths);
    },
    /** @type {(path: Path) => boolean} */
    isSelected: (path) => store.selection.some((selected) => formatPath(selected) === formatPath(path)),
  };
  return store;
}
