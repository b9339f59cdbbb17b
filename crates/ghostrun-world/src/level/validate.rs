//! Refuses levels that mean nothing, or are past the limits.

use std::collections::HashSet;

use super::World;
use crate::format::{
    ConeShape, Distraction, Guard, LevelDef, PatrolStep, Player, Point, Shape, check_version,
};
use crate::geometry::{Rect, Segment};
use crate::input::InputError;
use crate::limits;
use crate::text::{closest, number, point, quoted};

type Checked = Result<(), InputError>;

/// Everything that can be told without preparing the geometry.
pub(super) fn values(def: &LevelDef) -> Checked {
    check_version(def.version)?;
    counts(def)?;
    bounds(def.bounds).map_err(|error| error.in_key("bounds"))?;
    let farthest = farthest(def.bounds);
    player(&def.player, farthest).map_err(|error| error.in_key("player"))?;
    places("at", &[def.goal.at], farthest)
        .and(not_negative("radius", def.goal.radius))
        .map_err(|error| error.in_key("goal"))?;
    for (key, shapes) in shape_lists(def) {
        each(key, shapes, |item| shape(item, farthest))?;
    }
    let mut guard_ids = HashSet::new();
    each("guards", &def.guards, |item| {
        id(&item.id, &mut guard_ids).and(guard(item, farthest)).map_err(|e| e.of(&item.id))
    })?;
    let mut distraction_ids = HashSet::new();
    each("distractions", &def.distractions, |item| {
        id(&item.id, &mut distraction_ids).and(distraction(item, def, &guard_ids)).map_err(|e| e.of(&item.id))
    })?;
    not_negative("takedown_radius", def.rules.takedown_radius)
        .and(not_negative("time_limit", def.rules.time_limit))
        .map_err(|error| error.in_key("rules"))?;
    intent(def, &guard_ids).map_err(|error| error.in_key("intent"))
}

fn intent(def: &LevelDef, guard_ids: &HashSet<&str>) -> Checked {
    let (intent, farthest) = (&def.intent, farthest(def.bounds));
    each("required_takedowns", &intent.required_takedowns, |id| known_guard(id, def, guard_ids))?;
    not_negative("min_margin", intent.min_margin)?;
    not_negative("fastest_at_least", intent.fastest_at_least)?;
    not_negative("fastest_at_most", intent.fastest_at_most)?;
    each("never_seen", &intent.never_seen, |item| shape(item, farthest))?;
    places("checkpoints", &intent.checkpoints, farthest)
}

fn known_guard(id: &str, def: &LevelDef, guard_ids: &HashSet<&str>) -> Checked {
    if guard_ids.contains(id) {
        return Ok(());
    }
    let likely = closest(id, def.guards.iter().map(|guard| guard.id.as_str()));
    let help = likely.map_or("use the id of a guard".into(), |id| {
        format!("write {} if that is who you meant", quoted(id))
    });
    Err(InputError::new(format!("no guard has the id {}", quoted(id)), help))
}

/// The player must fit where he starts.
pub(super) fn start(world: &World) -> Checked {
    let start = world.start();
    let radius = world.def.player.radius;
    let obstacle = world.obstacle_near(start, world.clearance());
    let problem = match obstacle {
        _ if !world.bounds.grown(world.epsilon).contains(start) => "is outside the bounds".into(),
        Some(name) if world.obstacle_near(start, world.touch).is_some() => format!("is inside or on {name}"),
        Some(name) => format!("is nearer to {name} than the player's radius of {}", number(radius)),
        None if !world.confines().contains(start) => {
            format!("is nearer to the bounds than the player's radius of {}", number(radius))
        }
        None if world.first_contact(Segment::point(start)).is_some() => {
            "is in a gap too narrow to count".into()
        }
        None => return Ok(()),
    };
    let problem = format!("the start {} {problem}", point(start.into()));
    Err(InputError::new(problem, "move the start to open ground").in_key("start").in_key("player"))
}

