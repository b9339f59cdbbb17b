//! Adds guards to a level so that it meets the [`Targets`] of a difficulty.
//!
//! Each part of the difficulty is set by its own kind of guard, and they are placed in this order:
//!
//! 1. *Timing cameras* watch a chokepoint and cannot be taken down. How long they look away, their *away time*, sets
//!    the plan's margin.
//! 2. *Blocking sentries* watch a chokepoint for ever, so that the player must take one down.
//! 3. All other guards add exposure and coverage.
//!
//! The level is then measured, and the cameras' away time is tuned. No guard is kept unless the solver gets past him.

mod chokepoints;
mod coverage;
mod crossing_guards;
mod roster;
mod routine;
mod sites;
mod structure;

use ghostrun_analyze::difficulty::{
    TIMING_WEIGHT, difficulty_of_takedowns, floor_parts, least_exposed_path, margin_for_timing, timing_part,
};
use ghostrun_analyze::grid::{Coverage, footprint};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_analyze::rating::Rating;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::rng::Rng;
use ghostrun_world::{Level, Plan};

use crate::challenge::Challenge;
use crate::targets::{MAX_TIMING, MIN_TIMING, Targets};
use chokepoints::{Crossing, chokepoints};
use coverage::{Candidates, CoverageTarget, spares_the_start};
use crossing_guards::{Sweeper, blocking_sentries, place_sweeper};
use roster::Roster;
use routine::{Role, Routine};
pub use routine::{SIGHT_RANGE, Scale};
use structure::Structure;
pub use structure::doorways;

/// About how long the player takes to get past a watched doorway. Like all times here, it is in the seconds of
/// [`Scale`].
const CROSSING_TIME: f64 = 1.2;
/// The shortest away time of any guard except a timing camera.
const MIN_AWAY_TIME: f64 = 3.5;
/// How long a timing camera looks at its chokepoint.
const CAMERA_LOOK_TIME: f64 = 1.5;
/// The longest away time of a timing camera, unless the challenge's margin needs more.
const MAX_AWAY_TIME: f64 = 90.0;
/// What the level's base period has beyond an away time, for one look and two turns.
const PERIOD_OVERHEAD: f64 = 7.0;
/// The other guards must leave at least this fraction of the margin that the timing cameras are meant to leave.
const MARGIN_FRACTION: f64 = 0.85;
/// How often more guards are proposed, to replace those whom the solver could not get past.
const PLACEMENT_ROUNDS: usize = 3;
/// The number of chokepoints that are tried for the timing cameras.
const CHOKEPOINTS_TRIED: usize = 6;
/// The most times that one level is measured while its timing cameras are tuned.
const MAX_RATINGS: usize = 3;
/// A level with more guards than this is measured only if the challenge needs that.
const MAX_GUARDS_RATED_UNASKED: usize = 60;
/// Tuning stops once the difficulty is this near to the one asked for.
const NEAR_ENOUGH: f64 = 0.05;

/// A level with its new guards.
pub struct Guarded {
    pub level: Level,
    /// A plan that beats the level, with the challenge's margin if such a plan was found.
    pub plan: Plan,
    /// `None` if the level was not measured, or if time ran out.
    pub rating: Option<Rating>,
}

/// Adds guards to `base`. `plan` must beat `base`, with the fewest take-downs that are known to be enough.
pub fn place_guards(
    base: &Level,
    plan: Plan,
    scale: Scale,
    challenge: &Challenge,
    targets: Targets,
    rng: &mut Rng,
    inquiry: &Inquiry<'_>,
) -> Guarded {
    let structure = Structure::new(base, scale);
    let already = plan.takedowns().count();
    let roster = Roster::new(base, scale, plan);
    let mut placer = GuardPlacer {
        structure: &structure,
        chokepoints: chokepoints(&structure),
        challenge,
        targets,
        rng,
        inquiry,
        roster,
        cameras: Vec::new(),
        away_time: 0.0,
    };
    placer.roster.base_period = (placer.usual_away_time() + PERIOD_OVERHEAD).ceil();
    placer.roster.forbids_takedowns = targets.takedowns + already == 0;
    placer.place_timing_cameras();
    placer.place_blocking_sentries(already);
    let timing = placer.place_coverage_guards();
    placer.tune(timing)
}

