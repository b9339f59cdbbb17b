//! Whether a place is never seen, and the level can be beaten from it whenever the player appears there.
//!
//! A time limit counts from his appearing. Since the place is never seen, he can wait there for a better moment.

use ghostrun_solve::{Objective, Options};
use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::level::{Feature, Supposition, World};
use ghostrun_world::patrol::common_period;
use ghostrun_world::sight::{Lookout, Track};
use ghostrun_world::text::number;
use ghostrun_world::{Bodies, ConeShape, Level, LevelDef, Point};

use super::{Finding, Status};
use crate::ground::is_never_seen;
use crate::inquiry::{Answer, ENDLESS, Inquiry, unarmed};
use crate::margin::hair;

/// The work for a question whose failure settles nothing.
const WORK: f64 = 500.0;
/// How far past the guards' first laps a sighting of the place is looked for, in laps.
const LAPS_LOOKED_AT: f64 = 1_000.0;
/// A stretch of moments shorter than this share of the time limit is not divided further.
const FINEST: f64 = 1e-3;
/// Where no plan is found, moments are tried for a proof, this many each time that their distance from there halves.
const MOMENTS: u32 = 6;

pub fn is_safe(level: &Level, at: Point, inquiry: &Inquiry<'_>) -> Finding {
    let (world, mut def) = (level.world(), level.def().clone());
    def.player.start = at;
    if Level::new(def.clone()).is_err() {
        return (Status::Failed, "the player is outside the bounds, or has no room to stand".into());
    }
    if let Some(finding) = sighting_of(world, at) {
        return finding;
    }
    // A guard whose facing never repeats is taken to see all round him. That can show a plan, but rule none out.
    let drifts = |guard: usize| world.guards[guard].timeline.drifts();
    if (0..def.guards.len()).any(|guard| drifts(guard) && !def.guards[guard].cones.is_empty()) {
        return (Status::Undecided, "a guard with several cones has a facing that never repeats".into());
    }
    if world.triggers.contains(at.into(), world.epsilon) {
        return (Status::Undecided, "the player sets off a trigger by appearing".into());
    }
    let is_exact = (0..def.guards.len()).all(|guard| !drifts(guard) || def.guards[guard].fov == 360.0);
    for (_, guard) in def.guards.iter_mut().enumerate().filter(|&(index, _)| drifts(index)) {
        (guard.fov, guard.cone) = (360.0, ConeShape::Sector);
    }
    let appearance = Appearance { level, def, is_exact, inquiry };
    let outcome = match level.def().rules.time_limit {
        None => appearance.with_no_limit(),
        Some(limit) => appearance.within(limit),
    };
    outcome
        .err()
        .unwrap_or((Status::Passed, "the player is never seen, and has a plan whenever he appears".into()))
}

fn sighting_of(world: &World, at: Point) -> Option<Finding> {
    let (mut lookout, spot) = (Lookout::exact(world), Segment::point(at.into()));
    if lookout.out_of_cover(spot).is_empty() || is_never_seen(&mut lookout, spot.from) == Ok(true) {
        return None;
    }
    let seen = lookout.guards_near(spot).find_map(|guard| {
        let timeline = &world.guards[guard].timeline;
        let time = Span::new(0.0, timeline.opening_end() + LAPS_LOOKED_AT * timeline.period());
        let seen = lookout.first_sighting(guard, Track::still(spot.from, time)).ok()??;
        Some((
            Status::Failed,
            format!("{} sees the player at {} s", world.guard_name(guard), number(seen.from)),
        ))
    });
    seen.or(Some((Status::Undecided, "a guard whose facing never repeats may come to see the player".into())))
}

struct Appearance<'a> {
    level: &'a Level,
    def: LevelDef,
    is_exact: bool,
    inquiry: &'a Inquiry<'a>,
}

