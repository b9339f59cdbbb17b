//! Validation: refuses a level whose values make no sense or are past the limits.
//!
//! Each function validates the part of the level that it is named after. An error gathers the path to its key as it
//! is passed up.

mod guards;
mod objects;
mod values;

use crate::format::{Combat, LevelDef, Player, Point, Shape, check_version};
use crate::frame::Frame;
use crate::geometry::{Rect, Segment, Vec2};
use crate::input::InputError;
use crate::limits;
use crate::terrain::Terrain;
use crate::text::{number, quoted};
use objects::Objects;
use values::{
    Checked, Names, at_most, each, not_negative, outline, points, positive, require, shape, within,
};

/// Validates everything that can be tested before the geometry is compiled.
pub(super) fn values(def: &LevelDef) -> Checked {
    check_version(def.version)?;
    counts(def)?;
    bounds(def.bounds).map_err(|error| error.in_key("bounds"))?;
    let max_coordinate = max_coordinate(def.bounds);
    player(&def.player, max_coordinate).map_err(|error| error.in_key("player"))?;
    points("at", &[def.goal.at], max_coordinate)
        .and(not_negative("radius", def.goal.radius))
        .map_err(|error| error.in_key("goal"))?;
    for (key, shapes) in shape_lists(def) {
        each(key, shapes, |item| {
            if key == "hiding_spots" { outline(item, max_coordinate) } else { shape(item, max_coordinate) }
        })?;
    }
    let mut guards = Names::new("guard");
    guards.each("guards", &def.guards, |it| &it.id, |guard| guards::guard(guard, max_coordinate))?;
    if !def.lasers.is_empty() {
        let mut sensors = Names::of("guard or laser", def.guards.iter().map(|it| &it.id));
        sensors.each("lasers", &def.lasers, |it| &it.id, |laser| guards::laser(laser, max_coordinate))?;
    }
    Objects { def, guards: &guards, max_coordinate }.check()?;
    rules(def).map_err(|error| error.in_key("rules"))?;
    intent(def, &guards).map_err(|error| error.in_key("intent"))
}

fn rules(def: &LevelDef) -> Checked {
    let rules = &def.rules;
    not_negative("takedown_radius", rules.takedown_radius)?;
    not_negative("time_limit", rules.time_limit)?;
    not_negative("takedown_time", rules.takedown_time)?;
    let is_an_angle = rules.takedown_arc.is_none_or(|arc| (0.0..=360.0).contains(&arc));
    require(
        is_an_angle,
        "takedown_arc",
        "the arc is not from 0 to 360",
        "write the full angle around a guard's back, such as 180",
    )?;
    positive("guard_clearance", rules.guard_clearance)?;
    within("meter", rules.meter.as_ref(), guards::meter)?;
    within("combat", rules.combat.as_ref(), |it| combat(it, def))
}

fn combat(combat: &Combat, def: &LevelDef) -> Checked {
    positive("health", combat.health).and(positive("attack", combat.attack))?;
    positive("guard_health", combat.guard_health).and(not_negative("guard_attack", combat.guard_attack))?;
    positive("round_time", combat.round_time)?;
    let toughest = def.guards.iter().filter_map(|guard| guard.health).fold(combat.guard_health, f64::max);
    let problem = format!("a guard would take more than the limit of {} rounds to beat", limits::ROUNDS);
    require(
        toughest <= limits::ROUNDS * combat.attack,
        "attack",
        &problem,
        "raise the attack, or make him \"invulnerable\"",
    )
}

fn intent(def: &LevelDef, guards: &Names<'_>) -> Checked {
    let (intent, max_coordinate) = (&def.intent, max_coordinate(def.bounds));
    each("required_takedowns", &intent.required_takedowns, |id| guards.has(id))?;
    not_negative("min_margin", intent.min_margin)?;
    not_negative("fastest_at_least", intent.fastest_at_least)?;
    not_negative("fastest_at_most", intent.fastest_at_most)?;
    each("never_seen", &intent.never_seen, |item| shape(item, max_coordinate))?;
    points("checkpoints", &intent.checkpoints, max_coordinate)
}

/// Validates that the player fits where he starts, and wherever a passage lets him out.
pub(super) fn standing_room(def: &LevelDef, terrain: &Terrain) -> Checked {
    room_at(def, terrain, "start", def.player.start)
        .map_err(|error| error.in_key("start").in_key("player"))?;
    each("passages", &def.passages, |passage| {
        let end = |key, at| within(key, Some(at), |at| room_at(def, terrain, "end", at));
        let top = if passage.kind == crate::PassageKind::Drop { Ok(()) } else { end("from", passage.from) };
        top.and_then(|()| end("to", passage.to)).map_err(|error| error.of(&passage.id))
    })
}

