//! Pairs of levels that differ slightly. One has no plan, and the other has one.

use std::sync::LazyLock;

use ghostrun::{Certificate, Level, LevelDef, Objective};
use ghostrun_test_support::planted::planted;
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{gate, options, room_json, seeds};
use serde_json::{Value, json};

use super::certificate_of;

pub struct Pair {
    pub name: String,
    /// It has no plan.
    pub hard: Level,
    /// The certificate of `hard`.
    pub certificate: Certificate,
    /// It has a plan that has passed the verifier.
    pub easy: Level,
}

/// A name, changes to the standard room that leave no plan, and a JSON pointer with the value there that allows one.
type Case = (&'static str, Value, &'static str, Value);

fn with(mut level: Value, more: Value) -> Value {
    level.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    level
}

fn rects(rects: &[[f64; 4]]) -> Value {
    rects.iter().map(|rect| json!({"rect": rect})).collect()
}

fn corridor(more: Value) -> Value {
    with(json!({"walls": rects(&[[-1.0, 2.0, 21.0, 11.0]])}), more)
}

/// A camera that looks across the corridor from its north wall.
fn eye(more: Value) -> Value {
    with(
        json!({"id": "eye", "at": [10, 2], "facing": 270, "fov": 40, "range": 5, "invulnerable": true}),
        more,
    )
}

fn core_rules() -> Vec<Case> {
    let keeper = json!({"id": "keeper", "at": [14, 1], "fov": 90, "range": 9});
    let mate = json!({"id": "mate", "at": [19.5, 2], "facing": 190, "fov": 70, "range": 9});
    let swaying = eye(json!({"fov": 60, "turn_speed": 7, "patrol": [{"face": 280}, {"face": 260}]}));
    let closing = json!({"id": "a", "at": [10, 9], "facing": 90, "fov": 180, "range": 30,
        "intro": [{"wait": 11.8}, {"face": 270}]});
    let mut two_gates = gate(6.5);
    let second = json!({"id": "b", "at": [10, 8], "facing": 270, "fov": 180, "range": 30, "invulnerable": true,
        "patrol": [{"wait": 7.123}, {"face": 90}, {"wait": 5.0}, {"face": 270}]});
    two_gates["guards"].as_array_mut().unwrap().push(second);
    let seam = rects(&[[8.0, 0.0, 9.0, 3.0], [9.0, 3.0, 10.0, 6.0], [9.0, 6.0, 10.0, 10.0]]);
    let strait = rects(&[[8.0, 0.0, 9.0, 5.0], [9.5, 5.7, 11.0, 10.0]]);
    let spot = json!({"rules": {"takedown_radius": 1, "bodies": "hiding_spots"}, "guards": [keeper],
        "hiding_spots": rects(&[[0.0, 11.0, 2.0, 12.0]])});
    vec![
        ("a brief gate", gate(5.5), "/guards/0/patrol/2/wait", json!(6.05)),
        (
            "a slow player",
            with(gate(5.5), json!({"player": {"start": [1, 1], "speed": 1}})),
            "/player/speed",
            json!(1.11),
        ),
        ("two periods", two_gates, "/guards/1/patrol/2/wait", json!(7)),
        (
            "a gate that shuts for good",
            with(gate(0.0), json!({"guards": [closing]})),
            "/guards/0/intro/0/wait",
            json!(12.3),
        ),
        (
            "a time limit",
            with(gate(7.0), json!({"rules": {"time_limit": 21.5}})),
            "/rules/time_limit",
            json!(22.3),
        ),
        ("a seam", json!({"walls": seam}), "/walls/1/rect/1", json!(3.1)),
        (
            "a strait",
            json!({"player": {"start": [1, 1], "radius": 0.5}, "walls": strait}),
            "/player/radius",
            json!(0.41),
        ),
        ("a fixed cone", corridor(json!({"guards": [eye(json!({}))]})), "/guards/0/range", json!(1.95)),
        ("a swaying cone", corridor(json!({"guards": [swaying]})), "/guards/0/at/1", json!(1.9)),
        ("a start in view", json!({"guards": [eye(json!({"at": [1, 5.9]}))]}), "/guards/0/range", json!(4.8)),
        (
            "a mutual watch",
            json!({"rules": {"takedown_radius": 1}, "guards": [keeper, mate]}),
            "/guards/1/range",
            json!(5),
        ),
        ("no hiding spot", spot, "/hiding_spots/0/rect/1", json!(9.9)),
        (
            "a guard out of reach",
            json!({"rules": {"takedown_radius": 1, "clear_all": true},
                "guards": [{"id": "a", "at": [10, 7], "fov": 360, "range": 1.5}]}),
            "/rules/takedown_radius",
            json!(1.7),
        ),
    ]
}

