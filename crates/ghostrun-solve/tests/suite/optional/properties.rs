//! Tests of the verifier and the proofs against the stepped reference model, on random levels with each optional rule.

use ghostrun_test_support::optional_rules::{RULES, level};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::stepped::play;
use ghostrun_test_support::{a_plan, distance, seeds};
use ghostrun_world::{Level, Plan, PlanStep, review};

/// The model is run with each of these distances in the player's favour, to allow for what happens between its ticks.
const LENIENCIES: [f64; 3] = [0.0, 0.04, -0.04];

/// A copy of `plan` with one random mistake that a player might make.
fn spoiled(plan: &Plan, rng: &mut Rng) -> Plan {
    let (mut steps, index) = (plan.steps.clone(), rng.usize(1..plan.steps.len()));
    let actions: Vec<_> = (0..steps.len()).filter(|&position| steps[position].action.is_some()).collect();
    let delay = |steps: &mut [PlanStep], by: f64| steps.iter_mut().for_each(|step| step.t += by);
    match rng.u8(..6) {
        0 if !actions.is_empty() => steps[rng.pick(&actions)].action = None,
        1 if !actions.is_empty() => steps[index].action = steps[rng.pick(&actions)].action.clone(),
        2 => steps.iter_mut().for_each(|step| step.crouched = false),
        3 => {
            let [x, y] = steps[index].at;
            let at = rng.point([x - 2.0, y - 2.0, x + 2.0, y + 2.0]);
            let time = distance(at, [x, y]);
            steps[index].at = at;
            delay(&mut steps[index..], time);
            delay(&mut steps[index + 1..], time);
        }
        4 if index + 1 < steps.len() => drop(steps.remove(index)),
        _ => {
            steps.insert(
                index,
                PlanStep::new(steps[index - 1].t, steps[index - 1].at).crouching(steps[index - 1].crouched),
            );
            delay(&mut steps[index..], rng.between(0.1, 8.0));
        }
    }
    Plan::new(steps)
}

/// Asserts that the verifier and the stepped model agree about `plan`. Returns whether the plan is valid.
#[track_caller]
fn assert_agreement(level: &Level, plan: &Plan, name: &str) -> bool {
    let outcome = review(level, plan);
    let fails_at = outcome.as_ref().map_or_else(|fault| fault.t, |_| f64::INFINITY);
    let (mut endings, mut leniences) = (Vec::new(), LENIENCIES.into_iter());
    let is_bracketed = leniences.any(|leniency| {
        endings.push(play(level.def(), plan, leniency, fails_at + 1e-6));
        let holds = |value: f64, of: fn(&ghostrun_test_support::stepped::Ending) -> f64, slack: f64| {
            endings.iter().any(|ending| of(ending) <= value + slack)
                && endings.iter().any(|ending| of(ending) >= value - slack)
        };
        holds(fails_at, |ending| ending.fails_at, 0.02)
            && outcome.as_ref().map_or(true, |review| {
                holds(review.peak_meter, |ending| ending.peak_meter, 0.02)
                    && holds(review.health.unwrap_or(0.0), |ending| ending.health, 1e-6)
            })
    });
    assert!(
        is_bracketed,
        "{name}: {outcome:?} against {endings:?}\n{}{}",
        level.def().to_json(),
        plan.to_json()
    );
    outcome.is_ok()
}

#[test]
fn the_check_agrees_with_a_game_that_is_run_tick_by_tick() {
    for (rule, (name, _)) in RULES.iter().enumerate() {
        let [mut invalid, mut valid] = [0, 0];
        // Few spoiled plans stay valid under some rules, so those get more seeds until one does.
        for seed in 0..seeds(8).end + 16 {
            if !seeds(8).contains(&seed) && valid > 0 {
                break;
            }
            let (level, mut rng) = (level(rule, seed), Rng::new(seed));
            let [start, goal] = [level.def().player.start, level.def().goal.at];
            let straight =
                Plan::new(vec![PlanStep::new(0.0, start), PlanStep::new(distance(start, goal), goal)]);
            let found = a_plan(&level).inspect(|plan| assert!(assert_agreement(&level, plan, name)));
            for plan in [found, Some(straight)].iter().flatten().flat_map(|plan| [plan; 4]) {
                *if assert_agreement(&level, &spoiled(plan, &mut rng), name) {
                    &mut valid
                } else {
                    &mut invalid
                } += 1;
            }
        }
        assert!(valid > 0 && invalid > 0, "{name}: {valid} valid and {invalid} invalid");
    }
}

#[test]
fn no_level_with_a_plan_is_proved_impossible() {
    for (rule, (name, _)) in RULES.iter().enumerate() {
        for level in seeds(6).map(|seed| level(rule, seed)) {
            let Some(plan) = a_plan(&level) else { continue };
            let mut def = level.def().clone();
            (def.rules.time_limit, def.rules.max_takedowns) =
                (Some(plan.duration()), Some(plan.takedowns().count() as u32));
            let tight = Level::new(def.clone()).unwrap();
            def.rules.time_limit = None;
            for level in [tight, Level::new(def).unwrap()] {
                let mut slices = 0..150;
                let proof = ghostrun_solve::prove(&level, || slices.next().is_some());
                assert!(
                    proof.is_none(),
                    "{name}: {:?}\n{}{}",
                    proof.map(|proof| proof.reason),
                    level.def().to_json(),
                    plan.to_json()
                );
            }
        }
    }
}
