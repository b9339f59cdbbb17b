//! The cells, which are divided as a flood comes to them, with their borders and their surveys.
//!
//! Cells use *local* coordinates, measured from `ConvexArea::origin`, so that rounding does not depend on where the
//! level lies.

use std::sync::Arc;

use ghostrun_world::geometry::{Convex, HalfPlane, Rect, Segment, Vec2};
use ghostrun_world::model::{Fact, Facts, Site, World};
use ghostrun_world::visibility::{ConvexArea, Portion};

use super::barriers::Barriers;
use super::model::{Model, Purpose};
use super::partition::{CellId, Partition};
use super::survey::Survey;
use crate::effort::Effort;
use crate::tuning;

/// An attempt needs more memory or more work than it may have.
pub struct TooLarge;

/// How much of a cell a guard must sense to shut it.
#[derive(Clone, Copy, PartialEq)]
pub enum Rigour {
    /// All of it. Only this gives a proof.
    Certain,
    /// Its middle. That estimates what the real player can do, and so whether finer cells are worth trying.
    Likely,
}

/// An open part of a cell's outline.
pub struct Border {
    /// It is the same from both sides.
    pub id: (u32, u32),
    pub segment: Segment,
    pub beyond: CellId,
}

/// What is known about a cell. Each part is worked out on first use.
#[derive(Default)]
struct Cell {
    /// Whether the cell will not be divided again.
    is_final: bool,
    /// The survey for each [`Rigour`].
    surveys: [Option<Arc<Survey>>; 2],
    /// The borders, if they are the same in every layer.
    borders: Option<Arc<[Border]>>,
}

/// The cells of one attempt.
pub struct CellMap<'a, 'w> {
    world: &'w World,
    model: &'a Model<'w>,
    barriers: &'a Barriers<'w>,
    partition: Partition,
    cells: Vec<Cell>,
    /// The points at which the player can appear: the start, and then the far end of each passage. Each is in local
    /// coordinates, and comes with the cell that holds it.
    anchors: Vec<(Vec2, CellId)>,
    /// Whether a finer resolution might have divided some cell.
    pub is_refinable: bool,
}

