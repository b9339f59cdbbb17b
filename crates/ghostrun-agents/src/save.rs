//! The envelope of every save: its kind, its version, and a checksum that tells damage from data.

use ghostrun_world::decode_any_size;
use ghostrun_world::text::{printable, quoted};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::AgentError;

const VERSION: u64 = 1;

pub fn write(kind: &str, state: &impl Serialize) -> String {
    let state = json!(state);
    json!({"ghostrun_save": kind, "version": VERSION, "checksum": checksum(&state), "state": state})
        .to_string()
}

pub fn read<T: DeserializeOwned>(kind: &str, bytes: &[u8]) -> Result<T, AgentError> {
    let refused = |reason: String| AgentError::BadSave(printable(&reason));
    let text = decode_any_size(bytes).map_err(|error| refused(error.problem().into()))?;
    let mut save: Value =
        serde_json::from_str(&text).map_err(|error| refused(format!("it is not whole JSON: {error}")))?;
    let reason = match (save["ghostrun_save"].as_str(), save["version"].as_u64()) {
        (None, _) | (_, None | Some(0)) => "it is no save of ghostrun's".into(),
        (Some(other), _) if other != kind => format!("it is of a {}, and not of a {kind}", quoted(other)),
        (_, Some(version)) if version > VERSION => format!("its version, {version}, needs a newer ghostrun"),
        _ if save["checksum"] != checksum(&save["state"]) => "it has been damaged or edited".into(),
        _ => return T::deserialize(save["state"].take()).map_err(|error| refused(error.to_string())),
    };
    Err(refused(reason))
}

/// Of the values, so that a game may keep the save inside JSON of its own, however that is laid out.
fn checksum(state: &Value) -> String {
    format!("{:016x}", digest(state))
}

/// FNV-1a. It is part of the format, so it is written out here.
fn digest(value: &Value) -> u64 {
    let with = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let of_text = |text: &str| text.bytes().fold(0xcbf2_9ce4_8422_2325, with);
    let then = |hash: u64, word: u64| word.to_le_bytes().into_iter().fold(hash, with);
    match value {
        Value::Null => of_text("null"),
        Value::Bool(it) => then(of_text("bool"), u64::from(*it)),
        Value::Number(it) => then(of_text("number"), (it.as_f64().unwrap_or(0.0) + 0.0).to_bits()),
        Value::String(it) => of_text(it),
        Value::Array(items) => items.iter().map(digest).fold(of_text("list"), then),
        Value::Object(map) => {
            map.iter().map(|(key, it)| then(of_text(key), digest(it))).fold(0, u64::wrapping_add)
        }
    }
}
