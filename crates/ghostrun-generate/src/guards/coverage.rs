//! Chooses the guards who give a level its coverage and exposure.
//!
//! The choice is greedy, on a grid of how much of the time each cell is watched, and needs no solver. Guards go first
//! where the floor is least watched, and then along the least exposed path from the start to the exit.

use ghostrun_analyze::difficulty::{floor_parts, least_exposed_path};
use ghostrun_analyze::grid::{Coverage, Footprint, footprint};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_world::geometry::{BoxTree, Rect, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::rng::Rng;
use ghostrun_world::{Level, LevelDef};

use super::roster::Roster;
use super::routine::{Routine, SIGHT_RANGE};
use super::sites::{Site, routines_at, sites};
use super::structure::Structure;

/// No guard looks at the floor within this many paces of the start.
const SAFE_START_RADIUS: f64 = 1.5;
/// The least distance between the stops of two guards, in paces.
const MIN_GUARD_SPACING: f64 = 2.0;
/// The number of candidates that are compared for each guard.
const CANDIDATES_COMPARED: usize = 6;
/// Choosing ends after this many picks in a row have found nobody.
const MAX_FAILED_PICKS: usize = 12;
/// The least exposed path is slow to find on a large level. For each this many candidates, one more pick is made
/// between updates of it.
const CANDIDATES_PER_SKIPPED_UPDATE: usize = 150;
/// A level has at most one guard for this many square paces of floor.
const FLOOR_PER_GUARD: f64 = 22.0;

/// The guards who could be added, with what each would watch.
pub struct Candidates<'a> {
    structure: &'a Structure<'a>,
    /// A level with every candidate in it, from which footprints are computed. It is never solved.
    level_with_all: Option<Level>,
    routines: Vec<Routine>,
    /// Each candidate's site and index, by the site's position.
    by_site: BoxTree<(Site, usize)>,
    /// The cells that each candidate would watch, computed on first use.
    footprints: Vec<Option<Footprint>>,
    /// Whether each candidate has already been proposed.
    is_proposed: Vec<bool>,
}

/// How much of the floor is to be watched.
#[derive(Clone, Copy)]
pub struct CoverageTarget {
    /// The mean fraction of the time for which a cell is watched.
    pub coverage: f64,
    /// What exposure and coverage together are to add to the difficulty.
    pub difficulty: f64,
}

impl<'a> Candidates<'a> {
    /// Makes the candidates for every site of the level, each with about this `away_time`.
    pub fn new(
        structure: &'a Structure<'a>,
        roster: &Roster<'_>,
        away_time: f64,
        rng: &mut Rng,
        inquiry: &Inquiry<'_>,
    ) -> Self {
        let sites = sites(structure).into_iter().take_while(|_| inquiry.has_time());
        let mut found = Vec::from_iter(sites.flat_map(|site| {
            routines_at(structure, site, away_time, rng).into_iter().map(move |routine| (site, routine))
        }));
        rng.shuffle(&mut found);
        found.truncate(ghostrun_world::limits::GUARDS / 2);
        let by_site = BoxTree::new(
            found.iter().enumerate().map(|(index, &(site, _))| (Rect::around(site.at(), 0.0), (site, index))),
        );
        let routines = Vec::from_iter(found.into_iter().map(|(_, routine)| routine));
        let level_with_all = Level::new(without_lures(roster.def_with(&routines))).ok();
        Self {
            structure,
            level_with_all,
            by_site,
            footprints: vec![None; routines.len()],
            is_proposed: vec![false; routines.len()],
            routines,
        }
    }

    /// Proposes guards until `coverage_map`, with their footprints added, meets the `target`. No candidate is proposed
    /// twice.
    pub fn propose(
        &mut self,
        roster: &Roster<'_>,
        mut coverage_map: Coverage,
        target: CoverageTarget,
        rng: &mut Rng,
        inquiry: &Inquiry<'_>,
    ) -> Vec<Routine> {
        let Structure { world, grid, is_reached, .. } = self.structure;
        let floor = Vec::from_iter((0..grid.len()).filter(|&cell| is_reached[cell]));
        let max_guards =
            floor.len() as f64 * (grid.side / self.structure.scale.pace).powi(2) / FLOOR_PER_GUARD;
        let mut chosen = roster.routines.clone();
        let mut failed_picks = 0;
        let mut path = Vec::new();
        let mut picks = 0usize;
        while failed_picks < MAX_FAILED_PICKS
            && (chosen.len() as f64) < max_guards.max(3.0)
            && inquiry.has_time()
        {
            let is_sparse = coverage_map.mean(|cell| cell.watched) < target.coverage;
            if !is_sparse
                && (path.is_empty()
                    || picks.is_multiple_of(1 + self.routines.len() / CANDIDATES_PER_SKIPPED_UPDATE))
            {
                let exposed = least_exposed_path(world, grid, &coverage_map);
                if floor_parts(world, &coverage_map, exposed.as_ref()).total() >= target.difficulty {
                    break;
                }
                path = exposed.map_or(floor.clone(), |exposed| exposed.cells);
                path.sort_unstable();
            }
            // Once the path is as watched as it can be, only more coverage elsewhere can add to the difficulty.
            let cells = if is_sparse || failed_picks >= MAX_FAILED_PICKS / 2 { &floor } else { &path };
            let best = self.best_for(cells, &coverage_map, &chosen, rng);
            failed_picks = best.map_or(failed_picks + 1, |_| 0);
            picks += 1;
            if let Some(index) = best {
                coverage_map.add(self.footprint(index));
                self.is_proposed[index] = true;
                chosen.push(self.routines[index].clone());
            }
        }
        chosen.split_off(roster.routines.len())
    }

