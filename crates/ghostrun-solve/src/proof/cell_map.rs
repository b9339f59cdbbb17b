//! Step 1 of the proof: the cells, which are divided as a flood comes to them, and what the guards see of each.
//!
//! Cells use *local* coordinates, measured from `ConvexArea::origin`, so that rounding does not depend on where the level
//! lies.

use ghostrun_world::geometry::{BoxTree, HalfPlane, Polygon, Rect, Segment, Span, Spans, Vec2};
use ghostrun_world::model::{Facts, World};
use ghostrun_world::visibility::ConvexArea;

use super::certain_sight::{Tripwire, certain_sightings, tripwires};
use super::clock::{CertainSightings, Clock};
use super::partition::{CellId, Partition};
use crate::effort::Effort;
use crate::tuning;

/// The proof needs more cells or states than its memory limits allow.
pub struct TooLarge;

/// The cells of a proof, with what is known about each.
pub struct CellMap<'w> {
    world: &'w World,
    partition: Partition,
    /// The survey of each cell. It is made on first use.
    surveys: Vec<Option<CellSurvey>>,
    tripwires: BoxTree<Tripwire>,
    /// The points at which the player can appear: the start, and then the far end of each passage. Each is in local
    /// coordinates, and comes with the cell that holds it.
    pub anchors: Vec<(Vec2, CellId)>,
    /// A cell is halved down to this length, for as long as smaller cells might give a tighter result.
    pub resolution: f64,
    /// Whether a finer resolution would have divided some cell.
    pub is_refinable: bool,
}

/// What is known of a cell that no wall crosses.
struct CellSurvey {
    /// Whether the player's radius keeps him out of some of the cell.
    is_cramped: bool,
    /// The sightings by each guard who may sense some of the cell.
    all_sightings: Vec<CertainSightings>,
}

