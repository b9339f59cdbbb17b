//! Where a guided search heads next.

use ghostrun_world::Bodies;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{HidingSpotId, IdSet};
use ghostrun_world::model::{Fact, Site, World};
use ghostrun_world::state::WorldState;

use crate::heuristic::is_a_lure;

/// The search heads for whichever is nearest of this many tasks from the front of the agenda.
const TASKS_AT_ONCE: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Errand {
    Goal,
    /// In any spot but these, which are full.
    HideBody(IdSet<HidingSpotId>),
    Do(Vec<Fact>),
    /// Pick up this item where its carrier fell, given as the bits of the coordinates.
    Fetch(Fact, [u64; 2]),
}

/// For a player at `at`, best first.
pub fn errands(world: &World, agenda: &[Fact], world_state: &WorldState, at: Vec2) -> Vec<Errand> {
    let mut errands = Vec::new();
    let must_hide = world_state.player.carrying.is_some() && world.rules().bodies == Bodies::HidingSpots;
    if must_hide {
        errands.push(Errand::HideBody(world_state.full_spots(world)));
    }
    let (mut tasks, mut lures) = (Vec::new(), Vec::new());
    let undone = || agenda.iter().copied().filter(|&task| !world_state.facts.contains(task));
    for task in undone() {
        match world.device_of(task) {
            Some(item) if matches!(item.site, Site::Guard(_)) => {
                errands.extend(
                    world_state
                        .place_of(world, item, at)
                        .map(|place| Errand::Fetch(task, place.to_array().map(f64::to_bits))),
                );
            }
            Some(device) if device.key.is_some_and(|key| !world_state.is_used(key)) => {}
            _ if is_a_lure(world, task) => lures.push(task),
            None if must_hide => {}
            _ => tasks.push(task),
        }
    }
    if world.rules().clear_all && world.devices().is_empty() {
        let distance =
            |task: Fact| task.down().map_or(0.0, |guard| world.sensor(guard).patrol_bounds.distance(at));
        tasks.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    }
    // A lure wears off, so it is left until nothing else can be done.
    for tasks in [tasks, lures].into_iter().filter(|it| !it.is_empty()) {
        errands.extend([Errand::Do(tasks.iter().copied().take(TASKS_AT_ONCE).collect()), Errand::Do(tasks)]);
    }
    errands.extend((!must_hide && undone().next().is_none()).then_some(Errand::Goal));
    errands
}
