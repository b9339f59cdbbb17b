//! Walking distances from one place, nearest first, for as long as they are wanted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Link, Node, Roadmap};
use crate::navigation::mesh::NONE;

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The flood that the rest is of.
    round: u32,
    before: Node,
    distance: f64,
}

/// Dijkstra's method. It keeps its memory from one flood to the next.
#[derive(Default)]
pub struct Flood {
    marks: Vec<Mark>,
    round: u32,
    queue: BinaryHeap<Reverse<(u64, Node)>>,
    /// The distance of the last place that it has given.
    pub front: f64,
    is_exhausted: bool,
}

impl Flood {
    /// The work of giving one place.
    pub const WORK: u64 = 8;

    pub fn begin(&mut self, ground: &Roadmap, from: Option<Node>) {
        self.round = self.round.checked_add(1).unwrap_or_else(|| {
            self.marks.clear();
            1
        });
        self.marks.resize(ground.len(), Mark::default());
        self.queue.clear();
        (self.front, self.is_exhausted) = (0.0, false);
        from.into_iter().for_each(|it| self.reach(it, NONE, 0.0));
    }

    /// Whether it has been asked for a place and had none left.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// The next place and its distance. `may_take` is asked about each link, with the place that it leaves.
    pub fn next(&mut self, ground: &Roadmap, may_take: impl Fn(Node, &Link) -> bool) -> Option<(Node, f64)> {
        loop {
            self.is_exhausted = self.queue.is_empty();
            let Reverse((bits, node)) = self.queue.pop()?;
            let distance = self.marks[node as usize].distance;
            if bits == distance.to_bits() {
                for link in ground.links(node).iter().filter(|it| may_take(node, it)) {
                    self.reach(link.to, node, distance + ground.length(link));
                }
                self.front = distance;
                return Some((node, distance));
            }
        }
    }

    /// Exact for a place that it has given.
    pub fn distance(&self, node: Node) -> Option<f64> {
        Some(self.marks[node as usize]).filter(|it| it.round == self.round).map(|it| it.distance)
    }

    /// From a place that it has reached back to the first.
    pub fn way_back(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&it| Some(self.marks[it as usize].before).filter(|&it| it != NONE))
    }

    #[inline]
    fn reach(&mut self, node: Node, before: Node, distance: f64) {
        if self.distance(node).is_none_or(|known| distance < known) {
            self.marks[node as usize] = Mark { round: self.round, before, distance };
            self.queue.push(Reverse((distance.to_bits(), node)));
        }
    }
}
