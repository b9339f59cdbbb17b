//! Choosing guards by the ground that they watch, on a map that needs no search.

use ghostrun_analyze::difficulty::{Parts, least_exposed};
use ghostrun_analyze::ground::{Footprint, Watch, footprint};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_world::geometry::{BoxTree, Rect, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::rng::Rng;
use ghostrun_world::{Level, LevelDef};

use super::beat::{Beat, SIGHT};
use super::posts::{Site, beats_at, sites};
use super::staff::Staff;
use super::survey::Survey;

/// In paces: how near to the start nobody looks, and how near two posts may be.
const SAFE_START: f64 = 1.5;
const PERSONAL_SPACE: f64 = 2.0;
/// Sites that are compared for each guard.
const COMPARED: usize = 6;
const MOST_FRUITLESS_PICKS: usize = 12;
/// The least exposed way is found again after a guard for each this many sites.
const SITES_FOR_EACH_PICK: usize = 150;
/// A level has at most one guard for this many square paces of floor.
const FLOOR_FOR_A_GUARD: f64 = 22.0;

/// Guards who could be posted, with what each would watch.
pub struct Candidates<'a> {
    survey: &'a Survey<'a>,
    /// Every one, as guards of a level that is never solved.
    all: Option<Level>,
    beats: Vec<Beat>,
    by_site: BoxTree<(Site, usize)>,
    footprints: Vec<Option<Footprint>>,
    is_spent: Vec<bool>,
}

/// How much of the ground is to be watched.
#[derive(Clone, Copy)]
pub struct Target {
    pub coverage: f64,
    /// What exposure and coverage together are to add to the difficulty.
    pub difficulty: f64,
}

impl<'a> Candidates<'a> {
    pub fn new(
        survey: &'a Survey<'a>,
        staff: &Staff<'_>,
        gap: f64,
        rng: &mut Rng,
        inquiry: &Inquiry<'_>,
    ) -> Self {
        let sites = sites(survey).into_iter().take_while(|_| inquiry.has_time());
        let mut found = Vec::from_iter(
            sites.flat_map(|site| beats_at(survey, site, gap, rng).into_iter().map(move |it| (site, it))),
        );
        rng.shuffle(&mut found);
        found.truncate(ghostrun_world::limits::GUARDS / 2);
        let by_site = BoxTree::new(
            found.iter().enumerate().map(|(index, it)| (Rect::around(it.0.at(), 0.0), (it.0, index))),
        );
        let beats = Vec::from_iter(found.into_iter().map(|it| it.1));
        let all = Level::new(sight_only(staff.def_with(&beats))).ok();
        Self {
            survey,
            all,
            by_site,
            footprints: vec![None; beats.len()],
            is_spent: vec![false; beats.len()],
            beats,
        }
    }

    /// Proposes guards until `watch`, with theirs added, meets the `target`. None is proposed twice.
    pub fn propose(
        &mut self,
        staff: &Staff<'_>,
        mut watch: Coverage,
        target: Target,
        rng: &mut Rng,
        inquiry: &Inquiry<'_>,
    ) -> Vec<Beat> {
        let Survey { world, grid, is_reached, .. } = self.survey;
        let floor = Vec::from_iter((0..grid.len()).filter(|&it| is_reached[it]));
        let most = floor.len() as f64 * (grid.side / self.survey.scale.pace).powi(2) / FLOOR_FOR_A_GUARD;
        let (mut chosen, mut fruitless, mut way, mut picks) = (staff.beats.clone(), 0, Vec::new(), 0usize);
        while fruitless < MOST_FRUITLESS_PICKS && (chosen.len() as f64) < most.max(3.0) && inquiry.has_time()
        {
            let is_sparse = watch.mean(|it| it.watched) < target.coverage;
            if !is_sparse
                && (way.is_empty() || picks.is_multiple_of(1 + self.beats.len() / SITES_FOR_EACH_PICK))
            {
                let exposed = least_exposed_path(world, grid, &watch);
                if floor_parts(world, &watch, exposed.as_ref()).total() >= target.difficulty {
                    break;
                }
                way = exposed.map_or(floor.clone(), |it| it.cells);
                way.sort_unstable();
            }
            // Once the way is as watched as it can be, only more coverage can add anything.
            let cells = if is_sparse || fruitless >= MOST_FRUITLESS_PICKS / 2 { &floor } else { &way };
            let best = self.best_for(cells, &watch, &chosen, rng);
            (fruitless, picks) = (best.map_or(fruitless + 1, |_| 0), picks + 1);
            if let Some(index) = best {
                watch.add(self.footprint(index));
                self.is_spent[index] = true;
                chosen.push(self.beats[index].clone());
            }
        }
        chosen.split_off(staff.beats.len())
    }

