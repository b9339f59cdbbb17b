//! Following a plan without judging it, for measures and pictures. A player's recorded route may break any rule.

use crate::format::PlanStep;
use crate::geometry::{Segment, Span, Vec2};
use crate::level::World;
use crate::sight::{Lookout, Track};
use crate::situation::{Busy, Deed, Situation};

/// The work on one plan after which nothing more happens by itself.
const MOST_WORK: u64 = 20_000_000;

/// A part of a plan in which only the meters change.
pub struct Stretch {
    /// The index of the step that it leads to.
    pub step: usize,
    pub track: Track,
    pub is_crouched: bool,
    pub situation: Situation,
}

/// The stretches of `steps` in order, at least one for each, and the situation at the end. The time in a passage
/// is in none of them.
pub fn replay(world: &World, steps: &[PlanStep]) -> (Vec<Stretch>, Situation) {
    let (mut lookout, mut situation, mut stretches) =
        (Lookout::exact(world), Situation::new(0.0), Vec::new());
    lookout.work_limit = MOST_WORK;
    for (index, (before, step)) in steps.first().into_iter().chain(steps).zip(steps).enumerate() {
        let at = Vec2::from(step.at);
        let mut rest = Some(match situation.busy {
            Some(Busy { until, emerges_at: Some(_) }) => {
                Track::still(at, Span::new(until.min(step.t), step.t))
            }
            _ => Track { path: Segment::new(before.at.into(), at), time: Span::new(before.t, step.t) },
        });
        while let Some(track) = rest {
            let so_far = situation.clone();
            situation.busy = None;
            let change = (!world.is_basic)
                .then(|| situation.advance_to_a_change(&mut lookout, track, step.crouched, world.tolerance));
            let fraction = match change {
                Some(Err(_)) => situation.ignore_mishap(&mut lookout, track),
                change => change.and_then(Result::ok).flatten(),
            };
            let gone = fraction.map_or(track, |fraction| track.part(Span::new(0.0, fraction)));
            stretches.push(Stretch {
                step: index,
                track: gone,
                is_crouched: step.crouched,
                situation: so_far,
            });
            rest = fraction.map(|fraction| track.part(Span::new(fraction, 1.0)));
        }
        if let Some(deed) = step.action.as_ref().and_then(|action| Deed::of(world, action, at).ok()) {
            // With guards too many to follow, the facts still change.
            let _ = situation.apply(&mut lookout, deed, at, step.t);
            situation.discoveries.clear();
        }
    }
    (stretches, situation)
}
