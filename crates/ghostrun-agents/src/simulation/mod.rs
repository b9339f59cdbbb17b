//! A level as it runs inside a game: the calls that the game makes, and the order of work in a tick.

mod devices;
mod queries;
mod saving;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::DeviceId;
use ghostrun_world::model::World;
use ghostrun_world::{Level, Point};
use serde::{Deserialize, Serialize};

use crate::companion::Companion;
use crate::environment::Environment;
use crate::error::{AgentError, amount, place, within};
use crate::guards::{Guards, IntruderMotion};
use crate::status::{Event, GuardId};
use crate::tuning::Tuning;

/// A step is cut into ticks of at most this many seconds.
const MAX_TICK_TIME: f64 = 0.1;

/// The most ticks in one step. The rest of a longer step is dropped.
const MAX_TICKS: f64 = 600.0;

/// A player who has moved this many times faster than the level allows has been teleported, and has crossed nothing.
const TELEPORT_SPEED_FACTOR: f64 = 10.0;

/// The work limit of one frame in a playtest or a scenario.
pub(crate) const WORK_PER_FRAME: u64 = 200_000;

/// The longest that a playtest or a scenario runs, in seconds.
pub(crate) const MAX_RUN_TIME: f64 = 3600.0;

/// The guards of a level and the player's companion, which a game steps each frame.
///
/// The same calls always give the same movement and events. A guard follows the timeline that the solver analyses
/// until he notices someone, finds a body, or hears a call or a noise that the game makes.
pub struct Simulation {
    env: Environment,
    guards: Guards,
    party: Party,
}

/// The player's side of the simulation. A save holds all of it.
#[derive(Default, Serialize, Deserialize)]
struct Party {
    player: Option<IntruderMotion>,
    /// Where the player was after the last step.
    #[serde(rename = "player_was")]
    previous_position: Option<Vec2>,
    /// Whether the player has finished the level. No guard senses him then, but his companion still comes to him.
    #[serde(rename = "has_left", default, skip_serializing_if = "std::ops::Not::not")]
    has_finished: bool,
    companion: Option<Companion>,
    /// The triggers that have gone off.
    #[serde(rename = "sprung")]
    fired_triggers: Vec<DeviceId>,
    /// How many of the guards' events the last step returned. The next step discards them.
    #[serde(rename = "delivered")]
    delivered_events: usize,
}

impl Simulation {
    /// Starts at time 0, with every door shut, and with no player or companion yet.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] names a setting of `tuning` that is out of range. [`AgentError::NoRoom`] means that
    /// a guard of the tuning's radius fits nowhere.
    pub fn new(level: &Level, tuning: Tuning) -> Result<Self, AgentError> {
        let (env, mesh) = Environment::new(level, tuning)?;
        Ok(Self { guards: Guards::new(&env, mesh)?, env, party: Party::default() })
    }

    /// Sets where the player is at the end of the next step. During that step he moves there in a straight line.
    /// Only a guard who senses the player learns where he is.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if a coordinate is not finite or is too large.
    pub fn set_player(&mut self, at: Point, is_crouched: bool) -> Result<(), AgentError> {
        let at = place("the player's position", at)?;
        self.party.player = Some(IntruderMotion { at, velocity: Vec2::ZERO, is_crouched });
        Ok(())
    }

    /// Takes the player out of the level, as when he is in a vent. Until he is set again no guard senses him, and his
    /// companion waits.
    pub fn remove_player(&mut self) {
        self.party.player = None;
        self.party.previous_position = None;
    }

    /// Puts the companion at the nearest place to `at` that has room. `None` takes the companion away.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if a coordinate is not finite or is too large, and [`AgentError::NoRoom`] if the
    /// companion fits nowhere.
    pub fn place_companion(&mut self, at: Option<Point>) -> Result<(), AgentError> {
        let Some(at) = at else {
            self.party.companion = None;
            return Ok(());
        };
        place("the companion's position", at)?;
        let nearest = self.guards.crowd.mesh().spot(at)?;
        self.party.companion = Some(Companion::new(nearest.at, self.time()));
        Ok(())
    }

    /// Makes a noise that is not part of the level, which starts a hunt. Guards hear it in the next step, if the
    /// distance round the walls is within `earshot`. The level's own noises come from [`set_off`](Self::set_off) and
    /// [`throw`](Self::throw).
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if a number is not finite or is too large, or if `earshot` is negative.
    pub fn make_noise(&mut self, at: Point, earshot: f64) -> Result<(), AgentError> {
        self.guards.make_noise(place("the noise's position", at)?, amount("the earshot", earshot)?);
        Ok(())
    }

    /// Takes a guard down. Unless the level's bodies vanish, his body lies there for other guards to find. The game
    /// decides whether the take-down was allowed.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the level has no such guard.
    pub fn take_down(&mut self, guard: GuardId) -> Result<(), AgentError> {
        self.guard(guard)?;
        self.guards.take_down(&self.env, guard.0)
    }

