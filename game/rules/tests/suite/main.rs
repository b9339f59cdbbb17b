//! The rules, with no engine.

mod arms;
mod motion;
mod progress;
mod saves;

use underwick_rules::{Game, Profile};

const FRAME_RATES: [u32; 5] = [20, 30, 60, 144, 240];

fn game() -> Game {
    Game::new(Profile::new(7))
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}
