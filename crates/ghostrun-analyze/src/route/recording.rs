//! Reads the routes that were recorded in a playtest, from CSV or JSON. They need not be valid plans.

use std::collections::HashMap;

use ghostrun_world::model::World;
use ghostrun_world::samples::{Sample, Samples};
use ghostrun_world::state::ResolvedAction;
use ghostrun_world::text::quoted;
use ghostrun_world::{Action, InputError, Level, Plan, PlanStep, Point, limits};

/// The columns that may say which route a sample belongs to. The first that the sample has is used.
const NAME_COLUMNS: [&str; 4] = ["route", "run", "session", "player"];

/// Reads the routes in a recording of `level`, and returns each one's name and steps.
///
/// The recording is CSV with the columns `t`, `x` and `y`, or JSON with such points, or a plan. A column called
/// `route`, `run`, `session` or `player` separates several routes and names them. Without one, the name is empty.
///
/// # Errors
///
/// Fails if the file is malformed or empty, time runs backwards in a route, an action names something that is not in
/// the level, both `y` and a varying `z` are given, or no point lies within the level's bounds.
pub fn read_recording(bytes: &[u8], level: &Level) -> Result<Vec<(String, Plan)>, InputError> {
    let world = World::of(level);
    let recording = Samples::read(bytes)?;
    let samples = &recording.all;
    let first_fields = &samples[0].fields;
    let z_varies = || samples.iter().any(|sample| sample.fields.get("z") != first_fields.get("z"));
    if first_fields.contains_key("y") && z_varies() {
        let help = "call the one that is the level's y \"y\", and the height something else";
        return Err(InputError::new("the route has both y and z", help));
    }

    let mut routes: Vec<(String, Plan)> = Vec::new();
    let mut index_by_name = HashMap::new();
    for sample in samples {
        let name = NAME_COLUMNS.iter().find_map(|&key| sample.fields.get(key)).cloned().unwrap_or_default();
        let index = *index_by_name.entry(name.clone()).or_insert(routes.len());
        if index == routes.len() {
            routes.push((name, Plan::new(Vec::new())));
        }
        let (_, plan) = &mut routes[index];
        let step =
            read_step(sample, plan.steps.last(), world).map_err(|error| recording.blame(sample, error))?;
        plan.steps.push(step);
    }

    let mut steps = routes.iter().flat_map(|(_, plan)| &plan.steps);
    if !steps.any(|step| world.bounds().contains(step.at.into())) {
        let help = "record it in the level's own coordinates";
        return Err(InputError::new("no point of the route is within the level", help));
    }
    Ok(routes)
}

fn read_step(sample: &Sample, previous: Option<&PlanStep>, world: &World) -> Result<PlanStep, InputError> {
    let time = sample.time_after(previous.map_or(0.0, |step| step.t), "route")?;
    let at = [sample.number(&["x"])?, sample.number(&["y", "z"])?];
    let step = PlanStep::new(time, at).crouching(read_crouched(sample)? && world.player().can_crouch());
    let Some(action) = read_action(sample)? else { return Ok(step) };
    match ResolvedAction::of(world, &action, at.into()) {
        Ok(_) => Ok(step.doing(action)),
        Err(problem) => {
            let unknown_guard = action.victim().filter(|&id| world.sensors().find(id).is_none());
            let problem = unknown_guard.map_or(problem, |id| format!("no guard has the id {}", quoted(id)));
            Err(InputError::new(problem, "use the id that it has in the level"))
        }
    }
}

fn read_crouched(sample: &Sample) -> Result<bool, InputError> {
    match sample.fields.get("crouched").map(|text| text.to_lowercase()).as_deref() {
        None | Some("false" | "no" | "0") => Ok(false),
        Some("true" | "yes" | "1") => Ok(true),
        Some(other) => Err(InputError::new(format!("crouched is {}", quoted(other)), "write true or false")),
    }
}

/// The sample's action, if it has one. Letter case, spaces, hyphens and underscores in the verb are ignored.
fn read_action(sample: &Sample) -> Result<Option<Action>, InputError> {
    let Some(verb) = sample.fields.get("action") else { return Ok(None) };
    let id_in = |key: &str| {
        sample.fields.get(key).cloned().ok_or_else(|| {
            let problem = format!("the action {} names no {key}", quoted(verb));
            InputError::new(problem, format!("put its id in \"{key}\""))
        })
    };
    Ok(Some(match &verb.to_lowercase().replace(['-', '_', ' '], "")[..] {
        "" => return Ok(None),
        "takedown" => Action::Takedown(id_in("guard")?),
        "drop" => Action::Drop,
        "distract" => Action::Distract(id_in("distraction")?),
        "use" => Action::Use(id_in("object")?),
        "shoot" => Action::Shoot { guard: id_in("guard")?, weapon: id_in("weapon")? },
        "throw" => Action::Throw { noisemaker: id_in("noisemaker")?, to: read_landing_place(sample)? },
        other => {
            let help = "write takedown, drop, distract, use, shoot or throw, \
                        or call the column something else to have it ignored";
            return Err(InputError::new(format!("unknown action {}", quoted(other)), help));
        }
    }))
}

/// Where a throw lands. A plan gives the place as the one value `to`, and CSV as the columns `to_x` and `to_y`.
fn read_landing_place(sample: &Sample) -> Result<Point, InputError> {
    let as_one_value = sample.fields.get("to").and_then(|text| serde_json::from_str::<Point>(text).ok());
    let is_in_range = |point: &Point| point.iter().all(|coordinate| coordinate.abs() <= limits::LARGEST);
    let in_two_columns = || Some([sample.number(&["to_x"]).ok()?, sample.number(&["to_y"]).ok()?]);
    as_one_value.filter(is_in_range).or_else(in_two_columns).ok_or_else(|| {
        let help = "give it as \"to\": [x, y], or in the columns to_x and to_y";
        InputError::new("the throw has no place to land", help)
    })
}
