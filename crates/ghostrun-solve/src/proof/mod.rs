//! Proofs that a level has no plan.
//!
//! The input is a compiled level. The output is a [`Proof`], or nothing if none was found. A proof means that no plan
//! at all passes the verifier, in continuous space and time. `simple_causes` finds the obvious cases, such as a guard
//! who sees the start. The rest of this page is about the general method.
//!
//! # The idea
//!
//! The method is reachability analysis by over-approximation, as in abstract interpretation (Patrick Cousot and
//! Radhia Cousot, 1977, "Abstract Interpretation: A Unified Lattice Model for Static Analysis of Programs by
//! Construction or Approximation of Fixpoints"). A flood spreads from the start, through space and time, to wherever
//! the player might be without being seen. In a level with meters or fights, read "seen" as "noticed more than the
//! level allows". Each simplification below can only add to what he may do, so the flood covers every valid plan.
//!
//! - If the flood stops without reaching the goal, there is no valid plan.
//! - If it reaches the goal, that shows nothing, because it may have used a freedom that the real player lacks. The
//!   proof then tries again with smaller cells.
//!
//! **Whoever changes this module must keep one rule: every doubt, and every rounding, is settled in the player's
//! favour.** That is the opposite of the search, which settles them against him.
//!
//! A state of the flood is a convex cell together with one of its safe intervals. Here those are the spans of time in
//! which some of the cell *may* be unseen. Each state that has been reached holds a *front*, which bounds how soon
//! the player can be at each point of the cell.
//!
//! # Why the flood covers every plan
//!
//! Take any valid plan. The claim is that at every moment the player is in a state that the flood has reached, and no
//! farther ahead than that state's front allows. That is true at the start. Steps 1 to 6 show that it stays true as
//! he moves, and step 7 that it stays true as he acts. A plan ends within reach of an exit, so a flood that covers it
//! reaches the goal.
//!
//! ## 1. Cells (`partition`, `cell_map`)
//!
//! The floor is cut into convex cells, along walls, fences and screens. Inside a cell the player moves freely. He may
//! cross a border between two cells anywhere, except within his radius of an obstacle, or on a *tripwire*, such as a
//! ray that a sentry watches for ever. No valid plan crosses in those places. Borders are exact, so a seam between
//! touching walls stays shut, and the narrowest real gap stays open.
//!
//! ## 2. Safe intervals (`certain_sight`, `clock`)
//!
//! A cell is *shut* only while a single guard certainly senses all of it. Every corner must be inside his cone, by
//! more than ε and by more than the cone moves in that span of time. No wall or door may be on any line of sight to
//! the cell, and no cover may be within 3ε of it. All other times are the cell's safe intervals, so a cell that is
//! only half seen counts as safe. Therefore an unseen player is always in a safe interval of his cell.
//!
//! A door blocks sight here even when it is assumed to be open. So opening a door never shuts a cell, which step 7
//! relies on.
//!
//! ## 3. The player's own time (`clock`)
//!
//! The rules let each step of a plan exceed top speed by a distance of ε, and a plan has a limited number of steps.
//! The proof counts that gain as extra time: it gives the player his own time, in which each step lasts long enough
//! for him to keep to top speed. That time runs ahead of the guards' time by up to a known amount, the *lead*. A
//! place that is safe from a to b in the guards' time can hold him from a to b + lead in his own. So every safe
//! interval ends later by the lead, and so does the time limit.
//!
//! ## 4. Fronts (`front`)
//!
//! Let x be the player's position, v his top speed, and u any unit vector. Along any path, u·x − vt never grows,
//! because he cannot move in the direction u faster than v. For example, take u pointing east, and a player who
//! starts at x = 0 with v = 2. Then x − 2t ≤ 0 for ever, so he cannot be at x = 10 before t = 5.
//!
//! A front holds an upper bound on u·x − vt for each of a fan of directions. It passes to a neighbouring cell through
//! the part of their border that it can reach while both cells are safe. The new bounds are the greatest values at
//! any such crossing, so they hold for the real player too. Two fronts in one state are merged by taking the higher
//! bound in each direction, which covers the players of both.
//!
//! ## 5. Making the flood end (`flood`)
//!
//! A merge that raises the bounds by less than a small amount δ is ignored. That has the same effect as delaying the
//! player by δ. A path that leaves a state and comes back could have gone straight there instead, because the cell is
//! convex and stays safe in between. So a path needs to enter each state only once, and with at most N fronts he
//! loses at most Nδ. That amount is added to the lead. If the clock wraps round (step 6), he may pass the same states
//! again, so the amount is given back at each wrap. A flood that needs more than N fronts starts again with a larger
//! N and a smaller δ. A flood that takes too long gives up, and reports that everything is reachable.
//!
//! ## 6. Making time finite (`clock`)
//!
//! Patrols go on for ever, but the flood can cover only a finite span of time. A *clock* follows some of the guards
//! through time, and counts the others only where they never look away. Ignoring a guard only helps the player, so
//! every clock is sound, and it is enough that one succeeds.
//!
//! - One clock follows no guard.
//! - There is one clock for each guard's period, and one for their common period if that is short enough. It follows
//!   the guards whose periods divide its own, and those who come to rest. One period after their prefixes are over,
//!   its time *wraps round*, or goes back by that period. Those guards are then as they were a period earlier, but
//!   for rounding, so wrapping loses no plan.
//! - One clock runs straight on to the time limit. With no time limit, it follows only the guards who come to rest.
//!
//! ## 7. Actions (`actions`, `prover`)
//!
//! If the flood comes within reach of a guard, he is assumed to be down from the start, and the flood is run again. A
//! guard who is gone sooner can only help the player, so the new flood covers all that the old one did. The rest is
//! induction over the take-downs of a plan. The first flood covers the plan up to its first take-down, so that guard
//! is removed. The next flood then covers the plan up to its second take-down, and so on. The level is impossible if,
//! when no more guards can be removed, the goal is still out of reach or a fact that the level requires is still
//! missing.
//!
//! If the number of take-downs is limited, the proof branches, with one case for each guard who might be next. Every
//! plan belongs to one of the cases, so the level is impossible if every case fails.
//!
//! Doors, items and switches are treated in the same way. So is a lure, which removes every guard whom it could move.
//! If bodies must go in hiding spots, a guard is removed only if a hiding spot can be reached once he is gone,
//! because each body must be hidden before the next take-down. Apart from that, bodies are assumed to vanish, so no
//! guard ever finds one.
//!
//! For the other optional rules, the proof assumes the best case for the player. He is as safe as if he crouched, and
//! as fast as if he stood or carried a body, whichever is faster. A guard with a meter senses only what he would
//! notice at once. A passage takes no time. A guard who could be beaten in a fight is gone from the start, unless a
//! flood shows that the player never has a clear line to him. So is a guard who could hear a thrown noise.
//!
//! # Refinement
//!
//! Cells are cut only when the flood reaches them. A cell that is partly seen is halved until it is no larger than
//! the *resolution*. Each attempt that fails makes the resolution finer. Soundness does not depend on the resolution:
//! only the chance of finding a proof does.
//!
//! `docs/design/proofs.md` lists the impossible levels that this method cannot prove.

