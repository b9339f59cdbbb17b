//! Finds a plan that beats a stealth level unseen, or proves that no plan exists.
//!
//! This crate is internal to ghostrun. Depend on the `ghostrun` crate, which re-exports the stable part of it.
//!
//! # The problem
//!
//! The input is a compiled level: walls, a start, a goal, and guards whose routines are known for all time. The
//! output is an [`Outcome`] with one of three verdicts.
//!
//! - **Solved**, with a plan: timed positions and actions, such as take-downs, that bring the player to the goal.
//! - **Impossible**, with the reason.
//! - **Unknown**, if the search found no plan and the proof did not rule one out. It comes with how far the search
//!   got.
//!
//! # How a level is solved
//!
//! The main solver is safe-interval path planning, or SIPP (Mike Phillips and Maxim Likhachev, 2011, "SIPP: Safe
//! Interval Path Planning for Dynamic Environments"). SIPP is A\* on a graph of places, in which a state is a place
//! together with one span of time in which no guard senses that place. Read the modules in this order. Each opens
//! with an overview.
//!
//! | Module | Its job |
//! |---|---|
//! | `roadmap` | Turns the floor into a graph of places and straight walks. |
//! | `safe_intervals` | Finds the spans of time in which each place is unseen. |
//! | `heuristic` | Decides what must be done on the way, and estimates the distance that remains. |
//! | `sipp` | Runs one search on one roadmap. |
//! | `smoothing` | Straightens the plan, and removes needless waits and actions. |
//! | `portfolio` | Runs the searches from the cheapest to the most thorough, and takes turns with the proof. |
//! | `proof` | Floods space and time with all that the player might do, to show that the goal is out of reach. |
//! | `stuck` | Says how far the searches of an undecided level got, and proves bounds on its plans. |
//! | `search` | Holds the public [`Search`], which runs the portfolio in slices and within a budget. |
//! | `tuning` | Holds every tuned number, and the presets that the portfolio gives to `sipp`. |
//!
//! `direct_route` is a quick first try that needs no roadmap. `rrt` is a separate family of solvers, based on random
//! trees, which a user can choose in place of the portfolio.
//!
//! # Why the answers are right
//!
//! The two definite verdicts rest on different code, which errs in opposite directions.
//!
//! - **A plan is right because it is verified.** The searches are full of guesses, and none of them is trusted. Every
//!   plan passes the exact verifier of `ghostrun-world` before it is published (see `best`). A bad guess can lose a
//!   plan or waste time, but it cannot give a wrong answer.
//! - **"Impossible" is right because the proof over-approximates.** The proof uses neither the roadmap nor the
//!   searches. Each of its simplifications gives the player more freedom than the rules do. If even that player
//!   cannot reach the goal, the real one cannot. A search that finds nothing is never taken as a proof. Each proof
//!   comes with a certificate, which `ghostrun-certificate` checks with no code of this crate.
//!
//! Every decision depends on counted work and never on the clock (see `effort`). So a solve that ends within its
//! budget gives the same plan on every machine.
//!
//! # Words and units
//!
//! - A **sensor** is a guard or a laser. Where the difference does not matter, this crate says "guard" for both.
//! - A guard's **routine** is a **prefix**, which happens once, and then a **cycle**, which repeats for ever. One
//!   pass of the cycle is a **lap**, and its duration is the **period**. Both parts are made of **legs**, such as one
//!   straight walk, one turn or one pause. A guard with no cycle **rests** after his prefix.
//! - A **sentry** is a guard who stays at his post and always watches some of the same area.
//! - The **goal** is any of the level's exits. Only `World::goal` means the main exit alone.
//! - A **device** is something that the player uses or sets off: a door, an item, a switch, a distraction, a
//!   **trigger** (an area that acts when he enters it) or a **passage** (such as a vent, which takes him to another
//!   place).
//! - A **lure** is a distraction or a thrown noise, which takes guards off their routines.
//! - A guard's **meter** fills while he senses the player, so that a brief sighting need not end the plan.
//!   `Detection` says how far a plan goes: the player is unseen, or is glimpsed with no meter full, or wins a fight.
//!   "Unseen" in this crate often stands for "noticed no more than the level allows".
//! - A **basic** level (`World::is_basic`) has no devices, meters, crouching, weapons, noisemakers, fights, extra
//!   exits or limits on take-downs. The player only walks, waits, takes guards down and drops their bodies.
//! - A **fact** is something that the player brings about, such as "this guard is down" or "this door is open".
//! - A **spacing** is the distance between neighbouring points of a roadmap's lattice. Most lengths are given in
//!   spacings, and most times as the time to walk some spacings, so that the solver behaves alike at every scale.
//! - **Work** is counted in units that each take some tens of nanoseconds.
//! - **ε** is the tolerance of the rules, `World::epsilon`. It is a hundred-millionth of the level's diagonal.
//!
//! Some words have one meaning in the search and another in the proof:
//!
//! | Word | In the search | In the proof |
//! |---|---|---|
//! | safe interval | A point is certainly unseen. | Some of a cell may be unseen. |
//! | slack | The distance that the player keeps from cones. | A tolerance in the player's favour. |
//! | cell | A square of the roadmap's lattice. | A convex piece of the floor. |
//! | resolution | A roadmap's spacing and slack. | The size down to which cells are halved. |
//! | flood | Dijkstra's algorithm, which finds the subgoals. | The spread of all that the player might reach. |

mod best;
mod certificate;
mod direct_route;
mod effort;
mod heuristic;
pub mod option_values;
mod options;
mod outcome;
mod portfolio;
mod proof;
mod roadmap;
mod rrt;
mod rrt_options;
mod safe_intervals;
mod search;
mod sentry;
mod sipp;
mod smoothing;
mod stuck;
mod timing;
mod tuning;
mod warnings;

pub use certificate::check_certificate;
pub use ghostrun_certificate::format::Certificate;
pub use options::{Objective, Options, Solver, SolverName};
pub use outcome::{Optimality, Outcome, Verdict};
pub use proof::{Proof, guards_within_reach, prove, reachable_ground};
pub use roadmap::natural_spacing;
pub use rrt::{Branch, Sampler, Spots, Try, unsupported};
pub use rrt_options::{Approach, HidingZones, Sampling};
pub use search::{
    Canceller, Search, proof_of, run_to_end, search_without_bounds, search_without_proof, solve,
    with_safety_margins, withdraw_proof,
};
pub use stuck::{Milestone, MilestoneKind, ProvedBounds, Stuck};
pub use warnings::warnings;
