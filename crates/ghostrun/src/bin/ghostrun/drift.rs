//! `ghostrun drift`.

use ghostrun::Bodies;
use ghostrun_import::trace::{self, Drift};
use ghostrun_world::text::{number, quoted, rough};
use serde_json::json;

use crate::failure::Failure;
use crate::{Status, arguments, files, levels, output};

pub fn run(
    arguments::Drift { level, traces, tolerance, json, editor }: &arguments::Drift,
) -> Result<Status, Failure> {
    files::check_sources([level].into_iter().chain(traces))?;
    let level = levels::open_and_tell(level, editor, None::<Bodies>)?;
    let mut drifts = Vec::new();
    for source in traces {
        let compare = || -> Result<Vec<_>, Failure> {
            let traces = trace::read(source, &files::read(source)?, level.def())?;
            traces.iter().map(|it| Ok(trace::drift(&level, it)?)).collect()
        };
        drifts.extend(compare().map_err(|failure| failure.in_file(source))?);
    }
    let is_too_far = |drift: &Drift| tolerance.is_some_and(|it| drift.position.most > it);
    match json {
        true => output::print_json(&json!(drifts))?,
        false => output::print(&drifts.iter().map(|it| text(it, is_too_far(it))).collect::<String>())?,
    }
    Ok(if drifts.iter().any(is_too_far) { Status::Refuted } else { Status::Done })
}

fn text(Drift { guard, samples, position, facing }: &Drift, is_too_far: bool) -> String {
    let line = |what: &str, it: &trace::Spread, unit: &str| {
        let [mean, most, last] =
            [it.mean, it.most, it.last].map(|value| rough((value * 1e6).round() / 1e6) + unit);
        format!(
            "  {what} is off by {mean} on average, {most} at most (at {} s) and {last} at the end\n",
            number(it.most_at)
        )
    };
    let verdict = if is_too_far { ": PAST THE TOLERANCE" } else { "" };
    let facing = facing.as_ref().map(|it| line("facing", it, "°")).unwrap_or_default();
    format!(
        "guard {}, over {samples} samples{verdict}\n{}{facing}",
        quoted(guard),
        line("position", position, "")
    )
}