    /// Of a few near to one of `cells`, which are in order, the one who would add the most to how much those are watched.
    fn best_for(&mut self, cells: &[usize], watch: &Watch, chosen: &[Beat], rng: &mut Rng) -> Option<usize> {
        let (survey, unwatched) =
            (self.survey, |cell: usize| watch.spots[cell].map_or(0.0, |it| 1.0 - it.watched));
        let some = (0..4).filter_map(|_| rng.pick(cells).copied());
        let around = survey.grid.centre(some.max_by_key(|&it| unwatched(it).to_bits())?);
        let has_room = |beat: &Beat| {
            let is_apart = |other: &Beat| {
                beat.halts
                    .iter()
                    .all(|a| other.halts.iter().all(|b| a.at.distance(b.at) >= survey.paces(PERSONAL_SPACE)))
            };
            chosen.iter().all(is_apart)
        };
        let near = self.by_site.near(Rect::around(around, survey.paces(0.8 * SIGHT)));
        let mut near =
            Vec::from_iter(near.copied().filter(|it| !self.is_spent[it.1] && has_room(&self.beats[it.1])));
        near.sort_by_key(|it| it.1);
        rng.shuffle(&mut near);
        near.sort_by_key(|it| matches!(it.0, Site::Open(_) | Site::Doorway(_)));
        let worth = |(site, index): (Site, usize)| {
            let print = self.footprint(index);
            let gain: f64 = print
                .iter()
                .filter(|it| cells.binary_search(&it.0).is_ok())
                .map(|&(cell, share)| share * unwatched(cell).powi(2))
                .sum();
            let (is_fair, beat) = (spares_the_start(survey, print), &self.beats[index]);
            let alike = chosen.iter().filter(|it| it.role == beat.role && it.site == beat.site).count()
                as f64
                / (chosen.len() + 2) as f64;
            let appeal = if matches!(site, Site::Loot(_)) || beat.site == "junction" { 2.0 } else { 1.0 };
            (is_fair && gain > 0.0)
                .then(|| (gain * appeal * (1.0 - alike).powi(3) * rng.between(0.7, 1.3), index))
        };
        near.into_iter().take(COMPARED).filter_map(worth).max_by_key(|it| it.0.to_bits()).map(|it| it.1)
    }

    fn footprint(&mut self, index: usize) -> &Footprint {
        let Self { all, survey, beats, .. } = self;
        let print = |all: &Level| {
            footprint(
                World::of(&all),
                &survey.grid,
                SensorId::from_index(all.def().guards.len() - beats.len() + index),
            )
        };
        self.footprints[index].get_or_insert_with(|| all.as_ref().map(print).unwrap_or_default())
    }
}

/// Without what would make each guard costly to prepare.
fn sight_only(mut def: LevelDef) -> LevelDef {
    def.player.noisemakers.clear();
    def.distractions.clear();
    def
}

pub fn spares_the_start(survey: &Survey<'_>, footprint: &Footprint) -> bool {
    let is_far =
        |at: Vec2| at.distance(survey.world.start()) > survey.paces(SAFE_START).max(survey.grid.side);
    footprint.iter().all(|it| is_far(survey.grid.centre(it.0)))
}
