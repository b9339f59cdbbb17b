//! The player's shortest path through a level, as if it had no guards and every door were open.
//!
//! A mesh only approximates the rounded corners of the grown obstacles, so the search runs on two. The *strict* mesh
//! gives paths that are certainly valid. The *generous* mesh gives a lower bound on the length, or proves that there is
//! no path. If the two disagree, the search is repeated with rounder corners.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Convex, Rect, Segment, Span, Vec2, direction};
use ghostrun_world::model::World;
use ghostrun_world::terrain::Target;
use ghostrun_world::visibility::ConvexArea;
use ghostrun_world::{Level, Point};

use super::config_space::ConfigSpace;
use super::nav_mesh::{CIRCLE_SIDES, NavMesh};
use super::search::Way;

/// The number of sides of a circle in each attempt.
const SIDES_TRIED: [u32; 3] = [CIRCLE_SIDES, 8 * CIRCLE_SIDES, 64 * CIRCLE_SIDES];
/// An attempt is skipped if its rounded outlines would have about this many vertices or more.
const MAX_CORNERS: usize = 2_000_000;
/// The fraction by which the two meshes' lengths may differ through the rounding of corners alone.
const ROUNDING: f64 = 0.01;
/// The number of points on a target's rim that are tried when something blocks the reach from the nearest point.
const RIM_SAMPLES: u32 = 64;
/// The number of steps of the ternary search along the edge of a shadow. Each step leaves two thirds of the interval.
const SHADOW_STEPS: u32 = 40;
/// At most this many edges of shadows are searched for one target.
const MAX_SHADOWS: usize = 64;

/// The result of [`shortest_way`].
#[derive(Clone, Debug, PartialEq)]
pub enum ShortestWay {
    /// The player can walk to an exit.
    #[non_exhaustive]
    Found {
        /// The parts of the path, in order. The player takes a passage between each part and the next.
        ways: Vec<Way>,
        /// The length of a clearly shorter path that may exist, through a gap that is too close to call.
        doubtful_length: Option<f64>,
    },
    /// There is certainly no path.
    Impossible,
    /// The answer depends on a gap or a reach that is too close to call.
    Unknown,
}

/// The player's shortest path from the start to the nearest exit, with no guards and with every door open.
///
/// It allows for the player's radius and uses passages. `ghostrun path` prints this result.
pub fn shortest_way(level: &Level) -> ShortestWay {
    let world = World::of(level);
    let radius = world.player().radius;
    let mut answer = ShortestWay::Unknown;
    let is_worth_it = |&sides: &u32| {
        sides == CIRCLE_SIDES
            || radius > 0.0 && world.terrain().solid().edge_count() * sides as usize / 4 <= MAX_CORNERS
    };
    for sides in SIDES_TRIED.into_iter().filter(is_worth_it) {
        let space = ConfigSpace::new(world, radius, sides);
        let strict = Finder::new(level, space, true).ways();
        let lower_bound = Finder::new(level, space.generous(), false).ways().map(|ways| length(&ways));
        let Some(ways) = strict else {
            if lower_bound.is_none() {
                return ShortestWay::Impossible;
            }
            continue;
        };
        let doubtful_length = lower_bound.filter(|lower_bound| {
            length(&ways) > (1.0 + ROUNDING) * lower_bound + ROUNDING * radius + 4.0 * world.epsilon()
        });
        answer = ShortestWay::Found { ways, doubtful_length };
        if doubtful_length.is_none() {
            break;
        }
    }
    answer
}

/// The search on one mesh.
struct Finder<'a> {
    world: &'a World,
    mesh: NavMesh,
    /// Whether the mesh is the strict one. On the generous one, a doubtful reach counts as possible.
    is_strict: bool,
}

/// An exit or the entrance of a passage.
struct Stop {
    target: Target,
    /// Where the passage lets the player out. `None` for an exit.
    other_end: Option<Point>,
    /// The best arrival so far.
    best: Option<Arrival>,
}

