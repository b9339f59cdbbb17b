//! Tests of proofs of impossibility. Impossible levels must be proved so, and a solvable level must never be.

use ghostrun_solve::{Objective, Verdict, prove};
use ghostrun_test_support::random::{self, Rng};
use ghostrun_test_support::transform::{TRANSFORMS, Transform};
use ghostrun_test_support::{assert_sound, bearing, gate, plan, planted, plug, room, solve_within, toward};
use ghostrun_world::{Bodies, Level, LevelDef, Plan, Shape, verify};
use serde_json::{Value, json};

/// Changes to the standard room that leave it with no plan, each for a different reason.
fn impossible() -> Vec<Value> {
    let with = |mut level: Value, key: &str, value: Value| {
        level[key] = value;
        level
    };
    let rects =
        |rects: &[[f64; 4]]| json!(rects.iter().map(|rect| json!({"rect": rect})).collect::<Vec<_>>());
    let armed = json!({"takedown_radius": 1});
    let keeper = json!({"id": "keeper", "at": [14, 1], "fov": 90, "range": 9});
    let corridor = rects(&[[-1.0, 2.0, 21.0, 11.0]]);
    let across = |y: f64, facing: f64, fov: f64| json!([{"id": "eye", "at": [10, y], "facing": facing, "fov": fov, "range": 5}]);
    let mut spinning = across(2.0, 270.0, 60.0);
    (spinning[0]["patrol"], spinning[0]["turn_speed"]) = (json!([{"face": 280}, {"face": 260}]), json!(7));
    let mut with_unrelated_period = gate(5.5);
    let unrelated = json!({"id": "b", "at": [2, 1], "fov": 40, "range": 0.5, "turn_speed": 31.7, "patrol": [{"turn": 77}]});
    with_unrelated_period["guards"].as_array_mut().unwrap().push(unrelated);
    let mut shut_for_good = gate(0.0);
    shut_for_good["guards"][0] = json!({"id": "a", "at": [10, 9], "facing": 90, "fov": 180, "range": 30, "intro": [{"wait": 11}, {"face": 270}]});
    vec![
        gate(5.5),
        with_unrelated_period,
        shut_for_good,
        with(gate(7.0), "rules", json!({"time_limit": 21.5})),
        plug(None),
        with(plug(None), "rules", armed.clone()),
        json!({"walls": rects(&[[8.0, 0.0, 9.0, 3.0], [9.0, 3.0, 10.0, 6.0], [9.0, 6.0, 10.0, 10.0]])}),
        json!({"fences": rects(&[[8.0, 0.0, 8.0, 5.0], [8.0, 5.0000001, 9.0, 10.0]])}),
        json!({"player": {"start": [1, 1], "radius": 0.5}, "walls": rects(&[[8.0, 0.0, 9.0, 5.0], [9.5, 5.7, 11.0, 10.0]])}),
        json!({"walls": corridor, "guards": across(2.0, 270.0, 40.0)}),
        json!({"walls": corridor, "guards": across(0.0, 90.0, 0.0)}),
        json!({"walls": corridor, "guards": spinning}),
        json!({"rules": armed, "guards": [keeper, {"id": "mate", "at": [19.5, 2], "facing": 190, "fov": 70, "range": 9}]}),
        json!({"rules": armed, "guards": [keeper], "fences": rects(&[[13.0, 0.3, 15.0, 0.5], [13.0, 1.5, 15.0, 1.7], [13.3, 0.0, 13.5, 2.0], [14.5, 0.0, 14.7, 2.0]])}),
        json!({"rules": {"takedown_radius": 1, "bodies": "hiding_spots"}, "guards": [keeper], "hiding_spots": rects(&[[0.0, 11.0, 2.0, 12.0]])}),
        json!({"rules": {"takedown_radius": 1, "clear_all": true}, "guards": [{"id": "a", "at": [10, 7], "fov": 360, "range": 1.5}]}),
    ]
}

/// Whether the proof alone shows `level` to be impossible within this many slices of work.
fn is_proved(level: &Level, slices: usize) -> bool {
    let mut slices = 0..slices;
    prove(level, || slices.next().is_some()).is_some()
}

