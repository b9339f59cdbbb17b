//! Decides whether a guard ever sees a player anywhere in a shape, ignoring cover and with every door open.
//!
//! A guard outside the shape who sees into it also sees the point where that line of sight crosses its outline. So
//! for most senses it is enough to test the outline, and whether the guard ever stands inside. There are two
//! exceptions: a cone that is a polygon or has a pivot may lie wholly inside the shape, and darkness may hide the
//! outline but not the inside. There the shape is cut into smaller cells.
//!
//! The method is adaptive subdivision. Each pair of a motion and a cell is cleared by an over-estimate of what the
//! guard sees, or gives an exact sighting, or is split into smaller pairs. If only the places where the player can
//! stand count, a motion that is not cleared for the whole shape is tested against each part of its standing room.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use ghostrun_world::geometry::{Polygon, Segment, Span, Spans, Vec2, direction};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::{Sensor, World};
use ghostrun_world::patrol::{Leg, legs_of_every_seed};
use ghostrun_world::senses::{Sense, SenseKind, Subject};
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::work::WorkLimitExceeded;
use ghostrun_world::{Level, LevelDef};

use crate::edits::edited;
use crate::inquiry::Inquiry;
use crate::shaft::is_cut_off;
use crate::standing_room::{StandingRoom, middle, split_cell};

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
        self.search(guard, motions, shape, None, work, inquiry)
    }

    /// Like [`Sightlines::find_sighting`], for the places in a shape where the player can stand.
    pub fn find_sighting_in(
        &self,
        guard: SensorId,
        motions: &[Motion],
        room: &StandingRoom<'_>,
        work: u64,
        inquiry: &Inquiry<'_>,
    ) -> Sighting {
        self.search(guard, motions, room.shape, Some(room), work, inquiry)
    }

    fn search(
        &self,
        guard: SensorId,
        motions: &[Motion],
        shape: &Polygon,
        room: Option<&StandingRoom<'_>>,
        work: u64,
        inquiry: &Inquiry<'_>,
    ) -> Sighting {
        let world = World::of(&self.without_cover);
        let sensor = world.sensor(guard);
        let in_range = shape.extent().grown(sensor.range + world.player().radius + world.epsilon());
        let nearby = motions.iter().filter(|motion| motion.leg.path.extent().overlaps(&in_range));
        let cells = shape.convex_parts();
        let queue: VecDeque<_> = nearby
            .flat_map(|&motion| {
                cells.iter().map(move |cell| Pair { motion, cell: cell.clone(), is_whole: true })
            })
            .collect();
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
        let mut search = SightingSearch {
            world,
            guard,
            sensor,
            room,
            visibility,
            sector_visibility,
            queue,
            drifting_probes: 0,
        };
        search.run(inquiry).unwrap_or_else(|WorkLimitExceeded| {
            inquiry.record_abandoned_query();
            Sighting::Undecided
        })
    }
}

/// A motion and a convex cell of the shape, which are still to be tested.
struct Pair {
    motion: Motion,
    cell: Polygon,
    /// Whether the cell is a part of the shape as it was given, from which no obstacle has been cut out.
    is_whole: bool,
}

/// Which shapes a guard's cones are taken to have.
#[derive(Clone, Copy, PartialEq)]
enum Cones {
    Real,
    /// Each detached cone is replaced by a sector from the guard that encloses it.
    Sectors,
}

/// The search for a sighting of one shape by one guard.
struct SightingSearch<'a> {
    world: &'a World,
    guard: SensorId,
    sensor: &'a Sensor,
    /// Given if only the places where the player can stand count.
    room: Option<&'a StandingRoom<'a>>,
    visibility: VisibilityQuery<'a>,
    /// Sight in the level whose detached cones are replaced by sectors.
    sector_visibility: VisibilityQuery<'a>,
    queue: VecDeque<Pair>,
    /// The number of points for which many laps have been searched.
    drifting_probes: usize,
}

impl<'a> SightingSearch<'a> {
    fn run(&mut self, inquiry: &Inquiry<'_>) -> Result<Sighting, WorkLimitExceeded> {
        let mut result = Sighting::Never;
        // Breadth first, so that an obvious sighting is found before all the work goes into a near miss.
        while let Some(pair) = self.queue.pop_front() {
            if self.queue.len() > MAX_QUEUED || !inquiry.has_time() {
                return Ok(Sighting::Undecided);
            }
            match self.test_or_split(pair)? {
                Sighting::Never => {}
                Sighting::Undecided => result = Sighting::Undecided,
                seen => return Ok(seen),
            }
        }
        Ok(result)
    }

