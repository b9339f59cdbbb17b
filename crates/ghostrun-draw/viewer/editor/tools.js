// The tools of the Draw mode: what the pointer does to select, move, reshape and create entities.

import { svg } from "../dom.js";
import { createMarker } from "../symbols.js";
import { boundingBox, cornersOf, distance, outlineOf, overlaps, pickEntity, pointAtAngle } from "./geometry.js";
import { aimedAt, handlesOf } from "./handles.js";
import { formatPath, getIn, inserted, listOf, setIn } from "./json.js";
import { allEntities, BOUNDS, GUARD, lengthScaleOf, newEntity, selectedEntities } from "./kinds.js";
import { toggleSelection, withMoved } from "./selection.js";
import { createSignal } from "./signal.js";

/** @typedef {EntityKind | "select" | "patrol"} Tool A kind stands for the tool that creates entities of that kind. */

/** How near a press must be to grab a handle or a point, in pixels. */
const GRAB_RADIUS = 8;
/** The line of help for each tool, or for each form of entity. */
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
export function createTools({ store, viewport, updateHint }) {
  const outlines = svg("g");
  const preview = svg("path", { class: "preview" });
  viewport.layers.handles.append(outlines, preview);
  /**
   * The corners so far of the polygon that the user is drawing.
   * @type {Point[]}
   */
  let corners = [];
  /** Shows the dashed outline of the shape or the selection box that is being drawn. */
  const showPreview = (/** @type {Point[]} */ points, /** @type {"Z" | ""} */ end = "Z") =>
    preview.setAttribute("d", viewport.pathData([points], end));

  /**
   * Snaps to the corner of another area if one is near, and otherwise to the grid.
   * @type {import("./handles.js").Snap}
   */
  function snap(to, event) {
    const selectedPaths = tools.current === "select" ? store.selection.map(formatPath) : [];
    const others =
      viewport.isSnapping && !event.altKey
        ? allEntities(store.level).filter(
            (entity) => entity.kind.form === "area" && !selectedPaths.includes(formatPath(entity.path)),
          )
        : [];
    return (
      others.flatMap(outlineOf).find((point) => distance(point, to) < 0.7 * GRAB_RADIUS * viewport.pixel) ??
      viewport.snap(to, event)
    );
  }

  /** The handles to show. There are some only while the Select tool has exactly one entity selected. */
  function handles() {
    const entities = selectedEntities(store);
    return entities.length === 1 && !store.isReadOnly && tools.current === "select"
      ? handlesOf(viewport, entities[0], snap)
      : [];
  }

  /**
   * The nearest handle within reach of `at`, or undefined.
   * @param {Point} at
   */
  function handleAt(at) {
    const near = handles().filter((handle) => distance(handle.at, at) <= GRAB_RADIUS * viewport.pixel);
    return near.sort((a, b) => distance(a.at, at) - distance(b.at, at))[0];
  }

  /** Draws the outlines of the selected entities, and the handles. */
  function draw() {
    const shapes = selectedEntities(store).map(outlineOf);
    const rings = shapes
      .filter((outline) => outline.length === 1)
      .map(([at]) => createMarker(viewport.toMap(at), svg("circle", { class: "chosen", r: 11 })));
    const handleMarkers = handles().map(({ at, name }) => {
      const shape =
        name === "corner"
          ? svg("rect", { x: -4, y: -4, width: 8, height: 8 })
          : svg("circle", { r: name === "insert" ? 3.5 : 5 });
      shape.setAttribute("class", `handle ${name}`);
      return createMarker(viewport.toMap(at), svg("title", {}, name), shape);
    });
    outlines.replaceChildren(
      svg("path", {
        class: "chosen",
        d: viewport.pathData(
          shapes.filter((outline) => outline.length > 1),
          "Z",
        ),
      }),
      ...rings,
      ...handleMarkers,
    );
  }

  /**
   * Adds an entity with the geometry that the user drew, selects it, and returns its path.
   * @type {(kind: EntityKind, geometry: Json, gesture?: object) => Path}
   */
  function add(kind, geometry, gesture) {
    const { path, value } = newEntity(store.level, kind, geometry);
    store.edit(setIn(store.level, path, value), { gesture, selection: [path] });
    return path;
  }

  /**
   * A gesture that edits the level as the pointer moves, and is undone as one step. `change` gives the new level for a
   * position of the pointer.
   * @type {(change: (to: Point, event: PointerEvent) => Json, gesture?: object) => Gesture}
   */
  function editGesture(change, gesture = {}) {
    let lastValues = "";
    return {
      move(to, event) {
        const level = change(to, event);
        const previousValues = lastValues;
        // Most moves stay on one grid point. Those change nothing, and must not cause an edit.
        lastValues = JSON.stringify(store.selection.map((path) => getIn(level, path)));
        if (lastValues !== (previousValues || JSON.stringify(selectedEntities(store).map((entity) => entity.value))))
          store.edit(level, { gesture });
      },
    };
  }

  /**
   * Handles a press with the Select tool, which drags a handle, moves the selection or starts a selection box.
   * @type {(from: Point, event: PointerEvent) => Gesture}
   */
  function select(from, event) {
    const handle = handleAt(from);
    const hit = pickEntity(allEntities(store.level), from, viewport.pixel);
    const level = store.level;
    const [selectedPath] = store.selection;
    if (handle) return editGesture((to, event) => setIn(level, selectedPath, handle.draggedTo(to, event)));
    // With a modifier key, the press adds to the selection or takes from it.
    const kept = event.shiftKey || event.ctrlKey || event.metaKey ? store.selection : undefined;
    if (!hit) return marquee(from, kept ?? []);
    if (kept || !store.isSelected(hit.path)) store.select(toggleSelection(kept ?? [], [hit.path]));
    const entities = selectedEntities(store).filter(({ kind }) => kind !== BOUNDS);
    const [anchor] = outlineOf(hit);
    // The first point of the pressed entity snaps to the grid, and the rest of the selection keeps its offset.
    const { move } = editGesture((to, event) => {
      const [x, y] = viewport.snap([anchor[0] + to[0] - from[0], anchor[1] + to[1] - from[1]], event);
      return withMoved(level, entities, [x - anchor[0], y - anchor[1]]);
    });
    return {
      move,
      end(_, hasMoved) {
        // A plain click on one of several selected entities selects that entity alone.
        if (!hasMoved && !kept) store.select([hit.path]);
      },
    };
  }

  /**
   * The gesture of a selection box, which toggles the entities that are wholly inside the box. `kept` is the selection
   * to start from.
   * @type {(from: Point, kept: Path[]) => Gesture}
   */
  function marquee(from, kept) {
    return {
      move: (to) => showPreview(cornersOf(boundingBox([from, to]))),
      end(to, hasMoved) {
        const isInside = (/** @type {Point} */ at) => overlaps(boundingBox([from, to]), [...at, ...at]);
        const inside = allEntities(store.level).filter(
          (entity) =>
            hasMoved && entity.kind !== BOUNDS && outlineOf(entity).length > 0 && outlineOf(entity).every(isInside),
        );
        showPreview([]);
        store.select(
          toggleSelection(
            kept,
            inside.map(({ path }) => path),
          ),
        );
      },
    };
  }

  /**
   * Handles a press with the Patrol tool, which selects a guard or adds a waypoint to the selected guard's patrol. The
   * patrol always ends with a move back to the guard's starting position.
   * @type {(at: Point, event: PointerEvent) => void}
   */
  function extendPatrol(at, event) {
    const guards = allEntities(store.level).filter((entity) => entity.kind === GUARD && outlineOf(entity).length > 0);
    const clicked = guards.find((entity) => distance(entity.value.at, at) <= GRAB_RADIUS * viewport.pixel);
    const guard = guards.find((entity) => store.isSelected(entity.path));
    if (clicked || !guard) return store.select(clicked ? [clicked.path] : []);
    const steps = listOf(guard.value.patrol);
    const returnStep = { move: guard.value.at };
    const lastMoveIndex = steps.findLastIndex((step) => step?.move);
    const isClosed = lastMoveIndex >= 0 && String(steps[lastMoveIndex].move) === String(returnStep.move);
    const step = { move: viewport.snap(at, event) };
    store.edit(
      setIn(
        store.level,
        [...guard.path, "patrol"],
        isClosed ? inserted(steps, lastMoveIndex, step) : inserted(steps, steps.length, step, returnStep),
      ),
    );
  }

  /** Ends the polygon that is being drawn, and adds it to the level if it has at least three corners. */
  function closePolygon() {
    if (corners.length >= 3 && typeof tools.current !== "string") add(tools.current, { polygon: corners });
    tools.use(tools.current);
  }

  /**
   * Handles a press with a tool that creates entities. A click places a point, and a drag from there aims a new guard.
   * A drag draws a line or a rectangle, and a series of clicks draws a polygon.
   * @type {(kind: EntityKind, at: Point, event: PointerEvent) => Gesture}
   */
  function create(kind, at, event) {
    const from = kind.form === "spot" ? viewport.snap(at, event) : snap(at, event);
    const gesture = {};
    if (kind.form === "spot") {
      const path = add(kind, from, gesture);
      const level = store.level;
      return kind.type === "Guard"
        ? editGesture((to, event) => setIn(level, path, aimedAt(viewport, getIn(level, path), to, event)), gesture)
        : {};
    }
    let to = from;
    return {
      move(next, event) {
        to = snap(next, event);
        if (corners.length === 0) showPreview(kind.form === "line" ? [from, to] : cornersOf(boundingBox([from, to])));
      },
      end(_, hasMoved) {
        showPreview(corners, "");
        if (kind.form === "line") {
          // A click with no drag makes a line of a default length.
          add(kind, [
            from,
            distance(from, to) > 0 ? to : viewport.snap(pointAtAngle(from, 0, 4 * lengthScaleOf(store.level))),
          ]);
        } else if (corners.length === 0 && hasMoved) {
          if (from[0] !== to[0] && from[1] !== to[1]) add(kind, { rect: boundingBox([from, to]) });
        } else if (corners.length >= 3 && distance(to, corners[0]) <= GRAB_RADIUS * viewport.pixel) {
          closePolygon();
        } else if (kind.form === "area" && String(corners.at(-1)) !== String(to)) {
          corners.push(to);
        }
        updateHint();
      },
    };
  }

  const tools = {
    /** @type {Tool} */
    current: "select",
    changed: createSignal(),
    /** Switches to `tool`, and drops any unfinished polygon. */
    use(/** @type {Tool} */ tool) {
      tools.current = store.isReadOnly ? "select" : tool;
      corners = [];
      viewport.map.style.cursor = tools.current === "select" ? "" : "crosshair";
      showPreview([]);
      draw();
      tools.changed.emit();
      updateHint();
    },
    /** @type {() => string} */
    hint() {
      if (store.isReadOnly) return "Edit the file in its own editor. Each save shows here.";
      if (typeof tools.current === "string") return HINTS[tools.current];
      const { name, about, form, type } = tools.current;
      return corners.length > 0
        ? HINTS.polygon
        : `${name}: ${about[0].toLowerCase()}${about.slice(1)}. ${type === "Guard" ? "" : HINTS[form]}`;
    },
    /** @type {(at: Point, event: PointerEvent) => Gesture} */
    press(at, event) {
      if (tools.current === "patrol") {
        extendPatrol(at, event);
        return {};
      }
      return tools.current === "select" ? select(at, event) : create(tools.current, at, event);
    },
    /** @type {(at: Point, event: PointerEvent) => void} */
    hover(at, event) {
      if (corners.length > 0) showPreview([...corners, snap(at, event)], "");
      if (tools.current !== "select") return;
      viewport.map.style.cursor = handleAt(at)
        ? "grab"
        : pickEntity(allEntities(store.level), at, viewport.pixel)
          ? "pointer"
          : "";
    },
    doubleClick(/** @type {Point} */ at) {
      const removed = handleAt(at)?.removed;
      if (corners.length > 0) closePolygon();
      else if (removed) store.edit(setIn(store.level, store.selection[0], removed()));
    },
    /**
     * Handles the keys for an unfinished polygon, and returns whether it used the key.
     * @type {(event: KeyboardEvent) => boolean}
     */
    key({ key, ctrlKey, metaKey }) {
      const isUndoing = key === "Backspace" || ((ctrlKey || metaKey) && key === "z");
      if (corners.length === 0 || !(isUndoing || ["Enter", "Escape"].includes(key))) return false;
      corners = isUndoing ? corners.slice(0, -1) : key === "Escape" ? [] : corners;
      if (isUndoing && corners.length > 0) showPreview(corners, "");
      else closePolygon();
      return true;
    },
  };
  store.selected.on(draw);
  viewport.viewChanged.on(draw);
  return tools;
}
