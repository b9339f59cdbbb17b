//! Conversions between angles and unit vectors. They use `libm` and plain arithmetic, so that every platform gets
//! the same bits.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use super::Vec2;

/// The unit vector at an angle counter-clockwise from +x.
#[inline]
pub fn direction(radians: f64) -> Vec2 {
    let (sine, cosine) = libm::sincos(radians);
    Vec2::new(cosine, sine)
}

/// The angle of a vector, in radians.
pub fn bearing(vector: Vec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// A faster [`direction`], accurate to 1e-13 plus the rounding error of `radians`. It has no branches, which makes
/// it several times faster in the visibility test's inner loop.
#[inline]
pub fn quick_direction(radians: f64) -> Vec2 {
    // Adding this constant rounds a number to the nearest integer, and leaves that integer in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    const QUARTERS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    let rounded = radians * FRAC_2_PI + ROUNDER;
    let rest = radians - (rounded - ROUNDER) * FRAC_PI_2;
    // Evaluate the Taylor series of cos(rest) and of sin(rest) / rest together, by Horner's rule.
    let series = (1..=7).rev().fold(Vec2::ONE, |tail, term| {
        let even = f64::from(2 * term);
        Vec2::ONE
            - tail * (Vec2::new(1.0 / (even * (even - 1.0)), 1.0 / (even * (even + 1.0))) * (rest * rest))
    });
    QUARTERS[rounded.to_bits() as usize % 4].rotate(Vec2::new(series.x, series.y * rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_direction_is_as_near_as_it_says() {
        for radians in (-20_000..20_000).flat_map(|it| [f64::from(it) * 1e-3, f64::from(it) * 0.9]) {
            let error = quick_direction(radians).distance(direction(radians));
            assert!(error < 1e-13 + radians.abs() * f64::EPSILON, "{error} at {radians}");
        }
    }
}
