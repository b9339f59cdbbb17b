//! The options of a solve. The same struct is the library's argument, the JSON that the bindings take and, with
//! the `clap` feature, the command's flags. The first paragraph of each field's comment is the flag's help.

use std::time::Duration;

use ghostrun_world::Bodies;
use ghostrun_world::text::number;
use serde::Deserialize;

use crate::option_values as values;
use crate::rrt_options::{Approach, Sampling};

/// What to look for, and for how long.
///
/// In JSON each key has its field's name and may be left out, and `budget` is a number of seconds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// What becomes of bodies, in place of the level's own rule.
    ///
    /// The plan is then for the level that `Level::with_bodies` gives, so verify it against that level.
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODE", long_help = None))]
    pub bodies: Option<Bodies>,
    /// What makes one plan better than another.
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t = Self::default().objective))]
    pub objective: Objective,
    /// Keep off any spot that a guard sees within this long before or after.
    ///
    /// The unit is seconds, and the margin may be infinite. With a margin or a clearance, the verdict
    /// `Impossible` means that no plan has that much to spare.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "SECONDS", default_value_t = Self::default().min_margin)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = values::parse_non_negative, allow_negative_numbers = true, long_help = None)
    )]
    #[serde(deserialize_with = "values::deserialize_non_negative")]
    pub min_margin: f64,
    /// Keep this much farther from obstacles, the bounds and all that guards see.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "LENGTH", default_value_t = Self::default().clearance)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = values::parse_non_negative, allow_negative_numbers = true)
    )]
    #[serde(deserialize_with = "values::deserialize_non_negative")]
    pub clearance: f64,
    /// Seeds a solver's random numbers. auto draws none, so its plan is always the same.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().seed))]
    pub seed: u64,
    /// Stop after this long on each level, with the best plan so far or else as unknown.
    ///
    /// A search that ends sooner gives the same plan whatever the budget.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "SECONDS", default_value = values::format_seconds(Self::default().budget))
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = values::parse_seconds, allow_negative_numbers = true, long_help = None)
    )]
    #[serde(deserialize_with = "values::deserialize_seconds")]
    pub budget: Duration,
    /// How to search. In JSON it is a [`SolverName`]. It is not one flag: a command line builds it with
    /// [`SolverName::with_settings`], from a name and the flags of [`Sampling`].
    #[cfg_attr(feature = "clap", arg(skip))]
    pub solver: Solver,
}

impl Options {
    /// The first words of a claim, such as "with a margin of 2, ". They tell the user that the claim is about the
    /// stricter level. The string is empty if the options ask for no margin and no clearance.
    pub(crate) fn conditions(&self) -> String {
        let wanted = [("margin", self.min_margin), ("clearance", self.clearance)]
            .into_iter()
            .filter(|&(_, amount)| amount > 0.0);
        let wanted: Vec<_> = wanted.map(|(what, amount)| format!("a {what} of {}", number(amount))).collect();
        if wanted.is_empty() { String::new() } else { format!("with {}, ", wanted.join(" and ")) }
    }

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

    /// The same options with another minimum margin.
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
            bodies: None,
            objective: Objective::Any,
            budget: values::DEFAULT_BUDGET,
            solver: Solver::Auto,
            seed: 0,
            min_margin: 0.0,
            clearance: 0.0,
        }
    }
}

/// What makes one plan better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Objective {
    /// The first natural plan that is found.
    #[default]
    #[cfg_attr(feature = "clap", value(help = None))]
    Any,
    /// The earliest finish.
    #[cfg_attr(feature = "clap", value(help = None))]
    Fastest,
    /// The least number of take-downs.
    #[cfg_attr(feature = "clap", value(help = None))]
    #[serde(alias = "fewest_takedowns")]
    FewestTakedowns,
}

/// How to search.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "SolverName")]
#[non_exhaustive]
pub enum Solver {
    /// The main solver, which is by far the fastest and can prove a level impossible.
    #[default]
    Auto,
    /// A rapidly-exploring random tree (RRT). Its routes vary with the seed, and when it finds none the verdict
    /// is unknown.
    Sampling(Sampling),
}

/// A [`Solver`] as a flag or JSON names it, such as `rrt-bias`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SolverName {
    /// The main solver.
    #[default]
    #[cfg_attr(feature = "clap", value(help = None))]
    Auto,
    /// A random tree with [`Approach::Naive`].
    #[cfg_attr(feature = "clap", value(help = None))]
    RrtNaive,
    /// A random tree with [`Approach::Bias`].
    #[cfg_attr(feature = "clap", value(help = None))]
    RrtBias,
    /// A random tree with [`Approach::Prediction`].
    #[cfg_attr(feature = "clap", value(help = None))]
    RrtPrediction,
    /// A random tree with [`Approach::Correction`].
    #[cfg_attr(feature = "clap", value(help = None))]
    RrtCorrection,
}

impl SolverName {
    /// How the named random tree approaches a guard, or `None` for the main solver.
    pub fn approach(self) -> Option<Approach> {
        match self {
            Self::Auto => None,
            Self::RrtNaive => Some(Approach::Naive),
            Self::RrtBias => Some(Approach::Bias),
            Self::RrtPrediction => Some(Approach::Prediction),
            Self::RrtCorrection => Some(Approach::Correction),
        }
    }

    /// The named solver. A random tree takes everything but its approach from `settings`, and the main solver
    /// ignores them.
    pub fn with_settings(self, settings: &Sampling) -> Solver {
        self.approach()
            .map_or(Solver::Auto, |approach| Solver::Sampling(Sampling { approach, ..settings.clone() }))
    }
}

impl From<SolverName> for Solver {
    /// The named solver with its default settings.
    fn from(name: SolverName) -> Self {
        name.with_settings(&Sampling::default())
    }
}
