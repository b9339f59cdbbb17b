//! What guards sense in one frame. Nothing else tells them where anyone is.

use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::limits::SMALLEST;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::Reading;
use ghostrun_world::visibility::{SenseFilter, Track, VisibilityQuery};
use serde::{Deserialize, Serialize};

use super::mind::INTRUDERS;
use super::{Body, Guards};
use crate::environment::{Environment, standing_leg};
use crate::hunt::{Lead, Urgency};
use crate::{AgentError, EventKind, GuardId, GuardState, Intruder};

/// The player or the companion.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Figure {
    pub at: Vec2,
    pub velocity: Vec2,
    pub is_crouched: bool,
}

/// What a guard sensed of one intruder since he last looked.
struct Sighting {
    times: Spans,
    /// Where the intruder was last sensed.
    at: Vec2,
    velocity: Vec2,
    /// Whether it waits for no meter.
    is_instant: bool,
}

impl Guards {
    /// `time` has passed since they last looked.
    pub(super) fn look(
        &mut self,
        env: &Environment,
        time: f64,
        intruders: [Option<Figure>; 2],
    ) -> Result<(), AgentError> {
        let (mut visibility, now) = (env.visibility(Subject::Upright), self.memory.now);
        // Left to hoist this, the compiler works it out for one who is absent too, which valgrind reports.
        let intruders = intruders.map(|it| it.map(|it| (it, it.track(now, time), it.movement(env))));
        for guard in env.world().sensors().ids() {
            if self.memory.minds[guard].is_oblivious() {
                continue;
            }
            let sensed = intruders.map(|it| {
                let (figure, track, movement) = it.filter(|it| self.may_sense(env, guard, it.1))?;
                visibility.subject = Subject::player(figure.is_crouched);
                let times = self.sightings(&mut visibility, guard, track, movement);
                let is_instant =
                    !times.is_empty() && self.notices_at_once(env, &mut visibility, guard, track, movement);
                Some(Sighting {
                    at: track.position(times.last()?.to),
                    velocity: figure.velocity,
                    times,
                    is_instant,
                })
            });
            self.look_for_bodies(env, &mut visibility, guard)?;
            let is_sensing = [sensed[0].is_some(), sensed[1].is_some()];
            let before = std::mem::replace(&mut self.memory.minds[guard].is_sensing, is_sensing);
            for index in (0..2).filter(|&it| is_sensing[it] && !before[it]) {
                self.memory.tell(guard, EventKind::Glimpsed(INTRUDERS[index]));
            }
            if let Some((who, sighting)) =
                INTRUDERS.into_iter().zip(&sensed).find_map(|(who, it)| Some((who, it.as_ref()?)))
            {
                self.notice(env, guard, time, who, sighting)?;
            }
        }
        Ok(())
    }

    /// A quick test that rules out most guards.
    #[inline]
    fn may_sense(&self, env: &Environment, guard: SensorId, track: Track) -> bool {
        let (world, mind) = (env.world(), &self.memory.minds[guard]);
        match mind.is_on_his_routine() {
            true => self.routines.sensor(world, guard).sense_bounds.overlaps(&track.path.extent()),
            false => self.is_in_range(env, guard, track.path.to),
        }
    }

    fn is_in_range(&self, env: &Environment, guard: SensorId, at: Vec2) -> bool {
        let range = env.world().sensor(guard).range * (1.0 + 1e-6);
        at.distance_squared(self.memory.minds[guard].at) <= range * range
    }

    /// When `guard` senses someone on `track`. On his routine that is exact, so it is the same at any frame rate.
    /// Off it he looks once, at the tiny `movement` that ends the track, and that counts for all of it.
    fn sightings(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        guard: SensorId,
        track: Track,
        movement: Segment,
    ) -> Spans {
        let (mind, mut seen) = (&self.memory.minds[guard], Spans::default());
        if !mind.is_on_his_routine() {
            seen.extend(
                visibility
                    .senses(guard, &standing_leg(mind.at, mind.heading), movement)
                    .then_some(track.time),
            );
            return seen;
        }
        for &exposed in visibility.out_of_cover(track.path).iter() {
            // Of a guard who makes too many laps in a frame, those that were followed count.
            let routine = (guard, mind.lag);
            _ = self.routines.add_sightings(
                visibility,
                routine,
                track.part(exposed),
                &mut self.spare_legs,
                &mut seen,
            );
        }
        seen
    }

