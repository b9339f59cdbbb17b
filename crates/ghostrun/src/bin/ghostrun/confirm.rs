//! `ghostrun confirm`: plays a plan in the game itself, and says whether the game detects the player.

use ghostrun::import::{Confirmation, Drift, Ending, GodotScene};
use ghostrun::level::Frame;
use ghostrun::text::{listed, number, point, quoted, rough};
use ghostrun::{Bodies, Level, Options, Plan, solve};
use serde_json::json;

use crate::arguments::{Confirm, EditorFlags};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::solve::report::verdict;
use crate::{Status, files, levels, output};

/// A game works in whole frames, so a plan that grazes a cone or a wall proves nothing there. These are tried in turn:
/// a margin in seconds, and a clearance as a fraction of the player's radius.
const ROOM_TO_SPARE: [(f64, f64); 4] = [(0.5, 0.25), (0.25, 0.25), (0.1, 0.1), (0.05, 0.0)];
/// A player who cuts a corner may miss a thing that the plan only grazes. All but the last attempt therefore shrink its
/// reach to this fraction.
const SAFE_REACH: f64 = 0.7;

/// A guard has strayed from his routine if he is as far from it as the player walks in this many seconds, or if he
/// faces this many degrees away.
const STRAY_TIME: f64 = 0.25;
const STRAY_ANGLE: f64 = 60.0;

pub fn run(arguments: &Confirm) -> Result<Status, Failure> {
    let Confirm { flags, plan, level, budget } = arguments;
    let in_scene = |error| Failure::from(error).in_file(&flags.scene);
    let scene = GodotScene::open(&flags.scene, &flags.godot_options()).map_err(in_scene)?;
    let level = match level {
        Some(file) => levels::open_and_tell(file, &EditorFlags::default(), None::<Bodies>, flags.json)?,
        None => levels::open_and_tell(&flags.scene, &flags.editor_flags(), None::<Bodies>, flags.json)?,
    };
    let (plan, margin) = match plan {
        Some(file) => (files::read_plan(file)?, None),
        None => {
            let options =
                budget.iter().fold(Options::default(), |options, &budget| options.with_budget(budget));
            let outcome = Progress::during("looking for a plan", || solve(&level, &options));
            let Some(plan) = &outcome.plan else {
                let line = format!("There is no plan to confirm. {}", verdict(&outcome, options.objective));
                let document = json!({
                    "result": "no_plan",
                    "status": outcome.verdict.as_str(),
                    "reason": outcome.reason,
                    "stuck": outcome.stuck,
                });
                print(&line, "", document, &level, flags.json)?;
                return Ok(outcome.verdict.into());
            };
            let roomy =
                Progress::during("looking for a plan with time to spare", || roomy_plan(&level, &options));
            roomy.map_or((plan.clone(), Some(0.0)), |(plan, margin)| (plan, Some(margin)))
        }
    };
    let message = format!("playing the plan in Godot: {}", files::name(&flags.scene));
    let options = flags.editor_flags().options();
    let confirmation =
        Progress::during(&message, || scene.confirm(&level, &plan, &options)).map_err(in_scene)?;
    confirmation.warnings.iter().for_each(|warning| output::warn(&flags.scene, warning));
    let (status, line) = headline(&confirmation);
    let mut document = json!(confirmation);
    output::merge_json(&mut document, json!({"margin": margin, "plan": plan}));
    let speed = level.def().player.speed * Frame::of(level.def()).map_or(1.0, |frame| frame.scale[0].abs());
    print(&line, &details(&confirmation, margin, speed), document, &level, flags.json)?;
    Ok(status)
}

/// A plan with as much of [`ROOM_TO_SPARE`] as can be found, and its margin. The attempts share one budget.
fn roomy_plan(level: &Level, options: &Options) -> Option<(Plan, f64)> {
    let mut def = level.def().clone();
    let reaches = (def.items.iter_mut().map(|item| &mut item.radius))
        .chain(def.switches.iter_mut().map(|switch| &mut switch.radius))
        .chain(def.health_packs.iter_mut().map(|pack| &mut pack.radius));
    reaches.for_each(|reach| *reach *= SAFE_REACH);
    let closer = Level::new(def).ok();
    ROOM_TO_SPARE.into_iter().enumerate().find_map(|(attempt, (margin, clearance))| {
        let level = closer.as_ref().filter(|_| attempt + 1 < ROOM_TO_SPARE.len()).unwrap_or(level);
        let options = options.clone().with_budget(options.budget / ROOM_TO_SPARE.len() as u32);
        let options = options.with_min_margin(margin).with_clearance(clearance * level.def().player.radius);
        Some((solve(level, &options).plan?, margin))
    })
}

