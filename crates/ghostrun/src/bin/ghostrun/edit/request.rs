//! The JSON body of a request from the editor's page, with typed access to its keys.

use clap::ValueEnum;
use ghostrun::Level;
use ghostrun::text::quoted;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::Failure;

/// The body of a request.
pub struct Request(Value);

impl Request {
    pub fn parse(body: &[u8]) -> Result<Self, Failure> {
        serde_json::from_slice(body).map(Self).map_err(|error| bad_key("body", &error.to_string()))
    }

    /// The value of `key`. A key that is absent reads as null, so it gives `None` for an `Option`.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<T, Failure> {
        T::deserialize(&self.0[key]).map_err(|error| bad_key(key, &error.to_string()))
    }

    /// The value of `key`, spelled as the command line's flag spells it, or `default` if the key is absent.
    pub fn word<T: ValueEnum>(&self, key: &str, default: T) -> Result<T, Failure> {
        let Some(word) = self.get::<Option<String>>(key)? else { return Ok(default) };
        T::from_str(&word, false).map_err(|error| bad_key(key, &error))
    }

    /// The level under the key `level`, validated.
    pub fn level(&self) -> Result<Level, Failure> {
        let level = &self.0["level"];
        if !level.is_object() {
            return Err(bad_key("level", "it is not an object"));
        }
        Ok(Level::from_json(level.to_string())?)
    }
}

/// The failure for a request whose `key` has a wrong value.
pub fn bad_key(key: &str, problem: &str) -> Failure {
    Failure::new(
        format!("the request's {} is wrong: {problem}", quoted(key)),
        "correct it, or reload the page",
    )
}
