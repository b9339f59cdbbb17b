//! A level as it runs inside a game.

mod actor;
mod devices;
mod hands;
mod report;
mod saving;
pub(crate) mod stage;
mod steered;
mod tuning;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::DeviceId;
use ghostrun_world::{Level, Point};
use serde::{Deserialize, Serialize};

pub use actor::Actor;
pub use hands::Hands;
pub use report::{
    CompanionState, CompanionStatus, Duty, Event, EventKind, GuardId, GuardState, GuardStatus, Intruder,
};
pub use steered::Steered;
pub use tuning::{Hunting, Tuning};

use crate::companion::Companion;
use crate::error::{AgentError, amount, place, within};
use crate::ground::Opening;
use crate::guards::{Figure, Guards};
use stage::Stage;

/// A step is cut into ticks of at most this many seconds, and what is left after this many is dropped.
const LONGEST_TICK: f64 = 0.1;
const MOST_TICKS: f64 = 600.0;

/// A player who has moved this many times faster than the level lets him has been put there, and crossed nothing.
const JUMP: f64 = 10.0;

/// The guards of a level and the player's companion, which a game steps each frame.
///
/// The same calls always give the same movement and events. A guard follows the timeline that the solver analyses
/// until he notices someone, finds a body, or hears a call or a noise of the game's own.
pub struct Simulation {
    stage: Stage,
    guards: Guards,
    party: Party,
}

/// What a save holds besides the guards.
#[derive(Default, Serialize, Deserialize)]
struct Party {
    player: Option<Figure>,
    /// Where he was after the last step.
    player_was: Option<Vec2>,
    /// Whether he has finished the level. No guard senses him then, but his companion still comes to him.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_left: bool,
    companion: Option<Companion>,
    /// The triggers that have been set off.
    sprung: Vec<DeviceId>,
    /// How many of the events the game has had.
    delivered: usize,
}

impl Simulation {
    /// At time 0, with every door shut, and with no player or companion yet.
    pub fn new(level: &Level, tuning: Tuning) -> Result<Self, AgentError> {
        let (stage, mesh) = Stage::new(level, tuning)?;
        Ok(Self { guards: Guards::new(&stage, mesh)?, stage, party: Party::default() })
    }

    /// Where the player is at the end of the next step, in which he goes straight there. Only a guard who senses him learns of it.
    pub fn set_player(&mut self, at: Point, is_crouched: bool) -> Result<(), AgentError> {
        let at = place("the player's position", at)?;
        self.party.player = Some(Figure { at, velocity: Vec2::ZERO, is_crouched });
        Ok(())
    }

    /// Until he is set again nobody senses him, as when he is in a vent, and his companion waits.
    pub fn remove_player(&mut self) {
        (self.party.player, self.party.player_was) = (None, None);
    }

    /// Puts the companion at the nearest place to `at` that has room, or with `None` takes him away.
    pub fn place_companion(&mut self, at: Option<Point>) -> Result<(), AgentError> {
        let spot = at
            .map(|it| place("the companion's position", it).and_then(|_| self.guards.crowd.mesh().spot(it)));
        self.party.companion = spot.transpose()?.map(|it| Companion::new(it.at, self.time()));
        Ok(())
    }

    /// A noise of the game's own, which starts a hunt. Guards hear it in the next step, if it carries to them round the
    /// walls. The level's own noises come from [`set_off`](Self::set_off) and [`throw`](Self::throw).
    pub fn make_noise(&mut self, at: Point, earshot: f64) -> Result<(), AgentError> {
        self.guards.make_noise(place("the noise's position", at)?, amount("the earshot", earshot)?);
        Ok(())
    }

    /// Unless the level's bodies vanish, his lies there for others to find. Whether it was allowed is the game's to say.
    pub fn take_down(&mut self, guard: GuardId) -> Result<(), AgentError> {
        self.guard(guard)?;
        self.guards.take_down(&self.stage, guard.0)
    }

    /// Takes him down if he is up, and lays his body at `to`. With `None`, as when it is carried, nobody finds it.
    pub fn move_body(&mut self, guard: GuardId, to: Option<Point>) -> Result<(), AgentError> {
        let to = to.map(|it| place("the body's position", it)).transpose()?;
        self.take_down(guard).map(|()| self.guards.move_body(&self.stage, guard.0, to))
    }

