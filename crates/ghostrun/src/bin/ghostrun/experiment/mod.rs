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
use crate::destination::{Claims, Destination, Kind};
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
    let mut claims = Claims::new(arguments.overwrite, &arguments.levels);
    let claim = |study| StudyFiles::claim(&arguments.out, study, &mut claims);
    let destinations: Vec<_> = studies.iter().map(claim).collect::<Result<_, _>>()?;
    files::make_folder(&arguments.out)?;
    let cells = || studies.iter().flat_map(|study| study.cells.iter().map(move |cell| (study, cell)));
    let pool =
        workers::pool(arguments.threads, cells().map(|(study, cell)| study.shape(cell).0 as usize).sum())?;
    let progress = Progress::new(cells().map(|(study, cell)| study.tries_in(cell)).sum());
    let mut written = 0;
    for (study, destinations) in studies.iter().zip(&destinations) {
        let save = |tallies: &[Tally]| destinations.sheet.write(&spreadsheet::text(study, tallies));
        let mut saved = Instant::now();
        let tallies = trials::run(study, &pool, &progress, |finished| {
            if finished.is_empty() || saved.elapsed() < BETWEEN_SAVES {
                return Ok(());
            }
            saved = Instant::now();
            save(finished)
        })?;
        progress.pause(|| output::print(&table::text(study, &tallies)))?;
        save(&tallies)?;
        written += 1 + destinations.write_pictures(study, &tallies)?;
    }
    drop(progress);
    output::print(&format!("Wrote {} in {}.\n", count(written, "file"), files::name(&arguments.out)))
}

/// Where one study's results go.
struct StudyFiles {
    sheet: Destination,
    /// In the order of [`pictures::suffixes`].
    pictures: Vec<Destination>,
}

impl StudyFiles {
    fn claim(folder: &Path, study: &Study, claims: &mut Claims) -> Result<Self, Failure> {
        let mut claim = |suffix: &str, kind: Kind| {
            claims.claim(&folder.join(format!("{}{suffix}.{}", study.name, kind.ending())), kind)
        };
        let sheet = claim("", Kind::Spreadsheet)?;
        let pictures = pictures::suffixes(study).iter().map(|suffix| claim(suffix, Kind::Picture));
        Ok(Self { sheet, pictures: pictures.collect::<Result<_, _>>()? })
    }

    /// Returns how many there were.
    fn write_pictures(&self, study: &Study, tallies: &[Tally]) -> Result<usize, Failure> {
        let pictures = pictures::all(study, tallies)?;
        self.pictures.iter().zip(&pictures).try_for_each(|(to, picture)| to.write(picture))?;
        Ok(pictures.len())
    }
}