fn optional_rules() -> Vec<Case> {
    let door = json!([{"id": "vault", "area": {"rect": [9, -1, 10, 3]}, "key": "brass"}]);
    let key = json!([{"id": "brass", "at": [11, 1], "radius": 0.5}]);
    let laser = json!([{"id": "beam", "from": [10, -1], "to": [10, 3], "on": 3, "off": 0.7}]);
    let wide = json!({"start": [1, 1], "radius": 0.5});
    let metered = with(
        gate(0.0),
        json!({"guards": [eye(json!({"at": [10, 9], "fov": 180, "range": 30}))],
            "rules": {"meter": {"notice_time": 5}}}),
    );
    let bell = json!([{"id": "bell", "at": [6, 1], "radius": 0.5,
        "responses": {"eye": [{"face": 90}, {"wait": 5}, {"face": 270}]}}]);
    let lured = with(
        gate(0.0),
        json!({"guards": [eye(json!({"at": [10, 9], "fov": 180, "range": 30}))], "distractions": bell}),
    );
    let gem = json!([{"id": "gem", "at": [10, 3], "radius": 0.5, "required": true}]);
    vec![
        (
            "a key behind its door",
            corridor(json!({"doors": door, "items": key})),
            "/items/0/at/0",
            json!(8.5),
        ),
        ("a laser", corridor(json!({"lasers": laser, "player": wide})), "/lasers/0/off", json!(1.2)),
        ("a meter", metered, "/rules/meter/notice_time", json!(6.5)),
        ("a short lure", lured, "/distractions/0/responses/eye/1/wait", json!(7.5)),
        ("a gem in the wall", corridor(json!({"items": gem})), "/items/0/radius", json!(1.2)),
    ]
}

/// Pairs that are written by hand, each impossible for another reason.
pub static BY_HAND: LazyLock<Vec<Pair>> = LazyLock::new(|| {
    let pair = |(name, changes, pointer, value): Case| {
        let mut file = room_json(changes);
        let hard = Level::from_json(file.to_string()).unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        let easy = Level::from_json(file.to_string()).unwrap();
        let plan = ghostrun::solve(&easy, &options(Objective::Any)).plan;
        assert_eq!(plan.map(|plan| ghostrun::verify(&easy, &plan)), Some(Ok(())), "{name}");
        Pair { name: name.into(), certificate: certificate_of(&hard), hard, easy }
    };
    core_rules().into_iter().chain(optional_rules()).map(pair).collect()
});

/// Pairs whose easy level is built around a known plan. `GHOSTRUN_SEEDS` makes more.
pub static PLANTED: LazyLock<Vec<Pair>> = LazyLock::new(|| {
    let seeds = seeds(40);
    let pairs = Vec::from_iter(seeds.clone().filter_map(planted_pair));
    assert!(6 * pairs.len() > seeds.count(), "only {} harder levels were proved", pairs.len());
    pairs
});

/// A planted level, and the same with its cones grown and its time cut, step by step, until it is proved impossible.
/// A proof counts only if the player gets somewhere, and is not just seen at the start or too late from the outset.
fn planted_pair(seed: u64) -> Option<Pair> {
    let (easy, plan) = planted(seed);
    let certify = |def: &LevelDef| {
        let (hard, mut slices) = (Level::new(def.clone()).ok()?, 0..40);
        let proof = ghostrun_solve::prove(&hard, || slices.next().is_some())?;
        Some((hard, serde_json::to_string(&*proof.certificate).unwrap()))
    };
    let (mut def, mut rng) = (easy.def().clone(), Rng::new(seed));
    for _ in 0..12 {
        let mut harder = def.clone();
        for guard in harder.guards.iter_mut().filter(|_| rng.chance(0.5)) {
            guard.range *= 1.4;
            guard.fov = guard.fov.max((1.3 * guard.fov).min(175.0));
        }
        if rng.chance(0.5) {
            harder.rules.time_limit = Some(0.8 * def.rules.time_limit.unwrap_or(plan.duration()));
        }
        match certify(&harder) {
            None => def = harder,
            Some((hard, text)) if text.contains("\"portal\"") => {
                let certificate = Certificate::from_json(text).unwrap();
                return Some(Pair { name: format!("seed {seed}"), hard, certificate, easy });
            }
            Some(_) => {}
        }
    }
    None
}
