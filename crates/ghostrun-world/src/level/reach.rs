//! The one rule of reach, for all that the player arrives at, uses or strikes.
//!
//! A target is reached from within its radius, with no wall, fence or shut door on the line to its centre. The rim
//! of a floor is a wall, so nothing is reached from another floor.

use smallvec::SmallVec;

use super::{Device, Site, World};
use crate::format::Goal;
use crate::geometry::{Polygon, Rect, Segment, Vec2, direction};
use crate::situation::{Fact, Refusal};

/// A player who is this many ε from a guard, or nearer, is on the guard's own point and so not behind him.
const OWN_POINT: f64 = 1e3;
/// The slack at the sides of `takedown_arc`, in radians.
const ARC_SLACK: f64 = 1e-6;

/// Something to be reached.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub at: Vec2,
    pub radius: f64,
    pub kind: TargetKind,
}

/// Decides whether an obstacle that holds a target's centre is in the way of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TargetKind {
    /// An exit or a distraction. No obstacle that holds its centre is in the way, even on its outline.
    Place,
    /// Something to use, which may be set into a wall or lie on a fence. If it is on the face of one, it is used
    /// from that side alone. A shut door that holds it locks it in.
    Object,
    /// The outline of the door that this fact opens. That door is not in its own way.
    Door(Fact),
    /// Every obstacle is in the way, so a guard cannot be struck while he walks through one.
    Guard,
    /// An exit with `through_walls`, which no obstacle is in the way of.
    Zone,
}

impl Target {
    pub fn exit(exit: &Goal) -> Self {
        let kind = if exit.through_walls { TargetKind::Zone } else { TargetKind::Place };
        Self { at: exit.at.into(), radius: exit.radius, kind }
    }

    /// `device`, when the part of it that is used is `at` this place.
    pub fn device(device: &Device, at: Vec2) -> Self {
        let kind = match device.site {
            Site::Door(_) => TargetKind::Door(device.fact),
            _ if device.is_a_distraction() => TargetKind::Place,
            _ => TargetKind::Object,
        };
        Self { at, radius: device.radius, kind }
    }

    pub fn guard(at: Vec2, radius: f64) -> Self {
        Self { at, radius, kind: TargetKind::Guard }
    }
}

impl World {
    /// Whether a player at `player` reaches `target`. `is_open` is asked about the facts of the doors in between.
    #[inline]
    pub fn reach(&self, player: Vec2, target: Target, is_open: impl Fn(Fact) -> bool) -> Result<(), Refusal> {
        self.within(player.distance(target.at), target.radius)?;
        let is_blocked = |line: Segment| {
            let mut edges = self.edges_before(target, line.extent().grown(self.touch), &is_open);
            edges.any(|edge| line.comes_within(edge, self.touch))
        };
        if self.is_parted(player, target.at, is_blocked) { Err(Refusal::Shielded) } else { Ok(()) }
    }

    /// Whether the player reaches `target` once every door is open.
    #[inline]
    pub fn can_reach(&self, player: Vec2, target: Target) -> bool {
        self.reach(player, target, |_| true).is_ok()
    }

    /// Whether `distance` is no more than `radius`, with the slack of the rules.
    #[inline]
    pub(crate) fn within(&self, distance: f64, radius: f64) -> Result<(), Refusal> {
        if distance <= radius + self.epsilon { Ok(()) } else { Err(Refusal::OutOfReach(distance)) }
    }

    /// The edges near `area` that keep the player from `target` if they touch the line to it.
    pub fn edges_before(
        &self,
        target: Target,
        area: Rect,
        is_open: impl Fn(Fact) -> bool,
    ) -> impl Iterator<Item = Segment> {
        let holders = self.obstacles_holding(target);
        let fixed = self.solid.near(area).map(|edge| edge.segment);
        let fixed = fixed.filter(move |edge| !holders.iter().any(|it| it.edges().any(|own| own == *edge)));
        let is_in_the_way = move |door: Fact| match target.kind {
            _ if is_open(door) => false,
            TargetKind::Place => !self.doors.area_of(door).contains(target.at, self.epsilon),
            kind => kind != TargetKind::Door(door),
        };
        let doors = self.doors.near(area).filter(move |it| is_in_the_way(it.1)).map(|it| it.0.segment);
        fixed.chain(doors).take_while(move |_| target.kind != TargetKind::Zone)
    }

