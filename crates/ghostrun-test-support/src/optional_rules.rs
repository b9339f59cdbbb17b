//! Small seeded levels that use the optional rules.
//!
//! All their shapes are rectangles and all turns take time, as the [`stepped`](crate::stepped) model requires.

use ghostrun_world::Level;
use serde_json::{Value, json};

use super::random::Rng;

/// Adds one optional rule to the JSON of a level.
type Rule = fn(&mut Rng, &mut Value);

/// The areas of the 16 × 8 level in which things are placed. The start is in the west, and the goal in the east.
const MIDDLE: [f64; 4] = [4.0, 0.5, 14.0, 7.5];
const WEST: [f64; 4] = [0.5, 0.5, 7.0, 7.5];
const EAST: [f64; 4] = [9.0, 0.5, 15.5, 7.5];
/// The offsets from a guard at which a cone's pivot may be.
const PIVOTS: [f64; 4] = [-2.0, -2.0, 2.0, 2.0];

/// The name of each optional rule, and a function that adds the rule to a level.
pub const RULES: &[(&str, Rule)] = &[
    ("meter", |rng, level| {
        level["rules"]["meter"] =
            json!({"notice_time": rng.between(0.5, 3.0), "forget_time": rng.between(0.5, 8.0)})
    }),
    ("instant radius", |rng, level| {
        each_guard(level, |guard| {
            guard["meter"] =
                json!({"notice_time": rng.between(1.0, 4.0), "instant_radius": rng.between(1.0, 3.0)})
        })
    }),
    ("cones", |rng, level| {
        each_guard(level, |guard| {
            add(
                guard,
                "cones",
                json!({"fov": rng.between(10.0, 60.0), "range": rng.between(2.0, 6.0), "aim": rng.between(-180.0, 180.0), "cone": rng.pick(&["sector", "triangle"])}),
            )
        })
    }),
    ("polygon cone", |rng, level| {
        let (near, notch) = (rng.between(-1.0, 1.5), rng.between(2.0, 6.0));
        add(
            &mut level["guards"][0],
            "cones",
            json!({"polygon": [[near, -0.5], [5, -2], [notch, 0], [5, 2], [near, 0.5]], "aim": rng.between(-90.0, 90.0)}),
        );
    }),
    ("sense radius", |rng, level| {
        each_guard(level, |guard| guard["sense_radius"] = rng.between(0.5, 2.0).into())
    }),
    ("smell", |rng, level| {
        each_guard(level, |guard| guard["smell_radius"] = rng.between(0.5, 2.5).into());
        add(level, "cover", rng.rect(MIDDLE, 4.0));
    }),
    ("visible radius", |_, level| level["player"]["visible_radius"] = 0.3.into()),
    ("screens", |rng, level| level["screens"] = json!([rng.rect(MIDDLE, 3.0), rng.rect(MIDDLE, 3.0)])),
    ("guard bodies", |rng, level| {
        each_guard(level, |guard| guard["body_radius"] = rng.between(0.2, 1.2).into())
    }),
    ("far cones", |rng, level| {
        level["player"]["crouch_speed"] = 1.2.into();
        each_guard(level, |guard| {
            add(guard, "cones", json!({"fov": 80, "range": rng.between(5.0, 9.0), "far": true}))
        });
    }),
    ("low walls", |rng, level| {
        (level["player"]["crouch_speed"], level["low_walls"]) =
            (1.2.into(), json!([rng.rect(MIDDLE, 2.0), rng.rect(MIDDLE, 2.0)]))
    }),
    ("dark", |rng, level| {
        level["dark"] =
            json!([0.0, 0.3, 0.6].map(|sight| json!({"area": rng.rect(MIDDLE, 5.0), "sight": sight})))
    }),
    ("noisy floors", |rng, level| {
        level["player"]["crouch_speed"] = json!(rng.chance(0.7).then_some(1.2));
        level["noisy_floors"] = json!([{"area": {"rect": [6, 0, 9, 8]}, "earshot": rng.between(3.0, 12.0)}]);
    }),
    ("lasers", |rng, level| {
        let x = rng.between(3.0, 13.0);
        add(
            level,
            "lasers",
            json!({"id": "timed", "from": [x, 0], "to": [x + 1.0, 8], "on": rng.between(1.0, 4.0), "off": rng.between(0.3, 2.0), "phase": rng.between(0.0, 9.0)}),
        );
    }),
    ("doors", |_, level| door(level)),
    ("keys", |rng, level| {
        door(level);
        level["doors"][0]["key"] = "brass".into();
        let place = rng.pick(&[WEST, WEST, WEST, MIDDLE]);
        add(level, "items", json!({"id": "brass", "at": rng.point(place), "radius": 0.5}));
    }),
    ("carried items", |_, level| {
        add(level, "items", json!({"id": "purse", "carried_by": "g0", "required": true}))
    }),
    ("switches", |rng, level| {
        door(level);
        add(level, "lasers", json!({"id": "steady", "from": [14, 0], "to": [14, 8]}));
        add(
            level,
            "guards",
            json!({"id": "camera", "at": [11, 8], "facing": 270, "fov": 30, "range": 9, "turn_speed": 1, "invulnerable": true}),
        );
        level["switches"] = json!([{"id": "mains", "at": rng.point(WEST), "radius": 0.5, "opens": ["door"], "turns_off": ["steady", "camera"]}]);
    }),
    ("required items", |rng, level| {
        add(level, "items", json!({"id": "gem", "at": rng.point(MIDDLE), "radius": 0.5, "required": true}))
    }),
    ("targets", |_, level| level["guards"][1]["target"] = true.into()),
    ("exits", |rng, level| level["exits"] = json!([{"at": rng.point(EAST), "radius": 0.5}])),
    ("floors", |rng, level| {
        level["floors"] =
            json!([{"id": "west", "bounds": [0, 0, 8, 8]}, {"id": "east", "bounds": [8, 0, 16, 8]}]);
        let mut passage = |id| {
            let ends = rng.pick(&[[WEST, EAST], [WEST, EAST], [EAST, WEST]]);
            json!({"id": id, "kind": rng.pick(&["stairs", "vent", "drop"]), "from": rng.point(ends[0]), "to": rng.point(ends[1]), "radius": 0.4, "time": rng.pick(&[0.0, 1.5])})
        };
        level["passages"] = json!([passage("one"), passage("two")]);
    }),
    ("take-down time", |rng, level| {
        (level["rules"]["takedown_time"], level["guards"][0]["target"]) =
            (rng.between(0.5, 3.0).into(), true.into())
    }),
    ("take-down arc", |rng, level| {
        (level["rules"]["takedown_arc"], level["guards"][0]["target"]) =
            (rng.between(30.0, 200.0).into(), true.into())
    }),
    ("reach", |rng, level| {
        (level["guards"][0]["takedown_radius"], level["guards"][0]["target"]) =
            (rng.between(0.4, 2.5).into(), true.into())
    }),
    ("weapons", |rng, level| {
        level["player"]["weapons"] =
            json!([{"id": "dart", "range": rng.between(2.0, 7.0), "shots": rng.pick(&[1, 2])}]);
        level["guards"][1]["target"] = true.into();
    }),
    ("most take-downs", |rng, level| {
        (level["rules"]["max_takedowns"], level["guards"][0]["target"]) =
            (rng.pick(&[1, 1, 2]).into(), true.into())
    }),
    ("capacity", |rng, level| {
        level["hiding_spots"] = json!(
            [0, 1, 1].map(|capacity| json!({"rect": rng.rect(MIDDLE, 2.0)["rect"], "capacity": capacity}))
        );
        level["rules"]["bodies"] = rng.pick(&["hiding_spots", "anywhere"]).into();
        (0..2).for_each(|guard| level["guards"][guard]["target"] = true.into());
    }),
    ("back and forth", |_, level| {
        each_guard(level, |guard| guard["back_and_forth"] = guard["patrol"][0]["move"].is_array().into())
    }),
    ("phase", |rng, level| each_guard(level, |guard| guard["phase"] = rng.between(0.0, 60.0).into())),
    ("around walls", |_, level| each_guard(level, |guard| guard["around_walls"] = true.into())),
    ("triggers", |rng, level| {
        let x = rng.between(1.5, 8.0);
        level["triggers"] = json!([{"id": "plate", "area": {"rect": [x, 0, x + 1.0, rng.between(5.0, 9.0)]}, "patrols": {"g0": rng.patrol(), "g1": rng.patrol()}}]);
    }),
    ("random patrols", |rng, level| {
        let guard = &mut level["guards"][0];
        (guard["patrol"], guard["back_and_forth"]) = (json!([]), false.into());
        guard["random_patrol"] =
            json!({"stops": [rng.point(MIDDLE), rng.point(MIDDLE), rng.point(MIDDLE)], "wait": [0.5, 3]});
        level["rules"]["patrol_seed"] = rng.u32(..).into();
    }),
    ("distractions", |rng, level| {
        block_the_goal(level);
        let noise =
            rng.chance(0.5).then(|| json!({"earshot": 7, "look_time": 1, "delay": rng.pick(&[0.0, 3.0])}));
        level["distractions"] = json!([{"id": "bell", "at": rng.point(WEST), "radius": 1, "responses": {"doorman": rng.patrol(), "g0": rng.patrol()}, "noise": noise}]);
    }),
    ("noisemakers", |rng, level| {
        block_the_goal(level);
        let mut noisemaker = |id, range, delay| json!({"id": id, "count": 1, "range": range, "noise": {"earshot": rng.between(4.0, 9.0), "look_time": 2, "delay": delay}});
        level["player"]["noisemakers"] = json!([noisemaker("coin", 5, 0), noisemaker("clock", 0, 5)]);
    }),
    ("combat", |rng, level| {
        block_the_goal(level);
        level["rules"]["combat"] = json!({"health": rng.between(20.0, 90.0), "attack": 10, "guard_health": 25, "guard_attack": 8, "round_time": rng.pick(&[0.3, 1.0])});
        (level["guards"][1]["health"], level["guards"][1]["attack"]) = (15.into(), 20.into());
        level["health_packs"] = json!([{"id": "salve", "at": rng.point(MIDDLE), "radius": 1, "health": 20}]);
    }),
    ("pivots", pivots),
    ("pivots and a visible radius", |rng, level| {
        pivots(rng, level);
        level["player"]["visible_radius"] = 0.3.into();
    }),
    ("pivots in the dark, with meters", |rng, level| {
        pivots(rng, level);
        level["dark"] = json!([0.3, 0.6].map(|sight| json!({"area": rng.rect(MIDDLE, 7.0), "sight": sight})));
        level["rules"]["meter"] =
            json!({"notice_time": rng.between(0.5, 2.0), "instant_radius": rng.between(1.0, 3.0)});
    }),
    ("proximity", |rng, level| {
        each_guard(level, |guard| {
            let (fov, range) = (rng.pick(&[120, 360]), rng.between(0.5, 2.0));
            add(
                guard,
                "cones",
                json!({"fov": fov, "range": range, "pivot": rng.point(PIVOTS), "proximity": true}),
            );
        });
        level["rules"]["meter"] = json!({"notice_time": rng.between(1.0, 4.0)});
        add(level, "cover", rng.rect(MIDDLE, 4.0));
    }),
];

