// Stores unsaved work as drafts, one for each browser tab. There are two copies: the server keeps one for its next run,
// and `localStorage` keeps one for when the server is not running.
//
// Each storage has one record for each tab, and the later record wins (a last-writer-wins register). A draft that is
// saved, discarded or continued in another tab is replaced by a tombstone, which has only a time. The tombstone stops a
// copy in the other storage from bringing the draft back.

import { asRequestError, call } from "./api.js";

/** The time from a change to the storing of its draft, in milliseconds. */
const STORE_DELAY_MS = 250;

/**
 * Runs an operation on the browser's storage, and returns undefined if it throws. The storage may be forbidden, or too
 * small for the level. The server's copy then has to do.
 * @template T
 * @param {() => T} operation
 */
function tryStorage(operation) {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/**
 * False for a tombstone.
 * @type {(record: DraftRecord) => record is Draft}
 */
const isDraft = (record) => "text" in record || "level" in record;
/**
 * Whether record `a` wins over record `b`: the later record wins, and at equal times a tombstone wins.
 * @type {(a: DraftRecord, b?: DraftRecord) => boolean}
 */
const outranks = (a, b) => !b || a.at > b.at || (a.at === b.at && isDraft(b) && !isDraft(a));

/**
 * Manages this tab's draft.
 * @param {Opened["subject"]} subject
 * @param {() => Omit<Draft, "at"> | undefined} unsavedWork Gives undefined while everything is saved.
 * @param {(failure: Failure) => void} warn Called if the server refuses to store a draft.
 */
export function createDrafts({ key, drafts: serverRecords }, unsavedWork, warn) {
  const prefix = `ghostrun draft ${key} `;
  /** @type {(tab: string) => DraftRecord | undefined} */
  const readLocal = (tab) => tryStorage(() => JSON.parse(localStorage[prefix + tab]));
  /**
   * The records that the server has yet to confirm, by tab.
   * @type {Map<string, DraftRecord>}
   */
  const unsent = new Map();
  const tabId = crypto.randomUUID();
  let timer = 0;
  /** Part of this tab's record key. It goes up when the tab opens another draft, so that the previous one survives. */
  let serial = 0;
  let lastTime = 0;
  /**
   * The draft that the page shows. It may be another tab's draft, until this tab changes the level.
   * @type {NamedDraft | undefined}
   */
  let shownDraft;

  /**
   * Writes records to `localStorage`, and sends the server every record that it has not confirmed.
   * @param {[string, DraftRecord][]} records Each with its tab. A draft must come before the tombstone of the draft
   * that it replaces, so that a full storage never ends up with neither.
   */
  function publish(records) {
    for (const [tab, record] of records) unsent.set(tab, record);
    tryStorage(() => {
      for (const [tab, record] of records)
        if (outranks(record, readLocal(tab))) localStorage.setItem(prefix + tab, JSON.stringify(record));
    });
    const sent = [...unsent];
    if (sent.length === 0) return;
    // Once the server has a tombstone, the browser's copy of the tombstone is not needed.
    const confirm = () => {
      for (const [tab, record] of sent) {
        if (unsent.get(tab) === record) unsent.delete(tab);
        if (!isDraft(record) && !outranks(readLocal(tab) ?? record, record))
          tryStorage(() => localStorage.removeItem(prefix + tab));
      }
    };
    call("drafts", { drafts: Object.fromEntries(sent) }).then(confirm, (error) => {
      const { isDisconnected, failure } = asRequestError(error);
      if (!isDisconnected) warn(failure);
    });
  }

  /**
   * Stores this tab's work if it has changed, and in the same step replaces the `ended` drafts with tombstones.
   * @param {NamedDraft[]} ended
   */
  function keep(ended = []) {
    clearTimeout(timer);
    timer = 0;
    const work = unsavedWork();
    const previous = shownDraft;
    /** @type {[string, DraftRecord][]} */
    const records = ended.map(({ tab, at }) => [tab, { at }]);
    if (work?.text !== previous?.text || work?.stamp !== previous?.stamp) {
      const at = (lastTime = Math.max(Date.now(), lastTime + 1));
      shownDraft = work && { ...work, at, tab: `${tabId} ${serial}` };
      if (previous && previous.tab !== shownDraft?.tab) records.unshift([previous.tab, { at: previous.at }]);
      if (shownDraft) records.unshift([shownDraft.tab, { ...work, at }]);
    }
    publish(records);
    // Another tab may end the draft, but a reload must still give this tab what it had. A large draft may not fit in
    // `sessionStorage`, so the key alone is written first.
    for (const session of [{ tab: shownDraft?.tab }, { tab: shownDraft?.tab, run: location.hash, held: shownDraft }])
      tryStorage(() => sessionStorage.setItem(prefix, JSON.stringify(session)));
  }

  /**
   * Merges the server's records with the browser's. Returns the drafts that are `left`, newest first, and the one to go
   * on with `next`: this tab's own draft if it had one, and for a new tab the newest.
   * @returns {{ left: NamedDraft[], next?: NamedDraft }}
   */
  function gather() {
    const records = new Map(Object.entries(serverRecords));
    const tabs = (tryStorage(() => Object.keys(localStorage)) ?? []).filter((name) => name.startsWith(prefix));
    for (const tab of tabs.map((name) => name.slice(prefix.length))) {
      const localRecord = readLocal(tab);
      const serverRecord = records.get(tab);
      if (!localRecord || !Number.isSafeInteger(localRecord.at)) continue;
      if (outranks(localRecord, serverRecord)) [records, unsent].forEach((byTab) => byTab.set(tab, localRecord));
      else if (serverRecord && !isDraft(serverRecord)) tryStorage(() => localStorage.removeItem(prefix + tab));
    }
    const session = tryStorage(() => JSON.parse(sessionStorage[prefix])) ?? {};
    // The fragment holds the server's token, which differs for each run of the server.
    const isReload = session.run === location.hash;
    const left = [...records]
      .flatMap(([tab, record]) => (isDraft(record) ? { ...record, tab } : []))
      .sort((a, b) => b.at - a.at);
    const isStored = left.some(({ tab, at }) => tab === session.held?.tab && at === session.held.at);
    if (isReload && session.held && !isStored) left.unshift({ ...session.held, isEnded: true });
    return { left, next: left.find(({ tab }) => tab === session.tab) ?? (isReload ? undefined : left[0]) };
  }

  /**
   * Makes `draft` this tab's draft. Returns the tab's previous draft, which stays stored.
   * @param {NamedDraft} draft
   */
  function swap(draft) {
    keep();
    const previous = shownDraft;
    shownDraft = draft;
    serial++;
    return previous;
  }

  // The browser fires this event when another tab writes a record.
  addEventListener("storage", ({ key }) => {
    if (shownDraft && key === prefix + shownDraft.tab)
      shownDraft.isEnded = !isDraft(readLocal(shownDraft.tab) ?? { at: 0 });
  });
  addEventListener("pagehide", () => timer && keep());
  // Warn before the tab closes if the server has no copy of its work.
  addEventListener("beforeunload", (event) => {
    const isAtRisk = shownDraft && (unsent.has(shownDraft.tab) || (shownDraft.isEnded && !timer));
    if (timer) keep();
    if (isAtRisk && unsavedWork()) event.preventDefault();
  });
  return { keep, keepSoon: () => void (timer ||= setTimeout(keep, STORE_DELAY_MS)), gather, swap };
}
