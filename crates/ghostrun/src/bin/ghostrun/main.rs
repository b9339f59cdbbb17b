//! The `ghostrun` command, an ordinary client of the `ghostrun` library.
//!
//! `arguments` parses the command line, and each subcommand has a module with a `run` function. They share
//! `levels` and `files` for input, `output` and `progress` for the terminal, and `destination` for files that
//! they write.

mod analyze;
mod arguments;
mod bulletin;
mod capture;
mod check;
mod confirm;
mod destination;
mod diff;
mod drift;
mod edit;
mod examples;
mod experiment;
mod failure;
mod files;
mod generate;
mod import;
mod levels;
mod output;
mod path;
mod progress;
mod risk;
mod show_examples;
mod simulate;
mod solve;
mod status;
mod verify;
mod workers;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use ghostrun::text::printable;

use arguments::{Arguments, Command};
use failure::Failure;
use status::Status;

fn main() -> ExitCode {
    let command = match Arguments::try_parse() {
        Ok(arguments) => arguments.command,
        Err(error) => return usage_error(&with_printable_words(error)),
    };
    let wants_json = command.wants_json();
    let status = run(command).unwrap_or_else(|failure| {
        output::diagnose(&failure.to_string());
        if wants_json {
            // If this fails too, the failure has already been reported.
            let _ = output::print_json(&failure.to_json());
        }
        Status::BadInput
    });
    status.into()
}

fn run(command: Command) -> Result<Status, Failure> {
    match command {
        Command::Solve(arguments) => return solve::run(&arguments),
        Command::Verify(arguments) => return verify::run(&arguments),
        Command::Analyze(arguments) => return analyze::run(&arguments),
        Command::Check(arguments) => return check::run(&arguments),
        Command::Diff(arguments) => return diff::run(&arguments),
        Command::Path(arguments) => return path::run(&arguments),
        Command::Simulate(arguments) => return simulate::run(&arguments),
        Command::Generate(arguments) => return generate::run(&arguments),
        Command::Import(arguments) => return import::run(&arguments),
        Command::Capture(arguments) => return capture::run(&arguments),
        Command::Confirm(arguments) => return confirm::run(&arguments),
        Command::Drift(arguments) => return drift::run(&arguments),
        Command::Edit(arguments) => edit::run(&arguments)?,
        Command::Risk(arguments) => risk::run(&arguments)?,
        Command::Experiment(arguments) => experiment::run(&arguments)?,
        Command::Examples(arguments) => show_examples::run(&arguments)?,
        Command::Schema => output::print(&ghostrun::LevelDef::json_schema())?,
        Command::Completions { shell } => {
            // Through a buffer, because the generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ghostrun", &mut script);
            output::print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(Status::Done)
}

/// Parses the command line again with its control characters escaped, and returns that error. Clap quotes the
/// user's words in its errors, and they must not steer the terminal.
fn with_printable_words(error: clap::Error) -> clap::Error {
    let words = std::env::args_os().map(|word| printable(&word.to_string_lossy()));
    Arguments::try_parse_from(words).err().unwrap_or(error)
}

/// Prints an error from clap, which also reports `--help` and `--version` as errors.
fn usage_error(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    if std::env::args_os().any(|argument| argument == "--json") {
        let _ = output::print_json(
            &Failure::new(arguments::problem_in(error), "see `ghostrun --help`").to_json(),
        );
    }
    Status::BadInput.into()
}
