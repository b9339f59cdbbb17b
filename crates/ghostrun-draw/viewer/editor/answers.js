// Asking the server about each version of the level, and knowing whether what came back is about this one.

import { refusalOf, stream } from "./api.js";
import { signal } from "./desk.js";

/** @param {App["desk"]} desk */
export function createAnswers(desk) {
  /** @type {{ abort: AbortController, hasScene: boolean } | undefined} */
  let request;
  let [version, sceneVersion] = [0, -1];

  function ask() {
    version++;
    if (answers.found.outcome) answers.earlier = answers.found;
    answers.found = {};
    // A request is cancelled only once its scene is here, or a steady drag in a large level would never show a cone.
    if (!request || request.hasScene) send();
    answers.changed.emit();
  }

  async function send() {
    request?.abort.abort();
    const [asked, own] = [version, { abort: new AbortController(), hasScene: false }];
    request = own;
    const take = (/** @type {Found & { scene?: Scene }} */ { scene, ...found }) => {
      own.hasScene = true;
      if (scene) sceneVersion = asked;
      answers.scene = found.failure ? undefined : (scene ?? answers.scene);
      if (found.failure) answers.earlier = {};
      if (asked === version) answers.found = { ...answers.found, ...found };
      else send();
      answers.changed.emit();
    };
    answers.isCutOff = false;
    await stream("answers", { level: desk.level, ...answers.settings }, take, own.abort.signal).catch((error) => {
      const { isCutOff, failure } = refusalOf(error);
      if (!isCutOff) return take({ failure });
      answers.isCutOff = true;
      answers.changed.emit();
    });
    if (request === own) request = undefined;
  }

  const answers = {
    settings: { solver: "auto", objective: "any" },
    /** @type {Found} About the level as it now is. */
    found: {},
    /** @type {Found} About some earlier version. Whatever shows it must mark it as stale. */
    earlier: {},
    /** @type {Scene | undefined} The latest, which in a drag may be a moment behind. */
    scene: undefined,
    isCutOff: false,
    changed: signal(),
    ask,
    hasOwnScene: () => sceneVersion === version,
    /** For a level that has nothing to do with the last. */
    forget: () => void Object.assign(answers, { found: {}, earlier: {}, scene: undefined }),
  };
  desk.changed.on(ask);
  return answers;
}
