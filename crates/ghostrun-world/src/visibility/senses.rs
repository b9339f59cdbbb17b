//! The general case of the possibly-seen test: every kind of sense, and everything that blocks or weakens one.
//!
//! A guard with one cone in a level with only walls takes the fast path in `query`, and needs none of this.

use smallvec::SmallVec;

use super::disc::{DiscLook, Edges, Timing};
use super::look::Look;
use super::shadow::shadow;
use super::{SenseFilter, VisibilityQuery};
use crate::geometry::{Segment, Span, Spans, Vec2};
use crate::model::{Sensor, World};
use crate::patrol::Leg;
use crate::senses::{Cone, Sense, SenseKind, Subject};
use crate::terrain::{Barriers, Edge};

impl VisibilityQuery<'_> {
    /// Does what [`Self::seen_on_leg`] does, for a sensor with any senses.
    #[inline(never)]
    pub(super) fn sensed_on_leg(
        &mut self,
        sensor: &Sensor,
        leg: &Leg,
        part: Span,
        target: Segment,
        slack: f64,
    ) -> Spans {
        let look = Look { leg, part, eye: leg.path.part(part), target, slack };
        let mut sensed = Spans::default();
        if leg.is_blind() || look.within(sensor.range + self.clearance).is_none() {
            return sensed;
        }
        for sense in sensor.senses() {
            if !sense.kind.senses(self.subject)
                || matches!(self.filter, SenseFilter::Only(kind) if kind != sense.kind)
            {
                continue;
            }
            self.work += 1;
            let mut found = match sense.kind {
                SenseKind::Sight | SenseKind::FarSight => self.in_sight(sense, look),
                SenseKind::Smell | SenseKind::Touch => {
                    self.unobstructed(sense, look, Some(&self.world.occluders().walls_only))
                }
                SenseKind::Proximity => on_one_floor(self.world, self.unobstructed(sense, look, None), look),
                SenseKind::Hearing => self.in_earshot(Look { slack: slack + self.clearance, ..look }),
                SenseKind::Beam => {
                    let beam = Segment::new(Vec2::ZERO, leg.facing * sense.cone.range);
                    look.offset()
                        .within(beam, self.radius_of_subject(sense) + slack)
                        .map(Spans::from)
                        .unwrap_or_default()
                }
            };
            if let Some(meter) = sensor
                .traits
                .meter
                .filter(|_| self.filter == SenseFilter::Unmetered && sense.kind.is_metered())
            {
                found.keep(look.within(meter.instant_radius).filter(|_| meter.instant_radius > 0.0));
            }
            sensed.add_all(&found);
        }
        sensed
    }

    /// Does what [`Self::seen_on_leg`] does, for an eye that sees in every direction as far as `range`.
    pub(super) fn seen_all_round(&mut self, range: f64, leg: &Leg, part: Span, target: Segment) -> Spans {
        let look = Look { leg, part, eye: leg.path.part(part), target, slack: self.slack };
        self.in_sight(&self.world.player().sense(SenseKind::Sight, Cone::round(range)), look)
    }

    /// The fractions of `look` at which a sense of sight sees the target, allowing for occluders, cover and
    /// darkness.
    fn in_sight(&mut self, sense: &Sense, look: Look<'_>) -> Spans {
        let (world, is_player) = (self.world, self.subject != Subject::Body);
        let opaque = if self.subject == Subject::Upright {
            &world.occluders().opaque
        } else {
            &world.occluders().opaque_when_low
        };
        let mut seen = self.unobstructed(sense, look, Some(opaque));
        if is_player && world.occluders().is_cover_pierced && !seen.is_empty() {
            let exposed = self.outside_cover_shapes(look.target);
            seen =
                seen.iter().flat_map(|&span| exposed.iter().filter_map(move |it| it.overlap(span))).collect();
        }
        // In the dark, the target is hidden unless it is within the cone's shortened range of the pivot.
        let dark =
            world.occluders().dark.indexed_near(look.target.extent().grown(self.clearance + world.epsilon()));
        let dark: SmallVec<[_; 4]> =
            dark.map(|(index, shape)| (world.occluders().dark_sight[index], shape)).collect();
        for &(sight, shape) in &dark {
            if seen.is_empty() {
                break;
            }
            self.work += shape.corners().len() as u64;
            let mut hidden = shape.clip(look.target, world.epsilon() / 2.0);
            look.offset()
                .within_disc(sense.cone.pivot, sight * sense.cone.range + self.clearance + look.slack)
                .into_iter()
                .for_each(|near| hidden.remove(near));
            if self.clearance > 0.0 {
                let as_dark = Vec::from_iter(
                    dark.iter().filter(|&&(other, _)| other <= sight).map(|&(_, shape)| shape),
                );
                self.near_boundary(&as_dark, look.target).iter().for_each(|&near| hidden.remove(near));
            }
            hidden.iter().for_each(|&span| seen.remove(span));
        }
        seen
    }

    /// The fractions of `look` at which the target is in the cone of `sense`, with none of `barriers` and no shut
    /// door in between. With no `barriers`, not even a door is in the way.
    fn unobstructed(&mut self, sense: &Sense, look: Look<'_>, barriers: Option<&Barriers>) -> Spans {
        let (world, cone, leg) = (self.world, &sense.cone, &look.leg.aimed(sense.aim));
        let (look, radius) = (Look { leg, ..look }, self.radius_of_subject(sense));
        // A turning cone is only guaranteed to hold what is within half of its slack, so the radius is doubled.
        let near = cone.holds(look.offset(), leg, look.part, look.slack + 2.0 * radius, &mut self.work);
        let Some(within) = near.hull() else { return near };
        let disc = DiscLook { cone, look, radius, timing: Timing::Together };
        let Some(barriers) = barriers else {
            return if radius == 0.0 { near } else { self.disc_in_view(disc, &[], &near) };
        };
        let lines = look.during(within).sight_lines(radius).grown(world.touch());
        let is_open = |door| self.sight.as_ref().is_some_and(|sight| sight.is_open(door));
        let doors =
            world.terrain().doors().near(lines).filter(|(_, door)| !is_open(*door)).map(|(edge, _)| edge);
        let edges = barriers.near(lines).chain(doors);
        if radius == 0.0 {
            return unshadowed(world, near, look, edges, &mut self.work);
        }
        let edges: Edges = edges.copied().collect();
        self.disc_in_view(disc, &edges, &near)
    }

    /// The radius of the subject as `sense` perceives it, including the clearance. A guard's dropped body is a
    /// point.
    fn radius_of_subject(&self, sense: &Sense) -> f64 {
        self.clearance + if self.subject == Subject::Body { 0.0 } else { sense.player_radius }
    }

    /// The fractions of `look` at which the target, a point, is in `cone` with none of `edges` in between.
    pub(super) fn in_cone_unblocked(&mut self, cone: &Cone, look: Look<'_>, edges: &[Edge]) -> Spans {
        let held = cone.holds(look.offset(), look.leg, look.part, look.slack, &mut self.work);
        unshadowed(self.world, held, look, edges.iter(), &mut self.work)
    }

    /// The fractions of `look` at which the target moves on a noisy floor within earshot of the guard. Sound passes
    /// through walls, but not from one floor of a building to another.
    fn in_earshot(&mut self, look: Look<'_>) -> Spans {
        let (world, target, mut heard) = (self.world, look.target, Spans::default());
        for (index, shape) in world.occluders().noisy_floors.indexed_near(target.extent().grown(look.slack)) {
            if !target.is_point() {
                self.work += shape.corners().len() as u64;
                let mut on_floor = shape.clip(target, look.slack);
                on_floor.keep(look.within(world.occluders().floor_earshot[index]));
                heard.add_all(&on_floor);
            }
        }
        on_one_floor(world, heard, look)
    }

    /// Does what [`Self::in_view_on`] does, for a sensor with any senses. Doors count as open and darkness is
    /// ignored, which can only enlarge the superset.
    pub(super) fn sensed_at_any_moment(&mut self, sensor: &Sensor, leg: &Leg, path: Segment) -> Spans {
        let (world, mut sensed) = (self.world, Spans::default());
        for sense in sensor.senses().filter(|_| !leg.is_blind()) {
            let barriers = match sense.kind {
                _ if !sense.kind.senses(self.subject) => continue,
                SenseKind::Hearing
                    if world
                        .occluders()
                        .noisy_floors
                        .near(path.extent().grown(self.clearance))
                        .next()
                        .is_none() =>
                {
                    continue;
                }
                SenseKind::Hearing | SenseKind::Proximity | SenseKind::Beam => None,
                SenseKind::Smell | SenseKind::Touch => Some(&world.occluders().walls_only),
                SenseKind::Sight | SenseKind::FarSight => Some(&world.occluders().opaque),
            };
            let (cone, leg, radius) = (&sense.cone, &leg.aimed(sense.aim), self.radius_of_subject(sense));
            let slack = 2.0 * self.slack;
            let look = Look { leg, part: Span::WHOLE, eye: leg.path, target: path, slack };
            let edges =
                barriers.into_iter().flat_map(|it| it.near(look.sight_lines(radius).grown(world.touch())));
            let found = if barriers.is_some() && radius > 0.0 {
                let near = self.in_swept_cone(cone, leg, path, radius, [].iter());
                let edges: Edges = edges.take_while(|_| !near.is_empty()).copied().collect();
                self.disc_in_view(DiscLook { cone, look, radius, timing: Timing::AnyMoment }, &edges, &near)
            } else {
                self.in_swept_cone(cone, leg, path, radius, edges)
            };
            sensed.add_all(&found);
        }
        sensed
    }
}

/// The fractions `sensed`, minus those at which the guard is on another floor than the target.
fn on_one_floor(world: &World, mut sensed: Spans, look: Look<'_>) -> Spans {
    if let Some(floor) = world.terrain().floor_at(look.target.from).filter(|_| !sensed.is_empty()) {
        sensed.keep(floor.clip(look.eye));
    }
    sensed
}

/// The fractions `in_cone`, minus those at which one of `edges` hides the target.
fn unshadowed<'e>(
    world: &World,
    mut in_cone: Spans,
    look: Look<'_>,
    edges: impl Iterator<Item = &'e Edge>,
    work: &mut u64,
) -> Spans {
    let Some(within) = in_cone.hull() else { return in_cone };
    for edge in edges {
        *work += 1;
        shadow(world, edge, look.eye, look.target, within, |blocked| in_cone.remove(blocked));
        if in_cone.is_empty() {
            break;
        }
    }
    in_cone
}
