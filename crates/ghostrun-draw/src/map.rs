//! The level seen from above.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Rect, Vec2, direction};
use ghostrun_world::level::{Region, World};
use ghostrun_world::sight::visible_outline;
use ghostrun_world::{Action, Level, Plan};

use crate::canvas::{Canvas, MARKER, shortened};
use crate::itinerary::Stop;
use crate::page::{HEADER, MARGIN};

/// The longer side of the map, in pixels, for a few guards and for a crowd.
const LEAST_SIDE: f64 = 760.0;
const MOST_SIDE: f64 = 3000.0;
/// Among more guards than this, only those who are taken down are named.
const MOST_NAMES: usize = 40;
/// The work after which further cones are left out, so that a picture of any level stays quick.
const CONE_WORK: u64 = 5_000_000;
/// A marker keeps clear of this many of those before it.
const MARKERS_AVOIDED: usize = 400;

/// From the level's coordinates to pixels, where y points down.
pub struct View {
    shown: Rect,
    corner: Vec2,
    pub scale: f64,
}

impl View {
    /// Fits the level into a square of pixels, at its top left `corner`.
    pub fn new(world: &World, corner: Vec2, side: f64) -> Self {
        // Guards may stand outside the bounds, but one far away must not shrink the level to a dot.
        let farthest = world.bounds.grown(world.bounds.size().max_element() / 4.0);
        let beats = world.guards.iter().flat_map(|guard| [guard.beat.min, guard.beat.max]);
        let shown = Rect::enclosing(beats.map(|point| farthest.nearest(point))).union(world.bounds);
        Self { shown, corner, scale: side / shown.size().max_element() }
    }

    pub fn pixel(&self, point: impl Into<Vec2>) -> Vec2 {
        let point = point.into();
        self.corner + Vec2::new(point.x - self.shown.min.x, self.shown.max.y - point.y) * self.scale
    }

    /// The pixels that the map covers.
    pub fn area(&self) -> Rect {
        self.pixels(self.shown)
    }

    fn pixels(&self, rect: Rect) -> Rect {
        Rect::spanning(self.pixel(rect.min), self.pixel(rect.max))
    }
}

/// Returns the view that it is drawn in.
pub fn draw(canvas: &mut Canvas, level: &Level, plan: Option<&Plan>, stops: &[Stop]) -> View {
    let world = level.world();
    let side = (125.0 * (world.guards.len() as f64).sqrt()).clamp(LEAST_SIDE, MOST_SIDE);
    let view = View::new(world, Vec2::new(MARGIN, HEADER), side);
    ground(canvas, &view, world);
    if let Some(plan) = plan {
        route(canvas, &view, world, plan);
    }
    let taken = figures(canvas, &view, world, plan);
    markers(canvas, &view, stops, view.area(), &taken);
    view
}

/// The shapes, the cones and the patrols.
pub fn ground(canvas: &mut Canvas, view: &View, world: &World) {
    let floor = view.pixels(world.bounds);
    canvas.polygon("floor", floor.corners());
    canvas.clipped(view.area(), |canvas| {
        region(canvas, view, "spot", &world.hiding_spots);
        cones(canvas, view, world);
        region(canvas, view, "cover", &world.cover);
        region(canvas, view, "fence", &world.fences);
        region(canvas, view, "wall", &world.walls);
        for guard in world.guards.iter().filter(|guard| !guard.keeps_his_post()) {
            patrol(canvas, view, guard.timeline.all_legs().map(|leg| (leg.path.from, leg.path.to)));
        }
        canvas.circle("goal", view.pixel(world.goal()), world.def.goal.radius * view.scale);
    });
    canvas.polygon("frame", floor.corners());
}

/// The guards, the goal and the start. Returns the places that markers should leave readable.
pub fn figures(canvas: &mut Canvas, view: &View, world: &World, plan: Option<&Plan>) -> Vec<Vec2> {
    let mut taken = guards(canvas, view, world, plan);
    canvas.goal(view.pixel(world.goal()), 8.0);
    canvas.start(view.pixel(world.start()));
    taken.extend([view.pixel(world.goal()), view.pixel(world.start())]);
    taken
}

fn region(canvas: &mut Canvas, view: &View, class: &str, region: &Region) {
    for polygon in region.polygons() {
        canvas.polygon(class, polygon.corners().iter().map(|&corner| view.pixel(corner)));
    }
}

