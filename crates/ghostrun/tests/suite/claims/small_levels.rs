//! Seeded corridors that are small enough for brute force, and tight enough that many need a take-down or have no plan.

use ghostrun::{Level, Point};
use serde_json::{Value, json};

use crate::support::random::Dice;

type Rule = fn(&mut Dice, &mut Value);

const MIDDLE: [f64; 4] = [3.0, 0.3, 10.0, 3.7];

/// Each seed has the next of these, and half of the seeds have another.
const RULES: &[Rule] = &[
    |_, _| {},
    |dice, level| level["rules"]["time_limit"] = dice.between(4.0, 12.0).into(),
    |dice, level| {
        let health = dice.pick(&[10, 30, 100]);
        level["rules"]["combat"] = json!({"health": health, "attack": 10, "guard_health": 20, "guard_attack": 15, "round_time": 0.5});
        level["guards"][0]["target"] = dice.chance(0.5).into();
    },
    |dice, level| {
        level["rules"]["bodies"] = dice.pick(&["hiding_spots", "hiding_spots", "anywhere"]).into();
        let [x, y] = dice.spot(0, 12);
        level["hiding_spots"] =
            json!([{"rect": [x - 0.5, y - 0.5, x + 0.5, y + 0.5], "capacity": dice.pick(&[1, 9])}]);
    },
    |dice, level| {
        level["guards"][1]["patrol"] = json!([{"turn": dice.between(20.0, 170.0)}, {"wait": 1}]);
        level["rules"]["takedown_arc"] = dice.pick(&[90, 200]).into();
    },
    |dice, level| {
        level["triggers"] = json!([{"id": "plate", "area": {"rect": [2, 0, 3, dice.pick(&[2, 4])]}, "patrols": {"g1": dice.beat()}}]);
    },
    |dice, level| {
        level["distractions"] =
            json!([{"id": "bell", "at": dice.spot(0, 4), "radius": 0.5, "responses": {"g0": dice.beat()}}]);
    },
    |_, level| {
        level["doors"] = json!([{"id": "door", "area": {"rect": [10.9, 0, 11.1, 4]}, "key": "brass"}]);
        level["items"] = json!([{"id": "brass", "carried_by": "g0"}]);
    },
    |dice, level| {
        level["rules"]["meter"] = json!({"notice_time": dice.between(0.3, 1.5), "instant_radius": 1.5})
    },
    |dice, level| {
        level["passages"] = json!([{"id": "vent", "kind": "vent", "from": dice.spot(1, 4), "to": dice.spot(5, 10), "time": 1}]);
    },
    |dice, level| {
        level["guards"][0]["intro"] = json!([{"wait": dice.between(1.0, 6.0)}, {"move": dice.point(MIDDLE)}])
    },
    |_, level| level["player"]["weapons"] = json!([{"id": "dart", "range": 3, "shots": 1}]),
    |dice, level| {
        let mut laser = json!({"id": "beam", "from": [2, 0], "to": [2, 4]});
        if dice.chance(0.6) {
            (laser["on"], laser["off"]) = (2.into(), 1.into());
        }
        level["lasers"] = json!([laser]);
    },
    |_, level| level["rules"]["clear_all"] = true.into(),
    |dice, level| level["walls"][0] = json!({"rect": [1.9, 0, 2.1, dice.pick(&[3, 4])]}),
    |dice, level| level["rules"]["max_takedowns"] = dice.pick(&[0, 1]).into(),
];

impl Dice {
    /// A point of the grid on which brute force moves, in one of these columns.
    pub fn spot(&mut self, from: u8, to: u8) -> Point {
        [f64::from(self.0.u8(from..to)) + 0.5, f64::from(self.0.u8(..4)) + 0.5]
    }

    fn beat(&mut self) -> Value {
        json!([{"move": self.point(MIDDLE)}, {"wait": self.between(0.0, 2.0)}, {"move": self.point(MIDDLE)}])
    }

    fn corridor_guard(&mut self, index: u8) -> Value {
        let [x, y] = [3.0 * f64::from(index) + self.between(3.0, 5.0), self.between(1.0, 3.0)];
        let (facing, fov, patrol) = match self.0.u8(..4) {
            0 => (0.0, self.between(40.0, 120.0), self.beat()),
            1 => (0.0, 150.0, json!([{"face": 90}, {"wait": 2}, {"face": 270}, {"wait": 2}])),
            _ => (self.between(-40.0, 40.0), self.between(90.0, 170.0), json!([])),
        };
        json!({
            "id": format!("g{index}"), "at": [x, y], "facing": facing, "fov": fov, "range": self.between(2.0, 5.0),
            "turn_speed": 120, "patrol": patrol, "invulnerable": index > 0 && self.chance(0.2)
        })
    }
}

pub fn level(seed: u64) -> Level {
    let mut dice = Dice::new(seed);
    loop {
        let [x, y] = dice.point(MIDDLE);
        let guards = Vec::from_iter((0..dice.0.u8(2..4)).map(|index| dice.corridor_guard(index)));
        let mut level = json!({
            "bounds": [0, 0, 12, 4], "player": {"start": dice.spot(0, 1), "speed": 2}, "goal": {"at": dice.spot(11, 12)},
            "walls": [{"rect": [x, y, x + 0.4, y + dice.between(0.3, 1.5)]}], "guards": guards, "rules": {"takedown_radius": 1.2}
        });
        let other = dice.chance(0.5).then(|| dice.pick(RULES));
        other
            .into_iter()
            .chain([RULES[seed as usize % RULES.len()]])
            .for_each(|rule| rule(&mut dice, &mut level));
        if let Ok(level) = Level::from_json(level.to_string()) {
            return level;
        }
    }
}
