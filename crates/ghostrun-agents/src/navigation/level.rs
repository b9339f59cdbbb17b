//! The player's shortest way through a level, as if it had no guards and every door were open.
//!
//! A strict mesh gives ways that are surely valid, and a generous one a length that none can be under.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Vec2, direction};
use ghostrun_world::level::World;
use ghostrun_world::{Level, PassageKind, Point};

use super::space::Space;
use super::{NavMesh, SIDES, Way};

/// Rounder corners are tried only where a gap between them is too close to call.
const SIDES_TRIED: [u32; 3] = [SIDES, 8 * SIDES, 64 * SIDES];
/// Corners of the rounded outlines, past which no rounder ones are tried.
const MOST_CORNERS: usize = 2_000_000;
/// The share of a length that the rounding of corners can account for.
const ROUNDING: f64 = 0.01;
/// Places around a passage from which it is tried, when the nearest does not see it.
const PLACES_AROUND: u32 = 64;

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
    let (world, radius, mut answer) = (level.world(), level.def().player.radius, Passability::Undecided);
    let is_worth_it = |&sides: &u32| {
        sides == SIDES || radius > 0.0 && world.solid.edge_count() * sides as usize / 4 <= MOST_CORNERS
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
            length(&ways) > (1.0 + ROUNDING) * least + ROUNDING * radius + 4.0 * world.epsilon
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

/// A disc to get to. A passage's has its `other_end`.
struct Target {
    at: Point,
    radius: f64,
    other_end: Option<Point>,
    /// The length of the best way to it so far, the stretch that this ends with, and the index of the stretch before.
    best: Option<(f64, Way, Option<usize>)>,
}

impl<'a> Finder<'a> {
    fn new(level: &'a Level, space: Space, is_strict: bool) -> Self {
        let mut mesh = NavMesh::of(level, 0.0, space);
        mesh.doors.clear();
        Self { world: level.world(), mesh, is_strict }
    }

    /// By Dijkstra's method over the start and the places where passages let him out.
    fn ways(mut self) -> Option<Vec<Way>> {
        let (def, target) =
            (&self.world.def, |at, radius, other_end| Target { at, radius, other_end, best: None });
        let mut targets: Vec<_> = self.world.exits().map(|it| target(it.at, it.radius, None)).collect();
        for passage in &def.passages {
            targets.push(target(passage.from, passage.radius, Some(passage.to)));
            targets.extend(
                (passage.kind != PassageKind::Drop)
                    .then(|| target(passage.to, passage.radius, Some(passage.from))),
            );
        }
        let (mut at, mut gone, mut stretches) = (def.player.start, 0.0, Vec::<(Way, Option<usize>)>::new());
        loop {
            for target in &mut targets {
                let known = target.best.as_ref().map_or(f64::INFINITY, |it| it.0);
                let may_improve =
                    gone + (Vec2::from(at).distance(target.at.into()) - target.radius).max(0.0) < known;
                if let Some(way) =
                    may_improve.then(|| self.way(at, target)).flatten().filter(|it| gone + it.length < known)
                {
                    target.best = Some((gone + way.length, way, stretches.len().checked_sub(1)));
                }
            }
            let lengths =
                targets.iter().enumerate().filter_map(|(index, it)| Some((index, it.best.as_ref()?.0)));
            let Target { other_end, best, .. } =
                targets.swap_remove(lengths.min_by(|a, b| a.1.total_cmp(&b.1))?.0);
            let (length, way, before) = best?;
            stretches.push((way, before));
            let Some(other_end) = other_end else {
                let back = std::iter::successors(stretches.last(), |it| stretches.get(it.1?));
                return Some(Vec::from_iter(back.map(|it| it.0.clone())).into_iter().rev().collect());
            };
            (at, gone) = (other_end, length);
        }
    }

    fn way(&mut self, from: Point, target: &Target) -> Option<Way> {
        let (world, centre) = (self.world, Vec2::from(target.at));
        let way = self.way_within(from, target.at, target.radius)?;
        // A passage cannot be used through a wall.
        let sees_it = |place: Point| target.other_end.is_none() || !world.is_shielded(place.into(), centre);
        if !self.is_strict || sees_it(end(&way)) {
            return Some(way);
        }
        let around = (0..PLACES_AROUND)
            .map(|it| centre + direction(TAU * f64::from(it) / f64::from(PLACES_AROUND)) * target.radius);
        let places = around.chain([centre]).map(Point::from).filter(|&it| sees_it(it));
        places.filter_map(|it| self.way_within(from, it, 0.0)).min_by(|a, b| a.length.total_cmp(&b.length))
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
                world.obstacle_near(at, world.clearance()).is_none() && world.confines().contains(at)
            };
            let ends = [end(&way).into(), nearest].into_iter();
            let end =
                ends.filter(|&it| has_room(it)).find(|it| it.distance(to.into()) <= reach + world.epsilon)?;
            *way.points.last_mut()? = end.into();
        }
        Some(way)
    }
}

fn end(way: &Way) -> Point {
    way.points[way.points.len() - 1]
}

fn length(ways: &[Way]) -> f64 {
    ways.iter().map(|it| it.length).sum()
}
