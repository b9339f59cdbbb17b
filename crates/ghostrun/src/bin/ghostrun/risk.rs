//! `ghostrun risk`.

use ghostrun::Bodies;
use ghostrun_analyze::route::{self, Route};
use ghostrun_world::text::{printable, rough};
use serde_json::{Value, json};

use crate::arguments::Risk;
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{files, levels, output};

pub fn run(arguments: &Risk) -> Result<(), Failure> {
    files::check_sources([&arguments.level].into_iter().chain(&arguments.routes))?;
    let level = levels::open_and_tell(&arguments.level, &arguments.editor, None::<Bodies>)?;
    let recorded = files::read_routes(&arguments.routes, &level)?;
    let progress = Progress::new(recorded.len() as u64);
    let routes = route::measure(&level, recorded, || progress.finish_job());
    drop(progress);
    match arguments.json {
        true => output::print_json(&routes.iter().map(|route| json!(route)).collect::<Value>()),
        false => output::print(&table(routes.iter().map(|route| (String::new(), route)).collect())),
    }
}

/// A line for each route, with something to put before its name.
pub fn table(routes: Vec<(String, &Route)>) -> String {
    let line = |cells: [&str; 6]| {
        format!(
            "{:>8} {:>10} {:>9} {:>9} {:>9}  {}\n",
            cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]
        )
    };
    let mut table = line(["Time", "Margin", "Dist", "LOS", "NM", "Route"]);
    for (prefix, Route { name, duration, risk, tightest, is_never_at_risk, .. }) in routes {
        let margin = match tightest {
            Some(moment) if moment.margin == 0.0 => "seen".into(),
            Some(moment) => rough(moment.margin),
            None => if *is_never_at_risk { "unbounded" } else { "?" }.into(),
        };
        let [dist, los, nm] = [risk.dist, risk.los, risk.nm].map(|value| format!("{value:.5}"));
        table += &line([&rough(*duration), &margin, &dist, &los, &nm, &(prefix + &printable(name))]);
    }
    table
}
