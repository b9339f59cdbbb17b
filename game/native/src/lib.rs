//! Exposes Underwick's rules to GDScript as the class `Rules`.
//!
//! This crate only converts values. Enums cross as their snake_case names, and the contents of menus as JSON.
//! The class's methods are spread over the modules by topic.

mod menus;
mod player;
mod visit;

use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use underwick_rules::{Game, Profile, SaveFile, Speeds};

struct Underwick;

#[gdextension(entry_symbol = underwick_init)]
unsafe impl ExtensionLibrary for Underwick {}

#[derive(GodotClass)]
#[class(no_init)]
struct Rules {
    game: Game,
    file: SaveFile,
    /// The player's speeds in the current level.
    speeds: Speeds,
    /// Why the save file could not be loaded, or an empty string.
    #[var(no_set)]
    trouble: GString,
}

/// Parses the snake_case name of an enum variant. An unknown name is a bug in the scripts, and is logged.
fn from_name<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(json!(name)).inspect_err(|error| godot_error!("Underwick: {error}")).ok()
}

/// The snake_case name of an enum variant.
fn name_of(kind: impl Serialize) -> StringName {
    json!(kind).as_str().unwrap_or_default().into()
}

#[godot_api]
impl Rules {
    /// Continues from the save at `path`. If there is no usable save, it starts a new game from `seed`.
    #[func]
    fn open(path: String, seed: u32) -> Gd<Self> {
        let mut file = SaveFile::new(path);
        let (profile, trouble) = match file.load() {
            Ok(profile) => (profile, String::new()),
            Err(message) => (None, message),
        };
        let game = Game::new(profile.unwrap_or(Profile::new(seed)));
        let speeds = Speeds { walk: 0.0, carry: 0.0, crouch: 0.0 };
        Gd::from_object(Self { game, file, speeds, trouble: GString::from(&trouble) })
    }

    /// Saves the game, and returns whether that worked. If it did not, a notice says why.
    #[func]
    fn save(&mut self) -> bool {
        self.file.store(&self.game.profile).map_err(|message| self.game.notices.push(message)).is_ok()
    }

    /// The player's progress, as JSON.
    #[func]
    fn get_profile(&self) -> String {
        json!(self.game.profile).to_string()
    }

    /// Returns the messages that the player has not been shown, and clears them.
    #[func]
    fn take_notices(&mut self) -> PackedStringArray {
        self.game.notices.drain(..).map(|message| GString::from(&message)).collect()
    }
}
