//! The editor's saving: a file's old text, and the level that must be written over it.

#![no_main]

#[path = "../../crates/ghostrun/src/bin/ghostrun/edit/rewrite.rs"]
mod rewrite;

use ghostrun_fuzz::files;
use ghostrun_world::{decode, read_any};
use serde_json::Value;

fn read(bytes: &[u8]) -> Option<Value> {
    read_any(&decode(bytes).ok()?).ok().filter(Value::is_object)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [(_, old), (_, new)] = &files(input)[..] else { return };
    let Some(level) = read(new) else { return };
    let saved = rewrite::rewrite(old, &level).text;
    assert!(read(saved.as_bytes()).is_some(), "what was saved cannot be read: {saved}");
    let again = rewrite::rewrite(saved.as_bytes(), &level);
    assert_eq!((again.text, again.dropped), (saved, Vec::new()), "saving twice changes the file");
});
