use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ghostrun_world::model::Facts;

use super::Hazards;
use crate::effort::Effort;
use crate::roadmap::{Link, NodeId, Roadmap};

const PAGE: usize = 128;

/// Nodes in order of a cost that is not negative.
#[derive(Default)]
pub struct Frontier(BinaryHeap<Reverse<u64>>);

impl Frontier {
    #[inline]
    pub fn push(&mut self, cost: f32, node: NodeId) {
        // The bits of a float that is not negative sort as its value does.
        self.0.push(Reverse(u64::from(cost.to_bits()) << 32 | u64::from(node)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, NodeId)> {
        self.0.pop().map(|Reverse(key)| (f32::from_bits((key >> 32) as u32), key as NodeId))
    }

    #[inline]
    fn least(&self) -> f32 {
        self.0.peek().map_or(f32::INFINITY, |Reverse(key)| f32::from_bits((key >> 32) as u32))
    }
}

/// The walking distance to the nearest of some nodes, in units of the spacing. It spreads out from them
/// only as far as it is asked.
pub struct Field {
    /// In pages, because most fields stay local and a search may hold hundreds.
    distances: Vec<Option<Box<[f32; PAGE]>>>,
    pages: usize,
    frontier: Frontier,
    /// The barriers that may be crossed. The others are as good as walls.
    harmless: Facts,
}

impl Field {
    pub fn new(sources: impl IntoIterator<Item = NodeId>, harmless: Facts) -> Self {
        let mut field = Self { distances: Vec::new(), pages: 0, frontier: Frontier::default(), harmless };
        sources.into_iter().for_each(|node| field.offer(node, 0.0));
        field
    }

    /// Its memory, in entries of 32 bytes.
    pub fn size(&self) -> usize {
        self.pages * PAGE / 8 + self.distances.len() / 4
    }

    /// Infinite if there is no way.
    #[inline]
    pub async fn distance(
        &mut self,
        node: NodeId,
        roadmap: &mut Roadmap<'_>,
        hazards: &mut Hazards<'_>,
        effort: &mut Effort<'_>,
    ) -> f32 {
        if !roadmap.is_patched(node) {
            while self.known(node) > self.frontier.least() {
                self.spread(roadmap, hazards, effort);
                effort.breathe(2).await;
            }
            return self.known(node);
        }
        // The field does not spread through patches, so that adding one leaves it as it is.
        let mut least = f32::INFINITY;
        for link in roadmap.links(node, effort).map(|index| roadmap.link(index)) {
            if !roadmap.is_patched(link.to) && self.may_cross(link) {
                least = least.min(self.known(link.to) + link.length);
            }
        }
        least
    }

    #[inline]
    fn may_cross(&self, link: Link) -> bool {
        link.barriers().all(|barrier| self.harmless.contains(barrier))
    }

    fn spread(&mut self, roadmap: &mut Roadmap<'_>, hazards: &mut Hazards<'_>, effort: &mut Effort<'_>) {
        let Some((distance, node)) =
            self.frontier.pop().filter(|&(distance, node)| distance <= self.known(node))
        else {
            return;
        };
        if !hazards.is_shunned(node)
            && hazards
                .watching(node, roadmap.at(node), &mut effort.visibility)
                .iter()
                .all(|&it| self.harmless.contains(it))
        {
            for link in roadmap.links(node, effort).map(|index| roadmap.link(index)) {
                if !roadmap.is_patched(link.to) && self.may_cross(link) {
                    self.offer(link.to, distance + link.length);
                }
            }
            for &(entry, length) in roadmap.passages.arriving(node) {
                self.offer(entry, distance + length);
            }
        }
    }

    #[inline]
    fn known(&self, node: NodeId) -> f32 {
        let page = self.distances.get(node as usize / PAGE).and_then(Option::as_ref);
        page.map_or(f32::INFINITY, |page| page[node as usize % PAGE])
    }

    #[inline(always)]
    fn offer(&mut self, node: NodeId, distance: f32) {
        if distance < self.known(node) {
            self.lower(node, distance);
        }
    }

    fn lower(&mut self, node: NodeId, distance: f32) {
        let page = node as usize / PAGE;
        if self.distances.len() <= page {
            self.distances.resize(page + 1, None);
        }
        self.pages += usize::from(self.distances[page].is_none());
        self.distances[page].get_or_insert_with(|| Box::new([f32::INFINITY; PAGE]))[node as usize % PAGE] =
            distance;
        self.frontier.push(distance, node);
    }
}
