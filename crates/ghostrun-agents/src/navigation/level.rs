//! The player's shortest way through a level, as if it had no guards and every door were open.
//!
//! A strict mesh gives ways that are surely valid, and a generous one a length that none can be under.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Convex, Rect, Segment, Span, Vec2, direction};
use ghostrun_world::model::World;
use ghostrun_world::terrain::Target;
use ghostrun_world::visibility::Plot;
use ghostrun_world::{Level, Point};

use super::space::Space;
use super::{NavMesh, SIDES, Way};

/// Rounder corners are tried only where a gap between them is too close to call.
const SIDES_TRIED: [u32; 3] = [SIDES, 8 * SIDES, 64 * SIDES];
/// Corners of the rounded outlines, past which no rounder ones are tried.
const MOST_CORNERS: usize = 2_000_000;
/// The share of a length that the rounding of corners can account for.
const ROUNDING: f64 = 0.01;
/// Places on a target's rim that are tried when something is between it and the nearest place.
const PLACES_AROUND: u32 = 64;
/// The steps of the search along the edge of a shadow, each of which leaves two thirds of it.
const SHADOW_STEPS: u32 = 40;
/// No more corners than this have the edges of their shadows searched.
const MOST_SHADOWS: usize = 64;

/// Whether the goal can be walked to.
pub enum Passability {
    /// It can.
    Open {
        /// The stretches that he walks, between which he takes a passage.
        ways: Vec<Way>,
        /// The length of a much shorter way that is too close to call, if there is one.
        doubtful: Option<f64>,
    },
    /// There is certainly no way.
    Barred,
    /// It turns on a gap or a reach that is too close to call.
    Undecided,
}

/// To the nearest of the goal and the exits.
pub fn shortest_way(level: &Level) -> Passability {
    let (world, radius, mut answer) = (World::of(level), level.def().player.radius, Passability::Undecided);
    let is_worth_it = |&sides: &u32| {
        sides == SIDES
            || radius > 0.0 && world.terrain().solid().edge_count() * sides as usize / 4 <= MOST_CORNERS
    };
    for sides in SIDES_TRIED.into_iter().filter(is_worth_it) {
        let space = Space::new(world, radius, sides);
        let strict = Finder::new(level, space, true).ways();
        let least = Finder::new(level, space.generous(), false).ways().map(|it| length(&it));
        let Some(ways) = strict else {
            if least.is_none() {
                return Passability::Barred;
            }
            continue;
        };
        let doubtful = least.filter(|least| {
            length(&ways) > (1.0 + ROUNDING) * least + ROUNDING * radius + 4.0 * world.epsilon()
        });
        answer = Passability::Open { ways, doubtful };
        if doubtful.is_none() {
            break;
        }
    }
    answer
}

struct Finder<'a> {
    world: &'a World,
    mesh: NavMesh,
    is_strict: bool,
}

/// An exit, or one end of a passage, which has its `other_end`.
struct Stop {
    target: Target,
    other_end: Option<Point>,
    /// The length of the best way to it so far, the stretch that this ends with, and the index of the stretch before.
    best: Option<(f64, Way, Option<usize>)>,
}

impl<'a> Finder<'a> {
    fn new(level: &'a Level, space: Space, is_strict: bool) -> Self {
        let mut mesh = NavMesh::of(level, 0.0, space);
        mesh.doors.clear();
        Self { world: World::of(level), mesh, is_strict }
    }

    /// By Dijkstra's method over the start and the places where passages let him out.
    fn ways(mut self) -> Option<Vec<Way>> {
        let world = self.world;
        let stop = |target, other_end| Stop { target, other_end, best: None };
        let entries =
            world.devices().passages().map(|(it, [from, to], _)| stop(it.target(from), Some(to.into())));
        let mut stops: Vec<_> = world.exits().iter().map(|&exit| stop(exit, None)).chain(entries).collect();
        let (mut at, mut gone, mut stretches) =
            (world.start().to_array(), 0.0, Vec::<(Way, Option<usize>)>::new());
        loop {
            for Stop { target, best, .. } in &mut stops {
                let known = best.as_ref().map_or(f64::INFINITY, |it| it.0);
                let may_improve = gone + (target.at.distance(at.into()) - target.radius).max(0.0) < known;
                if let Some(way) =
                    may_improve.then(|| self.way(at, *target)).flatten().filter(|it| gone + it.length < known)
                {
                    *best = Some((gone + way.length, way, stretches.len().checked_sub(1)));
                }
            }
            let lengths =
                stops.iter().enumerate().filter_map(|(index, it)| Some((index, it.best.as_ref()?.0)));
            let Stop { other_end, best, .. } =
                stops.swap_remove(lengths.min_by(|a, b| a.1.total_cmp(&b.1))?.0);
            let (length, way, before) = best?;
            stretches.push((way, before));
            let Some(other_end) = other_end else {
                let back = std::iter::successors(stretches.last(), |it| stretches.get(it.1?));
                return Some(Vec::from_iter(back.map(|it| it.0.clone())).into_iter().rev().collect());
            };
            (at, gone) = (other_end, length);
        }
    }

