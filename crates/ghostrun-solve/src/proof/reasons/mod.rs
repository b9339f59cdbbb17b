//! Puts the result of a proof into words for the user.
//!
//! The words come from the settled flood, with one short check that a time limit is really to blame. They start from
//! the objective that the flood missed, name what lies between it and the ground that was reached, and then say why
//! that cannot be removed.
//!
//! A flood covers more than the real player can do. So a sentence may say that he cannot do something, but never that
//! he can.
//!
//! | Module | Its job |
//! |---|---|
//! | `case` | What the flood reached, in each layer |
//! | `frontier` | The doors and the guards between that ground and a destination |
//! | `crossing` | How long it takes to cross a guard's view, and how long he looks away |
//! | `objectives` | Which objective fails, and the chain of keys and switches behind it |
//! | `ways` | Why no way leads to a destination |
//! | `senses` | The optional rules by which guards close a way |
//! | `guards` | Why a guard cannot be removed |
//! | `words` | Names and lists |

mod case;
mod crossing;
mod frontier;
mod guards;
mod objectives;
mod senses;
mod ways;
mod words;

use super::abstraction::Abstraction;
use super::attempt::Attempt;
use super::barriers::Barriers;
use super::cell_map::{CellMap, Rigour};
use super::flood::Flood;
use super::model::{Model, Purpose};
use crate::effort::{Effort, run_to_the_end};
use crate::tuning;
use case::Case;
use frontier::Destination;
use words::Clauses;
pub use words::{describe_requirement, why_immune};

/// Why `flood`, which has settled, does not finish the level. It is one or two sentences, with no capital at the start
/// and no full stop at the end.
pub fn reason<'a, 'w>(
    model: &'a Model<'w>,
    barriers: &'a Barriers<'w>,
    cells: &'a CellMap<'a, 'w>,
    flood: &'a Flood<'a, 'w>,
) -> String {
    let clauses = despite_any_time(model, barriers);
    words::sentences(&clauses.unwrap_or_else(|| Case::new(model, barriers, cells, flood).why_unfinished()))
}

/// Why a level with a time limit cannot be finished however long the player takes, if a short flood shows that.
///
/// A proof drops a player who is late, so it may never find out that the way ahead of him is shut for good.
fn despite_any_time<'w>(model: &Model<'w>, barriers: &Barriers<'w>) -> Option<Clauses> {
    let world = model.world;
    world.rules().time_limit?;
    let timeless = Abstraction { watchers: model.abstraction.watchers.clone(), ..Abstraction::default() };
    let mut abstractions = vec![timeless.clone(), timeless.tracking(model.abstraction.tracked.iter())];
    abstractions.dedup();
    abstractions.iter().find_map(|abstraction| {
        let model = Model::new(world, abstraction, Purpose::Ground, model.resolution.clone())?;
        let mut attempt = Attempt::new(&model, barriers, tuning::PROOF_MIN_WORK as u64);
        let flood = run_to_the_end(attempt.settle(Rigour::Certain, &mut Effort::new(world))).ok()?.ok()?;
        let mut case = Case::new(&model, barriers, &attempt.cells, &flood);
        let ground = case.ground_with(&Vec::from_iter(world.required_facts()));
        let may_finish = case.cells_at(Destination::Exit).iter().any(|cell| ground.contains_key(cell));
        (!may_finish).then(|| case.why_unfinished())
    })
}
