//! The three measures of a route's risk from Tremblay, Torres and Verbrugge (2014), "Measuring Risk in Stealth Games":
//! distance to guards (Dist), line of sight (LOS) and near misses (NM).
//!
//! The paper sums them over the ticks of a grid. Here they are integrals, taken by the midpoint rule, so they depend
//! neither on the level's units nor on how often a route was sampled. Lengths are in *cells* of the grid, and a
//! distance under one cell counts as one. Times are in *ticks*: a tick is the time that it takes to walk one cell.

use std::f64::consts::PI;

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Rect, Segment, Span, Spans, Vec2, bearing, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::visibility::{Track, VisibilityQuery, unblocked};
use serde::{Serialize, Serializer};

use crate::grid::{Grid, WalkingDistances};

/// A sighting of a spot counts as a near miss if it comes within this many ticks of the player's being there.
const NEAR_MISS_TICKS: f64 = 50.0;
/// A guard who never senses anything within this many cells of the player adds too little to count.
const NEGLIGIBLE_CELLS: f64 = 30.0;
/// A route is sampled once a tick, but a long route only about this many times.
const MAX_SAMPLES: f64 = 600.0;
/// The number of samples in place of [`MAX_SAMPLES`] for a coarse measurement.
const MAX_COARSE_SAMPLES: f64 = 30.0;
const MAX_CURVE_POINTS: usize = 300;
/// The work for one sample, in the units of `VisibilityQuery::work`.
const WORK_PER_SAMPLE: u64 = 20_000;

/// How dangerous a route is. For each measure, lower is safer.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Risk {
    /// How near the player is to guards, by walking distance, averaged over the route.
    pub dist: f64,
    /// Line of sight: how near the player is to the cones of guards who have a clear line to him, averaged over the
    /// route.
    pub los: f64,
    /// Near misses: how much the player's position is seen shortly before or after he is there, summed over the route.
    pub nm: f64,
    /// The three measures over time, in up to 300 samples.
    pub curve: Vec<RiskSample>,
}

/// The three measures of [`Risk`] at one time. In JSON it is the list `[t, dist, los, nm]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RiskSample {
    /// The time, in seconds.
    pub t: f64,
    /// The sum of 1/d³ over the guards, where d is the walking distance to the guard in cells.
    pub dist: f64,
    /// The sum of c/d³ over the guards who have a clear line to the player. Here d is the distance to the guard's cone
    /// in cells, and c falls from 1 within the cone's angle to 0.5 straight behind the guard.
    pub los: f64,
    /// How much the player's position is seen around this time, from 0 to 1. It is 1 on a spot that is always seen.
    pub nm: f64,
}

impl Serialize for RiskSample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.t, self.dist, self.los, self.nm].serialize(serializer)
    }
}

impl RiskSample {
    /// Merges consecutive `samples` into one at their middle time, with the peak of each measure.
    fn peak_of(samples: &[Self]) -> Self {
        let middle = Self { t: samples[samples.len() / 2].t, ..Self::default() };
        samples.iter().fold(middle, |peak, sample| Self {
            t: peak.t,
            dist: peak.dist.max(sample.dist),
            los: peak.los.max(sample.los),
            nm: peak.nm.max(sample.nm),
        })
    }
}

/// Measures the risk of routes in one level. It keeps its caches from one route to the next.
pub struct RiskMeter<'a> {
    world: &'a World,
    distances: WalkingDistances<'a>,
    visibility: VisibilityQuery<'a>,
    /// The side of a cell, in the level's units.
    cell_side: f64,
    /// Whether to take far fewer samples, to save time.
    pub is_coarse: bool,
}

impl<'a> RiskMeter<'a> {
    pub fn new(world: &'a World, grid: &'a Grid) -> Self {
        Self {
            world,
            distances: WalkingDistances::new(world, grid),
            visibility: VisibilityQuery::exact(world),
            cell_side: grid.side,
            is_coarse: false,
        }
    }