impl Appearance<'_> {
    /// Once their openings are over, the guards come back again and again to nearly any state that they have
    /// been in. So a plan from then on with a little to spare can always be waited for.
    fn with_no_limit(&self) -> Result<(), Finding> {
        let (mut def, settled) = (self.def.clone(), self.level.world().openings_end());
        def.rules.takedown_radius *= 0.999;
        def.guards
            .iter_mut()
            .filter_map(|guard| guard.takedown_radius.as_mut())
            .for_each(|reach| *reach *= 0.999);
        def.player.weapons.iter_mut().for_each(|weapon| weapon.range *= 0.999);
        let margin = 1e-3 * hair(self.level) / def.player.speed;
        let roomy = Level::supposing(def, Supposition { margin, head_start: settled, clearance: 0.0 });
        match roomy.map(|level| self.inquiry.ask(&level, Objective::Any, ENDLESS)) {
            Ok(Answer::Plan(..)) => Ok(()),
            _ => Err(self.failure_among([settled], ENDLESS)),
        }
    }

    /// A plan that sets out at one moment with time in hand serves those who appear that much before it.
    fn within(&self, limit: f64) -> Result<(), Finding> {
        if self.ask(0.0, Some(limit), ENDLESS).plan().is_none() {
            return Err(self.failure_among([0.0], ENDLESS));
        }
        self.inquiry.calibrate();
        if self.has_a_timeless_plan() {
            return Ok(());
        }
        let periods: Vec<_> = self.level.world().guards.iter().map(|guard| guard.timeline.period()).collect();
        let period = common_period(&periods);
        // With no common period the moments never run out, but one with no plan may still turn up.
        let end = self.level.world().openings_end()
            + period.unwrap_or(10.0 * periods.iter().copied().fold(0.0, f64::max));
        let (mut served, mut wait) = (0.0, limit / 2.0);
        loop {
            match self.ask(served + wait, Some(limit - wait), WORK) {
                Answer::Plan(plan, _) => {
                    (served, wait) = (served + wait, (2.0 * wait).min(limit - plan.duration()).max(wait))
                }
                _ if wait > FINEST * limit && self.inquiry.has_time() => wait /= 2.0,
                _ => {
                    // The first moment that fails does so by too little to prove.
                    let share = |step| 0.5f64.powf(f64::from(step) / f64::from(MOMENTS));
                    let moments =
                        (0..8 * MOMENTS).map(|step| served + (end - served).max(limit) * share(step));
                    return Err(self.failure_among([served + wait].into_iter().chain(moments), WORK));
                }
            }
            if served >= end && period.is_some() {
                return Ok(());
            } else if served >= end {
                let message = format!(
                    "there is a plan up to {} s, but the patrols have no common period, so not every moment was tried",
                    number(served)
                );
                return Err((Status::Undecided, message));
            }
        }
    }

    /// Whether a plan keeps to ground that is never seen, and takes down only guards who never walk.
    fn has_a_timeless_plan(&self) -> bool {
        let mut def = self.def.clone();
        let world = self.level.world();
        (0..)
            .zip(&mut def.guards)
            .for_each(|(index, guard): (usize, _)| guard.is_spared |= !world.guards[index].keeps_his_post());
        // A body that is left in the open might be found at another moment.
        if def.rules.bodies == Bodies::Anywhere {
            unarmed(&mut def);
        }
        let must_catch_walkers = world.guards_to_clear().any(|guard| !world.guards[guard].keeps_his_post());
        let options = Options::default().with_min_margin(f64::INFINITY);
        let hangs_on_timing = |it| {
            matches!(
                it,
                Feature::Triggers
                    | Feature::Distractions
                    | Feature::Noisemakers
                    | Feature::Weapons
                    | Feature::TakedownRules
            )
        };
        !must_catch_walkers
            && !world.features().any(hangs_on_timing)
            && Level::new(def)
                .is_ok_and(|level| self.inquiry.ask_with(&level, options, WORK).plan().is_some())
    }

    /// The first of `moments` is one for which no plan with room to spare was found.
    fn failure_among(&self, moments: impl IntoIterator<Item = f64>, slices: f64) -> Finding {
        let mut first = None;
        for moment in moments {
            let who = format!("a player who appears at {} s", number(moment));
            match self.ask(moment, self.def.rules.time_limit, slices) {
                Answer::Impossible(proof) if self.is_exact => {
                    return (Status::Failed, format!("{who} has no plan: {}", proof.reason));
                }
                _ => first.get_or_insert(who),
            };
        }
        (
            Status::Undecided,
            format!(
                "no plan with time to spare was found for {}, and none was ruled out",
                first.unwrap_or_default()
            ),
        )
    }

    fn ask(&self, head_start: f64, time_limit: Option<f64>, slices: f64) -> Answer {
        let mut def = self.def.clone();
        def.rules.time_limit = time_limit;
        match Level::supposing(def, Supposition { head_start, ..Supposition::default() }) {
            Ok(level) => self.inquiry.ask(&level, Objective::Any, slices),
            Err(error) => Answer::Unknown(error.problem().into()),
        }
    }
}