    /// Makes him hunt and chase this many times as fast as the tuning says. His routine stays as it was solved.
    pub fn set_pace(&mut self, guard: GuardId, pace: f64) -> Result<(), AgentError> {
        self.guard(guard)?;
        self.guards.memory.minds[guard.0].pace = Some(within("the pace", pace, 1e-3, 1e3)?);
        Ok(())
    }

    /// Lets `time` pass, up to a minute, and gives what the guards have done since the last step.
    ///
    /// About `work` at most goes into hearing, hunting and finding ways, in the units of
    /// [`NavMesh::advance`](crate::NavMesh::advance). Sight and patrols are never put off.
    pub fn step(&mut self, time: f64, work: u64) -> Result<&[Event], AgentError> {
        let time = amount("the time", time)?.min(LONGEST_TICK * MOST_TICKS);
        let events = &mut self.guards.memory.events;
        events.drain(..self.party.delivered.min(events.len()));
        self.party.delivered = 0;
        self.work_out_velocity(time);
        let ticks = (time / LONGEST_TICK - 1e-9).ceil().max(1.0);
        for to_come in (0..ticks as u32).rev().map(|it| f64::from(it) * time / ticks) {
            let player = self.party.player.map(|it| Figure { at: it.at - it.velocity * to_come, ..it });
            self.tick(time / ticks, player, work.div_ceil(ticks as u64))?;
        }
        self.party.delivered = self.guards.memory.events.len();
        Ok(&self.guards.memory.events)
    }

    /// The player goes straight, in `time`, from where he was to where he has been set.
    fn work_out_velocity(&mut self, time: f64) {
        let (Some(player), world) = (&mut self.party.player, self.stage.world()) else { return };
        let way = player.at - self.party.player_was.unwrap_or(player.at);
        // A move in a step of no time is left for the next step.
        if time > 0.0 || way.length() <= world.epsilon() {
            let is_a_jump = way.length() > JUMP * world.fastest_speed() * time;
            player.velocity = if is_a_jump || time == 0.0 { Vec2::ZERO } else { way / time };
            self.party.player_was = Some(player.at);
        }
    }

    fn tick(&mut self, time: f64, player: Option<Figure>, work: u64) -> Result<(), AgentError> {
        let (now, companion) = (self.time() + time, &mut self.party.companion);
        // The guards' share is fixed, or a player whom they do not sense would sway them through his companion.
        let share = if companion.is_some() { work.div_ceil(2) } else { 0 };
        if let Some(companion) = companion {
            companion.think(&self.stage, &self.guards, player, share);
            companion.walk(now, time);
        }
        let player = player.filter(|_| !self.party.has_left);
        let intruders = [player, companion.as_ref().map(|it| it.figure)];
        player.into_iter().for_each(|it| self.spring_triggers(it.track(now, time)));
        if self.guards.tick(&self.stage, time, intruders, (work - share).max(work.min(1)))? {
            self.warn_the_companion();
        }
        self.open_doors_for_guards()
    }

    /// The seconds that have passed.
    pub fn time(&self) -> f64 {
        self.guards.memory.now
    }

    /// The guard or laser with this id in the level.
    pub fn guard_id(&self, id: &str) -> Result<GuardId, AgentError> {
        self.stage.world().sensors().find(id).map(GuardId).ok_or_else(|| AgentError::NoSuchId(id.into()))
    }

    /// One guard as he is now.
    pub fn guard(&self, guard: GuardId) -> Result<GuardStatus, AgentError> {
        self.guards
            .memory
            .minds
            .get(guard.0)
            .map(|_| self.guards.status(&self.stage, guard.0))
            .ok_or(AgentError::StaleId)
    }

    /// The level's guards and then its lasers.
    pub fn guards(&self) -> impl ExactSizeIterator<Item = GuardStatus> {
        self.guards.memory.minds.ids().map(|guard| self.guards.status(&self.stage, guard))
    }

    /// If one has been placed.
    pub fn companion(&self) -> Option<CompanionStatus> {
        self.party.companion.as_ref().map(|it| it.status(&self.stage, self.party.player))
    }

    /// The doorways and the mouths of corridors that guards know of.
    pub fn openings(&self) -> &[Opening] {
        &self.stage.openings
    }
}