/// The state of placing guards in one level.
struct GuardPlacer<'a> {
    structure: &'a Structure<'a>,
    chokepoints: Vec<Vec<Crossing>>,
    challenge: &'a Challenge,
    targets: Targets,
    rng: &'a mut Rng,
    inquiry: &'a Inquiry<'a>,
    roster: Roster<'a>,
    /// The timing cameras. They are the first guards of the roster.
    cameras: Vec<Sweeper>,
    /// The timing cameras' present away time.
    away_time: f64,
}

impl GuardPlacer<'_> {
    /// The margin that gives this `timing` part, or the challenge's margin if that is more. It is in the level's own
    /// unit of time.
    fn margin_for(&self, timing: f64) -> f64 {
        let timing = timing.clamp(MIN_TIMING, MAX_TIMING);
        margin_for_timing(&self.roster.level, timing).max(1.05 * self.challenge.min_margin)
    }

    /// The away time that gives this `timing` part. The player may be early or late by the margin, so it counts twice.
    fn away_time_for(&self, timing: f64) -> f64 {
        (2.0 * self.margin_for(timing) / self.structure.scale.second + CROSSING_TIME)
            .min(MAX_AWAY_TIME.max(2.2 * self.challenge.min_margin / self.structure.scale.second))
    }

    /// The margin that an away time leaves. This is about the inverse of [`Self::away_time_for`].
    fn margin_left_by(&self, away_time: f64) -> f64 {
        (away_time - CROSSING_TIME).max(0.1) * self.structure.scale.second / 2.0
    }

    /// The away time of the guards other than the timing cameras. It is longer than theirs, so that they alone set the
    /// margin.
    fn usual_away_time(&self) -> f64 {
        (1.2 * self.away_time_for(self.targets.timing)).max(MIN_AWAY_TIME)
    }

    /// Adds those `groups` of guards that leave most of the margin for this `timing`. Returns whether each was added.
    fn try_add(&mut self, groups: &[Vec<Routine>], timing: f64) -> Vec<bool> {
        let margin = (MARGIN_FRACTION * self.margin_for(timing)).max(1.005 * self.challenge.min_margin);
        self.roster.try_add(groups, margin, self.inquiry)
    }

    fn camera_routines(&self, cameras: &[Sweeper], away_time: f64) -> Vec<Routine> {
        cameras
            .iter()
            .map(|camera| Routine { keeps_away_time: true, ..camera.routine(CAMERA_LOOK_TIME, away_time) })
            .collect()
    }

    /// Whether none of these guards would ever look at the player's start.
    fn spare_the_start(&self, routines: &[Routine]) -> bool {
        Level::new(self.roster.def_with(routines)).is_ok_and(|level| {
            let added = level.def().guards.len() - routines.len()..level.def().guards.len();
            added.into_iter().all(|index| {
                spares_the_start(
                    self.structure,
                    &footprint(World::of(&level), &self.structure.grid, SensorId::from_index(index)),
                )
            })
        })
    }

    /// The chokepoints with the fewest crossings first, and in random order among equals. An exit counts as one more
    /// crossing.
    fn chokepoints_in_order(&mut self) -> Vec<Vec<Crossing>> {
        let mut chokepoints = self.chokepoints.clone();
        self.rng.shuffle(&mut chokepoints);
        chokepoints.sort_by_key(|crossings| {
            crossings.len() + usize::from(crossings.iter().any(|crossing| crossing.onward.is_none()))
        });
        chokepoints
    }

    /// Puts timing cameras on the first chokepoint where that works. Their away time is generous until all other guards
    /// are placed.
    fn place_timing_cameras(&mut self) {
        self.away_time = self.away_time_for(self.targets.timing) + 2.0;
        // This draws random numbers, so moving it below the test would change the level that a seed gives.
        let chokepoints = self.chokepoints_in_order();
        if self.targets.timing < MIN_TIMING {
            return;
        }
        for chokepoint in chokepoints.into_iter().take(CHOKEPOINTS_TRIED) {
            let site = if chokepoint[0].onward.is_some() { "doorway" } else { "exit" };
            let cameras: Option<Vec<_>> = chokepoint
                .iter()
                .map(|&crossing| place_sweeper(self.structure, crossing, Role::Camera, site, self.rng))
                .collect();
            let Some(cameras) = cameras else { continue };
            let routines = self.camera_routines(&cameras, self.away_time);
            if self.spare_the_start(&routines) && self.try_add(&[routines], self.targets.timing)[0] {
                self.cameras = cameras;
                return;
            }
        }
    }

    /// Adds blocking sentries until the level needs the target number of take-downs, of which it needs some `already`.
    ///
    /// A group has a sentry for each crossing of one chokepoint, so it adds one take-down whichever crossing the player
    /// takes.
    fn place_blocking_sentries(&mut self, already: usize) {
        let required = self.challenge.required_takedowns;
        let mut chokepoints = self.chokepoints_in_order();
        self.targets.takedowns = self.targets.takedowns.max(already);
        let mut wanted = self.targets.takedowns - already;
        // A particular guard must go down in every plan only if his chokepoint has a single crossing.
        chokepoints.retain(|chokepoint| {
            wanted > 0 && required.is_none_or(|count| (count > 0) == (chokepoint.len() == 1))
        });
        // Each entry is a cost, the chokepoint's order and a group. A chokepoint's second group costs twice its first,
        // and so on, which spreads the sentries over the chokepoints.
        let mut ranked = Vec::new();
        for (order, chokepoint) in chokepoints.iter().enumerate().take(2 * wanted + 4) {
            let posts = Vec::from_iter(
                chokepoint.iter().map(|&crossing| blocking_sentries(self.structure, crossing)),
            );
            let group = |rank: usize| {
                posts.iter().map(|sentries| sentries.get(rank).cloned()).collect::<Option<Vec<_>>>()
            };
            ranked.extend((0..).map_while(|rank| Some((chokepoint.len() * (rank + 1), order, group(rank)?))));
        }
        ranked.sort_by_key(|&(cost, order, _)| (cost, order));
        let mut groups = ranked.into_iter().map(|(_, _, group)| group);
        for _ in 0..PLACEMENT_ROUNDS {
            let batch =
                Vec::from_iter(groups.by_ref().filter(|group| self.spare_the_start(group)).take(wanted));
            wanted -=
                self.try_add(&batch, self.targets.timing).into_iter().filter(|&is_added| is_added).count();
        }
        self.targets.takedowns -= wanted;
    }

    /// The coverage of the floor by the present guards, and the difficulty that exposure and coverage add up to. `None`
    /// if time ran out.
    fn measure_coverage(&self) -> Option<(Coverage, f64)> {
        let world = World::of(&self.roster.level);
        let grid = &self.structure.grid;
        let measured = Coverage::measure(world, grid, &self.structure.is_reached, self.inquiry)?;
        let parts = floor_parts(world, &measured, least_exposed_path(world, grid, &measured).as_ref());
        Some((measured, parts.total()))
    }

    /// Adds guards until exposure and coverage reach their targets. Returns the timing part that would then make up the
    /// difficulty.
    fn place_coverage_guards(&mut self) -> f64 {
        let Targets { difficulty, timing, takedowns, coverage } = self.targets;
        let timing = timing.min(timing_part(&self.roster.level, self.challenge.min_margin));
        let of_takedowns = difficulty_of_takedowns(takedowns);
        let target =
            CoverageTarget { coverage, difficulty: difficulty - of_takedowns - TIMING_WEIGHT * timing };
        let away_time = self.usual_away_time();
        let mut candidates = Candidates::new(self.structure, &self.roster, away_time, self.rng, self.inquiry);
        for round in 0.. {
            let Some((measured, floor_difficulty)) = self.measure_coverage() else { break };
            let is_done =
                round == PLACEMENT_ROUNDS || round > 0 && floor_difficulty > target.difficulty - 0.015;
            let routines = if is_done {
                Vec::new()
            } else {
                candidates.propose(&self.roster, measured, target, self.rng, self.inquiry)
            };
            if routines.is_empty() {
                return (difficulty - of_takedowns - floor_difficulty) / TIMING_WEIGHT;
            }
            self.try_add(&Vec::from_iter(routines.into_iter().map(|routine| vec![routine])), timing);
        }
        timing
    }

    /// Changes the timing cameras' away time, and returns whether it did. If the solver finds no plan at the new value,
    /// it tries values nearer to the present one.
    fn set_away_time(&mut self, away_time: f64) -> bool {
        let min_margin = (0.5 * self.margin_for(MAX_TIMING)).max(1.005 * self.challenge.min_margin);
        let steps =
            [1.0, 0.7, 0.35].map(|share| self.away_time + share * (away_time.max(0.3) - self.away_time));
        steps.into_iter().any(|away_time| {
            let routines = [
                self.camera_routines(&self.cameras, away_time),
                self.roster.routines[self.cameras.len()..].to_vec(),
            ]
            .concat();
            let margin = min_margin.max(0.25 * self.margin_left_by(away_time));
            let is_set = !self.cameras.is_empty() && self.roster.try_replace(routines, margin, self.inquiry);
            if is_set {
                self.away_time = away_time;
            }
            is_set
        })
    }

    /// Sets the timing cameras for `timing`, and then corrects them by measuring the level. Returns the version that
    /// came nearest to the difficulty.
    fn tune(mut self, timing: f64) -> Guarded {
        self.set_away_time(self.away_time_for(timing));
        let error = |version: &Guarded| {
            self.challenge.difficulty_error(version.rating.as_ref().map(|rating| rating.parts.total()))
        };
        let mut tried = Vec::new();
        let near_enough = NEAR_ENOUGH.min(self.challenge.precision);
        for _ in 0..MAX_RATINGS {
            let Roster { level, plan, .. } = &self.roster;
            let expected = self.margin_left_by(self.away_time);
            let is_wanted =
                self.challenge.needs_a_rating() || level.def().guards.len() <= MAX_GUARDS_RATED_UNASKED;
            let rating = is_wanted.then(|| Rating::of(level, plan, expected, self.inquiry)).flatten();
            let measured = rating.as_ref().map(|rating| (rating.parts, rating.margin));
            tried.push(Guarded { level: self.roster.level.clone(), plan: self.roster.plan.clone(), rating });
            let Some((parts, margin)) = measured else { break };
            let needs_tuning = margin.is_finite() && error(&tried[tried.len() - 1]) > near_enough;
            if !needs_tuning {
                break;
            }
            // Put the whole of the error into the timing part, and move the away time by twice the change in margin.
            let wanted = (parts.timing + (self.targets.difficulty - parts.total()) / TIMING_WEIGHT)
                .clamp(MIN_TIMING, MAX_TIMING);
            let away_time =
                self.away_time + 2.0 * (self.margin_for(wanted) - margin) / self.structure.scale.second;
            if TIMING_WEIGHT * (wanted - parts.timing).abs() < 0.015
                || tried.len() == MAX_RATINGS
                || !self.set_away_time(away_time)
            {
                break;
            }
        }
        let best = (0..tried.len()).min_by_key(|&index| error(&tried[index]).to_bits());
        tried.swap_remove(best.unwrap_or(0))
    }
}
