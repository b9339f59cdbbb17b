//! The `[engine]` table of a mapping: what `capture` and `confirm` need to know to run a game.

use std::collections::BTreeMap;

use ghostrun_world::InputError;
use serde::Serialize;
use serde_json::Value as Json;

use super::entry::Entry;
use crate::names::Patterns;
use crate::scene::Value;

/// What the player can do besides moving. The mapping may give a few lines of GDScript for each.
const ACTIONS: [&str; 8] = ["takedown", "drop", "distract", "use", "shoot", "throw", "crouch", "stand"];
/// The longest warm-up, in seconds.
const MAX_WARM_UP: f64 = 60.0;

pub struct Engine {
    /// GDScript that runs after the autoloads are ready, and before the scene is.
    pub before: String,
    /// The least time for which the scene runs before it is surveyed, in seconds.
    pub warm_up: f64,
    /// The part of a guard whose rotation is the guard's facing.
    pub eye: Option<Patterns>,
    pub detection: Vec<Sign>,
    /// The input actions for left, right, up and down, or none.
    pub move_actions: Vec<String>,
    /// GDScript for each of [`ACTIONS`] that has any.
    pub actions: BTreeMap<String, String>,
}

/// One way in which a game shows that the player has been detected. It has a signal or a property.
#[derive(Serialize)]
pub struct Sign {
    pub signal: Option<String>,
    pub property: Option<String>,
    /// The property's values that mean detection. If there are none, any value does that is not false, 0 or empty.
    equals: Vec<Json>,
    /// The nodes that have the sign: `guards`, `player`, `any`, or a pattern for their names.
    pub on: String,
}

impl Default for Engine {
    fn default() -> Self {
        let (before, eye, detection, move_actions, actions) = Default::default();
        Self { before, warm_up: 0.5, eye, detection, move_actions, actions }
    }
}

impl Engine {
    pub fn parse(table: Entry<'_>) -> Result<Self, InputError> {
        let mut engine = Self::default();
        for entry in table.entries()? {
            match entry.key {
                "before" => engine.before = entry.text()?.into(),
                "warm_up" => {
                    engine.warm_up = Some(entry.number()?)
                        .filter(|seconds| (0.0..=MAX_WARM_UP).contains(seconds))
                        .ok_or_else(|| entry.is_not(&format!("from 0 to {MAX_WARM_UP} seconds"), "2"))?;
                }
                "eye" => engine.eye = Some(entry.patterns()?),
                "detection" => {
                    engine.detection = entry.items().into_iter().map(sign).collect::<Result<_, _>>()?
                }
                "move" => {
                    let names = entry.items().into_iter().map(|item| Ok(item.text()?.into()));
                    engine.move_actions = names.collect::<Result<_, InputError>>()?;
                    if ![0, 4].contains(&engine.move_actions.len()) {
                        let example = r#"["move_left", "move_right", "move_up", "move_down"]"#;
                        return Err(entry.is_not("the input actions for left, right, up and down", example));
                    }
                }
                key if ACTIONS.contains(&key) => {
                    drop(engine.actions.insert(key.into(), entry.text()?.into()))
                }
                _ => {
                    let known = ["before", "warm_up", "eye", "detection", "move"].into_iter().chain(ACTIONS);
                    return Err(entry.is_unknown(known));
                }
            }
        }
        Ok(engine)
    }
}

fn sign(table: Entry<'_>) -> Result<Sign, InputError> {
    let refusal =
        || table.is_not("a table with either signal or property", r#"{ signal = "player_detected" }"#);
    let mut sign = Sign { signal: None, property: None, equals: Vec::new(), on: "guards".into() };
    for entry in table.entries().map_err(|_| refusal())? {
        match entry.key {
            "signal" => sign.signal = Some(entry.text()?.into()),
            "property" => sign.property = Some(entry.text()?.into()),
            "on" => sign.on = entry.text()?.into(),
            "equals" => {
                let plain = |item: &Entry<'_>| {
                    Ok(match item.single()? {
                        Value::Number(number) => number.into(),
                        other => other.as_text().into(),
                    })
                };
                sign.equals = entry.items().iter().map(plain).collect::<Result<_, InputError>>()?;
            }
            _ => return Err(entry.is_unknown(["signal", "property", "equals", "on"])),
        }
    }
    let is_a_signal = sign.signal.is_some() && sign.property.is_none() && sign.equals.is_empty();
    if is_a_signal || sign.signal.is_none() && sign.property.is_some() { Ok(sign) } else { Err(refusal()) }
}
