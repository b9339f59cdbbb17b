//! The names of checkpoints, which a level keeps in its `meta`.

use serde::Deserialize;
use serde_json::json;

use super::{LevelDef, Point};

/// The key of an object that gives the place of each named checkpoint.
const CHECKPOINT_NAMES: &str = "checkpoint_names";

/// Adds a checkpoint that messages call by `name`. The level's `meta` must be an object or absent.
pub fn add_named_checkpoint(def: &mut LevelDef, name: &str, at: Point) {
    def.intent.checkpoints.push(at);
    def.meta.get_or_insert_default()[CHECKPOINT_NAMES][name] = json!(at);
}

/// The name of the checkpoint at `at`. A name belongs to a place, so it stays right when the list is edited.
pub fn checkpoint_name(def: &LevelDef, at: Point) -> Option<&str> {
    let names = def.meta.as_ref()?.get(CHECKPOINT_NAMES)?.as_object()?;
    names.iter().find(|(_, place)| Point::deserialize(*place).ok() == Some(at)).map(|(name, _)| name.as_str())
}
