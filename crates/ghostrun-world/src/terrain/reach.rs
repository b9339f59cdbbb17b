//! The one rule of reach, for all that the player arrives at, uses or strikes.
//!
//! A target is reached from within its radius, with no wall, fence or shut door on the line to its centre. The rim
//! of a floor is a wall, so nothing is reached from another floor.

use smallvec::SmallVec;

use super::Terrain;
use crate::format::Goal;
use crate::geometry::{Polygon, Rect, Segment, Vec2};
use crate::ids::DeviceId;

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
    /// The outline of this door, which is not in its own way.
    Door(DeviceId),
    /// Every obstacle is in the way, so a guard cannot be struck while he walks through one.
    Guard,
    /// An exit with `through_walls`, which no obstacle is in the way of.
    Zone,
}

impl Target {
    pub(crate) fn exit(exit: &Goal) -> Self {
        let kind = if exit.through_walls { TargetKind::Zone } else { TargetKind::Place };
        Self { at: exit.at.into(), radius: exit.radius, kind }
    }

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
    /// Whether a player at `player` reaches `target`. `is_open` is asked about the doors in between.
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

    /// Whether `distance` is no more than `radius`, with the slack of the rules.
    #[inline]
    pub(crate) fn within(&self, distance: f64, radius: f64) -> Result<(), Unreachable> {
        if distance <= radius + self.epsilon { Ok(()) } else { Err(Unreachable::TooFar(distance)) }
    }

    /// The edges near `area` that keep the player from `target` if they touch the line to it.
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
        let doors = self.doors.near(area).filter(move |it| is_in_the_way(it.1)).map(|it| it.0.segment);
        fixed.chain(doors).take_while(move |_| target.kind != TargetKind::Zone)
    }

    /// The walls and fences that hold the centre of `target` and so are not in its way. No rim is among them.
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

    /// Whether the line between the player and `thing`, which may be on the face of a wall, `is_blocked`.
    #[inline]
    pub fn is_line_blocked(&self, player: Vec2, thing: Vec2, is_blocked: impl Fn(Segment) -> bool) -> bool {
        let is_screened =
            |player| is_blocked(Segment::new(Segment::new(thing, player).along(self.face_depth()), player));
        // The slack in the bounds is no way through a fence that runs along them.
        is_screened(player) || !self.bounds.contains(player) && is_screened(self.bounds.nearest(player))
    }
}
