//! A level's difficulty alone, from the same first questions that a whole analysis asks.

use ghostrun_solve::Objective;
use ghostrun_world::{Level, Plan};

use crate::approaches;
use crate::difficulty::Parts;
use crate::ground::{Grid, Watch};
use crate::inquiry::{ENDLESS, Inquiry};
pub use crate::margin::margin_of;
use crate::margin::{Margin, ask_for_a_hair};
use crate::takedowns::{Takedowns, common_to, fewest_in, has_a_ghost};

/// The margin is looked for until what is left open could move the difficulty by no more than this.
const PRECISION: f64 = 0.02;

pub struct Rating {
    pub parts: Parts,
    /// The most forgiving plan that was found, and its margin.
    pub plan: Plan,
    pub margin: f64,
    plans: Vec<Plan>,
    takedowns: Takedowns,
}

impl Rating {
    /// `None` if there is no plan, or the time of `outer` runs out.
    pub fn of(level: &Level, outer: &Inquiry<'_>) -> Option<Self> {
        let (inquiry, world) = (&outer.afresh(), level.world());
        let mut plans = vec![inquiry.ask(level, Objective::Any, ENDLESS).plan()?];
        inquiry.calibrate();
        let grid = Grid::new(world);
        let watch = Watch::survey(world, &grid, &grid.walkable(world, &plans), inquiry)?;
        let mut takedowns = Takedowns::default();
        takedowns.look_for_fewer(level, &mut plans, inquiry);
        plans.extend(approaches::compare(level, inquiry).into_iter().filter_map(|it| it.plan));
        plans.extend(ask_for_a_hair(level, inquiry).plan());
        let is_settled = |found: f64, missed: f64| {
            Parts::TIMING * (Parts::of_margin(level, found) - Parts::of_margin(level, missed)) <= PRECISION
        };
        let Margin { plan, value: margin, .. } =
            Margin::bracket(level, &plans, inquiry.last_work(), inquiry, is_settled);
        plans.push(plan.clone());
        let parts = Parts::of(level, margin, fewest_in(&plans), &grid, &watch);
        (!inquiry.is_cut_short()).then_some(Self { parts, plan, margin, plans, takedowns })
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
}
