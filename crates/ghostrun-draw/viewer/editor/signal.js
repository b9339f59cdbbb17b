// The observer pattern, by which the editor's modules tell each other of changes.

/** An event with no payload. `emit` calls the listeners at once, in the order in which they were added. */
export function createSignal() {
  /** @type {(() => void)[]} */
  const listeners = [];
  return {
    on: (/** @type {() => void} */ listener) => void listeners.push(listener),
    emit: () => listeners.forEach((listener) => listener()),
  };
}
