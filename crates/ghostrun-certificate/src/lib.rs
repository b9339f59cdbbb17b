//! Checks a certificate that a stealth level has no plan.
//!
//! This crate is internal to ghostrun. Depend on the `ghostrun` crate, which re-exports the stable part of it.
//!
//! A SAT solver that finds no solution writes a proof, and a small, separate program checks it. This is that program
//! for ghostrun. It uses no other crate of ghostrun, and has its own reading of a level, its own patrols and its own
//! sight. It does no search: it makes one pass over the certificate.
//!
//! # What a certificate says
//!
//! It lists *states*: locations, with times at which the player might be there. The checker confirms three things.
//!
//! 1. The start is among the states.
//! 2. From each state, every move and every act leads to a listed state, or to where the player is certainly caught.
//! 3. From no state can the player finish.
//!
//! So the states are an *inductive invariant*, and no plan exists. Where the player is certainly caught comes from the
//! certificate's *claims*, such as "this guard sees all of this cell from 3 s to 5 s". Each is checked first.
//!
//! # How to read the source
//!
//! | Module | Its job |
//! |---|---|
//! | [`mod@format`] | The certificate |
//! | `level`, `geometry` | The level file, and plain geometry |
//! | `terrain`, `patrol`, `guard` | The rules: obstacles, where a guard is, and what he senses |
//! | `sight`, `reach` | Whether a guard certainly senses an area, and whether the player certainly cannot reach a thing |
//! | `cells`, `claims` | The cells that the cuts make, and the check of each claim |
//! | `clock` | When the claims hold by a layer's clock |
//! | `layer`, `acts` | What is certain about the player's past, and how each act changes it |
//! | `front`, `closure` | How soon the player gets across a cell, and the three checks above |
//!
//! # Rounding
//!
//! Every result is rounded outwards, in the player's favour. A pose is a ball that holds the true pose, a span in which
//! he is caught is shrunk, and a distance that he must cover is shortened, each by far more than the arithmetic can
//! err. Let ε be the rules' tolerance, 10⁻⁸ of the level's diagonal. The rules close a gap that is narrower than ε,
//! and the verifier refuses a player who is within ε/6 of a cone. So the checker grows cones by ε/8 and obstacles by
//! ε/100, which lets it close the seam between two things that touch.

mod acts;
mod cells;
mod claims;
mod clock;
mod closure;
pub mod format;
mod front;
mod geometry;
mod guard;
mod layer;
mod level;
mod patrol;
mod reach;
mod sight;
mod terrain;

use format::Certificate;
pub use level::{Conditions, Router};

/// Checks that `certificate` shows `level` to have no plan that meets `conditions`.
///
/// `level` is a level file that ghostrun accepts. A key that the checker does not know is refused, since it might be a
/// rule that helps the player.
///
/// # Errors
///
/// Returns the first thing that the certificate fails to show, as a phrase.
pub fn check(
    level: serde_json::Value,
    conditions: Conditions<'_>,
    certificate: &Certificate,
) -> Result<(), String> {
    if certificate.version != format::VERSION {
        return Err(format!(
            "it has version {}, and this checker reads version {}",
            certificate.version,
            format::VERSION
        ));
    }
    let level = level::Level::read(level, conditions)?;
    let terrain = terrain::Terrain::new(&level);
    let world = guard::World::new(&level, &terrain, conditions)?;
    match &certificate.start_seen_by {
        Some(guard) => claims::check_start_is_seen(&world, guard),
        None => closure::check(&world, certificate),
    }
}
