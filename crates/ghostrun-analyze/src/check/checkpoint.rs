//! The claim that a place is never seen, and the level can be beaten from it whenever the player appears there.
//!
//! A time limit counts from his appearing. Since the place is never seen, he can wait there for a better moment.
//! Plans are looked for in a level that repeats and is at least as hard as the real one. Only a proof about the
//! real level fails the claim.

use ghostrun_solve::{Objective, Options};
use ghostrun_world::geometry::{Polygon, Segment, Span};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::{Assumptions, World};
use ghostrun_world::patrol::common_period;
use ghostrun_world::text::{number, point};
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::{ConeShape, Level, LevelDef, Plan, Point, verify};

use super::{Claim, Finding, Status};
use crate::draws::Draws;
use crate::ground::is_never_seen;
use crate::hairline::hair;
use crate::inquiry::{Answer, Inquiry, edited, unbeatable};
use crate::timing::{Traces, is_always_in_reach, reason_for_timing};

/// The work for a question whose failure settles nothing.
const WORK: f64 = 500.0;
/// How far past the guards' first laps a sighting of the place is looked for, in laps.
const LAPS_LOOKED_AT: f64 = 1_000.0;
/// A stretch of moments shorter than this share of the time limit is not divided further.
const FINEST: f64 = 1e-3;
/// Where no plan is found, moments are tried for a proof, this many each time that their distance from there halves.
const MOMENTS: u32 = 6;
/// A plan that must have a little to spare uses this share of each reach.
const SHORTER: f64 = 0.999;

pub struct Checkpoint(pub Point);

impl Claim for Checkpoint {
    fn test(&self, level: &Level, work: f64, inquiry: &Inquiry<'_>) -> Finding {
        let outcome = self.starting_here(level).and_then(|level| {
            sighting_of_start(World::of(&level)).map_or(Ok(()), Err)?;
            Appearance::new(&level, None, work, inquiry)?.is_safe()
        });
        let passed = (Status::Passed, "the player is never seen, and has a plan whenever he appears".into());
        let (status, message) = outcome.err().unwrap_or(passed);
        (status, format!("at {}, {message}", point(self.0)))
    }

    fn holds_for_every_draw(&self, level: &Level, draws: &Draws<'_>, inquiry: &Inquiry<'_>) -> bool {
        let is_hidden =
            VisibilityQuery::exact(World::of(level)).out_of_cover(Segment::point(self.0.into())).is_empty()
                || !draws.may_see(&Polygon::new(vec![self.0.into()]), inquiry);
        let is_safe = |level: Level| Appearance::new(&level, Some(draws), WORK, inquiry)?.is_safe();
        is_hidden && self.starting_here(level).and_then(is_safe).is_ok()
    }
}

impl Checkpoint {
    fn starting_here(&self, level: &Level) -> Result<Level, Finding> {
        edited(level, |def| def.player.start = self.0)
            .map_err(|_| (Status::Failed, "the player is outside the bounds, or has no room to stand".into()))
    }
}

/// `None` if the player can stand at the start for ever.
fn sighting_of_start(world: &World) -> Option<Finding> {
    let (mut visibility, spot) = (VisibilityQuery::exact(world), Segment::point(world.start()));
    if visibility.out_of_cover(spot).is_empty() || is_never_seen(&mut visibility, spot.from) == Ok(true) {
        let is_on_a_trigger = world.terrain().triggers().contains(spot.from, world.epsilon());
        return is_on_a_trigger
            .then(|| (Status::Undecided, "the player sets off a trigger by appearing".into()));
    }
    let seen = visibility.guards_near(spot).find_map(|guard| {
        let timeline = &world.sensor(guard).timeline;
        let time = Span::new(0.0, timeline.prefix_end() + LAPS_LOOKED_AT * timeline.period());
        let seen = visibility.first_sighting(guard, Track::still(spot.from, time)).ok()??;
        Some((
            Status::Failed,
            format!("{} sees the player at {} s", world.sensors().describe(guard), number(seen.from)),
        ))
    });
    seen.or(Some((Status::Undecided, "a guard whose facing never repeats may come to see the player".into())))
}

