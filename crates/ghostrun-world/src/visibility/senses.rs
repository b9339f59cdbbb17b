//! A guard's senses, and all that can dull them. A guard with one cone in a plain level needs none of this.

use smallvec::SmallVec;

use super::VisibilityQuery;
use super::disc::{DiscLook, Edges, Timing};
use super::shadow::shadow;
use crate::geometry::{Rect, Segment, Span, Spans, Vec2};
use crate::model::{Sensor, World};
use crate::patrol::Leg;
use crate::senses::{Cone, Sense, SenseKind, Subject};
use crate::terrain::{Barriers, Edge};

/// Which of the times at which it is sensed are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SenseFilter {
    #[default]
    All,
    /// Those that no meter delays.
    Unmetered,
    Only(SenseKind),
}

/// A guard's eye and a target, running their courses together.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub leg: &'a Leg,
    /// The fractions of `leg` that the look lasts.
    pub part: Span,
    pub eye: Segment,
    pub target: Segment,
    pub slack: f64,
}

impl Look<'_> {
    pub fn offset(self) -> Segment {
        Segment::new(self.target.from - self.eye.from, self.target.to - self.eye.to)
    }

    pub fn during(self, fractions: Span) -> Self {
        let (eye, target) = (self.eye.part(fractions), self.target.part(fractions));
        Self { part: self.part.part(fractions), eye, target, ..self }
    }

    /// The box that holds every line from the eye to within `radius` of the target.
    fn sight_lines(self, radius: f64) -> Rect {
        self.eye.extent().union(self.target.extent().grown(radius))
    }

    fn within(self, distance: f64) -> Option<Span> {
        self.offset().within_disc(Vec2::ZERO, distance + self.slack)
    }
}

