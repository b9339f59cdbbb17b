//! The lines that show a plan: where the player goes, what he throws and shoots, and where lured guards walk.

use ghostrun_analyze::{PlannedAction, actions};
use ghostrun_world::Plan;
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::verify::{ReplaySegment, replay};

/// A lured guard's walk is compared with this many legs of his own patrol, which bounds the work.
const MAX_PATROL_LEGS: usize = 1_000;

/// What a line shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    /// The player walks upright.
    Walk,
    /// The player crouches.
    Crouch,
    /// The player carries a body.
    Carry,
    /// A shot or a throw, from the player to where it lands.
    Projectile,
    /// One straight walk of a guard who has been lured off his patrol.
    LuredGuard,
}

impl LineKind {
    /// Every kind, in the order of the legend.
    pub const ALL: [Self; 5] = [Self::Walk, Self::Crouch, Self::Carry, Self::Projectile, Self::LuredGuard];

    /// The CSS class, in a picture and in the viewer.
    pub fn class(self) -> &'static str {
        match self {
            Self::Walk => "route",
            Self::Crouch => "creep",
            Self::Carry => "carry",
            Self::Projectile => "flight",
            Self::LuredGuard => "lured",
        }
    }

    /// The text in the legend.
    pub fn label(self) -> &'static str {
        match self {
            Self::Walk => "Route",
            Self::Crouch => "Route, crouching",
            Self::Carry => "Route with a body",
            Self::Projectile => "Shot or throw",
            Self::LuredGuard => "Where a lured guard walks",
        }
    }
}

/// A polyline in the level's coordinates. It has at least two points.
#[derive(Clone, Debug)]
pub struct Line {
    pub kind: LineKind,
    pub points: Vec<Vec2>,
}

/// The lines that show `plan`: the player's path, then the shots and throws, then the walks of lured guards.
pub fn lines(world: &World, plan: &Plan) -> Vec<Line> {
    let (segments, end_state) = replay(world, &plan.steps);
    let mut lines = player_path(&segments);
    for PlannedAction { step, action, state } in actions(world, plan, &segments) {
        let target = match action {
            ResolvedAction::Throw { to, .. } => Some(to),
            ResolvedAction::Shoot { guard, .. } => {
                state.sensor(world, guard).timeline.pose(step.t).ok().map(|(at, _)| at)
            }
            _ => None,
        };
        lines.extend(
            target.map(|target| Line { kind: LineKind::Projectile, points: vec![step.at.into(), target] }),
        );
    }
    for walk in lured_walks(world, &end_state) {
        lines.push(Line { kind: LineKind::LuredGuard, points: vec![walk.from, walk.to] });
    }
    lines
}

/// The player's path. A new line starts wherever the player changes stance, or comes out of a passage.
fn player_path(segments: &[ReplaySegment]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for segment in segments.iter().filter(|segment| !segment.track.path.is_point()) {
        let kind = if segment.world_state.player.carrying.is_some() {
            LineKind::Carry
        } else if segment.is_crouched {
            LineKind::Crouch
        } else {
            LineKind::Walk
        };
        let path = segment.track.path;
        match lines.last_mut() {
            Some(line) if line.kind == kind && line.points.last() == Some(&path.from) => {
                line.points.push(path.to)
            }
            _ => lines.push(Line { kind, points: vec![path.from, path.to] }),
        }
    }
    lines
}

/// The walks that lured guards have made by `end_state`, except those that lie along their own patrols.
fn lured_walks(world: &World, end_state: &WorldState) -> Vec<Segment> {
    let tolerance = world.terrain().face_depth();
    let lies_along = |walk: &Segment, path: Segment| {
        [walk.from, walk.to].iter().all(|&end| path.distance_squared(end).sqrt() <= tolerance)
    };
    let mut walks = Vec::new();
    for guard in end_state.sight.iter().flat_map(|sight| sight.lured_guards()) {
        let is_on_patrol = |walk: &Segment| {
            world
                .sensor(guard)
                .timeline
                .all_legs()
                .take(MAX_PATROL_LEGS)
                .any(|leg| lies_along(walk, leg.path))
        };
        let lured = end_state.sensor(world, guard);
        let paths = lured.timeline.all_legs().map(|leg| leg.path);
        walks.extend(paths.filter(|walk| !walk.is_point() && !is_on_patrol(walk)));
    }
    walks
}
