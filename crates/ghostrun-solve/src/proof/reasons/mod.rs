//! Puts the result of a proof into words for the user.
//!
//! The words come from the settled flood, with no further search. They start from the objective that the flood
//! missed, name what lies between it and the ground that was reached, and then say why that cannot be removed.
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
//! | `guards` | Why a guard cannot be removed |
//! | `words` | Names and lists |

mod case;
mod crossing;
mod frontier;
mod guards;
mod objectives;
mod ways;
mod words;

use super::barriers::Barriers;
use super::cell_map::CellMap;
use super::flood::Flood;
use super::model::Model;
use case::Case;
pub use words::describe_requirement;

/// Why `flood`, which has settled, does not finish the level. It is one or two sentences, with no capital at the start
/// and no full stop at the end.
pub fn reason<'a, 'w>(
    model: &'a Model<'w>,
    barriers: &'a Barriers<'w>,
    cells: &'a CellMap<'a, 'w>,
    flood: &'a Flood<'a, 'w>,
) -> String {
    words::sentences(&Case::new(model, barriers, cells, flood).why_unfinished())
}
