use super::{Fault, FaultKind};
use crate::format::{Action, PlanStep};
use crate::geometry::{Segment, Span, Vec2};
use crate::level::World;
use crate::limits;
use crate::patrol::blurred;
use crate::sight::{Lookout, Overload, Track};
use crate::situation::Situation;
use crate::text::{number, quoted};

/// Takes a plan through the rules one step at a time, so that a caller can pause between steps.
pub struct Audit<'a> {
    world: &'a World,
    steps: &'a [PlanStep],
    index: usize,
    situation: Situation,
}

impl<'a> Audit<'a> {
    pub fn new(world: &'a World, steps: &'a [PlanStep]) -> Self {
        Self { world, steps, index: 0, situation: Situation::default() }
    }

    /// Checks the way to the next step and its action, and returns whether any steps remain.
    pub fn check_next(&mut self, lookout: &mut Lookout<'_>) -> Result<bool, Fault> {
        let track = self.track()?;
        let blunder = self.first_blunder(track);
        // Up to a blunder the plan is sound, and a sighting there comes first.
        let sound = blunder.as_ref().map_or(track, |fault| track.during(Span::new(track.time.from, fault.t)));
        let faults = [self.player_seen(lookout, sound), self.body_seen(sound.time.to), blunder];
        match faults.into_iter().flatten().min_by(|a, b| a.t.total_cmp(&b.t)) {
            Some(fault) => Err(fault),
            None => self.trust_next(lookout),
        }
    }

    /// As `check_next`, but takes the player's own way to the step on trust.
    pub fn trust_next(&mut self, lookout: &mut Lookout<'_>) -> Result<bool, Fault> {
        let step = &self.steps[self.index];
        if let Some(fault) = self.body_seen(step.t) {
            return Err(fault);
        }
        match &step.action {
            None => {}
            Some(Action::Takedown(id)) => self.take_down(id, step)?,
            Some(Action::Drop) => self.drop_body(lookout, step)?,
            Some(Action::Distract(id)) => return Err(self.distraction(id)),
        }
        if self.index + 1 == self.steps.len() {
            return self.check_ending(step).map(|()| false);
        }
        self.index += 1;
        Ok(true)
    }

    /// The way to the current step. For the first step, that is the instant of starting.
    fn track(&self) -> Result<Track, Fault> {
        let at_start = |kind, message: &str| self.fault(kind, 0.0, self.world.start(), message.into());
        let step = self
            .steps
            .get(self.index)
            .ok_or_else(|| at_start(FaultKind::Malformed, "the plan has no steps"))?;
        let before = &self.steps[self.index.saturating_sub(1)];
        if ![step.t, step.at[0], step.at[1]].iter().all(|value| value.abs() <= limits::LARGEST) {
            let message = format!("step {} holds a number that is out of range", self.index);
            return Err(match self.index {
                0 => at_start(FaultKind::Malformed, &message),
                _ => self.fault(FaultKind::Malformed, before.t, before.at.into(), message),
            });
        }
        if self.index == 0
            && (step.t != 0.0 || self.world.start().distance(step.at.into()) > self.world.epsilon)
        {
            return Err(at_start(FaultKind::WrongStart, "the plan does not begin where the player does"));
        }
        if step.t < before.t {
            return Err(
                self.fault_here(FaultKind::Malformed, format!("time runs back from {} s", number(before.t)))
            );
        }
        // The slack at the start is no way into a wall.
        let from = if self.index == 0 { self.world.start() } else { before.at.into() };
        Ok(Track { path: Segment::new(from, step.at.into()), time: Span::new(before.t, step.t) })
    }

    /// The first fault on `track` that has nothing to do with guards.
    fn first_blunder(&self, track: Track) -> Option<Fault> {
        let (world, Track { path, time }) = (self.world, track);
        let along = |fraction, kind, message| self.fault(kind, time.at(fraction), path.at(fraction), message);
        let top_speed = world.top_speed(self.situation.carrying.is_some());
        if path.length() > top_speed * time.length() + world.epsilon {
            let (far, soon, top) = (number(path.length()), number(time.length()), number(top_speed));
            let message = format!(
                "the player is too fast: with a top speed of {top} he sets out to go {far} in {soon} s"
            );
            return Some(along(0.0, FaultKind::TooFast, message));
        }
        let inside = world.confines().clip(path).map_or(0.0, |inside| inside.to);
        let leaving = (!world.confines().contains(path.to))
            .then(|| along(inside, FaultKind::OutOfBounds, "the player leaves the bounds".into()));
        let contact = world.first_contact(path.part(Span::new(0.0, inside))).map(|fraction| {
            let name =
                world.obstacle_near(path.at(fraction * inside), world.clearance() + 4.0 * world.epsilon);
            let message = format!("the player touches {}", name.as_deref().unwrap_or("an obstacle"));
            along(fraction * inside, FaultKind::Obstacle, message)
        });
        let late = world.def.rules.time_limit.filter(|_| time.to > world.latest_finish()).map(|limit| {
            let limit = limit.max(time.from);
            self.fault(FaultKind::TimeLimit, limit, track.position(limit), "the time limit runs out".into())
        });
        [contact, leaving, late].into_iter().flatten().min_by(|a, b| a.t.total_cmp(&b.t))
    }

