//! Reads a certificate file. It can be far larger than a level, so it is read straight into its types, with no tree of
//! JSON values between.

use std::borrow::Cow;
use std::fmt;

use ghostrun_certificate::format::{Certificate, VERSION};
use ghostrun_world::text::printable;
use ghostrun_world::{InputError, decode_any_size};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

/// The key that tells a certificate from a plan or a level, and holds its version.
const VERSION_KEY: &str = "certificate";
const WRITE_IT_AGAIN: &str = "write it again with `ghostrun solve LEVEL --certificate FILE`";

pub(super) fn is_certificate(bytes: &[u8]) -> bool {
    text_of(bytes).is_ok_and(|text| version_of(&text).is_some())
}

pub(super) fn read(bytes: &[u8], max_bytes: usize) -> Result<Certificate, InputError> {
    if bytes.len() > max_bytes {
        return Err(InputError::new(
            format!("the certificate is larger than the limit of {} MiB", max_bytes >> 20),
            "if it has been reformatted, use the compact file that ghostrun wrote",
        ));
    }
    let text = text_of(bytes)?;
    // The version is read first, because a newer one may have keys that would be called mistakes.
    let version = version_of(&text).and_then(|version| version.as_u64());
    if let Some(newer) = version.filter(|&version| version > VERSION.into()) {
        return Err(InputError::new(
            format!("the certificate has version {newer}, and this ghostrun reads only version {VERSION}"),
            format!("upgrade ghostrun, or {WRITE_IT_AGAIN}"),
        ));
    }
    let certificate = serde_json::from_str(&text).map_err(|error| malformed(&text, &error))?;
    if version != Some(VERSION.into()) {
        let problem = format!("this is not a certificate, which has \"{VERSION_KEY}\": {VERSION}");
        return Err(InputError::new(problem, WRITE_IT_AGAIN));
    }
    Ok(certificate)
}

/// Decodes `bytes`. A file as ghostrun writes it needs no copy.
fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    match std::str::from_utf8(bytes) {
        Ok(text) if text.starts_with("{\"") => Ok(text.into()),
        _ => decode_any_size(bytes).map(Cow::from),
    }
}

fn malformed(text: &str, error: &serde_json::Error) -> InputError {
    let message = error.to_string();
    let problem = match error.is_eof() {
        true => "it is cut short",
        false => message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem),
    };
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    InputError::new(format!("the certificate is malformed: {}", printable(problem)), WRITE_IT_AGAIN)
        .at_offset(text, offset)
}

/// The value of the version's key. Nothing after it is read, so a file that is cut short still has a version.
fn version_of(text: &str) -> Option<Value> {
    let mut version = None;
    // Stopping early is an error to the parser, so its result says nothing.
    let _ = serde_json::Deserializer::from_str(text).deserialize_map(VersionFinder(&mut version));
    version
}

struct VersionFinder<'a>(&'a mut Option<Value>);

impl<'de> Visitor<'de> for VersionFinder<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some(key) = object.next_key::<String>()? {
            if key == VERSION_KEY {
                *self.0 = Some(object.next_value().unwrap_or_default());
                break;
            }
            object.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_over_the_limit_is_refused_unread() {
        let text = format!("{{\"certificate\":1}}{}", " ".repeat(1 << 20));
        assert!(read(text.as_bytes(), text.len()).is_ok());
        let error = read(text.as_bytes(), 1 << 20).unwrap_err();
        assert_eq!(error.problem(), "the certificate is larger than the limit of 1 MiB");
    }

    #[test]
    fn only_a_key_of_the_outermost_object_makes_a_certificate() {
        assert!(is_certificate(br#" {"cuts": [], "certificate": 1, "lay"#));
        assert!(!is_certificate(br#"{"steps": [], "meta": {"certificate": 1}, "name": "certificate"}"#));
    }
}
