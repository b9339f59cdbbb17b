//! Damages certificates at random. The checker must never panic, and never accept one for a level that has a plan.
//!
//! Some damage leaves a certificate valid, since it may say more than it needs to. So damage is required to be refused
//! for the impossible level only where it takes away evidence that is certainly needed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use ghostrun::{Certificate, Level};
use ghostrun_test_support::seeds;
use serde_json::{Value, json};

use super::check;
use super::pairs::{BY_HAND, PLANTED, Pair};

const EXTREMES: [f64; 12] =
    [0.0, -0.0, -1.0, 5e-324, 1e-12, 1e9, 1e15, 1e99, 1e100, -1e100, f64::MAX, f64::MIN];
const EXTREME_INDICES: [u64; 7] = [0, 1, 2, 1000, 99_999, u32::MAX as u64, u64::MAX];
const KINDS: [&str; 7] =
    ["notices", "senses", "senses_around", "senses_near", "sees_body", "out_of_reach", "out_of_shot"];

fn pick<'a>(list: &'a mut Value, rng: &mut Rng) -> Option<&'a mut Value> {
    rng.choice(list.as_array_mut()?.iter_mut())
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn add(number: &mut Value, amount: f64) {
    *number = json!(number.as_f64().unwrap_or_default() + amount);
}

/// Changes one number, list or name, at any depth. The value keeps its type, so that the file can still be read.
fn scramble(value: &mut Value, names: &[String], rng: &mut Rng) {
    match value {
        Value::Object(object) => {
            rng.choice(object.values_mut()).into_iter().for_each(|inner| scramble(inner, names, rng));
        }
        Value::Array(list) if !list.is_empty() => {
            let index = rng.usize(..list.len());
            let is_a_tuple = list.len() <= 4 && !list[0].is_string() && list[0].is_number();
            match rng.u8(..16) {
                _ if is_a_tuple => scramble(&mut list[index], names, rng),
                0 => list.clear(),
                1 => drop(list.remove(index)),
                2 => list.truncate(index),
                3 => list.swap(0, index),
                4 => list.extend(vec![list[index].clone(); 40]),
                _ => scramble(&mut list[index], names, rng),
            }
        }
        Value::Number(number) => {
            *value = match (number.as_u64(), number.as_f64().unwrap(), rng.bool()) {
                (Some(index), _, true) => json!(index ^ rng.u64(1..4)),
                (Some(_), _, false) => json!(rng.choice(EXTREME_INDICES)),
                (None, _, true) => json!(rng.choice(EXTREMES)),
                (None, old, false) => json!(old + (rng.f64() - 0.5) * 10f64.powi(rng.i32(-9..3))),
            };
        }
        Value::String(name) => *name = rng.choice(names).unwrap().clone(),
        _ => {}
    }
}

/// Makes one change that a forger might: it hides some of what the player can do, or overstates what is against him.
fn forge(file: &mut Value, names: &[String], rng: &mut Rng) -> Option<()> {
    let (amount, name) = (rng.f64() * 10f64.powi(rng.i32(-2..2)), rng.choice(names).unwrap());
    let extreme = rng.choice(EXTREMES).filter(|_| rng.u8(..4) == 0);
    let (cells, routines) = (file["cuts"].as_array()?.len() + 1, file["routines"].as_array()?.len());
    match rng.u8(..8) {
        0 => {
            for span in items(&mut file["claims"]).flat_map(|claim| items(&mut claim["times"])) {
                add(&mut span[1], amount);
            }
        }
        1 => {
            let times = [[0.0, extreme.unwrap_or(100.0 * amount)]];
            let claim = json!({"cell": rng.usize(..cells), "routine": rng.usize(..=routines),
                "kind": rng.choice(KINDS), "times": times});
            file["claims"].as_array_mut()?.push(claim);
        }
        2 => pick(&mut file["claims"], rng)?["shift"] = json!([extreme.unwrap_or(amount), -amount]),
        3 => {
            let routine = pick(&mut file["routines"], rng)?;
            let changes = [("since", json!(name)), ("turned", json!([-amount, extreme.unwrap_or(360.0)]))];
            let (key, value) = rng.choice(changes)?;
            routine[key] = value;
        }
        4 => {
            let clock = pick(&mut file["clocks"], rng)?;
            let hand = json!({"guard": name, "bins": rng.choice(EXTREME_INDICES), "turns": rng.bool()});
            let changes = [
                ("period", json!(extreme.unwrap_or(amount))),
                ("period", Value::Null),
                ("end", json!(extreme.unwrap_or(amount))),
                ("since", json!(name)),
                ("hands", json!(vec![hand; rng.choice([1, 1, 2, 40])?])),
            ];
            let (key, value) = rng.choice(changes)?;
            clock[key] = value;
        }
        5 => file["start_seen_by"] = json!(name),
        _ => forge_layer(pick(&mut file["layers"], rng)?, name, extreme.unwrap_or(amount), rng)?,
    }
    Some(())
}

