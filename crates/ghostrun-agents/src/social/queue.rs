//! A queue by cost that leaves nearly equal costs unsorted, which a search that may revisit a state can afford.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

const BUCKETS: usize = 64;

pub struct Queue {
    /// Of a bucket. With none, everything is kept in order in the heap.
    width: f64,
    per_width: f64,
    /// The least cost of the first bucket.
    floor: f64,
    first: usize,
    buckets: Vec<VecDeque<(f64, u32)>>,
    in_buckets: usize,
    /// What is past the last bucket. The bits of a cost are in the same order as it is.
    heap: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Queue {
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

    /// One of the cheapest, unless all cost `limit` or more.
    #[inline]
    pub fn pop_below(&mut self, limit: f64) -> Option<(f64, u32)> {
        while self.in_buckets > 0 && self.floor < limit {
            if let Some(entry) = self.buckets[self.first].pop_front() {
                self.in_buckets -= 1;
                return Some(entry);
            }
            (self.first, self.floor) = ((self.first + 1) % BUCKETS, self.floor + self.width);
            self.refill();
        }
        let Reverse((bits, item)) =
            self.heap.pop().filter(|it| self.in_buckets == 0 && f64::from_bits(it.0.0) < limit)?;
        self.floor = f64::from_bits(bits);
        self.refill();
        Some((self.floor, item))
    }

    fn refill(&mut self) {
        while let Some(&Reverse((bits, item))) = self.heap.peek()
            && (f64::from_bits(bits) - self.floor).max(0.0) < self.width * BUCKETS as f64
        {
            self.heap.pop();
            self.push(f64::from_bits(bits), item);
        }
    }
}
