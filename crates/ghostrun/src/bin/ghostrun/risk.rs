//! `ghostrun risk`, which measures recorded routes, and the table of routes that `analyze` prints too.

use ghostrun::Bodies;
use ghostrun::risk::{Route, measure_routes};
use ghostrun::text::{printable, rough};

use crate::arguments::Risk;
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{files, levels, output};

pub fn run(arguments: &Risk) -> Result<(), Failure> {
    files::check_sources([&arguments.level].into_iter().chain(&arguments.routes))?;
    let level = levels::open_and_tell(&arguments.level, &arguments.editor, None::<Bodies>, arguments.json)?;
    let recorded = files::read_routes(&arguments.routes, &level)?;
    let progress = Progress::new(recorded.len() as u64);
    let report = measure_routes(&level, recorded, &|| progress.finish_job());
    drop(progress);
    if arguments.json {
        return output::print(&report.to_json());
    }
    let rows: String = report.routes.iter().map(|route| table_row("", route)).collect();
    output::print(&(output::doubt_lines(&level.doubts()) + &table_heading() + &rows))
}

pub fn table_heading() -> String {
    table_line(["Time", "Margin", "Dist", "LOS", "NM", "Route"])
}

/// The table's line for `route`, with `prefix` before the route's name.
pub fn table_row(prefix: &str, route: &Route) -> String {
    let margin = match &route.tightest {
        _ if route.is_seen() => "seen".into(),
        Some(moment) => rough(moment.margin),
        None if route.margin_unbounded => "unbounded".into(),
        None => "?".into(),
    };
    let [dist, los, nm] = [route.risk.dist, route.risk.los, route.risk.nm].map(|value| format!("{value:.5}"));
    let name = format!("{prefix}{}", printable(&route.name));
    table_line([&rough(route.duration), &margin, &dist, &los, &nm, &name])
}

fn table_line([time, margin, dist, los, nm, name]: [&str; 6]) -> String {
    format!("{time:>8} {margin:>10} {dist:>9} {los:>9} {nm:>9}  {name}\n")
}
