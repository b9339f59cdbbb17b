//! Formats numbers and users' names for messages.

use crate::geometry::Rect;

/// `value` with about five significant digits and no trailing zeros, whatever its unit.
pub fn number(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if !(1e-6..1e12).contains(&value.abs()) {
        return format!("{:e}", format!("{value:.4e}").parse().unwrap_or(value));
    }
    // Large values keep two decimals, because a small level may lie far from the origin.
    let decimals = (4.0 - value.abs().log10().floor()).max(2.0) as usize;
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

/// A point as `(x, y)`, with each coordinate written by [`number`].
pub fn point([x, y]: [f64; 2]) -> String {
    format!("({}, {})", number(x), number(y))
}

/// `point` to a precision that suits a level with these `bounds`.
pub fn place(bounds: Rect, point: [f64; 2]) -> String {
    let decimals = decimals(bounds.size().length(), 3);
    let unit = 10f64.powi(decimals as i32);
    // Adding zero keeps a small negative number from showing as -0.0.
    let [x, y] = point.map(|value| (value * unit).round() / unit + 0.0);
    format!("({x:.decimals$}, {y:.decimals$})")
}

/// How many decimals, at least one, show `size` to this many significant `digits`.
pub fn decimals(size: f64, digits: i32) -> usize {
    if size > 0.0 { (f64::from(digits - 1) - size.log10().floor()).clamp(1.0, 20.0) as usize } else { 1 }
}

/// `text` with every character that could steer a terminal or break XML written as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Makes whole lines of output safe for a terminal. Each unprintable character other than a tab or a line ending is
/// written as an escape such as `\u001b`. That escape means the same inside a JSON or TOML string, so a document
/// keeps its meaning.
pub fn terminal_safe(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let is_layout = matches!(character, '\n' | '\t') || text[offset..].starts_with("\r\n");
        if is_unprintable(character) && !is_layout {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

fn is_unprintable(character: char) -> bool {
    let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || reorders_text || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// A user's name or key in quotes, cut short if it is long.
pub fn quoted(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((cut, _)) => format!("\"{}…\"", printable(&text[..cut])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// An amount with its noun, such as "1 guard" or "2 guards".
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// Joins `items` as "a, b and c". A long list is cut short, and ends with how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    const MAX_NAMED: usize = 8;
    let mut items: Vec<_> = items.into_iter().collect();
    if items.len() > MAX_NAMED {
        let more = items.drain(MAX_NAMED - 1..).count();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `value` with three significant digits, for a figure that is no more exact than that.
pub fn rough(value: f64) -> String {
    number(format!("{value:.2e}").parse().unwrap_or(value))
}

/// The candidate of which `word` is most likely a misspelling, or `None` if none is close. It compares them by
/// Jaro-Winkler similarity and by Damerau-Levenshtein distance.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        strsim::jaro_winkler(&word, &candidate)
            .max(strsim::normalized_damerau_levenshtein(&word, &candidate) + 0.2)
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_meaning_at_any_scale() {
        let shown = [12.0, 22.04123, -0.00123456, 100_003.25, 100.0, 1e-9].map(number);
        assert_eq!(shown, ["12", "22.041", "-0.0012346", "100003.25", "100", "1e-9"]);
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(printable("é\u{1b}[2J\n"), "é\\u{1b}[2J\\n");
    }
}
