//! Guards for a level, to a recipe.
//!
//! Each part of the difficulty has its own lever. Sentries who bar a cut give take-downs. Cameras on a cut, who
//! cannot be taken down, give the margin by how long they look away. The other guards give exposure and coverage.
//! No guard is kept unless the solver gets past him.

mod beat;
mod cover;
mod cuts;
mod gates;
mod posts;
mod staff;
mod survey;

use ghostrun_analyze::difficulty::{Parts, least_exposed};
use ghostrun_analyze::ground::{Watch, footprint};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_analyze::rating::Rating;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::rng::Rng;
use ghostrun_world::{Level, Plan};

use crate::challenge::Challenge;
use crate::recipe::{LEAST_TIMING, MOST_TIMING, Recipe};
use beat::{Beat, Role};
pub use beat::{SIGHT, Scale};
use cover::{Candidates, Target, spares_the_start};
use cuts::{Crossing, cuts};
use gates::{Lookout, barring, lookout};
use staff::Staff;
use survey::Survey;
pub use survey::doorways;

/// In seconds: about what it takes to get past a lookout, and the least that any but a gate's looks away.
const CROSSING: f64 = 1.2;
const LEAST_GAP: f64 = 3.5;
const SHORTEST_LOOK: f64 = 1.5;
const LONGEST_GAP: f64 = 90.0;
/// What a bar of the level's rhythm has beyond a gap, for a look and two turns.
const REST_OF_A_BAR: f64 = 7.0;
/// Of the margin that the gates are to leave, the other guards leave at least this share.
const SHARE_OF_THE_MARGIN: f64 = 0.85;
const ROUNDS_OF_HIRING: usize = 3;
const MOST_RATINGS: usize = 3;
const MOST_GUARDS_RATED_UNASKED: usize = 60;
/// The gates are left as they are once the difficulty is this near.
const NEAR_ENOUGH: f64 = 0.05;

/// A level with guards, a plan that beats it with the challenge's margin if one was found, and its rating if there was time.
pub struct Guarded {
    pub level: Level,
    pub plan: Plan,
    pub rating: Option<Rating>,
}

/// `plan` beats `base`, with as few take-downs as are known to do.
pub fn guard(
    base: &Level,
    plan: Plan,
    scale: Scale,
    (challenge, recipe): (&Challenge, Recipe),
    rng: &mut Rng,
    inquiry: &Inquiry<'_>,
) -> Guarded {
    let survey = Survey::new(base, scale);
    let already = plan.takedowns().count();
    let staff = Staff::new(base, scale, plan);
    let mut captain = Captain {
        survey: &survey,
        cuts: cuts(&survey),
        challenge,
        recipe,
        rng,
        inquiry,
        staff,
        gates: Vec::new(),
        gap: 0.0,
    };
    captain.staff.bar = (captain.usual_gap() + REST_OF_A_BAR).ceil();
    captain.staff.is_ghostly = recipe.takedowns + already == 0;
    captain.post_gates();
    captain.bar_the_way(already);
    let timing = captain.fill();
    captain.tune(timing)
}

struct Captain<'a> {
    survey: &'a Survey<'a>,
    cuts: Vec<Vec<Crossing>>,
    challenge: &'a Challenge,
    recipe: Recipe,
    rng: &'a mut Rng,
    inquiry: &'a Inquiry<'a>,
    staff: Staff<'a>,
    /// They are the first of the staff, and look away for `gap` seconds.
    gates: Vec<Lookout>,
    gap: f64,
}

