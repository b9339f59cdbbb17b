//! The kinds of clockwork sentry. Their damage and the ratio of their speeds are from the paper.

use fastrand::Rng;

/// A sentry cannot hit a player whose feet are higher than this, and waits below instead.
const MAX_REACH_HEIGHT: f64 = 0.6;

/// A sentry in the current level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enemy {
    /// Decides the sentry's health, speed and damage.
    pub kind: EnemyKind,
    /// The health that is left. At 0 the sentry is down.
    pub health: f64,
}

/// A kind of sentry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EnemyKind {
    /// Large, slow and strong.
    Stoker,
    /// Small, quick and frail.
    Tick,
    /// A lamp that only watches and raises the alarm. It cannot be hurt.
    Eye,
}

impl EnemyKind {
    /// The kind of the level's guard with this index. An invulnerable guard is an eye. Otherwise every third
    /// guard is a tick, and the rest are stokers.
    pub fn of(index: usize, is_invulnerable: bool) -> Self {
        match index % 3 {
            _ if is_invulnerable => Self::Eye,
            2 => Self::Tick,
            _ => Self::Stoker,
        }
    }

    /// The health that it starts with.
    pub fn max_health(self) -> f64 {
        match self {
            Self::Stoker => 100.0,
            Self::Tick => 45.0,
            Self::Eye => f64::INFINITY,
        }
    }

    /// A multiplier on its speed during a hunt or a chase.
    pub fn pace(self) -> f64 {
        if self == Self::Tick { 8.0 / 6.0 } else { 1.0 }
    }

    /// The reward for destroying it or taking it down.
    pub fn gold(self) -> u32 {
        if self == Self::Tick { 75 } else { 100 }
    }

    /// The minimum and the maximum damage of one attack.
    fn damage_range(self) -> [u32; 2] {
        match self {
            Self::Stoker => [15, 25],
            Self::Tick => [10, 20],
            Self::Eye => [0, 0],
        }
    }

    /// The average damage of one attack.
    pub fn mean_damage(self) -> f64 {
        f64::from(self.damage_range().iter().sum::<u32>()) / 2.0
    }

    /// Whether a sentry can hit someone whose feet are at this height.
    pub fn can_reach(height: f64) -> bool {
        height <= MAX_REACH_HEIGHT
    }

    /// Draws the damage of one attack at random.
    pub(crate) fn roll_damage(self, rng: &mut Rng) -> f64 {
        let [min, max] = self.damage_range();
        rng.u32(min..=max).into()
    }
}
