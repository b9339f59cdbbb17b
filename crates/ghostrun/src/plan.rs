//! Plans, and their exact verification.
//!
//! A [`Plan`] is a list of timed steps, between which the player moves in a straight line at a steady speed. The
//! verifier follows a plan in continuous time, so it never passes one that is noticed, however briefly.
//!
//! ```
//! use ghostrun::level::{Level, LevelDef};
//! use ghostrun::plan::{Plan, PlanStep, Verification, VerifyOptions, verify};
//!
//! let level = Level::new(LevelDef::new([0.0, 0.0, 10.0, 10.0], [1.0, 1.0], [9.0, 1.0]))?;
//! let stroll = Plan::new(vec![PlanStep::new(0.0, [1.0, 1.0]), PlanStep::new(60.0, [9.0, 1.0])]);
//! verify(&level, &stroll)?;
//!
//! let dash = Plan::new(vec![PlanStep::new(0.0, [1.0, 1.0]), PlanStep::new(0.01, [9.0, 1.0])]);
//! let verification = Verification::of(&level, &dash, &VerifyOptions::default())?;
//! assert_eq!(verification.to_json_value()["verdict"], "invalid");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! [`verify`], [`review`] and [`review_within`] return the plan's first [`Fault`]. A fault of the kind
//! [`FaultKind::Undecided`] does not say that the plan is invalid, only that verifying it would take too long.
//! [`Plan::from_json`] returns an [`InputError`] for a malformed file.

use std::time::Duration;

use ghostrun_solve::{Options, with_safety_margins};
pub use ghostrun_world::verify::{Fault, FaultKind, Review, review, review_within, verify};
pub use ghostrun_world::{Action, Detection, Plan, PlanStep};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::doubt::Doubt;
use crate::level::{Bodies, InputError, Level};
use crate::options::values;
use crate::text;

/// The options of a [`Verification`], and of [`verify_certificate`](crate::certificate::verify_certificate).
///
/// In JSON each key has its field's name and may be left out, and `budget` is a number of seconds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Stop after this long on a plan, as unknown.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "SECONDS", default_value = values::format_seconds(Self::default().budget))
    )]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_seconds, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::deserialize_seconds")]
    pub budget: Duration,
    /// What becomes of bodies, in place of the level's own rule.
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODE"))]
    pub bodies: Option<Bodies>,
    /// Count only a plan that keeps off any spot that a guard sees within this long before or after.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", default_value_t = 0.0))]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_non_negative, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::deserialize_non_negative")]
    pub min_margin: f64,
    /// Count only a plan that keeps this much farther from obstacles, the bounds and all that guards see.
    #[cfg_attr(feature = "clap", arg(long, value_name = "LENGTH", default_value_t = 0.0))]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_non_negative, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::deserialize_non_negative")]
    pub clearance: f64,
}

impl VerifyOptions {
    /// The options that change what is verified, as flags of the command, such as `--bodies anywhere --clearance 0.5`.
    /// The text is empty for the level's own rules.
    pub fn flags(&self) -> String {
        let bodies = self.bodies.and_then(|rule| Some(format!("--bodies {}", json!(rule).as_str()?)));
        let amounts = [("--min-margin", self.min_margin), ("--clearance", self.clearance)];
        let amounts = amounts.map(|(flag, amount)| (amount > 0.0).then(|| format!("{flag} {amount}")));
        Vec::from_iter([bodies].into_iter().chain(amounts).flatten()).join(" ")
    }

    /// Compiles `level` under these options.
    pub(crate) fn apply_to(&self, level: &Level) -> Result<Level, InputError> {
        let margins = Options::default().with_min_margin(self.min_margin).with_clearance(self.clearance);
        with_safety_margins(level.with_bodies(self.bodies)?, &margins).map_err(|_| {
            InputError::new(
                "the clearance leaves no room at the start or at the end of a passage",
                "ask for less clearance",
            )
        })
    }
}

impl From<&Options> for VerifyOptions {
    /// The options that verify the plan or the certificate of a search with these `options`.
    fn from(options: &Options) -> Self {
        let &Options { bodies, min_margin, clearance, .. } = options;
        Self { bodies, min_margin, clearance, ..Self::default() }
    }
}

impl Default for VerifyOptions {
    /// Under the level's own rules, within 30 seconds.
    fn default() -> Self {
        Self { budget: values::DEFAULT_BUDGET, bodies: None, min_margin: 0.0, clearance: 0.0 }
    }
}

/// What the verifier says of a plan, in the form that `ghostrun verify` reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// How a valid plan fares with the guards, or else the plan's first fault.
    pub result: Result<Review, Fault>,
    /// The reasons why the result may not hold in the game that the level was imported from.
    pub doubts: Vec<Doubt>,
}

impl Verification {
    /// Verifies `plan` against `level`.
    ///
    /// # Errors
    ///
    /// Fails if the level is not valid under the options. An invalid plan is not an error.
    pub fn of(level: &Level, plan: &Plan, options: &VerifyOptions) -> Result<Self, InputError> {
        let level = options.apply_to(level)?;
        Ok(Self { result: review_within(&level, plan, options.budget), doubts: level.doubts() })
    }

    /// What `ghostrun verify --json` prints.
    pub fn to_json(&self) -> String {
        text::to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value, to which a caller can add keys of its own.
    pub fn to_json_value(&self) -> Value {
        let verdict = match &self.result {
            Ok(_) => "valid",
            Err(fault) if fault.kind == FaultKind::Undecided => "unknown",
            Err(_) => "invalid",
        };
        let mut json =
            json!({"verdict": verdict, "valid": self.result.is_ok(), "fault": self.result.as_ref().err()});
        if let Value::Object(review) = json!(self.result.as_ref().ok()) {
            for (key, value) in review {
                json[key] = value;
            }
        }
        json["doubts"] = json!(self.doubts);
        json
    }
}