/// Fails unless the player fits at `place`. `what` is the word for that place in the message.
fn room_at(def: &LevelDef, terrain: &Terrain, what: &str, place: Point) -> Checked {
    let (at, radius) = (Vec2::from(place), def.player.radius);
    let door = terrain.doors().region().shapes_at(at, terrain.door_clearance()).min();
    let problem = match (terrain.obstacle_near(at, terrain.clearance()), door) {
        _ if !terrain.bounds().grown(terrain.epsilon()).contains(at) => "is outside the bounds".into(),
        (Some(name), _) if terrain.obstacle_near(at, terrain.touch()).is_some() => {
            format!("is inside or on {name}")
        }
        (Some(name), _) => format!("is nearer to {name} than the player's radius of {}", number(radius)),
        (None, Some(door)) => format!("is in or against door {}", quoted(&def.doors[door].id)),
        _ if !terrain.allowed_bounds().contains(at) => {
            format!("is nearer to the bounds than the player's radius of {}", number(radius))
        }
        _ if terrain.first_contact(Segment::point(at)).is_some() => "is in a gap too narrow to count".into(),
        _ if !terrain.floors().is_empty() && terrain.floor_at(at).is_none() => "is on no floor".into(),
        _ => return Ok(()),
    };
    Err(InputError::new(
        format!("the {what} {} {problem}", Frame::for_messages(def).describe(place)),
        format!("move the {what} to open ground"),
    ))
}

/// Each plain list of shapes, with its key in the level file.
fn shape_lists(def: &LevelDef) -> [(&str, &[Shape]); 6] {
    [
        ("walls", &def.walls),
        ("fences", &def.fences),
        ("cover", &def.cover),
        ("hiding_spots", &def.hiding_spots),
        ("screens", &def.screens),
        ("low_walls", &def.low_walls),
    ]
}

/// Validates the level's size against the limits.
fn counts(def: &LevelDef) -> Checked {
    let shapes = shape_lists(def).into_iter().flat_map(|(_, shapes)| shapes).chain(&def.intent.never_seen);
    let areas = (def.dark.iter().map(|it| &it.area)).chain(def.noisy_floors.iter().map(|it| &it.area));
    let areas =
        areas.chain(def.doors.iter().map(|it| &it.area)).chain(def.triggers.iter().map(|it| &it.area));
    let lists = [
        def.floors.len(),
        def.passages.len(),
        def.doors.len(),
        def.items.len(),
        def.switches.len(),
        def.health_packs.len(),
        def.exits.len(),
        def.lasers.len(),
        def.triggers.len(),
        def.distractions.len(),
        def.player.weapons.len(),
        def.player.noisemakers.len(),
    ];
    let corners = shapes.chain(areas).map(|shape| shape.polygon.as_ref().map_or(4, Vec::len)).sum();
    let routines = def.guards.iter().flat_map(|guard| [&guard.intro, &guard.patrol]);
    let responses = def.distractions.iter().flat_map(|distraction| distraction.responses.values());
    let responses = responses.chain(def.triggers.iter().flat_map(|trigger| trigger.patrols.values()));
    let stops: usize = def
        .guards
        .iter()
        .filter_map(|guard| guard.random_patrol.as_ref())
        .map(|it| it.stops.len() + 64)
        .sum();
    for (amount, limit, what, help) in [
        (def.guards.len(), limits::GUARDS, "guards", "split the level"),
        (lists.into_iter().max().unwrap_or(0), limits::OBJECTS, "objects of one kind", "split the level"),
        (corners, limits::CORNERS, "corners in its shapes", "merge neighbouring shapes, or split the level"),
        (
            routines.chain(responses).map(Vec::len).sum::<usize>() + stops,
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
    if corners.iter().any(|value| value.abs() > max_coordinate(corners)) {
        let problem =
            "the level is too far from the origin for its size, so rounding could change the verdict";
        return Err(InputError::new(problem, "move the whole level nearer to (0, 0)"));
    }
    Ok(())
}

/// The largest coordinate whose rounding error is still well within the rules' ε.
fn max_coordinate(bounds: [f64; 4]) -> f64 {
    (Rect::from_corners(bounds).size().length() * limits::DIAGONALS_FROM_ORIGIN).min(limits::LARGEST)
}

fn player(player: &Player, max_coordinate: f64) -> Checked {
    points("start", &[player.start], max_coordinate)?;
    positive("speed", player.speed)?;
    positive("carry_speed", player.carry_speed)?;
    not_negative("radius", player.radius)?;
    not_negative("visible_radius", player.visible_radius)?;
    require(
        player.visible_radius <= player.radius,
        "visible_radius",
        "the player would show through walls, since this is above his \"radius\"",
        "lower it, or raise \"radius\"",
    )?;
    positive("crouch_speed", player.crouch_speed)?;
    Names::new("weapon").each(
        "weapons",
        &player.weapons,
        |it| &it.id,
        |weapon| positive("range", weapon.range),
    )?;
    Names::new("noisemaker").each(
        "noisemakers",
        &player.noisemakers,
        |it| &it.id,
        |it| not_negative("range", it.range).and(within("noise", Some(&it.noise), objects::noise)),
    )
}
