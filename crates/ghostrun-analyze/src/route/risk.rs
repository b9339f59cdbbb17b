//! Tremblay's three measures of a route's risk, as integrals that depend on neither step size nor units.
//!
//! Lengths are in cells of the grid, and no distance is under one.

use std::f64::consts::PI;

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Rect, Segment, Span, Spans, Vec2, bearing, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::visibility::{Track, VisibilityQuery, unblocked};
use serde::Serialize;

use crate::ground::{Distances, Grid};

/// A near miss counts for as long as it takes to walk this many cells.
const WINDOW: f64 = 50.0;
/// Guards who never come within this many cells add too little to count.
const NEGLIGIBLE: f64 = 30.0;
/// A route is sampled once for each cell's walking time, but about this often at most.
const MOST_SAMPLES: f64 = 600.0;
const HURRIED_SAMPLES: f64 = 30.0;
const MOST_ON_THE_CURVE: usize = 300;
const WORK_PER_SAMPLE: u64 = 20_000;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Risk {
    pub dist: f64,
    pub los: f64,
    pub nm: f64,
    /// The time, and what each of the three integrates then.
    pub curve: Vec<[f64; 4]>,
}

pub struct RiskGauge<'a> {
    world: &'a World,
    distances: Distances<'a>,
    visibility: VisibilityQuery<'a>,
    cell: f64,
    /// Makes it take far fewer samples.
    pub is_hurried: bool,
}

impl<'a> RiskGauge<'a> {
    pub(crate) fn new(world: &'a World, grid: &'a Grid) -> Self {
        Self {
            world,
            distances: Distances::new(world, grid),
            visibility: VisibilityQuery::exact(world),
            cell: grid.side,
            is_hurried: false,
        }
    }

    pub fn measure(&mut self, plan: &Plan) -> Risk {
        let tick = self.cell / self.world.player().speed;
        let most = if self.is_hurried { HURRIED_SAMPLES } else { MOST_SAMPLES };
        let spacing = tick.max((plan.duration() - plan.steps.first().map_or(0.0, |step| step.t)) / most);
        let (mut sums, mut length, mut curve) = ([0.0; 3], 0.0, Vec::new());
        let stretches = replay(self.world, &plan.steps).0.into_iter();
        for ReplaySegment { track, is_crouched, world_state, .. } in
            stretches.filter(|it| it.track.time.length() > 0.0)
        {
            self.visibility.look_for(Subject::player(is_crouched), &world_state.sight);
            let (ticks, cells) = (track.time.length() / tick, track.path.length() / self.cell);
            length += ticks.hypot(cells);
            // A long wait elsewhere must not leave a walk with too few samples.
            let samples =
                (track.time.length() / spacing).max((cells * most / MOST_SAMPLES / 2.0).min(most)).ceil();
            for part in (0..samples as u32).map(|sample| (f64::from(sample) + 0.5) / samples) {
                let time = track.time.at(part);
                let rates = self.rates(track.path.at(part), time, &world_state, WINDOW * tick);
                sums.iter_mut().zip(rates).for_each(|(sum, rate)| *sum += rate * ticks / samples);
                curve.push([time, rates[0], rates[1], rates[2]]);
            }
        }
        let peaks = |run: &[[f64; 4]]| {
            run.iter().fold([run[run.len() / 2][0], 0.0, 0.0, 0.0], |a, b| {
                [a[0], a[1].max(b[1]), a[2].max(b[2]), a[3].max(b[3])]
            })
        };
        let curve = curve.chunks(curve.len().div_ceil(MOST_ON_THE_CURVE).max(1)).map(peaks).collect();
        let per_length = |sum: f64| if length > 0.0 { sum / length } else { 0.0 };
        Risk { dist: per_length(sums[0]), los: per_length(sums[1]), nm: sums[2] / WINDOW, curve }
    }

    fn rates(&mut self, at: Vec2, time: f64, world_state: &WorldState, window: f64) -> [f64; 3] {
        let (world, cell) = (self.world, self.cell);
        let nearness = |distance: f64| (distance / cell).max(1.0).powi(-3);
        let is_exposed = !self.visibility.out_of_cover(Segment::point(at)).is_empty();
        let (mut dist, mut los, mut seen) = (0.0, 0.0, Spans::default());
        self.visibility.work_limit = self.visibility.work + WORK_PER_SAMPLE;
        for guard in
            world.sensors().near(Rect::around(at, NEGLIGIBLE * cell)).filter(|&it| world_state.is_up(it))
        {
            let (sensor, is_a_laser) = (world_state.sensor(world, guard), !world.sensor(guard).is_a_guard());
            let Ok((eye, heading)) = sensor.timeline.pose(time) else { continue };
            dist += if is_a_laser { 0.0 } else { nearness(self.distances.between(eye, at)) };
            let line = Segment::new(eye, at);
            let doors = world
                .terrain()
                .doors()
                .near(line.extent())
                .filter(|it| !world_state.is_used(it.1))
                .map(|it| &it.0);
            if is_exposed
                && !is_a_laser
                && unblocked(world, world.occluders().opaque.near(line.extent()).chain(doors), line, &mut 0)
                    .to
                    == at
            {
                let (cost, distance) = self.bearing_on(guard, direction(-heading).rotate(at - eye));
                los += cost * nearness(distance);
            }
            if is_exposed && sensor.sense_bounds.contains(at) {
                let around = Track::still(at, Span::new((time - window).max(0.0), time + window));
                // Of a guard who makes too many laps to follow, those that were followed count.
                let _ = self.visibility.each_sighting(guard, around, |span| seen.add(span));
            }
        }
        // The integral of (1 − |δ|)², scaled so that a spot that is always seen has 1.
        let up_to = |moment: f64| {
            ((1.0 - (1.0 - ((moment - time) / window).abs()).powi(3)) / 2.0).copysign(moment - time)
        };
        [dist, los, seen.iter().fold(0.0, |sum, span| sum + up_to(span.to) - up_to(span.from))]
    }

    /// The cost of the angle to a player at `offset` in the guard's frame, and the distance to his cone.
    fn bearing_on(&self, guard: SensorId, offset: Vec2) -> (f64, f64) {
        let (cone, angle) = (&self.world.sensor(guard).main.cone, bearing(offset).abs());
        if angle <= cone.half_angle {
            return (1.0, offset.length() - cone.range_at(angle));
        }
        let side = Segment::new(Vec2::ZERO, direction(cone.half_angle) * cone.range);
        (
            1.0 - 0.5 * (angle - cone.half_angle) / (PI - cone.half_angle),
            side.gap_from(Vec2::new(offset.x, offset.y.abs())).length(),
        )
    }
}
