//! What guards and the companion know of a level: its ground, its openings and how its doors stand.

use ghostrun_world::Level;
use ghostrun_world::geometry::{Polygon, Segment, Span, Vec2, bearing};
use ghostrun_world::level::{Gauge, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::sight::{Lookout, Subject};
use ghostrun_world::situation::Situation;

use super::tuning::{Lengths, Tuning};
use crate::ground::{Ground, Link, Node, Opening, openings};
use crate::navigation::space::Space;
use crate::{AgentError, NavMesh};

/// A level's meter takes this share longer to fill than in `verify`, so that rounding never fills it in a valid plan.
const METER_SLACK: f64 = 1e-6;

/// The sides of a circle. So few make for quick searches, and nobody sees that a corner is rounded roughly.
const SIDES: u32 = 8;

pub struct Stage {
    pub level: Level,
    pub tuning: Tuning,
    pub lengths: Lengths,
    pub ground: Ground,
    pub openings: Vec<Opening>,
    /// It holds only the open doors.
    doors: Situation,
}

impl Stage {
    /// With the mesh that guards walk on. Only doors that they cannot open are shut in it.
    pub fn new(level: &Level, tuning: Tuning) -> Result<(Self, NavMesh), AgentError> {
        let world = level.world();
        let lengths @ Lengths { radius, spacing, .. } = tuning.lengths(world)?;
        let mut mesh = NavMesh::of(level, radius, Space::new(world, radius, SIDES));
        world.def.doors.iter().try_for_each(|door| mesh.set_door(&door.id, true))?;
        mesh.spot(world.def.player.start)?;
        let openings = openings(world, radius, lengths.doorway_width);
        let ground = Ground::new(world, mesh.mesh(), radius, spacing, &openings);
        let stage =
            Self { level: level.clone(), tuning, lengths, ground, openings, doors: Situation::new(0.0) };
        let mut locked = world.def.doors.iter().enumerate().filter(|it| stage.is_locked(it.0));
        locked.try_for_each(|(_, door)| mesh.set_door(&door.id, false))?;
        Ok((stage, mesh))
    }

    pub fn world(&self) -> &World {
        self.level.world()
    }

    pub fn set_open_doors(&mut self, doors: impl Iterator<Item = usize>) {
        self.doors = Situation::with_open_doors(self.level.world(), doors);
    }

    pub fn is_open(&self, door: usize) -> bool {
        self.doors.facts.contains(self.world().devices[door].fact)
    }

    pub fn open_doors(&self) -> impl Iterator<Item = usize> {
        (0..self.world().def.doors.len()).filter(|&door| self.is_open(door))
    }

    /// Whether it takes a key or a switch.
    pub fn is_locked(&self, door: usize) -> bool {
        let device = &self.world().devices[door];
        device.needs.is_some() || device.site == Site::Nowhere
    }

    /// Whether one who can open unlocked doors gets along `link`.
    #[inline]
    pub fn is_passable(&self, from: Node, link: &Link) -> bool {
        !link.touches_a_door || self.shut_doors_on(self.line(from, link)).all(|door| !self.is_locked(door))
    }

    /// Whether one who opens no doors does.
    #[inline]
    pub fn is_unbarred(&self, from: Node, link: &Link) -> bool {
        !link.touches_a_door || self.shut_doors_on(self.line(from, link)).next().is_none()
    }

    /// One on whom a door has been shut may step away from it.
    pub fn is_walkable(&self, line: Segment) -> bool {
        let start = Segment::point(line.from);
        let is_left = |door| {
            let is_across = |line| self.shut_doors_across(line).any(|it| it == door);
            self.shut_doors_on(start).any(|it| it == door) && (is_across(start) || !is_across(line))
        };
        self.ground.is_clear(self.world(), line) && self.shut_doors_on(line).all(is_left)
    }

    /// Whether a wall, a fence or a shut door lies between two places.
    pub fn is_parted(&self, from: Vec2, to: Vec2) -> bool {
        self.doors.is_parted(self.world(), &self.world().solid, from, to)
    }

    pub fn shut_doors_on(&self, line: Segment) -> impl Iterator<Item = usize> {
        self.ground.doors_on(self.world(), line).filter(|&door| !self.is_open(door))
    }

    /// As `shut_doors_on`, for something with no width.
    pub fn shut_doors_across(&self, line: Segment) -> impl Iterator<Item = usize> {
        let (gap, doors) = (self.world().epsilon, &self.world().doors.region);
        let is_across = move |it: &(usize, &Polygon)| !self.is_open(it.0) && !it.1.clip(line, gap).is_empty();
        doors.indexed_near(line.extent().grown(gap)).filter(is_across).map(|it| it.0)
    }

    fn line(&self, from: Node, link: &Link) -> Segment {
        Segment::new(self.ground.at(from), self.ground.at(link.to))
    }

    pub fn node_at(&self, at: Vec2) -> Option<Node> {
        self.ground.nearest(at, |place| {
            !self.is_parted(place, at) && self.shut_doors_on(Segment::point(place)).next().is_none()
        })
    }

    /// Whether nothing opaque lies between two places, at any range.
    pub fn is_in_view(&self, from: Vec2, to: Vec2) -> bool {
        !self.doors.is_parted(self.world(), &self.world().opaque, from, to)
    }

    pub fn gauge(&self, guard: usize) -> Gauge {
        let lenient = |it: Gauge| Gauge { notice_time: it.notice_time * (1.0 + METER_SLACK), ..it };
        self.world().guards[guard].role.gauge.map_or(self.tuning.gauge(), lenient)
    }

    /// Whether `guard` is a camera or a laser, which calls others and never leaves its routine.
    pub fn is_a_fixture(&self, guard: usize) -> bool {
        self.world().is_invulnerable(guard) && !self.world().guards[guard].role.hears
    }

    pub fn lookout(&self, subject: Subject) -> Lookout<'_> {
        let mut lookout = Lookout::lenient(self.world());
        lookout.look_for(subject, &self.doors);
        lookout
    }

    /// For someone who keeps as low as the level lets him.
    pub fn lookout_for_a_hider(&self) -> Lookout<'_> {
        self.lookout(Subject::player(self.world().can_crouch()))
    }
}

/// A guard's pose, as sight takes it.
pub fn standing(at: Vec2, heading: f64) -> Leg {
    Leg::steady(Span::WHOLE, Segment::point(at), heading)
}

/// Whether `guard` would sense something at `target` if he stood at `eye` and faced it.
pub fn would_sense(lookout: &mut Lookout<'_>, guard: usize, eye: Vec2, target: Vec2) -> bool {
    lookout.work += 4;
    eye.distance(target) <= lookout.world().guards[guard].range
        && lookout.senses(guard, &standing(eye, bearing(target - eye)), Segment::point(target))
}