impl VisibilityQuery<'_> {
    /// As `seen_on_leg`, for any watcher.
    #[inline(never)]
    pub(super) fn sensed_on_leg(
        &mut self,
        sensor: &Sensor,
        leg: &Leg,
        part: Span,
        target: Segment,
        slack: f64,
    ) -> Spans {
        let (look, mut sensed) =
            (Look { leg, part, eye: leg.path.part(part), target, slack }, Spans::default());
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
                    self.unobstructed(sense, look, &self.world.occluders().walls_only)
                }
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

    /// As `seen_on_leg`, for an eye that sees all round as far as `range`.
    pub(super) fn seen_all_round(&mut self, range: f64, leg: &Leg, part: Span, target: Segment) -> Spans {
        let look = Look { leg, part, eye: leg.path.part(part), target, slack: self.slack };
        self.in_sight(&self.world.player().sense(SenseKind::Sight, Cone::round(range)), look)
    }

    fn in_sight(&mut self, sense: &Sense, look: Look<'_>) -> Spans {
        let (world, is_player) = (self.world, self.subject != Subject::Body);
        let opaque = if self.subject == Subject::Upright {
            &world.occluders().opaque
        } else {
            &world.occluders().opaque_when_low
        };
        let mut seen = self.unobstructed(sense, look, opaque);
        if is_player && world.occluders().is_cover_pierced && !seen.is_empty() {
            let exposed = self.uncovered(look.target);
            seen =
                seen.iter().flat_map(|&span| exposed.iter().filter_map(move |it| it.overlap(span))).collect();
        }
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
            look.within(sight * sense.cone.range + self.clearance)
                .into_iter()
                .for_each(|near| hidden.remove(near));
            if self.clearance > 0.0 {
                let as_dark = Vec::from_iter(dark.iter().filter(|it| it.0 <= sight).map(|it| it.1));
                self.near_the_rim(&as_dark, look.target).iter().for_each(|&near| hidden.remove(near));
            }
            hidden.iter().for_each(|&span| seen.remove(span));
        }
        seen
    }

    /// When the target is in the cone, with none of `barriers` and no shut door in between.
    fn unobstructed(&mut self, sense: &Sense, look: Look<'_>, barriers: &Barriers) -> Spans {
        let (world, cone, leg) = (self.world, &sense.cone, &look.leg.aimed(sense.aim));
        let (look, radius) = (Look { leg, ..look }, self.radius_of_subject(sense));
        // A turning cone is sure to hold only what is within half of its slack.
        let near = cone.holds(look.offset(), leg, look.part, look.slack + 2.0 * radius, &mut self.work);
        let Some(within) = near.hull() else { return near };
        let lines = look.during(within).sight_lines(radius).grown(world.touch());
        let is_open = |fact| self.sight.as_ref().is_some_and(|sight| sight.is_open(fact));
        let doors =
            world.terrain().doors().near(lines).filter(|(_, fact)| !is_open(*fact)).map(|(edge, _)| edge);
        let edges = barriers.near(lines).chain(doors);
        if radius == 0.0 {
            return unshadowed(world, near, look, edges, &mut self.work);
        }
        let edges: Edges = edges.copied().collect();
        self.disc_in_view(DiscLook { cone, look, radius, timing: Timing::Together }, &edges, &near)
    }

    /// With the clearance. A body has no size of its own.
    fn radius_of_subject(&self, sense: &Sense) -> f64 {
        self.clearance + if self.subject == Subject::Body { 0.0 } else { sense.player_radius }
    }

    /// When the target, a point, is in `cone` with none of `edges` in between.
    pub(super) fn in_cone_past(&mut self, cone: &Cone, look: Look<'_>, edges: &[Edge]) -> Spans {
        let held = cone.holds(look.offset(), look.leg, look.part, look.slack, &mut self.work);
        unshadowed(self.world, held, look, edges.iter(), &mut self.work)
    }

    fn in_earshot(&mut self, look: Look<'_>) -> Spans {
        let (world, target, mut heard) = (self.world, look.target, Spans::default());
        for (index, shape) in world.occluders().noisy_floors.indexed_near(target.extent().grown(look.slack)) {
            if !target.is_point() {
                self.work += shape.corners().len() as u64;
                let mut on_it = shape.clip(target, look.slack);
                on_it.keep(look.within(world.occluders().floor_earshot[index]));
                heard.add_all(&on_it);
            }
        }
        if let Some(storey) = world.terrain().floor_at(target.from).filter(|_| !heard.is_empty()) {
            heard.keep(storey.clip(look.eye));
        }
        heard
    }

    /// As `in_view_on`, for any watcher. Doors count as open, and the dark as light.
    pub(super) fn in_range_on(&mut self, sensor: &Sensor, leg: &Leg, path: Segment) -> Spans {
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
                SenseKind::Hearing | SenseKind::Beam => None,
                SenseKind::Smell | SenseKind::Touch => Some(&world.occluders().walls_only),
                SenseKind::Sight | SenseKind::FarSight => Some(&world.occluders().opaque),
            };
            let (cone, leg, radius) = (&sense.cone, &leg.aimed(sense.aim), self.radius_of_subject(sense));
            let slack = 2.0 * self.slack;
            let look = Look { leg, part: Span::WHOLE, eye: leg.path, target: path, slack };
            let edges =
                barriers.into_iter().flat_map(|it| it.near(look.sight_lines(radius).grown(world.touch())));
            let found = if barriers.is_some() && radius > 0.0 {
                let near = self.in_cone_on(cone, leg, path, radius, [].iter());
                let edges: Edges = edges.take_while(|_| !near.is_empty()).copied().collect();
                self.disc_in_view(DiscLook { cone, look, radius, timing: Timing::AnyMoment }, &edges, &near)
            } else {
                self.in_cone_on(cone, leg, path, radius, edges)
            };
            sensed.add_all(&found);
        }
        sensed
    }
}

/// What is left of the fractions `held` once those are taken out at which one of `edges` hides the target.
fn unshadowed<'e>(
    world: &World,
    mut held: Spans,
    look: Look<'_>,
    edges: impl Iterator<Item = &'e Edge>,
    work: &mut u64,
) -> Spans {
    let Some(within) = held.hull() else { return held };
    for edge in edges {
        *work += 1;
        shadow(world, edge, look.eye, look.target, within, |blocked| held.remove(blocked));
        if held.is_empty() {
            break;
        }
    }
    held
}
