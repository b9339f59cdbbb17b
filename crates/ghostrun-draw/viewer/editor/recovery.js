// Brings back unsaved work when the page opens. A draft is restored without asking only if the file is still the
// version that the draft was made from. Any other draft is offered in a notice.

import { describeFailure } from "./api.js";
import { textButton } from "./controls.js";
import { baseOf, withBase } from "./disk.js";
import { createDrafts } from "./drafts.js";
import { identityOf, isObject, listOf, rearranged, setIn } from "./json.js";
import { parse } from "./parse.js";
import { textOf } from "./print.js";

/**
 * `value`, with the comments and spelling that `old` has for whatever is the same in both. This is for a draft that was
 * stored as bare JSON. The entries of a list are matched by id, and entries with no id match only if they are
 * unchanged.
 * @type {(old: Json, value: Json) => Json}
 */
function withLayoutFrom(old, value) {
  if (JSON.stringify(old) === JSON.stringify(value)) return old;
  if (isObject(old) && isObject(value))
    return Object.keys({ ...old, ...value }).reduce(
      (result, key) => setIn(result, [key], withLayoutFrom(old[key], value[key])),
      old,
    );
  if (!Array.isArray(value) || !listOf(old).some(isObject)) return value;
  const identities = listOf(old).map(identityOf);
  const order = value.map((entry) => identities.indexOf(identityOf(entry)));
  const list = rearranged(old, order);
  return value.reduce((result, entry, index) => setIn(result, [index], withLayoutFrom(list[index], entry)), list);
}

/**
 * Stores a draft after each change, and restores or offers the drafts that earlier tabs left.
 * @param {App} app
 * @param {() => void} revert Replaces the level in the editor with the file's level.
 */
export function createRecovery({ store, disk, opened: { subject }, notices, viewport }, revert) {
  const drafts = createDrafts(
    subject,
    () => (disk.matches(store.level) ? undefined : { text: textOf(store.level), stamp: baseOf(store.level).stamp }),
    (failure) => notices.show("draft", `Unsaved work would not outlast a restart. ${describeFailure(failure)}`),
  );
  /**
   * The drafts that are not open in this tab. The first one is on offer.
   * @type {(NamedDraft & { text: string })[]}
   */
  let waiting = [];
  const withText = (/** @type {NamedDraft} */ draft) => ({
    ...draft,
    text: draft.text ?? textOf(withLayoutFrom(disk.level(), draft.level)),
  });
  /** Whether a draft was made from the version of the file that is on disk. */
  const isCurrent = (/** @type {Draft} */ { stamp }) => stamp !== undefined && stamp === disk.stamp;

  /**
   * Discards every waiting draft that has this text. Several tabs may have left the same one.
   * @param {string} text Several tabs may have left the same one.
   */
  function discard(text) {
    drafts.keep(waiting.filter((draft) => draft.text === text));
    waiting = waiting.filter((draft) => draft.text !== text);
    offer();
  }

  /**
   * Opens `draft` in the editor. The work that was open joins the waiting drafts.
   * @param {(typeof waiting)[number]} draft
   */
  function restore(draft) {
    const previous = drafts.swap(draft);
    waiting = [...waiting.filter((other) => other !== draft), ...(previous ? [withText(previous)] : [])];
    const base = { stamp: draft.stamp, text: isCurrent(draft) ? disk.text : draft.text };
    store.load(withBase(parse(draft.text).value, base));
    viewport.fit();
    notices.show("restored", "Your unsaved work is back.", textButton("Discard it", revert));
    discard(draft.text);
  }

  /** Shows a notice that offers the first waiting draft, if there is one. */
  function offer() {
    const [draft] = waiting;
    notices.clear("offered");
    if (!draft) return;
    const time = new Date(draft.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const note = isCurrent(draft) || subject.kind !== "own" ? "" : ", but the file has changed since";
    notices.show(
      "offered",
      `There is ${disk.matches(store.level) ? "" : "other "}unsaved work from ${time}${note}.`,
      textButton("Open that work", () => restore(draft)),
      textButton("Discard that work", () => discard(draft.text)),
    );
  }

  store.changed.on(drafts.keepSoon);
  return {
    /** Updates the stored draft at once, for when the level has just been saved or reverted. */
    keep: () => drafts.keep(),
    /** Looks for drafts when the page opens, and returns whether it restored unsaved work. */
    begin() {
      const { left, next } = drafts.gather();
      waiting = left.map(withText);
      discard(disk.text);
      const draft = waiting.find(({ tab }) => tab === next?.tab);
      if (draft && isCurrent(draft)) restore(draft);
      return !disk.matches(store.level);
    },
  };
}
