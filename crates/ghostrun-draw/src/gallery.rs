//! Small maps side by side, each with many routes or with what was learned about hiding bodies.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use ghostrun_world::{Action, Level, Plan, Point};

use crate::canvas::{Canvas, shortened};
use crate::map::{View, figures, ground};
use crate::page::{Key, LETTER, MARGIN, page};
use crate::props::LOOT;

const SIDE: f64 = 340.0;
const COLUMNS: usize = 4;
const CAPTION: f64 = 44.0;

pub struct Exhibit<'a> {
    pub level: &'a Level,
    /// Two lines.
    pub caption: [String; 2],
    pub overlay: Overlay<'a>,
}

#[derive(Clone, Copy)]
pub enum Overlay<'a> {
    Routes(&'a [Plan]),
    /// A few, drawn boldly, with no actions.
    Paths(&'a [Plan]),
    /// The plan that beats a level, on a map with no names.
    Proof(&'a Plan),
    Zones {
        safe: &'a [Point],
        exposed: &'a [Point],
        radius: f64,
    },
}

pub fn draw(title: &str, summary: &str, exhibits: &[Exhibit<'_>]) -> String {
    let mut canvas = Canvas::default();
    let right = exhibits.len().clamp(2, COLUMNS) as f64 * (SIDE + MARGIN);
    let mut top = legend(&mut canvas, right, exhibits.first().map(|it| it.overlay));
    for row in exhibits.chunks(COLUMNS) {
        let mut bottom = top;
        for (column, Exhibit { level, caption, overlay }) in row.iter().enumerate() {
            let corner = Vec2::new(MARGIN + column as f64 * (SIDE + MARGIN), top);
            for (line, (class, down)) in caption.iter().zip([("heading", 10.0), ("muted", 28.0)]) {
                canvas.text(class, corner + Vec2::Y * down, &shortened(line, (SIDE / LETTER) as usize - 3));
            }
            let mut view = View::new(World::of(level), corner + Vec2::Y * CAPTION, SIDE);
            view.has_names = !matches!(overlay, Overlay::Proof(_));
            ground(&mut canvas, &view, level);
            canvas.clipped(view.area().corners(), |canvas| lay_over(canvas, &view, *overlay));
            figures(&mut canvas, &view, level, None);
            bottom = bottom.max(view.area().max.y);
        }
        top = bottom + MARGIN / 2.0;
    }
    page(title, summary, Vec2::new(right, top), canvas)
}

fn lay_over(canvas: &mut Canvas, view: &View, overlay: Overlay<'_>) {
    match overlay {
        Overlay::Routes(plans) => {
            for plan in plans {
                canvas.line("trail", plan.steps.iter().map(|step| view.pixel(step.at)));
            }
            for step in plans.iter().flat_map(|plan| &plan.steps) {
                match step.action {
                    Some(Action::Takedown(_)) => canvas.circle("takedown", view.pixel(step.at), 3.0),
                    Some(Action::Drop) => canvas.circle("drop", view.pixel(step.at), 3.0),
                    _ => {}
                }
            }
        }
        Overlay::Proof(plan) => {
            canvas.line("proof", plan.steps.iter().map(|step| view.pixel(step.at)));
            let takedowns = plan.steps.iter().filter(|it| matches!(it.action, Some(Action::Takedown(_))));
            takedowns.for_each(|it| canvas.circle("takedown", view.pixel(it.at), 3.0));
        }
        Overlay::Paths(plans) => {
            plans.iter().for_each(|it| canvas.line("route", it.steps.iter().map(|step| view.pixel(step.at))))
        }
        Overlay::Zones { safe, exposed, radius } => {
            safe.iter().for_each(|&at| canvas.circle("safe", view.pixel(at), (radius * view.scale).max(1.5)));
            exposed.iter().for_each(|&at| canvas.cross("exposed", view.pixel(at), 3.0));
        }
    }
}

/// Returns how far down it reaches.
fn legend(canvas: &mut Canvas, right: f64, overlay: Option<Overlay<'_>>) -> f64 {
    let mut key = Key::new(right);
    let is_bare = matches!(overlay, Some(Overlay::Paths(_)));
    if is_bare {
        key.add(canvas, "Path", |canvas, at| canvas.dash("route", at));
    } else if let Some(Overlay::Proof(_)) = overlay {
        key.add(canvas, "Plan", |canvas, at| canvas.dash("proof", at));
        key.add(canvas, "Take-down", |canvas, at| canvas.circle("takedown", at, 4.0));
        key.add(canvas, "Loot", |canvas, at| canvas.glyph(LOOT.class, LOOT.glyph.unwrap_or_default(), at));
        key.add(canvas, "Patrol", |canvas, at| canvas.dash("patrol", at));
        key.add(canvas, "Camera", |canvas, at| canvas.guard(at, true));
    } else if let Some(Overlay::Zones { .. }) = overlay {
        key.add(canvas, "A body stayed hidden", |canvas, at| canvas.circle("safe", at, 7.0));
        key.add(canvas, "A body was found", |canvas, at| canvas.cross("exposed", at, 3.0));
    } else {
        key.add(canvas, "Route", |canvas, at| canvas.dash("trail", at));
        key.add(canvas, "Take-down", |canvas, at| canvas.circle("takedown", at, 4.0));
        key.add(canvas, "Body", |canvas, at| canvas.circle("drop", at, 4.0));
    }
    key.add(canvas, "Start", Canvas::start);
    key.add(canvas, "Goal", |canvas, at| canvas.goal(at, 8.0));
    key.add(canvas, "Guard", |canvas, at| canvas.guard(at, false));
    key.add(canvas, "Seen at t = 0", |canvas, at| canvas.cone("cone", at));
    for (label, class) in
        [("Fence", "fence"), ("Cover", "cover"), ("Hiding spot", "spot")].into_iter().filter(|_| !is_bare)
    {
        key.add(canvas, label, |canvas, at| canvas.swatch(class, at));
    }
    key.bottom()
}
