use std::f64::consts::TAU;

use ghostrun_world::geometry::{Rect, Vec2, direction};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// Random numbers that are the same for a seed on every platform.
pub struct Chance(Pcg64Mcg);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// From 0 up to 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        ghostrun_world::patrol::random_fraction(self.0.next_u64())
    }

    #[inline]
    pub fn happens(&mut self, probability: f64) -> bool {
        probability >= 1.0 || probability > 0.0 && self.fraction() < probability
    }

    pub fn index(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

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

    /// `middle` and `width` are angles.
    pub fn in_sector(&mut self, centre: Vec2, radius: f64, middle: f64, width: f64) -> Vec2 {
        centre + direction(middle + width * (self.fraction() - 0.5)) * radius * self.fraction().sqrt()
    }
}
