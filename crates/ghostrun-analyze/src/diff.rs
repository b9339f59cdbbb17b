//! What an edit changed in a level's answers.

use ghostrun_world::text::{listed, quoted, rough};
use serde::Serialize;
use serde_json::Value;

use crate::{Analysis, margin, pace};

/// One answer, before and after.
#[derive(Debug, Serialize)]
pub struct Change {
    pub key: &'static str,
    pub old: Value,
    pub new: Value,
    /// Whether the change is proved, and so is no accident of the search.
    pub proved: bool,
    pub message: String,
}

/// How far two figures may differ before it counts.
#[derive(Clone, Copy)]
enum Noise {
    None,
    Ratio(f64),
    Difference(f64),
}

/// Each answer's key, its name in words, its unit and its noise.
const ANSWERS: [(&str, &str, &str, Noise); 12] = [
    ("verdict", "Verdict", "", Noise::None),
    ("blockers", "Blockers", "", Noise::None),
    ("ghostable", "Ghostable", "", Noise::None),
    ("fewest_takedowns", "Fewest take-downs", "", Noise::None),
    ("required_takedowns", "Required take-downs", "", Noise::None),
    ("takedown_order", "Take-down order", "", Noise::None),
    ("fastest", "Fastest time", " s", Noise::Ratio(1.0 + (1.0 / pace::PRECISION - 1.0) / 3.0)),
    ("margin_unbounded", "A way that is never seen", "", Noise::None),
    ("margin", "Margin", " s", Noise::Ratio(1.0 + (margin::PRECISION - 1.0) / 3.0)),
    ("hairline", "Hairline trick", "", Noise::None),
    ("idle_guards", "Idle guards", "", Noise::None),
    ("difficulty", "Difficulty", "", Noise::Difference(0.01)),
];

pub fn changes(old: &Analysis, new: &Analysis) -> Vec<Change> {
    let [old, new] = [old, new].map(|analysis| serde_json::to_value(analysis).unwrap_or_default());
    let change = |(key, name, unit, noise): (&'static str, &str, &str, Noise)| {
        let [before, after] = [&old, &new].map(|report| sorted(report[key].clone()));
        let is_same = match (before.as_f64().zip(after.as_f64()), noise) {
            (Some((a, b)), Noise::Ratio(ratio)) => a.max(b) <= ratio * a.min(b),
            (Some((a, b)), Noise::Difference(most)) => (a - b).abs() < most,
            _ => before == after,
        };
        let proved =
            [&old, &new].iter().all(|report| is_proved(report, key)) && is_beyond_doubt(key, &before, &after);
        let caveat = if proved || key == "difficulty" { "" } else { " (not proved)" };
        let [was, is] = [&old, &new].map(|report| words(report, key, unit));
        let (is_same, message) =
            (is_same || was == is && !before.is_number(), format!("{name}: {was} → {is}{caveat}"));
        (!is_same).then_some(Change { key, old: before, new: after, proved, message })
    };
    ANSWERS.into_iter().filter_map(change).collect()
}

fn is_proved(report: &Value, key: &str) -> bool {
    let rests_on = match key {
        "margin_unbounded" => "margin",
        key => key,
    };
    match report["verdict"].as_str() {
        Some("solved") => key == "verdict" || key == "blockers" || report["proved"][rests_on] == true,
        Some("impossible") => key != "blockers" || report["proved"][key] == true,
        _ => false,
    }
}

/// Whether two proved answers differ by more than two proved answers about one level could.
fn is_beyond_doubt(key: &str, before: &Value, after: &Value) -> bool {
    let ratio = before.as_f64().zip(after.as_f64()).map_or(f64::INFINITY, |(a, b)| a.max(b) / a.min(b));
    match key {
        "fastest" => ratio >= 1.0 / pace::PRECISION,
        "margin" => ratio >= margin::PRECISION,
        // A level can have several minimal sets.
        "blockers" => [before, after].iter().any(|it| it.as_array().is_none_or(Vec::is_empty)),
        _ => true,
    }
}

fn sorted(mut value: Value) -> Value {
    value.as_array_mut().into_iter().for_each(|items| items.sort_by_key(Value::to_string));
    value
}

fn words(report: &Value, key: &str, unit: &str) -> String {
    let name = |id: &Value| quoted(id.as_str().unwrap_or_default());
    let item = |it: &Value| {
        if it.is_array() { format!("{} before {}", name(&it[0]), name(&it[1])) } else { name(it) }
    };
    match &report[key] {
        Value::Null if key == "margin" && report["margin_unbounded"] == true => "unbounded".into(),
        Value::Null
            if report["verdict"] != "unknown" && (key == "blockers") == (report["verdict"] == "solved") =>
        {
            "none".into()
        }
        Value::Null => "undecided".into(),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
        Value::Number(figure) => rough(figure.as_f64().unwrap_or_default()) + unit,
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => listed(items.iter().map(item)),
        other => other.as_str().unwrap_or_default().into(),
    }
}
