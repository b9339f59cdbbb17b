//! A plan on the map: how the player goes, what he throws and shoots, and where that sends the guards.

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::verify::{ReplaySegment, replay};

use crate::canvas::Canvas;
use crate::map::{View, patrol};

/// The lines that show a plan, each with its class.
pub fn lines(world: &World, plan: &Plan) -> Vec<(&'static str, Vec<Vec2>)> {
    let ((stretches, end), mut lines) = (replay(world, &plan.steps), Vec::<(&str, Vec<Vec2>)>::new());
    for ReplaySegment { track, is_crouched, world_state, .. } in
        stretches.iter().filter(|it| !it.track.path.is_point())
    {
        let class = if world_state.player.carrying.is_some() {
            "carry"
        } else if *is_crouched {
            "creep"
        } else {
            "route"
        };
        match lines.last_mut() {
            Some((last, points)) if *last == class && points.last() == Some(&track.path.from) => {
                points.push(track.path.to)
            }
            _ => lines.push((class, vec![track.path.from, track.path.to])),
        }
    }
    for way in stretches.chunk_by(|a, b| a.step == b.step) {
        let (step, world_state) = (&plan.steps[way[0].step], &way[way.len() - 1].world_state);
        let target = match step
            .action
            .as_ref()
            .and_then(|action| ResolvedAction::of(world, action, step.at.into()).ok())
        {
            Some(ResolvedAction::Throw { to, .. }) => Some(to),
            Some(ResolvedAction::Shoot { guard, .. }) => {
                world_state.sensor(world, guard).timeline.pose(step.t).ok().map(|it| it.0)
            }
            _ => None,
        };
        lines.extend(target.map(|target| ("flight", vec![step.at.into(), target])));
    }
    lines.extend(lured_walks(world, &end).map(|walk| ("lured", vec![walk.from, walk.to])));
    lines
}

/// The walks that lured guards make, other than along their own patrols.
fn lured_walks<'a>(world: &'a World, end: &'a WorldState) -> impl Iterator<Item = Segment> + 'a {
    end.sight.iter().flat_map(|sight| sight.lured_guards()).flat_map(move |guard| {
        let is_on_patrol = |walk: &Segment| {
            let holds = |path: Segment| {
                [walk.from, walk.to]
                    .iter()
                    .all(|&end| path.distance_squared(end).sqrt() <= world.terrain().face_depth())
            };
            world.sensor(guard).timeline.all_legs().take(1_000).any(|leg| holds(leg.path))
        };
        let walks = end.sensor(world, guard).timeline.all_legs().map(|leg| leg.path).collect::<Vec<_>>();
        walks.into_iter().filter(|walk| !walk.is_point() && !is_on_patrol(walk)).collect::<Vec<_>>()
    })
}

pub fn draw(canvas: &mut Canvas, view: &View, world: &World, plan: &Plan) {
    let (lured, lines): (Vec<_>, Vec<_>) = lines(world, plan).into_iter().partition(|it| it.0 == "lured");
    patrol(canvas, view, "lured", lured.iter().map(|(_, ends)| (ends[0], ends[1])));
    for is_casing in [true, false] {
        for (class, points) in lines.iter().filter(|(class, _)| !is_casing || *class != "flight") {
            canvas.line(
                if is_casing { "casing" } else { class },
                points.iter().map(|&point| view.pixel(point)),
            );
        }
    }
    for (_, flight) in lines.iter().filter(|(class, _)| *class == "flight") {
        canvas.cross("leader", view.pixel(flight[1]), 4.0);
    }
}
