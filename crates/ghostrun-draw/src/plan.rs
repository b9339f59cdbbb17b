//! A level and its plan as one SVG picture.

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::ids::Id;
use ghostrun_world::model::World;
use ghostrun_world::text::{count, number};
use ghostrun_world::{Level, Plan, Point};

use crate::canvas::Canvas;
use crate::itinerary::stops;
use crate::page::{MARGIN, page};
use crate::{map, panel};

/// An SVG picture of a level: its shapes, its guards with their patrols and what they see at t = 0, and
/// `plan` with its stops numbered, beside a legend.
pub fn draw_svg(level: &Level, plan: Option<&Plan>) -> String {
    let stops = plan.map_or(Vec::new(), |plan| stops(level, plan));
    let mut body = Canvas::default();
    let map = map::draw(&mut body, level, plan, &stops).area();
    let panel_bottom = panel::draw(&mut body, level, plan, &stops, map);
    let summary = plan.map_or("No plan".into(), |plan| {
        format!(
            "A plan of {} s with {}",
            number(plan.duration()),
            count(plan.takedowns().count(), "take-down")
        )
    });
    framed(level, &summary, map, panel_bottom, body)
}

/// A picture of an impossible level, with the `ground` that the player can reach and the guards who are `blockers`.
pub fn draw_refutation(level: &Level, reason: &str, ground: &[Vec<Point>], blockers: &[String]) -> String {
    let (world, mut body) = (World::of(level), Canvas::default());
    let view = map::draw(&mut body, level, None, &[]);
    body.patchwork(
        "reach",
        ground.iter().map(|shape| shape.iter().map(|&corner| view.pixel(corner)).collect()),
    );
    let posts = blockers
        .iter()
        .filter_map(|id| world.sensors().find(id))
        .map(|guard| view.pixel(level.def().guards[guard.index()].at));
    posts.filter(|&at| view.area().contains(at)).for_each(|at| body.circle("blocker", at, 10.0));
    let bottom = panel::draw_for_refutation(&mut body, level, view.area());
    framed(level, &format!("Impossible: {reason}"), view.area(), bottom, body)
}

/// A picture of a level with the `stretches` of a way through it.
pub fn draw_way(level: &Level, summary: &str, stretches: &[Vec<Point>]) -> String {
    let mut body = Canvas::default();
    let view = map::draw(&mut body, level, None, &[]);
    stretches.iter().for_each(|points| body.line("route", points.iter().map(|&it| view.pixel(it))));
    let bottom = panel::draw(&mut body, level, None, &[], view.area());
    framed(level, summary, view.area(), bottom, body)
}

fn framed(level: &Level, summary: &str, map: Rect, panel_bottom: f64, body: Canvas) -> String {
    let corner = Vec2::new(map.max.x + MARGIN + panel::WIDTH, map.max.y.max(panel_bottom));
    page(title(level), summary, corner, body)
}

pub(crate) fn title(level: &Level) -> &str {
    level.def().name.as_deref().unwrap_or("Untitled level")
}
