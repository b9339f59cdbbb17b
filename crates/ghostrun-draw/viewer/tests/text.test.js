// Reading, changing and printing a level's text, and pasting into it. None of it needs a browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { createDesk } from "../editor/desk.js";
import { getIn, inserted, rearranged, setIn } from "../editor/json.js";
import { allThings } from "../editor/kinds.js";
import { commentsIn, parse, withoutComments } from "../editor/parse.js";
import { textOf } from "../editor/print.js";
import { NAMES, renamed } from "../editor/references.js";
import { copied, paste } from "../editor/selection.js";
import { createRandom } from "./random.js";

const read = (text) => parse(text).value;
const plain = (value) => JSON.parse(JSON.stringify(value));
const folder = new URL("../../../ghostrun/levels/", import.meta.url);
const examples = readdirSync(folder, { recursive: true })
  .filter((it) => it.endsWith(".json"))
  .map((it) => readFileSync(new URL(it, folder), "utf8"));

/** The paths of all that is in `value`. */
const pathsIn = (value) =>
  Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([name, it]) => {
    const key = Array.isArray(value) ? Number(name) : name;
    return [[key], ...pathsIn(it).map((rest) => [key, ...rest])];
  });

/** Each list and object is made anew, so that none is printed from its stored text. */
const touched = (level) => pathsIn(level).reduce((all, path) => setIn(all, path, getIn(all, path)), level);

test("every example is read as JSON reads it, and printed as it was", () => {
  assert.ok(examples.length > 20);
  for (const text of examples) {
    assert.deepEqual(plain(read(text)), JSON.parse(text.replace(/^\s*\/\/.*/gm, "")));
    assert.equal(textOf(touched(read(text))), text);
  }
});

test("what is not JSON is refused", () => {
  const texts = [
    "",
    "{",
    "[1 2]",
    "[,]",
    "[1,,2]",
    "{1: 2}",
    '{"a" 1}',
    '{"a": 1, "a": 2}',
    "[1] 2",
    "[1e999]",
    "[01]",
  ];
  for (const text of [...texts, "[1] /*", '["a]', "[1}", "['a']", "[NaN]"]) assert.throws(() => parse(text), text);
});

test("a string is never taken for a comment, and any key is a key", () => {
  const text = `{"__proto__": {"a": "// \\" /* */"}, "tab": "\t", "\\u0041": 1}`;
  assert.deepEqual([commentsIn(text), withoutComments(text)], [[], text]);
  assert.equal(textOf(setIn(read(text), ["__proto__", "b"], 2)), text.replace(`*/"`, `*/", "b": 2`));
});

test("changes are laid out as their neighbours are", () => {
  const remove = (index) => (list) => setIn(list, [index], undefined);
  const [append, reverse] = [(list) => inserted(list, list.length, { b: 9 }), (list) => rearranged(list, [1, 0])];
  for (const [before, change, after] of [
    ["[1, 2]", remove(0), "[2]"],
    ["[ 1, 2, ]", remove(1), "[ 1, ]"],
    ["[\n\t\t1\n\t]", remove(0), "[]"],
    ["[1,2]", append, '[1,2,{"b": 9}]'],
    ["[]", append, '[\n\t\t{"b": 9}\n\t]'],
    ["[ // None.\n\t]", append, '[ // None.\n\t\t{"b": 9}\n\t]'],
    ["[\n\t\t1 // One.\n\t\t// More?\n\t]", append, '[\n\t\t1, // One.\n\t\t{"b": 9}\n\t\t// More?\n\t]'],
    ["[1, // One.\n\t\t2]", reverse, "[2,\n\t\t1 // One.\n\t]"],
    ["[/* One. */ 1, /* Two. */ 2]", reverse, "[/* Two. */ 2, /* One. */ 1]"],
    ["[\n\t\t// All.\n\n\t\t// One.\n\t\t1,\n\t\t2\n\t]", remove(0), "[\n\t\t// All.\n\n\t\t2\n\t]"],
  ]) {
    const level = read(`{\n\t"a": ${before}\n}`);
    assert.equal(textOf(setIn(level, ["a"], change(level.a))), `{\n\t"a": ${after}\n}`);
  }
});

/** Random JSON in a random layout. Each number is its own, and `owners` gets the number that each comment is about. */
function randomText({ below, pick }, owners) {
  let count = 0;
  const commentOn = (number, ending) => {
    const text = ending ? pick([`// ${++count} */ "`, `/* ${++count} // */`]) : `/* ${++count} */`;
    owners.set(text, number);
    return text;
  };
  function container(depth, isList) {
    const entries = Array.from({ length: below(5) }, (_, index) => {
      const number = depth < 3 && below(3) === 0 ? undefined : ++count;
      const value = number ? `${number}${pick(["", ".0", "e0"])}` : container(depth + 1, below(2));
      const above =
        number && below(3) === 0
          ? pick([() => `\n${commentOn(number, true)}\n`, () => `\n${commentOn(number)} `])()
          : "";
      const heading = below(9) === 0 ? `\n${commentOn(undefined, true)}\n\n` : "";
      const after = number && below(3) === 0 ? ` ${commentOn(number, true)}\n` : "";
      return [
        `${heading}${pick(["", " ", "\n  ", "\r\n"])}${above}${isList ? "" : `"${9 - index}" : `}${value}`,
        after,
      ];
    });
    const commaAt = (index) => (index < entries.length - 1 ? pick([",", " ,"]) : pick(["", ","]));
    const inside = entries.map(([entry, after], index) => entry + commaAt(index) + after).join("");
    return isList ? `[${inside}]` : `{${inside}}`;
  }
  return `// Top.\n${container(0, false)} // End.`;
}

