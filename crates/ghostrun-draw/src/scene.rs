//! A level in the form that the viewer takes: plain polygons, and each guard's routine as legs of steady motion, so
//! that the viewer needs to know no rule. Each struct here mirrors an interface in `viewer/types.d.ts`.
//!
//! Times are in seconds, lengths are in the level's units, and angles are in radians, anticlockwise from the x axis.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Polygon, Rect, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, Sensor, World};
use ghostrun_world::patrol::{Leg, Timeline};
use ghostrun_world::senses::Sense;
use ghostrun_world::{Level, Point};
use serde::Serialize;

use crate::props::{Figure, Prop, drawn_radius, guard_badge, props, sense_opacity, sense_style};

/// The greatest number of legs that are listed for all the guards whose facing never repeats, together.
const MAX_DRIFTING_LEGS: usize = 40_000;
/// Shapes are cut off this many diagonals outside the bounds, because a wall may overhang by more than a browser can
/// draw.
const MAX_OVERHANG: f64 = 20.0;

/// A level reduced to shapes and routines, for the viewer to draw and play. Serialize it as JSON.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    bounds: [f64; 4],
    start: Point,
    goal: Point,
    goal_radius: f64,
    leaves_bodies: bool,
    /// How long the viewer plays when no route is chosen.
    duration: f64,
    walls: Vec<Vec<Point>>,
    fences: Vec<Vec<Point>>,
    cover: Vec<Vec<Point>>,
    hiding_spots: Vec<Vec<Point>>,
    guards: Vec<SceneGuard>,
    props: Vec<SceneProp>,
    /// Whether some routine never repeats, and so is listed only up to `duration`.
    #[serde(skip)]
    has_drifting_routines: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct SceneGuard {
    id: String,
    /// The key of the fact that this guard is down.
    down_by: String,
    /// The text beside the guard.
    badge: String,
    invulnerable: bool,
    senses: Vec<SceneSense>,
    /// The guard's own routine. A story adds the routines that he changes to.
    routines: [Routine; 1],
}

/// An area around a guard in which he senses the player.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct SceneSense {
    class: &'static str,
    label: &'static str,
    /// The angle from the guard's heading to the middle of the area.
    aim: f64,
    /// The offset from the guard to the point about which the area turns.
    pivot: Point,
    opacity: f64,
    half_angle: f64,
    range: f64,
    /// For a triangular cone, the distance from the pivot to its base.
    depth: Option<f64>,
    /// For a cone that is a polygon, its corners, with the pivot at the origin and the x axis along `aim`.
    polygon: Option<Vec<Point>>,
}

/// A [`Prop`], as the viewer takes it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct SceneProp {
    class: &'static str,
    label: &'static str,
    glyph: Option<&'static str>,
    shape: PropShape,
    points: Vec<Point>,
    name: Option<String>,
    /// The key of the fact that the prop is open, off or used up.
    spent_by: Option<String>,
    /// For a laser, the routine that says when its beam is on.
    routine: Option<Routine>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum PropShape {
    Area,
    Line,
    Spot,
}

/// The motion of a guard or a laser: a prefix that runs once, and then a cycle that repeats.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Routine {
    /// The time from which this routine replaces the one before.
    from: f64,
    /// The legs of the prefix, and then those of the first lap.
    legs: Vec<FlatLeg>,
    cycle_start: f64,
    /// The time of one lap, or 0 if the guard stands still after the last leg.
    period: f64,
}

/// A leg as its start and end times, its start and end points, its heading at the start, its turn, and 1 if the sensor
/// is a laser that is off.
type FlatLeg = [f64; 9];

impl Scene {
    /// The scene of `level`, which plays for `duration` seconds. With `None`, it plays for a lap of every guard, and
    /// for at least as long as it takes to cross the level.
    pub fn new(level: &Level, duration: Option<f64>) -> Self {
        let world = World::of(level);
        let terrain = world.terrain();
        let crossing_time = world.bounds().size().length() / world.player().speed;
        let duration = duration.unwrap_or_else(|| world.sensors().first_laps_end().max(crossing_time));
        let outlines =
            |polygons: &[Polygon]| polygons.iter().map(|shape| outline(world, shape.corners())).collect();
        let Rect { min, max } = world.bounds();
        Self {
            bounds: [min.x, min.y, max.x, max.y],
            start: world.start().into(),
            goal: world.goal().at.into(),
            goal_radius: drawn_radius(world, &world.goal()),
            leaves_bodies: world.rules().leaves_bodies(),
            duration,
            walls: outlines(terrain.walls().polygons()),
            fences: outlines(terrain.listed_fences()),
            cover: outlines(terrain.cover().polygons()),
            hiding_spots: outlines(terrain.hiding_spots().polygons()),
            guards: world
                .sensors()
                .guard_ids()
                .map(|guard| SceneGuard::new(world, guard, duration))
                .collect(),
            props: props(level).into_iter().map(|prop| SceneProp::new(world, prop, duration)).collect(),
            has_drifting_routines: world.sensors().iter().any(|sensor| sensor.timeline.drifts()),
        }
    }

