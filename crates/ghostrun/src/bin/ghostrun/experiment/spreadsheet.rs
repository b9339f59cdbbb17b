//! Formats a study as CSV. Each cell has a row, with its results and every setting needed to repeat them.

use ghostrun::experiment::Tally;
use ghostrun::text::printable;
use ghostrun::{Bodies, Sampling};

use super::study::{Cell, Study};
use crate::arguments::word;

/// A column's name, and its value in one row.
type Column = (&'static str, String);

/// The CSV of the cells that are finished, which are the first `tallies.len()`.
pub fn text(study: &Study, tallies: &[Tally]) -> String {
    // The byte-order mark makes Excel read UTF-8.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for (index, (cell, tally)) in study.cells.iter().zip(tallies).enumerate() {
        let sampling = cell.conditions.search.sampling();
        let row = [
            level_columns(study, cell),
            result_columns(tally),
            run_columns(study, cell),
            sampling_columns(sampling, cell.rules.bodies),
        ]
        .concat();
        // Writing to memory cannot fail.
        if index == 0 {
            let _ = writer.write_record(row.iter().map(|(name, _)| name));
        }
        let _ = writer.write_record(row.iter().map(|(_, value)| value));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

fn level_columns(study: &Study, cell: &Cell) -> Vec<Column> {
    let edits = &cell.conditions.edits;
    vec![
        ("level", escape_formulas(&study.source(cell).display().to_string())),
        ("solver", word(cell.conditions.search.solver.unwrap_or_default())),
        ("bodies", word(cell.rules.bodies)),
        ("takedown_radius", cell.rules.takedown_radius.to_string()),
        ("guard_speed", edits.guard_speed.unwrap_or(1.0).to_string()),
        ("player_speed", edits.player_speed.unwrap_or(1.0).to_string()),
        ("remove_guard", or_empty(edits.remove_guard.as_deref().map(escape_formulas))),
        ("remove_spot", or_empty(edits.remove_spot.as_deref().map(escape_formulas))),
        // With spaces, or a spreadsheet would take 1:5:2 for a time of day.
        (
            "move_spot",
            or_empty(edits.move_spot.as_deref().map(|moves| escape_formulas(&moves.replace(':', " ")))),
        ),
    ]
}

fn result_columns(tally: &Tally) -> Vec<Column> {
    let rate = tally.rate();
    let samples = tally.samples;
    let rounded =
        |value: Option<f64>, decimals: usize| or_empty(value.map(|value| format!("{value:.decimals$}")));
    vec![
        ("tries", tally.tries.to_string()),
        ("successes", tally.successes.to_string()),
        ("success_rate", rounded(Some(rate.value), 6)),
        ("success_low", rounded(Some(rate.low), 6)),
        ("success_high", rounded(Some(rate.high), 6)),
        ("success_deviation", rounded(tally.set_rates.deviation(), 6)),
        ("samples_mean", rounded(samples.mean(), 1)),
        ("samples_deviation", rounded(samples.deviation(), 1)),
        ("samples_least", or_empty(samples.range().map(|[min, _]| min))),
        ("samples_most", or_empty(samples.range().map(|[_, max]| max))),
        ("ms_per_try", rounded(Some(tally.milliseconds_per_try()), 3)),
    ]
}

fn run_columns(study: &Study, cell: &Cell) -> Vec<Column> {
    vec![
        ("ghostrun", env!("CARGO_PKG_VERSION").into()),
        ("seed", study.seed.to_string()),
        ("sets", study.sets_in(cell).to_string()),
    ]
}

/// The settings of a random solver. For the main solver these columns are empty.
fn sampling_columns(sampling: Option<Sampling>, bodies: Bodies) -> Vec<Column> {
    let column = |name, value: &dyn Fn(&Sampling) -> String| (name, or_empty(sampling.as_ref().map(value)));
    vec![
        column("hiding_zones", &|settings| or_empty(settings.hiding_zones_for(bodies).map(word))),
        column("samples", &|settings| settings.samples.to_string()),
        column("restarts", &|settings| settings.restarts.unwrap_or(0).to_string()),
        column("takedown_probability", &|settings| settings.takedown_probability.to_string()),
        column("takedown_bias", &|settings| settings.takedown_bias.to_string()),
        column("drop_probability", &|settings| settings.drop_probability.to_string()),
        column("hiding_bias", &|settings| settings.hiding_bias.to_string()),
        column("hiding_radius", &|settings| or_empty(settings.hiding_radius)),
        column("horizon", &|settings| or_empty(settings.horizon)),
        column("neighbours", &|settings| settings.neighbours.to_string()),
        column("focus", &|settings| settings.focus.to_string()),
        column("prefer_fewer_guards", &|settings| settings.prefers_fewer_guards.to_string()),
        column("choose_reachable", &|settings| settings.chooses_reachable.to_string()),
        column("act_anywhere", &|settings| settings.acts_anywhere.to_string()),
    ]
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

/// Puts an apostrophe before any part of a user's text that a spreadsheet would run as a formula. Some spreadsheets
/// start a new cell after a semicolon, so each part between semicolons is escaped.
fn escape_formulas(text: &str) -> String {
    let escape = |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.into(),
    };
    printable(text).split(';').map(escape).collect::<Vec<_>>().join(";")
}