test("after any changes, each comment is beside its own value or has gone with it", () => {
  for (let seed = 1; seed <= 2000; seed++) {
    const [random, owners] = [createRandom(seed), new Map()];
    let text = randomText(random, owners);
    let level = read(text);
    assert.equal(textOf(touched(level)), text, `seed ${seed}`);
    for (let step = 0; step < 6 && pathsIn(level).length > 0; step++) {
      const path = random.pick(pathsIn(level));
      const [value, choice] = [getIn(level, path), random.below(3)];
      if (choice === 0 || typeof value !== "object") level = setIn(level, path, undefined);
      else if (!Array.isArray(value)) level = setIn(level, path, { ...value, [`new ${step}`]: [-1] });
      else if (choice === 1) level = setIn(level, path, inserted(value, random.below(value.length + 1), -1));
      else {
        const order = [...value.keys()].map((index) => [random.below(9), index]).sort();
        level = setIn(
          level,
          path,
          rearranged(
            value,
            order.map(([, index]) => index),
          ),
        );
      }
      // As a save and a reload would.
      if (random.below(3) === 0) level = read(textOf(level));
    }
    const printed = textOf(level);
    const about = `seed ${seed}\n${text}\n${printed}`;
    assert.deepEqual(plain(read(printed)), plain(level), about);
    const numbers = pathsIn(level).map((path) => getIn(level, path));
    for (const [comment, number] of [...owners].filter(([it, number]) => number && text.includes(it)))
      assert.equal(printed.includes(comment), numbers.includes(number), about);
    // Taking a value out of the printed text takes exactly the comments that were written about it.
    const again = read(printed);
    for (const path of pathsIn(again).filter((it) => typeof getIn(again, it) === "number")) {
      const rest = textOf(setIn(again, path, undefined));
      const own = commentsIn(printed).filter((it) => owners.get(it) === getIn(again, path));
      assert.deepEqual(
        commentsIn(printed).filter((it) => !rest.includes(it)),
        own,
        about,
      );
    }
  }
});

test("a new id keeps the comments and the order of what names it", () => {
  const text = `{"guards": [{"id": "a"}], "switches": [{"turns_off": ["a", // Him.\n"b"]}],
    "triggers": [{"patrols": {/* His. */ "a": [], "b": []}}], "meta": {"turns_off": "a", "n": 9007199254740993}}`;
  const expected = text.replaceAll('"a"', '"z"').replace('"turns_off": "z"', '"turns_off": "a"');
  assert.equal(textOf(renamed(read(text), ["guards", 0], "z")), expected);
});

/** `level` with `text` pasted in, or else with a copy of all that is in it. */
function pasted(level, text) {
  const desk = createDesk(level, false);
  desk.select(allThings(level).map(({ path }) => path));
  paste({ desk, stage: { snap: (it) => it, step: () => 1 } }, text ?? copied(desk) ?? "");
  return desk.level;
}

test("in a copy of a whole example, the copies name each other as the originals do", () => {
  const fields = new Set();
  for (const level of examples.map(read)) {
    const [originals, doubled] = [allThings(level).filter((it) => !it.kind.isSingle), pasted(level)];
    const twinOf = ({ kind, path }) => getIn(doubled, [...kind.path, getIn(level, kind.path).length + path.at(-1)]);
    const namesIn = (value, field) =>
      value[field]?.constructor === Object ? Object.keys(value[field]) : [value[field] ?? []].flat();
    for (const thing of originals) {
      assert.equal(getIn(doubled, thing.path), thing.value);
      if (thing.value.id) assert.notEqual(twinOf(thing).id, thing.value.id);
      for (const [field, lists] of Object.entries(NAMES)) {
        const targets = originals.filter((it) => lists.includes(it.path[0]));
        const expected = namesIn(thing.value, field).map((id) => twinOf(targets.find((it) => it.value.id === id)).id);
        assert.deepEqual(namesIn(twinOf(thing), field).sort(), expected.sort());
        if (expected.length > 0) fields.add(field);
      }
    }
  }
  assert.deepEqual([...fields].sort(), ["carried_by", "key", "opens", "patrols", "responses", "turns_off"]);
});

test("a pasted id is new among all that share their ids, and is none that the level or the clipboard has or names", () => {
  const level = read(`{"items": [{"id": "x"}], "guards": [{"id": "y"}], "doors": [{"id": "d", "key": "x-1"}]}`);
  const { doors, lasers, switches } = pasted(
    level,
    `{"doors": [{"id": "x"}, {"id": "x-2"}], "lasers": [{"id": "y"}], // From a text editor.
      "switches": [{"id": "y", "opens": ["x", "x-2", "d"], "turns_off": ["y"]}],}`,
  );
  assert.deepEqual(
    [...doors, ...lasers].map((it) => it.id),
    ["d", "x-3", "x-2", "y-1"],
  );
  assert.deepEqual(plain(switches), [{ id: "y", opens: ["x-3", "x-2", "d"], turns_off: ["y-1"] }]);
});
