//! Underwick's rules as one class. It only passes things on: kinds by their names, and what menus show as JSON.

mod body;
mod people;
mod raid;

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
    speeds: Speeds,
    /// Why the save could not be used, if it could not.
    #[var(no_set)]
    trouble: GString,
}

/// A name that is unknown is a bug in the scripts, and is logged.
fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(json!(name)).inspect_err(|error| godot_error!("Underwick: {error}")).ok()
}

fn name_of(kind: impl Serialize) -> StringName {
    json!(kind).as_str().unwrap_or_default().into()
}

#[godot_api]
impl Rules {
    /// Goes on from the save at `path`, or with none begins a game from `seed`.
    #[func]
    fn open(path: String, seed: u32) -> Gd<Self> {
        let mut file = SaveFile::new(path);
        let (profile, trouble) = file.load().map_or_else(|trouble| (None, trouble), |it| (it, String::new()));
        let (game, speeds) =
            (Game::new(profile.unwrap_or(Profile::new(seed))), Speeds { walk: 0.0, carry: 0.0, crouch: 0.0 });
        Gd::from_object(Self { game, file, speeds, trouble: GString::from(&trouble) })
    }

    /// Says whether it worked. If not, a notice says why.
    #[func]
    fn save(&mut self) -> bool {
        self.file.store(&self.game.profile).map_err(|it| self.game.notices.push(it)).is_ok()
    }

    #[func]
    fn get_profile(&self) -> String {
        json!(self.game.profile).to_string()
    }

    #[func]
    fn take_notices(&mut self) -> PackedStringArray {
        self.game.notices.drain(..).map(|it| GString::from(&it)).collect()
    }
}
