//! Reads the default values of a GDScript file's exported variables and constants. A scene omits a value that
//! equals its default. The script is scanned line by line, and never run.

use std::rc::Rc;

use super::text::Parser;
use super::variant::{Entries, Variant};

/// A value that is not a literal is stored as a call with this name, whose argument is its source text.
pub const CODE: &str = "expression";
/// The most characters that are read of a value that spans several lines.
const MAX_VALUE_CHARS: usize = 20_000;

/// Replacements that turn GDScript into the syntax of a scene file.
const CONSTANTS: [(&str, &str); 11] = [
    ("Vector2.ZERO", "Vector2(0, 0)"),
    ("Vector2.LEFT", "Vector2(-1, 0)"),
    ("Vector2.RIGHT", "Vector2(1, 0)"),
    ("Vector2.UP", "Vector2(0, -1)"),
    ("Vector2.DOWN", "Vector2(0, 1)"),
    ("Vector3.ZERO", "Vector3(0, 0, 0)"),
    ("Vector3.LEFT", "Vector3(-1, 0, 0)"),
    ("Vector3.RIGHT", "Vector3(1, 0, 0)"),
    ("Vector3.FORWARD", "Vector3(0, 0, -1)"),
    ("Vector3.BACK", "Vector3(0, 0, 1)"),
    ("'", "\""),
];

#[derive(Default)]
pub struct Script {
    /// The script's `class_name`, or empty.
    pub class: String,
    /// The values of the script's exported variables and constants.
    pub defaults: Entries,
}

impl Script {
    pub fn read(text: &str) -> Self {
        let class = text.lines().find_map(|line| line.strip_prefix("class_name ")?.split_whitespace().next());
        let mut defaults = Entries::default();
        let mut previous_line = "";
        let mut rest = text;
        for line in text.split_inclusive('\n') {
            // `@export` may be on the variable's own line, or alone on the line before.
            let is_exported = line.starts_with("@export")
                || previous_line.starts_with("@export")
                    && !previous_line.contains("var ")
                    && line.starts_with("var ");
            let declared = line
                .strip_prefix("const ")
                .or(line.split_once("var ").map(|(_, declaration)| declaration).filter(|_| is_exported));
            if let Some((head, default)) = declared.and_then(|declaration| declaration.split_once('=')) {
                let name = head.split(':').next().unwrap_or_default().trim();
                defaults
                    .pairs
                    .push((name.into(), Rc::new(value(&rest[line.len() - default.len()..], default.trim()))));
            }
            previous_line = line;
            rest = &rest[line.len()..];
        }
        Self { class: class.unwrap_or_default().into(), defaults }
    }

    /// The path of the script that this one extends, if it is named by a path and not by a class.
    pub fn base(text: &str) -> Option<&str> {
        text.lines().find_map(|line| line.split_once("extends \"")?.1.split('"').next())
    }
}

/// Parses the value at the start of `text`. `line` is the part of `text` on the first line.
fn value(text: &str, line: &str) -> Variant {
    let text: String = if line.starts_with('[') || line.ends_with(['(', '[']) {
        text.chars().take(MAX_VALUE_CHARS).collect()
    } else {
        line.into()
    };
    let text = CONSTANTS.iter().fold(text, |text, (name, value)| text.replace(name, value));
    Parser::literal(&text)
        .filter(is_literal)
        .unwrap_or(Variant::Call(CODE.into(), vec![Variant::Text(line.into())]))
}

/// Whether `value` is made of literals and built-in constructors alone.
fn is_literal(value: &Variant) -> bool {
    let is_a_constructor =
        |name: &str| ["Vector", "Packed", "NodePath", "Color"].iter().any(|prefix| name.starts_with(prefix));
    !matches!(value, Variant::Call(name, _) if !is_a_constructor(name))
        && value.items().iter().all(|item| !matches!(item, Variant::Null) && is_literal(item))
}
