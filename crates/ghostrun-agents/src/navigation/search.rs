//! A* over the corners of the ground's outline. What each corner sees is worked out on first use, and kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use ghostrun_world::Point;
use ghostrun_world::geometry::{Segment, Vec2};

use super::mesh::{Mesh, NONE, Spot};
use super::view::Viewer;

/// A shortest way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// From the start to the end, with a point at each bend.
    pub points: Vec<Point>,
    /// Along all of them.
    pub length: f64,
    /// If not, there is no way to the target, and this one ends as near to it as can be.
    pub reaches_target: bool,
}

/// For each corner, the others that a shortest way can go on to.
#[derive(Default)]
pub struct Links {
    /// Each with the work that it took. That is charged at every use, so that nothing depends on what came before.
    of_corner: Vec<Option<(Range<u32>, u32)>>,
    all: Vec<(u32, f64)>,
}

impl Links {
    pub fn new(mesh: &Mesh) -> Self {
        Self { of_corner: vec![None; mesh.corners.len()], all: Vec::new() }
    }

    pub fn of(&mut self, mesh: &Mesh, corner: u32, viewer: &mut Viewer, work: &mut u64) -> &[(u32, f64)] {
        let (range, effort) = self.of_corner[corner as usize].get_or_insert_with(|| {
            let (first, at) = (self.all.len() as u32, mesh.corners[corner as usize].at);
            let effort = viewer.look_from_corner(mesh, corner, |it| {
                self.all.push((it, mesh.corners[it as usize].at.distance(at)))
            });
            (first..self.all.len() as u32, effort as u32)
        });
        *work += u64::from(*effort);
        &self.all[range.start as usize..range.end as usize]
    }
}

#[derive(Clone, Copy)]
struct Visit {
    /// The search that the rest is of.
    search: u32,
    before: u32,
    gone: f64,
    /// The nearest of the ends that it sees.
    end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub from: Vec2,
    pub to: Vec2,
    /// How near to `to` is near enough.
    pub reach: f64,
}

/// A search for a [`Way`] that can be spread over frames. [`NavMesh::begin`](super::NavMesh::begin) makes one.
#[derive(Clone)]
pub struct PathSearch {
    pub(super) query: Query,
    /// The state of the mesh that it began on, if it has.
    pub(super) begun_on: Option<u64>,
    /// The work that it has had. Given that much at once, the same search gets just as far.
    pub(crate) spent: u64,
    start: Spot,
    ends: Vec<Spot>,
    /// What the search heads for, which is the query unless that is out of reach.
    aim: Query,
    reaches_target: bool,
    count: u32,
    visits: Vec<Visit>,
    /// The bits of a length are in the same order as it is.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// The length, the last corner and the end of the best way so far.
    best: (f64, u32, Vec2),
    viewer: Viewer,
}

impl PathSearch {
    pub(super) fn new(query: Query) -> Self {
        let (start, best) = (Spot { at: query.from, triangle: NONE }, (f64::INFINITY, NONE, query.from));
        let (ends, visits, queue, viewer) = Default::default();
        Self {
            query,
            begun_on: None,
            spent: 0,
            start,
            ends,
            aim: query,
            reaches_target: true,
            count: 0,
            visits,
            queue,
            best,
            viewer,
        }
    }

    /// Gives the work done. A target within `slack` of the mesh counts as on it.
    pub(super) fn begin(&mut self, mesh: &Mesh, start: Spot, slack: f64) -> u64 {
        self.count = self.count.checked_add(1).unwrap_or_else(|| {
            self.visits.clear();
            1
        });
        self.visits.resize(mesh.corners.len(), Visit { search: 0, before: NONE, gone: 0.0, end: NONE });
        self.queue.clear();
        (self.start, self.best) = (start, (f64::INFINITY, NONE, start.at));
        self.choose_ends(mesh, slack);

        self.try_the_rim(mesh, NONE, start.at, 0.0);
        let (ends, mut viewer, mut work) =
            (std::mem::take(&mut self.ends), std::mem::take(&mut self.viewer), 1);
        for end in ends.iter().filter(|it| mesh.walk(start, it.at).is_ok()) {
            self.finish_at(NONE, start.at.distance(end.at), end.at);
        }
        if self.best.0 > self.least_left(start.at) {
            for (index, end) in (0..).zip(&ends) {
                work += viewer.look_from(mesh, *end, |corner| {
                    let (at, visit) = (mesh.corners[corner as usize].at, self.visit(corner));
                    if ends
                        .get(visit.end as usize)
                        .is_none_or(|old| old.at.distance(at) > end.at.distance(at))
                    {
                        visit.end = index;
                    }
                });
            }
            work += viewer.look_from(mesh, start, |it| {
                self.reach(mesh, it, NONE, start.at.distance(mesh.corners[it as usize].at))
            });
        }
        (self.ends, self.viewer) = (ends, viewer);
        work
    }

