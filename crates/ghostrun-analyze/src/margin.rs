//! How much a level forgives: the greatest margin of any plan.

use ghostrun_solve::{Options, natural_spacing, prove};
use ghostrun_world::model::{Assumptions, World};
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::{Level, Plan};

use crate::inquiry::{Answer, Inquiry};
use crate::route::tightest;

const WORK: f64 = 100.0;
const WORK_FOR_A_PROOF: f64 = 200.0;
const MOST_TRIES: usize = 12;
/// The search ends when the margins that were and were not found are within this ratio.
const CLOSE_ENOUGH: f64 = 1.06;
/// Then it tries for these multiples of what it has, each with this much work, for as long as that succeeds.
const LAST_STEPS: [f64; 2] = [1.05, 1.015];
const WORK_FOR_A_LAST_STEP: f64 = 250.0;
/// A margin counts as proved when no plan has this many times as much.
pub const PRECISION: f64 = 1.15;

pub struct Margin {
    /// The most forgiving plan that is known, and its margin, which is infinite if it is never at risk.
    pub plan: Plan,
    pub value: f64,
    /// No plan has this much.
    pub refuted: Option<f64>,
}

/// The time to walk about the length of a typical cone, or a quarter of the level's width if that is less.
pub fn comfortable(level: &Level) -> f64 {
    6.0 * natural_spacing(World::of(level)) / level.def().player.speed
}

impl Margin {
    /// `known_work` is what one search with room to spare has taken, which in a large level is far more than a plain one.
    pub fn look_for(level: &Level, plans: &[Plan], known_work: f64, inquiry: &Inquiry<'_>) -> Self {
        let mut best = Self { plan: plans[0].clone(), value: 0.0, refuted: None };
        plans.iter().take_while(|_| inquiry.has_time()).for_each(|plan| best.consider(level, plan.clone()));
        let mut missed = f64::INFINITY;
        for attempt in 0..MOST_TRIES {
            let wanted = match best.value {
                f64::INFINITY => return best,
                _ if attempt == 0 => f64::INFINITY,
                found if missed <= CLOSE_ENOUGH * found || missed < 3e-4 * comfortable(level) => break,
                found if missed == f64::INFINITY => (2.0 * found).max(comfortable(level) / 4.0),
                found => (found.max(missed / 8.0) * missed).sqrt(),
            };
            let work = if attempt == 0 { WORK } else { WORK.max(2.0 * known_work) };
            match inquiry.ask_with(level, Options::default().with_min_margin(wanted), work) {
                Answer::Plan(plan, _) => best.consider(level, plan),
                Answer::Impossible(_) => (missed, best.refuted) = (wanted, Some(wanted)),
                Answer::Unknown(_) => missed = wanted,
            }
            if missed < best.value {
                missed = best.refuted.unwrap_or(f64::INFINITY);
            }
        }
        for step in LAST_STEPS {
            let before = best.value;
            while best.improve_by(step, level, inquiry) && best.value < CLOSE_ENOUGH.powi(4) * before {}
            if best.value == before && best.refuted.is_none_or(|refuted| refuted > step * before) {
                break;
            }
        }
        let margin = PRECISION * best.value;
        let is_refuted = |level: Level| prove(&level, inquiry.allowance(WORK_FOR_A_PROOF)).is_some();
        let with_margin = Assumptions { margin: margin.min(FOREVER), ..Assumptions::default() };
        if !best.is_proved() && with_margin.compile(level.def().clone()).is_ok_and(is_refuted) {
            best.refuted = Some(margin);
        }
        best
    }

    pub fn is_proved(&self) -> bool {
        self.value == f64::INFINITY || self.refuted.is_some_and(|refuted| refuted <= PRECISION * self.value)
    }

    /// Returns whether a plan with `factor` times the margin was found.
    fn improve_by(&mut self, factor: f64, level: &Level, inquiry: &Inquiry<'_>) -> bool {
        let (before, wanted) = (self.value, factor * self.value);
        if wanted > before && self.refuted.is_none_or(|refuted| wanted < refuted) {
            let plan = inquiry.seek(level, Options::default().with_min_margin(wanted), WORK_FOR_A_LAST_STEP);
            plan.into_iter().for_each(|plan| self.consider(level, plan));
        }
        self.value > before
    }

    fn consider(&mut self, level: &Level, plan: Plan) {
        let margin = margin_of(level, &plan);
        if margin > self.value {
            (self.plan, self.value) = (plan, margin);
        }
    }
}

/// Infinite if `plan` is never at risk.
pub fn margin_of(level: &Level, plan: &Plan) -> f64 {
    tightest(level, plan).map_or(0.0, |moment| moment.map_or(f64::INFINITY, |it| it.margin))
}