/// The last part of a path to a [`Stop`].
struct Arrival {
    /// The length walked since the level's start.
    total_length: f64,
    way: Way,
    /// The index of the settled arrival that this one continues.
    parent: Option<usize>,
}

impl<'a> Finder<'a> {
    fn new(level: &'a Level, space: ConfigSpace, is_strict: bool) -> Self {
        let mesh = NavMesh::of(level, 0.0, space).without_doors();
        Self { world: World::of(level), mesh, is_strict }
    }

    /// The parts of the shortest path to any exit. This is Dijkstra's algorithm, with the stops as its nodes.
    fn ways(mut self) -> Option<Vec<Way>> {
        let world = self.world;
        let stop = |target, other_end| Stop { target, other_end, best: None };
        let entries = world
            .devices()
            .passages()
            .map(|(passage, [from, to], _)| stop(passage.target(from), Some(to.into())));
        let mut stops: Vec<_> = world.exits().iter().map(|&exit| stop(exit, None)).chain(entries).collect();
        let mut at = world.start().to_array();
        let mut walked = 0.0;
        let mut settled = Vec::<Arrival>::new();
        loop {
            for Stop { target, best, .. } in &mut stops {
                let known = best.as_ref().map_or(f64::INFINITY, |best| best.total_length);
                let may_improve = walked + (target.at.distance(at.into()) - target.radius).max(0.0) < known;
                if may_improve
                    && let Some(way) = self.path_to_target(at, *target)
                    && walked + way.length < known
                {
                    *best = Some(Arrival {
                        total_length: walked + way.length,
                        way,
                        parent: settled.len().checked_sub(1),
                    });
                }
            }
            let lengths = stops
                .iter()
                .enumerate()
                .filter_map(|(index, stop)| Some((index, stop.best.as_ref()?.total_length)));
            let (nearest, length) = lengths.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
            let Stop { other_end, best, .. } = stops.swap_remove(nearest);
            settled.push(best?);
            let Some(other_end) = other_end else {
                let back = std::iter::successors(settled.last(), |arrival| settled.get(arrival.parent?));
                let mut ways = Vec::from_iter(back.map(|arrival| arrival.way.clone()));
                ways.reverse();
                return Some(ways);
            };
            at = other_end;
            walked = length;
        }
    }

    /// The shortest path to a point from which the player can reach `target`.
    fn path_to_target(&mut self, from: Point, target: Target) -> Option<Way> {
        let nearest = self.path_within(from, target.at.into(), target.radius)?;
        if self.world.terrain().can_reach(end(&nearest).into(), Target { radius: f64::MAX, ..target }) {
            return Some(nearest);
        } else if !self.is_strict && !self.may_reach(from, target) {
            return None;
        }
        // Something blocks the reach from the nearest point. The player then comes into reach either across the
        // target's rim or out of the shadow of a corner.
        let angles = (0..RIM_SAMPLES).map(|index| TAU * f64::from(index) / f64::from(RIM_SAMPLES));
        let places = angles.map(|angle| target.at + direction(angle) * target.radius).chain([target.at]);
        let mut ways: Vec<_> = places.filter_map(|place| self.path_into_reach(from, place, target)).collect();
        for edge in shadow_edges(self.world, target) {
            ways.extend(self.path_to_line(from, edge, target));
        }
        ways.into_iter().min_by(|a, b| a.length.total_cmp(&b.length)).or((!self.is_strict).then_some(nearest))
    }

    /// False only if it is certain that the player cannot reach `target` from anywhere that he can walk to.
    fn may_reach(&mut self, from: Point, target: Target) -> bool {
        let Ok(start) = self.mesh.spot(from) else { return true };
        let world = self.world;
        let mesh = self.mesh.mesh();
        let centre = Segment::point(target.at);
        let edges = Vec::from_iter(world.terrain().edges_blocking(
            target,
            Rect::around(target.at, target.radius),
            |_| true,
        ));
        mesh.triangles.iter().filter(|triangle| triangle.island == mesh.island(start)).any(|triangle| {
            let outline =
                Convex(triangle.at.iter().map(|&vertex| vertex - ConvexArea::origin(world)).collect());
            ConvexArea::new(world, &outline).may_reach(centre, target.radius, edges.iter().copied(), &mut 0)
        })
    }

