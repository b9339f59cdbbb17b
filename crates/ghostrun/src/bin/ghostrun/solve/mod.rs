//! `ghostrun solve`.

mod report;

use std::path::Path;

use ghostrun::{Level, Options, Outcome, Search, Verdict, Warning, draw_svg, warnings};
use rayon::prelude::*;
use serde_json::Value;

use crate::arguments::Solve;
use crate::failure::Failure;
use crate::progress::{Progress, TICK};
use crate::{Status, files, output, workers};

/// One level with its outcome.
struct Answer {
    level: Level,
    outcome: Outcome,
    warnings: Vec<Warning>,
}

pub fn run(arguments: &Solve) -> Result<Status, Failure> {
    check_usage(arguments)?;
    let progress = Progress::new(arguments.levels.len() as u64);
    let answer = |source: &Path| answer(source, arguments, &progress);
    if let [source] = &arguments.levels[..] {
        let answer = answer(source);
        drop(progress);
        return present_one(source, &answer?, arguments);
    }
    let pool = workers::pool(arguments.threads, arguments.levels.len())?;
    let answers: Vec<_> =
        pool.install(|| arguments.levels.par_iter().with_max_len(1).map(|it| answer(it)).collect());
    drop(progress);
    present_many(&answers, arguments)
}

fn check_usage(Solve { levels, svg, search, .. }: &Solve) -> Result<(), Failure> {
    files::check_sources(levels)?;
    if search.has_idle_options() {
        return Err(Failure::new(
            "an option of the rrt solvers is given to auto",
            "add --solver rrt-bias, or leave it out",
        ));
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
    let level = files::read_level(source, arguments.bodies).inspect_err(|_| progress.finish_job())?;
    let options = Options::default()
        .with_objective(arguments.objective.into())
        .with_budget(arguments.budget)
        .with_solver(arguments.search.to_solver())
        .with_seed(arguments.seed);
    if let Some(warning) = arguments.search.zones_warning(level.def().rules.bodies) {
        progress.pause(|| output::warn(source, &warning));
    }
    let mut search = Search::new(&level, &options);
    while search.run_for(TICK).is_none() {
        progress.show(|| report::progress(source, &search, options.budget));
    }
    let outcome = search.finish();
    progress.finish_job();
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
