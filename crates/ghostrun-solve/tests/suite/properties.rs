//! Property tests of the solver and the verifier, on seeded random levels.

use ghostrun_solve::{Objective, Verdict, solve};
use ghostrun_test_support::random::{self, Rng};
use ghostrun_test_support::sampled::{Model, first_sighting, position};
use ghostrun_test_support::transform::TRANSFORMS;
use ghostrun_test_support::{
    EXAMPLES, assert_sound, distance, example, options, plan_for, planted, solve_within,
};
use ghostrun_world::{Action, Bodies, FaultKind, Level, Plan, PlanStep, verify};

/// Work enough for nearly every random level that has a plan.
const SLICES: usize = 60;

/// A level with a short walk through it that breaks no rule but perhaps that of sight.
fn random_walk(seed: u64) -> Option<(Level, Plan)> {
    let mut rng = Rng::new(seed);
    let mut def = random::level(seed).def().clone();
    def.rules = Default::default();
    def.player.start = rng.point(def.bounds);
    let mut steps = vec![PlanStep::new(0.0, def.player.start)];
    for _ in 0..rng.u8(1..4) {
        let last = steps.last().unwrap();
        let to = if rng.chance(0.3) { last.at } else { rng.point(def.bounds) };
        steps.push(PlanStep::new(
            last.t + distance(last.at, to) / def.player.speed + rng.between(0.0, 20.0),
            to,
        ));
    }
    def.goal.at = steps.last().unwrap().at;
    let plan = Plan::new(steps);
    def.guards.truncate(2);
    if seed.is_multiple_of(5) {
        (def.guards[0].turn_speed, def.guards[0].turn_time) = (None, Some(rng.between(0.5, 12.0)));
    }
    let mut unguarded = def.clone();
    unguarded.guards.clear();
    verify(&Level::new(unguarded).ok()?, &plan).ok()?;
    Some((Level::new(def).unwrap(), plan))
}

#[test]
fn the_exact_check_agrees_with_dense_sampling() {
    let (mut valid, mut seen) = (0, 0);
    for (seed, (level, plan)) in (0..4000).filter_map(|seed| Some((seed, random_walk(seed)?))) {
        let sampled = first_sighting(level.def(), &plan, 0.0);
        let Err(fault) = verify(&level, &plan) else {
            assert_eq!(sampled, None, "seed {seed}");
            valid += 1;
            continue;
        };
        assert_eq!(fault.kind, FaultKind::Seen, "seed {seed}");
        assert!(sampled.is_none_or(|time| fault.t <= time), "seed {seed}: {fault} comes after {sampled:?}");
        let guard =
            level.def().guards.iter().position(|guard| Some(&guard.id) == fault.guard.as_ref()).unwrap();
        let model = Model::new(level.def(), plan.duration());
        let is_real = [0.0, 1e-9, 1e-6, 1e-5, 1e-4].into_iter().any(|later| {
            let (time, player) = (fault.t + later, position(&plan, fault.t + later));
            model.sees(guard, player, time, 1e-5) && !model.is_in_cover(player)
        });
        assert!(is_real, "seed {seed}: {fault}");
        seen += 1;
    }
    assert!(valid > 300 && seen > 300, "{valid} valid, {seen} seen");
}

/// The random levels for these `seeds` that the solver solves, each with its plan.
fn solved_random_levels(seeds: std::ops::Range<u64>, objective: Objective) -> Vec<(Level, Plan)> {
    let solve = |level: Level| solve_within(&level, objective, SLICES).plan.map(|plan| (level, plan));
    seeds.map(random::level).filter_map(solve).collect()
}

#[test]
fn every_plan_is_valid() {
    for (seeds, objective) in
        [(0..200, Objective::Any), (200..230, Objective::Fastest), (230..280, Objective::FewestTakedowns)]
    {
        let solved = solved_random_levels(seeds.clone(), objective);
        assert!(2 * solved.len() > seeds.count(), "only {} solved", solved.len());
        solved.iter().for_each(|(level, plan)| assert_sound(level, plan));
    }
}

#[test]
fn no_plan_has_a_takedown_or_a_wait_that_it_could_do_without() {
    let mut solved = solved_random_levels(300..450, Objective::Any);
    for (seed, bodies) in (0..).zip([Bodies::Vanish, Bodies::HidingSpots, Bodies::Anywhere]) {
        let (level, _) = planted::level(seed, 3, Some(bodies));
        solved.push((level.clone(), plan_for(&level, Objective::Any)));
    }
    let (mut takedowns, mut waits) = (0, 0);
    for (level, plan) in &solved {
        for (index, step) in plan.steps.iter().enumerate().skip(1) {
            let before = &plan.steps[index - 1];
            if step.at == before.at && step.t > before.t {
                let mut sooner = plan.clone();
                sooner.steps[index..]
                    .iter_mut()
                    .for_each(|later| later.t = (later.t - (step.t - before.t)).max(before.t));
                assert!(verify(level, &sooner).is_err(), "needless wait {index} in {}", plan.to_json());
                waits += 1;
            }
            if matches!(step.action, Some(Action::Takedown(_))) {
                let mut gentler = plan.clone();
                gentler.steps[index].action = None;
                let next = gentler.steps[index..].iter_mut().find(|later| later.action.is_some());
                next.map(|later| later.action.take_if(|action| *action == Action::Drop));
                assert!(verify(level, &gentler).is_err(), "needless take-down {index} in {}", plan.to_json());
                takedowns += 1;
            }
        }
    }
    assert!(takedowns > 20 && waits > 20, "{takedowns} take-downs, {waits} waits");
}

#[test]
fn turning_moving_or_rescaling_a_level_keeps_its_verdict() {
    let examples = EXAMPLES.map(|name| Level::new(example(name)).unwrap());
    let (mut solved, mut impossible) = (0, 0);
    for level in (500..560).map(random::level).chain(examples) {
        let outcome = solve_within(&level, Objective::Any, SLICES);
        for transform in TRANSFORMS {
            let moved = Level::new(transform.level(level.def().clone())).unwrap();
            match outcome.verdict {
                Verdict::Solved => solved += plan_for(&moved, Objective::Any).steps.len().min(1),
                Verdict::Impossible => {
                    assert_eq!(solve(&moved, &options(Objective::Any)).verdict, Verdict::Impossible);
                    impossible += 1;
                }
                Verdict::Unknown => {}
            }
        }
    }
    assert!(solved > 100 && impossible > 20, "{solved} solved, {impossible} impossible");
}

#[test]
fn a_level_with_a_planted_plan_is_solved() {
    let modes = [None, Some(Bodies::Vanish), Some(Bodies::HidingSpots), Some(Bodies::Anywhere)];
    for (seed, bodies) in (100..116).zip(modes.into_iter().cycle()) {
        let (level, planted) = planted::level(seed, if seed < 112 { 3 } else { 5 }, bodies);
        assert_sound(&level, &planted);
        assert!(plan_for(&level, Objective::Any).duration() <= 1.5 * planted.duration());
    }
}
