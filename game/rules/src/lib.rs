//! The rules of Underwick, ghostrun's first-person game, with no dependency on an engine.
//!
//! The engine reports what was pressed and what was hit, and the rules return the consequences. Start reading
//! at [`Game`]. Lengths are in metres and times in seconds.
//!
//! "The paper" in this crate is Domínguez Jalle (2021), from which many of the game's numbers come.
//! The manual's page on the game lists them.

mod achievements;
mod dialogue;
mod dungeons;
mod enemies;
mod game;
mod movement;
mod person;
mod profile;
mod quests;
mod save;
mod settings;
mod shop;
#[cfg(test)]
mod test_support;
mod upgrades;
mod visit;
mod weapons;

pub use achievements::{ACHIEVEMENTS, Achievement};
pub use dialogue::Dialogue;
pub use dungeons::{DungeonRequest, Performance};
pub use enemies::{Enemy, EnemyKind};
pub use game::{Game, Pickup};
pub use movement::{Conditions, Gait, Look, Movement, MovementInput, Speeds};
pub use person::Person;
pub use profile::{Kit, Profile, QuestState, Stat};
pub use quests::QuestLogEntry;
pub use save::SaveFile;
pub use settings::{Setting, Settings};
pub use shop::{Refusal, Ware};
pub use upgrades::Upgrades;
pub use visit::{COMPANION_DAMAGE, COMPANION_RANGE, LocationKind, Noise, Visit};
pub use weapons::{
    Activity, GRENADE_FUSE, GRENADE_RADIUS, KNIFE_REACH, KNIFE_VICTIMS, Weapon, WeaponEvent, WeaponInput,
    WeaponState,
};