mod actions;
mod cell_map;
mod certain_sight;
mod clock;
mod flood;
mod front;
mod partition;
mod prover;
mod reachable_area;
mod reasons;
mod simple_causes;

use ghostrun_world::Level;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::World;

use crate::effort::run_while;
use crate::tuning;
use clock::max_slack_gain;
use prover::Prover;
pub use reachable_area::reachable_ground;
pub use simple_causes::{is_optimal, simple_cause};

/// Why a level has no plan.
#[derive(Clone, Debug)]
pub struct Proof {
    /// The reason, as a phrase for the user.
    pub reason: String,
    /// Convex polygons that contain every place that the player can reach unseen, if that was worked out.
    pub ground: Option<Vec<Vec<Vec2>>>,
    /// The guards whom the floods assumed to be down, if that was worked out. That includes those who might be lured,
    /// switched off or beaten. The player can take down no other and go on, although he may reach one whose body he
    /// cannot hide, or reach one too late to finish.
    pub within_reach: Option<IdSet<SensorId>>,
}

impl From<String> for Proof {
    fn from(reason: String) -> Self {
        Self { reason, ground: None, within_reach: None }
    }
}

/// Floods at ever finer resolutions until a flood misses the goal. Returns `None` if the proof grows too large, or if
/// a finer resolution would not help.
pub(crate) async fn by_reachability(world: &World) -> Option<Proof> {
    let mut prover = Prover::new(world).await;
    for attempt in 0..tuning::PROOF_MAX_ATTEMPTS {
        prover.cell_map.is_refinable = false;
        if let Some(proof) = prover
            .prove_at_resolution(
                tuning::PROOF_FIRST_RESOLUTION * tuning::PROOF_RESOLUTION_PER_ATTEMPT.powi(attempt),
            )
            .await
            .ok()?
        {
            return Some(proof);
        }
        // If no cell is left to divide, a finer resolution only shortens the lead. That gains little once the rules'
        // own slack is the larger part of the lead.
        if !prover.cell_map.is_refinable && prover.cell_map.resolution < max_slack_gain(world) {
            break;
        }
    }
    None
}

/// Looks for a proof, with no search beside it. `keep_going` is asked before each slice of work.
pub fn prove(level: &Level, keep_going: impl FnMut() -> bool) -> Option<Proof> {
    simple_cause(World::of(level))
        .map(Proof::from)
        .or_else(|| run_while(by_reachability(World::of(level)), keep_going)?)
}

/// For an impossible level, the guards whom the player might take down and go on, as in `Proof::within_reach`. It
/// makes one attempt, at `PROOF_PICTURE_RESOLUTION`. Returns `None` if that finds no proof while `keep_going`.
pub fn guards_within_reach(level: &Level, keep_going: impl FnMut() -> bool) -> Option<IdSet<SensorId>> {
    let task = async {
        Prover::new(World::of(level))
            .await
            .prove_at_resolution(tuning::PROOF_PICTURE_RESOLUTION)
            .await
            .ok()?
    };
    run_while(task, keep_going)??.within_reach
}