    /// The shortest way to a place from which `target` is reached.
    fn way(&mut self, from: Point, target: Target) -> Option<Way> {
        let nearest = self.way_within(from, target.at.into(), target.radius)?;
        if self.world.terrain().can_reach(end(&nearest).into(), Target { radius: f64::MAX, ..target }) {
            return Some(nearest);
        } else if !self.is_strict && !self.may_reach(from, target) {
            return None;
        }
        // He comes into reach either across the rim or out of the shadow of a corner.
        let turns = (0..PLACES_AROUND).map(|it| TAU * f64::from(it) / f64::from(PLACES_AROUND));
        let places = turns.map(|it| target.at + direction(it) * target.radius).chain([target.at]);
        let mut ways: Vec<_> = places.filter_map(|it| self.way_into_reach(from, it, target)).collect();
        for edge in shadow_edges(self.world, target) {
            ways.extend(self.way_to_a_line(from, edge, target));
        }
        ways.into_iter().min_by(|a, b| a.length.total_cmp(&b.length)).or((!self.is_strict).then_some(nearest))
    }

    /// False only if `target` is reached from no ground that can be walked to.
    fn may_reach(&mut self, from: Point, target: Target) -> bool {
        let Ok(start) = self.mesh.spot(from) else { return true };
        let (world, mesh, centre) = (self.world, self.mesh.mesh(), Segment::point(target.at));
        let edges = Vec::from_iter(world.terrain().edges_blocking(
            target,
            Rect::around(target.at, target.radius),
            |_| true,
        ));
        mesh.triangles.iter().filter(|it| it.island == mesh.island(start)).any(|triangle| {
            let outline = Convex(triangle.at.iter().map(|&it| it - Plot::origin(world)).collect());
            Plot::new(world, &outline).may_reach(centre, target.radius, edges.iter().copied(), &mut 0)
        })
    }

    /// The way to the walkable place that is nearest to `to`, if `target` is reached from there.
    fn way_into_reach(&mut self, from: Point, to: Vec2, target: Target) -> Option<Way> {
        let place = self.mesh.nearest_reachable(from, to.into()).ok()?;
        self.world.terrain().can_reach(place.into(), target).then(|| self.way_within(from, place, 0.0))?
    }

    /// The shortest such way to a place on `line`, by ternary search.
    fn way_to_a_line(&mut self, from: Point, line: Segment, target: Target) -> Option<Way> {
        let (mut span, mut best) = (Span::WHOLE, None::<Way>);
        for _ in 0..SHADOW_STEPS {
            let ways =
                [1.0, 2.0].map(|third| self.way_into_reach(from, line.at(span.at(third / 3.0)), target));
            let [near, far] = ways.each_ref().map(|it| it.as_ref().map_or(f64::INFINITY, |it| it.length));
            span = span.part(if near <= far { Span::new(0.0, 2.0 / 3.0) } else { Span::new(1.0 / 3.0, 1.0) });
            best = best
                .into_iter()
                .chain(ways.into_iter().flatten())
                .min_by(|a, b| a.length.total_cmp(&b.length));
        }
        best
    }

    fn way_within(&mut self, from: Point, to: Point, reach: f64) -> Option<Way> {
        // A start that has room but no ground is in a pocket that the rounded corners have filled.
        let (world, slack) = (self.world, 2.0 * self.mesh.space.slack());
        self.mesh.spot(from).ok().filter(|it| it.at.distance(from.into()) <= slack)?;
        let nearest = Vec2::from(self.mesh.nearest_reachable(from, to).ok()?);
        (nearest.distance(to.into()) <= reach + slack).then_some(())?;
        let mut way = self.mesh.path_within(from, to, reach).ok().filter(|it| it.reaches_target)?;
        if self.is_strict {
            // A search lets an end through that is a hair off the mesh, where he may have no room.
            let has_room = |at: Vec2| {
                world.terrain().obstacle_near(at, world.terrain().clearance()).is_none()
                    && world.terrain().allowed_bounds().contains(at)
            };
            let ends = [end(&way).into(), nearest].into_iter();
            let end = ends
                .filter(|&it| has_room(it))
                .find(|it| it.distance(to.into()) <= reach + world.epsilon())?;
            *way.points.last_mut()? = end.into();
        }
        Some(way)
    }
}

/// For corners that `target` is reached from just beside, the line from there to its rim, which bounds their shadow.
fn shadow_edges(world: &World, target: Target) -> Vec<Segment> {
    let corners = world
        .terrain()
        .edges_blocking(target, Rect::around(target.at, target.radius), |_| true)
        .map(|it| it.from);
    let beside = corners.flat_map(|corner| {
        let aside = (corner - target.at).normalize_or_zero().perp() * 4.0 * world.epsilon();
        [corner + aside, corner - aside]
    });
    let beside = beside.filter(|at| at.distance(target.at) < target.radius);
    let to_the_rim =
        |at: Vec2| Segment::new(at, target.at + (at - target.at).normalize_or_zero() * target.radius);
    let is_open = |line: &Segment| world.terrain().can_reach(line.along(1e3 * world.epsilon()), target);
    beside.map(to_the_rim).filter(is_open).take(MOST_SHADOWS).collect()
}

fn end(way: &Way) -> Point {
    way.points[way.points.len() - 1]
}

fn length(ways: &[Way]) -> f64 {
    ways.iter().map(|it| it.length).sum()
}
