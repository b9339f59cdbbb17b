//! Whether a guard ever sees a player anywhere in a shape, cover or no cover, with every door open.
//!
//! A guard outside the shape who sees into it also sees where that line crosses its outline. So for most senses it
//! is enough to look at the outline, and at whether the guard ever stands inside. A cone that is a polygon may lie
//! wholly inside the shape, and the dark may hide only some of it. There the shape is cut into smaller cells.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use ghostrun_world::geometry::{Convex, Polygon, Segment, Span, Spans, Vec2, direction};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::{Sensor, World};
use ghostrun_world::patrol::{Leg, legs_of_every_draw};
use ghostrun_world::senses::{Sense, Subject};
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::work::WorkLimitExceeded;
use ghostrun_world::{Level, LevelDef};

use crate::inquiry::{Inquiry, edited};

/// Once a cone moves by less than this share of its range on a leg, the leg is looked at from single points.
const FINE: f64 = 1e-3;
/// The laps of a guard who drifts in which a sighting is looked for, and the most spots for which that is done.
const DRIFTING_LAPS: f64 = 1_000.0;
const MAX_DRIFTING_PROBES: usize = 200;
/// The most pairs of a leg and a cell that wait to be looked at, which bounds the memory.
const MAX_QUEUED: usize = 200_000;

pub enum Look {
    Never,
    /// When and where.
    Sees(f64, Vec2),
    Unsure,
}

/// A leg that a guard may do.
#[derive(Clone, Copy)]
pub struct Motion {
    leg: Leg,
    /// Whether his heading is not known, so that he must be taken to face every way at once.
    faces_any_way: bool,
}

impl Motion {
    /// All that `guard` does on his own routine, with the level's own seed.
    pub fn of_routine(world: &World, guard: SensorId) -> Vec<Self> {
        let timeline = &world.sensor(guard).timeline;
        let opening = timeline.prefix().iter().map(|&leg| Self { leg, faces_any_way: false });
        let in_cycle =
            |leg: &Leg| Self { leg: leg.later_by(timeline.prefix_end()), faces_any_way: timeline.drifts() };
        opening.chain(timeline.cycle().iter().map(in_cycle)).filter(|it| !it.leg.is_blind()).collect()
    }

    /// All that a guard with a random patrol does with any seed. `None` if that is too much to list.
    pub fn of_every_draw(level: &Level, guard: SensorId) -> Option<Vec<Self>> {
        let world = World::of(level);
        let (legs, faces_any_way) = legs_of_every_draw(&level.def().guards[guard.index()], world.terrain())?;
        let reach = world.sensor(guard).range + world.epsilon();
        let motion =
            |leg: Leg| Self { leg: Leg { view: leg.path.extent().grown(reach), ..leg }, faces_any_way };
        Some(legs.into_iter().map(motion).collect())
    }

    /// How far any point of a cone of this `range` moves.
    fn sway(&self, range: f64) -> f64 {
        self.leg.path.length() + if self.faces_any_way { 0.0 } else { self.leg.turn.abs() * range }
    }

    /// The leg, with a turn that holds every heading that he may have on it.
    fn swept(&self) -> Leg {
        Leg { turn: if self.faces_any_way { TAU } else { self.leg.turn }, ..self.leg }
    }

    fn part(&self, fractions: Span) -> Self {
        Self { leg: self.leg.part(fractions), ..*self }
    }
}

/// A level that is prepared for such questions.
pub struct Sightlines {
    /// It has no cover, and no floor on which a step is heard.
    bare: Level,
    /// The same, with each cone that is a polygon replaced by the sector around it.
    sectors: Level,
}

impl Sightlines {
    pub fn new(level: &Level) -> Result<Self, String> {
        let bare = edited(level, |def| (def.cover, def.noisy_floors) = Default::default())?;
        let to_sectors = |def: &mut LevelDef| {
            for (guard, sensor) in def.guards.iter_mut().zip(World::of(level).sensors().guards()) {
                for (cone, sense) in guard.cones.iter_mut().zip(&sensor.extras) {
                    if cone.polygon.take().is_some() {
                        let fov = (2.0 * sense.cone.half_angle).to_degrees().min(360.0);
                        (cone.fov, cone.range) = (Some(fov), Some(sense.cone.range));
                    }
                }
            }
        };
        let has_polygons = level.def().guards.iter().flat_map(|it| &it.cones).any(|it| it.polygon.is_some());
        Ok(Self { sectors: if has_polygons { edited(&bare, to_sectors)? } else { bare.clone() }, bare })
    }

