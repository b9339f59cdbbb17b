//! What a scene leaves to a GDScript file: the values that are still their defaults.

use std::rc::Rc;

use super::text::{Entries, Parser, Variant};

/// The name of the call that stands for an expression.
pub const CODE: &str = "expression";
/// Characters of a list that runs over several lines.
const LONGEST_VALUE: usize = 20_000;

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
    pub class: String,
    /// Its exported variables and its constants.
    pub defaults: Entries,
}

impl Script {
    pub fn read(text: &str) -> Self {
        let class = text.lines().find_map(|line| line.strip_prefix("class_name ")?.split_whitespace().next());
        let (mut defaults, mut before, mut rest) = (Entries::default(), "", text);
        for line in text.split_inclusive('\n') {
            let is_exported = line.starts_with("@export")
                || before.starts_with("@export") && !before.contains("var ") && line.starts_with("var ");
            let declared = line
                .strip_prefix("const ")
                .or(line.split_once("var ").map(|it| it.1).filter(|_| is_exported));
            if let Some((head, default)) = declared.and_then(|it| it.split_once('=')) {
                let name = head.split(':').next().unwrap_or_default().trim();
                defaults
                    .0
                    .push((name.into(), Rc::new(value(&rest[line.len() - default.len()..], default.trim()))));
            }
            (before, rest) = (line, &rest[line.len()..]);
        }
        Self { class: class.unwrap_or_default().into(), defaults }
    }

    /// The file that it extends, if it names one by its path.
    pub fn base(text: &str) -> Option<&str> {
        text.lines().find_map(|line| line.split_once("extends \"")?.1.split('"').next())
    }
}

/// The value that `text` starts with. `line` is its first line.
fn value(text: &str, line: &str) -> Variant {
    let text: String = if line.starts_with('[') || line.ends_with(['(', '[']) {
        text.chars().take(LONGEST_VALUE).collect()
    } else {
        line.into()
    };
    let text = CONSTANTS.iter().fold(text, |text, (name, value)| text.replace(name, value));
    Parser::literal(&text)
        .filter(is_plain)
        .unwrap_or(Variant::Call(CODE.into(), vec![Variant::Text(line.into())]))
}

fn is_plain(value: &Variant) -> bool {
    let is_a_constructor =
        |name: &str| ["Vector", "Packed", "NodePath", "Color"].iter().any(|it| name.starts_with(it));
    !matches!(value, Variant::Call(name, _) if !is_a_constructor(name))
        && value.items().iter().all(|it| !matches!(it, Variant::Null) && is_plain(it))
}
