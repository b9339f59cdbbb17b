//! Levels that are built around a known plan, so that they are solvable by construction.
//!
//! [`level`] makes large mazes with the basic rules, whose plans have room to spare. [`planted`] makes small levels
//! with the optional rules, whose plans only just pass.

mod draft;
mod guards;
mod layout;
mod maze;
mod remedies;
mod tighten;

use ghostrun_world::{Level, Plan};

use draft::Draft;
pub use maze::level;

/// A small random level that may use any of the optional rules, and a plan that the verifier accepts for it.
///
/// The plan starts as a random walk. Obstacles, guards and rules are piled on for as long as it stays valid, and
/// then the level's numbers are tightened until it only just is. Every third seed puts things on a round grid, so
/// that exact coincidences occur.
pub fn planted(seed: u64) -> (Level, Plan) {
    let mut draft = Draft::new(seed);
    layout::choose_rules(&mut draft);
    layout::walk(&mut draft);
    // These two delay the rest of the plan, so they come before everything that depends on its timing.
    draft.repeat(0.5, 3, guards::add_victim);
    if draft.def.rules.combat.is_some() {
        draft.repeat(1.0, 3, guards::add_enemy);
    }
    draft.repeat(0.85, 3, layout::add_partition);
    draft.repeat(0.9, 6, layout::add_obstacle);
    draft.repeat(0.4, 4, layout::add_loot);
    draft.repeat(0.8, 3, remedies::add_obstruction);
    draft.repeat(0.9, 5, guards::add_bystander);
    draft.repeat(0.3, 2, layout::add_timed_laser);
    draft.repeat(0.15, 1, layout::add_exit);
    tighten::tighten(&mut draft);
    (Level::new(draft.def).unwrap(), draft.plan)
}
