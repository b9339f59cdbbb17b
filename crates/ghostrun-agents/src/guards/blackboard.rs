//! The state that the guards share, in the form in which a save holds it.

use ghostrun_world::ids::{IdVec, SensorId};
use ghostrun_world::model::{Lure, World};
use serde::{Deserialize, Serialize};

use super::agent::GuardAgent;
use super::bodies::Body;
use super::hearing::PendingSound;
use super::routine::Reaction;
use crate::hunt::Hunt;
use crate::{Event, EventKind, GuardId, GuardState};

/// All of the guards' state, apart from their crowd.
#[derive(Default, Serialize, Deserialize)]
pub struct Blackboard {
    /// The simulation's time, in seconds.
    pub now: f64,
    #[serde(rename = "minds")]
    pub agents: IdVec<SensorId, GuardAgent>,
    /// What the guards have done, until the game has been told.
    pub events: Vec<Event>,
    pub(super) hunts: Vec<Hunt>,
    /// The sounds that have not yet been tested against every guard, earliest first.
    pub(super) sounds: Vec<PendingSound>,
    /// The bodies that lie in the level. A carried body is not among them.
    pub(super) bodies: Vec<Body>,
    /// Every change that a lure has made to a routine, in order. A restore applies them again.
    #[serde(rename = "scripts")]
    pub(super) reactions: Vec<Reaction>,
    /// The lures that are not yet due, earliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) lures: Vec<Lure>,
    /// How many random number generators the hunts have made. It is part of the next one's seed.
    #[serde(rename = "draws")]
    pub(super) rng_count: u32,
    /// The index of the hunt that is updated first, so that a small budget reaches each hunt in turn.
    pub(super) first_hunt: usize,
    /// The work that has been done beyond the budget, which later ticks pay back.
    #[serde(rename = "debt")]
    pub(super) work_debt: u64,
}

impl Blackboard {
    /// Adds an event for the game.
    pub fn emit(&mut self, guard: SensorId, kind: EventKind) {
        self.events.push(Event { time: self.now, guard: GuardId(guard), kind });
    }

    /// Puts `guard` in `state`, and emits an event if that is a change.
    pub(super) fn set_state(&mut self, guard: SensorId, state: GuardState) {
        if std::mem::replace(&mut self.agents[guard].state, state) != state {
            self.agents[guard].state_since = self.now;
            self.emit(guard, EventKind::Became(state));
        }
    }

    /// Whether every id exists in `world`, no laser is off its routine, and every hunter is off his. Only a forged
    /// save fails this.
    pub fn is_consistent(&self, world: &World) -> bool {
        let is_off_routine = |guard| self.agents.get(guard).is_some_and(|agent| agent.off_routine.is_some());
        let is_in_world = |reaction: &Reaction| {
            world.sensors().get(reaction.guard).is_some() && reaction.cause.is_in(world)
        };
        self.agents.len() == world.sensors().len()
            && world.sensors().entries().all(|(id, sensor)| sensor.is_a_guard() || !is_off_routine(id))
            && self.hunts.iter().flat_map(|hunt| &hunt.members).all(|member| is_off_routine(member.guard))
            && self.reactions.iter().all(is_in_world)
            && self.lures.iter().all(|lure| lure.cause.is_in(world))
    }
}
