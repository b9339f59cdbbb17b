//! An SVG picture of small maps side by side, each with routes or with what is known about hiding bodies.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use ghostrun_world::{Action, Level, Plan, Point};

use crate::canvas::{Canvas, shortened};
use crate::map::{draw_background, draw_foreground};
use crate::page::{LETTER_WIDTH, Legend, MARGIN, svg_page};
use crate::props::LOOT;
use crate::view::View;

/// The longer side of each map, in pixels.
const MAP_SIDE: f64 = 340.0;
const COLUMNS: usize = 4;
/// The height of the two lines above each map, in pixels.
const CAPTION_HEIGHT: f64 = 44.0;

/// One map of a gallery.
#[non_exhaustive]
pub struct Exhibit<'a> {
    /// The level to draw.
    pub level: &'a Level,
    /// The two lines above the map: a heading, and a line in lighter text.
    pub caption: [String; 2],
    /// What is drawn over the level.
    pub overlay: Overlay<'a>,
}

impl<'a> Exhibit<'a> {
    /// A map of `level` with `overlay`, under the two lines of `caption`.
    pub fn new(level: &'a Level, caption: [String; 2], overlay: Overlay<'a>) -> Self {
        Self { level, caption, overlay }
    }
}

/// What is drawn over the level in an [`Exhibit`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Overlay<'a> {
    /// Many routes in thin lines, with their take-downs and the places where they leave bodies.
    Routes(&'a [Plan]),
    /// A few paths in bold lines, without their actions.
    Paths(&'a [Plan]),
    /// The plan that proves a level beatable, with its take-downs, on a map with no names.
    Proof(&'a Plan),
    /// What a random solver has learned about where bodies can be hidden.
    Zones {
        /// Places where a body stayed hidden.
        safe: &'a [Point],
        /// Places where a body was found.
        exposed: &'a [Point],
        /// How far around each safe place a body is assumed to be safe too, in the level's units.
        radius: f64,
    },
}

/// Draws `exhibits` in rows of four, under a `title`, a `summary` and a legend for the first exhibit's overlay.
pub fn draw(title: &str, summary: &str, exhibits: &[Exhibit<'_>]) -> String {
    let mut canvas = Canvas::default();
    let right = exhibits.len().clamp(2, COLUMNS) as f64 * (MAP_SIDE + MARGIN);
    let mut top = draw_legend(&mut canvas, right, exhibits.first().map(|exhibit| exhibit.overlay));
    for row in exhibits.chunks(COLUMNS) {
        let mut bottom = top;
        for (column, exhibit) in row.iter().enumerate() {
            let top_left = Vec2::new(MARGIN + column as f64 * (MAP_SIDE + MARGIN), top);
            bottom = bottom.max(draw_exhibit(&mut canvas, exhibit, top_left));
        }
        top = bottom + MARGIN / 2.0;
    }
    svg_page(title, summary, Vec2::new(right, top), canvas)
}

/// Draws one map with its caption, and returns the y of its bottom.
fn draw_exhibit(
    canvas: &mut Canvas,
    Exhibit { level, caption, overlay }: &Exhibit<'_>,
    top_left: Vec2,
) -> f64 {
    let max_characters = (MAP_SIDE / LETTER_WIDTH) as usize - 3;
    let [heading, subheading] = caption;
    canvas.text("heading", top_left + Vec2::Y * 10.0, &shortened(heading, max_characters));
    canvas.text("muted", top_left + Vec2::Y * 28.0, &shortened(subheading, max_characters));
    let mut view = View::new(World::of(level), top_left + Vec2::Y * CAPTION_HEIGHT, MAP_SIDE);
    view.has_names = !matches!(overlay, Overlay::Proof(_));
    draw_background(canvas, &view, level);
    canvas.clipped(view.area().corners(), |canvas| draw_overlay(canvas, &view, *overlay));
    draw_foreground(canvas, &view, level, None);
    view.area().max.y
}

fn draw_overlay(canvas: &mut Canvas, view: &View, overlay: Overlay<'_>) {
    let draw_path = |canvas: &mut Canvas, class: &str, plan: &Plan| {
        canvas.line(class, plan.steps.iter().map(|step| view.pixel(step.at)));
    };
    match overlay {
        Overlay::Routes(plans) => {
            plans.iter().for_each(|plan| draw_path(canvas, "trail", plan));
            for step in plans.iter().flat_map(|plan| &plan.steps) {
                match step.action {
                    Some(Action::Takedown(_)) => canvas.circle("takedown", view.pixel(step.at), 3.0),
                    Some(Action::Drop) => canvas.circle("drop", view.pixel(step.at), 3.0),
                    _ => {}
                }
            }
        }
        Overlay::Proof(plan) => {
            draw_path(canvas, "proof", plan);
            for step in plan.steps.iter().filter(|step| matches!(step.action, Some(Action::Takedown(_)))) {
                canvas.circle("takedown", view.pixel(step.at), 3.0);
            }
        }
        Overlay::Paths(plans) => plans.iter().for_each(|plan| draw_path(canvas, "route", plan)),
        Overlay::Zones { safe, exposed, radius } => {
            safe.iter().for_each(|&at| canvas.circle("safe", view.pixel(at), (radius * view.scale).max(1.5)));
            exposed.iter().for_each(|&at| canvas.cross("exposed", view.pixel(at), 3.0));
        }
    }
}

/// Draws a legend that wraps at the x `right`, and returns the y of its bottom.
fn draw_legend(canvas: &mut Canvas, right: f64, overlay: Option<Overlay<'_>>) -> f64 {
    let mut legend = Legend::new(right);
    match overlay {
        Some(Overlay::Paths(_)) => legend.add(canvas, "Path", |canvas, at| canvas.dash("route", at)),
        Some(Overlay::Proof(_)) => {
            legend.add(canvas, "Plan", |canvas, at| canvas.dash("proof", at));
            legend.add(canvas, "Take-down", |canvas, at| canvas.circle("takedown", at, 4.0));
            legend.add(canvas, "Loot", |canvas, at| {
                canvas.glyph(LOOT.class, LOOT.glyph.unwrap_or_default(), at)
            });
            legend.add(canvas, "Patrol", |canvas, at| canvas.dash("patrol", at));
            legend.add(canvas, "Camera", |canvas, at| canvas.guard(at, true));
        }
        Some(Overlay::Zones { .. }) => {
            legend.add(canvas, "A body stayed hidden", |canvas, at| canvas.circle("safe", at, 7.0));
            legend.add(canvas, "A body was found", |canvas, at| canvas.cross("exposed", at, 3.0));
        }
        Some(Overlay::Routes(_)) | None => {
            legend.add(canvas, "Route", |canvas, at| canvas.dash("trail", at));
            legend.add(canvas, "Take-down", |canvas, at| canvas.circle("takedown", at, 4.0));
            legend.add(canvas, "Body", |canvas, at| canvas.circle("drop", at, 4.0));
        }
    }
    legend.add(canvas, "Start", Canvas::start);
    legend.add(canvas, "Goal", |canvas, at| canvas.goal(at, 8.0));
    legend.add(canvas, "Guard", |canvas, at| canvas.guard(at, false));
    legend.add(canvas, "Seen at t = 0", |canvas, at| canvas.cone("cone", at));
    if !matches!(overlay, Some(Overlay::Paths(_))) {
        for (label, class) in [("Fence", "fence"), ("Cover", "cover"), ("Hiding spot", "spot")] {
            legend.add(canvas, label, |canvas, at| canvas.swatch(class, at));
        }
    }
    legend.bottom()
}
