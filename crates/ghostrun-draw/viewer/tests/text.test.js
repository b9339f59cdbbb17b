// Tests of parsing, editing and printing a level's text, and of pasting. They need no browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { getIn, inserted, rearranged, setIn } from "../editor/json.js";
import { allEntities } from "../editor/kinds.js";
import { commentsIn, parse, withoutComments } from "../editor/parse.js";
import { textOf } from "../editor/print.js";
import { REFERENCE_TARGETS, withRenamedEntity } from "../editor/references.js";
import { copySelection, paste } from "../editor/selection.js";
import { createStore } from "../editor/store.js";
import { createRandom } from "./random.js";

const read = (text) => parse(text).value;
const plain = (value) => JSON.parse(JSON.stringify(value));
const folder = new URL("../../../ghostrun/levels/", import.meta.url);
const examples = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith(".json"))
  .map((name) => readFileSync(new URL(name, folder), "utf8"));

/** The path of every value that is nested in `value`. */
const pathsIn = (value) =>
  Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([name, child]) => {
    const key = Array.isArray(value) ? Number(name) : name;
    return [[key], ...pathsIn(child).map((rest) => [key, ...rest])];
  });

/** A copy of `level` in which every list and object is a new one, so that none is printed from its stored text. */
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
  const append = (list) => inserted(list, list.length, { b: 9 });
  const reverse = (list) => rearranged(list, [1, 0]);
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

/**
 * Random JSON in a random layout. Every number in it is different. `owners` is filled with the number that each comment
 * is about.
 */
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
    const random = createRandom(seed);
    const owners = new Map();
    let text = randomText(random, owners);
    let level = read(text);
    assert.equal(textOf(touched(level)), text, `seed ${seed}`);
    for (let step = 0; step < 6 && pathsIn(level).length > 0; step++) {
      const path = random.pick(pathsIn(level));
      const value = getIn(level, path);
      const choice = random.below(3);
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
      // Print and parse again, as a save and a reload would.
      if (random.below(3) === 0) level = read(textOf(level));
    }
    const printed = textOf(level);
    const about = `seed ${seed}\n${text}\n${printed}`;
    assert.deepEqual(plain(read(printed)), plain(level), about);
    const numbers = pathsIn(level).map((path) => getIn(level, path));
    for (const [comment, number] of [...owners].filter(([candidate, number]) => number && text.includes(candidate)))
      assert.equal(printed.includes(comment), numbers.includes(number), about);
    // Taking a value out of the printed text takes exactly the comments that were written about it.
    const again = read(printed);
    for (const path of pathsIn(again).filter((path) => typeof getIn(again, path) === "number")) {
      const rest = textOf(setIn(again, path, undefined));
      const own = commentsIn(printed).filter((comment) => owners.get(comment) === getIn(again, path));
      assert.deepEqual(
        commentsIn(printed).filter((comment) => !rest.includes(comment)),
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
  assert.equal(textOf(withRenamedEntity(read(text), ["guards", 0], "z")), expected);
});

/** `level` with `text` pasted in. With no text, a copy of all the level's entities is pasted. */
function pasted(level, text) {
  const store = createStore(level, false);
  store.select(allEntities(level).map(({ path }) => path));
  paste({ store, viewport: { snap: (point) => point, step: () => 1 } }, text ?? copySelection(store) ?? "");
  return store.level;
}

test("in a copy of a whole example, the copies name each other as the originals do", () => {
  const fields = new Set();
  for (const level of examples.map(read)) {
    const originals = allEntities(level).filter((entity) => !entity.kind.isSingle);
    const doubled = pasted(level);
    const copyOf = ({ kind, path }) => getIn(doubled, [...kind.path, getIn(level, kind.path).length + path.at(-1)]);
    const namesIn = (value, field) =>
      value[field]?.constructor === Object ? Object.keys(value[field]) : [value[field] ?? []].flat();
    for (const entity of originals) {
      assert.equal(getIn(doubled, entity.path), entity.value);
      if (entity.value.id) assert.notEqual(copyOf(entity).id, entity.value.id);
      for (const [field, lists] of Object.entries(REFERENCE_TARGETS)) {
        const targets = originals.filter((entity) => lists.includes(entity.path[0]));
        const expected = namesIn(entity.value, field).map(
          (id) => copyOf(targets.find((entity) => entity.value.id === id)).id,
        );
        assert.deepEqual(namesIn(copyOf(entity), field).sort(), expected.sort());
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
    [...doors, ...lasers].map((entity) => entity.id),
    ["d", "x-3", "x-2", "y-1"],
  );
  assert.deepEqual(plain(switches), [{ id: "y", opens: ["x-3", "x-2", "d"], turns_off: ["y-1"] }]);
});
