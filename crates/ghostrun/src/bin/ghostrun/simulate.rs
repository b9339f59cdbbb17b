//! `ghostrun simulate`: turns the flags into a [`Scenario`], plays it, and prints or draws the recording.

use ghostrun::contents::obstacle_at;
use ghostrun::drawing::draw_replay;
use ghostrun::simulation::{Recording, Scenario, ScenarioPlayer};
use ghostrun::text::{number, point, printable, quoted};
use ghostrun::{Bodies, Level, Options, Point, Tuning, solve};
use serde_json::{Value, json};

use crate::arguments::Simulate;
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::{Status, files, levels, output};

/// The most events that are printed as text. `--json` and the page have all of them.
const MAX_LINES: usize = 200;

pub fn run(arguments: &Simulate) -> Result<Status, Failure> {
    let Simulate { level: source, html, route, .. } = arguments;
    let inputs = || [source].into_iter().chain(route);
    files::check_sources(inputs())?;
    let html = Claims::new(arguments.overwrite, inputs().chain(arguments.editor.files()))
        .optional(html.as_ref(), Kind::Page)?;
    let tuning = tuning(arguments)?;
    let level = levels::open_and_tell(source, &arguments.editor, None::<Bodies>, arguments.json)?;
    check_places(arguments, &level)?;
    let scenario = scenario(arguments, &level)?;
    let recording = scenario.play(&level, tuning).map_err(|error| {
        Failure::new(error.to_string(), "correct that setting or step, and try again").or_in_file(source)
    })?;
    if recording.is_cut_short {
        output::warn(source, &format!("the scenario is cut short at {} s", number(recording.duration)));
    }
    let doubts = level.doubts();
    if arguments.json {
        let mut document = json!(recording);
        // A recording of a level with no doubts is exactly what the library serializes.
        if !doubts.is_empty() {
            document["doubts"] = json!(doubts);
        }
        output::print_json(&document)?;
    } else {
        output::print(&(output::doubt_lines(&doubts) + &as_text(&recording)))?;
    }
    let plan = scenario.player.map(|player| player.route(&level));
    let page = || draw_replay(&level, plan.as_ref(), &recording);
    Ok(write_afterwards(html, Status::Done, page))
}

/// The summary, and then a line for each event.
fn as_text(recording: &Recording) -> String {
    let lines =
        recording.events.iter().take(MAX_LINES).map(|event| format!("{:8.2}  {}\n", event.t, event.text));
    let left_out = recording.events.len().saturating_sub(MAX_LINES);
    let more = (left_out > 0).then(|| format!("… and {left_out} more; see --json or --html\n"));
    format!("{}.\n{}", recording.summary, lines.chain(more).collect::<String>())
}

/// The tuning that `--seed` and `--set` give. Each setting is checked as it is added, so that an error can name it.
fn tuning(arguments: &Simulate) -> Result<Tuning, Failure> {
    let mut settings = json!({"seed": arguments.seed});
    for setting in &arguments.set {
        let refused = |problem: &str| {
            let problem = format!("--set {}: {}", quoted(setting), printable(problem));
            Failure::new(
                problem,
                "write NAME=VALUE, such as hunt_time=60; docs/reference/guards.md lists the names",
            )
        };
        let (name, value) = setting.split_once('=').ok_or_else(|| refused("it has no value"))?;
        settings[name.trim().replace('-', "_")] =
            serde_json::from_str(value).unwrap_or_else(|_| Value::from(value.trim()));
        serde_json::from_value::<Tuning>(settings.clone()).map_err(|error| refused(&error.to_string()))?;
    }
    Ok(serde_json::from_value(settings).unwrap_or_default())
}

/// Refuses a position outside the level, and a hiding place inside a wall. A slip in a coordinate would otherwise give
/// a replay in which nothing happens.
fn check_places(arguments: &Simulate, level: &Level) -> Result<(), Failure> {
    let [x0, y0, x1, y1] = level.def().bounds;
    let check = |flag: &str, at @ [x, y]: Point, obstacle: Option<String>| {
        let problem = match obstacle {
            Some(name) => format!("inside {name}"),
            None if (x0..=x1).contains(&x) && (y0..=y1).contains(&y) => return Ok(()),
            None => "outside the level".into(),
        };
        let help = format!("choose open ground from {} to {}", point([x0, y0]), point([x1, y1]));
        Err(Failure::new(format!("{flag}: {} is {problem}", point(at)), help))
    };
    arguments.noise.iter().try_for_each(|noise| check("--noise", noise.at, None))?;
    arguments.hide.iter().try_for_each(|&at| check("--hide", at, obstacle_at(level, at)))?;
    arguments.walker.iter().flatten().try_for_each(|&at| check("--walker", at, None))?;
    arguments.character.iter().try_for_each(|character| check("--character", character.at, None))
}

fn scenario(arguments: &Simulate, level: &Level) -> Result<Scenario, Failure> {
    let mut scenario = Scenario::default();
    scenario.player = player(arguments, level)?;
    scenario.has_companion = arguments.companion;
    scenario.noises.clone_from(&arguments.noise);
    scenario.walkers.clone_from(&arguments.walker);
    scenario.characters.clone_from(&arguments.character);
    scenario.duration = arguments.duration;
    scenario.frame_rate = arguments.frame_rate;
    Ok(scenario)
}

/// The player that the flags give. With no flag for him, he follows the solver's plan if he has a companion or if
/// nothing else would happen.
fn player(arguments: &Simulate, level: &Level) -> Result<Option<ScenarioPlayer>, Failure> {
    if let Some(source) = &arguments.route {
        let routes = files::read_routes(std::slice::from_ref(source), level)?;
        if routes.len() > 1 {
            output::warn(source, &format!("it holds {} routes, and the first is played", routes.len()));
        }
        return Ok(routes.into_iter().next().map(|(_, route)| ScenarioPlayer::Follows(route)));
    } else if let Some(at) = arguments.hide {
        return Ok(Some(ScenarioPlayer::Hides(at)));
    } else if !arguments.is_eventless() && !arguments.companion {
        return Ok(None);
    }
    let plan = solve(level, &Options::default()).plan;
    if plan.is_none() {
        output::warn(
            &arguments.level,
            "the solver has no plan, so there is no player; give one with --route or --hide",
        );
    }
    Ok(plan.map(ScenarioPlayer::Follows))
}
