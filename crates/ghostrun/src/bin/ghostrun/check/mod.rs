//! `ghostrun check`, which tests levels against their intents, several at once, and reports for people and for CI.

mod checked;
mod filter;
mod find;
mod junit;

use std::path::PathBuf;

use ghostrun::check::{self, Check, check_with};
use ghostrun::import::Report;
use ghostrun::text::count;
use ghostrun::{Bodies, doubt};
use rayon::prelude::*;

use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::status::Status;
use crate::{arguments, files, levels, output, workers};
use checked::CheckedLevel;

pub fn run(arguments: &arguments::Check) -> Result<Status, Failure> {
    files::check_sources(&arguments.paths)?;
    let found = find::levels(arguments)?;
    let junit_file = Claims::new(arguments.overwrite, arguments.editor.files().chain(&found.levels))
        .optional(arguments.junit.as_ref(), Kind::TestReport)?;

    let progress = Progress::new(found.levels.len() as u64);
    let check_level = |source: &PathBuf| {
        let on_progress = |claim: &str| progress.show(|| format!("{claim}: {}", files::name(source)));
        let opened = levels::open(source, &arguments.editor, None::<Bodies>);
        let import = opened.as_ref().ok().and_then(|opened| opened.report.clone());
        let result = opened.map(|opened| check_with(&opened.level, &arguments.options, &on_progress));
        progress.finish_job();
        CheckedLevel { source: source.clone(), result, import }
    };
    let pool = workers::pool(arguments.threads, found.levels.len())?;
    // Each level is a job of its own, since one may take far longer than all the others.
    let checked: Vec<_> = pool.install(|| found.levels.par_iter().with_max_len(1).map(check_level).collect());
    drop(progress);

    print_diagnostics(&found.skipped, &checked);
    if arguments.json {
        output::print_json(&checked.iter().map(CheckedLevel::to_json).collect())?;
    } else {
        output::print(&text(&checked))?;
    }
    let status = checked.iter().map(CheckedLevel::status).max().unwrap_or(Status::Done);
    Ok(write_afterwards(junit_file, status, || junit::text(&checked)))
}

/// Lists on standard error the files that were skipped, those that could not be read, and the warnings of imports.
fn print_diagnostics(skipped: &[PathBuf], levels: &[CheckedLevel]) {
    for source in skipped {
        output::diagnose(&format!("note: {}: skipped, since it is no level", files::name(source)));
    }
    for failure in levels.iter().filter_map(|level| level.result.as_ref().err()) {
        output::diagnose(&failure.to_string());
    }
    for level in levels {
        let is_a_doubt = |warning: &String| level.doubts().iter().any(|doubt| doubt.message == *warning);
        for warning in level.import.iter().flat_map(Report::warnings).filter(|warning| !is_a_doubt(warning)) {
            output::warn(&level.source, warning);
        }
    }
}

/// A line for each claim under each level's name, and then the totals.
fn text(levels: &[CheckedLevel]) -> String {
    let mut text = String::new();
    for level in levels {
        text += &format!("{}\n", files::name(&level.source));
        for Check { claim, title, status, message, .. } in level.checks() {
            let status = match status {
                check::Status::Passed => "ok",
                check::Status::Failed => "FAILED",
                check::Status::Undecided => "UNDECIDED",
            };
            if claim == Check::IMPORT {
                text += &format!("  {status:9} {title}: the results above are in doubt\n");
                text.extend(doubt::describe(level.doubts()).lines().map(|line| format!("  {line}\n")));
            } else {
                text += &format!("  {status:9} {title}: {message}\n");
            }
        }
        if level.result.is_err() {
            text += "  ERROR     it cannot be read\n";
        }
    }
    let total =
        |status| levels.iter().flat_map(CheckedLevel::checks).filter(|check| check.status == status).count();
    let [passed, failed, undecided] =
        [check::Status::Passed, check::Status::Failed, check::Status::Undecided].map(total);
    let unreadable = match levels.iter().filter(|level| level.result.is_err()).count() {
        0 => String::new(),
        unreadable => format!(", and {} could not be read", count(unreadable, "file")),
    };
    let levels = count(levels.len(), "level");
    text + &format!("\n{levels}: {passed} passed, {failed} failed, {undecided} undecided{unreadable}.\n")
}
