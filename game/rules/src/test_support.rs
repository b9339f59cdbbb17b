//! Helpers for the tests of several modules.

use crate::{Game, Profile};

/// The frame rates at which results must agree.
pub const FRAME_RATES: [u32; 5] = [20, 30, 60, 144, 240];

/// A new game with a fixed seed.
pub fn game() -> Game {
    Game::new(Profile::new(7))
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}
