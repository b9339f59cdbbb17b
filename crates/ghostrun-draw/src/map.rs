//! Draws a level as it is seen from above, in layers: the background, the plan, the foreground and the numbered stops.

use std::collections::HashSet;
use std::f64::consts::TAU;

use ghostrun_world::geometry::{Polygon, Segment, Vec2, direction};
use ghostrun_world::model::{Facts, Sensor, World};
use ghostrun_world::senses::SenseKind;
use ghostrun_world::visibility::visible_outline;
use ghostrun_world::{Level, Plan};

use crate::canvas::{Canvas, MARKER_RADIUS, shortened};
use crate::itinerary::Stop;
use crate::page::{HEADER_HEIGHT, MARGIN};
use crate::props::{
    Figure, MAX_NAME_LENGTH, Prop, drawn_radius, guard_badge, props, sense_opacity, sense_style,
};
use crate::route::{LineKind, lines};
use crate::view::View;

/// The longer side of the map, in pixels, for a level with few guards.
const MIN_SIDE: f64 = 760.0;
/// The longer side of the map, in pixels, for a level with very many guards.
const MAX_SIDE: f64 = 3000.0;
/// With more guards than this, only those who are taken down are named. With more objects than this, none is.
const MAX_NAMES: usize = 40;
/// The work after which further cones are left out, so that a picture of any level stays quick.
const MAX_CONE_WORK: u64 = 5_000_000;
/// A marker keeps clear of this many of the markers before it.
const MARKERS_AVOIDED: usize = 400;

/// Draws the map of a picture, under the header. Returns the view that it is drawn in.
pub fn draw(canvas: &mut Canvas, level: &Level, plan: Option<&Plan>, stops: &[Stop]) -> View {
    let world = World::of(level);
    let side = (125.0 * (world.sensors().len() as f64).sqrt()).clamp(MIN_SIDE, MAX_SIDE);
    let view = View::new(world, Vec2::new(MARGIN, HEADER_HEIGHT), side);
    draw_background(canvas, &view, level);
    if let Some(plan) = plan {
        draw_plan(canvas, &view, world, plan);
    }
    let occupied = draw_foreground(canvas, &view, level, plan);
    draw_markers(canvas, &view, stops, &occupied);
    view
}

/// Draws what lies under a plan: the floors, the areas, the cones at time 0, the walls and the patrols.
pub fn draw_background(canvas: &mut Canvas, view: &View, level: &Level) {
    let world = World::of(level);
    let terrain = world.terrain();
    let bounds = view.pixels(world.bounds());
    if terrain.floors().is_empty() {
        canvas.polygon("floor", bounds.corners());
    }
    for floor in terrain.floors() {
        canvas.polygon("floor", view.pixels(floor.bounds).corners());
    }
    canvas.clipped(view.area().corners(), |canvas| {
        draw_polygons(canvas, view, "spot", terrain.hiding_spots().polygons());
        draw_cones(canvas, view, world);
        draw_polygons(canvas, view, "cover", terrain.cover().polygons());
        draw_polygons(canvas, view, "fence", terrain.listed_fences());
        for Prop { style, figure, .. } in props(level) {
            match figure {
                Figure::Area(corners) => {
                    canvas.polygon(style.class, corners.into_iter().map(|at| view.pixel(at)))
                }
                Figure::Line(line) => {
                    canvas.line(style.class, [line.from, line.to].map(|end| view.pixel(end)))
                }
                Figure::Spot(_) | Figure::Caption(_) => {}
            }
        }
        draw_polygons(canvas, view, "wall", terrain.listed_walls());
        for floor in terrain.floors() {
            canvas.polygon("frame", view.pixels(floor.bounds).corners());
        }
        for guard in world.sensors().iter().filter(|guard| !guard.is_stationary()) {
            draw_walks(canvas, view, "patrol", guard.timeline.all_legs().map(|leg| leg.path));
        }
        for exit in world.exits() {
            canvas.circle("goal", view.pixel(exit.at), drawn_radius(world, exit) * view.scale);
        }
    });
    if terrain.floors().is_empty() {
        canvas.polygon("frame", bounds.corners());
    }
}

