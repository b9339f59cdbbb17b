// Prints a level as text. Whatever has not changed since `parse.js` read it is written exactly as it was, comments move
// with their entries, and new entries are laid out like their neighbours.

import { entryAt, getIn, isObject, LAYOUT } from "./json.js";
import { commentsIn, hasLineBreak } from "./parse.js";

/** @typedef {{ key?: string, value: Json, entry?: Entry }} Row A value and its layout entry. */

/**
 * How deeply a value is nested, the indent of its line, and the `step` that each level of nesting adds to the indent.
 * @typedef {{ depth: number, indent: string, step: string }} Nesting
 */

/**
 * Caches each level's text. A level is never changed in place, so its text never goes stale.
 * @type {WeakMap<object, string>}
 */
const textCache = new WeakMap();

/**
 * Whether `value` is a list with an object in it, or is an object that contains such a list.
 * @type {(value: Json) => boolean}
 */
const containsObjectList = (value) =>
  Array.isArray(value) ? value.some(isObject) : isObject(value) && Object.values(value).some(containsObjectList);
/**
 * The white space after the last line break in `lead`, or undefined if `lead` has no line break.
 * @type {(lead: string) => string | undefined}
 */
const indentOf = (lead) => (lead.includes("\n") ? lead.slice(lead.lastIndexOf("\n") + 1) : undefined);

/**
 * The layout to print a container with. A container that was made afresh, such as a moved point, borrows the layout of
 * the `former` value that it replaced, if the two have the same shape.
 * @param {Json} value
 * @param {Json} former
 * @returns {Layout | undefined}
 */
function layoutOf(value, former) {
  const isAlike = Array.isArray(value) ? Array.isArray(former) && former.length === value.length : isObject(former);
  return value[LAYOUT] ?? (isAlike ? former[LAYOUT] : undefined);
}

/**
 * A container's values in printing order. An object's keys keep the order of the text, and new keys come last.
 * @param {Json} container
 * @param {Layout["entries"]} entries
 * @returns {Row[]}
 */
function rowsOf(container, entries) {
  if (Array.isArray(container)) return container.map((value, index) => ({ value, entry: entries[index] }));
  const known = new Map(entries.map((entry) => [String(entry?.key), entry]));
  return [...new Set([...known.keys(), ...Object.keys(container)])]
    .map((key) => ({ key, value: getIn(container, [key]), entry: known.get(key) }))
    .filter(({ value }) => value !== undefined);
}

/**
 * The spacing for a container that has no parsed entries to imitate. As in the levels that ghostrun writes, each wall
 * or guard gets a line of its own.
 * @param {Json} container
 * @param {Nesting} toMap
 */
function freshSpacing(container, { depth, indent, step }) {
  return depth === 0 || (depth === 1 && containsObjectList(container))
    ? { first: `\n${indent}${step}`, usual: `\n${indent}${step}`, closing: `\n${indent}` }
    : { first: "", usual: " ", closing: "" };
}

/**
 * The white space to put before the `first` entry, before any other entry that has none of its own (`usual`), and
 * before the `closing` bracket.
 * @param {Json} container
 * @param {Layout | undefined} layout
 * @param {Nesting} nesting
 */
function spacingOf(container, layout, nesting) {
  if (!layout?.source.length) {
    const fresh = freshSpacing(container, nesting);
    return { ...fresh, closing: layout && hasLineBreak(layout.closing) ? layout.closing : fresh.closing };
  }
  const { source, closing } = layout;
  const last = source[source.length - 1].lead;
  const usual = hasLineBreak(last) ? `\n${indentOf(last) ?? ""}` : source.length > 1 ? last : " ";
  return { first: source[0].lead, usual, closing };
}

/**
 * Prints one value, after its key if it has one. An unchanged value is printed from its original text.
 * @param {Row} row
 * @param {Nesting} nesting
 */
