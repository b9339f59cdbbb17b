// The editor's page as a whole.

import { html } from "../dom.js";
import { createAnswers } from "./answers.js";
import { call, refusalOf } from "./api.js";
import { attachCommands } from "./commands.js";
import { createCones } from "./cones.js";
import { createDesk } from "./desk.js";
import { action, createNotices, createTabs } from "./dialogs.js";
import { createDisk } from "./disk.js";
import { attachDrawing } from "./drawing.js";
import { outlineOf } from "./geometry.js";
import { thingNamed } from "./kinds.js";
import { createPeople } from "./people.js";
import { createPlay } from "./play.js";
import { createProperties } from "./properties.js";
import { createLayers, createRoutes } from "./routes.js";
import { createSaving } from "./saving.js";
import { createStage } from "./stage.js";
import { createTimeline } from "./timeline.js";
import { createToolbar } from "./toolbar.js";
import { createTools } from "./tools.js";
import { createTrees } from "./trees.js";
import { createProblems, createVerdict } from "./verdict.js";
import { showWelcome } from "./welcome.js";

/**
 * @param {App} app
 * @param {ReturnType<typeof createSaving>} saving
 * @param {Node} modes
 * @param {Node[]} extras
 */
function createHeader(app, saving, modes, ...extras) {
  const {
    desk,
    opened: { subject },
  } = app;
  const [state, undo, redo] = [
    html("small", { "data-saved": "" }),
    action("Undo", desk.undo, { title: "Ctrl+Z" }),
    action("Redo", desk.redo, { title: "Ctrl+Shift+Z" }),
  ];
  const save = action(subject.kind === "own" ? "Save" : "Download", saving.save, { class: "primary", title: "Ctrl+S" });
  const update = () => {
    if (state.textContent !== saving.status()) state.textContent = saving.status();
    document.title = `${saving.isDirty() ? "• " : ""}${subject.name} · ghostrun`;
    [undo.disabled, redo.disabled] = [!desk.canUndo(), !desk.canRedo()];
  };
  saving.changed.on(update);
  update();
  const name = html(
    "div",
    { class: "title" },
    html("img", { src: "/icon.svg", alt: "ghostrun" }),
    html("h1", {}, subject.name),
    state,
  );
  const editing = desk.isReadOnly ? [] : [action("New…", () => showWelcome(app)), undo, redo];
  return html("header", {}, name, modes, html("div", { class: "buttons" }, ...editing, ...extras, save));
}

/** @param {Opened} opened */
function showEditor(opened) {
  const disk = createDisk(opened.subject.news);
  const desk = createDesk(disk.level(), opened.subject.kind === "watched");
  const [stage, answers, hint] = [createStage(desk), createAnswers(desk), html("p", { class: "hint" })];
  /** @type {App} */
  const app = {
    opened,
    disk,
    desk,
    stage,
    answers,
    cones: createCones(stage),
    notices: createNotices(),
    rehint: () => hint.replaceChildren(stage.mode?.hint() ?? ""),
  };
  attachDrawing(app);
  const [tools, timeline, properties, saving] = [
    createTools(app),
    createTimeline(app),
    createProperties(app),
    createSaving(app),
  ];

  const [pages, page, panel] = [
    [properties.element, createRoutes(app, timeline.choose), createLayers(app)],
    html("div"),
    html("div", { class: "panel" }),
  ];
  const sides = createTabs(["Properties", "Plan", "Layers"], (index) => page.replaceChildren(pages[index]));
  const inspector = html("div", {}, sides.element, page);
  const { press, hover, doubleClick, key } = tools;
  /** @type {Mode[]} */
  const modes = [
    { name: "Draw", panel: inspector, hasTimeline: true, hint: tools.hint, press, hover, doubleClick, key },
    {
      name: "Space-time",
      panel: inspector,
      hasTimeline: true,
      cover: timeline.cover,
      hint: () => "",
      enter: () => sides.choose(1),
    },
    createTrees(app),
    createPlay(app, true),
    createPlay(app, false),
    createPeople(app),
  ];
  const tabs = createTabs(
    modes.map(({ name }) => name),
    (index) => {
      stage.mode?.leave?.();
      stage.mode?.cover?.remove();
      const mode = (stage.mode = modes[index]);
      document.body.dataset.mode = mode.name;
      for (const layer of [stage.layers.trails, stage.layers.overlay]) layer.replaceChildren();
      if (mode.cover) stage.element.append(mode.cover);
      panel.replaceChildren(mode.panel);
      tools.use("select");
      timeline.follow(mode);
      mode.enter?.();
    },
  );

  const problems = createProblems(app, (element) => {
    const thing = thingNamed(desk.level, element);
    tabs.choose(0);
    sides.choose(0);
    desk.select(thing ? [thing.path] : []);
    if (thing) stage.reveal(outlineOf(thing));
    properties.inputNamed(element)?.scrollIntoView({ block: "nearest" });
  });
  const snap = action("Snap", toggleSnap, { title: "Snap to the grid and to corners (N)", "aria-pressed": "true" });
  function toggleSnap() {
    snap.setAttribute("aria-pressed", String((stage.snaps = !stage.snaps)));
    stage.update();
  }
  const { showSheet } = attachCommands(app, {
    tools,
    timeline,
    modes,
    enter: tabs.choose,
    save: saving.save,
    toggleSnap,
  });
  stage.element.append(app.notices.element);
  document.body.replaceChildren(
    createHeader(
      app,
      saving,
      tabs.element,
      desk.isReadOnly ? html("span") : snap,
      action("?", showSheet, { "aria-label": "Shortcuts", title: "Shortcuts (?)" }),
    ),
    desk.isReadOnly ? "" : createToolbar(app, tools),
    html("main", {}, stage.element, timeline.element, hint),
    html(
      "aside",
      {},
      html("h2", { class: "unseen-heading" }, "The verdict and the details"),
      createVerdict(app),
      panel,
      problems,
    ),
  );
  sides.choose(0);
  tabs.choose(0);
  stage.fit();
  answers.ask();
  if (!saving.begin() && opened.subject.kind === "loose" && !disk.news.text) showWelcome(app);
}

// A new address for the same port differs only after the "#", which by itself loads nothing.
addEventListener("hashchange", () => location.reload());
call("open").then(showEditor, (error) => {
  const advice = "Open the whole address that “ghostrun edit” printed, with the part after the #.";
  document.body.replaceChildren(
    html(
      "main",
      { class: "shut" },
      html("h1", {}, "The editor cannot open"),
      html("p", {}, `The reason: ${refusalOf(error).message}.`),
      html("p", {}, advice),
    ),
  );
});
