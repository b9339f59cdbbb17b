//! Drafts what a guard sees: the cone, from values or from a shape, and the time that noticing takes.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::number;

use super::fields::{Field, Fields, RADIAN, ask_for, best};
use super::scripts::squeezed;
use super::survey::Survey;
use super::table::{Table, literal};
use super::vocabulary::{CONE_SCALE, FOV, INSTANT, NEARNESS, NOTICE_TIME, RANGE, SENSE_RADIUS, SENSOR};
use super::words::has_word;
use crate::Editor;
use crate::scene::{NodeId, NodeType, Vec3};

/// A trigger shape among a guard's parts.
struct Trigger<'a> {
    /// The area or the game object that has the shape, and its name.
    part: NodeId,
    name: &'a str,
    /// How well the names of that part fit the guard's sight.
    score: i32,
    /// The middle of the shape, in the guard's own coordinates.
    middle: Vec3,
    /// Half of the shape's longer side.
    radius: f64,
    /// Whether the shape lies to one side of the guard, as a cone does.
    is_ahead: bool,
}

/// The guard's triggers, those that are likeliest to be its sight first.
fn triggers(survey: Survey<'_>, guard: NodeId) -> Vec<Trigger<'_>> {
    let trigger = |id: NodeId| {
        let node = survey.node(id);
        let points = node.figures.first().filter(|_| node.is_trigger())?.points();
        let owner = node
            .parent
            .filter(|&parent| parent != guard || node.node_type == NodeType::Collider)
            .unwrap_or(id);
        let extent = Rect::enclosing(points.iter().map(|&point| survey.scene.horizontal(point)));
        let radius = extent.size().max_element() / 2.0;
        let offset = extent.centre().distance(survey.scene.horizontal(survey.node(guard).at()));
        let middle = points.iter().sum::<Vec3>() / points.len() as f64;
        let labels = [survey.labels(owner), survey.labels(id)].concat();
        let is_for_action = labels.iter().any(|label| SENSOR.context(label) < 0);
        let is_ahead = offset > radius / 2.0;
        Some(Trigger {
            part: owner,
            name: &survey.node(owner).name,
            score: if is_for_action { 0 } else { SENSOR.best(labels) + 2 * i32::from(is_ahead) },
            middle: survey.node(guard).pose.inverse().transform_point3(middle),
            radius: Some(radius).filter(|radius| *radius > 0.0)?,
            is_ahead,
        })
    };
    let mut triggers: Vec<_> = survey.parts(guard).into_iter().filter_map(trigger).collect();
    triggers.sort_by_key(|trigger| -trigger.score);
    triggers
}

/// Drafts the cone of the guards whose `fields` these are, and of whom `guard` is one.
pub fn draft(table: &mut Table, survey: Survey<'_>, guard: NodeId, fields: &Fields<'_>) {
    // A name such as `cone_radius` may be an angle's, which shows in how a script converts it.
    let is_an_angle = |field: &Field<'_>| {
        fields.is_used(field, &["degtorad(@", "cos(@", "@/180", "@/360", "@*mathf.deg2rad", "deg2rad*@"])
    };
    let mut fovs =
        fields.ranked(&FOV, |field| (field.largest() > 0.0 && field.largest() <= 360.0).then_some(0));
    let (angles, ranges): (Vec<_>, Vec<_>) =
        fields.numbers(&RANGE).into_iter().partition(|(field, _)| is_an_angle(field));
    if best(&fovs).is_none() && best(&angles).is_some() {
        fovs = angles;
    }
    let triggers = triggers(survey, guard);
    let sight = triggers.first().filter(|trigger| trigger.score > 0);
    match sight {
        Some(shape) if shape.is_ahead && (best(&fovs).is_none() || best(&ranges).is_none()) => {
            draft_shape(table, survey, guard, shape, fields);
        }
        Some(shape) if best(&fovs).is_none() && best(&ranges).is_none() && tests_no_angle(fields) => {
            draft_shape(table, survey, guard, shape, fields);
            table.unsure(
                "cone_from",
                format!("these are taken to see whatever enters {}, on any side", shape.name),
            );
        }
        _ => {
            if best(&fovs).is_some() || !draft_spotlight(table, survey, guard, fields) {
                draft_fov(table, &fovs, fields);
            }
            // A round trigger gives the range of a guard whose script then tests the angle.
            let round = triggers.iter().find(|trigger| {
                !trigger.is_ahead && (trigger.score > 0 || triggers.len() == 1 && best(&fovs).is_some())
            });
            match round.filter(|_| best(&ranges).is_none()) {
                Some(round) => {
                    table.set("range", number(round.radius));
                    table.unsure("range", format!("this is the radius of the trigger {}", round.name));
                }
                None if best(&ranges).is_none() && has_no_limit(&fovs, fields) => {
                    table.set("range", number(beyond(survey)));
                    table
                        .unsure("range", "the script seems to set no limit, so this reaches past everything");
                }
                None => fields.draft_length(table, "range", &ranges),
            }
            if casts_a_fan(fields) {
                table.set("cone_sees", literal("body"));
            }
        }
    }
    fields.draft(table, "sense_radius", &fields.numbers(&SENSE_RADIUS), |field| fields.length_factor(field));
}

