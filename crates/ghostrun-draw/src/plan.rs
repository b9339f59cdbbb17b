//! A level and its plan as one SVG picture.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::text::{count, number};
use ghostrun_world::{Level, Plan};

use crate::canvas::Canvas;
use crate::itinerary::stops;
use crate::page::{MARGIN, page};
use crate::{map, panel};

/// An SVG picture of a level: its shapes, its guards with their patrols and what they see at t = 0, and
/// `plan` with its stops numbered, beside a legend.
pub fn draw_svg(level: &Level, plan: Option<&Plan>) -> String {
    let stops = plan.map_or(Vec::new(), |plan| stops(level, plan));
    let mut body = Canvas::default();
    let map = map::draw(&mut body, level, plan, &stops);
    let panel_bottom = panel::draw(&mut body, level, plan, &stops, map);
    let summary = plan.map_or("No plan".into(), |plan| {
        format!(
            "A plan of {} s with {}",
            number(plan.duration()),
            count(plan.takedowns().count(), "take-down")
        )
    });
    let corner = Vec2::new(map.max.x + MARGIN + panel::WIDTH, map.max.y.max(panel_bottom));
    page(level.def().name.as_deref().unwrap_or("Untitled level"), &summary, corner, body)
}
