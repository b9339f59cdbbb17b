//! Finds the earliest time at which a level can be finished, and tries to prove that no plan is much faster.

use ghostrun_solve::{Objective, prove};
use ghostrun_world::{Level, Plan};

use crate::edits::{edited, finish_by};
use crate::inquiry::Inquiry;

/// The work, in slices, for the fastest plan.
const WORK: f64 = 700.0;
/// The work, in slices, for the proof that no plan is much faster.
const WORK_FOR_A_PROOF: f64 = 200.0;
/// The fastest time counts as proved when no plan takes this share of that time or less.
pub const PROOF_RATIO: f64 = 0.97;

/// The plan that finishes first.
pub fn fastest_in<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> Option<&'a Plan> {
    plans.into_iter().min_by(|a, b| a.duration().total_cmp(&b.duration()))
}

/// Adds a fast plan to `plans`, and returns whether the fastest of them is proved to within [`PROOF_RATIO`].
pub fn look_for_faster(level: &Level, plans: &mut Vec<Plan>, inquiry: &Inquiry<'_>) -> bool {
    plans.extend(inquiry.ask(level, Objective::Fastest, WORK).plan());
    let Some(fastest) = fastest_in(plans.iter()) else { return false };
    let deadline = PROOF_RATIO * fastest.duration();
    let is_impossible = |level: Level| prove(&level, inquiry.allowance(WORK_FOR_A_PROOF)).is_some();
    deadline == 0.0 || edited(level, finish_by(deadline)).is_ok_and(is_impossible)
}