    /// A shortest way to a disc ends on a line to its centre, or where its rim meets the outline.
    fn choose_ends(&mut self, mesh: &Mesh, slack: f64) {
        let (Query { to, reach, .. }, island) = (self.query, mesh.island(self.start));
        let nearest = mesh.nearest(to, Some(island)).unwrap_or(self.start);
        let gap = nearest.at.distance(to);
        // Not if it is nearer to other ground, as it is behind a thin wall.
        let is_on_the_rim =
            || gap <= reach + slack && mesh.nearest(to, None).is_some_and(|it| mesh.island(it) == island);
        self.reaches_target = gap <= reach || is_on_the_rim();
        self.ends.clear();
        if gap >= reach {
            self.ends.push(nearest);
            self.aim = Query { to: nearest.at, reach: 0.0, ..self.query };
            return;
        }
        self.aim = self.query;
        for (side, triangle) in
            mesh.outline_near(to, reach).filter(|it| mesh.triangles[it.1 as usize].island == island)
        {
            let crossings = side.within_disc(to, reach).into_iter().flat_map(|it| [it.from, it.to]);
            self.ends.extend(
                crossings.filter(|&it| 0.0 < it && it < 1.0).map(|it| mesh.inside(triangle, side.at(it))),
            );
        }
    }

    fn try_the_rim(&mut self, mesh: &Mesh, corner: u32, at: Vec2, gone: f64) {
        let left = self.least_left(at);
        if self.aim.reach > 0.0 && gone + left < self.best.0 {
            let end = Segment::new(at, self.aim.to).along(left);
            if left == 0.0 || mesh.locate(end).is_some_and(|it| mesh.walk(it, at).is_ok()) {
                self.finish_at(corner, gone + left, end);
            }
        }
    }

    fn finish_at(&mut self, corner: u32, length: f64, end: Vec2) {
        if length < self.best.0 {
            self.best = (length, corner, end);
        }
    }

    #[inline]
    fn least_left(&self, at: Vec2) -> f64 {
        (at.distance(self.aim.to) - self.aim.reach).max(0.0)
    }

    #[inline]
    fn visit(&mut self, corner: u32) -> &mut Visit {
        let visit = &mut self.visits[corner as usize];
        if visit.search != self.count {
            *visit = Visit { search: self.count, before: NONE, gone: f64::INFINITY, end: NONE };
        }
        visit
    }

    #[inline]
    fn reach(&mut self, mesh: &Mesh, corner: u32, before: u32, gone: f64) {
        let visit = self.visit(corner);
        if gone < visit.gone {
            (visit.gone, visit.before) = (gone, before);
            self.queue.push(Reverse((
                (gone + self.least_left(mesh.corners[corner as usize].at)).to_bits(),
                corner,
            )));
        }
    }

    /// Takes what it uses from `work`, and says whether it has finished.
    pub(super) fn run(&mut self, mesh: &Mesh, links: &mut Links, work: &mut u64) -> bool {
        while let Some(&Reverse((least, corner))) =
            self.queue.peek().filter(|it| it.0.0 < self.best.0.to_bits())
        {
            if *work == 0 {
                return false;
            }
            self.queue.pop();
            let (Visit { gone, end, .. }, at, mut used) =
                (self.visits[corner as usize], mesh.corners[corner as usize].at, 1);
            if least == (gone + self.least_left(at)).to_bits() {
                if let Some(end) = self.ends.get(end as usize) {
                    self.finish_at(corner, gone + at.distance(end.at), end.at);
                }
                self.try_the_rim(mesh, corner, at, gone);
                let links = links.of(mesh, corner, &mut self.viewer, &mut used);
                links.iter().for_each(|&(next, length)| self.reach(mesh, next, corner, gone + length));
                used += links.len() as u64;
            }
            (*work, self.spent) = (work.saturating_sub(used), self.spent + used);
        }
        true
    }

    /// Once it has finished. An end that had to be moved by no more than `epsilon` is given back as it was asked for.
    pub(super) fn way(&self, mesh: &Mesh, epsilon: f64) -> Way {
        let (Query { from, to, reach }, (length, last, end)) = (self.query, self.best);
        let reaches_target = self.reaches_target && length.is_finite();
        let mut points = Vec::with_capacity(16);
        let mut add = |point: Vec2| {
            if points.last().is_none_or(|&it| point.distance(Vec2::from(it)) > 2.0 * epsilon) {
                points.push(point.to_array());
            }
        };
        if reaches_target && end.distance(to) > reach {
            add(Segment::new(to, end).along(reach));
        }
        add(end);
        let corners =
            std::iter::successors(Some(last), |&it| self.visits.get(it as usize).map(|it| it.before));
        points.extend(corners.take_while(|&it| it != NONE).map(|it| mesh.corners[it as usize].at.to_array()));
        points.extend((self.start.at.distance(from) > 2.0 * epsilon).then_some(self.start.at.to_array()));
        points.push(from.to_array());
        points.dedup();
        points.reverse();
        let length =
            points.windows(2).map(|it| Vec2::from(it[0]).distance(it[1].into())).fold(0.0, |a, b| a + b);
        Way { points, length, reaches_target }
    }
}
