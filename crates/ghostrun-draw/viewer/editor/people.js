// The People mode. The user places characters whom a passer-by seeks or avoids, and the server finds the passer-by's
// path among them. The characters are not part of the level, and are not saved.

import { html, svg } from "../dom.js";
import { createMarker, createSymbol } from "../symbols.js";
import { asRequestError, call, describeFailure } from "./api.js";
import { dropdown, textButton } from "./controls.js";
import { bearing, distance, pointAtAngle } from "./geometry.js";

const ROLES = {
  spy: "Spy: unseen, from afar",
  ambusher: "Ambusher: unseen, and close",
  heckler: "Heckler: seen, from afar",
  friend: "Friend: seen, and close",
};
/** How near a press must be to grab a character or its handle, in pixels. */
const GRAB_RADIUS = 12;
/** The distance from a character to the handle that turns it, in pixels. */
const HANDLE_DISTANCE = 36;
const EXPLANATION =
  "The solid line is the way of a passer-by from the start to the goal, and the dashed one his way with nobody about. He pays the guards no heed.";

/**
 * @param {App} app
 * @returns {Mode}
 */
export function createPeopleMode({ store, viewport }) {
  /**
   * The character that the user touched last is at the end.
   * @type {{ at: Point, facing: number, role: string }[]}
   */
  let characters = [];
  /**
   * The passer-by's `path` among the characters, and the `plain` path with nobody about.
   * @type {{ path?: Point[] | null, plain?: Point[] | null }}
   */
  let paths = {};
  let role = "spy";
  let isActive = false;
  let isRequesting = false;
  let version = 0;
  const status = html("p");
  const handlePosition = (/** @type {(typeof characters)[0]} */ { at, facing }) =>
    pointAtAngle(at, facing, HANDLE_DISTANCE * viewport.pixel);

  function draw() {
    if (!isActive) return;
    const lines = Object.entries({ shadow: paths.plain, social: paths.path }).map(([className, path]) =>
      svg("path", { class: className, d: viewport.pathData([path ?? []]) }),
    );
    const figures = characters.flatMap((character) => {
      const body = svg("g", { transform: `rotate(${-character.facing})` }, createSymbol("character"));
      return [
        createMarker(
          viewport.toMap(character.at),
          body,
          svg("text", { class: "tag state", x: 9, y: 22 }, character.role),
        ),
        createMarker(viewport.toMap(handlePosition(character)), svg("circle", { class: "handle facing", r: 5 })),
      ];
    });
    viewport.layers.overlay.replaceChildren(svg("g", { class: isRequesting ? "stale" : "" }, ...lines), ...figures);
  }

  /** Asks the server for the paths. Only one request runs at a time, and changes made meanwhile cause one more. */
  async function update() {
    const requestedVersion = ++version;
    const wasRequesting = isRequesting;
    isRequesting = isActive;
    draw();
    if (wasRequesting || !isActive) return;
    try {
      paths = await call("social", { level: store.level, characters });
      status.textContent = paths.path ? "" : "There is no way from the start to the goal.";
    } catch (error) {
      paths = {};
      status.textContent = describeFailure(asRequestError(error).failure);
    }
    isRequesting = false;
    (requestedVersion === version ? draw : update)();
  }

  /** Keeps the first `count` characters. A negative count removes that many from the end. */
  const keepFirst = (/** @type {number} */ count) => {
    characters = characters.slice(0, count);
    update();
  };
  const roleDropdown = dropdown("Passer-by is his", ROLES, (picked) => {
    role = picked;
    characters.slice(-1).forEach((last) => (last.role = role));
    update();
  });
  store.changed.on(update);
  viewport.viewChanged.on(draw);
  return {
    name: "People",
    panel: html(
      "div",
      {},
      roleDropdown,
      html(
        "div",
        { class: "buttons" },
        textButton("Remove the last", () => keepFirst(-1)),
        textButton("Remove all", () => keepFirst(0)),
      ),
      status,
      html("p", { class: "muted" }, EXPLANATION),
    ),
    hint: () => "Click to place a character. Drag him to move him, and his dot to turn him.",
    enter() {
      isActive = true;
      update();
    },
    leave() {
      isActive = false;
    },
    press(at) {
      const isNear = (/** @type {Point} */ point) => distance(point, at) <= GRAB_RADIUS * viewport.pixel;
      // A press grabs a character, or else a character's handle, or else it adds a character.
      const grabbed = characters.find((character) => isNear(character.at));
      const chosen = grabbed ??
        characters.find((character) => isNear(handlePosition(character))) ?? { at, facing: 0, role };
      characters = [...characters.filter((character) => character !== chosen), chosen];
      roleDropdown.querySelectorAll("select").forEach((select) => (select.value = role = chosen.role));
      update();
      return {
        move(to) {
          if (grabbed) chosen.at = to;
          else chosen.facing = bearing(chosen.at, to);
          update();
        },
      };
    },
  };
}
