// A level's text. What has not changed since `parse.js` read it is written as it was, and comments go with their entries.

import { entryAt, getIn, isObject, LAYOUT } from "./json.js";
import { commentsIn, hasBreak } from "./parse.js";

/** @typedef {{ key?: string, value: Json, entry?: Entry }} Row One value of a list or object, with what was read there. */
/** @typedef {{ depth: number, indent: string, step: string }} Place `step` is what each depth adds to the indent. */

/** @type {WeakMap<object, string>} */
const printed = new WeakMap();

/** @type {(value: Json) => boolean} */
const holdsRecords = (value) =>
  Array.isArray(value) ? value.some(isObject) : isObject(value) && Object.values(value).some(holdsRecords);
/** @type {(lead: string) => string | undefined} */
const indentOf = (lead) => (lead.includes("\n") ? lead.slice(lead.lastIndexOf("\n") + 1) : undefined);

/**
 * A value that was made afresh, such as a moved point, takes the layout of the one that it replaced.
 * @param {Json} value
 * @param {Json} former
 * @returns {Layout | undefined}
 */
function layoutOf(value, former) {
  const isAlike = Array.isArray(value) ? Array.isArray(former) && former.length === value.length : isObject(former);
  return value[LAYOUT] ?? (isAlike ? former[LAYOUT] : undefined);
}

/**
 * An object's keys keep their order, and new ones come last.
 * @param {Json} container
 * @param {Layout["entries"]} entries
 * @returns {Row[]}
 */
function rowsOf(container, entries) {
  if (Array.isArray(container)) return container.map((value, index) => ({ value, entry: entries[index] }));
  const known = new Map(entries.map((it) => [String(it?.key), it]));
  return [...new Set([...known.keys(), ...Object.keys(container)])]
    .map((key) => ({ key, value: getIn(container, [key]), entry: known.get(key) }))
    .filter(({ value }) => value !== undefined);
}

/**
 * For a container with no entries to go by. As in the levels that ghostrun writes, each wall or guard gets a line.
 * @param {Json} container
 * @param {Place} place
 */
function freshSpacing(container, { depth, indent, step }) {
  return depth === 0 || (depth === 1 && holdsRecords(container))
    ? { first: `\n${indent}${step}`, usual: `\n${indent}${step}`, closing: `\n${indent}` }
    : { first: "", usual: " ", closing: "" };
}

/**
 * The space before the first entry, before any other that has no space of its own, and before the closing bracket.
 * @param {Json} container
 * @param {Layout | undefined} layout
 * @param {Place} place
 */
function spacingOf(container, layout, place) {
  if (!layout?.source.length) {
    const fresh = freshSpacing(container, place);
    return { ...fresh, closing: layout && hasBreak(layout.closing) ? layout.closing : fresh.closing };
  }
  const { source, closing } = layout;
  const last = source[source.length - 1].lead;
  const usual = hasBreak(last) ? `\n${indentOf(last) ?? ""}` : source.length > 1 ? last : " ";
  return { first: source[0].lead, usual, closing };
}

/**
 * @param {Row} row
 * @param {Place} place
 */
function printRow({ key, value, entry }, place) {
  const name = key === undefined ? "" : (entry?.name ?? JSON.stringify(key)) + (entry?.colon ?? ": ");
  if (entry && value === entry.value) return name + entry.text;
  if (typeof value !== "object" || value === null) return name + JSON.stringify(value);
  return name + printContainer(value, layoutOf(value, entry?.value), place);
}

/**
 * @param {Json} container
 * @param {Layout | undefined} layout
 * @param {Place} place
 * @returns {string}
 */
function printContainer(container, layout, place) {
  const [rows, source] = [rowsOf(container, layout?.entries ?? []), layout?.source ?? []];
  const { first, usual, closing } = spacingOf(container, layout, place);
  const ownLine = `\n${indentOf(usual) ?? indentOf(first) ?? place.indent + place.step}`;
  let text = layout?.opening ?? "";
  // What ends the line so far, the index in `source` of the last row, and the number of headings that are written.
  let [lineEnd, previous, headed] = [text, -1, 0];
  // A heading stays where it is, even if the entry under it is gone.
  const addHeadings = (/** @type {number} */ count) => {
    for (; headed < count; headed++)
      [text, lineEnd] = [text + source[headed].heading, lineEnd + source[headed].heading];
  };

  let indent = place.indent;
  rows.forEach((row, position) => {
    const { index = NaN, lead: own = "", above = "", gap = "", after = "" } = row.entry ?? {};
    const isInPlace = index === previous + 1;
    addHeadings(index + 1);
    let lead = isInPlace ? own : position === 0 ? first : index > 0 && hasBreak(own) ? own : usual;
    // On the same line, a comment would swallow this row or be taken for its neighbour's.
    const needsLine = lineEnd !== "" || (!isInPlace && hasBreak(above));
    if (needsLine && !hasBreak(lead)) lead = ownLine;
    indent = indentOf(lead) ?? indent;
    const comma = position < rows.length - 1 || layout?.hasLastComma ? "," : "";
    const comments = Number.isNaN(index) ? above.replace(/\n[ \t]*(?=\/|$)/g, `\n${indent}`) : above;
    text += lead + comments + printRow(row, { depth: place.depth + 1, indent, step: place.step }) + gap + comma + after;
    [lineEnd, previous] = [after, index];
  });
  addHeadings(source.length);
  const isLineOpen = commentsIn(lineEnd).at(-1)?.startsWith("//") && !hasBreak(closing);
  text += isLineOpen ? `\n${place.indent}` : closing;
  if (text.trim() === "") text = "";
  return Array.isArray(container) ? `[${text}]` : `{${text}}`;
}

/**
 * The text of a whole file.
 * @param {Json} level
 */
export function textOf(level) {
  let text = printed.get(level);
  if (text === undefined) {
    /** @type {Layout | undefined} */
    const layout = level[LAYOUT];
    const [before, after] = layout?.around ?? ["", "\n"];
    const step = indentOf(layout?.source[0]?.lead ?? "") || "  ";
    printed.set(level, (text = before + printContainer(level, layout, { depth: 0, indent: "", step }) + after));
  }
  return text;
}

/**
 * The text of one value, or "" if there is none.
 * @param {Json} level
 * @param {Path} path
 */
export function textAt(level, path) {
  const row = { value: getIn(level, path), entry: entryAt(level, path) };
  return row.value === undefined ? "" : printRow(row, { depth: path.length, indent: "", step: "  " });
}
