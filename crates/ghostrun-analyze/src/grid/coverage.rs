//! Measures the guards' coverage: for each cell, the share of the time in which a player there would be seen.

use ghostrun_world::Bodies;
use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::patrol::{FOREVER, Periodicity, common_period};
use ghostrun_world::senses::Subject;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::work::WorkLimitExceeded;

use super::cells::Grid;
use crate::inquiry::Inquiry;

/// The number of laps of the slowest guard that are measured, if the guards have no common period.
const LAPS_WITHOUT_COMMON_PERIOD: f64 = 6.0;
/// A guard who makes more laps than this in the measured time is treated as statistically independent of the others.
const MAX_LAPS: f64 = 100.0;
/// The number of laps that stand for all the laps of a guard whose facing drifts.
const DRIFTING_LAPS: f64 = 12.0;
/// The work for one cell, in the units of `VisibilityQuery::work`. A cell that needs more counts as always watched.
const WORK_PER_CELL: u64 = 200_000;

/// How much each cell of a [`Grid`] is watched, with the doors shut and no guard lured.
pub struct Coverage {
    /// One entry for each cell. It is `None` where the player cannot walk.
    pub cells: Vec<Option<CellCoverage>>,
}

/// How much the centre of one cell is watched.
#[derive(Clone, Copy)]
pub struct CellCoverage {
    /// The share of the time in which an upright player here would be seen, from 0 to 1.
    pub watched: f64,
    /// Whether it is certain that a player here is never seen.
    pub is_never_seen: bool,
    /// Whether a body may be left here and would never be found.
    pub hides_a_body: bool,
}

impl Coverage {
    /// Measures each cell that `is_walkable`. `None` if time runs out.
    pub fn measure(world: &World, grid: &Grid, is_walkable: &[bool], inquiry: &Inquiry<'_>) -> Option<Self> {
        let mut visibility = VisibilityQuery::exact(world);
        let horizon = horizon(world);
        let mut cells = vec![None; grid.len()];
        for cell in (0..grid.len()).filter(|&cell| is_walkable[cell]) {
            if !inquiry.has_time() {
                return None;
            }
            cells[cell] = Some(CellCoverage::measure(world, &mut visibility, grid.centre(cell), horizon));
        }
        Some(Self { cells })
    }

    /// Estimates the effect of adding a guard with this `footprint`, as if he were independent of the other guards.
    /// Only the shares of time are updated.
    pub fn add(&mut self, footprint: &Footprint) {
        for &(cell, share) in footprint {
            if let Some(cell) = &mut self.cells[cell] {
                cell.watched += (1.0 - cell.watched) * share;
            }
        }
    }

    /// The mean of `value` over the walkable cells.
    pub fn mean(&self, value: impl Fn(CellCoverage) -> f64) -> f64 {
        let walkable = self.cells.iter().flatten();
        walkable.clone().map(|&cell| value(cell)).sum::<f64>() / walkable.count().max(1) as f64
    }

    /// The `value` of each cell, or `None` where the player cannot walk.
    pub fn map<T>(&self, value: impl Fn(CellCoverage) -> T) -> Vec<Option<T>> {
        self.cells.iter().map(|cell| cell.map(&value)).collect()
    }
}

impl CellCoverage {
    fn measure(world: &World, visibility: &mut VisibilityQuery<'_>, at: Vec2, horizon: f64) -> Self {
        visibility.work_limit = visibility.work + WORK_PER_CELL;
        let watched = watched_share(visibility, at, horizon).unwrap_or(1.0);
        let is_player_unseen = watched == 0.0 && is_never_seen(visibility, at) == Ok(true);

        // Under the core rules a guard sees a body exactly where he would see the player.
        visibility.subject = Subject::Body;
        let is_body_unseen = if world.is_basic() && world.occluders().is_plain {
            is_player_unseen
        } else {
            is_never_seen(visibility, at) == Ok(true)
        };
        visibility.subject = Subject::Upright;

        let is_in_cover = visibility.out_of_cover(Segment::point(at)).is_empty();
        let is_in_a_hiding_spot = world.terrain().spot_with_room(at, |_| 0).is_some();
        Self {
            watched: if is_in_cover { 0.0 } else { watched },
            is_never_seen: is_in_cover || is_player_unseen,
            hides_a_body: is_in_a_hiding_spot
                || is_body_unseen && world.rules().bodies != Bodies::HidingSpots,
        }
    }
}

/// The cells that one guard sees, in order, each with the share of the time in which he sees it.
pub type Footprint = Vec<(usize, f64)>;

