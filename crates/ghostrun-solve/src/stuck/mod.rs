//! What a solve can tell a designer while it has neither a plan nor a proof.
//!
//! | Module | Its job |
//! |---|---|
//! | `advance` | One route that a search has made, and the measure by which routes of different searches are compared |
//! | `notes` | Keeps the farthest advance and the proved bounds, and makes a [`Stuck`] of them on request |
//! | `watchers` | Finds the guards who watch the way on from the end of the route |
//! | `survey` | Finds the blocked passage of a level in which no search can even start |
//! | `bounds` | Proves stricter versions of the level impossible, in a small share of the slices |
//! | `value` | The public types |
//! | `wording` | Puts it all into sentences |
//!
//! Only the bounds are proved. All the rest says what the searches did, and never what a player cannot do.

mod advance;
mod bounds;
mod notes;
mod survey;
#[cfg(test)]
mod tests;
mod value;
mod watchers;
mod wording;

use std::pin::pin;
use std::task::Poll;

use ghostrun_world::Level;
use ghostrun_world::model::World;

use crate::effort::{pause, run_slice};
use crate::tuning;
pub(crate) use advance::{Advance, Aim, Rank, Stage, way_down};
pub(crate) use notes::Notes;
pub use value::{Milestone, MilestoneKind, ProvedBounds, Stuck};

/// Runs `solver`. Once it has struggled for a while with no plan, a small share of the work goes to finding out more
/// about why, for `notes`. That work is added to the solver's slices, so the solver takes as many slices as it would
/// alone. If its result `is_undecided`, that work goes on for a moment longer.
pub(crate) async fn study_beside<T>(
    solver: impl Future<Output = T>,
    is_undecided: impl Fn(&T) -> bool,
    level: &Level,
    notes: &Notes,
) -> T {
    let mut solver = pin!(solver);
    let mut study = Some(Box::pin(async {
        if notes.is_blank() {
            survey::survey(World::of(level), notes).await;
        }
        bounds::prove(level, notes).await;
    }));
    // Runs one slice of the study, and returns whether there is more to do.
    let mut study_a_slice = || {
        study.take_if(|study| notes.is_closed() || run_slice(study.as_mut()).is_ready());
        study.is_some()
    };
    let mut slices = 0;
    let ending = loop {
        if let Poll::Ready(ending) = run_slice(solver.as_mut()) {
            break ending;
        }
        slices += 1;
        if slices >= tuning::SLICES_BEFORE_BOUNDS && slices.is_multiple_of(tuning::SLICES_PER_BOUND_SLICE) {
            study_a_slice();
        }
        pause().await;
    };
    if is_undecided(&ending) {
        for _ in 0..tuning::BOUND_SLICES_AFTER_THE_END {
            if !study_a_slice() {
                break;
            }
            pause().await;
        }
    }
    ending
}
