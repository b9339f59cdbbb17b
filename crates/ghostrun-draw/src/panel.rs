//! The panel to the right of a map, with the legend and the list of a plan's stops.

use std::collections::HashSet;

use ghostrun_solve::Stuck;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan};

use crate::canvas::{Canvas, shortened, wrapped};
use crate::itinerary::{Stop, StopKind};
use crate::page::{LETTER_WIDTH, MARGIN};
use crate::props::{Figure, Prop, props, sense_style};
use crate::route::{LineKind, lines};

/// The panel's width, in pixels.
pub const WIDTH: f64 = 340.0;
const ROW_HEIGHT: f64 = 25.0;
/// The height of a line in a paragraph, in pixels.
const LINE_HEIGHT: f64 = 18.0;
/// The list of stops may have this many rows, or run to the bottom of the map if that gives more.
const MIN_STOP_ROWS: usize = 16;
/// A stop's text is cut short after this many characters.
const MAX_STOP_LENGTH: usize = 44;

/// Draws the legend and the `stops` beside `map_area`. Returns the y of the panel's bottom.
pub fn draw(canvas: &mut Canvas, level: &Level, plan: Option<&Plan>, stops: &[Stop], map_area: Rect) -> f64 {
    let mut panel = Panel::beside(canvas, map_area);
    panel.level_legend(level);
    if let Some(plan) = plan {
        panel.plan_legend(level, plan);
    }
    if !stops.is_empty() {
        panel.stop_list("Plan", stops, map_area.max.y);
    }
    panel.next.y
}

/// Draws the legend of an impossible level beside `map_area`. Returns the y of the panel's bottom.
pub fn draw_for_refutation(canvas: &mut Canvas, level: &Level, map_area: Rect) -> f64 {
    let mut panel = Panel::beside(canvas, map_area);
    panel.level_legend(level);
    panel.row("All that the player can reach", |canvas, at| canvas.swatch("reach", at));
    panel.row("Solvable without these guards", |canvas, at| canvas.circle("blocker", at, 8.0));
    panel.next.y
}

/// Draws the account of an undecided level, its legend and the `stops` of its route beside `map_area`. Returns the y of
/// the panel's bottom.
pub fn draw_for_stuck(
    canvas: &mut Canvas,
    level: &Level,
    stuck: &Stuck,
    stops: &[Stop],
    map_area: Rect,
) -> f64 {
    let mut panel = Panel::beside(canvas, map_area);
    panel.heading("Where the search is stuck");
    stuck.sentences().iter().for_each(|sentence| panel.paragraph(sentence));
    panel.level_legend(level);
    panel.plan_legend(level, &stuck.route);
    panel.row("The farthest that the search got", |canvas, at| canvas.farthest(at + Vec2::Y * 10.0));
    if stuck.passage.is_some() {
        panel.row("Watched passage that it did not get past", |canvas, at| canvas.circle("passage", at, 9.0));
    }
    if !stuck.guards.is_empty() {
        panel.row("Guard involved", |canvas, at| canvas.circle("involved", at, 8.0));
    }
    if !stops.is_empty() {
        panel.stop_list("Route so far", stops, map_area.max.y);
    }
    panel.next.y
}

/// A column of rows, which is filled from the top.
struct Panel<'a> {
    canvas: &'a mut Canvas,
    /// The top left pixel of the next row.
    next: Vec2,
}

impl<'a> Panel<'a> {
    fn beside(canvas: &'a mut Canvas, map_area: Rect) -> Self {
        Self { canvas, next: Vec2::new(map_area.max.x + MARGIN, map_area.min.y) }
    }

    fn heading(&mut self, text: &str) {
        self.canvas.text("heading", self.next + Vec2::Y * 8.0, text);
        self.next.y += ROW_HEIGHT;
    }

    fn paragraph(&mut self, text: &str) {
        for line in wrapped(text, (WIDTH / LETTER_WIDTH) as usize) {
            self.canvas.text("", self.next + Vec2::Y * 8.0, &line);
            self.next.y += LINE_HEIGHT;
        }
        self.next.y += ROW_HEIGHT / 2.0;
    }

    /// Adds a row. `symbol` draws its sample around the pixel that it is given.
    fn row(&mut self, label: &str, symbol: impl FnOnce(&mut Canvas, Vec2)) {
        symbol(self.canvas, self.next + Vec2::new(14.0, 8.0));
        self.canvas.text("", self.next + Vec2::new(38.0, 8.0), label);
        self.next.y += ROW_HEIGHT;
    }

    /// Adds one row for each kind of thing that the level has.
    fn level_legend(&mut self, level: &Level) {
        let def = level.def();
        let sensors = World::of(level).sensors();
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
        let mut listed_labels = HashSet::new();
        for Prop { style, figure, .. } in props(level) {
            if !style.label.is_empty() && listed_labels.insert(style.label) {
                self.row(style.label, |canvas, at| match (style.glyph, figure) {
                    (Some(glyph), _) => canvas.glyph(style.class, glyph, at),
                    (None, Figure::Line(_)) => canvas.dash(style.class, at),
                    (None, _) => canvas.swatch(style.class, at),
                });
            }
        }
        for (is_invulnerable, label) in [(false, "Guard at t = 0"), (true, "Camera or invulnerable guard")] {
            if def.guards.iter().any(|guard| guard.invulnerable == is_invulnerable) {
                self.row(label, |canvas, at| canvas.guard(at, is_invulnerable));
            }
        }
        for sense in sensors.iter().flat_map(|sensor| sensor.senses()) {
            let Some(style) = sense_style(sense.kind).filter(|style| listed_labels.insert(style.label))
            else {
                continue;
            };
            if sense.kind.is_sight() {
                self.row(style.label, |canvas, at| canvas.cone(style.class, at));
            } else {
                self.row(style.label, |canvas, at| canvas.circle(style.class, at, 9.0));
            }
        }
        if sensors.iter().any(|sensor| !sensor.is_stationary()) {
            self.row("Patrol", |canvas, at| canvas.dash("patrol", at));
        }
    }

    /// Adds one row for each kind of line that `plan` has, and one for take-downs if it has any.
    fn plan_legend(&mut self, level: &Level, plan: &Plan) {
        let lines = lines(World::of(level), plan);
        for kind in LineKind::ALL {
            if lines.iter().any(|line| line.kind == kind) {
                self.row(kind.label(), |canvas, at| canvas.dash(kind.class(), at));
            }
        }
        if plan.takedowns().next().is_some() {
            self.row("Take-down", |canvas, at| canvas.marker(StopKind::Takedown, at, ""));
        }
    }

    /// Lists as many `stops` as fit, and then says how many are left out.
    fn stop_list(&mut self, heading: &str, stops: &[Stop], map_bottom: f64) {
        self.next.y += ROW_HEIGHT / 2.0;
        self.heading(heading);
        let rows = MIN_STOP_ROWS.max(((map_bottom - self.next.y) / ROW_HEIGHT) as usize);
        let shown = if stops.len() > rows { rows - 1 } else { rows };
        for (number, stop) in (1..).zip(stops).take(shown) {
            let text = shortened(&format!("{}: {}", stop.time_text, stop.event), MAX_STOP_LENGTH);
            self.row(&text, |canvas, at| canvas.marker(stop.kind, at, &number.to_string()));
        }
        if stops.len() > shown {
            self.row(&format!("and {} more", stops.len() - shown), |_, _| {});
        }
    }
}