/// Whether the guard has scripts, and none of them works out an angle.
fn tests_no_angle(fields: &Fields<'_>) -> bool {
    !fields.code.0.is_empty() && !fields.code.has(&["angle", "dot("])
}

/// Drafts the angle of a cone that a script copies from the guard's spotlight. Returns whether it does.
fn draft_spotlight(table: &mut Table, survey: Survey<'_>, guard: NodeId, fields: &Fields<'_>) -> bool {
    let is_read = fields.code.has(&[".spotangle"]) && !fields.code.has(&[".spotangle="]);
    if !is_read || !survey.has_part(guard, |part| part.property("Light.SpotAngle").is_some()) {
        return false;
    }
    table.set("fov", "{ property = \"Light.SpotAngle\" }");
    if !fields.code.has(&["angle/2", "angle*0.5", "angle*.5"]) {
        table.unsure("fov_unit", "the light's angle is taken as the whole cone, but no script halves it");
    }
    true
}

/// Whether the function that tests the cone's angle casts a ray, and compares no distance.
fn has_no_limit(fovs: &[(&Field<'_>, i32)], fields: &Fields<'_>) -> bool {
    let functions = best(fovs).map(|fov| fields.code.functions_with(fov.name())).unwrap_or_default();
    let lines = || functions.iter().copied().flatten();
    let compares_a_distance = |line: &String| {
        line.replace("->", "").contains(['<', '>']) && has_word(line, "distance dist length magnitude range")
    };
    lines().any(|line| has_word(line, "ray raycast linecast")) && !lines().any(compares_a_distance)
}

/// A round length that is more than the distance between any two of the scene's things.
fn beyond(survey: Survey<'_>) -> f64 {
    let places = survey.ids().map(|id| survey.scene.horizontal(survey.node(id).at()));
    10f64.powf((2.0 * Rect::enclosing(places).size().length()).max(1.0).log10().ceil())
}

/// Drafts a cone that is a trigger, and so sees any body that overlaps it.
fn draft_shape(
    table: &mut Table,
    survey: Survey<'_>,
    guard: NodeId,
    shape: &Trigger<'_>,
    fields: &Fields<'_>,
) {
    table.set("cone_from", literal(shape.name));
    // Where the scripts do not show what turns, the key is left out, and the import doubts its own guess.
    let turns = |id: NodeId| survey.code(&[id]).turns_itself();
    match (shape.part != guard && turns(shape.part), turns(guard)) {
        (true, false) => table.set("cone_pivot", literal("part")),
        (false, true) => table.set("cone_pivot", literal("guard")),
        _ => {}
    }
    let sets_a_scale = |field: &Field<'_>| fields.is_used(field, &["scale="]);
    let scales =
        fields.ranked(&CONE_SCALE, |field| (field.largest() > 0.0 && sets_a_scale(field)).then_some(0));
    fields.draft(table, "cone_scale", &scales, |_| 1.0);
    table.set("cone_sees", literal("body"));
}

/// Whether the guard looks with a fan of rays that can hit the player, and so sees any part of the player's body.
fn casts_a_fan(fields: &Fields<'_>) -> bool {
    let counts_rays =
        |field: &Field<'_>| has_word(field.name(), "ray rays") && has_word(field.name(), "count num");
    let can_hit_the_player =
        |line: &str| line.contains("GetMask(") && !line.contains('~') && has_word(line, "player");
    fields.all.iter().any(counts_rays) && fields.code.lines().any(can_hit_the_player)
}

/// The `[[guard.cones]]` table for a round trigger that notices a player who comes close, if the guard has one.
pub fn near_cone(survey: Survey<'_>, guard: NodeId, fields: &Fields<'_>) -> String {
    let mut table = Table::default();
    let is_near = |trigger: &Trigger<'_>| !trigger.is_ahead && NEARNESS.fits(trigger.name);
    if best(&fields.numbers(&SENSE_RADIUS)).is_none()
        && let Some(round) = triggers(survey, guard).into_iter().find(is_near)
    {
        table.set("cone_from", literal(round.name));
        table.set("cone_sees", literal("body"));
        table.set("proximity", true);
    }
    table.headed("guard.cones")
}

/// Drafts the time that noticing takes. Returns the override for the guards who have a flag to notice at once.
pub fn draft_noticing(table: &mut Table, fields: &Fields<'_>) -> String {
    let mut times = fields.numbers(&NOTICE_TIME);
    // `time_to_alarm` runs before the alarm, but `alarm_time` may be how long it lasts.
    for (field, score) in &mut times {
        *score += 2 * i32::from(has_word(field.name(), "to until before"));
    }
    times.sort_by_key(|&(_, score)| -score);
    let Some(time) = best(&times) else { return String::new() };
    // A plan that is glimpsed would fail against a guard who then leaves the route.
    let investigates = |line: &str| {
        let is_named =
            ["investigat", "lastseen", "lastknown"].iter().any(|text| squeezed(line).contains(text));
        is_named && !has_word(line, "var const float")
    };
    if fields.code.lines().any(investigates) {
        table.note(format!("notice_time = {}", time.setting()));
        table.unsure("notice_time", "it is left out, because a glimpse seems to draw these off their routes");
        return String::new();
    }
    fields.draft(table, "notice_time", &times, |_| 1.0);
    let mut at_once = Table::optional();
    at_once.set("notice_time", 0);
    let flag = fields.flag(&INSTANT).map(|flag| format!("where = {{ {} = true }}", literal(&flag.path)));
    at_once.written("guard.override", flag.as_slice())
}

/// Drafts the cone's full angle in degrees. An angle is a half angle if its name says so, or if the scripts compare
/// it, negate it or double it, and never halve it.
fn draft_fov<'a>(table: &mut Table, fovs: &[(&Field<'a>, i32)], fields: &Fields<'a>) {
    let Some(field) = best(fovs) else { return ask_for(table, "fov", fovs) };
    let is_used = |texts: &[&str]| fields.is_used(field, texts);
    let is_halved = is_used(&["/2", "*0.5", "*.5", "0.5*", "0.5f*"]);
    let is_compared = is_used(&["<@", "<=@", ">@", ">=@", "<degtorad(@", "<=degtorad(@", "cos(", "dot("]);
    let is_half =
        has_word(field.name(), "half") || !is_halved && (is_compared || is_used(&["-@", "2*@", "@*2"]));
    let is_in_radians = field.largest() <= TAU
        && !has_word(field.name(), "deg degrees")
        && !is_used(&["degtorad", "deg2rad"]);
    let factor = (if is_half { 2.0 } else { 1.0 }) * if is_in_radians { RADIAN } else { 1.0 };
    fields.draft(table, "fov", fovs, |_| factor);
    if is_used(&["dot("]) && !is_used(&["cos("]) {
        let reason = format!("{} is compared with a dot product, so the angle may differ", field.described());
        table.unsure("fov_unit", reason);
    } else if !is_half && !is_halved && !field.is_of_a_light() && !has_word(field.name(), "fov field") {
        let reason =
            format!("{} is taken as the whole angle; if it is half, multiply by 2", field.described());
        table.unsure("fov_unit", reason);
    }
}

