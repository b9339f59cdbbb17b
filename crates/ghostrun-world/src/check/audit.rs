use super::{Fault, FaultKind};
use crate::format::PlanStep;
use crate::geometry::{Segment, Span, Vec2};
use crate::level::{Target, World};
use crate::limits;
use crate::sight::{Heed, Lookout, Organ, Subject, Track};
use crate::situation::{Busy, Deed, Detection, Discovery, Mishap, Refusal, Situation};
use crate::text::{number, point, quoted};

/// Takes a plan through the rules one step at a time, so that a caller can pause between steps.
pub struct Audit<'a> {
    world: &'a World,
    steps: &'a [PlanStep],
    index: usize,
    /// A plan that is noticed further than this fails, whatever the rules allow.
    allowed: Detection,
    pub situation: Situation,
}

impl<'a> Audit<'a> {
    pub fn new(world: &'a World, steps: &'a [PlanStep], allowed: Detection) -> Self {
        // Not the last step's time, which may yet prove malformed.
        let end = steps.iter().map(|step| step.t).fold(0.0, f64::max).min(limits::LARGEST);
        Self { world, steps, index: 0, allowed, situation: Situation::new(end) }
    }

    /// Checks the way to the next step and its action, and returns whether any steps remain.
    pub fn check_next(&mut self, lookout: &mut Lookout<'_>) -> Result<bool, Fault> {
        let track = self.track()?;
        let blunder = self.first_blunder(track);
        // Up to a blunder the plan is sound, and a sighting there comes first.
        let sound = blunder
            .as_ref()
            .map_or(track, |fault| track.during(Span::new(track.time.from.min(fault.t), fault.t)));
        self.advance(lookout, sound)?;
        blunder.map_or_else(|| self.act(lookout), Err)
    }

    /// As `check_next`, but takes the player's own way to the step on trust, if that can change nothing.
    pub fn trust_next(&mut self, lookout: &mut Lookout<'_>) -> Result<bool, Fault> {
        if !self.world.is_basic {
            return self.check_next(lookout);
        }
        self.check_bodies()?;
        self.act(lookout)
    }

    fn advance(&mut self, lookout: &mut Lookout<'_>, track: Track) -> Result<(), Fault> {
        let outcome = self.situation.advance(lookout, track, self.steps[self.index].crouched, self.allowed);
        outcome.map_err(|mishap| self.fault_of(mishap, lookout, track))
    }

    fn act(&mut self, lookout: &mut Lookout<'_>) -> Result<bool, Fault> {
        let (world, step) = (self.world, &self.steps[self.index]);
        let (at, is_last) = (Vec2::from(step.at), self.index + 1 == self.steps.len());
        if let Some(action) = &step.action {
            let refused = |message| Fault {
                guard: action.victim().map(Into::into),
                ..self.fault_here(FaultKind::BadAction, message)
            };
            let deed = Deed::of(world, action, at).map_err(refused)?;
            match self.situation.permits(world, deed, at, step.t) {
                Ok(()) => self.situation.apply(lookout, deed, at, step.t).map_err(|_| self.overload())?,
                Err(Refusal::Overload) => return Err(self.overload()),
                Err(refusal) => {
                    let fault = refused(refusal.message(world, deed, self.situation.carrying));
                    return Err(self
                        .situation
                        .carrying
                        .filter(|_| deed == Deed::Drop)
                        .map_or(fault.clone(), |body| self.blaming(body, fault)));
                }
            }
            self.check_bodies()?;
            // What the action changes counts at that instant too. A walk that follows begins with it.
            if is_last && !world.is_basic {
                self.advance(lookout, Track::still(at, Span::instant(step.t)))?;
            }
        }
        if is_last {
            return self.check_ending(step).map(|()| false);
        }
        self.index += 1;
        Ok(true)
    }

