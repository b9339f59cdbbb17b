//! Finds where the way on from an advance is watched, and by whom.

use ghostrun_world::geometry::{Rect, Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::{Track, VisibilityQuery};

use super::advance::Advance;
use crate::roadmap::natural_spacing;
use crate::tuning;

/// The first watched stretch of the way ahead.
pub struct Blockage {
    /// The place where the stretch begins.
    pub at: Vec2,
    /// The sensors that watch the stretch, the most watchful first. There is at least one.
    pub watchers: Vec<SensorId>,
}

/// The first stretch of the way ahead that is watched at some time from `time` on, for a player who keeps this
/// `clearance` and the stance of `subject`. Returns `None` if there is none, or if finding it takes too much work.
pub fn blockage(
    world: &World,
    advance: &Advance,
    time: f64,
    clearance: f64,
    subject: Subject,
) -> Option<Blockage> {
    let step = natural_spacing(world) * tuning::PASSAGE_STEP;
    let mut visibility = VisibilityQuery::exact(world);
    visibility.work_limit = tuning::MAX_VISIBILITY_WORK;
    // Each place stands for the way up to the next, so that a thin beam cannot pass between two of them.
    visibility.set_slack(step / 2.0 + clearance.max(0.0).min(world.bounds().size().length()));
    visibility.look_for(subject, &advance.world_state.sight);
    let mut stretch = places_along(&advance.ahead, step)
        .map(|at| (at, watch_on(at, time, &advance.world_state, &mut visibility)))
        .skip_while(|(_, watch)| watch.is_empty())
        .take(tuning::PASSAGE_PLACES)
        .take_while(|(_, watch)| !watch.is_empty());
    let (at, mut totals) = stretch.next()?;
    for (guard, share) in stretch.flat_map(|(_, watch)| watch) {
        match totals.iter_mut().find(|(known, _)| *known == guard) {
            Some((_, total)) => *total += share,
            None => totals.push((guard, share)),
        }
    }
    totals.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    Some(Blockage { at, watchers: totals.into_iter().map(|(guard, _)| guard).collect() })
}

/// Whether the route of `advance`, or the way ahead, crosses a noisy floor in earshot of a guard who is up.
pub fn crosses_a_noisy_floor(world: &World, advance: &Advance) -> bool {
    let occluders = world.occluders();
    let way = advance.steps.iter().map(|step| step.at.into()).chain(advance.ahead.iter().copied());
    let is_heard = |at: Vec2, floor: usize| {
        world.sensors().near(Rect::around(at, 0.0)).any(|guard| {
            let sensor = world.sensor(guard);
            let post = sensor.patrol_bounds.nearest(at);
            sensor.traits.hears
                && advance.world_state.is_up(guard)
                && world.terrain().is_in_earshot(post, at, occluders.floor_earshot[floor])
        })
    };
    !occluders.noisy_floors.is_empty()
        && places_along(&Vec::from_iter(way), natural_spacing(world) * tuning::PASSAGE_STEP)
            .any(|at| occluders.noisy_floors.shapes_at(at, 0.0).any(|floor| is_heard(at, floor)))
}

/// Places at most `step` apart on the walk through `corners`. The first corner is left out, unless it is the only one.
fn places_along(corners: &[Vec2], step: f64) -> impl Iterator<Item = Vec2> {
    let on_legs = corners.windows(2).flat_map(move |leg| {
        let parts = (leg[0].distance(leg[1]) / step).ceil().max(1.0);
        (1..=parts as usize).map(move |part| leg[0].lerp(leg[1], part as f64 / parts))
    });
    on_legs.chain(corners.first().copied().filter(|_| corners.len() == 1))
}

/// Each sensor that is up and senses a player at `at` within a lap from `time`, with the share of that lap in which it
/// does.
fn watch_on(
    at: Vec2,
    time: f64,
    world_state: &WorldState,
    visibility: &mut VisibilityQuery<'_>,
) -> Vec<(SensorId, f64)> {
    let place = Segment::point(at);
    if visibility.out_of_cover(place).is_empty() {
        return Vec::new();
    }
    let world = visibility.world();
    // A sensor at rest has no lap, so it is followed for as long as the player takes to cross the level.
    let min_duration = world.bounds().size().length() / world.fastest_speed();
    let nearby = visibility.guards_near(place);
    let share_of = |guard| {
        let end = visibility.sensor(guard).timeline.one_lap_after(time).max(time + min_duration);
        let mut seen: Option<f64> = None;
        // If the work runs out, the sightings up to then still count.
        let _ = visibility.each_sighting(guard, Track::still(at, Span::new(time, end)), |span| {
            *seen.get_or_insert(0.0) += span.to - span.from;
        });
        Some((guard, seen? / (end - time)))
    };
    nearby.filter(|&guard| world_state.is_up(guard)).filter_map(share_of).collect()
}
