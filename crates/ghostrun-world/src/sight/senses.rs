//! A guard's senses, and all that can dull them. A guard with one cone in a plain level needs none of this.

use std::f64::consts::FRAC_PI_4;

use super::shadow::shadow;
use super::{Cone, Lookout};
use crate::geometry::{Segment, Span, Spans, Vec2, direction};
use crate::level::{Barriers, Watcher, World};
use crate::patrol::Leg;
use crate::situation::Detection;

#[derive(Clone, Debug)]
pub struct Sense {
    pub organ: Organ,
    pub cone: Cone,
    /// Radians from the guard's facing to the cone's.
    pub aim: f64,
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
    pub fn new(organ: Organ, cone: Cone) -> Self {
        Self { organ, cone, aim: 0.0 }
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
                        ..*sense
                    })
                })
            }
            _ => Some(std::borrow::Cow::Borrowed(sense)),
        })
    }
}

/// No shift, and unless `length` is 0, eight of that length.
pub fn shifts(length: f64) -> impl Iterator<Item = Vec2> {
    let eighths = 0..if length > 0.0 { 8 } else { 0 };
    [Vec2::ZERO]
        .into_iter()
        .chain(eighths.map(move |eighth| direction(f64::from(eighth) * FRAC_PI_4) * length))
}

/// A guard's eye and a target, running their courses together.
#[derive(Clone, Copy)]
struct Look<'a> {
    leg: &'a Leg,
    part: Span,
    eye: Segment,
    target: Segment,
    slack: f64,
}

impl Look<'_> {
    fn offset(self) -> Segment {
        Segment::new(self.target.from - self.eye.from, self.target.to - self.eye.to)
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
        if leg.is_blind() || look.within(watcher.range).is_none() {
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
                Organ::Ear => self.in_earshot(look),
                Organ::Beam => {
                    let beam = Segment::new(Vec2::ZERO, leg.facing * sense.cone.range);
                    look.offset()
                        .within(beam, self.world.def.player.visible_radius + slack)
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
        self.in_sight(&Sense::new(Organ::Eye, Cone::round(range)), look)
    }

    fn in_sight(&mut self, sense: &Sense, look: Look<'_>) -> Spans {
        let (world, is_player, mut seen) = (self.world, self.subject != Subject::Body, Spans::default());
        let opaque =
            if self.subject == Subject::Upright { &world.opaque } else { &world.veils.opaque_when_low };
        for shift in shifts(if is_player { world.def.player.visible_radius } else { 0.0 }) {
            seen.add_all(&self.unobstructed(
                sense,
                Look { target: look.target.shifted(shift), ..look },
                opaque,
            ));
        }
        if is_player && world.veils.is_cover_pierced && !seen.is_empty() {
            self.work += world.cover.remove_from(&mut seen, look.target, world.epsilon / 2.0);
        }
        for (index, shape) in world.veils.dark.indexed_near(look.target.extent().grown(world.epsilon)) {
            if seen.is_empty() {
                break;
            }
            self.work += shape.corners().len() as u64;
            let (mut hidden, sight) =
                (shape.clip(look.target, world.epsilon / 2.0), world.def.dark[index].sight);
            look.within(sight * sense.cone.range).into_iter().for_each(|near| hidden.remove(near));
            hidden.iter().for_each(|&span| seen.remove(span));
        }
        seen
    }

    /// When the target is in the cone, with none of `barriers` and no shut door in between.
    fn unobstructed(&mut self, sense: &Sense, look: Look<'_>, barriers: &Barriers) -> Spans {
        let (world, Look { eye, target, .. }) = (self.world, look);
        let mut found = sense.cone.holds(
            look.offset(),
            &look.leg.aimed(sense.aim),
            look.part,
            look.slack,
            &mut self.work,
        );
        let Some(within) = found.hull() else { return found };
        let lines = eye.part(within).extent().union(target.part(within).extent()).grown(world.touch);
        let is_open = |fact| self.scenery.as_ref().is_some_and(|scenery| scenery.is_open(fact));
        let doors = world.doors.near(lines).filter(|(_, fact)| !is_open(*fact)).map(|(edge, _)| edge);
        for edge in barriers.near(lines).chain(doors) {
            self.work += 1;
            shadow(world, edge, eye, target, within, |blocked| found.remove(blocked));
            if found.is_empty() {
                break;
            }
        }
        found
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
            let outline = world.def.player.visible_radius;
            let barriers = match sense.organ {
                _ if !sense.organ.senses(self.subject) => continue,
                Organ::Ear if world.veils.noisy_floors.near(path.extent()).next().is_none() => continue,
                Organ::Ear | Organ::Beam => None,
                Organ::Nose | Organ::Touch => Some(&world.veils.sealed),
                Organ::Eye | Organ::FarEye => Some(&world.opaque),
            };
            let leg = leg.aimed(sense.aim);
            for shift in shifts(if sense.organ.is_an_eye() { outline } else { 0.0 }) {
                let more = if sense.organ == Organ::Beam { outline } else { 0.0 };
                sensed.add_all(&self.in_cone_on(&sense.cone, &leg, path.shifted(shift), more, barriers));
            }
        }
        sensed
    }
}
