// What the pointer does while drawing.

import { svg } from "../dom.js";
import { pin } from "../props.js";
import { signal } from "./desk.js";
import { boxOf, cornersOf, distance, outlineOf, overlaps, pick, toward } from "./geometry.js";
import { aimed, handlesOf } from "./handles.js";
import { getIn, inserted, listOf, nameOf, setIn } from "./json.js";
import { allThings, BOUNDS, GUARD, newThing, selectedThings, unitOf } from "./kinds.js";
import { toggled, withMoved } from "./selection.js";

/** @typedef {Kind | "select" | "patrol"} Tool */

/** In pixels. */
const GRIP = 8;
const HINTS = {
  select: "Click or drag a box to select, and drag to move. Scroll to zoom, and drag with the right button to pan.",
  patrol: "Click a guard, and then each place that he walks to. He comes back to his post. Esc ends it.",
  area: "Drag a rectangle, or click the corners of a polygon.",
  polygon: "Click the next corner. Enter or the first corner closes it, and Esc gives it up.",
  frame: "Drag a rectangle.",
  line: "Drag from one end to the other.",
  spot: "Click to place it.",
};

/** @param {App} app */
export function createTools({ desk, stage, rehint }) {
  const [outlines, sketch] = [svg("g"), svg("path", { class: "sketch" })];
  stage.layers.handles.append(outlines, sketch);
  /** @type {Point[]} The corners of a polygon in the making. */
  let corners = [];
  const showSketch = (/** @type {Point[]} */ points, /** @type {"Z" | ""} */ end = "Z") =>
    sketch.setAttribute("d", stage.trace([points], end));

  /** @type {import("./handles.js").Snap} To a corner of something else if one is near, and otherwise to the grid. */
  function snap(to, event) {
    const own = tools.current === "select" ? desk.selection.map(nameOf) : [];
    const others =
      stage.snaps && !event.altKey
        ? allThings(desk.level).filter((it) => it.kind.form === "area" && !own.includes(nameOf(it.path)))
        : [];
    return others.flatMap(outlineOf).find((it) => distance(it, to) < 0.7 * GRIP * stage.pixel) ?? stage.snap(to, event);
  }

  function handles() {
    const things = selectedThings(desk);
    return things.length === 1 && !desk.isReadOnly && tools.current === "select"
      ? handlesOf(stage, things[0], snap)
      : [];
  }

  /** @param {Point} at */
  function handleAt(at) {
    const near = handles().filter((it) => distance(it.at, at) <= GRIP * stage.pixel);
    return near.sort((a, b) => distance(a.at, at) - distance(b.at, at))[0];
  }

  function draw() {
    const shapes = selectedThings(desk).map(outlineOf);
    const rings = shapes
      .filter((it) => it.length === 1)
      .map(([at]) => pin(stage.place(at), svg("circle", { class: "chosen", r: 11 })));
    const grips = handles().map(({ at, name }) => {
      const grip =
        name === "corner"
          ? svg("rect", { x: -4, y: -4, width: 8, height: 8 })
          : svg("circle", { r: name === "insert" ? 3.5 : 5 });
      grip.setAttribute("class", `handle ${name}`);
      return pin(stage.place(at), svg("title", {}, name), grip);
    });
    outlines.replaceChildren(
      svg("path", {
        class: "chosen",
        d: stage.trace(
          shapes.filter((it) => it.length > 1),
          "Z",
        ),
      }),
      ...rings,
      ...grips,
    );
  }

  /** @type {(kind: Kind, figure: Json, gesture?: object) => Path} */
  function add(kind, figure, gesture) {
    const { path, value } = newThing(desk.level, kind, figure);
    desk.edit(setIn(desk.level, path, value), { gesture, selection: [path] });
    return path;
  }

  /** @type {(change: (to: Point, event: PointerEvent) => Json, gesture?: object) => Gesture} */
  function editing(change, gesture = {}) {
    let last = "";
    return {
      move(to, event) {
        const [level, before] = [change(to, event), last];
        // Most moves stay on one point of the grid.
        last = JSON.stringify(desk.selection.map((path) => getIn(level, path)));
        if (last !== (before || JSON.stringify(selectedThings(desk).map((it) => it.value))))
          desk.edit(level, { gesture });
      },
    };
  }

  /** @type {(from: Point, event: PointerEvent) => Gesture} */
  function select(from, event) {
    const [handle, hit, level] = [handleAt(from), pick(allThings(desk.level), from, stage.pixel), desk.level];
    const [held] = desk.selection;
    if (handle) return editing((to, event) => setIn(level, held, handle.moved(to, event)));
    const kept = event.shiftKey || event.ctrlKey || event.metaKey ? desk.selection : undefined;
    if (!hit) return marquee(from, kept ?? []);
    if (kept || !desk.isSelected(hit.path)) desk.select(toggled(kept ?? [], [hit.path]));
    const [things, [anchor]] = [selectedThings(desk).filter(({ kind }) => kind !== BOUNDS), outlineOf(hit)];
    const { move } = editing((to, event) => {
      const [x, y] = stage.snap([anchor[0] + to[0] - from[0], anchor[1] + to[1] - from[1]], event);
      return withMoved(level, things, [x - anchor[0], y - anchor[1]]);
    });
    return { move, end: (_, hasMoved) => void (hasMoved || kept || desk.select([hit.path])) };
  }

  /** @type {(from: Point, kept: Path[]) => Gesture} */
  function marquee(from, kept) {
    return {
      move: (to) => showSketch(cornersOf(boxOf([from, to]))),
      end(to, hasMoved) {
        const isInside = (/** @type {Point} */ at) => overlaps(boxOf([from, to]), [...at, ...at]);
        const inside = allThings(desk.level).filter(
          (it) => hasMoved && it.kind !== BOUNDS && outlineOf(it).length > 0 && outlineOf(it).every(isInside),
        );
        showSketch([]);
        desk.select(
          toggled(
            kept,
            inside.map(({ path }) => path),
          ),
        );
      },
    };
  }

  /** @type {(at: Point, event: PointerEvent) => void} */
  function extendPatrol(at, event) {
    const guards = allThings(desk.level).filter((it) => it.kind === GUARD && outlineOf(it).length > 0);
    const clicked = guards.find((it) => distance(it.value.at, at) <= GRIP * stage.pixel);
    const guard = guards.find((it) => desk.isSelected(it.path));
    if (clicked || !guard) return desk.select(clicked ? [clicked.path] : []);
    const [steps, home] = [listOf(guard.value.patrol), { move: guard.value.at }];
    const back = steps.findLastIndex((it) => it?.move);
    const isClosed = back >= 0 && String(steps[back].move) === String(home.move);
    const step = { move: stage.snap(at, event) };
    desk.edit(
      setIn(
        desk.level,
        [...guard.path, "patrol"],
        isClosed ? inserted(steps, back, step) : inserted(steps, steps.length, step, home),
      ),
    );
  }

  function closePolygon() {
    if (corners.length >= 3 && typeof tools.current !== "string") add(tools.current, { polygon: corners });
    tools.use(tools.current);
  }

  /** @type {(kind: Kind, at: Point, event: PointerEvent) => Gesture} */
  function create(kind, at, event) {
    const [from, gesture] = [kind.form === "spot" ? stage.snap(at, event) : snap(at, event), {}];
    if (kind.form === "spot") {
      const path = add(kind, from, gesture);
      const level = desk.level;
      return kind.type === "Guard"
        ? editing((to, event) => setIn(level, path, aimed(stage, getIn(level, path), to, event)), gesture)
        : {};
    }
    let to = from;
    return {
      move(next, event) {
        to = snap(next, event);
        if (corners.length === 0) showSketch(kind.form === "line" ? [from, to] : cornersOf(boxOf([from, to])));
      },
      end(_, hasMoved) {
        showSketch(corners, "");
        if (kind.form === "line")
          add(kind, [from, distance(from, to) > 0 ? to : stage.snap(toward(from, 0, 4 * unitOf(desk.level)))]);
        else if (corners.length === 0 && hasMoved)
          from[0] === to[0] || from[1] === to[1] || add(kind, { rect: boxOf([from, to]) });
        else if (corners.length >= 3 && distance(to, corners[0]) <= GRIP * stage.pixel) closePolygon();
        else if (kind.form === "area" && String(corners.at(-1)) !== String(to)) corners.push(to);
        rehint();
      },
    };
  }

  const tools = {
    /** @type {Tool} */
    current: "select",
    changed: signal(),
    use(/** @type {Tool} */ tool) {
      [tools.current, corners] = [desk.isReadOnly ? "select" : tool, []];
      stage.map.style.cursor = tools.current === "select" ? "" : "crosshair";
      showSketch([]);
      draw();
      tools.changed.emit();
      rehint();
    },
    /** @type {() => string} */
    hint() {
      if (desk.isReadOnly) return "Edit the file in its own editor. Each save shows here.";
      if (typeof tools.current === "string") return HINTS[tools.current];
      const { name, about, form, type } = tools.current;
      return corners.length > 0
        ? HINTS.polygon
        : `${name}: ${about[0].toLowerCase()}${about.slice(1)}. ${type === "Guard" ? "" : HINTS[form]}`;
    },
    /** @type {(at: Point, event: PointerEvent) => Gesture} */
    press(at, event) {
      if (tools.current === "patrol") return (extendPatrol(at, event), {});
      return tools.current === "select" ? select(at, event) : create(tools.current, at, event);
    },
    /** @type {(at: Point, event: PointerEvent) => void} */
    hover(at, event) {
      if (corners.length > 0) showSketch([...corners, snap(at, event)], "");
      if (tools.current !== "select") return;
      stage.map.style.cursor = handleAt(at) ? "grab" : pick(allThings(desk.level), at, stage.pixel) ? "pointer" : "";
    },
    doubleClick(/** @type {Point} */ at) {
      const removed = handleAt(at)?.removed;
      if (corners.length > 0) closePolygon();
      else if (removed) desk.edit(setIn(desk.level, desk.selection[0], removed()));
    },
    /** @type {(event: KeyboardEvent) => boolean} */
    key({ key, ctrlKey, metaKey }) {
      const isUndoing = key === "Backspace" || ((ctrlKey || metaKey) && key === "z");
      if (corners.length === 0 || !(isUndoing || ["Enter", "Escape"].includes(key))) return false;
      corners = isUndoing ? corners.slice(0, -1) : key === "Escape" ? [] : corners;
      if (isUndoing && corners.length > 0) showSketch(corners, "");
      else closePolygon();
      return true;
    },
  };
  desk.selected.on(draw);
  stage.viewed.on(draw);
  return tools;
}
