//! Randomly damaged files are read or refused, and never cause a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use crate::seeds;
use crate::support::*;

/// Pieces of text that are likely to upset a parser. Those from 1 to 9 are numbers.
const FRAGMENTS: [&str; 24] = [
    "",
    "0",
    "-1",
    "1e308",
    "1e-320",
    "99999999999",
    "nan",
    "inf",
    "0.5",
    "2147483647",
    "[",
    "]",
    "{",
    "}",
    "(",
    "\"",
    "<",
    "\n",
    "\\",
    "é",
    "..",
    "null",
    ",",
    "&",
];

/// `text` with one random edit.
fn damaged(text: &str, random: &mut Rng) -> String {
    let mut pieces: Vec<&str> = text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '.').collect();
    let mut spare;
    let index = random.usize(..pieces.len());
    match random.u32(..8) {
        0 => pieces.truncate(index),
        1 => drop(pieces.drain(index..random.usize(index..pieces.len()).min(index + 20))),
        2 => pieces.insert(index, pieces[random.usize(..pieces.len())]),
        3 => pieces.insert(index, random.choice(FRAGMENTS).unwrap()),
        // Changing only a number keeps the syntax whole, and so reaches deeper.
        _ => {
            let is_a_number = |&it: &usize| pieces[it].starts_with(|it: char| it.is_ascii_digit());
            let index = (index..pieces.len()).find(is_a_number).unwrap_or(index);
            spare = String::from(FRAGMENTS[random.usize(1..10)]);
            spare.extend(pieces[index].chars().last());
            pieces[index] = &spare;
        }
    }
    pieces.concat()
}

#[test]
fn damaged_files_are_read_or_refused() {
    for files in sample_projects() {
        let folder = project(&borrowed(&files));
        // How many of the damaged files were refused, and how many were read.
        let mut outcomes = [0; 2];
        let traces = files
            .iter()
            .filter(|(name, _)| name.ends_with(".csv"))
            .map(|(name, _)| folder.path().join(name))
            .collect();
        let options = options(|options| options.traces = traces);
        for seed in seeds(400) {
            let mut random = Rng::with_seed(seed);
            let (name, whole) = random.choice(&files).unwrap();
            let text = damaged(whole, &mut random);
            write(&folder, name, &text);
            let outcome = catch_unwind(AssertUnwindSafe(|| open(&folder, files[0].0, &options).is_ok()));
            outcomes[usize::from(outcome.unwrap_or_else(|_| panic!("seed {seed} on {name}:\n{text}")))] += 1;
            write(&folder, name, whole);
        }
        assert!(outcomes.iter().all(|&count| count > 0), "{}: {outcomes:?}", files[0].0);
    }
}

#[test]
fn values_that_instances_multiply_are_refused_at_the_limit() {
    let heavy = format!("{}list = [{}]", godot::CRATE, "1,".repeat(50_000));
    let instances: String = (0..300)
        .map(|it| format!("[node name=\"{it}\" parent=\".\" instance=ExtResource(\"crate\")]\n"))
        .collect();
    assert_refused(
        &[("a.tscn", &godot::scene("", &instances)), ("props/crate.tscn", &heavy)],
        &["limit", "values"],
    );
}