impl Rng {
    /// The JSON of a rectangle near a point of `area`, with sides of at most `size`.
    fn rect(&mut self, area: [f64; 4], size: f64) -> Value {
        let [x, y] = self.point(area).map(|coordinate| coordinate - size / 3.0);
        json!({"rect": [x, y, x + self.between(0.2, 1.0) * size, y + self.between(0.2, 1.0) * size]})
    }

    /// The JSON of a patrol with two stops, a wait and a turn.
    fn patrol(&mut self) -> Value {
        json!([{"move": self.point(MIDDLE)}, {"wait": self.between(0.0, 3.0)}, {"move": self.point(MIDDLE)}, {"turn": self.between(-200.0, 200.0)}])
    }
}

/// Appends `item` to the list at `key`, and removes any earlier item with the same id.
fn add(owner: &mut Value, key: &str, item: Value) {
    let others = owner[key]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|other| item["id"].is_null() || other["id"] != item["id"]);
    owner[key] = others.chain([&item]).cloned().collect();
}

/// Applies `change` to each guard who has no random patrol.
fn each_guard(level: &mut Value, change: impl FnMut(&mut Value)) {
    level["guards"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|guard| guard["random_patrol"].is_null())
        .for_each(change);
}

/// Replaces the main cone of each guard by a sector, a triangle or a polygon that has a pivot.
fn pivots(rng: &mut Rng, level: &mut Value) {
    each_guard(level, |guard| {
        let mut cone = match rng.chance(0.3) {
            true => {
                json!({"polygon": [[0.5, -0.5], [4, -2], [rng.between(2.0, 5.0), 0], [4, 2], [0.5, 0.5]]})
            }
            false => {
                json!({"fov": guard["fov"], "range": rng.between(2.0, 5.0), "cone": rng.pick(&["sector", "triangle"])})
            }
        };
        (cone["pivot"], cone["aim"]) = (json!(rng.point(PIVOTS)), rng.between(-45.0, 45.0).into());
        guard["range"] = 0.into();
        add(guard, "cones", cone);
    });
}

