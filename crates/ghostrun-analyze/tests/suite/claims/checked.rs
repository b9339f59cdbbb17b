//! Tests of the claims that `check` passes or fails, against brute force, dense sampling and other patrol seeds.

use ghostrun_analyze::check::Status;
use ghostrun_solve::{Objective, Verdict};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{optional_rules, seeds, solve_within};
use ghostrun_world::geometry::Span;
use ghostrun_world::model::World;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::{Level, LevelDef, Point, RandomPatrol, Shape, Turning};

use super::brute_force::search;
use super::{checks, edited, small_levels};

/// Whether a guard senses a player who stands at `at` in the first ten minutes, with every door open.
pub fn is_seen(level: &Level, at: Point, slack: f64) -> bool {
    is_seen_during(level, at, slack, Span::new(0.0, 600.0))
}

pub fn is_seen_during(level: &Level, at: Point, slack: f64, time: Span) -> bool {
    let (world, mut visibility) = (World::of(level), VisibilityQuery::exact(World::of(level)));
    visibility.look_for(Subject::Upright, &WorldState::with_transparent_doors(world).sight);
    visibility.set_slack(slack);
    let track = Track::still(at.into(), time);
    world.sensors().ids().any(|guard| visibility.first_sighting(guard, track).unwrap().is_some())
}

/// The number that follows `words` in `message`.
pub fn number_after(message: &str, words: &str) -> Option<f64> {
    message.split_once(words)?.1.split([' ', ',', ')']).next()?.parse().ok()
}

/// `level` with the seed that `message` names, if it names one.
fn as_drawn(level: &Level, message: &str) -> Level {
    let seed = number_after(message, "patrol_seed of ");
    edited(level, |def| def.rules.patrol_seed = seed.map_or(def.rules.patrol_seed, |seed| seed as u32))
}

/// `level` itself and, if it has a random patrol, `count` copies with seeds that `check` does not try.
fn draws(level: &Level, count: u32) -> impl Iterator<Item = Level> {
    let count = if level.def().guards.iter().any(|guard| guard.random_patrol.is_some()) { count } else { 0 };
    (0..count)
        .map(|seed| edited(level, |def| def.rules.patrol_seed = 1_000_000 + seed))
        .chain([level.clone()])
}

/// Gives the second guard a random patrol with its stops in `area`.
fn randomise(def: &mut LevelDef, rng: &mut Rng, area: [f64; 4]) {
    let (guard, stops) = (&mut def.guards[1], (0..rng.u8(2..5)).map(|_| rng.point(area)).collect());
    (guard.patrol, guard.back_and_forth, guard.around_walls) = (Vec::new(), false, false);
    (guard.random_patrol, guard.range) = (Some(RandomPatrol::new(stops)), rng.between(0.5, 2.5));
    guard.turning = rng.pick(&[Turning::InPlace, Turning::WhileWalking, Turning::Never]);
}

#[test]
fn never_seen_agrees_with_dense_sampling_under_every_rule() {
    let [mut passed, mut failed, mut undecided] = [0; 3];
    for (rule, seed) in
        (0..optional_rules::RULES.len()).flat_map(|rule| seeds(4).map(move |seed| (rule, seed)))
    {
        let mut rng = Rng::new(1_000 * seed + rule as u64);
        let ([x, y], [width, height]) = (rng.point([0.0, 0.0, 15.0, 7.0]), rng.point([0.2, 0.2, 2.0, 2.0]));
        let level = edited(&optional_rules::level(rule, seed), |def| {
            def.intent.never_seen = vec![Shape::rect([x, y, x + width, y + height])];
            // This claim alone is of interest, and with no time the level is settled at once.
            def.rules.time_limit = Some(0.01);
            def.guards.iter_mut().for_each(|guard| guard.range /= 2.0);
            if seed % 4 == 3 {
                randomise(def, &mut rng, [2.0, 0.0, 14.0, 8.0]);
            }
        });
        let check = checks(&level, 1_000_000).pop().unwrap();
        let (bare, context) = (edited(&level, |def| def.cover.clear()), level.def().to_json());
        match check.status {
            Status::Passed => {
                let spots = (0..81).map(|index| {
                    [x + width * f64::from(index % 9) / 8.0, y + height * f64::from(index / 9) / 8.0]
                });
                let spots = spots.filter(|&at| World::of(&level).terrain().has_room_at(at.into()));
                assert!(
                    draws(&bare, 8).all(|level| spots.clone().all(|at| !is_seen(&level, at, 0.0))),
                    "{context}"
                );
                passed += 1;
            }
            Status::Failed if check.message.contains("no room") => {
                let centre = [x + width / 2.0, y + height / 2.0];
                assert!(!World::of(&level).terrain().has_room_at(centre.into()), "{context}");
            }
            Status::Failed => {
                let place = check.message.split_once(" sees ").unwrap().1;
                let [at_x, at_y] = ["(", ", "].map(|words| number_after(place, words).unwrap());
                // The message has five digits.
                let mut around = (0..9).map(|index| {
                    [at_x + 1e-3 * f64::from(index % 3 - 1), at_y + 1e-3 * f64::from(index / 3 - 1)]
                });
                let is_inside =
                    (at_x - at_x.clamp(x, x + width)).hypot(at_y - at_y.clamp(y, y + height)) < 1e-3;
                let drawn = as_drawn(&bare, &check.message);
                assert!(
                    is_inside && around.any(|at| is_seen(&drawn, at, 1e-3)),
                    "{}\n{context}",
                    check.message
                );
                failed += 1;
            }
            Status::Undecided => {
                println!("{}\n{context}", check.message);
                undecided += 1;
            }
        }
    }
    println!("{passed} passed, {failed} failed, {undecided} undecided");
    assert!(passed.min(failed) > 20 && 50 * undecided < passed + failed);
}

