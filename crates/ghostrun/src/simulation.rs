//! Guards, a companion and the player in a running game.
//!
//! Each frame, tell a [`Simulation`] where the player is, step it, and read its events and its guards.
//!
//! ```
//! use ghostrun::simulation::{Simulation, Tuning};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let mut simulation = Simulation::new(&level, Tuning::default())?;
//! simulation.make_noise([12.0, 8.0], 10.0)?;
//! for _frame in 0..60 {
//!     simulation.set_player([1.0, 1.0], false)?;
//!     // The second argument limits the work that this frame spends on searches.
//!     for event in simulation.step(1.0 / 60.0, 20_000)? {
//!         println!("{}", event.describe(&level));
//!     }
//! }
//! assert_eq!(simulation.guards().len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The player
//!
//! A simulation knows only where the player is, and leaves it to the game to decide what he may do. Three types add
//! the level's rules.
//!
//! | Type | Who moves the player | Use it for |
//! |---|---|---|
//! | [`PlayerController`] | Your game's physics | Take-downs, bodies, doors and exits in a real game |
//! | [`Playtest`] | ghostrun, from a direction in each frame | Playing a level with no engine, and verifying the run |
//! | [`ScriptedPlayer`] | A plan or a recorded route | Demonstrations and tests |
//!
//! Here the guard "porter" stands at (14, 5) and faces east. The player walks up behind him and presses "use".
//!
//! ```
//! use ghostrun::simulation::{Interaction, PlayerController, Simulation, Tuning};
//! # use ghostrun::level::{Guard, Level, LevelDef};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 5.0], [19.0, 5.0]);
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let mut simulation = Simulation::new(&level, Tuning::default())?;
//! let mut player = PlayerController::new(&simulation, 0.25);
//! assert_eq!(player.interaction(&simulation), None);
//!
//! player.move_to(&mut simulation, [13.5, 5.0], false)?;
//! player.step(&mut simulation, 1.0 / 60.0, 20_000)?;
//! let porter = simulation.guard_id("porter")?;
//! assert_eq!(player.interact(&mut simulation)?, Some(Interaction::Takedown(porter)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! In a playtest of the same level, a player who walks straight past the guard is caught.
//!
//! ```
//! use ghostrun::simulation::{Ending, Playtest, PlaytestInput};
//! # use ghostrun::level::{Guard, Level, LevelDef};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 5.0], [19.0, 5.0]);
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let mut playtest = Playtest::new(&level)?;
//! let mut input = PlaytestInput::default();
//! while playtest.ending().is_none() {
//!     let is_past_the_guard = playtest.player().is_some_and(|player| player.at[0] > 15.0);
//!     input.direction = if is_past_the_guard { [0.0, 0.0] } else { [1.0, 0.0] };
//!     playtest.step(input, 0.1)?;
//! }
//! assert_eq!(playtest.ending(), Some(Ending::Caught));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Scenarios
//!
//! A [`Scenario`] plays by itself and returns a [`Recording`]. This is what `ghostrun simulate` does.
//!
//! ```
//! use ghostrun::simulation::{Scenario, TimedNoise, Tuning};
//! # use ghostrun::level::{Guard, Level, LevelDef};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 5.0], [19.0, 5.0]);
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let mut scenario = Scenario::default();
//! scenario.noises.push(TimedNoise::new([12.0, 8.0], 0.0));
//! scenario.duration = Some(5.0);
//! let recording = scenario.play(&level, Tuning::default())?;
//! assert_eq!(recording.summary, "In 5 s, 1 guard is disturbed");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! A call returns an [`AgentError`] if it is given a number that is out of range, an id that does not exist, or a
//! save that cannot be read.

pub use ghostrun_agents::{
    AgentError, Battle, Combatant, CompanionState, CompanionStatus, Duty, Ending, Event, EventKind, GuardId,
    GuardState, GuardStatus, Hunting, Interaction, Intruder, Opening, OpeningKind, PlayerCommand,
    PlayerController, PlayerStatus, Playtest, PlaytestFrame, PlaytestInput, RecordedEvent, RecordedTrack,
    Recording, Role, Scenario, ScenarioPlayer, ScriptedPlayer, Simulation, Targeting, TimedNoise, Tuning,
};
