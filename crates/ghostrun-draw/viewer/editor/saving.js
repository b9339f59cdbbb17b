// Saves the level, and follows the file as it changes on disk by polling the server. A save never overwrites a change
// on disk, or drops a comment, without asking.

import { html } from "../dom.js";
import { pluralize } from "../format.js";
import { asRequestError, call, describeFailure } from "./api.js";
import { askQuestion, textButton } from "./controls.js";
import { baseOf } from "./disk.js";
import { commentsIn } from "./parse.js";
import { textOf } from "./print.js";
import { createRecovery } from "./recovery.js";
import { createSignal } from "./signal.js";

/** The time between two polls of the file, in milliseconds. */
const POLL_INTERVAL_MS = 400;
// The message names the port, because the browser's copy of a draft can be read only by a page on the same port.
const DISCONNECTED_MESSAGE = `The editor's server has stopped. Start it again with --port ${location.port} and open the address that it prints: your unsaved work will be there.`;

/**
 * The comments of `oldText` that `text` does not have. A repeated comment counts once for each copy that is lost.
 * @param {string} oldText
 * @param {string} text
 */
function droppedComments(oldText, text) {
  const unmatched = new Map();
  for (const comment of commentsIn(text)) unmatched.set(comment, (unmatched.get(comment) ?? 0) + 1);
  return commentsIn(oldText).filter((comment) => {
    const count = unmatched.get(comment) ?? 0;
    unmatched.set(comment, count - 1);
    return count <= 0;
  });
}

