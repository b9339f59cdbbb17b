//! Text for a front end: decoding files, and formatting messages and JSON as the `ghostrun` command does.
//!
//! A level's names come from its author and may hold control characters. Pass them through [`quoted`] or
//! [`printable`] before showing them.
//!
//! ```
//! use ghostrun::text::{count, decode, listed, number, quoted};
//!
//! let names = listed(["ann", "bob"].map(quoted));
//! assert_eq!(format!("{}: {names}", count(2, "guard")), r#"2 guards: "ann" and "bob""#);
//! assert_eq!(number(22.04123), "22.041");
//! assert_eq!(decode(b"\xef\xbb\xbf{}")?, "{}");
//! # Ok::<(), ghostrun::InputError>(())
//! ```
//!
//! # Errors
//!
//! [`decode`] returns an [`InputError`](crate::InputError) for a file that is too large or is not text.

#[doc(inline)]
pub use ghostrun_world::text::{
    closest, count, decimals, listed, number, point, printable, quoted, rough, terminal_safe,
};
#[doc(inline)]
pub use ghostrun_world::{decode, to_json};

/// Parses JSON as ghostrun's files are parsed: comments and trailing commas are allowed. To read a particular
/// type, use [`options::from_json`](crate::options::from_json).
///
/// # Errors
///
/// Fails if `text` is not JSON, gives a key twice or is nested too deeply. The error has the line and the column.
pub fn parse_json(text: &str) -> Result<serde_json::Value, crate::InputError> {
    ghostrun_world::read_any(text)
}
