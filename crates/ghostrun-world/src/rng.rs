//! Seeded random numbers that are the same on every platform.
//!
//! The generators are from the PCG family (O'Neill, 2014, "PCG: A Family of Simple Fast Space-Efficient Statistically
//! Good Algorithms for Random Number Generation"). A user's seed stands for one level or one plan, so the number of
//! draws that each method makes must not change.

use std::f64::consts::TAU;

use rand_pcg::rand_core::{Rng as BitSource, SeedableRng};
use rand_pcg::{Pcg64, Pcg64Mcg};

use crate::geometry::{Rect, Vec2, direction};

/// A random number generator that takes its bits from `Source`.
pub struct Rng<Source = Pcg64>(Source);

/// An [`Rng`] on PCG's multiplicative variant, which is a little faster and gives another sequence for a seed.
pub type FastRng = Rng<Pcg64Mcg>;

impl Rng {
    /// A generator on the standard 128-bit PCG.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }
}

impl FastRng {
    /// A generator on the multiplicative variant.
    pub fn fast(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }
}

impl<Source: BitSource> Rng<Source> {
    /// 64 uniform bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform number that is at least 0 and less than 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        fraction_from_bits(self.bits())
    }

    /// A uniform index below `count`, or 0 if `count` is 0.
    pub fn index(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    /// A uniform number that is at least `min` and less than `max`.
    pub fn between(&mut self, min: f64, max: f64) -> f64 {
        min + (max - min) * self.fraction()
    }

    /// A uniform integer from `min` to `max`, both included.
    pub fn integer(&mut self, min: i32, max: i32) -> i32 {
        min + self.index((max - min + 1) as usize) as i32
    }

    /// True with this `probability`. It draws no number if the result is certain.
    #[inline]
    pub fn bernoulli(&mut self, probability: f64) -> bool {
        probability >= 1.0 || probability > 0.0 && self.fraction() < probability
    }

    /// One of `items`, or `None` if there are none. It draws a number in either case.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// Puts `items` in a uniformly random order, by the Fisher–Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// A uniform point in `rect`.
    #[inline]
    pub fn in_rect(&mut self, rect: Rect) -> Vec2 {
        rect.min + rect.size() * Vec2::new(self.fraction(), self.fraction())
    }

    /// A uniform point in a disc.
    pub fn in_disc(&mut self, centre: Vec2, radius: f64) -> Vec2 {
        self.in_sector(centre, radius, 0.0, TAU)
    }

    /// A uniform point in a sector of a disc. `middle` is the sector's direction and `width` its angle, both in
    /// radians.
    pub fn in_sector(&mut self, centre: Vec2, radius: f64, middle: f64, width: f64) -> Vec2 {
        centre + direction(middle + width * (self.fraction() - 0.5)) * radius * self.fraction().sqrt()
    }
}

/// Turns uniform `bits` into a uniform number that is at least 0 and less than 1.
#[inline]
pub(crate) fn fraction_from_bits(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_certain_event_draws_no_number() {
        let mut rng = Rng::new(7);
        assert!(rng.bernoulli(1.0) && !rng.bernoulli(0.0));
        assert_eq!(rng.bits(), Rng::new(7).bits());
    }

    #[test]
    fn integers_include_both_ends() {
        let mut rng = FastRng::fast(7);
        let drawn = std::collections::BTreeSet::from_iter((0..100).map(|_| rng.integer(-1, 1)));
        assert_eq!(Vec::from_iter(drawn), [-1, 0, 1]);
    }
}
