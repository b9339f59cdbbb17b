//! What the searches and the proofs of one solve have found out so far, kept where the caller can read it between
//! slices.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ghostrun_world::model::{Fact, World};
use ghostrun_world::senses::Subject;
use ghostrun_world::state::ResolvedAction;
use ghostrun_world::{Plan, Point};

use super::advance::{Advance, Aim, Rank};
use super::value::{ProvedBounds, Stuck};
use super::watchers::blockage;
use super::wording;
use crate::Options;
use crate::proof::Hint;

/// The farthest advance of any search, and the proved bounds.
#[derive(Default)]
pub struct Notes(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    advance: Option<Advance>,
    /// The rank of `advance`. It is `None` if no search made the advance.
    rank: Option<Rank>,
    /// The description of `advance`, without the bounds. It is made on request, because most solves never need it.
    described: Option<Stuck>,
    /// What `advance` suggests to the proof. It too is made on request.
    hint: Option<Hint>,
    bounds: ProvedBounds,
    /// Whether there is a plan, so that nothing more is worth noting.
    is_closed: bool,
}

impl Notes {
    /// Whether an advance of this `rank` would be kept.
    pub fn wants(&self, rank: Rank) -> bool {
        let contents = self.contents();
        !contents.is_closed && Some(rank) > contents.rank
    }

    /// Keeps `advance`, unless one of at least its `rank` is known. With no rank, it is kept only if it is the first.
    pub fn offer(&self, rank: Option<Rank>, advance: Advance) {
        let mut contents = self.contents();
        if contents.advance.is_none() || rank > contents.rank {
            (contents.rank, contents.advance, contents.described) = (rank, Some(advance), None);
            contents.hint = None;
        }
    }

    /// Whether no advance has been offered.
    pub fn is_blank(&self) -> bool {
        self.contents().advance.is_none()
    }

    /// Lets `change` record a bound that has been proved.
    pub fn change_bounds(&self, change: impl FnOnce(&mut ProvedBounds)) {
        change(&mut self.contents().bounds);
    }

    /// Records that there is a plan.
    pub fn close(&self) {
        self.contents().is_closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.contents().is_closed
    }

    /// Where the farthest advance is stuck, as a hint for the proof.
    pub fn hint(&self, world: &World) -> Hint {
        let Contents { advance, hint, .. } = &mut *self.contents();
        let Some(advance) = advance else { return Hint::default() };
        let hint = hint.get_or_insert_with(|| {
            let time = advance.steps.last().map_or(0.0, |step| step.t);
            let lowest = Subject::player(world.player().can_crouch());
            let blockage = blockage(world, advance, time, world.assumptions().clearance, lowest);
            let last = advance.steps.iter().rev().find_map(|step| {
                match ResolvedAction::of(world, step.action.as_ref()?, step.at.into()).ok()? {
                    ResolvedAction::Use(device) => Some(Fact::Used(device)),
                    action => action.victim().map(Fact::Down),
                }
            });
            Hint {
                guards: blockage.map_or(Vec::new(), |it| it.watchers),
                fact: if let Aim::Fact(next) = advance.aim { Some(next) } else { last },
            }
        });
        hint.clone()
    }

    /// All that is known, for a solve of `world` with these `options`.
    pub fn stuck(&self, world: &World, options: &Options) -> Stuck {
        let Contents { advance, described, bounds, .. } = &mut *self.contents();
        let described = described.get_or_insert_with(|| match advance {
            Some(advance) => describe(world, advance, options),
            None => describe(world, &Advance::none(world), options),
        });
        let sentence = wording::bounds_sentence(world, bounds, options);
        Stuck { bounds: ProvedBounds { sentence, ..bounds.clone() }, ..described.clone() }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn describe(world: &World, advance: &Advance, options: &Options) -> Stuck {
    let route = Plan::new(advance.steps.clone());
    let at: Point = route.steps.last().map_or(world.start().into(), |step| step.at);
    // Crouching is slow, so a guard who sees only an upright player may still be what is in the way.
    let stances =
        world.player().can_crouch().then_some(Subject::Crouched).into_iter().chain([Subject::Upright]);
    let leads_to_the_objective = advance.aim != Aim::Goal || advance.world_state.player.carrying.is_none();
    let blockage = stances
        .filter(|_| leads_to_the_objective)
        .find_map(|stance| blockage(world, advance, route.duration(), options.clearance, stance));
    let witness = advance.world_state.discoveries.first().map(|discovery| discovery.witness);
    let subject = match advance.aim {
        Aim::Fact(fact) => fact.down().or(fact.lured()),
        Aim::Goal | Aim::HideBody => None,
    };
    let mut guards = blockage.as_ref().map_or(Vec::new(), |blockage| blockage.watchers.clone());
    for guard in witness.into_iter().chain(subject) {
        if !guards.contains(&guard) {
            guards.push(guard);
        }
    }
    let mut stuck = Stuck {
        sentence: String::new(),
        at,
        t: route.duration(),
        achieved: wording::achievements(world, advance),
        objective: wording::objective(world, advance),
        passage: blockage.as_ref().map(|blockage| blockage.at.into()),
        guards: guards.into_iter().map(|guard| world.sensors().name(guard).into()).collect(),
        bounds: ProvedBounds::default(),
        route,
    };
    stuck.sentence = wording::sentence(world, advance, &stuck, blockage.as_ref());
    stuck
}
