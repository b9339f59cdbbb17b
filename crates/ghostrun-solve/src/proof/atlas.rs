//! The cells of a proof, divided as a flood comes to them, and what the guards see of each.

use ghostrun_world::geometry::{BoxTree, HalfPlane, Polygon, Rect, Segment, Span, Spans, Vec2};
use ghostrun_world::model::{Facts, World};
use ghostrun_world::visibility::Plot;

use super::clock::{Clock, Vigil};
use super::partition::{CellId, Partition};
use super::watch::{Tripwire, tripwires, vigil};
use crate::effort::Effort;

/// Bounds the memory of a proof.
const MOST_CELLS: usize = 300_000;
/// A cell with more barriers than this in it is halved before it is cut along them.
const FEW_BARRIERS: usize = 6;
/// No cell is halved below this share of the level's size.
const FINEST: f64 = 1e-6;

/// The proof needs more cells or states than are allowed.
pub struct TooFine;

pub struct Atlas<'w> {
    world: &'w World,
    partition: Partition,
    /// For each cell, once it is asked for.
    surveys: Vec<Option<Survey>>,
    tripwires: BoxTree<Tripwire>,
    /// The start, then the far end of each passage, in the cells' terms and with its cell.
    pub anchors: Vec<(Vec2, CellId)>,
    /// A cell that is in doubt is halved down to this size.
    pub grain: f64,
    /// Whether a finer grain would have divided some cell.
    pub has_doubts: bool,
}

/// What is known of a cell that no wall crosses.
struct Survey {
    /// Whether the player's radius keeps him out of some of it.
    is_cramped: bool,
    vigils: Vec<Vigil>,
}