fn shape_lists(def: &LevelDef) -> [(&str, &[Shape]); 4] {
    [
        ("walls", &def.walls),
        ("fences", &def.fences),
        ("cover", &def.cover),
        ("hiding_spots", &def.hiding_spots),
    ]
}

fn counts(def: &LevelDef) -> Checked {
    let shapes = shape_lists(def).into_iter().flat_map(|(_, shapes)| shapes).chain(&def.intent.never_seen);
    let corners = shapes.map(|shape| shape.polygon.as_ref().map_or(4, Vec::len)).sum();
    let routines = def.guards.iter().flat_map(|guard| [&guard.intro, &guard.patrol]);
    let responses = def.distractions.iter().flat_map(|distraction| distraction.responses.values());
    for (amount, limit, what, help) in [
        (def.guards.len(), limits::GUARDS, "guards", "split the level"),
        (corners, limits::CORNERS, "corners in its shapes", "merge neighbouring shapes, or split the level"),
        (
            routines.chain(responses).map(Vec::len).sum(),
            limits::PATROL_STEPS,
            "patrol steps",
            "simplify the patrols",
        ),
    ] {
        if amount > limit {
            return Err(InputError::new(
                format!("the level has {amount} {what}, and the limit is {limit}"),
                help,
            ));
        }
    }
    Ok(())
}

fn bounds(corners: [f64; 4]) -> Checked {
    corners.iter().try_for_each(|&value| at_most(value, limits::LARGEST))?;
    let [x0, y0, x1, y1] = corners;
    if (x1 - x0).min(y1 - y0) < limits::SMALLEST {
        let help = "write them as [xmin, ymin, xmax, ymax], with each max above its min";
        return Err(InputError::new("the bounds have no area", help));
    }
    if corners.iter().any(|value| value.abs() > farthest(corners)) {
        let problem =
            "the level is too far from the origin for its size, so rounding could change the verdict";
        return Err(InputError::new(problem, "move the whole level nearer to (0, 0)"));
    }
    Ok(())
}

/// The largest coordinate that is still exact to well within the rules' ε.
fn farthest(bounds: [f64; 4]) -> f64 {
    (Rect::from_corners(bounds).size().length() * limits::DIAGONALS_FROM_ORIGIN).min(limits::LARGEST)
}

fn player(player: &Player, farthest: f64) -> Checked {
    places("start", &[player.start], farthest)?;
    positive("speed", player.speed)?;
    positive("carry_speed", player.carry_speed)?;
    not_negative("radius", player.radius)
}

fn shape(shape: &Shape, farthest: f64) -> Checked {
    match (&shape.rect, &shape.polygon) {
        // A rect's sides are exact however far off its corners are.
        (Some(corners), None) => sized("rect", corners),
        (None, Some(corners)) => places("polygon", corners, farthest),
        _ => Err(InputError::new(
            "a shape needs exactly one of \"rect\" and \"polygon\"",
            "write {\"rect\": [x0, y0, x1, y1]} or {\"polygon\": [[x, y], …]}",
        )),
    }
}

fn id<'a>(id: &'a str, taken: &mut HashSet<&'a str>) -> Checked {
    let problem = if id.is_empty() {
        "the id is empty".into()
    } else if id.chars().count() > limits::ID_CHARACTERS {
        format!("the id is longer than the limit of {} characters", limits::ID_CHARACTERS)
    } else if !taken.insert(id) {
        format!("duplicate id: {} is already used earlier in this list", quoted(id))
    } else {
        return Ok(());
    };
    Err(InputError::new(problem, "give it a short name of its own").in_key("id"))
}

