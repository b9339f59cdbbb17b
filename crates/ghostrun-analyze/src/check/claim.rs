//! What all the claims of a level's intent have in common: how one is tested, and what a test comes to.

use ghostrun_world::Level;
use ghostrun_world::text::listed;
use serde::Serialize;

use crate::every_draw::EveryDraw;
use crate::inquiry::Inquiry;
use crate::random_patrols::SAMPLED_SEEDS;

/// Whether a claim holds. A claim passes or fails only by a verified plan, an exact sighting or a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The claim is proved true.
    Passed,
    /// The claim is proved false.
    Failed,
    /// The claim was not settled. It does not count as passed.
    Undecided,
}

/// The result of testing one claim.
pub struct Finding {
    pub status: Status,
    /// What was found, as a clause that starts in lower case.
    pub message: String,
}

impl Finding {
    pub fn passed(message: impl Into<String>) -> Self {
        Self { status: Status::Passed, message: message.into() }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self { status: Status::Failed, message: message.into() }
    }

    pub fn undecided(message: impl Into<String>) -> Self {
        Self { status: Status::Undecided, message: message.into() }
    }

    /// The failure of a claim that a place is never seen. There is a clause in `sightings` for each guard who sees it,
    /// and `undecided` names the guards who may.
    pub fn seen(mut sightings: Vec<String>, undecided: Vec<String>) -> Self {
        sightings.extend((!undecided.is_empty()).then(|| format!("{} may too", listed(undecided))));
        Self::failed(sightings.join("; "))
    }
}

/// One statement of a level's intent.
pub trait Claim {
    /// Tests the claim with the level's own `patrol_seed`. Each question that could settle the claim gets this much
    /// `work`, in slices.
    fn test(&self, level: &Level, work: f64, inquiry: &Inquiry<'_>) -> Finding;

    /// Whether the claim is proved for every draw of the random patrols. It is called only if [`Claim::test`] passed.
    fn holds_for_every_draw(&self, level: &Level, every_draw: &EveryDraw<'_>, inquiry: &Inquiry<'_>) -> bool;

    /// How many patrol seeds, counting up from 0, are searched for a draw with which the claim fails.
    fn seeds_to_search(&self) -> u32 {
        SAMPLED_SEEDS
    }

    /// Whether holding with all of those seeds is enough to pass, with no proof for the other draws.
    fn passes_on_a_sample(&self) -> bool {
        false
    }
}
