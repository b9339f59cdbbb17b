//! What a player who is somewhere in a cell might be able to do. Each answer may be a wrong yes, but never a wrong
//! no.
//!
//! In every function here, `plot` is the cell, `assumed` holds the doors that count as open, and `work` is the work
//! counter.

use std::f64::consts::FRAC_PI_2;

use ghostrun_world::Bodies;
use ghostrun_world::geometry::{HalfPlane, Segment, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Device, Facts, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::terrain::Target;
use ghostrun_world::visibility::{ConvexArea, Portion};

use super::clock::ROUNDING;

/// Whether the player might reach `target` while its centre moves along `path`.
pub fn may_reach(
    world: &World,
    plot: &ConvexArea<'_>,
    target: Target,
    path: Segment,
    assumed: &Facts,
    work: &mut u64,
) -> bool {
    let around = plot.surroundings(0.0);
    let is_near = around.grown(target.radius + 3.0 * world.epsilon()).overlaps(&path.extent());
    let edges = || {
        world
            .terrain()
            .edges_blocking(target, around.union(path.extent()), |door| assumed.used().contains(door))
    };
    is_near && plot.may_reach(path, target.radius, edges(), work)
}

/// Whether the player might take `guard` down during `leg`, by hand or with a shot. He is in the cell no sooner than
/// the time `earliest`.
pub fn may_take_down(
    world: &World,
    plot: &ConvexArea<'_>,
    (guard, leg): (SensorId, &Leg),
    earliest: f64,
    assumed: &Facts,
    work: &mut u64,
) -> bool {
    let traits = world.sensor(guard).traits;
    *work += 3;
    let duration = world.rules().takedown_time;
    let is_in_time = duration == 0.0
        || (earliest + duration) * (1.0 - ROUNDING) <= world.latest_finish() + world.time_slack();
    let may_strike = traits.reach > 0.0
        && is_in_time
        && may_reach(world, plot, Target::guard(leg.path.from, traits.reach), leg.path, assumed, work)
        && may_be_behind(world, plot, guard, leg);
    let opaque = || {
        world
            .occluders()
            .opaque
            .near(plot.surroundings(0.0).union(leg.path.extent()))
            .map(|edge| edge.segment)
    };
    may_strike || traits.shot_range > 0.0 && plot.may_reach(leg.path, traits.shot_range, opaque(), work)
}

/// Whether some of the cell might be in the arc behind `guard` from which the rules allow a take-down. The answer is
/// yes if the guard turns during `leg`.
fn may_be_behind(world: &World, plot: &ConvexArea<'_>, guard: SensorId, leg: &Leg) -> bool {
    let is_steady = leg.turn == 0.0 && !world.sensor(guard).timeline.drifts();
    let Some(arc) = world.rules().back_arc().filter(|_| is_steady) else { return true };
    // For a guard who walks, or for a wide arc, test the cell's centre against the middle of the leg. The variable
    // below bounds how far the true offset between the player and the guard can be from that one.
    if !leg.path.is_point() || arc.half_angle >= FRAC_PI_2 {
        let around = plot.surroundings(0.0);
        let max_offset_error = (around.size().length() + leg.path.length()) / 2.0 + 3.0 * world.epsilon();
        return arc.depth(around.centre() - leg.path.at(0.5), leg.heading) + 2.0 * max_offset_error >= 0.0;
    }
    // Otherwise the arc is a convex wedge with its tip cut off, which three half-planes describe.
    let apex = leg.path.from;
    let back = -leg.facing;
    let rim = direction(arc.half_angle);
    let side = |sign: f64| HalfPlane { on: apex, inward: back * rim.y + back.perp() * sign * rim.x };
    let tip = HalfPlane { on: apex + back * arc.min_distance * rim.x, inward: back };
    plot.may_have_room_in(&[side(1.0), side(-1.0), tip])
}

/// Whether the player might have a clear line to `guard`, which a fight needs. A guard who can be lured might be
/// anywhere.
pub fn may_fight(
    world: &World,
    plot: &ConvexArea<'_>,
    guard: SensorId,
    assumed: &Facts,
    work: &mut u64,
) -> bool {
    let is_in_line = |leg: &Leg| {
        let target =
            Target::guard(leg.path.from, plot.surroundings(0.0).union(leg.path.extent()).size().length());
        may_reach(world, plot, target, leg.path, assumed, work)
    };
    world.may_be_lured(guard) || world.sensor(guard).timeline.all_legs().any(is_in_line)
}

/// Whether the player might be placed to use `device`. Its key is not considered. An item that a guard carries is
/// left to the prover, which grants it when that guard is down.
pub fn may_use(
    world: &World,
    plot: &ConvexArea<'_>,
    device: &Device,
    assumed: &Facts,
    work: &mut u64,
) -> bool {
    let radius = device.radius + 3.0 * world.epsilon();
    *work += 1;
    match device.site {
        Site::Spot(at) => may_reach(world, plot, device.target(at), Segment::point(at), assumed, work),
        Site::Door => {
            let door = world.terrain().doors().area_of(device.id);
            plot.surroundings(radius).overlaps(&door.extent())
                && door.edges().any(|edge| plot.comes_within(edge, radius))
        }
        Site::Area => plot.portion_in_shape(world.trigger_area(device.id), work) != Portion::None,
        Site::Guard(_) | Site::Nowhere => false,
    }
}

/// The greatest number of take-downs in a plan, given the rules, the shots and the room in the hiding spots.
pub fn max_takedowns(world: &World) -> usize {
    max_takedowns_leaving(world, 0)
}

/// The greatest number of take-downs by a player who need not finish, and so can be left holding one more body.
pub fn max_takedowns_while_roaming(world: &World) -> usize {
    max_takedowns_leaving(world, 1)
}

/// The greatest number of take-downs if this many bodies need no hiding spot. `usize::MAX` means no limit.
fn max_takedowns_leaving(world: &World, unhidden_bodies: usize) -> usize {
    let rules = world.rules();
    let capacities = world.terrain().capacities();
    let total = |counts: &mut dyn Iterator<Item = Option<u32>>| {
        counts.map(|count| count.map_or(usize::MAX, |count| count as usize)).fold(0, usize::saturating_add)
    };
    let by_hand = match rules.bodies {
        _ if world.sensors().iter().all(|guard| guard.traits.reach == 0.0) => 0,
        Bodies::HidingSpots if !capacities.is_empty() => {
            total(&mut capacities.iter().copied()).saturating_add(unhidden_bodies)
        }
        _ => usize::MAX,
    };
    let shots = total(&mut world.player().weapons.iter().map(|weapon| weapon.shots));
    by_hand.saturating_add(shots).min(total(&mut [rules.max_takedowns].into_iter()))
}