/// Where a guard who is not rotated looks, as a word of `[units]`, if its shape or its scripts show that.
pub fn forward(survey: Survey<'_>, guard: NodeId) -> Option<&'static str> {
    let scene = survey.scene;
    if let Some(shape) = triggers(survey, guard).first().filter(|shape| shape.score > 0 && shape.is_ahead) {
        let Vec2 { x, y } = scene.horizontal(shape.middle);
        let up = if scene.editor == Editor::Unity { y } else { -y };
        let sides = [("right", x), ("left", -x), ("up", up), ("down", -up)];
        return sides.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(word, _)| word);
    }
    let code = survey.code(&survey.parts(guard));
    // Whether a line uses `axis`, and no line has a minus sign before the expression that ends in it.
    let looks_along = |axis: &str| {
        let is_of_a_name = |character: char| character.is_alphanumeric() || ".$%/".contains(character);
        let is_negated = |line: String| {
            line.split_once(axis).is_some_and(|(head, _)| head.trim_end_matches(is_of_a_name).ends_with('-'))
        };
        code.has(&[axis]) && !code.lines().map(squeezed).any(is_negated)
    };
    match (scene.editor, scene.is_3d) {
        (Editor::Unity, false) if looks_along("transform.up") && !code.has(&["transform.right"]) => {
            Some("up")
        }
        (Editor::Godot, true) if looks_along("basis.z") && !code.has(&["lookat("]) => Some("down"),
        _ => None,
    }
}
