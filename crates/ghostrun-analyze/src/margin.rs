//! Finds how forgiving a level is: the greatest margin of any plan.
//!
//! A plan's *margin* is how many seconds early or late the player could be without being seen. The solver can be
//! asked for a plan with a given margin, so the greatest one is found by bisection, on a logarithmic scale.

use ghostrun_solve::{Options, natural_spacing, prove};
use ghostrun_world::model::{Assumptions, World};
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::{Level, Plan};

use crate::inquiry::{Answer, Inquiry};
use crate::route::tightest;

/// The least work, in slices, for one step of the bisection.
const WORK: f64 = 100.0;
const MAX_BISECTION_STEPS: usize = 12;
/// The bisection ends when the margin that was missed is within this ratio of the margin that was found.
const BISECTION_RATIO: f64 = 1.06;
/// The bisection also ends when a margin as small as this share of a comfortable one has been missed.
const NEGLIGIBLE_SHARE: f64 = 3e-4;
/// After the bisection, the search asks for these multiples of the best margin, for as long as that succeeds.
const REFINEMENT_FACTORS: [f64; 2] = [1.05, 1.015];
/// The work, in slices, for one such refinement.
const WORK_FOR_A_REFINEMENT: f64 = 450.0;
/// The work, in slices, for the proof that no plan has much more margin.
const WORK_FOR_A_PROOF: f64 = 200.0;
/// A margin counts as proved when no plan has this many times as much.
pub(crate) const PROOF_RATIO: f64 = 1.15;

/// The margin of `plan` in seconds. It is infinite if the plan stays in areas that are never seen, and 0 if the player
/// is seen or the plan is too long to measure.
pub fn margin_of(level: &Level, plan: &Plan) -> f64 {
    match tightest(level, plan) {
        Ok(Some(moment)) => moment.margin,
        Ok(None) => f64::INFINITY,
        Err(_) => 0.0,
    }
}

/// A margin that feels safe, in seconds. It is the time to walk about the length of a typical cone, or about a
/// quarter of the level's width if that is less.
pub(crate) fn comfortable_margin(level: &Level) -> f64 {
    6.0 * natural_spacing(World::of(level)) / level.def().player.speed
}

/// What is known about the greatest margin of a level.
pub(crate) struct BestMargin {
    /// The most forgiving plan that was found.
    pub plan: Plan,
    /// That plan's margin in seconds, which may be infinite.
    pub value: f64,
    /// A margin that no plan has, by a proof.
    refuted: Option<f64>,
}

impl BestMargin {
    /// Starts from the best of `plans`, of which there must be at least one. `work_with_room` is the work that one
    /// search with a margin has taken, which in a large level is far more than a plain search takes.
    pub fn look_for(level: &Level, plans: &[Plan], work_with_room: f64, inquiry: &Inquiry<'_>) -> Self {
        let mut best = Self { plan: plans[0].clone(), value: 0.0, refuted: None };
        for plan in plans.iter().take_while(|_| inquiry.has_time()) {
            best.consider(level, plan.clone());
        }
        best.bisect(level, work_with_room, inquiry);
        if best.value.is_finite() {
            best.refine(level, inquiry);
            best.try_to_prove(level, inquiry);
        }
        best
    }

    pub fn is_proved(&self) -> bool {
        self.value == f64::INFINITY || self.refuted.is_some_and(|refuted| refuted <= PROOF_RATIO * self.value)
    }

    /// Tries an unbounded margin first. Then it doubles the margin until a search misses, and bisects between the
    /// margins that were found and missed.
    fn bisect(&mut self, level: &Level, work_with_room: f64, inquiry: &Inquiry<'_>) {
        let comfortable = comfortable_margin(level);
        // The smallest margin for which no plan was found. That is not a proof that there is none.
        let mut missed = f64::INFINITY;
        for step in 0..MAX_BISECTION_STEPS {
            let wanted = match self.value {
                f64::INFINITY => break,
                _ if step == 0 => f64::INFINITY,
                found if missed <= BISECTION_RATIO * found || missed < NEGLIGIBLE_SHARE * comfortable => {
                    break;
                }
                found if missed == f64::INFINITY => (2.0 * found).max(comfortable / 4.0),
                // The geometric mean, with a floor under the lower end, which may be 0.
                found => (found.max(missed / 8.0) * missed).sqrt(),
            };
            let work = if step == 0 { WORK } else { WORK.max(2.0 * work_with_room) };
            match inquiry.ask_with(level, Options::default().with_min_margin(wanted), work) {
                Answer::Plan(plan, _) => self.consider(level, plan),
                Answer::Impossible(_) => {
                    missed = wanted;
                    self.refuted = Some(wanted);
                }
                Answer::Unknown(_) => missed = wanted,
            }
            // A plan may have more margin than was asked for, and so show that an earlier miss was bad luck.
            if missed < self.value {
                missed = self.refuted.unwrap_or(f64::INFINITY);
            }
        }
    }

    /// Raises the margin in small steps, each with more work than the bisection had.
    fn refine(&mut self, level: &Level, inquiry: &Inquiry<'_>) {
        for factor in REFINEMENT_FACTORS {
            let before = self.value;
            while self.improve_by(factor, level, inquiry) && self.value < BISECTION_RATIO.powi(4) * before {}
            // If this factor gained nothing, a smaller one is worth trying only where a proof ruled this one out.
            if self.value == before && self.refuted.is_none_or(|refuted| refuted > factor * before) {
                break;
            }
        }
    }

    /// Looks for a plan with `factor` times the margin, and returns whether the margin grew.
    fn improve_by(&mut self, factor: f64, level: &Level, inquiry: &Inquiry<'_>) -> bool {
        let before = self.value;
        let wanted = factor * before;
        if wanted > before && self.refuted.is_none_or(|refuted| wanted < refuted) {
            let options = Options::default().with_min_margin(wanted);
            if let Some(plan) = inquiry.find_plan(level, options, WORK_FOR_A_REFINEMENT) {
                self.consider(level, plan);
            }
        }
        self.value > before
    }

    /// Tries to prove that no plan has [`PROOF_RATIO`] times the margin.
    fn try_to_prove(&mut self, level: &Level, inquiry: &Inquiry<'_>) {
        let margin = PROOF_RATIO * self.value;
        let assumptions = Assumptions { margin: margin.min(FOREVER), ..Assumptions::default() };
        let is_impossible = |level: Level| prove(&level, inquiry.allowance(WORK_FOR_A_PROOF)).is_some();
        if !self.is_proved() && assumptions.compile(level.def().clone()).is_ok_and(is_impossible) {
            self.refuted = Some(margin);
        }
    }

    /// Keeps `plan` if it has more margin than the best so far.
    fn consider(&mut self, level: &Level, plan: Plan) {
        let margin = margin_of(level, &plan);
        if margin > self.value {
            self.plan = plan;
            self.value = margin;
        }
    }
}
