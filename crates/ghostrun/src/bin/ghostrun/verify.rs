//! `ghostrun verify`: verifies a plan against a level, and names the plan's first fault.

use ghostrun::plan::{FaultKind, Verification};
use ghostrun::text::{count, number};

use crate::arguments::Verify;
use crate::failure::Failure;
use crate::{Status, files, levels, output};

pub fn run(arguments: &Verify) -> Result<Status, Failure> {
    files::check_sources([&arguments.level, &arguments.plan])?;
    let level =
        levels::open_and_tell(&arguments.level, &arguments.editor, arguments.options.bodies, arguments.json)?;
    let plan = files::read_plan(&arguments.plan)?;
    let verification = Verification::of(&level, &plan, &arguments.options)?;
    let (status, line) = match &verification.result {
        Ok(review) => {
            let time = number(plan.duration());
            let takedowns = count(plan.takedowns().count(), "take-down");
            (
                Status::Done,
                format!(
                    "Valid: the plan reaches the goal {} in {time} s, with {takedowns}.",
                    review.manner()
                ),
            )
        }
        Err(fault) if fault.kind == FaultKind::Undecided => {
            (Status::Unknown, format!("Unknown: {fault} (steps[{}]).", fault.step))
        }
        Err(fault) => (Status::Refuted, format!("Invalid: {fault} (steps[{}]).", fault.step)),
    };
    match arguments.json {
        true => output::print(&verification.to_json())?,
        false => output::print(&output::verdict_lines(&line, &verification.doubts))?,
    }
    Ok(status)
}
