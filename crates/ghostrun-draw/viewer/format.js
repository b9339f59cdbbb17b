// Formats numbers and text for display.

/**
 * A count with its noun, such as "1 route" or "3 routes".
 * @param {number} count
 * @param {string} noun
 */
export function pluralize(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * `value` to three significant digits.
 * @param {number} value
 */
export function formatNumber(value) {
  return String(Number(value.toPrecision(3)));
}

/**
 * `text` cut to at most `maxLength` characters, with an ellipsis if anything was cut.
 * @param {string} text
 * @param {number} maxLength
 */
export function truncate(text, maxLength) {
  const characters = [...text];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : text;
}

/** @param {string} text */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
