//! The claim that a place is a safe checkpoint: it is never seen, and the level can be beaten from there at whatever
//! moment of the patrols the player spawns.
//!
//! A time limit counts from the moment of spawning. Since the place is never seen, the player can wait there for a
//! better moment. Plans are looked for in a *harder level*, whose patrols repeat exactly and whose every plan also
//! works in the real level. Only a proof about the real level can fail the claim.

use ghostrun_solve::{Objective, Options};
use ghostrun_world::format::spare_guard;
use ghostrun_world::geometry::{Polygon, Segment, Span};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::{Assumptions, World};
use ghostrun_world::patrol::common_period;
use ghostrun_world::text::{listed, number, point};
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::{ConeShape, Level, LevelDef, Plan, Point, verify};

use super::claim::{Claim, Finding};
use crate::edits::{edited, make_unbeatable};
use crate::every_draw::EveryDraw;
use crate::grid::never_sees;
use crate::hairline::hairline_clearance;
use crate::inquiry::{Answer, Inquiry};
use crate::timing::{PlanEffects, is_always_in_reach, reason_for_timing};

/// The work, in slices, for a question whose failure would settle nothing.
const WORK_FOR_A_TRIAL: f64 = 500.0;
/// The number of each guard's laps that are searched for a sighting of the checkpoint.
const LAPS_SEARCHED: f64 = 1_000.0;
/// An interval of spawn times that is shorter than this share of the time limit is not divided further.
const MIN_INTERVAL_SHARE: f64 = 1e-3;
/// Where no plan is found, later spawn times are tried for a proof that there is none. They come closer and closer to
/// the first failure: their distance from it is halved this many times.
const HALVINGS: u32 = 8;
/// The number of spawn times that are tried for each of those halvings.
const PROBES_PER_HALVING: u32 = 6;
/// A plan that must tolerate a slightly early or late start may use only this share of each reach.
const REACH_SHARE: f64 = 0.999;

pub struct Checkpoint {
    pub at: Point,
}

impl Claim for Checkpoint {
    fn test(&self, level: &Level, work: f64, inquiry: &Inquiry<'_>) -> Finding {
        let result = self.starting_here(level).and_then(|level| {
            check_start_is_unseen(World::of(&level))?;
            SpawnCheck::new(&level, None, work, inquiry).and_then(|check| check.run()).map_err(|finding| {
                Finding { message: format!("the player is never seen, but {}", finding.message), ..finding }
            })
        });
        let finding = match result {
            Ok(()) => Finding::passed("the player is never seen, and has a plan whenever he appears"),
            Err(finding) => finding,
        };
        Finding { message: format!("at {}, {}", point(self.at), finding.message), ..finding }
    }

    fn holds_for_every_draw(&self, level: &Level, every_draw: &EveryDraw<'_>, inquiry: &Inquiry<'_>) -> bool {
        let at = self.at.into();
        let is_in_cover =
            VisibilityQuery::exact(World::of(level)).out_of_cover(Segment::point(at)).is_empty();
        let is_hidden = is_in_cover || !every_draw.may_see(&Polygon::new(vec![at]), inquiry);
        let check_spawns =
            |level: Level| SpawnCheck::new(&level, Some(every_draw), WORK_FOR_A_TRIAL, inquiry)?.run();
        is_hidden && self.starting_here(level).and_then(check_spawns).is_ok()
    }
}

impl Checkpoint {
    /// `level` with the player's start moved to the checkpoint.
    fn starting_here(&self, level: &Level) -> Result<Level, Finding> {
        edited(level, |def| def.player.start = self.at)
            .map_err(|_| Finding::failed("the player is outside the bounds, or has no room to stand"))
    }
}

