//! The rule of reach, which applies to everything that the player arrives at, uses or strikes.
//!
//! A target is reached from within its radius, if no wall, fence or shut door is on the line to its centre. The rim
//! of a floor is a wall, so nothing is reached from another floor.

use smallvec::SmallVec;

use super::Terrain;
use crate::format::Goal;
use crate::geometry::{Polygon, Rect, Segment, Vec2};
use crate::ids::DeviceId;

/// Something that the player must reach.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The target's centre.
    pub at: Vec2,
    /// How near to the centre the player must be.
    pub radius: f64,
    /// Which obstacles can be in the way.
    pub kind: TargetKind,
}

/// The kind of a target, which decides whether an obstacle that contains the target's centre is in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TargetKind {
    /// An exit or a distraction. An obstacle that contains its centre, even on the outline, is not in the way.
    Place,
    /// Something to use, which may be set into a wall or lie on a fence. If it is on the face of one, it can be
    /// used only from that side. A shut door that contains it is in the way.
    Object,
    /// A point on the outline of this door. The door itself is not in the way.
    Door(DeviceId),
    /// A guard. Every obstacle is in the way, so a guard cannot be struck while he walks through one.
    Guard,
    /// An exit with `through_walls`. No obstacle is in the way.
    Zone,
}

impl Target {
    pub(crate) fn exit(exit: &Goal) -> Self {
        let kind = if exit.through_walls { TargetKind::Zone } else { TargetKind::Place };
        Self { at: exit.at.into(), radius: exit.radius, kind }
    }

    /// A guard at `at`, who can be struck from within `radius`.
    pub fn guard(at: Vec2, radius: f64) -> Self {
        Self { at, radius, kind: TargetKind::Guard }
    }
}

/// Why the player does not reach a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreachable {
    /// The target is this far away, which is more than its radius.
    TooFar(f64),
    /// A wall, a fence or a shut door is in between.
    Blocked,
}

impl Terrain {
    /// Succeeds if a player at `player` reaches `target`. `is_open` says whether a door is open.
    #[inline]
    pub fn reach(
        &self,
        player: Vec2,
        target: Target,
        is_open: impl Fn(DeviceId) -> bool,
    ) -> Result<(), Unreachable> {
        self.within(player.distance(target.at), target.radius)?;
        let is_blocked = |line: Segment| {
            let mut edges = self.edges_blocking(target, line.extent().grown(self.touch), &is_open);
            edges.any(|edge| line.comes_within(edge, self.touch))
        };
        if self.is_line_blocked(player, target.at, is_blocked) { Err(Unreachable::Blocked) } else { Ok(()) }
    }

    /// Whether the player reaches `target` once every door is open.
    #[inline]
    pub fn can_reach(&self, player: Vec2, target: Target) -> bool {
        self.reach(player, target, |_| true).is_ok()
    }

    /// Succeeds if `distance` is no more than `radius`, with the rules' slack of ε.
    #[inline]
    pub(crate) fn within(&self, distance: f64, radius: f64) -> Result<(), Unreachable> {
        if distance <= radius + self.epsilon { Ok(()) } else { Err(Unreachable::TooFar(distance)) }
    }

    /// The edges near `area` that keep the player from `target` if they touch the line between the two.
    pub fn edges_blocking(
        &self,
        target: Target,
        area: Rect,
        is_open: impl Fn(DeviceId) -> bool,
    ) -> impl Iterator<Item = Segment> {
        let holders = self.obstacles_holding(target);
        let fixed = self.solid.near(area).map(|edge| edge.segment);
        let fixed = fixed.filter(move |edge| !holders.iter().any(|it| it.edges().any(|own| own == *edge)));
        let is_in_the_way = move |door: DeviceId| match target.kind {
            _ if is_open(door) => false,
            TargetKind::Place => !self.doors.area_of(door).contains(target.at, self.epsilon),
            kind => kind != TargetKind::Door(door),
        };
        let doors = self
            .doors
            .near(area)
            .filter(move |&&(_, door)| is_in_the_way(door))
            .map(|(edge, _)| edge.segment);
        fixed.chain(doors).take_while(move |_| target.kind != TargetKind::Zone)
    }

    /// The walls and fences that contain the centre of `target` and so are not in its way. The rim of a floor is
    /// never among them.
    fn obstacles_holding(&self, target: Target) -> SmallVec<[&Polygon; 2]> {
        if !matches!(target.kind, TargetKind::Place | TargetKind::Object) {
            return SmallVec::new();
        }
        let around = Rect::around(target.at, self.epsilon);
        let holds = |obstacle: &&Polygon| {
            obstacle.contains(target.at, self.epsilon)
                && (target.kind == TargetKind::Place
                    || obstacle.nearest_on_outline(target.at).distance(target.at) > self.face_depth())
        };
        self.obstacles.shapes_near(around).filter(holds).collect()
    }

    /// Whether a wall or fence lies between the player and `thing`, at any distance.
    pub fn is_shielded(&self, player: Vec2, thing: Vec2) -> bool {
        self.is_line_blocked(player, thing, |line| self.solid.is_met_by(line, self.touch))
    }

    /// Whether the test `is_blocked` holds for the line between the player and `thing`. The line stops just short
    /// of `thing`, which may be on the face of a wall.
    #[inline]
    pub fn is_line_blocked(&self, player: Vec2, thing: Vec2, is_blocked: impl Fn(Segment) -> bool) -> bool {
        let is_screened =
            |player| is_blocked(Segment::new(Segment::new(thing, player).along(self.face_depth()), player));
        // The player may stand up to ε outside the bounds, but must not use that to reach around a fence that runs
        // along them.
        is_screened(player) || !self.bounds.contains(player) && is_screened(self.bounds.nearest(player))
    }
}
