//! A level as the viewer takes it: plain polygons, and each guard's routine as legs of steady motion, so that
//! the viewer needs to know no rule. `viewer/types.d.ts` describes it.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Polygon, Rect, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::patrol::{Leg, Timeline};
use ghostrun_world::senses::Sense;
use ghostrun_world::state::WorldState;
use ghostrun_world::verify::replay;
use ghostrun_world::{Level, Plan};
use serde_json::{Map, Value, json};

use crate::itinerary::{StopKind, stops};
use crate::map::radius_shown;
use crate::props::{Figure, Prop, badge, props, style_of};
use crate::route::lines;

/// The most legs that are listed for guards whose facing never repeats, all together.
const MOST_DRIFTING_LEGS: usize = 40_000;

/// How long to play with no route to follow: a lap of every guard.
pub fn idle_time(world: &World) -> f64 {
    world.sensors().first_laps_end().max(world.bounds().size().length() / world.player().speed)
}

/// A guard whose facing never repeats is followed `until` then.
pub fn scene(level: &Level, until: f64) -> Value {
    let world = World::of(level);
    // A wall may overhang by more than a browser can draw.
    let stage = world.bounds().grown(20.0 * world.bounds().size().length());
    let outline =
        |corners: &[Vec2]| -> Vec<_> { corners.iter().map(|&it| stage.nearest(it).to_array()).collect() };
    let shapes =
        |polygons: &[Polygon]| -> Vec<_> { polygons.iter().map(|shape| outline(shape.corners())).collect() };
    let sense = |Sense { kind, cone, aim, .. }: &Sense| {
        let polygon = cone.polygon.as_ref().map(|it| Vec::from_iter(it.corners().iter().map(Vec2::to_array)));
        let (class, label) = style_of(*kind)?;
        Some(
            json!({"class": class, "label": label, "aim": aim, "halfAngle": cone.half_angle, "range": cone.range, "depth": cone.depth, "polygon": polygon}),
        )
    };
    let guard = |index: SensorId| {
        let sensor = world.sensor(index);
        json!({
            "id": world.sensors().name(index), "downBy": Fact::Down(index).to_string(), "badge": badge(world, index, 16), "invulnerable": sensor.traits.is_invulnerable,
            "senses": Vec::from_iter(sensor.senses().filter_map(sense)), "routines": [routine(world, &sensor.timeline, 0.0, until)],
        })
    };
    let prop = |Prop { kind, figure, name, spent_by }: Prop<'_>| {
        let (shape, points) = match figure {
            Figure::Area(corners) => ("area", outline(&corners)),
            Figure::Line(line) => ("line", outline(&[line.from, line.to])),
            Figure::Spot(at) | Figure::Caption(at) => ("spot", outline(&[at])),
        };
        let timeline = spent_by
            .and_then(|fact| Some(world.sensor(fact.down()?)))
            .map(|laser| routine(world, &laser.timeline, 0.0, until));
        json!({
            "class": kind.class, "label": kind.label, "glyph": kind.glyph, "shape": shape, "points": points, "name": name,
            "spentBy": spent_by.map(|fact| fact.to_string()), "routine": timeline,
        })
    };
    let Rect { min, max } = world.bounds();
    json!({
        "bounds": [min.x, min.y, max.x, max.y], "start": world.start().to_array(), "goal": world.goal().at.to_array(),
        "goalRadius": radius_shown(world, &world.goal()), "leavesBodies": world.rules().leaves_bodies(), "duration": until,
        "walls": shapes(world.terrain().walls().polygons()), "fences": shapes(world.terrain().listed_fences()),
        "cover": shapes(world.terrain().cover().polygons()), "hidingSpots": shapes(world.terrain().hiding_spots().polygons()),
        "guards": Vec::from_iter(world.sensors().guard_ids().map(guard)), "props": Vec::from_iter(props(level).into_iter().map(prop)),
    })
}

/// What `plan` does to the scene: when each fact comes to hold, the routines that guards change to, its lines, and
/// its stops other than waits.
pub fn story(level: &Level, plan: &Plan) -> Value {
    let world = World::of(level);
    let ((stretches, end), start) = (replay(world, &plan.steps), WorldState::new(0.0));
    let (mut facts, mut routines, mut before) = (Map::new(), Vec::new(), &start);
    let mut time = 0.0;
    for (world_state, next) in
        stretches.iter().map(|it| (&it.world_state, it.track.time.to)).chain([(&end, 0.0)])
    {
        facts.extend(
            world_state
                .facts
                .iter()
                .filter(|&fact| !before.facts.contains(fact))
                .map(|fact| (fact.to_string(), json!(time))),
        );
        let version =
            |world_state: &WorldState, guard| world_state.sight.as_ref().map_or(0, |it| it.version(guard));
        for guard in world_state
            .sight
            .iter()
            .flat_map(|it| it.lured_guards())
            .filter(|&it| version(world_state, it) != version(before, it))
        {
            routines.push(json!([
                guard,
                routine(world, &world_state.sensor(world, guard).timeline, time, plan.duration())
            ]));
        }
        (before, time) = (world_state, next);
    }
    let lines = lines(world, plan).into_iter().map(|(class, points)| json!({"class": class, "points": Vec::from_iter(points.iter().map(Vec2::to_array))}));
    let marks = stops(level, plan).into_iter().filter_map(|stop| {
        let kind = match stop.kind {
            StopKind::End | StopKind::Wait => return None,
            StopKind::Use => "use",
            StopKind::Drop => "drop",
            StopKind::Fight => "fight",
            StopKind::Takedown => "takedown",
        };
        Some(json!({"kind": kind, "t": stop.t, "at": stop.at, "label": stop.what[..1].to_uppercase() + &stop.what[1..]}))
    });
    json!({"facts": facts, "routines": routines, "lines": Vec::from_iter(lines), "marks": Vec::from_iter(marks)})
}

/// `timeline`, which holds `from` then on.
fn routine(world: &World, timeline: &Timeline, from: f64, until: f64) -> Value {
    let mut legs = Vec::new();
    if timeline.drifts() {
        let most =
            MOST_DRIFTING_LEGS / world.sensors().iter().filter(|it| it.timeline.drifts()).count().max(1);
        let follow = |leg: &Leg| {
            legs.push(leg_of(leg));
            if legs.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        // Past what can be followed he is drawn standing.
        let _ = timeline.visit_legs(Span::new(from, until.max(from)), follow);
    } else {
        legs.extend(timeline.prefix().iter().map(leg_of));
        legs.extend(timeline.cycle().iter().map(|leg| leg_of(&leg.later_by(timeline.prefix_end()))));
    }
    json!({"from": from, "legs": legs, "cycleStart": timeline.prefix_end(), "period": if timeline.drifts() { 0.0 } else { timeline.period() }})
}

fn leg_of(leg: &Leg) -> [f64; 9] {
    let Leg { time, path, heading, turn, .. } = *leg;
    [time.from, time.to, path.from.x, path.from.y, path.to.x, path.to.y, heading, turn, leg.is_blind().into()]
}
