//! The envelope of every save: its kind, its version, and a checksum that detects damage.

use ghostrun_world::decode_any_size;
use ghostrun_world::text::{printable, quoted};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::AgentError;

const VERSION: u64 = 1;

/// Wraps `state` in the envelope. `kind` says what is saved, such as "simulation".
pub fn write(kind: &str, state: &impl Serialize) -> String {
    let state = json!(state);
    json!({"ghostrun_save": kind, "version": VERSION, "checksum": checksum(&state), "state": state})
        .to_string()
}

/// Checks the envelope of a save of this `kind`, and returns the state inside it.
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

/// The checksum covers the values and not their text. A game may therefore embed the save in JSON of its own, with
/// any spacing and any order of keys.
fn checksum(state: &Value) -> String {
    format!("{:016x}", digest(state))
}

/// Hashes a JSON value with 64-bit FNV-1a (Fowler, Noll and Vo). The hash is part of the save format, so it is
/// written out here and not taken from a library that might change.
fn digest(value: &Value) -> u64 {
    let add_byte = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash_text = |text: &str| text.bytes().fold(0xcbf2_9ce4_8422_2325, add_byte);
    let add_word = |hash: u64, word: u64| word.to_le_bytes().into_iter().fold(hash, add_byte);
    match value {
        Value::Null => hash_text("null"),
        Value::Bool(flag) => add_word(hash_text("bool"), u64::from(*flag)),
        // Adding zero turns -0 into 0.
        Value::Number(number) => {
            add_word(hash_text("number"), (number.as_f64().unwrap_or(0.0) + 0.0).to_bits())
        }
        Value::String(text) => hash_text(text),
        Value::Array(items) => items.iter().map(digest).fold(hash_text("list"), add_word),
        // A sum does not depend on the order of the keys.
        Value::Object(map) => {
            map.iter().map(|(key, entry)| add_word(hash_text(key), digest(entry))).fold(0, u64::wrapping_add)
        }
    }
}