    /// The way to the current step. For the first step, that is the instant of starting.
    fn track(&mut self) -> Result<Track, Fault> {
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
        if step.crouched && !self.world.can_crouch() {
            let message = "the player crouches, but has no \"crouch_speed\"".into();
            return Err(self.fault(FaultKind::BadMove, before.t, before.at.into(), message));
        }
        if let Some(Busy { until, emerges_at: Some(end) }) = self.situation.busy {
            if end.distance(step.at.into()) > self.world.epsilon
                || self.situation.is_free(self.world, step.t).is_err()
            {
                let message = format!(
                    "the passage lets the player out at {} at {} s, but the next step is",
                    point(end.into()),
                    number(until)
                );
                return Err(self.fault_here(FaultKind::BadMove, message));
            }
            self.situation.busy = None;
            return Ok(Track::still(step.at.into(), Span::new(until.min(step.t), step.t)));
        }
        // The slack at the start is no way into a wall.
        let from = if self.index == 0 { self.world.start() } else { before.at.into() };
        Ok(Track { path: Segment::new(from, step.at.into()), time: Span::new(before.t, step.t) })
    }

    /// The first fault on `track` that has nothing to do with guards.
    fn first_blunder(&self, track: Track) -> Option<Fault> {
        let (world, Track { path, time }) = (self.world, track);
        let along = |fraction, kind, message| self.fault(kind, time.at(fraction), path.at(fraction), message);
        let top_speed = world.speed(self.situation.carrying.is_some(), self.steps[self.index].crouched);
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
        let in_bounds = path.part(Span::new(0.0, inside));
        let contact = world.first_contact(in_bounds).map(|fraction| {
            let name =
                world.obstacle_near(path.at(fraction * inside), world.clearance() + 4.0 * world.epsilon);
            let message = format!("the player touches {}", name.as_deref().unwrap_or("an obstacle"));
            along(fraction * inside, FaultKind::Obstacle, message)
        });
        let door = self.situation.door_on(world, in_bounds).map(|(door, fraction)| {
            let name = world.device_of(door).map(|door| quoted(&door.id)).unwrap_or_default();
            along(
                fraction * inside,
                FaultKind::Obstacle,
                format!("the player touches door {name}, which is shut,"),
            )
        });
        let late = world.def.rules.time_limit.filter(|_| time.to > world.latest_finish()).map(|limit| {
            let limit = limit.max(time.from);
            self.fault(FaultKind::TimeLimit, limit, track.position(limit), "the time limit runs out".into())
        });
        [contact, door, leaving, late].into_iter().flatten().min_by(|a, b| a.t.total_cmp(&b.t))
    }

    fn fault_of(&self, mishap: Mishap, lookout: &mut Lookout<'_>, track: Track) -> Fault {
        let on_track = |kind, time: f64, message| self.fault(kind, time, track.position(time), message);
        match mishap {
            Mishap::Noticed { guard, during } => {
                let name = self.world.guard_name(guard);
                let (kind, message) = match self.organ_that_senses(lookout, guard, track, during) {
                    Organ::Touch => (FaultKind::Obstacle, format!("the player touches {name}")),
                    Organ::Beam => (FaultKind::Seen, format!("the player breaks {name}")),
                    Organ::Nose => (FaultKind::Seen, format!("{name} smells the player")),
                    Organ::Ear => (FaultKind::Seen, format!("{name} hears the player")),
                    _ if self.situation.meters.peak >= 1.0 => {
                        (FaultKind::Seen, format!("{name} notices the player"))
                    }
                    _ => (FaultKind::Seen, format!("{name} sees the player")),
                };
                self.blaming(guard, on_track(kind, during.from, message))
            }
            Mishap::BodySeen(found) => self.body_seen(found),
            Mishap::Held(Refusal::Busy(until), time) => on_track(
                FaultKind::BadMove,
                time,
                format!("the take-down lasts until {} s, but the player moves", number(until)),
            ),
            Mishap::Held(_, time) => {
                on_track(FaultKind::BadMove, time, "the player walks on in the middle of a fight".into())
            }
            Mishap::Killed(guard, time) => self.blaming(
                guard,
                on_track(
                    FaultKind::Killed,
                    time,
                    format!("the player loses the fight with guard {}", self.name(guard)),
                ),
            ),
            Mishap::CannotFight(guard, time) => {
                let message = format!(
                    "guard {} has noticed the player, who cannot fight him with something in between,",
                    self.name(guard)
                );
                self.blaming(guard, on_track(FaultKind::Seen, time, message))
            }
            Mishap::Overload => self.overload(),
        }
    }

