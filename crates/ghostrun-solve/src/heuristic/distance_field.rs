//! Distance fields: the walking distance from every node to the nearest of some target nodes.
//!
//! A field is Dijkstra's algorithm, run backwards from the targets. It stops as soon as it knows the distance that
//! was asked for, and resumes at the next question.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ghostrun_world::model::Facts;

use super::Hazards;
use crate::effort::Effort;
use crate::roadmap::{Edge, NodeId, Roadmap};
use crate::tuning;

/// The number of distances that are allocated together.
const PAGE_SIZE: usize = 128;

/// A priority queue of nodes, cheapest first. Costs must not be negative.
#[derive(Default)]
pub struct NodeQueue(BinaryHeap<Reverse<u64>>);

impl NodeQueue {
    #[inline]
    pub fn push(&mut self, cost: f32, node: NodeId) {
        // The bits of a float that is not negative sort as its value does.
        self.0.push(Reverse(u64::from(cost.to_bits()) << 32 | u64::from(node)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, NodeId)> {
        self.0.pop().map(|Reverse(key)| (f32::from_bits((key >> 32) as u32), key as NodeId))
    }

    /// The cost of the first node, or infinity if the queue is empty.
    #[inline]
    fn min_cost(&self) -> f32 {
        self.0.peek().map_or(f32::INFINITY, |Reverse(key)| f32::from_bits((key >> 32) as u32))
    }
}

/// The barriers that a field leads through. The others count as walls.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Crossings {
    pub passable: Facts,
    /// The passable sentries who still keep watch. A walk in their view counts as longer, so the field crosses it
    /// where it is narrow.
    pub risky: Facts,
}

impl From<Facts> for Crossings {
    fn from(passable: Facts) -> Self {
        Self { passable, risky: Facts::default() }
    }
}

/// The walking distance to the nearest of some nodes, in spacings.
pub struct DistanceField {
    /// The distance of each node. It is stored in pages, because most fields stay local and a search may hold
    /// hundreds.
    distances: Vec<Option<Box<[f32; PAGE_SIZE]>>>,
    /// The number of pages that have been allocated.
    pages: usize,
    frontier: NodeQueue,
    crossings: Crossings,
}

impl DistanceField {
    pub fn new(sources: impl IntoIterator<Item = NodeId>, crossings: impl Into<Crossings>) -> Self {
        let crossings = crossings.into();
        let mut field = Self { distances: Vec::new(), pages: 0, frontier: NodeQueue::default(), crossings };
        sources.into_iter().for_each(|node| field.relax(node, 0.0));
        field
    }

    /// The barriers that may be crossed.
    pub fn passable(&self) -> &Facts {
        &self.crossings.passable
    }

    /// The field's memory, in entries of 32 bytes.
    pub fn size(&self) -> usize {
        self.pages * PAGE_SIZE / 8 + self.distances.len() / 4
    }

    /// The distance from `node`, or infinity if there is no path.
    #[inline]
    pub async fn distance(
        &mut self,
        node: NodeId,
        roadmap: &mut Roadmap<'_>,
        hazards: &mut Hazards<'_>,
        effort: &mut Effort<'_>,
    ) -> f32 {
        if !roadmap.is_patched(node) {
            while self.known(node) > self.frontier.min_cost() {
                self.settle_next(roadmap, hazards, effort);
                effort.spend_and_yield(2).await;
            }
            return self.known(node);
        }
        // The field does not spread through patches, so that a new patch does not invalidate it. A node in a patch
        // takes its distance from its older neighbours. The field is not advanced for that, so the result may be too
        // high.
        let mut min_distance = f32::INFINITY;
        for edge in roadmap.edges(node, effort).map(|index| roadmap.edge(index)) {
            if !roadmap.is_patched(edge.to) && self.may_cross(edge) {
                min_distance = min_distance.min(self.known(edge.to) + edge.length);
            }
        }
        min_distance
    }

    #[inline]
    fn may_cross(&self, edge: Edge) -> bool {
        edge.barriers().all(|barrier| self.crossings.passable.contains(barrier))
    }

    /// Takes one step of Dijkstra's algorithm. A node that is watched or avoided gets a distance, but no path leads
    /// through it.
    fn settle_next(&mut self, roadmap: &mut Roadmap<'_>, hazards: &mut Hazards<'_>, effort: &mut Effort<'_>) {
        let Some((distance, node)) =
            self.frontier.pop().filter(|&(distance, node)| distance <= self.known(node))
        else {
            return;
        };
        let is_avoided = hazards.is_avoided(node);
        let sentries = hazards.sentries_watching(node, roadmap.at(node), &mut effort.visibility);
        if !is_avoided && sentries.iter().all(|&sentry| self.crossings.passable.contains(sentry)) {
            let risks = sentries.iter().filter(|&&sentry| self.crossings.risky.contains(sentry)).count();
            let stretch = 1.0 + tuning::RISK_PENALTY * risks as f32;
            for edge in roadmap.edges(node, effort).map(|index| roadmap.edge(index)) {
                if !roadmap.is_patched(edge.to) && self.may_cross(edge) {
                    self.relax(edge.to, distance + stretch * edge.length);
                }
            }
            for &(entry, length) in roadmap.passages.arriving(node) {
                self.relax(entry, distance + length);
            }
        }
    }

    /// The least distance found so far for `node`.
    #[inline]
    fn known(&self, node: NodeId) -> f32 {
        let page = self.distances.get(node as usize / PAGE_SIZE).and_then(Option::as_ref);
        page.map_or(f32::INFINITY, |page| page[node as usize % PAGE_SIZE])
    }

    #[inline(always)]
    fn relax(&mut self, node: NodeId, distance: f32) {
        if distance < self.known(node) {
            self.lower(node, distance);
        }
    }

    fn lower(&mut self, node: NodeId, distance: f32) {
        let page = node as usize / PAGE_SIZE;
        if self.distances.len() <= page {
            self.distances.resize(page + 1, None);
        }
        self.pages += usize::from(self.distances[page].is_none());
        self.distances[page].get_or_insert_with(|| Box::new([f32::INFINITY; PAGE_SIZE]))
            [node as usize % PAGE_SIZE] = distance;
        self.frontier.push(distance, node);
    }
}
