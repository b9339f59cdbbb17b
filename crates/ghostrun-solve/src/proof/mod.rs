//! Proofs that a level has no plan.
//!
//! The input is a compiled level. The output is a [`Proof`], or nothing if none was found. A proof means that no plan
//! at all passes the verifier, in continuous space and time. It comes with a certificate, which the separate crate
//! `ghostrun-certificate` can check. `docs/design/proofs.md` has the whole argument, and what is not proved.
//!
//! # The idea
//!
//! The method is reachability analysis by over-approximation, as in abstract interpretation (Patrick Cousot and
//! Radhia Cousot, 1977). A *flood* spreads from the start, through space and time, to wherever the player might be
//! without being caught. Each simplification can only add to what he may do, so the flood covers every valid plan.
//!
//! - If the flood stops without finishing the level, there is no valid plan. Its states are the certificate.
//! - If it finishes, that shows nothing, because it may have used a freedom that the real player lacks. Its route
//!   then shows which freedom to take away in the next attempt.
//!
//! **Whoever changes this module must keep one rule: every doubt, and every rounding, is settled in the player's
//! favour.** That is the opposite of the search, which settles them against him. The proof must also claim no more
//! than the checker can confirm, so each of its tolerances is a little wider than the checker's.
//!
//! # The modules, in the order in which to read them
//!
//! | Module | Its job |
//! |---|---|
//! | `abstraction`, `resolution` | Which guards and facts an attempt takes into account, and how small its cells are |
//! | `clock`, `routine`, `model` | The guards' motion in a finite span of time |
//! | `partition`, `barriers`, `cell_map` | The convex cells, and where the player can cross between them |
//! | `survey` | When the guards certainly sense all of a cell |
//! | `layer`, `actions`, `chances` | What the player may have done so far, and where he might do more |
//! | `front` | How soon he can get across a cell |
//! | `states`, `flood` | The fixed point of all that |
//! | `attempt`, `route` | Floods that assume more and more, and how their player gets through if he does |
//! | `suspects`, `refinement`, `agenda` | The choice of the next attempt |
//! | `simple_causes` | Levels that fail at the start or at the exits |
//! | `evidence`, `reasons`, `reachable_area` | The certificate, the words and the picture |

mod abstraction;
mod actions;
mod agenda;
mod attempt;
mod barriers;
mod cell_map;
mod chances;
mod clock;
mod evidence;
mod flood;
mod front;
mod layer;
mod model;
mod partition;
mod proved;
mod reachable_area;
mod reasons;
mod refinement;
mod resolution;
mod route;
mod routine;
mod simple_causes;
mod states;
mod survey;
mod suspects;
mod waypoint;

use ghostrun_certificate::format::Certificate;
use ghostrun_world::Level;
use ghostrun_world::model::World;

use crate::certificate::debug_check;
use crate::effort::{Effort, run_while};
use crate::tuning;
use abstraction::Abstraction;
use agenda::{Agenda, Candidate};
use attempt::Attempt;
use barriers::Barriers;
use cell_map::{Rigour, TooLarge};
use model::{Model, Purpose};
pub use proved::Proof;
pub use reachable_area::{guards_within_reach, reachable_ground};
use refinement::Failure;
pub(crate) use refinement::Hint;
use resolution::Resolution;
pub use simple_causes::is_optimal;

/// A proof that the level fails at its start or at its exits, if it has such a simple cause.
pub(crate) async fn by_simple_cause(world: &World) -> Option<Proof> {
    if let Some(guard) = simple_causes::guard_who_sees_the_start(world) {
        let certificate =
            Certificate { start_seen_by: Some(world.sensors().name(guard).into()), ..evidence::blank() };
        let reason = format!("{} sees the start at t = 0", world.sensors().describe(guard));
        return Some(Proof { reason, certificate: certificate.into(), abstraction: Abstraction::default() });
    }
    let (reason, guard) = simple_causes::closed_exit(world)?;
    let effort = &mut Effort::new(world);
    let barriers = Barriers::new(world, effort).await;
    let abstraction = Abstraction { watchers: guard.into_iter().collect(), ..Abstraction::default() };
    let work_limit = effort.spent() + tuning::PROOF_WORK_AT_THE_EXITS;
    for share in tuning::PROOF_RESOLUTIONS_AT_THE_EXITS {
        let model = Model::new(
            world,
            &abstraction,
            Purpose::ProofAtTheExits,
            Resolution::uniform(share * world.bounds().size().length()),
        )?;
        let mut attempt = Attempt::new(&model, &barriers, work_limit);
        if let Ok(flood) = attempt.settle(Rigour::Certain, effort).await.ok()? {
            let certificate = evidence::certificate(&model, &attempt.cells, &flood).into();
            return Some(Proof { reason, certificate, abstraction });
        }
    }
    None
}

