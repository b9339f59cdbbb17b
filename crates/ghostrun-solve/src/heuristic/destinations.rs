//! Chooses where a guided search heads next, given the subgoal order and what has been done so far.
//!
//! The order is not followed strictly. The search heads for the nearest of the first few subgoals that are ready.

use ghostrun_world::Bodies;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{HidingSpotId, IdSet};
use ghostrun_world::model::{Effect, Fact, Site, World};
use ghostrun_world::state::WorldState;

use super::is_lure;

/// The places that a distance field leads to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Destination {
    /// Any exit.
    Goal,
    /// Any hiding spot except these, which are full.
    HideBody(IdSet<HidingSpotId>),
    /// The nearest place at which one of these subgoals can be achieved.
    Subgoals(Vec<Fact>),
    /// The place where the guard who carried this item fell. The coordinates are stored as bits, so that they can be
    /// hashed.
    Fetch(Fact, [u64; 2]),
}

/// The destinations for a player at `at`, best first. The caller takes the first one that can be walked to.
pub fn destinations(
    world: &World,
    (subgoals, at_once): (&[Fact], usize),
    world_state: &WorldState,
    at: Vec2,
) -> Vec<Destination> {
    let mut destinations = Vec::new();
    let must_hide = world_state.player.carrying.is_some() && world.rules().bodies == Bodies::HidingSpots;
    if must_hide {
        destinations.push(Destination::HideBody(world_state.full_spots(world)));
    }
    let mut ready = Vec::new();
    let mut lures = Vec::new();
    let is_needless = |subgoal| {
        world.device_of(subgoal).is_some_and(|device| matches!(device.effect, Effect::Heal(_)))
            && world_state.player.history().wounds == 0.0
    };
    let remaining =
        || subgoals.iter().copied().filter(|&it| !world_state.facts.contains(it) && !is_needless(it));
    for subgoal in remaining() {
        match world.device_of(subgoal) {
            Some(item) if matches!(item.site, Site::Guard(_)) => {
                destinations.extend(
                    world_state
                        .place_of(world, item, at)
                        .map(|place| Destination::Fetch(subgoal, place.to_array().map(f64::to_bits))),
                );
            }
            // A device must wait until the player has its key.
            Some(device) if device.key.is_some_and(|key| !world_state.is_used(key)) => {}
            _ if is_lure(world, subgoal) => lures.push(subgoal),
            // A take-down must wait until the player's hands are free.
            None if must_hide => {}
            _ => ready.push(subgoal),
        }
    }
    // If every guard must go down, their order is free, so the nearest comes first.
    if at_once > 1 && world.rules().clear_all && world.devices().is_empty() {
        let distance = |subgoal: Fact| {
            subgoal.down().map_or(0.0, |guard| world.sensor(guard).patrol_bounds.distance(at))
        };
        ready.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    }
    // A lure wears off, so it is left until nothing else can be done.
    for ready in [ready, lures].into_iter().filter(|subgoals| !subgoals.is_empty()) {
        destinations.extend([
            Destination::Subgoals(ready.iter().copied().take(at_once).collect()),
            Destination::Subgoals(ready),
        ]);
    }
    destinations.extend((!must_hide && remaining().next().is_none()).then_some(Destination::Goal));
    destinations
}
