//! Fuzzes the solver with small levels that may use any of the rules. Every plan that it finds must verify.
//!
//! The input chooses one of the tests' random levels, adds rules to that level, and then changes its numbers,
//! so that shapes touch, points coincide and sizes are extreme.

#![no_main]

use std::time::Duration;

use ghostrun::{Level, Objective, Options, Search, Verdict, verify};
use ghostrun_test_support::{optional_rules, random};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::Value;

/// Limits the search by work and not by time, so that an input behaves the same on any machine. Each call
/// with a zero duration does one slice of work.
const MAX_WORK_SLICES: usize = 150;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut choices = Unstructured::new(input);
    let Ok((objective, json)) = problem(&mut choices) else { return };
    let Ok(level) = Level::from_json(json.to_string()) else { return };
    if std::env::var_os("PRINT_LEVEL").is_some() {
        println!("{objective:?}\n{}", level.def().to_json());
    }
    let options = Options::default().with_objective(objective).with_budget(Duration::from_secs(600));
    let mut search = Search::new(&level, &options);
    let verdict =
        (0..MAX_WORK_SLICES).find_map(|_| search.run_for(Duration::ZERO).map(|outcome| outcome.verdict));
    if let Some(plan) = search.best_plan() {
        verify(&level, plan).unwrap_or_else(|fault| panic!("{fault}\n{json}\n{}", plan.to_json()));
        assert_ne!(verdict, Some(Verdict::Impossible), "{json}");
    }
});

/// Builds an objective and a level's JSON from the fuzzer's bytes.
fn problem(choices: &mut Unstructured) -> Result<(Objective, Value)> {
    let objective = *choices.choose(&[Objective::Any, Objective::Fastest, Objective::FewestTakedowns])?;
    let seed = u64::from(choices.arbitrary::<u16>()?);
    let has_optional_rules = choices.ratio(3, 4)?;
    let level = match has_optional_rules {
        true => optional_rules::level(choices.choose_index(optional_rules::RULES.len())?, seed),
        false => random::level(seed),
    };
    let mut json: Value = serde_json::from_str(&level.def().to_json()).unwrap();
    if has_optional_rules {
        for _ in 0..choices.int_in_range(0..=4)? {
            choices.choose(optional_rules::RULES)?.1(&mut random::Rng::new(seed), &mut json);
        }
    }
    mutate_numbers(&mut numbers_in(&mut json), choices)?;
    Ok((objective, json))
}

/// May first snap the numbers to a grid. Then, until the input runs out, it picks a number and replaces it
/// with a small value, copies another number over it, nudges it or scales it.
fn mutate_numbers(numbers: &mut [&mut Value], choices: &mut Unstructured) -> Result<()> {
    let value = |number: &Value| number.as_f64().unwrap_or_default();
    if let Some(grid) = choices.choose(&[None, Some(0.25), Some(0.5), Some(1.0)])? {
        for number in numbers.iter_mut().filter(|number| value(number).abs() >= *grid) {
            **number = ((value(number) / grid).round() * grid).into();
        }
    }
    while !choices.is_empty() {
        let index = choices.choose_index(numbers.len())?;
        *numbers[index] = match choices.int_in_range(0..=3)? {
            0 => f64::from(choices.arbitrary::<i8>()?) / 4.0,
            1 => value(numbers[choices.choose_index(numbers.len())?]),
            2 => value(numbers[index]) + 10_f64.powi(-choices.int_in_range(1..=12)?),
            _ => value(numbers[index]) * 10_f64.powi(choices.int_in_range(-9..=6)?),
        }
        .into();
    }
    Ok(())
}

/// Every number in `json`, at any depth.
fn numbers_in(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Number(_) => vec![json],
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(entries) => entries.values_mut().flat_map(numbers_in).collect(),
        _ => Vec::new(),
    }
}
