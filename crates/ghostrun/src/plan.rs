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

pub use ghostrun_world::verify::{Fault, FaultKind, Review, review, review_within, verify};
pub use ghostrun_world::{Action, Detection, Plan, PlanStep};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::doubt::Doubt;
use crate::level::{Bodies, InputError, Level};
use crate::options::values;
use crate::text;

/// The options of a [`Verification`].
///
/// In JSON each key has its field's name and may be left out, and `budget` is a number of seconds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Stop after this long, as unknown.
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
}

impl Default for VerifyOptions {
    /// Under the level's own rules, within 30 seconds.
    fn default() -> Self {
        Self { budget: values::DEFAULT_BUDGET, bodies: None }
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
    /// Fails if the level is not valid under the options' rule for bodies. An invalid plan is not an error.
    pub fn of(level: &Level, plan: &Plan, options: &VerifyOptions) -> Result<Self, InputError> {
        let level = level.with_bodies(options.bodies)?;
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
