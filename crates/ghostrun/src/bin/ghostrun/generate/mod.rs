//! `ghostrun generate`: makes one level or a batch, writes the files, and reports on each level.

mod batch;
mod level_files;

use std::path::Path;

use ghostrun::drawing::gallery::{self, Exhibit, Overlay};
use ghostrun::text::{count, listed, rough};
use ghostrun::{GenerateError, Generated, draw_svg};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::arguments::{Generate, OutputFormat, word};
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{Status, files, output, workers};
use batch::{Batch, Label};
use level_files::LevelFiles;

/// A contact sheet shows only this many levels, from the start of the batch.
const MAX_ON_CONTACT_SHEET: u32 = 48;

/// What became of one level.
struct Report {
    /// `None` if no level was proved beatable, or if the level is not needed for the contact sheet.
    generated: Option<Generated>,
    status: Status,
    /// The report in words, which may take several lines.
    text: String,
    json: Value,
}

pub fn run(arguments: &Generate) -> Result<Status, Failure> {
    files::check_sources(arguments.add_to.iter().chain(&arguments.prefab))?;
    let batch = Batch::new(arguments)?;
    let claims = Claims::new(arguments.overwrite, &batch.inputs);
    match arguments.count.or(arguments.campaign).zip(arguments.out.as_ref()) {
        Some((level_count, folder)) => run_several(&batch, level_count, folder, claims, arguments),
        None => run_one(&batch, claims, arguments),
    }
}

/// Makes a single level. With no `--out`, the level goes to standard output and the report to standard error.
fn run_one(batch: &Batch, mut claims: Claims, arguments: &Generate) -> Result<Status, Failure> {
    let level_files = LevelFiles::claim(arguments.out.as_ref(), arguments.plan.as_ref(), &mut claims)?;
    let svg = claims.optional(arguments.svg.as_ref(), Kind::Picture)?;
    level_files.destinations().chain(&svg).try_for_each(|destination| destination.check_folder())?;
    let Report { generated, status, text, mut json } = generate_and_write(batch, 0, &level_files)?;
    // A printed level is stamped as a file is, since the shell may redirect it to one.
    let level_text = |generated: &Generated| Kind::GeneratedLevel.stamped(&generated.level.def().to_json());
    match (&generated, &arguments.out) {
        _ if arguments.json => {
            if let Some(generated) = &generated {
                json["plan"] = json!(generated.plan);
                json["routes"] = json!(generated.routes);
                json["level"] =
                    json!(arguments.out.is_none().then(|| level_text(generated).parse::<Value>().ok()));
            }
            output::print_json(&json)?;
        }
        (Some(generated), None) => {
            output::print(&level_text(generated))?;
            output::diagnose(&text);
        }
        (None, None) => output::diagnose(&text),
        _ => output::print(&(text + "\n"))?,
    }
    let Some(generated) = generated else { return Ok(status) };
    Ok(write_afterwards(svg, status, || draw_svg(&generated.level, Some(&generated.plan))))
}

