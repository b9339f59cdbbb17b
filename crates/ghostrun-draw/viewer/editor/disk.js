// Tracks the state of the level's file on disk, and which version of the file each level in the editor was made from.

import { BLANK_LEVEL } from "./kinds.js";
import { parse } from "./parse.js";
import { textOf } from "./print.js";

/**
 * The key under which a level holds its base version: the version of the file that saving the level may overwrite
 * without asking. Every edit copies the key, so the base is still right after an undo or at the end of a long drag. All
 * the levels that descend from one reading of the file share one base object, and saving any of them updates that
 * object for all.
 */
const BASE = Symbol("base");

/** @type {(level: Json) => BaseVersion} */
export const baseOf = (level) => level[BASE];
/**
 * A copy of `level` with this base version.
 * @type {(level: Json, base: BaseVersion) => Json}
 */
export const withBase = (level, base) => ({ ...level, [BASE]: base });

/** @param {FileStatus} initialStatus */
export function createDisk(initialStatus) {
  const disk = {
    fileStatus: initialStatus,
    /** The file's last readable text. A new file counts as holding the blank level. */
    text: initialStatus.text ?? textOf(BLANK_LEVEL),
    /**
     * The stamp of the version that `text` is from. It is undefined if the file was unreadable from the start, so that
     * saving asks before it overwrites contents that the user has never seen.
     */
    stamp: initialStatus.failure ? undefined : initialStatus.stamp,
    /**
     * A fresh level parsed from `text`.
     * @type {() => Json}
     */
    level: () => withBase(parse(disk.text).value, { stamp: disk.stamp, text: disk.text }),
    /**
     * Whether saving `level` would write exactly `text`.
     * @type {(level: Json) => boolean}
     */
    matches: (level) => textOf(level) === disk.text,
    isReadable: () => !disk.fileStatus.failure && !disk.fileStatus.is_gone,
    /** Takes in the latest state of the file. */
    setFileStatus(/** @type {FileStatus} */ fileStatus) {
      disk.fileStatus = fileStatus;
      if (disk.isReadable() && fileStatus.text) {
        disk.text = fileStatus.text;
        disk.stamp = fileStatus.stamp;
      }
    },
  };
  return disk;
}
