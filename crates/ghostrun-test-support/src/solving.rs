//! Runs the solver for tests, and cross-checks its plans.
//!
//! Work is counted in slices. A slice is what a search does in one call with a duration of zero.

use std::time::Duration;

use ghostrun_solve::{Objective, Options, Outcome, Search, solve};
use ghostrun_world::{Level, Plan, verify};

use crate::sampled;

/// Solver options with a time budget that even a slow machine does not use up.
pub fn options(objective: Objective) -> Options {
    Options::default().with_objective(objective).with_budget(Duration::from_secs(600))
}

/// Solves `level` and returns the plan. Panics if there is none, or if [`assert_sound`] rejects it.
#[track_caller]
pub fn plan_for(level: &Level, objective: Objective) -> Plan {
    let outcome = solve(level, &options(objective));
    let plan = outcome.plan.unwrap_or_else(|| panic!("{:?} for {}", outcome.reason, level.def().to_json()));
    assert_sound(level, &plan);
    plan
}

/// Asserts that the verifier accepts `plan`, and that the [`sampled`] model finds no sighting.
#[track_caller]
pub fn assert_sound(level: &Level, plan: &Plan) {
    assert_eq!(verify(level, plan), Ok(()), "{}{}", level.def().to_json(), plan.to_json());
    assert_eq!(
        sampled::first_sighting(level.def(), plan, 0.0),
        None,
        "{}{}",
        level.def().to_json(),
        plan.to_json()
    );
}

/// The outcome after at most this many `slices` of work. Unlike a time budget, that is the same on every machine.
pub fn solve_within(level: &Level, objective: Objective, slices: usize) -> Outcome {
    search_within(level, &options(objective), slices)
}

/// Searches with these `options`, and cancels the search if it has not ended after this many `slices` of work.
pub fn search_within(level: &Level, options: &Options, slices: usize) -> Outcome {
    let mut search = Search::new(level, options);
    if (0..slices).all(|_| search.run_for(Duration::ZERO).is_none()) {
        search.canceller().cancel();
    }
    search.finish()
}

/// Any plan that a short search finds, with the proof of impossibility turned off.
pub fn a_plan(level: &Level) -> Option<Plan> {
    let mut search = ghostrun_solve::search_without_proof(level, &options(Objective::Any));
    (0..400).find_map(|_| search.run_for(Duration::ZERO).cloned())?.plan
}
