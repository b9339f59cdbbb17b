use std::time::Duration;

use crate::Sampling;

/// What to look for, and for how long.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// What makes one plan better than another.
    pub objective: Objective,
    /// The search stops after this much time, with the best that it has. A search that ends sooner gives
    /// the same plan whatever the budget.
    pub budget: Duration,
    /// How to search.
    pub solver: Solver,
    /// Seeds a sampling search. The main solver draws no random numbers.
    pub seed: u64,
    /// The player keeps off any spot that a guard sees within this long before or after. It may be infinite.
    /// With this or a clearance, `Impossible` means that no plan has that much to spare.
    pub min_margin: f64,
    /// The player keeps this much farther from walls, fences, the bounds and all that guards see.
    pub clearance: f64,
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

    /// The same options with another solver.
    #[must_use]
    pub fn with_solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// The same options with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same options with another least margin.
    #[must_use]
    pub fn with_min_margin(self, min_margin: f64) -> Self {
        Self { min_margin, ..self }
    }

    /// The same options with another clearance.
    #[must_use]
    pub fn with_clearance(self, clearance: f64) -> Self {
        Self { clearance, ..self }
    }
}

impl Default for Options {
    /// Any plan, within 30 seconds.
    fn default() -> Self {
        Self {
            objective: Objective::Any,
            budget: Duration::from_secs(30),
            solver: Solver::Auto,
            seed: 0,
            min_margin: 0.0,
            clearance: 0.0,
        }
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

/// How to search.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Solver {
    /// The main solver, which is by far the fastest and can prove a level impossible.
    #[default]
    Auto,
    /// A random tree. Its routes vary with the seed, and when it finds none the verdict is unknown.
    Sampling(Sampling),
}
