//! Measures one route through a level: its tightest moment and its risk. A *route* is a solver's plan or a recording
//! of a player, so it need not be valid.

mod recording;
mod risk;
mod tightest;

use ghostrun_world::model::World;
use ghostrun_world::{Detection, Level, Plan, Review, review};
use serde::Serialize;
use serde_json::{Value, json};

use crate::grid::Grid;
pub use recording::read_recording;
pub(crate) use risk::RiskMeter;
pub use risk::{Risk, RiskSample};
pub use tightest::{Moment, tightest};

/// A route through a level, with its measures.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Route {
    /// What the route is called in a report.
    pub name: String,
    /// The seconds from the route's first step to its last.
    pub duration: f64,
    /// The ids of the guards who are taken down, in order.
    pub takedowns: Vec<String>,
    /// How the route fares with detection meters and in fights. `None` if the level has neither, or if the route is
    /// not a valid plan.
    pub review: Option<Review>,
    /// Where the route comes nearest to being seen. `None` if its margin is unbounded, or if it is too long to measure.
    pub tightest: Option<Moment>,
    /// Whether the route stays in areas that no guard who is still up ever sees.
    pub margin_unbounded: bool,
    /// How dangerous the route is.
    pub risk: Risk,
    /// The route's steps.
    pub plan: Plan,
}

impl Route {
    pub(crate) fn new(level: &Level, name: String, plan: Plan, risk_meter: &mut RiskMeter<'_>) -> Self {
        let tightest = tightest(level, &plan);
        let may_be_noticed = World::of(level).rules().max_detection > Detection::Unseen;
        Self {
            name,
            duration: plan.duration() - plan.steps.first().map_or(0.0, |step| step.t),
            takedowns: plan.takedowns().map(Into::into).collect(),
            review: if may_be_noticed { review(level, &plan).ok() } else { None },
            margin_unbounded: matches!(tightest, Ok(None)),
            tightest: tightest.ok().flatten(),
            risk: risk_meter.measure(&plan),
            plan,
        }
    }

    /// Whether the player was found to be seen on this route. If so, [`Route::tightest`] is the first sighting.
    pub fn is_seen(&self) -> bool {
        self.tightest.as_ref().is_some_and(|moment| moment.margin == 0.0)
    }
}

/// Routes with their measures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RiskReport {
    /// The routes, in the order in which they were given.
    pub routes: Vec<Route>,
}

impl RiskReport {
    /// What `ghostrun risk --json` prints.
    pub fn to_json(&self) -> String {
        ghostrun_world::to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value.
    pub fn to_json_value(&self) -> Value {
        json!(self.routes)
    }
}

/// Measures `routes`, each of which is a name and a plan, without analysing the level. `on_route` is called after each.
pub fn measure_routes(level: &Level, routes: Vec<(String, Plan)>, on_route: &dyn Fn()) -> RiskReport {
    let world = World::of(level);
    let grid = Grid::new(world);
    let mut risk_meter = RiskMeter::new(world, &grid);
    let measure = |(name, plan)| {
        let route = Route::new(level, name, plan, &mut risk_meter);
        on_route();
        route
    };
    RiskReport { routes: routes.into_iter().map(measure).collect() }
}
