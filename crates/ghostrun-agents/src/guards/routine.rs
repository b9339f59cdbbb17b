//! Guards who follow the timelines that the solver reasons about, and react to the level's lures as they do in a plan.
//!
//! A *routine time* is a time on a guard's timeline. It runs behind the simulation's clock by the guard's lag.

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

/// The most legs of a patrol that one call of [`Routines::add_sightings`] follows.
const MAX_LEGS: u32 = 2_000;

/// Each guard's routine, with the changes that lures have made.
pub struct Routines {
    /// The changed sensor of each guard who has been lured.
    lured: IdVec<SensorId, Option<Box<Sensor>>>,
    /// The leg that each guard was last on, which saves a look-up in most frames.
    cached_legs: IdVec<SensorId, Option<Leg>>,
    scratch_legs: Vec<Leg>,
}

/// A record that a lure changed a guard's routine.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Reaction {
    pub guard: SensorId,
    #[serde(flatten)]
    pub cause: Cause,
    /// The routine time at which the guard reacted.
    time: f64,
}

impl Routines {
    pub fn new(world: &World) -> Self {
        Self {
            lured: world.sensors().ids().map(|_| None).collect(),
            cached_legs: world.sensors().ids().map(|_| None).collect(),
            scratch_legs: Self::scratch_legs(world),
        }
    }

    /// An empty list with room for any guard's lap.
    pub fn scratch_legs(world: &World) -> Vec<Leg> {
        let longest_lap = world.sensors().iter().map(|sensor| sensor.timeline.cycle().len()).max();
        Vec::with_capacity(4 * longest_lap.unwrap_or(0))
    }

    /// `guard` with his present routine.
    pub fn sensor<'a>(&'a self, world: &'a World, guard: SensorId) -> &'a Sensor {
        self.lured[guard].as_deref().unwrap_or(world.sensor(guard))
    }

    /// Whether `guard` is `Idle` or on `Patrol` at the routine time `time`. A guard who has been lured is idle again
    /// once he stands still for good.
    pub fn routine_state(&self, world: &World, guard: SensorId, time: f64) -> GuardState {
        let has_settled = |sensor: &Sensor| {
            time >= sensor.timeline.prefix_end()
                && sensor.timeline.repeating_legs().iter().all(|leg| leg.path.is_point())
        };
        if self.sensor(world, guard).is_stationary() || self.lured[guard].as_deref().is_some_and(has_settled)
        {
            GuardState::Idle
        } else {
            GuardState::Patrol
        }
    }

    pub fn index_by_patrol_bounds(&self, world: &World) -> BoxTree<SensorId> {
        BoxTree::new(
            world.sensors().guard_ids().map(|guard| (self.sensor(world, guard).patrol_bounds, guard)),
        )
    }

    /// The position and heading of `guard` at the routine time `time`. It is `None` if that is too much work to find.
    #[inline]
    pub fn pose(&mut self, world: &World, guard: SensorId, time: f64) -> Option<(Vec2, f64)> {
        let cached = &mut self.cached_legs[guard];
        if cached.as_ref().is_none_or(|leg| time <= leg.time.from + time * 1e-12 || time > leg.time.to) {
            let timeline = &self.lured[guard].as_deref().unwrap_or(world.sensor(guard)).timeline;
            *cached = timeline
                .visit_legs_reusing(&mut self.scratch_legs, Span::instant(time), |leg| Break(*leg))
                .ok()?;
        }
        cached.as_ref().map(|leg| leg.pose(time))
    }

    /// Adds to `seen` the times at which `guard` senses someone on `track`, if his routine runs `lag` seconds late. It
    /// ignores cover.
    pub fn add_sightings(
        &self,
        visibility: &mut VisibilityQuery<'_>,
        guard: SensorId,
        lag: f64,
        track: Track,
        scratch_legs: &mut Vec<Leg>,
        seen: &mut Spans,
    ) -> Result<(), WorkLimitExceeded> {
        let timeline = &self.sensor(visibility.world(), guard).timeline;
        let routine_times = Span::new((track.time.from - lag).max(0.0), (track.time.to - lag).max(0.0));
        let mut leg_count = 0;
        let stopped_early = timeline.visit_legs_reusing(scratch_legs, routine_times, |leg| {
            seen.add_all(&visibility.sightings_on(guard, &leg.later_by(lag), track, None));
            leg_count += 1;
            if leg_count > MAX_LEGS { Break(WorkLimitExceeded) } else { Continue(()) }
        })?;
        stopped_early.map_or(Ok(()), Err)
    }

