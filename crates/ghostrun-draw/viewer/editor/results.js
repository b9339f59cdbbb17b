// Sends each version of the level to the server to be solved and analysed, and collects the results as they stream in.
// Results about an older version are kept apart, so that they are never shown as current.

import { asRequestError, stream } from "./api.js";
import { createSignal } from "./signal.js";

/**
 * Where the search is stuck, while it runs or once it has ended undecided.
 * @param {LevelResults} results
 */
export function stuckOf({ outcome, stuck }) {
  return (outcome ? outcome.stuck : stuck) ?? undefined;
}

/** @param {App["store"]} store */
export function createResults(store) {
  /**
   * The request that is under way.
   * @type {{ controller: AbortController, hasScene: boolean } | undefined}
   */
  let request;
  /** Counts the changes to the level and to the settings. */
  let version = 0;
  /** The version that `results.scene` was made from. */
  let sceneVersion = -1;

  /** Marks the current results as stale, and asks for new ones. */
  function refresh() {
    version++;
    if (results.current.outcome) results.previous = results.current;
    results.current = {};
    // A request is cancelled only once its scene has arrived. Otherwise a steady drag in a large level would cancel
    // every request, and the cones would never move.
    if (!request || request.hasScene) send();
    results.changed.emit();
  }

  async function send() {
    request?.controller.abort();
    const requestedVersion = version;
    const thisRequest = { controller: new AbortController(), hasScene: false };
    request = thisRequest;
    /** Handles one line of the response. If the level has changed meanwhile, it starts the next request. */
    const onLine = (/** @type {LevelResults & { scene?: Scene }} */ { scene, ...partialResults }) => {
      thisRequest.hasScene = true;
      if (scene) sceneVersion = requestedVersion;
      results.scene = partialResults.failure ? undefined : (scene ?? results.scene);
      if (partialResults.failure) results.previous = {};
      if (requestedVersion === version) results.current = { ...results.current, ...partialResults };
      else send();
      results.changed.emit();
    };
    results.isDisconnected = false;
    await stream("answers", { level: store.level, ...results.settings }, onLine, thisRequest.controller.signal).catch(
      (error) => {
        const { isDisconnected, failure } = asRequestError(error);
        if (!isDisconnected) return onLine({ failure });
        results.isDisconnected = true;
        results.changed.emit();
      },
    );
    if (request === thisRequest) request = undefined;
  }

  const results = {
    settings: { solver: "auto", objective: "any" },
    /**
     * The results so far for the level as it is.
     * @type {LevelResults}
     */
    current: {},
    /**
     * The results for an earlier version. Whatever shows them must mark them as stale.
     * @type {LevelResults}
     */
    previous: {},
    /**
     * The latest scene. During a drag it may be one request behind the level.
     * @type {Scene | undefined}
     */
    scene: undefined,
    isDisconnected: false,
    changed: createSignal(),
    refresh,
    /** Whether `scene` is of the level as it is. */
    hasCurrentScene: () => sceneVersion === version,
    /** Drops all results, for when the level is replaced by an unrelated one. */
    forget: () => void Object.assign(results, { current: {}, previous: {}, scene: undefined }),
  };
  store.changed.on(refresh);
  return results;
}
