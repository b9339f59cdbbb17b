//! The player in a running level. A [`Simulation`](crate::Simulation) knows only where he is, and these types add
//! what he does.
//!
//! | Type | Who moves the player | Rules |
//! |---|---|---|
//! | [`ScriptedPlayer`] | A plan or a recorded route | None: he does each step |
//! | [`PlayerController`] | The game's physics | The level's rules for actions, with some slack |
//! | [`SteeredPlayer`] | A direction in each frame | All of the level's rules, so that his route can be verified |
//!
//! The last two keep what the player has done in a `Progress`, which also holds the rules that they share.

mod controller;
mod progress;
mod scripted;
mod steered;

pub use controller::{Interaction, PlayerController};
pub use progress::PlayerStatus;
pub use scripted::ScriptedPlayer;
pub use steered::{PlayerCommand, SteeredPlayer};