/// Makes `level_count` levels in parallel, and writes them and a contact sheet in `folder`.
fn run_several(
    batch: &Batch,
    level_count: u32,
    folder: &Path,
    mut claims: Claims,
    arguments: &Generate,
) -> Result<Status, Failure> {
    // Claim every file first, so that a refusal costs no time. Numbers are padded so that the names sort.
    let extension = word(arguments.format.unwrap_or(OutputFormat::Json));
    let digits = batch.label(level_count - 1).number.to_string().len();
    let claim = |index| {
        let Label { noun, number } = batch.label(index);
        let path = folder.join(format!("{noun}-{number:0digits$}.{extension}"));
        LevelFiles::claim(Some(&path), None, &mut claims)
    };
    let all_files: Vec<_> = (0..level_count).map(claim).collect::<Result<_, _>>()?;
    let sheet = claims.claim(&arguments.svg.clone().unwrap_or(folder.join("sheet.svg")), Kind::Picture)?;
    files::make_folder(folder)?;
    sheet.check_folder()?;

    let progress = Progress::new(level_count.into());
    let make = |(index, level_files): (usize, &LevelFiles)| {
        progress.show(|| level_files.destinations().take(1).map(|level| files::name(&level.path)).collect());
        let mut report = generate_and_write(batch, index as u32, level_files)?;
        if index as u32 >= MAX_ON_CONTACT_SHEET {
            // Free the level, since a large batch might not fit in memory.
            report.generated = None;
        }
        progress.finish_job();
        Ok(report)
    };
    let pool = workers::pool(arguments.threads, all_files.len())?;
    let reports: Vec<_> =
        pool.install(|| all_files.par_iter().enumerate().map(make).collect::<Result<_, Failure>>())?;
    drop(progress);

    if arguments.json {
        output::print_json(&reports.iter().map(|report| report.json.clone()).collect())?;
    } else {
        let lines: String = reports.iter().map(|report| report.text.replace('\n', " ") + "\n").collect();
        output::print(&format!("{lines}The contact sheet is {}.\n", files::name(&sheet.path)))?;
    }
    let status = reports.iter().map(|report| report.status).max().unwrap_or(Status::Done);
    Ok(write_afterwards(Some(sheet), status, || contact_sheet(batch, &reports)))
}

/// Makes the level with this `index` and writes its files. Running out of budget is reported, and is not a failure.
fn generate_and_write(batch: &Batch, index: u32, level_files: &LevelFiles) -> Result<Report, Failure> {
    let Label { noun, number } = batch.label(index);
    let generated = match batch.generate(index) {
        Ok(generated) => generated,
        Err(GenerateError::Settings { problem, help, .. }) => return Err(Failure::new(problem, help)),
        Err(error) => {
            let text = format!("Missed: for {noun} {number}, {error}. Nothing was written.");
            let json = json!({noun: number, "met": false, "misses": [error.to_string()], "files": []});
            return Ok(Report { generated: None, status: Status::Unknown, text, json });
        }
    };
    let written = level_files.write(&generated)?;
    let mut json = generated.summary_json();
    json[noun] = json!(number);
    json["files"] = written.iter().map(|path| path.display().to_string()).collect();

    let margin = if generated.margin.is_finite() {
        format!("a margin of {} s", rough(generated.margin))
    } else {
        "no risk".into()
    };
    let duration = rough(generated.plan.duration());
    let mut text = format!("Beatable in {duration} s with {margin}: {}.", summary(&generated));
    if !generated.misses.is_empty() {
        let misses = listed(generated.misses.clone());
        text = format!("Missed: {misses}. This is the nearest that was found.\n{text}");
    }
    if !written.is_empty() {
        text += &format!("\nWrote {}.", listed(written.iter().map(|path| files::name(path))));
    }
    let status = if generated.misses.is_empty() { Status::Done } else { Status::Unknown };
    Ok(Report { generated: Some(generated), status, text, json })
}

/// Such as "9 guards, 1 take-down, difficulty 0.42".
fn summary(generated: &Generated) -> String {
    let guards = count(generated.level.def().guards.len(), "guard");
    let takedowns = count(generated.plan.takedowns().count(), "take-down");
    let difficulty = generated.difficulty.map_or(String::new(), |value| format!(", difficulty {value:.2}"));
    format!("{guards}, {takedowns}{difficulty}")
}

/// One picture with a small map of each level and its plan.
fn contact_sheet(batch: &Batch, reports: &[Report]) -> String {
    let mut exhibits = Vec::new();
    for (index, report) in (0..).zip(reports) {
        let Some(generated) = &report.generated else { continue };
        let Label { noun, number } = batch.label(index);
        let missed = if generated.misses.is_empty() { "" } else { ", which missed" };
        exhibits.push(Exhibit::new(
            &generated.level,
            [format!("{noun} {number}{missed}"), summary(generated)],
            Overlay::Proof(&generated.plan),
        ));
    }
    let subtitle = format!(
        "{} of {}, each with the plan that proves it beatable",
        exhibits.len(),
        count(reports.len(), "level")
    );
    gallery::draw("Generated levels", &subtitle, &exhibits)
}
