//! What the guards and lasers of the stepped model sense at one moment.

use ghostrun_world::{ConeShape, Point, Shape};

use super::shapes::{Rect, crosses, gap, gap_to_line, gap_to_polygon};
use super::{Actor, Game};
use crate::{bearing, distance, toward};

/// How many points stand for the outline of the player's disc.
const RING_POINTS: u32 = 72;

impl Game<'_> {
    /// Whether one of `shapes` or a closed door lies across the segment from `a` to `b`.
    pub(super) fn is_blocked(&self, shapes: &[Rect], a: Point, b: Point) -> bool {
        let doors = self
            .def
            .doors
            .iter()
            .filter(|door| !self.done.contains(&door.id))
            .filter_map(|door| door.area.rect);
        shapes.iter().copied().chain(doors).any(|rect| crosses(rect, a, b))
    }

    /// Whether `at` is in a `shape` that helps the player, such as cover. The leniency grows the shape.
    pub(super) fn is_sheltered(&self, shape: &Shape, at: Point) -> bool {
        gap(shape.rect.unwrap(), at) <= self.leniency + 1e-6
    }

    /// Whether two points are on the same floor.
    pub(super) fn is_on_one_floor(&self, a: Point, b: Point) -> bool {
        self.def.floors.iter().all(|floor| (gap(floor.bounds, a) <= 0.0) == (gap(floor.bounds, b) <= 0.0))
    }

    /// Whether `actor` sees a disc at `centre` whose radius is `outline`. A body and a crouched player are low.
    pub(super) fn sees(&self, actor: &Actor<'_>, centre: Point, outline: f64, is_low: bool) -> bool {
        let (guard, far) = (actor.guard, distance(actor.at, centre));
        let dark = self.def.dark.iter().filter(|dark| self.is_sheltered(&dark.area, centre));
        let sight = dark.map(|dark| dark.sight).reduce(f64::min);
        // Whether the target is in one cone. `gap_at` gives the signed distance from the cone to a point, from that
        // point's distance to the guard and its angle off the cone's axis.
        let is_in_cone = |aim: f64, range: f64, gap_at: &dyn Fn(f64, f64) -> f64| {
            let gap_of = |at: Point| {
                let off = (bearing(actor.at, at) - actor.heading - aim + 180.0).rem_euclid(360.0) - 180.0;
                gap_at(distance(actor.at, at), off)
            };
            // A ring of points stands for the player's disc.
            let ring = (0..if outline > 0.0 && gap_of(centre) < 4.0 * outline { RING_POINTS } else { 0 })
                .map(|index| {
                    toward(
                        centre,
                        360.0 * f64::from(index) / f64::from(RING_POINTS),
                        outline - self.leniency / 2.0,
                    )
                });
            far <= range + outline - self.leniency
                && sight.is_none_or(|share| far <= share * range - self.leniency)
                && [centre].into_iter().chain(ring).any(|at| {
                    gap_of(at) <= -self.leniency
                        && !self.is_blocked(&self.opaque[usize::from(is_low)], actor.at, at)
                })
        };
        let cone = |aim, shape, fov: f64, range: f64| {
            is_in_cone(aim, range, &|far, off| {
                let beside = if fov < 360.0 { far * (off.abs() - fov / 2.0).to_radians() } else { f64::MIN };
                let past_base = far * off.to_radians().cos() - range * (fov / 2.0).to_radians().cos();
                beside.max(far - range).max(if shape == ConeShape::Triangle { past_base } else { f64::MIN })
            })
        };
        let mut extras = guard.cones.iter().filter(|extra| !(extra.far && is_low));
        cone(0.0, guard.cone, guard.fov, guard.range)
            || guard.sense_radius > 0.0 && cone(0.0, ConeShape::Sector, 360.0, guard.sense_radius)
            || extras.any(|extra| match &extra.polygon {
                None => cone(extra.aim, extra.cone, extra.fov.unwrap(), extra.range.unwrap()),
                Some(corners) => {
                    let range = corners.iter().map(|&corner| distance([0.0; 2], corner)).fold(0.0, f64::max);
                    is_in_cone(extra.aim, range, &|far, off| {
                        gap_to_polygon(corners, toward([0.0; 2], off, far))
                    })
                }
            })
    }

    /// Whether `actor` sees, smells or hears the player.
    pub(super) fn senses_the_player(&self, actor: &Actor<'_>, is_crouched: bool, is_moving: bool) -> bool {
        let (def, at) = (self.def, self.at);
        let is_in_cover = def.cover.iter().any(|cover| self.is_sheltered(cover, at));
        let mut underfoot =
            def.noisy_floors.iter().filter(|floor| gap(floor.area.rect.unwrap(), at) <= -self.leniency);
        let is_heard = actor.hears()
            && self.is_on_one_floor(actor.at, at)
            && underfoot.any(|floor| distance(actor.at, at) <= floor.earshot - self.leniency);
        !is_in_cover && self.sees(actor, at, def.player.visible_radius, is_crouched)
            || actor.guard.smell_radius > 0.0 && self.is_near(actor, actor.guard.smell_radius)
            || is_moving && !is_crouched && is_heard
    }

    /// Whether the player is within `radius` of `actor`, with no wall between them.
    pub(super) fn is_near(&self, actor: &Actor<'_>, radius: f64) -> bool {
        distance(actor.at, self.at) <= radius - self.leniency
            && !self.is_blocked(&self.walls, actor.at, self.at)
    }

    /// Whether the player touches a laser that is on.
    pub(super) fn breaks_a_beam(&self) -> bool {
        self.def.lasers.iter().filter(|laser| !self.done.contains(&laser.id)).any(|laser| {
            let is_on =
                laser.on.zip(laser.off).is_none_or(|(on, off)| (self.time + laser.phase) % (on + off) <= on);
            is_on && gap_to_line(laser.from, laser.to, self.at) <= self.def.player.radius - self.leniency
        })
    }
}
