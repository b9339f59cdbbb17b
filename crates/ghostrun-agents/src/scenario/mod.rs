//! Plays a scenario with no input from a person, as a game would, and records what happens.

mod bystanders;
mod recorder;
mod recording;
mod summary;

use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan, PlanStep, Point};

pub use recording::{RecordedEvent, RecordedTrack, Recording, Role};

use crate::error::within;
use crate::simulation::{MAX_RUN_TIME, WORK_PER_FRAME};
use crate::{AgentError, Character, CompanionState, EventKind, ScriptedPlayer, Simulation, Tuning};
use bystanders::{Walkers, record_passer_by};
use recorder::Recorder;

/// A scenario with no duration ends when nothing has happened for this many seconds.
const QUIET_TIME: f64 = 2.0;

/// How long a scenario with no duration waits for quiet after its script is over, in seconds. A level that takes long
/// to cross gets more.
const SETTLING_TIME: f64 = 120.0;

/// What happens in a level besides the guards' routines. By default nothing does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// What the player does. With `None` there is no player.
    pub player: Option<ScenarioPlayer>,
    /// Whether a companion sneaks after the player, from the level's start.
    pub has_companion: bool,
    /// Noises that start a hunt.
    pub noises: Vec<TimedNoise>,
    /// The start and the destination of each walker. Walkers make way for each other, and guards ignore them.
    pub walkers: Vec<[Point; 2]>,
    /// Characters who stand still. If there are any, a passer-by takes a socially aware path past them, from the
    /// level's start to its goal.
    pub characters: Vec<Character>,
    /// How many seconds to play. With `None`, it plays until the plan is over, all is quiet, or a guard attacks.
    pub duration: Option<f64>,
    /// Frames in each second, from 1 to 240. The default is 30.
    pub frame_rate: f64,
}

/// What the player does in a [`Scenario`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ScenarioPlayer {
    /// The player follows this plan or recorded route, which need not be valid.
    Follows(Plan),
    /// The player keeps still here, crouched if the level allows that.
    Hides(Point),
}

/// A noise in a [`Scenario`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimedNoise {
    /// Where the noise is made.
    pub at: Point,
    /// When the noise is made, in seconds.
    pub time: f64,
    /// How far the noise carries. With `None` it is half of the level's diagonal.
    pub earshot: Option<f64>,
}

impl TimedNoise {
    /// A noise with the default earshot.
    pub fn new(at: Point, time: f64) -> Self {
        Self { at, time, earshot: None }
    }
}

impl ScenarioPlayer {
    /// The steps that the player takes in `level`.
    pub fn route(&self, level: &Level) -> Plan {
        match self {
            Self::Follows(plan) => plan.clone(),
            Self::Hides(at) => {
                Plan::new(vec![PlanStep::new(0.0, *at).crouching(World::of(level).player().can_crouch())])
            }
        }
    }
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            player: None,
            has_companion: false,
            noises: Vec::new(),
            walkers: Vec::new(),
            characters: Vec::new(),
            duration: None,
            frame_rate: 30.0,
        }
    }
}

impl Scenario {
    /// The longest scenario, in seconds.
    pub const MAX_DURATION: f64 = MAX_RUN_TIME;

    /// The size of a cell of the passer-by's grid, as a fraction of the level's diagonal. It is also the radius of a
    /// walker, unless the player has a radius.
    pub const RESOLUTION: f64 = 1.0 / 100.0;

    /// Whether the scenario has anything besides the player: a noise, a walker, a character or a companion.
    fn has_more_than_a_player(&self) -> bool {
        self.has_companion
            || !(self.noises.is_empty() && self.walkers.is_empty() && self.characters.is_empty())
    }

