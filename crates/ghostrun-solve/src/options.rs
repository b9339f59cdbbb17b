use std::time::Duration;

/// What to look for, and for how long.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// What makes one plan better than another.
    pub objective: Objective,
    /// The search stops after this much time, with the best that it has. A search that ends sooner gives
    /// the same plan whatever the budget.
    pub budget: Duration,
}

impl Options {
    /// The same options with another objective.
    #[must_use]
    pub fn with_objective(self, objective: Objective) -> Self {
        Self { objective, ..self }
    }

    /// The same options with another budget.
    #[must_use]
    pub fn with_budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }
}

impl Default for Options {
    /// Any plan, within 30 seconds.
    fn default() -> Self {
        Self { objective: Objective::Any, budget: Duration::from_secs(30) }
    }
}

/// What makes one plan better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The first natural plan that is found.
    #[default]
    Any,
    /// The earliest finish.
    Fastest,
    /// The least number of take-downs.
    FewestTakedowns,
}