/// Asserts that `plan` is valid, and that the proof therefore does not call the level impossible.
#[track_caller]
fn assert_unproved(def: LevelDef, plan: &Plan, slices: usize) {
    let level = Level::new(def).unwrap();
    assert_eq!(verify(&level, plan), Ok(()));
    assert!(!is_proved(&level, slices), "{}{}", level.def().to_json(), plan.to_json());
}

#[test]
fn levels_with_no_plan_are_proved_so_however_they_are_placed_and_limited() {
    for changes in impossible() {
        let def = room(changes.clone()).def().clone();
        let limited = [60.0, 1e3, 1e7].map(|limit| {
            let mut def = def.clone();
            def.rules.time_limit.get_or_insert(limit);
            def
        });
        for (index, def) in TRANSFORMS
            .map(|transform| transform.level(def.clone()))
            .into_iter()
            .chain(limited)
            .chain([def])
            .enumerate()
        {
            let outcome = solve_within(&Level::new(def).unwrap(), Objective::Any, 3000);
            assert_eq!(outcome.verdict, Verdict::Impossible, "variant {index} of {changes}");
        }
    }
}

#[test]
fn no_hairline_gap_is_closed() {
    let through = |y: f64| {
        plan(&[(0.0, [1.0, 1.0], ""), (9.0, [7.0, y], ""), (19.0, [13.0, y], ""), (29.0, [19.0, 1.0], "")])
    };
    let eye = |id: &str, y: f64, facing: f64, fov: f64, range: f64| json!({"id": id, "at": [10, y], "facing": facing, "fov": fov, "range": range});
    let y = 5.0 + 1e-6;
    let corner = 10.0 + 1e-5;
    let cases = [
        (json!({"walls": [{"rect": [8, 0, 12, 5]}, {"rect": [8, 5.000002, 12, 10]}]}), through(y)),
        (
            json!({"guards": [eye("a", 0.0, 90.0, 40.0, 5.0), eye("b", 10.0, 270.0, 40.0, 4.999998)]}),
            through(y),
        ),
        (
            json!({"walls": [{"rect": [8, 5.000002, 12, 10]}], "guards": [eye("a", 5.0, 270.0, 40.0, 9.0)]}),
            through(y),
        ),
        (
            json!({"cover": [{"rect": [7, y, 13, y]}], "guards": [eye("a", 10.0, 270.0, 20.0, 12.0)]}),
            through(y),
        ),
        (
            json!({"player": {"start": [1, 1], "radius": 0.5}, "walls": [{"rect": [8, 0, 12, 4.5]}, {"rect": [8, 5.500002, 12, 10]}]}),
            through(y),
        ),
        // In the shadow of a wall with no thickness, straight away from an eye that sees everywhere else.
        (
            json!({"player": {"start": [10, 7]}, "goal": {"at": [10, 1]}, "walls": [{"rect": [10, 8, 10, 8.5]}], "guards": [eye("a", 9.0, 0.0, 360.0, 30.0)]}),
            plan(&[(0.0, [10.0, 7.0], ""), (6.0, [10.0, 1.0], "")]),
        ),
        (
            gate(6.0001),
            plan(&[
                (0.0, [1.0, 1.0], ""),
                (7.0, [6.99999, 1.999999], ""),
                (corner, [6.99999, 1.999999], ""),
                (corner + 6.00002, [13.00001, 1.999999], ""),
                (30.0, [19.0, 1.0], ""),
            ]),
        ),
    ];
    for (changes, plan) in cases {
        let def = room(changes).def().clone();
        for transform in [
            Transform { degrees: 90.0, scale: 64.0, clock: 60.0, ..Transform::NONE },
            Transform { degrees: 33.0, ..Transform::NONE },
        ] {
            let (def, plan) = (transform.level(def.clone()), transform.plan(plan.clone()));
            if verify(&Level::new(def.clone()).unwrap(), &plan).is_ok() {
                assert_unproved(def, &plan, 500);
            }
        }
        assert_unproved(def, &plan, 2000);
    }
}

