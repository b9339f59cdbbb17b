// Unsaved work, a draft for each tab. The server keeps it for its next run, and the browser for when the server is away.
//
// Each store has one record for each tab, and the later record wins. A draft that is saved, discarded or built on is
// replaced by a tombstone, which has a time and nothing else, so that a copy in another store cannot bring it back.

import { call, refusalOf } from "./api.js";

/** Milliseconds after a change. */
const DELAY = 250;

/**
 * Storage may be forbidden, or too small for the level. That leaves the server's copy.
 * @template T
 * @param {() => T} act
 */
function attempt(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** @type {(record: DraftRecord) => record is Draft} */
const isDraft = (record) => "text" in record || "level" in record;
/** @type {(a: DraftRecord, b?: DraftRecord) => boolean} */
const outranks = (a, b) => !b || a.at > b.at || (a.at === b.at && isDraft(b) && !isDraft(a));

/**
 * @param {Opened["subject"]} subject
 * @param {() => Omit<Draft, "at"> | undefined} current Nothing while all is saved.
 * @param {(failure: Failure) => void} warn
 */
export function createDrafts({ key, drafts: served }, current, warn) {
  const prefix = `ghostrun draft ${key} `;
  /** @type {(tab: string) => DraftRecord | undefined} */
  const stored = (tab) => attempt(() => JSON.parse(localStorage[prefix + tab]));
  /** @type {Map<string, DraftRecord>} What the server has yet to confirm. */
  const unsent = new Map();
  const own = crypto.randomUUID();
  let [timer, serial, lastTime] = [0, 0, 0];
  /** @type {NamedDraft | undefined} What the page shows. It may be another tab's, which this one has yet to change. */
  let held;

  /** @param {[string, DraftRecord][]} records A draft comes before the tombstone of the one that it replaces. */
  function publish(records) {
    for (const [tab, record] of records) unsent.set(tab, record);
    attempt(() => {
      for (const [tab, record] of records)
        if (outranks(record, stored(tab))) localStorage.setItem(prefix + tab, JSON.stringify(record));
    });
    const sent = [...unsent];
    if (sent.length === 0) return;
    const confirm = () => {
      for (const [tab, record] of sent) {
        if (unsent.get(tab) === record) unsent.delete(tab);
        if (!isDraft(record) && !outranks(stored(tab) ?? record, record))
          attempt(() => localStorage.removeItem(prefix + tab));
      }
    };
    call("drafts", { drafts: Object.fromEntries(sent) }).then(
      confirm,
      (error) => void (refusalOf(error).isCutOff || warn(refusalOf(error).failure)),
    );
  }

  /**
   * Keeps this tab's work if that has changed, and in the same step ends the `spent` drafts.
   * @param {NamedDraft[]} spent
   */
  function keep(spent = []) {
    clearTimeout(timer);
    timer = 0;
    const [now, last] = [current(), held];
    /** @type {[string, DraftRecord][]} */
    const records = spent.map(({ tab, at }) => [tab, { at }]);
    if (now?.text !== last?.text || now?.stamp !== last?.stamp) {
      const at = (lastTime = Math.max(Date.now(), lastTime + 1));
      held = now && { ...now, at, tab: `${own} ${serial}` };
      if (last && last.tab !== held?.tab) records.unshift([last.tab, { at: last.at }]);
      if (held) records.unshift([held.tab, { ...now, at }]);
    }
    publish(records);
    // Another tab may end the draft, but a reload must still give this one what it had. A large one may not fit.
    for (const session of [{ tab: held?.tab }, { tab: held?.tab, run: location.hash, held }])
      attempt(() => sessionStorage.setItem(prefix, JSON.stringify(session)));
  }

  /**
   * The drafts that tabs have left, the newest first, and the one that this tab should go on with. That is its own
   * if it had one, and for a new tab the newest.
   * @returns {{ left: NamedDraft[], next?: NamedDraft }}
   */
  function gather() {
    const records = new Map(Object.entries(served));
    const tabs = (attempt(() => Object.keys(localStorage)) ?? []).filter((name) => name.startsWith(prefix));
    for (const tab of tabs.map((name) => name.slice(prefix.length))) {
      const [here, there] = [stored(tab), records.get(tab)];
      if (!here || !Number.isSafeInteger(here.at)) continue;
      if (outranks(here, there)) [records, unsent].forEach((it) => it.set(tab, here));
      else if (there && !isDraft(there)) attempt(() => localStorage.removeItem(prefix + tab));
    }
    const session = attempt(() => JSON.parse(sessionStorage[prefix])) ?? {};
    const isReload = session.run === location.hash;
    const left = [...records].flatMap(([tab, it]) => (isDraft(it) ? { ...it, tab } : [])).sort((a, b) => b.at - a.at);
    const isStored = left.some(({ tab, at }) => tab === session.held?.tab && at === session.held.at);
    if (isReload && session.held && !isStored) left.unshift({ ...session.held, isEnded: true });
    return { left, next: left.find(({ tab }) => tab === session.tab) ?? (isReload ? undefined : left[0]) };
  }

  /**
   * Makes `draft` this tab's. Gives the one that it had, which stays in the stores.
   * @param {NamedDraft} draft
   */
  function swap(draft) {
    keep();
    const last = held;
    [held, serial] = [draft, serial + 1];
    return last;
  }

  addEventListener("storage", ({ key }) => {
    if (held && key === prefix + held.tab) held.isEnded = !isDraft(stored(held.tab) ?? { at: 0 });
  });
  addEventListener("pagehide", () => timer && keep());
  addEventListener("beforeunload", (event) => {
    const isAtRisk = held && (unsent.has(held.tab) || (held.isEnded && !timer));
    if (timer) keep();
    if (isAtRisk && current()) event.preventDefault();
  });
  return { keep, keepSoon: () => void (timer ||= setTimeout(keep, DELAY)), gather, swap };
}
