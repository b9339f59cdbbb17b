//! The first thing that a player would try: a short path round the walls at full speed, at once or after a wait.
//!
//! This builds no roadmap, so it answers an easy level in less time than building one would take.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use ghostrun_world::PlanStep;
use ghostrun_world::geometry::{Polygon, Segment, Span, Vec2, quick_direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::visibility::Track;

use crate::effort::Effort;
use crate::roadmap::{Outlines, wall_gap};
use crate::timing::later_by;
use crate::tuning;

/// Returns the steps of a route that keeps `slack` from cones, if one is found. The steps are not yet verified.
pub fn direct_route(world: &World, slack: f64, effort: &mut Effort<'_>) -> Option<Vec<PlanStep>> {
    if world.terrain().solid().edge_count() > tuning::DIRECT_MAX_OBSTACLE_EDGES
        || world.sensors().required_down().next().is_some()
    {
        return None;
    }
    effort.visibility.set_slack(slack);
    let (guard, time) = match time_route(world, &short_path(world, slack, None, effort)?, effort) {
        Ok(steps) => return Some(steps),
        Err(sighting) => sighting?,
    };
    // Try again with a path round the guard who saw the player. First avoid his whole range. If that fails, avoid
    // only the box around what he sees during that leg of his routine.
    let sensor = world.sensor(guard);
    let instant = Span::new(time, time);
    let leg = sensor.timeline.visit_legs(instant, |leg| ControlFlow::Break(*leg)).ok()??;
    let eye = leg.path.at(leg.fractions(instant).from);
    let step = TAU / f64::from(tuning::DIRECT_RANGE_SIDES);
    let radius = sensor.range / quick_direction(step / 2.0).x + slack;
    let range =
        (0..tuning::DIRECT_RANGE_SIDES).map(|side| eye + quick_direction(step * f64::from(side)) * radius);
    [range.collect(), leg.view.corners().into()].into_iter().find_map(|corners| {
        time_route(world, &short_path(world, slack, Some(&Polygon::new(corners)), effort)?, effort).ok()
    })
}

/// The steps along `route`, after the shortest wait at the start that keeps the player unseen.
///
/// If no wait works, the error is the guard who sees the player when he does not wait, and the time of that. It is
/// `None` if the visibility query ran out of work.
fn time_route(
    world: &World,
    route: &[Vec2],
    effort: &mut Effort<'_>,
) -> Result<Vec<PlanStep>, Option<(SensorId, f64)>> {
    let segments = || route.windows(2).map(|ends| Segment::new(ends[0], ends[1]));
    let duration = segments().map(Segment::length).sum::<f64>() / world.player().speed;
    let mut tracks = Vec::with_capacity(route.len());
    let mut first_sighting = None;
    for wait in tuning::DIRECT_WAITS.map(|share| share * duration) {
        tracks.clear();
        tracks.extend((wait > 0.0).then(|| Track::still(world.start(), Span::new(0.0, wait))));
        let mut departure = wait;
        for path in segments() {
            let time = Span::new(departure, later_by(departure, path.length() / world.player().speed));
            tracks.push(Track { path, time });
            departure = time.to;
        }
        let mut sightings =
            tracks.iter().map(|&track| (track, effort.visibility.any_to_see(track, |_| true)));
        let Some((track, sighting)) = sightings.find(|(_, sighting)| *sighting != Ok(None)) else {
            let arrivals = tracks.iter().map(|track| PlanStep::new(track.time.to, track.path.to.into()));
            return Ok([PlanStep::new(0.0, world.start().into())].into_iter().chain(arrivals).collect());
        };
        let Ok(Some((guard, seen))) = sighting else { break };
        first_sighting.get_or_insert((guard, seen.from));
        // A longer wait cannot help if the wait itself is seen, or if the guard never moves.
        if track.path.is_point() || world.sensor(guard).timeline.fixed_pose().is_some() {
            break;
        }
    }
    Err(first_sighting)
}

/// A straight line that may be part of the path. It is not tested against obstacles until it is the best candidate.
#[derive(Clone, Copy)]
struct Candidate {
    /// The line that this one continues, as an index into the closed list.
    parent: usize,
    to: Vec2,
    /// The length of the path from the start to `to`.
    cost: f64,
    /// `cost` plus the weighted straight distance to the goal.
    estimate: f64,
}

/// The corners of a short path from the start to the goal, with the polygon `avoided` as one more obstacle.
///
/// This is weighted A\* on a visibility graph that is built lazily. It aims straight at the goal, and adds an
/// obstacle's corners only once a line has hit that obstacle.
fn short_path(
    world: &World,
    slack: f64,
    avoided: Option<&Polygon>,
    effort: &mut Effort<'_>,
) -> Option<Vec<Vec2>> {
    let start = world.start();
    let goal = world.goal().at;
    let radius = world.goal().radius;
    let mut closed = vec![Candidate { parent: 0, to: start, cost: 0.0, estimate: 0.0 }];
    let candidate = |closed: &[Candidate], parent: usize, to: Vec2| {
        let cost = closed[parent].cost + closed[parent].to.distance(to);
        Candidate { parent, to, cost, estimate: cost + tuning::DIRECT_HEURISTIC_WEIGHT * to.distance(goal) }
    };
    let to_goal = |closed: &[Candidate], parent: usize| {
        let rim = Segment::new(goal, closed[parent].to).along(radius);
        candidate(closed, parent, if radius == 0.0 || world.is_at_goal(rim) { rim } else { goal })
    };
    let mut open = Vec::with_capacity(64);
    let mut expanded_obstacles = Vec::new();
    let mut outlines = Outlines::default();
    open.push(to_goal(&closed, 0));
    for _ in 0..tuning::DIRECT_MAX_LINES {
        effort.spend(2);
        let best = (0..open.len()).min_by(|&a, &b| open[a].estimate.total_cmp(&open[b].estimate))?;
        let next = open.swap_remove(best);
        match obstacle_on(world, avoided, Segment::new(closed[next.parent].to, next.to)) {
            Some(obstacle) if expanded_obstacles.contains(&(next.parent, std::ptr::from_ref(obstacle))) => {}
            // The line is blocked, so try the obstacle's corners from the same place.
            Some(obstacle) => {
                expanded_obstacles.push((next.parent, std::ptr::from_ref(obstacle)));
                outlines.corners.clear();
                outlines.add(world, obstacle, slack);
                let new =
                    outlines.corners.iter().filter(|&&corner| closed.iter().all(|line| line.to != corner));
                open.extend(new.map(|&corner| candidate(&closed, next.parent, corner)));
            }
            None if world.is_at_goal(next.to) => {
                let back =
                    std::iter::successors(Some(next), |line| (line.parent > 0).then(|| closed[line.parent]));
                let mut route: Vec<_> = back.map(|line| line.to).chain([start]).collect();
                route.reverse();
                route.dedup();
                return Some(route);
            }
            None => {
                open.retain(|other| other.to != next.to);
                closed.push(next);
                open.push(to_goal(&closed, closed.len() - 1));
            }
        }
    }
    None
}

/// An obstacle that the player would touch on `path`, if there is one.
fn obstacle_on<'a>(world: &'a World, avoided: Option<&'a Polygon>, path: Segment) -> Option<&'a Polygon> {
    let gap = wall_gap(world);
    let extent = path.extent().grown(wall_gap(world));
    let mut nearby = avoided
        .into_iter()
        .chain(world.terrain().walls().near(extent))
        .chain(world.terrain().fences().near(extent));
    nearby.find(|obstacle| obstacle.edges().any(|edge| path.comes_within(edge, gap)))
}