fn cones(canvas: &mut Canvas, view: &View, world: &World) {
    let mut work = 0;
    for (index, guard) in world.def.guards.iter().enumerate() {
        if work < CONE_WORK {
            let outline =
                visible_outline(world, index, guard.at.into(), guard.facing.to_radians(), &mut work);
            canvas.polygon("cone", outline.into_iter().map(|point| view.pixel(point)));
        }
    }
}

/// Draws each walk once, since dashes that are drawn over each other fill in.
fn patrol(canvas: &mut Canvas, view: &View, legs: impl Iterator<Item = (Vec2, Vec2)>) {
    let mut walks: Vec<(Vec2, Vec2)> = Vec::new();
    for (from, to) in legs.filter(|(from, to)| from != to) {
        match walks.last_mut() {
            Some((start, end)) if (*end - *start).normalize().dot((to - from).normalize()) > 1.0 - 1e-9 => {
                *end = to
            }
            _ => walks.push((from, to)),
        }
    }
    let mut drawn = std::collections::HashSet::new();
    for (from, to) in walks {
        let ends = [view.pixel(from), view.pixel(to)];
        let mut key = ends.map(|end| end.to_array().map(|value| value.round() as i64));
        key.sort_unstable();
        if drawn.insert(key) {
            canvas.line("patrol", ends);
        }
    }
}

fn route(canvas: &mut Canvas, view: &View, world: &World, plan: &Plan) {
    canvas.line("casing", plan.steps.iter().map(|step| view.pixel(step.at)));
    let mut class = "route";
    let mut stretch = Vec::new();
    for step in &plan.steps {
        stretch.push(view.pixel(step.at));
        if let Some(action) = &step.action {
            canvas.line(class, std::mem::replace(&mut stretch, vec![view.pixel(step.at)]));
            let picks_up = matches!(action, Action::Takedown(_)) && world.leaves_bodies();
            class = if picks_up { "carry" } else { "route" };
        }
    }
    canvas.line(class, stretch);
}

fn guards(canvas: &mut Canvas, view: &View, world: &World, plan: Option<&Plan>) -> Vec<Vec2> {
    let victims: std::collections::HashSet<_> = plan.iter().flat_map(|plan| plan.takedowns()).collect();
    let area = view.area();
    let mut taken = Vec::new();
    for guard in world.def.guards.iter().filter(|guard| view.shown.contains(guard.at.into())) {
        let at = view.pixel(guard.at);
        canvas.guard(at, guard.invulnerable);
        if world.guards.len() <= MOST_NAMES || victims.contains(guard.id.as_str()) {
            let name = shortened(&guard.id, 16);
            let width = 8.0 * name.chars().count() as f64;
            let label =
                at + Vec2::new(if at.x + 8.0 + width > area.max.x { -8.0 - width } else { 8.0 }, -9.0);
            canvas.text("name halo", label, &name);
            canvas.text("name", label, &name);
            taken.extend([at, label + Vec2::X * 4.0, label + Vec2::X * (width - 4.0)]);
        }
    }
    taken.truncate(3 * MARKERS_AVOIDED);
    taken
}

/// Puts each number on its stop, or beside it with a leader line where that would hide something.
fn markers(canvas: &mut Canvas, view: &View, stops: &[Stop], area: Rect, taken: &[Vec2]) {
    let mut placed: Vec<Vec2> = Vec::new();
    for stop in stops {
        let spot = view.pixel(stop.at);
        let around = |distance: f64| {
            (0..12).map(move |step| spot + direction(TAU * (f64::from(step) + 4.5) / 12.0) * distance)
        };
        let is_free = |&at: &Vec2| {
            area.grown(MARKER / 2.0).contains(at)
                && taken.iter().all(|other| other.distance(at) > 1.9 * MARKER)
                && placed.iter().rev().take(MARKERS_AVOIDED).all(|other| other.distance(at) > 2.3 * MARKER)
        };
        let at = [spot]
            .into_iter()
            .chain([2.4, 4.2, 6.0].into_iter().flat_map(|it| around(it * MARKER)))
            .find(is_free);
        placed.push(at.unwrap_or(spot));
        if let Some(at) = at.filter(|&at| at != spot) {
            canvas.line("leader", [spot, at]);
            canvas.circle("pin", spot, 2.0);
        }
    }
    for (number, (stop, at)) in (1..).zip(stops.iter().zip(placed)) {
        canvas.marker(stop.kind, at, &number.to_string());
    }
}