    /// Whether `guard`, who senses someone on `track`, does so in a way that waits for no meter.
    fn notices_at_once(
        &mut self,
        env: &Environment,
        visibility: &mut VisibilityQuery<'_>,
        guard: SensorId,
        track: Track,
        movement: Segment,
    ) -> bool {
        if env.world().sensor(guard).traits.meter.is_none() {
            return !env.world().sensor(guard).is_a_guard() || env.tuning.notice_time <= SMALLEST;
        }
        visibility.filter = SenseFilter::Unmetered;
        let times = self.sightings(visibility, guard, track, movement);
        visibility.filter = SenseFilter::All;
        !times.is_empty()
    }

    #[inline]
    fn look_for_bodies(
        &mut self,
        env: &Environment,
        visibility: &mut VisibilityQuery<'_>,
        guard: SensorId,
    ) -> Result<(), AgentError> {
        let mind = &self.memory.minds[guard];
        visibility.subject = Subject::Body;
        let is_seen = |body: &Body| {
            !body.is_found
                && body.hidden_in.is_none()
                && self.is_in_range(env, guard, body.at)
                && visibility.senses(guard, &standing_leg(mind.at, mind.heading), Segment::point(body.at))
        };
        let Some(index) = self.memory.bodies.iter().position(is_seen) else { return Ok(()) };
        let body = &mut self.memory.bodies[index];
        body.is_found = true;
        let (whose, at) = (GuardId(body.guard), body.at);
        self.memory.tell(guard, EventKind::FoundBody(whose));
        self.alarm(
            env,
            guard,
            Lead { at, heading: Vec2::ZERO, time: self.memory.now, urgency: Urgency::Grave },
        )
    }

    fn notice(
        &mut self,
        env: &Environment,
        guard: SensorId,
        time: f64,
        who: Intruder,
        sighting: &Sighting,
    ) -> Result<(), AgentError> {
        let (now, meter, mind) = (self.memory.now, env.meter(guard), &mut self.memory.minds[guard]);
        mind.sensed_at = sighting.at;
        let is_after_him = matches!(mind.state, GuardState::Chase | GuardState::Attack);
        let was_full = is_after_him || mind.reading.was_full_at(now - time - 1e-6);
        let mut is_full = was_full || sighting.is_instant;
        sighting.times.iter().for_each(|&span| is_full |= mind.reading.fill(meter, span).is_some());
        if is_full {
            mind.reading = Reading::full(now);
        }
        // By the level's rules, a guard whose meter is not full keeps to his routine.
        let keeps_on = mind.is_on_his_routine() && env.world().sensor(guard).traits.meter.is_some();
        let is_suspicious = !keeps_on && mind.reading.level_at(meter, now) >= env.tuning.suspicious_at;
        if is_full && !was_full {
            self.memory.tell(guard, EventKind::Noticed(who));
        }
        let urgency = if is_full { Urgency::Hot } else { Urgency::Odd };
        let lead =
            Lead { at: sighting.at, heading: sighting.velocity.normalize_or_zero(), time: now, urgency };
        if is_full || is_suspicious { self.alarm(env, guard, lead) } else { Ok(()) }
    }
}

impl Figure {
    /// Over the `time` up to `now`.
    pub fn track(self, now: f64, time: f64) -> Track {
        Track {
            path: Segment::new(self.at - self.velocity * time, self.at),
            time: Span::new((now - time).max(0.0), now),
        }
    }

    /// Too short to change what is seen, but enough for a noisy floor.
    fn movement(self, env: &Environment) -> Segment {
        Segment::new(self.at, self.at + self.velocity.normalize_or_zero() * env.world().epsilon() / 8.0)
    }
}
