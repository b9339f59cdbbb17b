//! `ghostrun experiment`.

mod axis;
mod edits;
mod pictures;
mod spreadsheet;
mod study;
mod table;
mod tally;
mod thesis;
mod trials;

use std::path::Path;
use std::time::{Duration, Instant};

use ghostrun_world::text::count;

use crate::arguments::Experiment;
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{files, output, workers};
use axis::Axis;
use study::{Study, Subject};
use tally::Tally;

/// An experiment that is interrupted loses no rows that were finished longer ago than about this.
const BETWEEN_SAVES: Duration = Duration::from_secs(5);

pub fn run(arguments: &Experiment) -> Result<(), Failure> {
    files::check_sources(&arguments.levels)?;
    let subjects = arguments.levels.iter().map(|source| Subject::read(source)).collect::<Result<_, _>>()?;
    let studies = match arguments.thesis {
        true => thesis::studies(arguments, subjects)?,
        false => {
            let axes = arguments.vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?;
            vec![Study::new(arguments, subjects, axes, &arguments.conditions)?]
        }
    };
    files::make_folder(&arguments.out)?;
    let cells = || studies.iter().flat_map(|study| study.cells.iter().map(move |cell| (study, cell)));
    let pool =
        workers::pool(arguments.threads, cells().map(|(study, cell)| study.shape(cell).0 as usize).sum())?;
    let progress = Progress::new(cells().map(|(study, cell)| study.tries_in(cell)).sum());
    let mut written = 0;
    for study in &studies {
        let sheet = arguments.out.join(format!("{}.csv", study.name));
        let save = |tallies: &[Tally]| files::write(&sheet, &spreadsheet::text(study, tallies));
        let mut saved = Instant::now();
        let tallies = trials::run(study, &pool, &progress, |finished| {
            if saved.elapsed() < BETWEEN_SAVES {
                return Ok(());
            }
            saved = Instant::now();
            save(finished)
        })?;
        progress.pause(|| output::print(&table::text(study, &tallies)))?;
        save(&tallies)?;
        written += 1 + write_pictures(&arguments.out, study, &tallies)?;
    }
    drop(progress);
    output::print(&format!("Wrote {} in {}.\n", count(written, "file"), files::name(&arguments.out)))
}

fn write_pictures(folder: &Path, study: &Study, tallies: &[Tally]) -> Result<usize, Failure> {
    let pictures = pictures::all(study, tallies)?;
    for (suffix, picture) in &pictures {
        files::write(&folder.join(format!("{}{suffix}.svg", study.name)), picture)?;
    }
    Ok(pictures.len())
}
