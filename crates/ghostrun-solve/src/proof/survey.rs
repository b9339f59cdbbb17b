//! What the guards certainly sense of one cell.
//!
//! This is the only part of the guards' senses that a proof relies on. Leaving something out here can only lose a
//! proof, but claiming too much would make one wrong.

use std::f64::consts::TAU;

use ghostrun_certificate::format::ClaimKind;
use ghostrun_world::geometry::{Convex, HalfPlane, Segment, Span, Spans, Vec2, direction};
use ghostrun_world::model::{Fact, Facts, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Sense;
use ghostrun_world::visibility::{AreaSightings, ConvexArea, Portion};

use super::clock::max_slack_gain;
use super::model::Model;
use super::routine::{Role, Routine};

/// The number of directions in which the area around a cell is bounded. The checker uses the same ones.
const SURROUNDING_SIDES: u32 = 16;

/// The times of one routine at which a claim holds for all of a cell.
pub struct Sighting {
    /// An index into `Model::routines`.
    pub routine: usize,
    pub kind: ClaimKind,
    pub times: Spans,
    /// The parts of `times` that hold for another point of the player's disc, each with that point's offset.
    pub shifted: Vec<(Span, Vec2)>,
}

/// What the guards certainly sense of one cell.
#[derive(Default)]
pub struct Survey {
    pub sightings: Vec<Sighting>,
    /// Whether the guards might sense a smaller cell for longer.
    pub is_doubtful: bool,
}

impl Survey {
    /// Surveys `plot` for the guards who are still on watch if the facts `may` hold.
    pub fn new(model: &Model<'_>, plot: &ConvexArea<'_>, may: &Facts, work: &mut u64) -> Self {
        let mut survey = Self::default();
        for index in model.routines_sensing(plot.surroundings(0.0)) {
            let routine = &model.routines[index];
            let (down, lured) = (Fact::Down(routine.guard), Fact::Lured(routine.guard));
            if may.contains(down) || may.contains(lured) {
                continue;
            }
            let noticed = sightings(model.world, plot, &routine.senses.noticing, &routine.legs, work);
            let is_tracked =
                model.abstraction.tracked.contains(down) || model.abstraction.tracked.contains(lured);
            if routine.role == Role::Steady && !is_tracked && routine.is_always(&noticed.times) {
                // A guard who never leaves shuts the cell for good, so nothing else matters.
                survey = Self::default();
                survey.add(index, ClaimKind::Notices, AreaSightings { is_doubtful: false, ..noticed });
                return survey;
            }
            survey.add(index, ClaimKind::Notices, noticed);
            if routine.role == Role::Steady {
                let sensed = sightings(model.world, plot, &routine.senses.metered, &routine.legs, work);
                survey.add(index, ClaimKind::Senses, sensed);
            } else if !(routine.senses.metered.is_empty() || plot.stops_at_doubt() && survey.is_doubtful) {
                survey.add_full_meters(model, plot, index, work);
            }
        }
        survey
    }

    fn add(&mut self, routine: usize, kind: ClaimKind, found: AreaSightings) {
        self.is_doubtful |= found.is_doubtful;
        if !found.times.is_empty() {
            self.sightings.push(Sighting { routine, kind, times: found.times, shifted: found.shifted });
        }
    }

    /// Adds the times at which a moving guard senses all the area around `plot`. A player cannot get into the cell, or
    /// in and out again, before that guard's meter is full.
    fn add_full_meters(&mut self, model: &Model<'_>, plot: &ConvexArea<'_>, index: usize, work: &mut u64) {
        let (world, routine) = (model.world, &model.routines[index]);
        let sensor = world.sensor(routine.guard);
        let notice_time = sensor.traits.meter.map_or(0.0, |meter| meter.notice_time);
        let walk = |time: f64| world.fastest_speed() * time + max_slack_gain(world) + world.epsilon();
        let is_near = |(at, radius): (Vec2, f64), gap| {
            plot.comes_within(Segment::point(at), radius + gap + world.epsilon())
        };
        // The player must also get out again, unless he can end the sighting in another way.
        let must_leave = !world.exits_and_entrances().any(|place| is_near(place, walk(notice_time / 2.0)))
            && !sensor.is_vulnerable()
            && sensor.traits.combat.is_none()
            && !world.devices().can_turn_off(routine.guard)
            && !world.may_be_lured(routine.guard);
        let (kind, reach) = match must_leave {
            true => (ClaimKind::SensesNear, walk(notice_time / 2.0)),
            false => (ClaimKind::SensesAround, walk(notice_time)),
        };
        if world.devices().passages().any(|(_, [_, to], _)| is_near((to, 0.0), reach)) {
            return;
        }
        let outline = area_around(world, plot, reach, work);
        let size = plot.outline().extent().size().max_element();
        let senses: Vec<_> =
            routine.senses.metered.iter().map(|it| Sense { player_radius: 0.0, ..it.clone() }).collect();
        let area = ConvexArea::new(world, &outline).timed_as(size);
        let area = if plot.stops_at_doubt() { area.until_doubt() } else { area };
        let found = sightings(world, &area, &senses, &routine.legs, work);
        self.add(index, kind, found);
    }
}

/// The times during `legs` at which one of `senses` certainly senses a player who is anywhere in `plot`.
pub fn sightings(
    world: &World,
    plot: &ConvexArea<'_>,
    senses: &[Sense],
    legs: &[Leg],
    work: &mut u64,
) -> AreaSightings {
    let mut all = AreaSightings::default();
    for sense in senses {
        let cover = if sense.kind.is_sight() {
            plot.portion_in(world.terrain().cover(), work)
        } else {
            Portion::None
        };
        if cover == Portion::All {
            continue;
        }
        let found = plot.certain_sightings(sense, legs);
        *work += 1 + found.work;
        all.is_doubtful |= found.is_doubtful || cover == Portion::Part && !found.times.is_empty();
        if cover == Portion::None {
            all.times.add_all(&found.times);
            all.shifted.extend(found.shifted);
        }
    }
    all
}

/// The times of `routine` at which its guard would certainly see a body that lies anywhere in `plot`.
pub fn body_sightings(plot: &ConvexArea<'_>, routine: &Routine, work: &mut u64) -> Spans {
    let mut times = Spans::default();
    for sense in &routine.senses.of_bodies {
        let found = plot.certain_sightings(sense, &routine.legs);
        *work += 1 + found.work;
        times.add_all(&found.times);
    }
    times
}

/// A convex area that holds every place that is a walk of up to `reach` from `plot`. It ends at the bounds, and at
/// each obstacle that runs right across it.
fn area_around(world: &World, plot: &ConvexArea<'_>, reach: f64, work: &mut u64) -> Convex {
    let corners = &plot.outline().0;
    let floor = world.bounds().shifted(-ConvexArea::origin(world));
    let sides = (0..SURROUNDING_SIDES).map(|side| {
        let outward = direction(TAU * f64::from(side) / f64::from(SURROUNDING_SIDES));
        let farthest = corners.iter().map(|&corner| outward.dot(corner)).fold(f64::NEG_INFINITY, f64::max);
        HalfPlane { on: outward * (farthest + reach), inward: -outward }
    });
    let whole = sides
        .fold(Convex(floor.corners().into_iter().collect()), |area, side| area.clipped(|it| side.height(it)));
    let mut area = whole.clone();
    *work += 20;
    for edge in world.terrain().solid().near(plot.surroundings(reach)) {
        *work += 2;
        let edge = ConvexArea::local(world, edge.segment).0;
        let Some(line) = HalfPlane::left_of(edge) else { continue };
        let heights = line.heights(corners);
        let line = if heights.middle() < 0.0 { line.flipped() } else { line };
        if line.heights(corners).from >= -ConvexArea::tolerance(world) && runs_across(&whole, line, edge) {
            area = area.clipped(|it| line.height(it));
        }
    }
    area
}

/// Whether `edge` covers all of the chord that `line`, which is the edge's own, cuts from `area`.
fn runs_across(area: &Convex, line: HalfPlane, edge: Segment) -> bool {
    let crossings = area.sides().filter_map(|side| {
        let [from, to] = [side.from, side.to].map(|end| line.height(end));
        ((from < 0.0) != (to < 0.0)).then(|| side.at(from / (from - to)))
    });
    let length = edge.delta().length_squared();
    crossings
        .map(|at| (at - edge.from).dot(edge.delta()) / length)
        .all(|along| (-1e-12..=1.0 + 1e-12).contains(&along))
}
