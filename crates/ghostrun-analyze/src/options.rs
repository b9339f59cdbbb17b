//! The options of an analysis and of a check. Each struct is the library's argument, the JSON that the bindings take
//! and, with the `clap` feature, the command's flags. The first paragraph of each field's comment is the flag's help.

use std::time::Duration;

use ghostrun_solve::option_values as values;
use ghostrun_world::Bodies;
use serde::Deserialize;

/// How much time and work an analysis may take.
///
/// In JSON each key has its field's name and may be left out, and `budget` is a number of seconds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalysisOptions {
    /// What becomes of bodies, in place of the level's own rule.
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODE"))]
    pub bodies: Option<Bodies>,
    /// Stop after about this long, with the answers so far.
    ///
    /// An analysis that ends sooner gives the same answers whatever the budget.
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
    /// Multiplies the work on each question, for closer figures and more proofs.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FACTOR", default_value_t = Self::default().effort))]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_positive, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::deserialize_non_negative")]
    pub effort: f64,
    /// Seeds the sample of different routes. No other answer depends on it, so it is not among these flags:
    /// a command that shows the routes adds its own.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub seed: u64,
}

impl Default for AnalysisOptions {
    /// Within 30 seconds, at an effort of 1.
    fn default() -> Self {
        Self { bodies: None, budget: values::DEFAULT_BUDGET, effort: 1.0, seed: 0 }
    }
}

/// How much time a check of a level's intent may take.
///
/// In JSON each key has its field's name and may be left out, and `budget` is a number of seconds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckOptions {
    /// A claim that is not settled in this long is undecided, and does not pass.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "SECONDS", default_value = values::format_seconds(Self::default().budget))
    )]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_seconds, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::deserialize_seconds")]
    pub budget: Duration,
}

impl Default for CheckOptions {
    /// Within 30 seconds for each claim.
    fn default() -> Self {
        Self { budget: values::DEFAULT_BUDGET }
    }
}
