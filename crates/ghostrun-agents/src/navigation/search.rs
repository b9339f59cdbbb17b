//! Shortest paths by A* over the visibility graph of the mesh's corners.
//!
//! The graph is that of Lozano-Pérez and Wesley (1979, "An Algorithm for Planning Collision-Free Paths Among Polyhedral
//! Obstacles"), reduced to the edges that are tangent at both ends. A corner's edges are found on first use and cached.
//!
//! The paths are as short as those of Polyanya (Cui, Harabor and Grastien, 2017, "Compromise-free Pathfinding on a
//! Navigation Mesh"), which the benchmarks compare with. Polyanya caches nothing, and expands the triangles in every
//! search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use ghostrun_world::Point;
use ghostrun_world::geometry::{Segment, Vec2};

use super::mesh::{Mesh, NONE, Spot};
use super::visibility::VisibilityFinder;

/// A shortest path on a [`NavMesh`](crate::NavMesh).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// The start, each bend and the end.
    pub points: Vec<Point>,
    /// The length along the points, in the level's units.
    pub length: f64,
    /// False if no path leads to the target. This path then ends as near to the target as possible.
    pub reaches_target: bool,
}

/// The edges of the visibility graph that have been found so far.
#[derive(Default)]
pub struct VisibilityGraph {
    /// For each corner that has been expanded, its range in `edges` and the work that it took to find them. That work
    /// is charged at every use, so that a search's cost does not depend on earlier searches.
    of_corner: Vec<Option<(Range<u32>, u32)>>,
    /// The corner that each edge leads to, and the edge's length.
    edges: Vec<(u32, f64)>,
}

impl VisibilityGraph {
    pub fn new(mesh: &Mesh) -> Self {
        Self { of_corner: vec![None; mesh.corners.len()], edges: Vec::new() }
    }

    /// The edges from `corner`, each as the corner that it leads to and its length. Adds their cost to `work`.
    pub fn edges_from(
        &mut self,
        mesh: &Mesh,
        corner: u32,
        finder: &mut VisibilityFinder,
        work: &mut u64,
    ) -> &[(u32, f64)] {
        let (range, work_to_find) = self.of_corner[corner as usize].get_or_insert_with(|| {
            let first = self.edges.len() as u32;
            let at = mesh.corners[corner as usize].at;
            let work_to_find = finder.corners_visible_from_corner(mesh, corner, |other| {
                self.edges.push((other, mesh.corners[other as usize].at.distance(at)))
            });
            (first..self.edges.len() as u32, work_to_find as u32)
        });
        *work += u64::from(*work_to_find);
        &self.edges[range.start as usize..range.end as usize]
    }
}

/// What A* knows about one corner.
#[derive(Clone, Copy)]
struct Visit {
    /// The search that wrote this entry. Comparing it saves clearing all entries before each search.
    generation: u32,
    /// The previous corner on the best path so far, or [`NONE`] for the start.
    parent: u32,
    /// The length of the best path so far.
    cost: f64,
    /// The index of the nearest of the search's `ends` that is visible from the corner, or [`NONE`].
    end: u32,
}

/// The best complete path so far.
#[derive(Clone, Copy)]
struct Best {
    /// Infinite until a path is found.
    length: f64,
    /// [`NONE`] if the path is straight.
    last_corner: u32,
    end: Vec2,
}

impl Best {
    fn none(start: Vec2) -> Self {
        Self { length: f64::INFINITY, last_corner: NONE, end: start }
    }
}

/// What a search is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub from: Vec2,
    pub to: Vec2,
    /// The path may end anywhere within this distance of `to`.
    pub reach: f64,
}

/// A search for a [`Way`] that can be spread over frames. [`NavMesh::begin`](crate::NavMesh::begin) makes one.
#[derive(Clone)]
pub struct PathSearch {
    pub(super) query: Query,
    /// The version of the mesh that the search began on, or `None` if it has not begun.
    pub(super) begun_on: Option<u64>,
    /// The work done so far. A new search that is given this much at once gets exactly as far, which is how a save
    /// restores it.
    pub(crate) spent: u64,
    start: Spot,
    /// The points at which the path may end, besides the nearest point of the target disc.
    ends: Vec<Spot>,
    /// What the search heads for: the query, or the nearest reachable point if the query's target cannot be reached.
    aim: Query,
    reaches_target: bool,
    /// Counts the searches that have used `visits`.
    generation: u32,
    visits: Vec<Visit>,
    /// The open list: the bits of each estimated total length, and the corner. Non-negative floats sort as their bits
    /// do.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    best: Best,
    finder: VisibilityFinder,
}

