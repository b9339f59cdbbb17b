//! Decides whether a guard ever sees a player anywhere in a shape, ignoring cover and with every door open.
//!
//! A guard outside the shape who sees into it also sees the point where that line of sight crosses its outline. So
//! for most senses it is enough to test the outline, and whether the guard ever stands inside. There are two
//! exceptions: a cone that is a polygon or has a pivot may lie wholly inside the shape, and darkness may hide the
//! outline but not the inside. There the shape is cut into smaller cells.
//!
//! The method is adaptive subdivision. Each pair of a motion and a cell is cleared by an over-estimate of what the
//! guard sees, or gives an exact sighting, or is split into smaller pairs.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use ghostrun_world::geometry::{Convex, Polygon, Segment, Span, Spans, Vec2, direction};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::{Sensor, World};
use ghostrun_world::patrol::{Leg, legs_of_every_seed};
use ghostrun_world::senses::{Sense, Subject};
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::work::WorkLimitExceeded;
use ghostrun_world::{Level, LevelDef};

use crate::edits::edited;
use crate::inquiry::Inquiry;

/// Once a cone moves by less than this share of its range during a motion, the view is worked out from single points.
const SMALL_MOTION: f64 = 1e-3;
/// The number of laps that are searched for a sighting by a guard whose facing drifts from lap to lap.
const DRIFTING_LAPS: f64 = 1_000.0;
/// The number of points for which those laps are searched, which is slow.
const MAX_DRIFTING_PROBES: usize = 200;
/// The number of pairs of a motion and a cell that may wait to be tested. It bounds the memory.
const MAX_QUEUED: usize = 200_000;

/// Whether a guard sees any part of a shape.
pub enum Sighting {
    /// It is proved that the guard never does.
    Never,
    /// The guard sees the point `at` at `time`.
    Seen { time: f64, at: Vec2 },
    /// No sighting was found, but one was not ruled out.
    Undecided,
}

/// A leg that a guard may do, or a part of one.
#[derive(Clone, Copy)]
pub struct Motion {
    leg: Leg,
    /// Whether the guard's heading is unknown, so that every heading must be allowed for.
    faces_any_way: bool,
}

impl Motion {
    /// Every motion of `guard` while nothing lures him, with the level's own patrol seed.
    pub fn of_routine(world: &World, guard: SensorId) -> Vec<Self> {
        let timeline = &world.sensor(guard).timeline;
        let prefix = timeline.prefix().iter().map(|&leg| Self { leg, faces_any_way: false });
        let cycle = timeline
            .cycle()
            .iter()
            .map(|leg| Self { leg: leg.later_by(timeline.prefix_end()), faces_any_way: timeline.drifts() });
        prefix.chain(cycle).filter(|motion| !motion.leg.is_blind()).collect()
    }

    /// Every motion that a guard with a random patrol makes with any seed. `None` if there are too many to list.
    pub fn of_every_draw(level: &Level, guard: SensorId) -> Option<Vec<Self>> {
        let world = World::of(level);
        let (legs, faces_any_way) = legs_of_every_seed(&level.def().guards[guard.index()], world.terrain())?;
        let reach = world.sensor(guard).range + world.epsilon();
        let motion =
            |leg: Leg| Self { leg: Leg { view: leg.path.extent().grown(reach), ..leg }, faces_any_way };
        Some(legs.into_iter().map(motion).collect())
    }

    /// An upper bound on how far any point of a cone with this `range` moves.
    fn displacement(&self, range: f64) -> f64 {
        self.leg.path.length() + if self.faces_any_way { 0.0 } else { self.leg.turn.abs() * range }
    }

    /// The leg, with a turn that covers every heading that the guard may have on it.
    fn swept_leg(&self) -> Leg {
        Leg { turn: if self.faces_any_way { TAU } else { self.leg.turn }, ..self.leg }
    }

    fn part(&self, fractions: Span) -> Self {
        Self { leg: self.leg.part(fractions), ..*self }
    }
}

