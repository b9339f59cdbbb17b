//! Drafts what a guard sees: the cone, from values or from a shape, and the time that noticing takes.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::number;

use super::fields::{Field, Fields, ask_for, best};
use super::scripts::squeezed;
use super::survey::Survey;
use super::table::{Table, literal};
use super::vocabulary::{CONE_SCALE, FOV, NEARNESS, RANGE, SENSE_RADIUS, SENSOR};
use super::words::has_word;
use crate::Editor;
use crate::scene::{NodeId, NodeType, Vec3};

/// A trigger shape among a guard's parts.
struct Trigger<'a> {
    /// The name of the area or the game object that has the shape.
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
    let fovs = fields.ranked(&FOV, |field| (field.largest() > 0.0 && field.largest() <= 360.0).then_some(0));
    let ranges = fields.numbers(&RANGE);
    let triggers = triggers(survey, guard);
    let sight = triggers.first().filter(|trigger| trigger.score > 0);
    match sight {
        Some(shape) if shape.is_ahead && (best(&fovs).is_none() || best(&ranges).is_none()) => {
            table.set("cone_from", literal(shape.name));
            let _ = &CONE_SCALE; // LATER
        }
        _ => {
            if !fields.draft(table, "fov", &fovs, |field| fov_factor(field, fields)) {
                ask_for(table, "fov", &fovs);
            }
            // A round trigger gives the range of a guard whose script then tests the angle.
            let round = triggers.iter().find(|trigger| {
                !trigger.is_ahead && (trigger.score > 0 || triggers.len() == 1 && best(&fovs).is_some())
            });
            match round.filter(|_| best(&ranges).is_none()) {
                Some(round) => set_radius(table, "range", round),
                None => fields.draft_length(table, "range", &ranges),
            }
        }
    }
    let near = fields.numbers(&SENSE_RADIUS);
    if !fields.draft(table, "sense_radius", &near, |field| fields.length_factor(field))
        && let Some(round) = triggers.iter().find(|trigger| !trigger.is_ahead && NEARNESS.fits(trigger.name))
    {
        set_radius(table, "sense_radius", round);
    }
}

/// The radius within which a guard notices the player at once, if a part of it says so.
pub fn draft_instant_radius(table: &mut Table, survey: Survey<'_>, guard: NodeId) {
    let is_instant = |trigger: &Trigger<'_>| !trigger.is_ahead && has_word(trigger.name, "instant");
    if let Some(round) = triggers(survey, guard).into_iter().find(is_instant) {
        set_radius(table, "instant_radius", &round);
    }
}

fn set_radius(table: &mut Table, key: &str, round: &Trigger<'_>) {
    table.note(format!("This is the radius of {}.", literal(round.name)));
    table.set(key, number(round.radius));
}

/// The factor that turns a field into the cone's full angle in degrees. An angle is a half angle if its name says
/// so, or if the scripts compare it, negate it or double it, and never halve it.
fn fov_factor(field: &Field<'_>, fields: &Fields<'_>) -> f64 {
    let uses = fields.code.uses(field.name());
    let is_used = |texts: &[&str]| uses.iter().any(|line| texts.iter().any(|text| line.contains(text)));
    let is_half = has_word(field.name(), "half")
        || !is_used(&["/2", "*0.5", "*.5", "0.5*", "0.5f*"])
            && is_used(&[
                "<@",
                "<=@",
                ">@",
                ">=@",
                "-@",
                "2*@",
                "@*2",
                "<degtorad(@",
                "<=degtorad(@",
                "cos(",
            ]);
    let is_in_radians = field.largest() <= TAU
        && !has_word(field.name(), "deg degrees")
        && !is_used(&["degtorad", "deg2rad"]);
    (if is_half { 2.0 } else { 1.0 }) * if is_in_radians { 1f64.to_degrees() } else { 1.0 }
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
