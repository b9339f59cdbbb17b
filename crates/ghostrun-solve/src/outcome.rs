//! The result of a solve.

use std::time::Duration;

use ghostrun_world::{Plan, Review};

use crate::proof::Proof;
use crate::stuck::Stuck;

/// The result of a search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether the level can be beaten.
    pub verdict: Verdict,
    /// The plan, if the level is solved. It has passed verification.
    pub plan: Option<Plan>,
    /// What the guards notice of the plan, if there is a plan.
    pub review: Option<Review>,
    /// Why there is no plan, if there is none.
    pub reason: Option<String>,
    /// How far the search got and what stopped it. It is given exactly when the verdict is unknown.
    pub stuck: Option<Stuck>,
    /// How good the plan is known to be, if the objective asked for a best one.
    pub optimality: Option<Optimality>,
    /// The time spent preparing the level, searching and verifying.
    pub elapsed: Duration,
}

/// Whether a level can be beaten unseen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A plan was found, and it passed verification.
    Solved,
    /// It is proved that no plan exists.
    Impossible,
    /// No plan was found, and none was ruled out.
    Unknown,
}

impl Verdict {
    /// `solved`, `impossible` or `unknown`, as JSON results spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Impossible => "impossible",
            Self::Unknown => "unknown",
        }
    }
}

/// How good a plan is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimality {
    /// No plan has fewer take-downs, or finishes more than 0.1% sooner, whichever was asked for. The time is compared
    /// with plans that keep to the top speed exactly, and gain nothing from the verifier's tolerance.
    Proved,
    /// The search found no better plan, but one may exist.
    BestFound,
}

/// Why a solver stopped. Plans are published separately, so this matters only if there is none.
pub(crate) enum Ending {
    Impossible(Proof),
    /// The level is undecided, for this reason.
    Unproved(String),
}
