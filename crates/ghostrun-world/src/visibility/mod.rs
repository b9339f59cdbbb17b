//! What a guard sees, in continuous time. Everything that needs to know asks here.
//!
//! While a guard is on one leg and a point moves steadily, the times at which he sees it are those when
//! it is in his cone (`cone`), less those when an edge of a wall is in between (`shadow`). Further
//! `senses` are built from the same two.

mod caution;
mod certain;
mod disc;
mod loose;
mod outline;
mod plot;
mod query;
mod senses;
mod shadow;
mod slits;

pub use certain::surely_sees;
pub use outline::{unblocked, visible_outline};
pub use plot::{Plot, Share, Watch};
pub use query::{Track, VisibilityQuery};
pub use senses::SenseFilter;
