//! The rules of Underwick. The engine says what was pressed and what was hit, and these say what comes of it.
//!
//! Lengths are in metres and times in seconds. The numbers that are marked as the paper's are those of Domínguez Jalle (2021).

mod achievements;
mod arms;
mod dialogue;
mod enemies;
mod game;
mod motion;
mod profile;
mod quests;
mod raid;
mod save;
mod settings;
mod shop;
mod upgrades;

pub use achievements::{ACHIEVEMENTS, Achievement};
pub use arms::{
    Activity, Arms, GRENADE_FUSE, GRENADE_RADIUS, Grip, KNIFE_REACH, KNIFE_VICTIMS, Stroke, Weapon,
};
pub use dialogue::{Person, Talk};
pub use enemies::Enemy;
pub use game::{Game, Pickup};
pub use motion::{Footing, Gait, Legs, Look, Speeds, Stick};
pub use profile::{Count, Kit, Profile};
pub use quests::{Entry, Stage};
pub use raid::{COMPANION_DAMAGE, COMPANION_RANGE, Noise, Order, Performance, Raid, Venue};
pub use save::SaveFile;
pub use settings::{Setting, Settings};
pub use shop::{Refusal, Ware};
pub use upgrades::Upgrades;
