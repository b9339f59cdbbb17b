//! The legend and the list of stops, beside the map.

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan};

use crate::canvas::{Canvas, shortened};
use crate::itinerary::{Stop, StopKind};
use crate::page::MARGIN;
use crate::props::{Figure, Prop, props, style_of};
use crate::route::lines;

pub const WIDTH: f64 = 340.0;
const ROW: f64 = 25.0;
/// The list of stops may run this long, or to the foot of the map if that is lower.
const LEAST_ROWS: usize = 16;

/// Returns how far down the panel reaches.
pub fn draw(canvas: &mut Canvas, level: &Level, plan: Option<&Plan>, stops: &[Stop], map: Rect) -> f64 {
    let mut panel = Panel::beside(canvas, map);
    panel.legend(level, plan);
    if !stops.is_empty() {
        panel.corner.y += ROW / 2.0;
        panel.heading("Plan");
        let rows = LEAST_ROWS.max(((map.max.y - panel.corner.y) / ROW) as usize);
        let listed = if stops.len() > rows { rows - 1 } else { rows };
        for (number, stop) in (1..).zip(stops).take(listed) {
            let line = shortened(&format!("{}: {}", stop.time, stop.what), 44);
            panel.row(&line, |canvas, at| canvas.marker(stop.kind, at, &number.to_string()));
        }
        if stops.len() > listed {
            panel.row(&format!("and {} more", stops.len() - listed), |_, _| {});
        }
    }
    panel.corner.y
}

pub fn draw_for_refutation(canvas: &mut Canvas, level: &Level, map: Rect) -> f64 {
    let mut panel = Panel::beside(canvas, map);
    panel.legend(level, None);
    panel.row("All that the player can reach", |canvas, at| canvas.swatch("reach", at));
    panel.row("Solvable without these guards", |canvas, at| canvas.circle("blocker", at, 8.0));
    panel.corner.y
}

struct Panel<'c> {
    canvas: &'c mut Canvas,
    /// The top left of the next row.
    corner: Vec2,
}

impl<'c> Panel<'c> {
    fn beside(canvas: &'c mut Canvas, map: Rect) -> Self {
        Self { canvas, corner: Vec2::new(map.max.x + MARGIN, map.min.y) }
    }

    fn heading(&mut self, text: &str) {
        self.canvas.text("heading", self.corner + Vec2::Y * 8.0, text);
        self.corner.y += ROW;
    }

    fn row(&mut self, label: &str, symbol: impl FnOnce(&mut Canvas, Vec2)) {
        symbol(self.canvas, self.corner + Vec2::new(14.0, 8.0));
        self.canvas.text("", self.corner + Vec2::new(38.0, 8.0), label);
        self.corner.y += ROW;
    }

    fn line_row(&mut self, label: &str, class: &str) {
        self.row(label, |canvas, at| canvas.dash(class, at));
    }

    /// Lists only what the picture holds.
    fn legend(&mut self, level: &Level, plan: Option<&Plan>) {
        let def = level.def();
        self.heading("Legend");
        self.row("Start", Canvas::start);
        self.row("Goal", |canvas, at| canvas.goal(at, 8.0));
        for (shapes, class, label) in [
            (&def.walls, "wall", "Wall"),
            (&def.fences, "fence", "Fence: blocks movement only"),
            (&def.cover, "cover", "Cover: hides the player"),
            (&def.hiding_spots, "spot", "Hiding spot: hides a body"),
        ] {
            if !shapes.is_empty() {
                self.row(label, |canvas, at| canvas.swatch(class, at));
            }
        }
        let mut listed = vec![""];
        for Prop { kind, figure, .. } in props(level) {
            if !listed.contains(&kind.label) {
                listed.push(kind.label);
                self.row(kind.label, |canvas, at| match (kind.glyph, figure) {
                    (Some(path), _) => canvas.glyph(kind.class, path, at),
                    (None, Figure::Line(_)) => canvas.dash(kind.class, at),
                    (None, _) => canvas.swatch(kind.class, at),
                });
            }
        }
        for (is_invulnerable, label) in [(false, "Guard at t = 0"), (true, "Camera or invulnerable guard")] {
            if def.guards.iter().any(|guard| guard.invulnerable == is_invulnerable) {
                self.row(label, |canvas, at| canvas.guard(at, is_invulnerable));
            }
        }
        for (class, label) in World::of(level)
            .sensors()
            .iter()
            .flat_map(|guard| guard.senses())
            .filter_map(|it| style_of(it.kind))
        {
            if !listed.contains(&label) {
                listed.push(label);
                self.row(label, |canvas, at| {
                    if class.starts_with("cone") {
                        canvas.cone(class, at)
                    } else {
                        canvas.circle(class, at, 9.0)
                    }
                });
            }
        }
        if World::of(level).sensors().iter().any(|guard| !guard.is_stationary()) {
            self.line_row("Patrol", "patrol");
        }
        let Some(plan) = plan else { return };
        let lines = lines(World::of(level), plan);
        for (class, label) in [
            ("route", "Route"),
            ("creep", "Route, crouching"),
            ("carry", "Route with a body"),
            ("flight", "Shot or throw"),
            ("lured", "Where a lured guard walks"),
        ] {
            if lines.iter().any(|it| it.0 == class) {
                self.line_row(label, class);
            }
        }
        if plan.takedowns().next().is_some() {
            self.row("Take-down", |canvas, at| canvas.marker(StopKind::Takedown, at, ""));
        }
    }
}
