//! `ghostrun verify`.

use ghostrun::{FaultKind, review};
use ghostrun_world::text::{count, number};
use serde_json::{Value, json};

use crate::arguments::Verify;
use crate::failure::Failure;
use crate::{Status, files, levels, output};

pub fn run(arguments: &Verify) -> Result<Status, Failure> {
    files::check_sources([&arguments.level, &arguments.plan])?;
    let level = levels::open_and_tell(&arguments.level, &arguments.editor, arguments.bodies)?;
    let plan = files::read_plan(&arguments.plan)?;
    let outcome = review(&level, &plan);
    let (status, verdict, line) = match &outcome {
        Ok(review) => {
            let (time, takedowns) = (number(plan.duration()), count(plan.takedowns().count(), "take-down"));
            (
                Status::Done,
                "valid",
                format!(
                    "Valid: the plan reaches the goal {} in {time} s, with {takedowns}.",
                    review.manner()
                ),
            )
        }
        Err(fault) if fault.kind == FaultKind::Undecided => {
            (Status::Unknown, "unknown", format!("Unknown: {fault} (steps[{}]).", fault.step))
        }
        Err(fault) => (Status::Refuted, "invalid", format!("Invalid: {fault} (steps[{}]).", fault.step)),
    };
    let mut document = json!({"verdict": verdict, "valid": outcome.is_ok(), "fault": outcome.as_ref().err()});
    for (key, value) in outcome.ok().map(|review| json!(review)).iter().filter_map(Value::as_object).flatten()
    {
        document[key] = value.clone();
    }
    match arguments.json {
        true => output::print_json(&document)?,
        false => output::print(&format!("{line}\n"))?,
    }
    Ok(status)
}