/// An edit: the facing of `guard` no longer matters, as long as he is not lured. He sees all round him as far as
/// any of his cones reach, has no back to be struck from, and cannot be counted on to start a fight.
fn face_every_way(def: &mut LevelDef, world: &World, guard: SensorId) {
    let eyes = world.sensor(guard).senses().filter(|sense| sense.kind.is_sight());
    if !eyes.clone().all(|sense| sense.cone.is_round()) {
        unbeatable(def, guard);
    }
    let (has_arc, guard) = (def.rules.takedown_arc.is_some(), &mut def.guards[guard.index()]);
    guard.range = eyes.map(|sense| sense.cone.range).fold(0.0, f64::max);
    (guard.fov, guard.cone, guard.cones) = (360.0, ConeShape::Sector, Vec::new());
    if has_arc {
        guard.takedown_radius = Some(0.0);
    }
}

struct Appearance<'a> {
    /// It starts at the checkpoint.
    level: &'a Level,
    /// The same with no facing that drifts, and with no random guard if there are `draws`.
    harder: Level,
    /// Given if each plan must work with every draw of the random patrols.
    draws: Option<&'a Draws<'a>>,
    /// Whether a guard who drifts can be lured. How long he then takes to turn differs from lap to lap.
    forbids_lures: bool,
    /// For a question that settles the claim.
    work: f64,
    inquiry: &'a Inquiry<'a>,
}

impl<'a> Appearance<'a> {
    fn new(
        level: &'a Level,
        draws: Option<&'a Draws<'a>>,
        work: f64,
        inquiry: &'a Inquiry<'a>,
    ) -> Result<Self, Finding> {
        let world = World::of(level);
        let mut drifters = world.sensors().guard_ids().filter(|&guard| world.sensor(guard).timeline.drifts());
        let harder = edited(level, |def| {
            drifters.clone().for_each(|guard| face_every_way(def, world, guard));
            draws.into_iter().for_each(|draws| draws.send_away(def));
        });
        let forbids_lures = drifters.any(|guard| world.may_be_lured(guard));
        let harder = harder.map_err(|problem| (Status::Undecided, problem))?;
        Ok(Self { level, harder, draws, forbids_lures, work, inquiry })
    }

    fn is_safe(&self) -> Result<(), Finding> {
        let periods: Vec<_> =
            World::of(&self.harder).sensors().iter().map(|guard| guard.timeline.period()).collect();
        let settled = World::of(&self.harder).sensors().prefixes_end();
        match self.level.def().rules.time_limit {
            Some(limit) => self.within(limit, &periods),
            // Once their openings are over the guards repeat, so the player can wait for the moment of any plan.
            None if common_period(&periods).is_some()
                && self.plan_from(settled, None, self.work).is_some() =>
            {
                Ok(())
            }
            None if common_period(&periods).is_none() && self.has_a_roomy_plan(settled) => Ok(()),
            None => Err(self.failure_among([settled], self.work)),
        }
    }

    /// Guards with no common period still come back again and again to nearly any state that they have been in
    /// since they `settled`. So a plan with a little to spare, which may start a little early or late, can be waited for.
    fn has_a_roomy_plan(&self, settled: f64) -> bool {
        let mut def = self.harder.def().clone();
        let reaches = def.guards.iter_mut().filter_map(|guard| guard.takedown_radius.as_mut());
        (reaches.chain([&mut def.rules.takedown_radius]).chain(&mut def.rules.takedown_arc))
            .chain(def.player.weapons.iter_mut().map(|weapon| &mut weapon.range))
            .for_each(|reach| *reach *= SHORTER);
        let margin = (1.0 - SHORTER) * hair(self.level) / def.player.speed;
        let roomy = Assumptions { margin, head_start: settled + margin, clearance: 0.0 }.compile(def);
        let plan = roomy.ok().and_then(|level| self.plan(&level, Options::default(), self.work));
        plan.is_some_and(|plan| {
            let starts = [0.9, 1.1].map(|share| starting_late(&self.harder, settled + share * margin, None));
            starts.iter().all(|level| level.as_ref().is_some_and(|level| verify(level, &plan).is_ok()))
        })
    }