/// A level that is prepared for questions about whether a shape is ever seen.
pub struct Sightlines {
    /// The level with no cover and no noisy floors.
    without_cover: Level,
    /// `without_cover`, with each detached cone replaced by a sector from the guard that encloses it.
    with_sectors: Level,
}

impl Sightlines {
    /// Fails, with the reason, if one of the edited copies of `level` is not a valid level.
    pub fn new(level: &Level) -> Result<Self, String> {
        let without_cover = edited(level, |def| {
            def.cover.clear();
            def.noisy_floors.clear();
        })?;
        let enclose_cones = |def: &mut LevelDef| {
            for (guard, sensor) in def.guards.iter_mut().zip(World::of(level).sensors().guards()) {
                for (cone, sense) in guard.cones.iter_mut().zip(&sensor.extras) {
                    if is_detached(sense) {
                        let fov = if sense.cone.has_pivot() { TAU } else { 2.0 * sense.cone.half_angle };
                        (cone.fov, cone.range) =
                            (Some(fov.to_degrees().min(360.0)), Some(sense.cone.reach()));
                        (cone.polygon, cone.pivot, cone.cone) = Default::default();
                    }
                }
            }
        };
        let mut senses = World::of(level).sensors().guards().flat_map(Sensor::senses);
        let with_sectors = if senses.any(is_detached) {
            edited(&without_cover, enclose_cones)?
        } else {
            without_cover.clone()
        };
        Ok(Self { without_cover, with_sectors })
    }

    /// Whether `guard` sees any part of `shape` during `motions`. It gives up after about this much `work`, in the
    /// units of `VisibilityQuery::work`.
    pub fn find_sighting(
        &self,
        guard: SensorId,
        motions: &[Motion],
        shape: &Polygon,
        work: u64,
        inquiry: &Inquiry<'_>,
    ) -> Sighting {
        let world = World::of(&self.without_cover);
        let sensor = world.sensor(guard);
        let in_range = shape.extent().grown(sensor.range + world.player().radius + world.epsilon());
        let nearby = motions.iter().filter(|motion| motion.leg.path.extent().overlaps(&in_range));
        let queue: VecDeque<_> = nearby.map(|&motion| (motion, shape.clone())).collect();
        if queue.is_empty() {
            return Sighting::Never;
        }
        let [visibility, sector_visibility] = [&self.without_cover, &self.with_sectors].map(|level| {
            let world = World::of(level);
            let mut visibility = VisibilityQuery::exact(world);
            visibility.look_for(Subject::Upright, &WorldState::with_transparent_doors(world).sight);
            visibility.work_limit = work;
            visibility.set_budget(inquiry.time_left());
            visibility
        });
        let mut search =
            SightingSearch { world, guard, sensor, visibility, sector_visibility, queue, drifting_probes: 0 };
        search.run(inquiry).unwrap_or_else(|WorkLimitExceeded| {
            inquiry.record_abandoned_query();
            Sighting::Undecided
        })
    }
}

/// The search for a sighting of one shape by one guard.
struct SightingSearch<'a> {
    world: &'a World,
    guard: SensorId,
    sensor: &'a Sensor,
    visibility: VisibilityQuery<'a>,
    /// Sight in the level whose detached cones are replaced by sectors.
    sector_visibility: VisibilityQuery<'a>,
    /// The pairs of a motion and a cell of the shape that are still to be tested.
    queue: VecDeque<(Motion, Polygon)>,
    /// The number of points for which many laps have been searched.
    drifting_probes: usize,
}

