// Characters whom a passer-by seeks or avoids. They are no part of the level.

import { html, svg } from "../dom.js";
import { symbolOf } from "../map.js";
import { pin } from "../props.js";
import { call, inWords, refusalOf } from "./api.js";
import { action, choice } from "./dialogs.js";
import { bearing, distance, toward } from "./geometry.js";

const ROLES = {
  spy: "Spy: unseen, from afar",
  ambusher: "Ambusher: unseen, and close",
  heckler: "Heckler: seen, from afar",
  friend: "Friend: seen, and close",
};
/** In pixels. */
const [GRIP, ARM] = [12, 36];
const KEY =
  "The solid line is the way of a passer-by from the start to the goal, and the dashed one his way with nobody about. He pays the guards no heed.";

/**
 * @param {App} app
 * @returns {Mode}
 */
export function createPeople({ desk, stage }) {
  /** @type {{ at: Point, facing: number, role: string }[]} The one last touched is last. */
  let characters = [];
  /** @type {{ path?: Point[] | null, plain?: Point[] | null }} */
  let ways = {};
  let [role, isOn, isAsking, version] = ["spy", false, false, 0];
  const status = html("p");
  const tipOf = (/** @type {(typeof characters)[0]} */ { at, facing }) => toward(at, facing, ARM * stage.pixel);

  function draw() {
    if (!isOn) return;
    const lines = Object.entries({ shadow: ways.plain, social: ways.path }).map(([kind, way]) =>
      svg("path", { class: kind, d: stage.trace([way ?? []]) }),
    );
    const figures = characters.flatMap((it) => {
      const body = svg("g", { transform: `rotate(${-it.facing})` }, symbolOf("character"));
      return [
        pin(stage.place(it.at), body, svg("text", { class: "tag state", x: 9, y: 22 }, it.role)),
        pin(stage.place(tipOf(it)), svg("circle", { class: "handle facing", r: 5 })),
      ];
    });
    stage.layers.overlay.replaceChildren(svg("g", { class: isAsking ? "stale" : "" }, ...lines), ...figures);
  }

  async function update() {
    const [asked, wasAsking] = [++version, isAsking];
    isAsking = isOn;
    draw();
    if (wasAsking || !isOn) return;
    try {
      ways = await call("social", { level: desk.level, characters });
      status.textContent = ways.path ? "" : "There is no way from the start to the goal.";
    } catch (error) {
      [ways, status.textContent] = [{}, inWords(refusalOf(error).failure)];
    }
    isAsking = false;
    (asked === version ? draw : update)();
  }

  const keep = (/** @type {number} */ count) => {
    characters = characters.slice(0, count);
    update();
  };
  const roles = choice("Passer-by is his", ROLES, (it) => {
    role = it;
    characters.slice(-1).forEach((last) => (last.role = role));
    update();
  });
  desk.changed.on(update);
  stage.viewed.on(draw);
  return {
    name: "People",
    panel: html(
      "div",
      {},
      roles,
      html(
        "div",
        { class: "buttons" },
        action("Remove the last", () => keep(-1)),
        action("Remove all", () => keep(0)),
      ),
      status,
      html("p", { class: "muted" }, KEY),
    ),
    hint: () => "Click to place a character. Drag him to move him, and his dot to turn him.",
    enter: () => void ((isOn = true), update()),
    leave: () => void (isOn = false),
    press(at) {
      const isNear = (/** @type {Point} */ point) => distance(point, at) <= GRIP * stage.pixel;
      const held = characters.find((it) => isNear(it.at));
      const chosen = held ?? characters.find((it) => isNear(tipOf(it))) ?? { at, facing: 0, role };
      characters = [...characters.filter((it) => it !== chosen), chosen];
      roles.querySelectorAll("select").forEach((it) => (it.value = role = chosen.role));
      update();
      return {
        move: (to) => void (Object.assign(chosen, held ? { at: to } : { facing: bearing(chosen.at, to) }), update()),
      };
    },
  };
}