    fn organ_that_senses(
        &self,
        lookout: &mut Lookout<'_>,
        guard: usize,
        track: Track,
        during: Span,
    ) -> Organ {
        let (watcher, moment) =
            (&self.world.guards[guard], track.during(Span::new(during.from, during.at(1e-3))));
        lookout.look_for(Subject::player(self.steps[self.index].crouched), &self.situation);
        let mut organs = watcher.senses().map(|sense| sense.organ).filter(|_| !watcher.is_plain);
        let organ = organs.find(|&organ| {
            lookout.heed = Heed::Only(organ);
            lookout.first_sighting(guard, moment).is_ok_and(|seen| seen.is_some())
        });
        lookout.heed = Heed::All;
        organ.unwrap_or(watcher.main.organ)
    }

    fn check_bodies(&self) -> Result<(), Fault> {
        self.situation
            .body_seen_by(self.steps[self.index].t)
            .map_or(Ok(()), |found| Err(self.body_seen(found)))
    }

    fn body_seen(&self, found: Discovery) -> Fault {
        let message =
            format!("guard {} sees the body of {}", self.name(found.witness), self.name(found.body));
        self.blaming(found.witness, self.fault(FaultKind::BodySeen, found.time, found.at, message))
    }

    fn check_ending(&self, last: &PlanStep) -> Result<(), Fault> {
        let (world, situation, at) = (self.world, &self.situation, Vec2::from(last.at));
        let unfinished = |how: String| self.fault_here(FaultKind::Unfinished, format!("the plan ends {how}"));
        if !situation.is_at_goal(world, at) {
            let refusals = || world.exits().map(|exit| situation.reach(world, at, Target::exit(exit)));
            let distance =
                world.exits().map(|exit| at.distance(exit.at.into())).fold(f64::INFINITY, f64::min);
            Err(unfinished(match refusals().any(|it| it == Err(Refusal::Shielded)) {
                true => "with a wall, a fence or a shut door between the player and the goal".into(),
                false => format!("{} from the goal", number(distance)),
            }))
        } else if let Some(fight) = &situation.fight {
            Err(self.blaming(fight.an_enemy(), unfinished("in the middle of a fight".into())))
        } else if situation.is_free(world, last.t).is_err()
            || situation.busy.is_some_and(|it| it.emerges_at.is_some())
        {
            Err(unfinished("before its last action is over".into()))
        } else if let Some(body) = situation.carrying {
            Err(self.blaming(body, unfinished(format!("with the body of {} still carried", self.name(body)))))
        } else if let Some(fact) = situation.first_unmet(world) {
            Err(match world.device_of(fact) {
                Some(item) => unfinished(format!("without the required item {}", quoted(&item.id))),
                None if world.def.guards[fact].target => {
                    self.blaming(fact, unfinished(format!("with the target {} still up", self.name(fact))))
                }
                None => self.blaming(
                    fact,
                    unfinished(format!("with guard {} still up, against clear_all,", self.name(fact))),
                ),
            })
        } else {
            Ok(())
        }
    }

    /// The check has run out of time on the way to the current step.
    pub(super) fn out_of_time(&self) -> Fault {
        self.fault_here(FaultKind::Undecided, "the budget ran out on the way to the step".into())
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
