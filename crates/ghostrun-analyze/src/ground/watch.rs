//! How much of the time each spot is watched.

use ghostrun_world::Bodies;
use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::patrol::{FOREVER, Periodicity, common_period};
use ghostrun_world::senses::Subject;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::work::WorkLimitExceeded;

use super::Grid;
use crate::inquiry::Inquiry;

/// Laps of the slowest guard that are looked at, if the guards have no common period.
const LAPS: f64 = 6.0;
/// A guard who makes more laps than this is taken to look at times that have nothing to do with the others'.
const MOST_LAPS: f64 = 100.0;
/// Laps that stand for all those of a guard who drifts.
const DRIFTING_LAPS: f64 = 12.0;
const WORK_PER_SPOT: u64 = 200_000;

/// One figure for each cell, or `None` where the player cannot walk.
pub struct Watch {
    pub spots: Vec<Option<Spot>>,
}

#[derive(Clone, Copy)]
pub struct Spot {
    /// The share of the time in which a player here would be seen.
    pub watched: f64,
    pub is_never_seen: bool,
    pub hides_a_body: bool,
}

impl Watch {
    /// `None` if time runs out.
    pub fn survey(world: &World, grid: &Grid, is_walkable: &[bool], inquiry: &Inquiry<'_>) -> Option<Self> {
        let (mut visibility, horizon) = (VisibilityQuery::exact(world), horizon(world));
        let mut spots = vec![None; grid.len()];
        for cell in (0..grid.len()).filter(|&cell| is_walkable[cell]) {
            inquiry.has_time().then_some(())?;
            let at = grid.centre(cell);
            visibility.work_limit = visibility.work + WORK_PER_SPOT;
            let watched = watched_share(&mut visibility, at, horizon).unwrap_or(1.0);
            let is_unseen = watched == 0.0 && is_never_seen(&mut visibility, at) == Ok(true);
            visibility.subject = Subject::Body;
            let is_safe_for_a_body = if world.is_basic() && world.occluders().is_plain {
                is_unseen
            } else {
                is_never_seen(&mut visibility, at) == Ok(true)
            };
            visibility.subject = Subject::Upright;
            let is_in_cover = visibility.out_of_cover(Segment::point(at)).is_empty();
            spots[cell] = Some(Spot {
                watched: if is_in_cover { 0.0 } else { watched },
                is_never_seen: is_in_cover || is_unseen,
                hides_a_body: world.terrain().spot_with_room(at, |_| 0).is_some()
                    || is_safe_for_a_body && world.rules().bodies != Bodies::HidingSpots,
            });
        }
        Some(Self { spots })
    }

    /// As if one more guard looked at times that have nothing to do with the others'.
    pub fn add(&mut self, footprint: &Footprint) {
        for &(cell, share) in footprint {
            self.spots[cell].iter_mut().for_each(|it| it.watched += (1.0 - it.watched) * share);
        }
    }

    /// The mean of `value` over the walkable ground.
    pub fn mean(&self, value: impl Fn(Spot) -> f64) -> f64 {
        let spots = self.spots.iter().flatten();
        spots.clone().map(|&spot| value(spot)).sum::<f64>() / spots.count().max(1) as f64
    }
}

/// The cells that one guard sees, in order, each with the share of the time.
pub type Footprint = Vec<(usize, f64)>;

/// Over one lap.
pub fn footprint(world: &World, grid: &Grid, guard: SensorId) -> Footprint {
    let (sensor, mut visibility) = (world.sensor(guard), VisibilityQuery::exact(world));
    let (from, period) = (sensor.timeline.prefix_end(), sensor.timeline.period());
    let lap = Span::new(from, from + if period > 0.0 { period } else { 1.0 });
    let share = |cell: usize| {
        let (at, mut seen) = (grid.centre(cell), Spans::default());
        visibility.each_sighting(guard, Track::still(at, lap), |span| seen.add(span)).ok()?;
        let is_seen = !seen.is_empty() && !visibility.out_of_cover(Segment::point(at)).is_empty();
        is_seen.then(|| (cell, (total(&seen) / lap.length()).min(1.0)))
    };
    grid.floor_in(sensor.patrol_bounds.grown(sensor.range)).filter_map(share).collect()
}

/// Whether it is certain that no guard ever sees `at`, cover or no cover.
pub fn is_never_seen(visibility: &mut VisibilityQuery<'_>, at: Vec2) -> Result<bool, WorkLimitExceeded> {
    for guard in visibility.guards_near(Segment::point(at)) {
        if !never_sees(visibility, guard, at)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The same, for one guard.
pub fn never_sees(
    visibility: &mut VisibilityQuery<'_>,
    guard: SensorId,
    at: Vec2,
) -> Result<bool, WorkLimitExceeded> {
    let timeline = &visibility.world().sensor(guard).timeline;
    let drifts = timeline.drifts();
    let known = Span::new(0.0, if drifts { timeline.prefix_end() } else { FOREVER });
    Ok(visibility.first_sighting(guard, Track::still(at, known))?.is_none()
        && (!drifts || visibility.ever_in_view(guard, Segment::point(at))?.is_empty()))
}

/// The guards' openings, and then whole laps for at least as long as crossing the level takes.
fn horizon(world: &World) -> f64 {
    let periods: Vec<_> = world.sensors().iter().map(|guard| guard.timeline.period()).collect();
    let lap = common_period(&periods).unwrap_or(LAPS * periods.iter().copied().fold(0.0, f64::max));
    let crossing = world.bounds().size().length() / world.player().speed;
    let laps = if lap == 0.0 { crossing } else { lap * (crossing / lap).ceil() };
    let horizon = world.sensors().prefixes_end() + laps;
    world.rules().time_limit.filter(|&limit| limit > 0.0).map_or(horizon, |limit| limit.min(horizon))
}

fn watched_share(
    visibility: &mut VisibilityQuery<'_>,
    at: Vec2,
    horizon: f64,
) -> Result<f64, WorkLimitExceeded> {
    let (mut seen, mut missed_by_the_quick) = (Spans::default(), 1.0);
    for guard in visibility.guards_near(Segment::point(at)) {
        let timeline = &visibility.world().sensor(guard).timeline;
        let mut sightings = |time: Span| {
            let mut spans = Spans::default();
            visibility.each_sighting(guard, Track::still(at, time), |span| spans.add(span)).map(|()| spans)
        };
        let (start, period) = match timeline.periodicity() {
            Periodicity::Rests => (horizon, 0.0),
            Periodicity::Repeats(period) => (timeline.prefix_end().min(horizon), period),
            Periodicity::Drifts(period) => (timeline.prefix_end().min(horizon), DRIFTING_LAPS * period),
        };
        sightings(Span::new(0.0, start))?.iter().for_each(|&span| seen.add(span));
        if start == horizon {
            continue;
        }
        let (lap, laps) = (sightings(Span::new(start, start + period))?, (horizon - start) / period);
        if laps > MOST_LAPS {
            missed_by_the_quick *= 1.0 - total(&lap) / period * (horizon - start) / horizon;
            continue;
        }
        for shift in (0..laps.ceil() as u32).map(|lap| f64::from(lap) * period) {
            lap.iter()
                .filter_map(|span| span.shifted(shift).overlap(Span::new(0.0, horizon)))
                .for_each(|span| seen.add(span));
        }
    }
    Ok((1.0 - (1.0 - total(&seen) / horizon) * missed_by_the_quick).clamp(0.0, 1.0))
}

fn total(spans: &Spans) -> f64 {
    spans.iter().map(|span| span.length()).sum()
}