/// Succeeds if the player can stand at the start for ever, and changes nothing by standing there.
fn check_start_is_unseen(world: &World) -> Result<(), Finding> {
    let mut visibility = VisibilityQuery::exact(world);
    let start = world.start();
    let is_in_cover = visibility.out_of_cover(Segment::point(start)).is_empty();
    let mut nearby = Vec::from_iter(visibility.guards_near(Segment::point(start)).filter(|_| !is_in_cover));
    nearby.sort_unstable();
    let (mut sightings, mut undecided) = (Vec::new(), Vec::new());
    for guard in nearby {
        visibility.work = 0;
        if never_sees(&mut visibility, guard, start) == Ok(true) {
            continue;
        }
        let (name, timeline) = (world.sensors().describe(guard), &world.sensor(guard).timeline);
        let time = Span::new(0.0, timeline.prefix_end() + LAPS_SEARCHED * timeline.period());
        match visibility.first_sighting(guard, Track::still(start, time)) {
            Ok(Some(seen)) => sightings.push(format!("{name} sees the player at {} s", number(seen.from))),
            _ => undecided.push(name),
        }
    }
    if !sightings.is_empty() {
        Err(Finding::seen(sightings, undecided))
    } else if !undecided.is_empty() {
        let guards = listed(undecided);
        Err(Finding::undecided(format!("{guards}, whose facing never repeats, may come to see the player")))
    } else if world.terrain().triggers().contains(start, world.epsilon()) {
        Err(Finding::undecided("the player is never seen, but sets off a trigger by appearing"))
    } else {
        Ok(())
    }
}

/// An edit that makes the facing of `guard` irrelevant, as long as he is not lured. Each cone becomes a disc around
/// its pivot. The guard has no back to be struck from, and cannot be counted on to start a fight.
fn face_every_way(def: &mut LevelDef, world: &World, guard: SensorId) {
    let sensor = world.sensor(guard);
    if !sensor.senses().all(|sense| sense.cone.is_round()) {
        make_unbeatable(def, guard);
    }
    let guard = &mut def.guards[guard.index()];
    guard.fov = 360.0;
    guard.cone = ConeShape::Sector;
    for (cone, sense) in guard.cones.iter_mut().zip(&sensor.extras) {
        (cone.fov, cone.range, cone.cone, cone.polygon) =
            (Some(360.0), Some(sense.cone.range), ConeShape::Sector, None);
    }
    if def.rules.takedown_arc.is_some() {
        guard.takedown_radius = Some(0.0);
    }
}

/// Tests that a player who spawns at the start has a plan, whenever that is.
struct SpawnCheck<'a> {
    /// The real level, with its start at the checkpoint.
    level: &'a Level,
    /// `level` with every guard whose facing drifts made to see all round. If `every_draw` is given, the random guards
    /// are also sent away.
    harder: Level,
    /// Given if each plan must work with every draw of the random patrols.
    every_draw: Option<&'a EveryDraw<'a>>,
    /// Whether plans with a lure are refused. They are if a guard whose facing drifts can be lured, because the time
    /// that he takes to turn to the lure differs from lap to lap.
    forbids_lures: bool,
    /// The work, in slices, for a question that settles the claim.
    work: f64,
    inquiry: &'a Inquiry<'a>,
}

impl<'a> SpawnCheck<'a> {
    fn new(
        level: &'a Level,
        every_draw: Option<&'a EveryDraw<'a>>,
        work: f64,
        inquiry: &'a Inquiry<'a>,
    ) -> Result<Self, Finding> {
        let world = World::of(level);
        let drifting: Vec<_> =
            world.sensors().guard_ids().filter(|&guard| world.sensor(guard).timeline.drifts()).collect();
        let harder = edited(level, |def| {
            drifting.iter().for_each(|&guard| face_every_way(def, world, guard));
            if let Some(every_draw) = every_draw {
                every_draw.send_away(def);
            }
        });
        let forbids_lures = drifting.iter().any(|&guard| world.may_be_lured(guard));
        Ok(Self {
            level,
            harder: harder.map_err(Finding::undecided)?,
            every_draw,
            forbids_lures,
            work,
            inquiry,
        })
    }

