//! A bucket queue: a priority queue that leaves nearly equal costs unsorted.
//!
//! It is a ring of buckets (Dial, 1969, "Algorithm 360: Shortest-Path Forest with Topological Ordering"), with a binary
//! heap for costs beyond the ring. A search that reopens a state when it finds a cheaper path can afford the disorder.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

const BUCKETS: usize = 64;

pub struct BucketQueue {
    /// The range of costs in one bucket. If it is 0, everything is kept in exact order in the heap.
    width: f64,
    /// The reciprocal of `width`.
    per_width: f64,
    /// The least cost of the first bucket.
    floor: f64,
    /// The index of the cheapest bucket in the ring.
    first: usize,
    buckets: Vec<VecDeque<(f64, u32)>>,
    /// The number of entries in all the buckets.
    in_buckets: usize,
    /// The entries past the last bucket, by the bits of their costs. Non-negative floats sort as their bits do.
    heap: BinaryHeap<Reverse<(u64, u32)>>,
}

impl BucketQueue {
    pub fn new(width: f64) -> Self {
        Self {
            width,
            per_width: 1.0 / width,
            floor: 0.0,
            first: 0,
            buckets: vec![VecDeque::new(); BUCKETS],
            in_buckets: 0,
            heap: BinaryHeap::new(),
        }
    }

    #[inline]
    pub fn push(&mut self, cost: f64, item: u32) {
        let ahead = (cost - self.floor).max(0.0);
        if ahead < self.width * BUCKETS as f64 {
            self.buckets
                [(self.first + ((ahead * self.per_width) as u32 as usize).min(BUCKETS - 1)) % BUCKETS]
                .push_back((cost, item));
            self.in_buckets += 1;
        } else {
            self.heap.push(Reverse((cost.to_bits(), item)));
        }
    }

    /// Removes one of the cheapest entries, and returns its cost and its item. `None` if all cost `limit` or more.
    #[inline]
    pub fn pop_below(&mut self, limit: f64) -> Option<(f64, u32)> {
        while self.in_buckets > 0 && self.floor < limit {
            if let Some(entry) = self.buckets[self.first].pop_front() {
                self.in_buckets -= 1;
                return Some(entry);
            }
            self.first = (self.first + 1) % BUCKETS;
            self.floor += self.width;
            self.refill();
        }
        let Reverse((bits, item)) = self
            .heap
            .pop()
            .filter(|&Reverse((bits, _))| self.in_buckets == 0 && f64::from_bits(bits) < limit)?;
        self.floor = f64::from_bits(bits);
        self.refill();
        Some((self.floor, item))
    }

    /// Moves the entries that the ring has come to cover from the heap into the buckets.
    fn refill(&mut self) {
        while let Some(&Reverse((bits, item))) = self.heap.peek()
            && (f64::from_bits(bits) - self.floor).max(0.0) < self.width * BUCKETS as f64
        {
            self.heap.pop();
            self.push(f64::from_bits(bits), item);
        }
    }
}
