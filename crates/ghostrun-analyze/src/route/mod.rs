//! One way through a level, the solver's or a player's, and how risky it is.

mod recording;
mod risk;
mod tightest;

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::level::World;
use ghostrun_world::sight::Track;
use ghostrun_world::situation::GuardSet;
use ghostrun_world::{Action, Level, Plan};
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
    /// `None` if it is never at risk, or is too long to tell.
    pub tightest: Option<Moment>,
    #[serde(rename = "margin_unbounded")]
    pub is_never_at_risk: bool,
    pub risk: Risk,
    pub plan: Plan,
}

impl Route {
    pub fn new(level: &Level, name: String, plan: Plan, gauge: &mut RiskGauge<'_>) -> Self {
        let tightest = tightest(level, &plan);
        Self {
            name,
            is_never_at_risk: matches!(tightest, Ok(None)),
            duration: plan.duration() - plan.steps.first().map_or(0.0, |step| step.t),
            takedowns: plan.takedowns().map(Into::into).collect(),
            tightest: tightest.ok().flatten(),
            risk: gauge.measure(&plan),
            plan,
        }
    }
}

/// Measures routes, each with its name, with no analysis of the level. `on_each` is called after each.
pub fn measure(level: &Level, routes: Vec<(String, Plan)>, on_each: impl Fn()) -> Vec<Route> {
    let grid = Grid::new(level.world());
    let mut gauge = RiskGauge::new(level.world(), &grid);
    routes
        .into_iter()
        .map(|(name, plan)| Route::new(level, name, plan, &mut gauge))
        .inspect(|_| on_each())
        .collect()
}

/// The way to each step of `plan`, with the guards who are down on that way.
fn tracks<'a>(world: &'a World, plan: &'a Plan) -> impl Iterator<Item = (Track, GuardSet)> {
    let befores = plan.steps.first().into_iter().chain(&plan.steps);
    befores.zip(&plan.steps).scan(GuardSet::default(), |down, (before, step)| {
        let track =
            Track { path: Segment::new(before.at.into(), step.at.into()), time: Span::new(before.t, step.t) };
        let so_far = down.clone();
        if let Some(Action::Takedown(id)) = &step.action {
            world.guard_index(id).into_iter().for_each(|guard| down.insert(guard));
        }
        Some((track, so_far))
    })
}
