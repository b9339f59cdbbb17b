//! How the command line names the library's built-in levels.

use ghostrun::level::examples;
use ghostrun::text::{closest, quoted};

use crate::failure::Failure;

/// Marks a level's name on the command line as that of a built-in level.
pub const PREFIX: &str = "example:";

pub fn names() -> impl Iterator<Item = &'static str> {
    examples::all().map(|example| example.name)
}

/// The level file of the built-in level called `name`. The failure suggests a name that is close.
pub fn text(name: &str) -> Result<&'static str, Failure> {
    examples::find(name).map(|example| example.text).ok_or_else(|| {
        let help = match closest(name, names()) {
            Some(likely) => format!("write {PREFIX}{likely} if that is what you meant"),
            None => "`ghostrun examples` lists them".into(),
        };
        Failure::new(format!("there is no built-in level {}", quoted(name)), help)
    })
}