    /// Whether `guard` sees any of `shape` as he does `motions`. It is unsure after about `work`, in the units of
    /// `VisibilityQuery::work`.
    pub fn look(
        &self,
        guard: SensorId,
        motions: &[Motion],
        shape: &Polygon,
        work: u64,
        inquiry: &Inquiry<'_>,
    ) -> Look {
        let (world, sensor) = (World::of(&self.bare), &World::of(&self.bare).sensor(guard));
        let around = shape.extent().grown(sensor.range + world.player().radius + world.epsilon());
        let near = motions.iter().filter(|it| it.leg.path.extent().overlaps(&around));
        let mut queue: VecDeque<_> = near.map(|&motion| (motion, shape.clone())).collect();
        if queue.is_empty() {
            return Look::Never;
        }
        let [visibility, in_sectors] = [&self.bare, &self.sectors].map(|level| {
            let mut visibility = VisibilityQuery::exact(World::of(level));
            visibility
                .look_for(Subject::Upright, &WorldState::with_transparent_doors(World::of(level)).sight);
            visibility.work_limit = work;
            visibility.set_budget(inquiry.time_left());
            visibility
        });
        let mut observer = Observer { world, guard, sensor, visibility, in_sectors, drifting_probes: 0 };
        let mut outcome = Look::Never;
        // Breadth first, so that a plain sighting is found before the work goes into a near miss.
        while let Some((motion, cell)) = queue.pop_front() {
            if queue.len() > MAX_QUEUED || !inquiry.has_time() {
                return Look::Unsure;
            }
            match observer.look(motion, cell, &mut queue) {
                Ok(Look::Never) => {}
                Ok(Look::Unsure) => outcome = Look::Unsure,
                Ok(sighting) => return sighting,
                Err(WorkLimitExceeded) => {
                    // This records it if the budget was the cause.
                    inquiry.has_time();
                    return Look::Unsure;
                }
            }
        }
        outcome
    }
}

struct Observer<'a> {
    world: &'a World,
    guard: SensorId,
    sensor: &'a Sensor,
    visibility: VisibilityQuery<'a>,
    in_sectors: VisibilityQuery<'a>,
    drifting_probes: usize,
}