    /// Tests one motion against one cell. `Never` means that the pair is cleared, or that it has been split into
    /// smaller pairs, which are now in the queue.
    fn test_or_split(&mut self, pair: Pair) -> Result<Sighting, WorkLimitExceeded> {
        let (world, Pair { motion, cell, is_whole }) = (self.world, pair);
        let leg = motion.leg;
        self.visibility.spend()?;

        // Try to clear the pair. The outline says nothing about a cell that the guard walks into.
        let entry = cell.clip(leg.path, 0.0).first().map(|inside| inside.from);
        let mut candidates = Vec::new();
        let mut may_contain_a_cone = false;
        if let Some(entry) = entry {
            let at = leg.path.at(entry);
            if self.counts(at) {
                return Ok(Sighting::Seen { time: leg.time.at(entry), at });
            }
        } else {
            if self.is_too_dark(leg.path, &cell) || !self.may_sense(motion, &cell, Cones::Real) {
                return Ok(Sighting::Never);
            }
            candidates = self.candidates_on_outline(motion, &cell, Cones::Real)?;
            may_contain_a_cone = self
                .sensor
                .senses()
                .any(|sense| is_detached(sense) && self.may_overlap(sense, motion, &cell))
                && !self.candidates_on_outline(motion, &cell, Cones::Sectors)?.is_empty();
            if candidates.is_empty() && !may_contain_a_cone {
                return Ok(Sighting::Never);
            }
        }

        // Try to confirm a sighting.
        candidates.push(middle(cell.corners()));
        candidates.retain(|&at| self.counts(at));
        for at in candidates {
            if let Some(time) = self.time_seen(motion, at)? {
                return Ok(Sighting::Seen { time, at });
            }
        }

        // Cut out the obstacles first. After that, split the cell if its inside matters and it is larger than the
        // motion, and otherwise split the motion.
        let displacement = motion.displacement(self.sensor.range);
        let cell_size = cell.extent().size().max_element();
        let inside_matters = may_contain_a_cone
            || world.occluders().dark.near(cell.extent()).next().is_some()
            || self.room.is_some_and(|room| room.excludes_some_of(&cell));
        let pair = |motion: Motion, cell: Polygon| Pair { motion, cell, is_whole: false };
        if let Some(room) = self.room.filter(|_| is_whole) {
            let in_range = leg.path.extent().grown(self.sensor.range + world.epsilon());
            let is_wanted = |part: &&Polygon| {
                part.extent().overlaps(&in_range) && cell.contains(middle(part.corners()), world.epsilon())
            };
            self.visibility.work += room.parts.len() as u64;
            self.queue.extend(room.parts.iter().filter(is_wanted).map(|part| pair(motion, part.clone())));
        } else if inside_matters && cell_size > displacement.max(world.epsilon()) {
            let may_have_room = |part: &Polygon| !self.room.is_some_and(|room| room.excludes(part));
            let parts = Vec::from_iter(split_cell(&cell).into_iter().filter(may_have_room));
            self.queue.extend(parts.into_iter().map(|part| pair(motion, part)));
        } else if displacement > world.epsilon() {
            let halves = [Span::new(0.0, 0.5), Span::new(0.5, 1.0)];
            self.queue.extend(halves.map(|half| pair(motion.part(half), cell.clone())));
        } else {
            return Ok(Sighting::Undecided);
        }
        Ok(Sighting::Never)
    }

    /// Whether a sighting of a player at `at` counts.
    fn counts(&self, at: Vec2) -> bool {
        self.room.is_none_or(|room| room.fits(at))
    }

    /// A quick test of a convex `area`. It is false only if, throughout `motion`, each sense is out of range, is a
    /// detached cone that misses the area, or is cut off from it by walls.
    fn may_sense(&mut self, motion: Motion, area: &Polygon, cones: Cones) -> bool {
        let (world, sensor, path) = (self.world, self.sensor, motion.leg.path);
        // Senses of one kind have the same barriers, so each kind needs one test.
        let mut cut_off = Vec::new();
        for sense in sensor.senses().filter(|sense| !is_out_of_range(world, sense, path, area)) {
            let may_miss = cones == Cones::Real && is_detached(sense);
            if cut_off.contains(&sense.kind) || may_miss && !self.may_overlap(sense, motion, area) {
                continue;
            }
            let barriers = match sense.kind {
                SenseKind::Sight | SenseKind::FarSight => &world.occluders().opaque,
                SenseKind::Smell | SenseKind::Touch => &world.occluders().walls_only,
                SenseKind::Hearing | SenseKind::Proximity | SenseKind::Beam => return true,
            };
            let radius = sense.player_radius + world.assumptions().clearance;
            if !is_cut_off(world, barriers, path, area, radius, &mut self.visibility.work) {
                return true;
            }
            cut_off.push(sense.kind);
        }
        false
    }

    /// One point from each part of the outline of `cell` that the guard may see during `motion`. If there is none, it
    /// is certain that the guard sees none of the outline.
    fn candidates_on_outline(
        &mut self,
        motion: Motion,
        cell: &Polygon,
        cones: Cones,
    ) -> Result<Vec<Vec2>, WorkLimitExceeded> {
        let (guard, range) = (self.guard, self.sensor.range);
        let displacement = motion.displacement(range);
        let mut candidates = Vec::new();
        let line = |segment: Segment| Polygon::new(vec![segment.from, segment.to]);
        for edge in cell.edges() {
            if !self.may_sense(motion, &line(edge), cones) {
                continue;
            }
            let in_view = self.query(cones).in_view_on(guard, &motion.swept_leg(), edge)?;
            for part in in_view.iter().map(|&span| edge.part(span)) {
                if !self.may_sense(motion, &line(part), cones) {
                    continue;
                }
                if displacement > SMALL_MOTION * range {
                    candidates.push(part.at(0.5));
                    continue;
                }
                // The view from a whole leg stays too large where walls meet, and for a cone that is not a sector,
                // however short the leg is. So take the view from single points of the leg.
                let (visibility, mut seen) = (self.query(cones), Spans::default());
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

    fn query(&mut self, cones: Cones) -> &mut VisibilityQuery<'a> {
        match cones {
            Cones::Real => &mut self.visibility,
            Cones::Sectors => &mut self.sector_visibility,
        }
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

/// Whether a player in `area` is beyond the range of `sense` from every point of the guard's `path`.
fn is_out_of_range(world: &World, sense: &Sense, path: Segment, area: &Polygon) -> bool {
    let range = sense.cone.reach() + sense.player_radius + world.assumptions().clearance;
    area.clip(path, range + 2.0 * world.epsilon()).is_empty()
}
