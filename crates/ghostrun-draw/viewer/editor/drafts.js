// Unsaved work, a draft for each tab. The server keeps it for its next run, and the browser for when the server is away.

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

/**
 * @param {Opened["subject"]} subject
 * @param {() => Omit<Draft, "at"> | undefined} current Nothing while all is saved.
 * @param {(failure: Failure) => void} warn
 */
export function createDrafts({ key, drafts: served }, current, warn) {
  const [prefix, own] = [`ghostrun draft ${key} `, crypto.randomUUID()];
  /** @type {Record<string, null>} Those that this tab has taken over. */
  const taken = {};
  let [timer, unsent, queue] = [0, 0, Promise.resolve()];

  function keep() {
    clearTimeout(timer);
    timer = 0;
    const now = current();
    const drafts = { ...taken, [own]: now ? { ...now, at: Date.now() } : null };
    for (const [tab, draft] of Object.entries(drafts)) {
      attempt(() => localStorage.removeItem(prefix + tab));
      if (draft) attempt(() => localStorage.setItem(prefix + tab, JSON.stringify(draft)));
      delete taken[tab];
    }
    attempt(() => sessionStorage.setItem(prefix, own));
    const sent = ++unsent;
    // One at a time, so that an old one cannot land last.
    queue = queue
      .then(() => call("drafts", { drafts }))
      .then(
        () => void (sent === unsent && (unsent = 0)),
        (error) => void (refusalOf(error).isCutOff || warn(refusalOf(error).failure)),
      );
  }

  /**
   * The one that this tab had before a reload, or else the newest. One that is no different from `saved` is let go.
   * @param {Json} saved
   */
  function takeOver(saved) {
    const stored = (attempt(() => Object.keys(localStorage)) ?? [])
      .filter((name) => name.startsWith(prefix))
      .map((name) => [name.slice(prefix.length), attempt(() => JSON.parse(localStorage[name]))]);
    const byAge = [...Object.entries(served), ...stored]
      .filter(([, it]) => it?.level)
      .sort((a, b) => a[1].at - b[1].at);
    /** @type {Map<string, Draft>} */
    const latest = new Map(/** @type {[string, Draft][]} */ (byAge));
    for (const [tab, { level }] of latest) if (JSON.stringify(level) === JSON.stringify(saved)) taken[tab] = null;
    const tabs = byAge.map(([tab]) => tab).filter((tab) => !(tab in taken));
    const tab = tabs.find((it) => it === attempt(() => sessionStorage.getItem(prefix))) ?? tabs.at(-1);
    if (tab !== undefined) taken[tab] = null;
    return latest.get(tab);
  }

  const keepSoon = () => void (timer ||= setTimeout(keep, DELAY));
  // A new tab has taken this one's draft as left behind.
  addEventListener("storage", (event) => event.key === prefix + own && keepSoon());
  addEventListener("pagehide", () => timer && keep());
  addEventListener("beforeunload", (event) => {
    const isAtRisk = unsent > 0 && current();
    if (timer) keep();
    if (isAtRisk) event.preventDefault();
  });
  return { keep, keepSoon, takeOver };
}
