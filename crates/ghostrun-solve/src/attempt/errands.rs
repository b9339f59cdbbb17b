//! Where a guided search heads next.

use ghostrun_world::Bodies;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::level::{Site, World};
use ghostrun_world::situation::{Fact, Facts, Situation, Stock};

use crate::guide::is_a_lure;

/// The search heads for whichever is nearest of this many tasks from the front of the agenda.
const TASKS_AT_ONCE: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Errand {
    Goal,
    /// In any spot but these, which are full.
    HideBody(Facts),
    Do(Vec<Fact>),
    /// Pick up this item where its carrier fell, given as the bits of the coordinates.
    Fetch(Fact, [u64; 2]),
}

/// For a player at `at`, best first.
pub fn errands(world: &World, agenda: &[Fact], situation: &Situation, at: Vec2) -> Vec<Errand> {
    let mut errands = Vec::new();
    let must_hide = situation.carrying.is_some() && world.def.rules.bodies == Bodies::HidingSpots;
    if must_hide {
        let spots = &world.def.hiding_spots;
        errands.push(Errand::HideBody(
            (0..spots.len())
                .filter(|&it| !situation.has_left(Stock::RoomInSpot(it), spots[it].capacity))
                .collect(),
        ));
    }
    let (mut tasks, mut lures) = (Vec::new(), Vec::new());
    let undone = || agenda.iter().copied().filter(|&task| !situation.facts.contains(task));
    for task in undone() {
        match world.device_of(task) {
            Some(item) if matches!(item.site, Site::Guard(_)) => {
                errands.extend(
                    situation
                        .place_of(world, item, at)
                        .map(|place| Errand::Fetch(task, place.to_array().map(f64::to_bits))),
                );
            }
            Some(device) if device.needs.is_some_and(|need| !situation.facts.contains(need)) => {}
            _ if is_a_lure(world, task) => lures.push(task),
            None if must_hide => {}
            _ => tasks.push(task),
        }
    }
    if world.def.rules.clear_all && world.devices.is_empty() {
        tasks.sort_by(|&a, &b| {
            world.guards[a].beat.distance(at).total_cmp(&world.guards[b].beat.distance(at))
        });
    }
    // A lure wears off, so it is left until nothing else can be done.
    for tasks in [tasks, lures].into_iter().filter(|it| !it.is_empty()) {
        errands.extend([Errand::Do(tasks.iter().copied().take(TASKS_AT_ONCE).collect()), Errand::Do(tasks)]);
    }
    errands.extend((!must_hide && undone().next().is_none()).then_some(Errand::Goal));
    errands
}
