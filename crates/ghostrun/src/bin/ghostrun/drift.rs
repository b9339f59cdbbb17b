//! `ghostrun drift`: compares a level's patrols with traces that the game recorded.

use ghostrun::Bodies;
use ghostrun::import::{self, Deviation, Drift};
use ghostrun::text::{number, quoted, rough};
use serde_json::json;

use crate::failure::Failure;
use crate::{Status, arguments, files, levels, output};

pub fn run(
    arguments::Drift { level, traces, tolerance, json, editor }: &arguments::Drift,
) -> Result<Status, Failure> {
    files::check_sources([level].into_iter().chain(traces))?;
    let level = levels::open_and_tell(level, editor, None::<Bodies>, *json)?;
    let mut drifts = Vec::new();
    for source in traces {
        let compare = || -> Result<_, Failure> { Ok(import::drift(&level, source, &files::read(source)?)?) };
        drifts.extend(compare().map_err(|failure| failure.in_file(source))?);
    }
    let is_too_far = |drift: &Drift| tolerance.is_some_and(|limit| drift.position.max > limit);
    match json {
        true => output::print_json(&json!(drifts))?,
        false => {
            let lines = String::from_iter(drifts.iter().map(|drift| text(drift, is_too_far(drift))));
            output::print(&(output::doubt_lines(&level.doubts()) + &lines))?
        }
    }
    Ok(if drifts.iter().any(is_too_far) { Status::Refuted } else { Status::Done })
}

/// The lines that are printed for one guard.
fn text(Drift { guard, samples, position, facing, .. }: &Drift, is_too_far: bool) -> String {
    let line = |what: &str, deviation: &Deviation, unit: &str| {
        let [mean, max, last] = [deviation.mean, deviation.max, deviation.last]
            .map(|value| rough((value * 1e6).round() / 1e6) + unit);
        format!(
            "  {what} is off by {mean} on average, {max} at most (at {} s) and {last} at the end\n",
            number(deviation.max_at)
        )
    };
    let verdict = if is_too_far { ": PAST THE TOLERANCE" } else { "" };
    let facing = facing.as_ref().map(|deviation| line("facing", deviation, "°")).unwrap_or_default();
    format!(
        "guard {}, over {samples} samples{verdict}\n{}{facing}",
        quoted(guard),
        line("position", position, "")
    )
}
