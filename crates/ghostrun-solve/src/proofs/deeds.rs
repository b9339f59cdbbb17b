//! What a player on a plot might do. Each answer errs only towards yes.

use ghostrun_world::Bodies;
use ghostrun_world::geometry::Segment;
use ghostrun_world::level::{Barriers, Device, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::sight::{Plot, Share};

use super::clock::ROUNDING;

/// Whether he might take `guard` down during `leg`, no sooner than `earliest`.
pub fn may_take_down(
    world: &World,
    plot: &Plot<'_>,
    guard: usize,
    leg: &Leg,
    earliest: f64,
    work: &mut u64,
) -> bool {
    let (watcher, around) = (&world.guards[guard], plot.surroundings(0.0));
    *work += 3;
    let mut reaches = |reach: f64, barriers: &Barriers| {
        reach > 0.0
            && plot.comes_within(leg.path, reach + 3.0 * world.epsilon)
            && !plot.is_screened_from(leg.path, barriers, work)
    };
    let spread = (around.size().length() + leg.path.length()) / 2.0 + 3.0 * world.epsilon;
    let may_be_behind = leg.turn != 0.0
        || watcher.timeline.drifts()
        || world.is_behind(around.centre() - leg.path.at(0.5), leg.heading, spread);
    let duration = world.def.rules.takedown_time;
    let is_in_time = duration == 0.0
        || (earliest + duration) * (1.0 - ROUNDING) <= world.latest_finish() + world.time_slack();
    may_be_behind && is_in_time && reaches(watcher.role.reach, &world.solid)
        || reaches(watcher.role.shot_range, &world.opaque)
}

/// Whether he might set `device` off, given what it needs. An item that a guard carries goes with the guard.
pub fn may_use(world: &World, plot: &Plot<'_>, device: &Device, work: &mut u64) -> bool {
    let radius = device.radius + 3.0 * world.epsilon;
    *work += 1;
    match device.site {
        Site::Spot(at) => {
            plot.surroundings(radius).contains(at)
                && plot.comes_within(Segment::point(at), radius)
                && (device.is_a_distraction()
                    || !plot.is_screened_from(Segment::point(at), &world.solid, work))
        }
        Site::Door(door) => {
            let door = &world.doors.region.polygons()[door];
            plot.surroundings(radius).overlaps(&door.extent())
                && door.edges().any(|edge| plot.comes_within(edge, radius))
        }
        Site::Area(area) => plot.share_in_shape(&world.triggers.polygons()[area], work) != Share::None,
        Site::Guard(_) | Site::Nowhere => false,
    }
}

/// The most take-downs that the rules, the shots and the room in the hiding spots allow.
pub fn most_takedowns(world: &World) -> usize {
    let def = &world.def;
    let total = |counts: &mut dyn Iterator<Item = Option<u32>>| {
        counts.map(|it| it.map_or(usize::MAX, |it| it as usize)).fold(0, usize::saturating_add)
    };
    let by_hand = match def.rules.bodies {
        _ if world.guards.iter().all(|guard| guard.role.reach == 0.0) => 0,
        Bodies::HidingSpots if !def.hiding_spots.is_empty() => {
            total(&mut def.hiding_spots.iter().map(|spot| spot.capacity))
        }
        _ => usize::MAX,
    };
    let shots = total(&mut def.player.weapons.iter().map(|weapon| weapon.shots));
    by_hand.saturating_add(shots).min(total(&mut [def.rules.max_takedowns].into_iter()))
}
