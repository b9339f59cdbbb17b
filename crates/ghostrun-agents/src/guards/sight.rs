//! What guards sense in one frame. Nothing else tells them where anyone is.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::sight::{Heed, Lookout, Subject, Track};
use ghostrun_world::situation::Reading;
use serde::{Deserialize, Serialize};

use super::Guards;
use super::mind::INTRUDERS;
use crate::hunt::{Lead, Urgency};
use crate::simulation::stage::{Stage, standing};
use crate::{AgentError, EventKind, GuardId, GuardState, Intruder};

/// The player or the companion.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Figure {
    pub at: Vec2,
    pub velocity: Vec2,
    pub is_crouched: bool,
}

impl Guards {
    /// `time` has passed since they last looked.
    pub(super) fn look(
        &mut self,
        stage: &Stage,
        time: f64,
        intruders: [Option<Figure>; 2],
    ) -> Result<(), AgentError> {
        let mut lookout = stage.lookout(Subject::Upright);
        // Left to hoist this, the compiler works it out for one who is absent too, which valgrind reports.
        let intruders = intruders.map(|it| it.map(|it| (it, it.movement(stage))));
        for (guard, watcher) in stage.world().guards.iter().enumerate() {
            let mind = &self.memory.minds[guard];
            let is_in_range =
                |at: Vec2| at.distance_squared(mind.at) <= (watcher.range * (1.0 + 1e-6)).powi(2);
            if mind.state == GuardState::Down {
                continue;
            }
            let (is_a_laser, now) = (guard >= stage.world().def.guards.len(), self.memory.now);
            let sensed = intruders.map(|it| {
                it.filter(|(it, movement)| match is_a_laser {
                    // A beam has no width, so he is mostly on one side of it in one frame and on the other in the next.
                    true => {
                        it.track(now, time).path.extent().overlaps(&watcher.area) && {
                            lookout.subject = Subject::player(it.is_crouched);
                            lookout.first_sighting(guard, it.track(now, time)).is_ok_and(|it| it.is_some())
                        }
                    }
                    false => {
                        is_in_range(it.at) && {
                            lookout.subject = Subject::player(it.is_crouched);
                            lookout.senses(guard, &standing(mind.at, mind.heading), *movement)
                        }
                    }
                })
            });
            lookout.subject = Subject::Body;
            let mut bodies = self.memory.bodies.iter_mut().filter(|it| !it.is_found && is_in_range(it.at));
            if let Some(body) = bodies
                .find(|it| lookout.senses(guard, &standing(mind.at, mind.heading), Segment::point(it.at)))
            {
                body.is_found = true;
                let (whose, at) = (GuardId(body.guard), body.at);
                let lead = Lead { at, heading: Vec2::ZERO, time: self.memory.now, urgency: Urgency::Grave };
                self.memory.tell(guard, EventKind::FoundBody(whose));
                self.alarm(stage, guard, lead)?;
            }
            let before =
                std::mem::replace(&mut self.memory.minds[guard].is_sensing, sensed.map(|it| it.is_some()));
            for index in (0..2).filter(|&it| sensed[it].is_some() && !before[it]) {
                self.memory.tell(guard, EventKind::Glimpsed(INTRUDERS[index]));
            }
            if let Some(first) = INTRUDERS.into_iter().zip(sensed).find_map(|(who, it)| Some((who, it?))) {
                self.notice(stage, guard, time, first, &mut lookout)?;
            }
        }
        Ok(())
    }

    fn notice(
        &mut self,
        stage: &Stage,
        guard: usize,
        time: f64,
        (who, (figure, movement)): (Intruder, (Figure, Segment)),
        lookout: &mut Lookout<'_>,
    ) -> Result<(), AgentError> {
        let (now, gauge, world) = (self.memory.now, stage.gauge(guard), stage.world());
        let mind = &mut self.memory.minds[guard];
        mind.sensed_at = figure.at;
        (lookout.subject, lookout.heed) = (Subject::player(figure.is_crouched), Heed::AtOnce);
        let is_instant = guard >= world.def.guards.len()
            || world.guards[guard].role.gauge.is_some()
                && lookout.senses(guard, &standing(mind.at, mind.heading), movement);
        lookout.heed = Heed::All;
        let is_after_him = matches!(mind.state, GuardState::Chase | GuardState::Attack);
        let was_full = is_after_him || mind.reading.was_full_at(now - time - 1e-6);
        let is_full =
            mind.reading.fill(gauge, Span::new(now - time, now)).is_some() || is_instant || was_full;
        if is_full {
            mind.reading = Reading::full(now);
        }
        let is_suspicious = mind.reading.level_at(gauge, now) >= stage.tuning.suspicious_at;
        if is_full && !was_full {
            self.memory.tell(guard, EventKind::Noticed(who));
        }
        let urgency = if is_full { Urgency::Hot } else { Urgency::Odd };
        let lead = Lead { at: figure.at, heading: figure.velocity.normalize_or_zero(), time: now, urgency };
        if is_suspicious { self.alarm(stage, guard, lead) } else { Ok(()) }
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
    fn movement(self, stage: &Stage) -> Segment {
        Segment::new(self.at, self.at + self.velocity.normalize_or_zero() * stage.world().epsilon / 8.0)
    }
}
