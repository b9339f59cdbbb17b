//! `ghostrun check`.

mod find;
mod junit;

use std::path::PathBuf;

use ghostrun::Bodies;
use ghostrun::import::Report;
use ghostrun_analyze::check::{self, Check as Claim};
use ghostrun_world::text::count;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::arguments::Check;
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{Status, files, levels, output, workers};

/// One level's claims, or why it could not be read.
struct Checked {
    source: PathBuf,
    claims: Result<Vec<Claim>, Failure>,
    /// If it was imported.
    report: Option<Report>,
}

impl Checked {
    fn status(&self) -> Status {
        let status = |claim: &Claim| match claim.status {
            check::Status::Passed => Status::Done,
            check::Status::Failed => Status::Refuted,
            check::Status::Undecided => Status::Unknown,
        };
        self.claims
            .as_ref()
            .map_or(Status::BadInput, |claims| claims.iter().map(status).max().unwrap_or(Status::Done))
    }
}

pub fn run(arguments: &Check) -> Result<Status, Failure> {
    files::check_sources(&arguments.paths)?;
    let find::Found { levels, skipped } = find::levels(&arguments.paths, &arguments.editor)?;
    let junit = Claims::new(arguments.overwrite, arguments.editor.files().chain(&levels))
        .optional(arguments.junit.as_ref(), Kind::TestReport)?;
    let progress = Progress::new(levels.len() as u64);
    let check_one = |source: &PathBuf| {
        let on_progress = |claim: &str| progress.show(|| format!("{claim}: {}", files::name(source)));
        let opened = levels::open(source, &arguments.editor, None::<Bodies>);
        let report = opened.as_ref().ok().and_then(|it| it.report.clone());
        let claims = opened.map(|it| check::check(&it.level, arguments.budget, &on_progress));
        progress.finish_job();
        Checked { source: source.clone(), claims, report }
    };
    let pool = workers::pool(arguments.threads, levels.len())?;
    let checked: Vec<_> = pool.install(|| levels.par_iter().with_max_len(1).map(check_one).collect());
    drop(progress);

    skipped.iter().for_each(|source| {
        output::diagnose(&format!("note: {}: skipped, since it is no level", files::name(source)))
    });
    checked
        .iter()
        .filter_map(|it| it.claims.as_ref().err())
        .for_each(|failure| output::diagnose(&failure.to_string()));
    for Checked { source, report, .. } in &checked {
        report.iter().flat_map(Report::warnings).for_each(|warning| output::warn(source, warning));
    }
    let status = checked.iter().map(Checked::status).max().unwrap_or(Status::Done);
    match arguments.json {
        true => output::print_json(&checked.iter().map(json).collect())?,
        false => output::print(&text(&checked))?,
    }
    Ok(write_afterwards(junit, status, || junit::text(&checked)))
}

fn json(checked: &Checked) -> Value {
    let mut result =
        json!({"file": checked.source.display().to_string(), "passed": checked.status() == Status::Done});
    checked.report.iter().for_each(|report| result["import"] = json!(report));
    match &checked.claims {
        Ok(claims) => result["checks"] = json!(claims),
        Err(failure) => failure
            .to_json()
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| result[key] = value.clone()),
    }
    result
}

fn text(checked: &[Checked]) -> String {
    let mut text = String::new();
    for level in checked {
        text += &format!("{}\n", files::name(&level.source));
        for Claim { claim, status, message, .. } in level.claims.iter().flatten() {
            let word = match status {
                check::Status::Passed => "ok",
                check::Status::Failed => "FAILED",
                check::Status::Undecided => "UNDECIDED",
            };
            text += &format!("  {word:9} {claim}: {message}\n");
        }
        text.extend(level.claims.is_err().then_some("  ERROR     it cannot be read\n"));
    }
    let tally = |status| {
        checked.iter().flat_map(|it| it.claims.iter().flatten()).filter(|it| it.status == status).count()
    };
    let unread = checked.iter().filter(|it| it.claims.is_err()).count();
    let unread = if unread == 0 {
        String::new()
    } else {
        format!(", and {} could not be read", count(unread, "file"))
    };
    let [passed, failed, undecided] =
        [check::Status::Passed, check::Status::Failed, check::Status::Undecided].map(tally);
    text + &format!(
        "\n{}: {passed} passed, {failed} failed, {undecided} undecided{unread}.\n",
        count(checked.len(), "level")
    )
}
