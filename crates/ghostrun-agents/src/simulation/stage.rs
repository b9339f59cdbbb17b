//! What guards and the companion know of a level: its ground, its openings and how its doors stand.

use ghostrun_world::Level;
use ghostrun_world::geometry::{Polygon, Segment, Span, Vec2, bearing};
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::model::{MeterRates, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::VisibilityQuery;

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
    doors: WorldState,
}

impl Stage {
    /// With the mesh that guards walk on. Only doors that they cannot open are shut in it.
    pub fn new(level: &Level, tuning: Tuning) -> Result<(Self, NavMesh), AgentError> {
        let world = World::of(level);
        let lengths @ Lengths { radius, spacing, .. } = tuning.lengths(world)?;
        let mut mesh = NavMesh::of(level, radius, Space::new(world, radius, SIDES));
        world.devices().doors().try_for_each(|door| mesh.set_door(&door.name, true))?;
        mesh.spot(world.start().to_array())?;
        let openings = openings(world, radius, lengths.doorway_width);
        let ground = Ground::new(world, mesh.mesh(), radius, spacing, &openings);
        let stage =
            Self { level: level.clone(), tuning, lengths, ground, openings, doors: WorldState::new(0.0) };
        let mut locked = world.devices().doors().filter(|door| stage.is_locked(door.id));
        locked.try_for_each(|door| mesh.set_door(&door.name, false))?;
        Ok((stage, mesh))
    }

    pub fn world(&self) -> &World {
        World::of(&self.level)
    }

    pub fn set_open_doors(&mut self, doors: impl Iterator<Item = DeviceId>) {
        self.doors = WorldState::with_open_doors(World::of(&self.level), doors);
    }

    pub fn is_open(&self, door: DeviceId) -> bool {
        self.doors.is_used(door)
    }

    pub fn open_doors(&self) -> impl Iterator<Item = DeviceId> {
        self.world().terrain().doors().ids().filter(|&door| self.is_open(door))
    }

    /// Whether it takes a key or a switch.
    pub fn is_locked(&self, door: DeviceId) -> bool {
        let device = self.world().device(door);
        device.key.is_some() || device.site == Site::Nowhere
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
    pub fn is_line_blocked(&self, from: Vec2, to: Vec2) -> bool {
        self.doors.is_line_blocked(self.world(), self.world().terrain().solid(), from, to)
    }

    pub fn shut_doors_on(&self, line: Segment) -> impl Iterator<Item = DeviceId> {
        self.ground.doors_on(self.world(), line).filter(|&door| !self.is_open(door))
    }

    /// As `shut_doors_on`, for something with no width.
    pub fn shut_doors_across(&self, line: Segment) -> impl Iterator<Item = DeviceId> {
        let (gap, doors) = (self.world().epsilon(), self.world().terrain().doors());
        let is_across =
            move |it: &(DeviceId, &Polygon)| !self.is_open(it.0) && !it.1.clip(line, gap).is_empty();
        doors.areas_near(line.extent().grown(gap)).filter(is_across).map(|it| it.0)
    }

    fn line(&self, from: Node, link: &Link) -> Segment {
        Segment::new(self.ground.at(from), self.ground.at(link.to))
    }

    pub fn node_at(&self, at: Vec2) -> Option<Node> {
        self.ground.nearest(at, |place| {
            !self.is_line_blocked(place, at) && self.shut_doors_on(Segment::point(place)).next().is_none()
        })
    }

    /// Whether nothing opaque lies between two places, at any range.
    pub fn is_in_view(&self, from: Vec2, to: Vec2) -> bool {
        !self.doors.is_line_blocked(self.world(), &self.world().occluders().opaque, from, to)
    }

    pub fn meter(&self, guard: SensorId) -> MeterRates {
        let lenient = |it: MeterRates| MeterRates { notice_time: it.notice_time * (1.0 + METER_SLACK), ..it };
        self.world().sensor(guard).traits.meter.map_or(self.tuning.meter(), lenient)
    }

    /// Whether `guard` is a camera or a laser, which calls others and never leaves its routine.
    pub fn is_a_fixture(&self, guard: SensorId) -> bool {
        self.world().sensor(guard).traits.is_invulnerable && !self.world().sensor(guard).traits.hears
    }

    pub fn visibility(&self, subject: Subject) -> VisibilityQuery<'_> {
        let mut visibility = VisibilityQuery::lenient(self.world());
        visibility.look_for(subject, &self.doors.sight);
        visibility
    }

    /// For someone who keeps as low as the level lets him.
    pub fn visibility_of_a_hider(&self) -> VisibilityQuery<'_> {
        self.visibility(Subject::player(self.world().player().can_crouch()))
    }
}

/// A guard's pose, as sight takes it.
pub fn standing(at: Vec2, heading: f64) -> Leg {
    Leg::steady(Span::WHOLE, Segment::point(at), heading)
}

/// Whether `guard` would sense something at `target` if he stood at `eye` and faced it.
pub fn would_sense(visibility: &mut VisibilityQuery<'_>, guard: SensorId, eye: Vec2, target: Vec2) -> bool {
    visibility.work += 4;
    eye.distance(target) <= visibility.world().sensor(guard).range
        && visibility.senses(guard, &standing(eye, bearing(target - eye)), Segment::point(target))
}
