//! Puts the result of a proof into words for the user.

use ghostrun_world::Detection;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::text::quoted;

use super::cell_map::CellMap;
use super::flood::Flood;
use super::model::Model;

/// Why `flood`, which has settled, does not finish the level.
pub fn reason(model: &Model<'_>, _cells: &CellMap<'_, '_>, flood: &Flood<'_, '_>) -> String {
    let world = model.world;
    let in_time = if model.abstraction.is_straight && world.rules().time_limit.is_some() {
        " within the time limit"
    } else {
        ""
    };
    let is_unmet = |&fact: &Fact| flood.states.layers.iter().all(|info| !info.layer.may.contains(fact));
    match world.required_facts().find(is_unmet) {
        Some(Fact::Used(item)) => {
            format!("the required item {} cannot be had{in_time}", quoted(&world.device(item).name))
        }
        Some(Fact::Down(guard)) => {
            format!("{}, who cannot be reached unseen{in_time}", describe_requirement(world, guard))
        }
        _ if model.abstraction.watchers.count() == 0 => format!("no way leads to the goal{in_time}"),
        _ if world.rules().max_detection > Detection::Unseen => {
            format!("no way that the player survives leads to the goal{in_time}")
        }
        _ => format!("no unseen way leads to the goal{in_time}"),
    }
}

/// Says which rule requires `guard` to be taken down.
pub fn describe_requirement(world: &World, guard: SensorId) -> String {
    let name = world.sensors().describe(guard);
    if world.sensor(guard).traits.is_target {
        format!("the target is {name}")
    } else {
        format!("clear_all demands {name}")
    }
}
