//! Writes JSON laid out as a person would write it, with one line for each wall, guard or step.

use serde::Serialize;
use serde_json::Value;

/// The text of a JSON file that holds `data`.
///
/// # Panics
///
/// If `data` cannot be written as JSON, such as a map whose keys are lists.
pub fn to_json(data: &impl Serialize) -> String {
    on_several_lines(&serde_json::to_value(data).expect("every key is text"), 0) + "\n"
}

/// Puts each item of `value` on its own line.
fn on_several_lines(value: &Value, depth: usize) -> String {
    let inner = |item: &Value| {
        if holds_list_of_objects(item) { on_several_lines(item, depth + 1) } else { on_one_line(item) }
    };
    let (brackets, lines): (_, Vec<_>) = match value {
        Value::Array(items) if depth == 0 => {
            (['[', ']'], items.iter().map(|item| on_several_lines(item, 1)).collect())
        }
        Value::Array(items) => (['[', ']'], items.iter().map(on_one_line).collect()),
        Value::Object(entries) => {
            (['{', '}'], entries.iter().map(|(key, item)| entry(key, &inner(item))).collect())
        }
        other => return on_one_line(other),
    };
    let indent = "  ".repeat(depth);
    format!("{}\n{indent}  {}\n{indent}{}", brackets[0], lines.join(&format!(",\n{indent}  ")), brackets[1])
}

fn holds_list_of_objects(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(Value::is_object),
        Value::Object(entries) => entries.values().any(holds_list_of_objects),
        _ => false,
    }
}

fn on_one_line(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Array(items) => format!("[{}]", joined(items.iter().map(on_one_line).collect())),
        Value::Object(entries) => {
            format!(
                "{{{}}}",
                joined(entries.iter().map(|(key, item)| entry(key, &on_one_line(item))).collect())
            )
        }
        other => other.to_string(),
    }
}

fn entry(key: &str, shown: &str) -> String {
    format!("{}: {shown}", Value::from(key))
}