impl<'w> CellMap<'w> {
    /// A map with one cell, which covers all the floor.
    pub async fn new(world: &'w World, effort: &mut Effort<'_>) -> Self {
        let tripwires = tripwires(world, effort).await;
        let anchors = [world.start()].into_iter().chain(world.devices().passages().map(|(_, [_, to], _)| to));
        let allowed = world.terrain().allowed_bounds();
        let floor =
            Rect { min: world.bounds().nearest(allowed.min), max: world.bounds().nearest(allowed.max) };
        let partition =
            Partition::new(floor.shifted(-ConvexArea::origin(world)), ConvexArea::tolerance(world));
        Self {
            world,
            partition,
            surveys: vec![None],
            tripwires: BoxTree::new(
                tripwires.into_iter().map(|wire| (wire.line.extent().grown(wire.radius), wire)),
            ),
            anchors: anchors.map(|at| (world.bounds().nearest(at) - ConvexArea::origin(world), 0)).collect(),
            resolution: f64::INFINITY,
            is_refinable: false,
        }
    }

    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// `cell` as a `ConvexArea`, which is the convex shape that `ghostrun-world` tests for certain sight and for reach.
    pub fn plot(&self, cell: CellId) -> ConvexArea<'_> {
        ConvexArea::new(self.world, self.partition.outline(cell))
    }

    /// The corners of each of `cells`, in the level's coordinates.
    pub fn outlines(&self, cells: &[CellId]) -> Vec<Vec<Vec2>> {
        let origin = ConvexArea::origin(self.world);
        cells
            .iter()
            .map(|&cell| self.partition.outline(cell).0.iter().map(|&corner| corner + origin).collect())
            .collect()
    }

    /// Splits `cell` once if it is too coarse to be entered, and returns whether it did.
    ///
    /// A cell is cut along any wall or tripwire that crosses it. If none does, it is halved as long as smaller cells
    /// might tell more, down to the resolution.
    pub fn refine(
        &mut self,
        cell: CellId,
        assumed: &Facts,
        effort: &mut Effort<'_>,
    ) -> Result<bool, TooLarge> {
        let extent = self.partition.outline(cell).extent();
        let axis = if extent.size().x >= extent.size().y { Vec2::X } else { Vec2::Y };
        let halving = Some(HalfPlane { on: extent.centre(), inward: axis }).filter(|_| {
            extent.size().max_element() > tuning::PROOF_MIN_CELL_SIZE * self.world.bounds().size().length()
        });
        let barriers = self.barriers_in(cell, assumed, effort);
        let line = match barriers[..] {
            [] if !self.is_doubtful(cell, assumed, effort) => None,
            [] if extent.size().max_element() > self.resolution => halving,
            [] => {
                self.is_refinable = true;
                None
            }
            [first, ..] => {
                halving.filter(|_| barriers.len() > tuning::PROOF_MAX_CUTS_PER_CELL).or(Some(first))
            }
        };
        let Some(line) = line.filter(|&line| self.partition.is_divided_by(cell, line)) else {
            return Ok(false);
        };
        if self.partition.len() >= tuning::PROOF_MAX_CELLS {
            return Err(TooLarge);
        }
        let rest = self.partition.split(cell, line);
        for (_, anchor_cell) in
            self.anchors.iter_mut().filter(|(at, anchor_cell)| *anchor_cell == cell && line.height(*at) < 0.0)
        {
            *anchor_cell = rest;
        }
        self.surveys[cell] = None;
        self.surveys.push(None);
        effort.spend(12);
        Ok(true)
    }

    /// The lines of the walls, fences, screens and tripwires that cross `cell`. It stops once it has enough to show
    /// that the cell should be halved first.
    fn barriers_in(&self, cell: CellId, assumed: &Facts, effort: &mut Effort<'_>) -> Vec<HalfPlane> {
        let world = self.world;
        let outline = self.partition.outline(cell);
        let edges = world
            .terrain()
            .solid()
            .near(self.plot(cell).surroundings(0.0))
            .map(|edge| ConvexArea::local(world, edge.segment).0);
        // A screen stops nobody, but the two sides of its outline may be seen by different guards.
        let screens =
            world.occluders().screens.near(self.plot(cell).surroundings(0.0)).flat_map(Polygon::edges);
        let barriers = edges
            .chain(screens.map(|edge| ConvexArea::local(world, edge).0))
            .chain(self.tripwires_near(outline.extent(), assumed).map(|wire| wire.line))
            .inspect(|_| effort.spend(2));
        // Give each line by its point nearest to the origin. Distances that are measured from a far end would be
        // mostly rounding.
        let anchored = |line: HalfPlane| HalfPlane { on: -line.inward * line.height(Vec2::ZERO), ..line };
        let crossing = barriers.filter(|&barrier| outline.may_meet(barrier, -ConvexArea::tolerance(world)));
        let lines = crossing
            .filter_map(HalfPlane::left_of)
            .map(anchored)
            .filter(|&line| self.partition.is_divided_by(cell, line));
        lines.take(tuning::PROOF_MAX_CUTS_PER_CELL + 1).collect()
    }

    /// The tripwires near `area` that no assumed fact has removed.
    fn tripwires_near(&self, area: Rect, assumed: &Facts) -> impl Iterator<Item = &Tripwire> {
        self.tripwires.near(area).filter(|wire| !assumed.contains(wire.removed_by))
    }

    /// The fractions of `border` at which the player can be. Each obstacle's radius is reduced by the rounding, so no
    /// real gap is closed.
    pub fn open_parts(&self, border: Segment, assumed: &Facts, effort: &mut Effort<'_>) -> Spans {
        let world = self.world;
        let mut open = Spans::from(Span::WHOLE);
        let around = border
            .extent()
            .shifted(ConvexArea::origin(world))
            .grown(world.terrain().clearance() + world.epsilon());
        let edges = world.terrain().solid().near(around).map(|edge| ConvexArea::local(world, edge.segment));
        let walls = edges.map(|(edge, rounding)| (edge, world.terrain().clearance() - rounding));
        for (barrier, radius) in
            walls.chain(self.tripwires_near(border.extent(), assumed).map(|wire| (wire.line, wire.radius)))
        {
            effort.spend(2);
            let radius = radius - 8.0 * ConvexArea::tolerance(world);
            if let Some(shut) = border.within(barrier, radius).filter(|_| radius > 0.0) {
                open.remove(shut);
            }
            if open.is_empty() {
                break;
            }
        }
        effort.spend(2);
        open
    }

    /// The spans of the clock's time in which some of `cell` may be unseen.
    pub fn safe_intervals(
        &mut self,
        cell: CellId,
        clock: &Clock,
        assumed: &Facts,
        effort: &mut Effort<'_>,
    ) -> Spans {
        let world = self.world;
        let all_sightings = self
            .survey(cell, effort)
            .all_sightings
            .iter()
            .filter(|sightings| !assumed.down().contains(sightings.guard));
        clock.safe_intervals(world, all_sightings, effort)
    }

    /// Whether smaller cells might tell more than `cell` does. They might if it is partly seen, partly too near to a
    /// wall, or near a guard who can be taken down. They cannot if it is always shut.
    fn is_doubtful(&mut self, cell: CellId, assumed: &Facts, effort: &mut Effort<'_>) -> bool {
        let world = self.world;
        let CellSurvey { is_cramped, all_sightings } = self.survey(cell, effort);
        let mut all_sightings =
            all_sightings.iter().filter(|sightings| !assumed.down().contains(sightings.guard));
        if all_sightings.clone().any(|sightings| sightings.is_permanent(world)) {
            return false;
        }
        let by_sight = all_sightings.any(|sightings| sightings.is_doubtful);
        let reach = world.sensors().longest_reach();
        let is_cramped = *is_cramped;
        let around = self.plot(cell).surroundings(reach);
        let is_vulnerable_nearby = |guard| {
            world.sensor(guard).is_vulnerable()
                && !assumed.down().contains(guard)
                && world.sensor(guard).patrol_bounds.overlaps(&around)
        };
        by_sight || is_cramped || world.sensors().near(around).any(is_vulnerable_nearby)
    }

    /// What the guards and the walls do to `cell`.
    fn survey(&mut self, cell: CellId, effort: &mut Effort<'_>) -> &CellSurvey {
        let world = self.world;
        let plot = ConvexArea::new(self.world, self.partition.outline(cell));
        self.surveys[cell].get_or_insert_with(|| {
            let work = &mut effort.visibility.work;
            let cover = plot.portion_in(world.terrain().cover(), work);
            let all_sightings = world
                .sensors()
                .near(plot.surroundings(0.0))
                .filter_map(|guard| certain_sightings(world, &plot, cover, guard, work))
                .collect();
            let radius = world.player().radius;
            let is_cramped = radius > 0.0
                && world
                    .terrain()
                    .solid()
                    .near(plot.surroundings(radius))
                    .any(|edge| plot.comes_within(edge.segment, radius));
            CellSurvey { is_cramped, all_sightings }
        })
    }
}
