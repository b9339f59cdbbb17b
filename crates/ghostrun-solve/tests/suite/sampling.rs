//! Tests of the random-tree (RRT) solvers. Every figure here follows from fixed seeds.

use std::time::Duration;

use ghostrun_solve::{Approach, HidingZones, Objective, Sampler, Sampling, Search, Solver, Verdict, solve};
use ghostrun_test_support::{assert_sound, distance, example, gate, options, random, room};
use ghostrun_world::model::World;
use ghostrun_world::{Action, Bodies, Level, Plan};
use serde_json::json;

const APPROACHES: [Approach; 4] =
    [Approach::Naive, Approach::Bias, Approach::Prediction, Approach::Correction];

/// The example `three-guards`, with this rule for bodies and this take-down radius.
fn three_guards(bodies: Bodies, reach: f64) -> Level {
    let mut def = example("three-guards");
    (def.rules.bodies, def.rules.takedown_radius) = (bodies, reach);
    Level::new(def).unwrap()
}

/// The settings for `approach`, with `change` applied.
fn settings(approach: Approach, change: impl FnOnce(&mut Sampling)) -> Sampling {
    let mut settings = Sampling::new(approach);
    change(&mut settings);
    settings
}

/// The plans that this many trees find, from seed 0.
fn plans(level: &Level, settings: &Sampling, tries: usize) -> Vec<Plan> {
    let mut sampler = Sampler::new(level, settings, 0);
    (0..tries).filter_map(|_| sampler.try_once().plan).collect()
}

/// How many of 200 small trees find a plan, once `change` has been made to the settings.
fn successes(level: &Level, approach: Approach, change: impl FnOnce(&mut Sampling)) -> usize {
    let mut settings = settings(approach, |settings| settings.samples = 300);
    change(&mut settings);
    plans(level, &settings, 200).len()
}

#[test]
fn every_approach_finds_a_valid_plan_with_every_kind_of_zone() {
    for approach in APPROACHES {
        for zones in [HidingZones::Preset, HidingZones::Calculated, HidingZones::Learned] {
            let level = three_guards(Bodies::Anywhere, 6.0);
            let solver = Solver::Sampling(settings(approach, |settings| settings.hiding_zones = Some(zones)));
            let plan = solve(&level, &options(Objective::Any).with_solver(solver)).plan.unwrap();
            assert_sound(&level, &plan);
            assert!(plan.takedowns().count() > 0);
            if zones == HidingZones::Preset {
                assert_sound(&three_guards(Bodies::HidingSpots, 6.0), &plan);
            }
        }
    }
}

#[test]
fn plans_for_random_levels_are_valid() {
    let mut solved = 0;
    for (seed, approach) in (0..160).zip(APPROACHES.into_iter().cycle()) {
        let level = random::level(seed);
        let settings = settings(approach, |settings| {
            (settings.samples, settings.focus) = (1_000, 0.2);
            (settings.acts_anywhere, settings.chooses_reachable, settings.prefers_fewer_guards) =
                (seed % 3 == 0, seed % 5 < 2, seed % 7 < 3);
        });
        solved += plans(&level, &settings, 2).iter().inspect(|plan| assert_sound(&level, plan)).count();
    }
    assert!(solved > 100, "{solved}");
}

#[test]
fn a_seed_gives_one_plan_however_the_search_is_sliced() {
    let level = three_guards(Bodies::Anywhere, 5.0);
    let options = options(Objective::Any).with_solver(Solver::Sampling(Sampling::new(Approach::Naive)));
    let mut search = Search::new(&level, &options);
    assert!((1..).find(|_| search.run_for(Duration::ZERO).is_some()).unwrap() > 3);
    let plan = search.finish().plan;
    assert_eq!(solve(&level, &options).plan, plan);
    assert_ne!(solve(&level, &options.with_seed(1)).plan, plan);
}

#[test]
fn failure_is_unknown_and_restarts_go_on_until_the_budget_ends() {
    let solver = Solver::Sampling(settings(Approach::Bias, |settings| settings.samples = 10));
    let options = options(Objective::Any).with_solver(solver).with_budget(Duration::from_millis(20));
    for changes in [gate(5.0), json!({"rules": {"time_limit": 1}})] {
        let outcome = solve(&room(changes), &options);
        assert_eq!(
            (outcome.verdict, outcome.reason.as_deref()),
            (Verdict::Unknown, Some("the budget of 0.02 s ran out"))
        );
    }
}

#[test]
fn restarts_improve_on_a_plan_when_the_objective_asks() {
    let finish = |restarts| {
        let solver =
            Solver::Sampling(settings(Approach::Bias, |settings| settings.restarts = Some(restarts)));
        let outcome =
            solve(&three_guards(Bodies::Vanish, 3.0), &options(Objective::Fastest).with_solver(solver));
        outcome.plan.unwrap().duration()
    };
    assert!(finish(30) < finish(0));
}

#[test]
fn steering_beats_naive_sampling_unless_it_is_turned_off() {
    let level = three_guards(Bodies::Vanish, 1.0);
    let naive = successes(&level, Approach::Naive, |_| {});
    for approach in [Approach::Bias, Approach::Prediction, Approach::Correction] {
        assert!(successes(&level, approach, |_| {}) > naive + 20, "{approach:?}");
        assert_eq!(
            successes(&level, approach, |settings| settings.takedown_bias = 0.0),
            naive,
            "{approach:?}"
        );
    }
    assert_eq!(successes(&level, Approach::Bias, |settings| settings.takedown_probability = 0.0), 0);
}

