//! A whole game of a level with no engine: input in, frames out, until the player escapes or is caught.

use ghostrun_world::model::Fact;
use ghostrun_world::{Fault, FaultKind, Level, Plan, Point, verify};
use serde::Serialize;

use crate::player::{PlayerCommand, PlayerStatus, SteeredPlayer};
use crate::simulation::{MAX_RUN_TIME, Simulation, WORK_PER_FRAME};
use crate::{AgentError, Event, EventKind, GuardState, Intruder, Tuning};

/// The longest frame, in seconds.
const MAX_FRAME_TIME: f64 = 1.0;

/// A playtest ends after this many frames, which bounds the size of the recorded route.
const MAX_FRAMES: usize = 200_000;

/// What the person at the controls does in one frame. By default the player stands upright and does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlaytestInput {
    /// The direction in which the player moves at full speed. Its length does not matter, and with `[0, 0]` he stands.
    pub direction: Point,
    /// Whether the player crouches, if the level allows that.
    pub is_crouched: bool,
    /// What the player does at the start of the frame.
    pub command: Option<PlayerCommand>,
}

/// What happened in one frame of a [`Playtest`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlaytestFrame {
    /// What the guards did.
    pub events: Vec<Event>,
    /// Why the rules refused the player's command, in words.
    pub refusal: Option<String>,
}

/// How a [`Playtest`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The player reached an exit, and his route is a valid plan.
    Escaped,
    /// The player reached an exit, but his route breaks a rule. [`Playtest::fault`] says which.
    Refused,
    /// A guard attacked the player, or the player lost a fight.
    Caught,
    /// The level's time limit has passed, or the playtest has run for an hour or for 200,000 frames.
    Late,
}

/// A level played by hand, under exactly the rules that a plan must keep to.
///
/// The playtest moves the player itself, and records his route. For a player whom a game's physics move, use a
/// [`PlayerController`](crate::PlayerController).
pub struct Playtest {
    simulation: Simulation,
    player: Option<SteeredPlayer>,
    frames: usize,
    times_noticed: usize,
    ending: Option<Ending>,
    fault: Option<Fault>,
}

impl Playtest {
    /// Starts with the player at the level's start.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoRoom`] if a guard fits nowhere in the level.
    pub fn new(level: &Level) -> Result<Self, AgentError> {
        let mut playtest = Self::without_player(level)?;
        playtest.player = Some(SteeredPlayer::new(playtest.simulation.world()));
        Ok(playtest)
    }

    /// Starts with the guards alone, to watch how they hunt after a noise.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoRoom`] if a guard fits nowhere in the level.
    pub fn without_player(level: &Level) -> Result<Self, AgentError> {
        // By the level's rules, a guard with no meter notices the player at once.
        let simulation = Simulation::new(level, Tuning { notice_time: 0.0, ..Tuning::default() })?;
        Ok(Self { simulation, player: None, frames: 0, times_noticed: 0, ending: None, fault: None })
    }

    /// Makes a noise that starts a hunt.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::make_noise`].
    pub fn make_noise(&mut self, at: Point, earshot: f64) -> Result<(), AgentError> {
        self.simulation.make_noise(at, earshot)
    }

    /// Plays one frame of `time` seconds, which is clamped to the range from 0 to 1. Once the playtest has an
    /// [`ending`](Self::ending), nothing happens.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if `time` is not a number. A command that the rules refuse is not an error.
    pub fn step(&mut self, input: PlaytestInput, time: f64) -> Result<PlaytestFrame, AgentError> {
        if self.ending.is_some() {
            return Ok(PlaytestFrame::default());
        }
        let time = crate::error::amount("the time", time.clamp(0.0, MAX_FRAME_TIME))?;
        // The guards have their first look before the player can act.
        let mut events = if self.frames == 0 { self.advance(input, 0.0)? } else { Vec::new() };
        let refusal = match (&mut self.player, input.command) {
            (Some(player), Some(command)) => player.command(&self.simulation, command).err(),
            _ => None,
        };
        events.extend(self.advance(input, time)?);
        let count = |kind| events.iter().filter(|event| event.kind == kind).count();
        self.times_noticed += count(EventKind::Noticed(Intruder::Player));
        self.frames += 1;
        if let Some(ending) = self.reason_to_end(count(EventKind::Attacked(Intruder::Player)) > 0) {
            self.end(ending);
        }
        Ok(PlaytestFrame { events, refusal })
    }

