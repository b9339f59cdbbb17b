//! The random number generator of the random trees.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Rect, Vec2, direction};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

/// A PCG generator. A seed gives the same numbers on every platform.
pub struct Rng(Pcg64Mcg);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A uniform number that is at least 0 and less than 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        ghostrun_world::patrol::random_fraction(self.0.next_u64())
    }

    /// True with this `probability`. It draws no number if the result is certain.
    #[inline]
    pub fn bernoulli(&mut self, probability: f64) -> bool {
        probability >= 1.0 || probability > 0.0 && self.fraction() < probability
    }

    /// A uniform index below `count`, or 0 if `count` is 0.
    pub fn index(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    /// One of `items`, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    #[inline]
    pub fn in_rect(&mut self, rect: Rect) -> Vec2 {
        rect.min + rect.size() * Vec2::new(self.fraction(), self.fraction())
    }

    pub fn in_disc(&mut self, centre: Vec2, radius: f64) -> Vec2 {
        self.in_sector(centre, radius, 0.0, TAU)
    }

    /// A uniform point in a sector of a disc. `middle` is the sector's direction and `width` its angle, both in
    /// radians.
    pub fn in_sector(&mut self, centre: Vec2, radius: f64, middle: f64, width: f64) -> Vec2 {
        centre + direction(middle + width * (self.fraction() - 0.5)) * radius * self.fraction().sqrt()
    }
}