/// Divides the level with a wall that has one door, unless the level already has a door.
fn door(level: &mut Value) {
    if level["doors"].is_null() {
        add(level, "walls", json!({"rect": [7.4, -1, 7.6, 3]}));
        add(level, "walls", json!({"rect": [7.4, 5, 7.6, 9]}));
        level["doors"] = json!([{"id": "door", "area": {"rect": [7.45, 3, 7.55, 5]}}]);
    }
}

/// Adds a guard who watches the goal. Only a lure or a fight gets the player past that guard.
fn block_the_goal(level: &mut Value) {
    add(
        level,
        "guards",
        json!({"id": "doorman", "at": [13, 4], "fov": 100, "range": 3, "speed": 1.5, "turn_speed": 180, "takedown_radius": 0}),
    );
}

/// A valid level with the rule at index `rule` of [`RULES`]. An odd seed adds up to three more rules.
pub fn level(rule: usize, seed: u64) -> Level {
    let mut rng = Rng::new(seed * 1_000 + rule as u64);
    loop {
        let mut guard = |id: &str| {
            json!({
                "id": id, "at": rng.point(MIDDLE), "facing": rng.between(0.0, 360.0), "fov": rng.between(30.0, 110.0), "range": rng.between(2.0, 5.5),
                "speed": rng.between(0.6, 1.6), "turn_speed": rng.between(40.0, 150.0), "patrol": if rng.chance(0.7) { rng.patrol() } else { json!([]) }
            })
        };
        let mut level = json!({
            "guards": [guard("g0"), guard("g1"), guard("g2")],
            "bounds": [0, 0, 16, 8], "goal": {"at": [15, 4], "radius": 0.3},
            "player": {"start": [0.7, rng.between(1.0, 7.0)], "speed": 2, "carry_speed": 1.5, "radius": 0.3},
            "walls": [rng.rect(MIDDLE, 2.5), rng.rect(MIDDLE, 2.5)], "fences": [rng.rect(MIDDLE, 1.5)], "hiding_spots": [rng.rect(MIDDLE, 2.0)],
            "rules": {"takedown_radius": 1, "bodies": rng.pick(&["vanish", "anywhere", "hiding_spots"]), "guard_clearance": 1e-4, "time_limit": 60}
        });
        let mut rules: Vec<_> = (0..3 * (seed % 2)).map(|_| rng.usize(..RULES.len())).chain([rule]).collect();
        rules.sort_unstable();
        rules.dedup();
        rules.into_iter().for_each(|rule| RULES[rule].1(&mut rng, &mut level));
        if let Ok(level) = Level::from_json(level.to_string()) {
            return level;
        }
    }
}
