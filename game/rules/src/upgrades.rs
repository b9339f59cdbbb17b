//! The three upgrades, with the paper's numbers.

use serde::{Deserialize, Serialize};

/// The points that have been bought of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Upgrades {
    /// Health, and at 25 and 50 the jump.
    pub strength: u8,
    /// Speed, on foot and in reloading.
    pub dexterity: u8,
    /// The rate of fire and the magazine.
    pub intelligence: u8,
}

impl Upgrades {
    /// Of each.
    pub const MOST: u8 = 50;

    /// When he is unhurt.
    pub fn health(self) -> f64 {
        100.0 + 10.0 * f64::from(self.strength)
    }

    /// The speed at which he leaves the ground.
    pub fn jump(self) -> f64 {
        6.0 + 2.0 * f64::from(self.strength / 25)
    }

    /// A factor on every speed on foot.
    pub fn stride(self) -> f64 {
        1.0 + 0.05 * f64::from(self.dexterity)
    }

    /// A factor on the speed of reloading.
    pub fn reloading(self) -> f64 {
        1.0 + 0.03 * f64::from(self.dexterity)
    }

    /// A factor on the rate of fire.
    pub fn cadence(self) -> f64 {
        1.0 + 0.05 * f64::from(self.intelligence)
    }

    /// The rounds that it holds.
    pub fn magazine(self) -> u32 {
        30 + u32::from(self.intelligence)
    }
}
