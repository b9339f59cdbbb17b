//! A quick estimate of a level's difficulty, for the generator. It is within a few hundredths of what a whole analysis
//! finds, and skips the proofs and the questions that the difficulty does not need.

use std::cmp::Reverse;

use ghostrun_solve::Options;
use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan};

use crate::difficulty::{DifficultyParts, TIMING_WEIGHT, margin_for_timing, timing_part};
use crate::edits::edited;
use crate::grid::{Coverage, Grid};
use crate::inquiry::Inquiry;
use crate::margin::margin_of;
use crate::takedowns::{Takedowns, down_in_all, fewest_takedowns_in, has_a_ghost_plan};

/// The search for the margin ends when what is still unknown could move the difficulty by no more than this.
const PRECISION: f64 = 0.02;
const MAX_SEARCHES: usize = 8;
/// The work, in slices, for one search in a level with no guards.
const BASE_WORK: f64 = 60.0;
/// The work, in slices, that each guard adds to a search.
const WORK_PER_GUARD: f64 = 8.0;
/// The first search of a rating gets this many times the work, because a miss there rules out every greater margin.
const FIRST_SEARCH_EFFORT: f64 = 4.0;
/// The margins that are asked of a plan with the fewest take-downs, in turn, as shares of the level's best margin.
const MARGIN_SHARES: [f64; 3] = [0.7, 0.35, 0.1];

/// A level's estimated difficulty, with the plans that were found on the way.
pub struct Rating {
    /// The parts of the difficulty.
    pub parts: DifficultyParts,
    /// The greatest margin that was found, in seconds.
    pub margin: f64,
    plans: Vec<Plan>,
    takedowns: Takedowns,
}

/// Looks for a plan with this `margin` in seconds, with work that suits the level's size.
pub fn find_plan_with_margin(level: &Level, margin: f64, inquiry: &Inquiry<'_>) -> Option<Plan> {
    find_plan_with_effort(level, margin, 1.0, inquiry)
}

fn find_plan_with_effort(level: &Level, margin: f64, effort: f64, inquiry: &Inquiry<'_>) -> Option<Plan> {
    let work = effort * (BASE_WORK + WORK_PER_GUARD * level.def().guards.len() as f64);
    inquiry.find_plan(level, Options::default().with_min_margin(margin), work)
}

/// A plan with fewer take-downs than `plan` if one is found, and otherwise `plan` itself.
pub fn with_fewest_takedowns(level: &Level, plan: Plan, inquiry: &Inquiry<'_>) -> Plan {
    let mut plans = vec![plan];
    Takedowns::default().look_for_fewer(level, &mut plans, inquiry);
    let fewest = (0..plans.len()).min_by_key(|&index| plans[index].takedowns().count());
    plans.swap_remove(fewest.unwrap_or(0))
}

impl Rating {
    /// Rates a level that the plan `known` beats. The nearer `expected_margin` is to the truth, the quicker this is.
    /// `None` if time runs out.
    pub fn of(level: &Level, known: &Plan, expected_margin: f64, inquiry: &Inquiry<'_>) -> Option<Self> {
        let world = World::of(level);
        let mut plans = vec![known.clone()];
        let grid = Grid::new(world);
        let coverage = Coverage::measure(world, &grid, &grid.walkable(world, &plans), inquiry)?;
        let margin = estimate_margin(level, &mut plans, expected_margin, inquiry);
        let mut takedowns = Takedowns::default();
        takedowns.look_for_fewer(level, &mut plans, inquiry);
        let parts = DifficultyParts::of(level, margin, fewest_takedowns_in(&plans), &grid, &coverage);
        (!inquiry.is_cut_short()).then_some(Self { parts, margin, plans, takedowns })
    }

    /// Returns whether the level can be ghosted, and how many guards go down in every plan. Each is `None` unless it
    /// is proved.
    pub fn takedowns(&mut self, level: &Level, inquiry: &Inquiry<'_>) -> (Option<bool>, Option<usize>) {
        self.takedowns.settle_required(level, &mut self.plans, inquiry);
        let is_ghosted = has_a_ghost_plan(level, &self.plans);
        let is_ghostable = (is_ghosted || self.takedowns.is_ghosting_refuted).then_some(is_ghosted);
        let required = self.takedowns.required_guards().count();
        let is_required_proved = down_in_all(level, &self.plans).len() == required;
        (is_ghostable, is_required_proved.then_some(required))
    }

    /// The plan to show as the level's solution. In order of importance, it has a margin of `min_margin` seconds (or
    /// as near as was found), the fewest take-downs, and the greatest margin.
    pub fn model_plan(mut self, level: &Level, min_margin: f64, inquiry: &Inquiry<'_>) -> Option<Plan> {
        let fewest = fewest_takedowns_in(&self.plans);
        let with_fewest = self.plans.iter().filter(|plan| plan.takedowns().count() == fewest);
        let known_margin = with_fewest.map(|plan| margin_of(level, plan)).fold(0.0, f64::max);

        let limited = edited(level, |def| def.rules.max_takedowns = Some(fewest as u32)).ok()?;
        let mut wanted = Vec::from(MARGIN_SHARES.map(|share| (share * self.margin).max(min_margin)));
        wanted.dedup();
        wanted.retain(|&margin| margin > known_margin);
        self.plans
            .extend(wanted.into_iter().find_map(|margin| find_plan_with_margin(&limited, margin, inquiry)));

        self.plans.into_iter().max_by_key(|plan| {
            // The bits of floats that are not negative sort as the floats do.
            let margin = margin_of(level, plan);
            (margin.min(min_margin).to_bits(), Reverse(plan.takedowns().count()), margin.to_bits())
        })
    }
}

/// Estimates the greatest margin by a galloping search, and adds the plans that it finds to `plans`.
///
/// The search starts at the `expected` margin and doubles its stride until it has both a plan and a miss, and then
/// bisects. It works on the scale of the difficulty's timing part, where a greater margin is a *smaller* number.
fn estimate_margin(level: &Level, plans: &mut Vec<Plan>, expected: f64, inquiry: &Inquiry<'_>) -> f64 {
    let timing = |margin: f64| timing_part(level, margin);
    let tolerance = PRECISION / TIMING_WEIGHT;
    let mut best_margin = margin_of(level, &plans[0]);
    // No search has missed yet. Starting below 0 lets the search try a timing of 0, which is an unbounded margin.
    let mut missed_timing = -tolerance;
    let mut stride = 0.99 * tolerance;
    let mut next_timing = (timing(expected) + tolerance / 2.0).min(timing(best_margin) - stride);
    for search in 0..MAX_SEARCHES {
        if timing(best_margin) - missed_timing <= tolerance {
            break;
        }
        let wanted_timing = next_timing.max(0.0);
        let effort = if search == 0 { FIRST_SEARCH_EFFORT } else { 1.0 };
        let found = find_plan_with_effort(level, margin_for_timing(level, wanted_timing), effort, inquiry);
        match &found {
            Some(plan) => best_margin = best_margin.max(margin_of(level, plan)),
            None => missed_timing = wanted_timing,
        }
        let step = stride.min((timing(best_margin) - missed_timing) / 2.0);
        next_timing = if found.is_some() { timing(best_margin) - step } else { missed_timing + step };
        stride *= 2.0;
        plans.extend(found);
    }
    best_margin
}