/** @param {App} app */
export function createSaving(app) {
  const { store, disk, notices, results, viewport } = app;
  const { name, kind } = app.opened.subject;
  const isDirty = () => !disk.matches(store.level);
  const changed = createSignal();
  const recovery = store.isReadOnly ? undefined : createRecovery(app, revert);
  let queue = Promise.resolve();
  let isSaveWaiting = false;
  let isDisconnected = false;
  let fileNotice = "";
  /** Runs polls and saves one at a time, so that a poll's result is never older than the last save. */
  const enqueue = (/** @type {() => Promise<void>} */ task) => (queue = queue.then(task, task));

  /** Replaces the level in the editor with the file's level. */
  function revert() {
    store.load(isDirty() ? disk.level() : store.level);
    recovery?.keep();
  }

  /**
   * The text and buttons of the notice about a mismatch between the editor and the file. The text is "" if there is
   * none.
   * @returns {[string, ...Node[]]}
   */
  function mismatchNotice() {
    const { failure, is_gone: isGone, text } = disk.fileStatus;
    if (failure) return [`${name} cannot be read, so this is the last good level. ${describeFailure(failure)}`];
    if (isGone) return [text ? `${name} is gone from the disk, or empty. Saving writes it again.` : ""];
    if (baseOf(store.level).stamp === disk.stamp) return [""];
    return [
      `${name} has changed on disk, and this level does not have that change.`,
      textButton("Load the file", revert),
    ];
  }

  /** Works out everything that is shown about saving, from the current level and the current state of the file. */
  function update() {
    if (!isDirty()) {
      Object.assign(baseOf(store.level), { stamp: disk.stamp, text: disk.text });
      ["replaced", "restored"].forEach(notices.clear);
    }
    const [text, ...buttons] = mismatchNotice();
    // A notice that the user has dismissed stays away until its text changes.
    if (text === "") notices.clear("file");
    else if (text !== fileNotice) notices.show("file", text, ...buttons);
    fileNotice = text;
    changed.emit();
  }

  /**
   * Handles a change of the file. If the editor had no unsaved work, it loads the new level.
   * @param {FileStatus} fileStatus
   */
  function onFileChanged(fileStatus) {
    const wasDirty = isDirty();
    disk.setFileStatus(fileStatus);
    // For a watched file, the import summary may be new even if the level is not.
    if (store.isReadOnly) revert();
    else if (!wasDirty && isDirty()) {
      revert();
      notices.show("followed", `${name} has changed on disk, and this is the new one. Undo takes that back.`);
    }
    update();
    recovery?.keep();
  }

  /** Polls the file once, and schedules the next poll. */
  async function poll() {
    try {
      const fileStatus = await call("file", { stamp: disk.fileStatus.stamp });
      notices.clear("server");
      if (results.isDisconnected) results.refresh();
      // The level is not replaced during a drag. The next poll finds the same change.
      if (fileStatus.stamp !== disk.fileStatus.stamp && !viewport.isPressed()) onFileChanged(fileStatus);
      isDisconnected = false;
    } catch (error) {
      isDisconnected = asRequestError(error).isDisconnected;
      if (isDisconnected) notices.show("server", DISCONNECTED_MESSAGE, textButton("Download", download));
    }
    changed.emit();
    setTimeout(() => enqueue(poll), POLL_INTERVAL_MS);
  }

  function download() {
    const href = URL.createObjectURL(new Blob([textOf(store.level)], { type: "application/json" }));
    html("a", { href, download: `${name.replace(/^example:|\.[^.]*$/g, "")}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /**
   * Asks whether a save may drop these comments. True if the user agrees, or if there are no comments.
   * @param {string[]} comments
   */
  async function mayDrop(comments) {
    if (comments.length === 0) return true;
    const content = ["They belong to what you have removed.", html("pre", {}, comments.join("\n"))];
    const title = `Saving drops ${pluralize(comments.length, "comment")}`;
    return (await askQuestion(title, content, ["Cancel", "Save anyway"])) === "Save anyway";
  }

  /** Asks whether a save may overwrite a change on disk. True if the user agrees. */
  async function mayOverwrite() {
    const question = `${name} was changed by something else since you began. Writing over it loses those changes.`;
    const picked = await askQuestion(
      "The file has changed on disk",
      [question],
      ["Cancel", "Download a copy", "Overwrite"],
    );
    if (picked === "Download a copy") download();
    return picked === "Overwrite";
  }

  /**
   * Saves `level`. The server writes only if the file still has the stamp that is sent, and otherwise reports a
   * conflict with the file's current stamp.
   * @param {Json} level
   */
  async function write(level) {
    const text = textOf(level);
    const base = baseOf(level);
    if (!(await mayDrop(droppedComments(base.text ?? "", text)))) return;
    let response = await call("save", { text, stamp: base.stamp });
    while (response.conflict) {
      if (!(await mayOverwrite())) return;
      response = await call("save", { text, stamp: response.conflict });
    }
    disk.setFileStatus({ stamp: response.stamp, text });
    Object.assign(base, { stamp: response.stamp, text });
    ["restored", "save", "replaced"].forEach(notices.clear);
    update();
    recovery?.keep();
  }

  function save() {
    // Text that is not valid JSON has not reached the level, so a save would silently leave it out.
    const invalidField = document.querySelector("textarea:invalid");
    if (invalidField) return notices.show("save", "It was not saved. Correct the field that is not JSON, or empty it.");
    if (kind !== "own") return download();
    if (isSaveWaiting) return;
    isSaveWaiting = true;
    enqueue(() => {
      isSaveWaiting = false;
      return write(store.level).catch((error) =>
        notices.show(
          "save",
          `It was not saved. ${describeFailure(asRequestError(error).failure)}`,
          textButton("Download", download),
        ),
      );
    });
  }

  store.changed.on(() => notices.clear("followed"));
  store.changed.on(update);
  return {
    changed,
    save,
    isDirty,
    /** The state of saving in a word or two, for the header. */
    status() {
      if (isDirty()) return "Unsaved changes";
      if (kind !== "own") return kind === "watched" ? "Watching, read-only" : "Not a file";
      if (isDisconnected) return "Not connected";
      return !disk.fileStatus.text ? "New file" : disk.isReadable() ? "Saved" : "Not on disk";
    },
    /** Starts polling and looks for drafts. Returns whether it restored unsaved work. */
    begin() {
      update();
      enqueue(poll);
      return recovery?.begin() ?? false;
    },
  };
}
