//! Draws a study: a chart of its success rates and, if asked, maps of each cell's routes and hiding zones.

use std::collections::BTreeMap;

use ghostrun::HidingZones;
use ghostrun::drawing::chart::{Chart, Panel};
use ghostrun::drawing::gallery::{self, Exhibit, Overlay};
use ghostrun::experiment::{KnownZones, Tally};
use ghostrun::text::count;

use super::axis::SOLVER;
use super::study::{Cell, Study};
use crate::arguments::word;
use crate::failure::Failure;

/// For each picture that `study` may have, what its file name adds to the study's name.
pub fn suffixes(study: &Study) -> &'static [&'static str] {
    if study.draws_maps { &["", "-routes", "-zones"] } else { &[""] }
}

/// The SVG of each picture, in the order of [`suffixes`]. The last is left out if there are no zones to draw.
pub fn all(study: &Study, tallies: &[Tally]) -> Result<Vec<String>, Failure> {
    let mut pictures = vec![chart(study, tallies).draw()];
    if !study.draws_maps {
        return Ok(pictures);
    }
    let levels = study.cells.iter().map(|cell| study.level(cell)).collect::<Result<Vec<_>, _>>()?;
    let mut routes = Vec::new();
    let mut zones = Vec::new();
    for ((cell, tally), level) in study.cells.iter().zip(tallies).zip(&levels) {
        let caption = |detail: String| {
            let settings = study.describe(cell, (1..study.axes.len()).rev());
            [format!("{}: {detail}", study.label(cell, 0)), settings]
        };
        let overlay = Overlay::Routes(&tally.plans);
        routes.push(Exhibit::new(level, caption(count(tally.plans.len(), "route")), overlay));
        let kind = cell
            .conditions
            .search
            .sampling()
            .and_then(|sampling| sampling.hiding_zones_for(cell.rules.bodies));
        if kind.is_some_and(|kind| kind != HidingZones::Preset) {
            let KnownZones { safe, exposed, radius, .. } = &tally.zones;
            let overlay = Overlay::Zones { safe, exposed, radius: *radius };
            zones.push(Exhibit::new(level, caption(count(safe.len(), "safe spot")), overlay));
        }
    }
    let summary = format!("The first {} plans that were found, with seed {}", Tally::MAX_PLANS, study.seed);
    pictures.push(gallery::draw("Routes", &summary, &routes));
    if !zones.is_empty() {
        let summary = format!("What was known after the first set of tries, with seed {}", study.seed);
        pictures.push(gallery::draw("Hiding zones", &summary, &zones));
    }
    Ok(pictures)
}

/// Lays out the chart. The first varied flag runs along x, or the level does if no flag varies. The last axis gives
/// the series, if it is the solver or the x axis leaves it free. Each combination of the other axes is a panel.
fn chart(study: &Study, tallies: &[Tally]) -> Chart {
    let last = study.axes.len() - 1;
    let series_axis = (study.axes[last].name == SOLVER || last >= 2).then_some(last);
    let x_axis = if last == 0 || series_axis == Some(1) { 0 } else { 1 };
    let panel_axes: Vec<_> = (0..=last).filter(|&axis| axis != x_axis && Some(axis) != series_axis).collect();
    let series_names = match series_axis {
        Some(axis) => {
            let cells = study.cells.iter().take(study.axes[axis].values.len());
            cells.map(|cell| study.describe(cell, [axis])).collect()
        }
        None => Vec::from_iter(study.cells[0].conditions.search.solver.map(word)),
    };
    let mut panels = BTreeMap::new();
    for (cell, tally) in study.cells.iter().zip(tallies) {
        let Cell { position, .. } = cell;
        let key: Vec<_> = panel_axes.iter().map(|&axis| position[axis]).collect();
        let panel = panels.entry(key).or_insert_with(|| {
            Panel::new(study.describe(cell, panel_axes.iter().copied()), vec![Vec::new(); series_names.len()])
        });
        panel.rates[series_axis.map_or(0, |axis| position[axis])].push(tally.rate());
    }
    let tries = u64::from(study.sets) * u64::from(study.tries);
    let mut chart = Chart::default();
    chart.title = study.title.clone();
    chart.summary = format!("Success in {tries} tries, with 95% intervals. Seed {}", study.seed);
    chart.x_name = study.axes[x_axis].name.clone();
    chart.x_values = study.axes[x_axis].labels();
    chart.series = series_names;
    chart.panels = panels.into_values().collect();
    chart
}
