//! `ghostrun solve`: solves one level, or several at once, and prints the results.

pub mod report;

use std::path::{Path, PathBuf};

use ghostrun::drawing::{draw_refutation, draw_stuck, draw_svg};
use ghostrun::solver::{Search, Solution};
use rayon::prelude::*;
use serde_json::Value;

use crate::arguments::Solve;
use crate::bulletin::Bulletin;
use crate::destination::{Claims, Destination, Kind, write_afterwards};
use crate::failure::Failure;
use crate::levels;
use crate::progress::{Progress, TICK};
use crate::{Status, files, output, workers};
use report::Answer;

pub fn run(arguments: &Solve) -> Result<Status, Failure> {
    let sources = levels::each_level(&arguments.levels, &arguments.editor);
    check_usage(&sources, arguments)?;
    let svg = Claims::new(arguments.overwrite, arguments.editor.files().chain(&sources))
        .optional(arguments.svg.as_ref(), Kind::Picture)?;
    let progress = Progress::new(sources.len() as u64);
    let solve = |source: &PathBuf| solve_level(source, arguments, &progress);
    if let [source] = &sources[..] {
        let answer = solve(source);
        drop(progress);
        return print_one(source, &answer?, svg, arguments);
    }
    let pool = workers::pool(arguments.threads, sources.len())?;
    // Each level is a job of its own, because one level may take far longer than the others.
    let answers: Vec<_> = pool.install(|| sources.par_iter().with_max_len(1).map(solve).collect());
    drop(progress);
    print_many(&sources, &answers, arguments)
}

fn check_usage(levels: &[PathBuf], arguments: &Solve) -> Result<(), Failure> {
    files::check_sources(levels)?;
    if arguments.has_ignored_settings() {
        return Err(Failure::new(
            "an option of the rrt solvers is given to auto",
            "add --solver rrt-bias, or leave it out",
        ));
    }
    if arguments.svg.is_some() && levels.len() > 1 {
        return Err(Failure::new(
            "--svg draws one level",
            "solve the levels one at a time, with --level for one of a project",
        ));
    }
    Ok(())
}

/// Opens and solves one level, and keeps the progress line up to date.
fn solve_level(source: &Path, arguments: &Solve, progress: &Progress) -> Result<Answer, Failure> {
    let options = arguments.options();
    let opened =
        levels::open(source, &arguments.editor, options.bodies).inspect_err(|_| progress.finish_job())?;
    let level = &opened.level;
    if let Some(warning) = arguments.search.zones_warning(level.def().rules.bodies) {
        progress.pause(|| output::warn(source, &warning));
    }
    let mut search = Search::new(level, &options);
    let bulletin = Bulletin::new(source, progress);
    while search.run_for(TICK).is_none() {
        search.stuck().inspect(|stuck| bulletin.offer(stuck));
        progress.show(|| report::progress(source, &search, options.budget));
    }
    let on_progress = |_: &str| progress.show(|| format!("looking for the cause: {}", files::name(source)));
    let mut solution = Solution::of(&mut search, &on_progress);
    solution.warnings.splice(0..0, opened.import_warnings());
    progress.finish_job();
    Ok(Answer { opened, solution })
}

/// Prints the whole result for a single level, and draws it if `--svg` asks.
fn print_one(
    source: &Path,
    answer: &Answer,
    svg: Option<Destination>,
    arguments: &Solve,
) -> Result<Status, Failure> {
    answer.opened.tell();
    answer.opened.warn(source, &answer.solution.warnings, arguments.json);
    match arguments.json {
        true => output::print_json(&report::json(source, answer))?,
        false => output::print(&report::text(answer, arguments))?,
    }
    Ok(write_afterwards(svg, answer.solution.outcome.verdict.into(), || picture(&answer.solution)))
}

/// Draws the plan, or for an impossible level the floor that the player can reach and the guards who block the rest.
/// For an undecided level, it draws how far the search got.
fn picture(Solution { level, outcome, explanation, .. }: &Solution) -> String {
    match (explanation, &outcome.reason, &outcome.stuck) {
        (_, _, Some(stuck)) => draw_stuck(level, stuck),
        (Some(explanation), Some(reason), _) => {
            let blockers = explanation.blockers.as_deref().unwrap_or_default();
            draw_refutation(level, reason, &explanation.reachable_ground, blockers)
        }
        _ => draw_svg(level, outcome.plan.as_ref()),
    }
}

/// Prints a line, or a JSON object, for each level. Returns the worst status.
fn print_many(
    sources: &[PathBuf],
    answers: &[Result<Answer, Failure>],
    arguments: &Solve,
) -> Result<Status, Failure> {
    let mut documents = Vec::new();
    for (source, answer) in sources.iter().zip(answers) {
        match answer {
            Ok(answer) => answer.opened.warn(source, &answer.solution.warnings, arguments.json),
            Err(failure) => output::diagnose(&failure.to_string()),
        }
        match answer {
            Ok(answer) if arguments.json => documents.push(report::json(source, answer)),
            Ok(answer) => output::print(&report::line(source, answer, arguments.options().objective))?,
            Err(failure) => documents.push(failure.to_json()),
        }
    }
    if arguments.json {
        output::print_json(&Value::Array(documents))?;
    }
    Ok(answers
        .iter()
        .map(|answer| {
            answer.as_ref().map_or(Status::BadInput, |answer| answer.solution.outcome.verdict.into())
        })
        .max()
        .unwrap_or(Status::Done))
}
