//! What the fuzz targets share.

mod project;

use ghostrun::InputError;

pub use project::import;

/// The files in one input, by name. Each follows a line such as `-- level.json --`.
pub fn files(input: &[u8]) -> Vec<(&str, Vec<u8>)> {
    let mut files = Vec::new();
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        let name = line.strip_prefix(b"-- ").and_then(|rest| rest.strip_suffix(b" --\n"));
        match (name.and_then(|name| str::from_utf8(name).ok()), files.last_mut()) {
            (Some(name), _) => files.push((name, Vec::new())),
            (None, Some((_, bytes))) => bytes.extend(line),
            (None, None) => {}
        }
    }
    files
}

/// The value, if there is one. An error must be safe to show in a terminal.
pub fn accepted<T>(result: Result<T, InputError>) -> Option<T> {
    result.inspect_err(|error| assert_printable(&error.to_string())).ok()
}

/// Panics if `text` has a control character other than the end of a line.
pub fn assert_printable(text: &str) {
    assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "a control character is in {text:?}");
}
