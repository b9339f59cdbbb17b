//! Guards who follow the timelines that the solver reasons about, and react to the level's lures as they do in a plan.

use std::ops::ControlFlow::{Break, Continue};

use ghostrun_world::geometry::{BoxTree, Span, Spans, Vec2};
use ghostrun_world::ids::{IdVec, SensorId};
use ghostrun_world::model::{Cause, Lure, Sensor, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::work::WorkLimitExceeded;
use serde::{Deserialize, Serialize};

use super::Guards;
use crate::environment::Environment;
use crate::hunt::{Lead, Urgency};
use crate::{AgentError, EventKind, GuardState};

/// No more legs than this are followed for one question about sight.
const MOST_LEGS: u32 = 2_000;

pub struct Routines {
    /// For those whose routine a lure has changed.
    lured: IdVec<SensorId, Option<Box<Sensor>>>,
    /// The leg that each was last on.
    legs: IdVec<SensorId, Option<Leg>>,
    spare: Vec<Leg>,
}

/// A guard reacted to a lure at this time of his routine.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Reaction {
    pub guard: SensorId,
    #[serde(flatten)]
    pub cause: Cause,
    time: f64,
}

impl Routines {
    pub fn new(world: &World) -> Self {
        let lured = world.sensors().ids().map(|_| None).collect();
        let legs = world.sensors().ids().map(|_| None).collect();
        Self { lured, legs, spare: Self::spare_legs(world) }
    }

    /// An empty list with room for any guard's lap.
    pub fn spare_legs(world: &World) -> Vec<Leg> {
        Vec::with_capacity(4 * world.sensors().iter().map(|it| it.timeline.cycle().len()).max().unwrap_or(0))
    }

    pub fn sensor<'a>(&'a self, world: &'a World, guard: SensorId) -> &'a Sensor {
        self.lured[guard].as_deref().unwrap_or(world.sensor(guard))
    }

    /// The state of `guard` at this `time` of his routine. One who has been lured is idle again once he stands for good.
    pub fn calm_state(&self, world: &World, guard: SensorId, time: f64) -> GuardState {
        let has_settled = |it: &Sensor| {
            time >= it.timeline.prefix_end()
                && it.timeline.lasting_legs().iter().all(|leg| leg.path.is_point())
        };
        match self.sensor(world, guard).is_stationary()
            || self.lured[guard].as_deref().is_some_and(has_settled)
        {
            true => GuardState::Idle,
            false => GuardState::Patrol,
        }
    }

    pub fn beats(&self, world: &World) -> BoxTree<SensorId> {
        BoxTree::new(
            world.sensors().guard_ids().map(|guard| (self.sensor(world, guard).patrol_bounds, guard)),
        )
    }

    /// `None` if the time is too far off to work out.
    #[inline]
    pub fn pose(&mut self, world: &World, guard: SensorId, time: f64) -> Option<(Vec2, f64)> {
        let known = &mut self.legs[guard];
        if known.as_ref().is_none_or(|leg| time <= leg.time.from + time * 1e-12 || time > leg.time.to) {
            let timeline = &self.lured[guard].as_deref().unwrap_or(world.sensor(guard)).timeline;
            *known =
                timeline.visit_legs_reusing(&mut self.spare, Span::instant(time), |it| Break(*it)).ok()?;
        }
        known.as_ref().map(|it| it.pose(time))
    }

    /// Adds to `seen` the times at which `guard` senses `track`, cover or no cover, if his routine runs late by `lag`.
    pub fn add_sightings(
        &self,
        visibility: &mut VisibilityQuery<'_>,
        (guard, lag): (SensorId, f64),
        track: Track,
        spare: &mut Vec<Leg>,
        seen: &mut Spans,
    ) -> Result<(), WorkLimitExceeded> {
        let (timeline, mut count) = (&self.sensor(visibility.world(), guard).timeline, 0);
        let own = Span::new((track.time.from - lag).max(0.0), (track.time.to - lag).max(0.0));
        let ended = timeline.visit_legs_reusing(spare, own, |leg| {
            seen.add_all(&visibility.sightings_on(guard, &leg.later_by(lag), track, None));
            count += 1;
            if count > MOST_LEGS { Break(WorkLimitExceeded) } else { Continue(()) }
        });
        ended?.map_or(Ok(()), Err)
    }

    /// Works `reaction` into the guard's routine, and says whether that changed it.
    fn take_up(&mut self, world: &World, Reaction { guard, cause, time }: Reaction) -> bool {
        let lure = Lure { made_at: time, time, cause };
        let Ok(Some(next)) = lure.applied_to(world, guard, self.sensor(world, guard)) else { return false };
        (self.lured[guard], self.legs[guard]) = (Some(Box::new(next)), None);
        true
    }
}

impl Guards {
    pub(super) fn follow_routines(&mut self, env: &Environment) {
        let world = env.world();
        for guard in self.memory.minds.ids() {
            let mind = &mut self.memory.minds[guard];
            if !mind.is_on_his_routine() {
                continue;
            }
            let time = mind.routine_time(self.memory.now);
            (mind.at, mind.heading) =
                self.routines.pose(world, guard, time).unwrap_or((mind.at, mind.heading));
            if self.routines.lured[guard].is_some() {
                self.memory.set_state(guard, self.routines.calm_state(world, guard, time));
            }
        }
    }

    /// The guards react to `lure` at its very time, even if that falls within a step.
    pub fn expect(&mut self, lure: Lure) {
        let lures = &mut self.memory.lures;
        lures.insert(lures.partition_point(|it| it.time <= lure.time), lure);
    }

    /// Has them react to the lures that are due, and says whether any routine has changed.
    pub fn react(&mut self, env: &Environment) -> Result<bool, AgentError> {
        let (world, known) = (env.world(), self.memory.reactions.len());
        while let Some(&lure) = self.memory.lures.first().filter(|it| it.time <= self.memory.now) {
            self.memory.lures.remove(0);
            world.sensors().guard_ids().try_for_each(|guard| self.react_to(env, guard, lure))?;
        }
        let has_changed = self.memory.reactions.len() > known;
        if has_changed {
            self.beats = self.routines.beats(world);
        }
        Ok(has_changed)
    }

    /// A guard who is away from his routine does a script when he is back, and takes a noise for one more lead.
    fn react_to(&mut self, env: &Environment, guard: SensorId, lure: Lure) -> Result<(), AgentError> {
        let (world, mind) = (env.world(), &self.memory.minds[guard]);
        match lure.noise_for(world, guard) {
            _ if mind.is_oblivious() => {}
            Some((at, noise)) if !mind.is_on_his_routine() => {
                if world.terrain().is_in_earshot(mind.at, at, noise.earshot) {
                    self.memory.tell(guard, EventKind::Heard(at.into()));
                    self.alarm(
                        env,
                        guard,
                        Lead { at, heading: Vec2::ZERO, time: lure.time, urgency: Urgency::Odd },
                    )?;
                }
            }
            noise => {
                let reaction = Reaction { guard, cause: lure.cause, time: mind.routine_time(lure.time) };
                if self.routines.take_up(world, reaction) {
                    self.memory.reactions.push(reaction);
                    noise
                        .into_iter()
                        .for_each(|(at, _)| self.memory.tell(guard, EventKind::Heard(at.into())));
                }
            }
        }
        Ok(())
    }

    /// After a restore.
    pub fn recall_reactions(&mut self, env: &Environment) {
        self.memory.reactions.iter().for_each(|&it| _ = self.routines.take_up(env.world(), it));
        self.beats = self.routines.beats(env.world());
    }
}
