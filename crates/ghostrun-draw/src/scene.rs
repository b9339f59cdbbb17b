//! A level as the viewer takes it: plain polygons, and each guard's routine as legs of steady motion, so that
//! the viewer needs to know no rule. `viewer/types.d.ts` describes it.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Rect, Span};
use ghostrun_world::level::{Region, World};
use ghostrun_world::patrol::Leg;
use serde_json::{Value, json};

/// The most legs that are listed for guards whose facing never repeats, all together.
const MOST_DRIFTING_LEGS: usize = 40_000;

/// A guard whose facing never repeats is followed `until` then.
pub fn scene(world: &World, until: f64) -> Value {
    // A wall may overhang by more than a browser can draw.
    let stage = world.bounds.grown(20.0 * world.bounds.size().length());
    let shapes = |region: &Region| -> Vec<Vec<_>> {
        region
            .polygons()
            .iter()
            .map(|shape| shape.corners().iter().map(|&it| stage.nearest(it).to_array()).collect())
            .collect()
    };
    let drifters = world.guards.iter().filter(|it| it.timeline.drifts()).count();
    let guard = |index: usize| {
        let (def, watcher) = (&world.def.guards[index], &world.guards[index]);
        let (timeline, mut legs) = (&watcher.timeline, Vec::new());
        let mut period = timeline.period();
        if timeline.drifts() {
            let follow = |leg: &Leg| {
                legs.push(leg_of(leg, 0.0));
                if legs.len() * drifters < MOST_DRIFTING_LEGS {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            // Past what can be followed he is drawn standing.
            let _ = timeline.visit_legs(Span::new(0.0, until), follow);
            period = 0.0;
        } else {
            legs.extend(timeline.opening().iter().map(|leg| leg_of(leg, 0.0)));
            legs.extend(timeline.cycle().iter().map(|leg| leg_of(leg, timeline.opening_end())));
        }
        json!({
            "id": def.id, "invulnerable": def.invulnerable, "halfAngle": watcher.cone.half_angle, "range": def.range,
            "depth": watcher.cone.depth, "legs": legs, "cycleStart": timeline.opening_end(), "period": period,
        })
    };
    let Rect { min, max } = world.bounds;
    json!({
        "bounds": [min.x, min.y, max.x, max.y], "start": world.def.player.start, "goal": world.def.goal.at,
        "goalRadius": world.def.goal.radius, "leavesBodies": world.leaves_bodies(), "duration": until,
        "walls": shapes(&world.walls), "fences": shapes(&world.fences), "cover": shapes(&world.cover),
        "hidingSpots": shapes(&world.hiding_spots), "guards": Vec::from_iter((0..world.guards.len()).map(guard)),
    })
}

fn leg_of(leg: &Leg, offset: f64) -> [f64; 8] {
    let (time, path) = (leg.time.shifted(offset), leg.path);
    [time.from, time.to, path.from.x, path.from.y, path.to.x, path.to.y, leg.heading, leg.turn]
}
