//! Finds the value of a constant in the text of a script or a settings file, in whatever language.

use ghostrun_world::text::quoted;

use crate::scene::Value;

/// The literal that `text` gives to `name`, as in `const SPEED := 3.5`, `float Speed = 3.5f;` or `speed: 3.5`.
/// A declaration is preferred to a later assignment. The error says why there is no one value.
pub fn constant(text: &str, name: &str) -> Result<Value, String> {
    let assignments: Vec<_> = text.lines().filter_map(|line| assignment(line, name)).collect();
    let has_a_declaration = assignments.iter().any(|&(is_a_declaration, _)| is_a_declaration);
    let mut values: Vec<_> = assignments
        .into_iter()
        .filter_map(|(is_a_declaration, value)| (is_a_declaration == has_a_declaration).then_some(value))
        .collect();
    values.dedup();
    match values[..] {
        [] => Err(format!("the file gives no value to {}", quoted(name))),
        [value] => literal(value).ok_or_else(|| {
            format!("{} is {} in the file, which cannot be worked out", quoted(name), quoted(value))
        }),
        _ => Err(format!("the file gives several values to {}", quoted(name))),
    }
}

/// If `line` gives a value to `name`, returns whether it also declares it, and the text of the value.
fn assignment<'a>(line: &'a str, name: &str) -> Option<(bool, &'a str)> {
    let code = line.split('#').next()?.split("//").next()?.trim();
    let (head, value) = match code.rsplit_once('=') {
        Some((head, value)) if !head.ends_with(['=', '!', '<', '>']) => (head.split(':').next()?, value),
        Some(_) => return None,
        None => code.split_once(':')?,
    };
    let (before, last) = head.trim().rsplit_once(char::is_whitespace).unwrap_or(("", head.trim()));
    // A parameter or the body of a condition declares nothing.
    let is_nested = before.matches('(').count() > before.matches(')').count() || before.starts_with("if");
    (last.trim_matches('"') == name && !is_nested)
        .then(|| (!before.is_empty(), value.trim().trim_end_matches([';', ',', ':'])))
}

fn literal(text: &str) -> Option<Value> {
    let number = text.trim_end_matches(['f', 'F', 'd', 'D']).replace('_', "").parse::<f64>();
    let words = || text.strip_prefix('"')?.strip_suffix('"').filter(|words| !words.contains('"'));
    number
        .map(Value::Number)
        .ok()
        .or_else(|| text.parse().map(Value::Flag).ok())
        .or_else(|| words().map(|words| Value::Text(words.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_is_found_in_each_language() {
        for text in [
            "const SPEED := 3.5 # SPEED = 1\nconst TOP_SPEED = 9",
            "@export_range(0, 9) var SPEED: float = 3.5:\nfunc stop():\n\tSPEED = 0\n\tif SPEED == 2: pass",
            "[Range(0, 9)] public float SPEED = 3.5f; // metres\nvoid Go(float SPEED = 1) {",
            "[resource]\nSPEED = 3.5",
            "MonoBehaviour:\n  SPEED: 3.5",
            "{\n  \"SPEED\": 3.5,\n}",
        ] {
            assert_eq!(constant(text, "SPEED"), Ok(Value::Number(3.5)), "{text}");
        }
    }

    #[test]
    fn a_value_that_is_unsure_is_refused() {
        for (text, words) in
            [("a = 1", "no value"), ("const b = 2 * a", "worked out"), ("b: 1\nb: 2", "several")]
        {
            assert!(constant(text, "b").unwrap_err().contains(words), "{text}");
        }
    }
}