#[test]
fn prediction_misses_a_guard_who_keeps_turning_back() {
    let pacer = json!({"id": "g", "at": [10, 5], "fov": 10, "range": 0.5, "speed": 5, "patrol": [{"move": [14, 5]}, {"move": [10, 5]}]});
    let level = room(json!({"guards": [pacer], "rules": {"takedown_radius": 0.2, "clear_all": true}}));
    let [bias, prediction] = [Approach::Bias, Approach::Prediction]
        .map(|approach| successes(&level, approach, |settings| settings.samples = 2));
    assert!(bias > 2 * prediction, "{bias} against {prediction}");
}

#[test]
fn a_body_needs_a_drop_or_a_bias_towards_a_zone() {
    let level = three_guards(Bodies::HidingSpots, 6.0);
    let with = |drop, bias| {
        successes(&level, Approach::Bias, |settings| {
            (settings.drop_probability, settings.hiding_bias) = (drop, bias)
        })
    };
    assert_eq!(with(0.0, 0.0), 0);
    assert!(0 < with(1.0, 0.0) && with(1.0, 0.0) < with(1.0, 1.0));
}

#[test]
fn calculated_zones_are_never_seen_and_learned_ones_carry_over() {
    let level = three_guards(Bodies::Anywhere, 3.0);
    let calculated =
        settings(Approach::Bias, |settings| settings.hiding_zones = Some(HidingZones::Calculated));
    let drops = plans(&level, &calculated, 5).into_iter().flat_map(|plan| plan.steps);
    let drops: Vec<_> = drops.filter(|step| step.action == Some(Action::Drop)).collect();
    assert!(drops.len() >= 5);
    for drop in drops {
        let mut def = level.def().clone();
        (def.player.start, def.goal.at) = (drop.at, drop.at);
        let waiting = ghostrun_test_support::plan(&[(0.0, drop.at, ""), (500.0, drop.at, "")]);
        let is_in_a_spot = World::of(&level).terrain().is_in_hiding_spot(drop.at.into());
        assert!(is_in_a_spot || ghostrun_world::verify(&Level::new(def).unwrap(), &waiting).is_ok());
    }

    let mut sampler =
        Sampler::new(&level, &settings(Approach::Bias, |settings| settings.hiding_radius = Some(2.0)), 0);
    assert!(sampler.spots().safe.is_empty());
    (0..30).for_each(|_| drop(sampler.try_once()));
    let spots = sampler.spots();
    assert!(spots.safe.len() > 1 && spots.exposed.len() > 1, "{spots:?}");
    for (index, &spot) in spots.exposed.iter().enumerate() {
        assert!(spots.exposed[..index].iter().all(|&other| distance(spot.into(), other.into()) > 2.0));
    }
}

#[test]
fn each_improvement_helps_where_it_should() {
    let open = three_guards(Bodies::Vanish, 3.0);
    let naive = |change: fn(&mut Sampling)| {
        successes(&open, Approach::Naive, |settings| {
            settings.samples = 1_500;
            change(settings)
        })
    };
    assert!(naive(|settings| settings.focus = 0.5) > 2 * naive(|_| {}));
    assert!(naive(|settings| settings.prefers_fewer_guards = true) > 2 * naive(|_| {}));

    // Most of the area behind the guard is out of bounds.
    let cornered = room(json!({
        "bounds": [0, 0, 20, 2], "rules": {"takedown_radius": 3, "clear_all": true},
        "guards": [{"id": "g", "at": [10, 1], "fov": 20, "range": 1}]
    }));
    let bias = |reachable| {
        successes(&cornered, Approach::Bias, |settings| {
            (settings.samples, settings.chooses_reachable) = (1, reachable)
        })
    };
    assert!(bias(true) > bias(false) + 20, "{} against {}", bias(true), bias(false));

    // The guard is within reach of every node, and there is no hiding spot for his body.
    let spotless = room(json!({
        "guards": [{"id": "g", "at": [10, 0], "facing": 90, "fov": 20, "range": 4}],
        "rules": {"takedown_radius": 30, "bodies": "hiding_spots"}
    }));
    let passing = |anywhere| {
        successes(&spotless, Approach::Naive, |settings| {
            (settings.samples, settings.acts_anywhere) = (40, anywhere)
        })
    };
    assert_eq!((passing(false), passing(true) > 100), (0, true));
}

#[test]
fn invalid_settings_neither_panic_nor_prove_anything() {
    for value in [f64::NAN, -1.0, 0.0, f64::INFINITY] {
        let settings = settings(Approach::Correction, |settings| {
            (settings.samples, settings.neighbours, settings.restarts) = (200, 0, Some(3));
            (settings.horizon, settings.hiding_radius, settings.focus, settings.drop_probability) =
                (Some(value), Some(value), value, value);
        });
        let outcome = solve(
            &three_guards(Bodies::Anywhere, 3.0),
            &options(Objective::Any).with_solver(Solver::Sampling(settings)),
        );
        assert_ne!(outcome.verdict, Verdict::Impossible);
    }
}
