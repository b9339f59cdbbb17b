//! `ghostrun solve`.

mod progress;
mod report;

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use ghostrun::{Level, Options, Outcome, Search, Verdict, Warning, draw_svg, warnings};
use rayon::prelude::*;
use serde_json::Value;

use crate::arguments::Solve;
use crate::failure::Failure;
use crate::{Status, files, output};
use progress::Progress;

/// The work between two updates of the progress line.
const SLICE: Duration = Duration::from_millis(100);

/// One level with its outcome.
struct Answer {
    level: Level,
    outcome: Outcome,
    warnings: Vec<Warning>,
}

pub fn run(arguments: &Solve) -> Result<Status, Failure> {
    check_usage(arguments)?;
    let progress = Progress::new(arguments.levels.len());
    let answer = |source: &Path| answer(source, arguments, &progress);
    if let [source] = &arguments.levels[..] {
        let answer = answer(source);
        drop(progress);
        return present_one(source, &answer?, arguments);
    }
    let cores = std::thread::available_parallelism().ok();
    let threads = arguments.threads.or(cores).map_or(1, NonZeroUsize::get).min(arguments.levels.len());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| {
        Failure::new(format!("cannot start threads: {error}"), "ask for fewer with --threads")
    })?;
    let answers: Vec<_> =
        pool.install(|| arguments.levels.par_iter().with_max_len(1).map(|it| answer(it)).collect());
    drop(progress);
    present_many(&answers, arguments)
}

fn check_usage(Solve { levels, svg, .. }: &Solve) -> Result<(), Failure> {
    if levels.iter().filter(|&source| source == Path::new(files::STANDARD_INPUT)).count() > 1 {
        return Err(Failure::new("standard input is named twice", "give - once"));
    }
    match svg {
        Some(_) if levels.len() > 1 => {
            Err(Failure::new("--svg draws one level", "solve the levels one at a time"))
        }
        // `--svg *.json` would otherwise overwrite the first level with a picture of the second.
        Some(svg)
            if files::is_same_file(svg, &levels[0]) || svg.extension().is_some_and(|it| it == "json") =>
        {
            Err(Failure::new(
                "--svg would put a picture in place of a level or plan",
                "name a picture, such as plan.svg",
            )
            .in_file(svg))
        }
        _ => Ok(()),
    }
}

fn answer(source: &Path, arguments: &Solve, progress: &Progress) -> Result<Answer, Failure> {
    let level = files::read_level(source, arguments.bodies).inspect_err(|_| progress.finish_level())?;
    let options = Options::default().with_objective(arguments.objective.into()).with_budget(arguments.budget);
    let mut search = Search::new(&level, &options);
    while search.run_for(SLICE).is_none() {
        progress.show(source, &search, options.budget);
    }
    let outcome = search.finish();
    progress.finish_level();
    Ok(Answer { warnings: warnings(&level), level, outcome })
}

fn status(answer: &Answer) -> Status {
    match answer.outcome.verdict {
        Verdict::Solved => Status::Done,
        Verdict::Impossible => Status::Refuted,
        Verdict::Unknown => Status::Unknown,
    }
}

fn present_one(source: &Path, answer: &Answer, arguments: &Solve) -> Result<Status, Failure> {
    report::warn(source, &answer.warnings);
    match arguments.json {
        true => output::print_json(&report::json(source, answer))?,
        false => output::print(&report::text(answer, arguments.objective))?,
    }
    // After the result, so that a picture that cannot be written does not cost the plan.
    let drawn = arguments
        .svg
        .as_ref()
        .map(|svg| files::write(svg, &draw_svg(&answer.level, answer.outcome.plan.as_ref())));
    if let Some(Err(failure)) = drawn {
        output::diagnose(&failure.to_string());
        return Ok(Status::BadInput);
    }
    Ok(status(answer))
}

fn present_many(answers: &[Result<Answer, Failure>], arguments: &Solve) -> Result<Status, Failure> {
    let mut documents = Vec::new();
    for (source, answer) in arguments.levels.iter().zip(answers) {
        match answer {
            Ok(answer) => report::warn(source, &answer.warnings),
            Err(failure) => output::diagnose(&failure.to_string()),
        }
        match answer {
            Ok(answer) if arguments.json => documents.push(report::json(source, answer)),
            Ok(answer) => output::print(&report::line(source, answer, arguments.objective))?,
            Err(failure) => documents.push(failure.to_json()),
        }
    }
    if arguments.json {
        output::print_json(&Value::Array(documents))?;
    }
    Ok(answers
        .iter()
        .map(|answer| answer.as_ref().map_or(Status::BadInput, status))
        .max()
        .unwrap_or(Status::Done))
}
