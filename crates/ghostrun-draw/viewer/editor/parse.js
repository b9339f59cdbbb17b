// A recursive-descent parser for JSON with comments and trailing commas. Each list and object keeps a `Layout`, from
// which `print.js` writes the same text again. "Trivia" are the tokens with no meaning: white space and comments.

import { LAYOUT } from "./json.js";

const SPACE = /[\s\x85]+/;
const COMMENT = /\/\/[^\r\n]*|\/\*[^]*?\*\//;
const STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"/;
/** The last alternative matches any other character, so that a stray character is rejected and not skipped. */
const TOKEN = new RegExp([SPACE, COMMENT, STRING, /[\w.+-]+|[^]/].map((pattern) => pattern.source).join("|"), "g");

/** @type {(text: string) => string[]} */
const tokensOf = (text) => text.match(TOKEN) ?? [];
/** @type {(token?: string) => boolean} */
const isSpace = (token = "") => /^[\s\x85]/.test(token);
/** @type {(token?: string) => boolean} */
const isComment = (token = "") => /^\/[/*]/.test(token);
/** @type {(text: string) => boolean} */
export const hasLineBreak = (text) => /[\r\n]/.test(text);
/**
 * The comments in a JSON text, in order.
 * @type {(text: string) => string[]}
 */
export const commentsIn = (text) => (text.includes("/") ? tokensOf(text).filter(isComment) : []);

/**
 * `text` without its comments, and without the white space before each comment.
 * @param {string} text
 */
export function withoutComments(text) {
  const isKept = (/** @type {string} */ token, /** @type {number} */ index, /** @type {string[]} */ all) =>
    !isComment(token) && !(isSpace(token) && isComment(all[index + 1]));
  return tokensOf(text).filter(isKept).join("");
}

/**
 * Removes from the front of `trivia` the comments that end the previous token's line, and returns their text.
 * @param {string[]} trivia
 * @param {boolean} isClosing Whether a closing bracket comes next.
 */
function takeLineEnd(trivia, isClosing) {
  const lineBreak = trivia.findIndex((token) => isSpace(token) && hasLineBreak(token));
  return trivia.splice(0, lineBreak < 0 && isClosing ? trivia.findLastIndex(isComment) + 1 : lineBreak).join("");
}

/**
 * Splits the trivia before an entry into the `heading`, `lead` and `above` of an `Entry`. Comments that a blank line
 * sets apart are a heading, and do not belong to the entry.
 * @param {string[]} trivia
 */
function splitLeadingTrivia(trivia) {
  const blankLine = trivia.findLastIndex((token, index) => index > 0 && isSpace(token) && /\n[^]*\n/.test(token));
  if (blankLine < 0)
    return { heading: "", lead: isSpace(trivia[0]) ? String(trivia.shift()) : "", above: trivia.join("") };
  const cut = trivia[blankLine].search(/\r?\n[^\n]*$/);
  return {
    heading: trivia.slice(0, blankLine).join("") + trivia[blankLine].slice(0, cut),
    lead: trivia[blankLine].slice(cut),
    above: trivia.slice(blankLine + 1).join(""),
  };
}

/**
 * The value of a string, number, boolean or null token. Throws for any other token.
 * @param {string} token
 */
function parseScalar(token) {
  // A level may have a bare tab in a string, which `JSON.parse` rejects, so control characters are escaped first.
  const value = JSON.parse(token.replace(/[^ -\uffff]/g, (character) => JSON.stringify(character).slice(1, -1)));
  if (Math.abs(value) === Infinity && typeof value === "number") throw new SyntaxError(`${token} is too large`);
  return value;
}

/**
 * Parses `text`, and returns its value and the value's own text without the trivia around it. Throws a SyntaxError if
 * the text is not valid.
 * @param {string} text
 * @returns {{ value: Json, text: string }}
 */
export function parse(text) {
  const tokens = tokensOf(text);
  // The index of the next token, and its offset in `text`.
  let next = 0;
  let offset = 0;
  const take = () => {
    if (next === tokens.length) throw new SyntaxError("the text ends too early");
    offset += tokens[next].length;
    return tokens[next++];
  };
  /** Consumes the next token if it is `token`, and returns whether it did. */
  const accept = (/** @type {string} */ token) => tokens[next] === token && Boolean(take());
  const takeTrivia = () => {
    const trivia = [];
    while (isSpace(tokens[next]) || isComment(tokens[next])) trivia.push(take());
    return trivia;
  };

  /**
   * Consumes an object's key and the colon after it.
   * @param {Set<string>} keys The object's keys so far. A repeated key is an error.
   */
  function takeKey(keys) {
    const name = take();
    const key = parseScalar(name);
    const colon = [...takeTrivia(), accept(":") ? ":" : undefined, ...takeTrivia()];
    if (typeof key !== "string" || keys.has(key) || !colon.includes(":"))
      throw new SyntaxError(`${name} is no new key`);
    keys.add(key);
    return { key, name, colon: colon.join("") };
  }

  /**
   * Consumes the rest of a list or an object, after its opening bracket.
   * @param {"]" | "}"} end
   */
  function takeContainer(end) {
    /** @type {Layout["source"]} */
    const entries = [];
    const keys = new Set();
    let trivia = takeTrivia();
    let hasComma = false;
    const opening = takeLineEnd(trivia, tokens[next] === end);
    while (!accept(end)) {
      if (entries.length > 0 && !hasComma) throw new SyntaxError("a comma is missing");
      const entry = {
        index: entries.length,
        ...splitLeadingTrivia(trivia),
        ...(end === "}" && takeKey(keys)),
        ...takeValue(),
      };
      const gap = takeTrivia();
      hasComma = accept(",");
      // With no comma, the trivia after the value come before the closing bracket, and the entry has no gap.
      trivia = hasComma ? takeTrivia() : gap.splice(0);
      entries.push({ ...entry, gap: gap.join(""), after: takeLineEnd(trivia, tokens[next] === end) });
    }
    /** @type {Layout} */
    const layout = { source: entries, entries, opening, closing: trivia.join(""), hasLastComma: hasComma };
    const value =
      end === "]"
        ? entries.map((entry) => entry.value)
        : Object.fromEntries(entries.map((entry) => [entry.key, entry.value]));
    return Object.assign(value, { [LAYOUT]: layout });
  }

  /** @returns {{ value: Json, text: string }} */
  function takeValue() {
    const start = offset;
    const value = accept("[") ? takeContainer("]") : accept("{") ? takeContainer("}") : parseScalar(take());
    return { value, text: text.slice(start, offset) };
  }

  const before = takeTrivia().join("");
  const root = takeValue();
  const after = takeTrivia().join("");
  if (next < tokens.length) throw new SyntaxError("more follows the value");
  if (root.value?.[LAYOUT]) root.value[LAYOUT].around = [before, after];
  return root;
}
