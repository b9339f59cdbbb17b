//! A study as CSV: one row for each combination, with all that it takes to repeat it.

use ghostrun::{Bodies, Sampling};
use ghostrun_world::text::printable;

use super::study::{Cell, Study};
use super::tally::Tally;
use crate::arguments::word;

type Column = (&'static str, String);

/// The rows of the first cells, one for each of `tallies`.
pub fn text(study: &Study, tallies: &[Tally]) -> String {
    // The byte-order mark makes Excel read UTF-8.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for (index, (cell, tally)) in study.cells.iter().zip(tallies).enumerate() {
        let sampling = cell.conditions.search.sampling();
        let row = [level(study, cell), results(tally), run(study, cell), search(sampling, cell.rules.bodies)]
            .concat();
        // Writing to memory cannot fail.
        if index == 0 {
            let _ = writer.write_record(row.iter().map(|(name, _)| name));
        }
        let _ = writer.write_record(row.iter().map(|(_, value)| value));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

fn level(study: &Study, cell: &Cell) -> Vec<Column> {
    let edits = &cell.conditions.edits;
    vec![
        ("level", inert(&study.source(cell).display().to_string())),
        ("solver", word(cell.conditions.search.solver.unwrap_or_default())),
        ("bodies", word(cell.rules.bodies)),
        ("takedown_radius", cell.rules.takedown_radius.to_string()),
        ("guard_speed", edits.guard_speed.unwrap_or(1.0).to_string()),
        ("player_speed", edits.player_speed.unwrap_or(1.0).to_string()),
        ("remove_guard", shown(edits.remove_guard.as_deref().map(inert))),
        ("remove_spot", shown(edits.remove_spot.as_deref().map(inert))),
        // With spaces, or a spreadsheet would take 1:5:2 for a time of day.
        ("move_spot", shown(edits.move_spot.as_deref().map(|it| inert(&it.replace(':', " "))))),
    ]
}

fn results(tally: &Tally) -> Vec<Column> {
    let (rate, samples) = (tally.rate(), tally.samples);
    let rounded =
        |value: Option<f64>, decimals: usize| shown(value.map(|value| format!("{value:.decimals$}")));
    vec![
        ("tries", tally.tries.to_string()),
        ("successes", tally.successes.to_string()),
        ("success_rate", rounded(Some(rate.value), 6)),
        ("success_low", rounded(Some(rate.low), 6)),
        ("success_high", rounded(Some(rate.high), 6)),
        ("success_deviation", rounded(tally.set_rates.deviation(), 6)),
        ("samples_mean", rounded(samples.mean(), 1)),
        ("samples_deviation", rounded(samples.deviation(), 1)),
        ("samples_least", shown(samples.range.map(|[least, _]| least))),
        ("samples_most", shown(samples.range.map(|[_, most]| most))),
        ("ms_per_try", rounded(Some(tally.milliseconds_per_try()), 3)),
    ]
}

fn run(study: &Study, cell: &Cell) -> Vec<Column> {
    vec![
        ("ghostrun", env!("CARGO_PKG_VERSION").into()),
        ("seed", study.seed.to_string()),
        ("sets", study.shape(cell).0.to_string()),
    ]
}

fn search(sampling: Option<Sampling>, bodies: Bodies) -> Vec<Column> {
    let column = |name, value: &dyn Fn(&Sampling) -> String| (name, shown(sampling.as_ref().map(value)));
    vec![
        column("hiding_zones", &|it| shown(it.hiding_zones_for(bodies).map(word))),
        column("samples", &|it| it.samples.to_string()),
        column("restarts", &|it| it.restarts.unwrap_or(0).to_string()),
        column("takedown_probability", &|it| it.takedown_probability.to_string()),
        column("takedown_bias", &|it| it.takedown_bias.to_string()),
        column("drop_probability", &|it| it.drop_probability.to_string()),
        column("hiding_bias", &|it| it.hiding_bias.to_string()),
        column("hiding_radius", &|it| shown(it.hiding_radius)),
        column("horizon", &|it| shown(it.horizon)),
        column("neighbours", &|it| it.neighbours.to_string()),
        column("focus", &|it| it.focus.to_string()),
        column("prefer_fewer_guards", &|it| it.prefers_fewer_guards.to_string()),
        column("choose_reachable", &|it| it.chooses_reachable.to_string()),
        column("act_anywhere", &|it| it.acts_anywhere.to_string()),
    ]
}

fn shown(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

/// A user's text, with an apostrophe before anything that a spreadsheet would run as a formula. Some
/// spreadsheets also begin a cell after a semicolon.
fn inert(text: &str) -> String {
    let guarded = |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.into(),
    };
    printable(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
