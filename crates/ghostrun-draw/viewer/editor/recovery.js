// Bringing back unsaved work. A draft is put on the page unasked only if the file is still the one that it was made from.

import { inWords } from "./api.js";
import { action } from "./dialogs.js";
import { basedOn, baseOf } from "./disk.js";
import { createDrafts } from "./drafts.js";
import { identityOf, isObject, listOf, rearranged, setIn } from "./json.js";
import { parse } from "./parse.js";
import { textOf } from "./print.js";

/**
 * `value`, with the text that `old` has for whatever is the same in both. It is for a draft that was stored as
 * bare JSON. A list's entries are known by their ids, or else only while they are unchanged.
 * @type {(old: Json, value: Json) => Json}
 */
function grafted(old, value) {
  if (JSON.stringify(old) === JSON.stringify(value)) return old;
  if (isObject(old) && isObject(value))
    return Object.keys({ ...old, ...value }).reduce(
      (all, key) => setIn(all, [key], grafted(old[key], value[key])),
      old,
    );
  if (!Array.isArray(value) || !listOf(old).some(isObject)) return value;
  const known = listOf(old).map(identityOf);
  const order = value.map((it) => known.indexOf(identityOf(it)));
  const list = rearranged(old, order);
  return value.reduce((all, it, index) => setIn(all, [index], grafted(list[index], it)), list);
}

/**
 * @param {App} app
 * @param {() => void} revert Puts the file's level on the page.
 */
export function createRecovery({ desk, disk, opened: { subject }, notices, stage }, revert) {
  const drafts = createDrafts(
    subject,
    () => (disk.holds(desk.level) ? undefined : { text: textOf(desk.level), stamp: baseOf(desk.level).stamp }),
    (failure) => notices.show("draft", `Unsaved work would not outlast a restart. ${inWords(failure)}`),
  );
  /** @type {(NamedDraft & { text: string })[]} Those that are not on the page. The first is on offer. */
  let waiting = [];
  const withText = (/** @type {NamedDraft} */ draft) => ({
    ...draft,
    text: draft.text ?? textOf(grafted(disk.level(), draft.level)),
  });
  const isCurrent = (/** @type {Draft} */ { stamp }) => stamp !== undefined && stamp === disk.stamp;

  /** @param {string} text Several tabs may have left the same one. */
  function end(text) {
    drafts.keep(waiting.filter((it) => it.text === text));
    waiting = waiting.filter((it) => it.text !== text);
    offer();
  }

  /** @param {(typeof waiting)[number]} draft */
  function restore(draft) {
    const last = drafts.swap(draft);
    waiting = [...waiting.filter((it) => it !== draft), ...(last ? [withText(last)] : [])];
    const base = { stamp: draft.stamp, text: isCurrent(draft) ? disk.text : draft.text };
    desk.load(basedOn(parse(draft.text).value, base));
    stage.fit();
    notices.show("restored", "Your unsaved work is back.", action("Discard it", revert));
    end(draft.text);
  }

  function offer() {
    const [draft] = waiting;
    notices.clear("offered");
    if (!draft) return;
    const time = new Date(draft.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const note = isCurrent(draft) || subject.kind !== "own" ? "" : ", but the file has changed since";
    notices.show(
      "offered",
      `There is ${disk.holds(desk.level) ? "" : "other "}unsaved work from ${time}${note}.`,
      action("Open that work", () => restore(draft)),
      action("Discard that work", () => end(draft.text)),
    );
  }

  desk.changed.on(drafts.keepSoon);
  return {
    /** For when the level has been saved or given up, which must not wait. */
    keep: () => drafts.keep(),
    /** Says whether there was unsaved work to go on with. */
    begin() {
      const { left, next } = drafts.gather();
      waiting = left.map(withText);
      end(disk.text);
      const draft = waiting.find(({ tab }) => tab === next?.tab);
      if (draft && isCurrent(draft)) restore(draft);
      return !disk.holds(desk.level);
    },
  };
}