    /// Plays the scenario in `level`. The same arguments always give the same recording.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] names a number in the scenario or in `tuning` that is out of range.
    /// [`AgentError::BadAction`] means that the player's route names something that the level lacks, and
    /// [`AgentError::NoRoom`] that a guard or a walker fits nowhere.
    pub fn play(&self, level: &Level, tuning: Tuning) -> Result<Recording, AgentError> {
        self.validate()?;
        let diagonal = World::of(level).bounds().size().length();
        let mut simulation = Simulation::new(level, tuning)?;
        let mut recorder = Recorder::new(level);
        let mut player = match &self.player {
            Some(ScenarioPlayer::Follows(plan)) => ScriptedPlayer::following(level, plan),
            Some(hider) => ScriptedPlayer::new(hider.route(level).steps),
            None => ScriptedPlayer::new(Vec::new()),
        };
        simulation.place_companion(self.has_companion.then_some(World::of(level).start().to_array()))?;
        let mut walkers = Walkers::new(level, &self.walkers)?;
        let passer_by_arrival = record_passer_by(level, &self.characters, &mut recorder)?;
        // The next noise is the last in the list.
        let mut noises = self.noises.clone();
        noises.sort_by(|a, b| b.time.total_cmp(&a.time));

        let script_end = self.script_end(level, &player, passer_by_arrival);
        let end = match self.duration {
            Some(duration) => duration,
            // With nothing else going on, the scenario is over when the level is.
            None if player.finishes_level() && !self.has_more_than_a_player() => script_end,
            None => script_end + SETTLING_TIME.max(4.0 * diagonal / World::of(level).player().speed),
        };
        let mut quiet_since = script_end;
        let mut first_attack = None;
        for frame in 0..=(end.min(MAX_RUN_TIME) * self.frame_rate).ceil() as u32 {
            let time = (f64::from(frame) / self.frame_rate).min(end);
            while let Some(noise) = noises.pop_if(|noise| noise.time <= time) {
                simulation.make_noise(noise.at, noise.earshot.unwrap_or(diagonal / 2.0))?;
                recorder.add_noise(time, noise.at);
            }
            let is_anyone_walking = match &mut walkers {
                Some(walkers) => walkers.step(time, time - simulation.time(), &mut recorder)?,
                None => false,
            };
            let events = player.play(&mut simulation, time, WORK_PER_FRAME)?;
            events.iter().for_each(|event| recorder.add_event(level, event));
            recorder.add_frame(&simulation, time, self.player.is_some().then(|| player.position()));

            let is_companion_apart = self.player.is_some()
                && simulation.companion().is_some_and(|companion| companion.state != CompanionState::Beside);
            if is_anyone_walking
                || is_companion_apart
                || !simulation.guards().all(|guard| guard.state.is_calm())
            {
                quiet_since = quiet_since.max(time);
            }
            // Nobody in a scenario fights back, so an attack would go on for ever.
            let is_attack = events.iter().any(|event| matches!(event.kind, EventKind::Attacked(_)));
            first_attack = first_attack.or(is_attack.then_some(time));
            if self.duration.is_none() && time >= first_attack.unwrap_or(quiet_since) + QUIET_TIME {
                break;
            }
        }
        let mut recording = recorder.finish(&simulation);
        recording.is_cut_short = self.duration.is_none() && recording.duration >= MAX_RUN_TIME;
        recording.summary = summary::of(&recording);
        Ok(recording)
    }

    /// Checks the numbers that decide how many frames are played. The simulation checks the others.
    fn validate(&self) -> Result<(), AgentError> {
        within("the frame rate", self.frame_rate, 1.0, 240.0)?;
        within("the duration", self.duration.unwrap_or(0.0), 0.0, MAX_RUN_TIME)?;
        self.noises
            .iter()
            .try_for_each(|noise| within("the noise's time", noise.time, 0.0, f64::MAX).map(drop))
    }

    /// The time by which all that the scenario prescribes has happened.
    fn script_end(&self, level: &Level, player: &ScriptedPlayer, passer_by_arrival: f64) -> f64 {
        let world = World::of(level);
        let route = self.player.as_ref().map(|player| player.route(level));
        let times = self.noises.iter().map(|noise| noise.time).chain(route.as_ref().map(Plan::duration));
        // A body that an invalid route leaves may be found up to a lap later.
        let leaves_a_body = !player.finishes_level()
            && world.rules().leaves_bodies()
            && route.as_ref().is_some_and(|route| route.takedowns().count() > 0);
        let time_to_find_it =
            if leaves_a_body { world.sensors().first_laps_end().min(SETTLING_TIME) } else { 0.0 };
        times.fold(passer_by_arrival, f64::max) + time_to_find_it
    }
}