#[test]
fn a_safe_interval_that_only_the_slack_of_many_steps_makes_long_enough_is_left_open() {
    // Each step gains nearly ε, and all of them together a hundredth of a second.
    let (steps, gap) = (60_000, 5.99);
    let crossing = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
    let crossing =
        crossing.map(|part| (10.0001 + (gap - 0.0002) * part, [6.9999 + 6.0002 * part, 1.99999], ""));
    let steps: Vec<_> = [(0.0, [1.0, 1.0], ""), (7.0, [6.9999, 1.99999], "")]
        .into_iter()
        .chain(crossing)
        .chain([(30.0, [19.0, 1.0], "")])
        .collect();
    assert_unproved(room(gate(gap)).def().clone(), &plan(&steps), 6000);
}

/// Makes the level as hard as `plan` allows: no time to spare, and each cone as long and wide as can be.
fn tightened(mut def: LevelDef, plan: &Plan) -> LevelDef {
    def.rules.time_limit = Some(plan.duration());
    let is_valid = |def: &LevelDef| Level::new(def.clone()).is_ok_and(|level| verify(&level, plan).is_ok());
    for (guard, is_range) in (0..def.guards.len()).flat_map(|guard| [(guard, true), (guard, false)]) {
        for halvings in 0..22 {
            let (mut harder, share) = (def.clone(), 0.5f64.powi(halvings));
            match is_range {
                true => harder.guards[guard].range += 8.0 * share,
                false => harder.guards[guard].fov += 90.0 * share,
            }
            def = Some(harder).filter(is_valid).unwrap_or(def);
        }
    }
    def
}

/// Leaves the player little choice but `plan`, with walls and fences that almost touch its path.
fn hemmed_in(mut def: LevelDef, plan: &Plan, rng: &mut Rng) -> LevelDef {
    for pair in plan.steps.windows(2).filter(|pair| pair[0].at != pair[1].at) {
        for side in [90.0, -90.0] {
            let (part, heading) = (rng.between(0.1, 0.9), bearing(pair[0].at, pair[1].at) + side);
            let beside = toward(
                [0, 1].map(|axis| pair[0].at[axis] * (1.0 - part) + pair[1].at[axis] * part),
                heading,
                def.player.radius + 1e-6,
            );
            let mut harder = def.clone();
            let spike = Shape::polygon([
                beside,
                toward(beside, heading + 2.0, 30.0),
                toward(beside, heading - 2.0, 30.0),
            ]);
            if rng.chance(0.3) { &mut harder.walls } else { &mut harder.fences }.push(spike);
            def = Level::new(harder)
                .ok()
                .filter(|level| verify(level, plan).is_ok())
                .map_or(def, |level| level.def().clone());
        }
    }
    def
}

/// `GHOSTRUN_SEEDS` widens the range, for a long run after a change to the proofs.
#[test]
fn no_random_level_with_a_plan_is_called_impossible() {
    let seeds = ghostrun_test_support::seeds(150).end;
    let (mut solved, mut proved) = (0, 0);
    for seed in 1000..1000 + seeds {
        let (level, mut rng) = (random::level(seed), Rng::new(seed));
        let Some(plan) = solve_within(&level, Objective::Fastest, 60).plan else { continue };
        let mut def = tightened(hemmed_in(level.def().clone(), &plan, &mut rng), &plan);
        assert_unproved(def.clone(), &plan, 150);
        solved += 1;
        // The test means something only if the proof often succeeds with a slightly shorter time limit.
        def.rules.time_limit = Some(0.9 * plan.duration());
        proved += u64::from(is_proved(&Level::new(def.clone()).unwrap(), 50));
        def.rules.time_limit = None;
        assert_unproved(def, &plan, 100);
    }
    assert!(2 * solved > seeds && 2 * proved > solved, "{solved} solved, {proved} proved");
}

#[test]
fn no_maze_with_a_planted_plan_is_called_impossible() {
    for (seed, bodies) in
        (200..).zip([None, Some(Bodies::Vanish), Some(Bodies::HidingSpots), Some(Bodies::Anywhere)])
    {
        let (level, plan) = planted::level(seed, 2, bodies);
        assert_sound(&level, &plan);
        assert_unproved(tightened(level.def().clone(), &plan), &plan, 1000);
    }
}

