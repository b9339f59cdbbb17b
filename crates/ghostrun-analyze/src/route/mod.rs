//! One way through a level, the solver's or a player's, and how risky it is.

mod recording;
mod risk;
mod tightest;

use ghostrun_world::model::World;
use ghostrun_world::{Detection, Level, Plan, Review, review};
use serde::Serialize;

use crate::ground::Grid;
pub use recording::read;
pub use risk::{Risk, RiskGauge};
pub use tightest::{Moment, tightest};

/// A route with its measures.
#[derive(Clone, Debug, Serialize)]
pub struct Route {
    pub name: String,
    pub duration: f64,
    pub takedowns: Vec<String>,
    /// How it fares with meters and in fights. `None` if the level has neither, or if the route is not valid.
    pub review: Option<Review>,
    /// `None` if it is never at risk, or is too long to tell.
    pub tightest: Option<Moment>,
    #[serde(rename = "margin_unbounded")]
    pub is_never_at_risk: bool,
    pub risk: Risk,
    pub plan: Plan,
}

impl Route {
    pub fn new(level: &Level, name: String, plan: Plan, meter: &mut RiskGauge<'_>) -> Self {
        let tightest = tightest(level, &plan);
        Self {
            name,
            is_never_at_risk: matches!(tightest, Ok(None)),
            duration: plan.duration() - plan.steps.first().map_or(0.0, |step| step.t),
            takedowns: plan.takedowns().map(Into::into).collect(),
            review: (World::of(level).rules().max_detection > Detection::Unseen)
                .then(|| review(level, &plan).ok())
                .flatten(),
            tightest: tightest.ok().flatten(),
            risk: meter.measure(&plan),
            plan,
        }
    }
}

/// Measures routes, each with its name, with no analysis of the level. `on_each` is called after each.
pub fn measure(level: &Level, routes: Vec<(String, Plan)>, on_each: impl Fn()) -> Vec<Route> {
    let grid = Grid::new(World::of(level));
    let mut meter = RiskGauge::new(World::of(level), &grid);
    routes
        .into_iter()
        .map(|(name, plan)| Route::new(level, name, plan, &mut meter))
        .inspect(|_| on_each())
        .collect()
}