function printRow({ key, value, entry }, nesting) {
  const name = key === undefined ? "" : (entry?.name ?? JSON.stringify(key)) + (entry?.colon ?? ": ");
  if (entry && value === entry.value) return name + entry.text;
  if (typeof value !== "object" || value === null) return name + JSON.stringify(value);
  return name + printContainer(value, layoutOf(value, entry?.value), nesting);
}

/**
 * Prints a list or an object, with its brackets.
 * @param {Json} container
 * @param {Layout | undefined} layout
 * @param {Nesting} nesting
 * @returns {string}
 */
function printContainer(container, layout, nesting) {
  const rows = rowsOf(container, layout?.entries ?? []);
  const source = layout?.source ?? [];
  const { first, usual, closing } = spacingOf(container, layout, nesting);
  const ownLine = `\n${indentOf(usual) ?? indentOf(first) ?? nesting.indent + nesting.step}`;
  let text = layout?.opening ?? "";
  /** The comments at the end of the line so far. */
  let lineEnd = text;
  /** The index in `source` of the previous row. */
  let previousIndex = -1;
  /** The number of entries in `source` whose headings have been written. */
  let headingsWritten = 0;
  // Writes the headings of the first `count` source entries. A heading stays even if the entry under it is gone.
  const addHeadings = (/** @type {number} */ count) => {
    for (; headingsWritten < count; headingsWritten++) {
      text = text + source[headingsWritten].heading;
      lineEnd = lineEnd + source[headingsWritten].heading;
    }
  };

  let indent = nesting.indent;
  rows.forEach((row, position) => {
    const { index = NaN, lead: ownLead = "", above = "", gap = "", after = "" } = row.entry ?? {};
    // A row that still follows its original predecessor keeps its white space. A new row has the index NaN.
    const isInPlace = index === previousIndex + 1;
    addHeadings(index + 1);
    let lead = isInPlace ? ownLead : position === 0 ? first : index > 0 && hasLineBreak(ownLead) ? ownLead : usual;
    // On the same line, a comment would swallow this row, or would be taken for its neighbour's comment.
    const needsLine = lineEnd !== "" || (!isInPlace && hasLineBreak(above));
    if (needsLine && !hasLineBreak(lead)) lead = ownLine;
    indent = indentOf(lead) ?? indent;
    const comma = position < rows.length - 1 || layout?.hasLastComma ? "," : "";
    // Comments that come from another container are indented to fit this one.
    const comments = Number.isNaN(index) ? above.replace(/\n[ \t]*(?=\/|$)/g, `\n${indent}`) : above;
    text +=
      lead + comments + printRow(row, { depth: nesting.depth + 1, indent, step: nesting.step }) + gap + comma + after;
    lineEnd = after;
    previousIndex = index;
  });
  addHeadings(source.length);
  // The closing bracket must not land inside a `//` comment.
  const endsInLineComment = commentsIn(lineEnd).at(-1)?.startsWith("//") && !hasLineBreak(closing);
  text += endsInLineComment ? `\n${nesting.indent}` : closing;
  if (text.trim() === "") text = "";
  return Array.isArray(container) ? `[${text}]` : `{${text}}`;
}

/**
 * The text of a whole file.
 * @param {Json} level
 */
export function textOf(level) {
  let text = textCache.get(level);
  if (text === undefined) {
    /** @type {Layout | undefined} */
    const layout = level[LAYOUT];
    const [before, after] = layout?.around ?? ["", "\n"];
    const step = indentOf(layout?.source[0]?.lead ?? "") || "  ";
    textCache.set(level, (text = before + printContainer(level, layout, { depth: 0, indent: "", step }) + after));
  }
  return text;
}

/**
 * The text of the value at `path`, or "" if there is no value.
 * @param {Json} level
 * @param {Path} path
 */
export function textAt(level, path) {
  const row = { value: getIn(level, path), entry: entryAt(level, path) };
  return row.value === undefined ? "" : printRow(row, { depth: path.length, indent: "", step: "  " });
}