    /// Works a reaction into its guard's routine. Returns whether that changed the routine.
    fn apply(&mut self, world: &World, Reaction { guard, cause, time }: Reaction) -> bool {
        let lure = Lure { made_at: time, time, cause };
        let Ok(Some(lured)) = lure.applied_to(world, guard, self.sensor(world, guard)) else { return false };
        self.lured[guard] = Some(Box::new(lured));
        self.cached_legs[guard] = None;
        true
    }
}

impl Guards {
    /// Puts each guard who is on his routine where his timeline has him.
    pub(super) fn follow_routines(&mut self, env: &Environment) {
        let world = env.world();
        for guard in self.blackboard.agents.ids() {
            let agent = &mut self.blackboard.agents[guard];
            if !agent.state.is_on_routine() {
                continue;
            }
            let time = agent.routine_time(self.blackboard.now);
            if let Some(pose) = self.routines.pose(world, guard, time) {
                (agent.at, agent.heading) = pose;
            }
            if self.routines.lured[guard].is_some() {
                self.blackboard.set_state(guard, self.routines.routine_state(world, guard, time));
            }
        }
    }

    /// Queues `lure`. The guards react to it as of its exact time, even if that falls within a tick.
    pub fn schedule_lure(&mut self, lure: Lure) {
        let lures = &mut self.blackboard.lures;
        lures.insert(lures.partition_point(|earlier| earlier.time <= lure.time), lure);
    }

    /// Has the guards react to the lures that are due. Returns whether any routine has changed.
    pub fn apply_due_lures(&mut self, env: &Environment) -> Result<bool, AgentError> {
        let reactions_before = self.blackboard.reactions.len();
        while let Some(&lure) = self.blackboard.lures.first().filter(|lure| lure.time <= self.blackboard.now)
        {
            self.blackboard.lures.remove(0);
            env.world().sensors().guard_ids().try_for_each(|guard| self.react_to(env, guard, lure))?;
        }
        let has_changed = self.blackboard.reactions.len() > reactions_before;
        if has_changed {
            self.by_patrol_bounds = self.routines.index_by_patrol_bounds(env.world());
        }
        Ok(has_changed)
    }

    /// A lure changes the routine of `guard`. If he is off his routine, he does a lure's script once he is back, but he
    /// takes a lure's noise as one more lead.
    fn react_to(&mut self, env: &Environment, guard: SensorId, lure: Lure) -> Result<(), AgentError> {
        let (world, agent) = (env.world(), &self.blackboard.agents[guard]);
        match lure.noise_for(world, guard) {
            _ if agent.is_oblivious() => {}
            Some((source, noise)) if !agent.state.is_on_routine() => {
                if world.terrain().is_in_earshot(agent.at, source, noise.earshot) {
                    self.blackboard.emit(guard, EventKind::Heard(source.into()));
                    self.alarm(env, guard, Lead::still(source, lure.time, Urgency::Hint))?;
                }
            }
            noise => {
                let reaction = Reaction { guard, cause: lure.cause, time: agent.routine_time(lure.time) };
                if self.routines.apply(world, reaction) {
                    self.blackboard.reactions.push(reaction);
                    if let Some((source, _)) = noise {
                        self.blackboard.emit(guard, EventKind::Heard(source.into()));
                    }
                }
            }
        }
        Ok(())
    }

    /// Rebuilds the lured routines from the saved reactions, after a restore.
    pub fn reapply_reactions(&mut self, env: &Environment) {
        for &reaction in &self.blackboard.reactions {
            self.routines.apply(env.world(), reaction);
        }
        self.by_patrol_bounds = self.routines.index_by_patrol_bounds(env.world());
    }
}