    /// Whether the scene has every guard's motion up to `time`, in seconds. A guard whose facing never repeats is
    /// listed only for the scene's duration, so a longer route needs a longer scene.
    pub fn covers(&self, time: f64) -> bool {
        !self.has_drifting_routines || time <= self.duration
    }
}

/// `corners`, with any that lie very far outside the level brought nearer.
fn outline(world: &World, corners: &[Vec2]) -> Vec<Point> {
    let drawable = world.bounds().grown(MAX_OVERHANG * world.bounds().size().length());
    corners.iter().map(|&corner| drawable.nearest(corner).into()).collect()
}

impl SceneGuard {
    fn new(world: &World, guard: SensorId, duration: f64) -> Self {
        let sensor = world.sensor(guard);
        Self {
            id: world.sensors().name(guard).into(),
            down_by: Fact::Down(guard).to_string(),
            badge: guard_badge(world, guard),
            invulnerable: sensor.traits.is_invulnerable,
            senses: sensor.senses().filter_map(|sense| SceneSense::new(sensor, sense)).collect(),
            routines: [Routine::new(world, &sensor.timeline, 0.0, duration)],
        }
    }
}

impl SceneSense {
    /// `None` for a kind of sense that is not drawn.
    fn new(sensor: &Sensor, sense @ Sense { kind, cone, aim, .. }: &Sense) -> Option<Self> {
        let style = sense_style(*kind)?;
        Some(Self {
            class: style.class,
            label: style.label,
            aim: *aim,
            pivot: cone.pivot.into(),
            opacity: sense_opacity(sensor, sense),
            half_angle: cone.half_angle,
            range: cone.range,
            depth: cone.depth,
            polygon: cone
                .polygon
                .as_ref()
                .map(|polygon| polygon.corners().iter().map(Vec2::to_array).collect()),
        })
    }
}

impl SceneProp {
    fn new(world: &World, Prop { style, figure, name, spent_by }: Prop<'_>, duration: f64) -> Self {
        let (shape, points) = match figure {
            Figure::Area(corners) => (PropShape::Area, outline(world, &corners)),
            Figure::Line(line) => (PropShape::Line, outline(world, &[line.from, line.to])),
            Figure::Spot(at) | Figure::Caption(at) => (PropShape::Spot, outline(world, &[at])),
        };
        let laser = spent_by.and_then(Fact::down).map(|laser| world.sensor(laser));
        Self {
            class: style.class,
            label: style.label,
            glyph: style.glyph,
            shape,
            points,
            name: name.map(String::from),
            spent_by: spent_by.map(|fact| fact.to_string()),
            routine: laser.map(|laser| Routine::new(world, &laser.timeline, 0.0, duration)),
        }
    }
}

impl Routine {
    /// The routine that follows `timeline` from the time `from` on. If the guard's facing never repeats, his legs are
    /// listed one by one up to the time `until`, and after that he is drawn standing.
    pub fn new(world: &World, timeline: &Timeline, from: f64, until: f64) -> Self {
        let cycle_start = timeline.prefix_end();
        let mut legs = Vec::new();
        if !timeline.drifts() {
            legs.extend(timeline.prefix().iter().map(flatten));
            legs.extend(timeline.cycle().iter().map(|leg| flatten(&leg.later_by(cycle_start))));
            return Self { from, legs, cycle_start, period: timeline.period() };
        }
        let drifting_count = world.sensors().iter().filter(|sensor| sensor.timeline.drifts()).count();
        let max_legs = MAX_DRIFTING_LEGS / drifting_count.max(1);
        let add_leg = |leg: &Leg| {
            legs.push(flatten(leg));
            if legs.len() < max_legs { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        // If there are too many legs to follow, those that were listed are still shown.
        let _ = timeline.visit_legs(Span::new(from, until.max(from)), add_leg);
        Self { from, legs, cycle_start, period: 0.0 }
    }
}

fn flatten(leg: &Leg) -> FlatLeg {
    let Leg { time, path, heading, turn, .. } = *leg;
    [time.from, time.to, path.from.x, path.from.y, path.to.x, path.to.y, heading, turn, leg.is_blind().into()]
}