    fn player_seen(&self, lookout: &mut Lookout<'_>, track: Track) -> Option<Fault> {
        let inside = Track { path: self.world.pulled_inside(track.path), ..track };
        let mut sighting = lookout.first_to_see(track, |guard| self.situation.is_up(guard));
        if sighting == Ok(None) && inside.path != track.path {
            sighting = lookout.first_to_see(inside, |guard| self.situation.is_up(guard));
        }
        match sighting {
            Ok(sighting) => sighting.map(|(guard, seen)| {
                let message = format!("guard {} sees the player", self.name(guard));
                self.blaming(
                    guard,
                    self.fault(FaultKind::Seen, seen.from, track.position(seen.from), message),
                )
            }),
            Err(Overload) => Some(self.overload()),
        }
    }

    fn body_seen(&self, by: f64) -> Option<Fault> {
        let found =
            self.situation.discoveries.first().filter(|found| found.time <= blurred(Span::new(by, by)).to)?;
        let message =
            format!("guard {} sees the body of {}", self.name(found.witness), self.name(found.body));
        Some(self.blaming(found.witness, self.fault(FaultKind::BodySeen, found.time, found.at, message)))
    }

    fn take_down(&mut self, id: &str, step: &PlanStep) -> Result<(), Fault> {
        let refusal = |why: &str| Fault {
            guard: Some(id.into()),
            ..self
                .fault_here(FaultKind::BadAction, format!("guard {} cannot be taken down: {why}", quoted(id)))
        };
        let (world, player) = (self.world, Vec2::from(step.at));
        let guard = world.guard_index(id).ok_or_else(|| refusal("there is no such guard"))?;
        let (position, _) = world.guards[guard].timeline.pose(step.t).map_err(|Overload| self.overload())?;
        if world.def.guards[guard].invulnerable {
            return Err(refusal("he is invulnerable"));
        } else if !world.can_take_down(guard) {
            return Err(refusal("the rules forbid take-downs"));
        } else if !self.situation.is_up(guard) {
            return Err(refusal("he is already down"));
        } else if let Some(body) = self.situation.carrying {
            return Err(refusal(&format!("the player is carrying {}", self.name(body))));
        } else if !world.is_in_reach(player, position) {
            return Err(refusal(&format!("he is out of reach, {} away", number(player.distance(position)))));
        } else if world.is_shielded(player, position) {
            return Err(refusal("a wall or fence is in between"));
        }
        self.situation.take_down(world, guard);
        Ok(())
    }

    fn drop_body(&mut self, lookout: &mut Lookout<'_>, step: &PlanStep) -> Result<(), Fault> {
        let Some(body) = self.situation.carrying else {
            return Err(self.fault_here(FaultKind::BadAction, "there is no body to drop".into()));
        };
        if !Situation::may_drop_at(self.world, step.at.into()) {
            let message = format!("the body of {} is dropped outside a hiding spot", self.name(body));
            return Err(self.blaming(body, self.fault_here(FaultKind::BadAction, message)));
        }
        // Not the last step's time, which may yet prove malformed.
        let end =
            self.steps[self.index..].iter().map(|step| step.t).fold(step.t, f64::max).min(limits::LARGEST);
        self.situation
            .drop_body(lookout, step.at.into(), Span::new(step.t, end))
            .map_err(|Overload| self.overload())?;
        self.body_seen(step.t).map_or(Ok(()), Err)
    }

    fn distraction(&self, id: &str) -> Fault {
        if self.world.def.distractions.iter().any(|distraction| distraction.id == id) {
            self.fault_here(
                FaultKind::Undecided,
                format!("distractions are not supported, and {} is set off", quoted(id)),
            )
        } else {
            self.fault_here(
                FaultKind::BadAction,
                format!("there is no distraction {} to set off", quoted(id)),
            )
        }
    }

    fn check_ending(&self, last: &PlanStep) -> Result<(), Fault> {
        let unfinished = |how: String| self.fault_here(FaultKind::Unfinished, format!("the plan ends {how}"));
        if !self.world.is_at_goal(last.at.into()) {
            Err(unfinished(format!("{} from the goal", number(self.world.goal().distance(last.at.into())))))
        } else if let Some(body) = self.situation.carrying {
            Err(self.blaming(body, unfinished(format!("with the body of {} still carried", self.name(body)))))
        } else if let Some(guard) = self.situation.left_to_clear(self.world) {
            Err(self.blaming(
                guard,
                unfinished(format!("with guard {} still up, against clear_all,", self.name(guard))),
            ))
        } else {
            Ok(())
        }
    }

    fn overload(&self) -> Fault {
        self.fault_here(
            FaultKind::Undecided,
            "the guards make too many laps to follow on the way to the step".into(),
        )
    }

    fn name(&self, guard: usize) -> String {
        quoted(self.world.guard_id(guard))
    }

    fn blaming(&self, guard: usize, fault: Fault) -> Fault {
        Fault { guard: Some(self.world.guard_id(guard).into()), ..fault }
    }

    fn fault_here(&self, kind: FaultKind, message: String) -> Fault {
        let step = &self.steps[self.index];
        self.fault(kind, step.t, step.at.into(), message)
    }

    fn fault(&self, kind: FaultKind, t: f64, at: Vec2, message: String) -> Fault {
        Fault { kind, t, at: at.into(), guard: None, step: self.index, message }
    }
}
