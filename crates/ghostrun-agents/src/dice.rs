//! Random numbers that are the same on every platform.

use ghostrun_world::patrol::random_fraction;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Dice(Pcg64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        random_fraction(self.0.next_u64())
    }

    /// One of `count` indices.
    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }
}