    /// The index of a candidate who would add much to how well `cells` are watched. `cells` must be sorted.
    fn best_for(
        &mut self,
        cells: &[usize],
        coverage_map: &Coverage,
        chosen: &[Routine],
        rng: &mut Rng,
    ) -> Option<usize> {
        let structure = self.structure;
        let unwatched = |cell: usize| coverage_map.cells[cell].map_or(0.0, |cell| 1.0 - cell.watched);
        // Look around the least watched of a few random cells.
        let samples = (0..4).filter_map(|_| rng.pick(cells).copied());
        let around = structure.grid.centre(samples.max_by_key(|&cell| unwatched(cell).to_bits())?);
        let has_room = |routine: &Routine| {
            let is_apart = |other: &Routine| {
                routine.stops.iter().all(|a| {
                    other.stops.iter().all(|b| a.at.distance(b.at) >= structure.paces(MIN_GUARD_SPACING))
                })
            };
            chosen.iter().all(is_apart)
        };
        let near = self.by_site.near(Rect::around(around, structure.paces(0.8 * SIGHT_RANGE)));
        let mut near = Vec::from_iter(
            near.copied().filter(|&(_, index)| !self.is_proposed[index] && has_room(&self.routines[index])),
        );
        near.sort_by_key(|&(_, index)| index);
        rng.shuffle(&mut near);
        // The candidates of loot and of whole rooms are compared first.
        near.sort_by_key(|(site, _)| matches!(site, Site::Open(_) | Site::Doorway(_)));
        // Score a candidate by what he adds. Favour loot and junctions, and kinds of guard that the level has few of.
        let score = |(site, index): (Site, usize)| {
            let watched_cells = self.footprint(index);
            let gain: f64 = watched_cells
                .iter()
                .filter(|(cell, _)| cells.binary_search(cell).is_ok())
                .map(|&(cell, share)| share * unwatched(cell).powi(2))
                .sum();
            let is_fair = spares_the_start(structure, watched_cells);
            let routine = &self.routines[index];
            let alike = chosen
                .iter()
                .filter(|other| other.role == routine.role && other.site == routine.site)
                .count() as f64
                / (chosen.len() + 2) as f64;
            let appeal = if matches!(site, Site::Loot(_)) || routine.site == "junction" { 2.0 } else { 1.0 };
            (is_fair && gain > 0.0)
                .then(|| (gain * appeal * (1.0 - alike).powi(3) * rng.between(0.7, 1.3), index))
        };
        near.into_iter()
            .take(CANDIDATES_COMPARED)
            .filter_map(score)
            .max_by_key(|(score, _)| score.to_bits())
            .map(|(_, index)| index)
    }

    fn footprint(&mut self, index: usize) -> &Footprint {
        let Self { level_with_all, structure, routines, .. } = self;
        let compute = |level: &Level| {
            let guard = SensorId::from_index(level.def().guards.len() - routines.len() + index);
            footprint(World::of(level), &structure.grid, guard)
        };
        self.footprints[index].get_or_insert_with(|| level_with_all.as_ref().map(compute).unwrap_or_default())
    }
}

/// Removes the lures from a level, since they make each guard slow to compile and do not change his footprint.
fn without_lures(mut def: LevelDef) -> LevelDef {
    def.player.noisemakers.clear();
    def.distractions.clear();
    def
}

/// Whether a guard with this `footprint` never looks at the floor around the start.
pub fn spares_the_start(structure: &Structure<'_>, footprint: &Footprint) -> bool {
    let is_far = |at: Vec2| {
        at.distance(structure.world.start()) > structure.paces(SAFE_START_RADIUS).max(structure.grid.side)
    };
    footprint.iter().all(|&(cell, _)| is_far(structure.grid.centre(cell)))
}
