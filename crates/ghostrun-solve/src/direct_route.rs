//! What a player tries first: the short way round the walls at full speed, at once or after a wait.
//!
//! It builds no roadmap, so it answers an easy level in less time than building one would take.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use ghostrun_world::PlanStep;
use ghostrun_world::geometry::{Polygon, Segment, Span, Vec2, quick_direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::visibility::Track;

use crate::effort::Effort;
use crate::roadmap::{Outlines, berth};
use crate::timing::later_by;

/// A level with more edges has no short way worth looking for.
const MOST_EDGES: usize = 400;
const MOST_LINES_TRIED: usize = 64;
/// The sides of the polygon that stands for a guard's range.
const SIDES: u32 = 12;
/// The waits to try, as shares of the time that the way takes.
const WAITS: [f64; 6] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5];

/// The steps have yet to pass the exact check.
pub fn beeline(world: &World, slack: f64, effort: &mut Effort<'_>) -> Option<Vec<PlanStep>> {
    if world.terrain().solid().edge_count() > MOST_EDGES || world.sensors().required_down().next().is_some() {
        return None;
    }
    effort.visibility.set_slack(slack);
    let (guard, time) = match timed(world, &short_way(world, slack, None, effort)?, effort) {
        Ok(steps) => return Some(steps),
        Err(sighting) => sighting?,
    };
    // Again, keeping out of his range, or failing that out of the box that he sees in that part of his routine.
    let (sensor, instant) = (world.sensor(guard), Span::new(time, time));
    let leg = sensor.timeline.visit_legs(instant, |leg| ControlFlow::Break(*leg)).ok()??;
    let (eye, step) = (leg.path.at(leg.fractions(instant).from), TAU / f64::from(SIDES));
    let radius = sensor.range / quick_direction(step / 2.0).x + slack;
    let range = (0..SIDES).map(|side| eye + quick_direction(step * f64::from(side)) * radius);
    [range.collect(), leg.view.corners().into()].into_iter().find_map(|corners| {
        timed(world, &short_way(world, slack, Some(&Polygon::new(corners)), effort)?, effort).ok()
    })
}

/// The steps along `way` after the least wait that works, or else who sees it with no wait, and when.
fn timed(
    world: &World,
    way: &[Vec2],
    effort: &mut Effort<'_>,
) -> Result<Vec<PlanStep>, Option<(SensorId, f64)>> {
    let runs = || way.windows(2).map(|ends| Segment::new(ends[0], ends[1]));
    let duration = runs().map(Segment::length).sum::<f64>() / world.player().speed;
    let (mut tracks, mut first) = (Vec::with_capacity(way.len()), None);
    for wait in WAITS.map(|share| share * duration) {
        tracks.clear();
        tracks.extend((wait > 0.0).then(|| Track::still(world.start(), Span::new(0.0, wait))));
        runs().fold(wait, |departure, path| {
            let time = Span::new(departure, later_by(departure, path.length() / world.player().speed));
            tracks.push(Track { path, time });
            time.to
        });
        let mut sightings =
            tracks.iter().map(|&track| (track, effort.visibility.any_to_see(track, |_| true)));
        let Some((track, sighting)) = sightings.find(|(_, sighting)| *sighting != Ok(None)) else {
            let arrivals = tracks.iter().map(|track| PlanStep::new(track.time.to, track.path.to.into()));
            return Ok([PlanStep::new(0.0, world.start().into())].into_iter().chain(arrivals).collect());
        };
        let Ok(Some((guard, seen))) = sighting else { break };
        first.get_or_insert((guard, seen.from));
        if track.path.is_point() || world.sensor(guard).timeline.fixed_pose().is_some() {
            break;
        }
    }
    Err(first)
}

/// A line that may be on the way.
#[derive(Clone, Copy)]
struct Line {
    /// An index of the lines that were clear.
    after: usize,
    to: Vec2,
    gone: f64,
    estimate: f64,
}

/// A best-first search that looks at an obstacle's corners only once a line has met it.
fn short_way(
    world: &World,
    slack: f64,
    shunned: Option<&Polygon>,
    effort: &mut Effort<'_>,
) -> Option<Vec<Vec2>> {
    let (start, goal, radius) = (world.start(), world.goal().at, world.goal().radius);
    let mut clear = vec![Line { after: 0, to: start, gone: 0.0, estimate: 0.0 }];
    let line = |clear: &[Line], after: usize, to: Vec2| {
        let gone = clear[after].gone + clear[after].to.distance(to);
        Line { after, to, gone, estimate: gone + 1.2 * to.distance(goal) }
    };
    let to_goal = |clear: &[Line], after: usize| {
        let rim = Segment::new(goal, clear[after].to).along(radius);
        line(clear, after, if radius == 0.0 || world.is_at_goal(rim) { rim } else { goal })
    };
    let (mut open, mut met, mut outlines) = (Vec::with_capacity(64), Vec::new(), Outlines::default());
    open.push(to_goal(&clear, 0));
    for _ in 0..MOST_LINES_TRIED {
        effort.spend(2);
        let best = (0..open.len()).min_by(|&a, &b| open[a].estimate.total_cmp(&open[b].estimate))?;
        let next = open.swap_remove(best);
        match obstacle_on(world, shunned, Segment::new(clear[next.after].to, next.to)) {
            Some(obstacle) if met.contains(&(next.after, std::ptr::from_ref(obstacle))) => {}
            Some(obstacle) => {
                met.push((next.after, std::ptr::from_ref(obstacle)));
                outlines.corners.clear();
                outlines.add(world, obstacle, slack);
                let new = outlines.corners.iter().filter(|&&corner| clear.iter().all(|it| it.to != corner));
                open.extend(new.map(|&corner| line(&clear, next.after, corner)));
            }
            None if world.is_at_goal(next.to) => {
                let back = std::iter::successors(Some(next), |it| (it.after > 0).then(|| clear[it.after]));
                let mut way: Vec<_> = back.map(|it| it.to).chain([start]).collect();
                way.reverse();
                way.dedup();
                return Some(way);
            }
            None => {
                open.retain(|other| other.to != next.to);
                clear.push(next);
                open.push(to_goal(&clear, clear.len() - 1));
            }
        }
    }
    None
}

fn obstacle_on<'a>(world: &'a World, shunned: Option<&'a Polygon>, path: Segment) -> Option<&'a Polygon> {
    let (gap, extent) = (berth(world), path.extent().grown(berth(world)));
    let mut nearby = shunned
        .into_iter()
        .chain(world.terrain().walls().near(extent))
        .chain(world.terrain().fences().near(extent));
    nearby.find(|obstacle| obstacle.edges().any(|edge| path.comes_within(edge, gap)))
}
