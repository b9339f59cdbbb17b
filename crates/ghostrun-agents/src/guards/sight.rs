//! What the guards sense in one tick, and how that fills their meters.
//!
//! This is the only module of `guards` that is told where the intruders are, so no guard can act on what he has not
//! sensed.

use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::limits::SMALLEST;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::MeterReading;
use ghostrun_world::visibility::{SenseFilter, Track, VisibilityQuery};
use serde::{Deserialize, Serialize};

use super::Guards;
use super::agent::INTRUDERS;
use super::bodies::Body;
use crate::environment::{Environment, standing_leg};
use crate::hunt::{Lead, Urgency};
use crate::{AgentError, EventKind, GuardId, Intruder};

/// The position, velocity and stance of the player or the companion.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct IntruderMotion {
    pub at: Vec2,
    pub velocity: Vec2,
    pub is_crouched: bool,
}

impl IntruderMotion {
    /// The intruder's track over the last `time` seconds before `now`.
    pub fn track(self, now: f64, time: f64) -> Track {
        Track {
            path: Segment::new(self.at - self.velocity * time, self.at),
            time: Span::new((now - time).max(0.0), now),
        }
    }

    /// A tiny step from the intruder's position along his velocity. It is too short to change what is seen, but it
    /// counts as movement on a noisy floor.
    fn tiny_step(self, env: &Environment) -> Segment {
        Segment::new(self.at, self.at + self.velocity.normalize_or_zero() * env.world().epsilon() / 8.0)
    }
}

/// What a guard sensed of one intruder during a tick.
struct Sighting {
    /// When the guard sensed the intruder.
    times: Spans,
    /// Where the guard last sensed the intruder.
    at: Vec2,
    velocity: Vec2,
    /// Whether the guard notices at once, without waiting for his meter to fill.
    is_instant: bool,
}

impl Guards {
    /// Lets every guard look for intruders and for bodies. `time` seconds have passed since they last looked.
    pub(super) fn look(
        &mut self,
        env: &Environment,
        time: f64,
        intruders: [Option<IntruderMotion>; 2],
    ) -> Result<(), AgentError> {
        let mut visibility = env.visibility(Subject::Upright);
        let now = self.blackboard.now;
        // This is hoisted by hand. The compiler would hoist it for an absent intruder too, and valgrind reports that as
        // a use of uninitialised memory.
        let intruders = intruders
            .map(|intruder| intruder.map(|motion| (motion, motion.track(now, time), motion.tiny_step(env))));
        for guard in env.world().sensors().ids() {
            if self.blackboard.agents[guard].is_oblivious() {
                continue;
            }
            let sightings = intruders.map(|intruder| {
                let (motion, track, step) =
                    intruder.filter(|&(_, track, _)| self.may_sense(env, guard, track))?;
                visibility.subject = Subject::player(motion.is_crouched);
                let times = self.times_sensed(&mut visibility, guard, track, step);
                let at = track.position(times.last()?.to);
                let is_instant = self.notices_at_once(env, &mut visibility, guard, track, step);
                Some(Sighting { times, at, velocity: motion.velocity, is_instant })
            });
            self.look_for_bodies(env, &mut visibility, guard)?;
            let is_sensing = [sightings[0].is_some(), sightings[1].is_some()];
            let was_sensing = std::mem::replace(&mut self.blackboard.agents[guard].is_sensing, is_sensing);
            for index in (0..2).filter(|&index| is_sensing[index] && !was_sensing[index]) {
                self.blackboard.emit(guard, EventKind::Glimpsed(INTRUDERS[index]));
            }
            let mut each = INTRUDERS.into_iter().zip(&sightings);
            if let Some((intruder, sighting)) =
                each.find_map(|(who, sighting)| Some((who, sighting.as_ref()?)))
            {
                self.fill_meter(env, guard, time, intruder, sighting)?;
            }
        }
        Ok(())
    }

    /// A quick test by bounding box or by range, which rules out most guards.
    #[inline]
    fn may_sense(&self, env: &Environment, guard: SensorId, track: Track) -> bool {
        if self.blackboard.agents[guard].state.is_on_routine() {
            self.routines.sensor(env.world(), guard).sense_bounds.overlaps(&track.path.extent())
        } else {
            self.is_in_range(env, guard, track.path.to)
        }
    }

    fn is_in_range(&self, env: &Environment, guard: SensorId, at: Vec2) -> bool {
        let range = env.world().sensor(guard).range * (1.0 + 1e-6);
        at.distance_squared(self.blackboard.agents[guard].at) <= range * range
    }

