//! A guard's senses, and all that can dull them. A guard with one cone in a plain level needs none of this.

use smallvec::SmallVec;

use super::disc::{DiscLook, Edges, Timing};
use super::shadow::shadow;
use super::{Cone, Lookout};
use crate::format::Player;
use crate::geometry::{Rect, Segment, Span, Spans, Vec2};
use crate::level::{Barriers, Edge, Watcher, World};
use crate::patrol::Leg;
use crate::situation::Detection;

#[derive(Clone, Debug)]
pub struct Sense {
    pub organ: Organ,
    pub cone: Cone,
    /// Radians from the guard's facing to the cone's.
    pub aim: f64,
    /// It senses the player when it holds any point this near to his centre.
    pub player_radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Organ {
    Eye,
    /// It misses what is low.
    FarEye,
    Nose,
    /// It hears an upright player move on a noisy floor.
    Ear,
    /// The guard's own body.
    Touch,
    Beam,
}

/// What is looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Upright,
    Crouched,
    Body,
}

/// Which of the times at which it is sensed are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heed {
    #[default]
    All,
    /// Those that no meter delays.
    AtOnce,
    Only(Organ),
}

impl Subject {
    #[inline]
    pub fn player(is_crouched: bool) -> Self {
        if is_crouched { Self::Crouched } else { Self::Upright }
    }
}

impl Organ {
    pub fn is_an_eye(self) -> bool {
        matches!(self, Self::Eye | Self::FarEye)
    }

    fn is_metered(self) -> bool {
        !matches!(self, Self::Touch | Self::Beam)
    }

    fn senses(self, subject: Subject) -> bool {
        match self {
            Self::Eye => true,
            Self::FarEye | Self::Ear => subject == Subject::Upright,
            Self::Nose | Self::Touch | Self::Beam => subject != Subject::Body,
        }
    }
}

impl Sense {
    /// An eye sees the player's visible disc, and a beam hits his whole body. The rest go by his centre.
    pub fn new(organ: Organ, cone: Cone, player: &Player) -> Self {
        let player_radius = match organ {
            Organ::Eye | Organ::FarEye => player.visible_radius,
            Organ::Beam => player.radius,
            Organ::Nose | Organ::Ear | Organ::Touch => 0.0,
        };
        Self { organ, cone, aim: 0.0, player_radius }
    }

    /// The part of `player_radius` that a proof can rely on, in spite of the slack in the rules.
    pub fn sure_radius(&self, world: &World) -> f64 {
        (self.player_radius - 3.0 * world.epsilon).max(0.0)
    }
}

impl Watcher {
    /// The senses that end any plan which goes no further than `allowed`, whatever the player's stance, cut down
    /// to the part that does. Cover, darkness and what is opaque still apply to them.
    pub fn sure_senses<'a>(
        &'a self,
        world: &World,
        allowed: Detection,
    ) -> impl Iterator<Item = std::borrow::Cow<'a, Sense>> + use<'a> {
        let (lowest, role) = (Subject::player(world.can_crouch()), self.role);
        let is_sure = move |sense: &&Sense| {
            sense.organ != Organ::Ear && sense.organ.senses(lowest) && !role.can_be_beaten(allowed)
        };
        self.senses().filter(is_sure).filter_map(move |sense| match role.gauge {
            Some(gauge) if allowed > Detection::Unseen && sense.organ.is_metered() => {
                (gauge.instant_radius > 0.0).then(|| {
                    std::borrow::Cow::Owned(Sense {
                        cone: sense.cone.limited(gauge.instant_radius),
                        // That radius is measured to his centre.
                        player_radius: 0.0,
                        ..*sense
                    })
                })
            }
            _ => Some(std::borrow::Cow::Borrowed(sense)),
        })
    }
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

