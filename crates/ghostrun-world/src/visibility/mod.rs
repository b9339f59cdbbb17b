//! When a sensor senses the player, in continuous time. Every part of ghostrun that needs to know asks here.
//!
//! # The two sides
//!
//! Floating-point geometry cannot decide a case that lies exactly on the outline of a cone or of a shadow. So each
//! test errs in one known direction, and the caller picks the side that keeps its own claim true.
//!
//! | Side | Entry points | Errs towards | Used for |
//! |---|---|---|---|
//! | Possibly seen | [`VisibilityQuery`] | "seen" | Plans: a route that is not even possibly seen is safe. |
//! | Certainly seen | [`ConvexArea`], [`certainly_sees`] | "not seen" | Proofs: no valid plan enters an area while it is certainly seen. |
//!
//! Neither side is the negation of the other. Between them lies a thin band in which no plan is accepted and
//! nothing is proved. ε, which sets the tolerances, is a hundred-millionth of the level's diagonal.
//!
//! # Why the continuous-time test is exact
//!
//! A test that samples time can miss a cone that sweeps over the player between two samples. This module takes no
//! samples. It cuts time wherever the player or the guard starts a new movement. Within one piece (a [`Track`] of
//! the player during a leg of the guard's routine) the player's position, the guard's eye and the guard's heading
//! are all linear in time. Each condition for being seen is then an inequality in one variable, and is solved for
//! the intervals in which it holds:
//!
//! - **Range** is a quadratic inequality. The **sides** of a cone that is not turning are linear ones.
//! - In the frame of a **turning** guard the player follows a curve whose second derivative has a known bound. That
//!   bounds how far the curve strays from its chord, so a chord that is outside the cone by more than that distance
//!   clears its whole interval. The rest is subdivided until the distance is under ε. See [`crate::senses::Cone`].
//! - A cone's **pivot** is a constant offset from the eye, so the player's position relative to it is linear too.
//! - An **edge** of a wall hides the player while the eye and the player are on opposite sides of it (linear) and
//!   its ends are on opposite sides of the sight line (quadratic). Nothing is assumed about how fast a shadow
//!   moves.
//! - A player with a **visible disc** is seen if the cone, with the shadows cut out of it, meets that disc. Time is
//!   bisected until each part is shown to be seen throughout, or unseen throughout.
//! - A **gap** between walls that is narrower than ε is closed with a tiny edge when the level is compiled.
//! - Over **many laps**, the parts of the track that the guard can never see are ruled out first, and laps are
//!   followed only on the rest. A wait needs only one lap of a guard whose routine repeats.
//!
//! The player is seen in the intervals when he is in the cone, minus those when he is in a shadow. Cones are grown
//! by a third of ε and times by their own rounding error, so every error falls on the side of "seen". A query that
//! would take too long fails with [`crate::work::WorkLimitExceeded`]; it never guesses "unseen".
//!
//! # Files
//!
//! | File | Job |
//! |---|---|
//! | `query` | [`VisibilityQuery`]: cuts a track into pieces, and has the fast path for a guard with one cone |
//! | `track`, `look` | The player's movement in one piece of time, alone and paired with the guard's |
//! | `shadow` | The intervals in which one edge blocks a sight line |
//! | `senses` | The general case: several cones, smell, hearing, beams, doors and darkness |
//! | `disc` | A player who is a disc and not a point |
//! | `margins`, `viewpoints` | A safety margin in time, and a clearance in space |
//! | `live` | Queries for a running game, where a guard's pose does not come from a timeline |
//! | `certain`, `convex_area` | The certainly-seen side, for a disc at one instant and for a convex area over time |
//! | `outline` | The visible part of a cone as a polygon, for drawing |

mod certain;
mod convex_area;
mod disc;
mod live;
mod look;
mod margins;
mod outline;
mod query;
mod senses;
mod shadow;
#[cfg(test)]
mod tests;
mod track;
mod viewpoints;

pub use certain::certainly_sees;
pub use convex_area::{AreaSightings, ConvexArea, Portion};
pub use outline::{unblocked, visible_outline};
pub use query::{SenseFilter, VisibilityQuery};
pub use track::Track;