    fn advance(&mut self, input: PlaytestInput, time: f64) -> Result<Vec<Event>, AgentError> {
        let simulation = &mut self.simulation;
        match &mut self.player {
            Some(player) => {
                player.step(simulation, input.direction.into(), input.is_crouched, time, WORK_PER_FRAME)
            }
            None => Ok(simulation.step(time, WORK_PER_FRAME)?.to_vec()),
        }
    }

    fn reason_to_end(&self, was_attacked: bool) -> Option<Ending> {
        let (world, now) = (self.simulation.world(), self.simulation.time());
        match &self.player {
            _ if was_attacked => Some(Ending::Caught),
            Some(player) if player.is_beaten => Some(Ending::Caught),
            _ if now > MAX_RUN_TIME || self.frames > MAX_FRAMES => Some(Ending::Late),
            Some(_) if now > world.latest_finish() => Some(Ending::Late),
            Some(player) if player.has_escaped(world) => Some(Ending::Escaped),
            _ => None,
        }
    }

    /// Verifies the route. An escape counts only if the route is a valid plan.
    fn end(&mut self, ending: Ending) {
        let has_escaped = ending == Ending::Escaped;
        let fault = self.route().and_then(|route| verify(self.simulation.level(), &route).err());
        // A run that was cut short is unfinished too, but that is not why it ended.
        self.fault = fault.filter(|fault| has_escaped || fault.kind != FaultKind::Unfinished);
        self.ending = Some(if has_escaped && self.fault.is_some() { Ending::Refused } else { ending });
    }

    /// The guards, the doors and the time.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The player, if there is one.
    pub fn player(&self) -> Option<PlayerStatus> {
        self.player.as_ref().map(|player| player.status(&self.simulation))
    }

    /// What [`PlayerCommand::Interact`] would do now, such as `open "gate"`.
    pub fn prompt(&self) -> Option<String> {
        self.player.as_ref()?.prompt(&self.simulation)
    }

    /// Where the bodies lie that the player has put down or shot.
    pub fn bodies(&self) -> &[Point] {
        self.player.as_ref().map_or(&[], |player| &player.bodies)
    }

    /// What has changed in the level, as the keys by which ghostrun's viewer shows and hides things, such as `down:0`
    /// for the first guard. A key may be listed twice.
    pub fn viewer_facts(&self) -> Vec<String> {
        let world = self.simulation.world();
        let down = self.simulation.guards().filter(|guard| guard.state == GuardState::Down);
        let open_doors = self.simulation.open_door_ids().map(Fact::Used);
        // By the rules a guard is down once his fight begins, but he is shown standing until he is beaten.
        let players_facts = self.player.iter().flat_map(|player| player.facts().iter());
        let players_facts =
            players_facts.filter(|fact| fact.down().is_none_or(|id| !world.sensor(id).is_a_guard()));
        let facts = down.map(|guard| Fact::Down(guard.id.0)).chain(open_doors).chain(players_facts);
        facts.map(|fact| fact.to_string()).collect()
    }

    /// How many times a guard has noticed the player.
    pub fn times_noticed(&self) -> usize {
        self.times_noticed
    }

    /// How the playtest ended, or `None` while it goes on.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The first rule that the player's route breaks. It is `None` until the playtest has ended.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    /// The player's route so far, or `None` if there is no player.
    pub fn route(&self) -> Option<Plan> {
        self.player.as_ref().map(SteeredPlayer::route)
    }
}