    /// Succeeds if every spawn time is proved to have a plan.
    fn run(&self) -> Result<(), Finding> {
        let sensors = World::of(&self.harder).sensors();
        let periods: Vec<_> = sensors.iter().map(|sensor| sensor.timeline.period()).collect();
        if let Some(limit) = self.level.def().rules.time_limit {
            return self.run_with_time_limit(limit, &periods);
        }
        // Once their prefixes are over the guards repeat, so a player can wait for the start of any one plan.
        let prefixes_end = sensors.prefixes_end();
        let has_a_plan = match common_period(&periods) {
            Some(_) => self.find_plan_from(prefixes_end, None, self.work).is_some(),
            None => self.has_a_tolerant_plan(prefixes_end),
        };
        if has_a_plan { Ok(()) } else { Err(self.refute_one_of([prefixes_end], self.work)) }
    }

    /// Whether a plan that starts just after `prefixes_end` also works if it starts slightly early or late.
    ///
    /// Guards with no common period never repeat exactly, but again and again they come as near as one likes to any
    /// state that they have been in since their prefixes ended. So a player can wait for the start of such a plan.
    fn has_a_tolerant_plan(&self, prefixes_end: f64) -> bool {
        let mut def = self.harder.def().clone();
        let own_radii = def.guards.iter_mut().filter_map(|guard| guard.takedown_radius.as_mut());
        let weapon_ranges = def.player.weapons.iter_mut().map(|weapon| &mut weapon.range);
        let rule_reaches = std::iter::once(&mut def.rules.takedown_radius).chain(&mut def.rules.takedown_arc);
        for reach in own_radii.chain(weapon_ranges).chain(rule_reaches) {
            *reach *= REACH_SHARE;
        }
        let margin = (1.0 - REACH_SHARE) * hairline_clearance(self.level) / def.player.speed;
        let assumptions = Assumptions { margin, head_start: prefixes_end + margin, clearance: 0.0 };
        let Ok(with_margin) = assumptions.compile(def) else { return false };
        let Some(plan) = self.find_plan(&with_margin, Options::default(), self.work) else { return false };
        [0.9, 1.1].into_iter().all(|share| {
            let shifted = starting_at(&self.harder, prefixes_end + share * margin, None);
            shifted.is_some_and(|level| verify(&level, &plan).is_ok())
        })
    }

    /// Covers the spawn times with plans, from time 0 to the end of one common period.
    ///
    /// A plan that sets out at time t and beats the limit by w seconds serves every player who spawns up to w seconds
    /// before t, since that player can wait. The wait that is asked for doubles after a success and halves after a
    /// miss.
    fn run_with_time_limit(&self, limit: f64, periods: &[f64]) -> Result<(), Finding> {
        if self.find_plan_from(0.0, Some(limit), self.work).is_none() {
            return Err(self.refute_one_of([0.0], self.work));
        }
        self.inquiry.calibrate();
        if self.has_a_plan_without_timing() {
            return Ok(());
        }
        let period = common_period(periods);
        // With no common period the spawn times cannot all be covered, but one with no plan may still turn up.
        let longest_period = periods.iter().copied().fold(0.0, f64::max);
        let end = World::of(&self.harder).sensors().prefixes_end() + period.unwrap_or(10.0 * longest_period);
        let mut covered_until = 0.0;
        let mut wait = limit / 2.0;
        while covered_until < end {
            let plan = self.find_plan_from(covered_until + wait, Some(limit - wait), WORK_FOR_A_TRIAL);
            match plan {
                Some(plan) if wait > 0.0 => {
                    covered_until += wait;
                    wait = (2.0 * wait).min(limit - plan.duration()).max(wait);
                }
                _ if wait > MIN_INTERVAL_SHARE * limit && self.inquiry.has_time() => wait /= 2.0,
                _ => {
                    // The first spawn time that fails usually does so by too little to prove, so try later ones too.
                    let span = (end - covered_until).max(limit);
                    let share = |probe| 0.5f64.powf(f64::from(probe) / f64::from(PROBES_PER_HALVING));
                    let later =
                        (0..HALVINGS * PROBES_PER_HALVING).map(|probe| covered_until + span * share(probe));
                    let spawn_times = std::iter::once(covered_until + wait).chain(later);
                    return Err(self.refute_one_of(spawn_times, WORK_FOR_A_TRIAL));
                }
            }
        }
        match period {
            Some(_) => Ok(()),
            None => Err(Finding::undecided(format!(
                "there is a plan up to {} s, but the patrols have no common period, so not every moment was tried",
                number(covered_until)
            ))),
        }
    }

