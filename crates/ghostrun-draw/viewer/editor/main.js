// Entry point of the editor's page. It asks the server what to edit, creates the editor's services and modes, and lays
// out the page.

import { html } from "../dom.js";
import { asRequestError, call } from "./api.js";
import { attachCommands } from "./commands.js";
import { createCones } from "./cones.js";
import { createNotices, createTabs, textButton } from "./controls.js";
import { createDisk } from "./disk.js";
import { attachDrawing } from "./drawing.js";
import { outlineOf } from "./geometry.js";
import { entityContaining } from "./kinds.js";
import { createPeopleMode } from "./people.js";
import { createPlayMode } from "./play.js";
import { createPropertiesPanel } from "./properties.js";
import { createResults } from "./results.js";
import { createLayersPanel, createPlanPanel } from "./routes.js";
import { createSaving } from "./saving.js";
import { createStore } from "./store.js";
import { createTimeline } from "./timeline.js";
import { createToolbar } from "./toolbar.js";
import { createTools } from "./tools.js";
import { createSearchMode } from "./trees.js";
import { createProblems, createVerdict } from "./verdict.js";
import { createViewport } from "./viewport.js";
import { showWelcome } from "./welcome.js";

/**
 * The bar at the top, with the file's name and state, the mode tabs and the buttons.
 * @param {App} app
 * @param {ReturnType<typeof createSaving>} saving
 * @param {Node} modeTabs
 * @param {Node[]} extras Further buttons, to go before Save.
 */
function createHeader(app, saving, modeTabs, ...extras) {
  const {
    store,
    opened: { subject },
  } = app;
  const saveState = html("small", { "data-saved": "" });
  const undo = textButton("Undo", store.undo, { title: "Ctrl+Z" });
  const redo = textButton("Redo", store.redo, { title: "Ctrl+Shift+Z" });
  const save = textButton(subject.kind === "own" ? "Save" : "Download", saving.save, {
    class: "primary",
    title: "Ctrl+S",
  });
  const update = () => {
    if (saveState.textContent !== saving.status()) saveState.textContent = saving.status();
    document.title = `${saving.isDirty() ? "• " : ""}${subject.name} · ghostrun`;
    undo.disabled = !store.canUndo();
    redo.disabled = !store.canRedo();
  };
  saving.changed.on(update);
  update();
  const name = html(
    "div",
    { class: "title" },
    html("img", { src: "/icon.svg", alt: "ghostrun" }),
    html("h1", {}, subject.name),
    saveState,
  );
  const editButtons = store.isReadOnly ? [] : [textButton("New…", () => showWelcome(app)), undo, redo];
  return html("header", {}, name, modeTabs, html("div", { class: "buttons" }, ...editButtons, ...extras, save));
}

/**
 * Builds the whole editor in the page's body.
 * @param {Opened} opened
 */
function showEditor(opened) {
  const disk = createDisk(opened.subject.news);
  const store = createStore(disk.level(), opened.subject.kind === "watched");
  const viewport = createViewport(store);
  const results = createResults(store);
  const hint = html("p", { class: "hint" });
  /** @type {App} */
  const app = {
    opened,
    disk,
    store,
    viewport,
    results,
    cones: createCones(viewport),
    notices: createNotices(),
    updateHint: () => hint.replaceChildren(viewport.mode?.hint() ?? ""),
  };
  attachDrawing(app);
  const tools = createTools(app);
  const timeline = createTimeline(app);
  const properties = createPropertiesPanel(app);
  const saving = createSaving(app);

  // The inspector is the side panel of the Draw and Space-time modes, and has tabs of its own.
  const inspectorPages = [properties.element, createPlanPanel(app, timeline.choose), createLayersPanel(app)];
  const inspectorBody = html("div");
  const panel = html("div", { class: "panel" });
  const inspectorTabs = createTabs(["Properties", "Plan", "Layers"], (index) =>
    inspectorBody.replaceChildren(inspectorPages[index]),
  );
  const inspector = html("div", {}, inspectorTabs.element, inspectorBody);
  const { press, hover, doubleClick, key } = tools;
  /** @type {Mode[]} */
  const modes = [
    { name: "Draw", panel: inspector, hasTimeline: true, hint: tools.hint, press, hover, doubleClick, key },
    {
      name: "Space-time",
      panel: inspector,
      hasTimeline: true,
      mapReplacement: timeline.spacetimeContainer,
      hint: () => "",
      enter: () => inspectorTabs.choose(1),
    },
    createSearchMode(app),
    createPlayMode(app, true),
    createPlayMode(app, false),
    createPeopleMode(app),
  ];
  const modeTabs = createTabs(
    modes.map(({ name }) => name),
    (index) => {
      viewport.mode?.leave?.();
      viewport.mode?.mapReplacement?.remove();
      const mode = (viewport.mode = modes[index]);
      document.body.dataset.mode = mode.name;
      for (const layer of [viewport.layers.trails, viewport.layers.overlay]) layer.replaceChildren();
      if (mode.mapReplacement) viewport.element.append(mode.mapReplacement);
      panel.replaceChildren(mode.panel);
      tools.use("select");
      timeline.follow(mode);
      mode.enter?.();
    },
  );

  // A click on a problem selects its entity and scrolls to its field.
  const problems = createProblems(app, (element) => {
    const entity = entityContaining(store.level, element);
    modeTabs.choose(0);
    inspectorTabs.choose(0);
    store.select(entity ? [entity.path] : []);
    if (entity) viewport.reveal(outlineOf(entity));
    properties.inputNamed(element)?.scrollIntoView({ block: "nearest" });
  });
  const snapButton = textButton("Snap", toggleSnap, {
    title: "Snap to the grid and to corners (N)",
    "aria-pressed": "true",
  });
  function toggleSnap() {
    viewport.isSnapping = !viewport.isSnapping;
    snapButton.setAttribute("aria-pressed", String(viewport.isSnapping));
    viewport.update();
  }
  const { showShortcuts } = attachCommands(app, {
    tools,
    timeline,
    modes,
    enter: modeTabs.choose,
    save: saving.save,
    toggleSnap,
  });
  viewport.element.append(app.notices.element);
  document.body.replaceChildren(
    createHeader(
      app,
      saving,
      modeTabs.element,
      store.isReadOnly ? html("span") : snapButton,
      textButton("?", showShortcuts, { "aria-label": "Shortcuts", title: "Shortcuts (?)" }),
    ),
    store.isReadOnly ? "" : createToolbar(app, tools),
    html("main", {}, viewport.element, timeline.element, hint),
    html(
      "aside",
      {},
      html("h2", { class: "visually-hidden" }, "The verdict and the details"),
      createVerdict(app),
      panel,
      problems,
    ),
  );
  inspectorTabs.choose(0);
  modeTabs.choose(0);
  viewport.fit();
  results.refresh();
  // With no file and no unsaved work to go on with, offer ways to start a level.
  if (!saving.begin() && opened.subject.kind === "loose" && !disk.fileStatus.text) showWelcome(app);
}

// A restarted server on the same port has an address that differs only after the "#". The browser does not load such an
// address by itself.
addEventListener("hashchange", () => location.reload());
call("open").then(showEditor, (error) => {
  const advice = "Open the whole address that “ghostrun edit” printed, with the part after the #.";
  document.body.replaceChildren(
    html(
      "main",
      { class: "open-error" },
      html("h1", {}, "The editor cannot open"),
      html("p", {}, `The reason: ${asRequestError(error).message}.`),
      html("p", {}, advice),
    ),
  );
});