/// The searches that run beside a proof, if any do.
pub(crate) trait Partner {
    /// Where the searches are stuck.
    fn hint(&self) -> Hint {
        Hint::default()
    }

    /// Tells whether the attempt that now begins is likely to succeed, and so deserves most of the work.
    fn expect_a_proof(&self, _is_likely: bool) {}
}

impl Partner for () {}

/// Makes attempt after attempt until a flood misses the goal. Returns `None` if there is nothing left to try.
pub(crate) async fn by_reachability(world: &World, partner: &impl Partner) -> Option<Proof> {
    let effort = &mut Effort::new(world);
    let barriers = Barriers::new(world, effort).await;
    let (mut agenda, mut hint) = (Agenda::default(), Hint::default());
    agenda.add_new(refinement::first(world));
    loop {
        if std::mem::replace(&mut hint, partner.hint()) != hint {
            agenda.take_hint(refinement::hinted(world, &hint));
        }
        let mut candidate = agenda.next()?;
        partner.expect_a_proof(candidate.near_misses >= tuning::PROOF_NEAR_MISSES_FOR_PRIORITY);
        let resolution = candidate.resolution.clone();
        effort.spend_and_yield(20 * (1 + candidate.abstraction.watchers.count())).await;
        let Some(model) = Model::new(world, &candidate.abstraction, Purpose::Proof, resolution) else {
            continue;
        };
        // An attempt that takes far longer than was expected must not hold up the others.
        let started = effort.spent();
        let allowance = (tuning::PROOF_OVERRUN * candidate.work).max(started as f64 / 2.0) as u64;
        let mut attempt = Attempt::new(&model, &barriers, started + allowance);
        let settled = attempt.run(effort).await;
        let work = effort.spent() - started;
        candidate.work = (work as f64).max(tuning::PROOF_MIN_WORK);
        agenda.charge(&candidate, work as f64);
        match settled {
            Ok(Ok(flood)) => {
                let reason = reasons::reason(&model, &barriers, &attempt.cells, &flood);
                let certificate = evidence::certificate(&model, &attempt.cells, &flood).into();
                return Some(Proof { reason, certificate, abstraction: candidate.abstraction });
            }
            Ok(Err(mut found)) => {
                found.forget_other_errands(&model);
                let ends_near_misses = candidate.near_misses > 0 && found.rigour == Rigour::Likely;
                agenda.judge(&mut candidate, found.rigour == Rigour::Certain);
                let failure = Failure { candidate, model: &model, found: &found, ends_near_misses };
                if !failure.is_outdone() {
                    agenda.add_again(failure.finer(attempt.cells.is_refinable));
                    agenda.add_new(failure.wider(effort).await);
                }
            }
            Err(TooLarge) => {
                agenda.add_again(
                    (work > allowance).then(|| Candidate { work: 2.0 * candidate.work, ..candidate }),
                );
            }
        }
    }
}

/// Looks for a proof, with no search beside it. `keep_going` is asked before each slice of work.
pub fn prove(level: &Level, keep_going: impl FnMut() -> bool) -> Option<Proof> {
    let world = World::of(level);
    let task = async {
        match by_simple_cause(world).await {
            None => by_reachability(world, &()).await,
            proof => proof,
        }
    };
    run_while(task, keep_going)?.inspect(|proof| debug_check(level, &proof.certificate))
}
