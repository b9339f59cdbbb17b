//! The public account of an undecided level. Each field is a key of its JSON.

use ghostrun_world::{Plan, Point};
use serde::Serialize;

/// How far a search with no plan has got, what stopped it, and what has been proved.
///
/// Only [`bounds`](Self::bounds) is proved. The rest describes the search: a plan may still exist, even through the
/// [`passage`](Self::passage).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stuck {
    /// All but the bounds as one plain sentence, whose wording may change.
    pub sentence: String,
    /// The farthest place that the search has brought the player to. It is the start if nothing more is known.
    pub at: Point,
    /// The time in seconds at which the player arrives there.
    pub t: f64,
    /// What the player does on the way there, in order.
    pub achieved: Vec<Milestone>,
    /// What the search was trying to do next.
    pub objective: Milestone,
    /// A watched place on the way to the objective, which the search has not got past, if it knows one.
    pub passage: Option<Point>,
    /// The ids of the guards and lasers who watch the passage, the most watchful first. After them come a guard who
    /// would find a body, and the guard whom the objective is about.
    pub guards: Vec<String>,
    /// What has been proved about any plan that there may be.
    pub bounds: ProvedBounds,
    /// The steps from the start to [`at`](Self::at). They are not verified, and the player may be trapped at their end.
    pub route: Plan,
}

impl Stuck {
    /// The sentence, and then that of the bounds if any is proved.
    pub fn sentences(&self) -> Vec<String> {
        std::iter::once(&self.sentence).chain(&self.bounds.sentence).cloned().collect()
    }
}

/// Something that the player has done, or has yet to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Milestone {
    /// What kind of thing it is.
    pub kind: MilestoneKind,
    /// The id of the guard or the object that it is about. The goal has none.
    pub id: Option<String>,
    /// The milestone in words, such as `pick up item "diamond"`. The wording may change.
    pub description: String,
}

/// The kinds of [`Milestone`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MilestoneKind {
    /// Reaching the goal or another exit.
    Goal,
    /// Putting a guard or a laser out of action.
    Takedown,
    /// Using an object, such as an item, a door, a switch or a distraction.
    Use,
    /// Drawing a guard away with a noise.
    Lure,
    /// Carrying a guard's body to a hiding spot.
    HideBody,
}

/// Limits on any plan of an undecided level. Each comes from a finished proof that a stricter level is impossible.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProvedBounds {
    /// No plan has a margin of this many seconds. A plan that is glimpsed or that fights has no margin, so this does
    /// not rule one out.
    pub margin: Option<f64>,
    /// No plan finishes within this many seconds.
    pub time: Option<f64>,
    /// The bounds as one plain sentence, if there is any. The wording may change.
    pub sentence: Option<String>,
}
