//! A level's difficulty alone, to within a few hundredths of what a whole analysis finds.

use ghostrun_solve::Options;
use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan};

use crate::difficulty::Parts;
use crate::ground::{Grid, Watch};
use crate::inquiry::{Inquiry, edited};
pub use crate::margin::margin_of;
use crate::takedowns::{Takedowns, common_to, fewest_in, has_a_ghost};

/// The margin is looked for until what is left open could move the difficulty by no more than this.
const PRECISION: f64 = 0.02;
const MOST_TRIES: usize = 8;
/// For one search, in slices, and for each guard in the level.
const WORK: f64 = 60.0;
const WORK_FOR_EACH_GUARD: f64 = 8.0;
/// The first search of a rating gets this many times as much, since a miss there rules out every greater margin.
const FIRST_EFFORT: f64 = 2.0;
/// What is asked of a plan with the fewest take-downs, as shares of the best margin.
const SHARES_OF_THE_MARGIN: [f64; 3] = [0.7, 0.35, 0.1];

pub struct Rating {
    pub parts: Parts,
    /// The greatest that was found.
    pub margin: f64,
    plans: Vec<Plan>,
    takedowns: Takedowns,
}

/// Seeks a plan with this `margin`, with work to suit the level's size.
pub fn seek_with_margin(level: &Level, margin: f64, inquiry: &Inquiry<'_>) -> Option<Plan> {
    seek_with_effort(level, margin, 1.0, inquiry)
}

fn seek_with_effort(level: &Level, margin: f64, effort: f64, inquiry: &Inquiry<'_>) -> Option<Plan> {
    let work = effort * (WORK + WORK_FOR_EACH_GUARD * level.def().guards.len() as f64);
    inquiry.seek(level, Options::default().with_min_margin(margin), work)
}

/// `plan`, or one with fewer take-downs.
pub fn frugal(level: &Level, plan: Plan, inquiry: &Inquiry<'_>) -> Plan {
    let mut plans = vec![plan];
    Takedowns::default().look_for_fewer(level, &mut plans, inquiry);
    let fewest = (0..plans.len()).min_by_key(|&it| plans[it].takedowns().count());
    plans.swap_remove(fewest.unwrap_or(0))
}

impl Rating {
    /// `known` beats the level. The nearer `expected_margin` is, the quicker. `None` if time runs out.
    pub fn of(level: &Level, known: &Plan, expected_margin: f64, inquiry: &Inquiry<'_>) -> Option<Self> {
        let (world, mut plans, mut takedowns) = (World::of(level), vec![known.clone()], Takedowns::default());
        let grid = Grid::new(world);
        let watch = Watch::survey(world, &grid, &grid.walkable(world, &plans), inquiry)?;
        let margin = widest_margin(level, &mut plans, expected_margin, inquiry);
        takedowns.look_for_fewer(level, &mut plans, inquiry);
        let parts = Parts::of(level, margin, fewest_in(&plans), &grid, &watch);
        (!inquiry.is_cut_short()).then_some(Self { parts, margin, plans, takedowns })
    }

    /// Whether the level is ghostable and how many guards go down in every plan, where those are proved.
    pub fn takedowns(&mut self, level: &Level, inquiry: &Inquiry<'_>) -> (Option<bool>, Option<usize>) {
        self.takedowns.settle_required(level, &mut self.plans, inquiry);
        let (is_ghosted, required) = (has_a_ghost(level, &self.plans), self.takedowns.required.len());
        (
            (is_ghosted || self.takedowns.is_ghost_refuted).then_some(is_ghosted),
            (common_to(level, &self.plans).len() == required).then_some(required),
        )
    }

    /// Of plans with `least_margin`, if there are any, a forgiving one with the fewest take-downs.
    pub fn model_plan(mut self, level: &Level, least_margin: f64, inquiry: &Inquiry<'_>) -> Option<Plan> {
        let fewest = fewest_in(&self.plans);
        let frugal = self.plans.iter().filter(|it| it.takedowns().count() == fewest);
        let known = frugal.map(|it| margin_of(level, it)).fold(0.0, f64::max);
        let limited = edited(level, |def| def.rules.max_takedowns = Some(fewest as u32)).ok()?;
        let mut wanted = Vec::from(SHARES_OF_THE_MARGIN.map(|it| (it * self.margin).max(least_margin)));
        wanted.dedup();
        let better = wanted.into_iter().filter(|&it| it > known);
        self.plans.extend(better.into_iter().find_map(|it| seek_with_margin(&limited, it, inquiry)));
        self.plans.into_iter().max_by_key(|plan| {
            let margin = margin_of(level, plan);
            (
                margin.min(least_margin).to_bits(),
                std::cmp::Reverse(plan.takedowns().count()),
                margin.to_bits(),
            )
        })
    }
}

/// Works outwards from what is `expected`, in strides of the timing that a margin stands for.
fn widest_margin(level: &Level, plans: &mut Vec<Plan>, expected: f64, inquiry: &Inquiry<'_>) -> f64 {
    let (timing, step) = (|margin: f64| Parts::of_margin(level, margin), PRECISION / Parts::TIMING);
    let (mut best, mut missed, mut stride) = (margin_of(level, &plans[0]), -step, 0.99 * step);
    let mut next = (timing(expected) + step / 2.0).min(timing(best) - stride);
    for attempt in 0..MOST_TRIES {
        if timing(best) - missed <= step {
            break;
        }
        let wanted = next.max(0.0);
        let effort = if attempt == 0 { FIRST_EFFORT } else { 1.0 };
        let found = seek_with_effort(level, Parts::margin_for(level, wanted), effort, inquiry);
        match &found {
            Some(plan) => best = best.max(margin_of(level, plan)),
            None => missed = wanted,
        }
        let leap = stride.min((timing(best) - missed) / 2.0);
        next = if found.is_some() { timing(best) - leap } else { missed + leap };
        stride *= 2.0;
        plans.extend(found);
    }
    best
}