/// Draws what lies over a plan: the objects, the guards, the goal and the start. Returns the pixels that a marker
/// should not cover.
pub fn draw_foreground(canvas: &mut Canvas, view: &View, level: &Level, plan: Option<&Plan>) -> Vec<Vec2> {
    let world = World::of(level);
    let mut occupied = draw_objects(canvas, view, level);
    occupied.extend(draw_guards(canvas, view, world, plan));
    let goal = view.pixel(world.goal().at);
    let start = view.pixel(world.start());
    canvas.goal(goal, 8.0);
    canvas.start(start);
    occupied.extend([goal, start]);
    occupied
}

fn draw_plan(canvas: &mut Canvas, view: &View, world: &World, plan: &Plan) {
    let (lured, lines): (Vec<_>, Vec<_>) =
        lines(world, plan).into_iter().partition(|line| line.kind == LineKind::LuredGuard);
    let lured_walks = lured.iter().map(|line| Segment::new(line.points[0], line.points[1]));
    draw_walks(canvas, view, LineKind::LuredGuard.class(), lured_walks);
    // A wide white line under the player's path keeps the path readable over cones and walls.
    for line in lines.iter().filter(|line| line.kind != LineKind::Projectile) {
        canvas.line("casing", line.points.iter().map(|&point| view.pixel(point)));
    }
    for line in &lines {
        canvas.line(line.kind.class(), line.points.iter().map(|&point| view.pixel(point)));
    }
    for projectile in lines.iter().filter(|line| line.kind == LineKind::Projectile) {
        canvas.cross("leader", view.pixel(projectile.points[1]), 4.0);
    }
}

fn draw_polygons(canvas: &mut Canvas, view: &View, class: &str, polygons: &[Polygon]) {
    for polygon in polygons {
        canvas.polygon(class, polygon.corners().iter().map(|&corner| view.pixel(corner)));
    }
}

/// Draws what each guard senses at time 0, cut by the walls and the shut doors.
fn draw_cones(canvas: &mut Canvas, view: &View, world: &World) {
    let mut work = 0;
    for sensor in world.sensors().iter() {
        let (eye, facing) = first_pose(sensor);
        for sense in sensor.senses() {
            let Some(style) = sense_style(sense.kind) else { continue };
            if work >= MAX_CONE_WORK {
                return;
            }
            let heading = facing + sense.aim;
            let outline = visible_outline(world, &sense.cone, (eye, heading), &Facts::default(), &mut work);
            let outline = outline.into_iter().map(|point| view.pixel(point));
            let to_pixel =
                |corner: Vec2| view.pixel(eye + sense.cone.pivot + direction(heading).rotate(corner));
            let corners = sense.cone.outline().into_iter().map(to_pixel);
            canvas.faded(sense_opacity(sensor, sense), |canvas| {
                if sense.kind == SenseKind::Proximity {
                    canvas.polygon(style.class, corners);
                } else if sense.cone.polygon.is_some() || sense.cone.has_pivot() {
                    // The outline is that of the sector around the cone, so it serves to clip the cone.
                    canvas.clipped(outline, |canvas| canvas.polygon(style.class, corners));
                } else {
                    canvas.polygon(style.class, outline);
                }
            });
        }
    }
}

/// The sensor's position and heading, in radians, at time 0.
pub fn first_pose(sensor: &Sensor) -> (Vec2, f64) {
    sensor.timeline.all_legs().next().map_or((sensor.patrol_bounds.min, 0.0), |leg| leg.pose(0.0))
}

/// Draws `name` to the right of the pixel `at`, or to its left at the map's edge, and `down` pixels lower. Returns a
/// few of the pixels that the label and its subject cover.
fn draw_label(canvas: &mut Canvas, view: &View, class: &str, at: Vec2, name: &str, down: f64) -> [Vec2; 4] {
    let width = 7.2 * name.chars().count() as f64;
    let overflows = at.x + 9.0 + width > view.area().max.x;
    let start = at + Vec2::new(if overflows { -9.0 - width } else { 9.0 }, down);
    canvas.text(&format!("{class} halo"), start, name);
    canvas.text(class, start, name);
    [at, start + Vec2::X * 4.0, start + Vec2::X * width / 2.0, start + Vec2::X * (width - 4.0)]
}

