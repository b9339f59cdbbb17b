//! Seeded corridors that are small enough for brute force, and tight enough that many need a take-down or have no plan.

use ghostrun_test_support::random::Rng;
use ghostrun_world::{Level, Point};
use serde_json::{Value, json};

/// Adds one rule to the JSON of a level.
type Rule = fn(&mut Rng, &mut Value);

const MIDDLE: [f64; 4] = [3.0, 0.3, 10.0, 3.7];

/// The seeds take these rules in turn, and half of the seeds get a second rule.
const RULES: &[Rule] = &[
    |_, _| {},
    |rng, level| level["rules"]["time_limit"] = rng.between(4.0, 12.0).into(),
    |rng, level| {
        let health = rng.pick(&[10, 30, 100]);
        level["rules"]["combat"] = json!({"health": health, "attack": 10, "guard_health": 20, "guard_attack": 15, "round_time": 0.5});
        level["guards"][0]["target"] = rng.chance(0.5).into();
    },
    |rng, level| {
        level["rules"]["bodies"] = rng.pick(&["hiding_spots", "hiding_spots", "anywhere"]).into();
        let [x, y] = grid_point(rng, 0, 12);
        level["hiding_spots"] =
            json!([{"rect": [x - 0.5, y - 0.5, x + 0.5, y + 0.5], "capacity": rng.pick(&[1, 9])}]);
    },
    |rng, level| {
        level["guards"][1]["patrol"] = json!([{"turn": rng.between(20.0, 170.0)}, {"wait": 1}]);
        level["rules"]["takedown_arc"] = rng.pick(&[90, 200]).into();
    },
    |rng, level| {
        level["triggers"] = json!([{"id": "plate", "area": {"rect": [2, 0, 3, rng.pick(&[2, 4])]}, "patrols": {"g1": two_stop_patrol(rng)}}]);
    },
    |rng, level| {
        level["distractions"] = json!([{"id": "bell", "at": grid_point(rng, 0, 4), "radius": 0.5, "responses": {"g0": two_stop_patrol(rng)}}]);
    },
    |_, level| {
        level["doors"] = json!([{"id": "door", "area": {"rect": [10.9, 0, 11.1, 4]}, "key": "brass"}]);
        level["items"] = json!([{"id": "brass", "carried_by": "g0"}]);
    },
    |rng, level| {
        level["rules"]["meter"] = json!({"notice_time": rng.between(0.3, 1.5), "instant_radius": 1.5})
    },
    |rng, level| {
        level["passages"] = json!([{"id": "vent", "kind": "vent", "from": grid_point(rng, 1, 4), "to": grid_point(rng, 5, 10), "time": 1}]);
    },
    |rng, level| {
        level["guards"][0]["intro"] = json!([{"wait": rng.between(1.0, 6.0)}, {"move": rng.point(MIDDLE)}])
    },
    |_, level| level["player"]["weapons"] = json!([{"id": "dart", "range": 3, "shots": 1}]),
    |rng, level| {
        let mut laser = json!({"id": "beam", "from": [2, 0], "to": [2, 4]});
        if rng.chance(0.6) {
            (laser["on"], laser["off"]) = (2.into(), 1.into());
        }
        level["lasers"] = json!([laser]);
    },
    |_, level| level["rules"]["clear_all"] = true.into(),
    |rng, level| level["walls"][0] = json!({"rect": [1.9, 0, 2.1, rng.pick(&[3, 4])]}),
    |rng, level| level["rules"]["max_takedowns"] = rng.pick(&[0, 1]).into(),
];

/// A point of the grid on which brute force moves, in one of these columns.
pub fn grid_point(rng: &mut Rng, from: u8, to: u8) -> Point {
    [f64::from(rng.u8(from..to)) + 0.5, f64::from(rng.u8(..4)) + 0.5]
}

/// The JSON of a patrol between two random stops.
fn two_stop_patrol(rng: &mut Rng) -> Value {
    json!([{"move": rng.point(MIDDLE)}, {"wait": rng.between(0.0, 2.0)}, {"move": rng.point(MIDDLE)}])
}

/// The JSON of the guard at `index` along the corridor, who patrols, looks from side to side, or stands still.
fn corridor_guard(rng: &mut Rng, index: u8) -> Value {
    let [x, y] = [3.0 * f64::from(index) + rng.between(3.0, 5.0), rng.between(1.0, 3.0)];
    let (facing, fov, patrol) = match rng.u8(..4) {
        0 => (0.0, rng.between(40.0, 120.0), two_stop_patrol(rng)),
        1 => (0.0, 150.0, json!([{"face": 90}, {"wait": 2}, {"face": 270}, {"wait": 2}])),
        _ => (rng.between(-40.0, 40.0), rng.between(90.0, 170.0), json!([])),
    };
    json!({
        "id": format!("g{index}"), "at": [x, y], "facing": facing, "fov": fov, "range": rng.between(2.0, 5.0),
        "turn_speed": 120, "patrol": patrol, "invulnerable": index > 0 && rng.chance(0.2)
    })
}

/// A valid corridor with two or three guards.
pub fn level(seed: u64) -> Level {
    let mut rng = Rng::new(seed);
    loop {
        let [x, y] = rng.point(MIDDLE);
        let guards = Vec::from_iter((0..rng.u8(2..4)).map(|index| corridor_guard(&mut rng, index)));
        let mut level = json!({
            "bounds": [0, 0, 12, 4], "player": {"start": grid_point(&mut rng, 0, 1), "speed": 2}, "goal": {"at": grid_point(&mut rng, 11, 12)},
            "walls": [{"rect": [x, y, x + 0.4, y + rng.between(0.3, 1.5)]}], "guards": guards, "rules": {"takedown_radius": 1.2}
        });
        let other = rng.chance(0.5).then(|| rng.pick(RULES));
        other
            .into_iter()
            .chain([RULES[seed as usize % RULES.len()]])
            .for_each(|rule| rule(&mut rng, &mut level));
        if let Ok(level) = Level::from_json(level.to_string()) {
            return level;
        }
    }
}
