//! The claim that every imported level makes: that it is the level which the game has.

use ghostrun_world::Doubt;
use ghostrun_world::text::{count, printable};

use super::{Check, Status};

/// The message holds at most this many doubts.
const MAX_QUOTED: usize = 3;

impl Check {
    /// The key of the claim that fails while a doubt about the level's import is open.
    pub const IMPORT: &str = "import";
}

/// The failed claim, if there are any `doubts`.
pub fn check(doubts: &[Doubt]) -> Option<Check> {
    let messages = doubts.iter().take(MAX_QUOTED).map(|doubt| printable(&doubt.message));
    let messages = Vec::from_iter(messages.chain((doubts.len() > MAX_QUOTED).then(|| "…".into())));
    (!doubts.is_empty()).then(|| Check {
        claim: Check::IMPORT.into(),
        title: Check::IMPORT.into(),
        status: Status::Failed,
        message: format!("the import has {}: {}", count(doubts.len(), "open doubt"), messages.join("; ")),
        elapsed_ms: 0.0,
        element: "meta".into(),
    })
}