impl<'a, 'w> CellMap<'a, 'w> {
    /// A map with one cell, which covers all the floor.
    pub fn new(model: &'a Model<'w>, barriers: &'a Barriers<'w>) -> Self {
        let (world, origin) = (model.world, ConvexArea::origin(model.world));
        let anchors = [world.start()].into_iter().chain(world.devices().passages().map(|(_, [_, to], _)| to));
        let allowed = world.terrain().allowed_bounds();
        let floor =
            Rect { min: world.bounds().nearest(allowed.min), max: world.bounds().nearest(allowed.max) };
        Self {
            world,
            model,
            barriers,
            partition: Partition::new(floor.shifted(-origin), ConvexArea::tolerance(world)),
            cells: vec![Cell::default()],
            anchors: anchors.map(|at| (world.bounds().nearest(at) - origin, 0)).collect(),
            is_refinable: false,
        }
    }

    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// `cell` as a `ConvexArea`, which is the shape that `ghostrun-world` tests for certain sight and for reach.
    pub fn plot(&self, cell: CellId) -> ConvexArea<'_> {
        ConvexArea::new(self.world, self.partition.outline(cell))
    }

    /// The part of `cell` that counts with this `rigour`.
    pub fn part_that_counts(&self, cell: CellId, rigour: Rigour) -> Convex {
        let outline = self.partition.outline(cell);
        let centre = outline.0.iter().sum::<Vec2>() / outline.0.len() as f64;
        let is_small = self.model.resolution.is_met_by(outline.extent());
        match rigour == Rigour::Likely && is_small {
            true => Convex(
                outline.0.iter().map(|&corner| centre.lerp(corner, tuning::PROOF_LIKELY_SHARE)).collect(),
            ),
            false => outline.clone(),
        }
    }

    /// The anchor at `index`.
    pub fn anchor_point(&self, index: usize) -> Vec2 {
        self.anchors[index].0
    }

    /// The anchor at `index`, and the cell that holds it once that is fine enough.
    pub fn anchor(
        &mut self,
        index: usize,
        may: &Facts,
        effort: &mut Effort<'_>,
    ) -> Result<(Vec2, CellId), TooLarge> {
        while self.refine(self.anchors[index].1, may, effort)? {}
        Ok(self.anchors[index])
    }

    /// The open parts of the borders of `cell` in a layer with the facts `in_layer`. The cells beyond them are divided
    /// as far as a player with only the facts `may` needs.
    pub async fn borders(
        &mut self,
        cell: CellId,
        in_layer: &Facts,
        may: &Facts,
        effort: &mut Effort<'_>,
    ) -> Result<Arc<[Border]>, TooLarge> {
        if let Some(borders) = &self.cells[cell].borders {
            return Ok(borders.clone());
        }
        let (mut borders, mut index) = (Vec::new(), 0);
        while let Some((id, border, other)) = self.partition.neighbour(cell, index) {
            effort.spend_and_yield(2).await;
            let open = self.barriers.open_parts(border, in_layer, effort);
            // A split changes this border, so look at the same index again.
            if open.is_empty() || !self.refine(other, may, effort)? {
                let parts = (0..).zip(open.iter().map(|&part| border.part(part)));
                borders.extend(parts.map(|(part, segment)| Border {
                    id: (id as u32, part),
                    segment,
                    beyond: other,
                }));
                index += 1;
            }
        }
        let borders = Arc::<[Border]>::from(borders);
        if !self.barriers.may_change_near(self.partition.outline(cell).extent()) {
            self.cells[cell].borders = Some(borders.clone());
        }
        Ok(borders)
    }

    /// What the guards sense of `cell`. It leaves out those who are gone if the facts `may` hold, so a later call must
    /// not have fewer facts.
    pub fn survey(
        &mut self,
        cell: CellId,
        rigour: Rigour,
        may: &Facts,
        effort: &mut Effort<'_>,
    ) -> Arc<Survey> {
        let [certain, likely] = &self.cells[cell].surveys;
        let undoubted = certain.as_ref().filter(|survey| rigour == Rigour::Certain || !survey.is_doubtful);
        if let Some(survey) = undoubted.or(likely.as_ref().filter(|_| rigour == Rigour::Likely)) {
            return survey.clone();
        }
        let outline = self.part_that_counts(cell, rigour);
        let size = self.partition.outline(cell).extent().size().max_element();
        let plot = ConvexArea::new(self.world, &outline).timed_as(size);
        let survey = Arc::new(Survey::new(self.model, &plot, may, &mut effort.visibility.work));
        self.cells[cell].surveys[rigour as usize].insert(survey).clone()
    }

    /// The certain survey of `cell`, if a flood has needed it.
    pub fn known_survey(&self, cell: CellId) -> Option<&Survey> {
        self.cells[cell].surveys[Rigour::Certain as usize].as_deref()
    }

    /// The corners of each of `cells`, in the level's coordinates.
    pub fn outlines(&self, cells: &[CellId]) -> Vec<Vec<Vec2>> {
        let origin = ConvexArea::origin(self.world);
        let corners =
            |&cell: &CellId| self.partition.outline(cell).0.iter().map(|&corner| corner + origin).collect();
        cells.iter().map(corners).collect()
    }

    /// Forgets the surveys that rely on a routine that `is_gone`. Their cells may then need to be divided further.
    pub fn forget_surveys_of(&mut self, is_gone: impl Fn(usize) -> bool) {
        let mut is_any_forgotten = false;
        for cell in &mut self.cells {
            let mut sightings = cell.surveys.iter().flatten().flat_map(|survey| &survey.sightings);
            if sightings.any(|sighting| is_gone(sighting.routine)) {
                (*cell, is_any_forgotten) = (Cell::default(), true);
            }
        }
        if is_any_forgotten {
            self.cells.iter_mut().for_each(|cell| cell.borders = None);
        }
    }

    /// Splits `cell` once if it is too coarse to be entered, and returns whether it did.
    ///
    /// A cell is cut along any wall or other line that crosses it. If none does, it is halved as long as smaller cells
    /// might tell more, down to the resolution.
    fn refine(&mut self, cell: CellId, may: &Facts, effort: &mut Effort<'_>) -> Result<bool, TooLarge> {
        let line = if self.cells[cell].is_final { None } else { self.best_cut(cell, may, effort) };
        let Some(line) = line.filter(|&line| self.partition.is_divided_by(cell, line)) else {
            self.cells[cell].is_final = true;
            return Ok(false);
        };
        if self.partition.len() >= tuning::PROOF_MAX_CELLS {
            return Err(TooLarge);
        }
        let rest = self.partition.split(cell, line);
        for (_, holder) in
            self.anchors.iter_mut().filter(|(at, holder)| *holder == cell && line.height(*at) < 0.0)
        {
            *holder = rest;
        }
        self.cells[cell] = Cell::default();
        self.cells.push(Cell::default());
        effort.spend(12);
        Ok(true)
    }

    /// The line along which to split `cell`, if it needs that.
    fn best_cut(&mut self, cell: CellId, may: &Facts, effort: &mut Effort<'_>) -> Option<HalfPlane> {
        let (world, plot) = (self.world, self.plot(cell));
        let extent = plot.outline().extent();
        let is_at_an_exit = |exit: &ghostrun_world::terrain::Target| {
            plot.comes_within(Segment::point(exit.at), exit.radius + 4.0 * world.epsilon())
        };
        if self.model.purpose == Purpose::ProofAtTheExits && !world.exits().iter().any(is_at_an_exit) {
            return None;
        }
        let axis = if extent.size().x >= extent.size().y { Vec2::X } else { Vec2::Y };
        let halving = Some(HalfPlane { on: extent.centre(), inward: axis }).filter(|_| {
            extent.size().max_element() > tuning::PROOF_MIN_CELL_SIZE * world.bounds().size().length()
        });
        let lines = self.lines_across(cell, may, effort);
        if let Some(&first) = lines.first() {
            return halving.filter(|_| lines.len() > tuning::PROOF_MAX_CUTS_PER_CELL).or(Some(first));
        }
        if self.model.resolution.is_met_by(extent) {
            self.is_refinable = true;
            return None;
        }
        if self.model.resolution.forbids_a_leap_across(extent) {
            return halving;
        }
        let survey =
            Survey::new(self.model, &self.plot(cell).until_doubt(), may, &mut effort.visibility.work);
        let is_doubtful = survey.is_doubtful;
        self.cells[cell].surveys[Rigour::Certain as usize] = (!is_doubtful).then(|| survey.into());
        halving.filter(|_| is_doubtful || self.needs_precise_places(cell, may, effort))
    }

    /// The lines that cross `cell`. It stops once it has enough to show that the cell should be halved first.
    fn lines_across(&self, cell: CellId, may: &Facts, effort: &mut Effort<'_>) -> Vec<HalfPlane> {
        let plot = self.plot(cell);
        let segments = self.barriers.cuts_near(&plot, may).inspect(|_| effort.spend(2));
        // Give each line by its point nearest to the origin. Distances that are measured from a far end would be
        // mostly rounding.
        let anchored = |line: HalfPlane| HalfPlane { on: -line.inward * line.height(Vec2::ZERO), ..line };
        let crossing = segments.filter(|&it| plot.outline().may_meet(it, -ConvexArea::tolerance(self.world)));
        let lines = crossing.filter_map(HalfPlane::left_of).map(anchored);
        lines
            .filter(|&line| self.partition.is_divided_by(cell, line))
            .take(tuning::PROOF_MAX_CUTS_PER_CELL + 1)
            .collect()
    }

    /// Whether the player's radius keeps him out of a part of `cell` that is round the corner of an obstacle.
    pub fn is_at_a_corner(&self, cell: CellId) -> bool {
        let (radius, plot) = (self.world.player().radius, self.plot(cell));
        let mut edges = self.world.terrain().solid().near(plot.surroundings(radius));
        radius > 0.0 && edges.any(|edge| plot.comes_within(Segment::point(edge.segment.from), radius))
    }

    /// Whether it matters where the player is in `cell`, although the guards sense all of it alike. It does where he
    /// might act, and where he rounds a corner.
    fn needs_precise_places(&self, cell: CellId, may: &Facts, effort: &mut Effort<'_>) -> bool {
        let (world, model, plot) = (self.world, self.model, self.plot(cell));
        let radius = world.player().radius;
        effort.spend(2 + (world.devices().len() + model.routines.len()) / 4);
        if model.resolution.finest < radius && self.is_at_a_corner(cell) {
            return true;
        }
        let is_cramped = radius > 0.0
            && world
                .terrain()
                .solid()
                .near(plot.surroundings(radius))
                .any(|edge| plot.comes_within(edge.segment, radius));
        let is_near = |at: Vec2, radius: f64| plot.comes_within(Segment::point(at), radius);
        let is_at_a_device = world.devices().iter().any(|device| match device.site {
            Site::Spot(at) if !may.contains(device.fact()) && is_near(at, device.radius) => {
                let mut facts = device.grants.iter().copied().chain([device.fact()]);
                let is_timed = model.clocks.iter().any(|clock| clock.since == Some(device.id));
                is_cramped || is_timed || facts.any(|fact| model.abstraction.tracked.contains(fact))
            }
            _ => false,
        });
        let is_at_a_guard = model.routines.iter().any(|routine| {
            let reach = world.sensor(routine.guard).traits.reach;
            reach > 0.0
                && !may.contains(Fact::Down(routine.guard))
                && plot.surroundings(reach).overlaps(&routine.path)
                && routine.legs.iter().any(|leg| plot.comes_within(leg.path, reach))
        });
        let is_at_a_hiding_spot = model.may_carry
            && plot.portion_in(world.terrain().hiding_spots(), &mut effort.visibility.work) == Portion::Part;
        is_at_a_device
            || is_at_a_hiding_spot
            || is_at_a_guard
            || is_cramped && world.exits().iter().any(|exit| is_near(exit.at, exit.radius))
    }
}
