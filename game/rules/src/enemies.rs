//! The clockwork sentries. Their damage, and the ratio of their speeds, are the paper's.

use fastrand::Rng;

/// He cannot strike a player whose feet are higher than this, and waits below.
const HIGHEST_REACH: f64 = 0.6;

/// A kind of guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Enemy {
    /// Large, slow and strong.
    Stoker,
    /// Small, quick and frail.
    Tick,
    /// A lamp that only watches and calls. Nothing hurts it.
    Eye,
}

impl Enemy {
    /// Every third guard is a tick.
    pub fn of(index: usize, is_invulnerable: bool) -> Self {
        match index % 3 {
            _ if is_invulnerable => Self::Eye,
            2 => Self::Tick,
            _ => Self::Stoker,
        }
    }

    /// When it is whole.
    pub fn health(self) -> f64 {
        match self {
            Self::Stoker => 100.0,
            Self::Tick => 45.0,
            Self::Eye => f64::INFINITY,
        }
    }

    /// A factor on its speed in a hunt or a chase.
    pub fn pace(self) -> f64 {
        if self == Self::Tick { 8.0 / 6.0 } else { 1.0 }
    }

    /// For destroying it or taking it down.
    pub fn gold(self) -> u32 {
        if self == Self::Tick { 75 } else { 100 }
    }

    fn damage(self) -> [u32; 2] {
        match self {
            Self::Stoker => [15, 25],
            Self::Tick => [10, 20],
            Self::Eye => [0, 0],
        }
    }

    /// Of a blow.
    pub fn mean_damage(self) -> f64 {
        f64::from(self.damage().iter().sum::<u32>()) / 2.0
    }

    /// Whether it can strike someone whose feet are at this height.
    pub fn can_reach(height: f64) -> bool {
        height <= HIGHEST_REACH
    }

    pub(crate) fn blow(self, dice: &mut Rng) -> f64 {
        let [least, most] = self.damage();
        dice.u32(least..=most).into()
    }
}
