//! The verifier, which takes a plan through the rules one step at a time and words its first fault.

use super::{Fault, FaultKind};
use crate::format::PlanStep;
use crate::frame::Frame;
use crate::geometry::{Segment, Span, Vec2};
use crate::ids::SensorId;
use crate::limits;
use crate::model::{Detection, Fact, World};
use crate::senses::{SenseKind, Subject};
use crate::state::{BodyDiscovery, Busy, PlanFailure, Refusal, ResolvedAction, WorldState};
use crate::terrain::Unreachable;
use crate::text::{number, quoted};
use crate::visibility::{SenseFilter, Track, VisibilityQuery};

/// Verifies a plan one step at a time, so that a caller can pause between steps.
pub struct Verifier<'a> {
    world: &'a World,
    steps: &'a [PlanStep],
    /// The index of the next step to verify.
    index: usize,
    /// A plan that is noticed further than this fails, whatever the rules allow.
    allowed: Detection,
    /// The state after the steps that have been verified so far.
    pub world_state: WorldState,
}

impl<'a> Verifier<'a> {
    /// A verifier at the start of `steps`, which may be noticed as far as `allowed`.
    pub fn new(world: &'a World, steps: &'a [PlanStep], allowed: Detection) -> Self {
        // Take the greatest time and not the last step's, because the steps may turn out to be out of order.
        let end = steps.iter().map(|step| step.t).fold(0.0, f64::max).min(limits::LARGEST);
        Self { world, steps, index: 0, allowed, world_state: WorldState::new(end) }
    }

    /// Verifies the movement to the next step and that step's action. Returns whether any steps remain.
    pub fn check_next(&mut self, visibility: &mut VisibilityQuery<'_>) -> Result<bool, Fault> {
        let track = self.track()?;
        let movement_fault = self.first_movement_fault(track);
        // A sighting before the movement fault is the earlier fault, so follow the track up to that point first.
        let before_fault = movement_fault
            .as_ref()
            .map_or(track, |fault| track.during(Span::new(track.time.from.min(fault.t), fault.t)));
        self.advance(visibility, before_fault)?;
        movement_fault.map_or_else(|| self.act(visibility), Err)
    }

    /// Like [`Verifier::check_next`], but skips the movement, which the caller knows to be valid. In a level with
    /// optional rules the movement can change the state, so there it is verified after all.
    pub fn trust_next(&mut self, visibility: &mut VisibilityQuery<'_>) -> Result<bool, Fault> {
        if !self.world.is_basic() {
            return self.check_next(visibility);
        }
        self.check_bodies()?;
        self.act(visibility)
    }

    fn advance(&mut self, visibility: &mut VisibilityQuery<'_>, track: Track) -> Result<(), Fault> {
        let outcome =
            self.world_state.advance(visibility, track, self.steps[self.index].crouched, self.allowed);
        outcome.map_err(|failure| self.fault_of(failure, visibility, track))
    }

    /// Verifies and applies the current step's action, and the ending if this is the last step. Returns whether any
    /// steps remain.
    fn act(&mut self, visibility: &mut VisibilityQuery<'_>) -> Result<bool, Fault> {
        let (world, step) = (self.world, &self.steps[self.index]);
        let (at, is_last) = (Vec2::from(step.at), self.index + 1 == self.steps.len());
        if let Some(action) = &step.action {
            let refused = |message| Fault {
                guard: action.victim().map(Into::into),
                ..self.fault_here(FaultKind::BadAction, message)
            };
            let resolved = ResolvedAction::of(world, action, at).map_err(refused)?;
            match self.world_state.permits(world, resolved, at, step.t) {
                Ok(()) => self
                    .world_state
                    .apply(visibility, resolved, at, step.t)
                    .map_err(|_| self.work_limit_fault())?,
                Err(Refusal::WorkLimitExceeded) => return Err(self.work_limit_fault()),
                Err(refusal) => {
                    let fault = refused(refusal.message(world, resolved, self.world_state.player.carrying));
                    return Err(self
                        .world_state
                        .player
                        .carrying
                        .filter(|_| resolved == ResolvedAction::Drop)
                        .map_or(fault.clone(), |body| self.with_guard(body, fault)));
                }
            }
            self.check_bodies()?;
            // What the action changes already counts at that instant. After any other step, the next track tests
            // this.
            if is_last && !world.is_basic() {
                self.advance(visibility, Track::still(at, Span::instant(step.t)))?;
            }
        }
        if is_last {
            return self.check_ending(step).map(|()| false);
        }
        self.index += 1;
        Ok(true)
    }