    /// The path to the walkable point that is nearest to `to`, if the player can reach `target` from there.
    fn path_into_reach(&mut self, from: Point, to: Vec2, target: Target) -> Option<Way> {
        let place = self.mesh.nearest_reachable(from, to.into()).ok()?;
        self.world.terrain().can_reach(place.into(), target).then(|| self.path_within(from, place, 0.0))?
    }

    /// The shortest path to a point on `line` from which the player can reach `target`, by ternary search.
    fn path_to_line(&mut self, from: Point, line: Segment, target: Target) -> Option<Way> {
        let mut span = Span::WHOLE;
        let mut best = None::<Way>;
        for _ in 0..SHADOW_STEPS {
            let ways =
                [1.0, 2.0].map(|third| self.path_into_reach(from, line.at(span.at(third / 3.0)), target));
            let [near, far] = ways.each_ref().map(|way| way.as_ref().map_or(f64::INFINITY, |way| way.length));
            span = span.part(if near <= far { Span::new(0.0, 2.0 / 3.0) } else { Span::new(1.0 / 3.0, 1.0) });
            best = best
                .into_iter()
                .chain(ways.into_iter().flatten())
                .min_by(|a, b| a.length.total_cmp(&b.length));
        }
        best
    }

    /// The shortest path to within `reach` of `to`, or `None` if this mesh has none.
    fn path_within(&mut self, from: Point, to: Point, reach: f64) -> Option<Way> {
        // A valid start that is far from the mesh is in a pocket that the rounded corners have filled.
        let world = self.world;
        let slack = 2.0 * self.mesh.space.slack();
        self.mesh.spot(from).ok().filter(|spot| spot.at.distance(from.into()) <= slack)?;
        let nearest = Vec2::from(self.mesh.nearest_reachable(from, to).ok()?);
        (nearest.distance(to.into()) <= reach + slack).then_some(())?;
        let mut way = self.mesh.path_within(from, to, reach).ok().filter(|way| way.reaches_target)?;
        if self.is_strict {
            // The search accepts an end that is slightly off the mesh, where the player may have no room.
            let has_room = |at: Vec2| {
                world.terrain().obstacle_near(at, world.terrain().clearance()).is_none()
                    && world.terrain().allowed_bounds().contains(at)
            };
            let ends = [end(&way).into(), nearest].into_iter();
            let end = ends
                .filter(|&end| has_room(end))
                .find(|end| end.distance(to.into()) <= reach + world.epsilon())?;
            *way.points.last_mut()? = end.into();
        }
        Some(way)
    }
}

/// The edges of the shadows that obstacles cast from `target`. Each runs from just beside a corner to the target's rim,
/// on the side from which the target can be reached.
fn shadow_edges(world: &World, target: Target) -> Vec<Segment> {
    let corners = world
        .terrain()
        .edges_blocking(target, Rect::around(target.at, target.radius), |_| true)
        .map(|edge| edge.from);
    let beside = corners.flat_map(|corner| {
        let aside = (corner - target.at).normalize_or_zero().perp() * 4.0 * world.epsilon();
        [corner + aside, corner - aside]
    });
    let beside = beside.filter(|at| at.distance(target.at) < target.radius);
    let to_the_rim =
        |at: Vec2| Segment::new(at, target.at + (at - target.at).normalize_or_zero() * target.radius);
    let is_open = |line: &Segment| world.terrain().can_reach(line.along(1e3 * world.epsilon()), target);
    beside.map(to_the_rim).filter(is_open).take(MAX_SHADOWS).collect()
}

fn end(way: &Way) -> Point {
    way.points[way.points.len() - 1]
}

fn length(ways: &[Way]) -> f64 {
    ways.iter().map(|way| way.length).sum()
}