    /// Whether a plan stays in areas that are never seen and needs no other timing, so that it works at any time.
    fn has_a_plan_without_timing(&self) -> bool {
        let world = World::of(&self.harder);
        let spare_moving_guards = |def: &mut LevelDef| {
            for (id, guard) in world.sensors().guard_ids().zip(&mut def.guards) {
                if !is_always_in_reach(world, id) {
                    spare_guard(guard);
                }
            }
        };
        edited(&self.harder, spare_moving_guards).is_ok_and(|level| {
            let plan =
                self.find_plan(&level, Options::default().with_min_margin(f64::INFINITY), WORK_FOR_A_TRIAL);
            plan.is_some_and(|plan| reason_for_timing(&level, &plan).is_none())
        })
    }

    /// Looks for a plan of the harder level that sets out at `start_time` and takes no longer than `time_limit`.
    fn find_plan_from(&self, start_time: f64, time_limit: Option<f64>, work: f64) -> Option<Plan> {
        self.find_plan(&starting_at(&self.harder, start_time, time_limit)?, Options::default(), work)
    }

    /// Looks for a plan of `level`, which is an edit of the harder level, that is sure to work in the real one.
    fn find_plan(&self, level: &Level, options: Options, work: f64) -> Option<Plan> {
        let plan = match self.every_draw {
            Some(every_draw) => every_draw.find_plan(level, options, work, self.inquiry),
            None => self.inquiry.ask_with(level, options, work).plan(),
        };
        plan.filter(|plan| !(self.forbids_lures && PlanEffects::of(World::of(level), plan).has_a_lure))
    }

    /// Tries to prove that the real level has no plan from one of `spawn_times`, which fails the claim. Otherwise the
    /// claim is undecided, and the message names the first of the times, for which no plan was found.
    fn refute_one_of(&self, spawn_times: impl IntoIterator<Item = f64>, work: f64) -> Finding {
        // The real level has its own draw, and the claim has passed with that before every draw is asked about.
        if self.every_draw.is_some() {
            return Finding::undecided("no plan was found that works with every draw");
        }
        let mut first_player = None;
        for time in spawn_times {
            let player = format!("a player who appears at {} s", number(time));
            if let Some(level) = starting_at(self.level, time, self.level.def().rules.time_limit)
                && let Answer::Impossible(proof) = self.inquiry.ask(&level, Objective::Any, work)
            {
                return Finding::failed(format!("{player} has no plan: {}", proof.reason));
            }
            first_player.get_or_insert(player);
        }
        let player = first_player.unwrap_or_default();
        Finding::undecided(format!(
            "no plan that is sure to work was found for {player}, and none was ruled out"
        ))
    }
}

/// `level` as it is for a player who sets out `start_time` seconds into the guards' routines, with this `time_limit`.
fn starting_at(level: &Level, start_time: f64, time_limit: Option<f64>) -> Option<Level> {
    let mut def = level.def().clone();
    def.rules.time_limit = time_limit;
    Assumptions { head_start: start_time, ..Assumptions::default() }.compile(def).ok()
}
