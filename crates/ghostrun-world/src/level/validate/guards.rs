//! Validates guards, lasers and patrol steps. `max_coordinate` is the largest magnitude that a coordinate may have.

use super::values::{Checked, angle, each, not_negative, points, positive, require, within};
use crate::format::{ConeShape, ExtraCone, Guard, Laser, Meter, PatrolStep, RandomPatrol};
use crate::input::InputError;
use crate::limits;
use crate::text::number;

pub fn guard(guard: &Guard, max_coordinate: f64) -> Checked {
    points("at", &[guard.at], max_coordinate)?;
    angle("facing", guard.facing)?;
    cone(guard.cone, guard.fov, guard.range)?;
    positive("speed", guard.speed)?;
    turn_rate(guard.turn_speed, guard.turn_time)?;
    each("intro", &guard.intro, |item| step(item, max_coordinate))?;
    each("patrol", &guard.patrol, |item| step(item, max_coordinate))?;
    let help = "merge some of them into a polygon";
    if guard.cones.len() > limits::CONES_OF_A_GUARD {
        return Err(InputError::new(
            format!("a guard has at most {} more cones", limits::CONES_OF_A_GUARD),
            help,
        )
        .in_key("cones"));
    }
    each("cones", &guard.cones, |item| extra_cone(item, max_coordinate))?;
    not_negative("sense_radius", guard.sense_radius)?;
    not_negative("smell_radius", guard.smell_radius)?;
    not_negative("body_radius", guard.body_radius)?;
    not_negative("takedown_radius", guard.takedown_radius)?;
    not_negative("phase", guard.phase)?;
    not_negative("attack", guard.attack)?;
    positive("health", guard.health)?;
    within("meter", guard.meter.as_ref(), meter)?;
    let Some(random) = &guard.random_patrol else { return Ok(()) };
    let has_no_other = guard.patrol.is_empty() && !guard.back_and_forth;
    require(
        has_no_other,
        "random_patrol",
        "a random patrol cannot go with \"patrol\" or \"back_and_forth\"",
        "leave one out",
    )?;
    random_patrol(random, max_coordinate).map_err(|error| error.in_key("random_patrol"))
}

fn cone(shape: ConeShape, fov: f64, range: f64) -> Checked {
    not_negative("fov", fov)?;
    let too_wide = match shape {
        ConeShape::Sector if fov > 360.0 => Some("write the cone's full angle in degrees, up to 360"),
        ConeShape::Triangle if fov >= 180.0 => Some("keep a triangle under 180, or use \"cone\": \"sector\""),
        _ => None,
    };
    if let Some(help) = too_wide {
        return Err(InputError::new(format!("a fov of {} is too wide", number(fov)), help).in_key("fov"));
    }
    not_negative("range", range)
}

fn extra_cone(extra: &ExtraCone, max_coordinate: f64) -> Checked {
    angle("aim", extra.aim)?;
    points("pivot", &[extra.pivot], max_coordinate)?;
    require(!(extra.far && extra.proximity), "far", "a proximity cone cannot be \"far\"", "leave one out")?;
    match (extra.fov, extra.range, &extra.polygon) {
        (Some(fov), Some(range), None) => cone(extra.cone, fov, range),
        (None, None, Some(corners)) if extra.cone == ConeShape::default() => {
            let problem = format!("a cone has at most {} corners", limits::CORNERS_OF_A_CONE);
            require(corners.len() <= limits::CORNERS_OF_A_CONE, "polygon", &problem, "simplify it")?;
            points("polygon", corners, max_coordinate)
        }
        _ => Err(InputError::new(
            "a cone needs either \"fov\" and \"range\", or a \"polygon\" alone",
            "write {\"fov\": 30, \"range\": 12} or {\"polygon\": [[x, y], …]}",
        )),
    }
}

fn random_patrol(
    RandomPatrol { stops, wait: [min_wait, max_wait], .. }: &RandomPatrol,
    max_coordinate: f64,
) -> Checked {
    points("stops", stops, max_coordinate)?;
    require(
        stops.iter().any(|stop| *stop != stops[0]),
        "stops",
        "a random patrol needs two different stops",
        "add one",
    )?;
    not_negative("wait", *min_wait).and(not_negative("wait", *max_wait))?;
    require(min_wait <= max_wait, "wait", "the least wait is above the most", "write [least, most]")
}

pub fn meter(meter: &Meter) -> Checked {
    positive("notice_time", meter.notice_time)?;
    positive("forget_time", meter.forget_time)?;
    not_negative("instant_radius", meter.instant_radius)
}

pub fn laser(laser: &Laser, max_coordinate: f64) -> Checked {
    points("from", &[laser.from], max_coordinate).and(points("to", &[laser.to], max_coordinate))?;
    require(laser.from != laser.to, "to", "the laser has no length", "move one end")?;
    positive("on", laser.on).and(positive("off", laser.off))?;
    let given = if laser.on.is_some() { "on" } else { "off" };
    require(
        laser.on.is_some() == laser.off.is_some(),
        given,
        "a timed laser needs both \"on\" and \"off\"",
        "add the other, or leave both out",
    )?;
    not_negative("phase", laser.phase)
}

pub fn step(step: &PatrolStep, max_coordinate: f64) -> Checked {
    let kinds = [step.move_to.is_some(), step.face.is_some(), step.turn.is_some(), step.wait.is_some()];
    if kinds.iter().filter(|&&is_given| is_given).count() != 1 {
        return Err(InputError::new(
            "a step needs exactly one of \"move\", \"face\", \"turn\" and \"wait\"",
            "give each its own step, like {\"move\": [4, 2]}, {\"wait\": 1}",
        ));
    }
    points("move", step.move_to.as_slice(), max_coordinate)?;
    angle("face", step.face)?;
    angle("turn", step.turn)?;
    not_negative("wait", step.wait)?;
    positive("speed", step.speed)?;
    turn_rate(step.turn_speed, step.turn_time)
}

fn turn_rate(speed: Option<f64>, time: Option<f64>) -> Checked {
    positive("turn_speed", speed).and(positive("turn_time", time))?;
    let problem = "\"turn_time\" cannot go with \"turn_speed\"";
    require(speed.is_none() || time.is_none(), "turn_time", problem, "leave one out")
}