fn forge_layer(layer: &mut Value, name: &str, amount: f64, rng: &mut Rng) -> Option<()> {
    let changes = [
        ("takedowns", json!(rng.choice([1, u32::MAX]))),
        ("wounds", json!(amount)),
        ("duty", json!("carrying")),
        ("duty", json!({"fighting": name})),
        ("alarm", json!([name, [0.0, amount]])),
    ];
    let share = rng.choice([0.05, 0.5, 1.0])?;
    match rng.u8(..7) {
        0 => layer["states"].as_array_mut()?.retain(|_| rng.f64() > share),
        1 => {
            for state in items(&mut layer["states"]).filter(|_| rng.f64() < share) {
                items(&mut state["from"]).for_each(|corner| add(&mut corner[1], amount));
            }
        }
        2 => items(&mut layer["states"]).for_each(|state| add(&mut state["until"], -amount)),
        3 => {
            for state in items(&mut layer["states"]).filter(|_| rng.f64() < share) {
                let front =
                    Vec::from_iter(items(&mut state["from"]).map(|corner| json!([corner[0], amount])));
                state["meters"] = json!([[name, front]]);
            }
        }
        4 => pick(&mut layer["states"], rng)?["dial"] = json!(rng.choice(EXTREME_INDICES)),
        5 => layer[rng.choice(["up", "unlured", "unused"])?].as_array_mut()?.push(json!(name)),
        _ => {
            let (key, value) = rng.choice(changes)?;
            layer[key] = value;
        }
    }
    Some(())
}

/// The ids in `level`, and one that is not in it.
fn names_in(level: &Level) -> Vec<String> {
    let file = json!(level.def());
    let elements = file.as_object().unwrap().values().filter_map(Value::as_array).flatten();
    elements.filter_map(|element| element["id"].as_str()).chain(["nobody"]).map(String::from).collect()
}

fn file_of(pair: &Pair) -> Value {
    serde_json::from_str(&pair.certificate.to_json()).unwrap()
}

/// Damages the certificate of `pair` once for each seed. Returns how many could be read, and how many of those were
/// refused for the impossible level.
fn try_damage(pair: &Pair, seeds: impl Iterator<Item = u64>) -> [usize; 2] {
    let (original, names) = (file_of(pair), names_in(&pair.hard));
    let [mut read, mut refused] = [0; 2];
    for seed in seeds {
        let (mut file, rng) = (original.clone(), &mut Rng::with_seed(seed));
        for _ in 0..rng.u8(1..4) {
            match rng.choice(["cuts", "routines", "claims", "clocks", "layers"]).filter(|_| rng.bool()) {
                Some(key) => scramble(&mut file[key], &names, rng),
                None => _ = forge(&mut file, &names, rng),
            }
        }
        let Ok(damaged) = Certificate::from_json(file.to_string()) else { continue };
        let checks = AssertUnwindSafe(|| [&pair.easy, &pair.hard].map(|level| check(level, &damaged)));
        let [easy, hard] = catch_unwind(checks).unwrap_or_else(|_| panic!("{}, damage {seed}", pair.name));
        assert!(easy.is_err(), "{}, damage {seed}: {}{file}", pair.name, pair.easy.def().to_json());
        read += 1;
        refused += usize::from(hard.is_err());
    }
    [read, refused]
}

#[track_caller]
fn assert_much_is_refused(counts: impl Iterator<Item = [usize; 2]>) {
    let [read, refused] = counts.fold([0; 2], |sum, count| [sum[0] + count[0], sum[1] + count[1]]);
    assert!(read > 100 && 2 * refused > read, "{refused} of {read} were refused");
}

#[test]
fn no_damaged_certificate_holds_for_a_level_that_has_a_plan() {
    assert_much_is_refused(BY_HAND.iter().map(|pair| try_damage(pair, seeds(150))));
}

#[test]
fn no_damaged_certificate_holds_for_a_planted_level() {
    let counts = PLANTED.iter().zip(0..).map(|(pair, index)| try_damage(pair, 50 * index..50 * (index + 1)));
    assert_much_is_refused(counts);
}

#[test]
fn a_clock_with_many_hands_is_checked_quickly() {
    // Each hand may move to one of three bins when the clock goes back, and 3 to the power of 40 is too many to list.
    let pair = &BY_HAND[0];
    let mut file = file_of(pair);
    file["clocks"][0]["hands"] = json!(vec![json!({"guard": "camera", "bins": 1}); 40]);
    assert!(check(&pair.hard, &Certificate::from_json(file.to_string()).unwrap()).is_err());
}

#[test]
fn a_certificate_that_loses_needed_evidence_fails_for_its_own_level() {
    type Loss = (&'static str, fn(&mut Value));
    let losses: [Loss; 9] = [
        ("the layers", |file| file["layers"] = json!([])),
        ("the clocks", |file| file["clocks"] = json!([])),
        ("the claims", |file| file["claims"] = json!([])),
        ("the cuts", |file| file["cuts"] = json!([])),
        ("the guards", |file| items(&mut file["layers"]).for_each(|layer| layer["up"] = json!([]))),
        ("the states", |file| file["layers"][0]["states"] = json!([])),
        ("the portals", |file| {
            file["layers"][0]["portals"] = json!([]);
            file["layers"][0]["states"]
                .as_array_mut()
                .unwrap()
                .retain(|state| state["at"]["portal"].is_null());
        }),
        ("the states on portals", |file| {
            file["layers"][0]["states"]
                .as_array_mut()
                .unwrap()
                .retain(|state| state["at"]["portal"].is_null());
        }),
        ("the first second on each portal", |file| {
            let states =
                items(&mut file["layers"][0]["states"]).filter(|state| !state["at"]["portal"].is_null());
            states.flat_map(|state| items(&mut state["from"])).for_each(|corner| add(&mut corner[1], 1.0));
        }),
    ];
    // In each of these, the player can walk for some time before a guard's timing stops him.
    let timed = ["a brief gate", "a gate that shuts for good", "a time limit"];
    for name in timed {
        let pair = BY_HAND.iter().find(|pair| pair.name == name).unwrap();
        for (lost, lose) in losses {
            let mut file = file_of(pair);
            lose(&mut file);
            let damaged = Certificate::from_json(file.to_string()).unwrap();
            assert!(check(&pair.hard, &damaged).is_err(), "{name} without {lost}");
        }
    }
}
