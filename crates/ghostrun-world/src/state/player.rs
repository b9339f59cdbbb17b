//! The part of the world state that belongs to one player.

use std::sync::Arc;

use super::{Fight, Meters, Refusal};
use crate::geometry::Vec2;
use crate::ids::{NoisemakerId, SensorId, WeaponId};
use crate::model::{Detection, World};
use crate::patrol::TIME_ROUNDING;

/// What a plan changes about one player, apart from his position.
#[derive(Clone, Debug, Default)]
pub struct PlayerState {
    /// The guard whose body the player holds.
    pub carrying: Option<SensorId>,
    /// The action in progress, if the last one takes time.
    pub busy: Option<Busy>,
    /// How near each guard is to noticing this player.
    pub meters: Meters,
    /// The fight that the player is in.
    pub fight: Option<Box<Fight>>,
    /// It is `None` while it is empty, which keeps the state of a basic level cheap to copy.
    history: Option<Arc<PlayerHistory>>,
}

/// An action that takes time is in progress.
#[derive(Clone, Copy, Debug)]
pub struct Busy {
    /// The time at which the action ends.
    pub until: f64,
    /// Where the player then comes out, if he is in a passage. Otherwise he stands where he is.
    pub emerges_at: Option<Vec2>,
}

/// Something of which the player may have a limited number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Consumable {
    /// One shot of this weapon.
    Shot(WeaponId),
    /// One noisemaker of this kind.
    Noisemaker(NoisemakerId),
}

/// The parts of a player's state that seldom change, and that copies of the state therefore share.
#[derive(Clone, Debug, Default)]
pub struct PlayerHistory {
    /// One entry for each consumable that has been used, sorted.
    pub(super) spent: Vec<Consumable>,
    /// How far the player's health is below full.
    pub wounds: f64,
    /// The guards whom the player has fought, each with the time at which that fight began.
    pub fought: Vec<(SensorId, f64)>,
    /// The guards whom the player has beaten in a fight, each with the time of the last blow.
    pub beaten: Vec<(SensorId, f64)>,
}

impl PlayerState {
    /// The player's wounds and fights so far.
    #[inline]
    pub fn history(&self) -> &PlayerHistory {
        static EMPTY: PlayerHistory =
            PlayerHistory { spent: Vec::new(), wounds: 0.0, fought: Vec::new(), beaten: Vec::new() };
        self.history.as_deref().unwrap_or(&EMPTY)
    }

    pub(super) fn history_mut(&mut self) -> &mut PlayerHistory {
        Arc::make_mut(self.history.get_or_insert_default())
    }

    /// Whether the player still has a `consumable`.
    pub fn has_left(&self, world: &World, consumable: Consumable) -> bool {
        let supply = match consumable {
            Consumable::Shot(weapon) => world.player().weapons[weapon].shots,
            Consumable::Noisemaker(kind) => Some(world.player().noisemakers[kind].count),
        };
        let used = || self.history().spent.iter().filter(|&&spent| spent == consumable).count();
        supply.is_none_or(|supply| used() < supply as usize)
    }

    pub(super) fn spend(&mut self, consumable: Consumable) {
        let spent = &mut self.history_mut().spent;
        spent.insert(spent.partition_point(|&earlier| earlier < consumable), consumable);
    }

    /// How far the player has been noticed so far.
    pub fn detection(&self) -> Detection {
        match (self.history().fought.is_empty(), self.meters.is_blank()) {
            (false, _) => Detection::Fought,
            (true, false) => Detection::Glimpsed,
            (true, true) => Detection::Unseen,
        }
    }

    /// Succeeds if the player is in no fight and has finished his last action at `time`.
    pub fn is_free(&self, world: &World, time: f64) -> Result<(), Refusal> {
        if self.fight.is_some() { Err(Refusal::Fighting) } else { self.has_finished_action(world, time) }
    }

    pub(super) fn has_finished_action(&self, world: &World, time: f64) -> Result<(), Refusal> {
        let Some(Busy { until, .. }) = self.busy else { return Ok(()) };
        if time >= until * (1.0 - TIME_ROUNDING) - world.time_slack() {
            Ok(())
        } else {
            Err(Refusal::Busy(until))
        }
    }
}
