//! The three upgrades and their effects. The numbers are from the paper.

use serde::{Deserialize, Serialize};

/// The points that the player has bought of each upgrade. The field names are keys in save files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Upgrades {
    /// Raises health. At 25 and at 50 points it also raises the jump.
    pub strength: u8,
    /// Raises the speed of moving and of reloading.
    pub dexterity: u8,
    /// Raises the rate of fire and the size of the magazine.
    pub intelligence: u8,
}

impl Upgrades {
    /// The maximum number of points in each upgrade.
    pub const MAX_POINTS: u8 = 50;

    /// The player's health when unhurt.
    pub fn max_health(self) -> f64 {
        100.0 + 10.0 * f64::from(self.strength)
    }

    /// The upward speed at the start of a jump.
    pub fn jump_speed(self) -> f64 {
        6.0 + 2.0 * f64::from(self.strength / 25)
    }

    /// The multiplier on every movement speed.
    pub fn speed_factor(self) -> f64 {
        1.0 + 0.05 * f64::from(self.dexterity)
    }

    /// The multiplier on the speed of reloading.
    pub fn reload_factor(self) -> f64 {
        1.0 + 0.03 * f64::from(self.dexterity)
    }

    /// The multiplier on the rate of fire.
    pub fn fire_rate_factor(self) -> f64 {
        1.0 + 0.05 * f64::from(self.intelligence)
    }

    /// The number of rounds that the rifle holds.
    pub fn magazine(self) -> u32 {
        30 + u32::from(self.intelligence)
    }
}