#[test]
fn the_slack_in_the_bounds_gives_no_path_behind_a_guard_who_stands_on_them() {
    let level = room(json!({"guards": [{"id": "a", "at": [10, 0], "facing": 90, "fov": 40, "range": 12}]}));
    let behind = plan(&[
        (0.0, [1.0, 1.0], ""),
        (9.0, [9.0, -2e-7], ""),
        (12.0, [11.0, -2e-7], ""),
        (21.0, [19.0, 1.0], ""),
    ]);
    assert!(verify(&level, &behind).is_err() && is_proved(&level, 100));
}

#[test]
fn a_safe_interval_that_is_entered_first_after_the_clock_wraps_round_is_not_skipped() {
    let beam = |id: &str, x: f64, facing: f64, waits: [f64; 3]| {
        let patrol = json!([{"wait": waits[0]}, {"turn": 180}, {"wait": waits[1]}, {"turn": -180}, {"wait": waits[2]}]);
        json!({"id": id, "at": [x, -100], "facing": facing, "fov": 1.5, "range": 101.2, "patrol": patrol})
    };
    let level = room(json!({
        "player": {"start": [8, 0.5]}, "goal": {"at": [13, 0.5]},
        "fences": [{"rect": [0.5, 1, 12, 1]}, {"rect": [12.5, 1, 20, 1]}, {"rect": [2, 1, 2, 9]}],
        "guards": [beam("a", 11.25, 90.0, [1.0, 1.0, 2.0]), beam("b", 13.75, 270.0, [0.1, 1.4, 2.5])]
    }));
    let times = [0.0, 8.0, 18.0, 24.0, 36.0, 37.1, 37.55, 38.5];
    let places = [
        [8.0, 0.5],
        [0.25, 0.5],
        [0.25, 9.5],
        [5.0, 9.5],
        [12.2, 1.3],
        [12.2, 1.3],
        [12.3, 0.9],
        [13.0, 0.5],
    ];
    assert_unproved(
        level.def().clone(),
        &plan(&Vec::from_iter(times.into_iter().zip(places).map(|(t, at)| (t, at, "")))),
        500,
    );
}

#[test]
fn a_door_stays_open_between_walls_that_are_nearly_in_line_or_reach_far_out() {
    let door = room(
        json!({"goal": {"at": [1, 7]}, "walls": [{"rect": [-40, 4, 0.5, 4.2]}, {"rect": [1.5, 4, 80, 4.2]}]}),
    );
    let through = plan(&[(0.0, [1.0, 1.0], ""), (7.0, [1.0, 7.0], "")]);
    let over = plan(&[
        (0.0, [1.0, 1.0], ""),
        (7.0, [1.0, 8.0], ""),
        (25.0, [19.0, 8.0], ""),
        (32.0, [19.0, 1.0], ""),
    ]);
    for seed in 0..3000 {
        let mut rng = Rng::new(seed);
        let shift = [10f64.powf(rng.between(2.0, 6.0)); 2];
        let transform = Transform { degrees: rng.between(0.0, 360.0), shift, ..Transform::NONE };
        assert_unproved(transform.level(door.def().clone()), &transform.plan(through.clone()), 1);
        let tips = [0.0, 5.0]
            .map(|by| toward([8.0, 6.0], rng.between(225.0, 230.0) + by, 10f64.powf(rng.between(4.0, 6.0))));
        assert_unproved(
            room(json!({"walls": [{"polygon": [[8, 6], tips[0], tips[1]]}]})).def().clone(),
            &over,
            1,
        );
    }
}

#[test]
fn the_slack_in_the_bounds_allows_no_take_down_through_a_fence_along_them() {
    let level = room(json!({
        "fences": [{"rect": [-5, -1e-7, 25, -1e-7]}], "rules": {"takedown_radius": 1, "clear_all": true},
        "guards": [{"id": "a", "at": [10, -0.5], "facing": 270, "fov": 10, "range": 1}]
    }));
    let strike = plan(&[(0.0, [1.0, 1.0], ""), (10.0, [10.0, -2e-7], "a"), (20.0, [19.0, 1.0], "")]);
    assert!(verify(&level, &strike).is_err() && is_proved(&level, 100));
}
