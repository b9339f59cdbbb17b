//! The level seen from above.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Polygon, Rect, Vec2, direction};
use ghostrun_world::model::{Facts, Sensor, World};
use ghostrun_world::terrain::Target;
use ghostrun_world::visibility::visible_outline;
use ghostrun_world::{Level, Plan};

use crate::canvas::{Canvas, MARKER, shortened};
use crate::itinerary::Stop;
use crate::page::{HEADER, MARGIN};
use crate::props::{Figure, Prop, badge, props, style_of};
use crate::route;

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
    pub has_names: bool,
}

impl View {
    /// Fits the level into a square of pixels, at its top left `corner`.
    pub fn new(world: &World, corner: Vec2, side: f64) -> Self {
        // Guards may stand outside the bounds, but one far away must not shrink the level to a dot.
        let farthest = world.bounds().grown(world.bounds().size().max_element() / 4.0);
        let beats =
            world.sensors().iter().flat_map(|guard| [guard.patrol_bounds.min, guard.patrol_bounds.max]);
        let shown = Rect::enclosing(beats.map(|point| farthest.nearest(point))).union(world.bounds());
        Self { shown, corner, scale: side / shown.size().max_element(), has_names: true }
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
    let world = World::of(level);
    let side = (125.0 * (world.sensors().len() as f64).sqrt()).clamp(LEAST_SIDE, MOST_SIDE);
    let view = View::new(world, Vec2::new(MARGIN, HEADER), side);
    ground(canvas, &view, level);
    if let Some(plan) = plan {
        route::draw(canvas, &view, world, plan);
    }
    let taken = figures(canvas, &view, level, plan);
    markers(canvas, &view, stops, view.area(), &taken);
    view
}

/// The shapes, the cones and the patrols.
pub fn ground(canvas: &mut Canvas, view: &View, level: &Level) {
    let world = World::of(level);
    let floor = view.pixels(world.bounds());
    let storeys = world.terrain().floors().iter().map(|it| view.pixels(it.bounds));
    storeys
        .chain(world.terrain().floors().is_empty().then_some(floor))
        .for_each(|it| canvas.polygon("floor", it.corners()));
    canvas.clipped(view.area().corners(), |canvas| {
        region(canvas, view, "spot", world.terrain().hiding_spots().polygons());
        cones(canvas, view, world);
        region(canvas, view, "cover", world.terrain().cover().polygons());
        region(canvas, view, "fence", world.terrain().listed_fences());
        for Prop { kind, figure, .. } in props(level) {
            match figure {
                Figure::Area(corners) => {
                    canvas.polygon(kind.class, corners.into_iter().map(|corner| view.pixel(corner)))
                }
                Figure::Line(line) => {
                    canvas.line(kind.class, [line.from, line.to].map(|end| view.pixel(end)))
                }
                Figure::Spot(_) | Figure::Caption(_) => {}
            }
        }
        region(canvas, view, "wall", world.terrain().listed_walls());
        for floor in world.terrain().floors() {
            canvas.polygon("frame", view.pixels(floor.bounds).corners());
        }
        for guard in world.sensors().iter().filter(|guard| !guard.is_stationary()) {
            patrol(canvas, view, "patrol", guard.timeline.all_legs().map(|leg| (leg.path.from, leg.path.to)));
        }
        world.exits().iter().for_each(|exit| {
            canvas.circle("goal", view.pixel(exit.at), radius_shown(world, exit) * view.scale)
        });
    });
    if world.terrain().floors().is_empty() {
        canvas.polygon("frame", floor.corners());
    }
}

/// A goal that takes in the whole level would only tint it.
pub(crate) fn radius_shown(world: &World, goal: &Target) -> f64 {
    let is_everywhere = world.bounds().corners().iter().all(|corner| corner.distance(goal.at) <= goal.radius);
    if is_everywhere { 0.0 } else { goal.radius }
}

/// The guards, the goal and the start. Returns the places that markers should leave readable.
pub fn figures(canvas: &mut Canvas, view: &View, level: &Level, plan: Option<&Plan>) -> Vec<Vec2> {
    let world = World::of(level);
    let mut taken = objects(canvas, view, level);
    taken.extend(guards(canvas, view, world, plan));
    canvas.goal(view.pixel(world.goal().at), 8.0);
    canvas.start(view.pixel(world.start()));
    taken.extend([view.pixel(world.goal().at), view.pixel(world.start())]);
    taken
}

fn region(canvas: &mut Canvas, view: &View, class: &str, polygons: &[Polygon]) {
    for polygon in polygons {
        canvas.polygon(class, polygon.corners().iter().map(|&corner| view.pixel(corner)));
    }
}

fn cones(canvas: &mut Canvas, view: &View, world: &World) {
    let mut work = 0;
    for sensor in world.sensors().iter() {
        let (eye, facing) = first_pose(sensor);
        for (sense, (class, _)) in sensor.senses().filter_map(|sense| Some((sense, style_of(sense.kind)?))) {
            if work >= CONE_WORK {
                return;
            }
            let heading = facing + sense.aim;
            let outline = visible_outline(world, &sense.cone, (eye, heading), &Facts::default(), &mut work)
                .into_iter()
                .map(|point| view.pixel(point));
            match &sense.cone.polygon {
                None => canvas.polygon(class, outline),
                Some(polygon) => {
                    let corners = polygon
                        .corners()
                        .iter()
                        .map(|&corner| view.pixel(eye + direction(heading).rotate(corner)));
                    canvas.clipped(outline, |canvas| canvas.polygon(class, corners));
                }
            }
        }
    }
}

fn first_pose(sensor: &Sensor) -> (Vec2, f64) {
    sensor.timeline.all_legs().next().map_or((sensor.patrol_bounds.min, 0.0), |leg| leg.pose(0.0))
}

/// Draws `name` beside `at`, and returns places that it covers.
fn label(canvas: &mut Canvas, view: &View, class: &str, at: Vec2, name: &str, drop: f64) -> [Vec2; 4] {
    let width = 7.2 * name.chars().count() as f64;
    let start = at + Vec2::new(if at.x + 9.0 + width > view.area().max.x { -9.0 - width } else { 9.0 }, drop);
    canvas.text(&format!("{class} halo"), start, name);
    canvas.text(class, start, name);
    [at, start + Vec2::X * 4.0, start + Vec2::X * width / 2.0, start + Vec2::X * (width - 4.0)]
}

fn objects(canvas: &mut Canvas, view: &View, level: &Level) -> Vec<Vec2> {
    let (props, mut taken) = (props(level), Vec::new());
    let is_crowded = !view.has_names || props.iter().filter(|prop| prop.name.is_some()).count() > MOST_NAMES;
    for Prop { kind, figure, name, .. } in props {
        let anchor = match figure {
            Figure::Area(corners) => Rect::enclosing(corners).centre(),
            Figure::Line(line) => line.at(0.5),
            Figure::Spot(at) | Figure::Caption(at) => at,
        };
        let at = view.pixel(anchor);
        kind.glyph
            .into_iter()
            .filter(|_| view.shown.contains(anchor))
            .for_each(|path| canvas.glyph(kind.class, path, at));
        match name.filter(|_| view.shown.contains(anchor)).map(|name| shortened(name, 16)) {
            Some(name) if kind.label.is_empty() => canvas.text(kind.class, at + Vec2::new(7.0, 13.0), &name),
            Some(name) if !is_crowded => taken.extend(label(canvas, view, "tag", at, &name, 11.0)),
            _ => {}
        }
    }
    taken
}

/// Draws each walk once, since dashes that are drawn over each other fill in.
pub fn patrol(canvas: &mut Canvas, view: &View, class: &str, legs: impl Iterator<Item = (Vec2, Vec2)>) {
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
            canvas.line(class, ends);
        }
    }
}

fn guards(canvas: &mut Canvas, view: &View, world: &World, plan: Option<&Plan>) -> Vec<Vec2> {
    let victims: std::collections::HashSet<_> = plan.iter().flat_map(|plan| plan.takedowns()).collect();
    let mut taken = Vec::new();
    for index in world.sensors().guard_ids() {
        let (post, _) = first_pose(world.sensor(index));
        if !view.shown.contains(post) {
            continue;
        }
        canvas.guard(view.pixel(post), world.sensor(index).traits.is_invulnerable);
        if view.has_names && world.sensors().len() <= MOST_NAMES
            || victims.contains(world.sensors().name(index))
        {
            taken.extend(label(canvas, view, "name", view.pixel(post), &badge(world, index, 16), -9.0));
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