impl SightingSearch<'_> {
    fn run(&mut self, inquiry: &Inquiry<'_>) -> Result<Sighting, WorkLimitExceeded> {
        let mut result = Sighting::Never;
        // Breadth first, so that an obvious sighting is found before all the work goes into a near miss.
        while let Some((motion, cell)) = self.queue.pop_front() {
            if self.queue.len() > MAX_QUEUED || !inquiry.has_time() {
                return Ok(Sighting::Undecided);
            }
            match self.test_or_split(motion, cell)? {
                Sighting::Never => {}
                Sighting::Undecided => result = Sighting::Undecided,
                seen => return Ok(seen),
            }
        }
        Ok(result)
    }

    /// Tests one motion against one cell. `Never` means that the pair is cleared, or that it has been split into
    /// smaller pairs, which are now in the queue.
    fn test_or_split(&mut self, motion: Motion, cell: Polygon) -> Result<Sighting, WorkLimitExceeded> {
        let world = self.world;
        let leg = motion.leg;
        // The guard walks into the cell.
        if let Some(inside) = cell.clip(leg.path, 0.0).first() {
            return Ok(Sighting::Seen { time: leg.time.at(inside.from), at: leg.path.at(inside.from) });
        }

        // Try to clear the pair.
        if self.is_too_dark(leg.path, &cell) {
            return Ok(Sighting::Never);
        }
        let mut candidates = candidates_on_outline(&mut self.visibility, self.guard, motion, &cell)?;
        let may_contain_a_cone =
            self.sensor.senses().any(|sense| is_detached(sense) && self.may_overlap(sense, motion, &cell))
                && !candidates_on_outline(&mut self.sector_visibility, self.guard, motion, &cell)?.is_empty();
        if candidates.is_empty() && !may_contain_a_cone {
            return Ok(Sighting::Never);
        }

        // Try to confirm a sighting.
        let centre = cell.extent().centre();
        if cell.contains(centre, 0.0) {
            candidates.push(centre);
        }
        for at in candidates {
            if let Some(time) = self.time_seen(motion, at)? {
                return Ok(Sighting::Seen { time, at });
            }
        }

        // Split the cell if its inside matters and it is larger than the motion, and otherwise split the motion.
        let displacement = motion.displacement(self.sensor.range);
        let cell_size = cell.extent().size().max_element();
        let inside_matters =
            may_contain_a_cone || world.occluders().dark.near(cell.extent()).next().is_some();
        if inside_matters && cell_size > displacement.max(world.epsilon()) {
            self.queue.extend(split_cell(&cell).into_iter().map(|part| (motion, part)));
        } else if displacement > world.epsilon() {
            let halves = [Span::new(0.0, 0.5), Span::new(0.5, 1.0)];
            self.queue.extend(halves.map(|half| (motion.part(half), cell.clone())));
        } else {
            return Ok(Sighting::Undecided);
        }
        Ok(Sighting::Never)
    }

    /// A time at which the guard really sees the point `at`: during `motion` or, if his facing drifts, on a later lap.
    fn time_seen(&mut self, motion: Motion, at: Vec2) -> Result<Option<f64>, WorkLimitExceeded> {
        let mut track = Track::still(at, motion.leg.time);
        if motion.faces_any_way && self.sensor.timeline.drifts() && self.drifting_probes < MAX_DRIFTING_PROBES
        {
            self.drifting_probes += 1;
            track.time.to += DRIFTING_LAPS * self.sensor.timeline.period();
            return Ok(self.visibility.first_sighting(self.guard, track)?.map(|seen| seen.from));
        }
        let seen = self.visibility.sightings_on(self.guard, &motion.leg, track, None);
        // A visibility query that is out of work errs towards "seen", so its result must not be used.
        self.visibility.spend()?;
        Ok(seen.first().map(|seen| seen.from))
    }

    /// Whether all of `cell` lies in one dark area, and is too far from the guard's `path` to be sensed in the dark.
    fn is_too_dark(&self, path: Segment, cell: &Polygon) -> bool {
        let world = self.world;
        world.occluders().dark.indexed_near(cell.extent()).any(|(index, area)| {
            let range_in_the_dark = |sense: &Sense| {
                if sense.kind.is_sight() {
                    world.occluders().dark_sight[index] * sense.cone.range + sense.cone.pivot.length()
                } else {
                    sense.cone.reach() + world.player().radius
                }
            };
            let range = self.sensor.senses().map(range_in_the_dark).fold(0.0, f64::max) + world.epsilon();
            cell.edges().all(|edge| {
                let is_in_the_dark = area.clip(edge, world.epsilon() / 2.0)[..] == [Span::WHOLE];
                is_in_the_dark && !edge.comes_within(path, range)
            })
        })
    }

    /// Whether the cone of `sense` may overlap a player in `cell` during `motion`. It ignores walls.
    fn may_overlap(&self, sense: &Sense, motion: Motion, cell: &Polygon) -> bool {
        // Place the cone at the middle of the motion, and allow for how far it moves from there.
        let (cone, eye) = (&sense.cone, motion.leg.path.at(0.5));
        let apex = eye + cone.pivot;
        let facing = direction(motion.leg.heading + motion.leg.turn / 2.0 + sense.aim);
        let slack = motion.displacement(cone.range) / 2.0 + sense.player_radius + self.world.epsilon();
        match &cone.polygon {
            _ if !cell.contains(apex, cone.range + slack) => false,
            _ if motion.faces_any_way => true,
            None => cone.may_meet(facing, cell.corners().iter().map(|&corner| corner - eye), slack),
            Some(polygon) => {
                let placed = Polygon::new(
                    polygon.corners().iter().map(|&corner| apex + facing.rotate(corner)).collect(),
                );
                placed.contains(cell.corners()[0], slack)
                    || placed.edges().any(|edge| !cell.clip(edge, slack).is_empty())
            }
        }
    }
}