fn guard(guard: &Guard, farthest: f64) -> Checked {
    places("at", &[guard.at], farthest)?;
    angle("facing", guard.facing)?;
    not_negative("fov", guard.fov)?;
    let too_wide = match guard.cone {
        ConeShape::Sector if guard.fov > 360.0 => Some("write the cone's full angle in degrees, up to 360"),
        ConeShape::Triangle if guard.fov >= 180.0 => {
            Some("keep a triangle under 180, or use \"cone\": \"sector\"")
        }
        _ => None,
    };
    if let Some(help) = too_wide {
        return Err(
            InputError::new(format!("a fov of {} is too wide", number(guard.fov)), help).in_key("fov")
        );
    }
    not_negative("range", guard.range)?;
    positive("speed", guard.speed)?;
    positive("turn_speed", guard.turn_speed)?;
    each("intro", &guard.intro, |item| step(item, farthest))?;
    each("patrol", &guard.patrol, |item| step(item, farthest))
}

fn step(step: &PatrolStep, farthest: f64) -> Checked {
    let kinds = [step.move_to.is_some(), step.face.is_some(), step.turn.is_some(), step.wait.is_some()];
    if kinds.iter().filter(|&&is_given| is_given).count() != 1 {
        return Err(InputError::new(
            "a step needs exactly one of \"move\", \"face\", \"turn\" and \"wait\"",
            "give each its own step, like {\"move\": [4, 2]}, {\"wait\": 1}",
        ));
    }
    places("move", step.move_to.as_slice(), farthest)?;
    angle("face", step.face)?;
    angle("turn", step.turn)?;
    not_negative("wait", step.wait)?;
    positive("speed", step.speed)?;
    positive("turn_speed", step.turn_speed)
}

fn distraction(distraction: &Distraction, def: &LevelDef, guard_ids: &HashSet<&str>) -> Checked {
    let farthest = farthest(def.bounds);
    places("at", &[distraction.at], farthest)?;
    not_negative("radius", distraction.radius)?;
    for (guard, steps) in &distraction.responses {
        known_guard(guard, def, guard_ids).map_err(|error| error.in_key(guard).in_key("responses"))?;
        each(guard, steps, |item| step(item, farthest)).map_err(|error| error.in_key("responses"))?;
    }
    Ok(())
}

fn each<'a, T>(key: &str, items: &'a [T], mut check: impl FnMut(&'a T) -> Checked) -> Checked {
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| check(item).map_err(|error| error.in_item(index).in_key(key)))
}

fn at_most(value: f64, limit: f64) -> Checked {
    if value.abs() <= limit {
        return Ok(());
    }
    Err(InputError::new(
        format!("{} is out of range", number(value)),
        format!("use a number within ±{limit:.0e}"),
    ))
}

fn sized(key: &str, values: &[f64]) -> Checked {
    values.iter().try_for_each(|&value| at_most(value, limits::LARGEST)).map_err(|error| error.in_key(key))
}

fn places(key: &str, points: &[Point], farthest: f64) -> Checked {
    points
        .as_flattened()
        .iter()
        .try_for_each(|&value| at_most(value, farthest))
        .map_err(|error| error.in_key(key))
}

fn angle(key: &str, degrees: impl Into<Option<f64>>) -> Checked {
    degrees
        .into()
        .map_or(Ok(()), |degrees| at_most(degrees, limits::ANGLE))
        .map_err(|error| error.in_key(key))
}

fn not_negative(key: &str, value: impl Into<Option<f64>>) -> Checked {
    match value.into() {
        Some(value) if value < 0.0 => {
            Err(InputError::new(format!("{key} is negative: {}", number(value)), "use 0 or more").in_key(key))
        }
        value => sized(key, value.as_slice()),
    }
}

fn positive(key: &str, value: impl Into<Option<f64>>) -> Checked {
    match value.into() {
        Some(value) if value < limits::SMALLEST => {
            let help = format!("use at least {:e}, or leave \"{key}\" out for the default", limits::SMALLEST);
            Err(InputError::new(format!("{key} must be above 0, but is {}", number(value)), help).in_key(key))
        }
        value => sized(key, value.as_slice()),
    }
}
