//! A study as pictures.

use std::collections::BTreeMap;

use ghostrun::HidingZones;
use ghostrun_draw::chart::{Chart, Panel};
use ghostrun_draw::gallery::{self, Exhibit, Overlay};
use ghostrun_world::text::count;

use super::axis::SOLVER;
use super::study::{Cell, Study};
use super::tally::{ROUTES_DRAWN, Tally};
use crate::arguments::word;
use crate::failure::Failure;

/// What the file of each picture that `study` may have adds to its name.
pub fn suffixes(study: &Study) -> &'static [&'static str] {
    if study.draws_maps { &["", "-routes", "-zones"] } else { &[""] }
}

/// In the order of [`suffixes`]. The last is left out if there are no zones to draw.
pub fn all(study: &Study, tallies: &[Tally]) -> Result<Vec<String>, Failure> {
    let mut pictures = vec![chart(study, tallies).draw()];
    if !study.draws_maps {
        return Ok(pictures);
    }
    let levels = study.cells.iter().map(|cell| study.level(cell)).collect::<Result<Vec<_>, _>>()?;
    let (mut routes, mut zones) = (Vec::new(), Vec::new());
    for ((cell, tally), level) in study.cells.iter().zip(tallies).zip(&levels) {
        let caption = |detail: String| {
            let settings = study.describe(cell, (1..study.axes.len()).rev());
            [format!("{}: {detail}", study.label(cell, 0)), settings]
        };
        let overlay = Overlay::Routes(&tally.plans);
        routes.push(Exhibit { level, caption: caption(count(tally.plans.len(), "route")), overlay });
        let kind = cell.conditions.search.sampling().and_then(|it| it.hiding_zones_for(cell.rules.bodies));
        if kind.is_some_and(|kind| kind != HidingZones::Preset) {
            let spots = &tally.spots;
            let overlay = Overlay::Zones { safe: &spots.safe, exposed: &spots.exposed, radius: spots.radius };
            zones.push(Exhibit { level, caption: caption(count(spots.safe.len(), "safe spot")), overlay });
        }
    }
    let summary = format!("The first {ROUTES_DRAWN} plans that were found, with seed {}", study.seed);
    pictures.push(gallery::draw("Routes", &summary, &routes));
    if !zones.is_empty() {
        let summary = format!("What was known after the first set of tries, with seed {}", study.seed);
        pictures.push(gallery::draw("Hiding zones", &summary, &zones));
    }
    Ok(pictures)
}

/// The first thing that is varied runs along x, each solver is a series, and the rest make panels.
fn chart(study: &Study, tallies: &[Tally]) -> Chart {
    let last = study.axes.len() - 1;
    let series = (study.axes[last].name == SOLVER || last >= 2).then_some(last);
    let x = if last == 0 || series == Some(1) { 0 } else { 1 };
    let others: Vec<_> = (0..=last).filter(|&axis| axis != x && Some(axis) != series).collect();
    let names = match series {
        Some(axis) => {
            let cells = study.cells.iter().take(study.axes[axis].values.len());
            cells.map(|cell| study.describe(cell, [axis])).collect()
        }
        None => Vec::from_iter(study.cells[0].conditions.search.solver.map(word)),
    };
    let mut panels = BTreeMap::new();
    for (cell, tally) in study.cells.iter().zip(tallies) {
        let Cell { position, .. } = cell;
        let key: Vec<_> = others.iter().map(|&axis| position[axis]).collect();
        let panel = panels.entry(key).or_insert_with(|| Panel {
            title: study.describe(cell, others.iter().copied()),
            rates: vec![Vec::new(); names.len()],
        });
        panel.rates[series.map_or(0, |axis| position[axis])].push(tally.rate());
    }
    let tries = u64::from(study.sets) * u64::from(study.tries);
    Chart {
        title: study.title.clone(),
        summary: format!("Success in {tries} tries, with 95% intervals. Seed {}", study.seed),
        x_name: study.axes[x].name.clone(),
        x_values: study.axes[x].labels(),
        series: names,
        panels: panels.into_values().collect(),
    }
}