    /// The player's movement to the current step, once the step is known to be well formed. For the first step, it
    /// is the instant of starting.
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
            && (step.t != 0.0 || self.world.start().distance(step.at.into()) > self.world.epsilon())
        {
            return Err(at_start(FaultKind::WrongStart, "the plan does not begin where the player does"));
        }
        if step.t < before.t {
            return Err(
                self.fault_here(FaultKind::Malformed, format!("time runs back from {} s", number(before.t)))
            );
        }
        if step.crouched && !self.world.player().can_crouch() {
            let message = "the player crouches, but has no \"crouch_speed\"".into();
            return Err(self.fault(FaultKind::BadMove, before.t, before.at.into(), message));
        }
        if let Some(Busy { until, emerges_at: Some(end) }) = self.world_state.player.busy {
            if end.distance(step.at.into()) > self.world.epsilon()
                || self.world_state.player.is_free(self.world, step.t).is_err()
            {
                let message = format!(
                    "the passage lets the player out at {} at {} s, but the next step is",
                    self.world.frame().describe(end.into()),
                    number(until)
                );
                return Err(self.fault_here(FaultKind::BadMove, message));
            }
            self.world_state.player.busy = None;
            // As at the start, he sets out from the true end, so that the slack cannot cross a wall or a beam.
            let path = Segment::new(end, step.at.into());
            return Ok(Track { path, time: Span::new(until.min(step.t), step.t) });
        }
        // The first step may be ε from the start. Begin at the true start, so that this slack cannot cross a wall.
        let from = if self.index == 0 { self.world.start() } else { before.at.into() };
        Ok(Track { path: Segment::new(from, step.at.into()), time: Span::new(before.t, step.t) })
    }

    /// The first fault on `track` that does not involve a guard: speed, bounds, obstacles, doors or the time limit.
    fn first_movement_fault(&self, track: Track) -> Option<Fault> {
        let (world, Track { path, time }) = (self.world, track);
        let along = |fraction, kind, message| self.fault(kind, time.at(fraction), path.at(fraction), message);
        let top_speed = world
            .player()
            .speed_when(self.world_state.player.carrying.is_some(), self.steps[self.index].crouched);
        if path.length() > top_speed * time.length() + world.epsilon() {
            let (distance, duration, top) = (number(path.length()), number(time.length()), number(top_speed));
            let message = format!(
                "the player is too fast: with a top speed of {top} he sets out to go {distance} in {duration} s"
            );
            return Some(along(0.0, FaultKind::TooFast, message));
        }
        let inside = world.terrain().allowed_bounds().clip(path).map_or(0.0, |inside| inside.to);
        let leaving = (!world.terrain().allowed_bounds().contains(path.to))
            .then(|| along(inside, FaultKind::OutOfBounds, "the player leaves the bounds".into()));
        let in_bounds = path.part(Span::new(0.0, inside));
        let contact = world.terrain().first_contact(in_bounds).map(|fraction| {
            let name = world.terrain().obstacle_near(
                path.at(fraction * inside),
                world.terrain().clearance() + 4.0 * world.epsilon(),
            );
            let message = format!("the player touches {}", name.as_deref().unwrap_or("an obstacle"));
            along(fraction * inside, FaultKind::Obstacle, message)
        });
        let door = self.world_state.door_on(world, in_bounds).map(|(door, fraction)| {
            let name = quoted(&world.device(door).name);
            along(
                fraction * inside,
                FaultKind::Obstacle,
                format!("the player touches door {name}, which is shut,"),
            )
        });
        let late = world.rules().time_limit.filter(|_| time.to > world.latest_finish()).map(|limit| {
            let limit = limit.max(time.from);
            self.fault(FaultKind::TimeLimit, limit, track.position(limit), "the time limit runs out".into())
        });
        [contact, door, leaving, late].into_iter().flatten().min_by(|a, b| a.t.total_cmp(&b.t))
    }

    /// Words a `failure` on `track` as a fault.
    fn fault_of(&self, failure: PlanFailure, visibility: &mut VisibilityQuery<'_>, track: Track) -> Fault {
        let on_track = |kind, time: f64, message| self.fault(kind, time, track.position(time), message);
        match failure {
            PlanFailure::Noticed { guard, during } => {
                let name = self.world.sensors().describe(guard);
                let (kind, message) = match self.sense_that_notices(visibility, guard, track, during) {
                    SenseKind::Touch => (FaultKind::Obstacle, format!("the player touches {name}")),
                    SenseKind::Beam => (FaultKind::Seen, format!("the player breaks {name}")),
                    SenseKind::Proximity => (FaultKind::Seen, format!("the player comes too near to {name}")),
                    SenseKind::Smell => (FaultKind::Seen, format!("{name} smells the player")),
                    SenseKind::Hearing => (FaultKind::Seen, format!("{name} hears the player")),
                    _ if self.world_state.player.meters.peak >= 1.0 => {
                        (FaultKind::Seen, format!("{name} notices the player"))
                    }
                    _ => (FaultKind::Seen, format!("{name} sees the player")),
                };
                self.with_guard(guard, on_track(kind, during.from, message))
            }
            PlanFailure::BodySeen(found) => self.body_seen(found),
            PlanFailure::MustStandStill(Refusal::Busy(until), time) => on_track(
                FaultKind::BadMove,
                time,
                format!("the take-down lasts until {} s, but the player moves", number(until)),
            ),
            PlanFailure::MustStandStill(_, time) => {
                on_track(FaultKind::BadMove, time, "the player walks on in the middle of a fight".into())
            }
            PlanFailure::Killed(guard, time) => self.with_guard(
                guard,
                on_track(
                    FaultKind::Killed,
                    time,
                    format!("the player loses the fight with guard {}", self.name(guard)),
                ),
            ),
            PlanFailure::CannotFight(guard, time) => {
                let message = format!(
                    "guard {} has noticed the player, who cannot fight him with something in between,",
                    self.name(guard)
                );
                self.with_guard(guard, on_track(FaultKind::Seen, time, message))
            }
            PlanFailure::WorkLimitExceeded => self.work_limit_fault(),
        }
    }

    /// Which sense of `guard` notices the player at the start of `during`, for the message.
    fn sense_that_notices(
        &self,
        visibility: &mut VisibilityQuery<'_>,
        guard: SensorId,
        track: Track,
        during: Span,
    ) -> SenseKind {
        let (sensor, moment) =
            (self.world.sensor(guard), track.during(Span::new(during.from, during.at(1e-3))));
        visibility.look_for(Subject::player(self.steps[self.index].crouched), &self.world_state.sight);
        let mut kinds = sensor.senses().map(|sense| sense.kind).filter(|_| !sensor.is_plain);
        let kind = kinds.find(|&kind| {
            visibility.filter = SenseFilter::Only(kind);
            visibility.first_sighting(guard, moment).is_ok_and(|seen| seen.is_some())
        });
        visibility.filter = SenseFilter::All;
        kind.unwrap_or(sensor.main.kind)
    }

    /// Fails if a body is seen by the time of the current step.
    fn check_bodies(&self) -> Result<(), Fault> {
        self.world_state
            .body_seen_by(self.steps[self.index].t)
            .map_or(Ok(()), |found| Err(self.body_seen(found)))
    }

    fn body_seen(&self, found: BodyDiscovery) -> Fault {
        let message =
            format!("guard {} sees the body of {}", self.name(found.witness), self.name(found.body));
        self.with_guard(found.witness, self.fault(FaultKind::BodySeen, found.time, found.at, message))
    }

    /// Fails unless the plan may end at the step `last`: at an exit, with nothing in progress and every objective
    /// met.
    fn check_ending(&self, last: &PlanStep) -> Result<(), Fault> {
        let (world, world_state, at) = (self.world, &self.world_state, Vec2::from(last.at));
        let unfinished = |how: String| self.fault_here(FaultKind::Unfinished, format!("the plan ends {how}"));
        if !world_state.is_at_goal(world, at) {
            let refusals = || world.exits().iter().map(|&exit| world_state.reach(world, at, exit));
            let distance =
                world.exits().iter().map(|exit| at.distance(exit.at)).fold(f64::INFINITY, f64::min);
            Err(unfinished(match refusals().any(|it| it == Err(Unreachable::Blocked)) {
                true => "with a wall, a fence or a shut door between the player and the goal".into(),
                false => format!("{} from the goal", number(distance)),
            }))
        } else if let Some(fight) = &world_state.player.fight {
            Err(self.with_guard(fight.first_enemy(), unfinished("in the middle of a fight".into())))
        } else if world_state.player.is_free(world, last.t).is_err()
            || world_state.player.busy.is_some_and(|it| it.emerges_at.is_some())
        {
            Err(unfinished("before its last action is over".into()))
        } else if let Some(body) = world_state.player.carrying {
            Err(self
                .with_guard(body, unfinished(format!("with the body of {} still carried", self.name(body)))))
        } else if let Some(fact) = world_state.first_unmet(world) {
            Err(match fact {
                Fact::Used(item) => {
                    unfinished(format!("without the required item {}", quoted(&world.device(item).name)))
                }
                Fact::Down(guard) | Fact::Lured(guard) => {
                    let how = match world.sensor(guard).traits.is_target {
                        true => format!("with the target {} still up", self.name(guard)),
                        false => format!("with guard {} still up, against clear_all,", self.name(guard)),
                    };
                    self.with_guard(guard, unfinished(how))
                }
            })
        } else {
            Ok(())
        }
    }

    /// The fault to report when the time budget runs out.
    pub(super) fn out_of_time(&self) -> Fault {
        self.fault_here(FaultKind::Undecided, "the budget ran out on the way to the step".into())
    }

    fn work_limit_fault(&self) -> Fault {
        self.fault_here(
            FaultKind::Undecided,
            "the guards make too many laps to follow on the way to the step".into(),
        )
    }

    fn name(&self, guard: SensorId) -> String {
        quoted(self.world.sensors().name(guard))
    }

    /// `fault`, naming `guard` as the guard concerned.
    fn with_guard(&self, guard: SensorId, fault: Fault) -> Fault {
        Fault { guard: Some(self.world.sensors().name(guard).into()), ..fault }
    }

    fn fault_here(&self, kind: FaultKind, message: String) -> Fault {
        let step = &self.steps[self.index];
        self.fault(kind, step.t, step.at.into(), message)
    }

    fn fault(&self, kind: FaultKind, t: f64, at: Vec2, message: String) -> Fault {
        let frame = self.world.frame();
        let editor_place = (*frame != Frame::PLAIN).then(|| frame.describe(at.into()));
        Fault { kind, t, at: at.into(), editor_place, guard: None, step: self.index, message }
    }
}
