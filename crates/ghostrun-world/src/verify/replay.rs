//! Following a plan without judging it, for measures and pictures. A player's recorded route may break any rule.

use crate::format::PlanStep;
use crate::geometry::{Segment, Span, Vec2};
use crate::model::World;
use crate::state::{Busy, ResolvedAction, WorldState};
use crate::visibility::{Track, VisibilityQuery};

/// The work on one plan after which nothing more happens by itself.
const MOST_WORK: u64 = 20_000_000;

/// A part of a plan in which only the meters change.
pub struct ReplaySegment {
    /// The index of the step that it leads to.
    pub step: usize,
    pub track: Track,
    pub is_crouched: bool,
    pub world_state: WorldState,
}

/// The stretches of `steps` in order, at least one for each, and the situation at the end. The time in a passage
/// is in none of them.
pub fn replay(world: &World, steps: &[PlanStep]) -> (Vec<ReplaySegment>, WorldState) {
    let (mut visibility, mut world_state, mut stretches) =
        (VisibilityQuery::exact(world), WorldState::new(0.0), Vec::new());
    visibility.work_limit = MOST_WORK;
    for (index, (before, step)) in steps.first().into_iter().chain(steps).zip(steps).enumerate() {
        let at = Vec2::from(step.at);
        let mut rest = Some(match world_state.player.busy {
            Some(Busy { until, emerges_at: Some(_) }) => {
                Track::still(at, Span::new(until.min(step.t), step.t))
            }
            _ => Track { path: Segment::new(before.at.into(), at), time: Span::new(before.t, step.t) },
        });
        while let Some(track) = rest {
            let so_far = world_state.clone();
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
            let gone = fraction.map_or(track, |fraction| track.part(Span::new(0.0, fraction)));
            stretches.push(ReplaySegment {
                step: index,
                track: gone,
                is_crouched: step.crouched,
                world_state: so_far,
            });
            rest = fraction.map(|fraction| track.part(Span::new(fraction, 1.0)));
        }
        if let Some(resolved) =
            step.action.as_ref().and_then(|action| ResolvedAction::of(world, action, at).ok())
        {
            // With guards too many to follow, the facts still change.
            let _ = world_state.apply(&mut visibility, resolved, at, step.t);
            world_state.discoveries.clear();
        }
    }
    (stretches, world_state)
}
