//! What the guards and the companion know about a level: its roadmap, its openings and which doors are open.
//!
//! It holds nothing about any character, so code that is given only an [`Environment`] cannot cheat.

use ghostrun_world::Level;
use ghostrun_world::geometry::{Segment, Span, Vec2, bearing};
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::model::{Facts, MeterRates, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::VisibilityQuery;

use crate::navigation::config_space::ConfigSpace;
use crate::openings::{Opening, openings};
use crate::roadmap::{Link, Node, Roadmap};
use crate::tuning::{Lengths, Tuning};
use crate::{AgentError, NavMesh};

/// A level's meter takes this fraction longer to fill than in `verify`, so that rounding never fills it in a valid
/// plan.
const METER_SLACK: f64 = 1e-6;

/// The navigation mesh rounds corners with a polygon of this many sides. Few sides make searches quick, and the
/// roughness does not show in a guard's walk.
const CIRCLE_SIDES: u32 = 8;

/// The level, the tuning, and what is derived from the two.
pub struct Environment {
    pub level: Level,
    pub tuning: Tuning,
    pub lengths: Lengths,
    pub roadmap: Roadmap,
    pub openings: Vec<Opening>,
    /// A world state whose only facts are the open doors.
    doors: WorldState,
}

impl Environment {
    /// Also returns the navigation mesh that guards walk on. Only the doors that they cannot open are shut in it.
    pub fn new(level: &Level, tuning: Tuning) -> Result<(Self, NavMesh), AgentError> {
        let world = World::of(level);
        let lengths @ Lengths { radius, spacing, .. } = tuning.lengths(world)?;
        let mut mesh = NavMesh::of(level, radius, ConfigSpace::new(world, radius, CIRCLE_SIDES));
        world.devices().doors().try_for_each(|door| mesh.set_door(&door.name, true))?;
        // This fails if the level has no room at all for an agent of this radius.
        mesh.spot(world.start().to_array())?;
        let openings = openings(world, radius, lengths.doorway_width);
        let roadmap = Roadmap::new(world, mesh.mesh(), radius, spacing, &openings);
        let env =
            Self { level: level.clone(), tuning, lengths, roadmap, openings, doors: WorldState::new(0.0) };
        for door in world.devices().doors().filter(|door| env.is_locked(door.id)) {
            mesh.set_door(&door.name, false)?;
        }
        Ok((env, mesh))
    }

    pub fn world(&self) -> &World {
        World::of(&self.level)
    }

    pub fn set_door(&mut self, door: DeviceId, is_open: bool) {
        let others = self.open_doors().filter(|&other| other != door);
        self.doors = WorldState::with_open_doors(self.world(), others.chain(is_open.then_some(door)));
    }

    pub fn is_open(&self, door: DeviceId) -> bool {
        self.doors.is_used(door)
    }

    pub fn open_doors(&self) -> impl Iterator<Item = DeviceId> {
        self.world().terrain().doors().ids().filter(|&door| self.is_open(door))
    }

    /// The open doors, as facts.
    pub fn door_facts(&self) -> &Facts {
        &self.doors.facts
    }

    /// Whether `door` needs a key or a switch, so that a guard cannot open it.
    pub fn is_locked(&self, door: DeviceId) -> bool {
        let device = self.world().device(door);
        device.key.is_some() || device.site == Site::Nowhere
    }

    /// Whether a guard, who can open unlocked doors, can walk along `link`.
    #[inline]
    pub fn is_passable(&self, from: Node, link: &Link) -> bool {
        !link.touches_a_door || self.shut_doors_on(self.line(from, link)).all(|door| !self.is_locked(door))
    }

    /// Whether the companion, who opens no doors, can walk along `link`.
    #[inline]
    pub fn is_open_link(&self, from: Node, link: &Link) -> bool {
        !link.touches_a_door || self.shut_doors_on(self.line(from, link)).next().is_none()
    }

    /// Whether an agent can walk along `line` without touching an obstacle or a shut door. An agent on whom a door
    /// has been shut may step away from that door.
    pub fn is_walkable(&self, line: Segment) -> bool {
        let start = Segment::point(line.from);
        let steps_away_from = |door| {
            let crosses_door = |line| self.shut_doors_across(line).any(|crossed| crossed == door);
            self.shut_doors_on(start).any(|touched| touched == door)
                && (crosses_door(start) || !crosses_door(line))
        };
        self.roadmap.is_clear(self.world(), line) && self.shut_doors_on(line).all(steps_away_from)
    }

    /// Whether a wall, a fence or a shut door lies between two points.
    pub fn is_line_blocked(&self, from: Vec2, to: Vec2) -> bool {
        self.doors.is_line_blocked(self.world(), self.world().terrain().solid(), from, to)
    }

    /// The shut doors that an agent's body touches as it moves along `line`.
    pub fn shut_doors_on(&self, line: Segment) -> impl Iterator<Item = DeviceId> {
        self.roadmap.doors_on(self.world(), line).filter(|&door| !self.is_open(door))
    }

    /// The shut doors that `line` itself crosses, with no width.
    fn shut_doors_across(&self, line: Segment) -> impl Iterator<Item = DeviceId> {
        let gap = self.world().epsilon();
        let near = self.world().terrain().doors().areas_near(line.extent().grown(gap));
        near.filter(move |&(door, area)| !self.is_open(door) && !area.clip(line, gap).is_empty())
            .map(|(door, _)| door)
    }

    fn line(&self, from: Node, link: &Link) -> Segment {
        Segment::new(self.roadmap.at(from), self.roadmap.at(link.to))
    }

    /// The roadmap node nearest to `at`. It prefers a node on the same side of every wall and shut door.
    pub fn node_at(&self, at: Vec2) -> Option<Node> {
        self.roadmap.nearest(at, |place| {
            !self.is_line_blocked(place, at) && self.shut_doors_on(Segment::point(place)).next().is_none()
        })
    }

    /// Whether nothing opaque lies between two points, at any range.
    pub fn is_in_view(&self, from: Vec2, to: Vec2) -> bool {
        !self.doors.is_line_blocked(self.world(), &self.world().occluders().opaque, from, to)
    }

    /// The meter that the level gives `guard`, or else the tuning's.
    pub fn meter(&self, guard: SensorId) -> MeterRates {
        match self.world().sensor(guard).traits.meter {
            Some(rates) => MeterRates { notice_time: rates.notice_time * (1.0 + METER_SLACK), ..rates },
            None => self.tuning.meter(),
        }
    }

    /// Whether `guard` is a camera or a laser, which calls others and never leaves its routine.
    pub fn is_camera_or_laser(&self, guard: SensorId) -> bool {
        let traits = &self.world().sensor(guard).traits;
        traits.is_invulnerable && !traits.hears
    }

    /// A query that looks for `subject`, with the doors as they stand.
    pub fn visibility(&self, subject: Subject) -> VisibilityQuery<'_> {
        let mut visibility = VisibilityQuery::lenient(self.world());
        visibility.look_for(subject, &self.doors.sight);
        visibility
    }

    /// A query that looks for a player who crouches if the level lets him.
    pub fn visibility_of_a_hiding_player(&self) -> VisibilityQuery<'_> {
        self.visibility(Subject::player(self.world().player().can_crouch()))
    }
}

/// A guard's pose in the form that a visibility query takes: a leg with no motion. `heading` is in radians.
pub fn standing_leg(at: Vec2, heading: f64) -> Leg {
    Leg::steady(Span::WHOLE, Segment::point(at), heading)
}

/// Whether `guard` would sense something at `target` if he stood at `eye` and faced it.
pub fn would_sense(visibility: &mut VisibilityQuery<'_>, guard: SensorId, eye: Vec2, target: Vec2) -> bool {
    visibility.work += 4;
    eye.distance(target) <= visibility.world().sensor(guard).range
        && visibility.senses(guard, &standing_leg(eye, bearing(target - eye)), Segment::point(target))
}