    pub fn measure(&mut self, plan: &Plan) -> Risk {
        let tick = self.cell_side / self.world.player().speed;
        let max_samples = if self.is_coarse { MAX_COARSE_SAMPLES } else { MAX_SAMPLES };
        let duration = plan.duration() - plan.steps.first().map_or(0.0, |step| step.t);
        let sample_interval = tick.max(duration / max_samples);

        let mut integrals = Risk::default();
        let mut samples = Vec::new();
        // The route's length in space and time together, in cells and ticks.
        let mut length = 0.0;
        let (segments, _) = replay(self.world, &plan.steps);
        for ReplaySegment { track, is_crouched, world_state, .. } in
            segments.iter().filter(|segment| segment.track.time.length() > 0.0)
        {
            self.visibility.look_for(Subject::player(*is_crouched), &world_state.sight);
            let ticks = track.time.length() / tick;
            let cells = track.path.length() / self.cell_side;
            length += ticks.hypot(cells);
            // A long wait elsewhere makes the interval long, but must not leave a walk with too few samples.
            let min_count = (cells * max_samples / MAX_SAMPLES / 2.0).min(max_samples);
            let count = (track.time.length() / sample_interval).max(min_count).ceil();
            for fraction in (0..count as u32).map(|index| (f64::from(index) + 0.5) / count) {
                let (at, time) = (track.path.at(fraction), track.time.at(fraction));
                let sample = self.sample(at, time, world_state, NEAR_MISS_TICKS * tick);
                integrals.dist += sample.dist * ticks / count;
                integrals.los += sample.los * ticks / count;
                integrals.nm += sample.nm * ticks / count;
                samples.push(sample);
            }
        }

        let samples_per_point = samples.len().div_ceil(MAX_CURVE_POINTS).max(1);
        let per_length = |integral: f64| if length > 0.0 { integral / length } else { 0.0 };
        Risk {
            dist: per_length(integrals.dist),
            los: per_length(integrals.los),
            nm: integrals.nm / NEAR_MISS_TICKS,
            curve: samples.chunks(samples_per_point).map(RiskSample::peak_of).collect(),
        }
    }

    /// The risk of a player at `at` at `time`. Sightings up to `window` seconds before or after count as near misses.
    fn sample(&mut self, at: Vec2, time: f64, state: &WorldState, window: f64) -> RiskSample {
        let (world, cell_side) = (self.world, self.cell_side);
        let nearness = |distance: f64| (distance / cell_side).max(1.0).powi(-3);
        let is_exposed = !self.visibility.out_of_cover(Segment::point(at)).is_empty();
        let mut sample = RiskSample { t: time, ..RiskSample::default() };
        let mut times_seen = Spans::default();
        self.visibility.work_limit = self.visibility.work + WORK_PER_SAMPLE;
        let nearby = world.sensors().near(Rect::around(at, NEGLIGIBLE_CELLS * cell_side));
        for id in nearby.filter(|&id| state.is_up(id)) {
            let sensor = state.sensor(world, id);
            let Ok((eye, heading)) = sensor.timeline.pose(time) else { continue };
            // A laser counts only towards near misses.
            if sensor.is_a_guard() {
                sample.dist += nearness(self.distances.between(eye, at));
                if is_exposed && has_clear_line(world, state, eye, at) {
                    let (weight, distance) = self.relation_to_cone(id, heading, at - eye);
                    sample.los += weight * nearness(distance);
                }
            }
            if is_exposed && sensor.sense_bounds.contains(at) {
                let standing = Track::still(at, Span::new((time - window).max(0.0), time + window));
                // If the guard makes too many laps to follow, the sightings that were found until then still count.
                let _ = self.visibility.each_sighting(id, standing, |span| times_seen.add(span));
            }
        }
        // A sighting at a distance δ in time, as a share of the window, has the weight (1 − |δ|)². This is the integral
        // of that weight from `time` to `moment`, scaled so that a spot that is always seen totals 1.
        let weight_up_to = |moment: f64| {
            ((1.0 - (1.0 - ((moment - time) / window).abs()).powi(3)) / 2.0).copysign(moment - time)
        };
        sample.nm =
            times_seen.iter().fold(0.0, |sum, span| sum + weight_up_to(span.to) - weight_up_to(span.from));
        sample
    }

    /// Relates a player at `offset` from a guard with this `heading` to the guard's cone. Returns a weight, which
    /// falls from 1 within the cone's angle to 0.5 straight behind, and the distance to the cone, which is negative
    /// inside it.
    fn relation_to_cone(&self, guard: SensorId, heading: f64, offset: Vec2) -> (f64, f64) {
        let sight = self.world.sensor(guard).typical_sight();
        let (cone, offset) = (&sight.cone, direction(-heading - sight.aim).rotate(offset - sight.cone.pivot));
        let angle = bearing(offset).abs();
        if angle <= cone.half_angle {
            return (1.0, offset.length() - cone.range_at(angle));
        }
        let weight = 1.0 - 0.5 * (angle - cone.half_angle) / (PI - cone.half_angle);
        // The cone is symmetric, so mirror the player to its left side.
        let left_side = Segment::new(Vec2::ZERO, direction(cone.half_angle) * cone.range);
        (weight, left_side.gap_from(Vec2::new(offset.x, offset.y.abs())).length())
    }
}

/// Whether no occluder and no shut door lies between `eye` and `target`.
fn has_clear_line(world: &World, state: &WorldState, eye: Vec2, target: Vec2) -> bool {
    let line = Segment::new(eye, target);
    let doors = world.terrain().doors().near(line.extent());
    let shut_doors = doors.filter(|(_, door)| !state.is_used(*door)).map(|(edge, _)| edge);
    let edges = world.occluders().opaque.near(line.extent()).chain(shut_doors);
    unblocked(world, edges, line, &mut 0).to == target
}