    /// The walls and fences that hold the centre of `target` and so are not in its way. No rim is among them.
    fn obstacles_holding(&self, target: Target) -> SmallVec<[&Polygon; 2]> {
        if !matches!(target.kind, TargetKind::Place | TargetKind::Object) {
            return SmallVec::new();
        }
        let around = Rect::around(target.at, self.epsilon);
        let walls = self.walls.indexed_near(around).filter(|it| it.0 < self.def.walls.len()).map(|it| it.1);
        let holds = |obstacle: &&Polygon| {
            obstacle.contains(target.at, self.epsilon)
                && (target.kind == TargetKind::Place
                    || obstacle.nearest_on_outline(target.at).distance(target.at) > self.face_depth())
        };
        walls.chain(self.fences.near(around)).filter(holds).collect()
    }

    /// Whether the player reaches the goal or another exit from `point`, once every door is open.
    #[inline]
    pub fn is_at_goal(&self, point: Vec2) -> bool {
        self.exits().any(|exit| self.can_reach(point, Target::exit(exit)))
    }

    /// Whether the player is placed to take `guard` down by hand in this pose, once every door is open.
    #[inline]
    pub fn can_strike(&self, player: Vec2, guard: usize, (at, heading): (Vec2, f64)) -> bool {
        let reach = self.guards[guard].role.reach;
        reach > 0.0
            && self.is_behind(player - at, heading)
            && self.can_reach(player, Target::guard(at, reach))
    }

    /// Where `takedown_arc` wants the player, unless it allows every side.
    pub fn back_arc(&self) -> Option<BackArc> {
        let degrees = self.def.rules.takedown_arc.filter(|&it| it < 360.0)?;
        let half_angle = (degrees.to_radians() / 2.0 + ARC_SLACK).min(std::f64::consts::PI);
        Some(BackArc { half_angle, least_distance: OWN_POINT * self.epsilon })
    }

    /// Whether a player at `offset` from a guard with this `heading` is where `takedown_arc` wants him.
    #[inline]
    pub fn is_behind(&self, offset: Vec2, heading: f64) -> bool {
        self.back_arc()
            .is_none_or(|arc| offset.length() > arc.least_distance && arc.depth(offset, heading) >= 0.0)
    }

    /// Whether a wall or fence lies between the player and `thing`, at any distance.
    pub fn is_shielded(&self, player: Vec2, thing: Vec2) -> bool {
        self.is_parted(player, thing, |line| self.solid.is_met_by(line, self.touch))
    }

    /// Whether the line between the player and `thing`, which may be on the face of a wall, `is_blocked`.
    #[inline]
    pub fn is_parted(&self, player: Vec2, thing: Vec2, is_blocked: impl Fn(Segment) -> bool) -> bool {
        let is_screened =
            |player| is_blocked(Segment::new(Segment::new(thing, player).along(self.face_depth()), player));
        // The slack in the bounds is no way through a fence that runs along them.
        is_screened(player) || !self.bounds.contains(player) && is_screened(self.bounds.nearest(player))
    }
}

/// The sector around a guard's back from which he can be taken down.
#[derive(Clone, Copy)]
pub struct BackArc {
    /// In radians.
    pub half_angle: f64,
    /// The player must be farther than this from the guard.
    pub least_distance: f64,
}

impl BackArc {
    /// It is not negative for an `offset` within the angle, and it changes at most twice as fast as `offset` does.
    pub fn depth(self, offset: Vec2, heading: f64) -> f64 {
        -direction(heading).dot(offset) - offset.length() * direction(self.half_angle).x
    }
}
