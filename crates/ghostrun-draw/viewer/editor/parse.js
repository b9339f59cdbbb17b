// Reading JSON with comments. Each list and object keeps its layout, from which `print.js` writes the same text again.

import { LAYOUT } from "./json.js";

const [SPACE, COMMENT] = [/[\s\x85]+/, /\/\/[^\r\n]*|\/\*[^]*?\*\//];
const STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"/;
/** What has no other meaning is a token too, so that it is refused and not skipped. */
const TOKEN = new RegExp([SPACE, COMMENT, STRING, /[\w.+-]+|[^]/].map((it) => it.source).join("|"), "g");

/** @type {(text: string) => string[]} */
const tokensOf = (text) => text.match(TOKEN) ?? [];
/** @type {(token?: string) => boolean} */
const isSpace = (token = "") => /^[\s\x85]/.test(token);
/** @type {(token?: string) => boolean} */
const isComment = (token = "") => /^\/[/*]/.test(token);
/** @type {(text: string) => boolean} */
export const hasBreak = (text) => /[\r\n]/.test(text);
/** @type {(text: string) => string[]} */
export const commentsIn = (text) => (text.includes("/") ? tokensOf(text).filter(isComment) : []);

/** @param {string} text */
export function withoutComments(text) {
  const isKept = (/** @type {string} */ token, /** @type {number} */ index, /** @type {string[]} */ all) =>
    !isComment(token) && !(isSpace(token) && isComment(all[index + 1]));
  return tokensOf(text).filter(isKept).join("");
}

/**
 * Takes from `trivia`, which is spaces and comments, the comments that end the line of what came before.
 * @param {string[]} trivia
 * @param {boolean} isClosing Whether a closing bracket comes next.
 */
function takeLineEnd(trivia, isClosing) {
  const lineBreak = trivia.findIndex((it) => isSpace(it) && hasBreak(it));
  return trivia.splice(0, lineBreak < 0 && isClosing ? trivia.findLastIndex(isComment) + 1 : lineBreak).join("");
}

/**
 * Sorts what stands before an entry. Comments that a blank line sets apart are a heading, and are not the entry's own.
 * @param {string[]} trivia
 */
function prefaceOf(trivia) {
  const blank = trivia.findLastIndex((it, index) => index > 0 && isSpace(it) && /\n[^]*\n/.test(it));
  if (blank < 0) return { heading: "", lead: isSpace(trivia[0]) ? String(trivia.shift()) : "", above: trivia.join("") };
  const cut = trivia[blank].search(/\r?\n[^\n]*$/);
  return {
    heading: trivia.slice(0, blank).join("") + trivia[blank].slice(0, cut),
    lead: trivia[blank].slice(cut),
    above: trivia.slice(blank + 1).join(""),
  };
}

/** @param {string} token */
function scalarOf(token) {
  // A level may have a bare tab in a string, which `JSON.parse` refuses.
  const value = JSON.parse(token.replace(/[^ -\uffff]/g, (it) => JSON.stringify(it).slice(1, -1)));
  if (Math.abs(value) === Infinity && typeof value === "number") throw new SyntaxError(`${token} is too large`);
  return value;
}

/**
 * The value in `text`, and its text without what stands around it. Throws if that is not JSON.
 * @param {string} text
 * @returns {{ value: Json, text: string }}
 */
export function parse(text) {
  const tokens = tokensOf(text);
  let [next, offset] = [0, 0];
  const take = () => {
    if (next === tokens.length) throw new SyntaxError("the text ends too early");
    offset += tokens[next].length;
    return tokens[next++];
  };
  const accept = (/** @type {string} */ token) => tokens[next] === token && Boolean(take());
  const takeTrivia = () => {
    const trivia = [];
    while (isSpace(tokens[next]) || isComment(tokens[next])) trivia.push(take());
    return trivia;
  };

  /** @param {Set<string>} keys Those that the object has so far. */
  function takeKey(keys) {
    const name = take();
    const key = scalarOf(name);
    const colon = [...takeTrivia(), accept(":") ? ":" : undefined, ...takeTrivia()];
    if (typeof key !== "string" || keys.has(key) || !colon.includes(":"))
      throw new SyntaxError(`${name} is no new key`);
    keys.add(key);
    return { key, name, colon: colon.join("") };
  }

  /** @param {"]" | "}"} end */
  function takeContainer(end) {
    /** @type {Layout["source"]} */
    const entries = [];
    const keys = new Set();
    let [trivia, hasComma] = [takeTrivia(), false];
    const opening = takeLineEnd(trivia, tokens[next] === end);
    while (!accept(end)) {
      if (entries.length > 0 && !hasComma) throw new SyntaxError("a comma is missing");
      const entry = { index: entries.length, ...prefaceOf(trivia), ...(end === "}" && takeKey(keys)), ...takeValue() };
      const gap = takeTrivia();
      hasComma = accept(",");
      trivia = hasComma ? takeTrivia() : gap.splice(0);
      entries.push({ ...entry, gap: gap.join(""), after: takeLineEnd(trivia, tokens[next] === end) });
    }
    /** @type {Layout} */
    const layout = { source: entries, entries, opening, closing: trivia.join(""), hasLastComma: hasComma };
    const value =
      end === "]" ? entries.map((it) => it.value) : Object.fromEntries(entries.map((it) => [it.key, it.value]));
    return Object.assign(value, { [LAYOUT]: layout });
  }

  /** @returns {{ value: Json, text: string }} */
  function takeValue() {
    const start = offset;
    const value = accept("[") ? takeContainer("]") : accept("{") ? takeContainer("}") : scalarOf(take());
    return { value, text: text.slice(start, offset) };
  }

  const [before, found, after] = [takeTrivia().join(""), takeValue(), takeTrivia().join("")];
  if (next < tokens.length) throw new SyntaxError("more follows the value");
  if (found.value?.[LAYOUT]) found.value[LAYOUT].around = [before, after];
  return found;
}