impl PathSearch {
    pub(super) fn new(query: Query) -> Self {
        let start = Spot { at: query.from, triangle: NONE };
        let best = Best::none(query.from);

        Self {
            query,
            begun_on: None,
            spent: 0,
            start,
            ends: Vec::new(),
            aim: query,
            reaches_target: true,
            generation: 0,
            visits: Vec::new(),
            queue: BinaryHeap::new(),
            best,
            finder: VisibilityFinder::default(),
        }
    }

    /// Resets the search, and links the start and the ends into the graph. A target within `slack` of the mesh counts
    /// as on it. Returns the work done.
    pub(super) fn begin(&mut self, mesh: &Mesh, start: Spot, slack: f64) -> u64 {
        self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
            self.visits.clear();
            1
        });
        self.visits.resize(mesh.corners.len(), Visit { generation: 0, parent: NONE, cost: 0.0, end: NONE });
        self.queue.clear();
        self.start = start;
        self.best = Best::none(start.at);
        self.choose_ends(mesh, slack);

        // Try straight lines first.
        self.try_straight_to_rim(mesh, NONE, start.at, 0.0);
        let ends = std::mem::take(&mut self.ends);
        let mut finder = std::mem::take(&mut self.finder);
        let mut work = 1;
        for end in ends.iter().filter(|end| mesh.raycast(start, end.at).is_ok()) {
            self.finish_at(NONE, start.at.distance(end.at), end.at);
        }
        // Unless one of them is the shortest possible, note which corners see an end, and queue those that see the
        // start.
        if self.best.length > self.heuristic(start.at) {
            for (index, end) in (0..).zip(&ends) {
                work += finder.corners_visible_from(mesh, *end, |corner| {
                    let at = mesh.corners[corner as usize].at;
                    let visit = self.visit(corner);
                    if ends
                        .get(visit.end as usize)
                        .is_none_or(|old| old.at.distance(at) > end.at.distance(at))
                    {
                        visit.end = index;
                    }
                });
            }
            work += finder.corners_visible_from(mesh, start, |corner| {
                self.relax(mesh, corner, NONE, start.at.distance(mesh.corners[corner as usize].at))
            });
        }
        self.ends = ends;
        self.finder = finder;
        work
    }

    /// Sets `ends`, `aim` and `reaches_target`. A shortest path to a disc ends either on a line to its centre, which
    /// [`Self::try_straight_to_rim`] handles, or where its rim meets the outline.
    fn choose_ends(&mut self, mesh: &Mesh, slack: f64) {
        let Query { to, reach, .. } = self.query;
        let island = mesh.island(self.start);
        let nearest = mesh.nearest(to, Some(island)).unwrap_or(self.start);
        let gap = nearest.at.distance(to);
        // The slack does not apply to a target that is nearer to another island, since that is behind a thin wall.
        let is_on_the_rim =
            || gap <= reach + slack && mesh.nearest(to, None).is_some_and(|spot| mesh.island(spot) == island);
        self.reaches_target = gap <= reach || is_on_the_rim();
        self.ends.clear();
        if gap >= reach {
            self.ends.push(nearest);
            self.aim = Query { to: nearest.at, reach: 0.0, ..self.query };
            return;
        }
        self.aim = self.query;
        for (side, triangle) in mesh
            .outline_near(to, reach)
            .filter(|&(_, triangle)| mesh.triangles[triangle as usize].island == island)
        {
            let crossings = side.within_disc(to, reach).into_iter().flat_map(|span| [span.from, span.to]);
            self.ends.extend(
                crossings
                    .filter(|&fraction| 0.0 < fraction && fraction < 1.0)
                    .map(|fraction| mesh.inside(triangle, side.at(fraction))),
            );
        }
    }

    /// Tries to finish the path from `corner`, which is at `at`, by heading straight for the centre of the target disc.
    fn try_straight_to_rim(&mut self, mesh: &Mesh, corner: u32, at: Vec2, cost: f64) {
        let remaining = self.heuristic(at);
        if self.aim.reach > 0.0 && cost + remaining < self.best.length {
            let end = Segment::new(at, self.aim.to).along(remaining);
            if remaining == 0.0 || mesh.locate(end).is_some_and(|spot| mesh.raycast(spot, at).is_ok()) {
                self.finish_at(corner, cost + remaining, end);
            }
        }
    }

    /// Records a complete path if it is the shortest so far.
    fn finish_at(&mut self, corner: u32, length: f64, end: Vec2) {
        if length < self.best.length {
            self.best = Best { length, last_corner: corner, end };
        }
    }

    /// The straight distance from `at` to the target disc.
    #[inline]
    fn heuristic(&self, at: Vec2) -> f64 {
        (at.distance(self.aim.to) - self.aim.reach).max(0.0)
    }

    #[inline]
    fn visit(&mut self, corner: u32) -> &mut Visit {
        let visit = &mut self.visits[corner as usize];
        if visit.generation != self.generation {
            *visit = Visit { generation: self.generation, parent: NONE, cost: f64::INFINITY, end: NONE };
        }
        visit
    }

    /// Queues `corner` if coming from `parent` is the shortest path to it so far.
    #[inline]
    fn relax(&mut self, mesh: &Mesh, corner: u32, parent: u32, cost: f64) {
        let visit = self.visit(corner);
        if cost < visit.cost {
            visit.cost = cost;
            visit.parent = parent;
            self.queue
                .push(Reverse(((cost + self.heuristic(mesh.corners[corner as usize].at)).to_bits(), corner)));
        }
    }

    /// Runs A* until it finishes or `work` is used up. Returns whether it has finished.
    pub(super) fn run(&mut self, mesh: &Mesh, graph: &mut VisibilityGraph, work: &mut u64) -> bool {
        while let Some(&Reverse((estimate, corner))) =
            self.queue.peek().filter(|Reverse((estimate, _))| *estimate < self.best.length.to_bits())
        {
            if *work == 0 {
                return false;
            }
            self.queue.pop();
            let Visit { cost, end, .. } = self.visits[corner as usize];
            let at = mesh.corners[corner as usize].at;
            let mut used = 1;
            // An entry is stale if a shorter path to its corner has been found since it was queued.
            if estimate == (cost + self.heuristic(at)).to_bits() {
                if let Some(end) = self.ends.get(end as usize) {
                    self.finish_at(corner, cost + at.distance(end.at), end.at);
                }
                self.try_straight_to_rim(mesh, corner, at, cost);
                let edges = graph.edges_from(mesh, corner, &mut self.finder, &mut used);
                edges.iter().for_each(|&(next, length)| self.relax(mesh, next, corner, cost + length));
                used += edges.len() as u64;
            }
            *work = work.saturating_sub(used);
            self.spent += used;
        }
        true
    }

    /// The result of a finished search. A start or an end that had to be moved onto the mesh by only about `epsilon` is
    /// returned as the caller gave it.
    pub(super) fn way(&self, mesh: &Mesh, epsilon: f64) -> Way {
        let Query { from, to, reach } = self.query;
        let Best { length, last_corner: last, end } = self.best;
        let reaches_target = self.reaches_target && length.is_finite();
        // Collect the points from the end back to the start.
        let mut points = Vec::with_capacity(16);
        let mut add = |point: Vec2| {
            if points.last().is_none_or(|&previous| point.distance(Vec2::from(previous)) > 2.0 * epsilon) {
                points.push(point.to_array());
            }
        };
        if reaches_target && end.distance(to) > reach {
            add(Segment::new(to, end).along(reach));
        }
        add(end);
        let corners = std::iter::successors(Some(last), |&corner| {
            self.visits.get(corner as usize).map(|visit| visit.parent)
        });
        points.extend(
            corners
                .take_while(|&corner| corner != NONE)
                .map(|corner| mesh.corners[corner as usize].at.to_array()),
        );
        points.extend((self.start.at.distance(from) > 2.0 * epsilon).then_some(self.start.at.to_array()));
        points.push(from.to_array());
        points.dedup();
        points.reverse();
        let length = points
            .windows(2)
            .map(|pair| Vec2::from(pair[0]).distance(pair[1].into()))
            .fold(0.0, |a, b| a + b);
        Way { points, length, reaches_target }
    }
}
