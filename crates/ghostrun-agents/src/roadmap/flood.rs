//! Walking distances from one node of the roadmap, by Dijkstra's algorithm (Dijkstra, 1959, "A Note on Two Problems in
//! Connexion with Graphs"). The caller takes nodes one at a time, nearest first, and stops when it has enough.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Link, Node, Roadmap};
use crate::navigation::mesh::NONE;

/// What a flood knows about one node.
#[derive(Clone, Copy, Default)]
struct Label {
    /// The flood that wrote this label. A label from an earlier flood counts as empty, so none has to be cleared.
    generation: u32,
    parent: Node,
    distance: f64,
}

/// An incremental run of Dijkstra's algorithm. It keeps its memory from one flood to the next.
#[derive(Default)]
pub struct Flood {
    labels: Vec<Label>,
    generation: u32,
    /// Nodes by the bits of their distances, which sort as the distances do because none is negative.
    queue: BinaryHeap<Reverse<(u64, Node)>>,
    /// The distance of the last node that [`Flood::next`] returned.
    pub frontier_distance: f64,
    is_exhausted: bool,
}

impl Flood {
    /// The work that one call of [`Flood::next`] is charged.
    pub const WORK_PER_NODE: u64 = 8;

    /// Starts a new flood from the node `source`. With `None`, the flood is empty.
    pub fn begin(&mut self, roadmap: &Roadmap, source: Option<Node>) {
        self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
            self.labels.clear();
            1
        });
        self.labels.resize(roadmap.len(), Label::default());
        self.queue.clear();
        self.frontier_distance = 0.0;
        self.is_exhausted = false;
        if let Some(source) = source {
            self.relax(source, NONE, 0.0);
        }
    }

    /// Whether [`Flood::next`] has returned `None`, so that every node that can be reached has its distance.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// The next nearest node, and its distance. The flood follows only the links that `may_take` accepts, which is also
    /// given the node that the link leaves.
    pub fn next(&mut self, roadmap: &Roadmap, may_take: impl Fn(Node, &Link) -> bool) -> Option<(Node, f64)> {
        loop {
            self.is_exhausted = self.queue.is_empty();
            let Reverse((queued_distance, node)) = self.queue.pop()?;
            let distance = self.labels[node as usize].distance;
            // An entry is stale if a shorter path to its node has been found since it was queued.
            if queued_distance == distance.to_bits() {
                for link in roadmap.links(node).iter().filter(|link| may_take(node, link)) {
                    self.relax(link.to, node, distance + roadmap.length(link));
                }
                self.frontier_distance = distance;
                return Some((node, distance));
            }
        }
    }

    /// The distance to `node`. It is exact if [`Flood::next`] has returned the node, and an upper bound if the node is
    /// still queued.
    pub fn distance(&self, node: Node) -> Option<f64> {
        let label = self.labels[node as usize];
        (label.generation == self.generation).then_some(label.distance)
    }

    /// The path from `node`, which must have a distance, back to the source.
    pub fn path_back(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| {
            Some(self.labels[node as usize].parent).filter(|&parent| parent != NONE)
        })
    }

    #[inline]
    fn relax(&mut self, node: Node, parent: Node, distance: f64) {
        if self.distance(node).is_none_or(|known| distance < known) {
            self.labels[node as usize] = Label { generation: self.generation, parent, distance };
            self.queue.push(Reverse((distance.to_bits(), node)));
        }
    }
}