    /// The times at which `guard` senses someone on `track`.
    ///
    /// For a guard on his routine the answer is exact, so it is the same at any frame rate. A guard off his routine
    /// looks once, at the `tiny_step` that ends the track, and the answer counts for the whole track.
    fn times_sensed(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        guard: SensorId,
        track: Track,
        tiny_step: Segment,
    ) -> Spans {
        let agent = &self.blackboard.agents[guard];
        let mut seen = Spans::default();
        if !agent.state.is_on_routine() {
            let is_sensed = visibility.senses(guard, &standing_leg(agent.at, agent.heading), tiny_step);
            seen.extend(is_sensed.then_some(track.time));
            return seen;
        }
        for &exposed in visibility.out_of_cover(track.path).iter() {
            // If the guard walks too many legs in one tick, only the legs that were followed count.
            _ = self.routines.add_sightings(
                visibility,
                guard,
                agent.lag,
                track.part(exposed),
                &mut self.scratch_legs,
                &mut seen,
            );
        }
        seen
    }

    /// Whether `guard`, who senses someone on `track`, notices him without waiting for a meter to fill.
    fn notices_at_once(
        &mut self,
        env: &Environment,
        visibility: &mut VisibilityQuery<'_>,
        guard: SensorId,
        track: Track,
        tiny_step: Segment,
    ) -> bool {
        let sensor = env.world().sensor(guard);
        if sensor.traits.meter.is_none() {
            return !sensor.is_a_guard() || env.tuning.notice_time <= SMALLEST;
        }
        visibility.filter = SenseFilter::Unmetered;
        let times = self.times_sensed(visibility, guard, track, tiny_step);
        visibility.filter = SenseFilter::All;
        !times.is_empty()
    }

    /// Raises the alarm if `guard` sees a body that nobody has found yet.
    #[inline]
    fn look_for_bodies(
        &mut self,
        env: &Environment,
        visibility: &mut VisibilityQuery<'_>,
        guard: SensorId,
    ) -> Result<(), AgentError> {
        let agent = &self.blackboard.agents[guard];
        visibility.subject = Subject::Body;
        let is_seen = |body: &Body| {
            !body.is_found
                && body.hidden_in.is_none()
                && self.is_in_range(env, guard, body.at)
                && visibility.senses(guard, &standing_leg(agent.at, agent.heading), Segment::point(body.at))
        };
        let Some(index) = self.blackboard.bodies.iter().position(is_seen) else { return Ok(()) };
        let body = &mut self.blackboard.bodies[index];
        body.is_found = true;
        let (victim, at) = (GuardId(body.guard), body.at);
        self.blackboard.emit(guard, EventKind::FoundBody(victim));
        self.alarm(env, guard, Lead::still(at, self.blackboard.now, Urgency::Body))
    }

    /// Fills the meter of `guard` with `sighting`, from a tick of `time` seconds, and alarms him if it is full enough.
    fn fill_meter(
        &mut self,
        env: &Environment,
        guard: SensorId,
        time: f64,
        intruder: Intruder,
        sighting: &Sighting,
    ) -> Result<(), AgentError> {
        let (now, rates) = (self.blackboard.now, env.meter(guard));
        let agent = &mut self.blackboard.agents[guard];
        agent.sensed_at = sighting.at;
        let was_full = agent.state.is_pursuing() || agent.meter.was_full_at(now - time - 1e-6);
        let mut is_full = was_full || sighting.is_instant;
        for &span in sighting.times.iter() {
            is_full |= agent.meter.fill(rates, span).is_some();
        }
        if is_full {
            agent.meter = MeterReading::full(now);
        }
        // By the level's rules, a guard with a meter in the level keeps to his routine until that meter is full.
        let keeps_to_routine =
            agent.state.is_on_routine() && env.world().sensor(guard).traits.meter.is_some();
        let is_suspicious = !keeps_to_routine && agent.meter.level_at(rates, now) >= env.tuning.suspicious_at;
        if is_full && !was_full {
            self.blackboard.emit(guard, EventKind::Noticed(intruder));
        }
        let urgency = if is_full { Urgency::Contact } else { Urgency::Hint };
        let lead =
            Lead { at: sighting.at, heading: sighting.velocity.normalize_or_zero(), time: now, urgency };
        if is_full || is_suspicious { self.alarm(env, guard, lead) } else { Ok(()) }
    }
}
