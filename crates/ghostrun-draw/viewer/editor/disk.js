// What is known of the file on disk, and of which version of it each level was made from.

import { BLANK } from "./kinds.js";
import { parse } from "./parse.js";
import { textOf } from "./print.js";

/**
 * The key of a level's base: the version of the file that saving the level may replace without a question. It is
 * kept on the level, and every edit copies it, so it is as true after an undo or for a drag that began long ago.
 * All the levels that come of one reading share one base, and saving any of them moves it on for all.
 */
const BASE = Symbol("base");

/** @type {(level: Json) => Base} */
export const baseOf = (level) => level[BASE];
/** @type {(level: Json, base: Base) => Json} */
export const basedOn = (level, base) => ({ ...level, [BASE]: base });

/** @param {News} first */
export function createDisk(first) {
  const disk = {
    news: first,
    /** The file's last good text. A new file counts as holding the blank level. */
    text: first.text ?? textOf(BLANK),
    /** Of the version that `text` is from, if that is known. Nobody has seen what a broken file holds. */
    stamp: first.failure ? undefined : first.stamp,
    /** @type {() => Json} */
    level: () => basedOn(parse(disk.text).value, { stamp: disk.stamp, text: disk.text }),
    /** @type {(level: Json) => boolean} */
    holds: (level) => textOf(level) === disk.text,
    isReadable: () => !disk.news.failure && !disk.news.is_gone,
    hear(/** @type {News} */ news) {
      disk.news = news;
      if (disk.isReadable() && news.text) [disk.text, disk.stamp] = [news.text, news.stamp];
    },
  };
  return disk;
}
