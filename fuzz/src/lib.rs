//! Helpers that the fuzz targets share.

mod project;

use ghostrun::InputError;

pub use project::import;

/// Splits one input into named files. Each file follows a line such as `-- level.json --`.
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

/// Returns the value, or `None` for an error. Panics if the error's message is not safe to print in a
/// terminal.
pub fn accepted<T>(result: Result<T, InputError>) -> Option<T> {
    result.inspect_err(|error| assert_printable(&error.to_string())).ok()
}

/// Panics if `text` has a control character other than the end of a line.
pub fn assert_printable(text: &str) {
    assert!(
        !text.contains(|character: char| character.is_control() && character != '\n'),
        "a control character is in {text:?}"
    );
}
