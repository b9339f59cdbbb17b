// A seeded random number generator for tests.

/**
 * A linear congruential generator, of which only the high bits are used. `below(count)` gives an integer from 0 to
 * `count - 1`, and `pick(options)` gives one of the options.
 */
export function createRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  const below = (count) => Math.floor((((state = Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
  return { below, pick: (options) => options[below(options.length)] };
}