/// Whether the cone of `sense` may hold a point without holding the whole line from the guard to it.
fn is_detached(sense: &Sense) -> bool {
    sense.cone.polygon.is_some() || sense.cone.has_pivot()
}

/// One point from each part of the outline of `cell` that `guard` may see during `motion`. If there is none, it is
/// certain that the guard sees none of the outline.
fn candidates_on_outline(
    visibility: &mut VisibilityQuery<'_>,
    guard: SensorId,
    motion: Motion,
    cell: &Polygon,
) -> Result<Vec<Vec2>, WorkLimitExceeded> {
    let range = visibility.world().sensor(guard).range;
    let displacement = motion.displacement(range);
    let mut candidates = Vec::new();
    for edge in cell.edges() {
        for part in
            visibility.in_view_on(guard, &motion.swept_leg(), edge)?.iter().map(|&span| edge.part(span))
        {
            if displacement > SMALL_MOTION * range {
                candidates.push(part.at(0.5));
                continue;
            }
            // The view from a whole leg stays too large where walls meet, and for a cone that is not a sector, however
            // short the leg is. So take the view from single points of the leg.
            let mut seen = Spans::default();
            visibility.set_slack(displacement / 2.0);
            for fraction in visibility.viewpoints(motion.leg.path, part) {
                let instant = motion.part(Span::instant(fraction)).swept_leg();
                seen.add_all(&visibility.in_view_on(guard, &instant, part)?);
            }
            visibility.set_slack(0.0);
            candidates.extend(seen.iter().map(|span| part.at(span.middle())));
        }
    }
    Ok(candidates)
}

/// Cuts `cell` in half across its longer side, and returns the convex pieces of both halves.
fn split_cell(cell: &Polygon) -> Vec<Polygon> {
    let extent = cell.extent();
    let axis = if extent.size().x >= extent.size().y { Vec2::X } else { Vec2::Y };
    let mut pieces = Vec::new();
    for part in cell.convex_parts() {
        let part = Convex(part.corners().iter().copied().collect());
        for side in [axis, -axis] {
            let Convex(corners) = part.clipped(|at| side.dot(at - extent.centre()));
            if !corners.is_empty() {
                pieces.push(Polygon::new(corners.to_vec()));
            }
        }
    }
    pieces
}