/// Draws the props' glyphs and names, and returns pixels that the names cover.
fn draw_objects(canvas: &mut Canvas, view: &View, level: &Level) -> Vec<Vec2> {
    let props = props(level);
    let shows_names = view.has_names && props.iter().filter(|prop| prop.name.is_some()).count() <= MAX_NAMES;
    let mut occupied = Vec::new();
    for Prop { style, figure, name, .. } in props {
        let anchor = figure.anchor();
        if !view.shown.contains(anchor) {
            continue;
        }
        let at = view.pixel(anchor);
        if let Some(glyph) = style.glyph {
            canvas.glyph(style.class, glyph, at);
        }
        let Some(name) = name.map(|name| shortened(name, MAX_NAME_LENGTH)) else { continue };
        if let Figure::Caption(_) = figure {
            canvas.text(style.class, at + Vec2::new(7.0, 13.0), &name);
        } else if shows_names {
            occupied.extend(draw_label(canvas, view, "tag", at, &name, 11.0));
        }
    }
    occupied
}

/// Draws a guard's walks as dashed lines. Walks in one straight line are joined, and a walk that is made again or in
/// reverse is drawn only once, because dashes that are drawn over each other fill in.
fn draw_walks(canvas: &mut Canvas, view: &View, class: &str, walks: impl Iterator<Item = Segment>) {
    let heading = |walk: &Segment| (walk.to - walk.from).normalize();
    let mut joined: Vec<Segment> = Vec::new();
    for walk in walks.filter(|walk| walk.from != walk.to) {
        match joined.last_mut() {
            Some(last) if heading(last).dot(heading(&walk)) > 1.0 - 1e-9 => last.to = walk.to,
            _ => joined.push(walk),
        }
    }
    let mut drawn = HashSet::new();
    for walk in joined {
        let ends = [view.pixel(walk.from), view.pixel(walk.to)];
        let mut key = ends.map(|end| end.to_array().map(|value| value.round() as i64));
        key.sort_unstable();
        if drawn.insert(key) {
            canvas.line(class, ends);
        }
    }
}

/// Draws each guard where he is at time 0, and returns pixels that the guards' names cover.
fn draw_guards(canvas: &mut Canvas, view: &View, world: &World, plan: Option<&Plan>) -> Vec<Vec2> {
    let victims: HashSet<_> = plan.iter().flat_map(|plan| plan.takedowns()).collect();
    let names_all = view.has_names && world.sensors().len() <= MAX_NAMES;
    let mut occupied = Vec::new();
    for guard in world.sensors().guard_ids() {
        let (position, _) = first_pose(world.sensor(guard));
        if !view.shown.contains(position) {
            continue;
        }
        let at = view.pixel(position);
        canvas.guard(at, world.sensor(guard).traits.is_invulnerable);
        if names_all || victims.contains(world.sensors().name(guard)) {
            occupied.extend(draw_label(canvas, view, "name", at, &guard_badge(world, guard), -9.0));
        }
    }
    // Every marker is compared with each of these, so their number must be bounded.
    occupied.truncate(3 * MARKERS_AVOIDED);
    occupied
}

/// Draws each stop's number on the stop. Where it would cover an `occupied` pixel or another number, it goes in the
/// first free place on three rings around the stop, with a leader line.
fn draw_markers(canvas: &mut Canvas, view: &View, stops: &[Stop], occupied: &[Vec2]) {
    let allowed_area = view.area().grown(MARKER_RADIUS / 2.0);
    let mut placed: Vec<Vec2> = Vec::new();
    for stop in stops {
        let on_stop = view.pixel(stop.at);
        let ring = |radii: f64| {
            let distance = radii * MARKER_RADIUS;
            (0..12).map(move |step| on_stop + direction(TAU * (f64::from(step) + 4.5) / 12.0) * distance)
        };
        let is_free = |&at: &Vec2| {
            allowed_area.contains(at)
                && occupied.iter().all(|other| other.distance(at) > 1.9 * MARKER_RADIUS)
                && placed
                    .iter()
                    .rev()
                    .take(MARKERS_AVOIDED)
                    .all(|other| other.distance(at) > 2.3 * MARKER_RADIUS)
        };
        let mut candidates = std::iter::once(on_stop).chain([2.4, 4.2, 6.0].into_iter().flat_map(ring));
        let at = candidates.find(is_free).unwrap_or(on_stop);
        placed.push(at);
        if at != on_stop {
            canvas.line("leader", [on_stop, at]);
            canvas.circle("pin", on_stop, 2.0);
        }
    }
    // The numbers come last, so that no leader line crosses one.
    for (number, (stop, at)) in (1..).zip(stops.iter().zip(placed)) {
        canvas.marker(stop.kind, at, &number.to_string());
    }
}
