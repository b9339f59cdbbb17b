//! Routes that were recorded in a playtest, as CSV or JSON. They need not be valid plans.

use std::collections::HashMap;

use ghostrun_world::model::World;
use ghostrun_world::samples::{Sample, Samples};
use ghostrun_world::state::ResolvedAction;
use ghostrun_world::text::quoted;
use ghostrun_world::{Action, InputError, Level, Plan, PlanStep, Point, limits};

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
        .any(|step| World::of(level).bounds().contains(step.at.into()))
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
    let step = step.crouching(is_crouched(sample)? && World::of(level).player().can_crouch());
    let Some(action) = action(sample)? else { return Ok(step) };
    match ResolvedAction::of(World::of(level), &action, step.at.into()) {
        Ok(_) => Ok(step.doing(action)),
        Err(problem) => {
            let stranger = action.victim().filter(|&id| World::of(level).sensors().find(id).is_none());
            let problem = stranger.map_or(problem, |id| format!("no guard has the id {}", quoted(id)));
            Err(InputError::new(problem, "use the id that it has in the level"))
        }
    }
}

fn is_crouched(sample: &Sample) -> Result<bool, InputError> {
    match sample.fields.get("crouched").map(|it| it.to_lowercase()).as_deref() {
        None | Some("false" | "no" | "0") => Ok(false),
        Some("true" | "yes" | "1") => Ok(true),
        Some(other) => Err(InputError::new(format!("crouched is {}", quoted(other)), "write true or false")),
    }
}

fn action(sample: &Sample) -> Result<Option<Action>, InputError> {
    let Some(verb) = sample.fields.get("action") else { return Ok(None) };
    let id = |key: &str| {
        let problem = || format!("the action {} names no {key}", quoted(verb));
        let id = sample.fields.get(key).cloned();
        id.ok_or_else(|| InputError::new(problem(), format!("put its id in \"{key}\"")))
    };
    Ok(Some(match &verb.to_lowercase().replace(['-', '_', ' '], "")[..] {
        "" => return Ok(None),
        "takedown" => Action::Takedown(id("guard")?),
        "drop" => Action::Drop,
        "distract" => Action::Distract(id("distraction")?),
        "use" => Action::Use(id("object")?),
        "shoot" => Action::Shoot { guard: id("guard")?, weapon: id("weapon")? },
        "throw" => Action::Throw { noisemaker: id("noisemaker")?, to: landing_place(sample)? },
        other => {
            let help = "write takedown, drop, distract, use, shoot or throw, or call the column something else to have it ignored";
            return Err(InputError::new(format!("unknown action {}", quoted(other)), help));
        }
    }))
}

/// A plan has it as one value, and a table in two columns.
fn landing_place(sample: &Sample) -> Result<Point, InputError> {
    let whole = sample.fields.get("to").and_then(|it| serde_json::from_str::<Point>(it).ok());
    let in_columns = || Some([sample.number(&["to_x"]).ok()?, sample.number(&["to_y"]).ok()?]);
    whole.filter(|it| it.iter().all(|it| it.abs() <= limits::LARGEST)).or_else(in_columns).ok_or_else(|| {
        InputError::new(
            "the throw has no place to land",
            "give it as \"to\": [x, y], or in the columns to_x and to_y",
        )
    })
}
