//! `ghostrun verify`.

use ghostrun::{FaultKind, verify};
use ghostrun_world::text::{count, number};
use serde_json::json;

use crate::arguments::Verify;
use crate::failure::Failure;
use crate::{Status, files, output};

pub fn run(arguments: &Verify) -> Result<Status, Failure> {
    files::check_sources([&arguments.level, &arguments.plan])?;
    let level = files::read_level(&arguments.level, arguments.bodies)?;
    let plan = files::read_plan(&arguments.plan)?;
    let fault = verify(&level, &plan).err();
    let (status, verdict, line) = match &fault {
        None => {
            let (time, takedowns) = (number(plan.duration()), count(plan.takedowns().count(), "take-down"));
            (
                Status::Done,
                "valid",
                format!("Valid: the plan reaches the goal unseen in {time} s, with {takedowns}."),
            )
        }
        Some(fault) if fault.kind == FaultKind::Undecided => {
            (Status::Unknown, "unknown", format!("Unknown: {fault} (steps[{}]).", fault.step))
        }
        Some(fault) => (Status::Refuted, "invalid", format!("Invalid: {fault} (steps[{}]).", fault.step)),
    };
    match arguments.json {
        true => output::print_json(&json!({"verdict": verdict, "valid": fault.is_none(), "fault": fault}))?,
        false => output::print(&format!("{line}\n"))?,
    }
    Ok(status)
}
