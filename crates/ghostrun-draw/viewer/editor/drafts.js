// Unsaved work. The server keeps it for its next run, and the browser for when the server is away.

import { call, refusalOf } from "./api.js";

/** Milliseconds after a change. */
const DELAY = 250;

/**
 * @param {Opened["subject"]} subject
 * @returns {Draft | undefined}
 */
export function findDraft({ key, draft }) {
  const [own, any] = stores().map((store) => {
    try {
      return JSON.parse(store.getItem(`ghostrun draft ${key}`) ?? "null");
    } catch {
      return null;
    }
  });
  // This tab's comes first, since another may be open on the same file.
  return [own, ...[any, draft].sort((a, b) => (b?.at ?? 0) - (a?.at ?? 0))].find((it) => it?.level);
}

function stores() {
  try {
    return [sessionStorage, localStorage];
  } catch {
    return [];
  }
}

/**
 * @param {Opened["subject"]} subject
 * @param {() => Omit<Draft, "at"> | undefined} current Nothing while all is saved.
 * @param {(failure: Failure) => void} warn
 */
export function createDrafts({ key }, current, warn) {
  let [timer, unsent, queue] = [0, 0, Promise.resolve()];

  function keep() {
    clearTimeout(timer);
    timer = 0;
    const now = current();
    const draft = now ? { ...now, at: Date.now() } : null;
    for (const store of stores()) {
      store.removeItem(`ghostrun draft ${key}`);
      try {
        if (draft) store.setItem(`ghostrun draft ${key}`, JSON.stringify(draft));
      } catch {
        // It is too large for the browser, which leaves the server's copy.
      }
    }
    const sent = ++unsent;
    // One at a time, so that an old one cannot land last.
    queue = queue
      .then(() => call("draft", { draft }))
      .then(
        () => void (sent === unsent && (unsent = 0)),
        (error) => void (refusalOf(error).isCutOff || warn(refusalOf(error).failure)),
      );
  }

  addEventListener("pagehide", () => timer && keep());
  addEventListener("beforeunload", (event) => {
    const isAtRisk = unsent > 0 && current();
    if (timer) keep();
    if (isAtRisk) event.preventDefault();
  });
  return { keep, keepSoon: () => void (timer ||= setTimeout(keep, DELAY)) };
}
