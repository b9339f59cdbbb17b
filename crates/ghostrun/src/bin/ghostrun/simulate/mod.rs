//! `ghostrun simulate`.

pub mod play;
mod recording;
pub mod wording;

use ghostrun::{Bodies, Level, Options, Plan, PlanStep, Tuning, solve};
use ghostrun_world::model::World;
use ghostrun_world::text::{number, point, quoted};
use serde_json::{Value, json};

use crate::arguments::Simulate;
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::{Status, files, levels, output};

/// More lines than this are left to `--json` and the page.
const MOST_LINES: usize = 200;

pub fn run(arguments: &Simulate) -> Result<Status, Failure> {
    let Simulate { level: source, html, route, .. } = arguments;
    let inputs = || [source].into_iter().chain(route);
    files::check_sources(inputs())?;
    let html = Claims::new(arguments.overwrite, inputs().chain(arguments.editor.files()))
        .optional(html.as_ref(), Kind::Page)?;
    let tuning = tuning(arguments)?;
    let level = levels::open_and_tell(source, &arguments.editor, None::<Bodies>)?;
    check_places(arguments, &level)?;
    let plan = players_steps(arguments, &level)?;
    let recording = play::play(&level, tuning, arguments, plan.as_ref()).map_err(|error| {
        Failure::new(error.to_string(), "correct that setting or step, and try again").or_in_file(source)
    })?;
    if recording.is_cut_short {
        output::warn(source, &format!("the scenario is cut short at {} s", number(recording.duration)));
    }
    let replay = recording.to_json();
    if arguments.json {
        output::print_json(&replay)?;
    } else {
        let lines = recording.events.iter().take(MOST_LINES).map(|it| format!("{:8.2}  {}\n", it.t, it.text));
        let more = recording
            .events
            .len()
            .checked_sub(MOST_LINES + 1)
            .map(|it| format!("… and {} more; see --json or --html\n", it + 1));
        output::print(&format!("{}.\n{}", recording.summary, lines.chain(more).collect::<String>()))?;
    }
    let page = || ghostrun_draw::report::draw_replay(&level, plan.as_ref(), &replay);
    Ok(write_afterwards(html, Status::Done, page))
}

fn tuning(arguments: &Simulate) -> Result<Tuning, Failure> {
    let mut settings = json!({"seed": arguments.seed});
    for setting in &arguments.set {
        let refused = |problem: &str| {
            let problem = format!("--set {}: {}", quoted(setting), ghostrun_world::text::printable(problem));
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

/// A slip in a coordinate would otherwise give a replay in which nothing happens.
fn check_places(arguments: &Simulate, level: &Level) -> Result<(), Failure> {
    let places =
        arguments.noise.iter().map(|it| ("--noise", it.at)).chain(arguments.hide.map(|it| ("--hide", it)));
    let places = places
        .chain(arguments.walker.iter().flatten().map(|&it| ("--walker", it)))
        .chain(arguments.character.iter().map(|it| ("--character", it.at)));
    for (flag, at) in places {
        let world = World::of(level);
        let obstacle = world
            .terrain()
            .obstacle_near(at.into(), 0.0)
            .filter(|_| flag == "--hide")
            .map(|it| format!("inside {it}"));
        if let Some(problem) =
            obstacle.or((!world.bounds().contains(at.into())).then(|| "outside the level".into()))
        {
            let help = format!(
                "choose open ground from {} to {}",
                point(world.bounds().min.into()),
                point(world.bounds().max.into())
            );
            return Err(Failure::new(format!("{flag}: {} is {problem}", point(at)), help));
        }
    }
    Ok(())
}

fn players_steps(arguments: &Simulate, level: &Level) -> Result<Option<Plan>, Failure> {
    if let Some(source) = &arguments.route {
        let routes = files::read_routes(std::slice::from_ref(source), level)?;
        if routes.len() > 1 {
            output::warn(source, &format!("it holds {} routes, and the first is played", routes.len()));
        }
        return Ok(routes.into_iter().next().map(|it| it.1));
    } else if let Some(at) = arguments.hide {
        return Ok(Some(Plan::new(vec![
            PlanStep::new(0.0, at).crouching(World::of(level).player().can_crouch()),
        ])));
    }
    if !arguments.is_eventless() && !arguments.companion {
        return Ok(None);
    }
    let plan = solve(level, &Options::default()).plan;
    if plan.is_none() {
        output::warn(
            &arguments.level,
            "the solver has no plan, so there is no player; give one with --route or --hide",
        );
    }
    Ok(plan)
}