    /// A plan that sets out at one moment with time in hand serves those who appear that much before it.
    fn within(&self, limit: f64, periods: &[f64]) -> Result<(), Finding> {
        if self.plan_from(0.0, Some(limit), self.work).is_none() {
            return Err(self.failure_among([0.0], self.work));
        }
        self.inquiry.calibrate();
        if self.has_a_timeless_plan() {
            return Ok(());
        }
        let period = common_period(periods);
        // With no common period the moments never run out, but one with no plan may still turn up.
        let end = World::of(&self.harder).sensors().prefixes_end()
            + period.unwrap_or(10.0 * periods.iter().copied().fold(0.0, f64::max));
        let (mut served, mut wait) = (0.0, limit / 2.0);
        while served < end {
            match self.plan_from(served + wait, Some(limit - wait), WORK).filter(|_| wait > 0.0) {
                Some(plan) => {
                    (served, wait) = (served + wait, (2.0 * wait).min(limit - plan.duration()).max(wait))
                }
                None if wait > FINEST * limit && self.inquiry.has_time() => wait /= 2.0,
                None => {
                    // The first moment that fails does so by too little to prove.
                    let share = |step| 0.5f64.powf(f64::from(step) / f64::from(MOMENTS));
                    let moments =
                        (0..8 * MOMENTS).map(|step| served + (end - served).max(limit) * share(step));
                    return Err(self.failure_among([served + wait].into_iter().chain(moments), WORK));
                }
            }
        }
        period.map(drop).ok_or_else(|| {
            let message = format!(
                "there is a plan up to {} s, but the patrols have no common period, so not every moment was tried",
                number(served)
            );
            (Status::Undecided, message)
        })
    }

    /// Whether a plan keeps to ground that is never seen, and has nothing else in it to time.
    fn has_a_timeless_plan(&self) -> bool {
        let spare_those_who_move = |def: &mut LevelDef| {
            for (index, guard) in def.guards.iter_mut().enumerate() {
                guard.is_spared |= !is_always_in_reach(World::of(&self.harder), SensorId::from_index(index));
            }
        };
        edited(&self.harder, spare_those_who_move).is_ok_and(|level| {
            let plan = self.plan(&level, Options::default().with_min_margin(f64::INFINITY), WORK);
            plan.is_some_and(|plan| reason_for_timing(&level, &plan).is_none())
        })
    }

    fn plan_from(&self, head_start: f64, time_limit: Option<f64>, work: f64) -> Option<Plan> {
        self.plan(&starting_late(&self.harder, head_start, time_limit)?, Options::default(), work)
    }

    /// `level` is an edit of the harder one.
    fn plan(&self, level: &Level, options: Options, work: f64) -> Option<Plan> {
        let plan = match self.draws {
            Some(draws) => draws.plan(level, options, work, self.inquiry),
            None => self.inquiry.ask_with(level, options, work).plan(),
        };
        plan.filter(|plan| !(self.forbids_lures && Traces::of(World::of(level), plan).has_a_lure))
    }

    /// The first of `moments` is one for which no plan with room to spare was found.
    fn failure_among(&self, moments: impl IntoIterator<Item = f64>, work: f64) -> Finding {
        let mut first = None;
        // With the level's own draw the claim has already passed.
        for moment in moments.into_iter().filter(|_| self.draws.is_none()) {
            let who = format!("a player who appears at {} s", number(moment));
            let level = starting_late(self.level, moment, self.level.def().rules.time_limit);
            if let Some(Answer::Impossible(proof)) =
                level.map(|it| self.inquiry.ask(&it, Objective::Any, work))
            {
                return (Status::Failed, format!("{who} has no plan: {}", proof.reason));
            }
            first.get_or_insert(who);
        }
        let who = first.unwrap_or_default();
        (
            Status::Undecided,
            format!("no plan that is sure to work was found for {who}, and none was ruled out"),
        )
    }
}

/// `level` for a player who appears `head_start` into the guards' routines.
fn starting_late(level: &Level, head_start: f64, time_limit: Option<f64>) -> Option<Level> {
    let mut def = level.def().clone();
    def.rules.time_limit = time_limit;
    Assumptions { head_start, ..Assumptions::default() }.compile(def).ok()
}