impl Captain<'_> {
    /// In the level's own unit of time.
    fn margin_for(&self, timing: f64) -> f64 {
        let timing = timing.clamp(LEAST_TIMING, MOST_TIMING);
        margin_for_timing(&self.staff.level, timing).max(1.05 * self.challenge.min_margin)
    }

    fn gap_for(&self, timing: f64) -> f64 {
        (2.0 * self.margin_for(timing) / self.survey.scale.second + CROSSING)
            .min(LONGEST_GAP.max(2.2 * self.challenge.min_margin / self.survey.scale.second))
    }

    /// About the inverse of `gap_for`.
    fn margin_left_by(&self, gap: f64) -> f64 {
        (gap - CROSSING).max(0.1) * self.survey.scale.second / 2.0
    }

    /// That of any guard but a gate.
    fn usual_gap(&self) -> f64 {
        (1.2 * self.gap_for(self.recipe.timing)).max(LEAST_GAP)
    }

    fn hire(&mut self, squads: &[Vec<Beat>], timing: f64) -> Vec<bool> {
        let margin = (SHARE_OF_THE_MARGIN * self.margin_for(timing)).max(1.005 * self.challenge.min_margin);
        self.staff.hire(squads, margin, self.inquiry)
    }

    fn gate_beats(&self, gates: &[Lookout], gap: f64) -> Vec<Beat> {
        gates.iter().map(|it| Beat { keeps_his_gap: true, ..it.beat(SHORTEST_LOOK, gap) }).collect()
    }

    fn spare_the_start(&self, beats: &[Beat]) -> bool {
        Level::new(self.staff.def_with(beats)).is_ok_and(|level| {
            let added = level.def().guards.len() - beats.len()..level.def().guards.len();
            added.into_iter().all(|it| {
                spares_the_start(
                    self.survey,
                    &footprint(World::of(&level), &self.survey.grid, SensorId::from_index(it)),
                )
            })
        })
    }

    /// The smallest first, and the exits only if nothing else will do.
    fn cuts_in_order(&mut self) -> Vec<Vec<Crossing>> {
        let mut cuts = self.cuts.clone();
        self.rng.shuffle(&mut cuts);
        cuts.sort_by_key(|it| it.len() + usize::from(it.iter().any(|it| it.onward.is_none())));
        cuts
    }

    /// Their gap is generous until all the other guards are in.
    fn post_gates(&mut self) {
        self.gap = self.gap_for(self.recipe.timing) + 2.0;
        for cut in self
            .cuts_in_order()
            .into_iter()
            .take(6)
            .filter(|_| self.recipe.timing >= LEAST_TIMING)
            .collect::<Vec<_>>()
        {
            let site = if cut[0].onward.is_some() { "doorway" } else { "exit" };
            let gates: Option<Vec<_>> =
                cut.iter().map(|&it| lookout(self.survey, it, Role::Camera, site, self.rng)).collect();
            let Some(gates) = gates else { continue };
            let beats = self.gate_beats(&gates, self.gap);
            if self.spare_the_start(&beats) && self.hire(&[beats], self.recipe.timing)[0] {
                self.gates = gates;
                return;
            }
        }
    }

    /// Each squad adds one take-down to those that the level needs `already`: it has a sentry for each crossing of a cut.
    fn bar_the_way(&mut self, already: usize) {
        let (required, mut cuts) = (self.challenge.required_takedowns, self.cuts_in_order());
        self.recipe.takedowns = self.recipe.takedowns.max(already);
        let mut wanted = self.recipe.takedowns - already;
        // Only one who bars the only way is required.
        cuts.retain(|cut| wanted > 0 && required.is_none_or(|it| (it > 0) == (cut.len() == 1)));
        let mut ranks = Vec::new();
        for (order, cut) in cuts.iter().enumerate().take(2 * wanted + 4) {
            let posts = Vec::from_iter(cut.iter().map(|&it| barring(self.survey, it)));
            let squad =
                |rank: usize| posts.iter().map(|it| it.get(rank).cloned()).collect::<Option<Vec<_>>>();
            ranks.extend((0..).map_while(|rank| Some((cut.len() * (rank + 1), order, squad(rank)?))));
        }
        ranks.sort_by_key(|it| (it.0, it.1));
        let mut squads = ranks.into_iter().map(|it| it.2);
        for _ in 0..ROUNDS_OF_HIRING {
            let fair = Vec::from_iter(squads.by_ref().filter(|it| self.spare_the_start(it)).take(wanted));
            wanted -= self.hire(&fair, self.recipe.timing).into_iter().filter(|&it| it).count();
        }
        self.recipe.takedowns -= wanted;
    }

    /// What all but timing come to, as far as a map can tell.
    fn watch(&self) -> Option<(Coverage, f64)> {
        let (world, grid) = (World::of(&self.staff.level), &self.survey.grid);
        let watch = Coverage::measure(world, grid, &self.survey.is_reached, self.inquiry)?;
        let ground = floor_parts(world, &watch, least_exposed_path(world, grid, &watch).as_ref());
        Some((watch, ground.total()))
    }

    /// Returns the timing that would make up the difficulty.
    fn fill(&mut self) -> f64 {
        let Recipe { difficulty, timing, takedowns, coverage } = self.recipe;
        let timing = timing.min(timing_part(&self.staff.level, self.challenge.min_margin));
        let of_takedowns = difficulty_of_takedowns(takedowns);
        let target = Target { coverage, difficulty: difficulty - of_takedowns - TIMING_WEIGHT * timing };
        let gap = self.usual_gap();
        let mut candidates = Candidates::new(self.survey, &self.staff, gap, self.rng, self.inquiry);
        for round in 0.. {
            let Some((watch, ground)) = self.watch() else { break };
            let is_done = round == ROUNDS_OF_HIRING || round > 0 && ground > target.difficulty - 0.015;
            let beats = if is_done {
                Vec::new()
            } else {
                candidates.propose(&self.staff, watch, target, self.rng, self.inquiry)
            };
            if beats.is_empty() {
                return (difficulty - of_takedowns - ground) / TIMING_WEIGHT;
            }
            self.hire(&Vec::from_iter(beats.into_iter().map(|it| vec![it])), timing);
        }
        timing
    }

    /// Goes only part of the way if no plan is found that far.
    fn set_gap(&mut self, gap: f64) -> bool {
        let least = (0.5 * self.margin_for(MOST_TIMING)).max(1.005 * self.challenge.min_margin);
        let steps = [1.0, 0.7, 0.35].map(|share| self.gap + share * (gap.max(0.3) - self.gap));
        steps.into_iter().any(|gap| {
            let beats =
                [self.gate_beats(&self.gates, gap), self.staff.beats[self.gates.len()..].to_vec()].concat();
            let margin = least.max(0.25 * self.margin_left_by(gap));
            let is_set = !self.gates.is_empty() && self.staff.try_out(beats, margin, self.inquiry);
            self.gap = if is_set { gap } else { self.gap };
            is_set
        })
    }

    /// Sets the gates for `timing`, and then by what the level is measured at.
    fn tune(mut self, timing: f64) -> Guarded {
        self.set_gap(self.gap_for(timing));
        let error = |it: &Guarded| self.challenge.error(it.rating.as_ref().map(|it| it.parts.total()));
        let (mut tried, near_enough) = (Vec::new(), NEAR_ENOUGH.min(self.challenge.precision));
        for _ in 0..MOST_RATINGS {
            let (Staff { level, plan, .. }, expected) = (&self.staff, self.margin_left_by(self.gap));
            let is_wanted =
                self.challenge.needs_a_rating() || level.def().guards.len() <= MOST_GUARDS_RATED_UNASKED;
            let rating = is_wanted.then(|| Rating::of(level, plan, expected, self.inquiry)).flatten();
            let measured = rating.as_ref().map(|it| (it.parts, it.margin));
            tried.push(Guarded { level: self.staff.level.clone(), plan: self.staff.plan.clone(), rating });
            let Some((parts, margin)) =
                measured.filter(|it| it.1.is_finite() && error(&tried[tried.len() - 1]) > near_enough)
            else {
                break;
            };
            let wanted = (parts.timing + (self.recipe.difficulty - parts.total()) / TIMING_WEIGHT)
                .clamp(LEAST_TIMING, MOST_TIMING);
            let gap = self.gap + 2.0 * (self.margin_for(wanted) - margin) / self.survey.scale.second;
            if TIMING_WEIGHT * (wanted - parts.timing).abs() < 0.015
                || tried.len() == MOST_RATINGS
                || !self.set_gap(gap)
            {
                break;
            }
        }
        let best = (0..tried.len()).min_by_key(|&it| error(&tried[it]).to_bits());
        tried.swap_remove(best.unwrap_or(0))
    }
}
