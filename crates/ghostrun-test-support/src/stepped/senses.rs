//! What the guards and lasers of the stepped model sense at one moment.

use ghostrun_world::{ConeShape, ExtraCone, Point, Shape};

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
        let guard = actor.guard;
        let dark = self.def.dark.iter().filter(|dark| self.is_sheltered(&dark.area, centre));
        let sight = dark.map(|dark| dark.sight).reduce(f64::min);
        let is_in_cone = |cone: &ExtraCone| {
            let (far, range) = (distance(apex(actor, cone), centre), length(cone));
            // A ring of points stands for the player's disc.
            let has_ring = outline > 0.0 && gap_to_cone(actor, cone, centre) < 4.0 * outline;
            let ring = (0..if has_ring { RING_POINTS } else { 0 }).map(|index| {
                toward(
                    centre,
                    360.0 * f64::from(index) / f64::from(RING_POINTS),
                    outline - self.leniency / 2.0,
                )
            });
            far <= range + outline - self.leniency
                && sight.is_none_or(|share| far <= share * range - self.leniency)
                && [centre].into_iter().chain(ring).any(|at| {
                    gap_to_cone(actor, cone, at) <= -self.leniency
                        && !self.is_blocked(&self.opaque[usize::from(is_low)], actor.at, at)
                })
        };
        let plain = |shape, fov, range| {
            let mut cone = ExtraCone::default();
            (cone.cone, cone.fov, cone.range) = (shape, Some(fov), Some(range));
            cone
        };
        is_in_cone(&plain(guard.cone, guard.fov, guard.range))
            || guard.sense_radius > 0.0 && is_in_cone(&plain(ConeShape::Sector, 360.0, guard.sense_radius))
            || guard.cones.iter().filter(|extra| !(extra.proximity || extra.far && is_low)).any(is_in_cone)
    }

    /// Whether the player is in a proximity cone of `actor`.
    pub(super) fn is_in_proximity(&self, actor: &Actor<'_>) -> bool {
        let mut cones = actor.guard.cones.iter().filter(|cone| cone.proximity);
        cones.any(|cone| gap_to_cone(actor, cone, self.at) <= -self.leniency)
            && self.is_on_one_floor(actor.at, self.at)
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

/// The point about which `cone` turns.
fn apex(actor: &Actor<'_>, cone: &ExtraCone) -> Point {
    [actor.at[0] + cone.pivot[0], actor.at[1] + cone.pivot[1]]
}

/// The greatest distance from the apex to a point of `cone`.
fn length(cone: &ExtraCone) -> f64 {
    let corners = cone.polygon.iter().flatten().map(|&corner| distance([0.0; 2], corner));
    corners.fold(cone.range.unwrap_or(0.0), f64::max)
}

/// About how far `at` is from `cone`. It is negative inside.
fn gap_to_cone(actor: &Actor<'_>, cone: &ExtraCone, at: Point) -> f64 {
    let far = distance(apex(actor, cone), at);
    let off = (bearing(apex(actor, cone), at) - actor.heading - cone.aim + 180.0).rem_euclid(360.0) - 180.0;
    if let Some(corners) = &cone.polygon {
        return gap_to_polygon(corners, toward([0.0; 2], off, far));
    }
    let (fov, range) = (cone.fov.unwrap(), cone.range.unwrap());
    let beside = if fov < 360.0 { far * (off.abs() - fov / 2.0).to_radians() } else { f64::MIN };
    let past_base = far * off.to_radians().cos() - range * (fov / 2.0).to_radians().cos();
    beside.max(far - range).max(if cone.cone == ConeShape::Triangle { past_base } else { f64::MIN })
}