impl<'w> Atlas<'w> {
    pub async fn new(world: &'w World, effort: &mut Effort<'_>) -> Self {
        let tripwires = tripwires(world, effort).await;
        let anchors = [world.start()].into_iter().chain(world.devices().passages().map(|(_, [_, to], _)| to));
        let confines = world.terrain().allowed_bounds();
        let ground =
            Rect { min: world.bounds().nearest(confines.min), max: world.bounds().nearest(confines.max) };
        let partition = Partition::new(ground.shifted(-Plot::origin(world)), Plot::tolerance(world));
        Self {
            world,
            partition,
            surveys: vec![None],
            tripwires: BoxTree::new(tripwires.into_iter().map(|it| (it.line.extent().grown(it.radius), it))),
            anchors: anchors.map(|at| (world.bounds().nearest(at) - Plot::origin(world), 0)).collect(),
            grain: f64::INFINITY,
            has_doubts: false,
        }
    }

    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    pub fn plot(&self, cell: CellId) -> Plot<'_> {
        Plot::new(self.world, self.partition.outline(cell))
    }

    /// In the level's own terms.
    pub fn outlines(&self, cells: &[CellId]) -> Vec<Vec<Vec2>> {
        let origin = Plot::origin(self.world);
        cells
            .iter()
            .map(|&cell| self.partition.outline(cell).0.iter().map(|&it| it + origin).collect())
            .collect()
    }

    /// Splits `cell` once if it is too coarse to be entered, and returns whether it did.
    pub fn refine(&mut self, cell: CellId, gone: &Facts, effort: &mut Effort<'_>) -> Result<bool, TooFine> {
        let extent = self.partition.outline(cell).extent();
        let axis = if extent.size().x >= extent.size().y { Vec2::X } else { Vec2::Y };
        let halving = Some(HalfPlane { on: extent.centre(), inward: axis })
            .filter(|_| extent.size().max_element() > FINEST * self.world.bounds().size().length());
        let barriers = self.barriers_in(cell, gone, effort);
        let line = match barriers[..] {
            [] if !self.is_doubtful(cell, gone, effort) => None,
            [] if extent.size().max_element() > self.grain => halving,
            [] => {
                self.has_doubts = true;
                None
            }
            [first, ..] => halving.filter(|_| barriers.len() > FEW_BARRIERS).or(Some(first)),
        };
        let Some(line) = line.filter(|&line| self.partition.is_divided_by(cell, line)) else {
            return Ok(false);
        };
        if self.partition.len() >= MOST_CELLS {
            return Err(TooFine);
        }
        let rest = self.partition.split(cell, line);
        for (_, own) in self.anchors.iter_mut().filter(|(at, own)| *own == cell && line.height(*at) < 0.0) {
            *own = rest;
        }
        self.surveys[cell] = None;
        self.surveys.push(None);
        effort.spend(12);
        Ok(true)
    }

    /// The lines of some of the walls, fences, screens and tripwires that cross `cell`.
    fn barriers_in(&self, cell: CellId, gone: &Facts, effort: &mut Effort<'_>) -> Vec<HalfPlane> {
        let (world, outline) = (self.world, self.partition.outline(cell));
        let edges = world
            .terrain()
            .solid()
            .near(self.plot(cell).surroundings(0.0))
            .map(|edge| Plot::local(world, edge.segment).0);
        // A screen stops nobody, but each side of its outline may be seen by another guard.
        let screens =
            world.occluders().screens.near(self.plot(cell).surroundings(0.0)).flat_map(Polygon::edges);
        let barriers = edges
            .chain(screens.map(|edge| Plot::local(world, edge).0))
            .chain(self.tripwires_near(outline.extent(), gone).map(|it| it.line))
            .inspect(|_| effort.spend(2));
        // Heights that are measured from a far end would be mostly rounding.
        let anchored = |line: HalfPlane| HalfPlane { on: -line.inward * line.height(Vec2::ZERO), ..line };
        let crossing = barriers.filter(|&barrier| outline.may_meet(barrier, -Plot::tolerance(world)));
        let lines = crossing
            .filter_map(HalfPlane::left_of)
            .map(anchored)
            .filter(|&line| self.partition.is_divided_by(cell, line));
        lines.take(FEW_BARRIERS + 1).collect()
    }

    fn tripwires_near(&self, area: Rect, gone: &Facts) -> impl Iterator<Item = &Tripwire> {
        self.tripwires.near(area).filter(|it| !gone.contains(it.until))
    }

    /// The fractions of `border` at which the player can be.
    pub fn open_parts(&self, border: Segment, gone: &Facts, effort: &mut Effort<'_>) -> Spans {
        let (world, mut open) = (self.world, Spans::from(Span::WHOLE));
        let around =
            border.extent().shifted(Plot::origin(world)).grown(world.terrain().clearance() + world.epsilon());
        let edges = world.terrain().solid().near(around).map(|edge| Plot::local(world, edge.segment));
        let walls = edges.map(|(edge, rounding)| (edge, world.terrain().clearance() - rounding));
        for (barrier, radius) in
            walls.chain(self.tripwires_near(border.extent(), gone).map(|it| (it.line, it.radius)))
        {
            effort.spend(2);
            let radius = radius - 8.0 * Plot::tolerance(world);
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

    /// The stretches of the clock's time in which some of `cell` may be unseen.
    pub fn windows(&mut self, cell: CellId, clock: &Clock, gone: &Facts, effort: &mut Effort<'_>) -> Spans {
        let world = self.world;
        let vigils =
            self.survey(cell, effort).vigils.iter().filter(|vigil| !gone.down().contains(vigil.guard));
        clock.windows(world, vigils, effort)
    }

    fn is_doubtful(&mut self, cell: CellId, gone: &Facts, effort: &mut Effort<'_>) -> bool {
        let world = self.world;
        let Survey { is_cramped, vigils } = self.survey(cell, effort);
        let mut vigils = vigils.iter().filter(|vigil| !gone.down().contains(vigil.guard));
        if vigils.clone().any(|vigil| vigil.is_unbroken(world)) {
            return false;
        }
        let (by_sight, reach, is_cramped) =
            (vigils.any(|vigil| vigil.is_doubtful), world.sensors().longest_reach(), *is_cramped);
        let around = self.plot(cell).surroundings(reach);
        let is_prey = |guard| {
            world.sensor(guard).is_vulnerable()
                && !gone.down().contains(guard)
                && world.sensor(guard).patrol_bounds.overlaps(&around)
        };
        by_sight || is_cramped || world.sensors().near(around).any(is_prey)
    }

    fn survey(&mut self, cell: CellId, effort: &mut Effort<'_>) -> &Survey {
        let (world, plot) = (self.world, Plot::new(self.world, self.partition.outline(cell)));
        self.surveys[cell].get_or_insert_with(|| {
            let work = &mut effort.visibility.work;
            let cover = plot.share_in(world.terrain().cover(), work);
            let vigils = world
                .sensors()
                .near(plot.surroundings(0.0))
                .filter_map(|guard| vigil(world, &plot, cover, guard, work))
                .collect();
            let radius = world.player().radius;
            let is_cramped = radius > 0.0
                && world
                    .terrain()
                    .solid()
                    .near(plot.surroundings(radius))
                    .any(|edge| plot.comes_within(edge.segment, radius));
            Survey { is_cramped, vigils }
        })
    }
}