    /// Takes a guard down if he is still up, and lays his body at `to`. With `None` no guard can find the body, as
    /// when the player carries it.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the level has no such guard, and [`AgentError::OutOfRange`] if a coordinate is not
    /// finite or is too large.
    pub fn move_body(&mut self, guard: GuardId, to: Option<Point>) -> Result<(), AgentError> {
        let to = to.map(|point| place("the body's position", point)).transpose()?;
        self.take_down(guard)?;
        self.guards.move_body(&self.env, guard.0, to);
        Ok(())
    }

    /// Makes a guard hunt and chase `pace` times as fast as the tuning says. His routine stays as it was solved.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the level has no such guard, and [`AgentError::OutOfRange`] unless `pace` is from
    /// 0.001 to 1000.
    pub fn set_pace(&mut self, guard: GuardId, pace: f64) -> Result<(), AgentError> {
        self.guard(guard)?;
        self.guards.blackboard.agents[guard.0].pace = Some(within("the pace", pace, 1e-3, 1e3)?);
        Ok(())
    }

    /// Lets `time` seconds pass, up to a minute, and returns what the guards have done since the last step.
    ///
    /// About `work` at most goes into hearing, hunting and finding paths, in the units of
    /// [`NavMesh::advance`](crate::NavMesh::advance). Sight and patrols are never put off.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if `time` is negative, not finite or too large.
    pub fn step(&mut self, time: f64, work: u64) -> Result<&[Event], AgentError> {
        let time = amount("the time", time)?.min(MAX_TICK_TIME * MAX_TICKS);
        let events = &mut self.guards.blackboard.events;
        events.drain(..self.party.delivered_events.min(events.len()));
        self.party.delivered_events = 0;
        self.update_player_velocity(time);
        let ticks = (time / MAX_TICK_TIME - 1e-9).ceil().max(1.0);
        for ticks_left in (0..ticks as u32).rev() {
            // The stored position is the one at the end of the step, so go back from it to the end of this tick.
            let time_left = f64::from(ticks_left) * time / ticks;
            let player =
                self.party.player.map(|end| IntruderMotion { at: end.at - end.velocity * time_left, ..end });
            self.tick(time / ticks, player, work.div_ceil(ticks as u64))?;
        }
        self.party.delivered_events = self.guards.blackboard.events.len();
        Ok(&self.guards.blackboard.events)
    }

    /// Gives the player the velocity that takes him, in `time`, from where he was to where he has been set.
    fn update_player_velocity(&mut self, time: f64) {
        let Some(player) = &mut self.party.player else { return };
        let world = self.env.world();
        let displacement = player.at - self.party.previous_position.unwrap_or(player.at);
        // A move in a step of no time is left for the next step.
        if time > 0.0 || displacement.length() <= world.epsilon() {
            let is_teleport = displacement.length() > TELEPORT_SPEED_FACTOR * world.fastest_speed() * time;
            player.velocity = if is_teleport || time == 0.0 { Vec2::ZERO } else { displacement / time };
            self.party.previous_position = Some(player.at);
        }
    }

    /// One tick: the companion plans and moves, triggers go off, and then the guards sense, decide and move.
    fn tick(&mut self, time: f64, player: Option<IntruderMotion>, work: u64) -> Result<(), AgentError> {
        let now = self.time() + time;
        // The guards' share of the work is fixed. If they got what the companion left over, a player whom they do not
        // sense would influence them through his companion.
        let companion_work = if self.party.companion.is_some() { work.div_ceil(2) } else { 0 };
        let guard_work = (work - companion_work).max(work.min(1));
        if let Some(companion) = &mut self.party.companion {
            companion.plan(&self.env, &self.guards, player, companion_work);
            companion.follow_route(now, time);
        }
        let player = player.filter(|_| !self.party.has_finished);
        let intruders = [player, self.party.companion.as_ref().map(|companion| companion.motion)];
        if let Some(player) = player {
            self.fire_triggers(player.track(now, time));
        }
        let has_routine_changed = self.guards.tick(&self.env, time, intruders, guard_work)?;
        if has_routine_changed {
            self.invalidate_companion_plan();
        }
        self.open_doors_for_guards()
    }

    /// Makes the companion plan again, because a door or a routine has changed.
    fn invalidate_companion_plan(&mut self) {
        if let Some(companion) = &mut self.party.companion {
            companion.invalidate_plan(&self.env, self.guards.blackboard.now);
        }
    }
}

// What the players in `crate::player` need beyond the public calls.
impl Simulation {
    pub(crate) fn world(&self) -> &World {
        self.env.world()
    }

    pub(crate) fn open_door_ids(&self) -> impl Iterator<Item = DeviceId> {
        self.env.open_doors()
    }

    /// No guard senses a player who has finished the level.
    pub(crate) fn set_player_finished(&mut self, has_finished: bool) {
        self.party.has_finished = has_finished;
    }

    pub(crate) fn is_any_guard_off_routine(&self) -> bool {
        self.guards.blackboard.agents.iter().any(|agent| agent.off_routine.is_some())
    }

    /// See [`Guards::begin_standing_fight`].
    pub(crate) fn begin_standing_fight(&mut self, guard: GuardId) {
        self.guards.begin_standing_fight(guard.0);
    }

    /// See [`Guards::break_off_standing_fights`].
    pub(crate) fn break_off_standing_fights(&mut self) {
        self.guards.break_off_standing_fights(&self.env);
    }
}
