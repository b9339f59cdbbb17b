//! Where a player who is somewhere in a cell might be able to act. Each answer may be a wrong yes, but never a wrong
//! no.
//!
//! In every function here, `plot` is the cell, `may` holds the doors that may be open, and `work` is the work counter.

use std::f64::consts::PI;

use ghostrun_certificate::format::ClaimKind;
use ghostrun_world::geometry::{HalfPlane, Rect, Segment, Span, direction};
use ghostrun_world::model::{Device, Facts, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::terrain::Target;
use ghostrun_world::visibility::{ConvexArea, Portion};

use super::routine::Routine;

/// A leg is bisected until the guard moves by less than this share of the cell's size.
const RESOLUTION: f64 = 0.25;

/// Whether the player might reach `target` while its centre moves along `path`.
pub fn may_reach(
    world: &World,
    plot: &ConvexArea<'_>,
    target: Target,
    path: Segment,
    may: &Facts,
    work: &mut u64,
) -> bool {
    let around = plot.surroundings(0.0);
    let is_near = around.grown(target.radius + 3.0 * world.epsilon()).overlaps(&path.extent());
    let edges = || {
        world.terrain().edges_blocking(target, around.union(path.extent()), |door| may.used().contains(door))
    };
    is_near
        && plot.may_reach(path, target.radius, edges(), work)
        && !is_against_an_obstacle(world, target, path)
}

/// Whether the player's radius keeps him out of all the places that are near enough to `target`.
fn is_against_an_obstacle(world: &World, target: Target, path: Segment) -> bool {
    let gap = world.terrain().clearance() - target.radius - 3.0 * world.epsilon();
    let mut edges = world.terrain().solid().near(Rect::around(path.from, gap.max(0.0)));
    gap > 0.0 && path.is_point() && edges.any(|edge| edge.segment.distance_squared(path.from) < gap * gap)
}

/// Whether the player might be placed to use `device`. Its key is not considered.
pub fn may_use(world: &World, plot: &ConvexArea<'_>, device: &Device, may: &Facts, work: &mut u64) -> bool {
    let radius = device.radius + 3.0 * world.epsilon();
    match device.site {
        Site::Spot(at) => may_reach(world, plot, device.target(at), Segment::point(at), may, work),
        Site::Door => {
            let door = world.terrain().doors().area_of(device.id);
            plot.surroundings(radius).overlaps(&door.extent())
                && door.edges().any(|edge| plot.comes_within(edge, radius))
        }
        Site::Area => plot.portion_in_shape(world.trigger_area(device.id), work) != Portion::None,
        // The guard who carried the item might have fallen anywhere.
        Site::Guard(_) => true,
        Site::Nowhere => false,
    }
}

/// Whether the player might have a clear line to a guard on `routine`, which a fight needs.
pub fn may_fight(
    world: &World,
    plot: &ConvexArea<'_>,
    routine: &Routine,
    may: &Facts,
    work: &mut u64,
) -> bool {
    routine.legs.iter().any(|leg| {
        let far = plot.surroundings(0.0).union(leg.path.extent()).size().length();
        may_reach(world, plot, Target::guard(leg.path.from, far), leg.path, may, work)
    })
}

/// Finds the times at which the player cannot take a guard down from one cell.
pub struct Takedowns<'a> {
    pub world: &'a World,
    pub plot: &'a ConvexArea<'a>,
    pub routine: &'a Routine,
    /// `OutOfReach` for a take-down by hand, or `OutOfShot`.
    pub kind: ClaimKind,
    pub may: &'a Facts,
}

impl Takedowns<'_> {
    /// How far the player reaches with this kind of take-down.
    pub fn range(&self) -> f64 {
        let traits = self.world.sensor(self.routine.guard).traits;
        if self.kind == ClaimKind::OutOfReach { traits.reach } else { traits.shot_range }
    }

    /// Whether the guard ever comes near enough for the question to arise.
    pub fn is_near(&self) -> bool {
        self.plot.surroundings(self.range() + 3.0 * self.world.epsilon()).overlaps(&self.routine.path)
    }

    /// The spans of the routine's time in which the guard is safe, for a cell of this `size`. They are not merged, so
    /// that the checker can test the same pieces.
    pub fn safe_times(&self, size: f64, work: &mut u64) -> Vec<Span> {
        let mut times = Vec::new();
        let mut pending: Vec<Leg> = self.routine.legs.iter().rev().copied().collect();
        while let Some(leg) = pending.pop() {
            *work += 3;
            let has_arc = self.kind == ClaimKind::OutOfReach && self.world.rules().back_arc().is_some();
            let motion = leg.path.length() + if has_arc { leg.turn.abs() * self.range() } else { 0.0 };
            if !self.may_take_down(&leg, work) {
                times.push(leg.time);
            } else if motion > RESOLUTION * size.max(self.range() / 8.0) {
                pending.extend([Span::new(0.5, 1.0), Span::new(0.0, 0.5)].map(|half| leg.part(half)));
            }
        }
        times
    }

    fn may_take_down(&self, leg: &Leg, work: &mut u64) -> bool {
        self.may_have_a_line(leg, work)
            && (self.kind == ClaimKind::OutOfShot || self.may_be_behind(leg, work))
    }

    /// Whether the guard on `leg` might be in range, with no obstacle in between.
    pub fn may_have_a_line(&self, leg: &Leg, work: &mut u64) -> bool {
        let (world, plot) = (self.world, self.plot);
        if self.kind == ClaimKind::OutOfShot {
            let around = plot.surroundings(0.0).union(leg.path.extent());
            let doors =
                world.terrain().doors().near(around).filter(|(_, door)| !self.may.used().contains(*door));
            let edges = world.occluders().opaque.near(around).chain(doors.map(|(edge, _)| edge));
            return plot.may_reach(leg.path, self.range(), edges.map(|edge| edge.segment), work);
        }
        let target = Target::guard(leg.path.from, self.range());
        may_reach(world, plot, target, leg.path, self.may, work)
    }

    /// Whether the player might fit in a part of the cell that is in reach, and in the arc behind the guard from which
    /// the rules allow a take-down.
    fn may_be_behind(&self, leg: &Leg, work: &mut u64) -> bool {
        let world = self.world;
        let is_predictable = !world.sensor(self.routine.guard).timeline.drifts();
        let Some(arc) = world.rules().back_arc().filter(|_| is_predictable) else { return true };
        let half_angle = arc.half_angle + leg.turn.abs() / 2.0 + 1e-9;
        if half_angle >= PI {
            return true;
        }
        let (apex, back) = (leg.path.at(0.5) - ConvexArea::origin(world), leg.heading + leg.turn / 2.0 + PI);
        let slack = leg.path.length() / 2.0 + 3.0 * world.epsilon();
        // Each half of the arc is a convex wedge with its tip cut off, which three half-planes describe.
        [1.0, -1.0].into_iter().any(|side: f64| {
            let [axis, middle, rim] =
                [0.0, 0.5, 1.0].map(|share| direction(back + side * share * half_angle));
            let tip = apex + middle * arc.min_distance * direction(half_angle / 2.0).x;
            let sides = [(apex, axis.perp() * side), (apex, -rim.perp() * side), (tip, middle)];
            let part = sides.into_iter().fold(self.plot.outline().clone(), |part, (on, inward)| {
                part.clipped(|point| HalfPlane { on, inward }.height(point) + slack)
            });
            *work += 3;
            !part.0.is_empty() && {
                let part = ConvexArea::new(world, &part);
                part.comes_within(leg.path, self.range() + 3.0 * world.epsilon()) && part.may_have_room()
            }
        })
    }
}
