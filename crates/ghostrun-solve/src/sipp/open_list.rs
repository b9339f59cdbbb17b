//! The open list of the search: a priority queue whose priorities can all be changed at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Items by priority, lowest first. The heap holds only small keys, so sifting it does not move the items.
pub struct OpenList<T> {
    heap: BinaryHeap<Reverse<u128>>,
    items: Vec<T>,
    /// The slots of `items` that are free for reuse.
    vacant: Vec<u32>,
}

impl<T> Default for OpenList<T> {
    fn default() -> Self {
        Self { heap: BinaryHeap::new(), items: Vec::new(), vacant: Vec::new() }
    }
}

impl<T: Copy> OpenList<T> {
    #[inline]
    pub fn push(&mut self, priority: f64, item: T) {
        let slot = self.vacant.pop().unwrap_or(self.items.len() as u32);
        match self.items.get_mut(slot as usize) {
            Some(vacancy) => *vacancy = item,
            None => self.items.push(item),
        }
        self.heap.push(key(priority, slot));
    }

    /// Adds `change` to the priority of every item.
    pub fn reorder(&mut self, change: impl Fn(&T) -> f64) {
        let mut keys = std::mem::take(&mut self.heap).into_vec();
        for entry in &mut keys {
            let rank = (entry.0 >> 64) as u64;
            let slot = entry.0 as u32;
            // This undoes the mapping in `key`.
            let priority = f64::from_bits(if rank >> 63 == 1 { rank ^ 1 << 63 } else { !rank });
            *entry = key(priority + change(&self.items[slot as usize]), slot);
        }
        self.heap = keys.into();
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let slot = self.heap.pop()?.0 as u32;
        self.vacant.push(slot);
        Some(self.items[slot as usize])
    }

    pub fn len(&self) -> usize {
        self.heap.len()
    }
}

/// Packs a priority and a slot into one integer that sorts by priority, and then by slot.
#[inline]
fn key(priority: f64, slot: u32) -> Reverse<u128> {
    // Flipping these bits makes floats of either sign sort as integers.
    let bits = priority.to_bits();
    let rank = if priority.is_sign_negative() { !bits } else { bits | 1 << 63 };
    Reverse(u128::from(rank) << 64 | u128::from(slot))
}
