// Saving, and following the file as it changes on disk.

import { counted, html } from "../dom.js";
import { call, inWords, refusalOf } from "./api.js";
import { signal } from "./desk.js";
import { action, ask } from "./dialogs.js";
import { baseOf } from "./disk.js";
import { commentsIn } from "./parse.js";
import { textOf } from "./print.js";
import { createRecovery } from "./recovery.js";

/** Milliseconds. */
const BETWEEN_LOOKS = 400;
// What the browser has kept is only for pages on the same port.
const CUT_OFF = `The editor's server has stopped. Start it again with --port ${location.port} and open the address that it prints: your unsaved work will be there.`;

/**
 * The comments of `old` that `text` does not have.
 * @param {string} old
 * @param {string} text
 */
function droppedComments(old, text) {
  const kept = new Map();
  for (const comment of commentsIn(text)) kept.set(comment, (kept.get(comment) ?? 0) + 1);
  return commentsIn(old).filter((comment) => kept.set(comment, (kept.get(comment) ?? 0) - 1).get(comment) < 0);
}

/** @param {App} app */
export function createSaving(app) {
  const { desk, disk, notices, answers, stage } = app;
  const { name, kind } = app.opened.subject;
  const isDirty = () => !disk.holds(desk.level);
  const changed = signal();
  const recovery = desk.isReadOnly ? undefined : createRecovery(app, revert);
  let [queue, isSaveWaiting, isCutOff, fileNotice] = [Promise.resolve(), false, false, ""];
  /** Looks and saves take turns, so that what is heard of the file is never older than the last save. */
  const inTurn = (/** @type {() => Promise<void>} */ act) => (queue = queue.then(act, act));

  function revert() {
    desk.load(isDirty() ? disk.level() : desk.level);
    recovery?.keep();
  }

  /** @returns {[string, ...Node[]]} What is wrong between the page and the file, or "". */
  function trouble() {
    const { failure, is_gone: isGone, text } = disk.news;
    if (failure) return [`${name} cannot be read, so this is the last good level. ${inWords(failure)}`];
    if (isGone) return [text ? `${name} is gone from the disk, or empty. Saving writes it again.` : ""];
    if (baseOf(desk.level).stamp === disk.stamp) return [""];
    return [`${name} has changed on disk, and this level does not have that change.`, action("Load the file", revert)];
  }

  /** Whatever is shown about saving is worked out here, from the level and the disk as they are. */
  function update() {
    if (!isDirty()) {
      Object.assign(baseOf(desk.level), { stamp: disk.stamp, text: disk.text });
      ["replaced", "restored"].forEach(notices.clear);
    }
    const [text, ...buttons] = trouble();
    // One that was dismissed stays away until there is something else to say.
    if (text === "") notices.clear("file");
    else if (text !== fileNotice) notices.show("file", text, ...buttons);
    fileNotice = text;
    changed.emit();
  }

  /** @param {News} news */
  function hear(news) {
    const wasDirty = isDirty();
    disk.hear(news);
    // A watched file's account of its import may be new even if its level is not.
    if (desk.isReadOnly) revert();
    else if (!wasDirty && isDirty()) {
      revert();
      notices.show("followed", `${name} has changed on disk, and this is the new one. Undo takes that back.`);
    }
    update();
    recovery?.keep();
  }

  async function look() {
    try {
      const news = await call("file", { stamp: disk.news.stamp });
      notices.clear("server");
      if (answers.isCutOff) answers.ask();
      // The level is not swapped under the pointer. The next look finds the same news.
      if (news.stamp !== disk.news.stamp && !stage.isPressed()) hear(news);
      isCutOff = false;
    } catch (error) {
      isCutOff = refusalOf(error).isCutOff;
      if (isCutOff) notices.show("server", CUT_OFF, action("Download", download));
    }
    changed.emit();
    setTimeout(() => inTurn(look), BETWEEN_LOOKS);
  }

  function download() {
    const href = URL.createObjectURL(new Blob([textOf(desk.level)], { type: "application/json" }));
    html("a", { href, download: `${name.replace(/^example:|\.[^.]*$/g, "")}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {string[]} comments */
  async function mayDrop(comments) {
    if (comments.length === 0) return true;
    const content = ["They belong to what you have removed.", html("pre", {}, comments.join("\n"))];
    const title = `Saving drops ${counted(comments.length, "comment")}`;
    return (await ask(title, content, ["Cancel", "Save anyway"])) === "Save anyway";
  }

  async function mayOverwrite() {
    const question = `${name} was changed by something else since you began. Writing over it loses those changes.`;
    const choice = await ask("The file has changed on disk", [question], ["Cancel", "Download a copy", "Overwrite"]);
    if (choice === "Download a copy") download();
    return choice === "Overwrite";
  }

  /** @param {Json} level */
  async function write(level) {
    const [text, base] = [textOf(level), baseOf(level)];
    if (!(await mayDrop(droppedComments(base.text ?? "", text)))) return;
    let answer = await call("save", { text, stamp: base.stamp });
    while (answer.conflict) {
      if (!(await mayOverwrite())) return;
      answer = await call("save", { text, stamp: answer.conflict });
    }
    disk.hear({ stamp: answer.stamp, text });
    Object.assign(base, { stamp: answer.stamp, text });
    ["restored", "save", "replaced"].forEach(notices.clear);
    update();
    recovery?.keep();
  }

  function save() {
    // What is typed there is not in the level, so a save would leave it out.
    const untaken = document.querySelector("textarea:invalid");
    if (untaken) return notices.show("save", "It was not saved. Correct the field that is not JSON, or empty it.");
    if (kind !== "own") return download();
    if (isSaveWaiting) return;
    isSaveWaiting = true;
    inTurn(() => {
      isSaveWaiting = false;
      return write(desk.level).catch((error) =>
        notices.show("save", `It was not saved. ${inWords(refusalOf(error).failure)}`, action("Download", download)),
      );
    });
  }

  desk.changed.on(() => notices.clear("followed"));
  desk.changed.on(update);
  return {
    changed,
    save,
    isDirty,
    /** How the level stands, in a word or two. */
    status() {
      if (isDirty()) return "Unsaved changes";
      if (kind !== "own") return kind === "watched" ? "Watching, read-only" : "Not a file";
      if (isCutOff) return "Not connected";
      return !disk.news.text ? "New file" : disk.isReadable() ? "Saved" : "Not on disk";
    },
    /** Says whether there was unsaved work to go on with. */
    begin() {
      update();
      inTurn(look);
      return recovery?.begin() ?? false;
    },
  };
}
