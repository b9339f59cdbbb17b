//! Follows a plan without verifying it, for measurements and pictures. A route recorded from a real player may
//! break any rule.

use crate::format::PlanStep;
use crate::geometry::{Segment, Span, Vec2};
use crate::model::World;
use crate::state::{Busy, ResolvedAction, WorldState};
use crate::visibility::{Track, VisibilityQuery};

/// After this much work on one plan, the replay stops following what the guards sense.
const MAX_WORK: u64 = 20_000_000;

/// A part of a plan during which nothing in the world state changes except the detection meters.
pub struct ReplaySegment {
    /// The index of the step that the segment leads to.
    pub step: usize,
    /// The player's movement.
    pub track: Track,
    /// Whether the player is crouching.
    pub is_crouched: bool,
    /// The world state at the start of the segment.
    pub world_state: WorldState,
}

/// The segments of `steps` in order, at least one for each step, and the world state at the end. Time spent in a
/// passage belongs to no segment.
pub fn replay(world: &World, steps: &[PlanStep]) -> (Vec<ReplaySegment>, WorldState) {
    let mut visibility = VisibilityQuery::exact(world);
    let mut world_state = WorldState::new(0.0);
    let mut segments = Vec::new();
    visibility.work_limit = MAX_WORK;
    for (index, (before, step)) in steps.first().into_iter().chain(steps).zip(steps).enumerate() {
        let at = Vec2::from(step.at);
        let mut rest = Some(match world_state.player.busy {
            Some(Busy { until, emerges_at: Some(_) }) => {
                Track::still(at, Span::new(until.min(step.t), step.t))
            }
            _ => Track { path: Segment::new(before.at.into(), at), time: Span::new(before.t, step.t) },
        });
        while let Some(track) = rest {
            let state_before = world_state.clone();
            world_state.player.busy = None;
            let change = (!world.is_basic()).then(|| {
                world_state.advance_to_a_change(
                    &mut visibility,
                    track,
                    step.crouched,
                    world.rules().max_detection,
                )
            });
            let fraction = match change {
                Some(Err(_)) => world_state.ignore_failure(&mut visibility, track),
                change => change.and_then(Result::ok).flatten(),
            };
            let travelled = fraction.map_or(track, |fraction| track.part(Span::new(0.0, fraction)));
            segments.push(ReplaySegment {
                step: index,
                track: travelled,
                is_crouched: step.crouched,
                world_state: state_before,
            });
            rest = fraction.map(|fraction| track.part(Span::new(fraction, 1.0)));
        }
        if let Some(resolved) =
            step.action.as_ref().and_then(|action| ResolvedAction::of(world, action, at).ok())
        {
            // Even if following the guards takes too much work, the action's facts become true.
            let _ = world_state.apply(&mut visibility, resolved, at, step.t);
            world_state.discoveries.clear();
        }
    }
    (segments, world_state)
}
