//! The earliest finish.

use ghostrun_solve::{Objective, prove};
use ghostrun_world::{Level, Plan};

use crate::inquiry::{Inquiry, edited, finish_by};

const WORK: f64 = 700.0;
const WORK_FOR_A_PROOF: f64 = 200.0;
/// The fastest time counts as proved when no plan takes this share of it or less.
pub const PRECISION: f64 = 0.97;

pub fn fastest_in(plans: &[Plan]) -> Option<&Plan> {
    plans.iter().min_by(|a, b| a.duration().total_cmp(&b.duration()))
}

/// Adds a fast plan to `plans`, and returns a time by which none finishes, if one near it is proved.
pub fn look_for_faster(level: &Level, plans: &mut Vec<Plan>, inquiry: &Inquiry<'_>) -> Option<f64> {
    plans.extend(inquiry.ask(level, Objective::Fastest, WORK).plan());
    let bound = PRECISION * fastest_in(plans)?.duration();
    (bound == 0.0
        || prove(&edited(level, finish_by(bound)).ok()?, inquiry.allowance(WORK_FOR_A_PROOF)).is_some())
    .then_some(bound)
}
