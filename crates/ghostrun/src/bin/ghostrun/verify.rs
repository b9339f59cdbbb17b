//! `ghostrun verify`: verifies a plan or a certificate against a level, and names its first fault.

use ghostrun::plan::{FaultKind, Verification};
use ghostrun::text::{count, number};
use ghostrun::{Certificate, Level, Plan, verify_certificate};

use crate::arguments::Verify;
use crate::failure::Failure;
use crate::{Status, files, levels, output};

pub fn run(arguments: &Verify) -> Result<Status, Failure> {
    files::check_sources([&arguments.level, &arguments.file])?;
    let level =
        levels::open_and_tell(&arguments.level, &arguments.editor, arguments.options.bodies, arguments.json)?;
    let in_file = |failure: Failure| failure.in_file(&arguments.file);
    let bytes = files::read_up_to(&arguments.file, Certificate::MAX_FILE_BYTES).map_err(in_file)?;
    if Certificate::is_in(&bytes) {
        let certificate = Certificate::from_json(bytes).map_err(|error| in_file(error.into()))?;
        report_on_certificate(&level, &certificate, arguments)
    } else {
        let plan = Plan::from_json(bytes).map_err(|error| in_file(error.into()))?;
        report_on_plan(&level, &plan, arguments)
    }
}

/// The words that limit a verdict to the margin or the clearance that was asked for, such as " with --clearance 1".
fn conditions(arguments: &Verify) -> String {
    let options = &arguments.options;
    let has_margins = options.min_margin > 0.0 || options.clearance > 0.0;
    if has_margins { format!(" with {}", options.flags()) } else { String::new() }
}

fn report_on_plan(level: &Level, plan: &Plan, arguments: &Verify) -> Result<Status, Failure> {
    let verification = Verification::of(level, plan, &arguments.options)?;
    let conditions = conditions(arguments);
    let (status, line) = match &verification.result {
        Ok(review) => {
            let (manner, time) = (review.manner(), number(plan.duration()));
            let takedowns = count(plan.takedowns().count(), "take-down");
            let line = format!(
                "Valid{conditions}: the plan reaches the goal {manner} in {time} s, with {takedowns}."
            );
            (Status::Done, line)
        }
        Err(fault) if fault.kind == FaultKind::Undecided => {
            (Status::Unknown, format!("Unknown: {fault} (steps[{}]).", fault.step))
        }
        Err(fault) => (Status::Refuted, format!("Invalid{conditions}: {fault} (steps[{}]).", fault.step)),
    };
    match arguments.json {
        true => output::print(&verification.to_json())?,
        false => output::print(&output::verdict_lines(&line, &verification.doubts))?,
    }
    Ok(status)
}

fn report_on_certificate(
    level: &Level,
    certificate: &Certificate,
    arguments: &Verify,
) -> Result<Status, Failure> {
    let verification = verify_certificate(level, certificate, &arguments.options)?;
    let conditions = conditions(arguments);
    let line = match &verification.result {
        Ok(()) => format!("Valid: the certificate proves that the level has no plan{conditions}."),
        Err(fault) => {
            format!(
                "Invalid: the certificate does not prove that the level has no plan{conditions}: {fault}."
            )
        }
    };
    let help = verification.help.as_ref().map(|help| format!("help: {help}\n")).unwrap_or_default();
    match arguments.json {
        true => output::print(&verification.to_json())?,
        false => output::print(&(output::verdict_lines(&line, &verification.doubts) + &help))?,
    }
    Ok(if verification.holds() { Status::Done } else { Status::Refuted })
}
