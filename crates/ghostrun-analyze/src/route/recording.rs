//! Routes that were recorded in a playtest, as CSV or JSON. They need not be valid plans.

use std::collections::HashMap;

use ghostrun_world::samples::{Sample, Samples};
use ghostrun_world::text::quoted;
use ghostrun_world::{Action, InputError, Level, Plan, PlanStep};

/// The routes in a file, each with its name there, which is empty for the only one.
pub fn read(bytes: &[u8], level: &Level) -> Result<Vec<(String, Plan)>, InputError> {
    let recording = Samples::read(bytes)?;
    let samples = &recording.all;
    let differs = |key: &str| samples.iter().any(|it| it.fields.get(key) != samples[0].fields.get(key));
    if samples[0].fields.contains_key("y") && differs("z") {
        let help = "call the one that is the level's y \"y\", and the height something else";
        return Err(InputError::new("the route has both y and z", help));
    }
    let (mut routes, mut indices) = (Vec::<(String, Plan)>::new(), HashMap::new());
    for sample in samples {
        let name = ["route", "run", "session", "player"]
            .iter()
            .find_map(|&key| sample.fields.get(key))
            .cloned()
            .unwrap_or_default();
        let index = *indices.entry(name.clone()).or_insert(routes.len());
        if index == routes.len() {
            routes.push((name, Plan::new(Vec::new())));
        }
        let steps = &mut routes[index].1.steps;
        steps.push(step(sample, steps.last(), level).map_err(|error| recording.blame(sample, error))?);
    }
    if !routes
        .iter()
        .flat_map(|(_, plan)| &plan.steps)
        .any(|step| level.world().bounds.contains(step.at.into()))
    {
        return Err(InputError::new(
            "no point of the route is within the level",
            "record it in the level's own coordinates",
        ));
    }
    Ok(routes)
}

fn step(sample: &Sample, before: Option<&PlanStep>, level: &Level) -> Result<PlanStep, InputError> {
    let time = sample.time_after(before.map_or(0.0, |step| step.t), "route")?;
    let step = PlanStep::new(time, [sample.number(&["x"])?, sample.number(&["y", "z"])?]);
    let fields = &sample.fields;
    let action = fields.get("action").map(|it| it.to_lowercase().replace(['-', '_', ' '], ""));
    match (action.as_deref(), fields.get("guard")) {
        (Some("takedown"), Some(id)) if level.world().guard_index(id).is_some() => {
            Ok(step.doing(Action::Takedown(id.clone())))
        }
        (Some("takedown"), id) => {
            let problem = format!("no guard has the id {}", quoted(id.map_or("", String::as_str)));
            Err(InputError::new(problem, "put the id of the guard who is taken down in \"guard\""))
        }
        (Some("drop"), _) => Ok(step.doing(Action::Drop)),
        (None | Some("" | "distract"), _) => Ok(step),
        (Some(other), _) => {
            let help = "write takedown or drop, or call the column something else to have it ignored";
            Err(InputError::new(format!("unknown action {}", quoted(other)), help))
        }
    }
}