impl Lookout<'_> {
    /// As `seen_on_leg`, for any watcher.
    #[inline(never)]
    pub(super) fn sensed_on_leg(
        &mut self,
        watcher: &Watcher,
        leg: &Leg,
        part: Span,
        target: Segment,
        slack: f64,
    ) -> Spans {
        let (look, mut sensed) =
            (Look { leg, part, eye: leg.path.part(part), target, slack }, Spans::default());
        if leg.is_blind() || look.within(watcher.range + self.clearance).is_none() {
            return sensed;
        }
        for sense in watcher.senses() {
            if !sense.organ.senses(self.subject)
                || matches!(self.heed, Heed::Only(organ) if organ != sense.organ)
            {
                continue;
            }
            self.work += 1;
            let mut found = match sense.organ {
                Organ::Eye | Organ::FarEye => self.in_sight(sense, look),
                Organ::Nose | Organ::Touch => self.unobstructed(sense, look, &self.world.veils.sealed),
                Organ::Ear => self.in_earshot(Look { slack: slack + self.clearance, ..look }),
                Organ::Beam => {
                    let beam = Segment::new(Vec2::ZERO, leg.facing * sense.cone.range);
                    look.offset()
                        .within(beam, self.radius_of_subject(sense) + slack)
                        .map(Spans::from)
                        .unwrap_or_default()
                }
            };
            if let Some(gauge) =
                watcher.role.gauge.filter(|_| self.heed == Heed::AtOnce && sense.organ.is_metered())
            {
                found.keep(look.within(gauge.instant_radius).filter(|_| gauge.instant_radius > 0.0));
            }
            sensed.add_all(&found);
        }
        sensed
    }

    /// As `seen_on_leg`, for an eye that sees all round as far as `range`.
    pub(super) fn seen_all_round(&mut self, range: f64, leg: &Leg, part: Span, target: Segment) -> Spans {
        let look = Look { leg, part, eye: leg.path.part(part), target, slack: self.slack };
        self.in_sight(&Sense::new(Organ::Eye, Cone::round(range), &self.world.def.player), look)
    }

    fn in_sight(&mut self, sense: &Sense, look: Look<'_>) -> Spans {
        let (world, is_player) = (self.world, self.subject != Subject::Body);
        let opaque =
            if self.subject == Subject::Upright { &world.opaque } else { &world.veils.opaque_when_low };
        let mut seen = self.unobstructed(sense, look, opaque);
        if is_player && world.veils.is_cover_pierced && !seen.is_empty() {
            let exposed = self.uncovered(look.target);
            seen =
                seen.iter().flat_map(|&span| exposed.iter().filter_map(move |it| it.overlap(span))).collect();
        }
        let dark = world.veils.dark.indexed_near(look.target.extent().grown(self.clearance + world.epsilon));
        let dark: SmallVec<[_; 4]> =
            dark.map(|(index, shape)| (world.def.dark[index].sight, shape)).collect();
        for &(sight, shape) in &dark {
            if seen.is_empty() {
                break;
            }
            self.work += shape.corners().len() as u64;
            let mut hidden = shape.clip(look.target, world.epsilon / 2.0);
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
        let lines = look.during(within).sight_lines(radius).grown(world.touch);
        let is_open = |fact| self.scenery.as_ref().is_some_and(|scenery| scenery.is_open(fact));
        let doors = world.doors.near(lines).filter(|(_, fact)| !is_open(*fact)).map(|(edge, _)| edge);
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
        for (index, shape) in world.veils.noisy_floors.indexed_near(target.extent().grown(look.slack)) {
            if !target.is_point() {
                self.work += shape.corners().len() as u64;
                let mut on_it = shape.clip(target, look.slack);
                on_it.keep(look.within(world.def.noisy_floors[index].earshot));
                heard.add_all(&on_it);
            }
        }
        if let Some(storey) = world.storey_at(target.from).filter(|_| !heard.is_empty()) {
            heard.keep(storey.clip(look.eye));
        }
        heard
    }

    /// As `in_view_on`, for any watcher. Doors count as open, and the dark as light.
    pub(super) fn in_range_on(&mut self, watcher: &Watcher, leg: &Leg, path: Segment) -> Spans {
        let (world, mut sensed) = (self.world, Spans::default());
        for sense in watcher.senses().filter(|_| !leg.is_blind()) {
            let barriers = match sense.organ {
                _ if !sense.organ.senses(self.subject) => continue,
                Organ::Ear
                    if world
                        .veils
                        .noisy_floors
                        .near(path.extent().grown(self.clearance))
                        .next()
                        .is_none() =>
                {
                    continue;
                }
                Organ::Ear | Organ::Beam => None,
                Organ::Nose | Organ::Touch => Some(&world.veils.sealed),
                Organ::Eye | Organ::FarEye => Some(&world.opaque),
            };
            let (cone, leg, radius) = (&sense.cone, &leg.aimed(sense.aim), self.radius_of_subject(sense));
            let slack = 2.0 * self.slack;
            let look = Look { leg, part: Span::WHOLE, eye: leg.path, target: path, slack };
            let edges =
                barriers.into_iter().flat_map(|it| it.near(look.sight_lines(radius).grown(world.touch)));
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
