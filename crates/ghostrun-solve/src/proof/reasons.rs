//! Puts the result of a proof into words for the user.

use ghostrun_world::Detection;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::text::{count, quoted};

use super::clock::Clock;
use super::flood::Reached;

/// Why the flood that `reach` describes did not finish the level. `unmet` is a required fact that it missed. `limit`
/// is the greatest number of take-downs, if that is what stopped it.
pub fn reason(
    world: &World,
    clock: &Clock,
    reach: &Reached,
    unmet: Option<Fact>,
    limit: Option<usize>,
) -> String {
    let name = |guard| quoted(world.sensors().name(guard));
    let in_time = if clock.ends_at_the_limit() { " within the time limit" } else { "" };
    match (limit, reach.victims_in_reach.iter().next(), unmet) {
        (Some(limit), ..) => format!(
            "the limits, shots and hiding spots allow {}, which is too few{in_time}",
            count(limit, "take-down")
        ),
        (_, Some(guard), _) => format!(
            "a guard must go down, and no hiding spot can be reached{in_time} with the body of {}",
            name(guard)
        ),
        (_, _, Some(Fact::Used(item))) => {
            format!("the required item {} cannot be had{in_time}", quoted(&world.device(item).name))
        }
        (_, _, Some(Fact::Down(guard))) => {
            format!("{}, who cannot be reached unseen{in_time}", describe_requirement(world, guard))
        }
        _ if world.sensors().is_empty() => format!("no way leads to the goal{in_time}"),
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