/// The cells that `guard` sees in the first lap of his cycle.
pub fn footprint(world: &World, grid: &Grid, guard: SensorId) -> Footprint {
    let sensor = world.sensor(guard);
    let mut visibility = VisibilityQuery::exact(world);
    let lap_start = sensor.timeline.prefix_end();
    let period = sensor.timeline.period();
    // A guard who stands still has no period, and any length of time will do.
    let lap = Span::new(lap_start, lap_start + if period > 0.0 { period } else { 1.0 });
    let cell_and_share = |cell: usize| {
        let at = grid.centre(cell);
        let seen = times_seen(&mut visibility, guard, at, lap).ok()?;
        let is_seen = !seen.is_empty() && !visibility.out_of_cover(Segment::point(at)).is_empty();
        is_seen.then(|| (cell, (total_length(&seen) / lap.length()).min(1.0)))
    };
    grid.floor_in(sensor.patrol_bounds.grown(sensor.range)).filter_map(cell_and_share).collect()
}

/// Whether it is certain that no guard ever sees the point `at`. Cover is ignored.
fn is_never_seen(visibility: &mut VisibilityQuery<'_>, at: Vec2) -> Result<bool, WorkLimitExceeded> {
    for guard in visibility.guards_near(Segment::point(at)) {
        if !never_sees(visibility, guard, at)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether it is certain that `guard` never sees the point `at`. Cover is ignored.
pub fn never_sees(
    visibility: &mut VisibilityQuery<'_>,
    guard: SensorId,
    at: Vec2,
) -> Result<bool, WorkLimitExceeded> {
    // A guard whose facing drifts is followed exactly through his prefix. After that he is assumed to face every way.
    let timeline = &visibility.world().sensor(guard).timeline;
    let drifts = timeline.drifts();
    let followed = Span::new(0.0, if drifts { timeline.prefix_end() } else { FOREVER });
    Ok(visibility.first_sighting(guard, Track::still(at, followed))?.is_none()
        && (!drifts || visibility.ever_in_view(guard, Segment::point(at))?.is_empty()))
}

/// The time up to which coverage is measured. It spans the routines' prefixes, and then whole laps for at least as
/// long as it takes to cross the level, but it ends at the time limit.
fn horizon(world: &World) -> f64 {
    let periods: Vec<_> = world.sensors().iter().map(|sensor| sensor.timeline.period()).collect();
    let longest_period = periods.iter().copied().fold(0.0, f64::max);
    let lap = common_period(&periods).unwrap_or(LAPS_WITHOUT_COMMON_PERIOD * longest_period);
    let crossing_time = world.bounds().size().length() / world.player().speed;
    let after_prefixes = if lap == 0.0 { crossing_time } else { lap * (crossing_time / lap).ceil() };
    let horizon = world.sensors().prefixes_end() + after_prefixes;
    world.rules().time_limit.filter(|&limit| limit > 0.0).map_or(horizon, |limit| limit.min(horizon))
}

/// The share of the time from 0 to `horizon` in which some guard sees the point `at`. Cover is ignored.
fn watched_share(
    visibility: &mut VisibilityQuery<'_>,
    at: Vec2,
    horizon: f64,
) -> Result<f64, WorkLimitExceeded> {
    let mut seen = Spans::default();
    // The chance of being missed by all the guards who make too many laps to lay out.
    let mut chance_missed = 1.0;
    for guard in visibility.guards_near(Segment::point(at)) {
        let timeline = &visibility.world().sensor(guard).timeline;
        let (cycle_start, period) = match timeline.periodicity() {
            Periodicity::Rests => (horizon, 0.0),
            Periodicity::Repeats(period) => (timeline.prefix_end().min(horizon), period),
            Periodicity::Drifts(period) => (timeline.prefix_end().min(horizon), DRIFTING_LAPS * period),
        };
        for &span in times_seen(visibility, guard, at, Span::new(0.0, cycle_start))?.iter() {
            seen.add(span);
        }
        if cycle_start == horizon {
            continue;
        }
        // Measure one lap, and repeat its sightings up to the horizon.
        let seen_in_a_lap = times_seen(visibility, guard, at, Span::new(cycle_start, cycle_start + period))?;
        let laps = (horizon - cycle_start) / period;
        if laps > MAX_LAPS {
            chance_missed *= 1.0 - total_length(&seen_in_a_lap) / period * (horizon - cycle_start) / horizon;
            continue;
        }
        for shift in (0..laps.ceil() as u32).map(|lap| f64::from(lap) * period) {
            let shifted = seen_in_a_lap.iter().map(|span| span.shifted(shift));
            shifted.filter_map(|span| span.overlap(Span::new(0.0, horizon))).for_each(|span| seen.add(span));
        }
    }
    Ok((1.0 - (1.0 - total_length(&seen) / horizon) * chance_missed).clamp(0.0, 1.0))
}

/// The times within `time` at which `guard` sees the point `at`.
fn times_seen(
    visibility: &mut VisibilityQuery<'_>,
    guard: SensorId,
    at: Vec2,
    time: Span,
) -> Result<Spans, WorkLimitExceeded> {
    let mut seen = Spans::default();
    visibility.each_sighting(guard, Track::still(at, time), |span| seen.add(span))?;
    Ok(seen)
}

fn total_length(spans: &Spans) -> f64 {
    spans.iter().map(|span| span.length()).sum()
}
