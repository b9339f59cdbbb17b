//! `ghostrun verify`.

use ghostrun::results::review_as_json;
use ghostrun::{FaultKind, review_within};
use ghostrun_world::text::{count, number};

use crate::arguments::Verify;
use crate::failure::Failure;
use crate::{Status, files, levels, output};

pub fn run(arguments: &Verify) -> Result<Status, Failure> {
    files::check_sources([&arguments.level, &arguments.plan])?;
    let level = levels::open_and_tell(&arguments.level, &arguments.editor, arguments.bodies)?;
    let plan = files::read_plan(&arguments.plan)?;
    let outcome = review_within(&level, &plan, arguments.budget);
    let (status, line) = match &outcome {
        Ok(review) => {
            let (time, takedowns) = (number(plan.duration()), count(plan.takedowns().count(), "take-down"));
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
        true => output::print_json(&review_as_json(&outcome))?,
        false => output::print(&format!("{line}\n"))?,
    }
    Ok(status)
}
