//! What a level demands of a player, how hard it is, and whether it is as its author intends.
//!
//! This crate is internal to ghostrun and may change in any release. Depend on the `ghostrun` crate, which
//! re-exports the stable part of it.
//!
//! Nearly every answer here comes from one question to the solver: does an edited copy of the level have a plan? For
//! example, a guard must go down in every plan if the level has no plan once that guard cannot be taken down. An
//! answer is *proved* if it rests on a verified plan, or on the solver's proof that there is none.
//!
//! | Modules | Job |
//! |---|---|
//! | [`inquiry`], [`edits`] | Asking the solver within a budget, and the edits that the questions make |
//! | [`grid`], `sightlines` | How much each cell is watched (sampled), and whether a shape is ever seen (exact) |
//! | `shaft`, `standing_room` | Whether walls hide a whole area, and where in a shape the player can stand |
//! | [`route`], `timing`, `variety` | Measuring one route, and sampling many |
//! | `takedowns`, `fastest`, [`margin`], `hairline`, `play_styles`, `idle`, [`explain`] | One question each |
//! | `random_patrols`, `every_draw` | Random patrols: a sample of seeds, and proofs for all seeds |
//! | [`difficulty`], [`rating`] | One figure for how hard a level is, and a quick estimate of that figure |
//! | `analysis`, `report`, `findings` | The order of the questions, the result, and the result in sentences |
//! | [`check`], [`diff`] | Testing a level's intent, and comparing two analyses |

mod analysis;
pub mod check;
pub mod diff;
pub mod difficulty;
pub mod edits;
mod every_draw;
pub mod explain;
mod fastest;
mod findings;
pub mod grid;
mod hairline;
mod idle;
pub mod inquiry;
pub mod margin;
mod options;
mod play_styles;
mod random_patrols;
pub mod rating;
mod report;
pub mod route;
mod shaft;
mod sightlines;
mod standing_room;
mod takedowns;
mod timing;
mod variety;
mod wording;

pub use analysis::{analyze, analyze_telling, analyze_with, analyze_within};
pub use options::{AnalysisOptions, CheckOptions};
pub use play_styles::{PlayStyle, StyleResult};
pub use random_patrols::RandomPatrols;
pub use report::{Analysis, BestPlans, FloorMaps, Proved, RouteGroup};
pub use timing::{PlannedAction, actions};