fn print(
    line: &str,
    details: &str,
    mut document: serde_json::Value,
    level: &Level,
    json: bool,
) -> Result<(), Failure> {
    if json {
        document["doubts"] = json!(level.doubts());
        return output::print_json(&document);
    }
    output::print(&format!("{line}\n{details}{}", output::doubt_lines(&level.doubts())))
}

fn headline(Confirmation { ending, time, at, .. }: &Confirmation) -> (Status, String) {
    let time = number(*time);
    let when =
        format!("at {time} s, with the player at {}", point(at.map(|value| (value * 100.0).round() / 100.0)));
    match ending {
        Ending::Undetected => {
            (Status::Done, format!("Confirmed: the player reaches the goal undetected in {time} s."))
        }
        Ending::Detected { by, sign } => {
            (Status::Refuted, format!("Detected: {} shows it by {} {when}.", quoted(by), quoted(sign)))
        }
        Ending::Blocked { by: Some(by) } => (
            Status::Refuted,
            format!("Blocked: the player is far behind the plan {when}. He last ran into {}.", quoted(by)),
        ),
        Ending::Blocked { by: None } => (
            Status::Refuted,
            format!(
                "Blocked: the player is far behind the plan {when}, but ran into nothing.\n\
                 The mapping's speed may be too high, or a dialogue may hold the controls."
            ),
        ),
        Ending::Unfinished => {
            (Status::Refuted, format!("Unfinished: the plan ends {when}, and that is not at the goal."))
        }
        Ending::Interrupted { cause } => {
            (Status::Unknown, format!("Unknown: {cause} {when}. The mapping's detection did not fire."))
        }
        _ => (
            Status::Unknown,
            format!(
                "Unknown: the player reaches the goal in {time} s, but the mapping's detection does not fire even \
                 when he stands in front of the guards.\nCheck detection under [engine] in the mapping."
            ),
        ),
    }
}

/// The lines that say how closely the game kept to the plan and to the level. `speed` is the player's, in the
/// editor's units.
fn details(
    Confirmation { ending, deviation, by_input, drift, .. }: &Confirmation,
    margin: Option<f64>,
    speed: f64,
) -> String {
    let tidy = |value: f64| rough((value * 1e3).round() / 1e3);
    let mut lines =
        Vec::from_iter(margin.map(|margin| format!("The plan has {margin} s to spare in the level.")));
    let means =
        if *by_input { "The game's own controls" } else { "Moving his body through the game's physics" };
    if !matches!(ending, Ending::Blocked { .. }) {
        lines.push(format!("{means} kept the player within {} of the plan.", tidy(*deviation)));
    }
    let farthest = drift.iter().max_by(|a, b| a.position.max.total_cmp(&b.position.max));
    let detector =
        drift.iter().find(|drift| matches!(ending, Ending::Detected { by, .. } if *by == drift.guard));
    lines.extend(match detector {
        Some(Drift { guard, position, facing, .. }) => {
            let angle =
                facing.map(|facing| format!(", and faced {}° away", tidy(facing.last))).unwrap_or_default();
            Some(format!(
                "Guard {} was then {} from where the level has him{angle}.",
                quoted(guard),
                tidy(position.last)
            ))
        }
        None => farthest.map(|Drift { position, .. }| {
            format!("The guards kept within {} of their routines in the level.", tidy(position.max))
        }),
    });
    let is_astray = |drift: &Drift| {
        drift.position.max > STRAY_TIME * speed || drift.facing.is_some_and(|facing| facing.max > STRAY_ANGLE)
    };
    let strays =
        Vec::from_iter(drift.iter().filter(|drift| is_astray(drift)).map(|drift| quoted(&drift.guard)));
    if !strays.is_empty() {
        let who = listed(strays);
        lines.push(format!(
            "The level is wrong about the motion of {who}. `ghostrun capture` records the real one."
        ));
    }
    if *ending == Ending::Undetected {
        lines.push("In a control test, the game did detect a player who stood in front of a guard.".into());
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