#[test]
fn a_checkpoint_that_passes_is_safe_at_every_moment_and_one_that_fails_is_not() {
    let [mut passed, mut failed] = [0; 2];
    for seed in seeds(32) {
        let mut rng = Rng::new(seed);
        let at = small_levels::grid_point(&mut rng, 0, 3);
        let level = edited(&small_levels::level(seed), |def| {
            def.intent.checkpoints = vec![at];
            def.rules.time_limit = rng.chance(0.7).then(|| rng.between(4.0, 13.0));
            if seed % 5 == 4 {
                randomise(def, &mut rng, [3.0, 0.0, 11.0, 1.0]);
            }
        });
        let check = checks(&level, 1_500).pop().unwrap();
        let appearing = |level: &Level, moment: f64| {
            edited(level, |def| {
                def.player.start = at;
                def.guards.iter_mut().for_each(|guard| guard.phase += moment);
                def.lasers.iter_mut().for_each(|laser| laser.phase += moment);
            })
        };
        let context = format!("{}\n{}", check.message, level.def().to_json());
        if check.status == Status::Passed {
            for level in draws(&level, 3).flat_map(|level| std::iter::repeat_n(level, 8)) {
                let moment = rng.between(0.0, 1.0).powi(2) * 300.0;
                let verdict = solve_within(&appearing(&level, moment), Objective::Any, 300).verdict;
                assert_ne!(verdict, Verdict::Impossible, "at {moment}: {context}");
            }
            passed += 1;
        } else if let Some(moment) =
            number_after(&check.message, "appears at ").filter(|_| check.status == Status::Failed)
        {
            assert!(
                search(&appearing(&as_drawn(&level, &check.message), moment)).plans.is_empty(),
                "{context}"
            );
            failed += 1;
        }
    }
    println!("{passed} passed, {failed} failed");
    assert!(passed >= 3 && failed >= 3);
}

#[test]
fn a_claim_about_plans_that_passes_holds_with_other_draws() {
    let mut passed = 0;
    for seed in seeds(8) {
        let (mut rng, time) = (Rng::new(seed), 5.5 + (seed % 4) as f64);
        let level = edited(&small_levels::level(seed), |def| {
            randomise(def, &mut rng, [3.0, 0.0, 11.0, 1.0]);
            (def.intent.solvable, def.intent.ghostable) = (Some(true), Some(false));
            (def.intent.required_takedowns, def.intent.fastest_at_least) = (vec!["g0".into()], Some(time));
        });
        let checks =
            Vec::from_iter(checks(&level, 800).into_iter().filter(|check| check.status == Status::Passed));
        for drawn in draws(&level, 2).filter(|_| !checks.is_empty()) {
            let plans = search(&drawn).plans;
            for check in &checks {
                let holds = match check.claim.as_str() {
                    "solvable" => solve_within(&drawn, Objective::Any, 300).verdict != Verdict::Impossible,
                    "ghostable" => plans.iter().all(|(_, fallen)| !fallen.is_empty()),
                    "fastest_at_least" => plans.iter().all(|(plan, _)| plan.duration() > time),
                    _ => plans.iter().all(|(_, fallen)| fallen.iter().any(|id| id == "g0")),
                };
                assert!(holds, "{}: {}\n{}", check.claim, check.message, drawn.def().to_json());
            }
        }
        passed += checks.len();
    }
    println!("{passed} passed");
    assert!(passed >= 5);
}