impl Observer<'_> {
    /// Rules on one motion and one cell, but for any smaller ones that it adds to `queue`.
    fn look(
        &mut self,
        motion: Motion,
        cell: Polygon,
        queue: &mut VecDeque<(Motion, Polygon)>,
    ) -> Result<Look, WorkLimitExceeded> {
        let (world, leg) = (self.world, motion.leg);
        if let Some(inside) = cell.clip(leg.path, 0.0).first() {
            return Ok(Look::Sees(leg.time.at(inside.from), leg.path.at(inside.from)));
        }
        if self.is_too_dark(leg.path, &cell) {
            return Ok(Look::Never);
        }
        let mut spots = spots_on_outline(&mut self.visibility, self.guard, motion, &cell)?;
        let may_hold_a_cone = self.sensor.senses().any(|sense| self.is_polygon_near(sense, motion, &cell))
            && !spots_on_outline(&mut self.in_sectors, self.guard, motion, &cell)?.is_empty();
        if spots.is_empty() && !may_hold_a_cone {
            return Ok(Look::Never);
        }
        spots.extend(Some(cell.extent().centre()).filter(|&it| cell.contains(it, 0.0)));
        for at in spots {
            if let Some(time) = self.sighting(motion, at)? {
                return Ok(Look::Sees(time, at));
            }
        }
        let (sway, size) = (motion.sway(self.sensor.range), cell.extent().size().max_element());
        let is_uneven = may_hold_a_cone || world.occluders().dark.near(cell.extent()).next().is_some();
        if is_uneven && size > sway.max(world.epsilon()) {
            queue.extend(smaller_cells(&cell).into_iter().map(|part| (motion, part)));
        } else if sway > world.epsilon() {
            queue.extend(
                [(0.0, 0.5), (0.5, 1.0)].map(|(from, to)| (motion.part(Span::new(from, to)), cell.clone())),
            );
        } else {
            return Ok(Look::Unsure);
        }
        Ok(Look::Never)
    }

    /// A time at which the guard does see `at`.
    fn sighting(
        &mut self,
        Motion { leg, faces_any_way }: Motion,
        at: Vec2,
    ) -> Result<Option<f64>, WorkLimitExceeded> {
        let mut track = Track::still(at, leg.time);
        if faces_any_way && self.sensor.timeline.drifts() && self.drifting_probes < MAX_DRIFTING_PROBES {
            self.drifting_probes += 1;
            track.time.to += DRIFTING_LAPS * self.sensor.timeline.period();
            return Ok(self.visibility.first_sighting(self.guard, track)?.map(|seen| seen.from));
        }
        let seen = self.visibility.sightings_on(self.guard, &leg, track, None);
        // A lookout that is out of work errs towards "seen".
        self.visibility.spend().map(|()| seen.first().map(|seen| seen.from))
    }

    /// Whether all of `cell` is in one dark area, and too far from `walk` to be sensed there.
    fn is_too_dark(&self, walk: Segment, cell: &Polygon) -> bool {
        let world = self.world;
        world.occluders().dark.indexed_near(cell.extent()).any(|(index, area)| {
            let reach = |sense: &Sense| match sense.kind.is_sight() {
                true => world.occluders().dark_sight[index] * sense.cone.range,
                false => sense.cone.range + world.player().radius,
            };
            let reach = self.sensor.senses().map(reach).fold(0.0, f64::max) + world.epsilon();
            cell.edges().all(|edge| {
                area.clip(edge, world.epsilon() / 2.0)[..] == [Span::WHOLE] && !edge.comes_within(walk, reach)
            })
        })
    }

    /// Whether the cone of `sense` is a polygon that may overlap a player in `cell` during `motion`, walls ignored.
    fn is_polygon_near(&self, sense: &Sense, motion: Motion, cell: &Polygon) -> bool {
        sense.cone.polygon.as_ref().is_some_and(|polygon| {
            let (eye, heading) = (motion.leg.path.at(0.5), motion.leg.heading + motion.leg.turn / 2.0);
            let facing = direction(heading + sense.aim);
            let posed = Polygon::new(polygon.corners().iter().map(|&it| eye + facing.rotate(it)).collect());
            let gap = motion.sway(sense.cone.range) / 2.0
                + self.world.player().visible_radius
                + self.world.epsilon();
            motion.faces_any_way
                || posed.contains(cell.corners()[0], gap)
                || posed.edges().any(|edge| !cell.clip(edge, gap).is_empty())
        })
    }
}

/// A point from each part of the outline of `cell` that `guard` may see during `motion`.
fn spots_on_outline(
    visibility: &mut VisibilityQuery<'_>,
    guard: SensorId,
    motion: Motion,
    cell: &Polygon,
) -> Result<Vec<Vec2>, WorkLimitExceeded> {
    let (range, mut spots) = (visibility.world().sensor(guard).range, Vec::new());
    let sway = motion.sway(range);
    for edge in cell.edges() {
        for part in visibility.in_view_on(guard, &motion.swept(), edge)?.iter().map(|&it| edge.part(it)) {
            if sway > FINE * range {
                spots.push(part.at(0.5));
                continue;
            }
            // A whole leg's view is too large where walls meet, and for a cone that is no sector.
            let mut seen = Spans::default();
            visibility.set_slack(sway / 2.0);
            for fraction in visibility.viewpoints(motion.leg.path, part) {
                seen.add_all(&visibility.in_view_on(
                    guard,
                    &motion.part(Span::instant(fraction)).swept(),
                    part,
                )?);
            }
            visibility.set_slack(0.0);
            spots.extend(seen.iter().map(|it| part.at(it.middle())));
        }
    }
    Ok(spots)
}

/// Convex shapes that make up `cell`, each within one half of it.
fn smaller_cells(cell: &Polygon) -> Vec<Polygon> {
    let (extent, mut halves) = (cell.extent(), Vec::new());
    let axis = if extent.size().x >= extent.size().y { Vec2::X } else { Vec2::Y };
    for part in cell.convex_parts() {
        let part = Convex(part.corners().iter().copied().collect());
        let cut = [axis, -axis].map(|side| part.clipped(|at| side.dot(at - extent.centre())));
        halves.extend(cut.iter().filter(|it| !it.0.is_empty()).map(|it| Polygon::new(it.0.to_vec())));
    }
    halves
}
