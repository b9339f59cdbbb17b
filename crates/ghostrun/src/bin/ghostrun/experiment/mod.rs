//! `ghostrun experiment`: measures how often the solvers succeed as settings vary.
//!
//! A *study* has an *axis* for each thing that varies, and a *cell* for each combination of their values. Each cell
//! gets several sets of tries, whose results are merged into one `Tally`. The tallies become a table, a spreadsheet
//! and pictures.

mod axis;
mod edits;
mod pictures;
mod spreadsheet;
mod study;
mod table;
mod thesis;
mod trials;

use std::path::Path;
use std::time::{Duration, Instant};

use ghostrun::experiment::Tally;
use ghostrun::text::count;

use crate::arguments::Experiment;
use crate::destination::{Claims, Destination, Kind};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{files, output, workers};
use axis::Axis;
use study::{SourceLevel, Study};

/// The time between two saves of the spreadsheet, which keep an interrupted experiment's finished rows.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

pub fn run(arguments: &Experiment) -> Result<(), Failure> {
    files::check_sources(&arguments.levels)?;
    let levels = arguments.levels.iter().map(|source| SourceLevel::read(source)).collect::<Result<_, _>>()?;
    let studies = match arguments.thesis {
        true => thesis::studies(arguments, levels)?,
        false => {
            let axes = arguments.vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?;
            vec![Study::new(arguments, levels, axes, &arguments.conditions)?]
        }
    };
    let mut claims = Claims::new(arguments.overwrite, &arguments.levels);
    let claim = |study| StudyFiles::claim(&arguments.out, study, &mut claims);
    let destinations: Vec<_> = studies.iter().map(claim).collect::<Result<_, _>>()?;
    files::make_folder(&arguments.out)?;
    let cells = || studies.iter().flat_map(|study| study.cells.iter().map(move |cell| (study, cell)));
    let pool =
        workers::pool(arguments.threads, cells().map(|(study, cell)| study.sets_in(cell) as usize).sum())?;
    let progress = Progress::new(cells().map(|(study, cell)| study.tries_in(cell)).sum());
    let mut files_written = 0;
    for (study, destinations) in studies.iter().zip(&destinations) {
        let save = |tallies: &[Tally]| destinations.spreadsheet.write(&spreadsheet::text(study, tallies));
        let mut last_save = Instant::now();
        let tallies = trials::run(study, &pool, &progress, |finished| {
            if finished.is_empty() || last_save.elapsed() < SAVE_INTERVAL {
                return Ok(());
            }
            last_save = Instant::now();
            save(finished)
        })?;
        progress.pause(|| output::print(&table::text(study, &tallies)))?;
        save(&tallies)?;
        files_written += 1 + destinations.write_pictures(study, &tallies)?;
    }
    drop(progress);
    output::print(&format!("Wrote {} in {}.\n", count(files_written, "file"), files::name(&arguments.out)))
}

/// Where one study's results go.
struct StudyFiles {
    spreadsheet: Destination,
    /// In the order of [`pictures::suffixes`].
    pictures: Vec<Destination>,
}

impl StudyFiles {
    fn claim(folder: &Path, study: &Study, claims: &mut Claims) -> Result<Self, Failure> {
        let mut claim = |suffix: &str, kind: Kind| {
            claims.claim(&folder.join(format!("{}{suffix}.{}", study.name, kind.extension())), kind)
        };
        let spreadsheet = claim("", Kind::Spreadsheet)?;
        let pictures = pictures::suffixes(study).iter().map(|suffix| claim(suffix, Kind::Picture));
        Ok(Self { spreadsheet, pictures: pictures.collect::<Result<_, _>>()? })
    }

    /// Returns how many pictures were written.
    fn write_pictures(&self, study: &Study, tallies: &[Tally]) -> Result<usize, Failure> {
        let pictures = pictures::all(study, tallies)?;
        self.pictures
            .iter()
            .zip(&pictures)
            .try_for_each(|(destination, picture)| destination.write(picture))?;
        Ok(pictures.len())
    }
}
