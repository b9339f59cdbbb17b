// Saving, and following the file as it changes on disk.

import { counted, html } from "../dom.js";
import { call, inWords, refusalOf } from "./api.js";
import { signal } from "./desk.js";
import { action, ask } from "./dialogs.js";
import { createDrafts } from "./drafts.js";

/** Milliseconds. */
const BETWEEN_LOOKS = 400;
// What the browser has kept is only for pages on the same port.
const CUT_OFF = `The editor's server has stopped. Start it again with --port ${location.port} and open the address that it prints: your unsaved work will be there.`;

/** @param {App} app */
export function createSaving({ desk, opened: { subject }, notices, answers, stage }) {
  /** The level as the file has it, and the stamp of the file that the work here began from. */
  let [saved, stamp, saves] = [desk.level, subject.news.stamp, 0];
  let isSaving = false;
  const isDirty = () => desk.level !== saved;
  const changed = signal();
  const drafts = createDrafts(
    subject,
    () => (isDirty() ? { level: desk.level, stamp } : undefined),
    (failure) => notices.show("draft", `Unsaved work would not outlast a restart. ${inWords(failure)}`),
  );

  function revert() {
    [saved, stamp] = [subject.news.level ?? saved, subject.news.stamp];
    desk.load(saved);
    ["file", "restored"].forEach(notices.clear);
    changed.emit();
  }

  function follow() {
    const before = desk.level;
    revert();
    if (!desk.isReadOnly && desk.level !== before)
      notices.show("followed", `${subject.name} has changed on disk, and this is the new one. Undo takes that back.`);
  }

  /** @param {News} news */
  function hear(news) {
    const isSame = JSON.stringify(news.level) === JSON.stringify(saved);
    subject.news = { ...news, level: isSame ? saved : news.level };
    notices.clear("file");
    if (news.failure)
      notices.show("file", `${subject.name} cannot be read, so this is the last good level. ${inWords(news.failure)}`);
    else if (news.is_gone)
      notices.show("file", `${subject.name} is gone from the disk, or empty. Saving writes it again.`);
    else if (!isDirty()) follow();
    else
      notices.show(
        "file",
        `${subject.name} has changed on disk, and you have unsaved changes.`,
        action("Load the file", revert),
      );
    changed.emit();
  }

  async function watch() {
    const [known, before] = [subject.news.stamp, saves];
    try {
      const news = await call("file", { stamp: known });
      notices.clear("server");
      if (answers.isCutOff) answers.ask();
      if (news.stamp !== known && before === saves && !isSaving) hear(news);
    } catch (error) {
      if (refusalOf(error).isCutOff) notices.show("server", CUT_OFF, action("Download", download));
    }
    setTimeout(watch, BETWEEN_LOOKS);
  }

  async function download() {
    const { text } = await call("text", { level: desk.level }).catch(() => ({ text: JSON.stringify(desk.level) }));
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    html("a", { href, download: `${subject.name.replace(/^example:|\.[^.]*$/g, "")}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /**
   * @param {Json} level
   * @param {{ stamp: string, may_drop?: string[] }} terms
   * @returns {Promise<void>}
   */
  async function write(level, terms) {
    const answer = await call("save", { level, ...terms });
    if (answer.conflict) {
      const question = `${subject.name} was changed by something else since you began. Writing over it loses those changes.`;
      const choice = await ask("The file has changed on disk", [question], ["Cancel", "Download a copy", "Overwrite"]);
      if (choice === "Download a copy") await download();
      if (choice === "Overwrite") await write(level, { stamp: answer.conflict });
    } else if (answer.drops) {
      const content = ["They belong to what you have removed.", html("pre", {}, answer.drops.join("\n"))];
      const choice = await ask(`Saving drops ${counted(answer.drops.length, "comment")}`, content, [
        "Cancel",
        "Save anyway",
      ]);
      if (choice === "Save anyway") await write(level, { ...terms, may_drop: answer.drops });
    } else {
      [saved, stamp, subject.news] = [level, answer.stamp, { stamp: answer.stamp, level }];
      ["file", "restored", "save", "replaced"].forEach(notices.clear);
      drafts.keep();
    }
  }

  async function save() {
    if (subject.kind !== "own") return download();
    if (isSaving) return;
    isSaving = true;
    await write(desk.level, { stamp }).catch((error) =>
      notices.show("save", `It was not saved. ${inWords(refusalOf(error).failure)}`, action("Download", download)),
    );
    [isSaving, saves] = [false, saves + 1];
    changed.emit();
  }

  desk.changed.on(() => ["followed", ...(isDirty() ? [] : ["replaced", "restored"])].forEach(notices.clear));
  desk.changed.on(changed.emit);
  if (!desk.isReadOnly) changed.on(drafts.keepSoon);
  return {
    changed,
    save,
    isDirty,
    /** Says whether there was unsaved work to go on with. */
    begin() {
      const draft = desk.isReadOnly ? undefined : drafts.takeOver(saved);
      if (subject.news.failure || (subject.news.is_gone && subject.news.level)) hear(subject.news);
      if (draft) {
        const note = subject.kind === "own" && draft.stamp !== stamp ? ", but the file has changed since" : "";
        stamp = draft.stamp;
        desk.edit(draft.level);
        stage.fit();
        notices.show("restored", `Your unsaved work is back${note}.`, action("Discard it", revert));
      }
      watch();
      return draft !== undefined;
    },
  };
}
