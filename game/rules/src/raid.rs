//! One visit to a level.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Enemy, Profile};

const FIRST_ROOMS: u32 = 6;
const ROOMS_A_DEPTH: u32 = 2;
const MOST_ROOMS: u32 = 30;
/// The plan leaves at least this much to spare, so that a person can follow the hint.
const MARGIN: f64 = 0.4;
/// Of a stone from his sling.
pub const COMPANION_DAMAGE: f64 = 10.0;
/// Of his sling.
pub const COMPANION_RANGE: f64 = 10.0;
const COMPANION_HEALTH: f64 = 120.0;
const SLING_TIME: f64 = 1.2;
/// How long he is away when he has been beaten.
const RETREAT_TIME: f64 = 20.0;

/// Where the player is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Venue {
    /// The hub.
    #[default]
    Yard,
    /// The next of his dungeons.
    Dungeon,
    /// A level file, which is no part of his descent.
    File,
}

/// Something that guards hear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Noise {
    Footstep,
    Knife,
    Bolt,
    Rifle,
    Grenade,
}

impl Noise {
    /// How far it carries, round the walls.
    pub fn earshot(self) -> f64 {
        match self {
            Self::Footstep | Self::Knife => 4.0,
            Self::Bolt => 7.0,
            Self::Rifle => 16.0,
            Self::Grenade => 24.0,
        }
    }
}

/// What to ask the generator for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the generator's option of that name")]
pub struct Order {
    pub seed: u64,
    pub rooms: u32,
    pub difficulty: f64,
    pub min_margin: f64,
}

impl Profile {
    /// His next dungeon.
    pub fn order(&self) -> Order {
        Order {
            // Neighbouring seeds share no dungeon.
            seed: u64::from(self.seed) << 16 | u64::from(self.depth),
            rooms: self.depth.saturating_mul(ROOMS_A_DEPTH).saturating_add(FIRST_ROOMS).min(MOST_ROOMS),
            difficulty: self.difficulty,
            min_margin: MARGIN,
        }
    }
}

/// How he did, as the toolkit's rule for the next difficulty takes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Performance {
    /// He died, or went home.
    pub gave_up: bool,
    /// How often a guard noticed him.
    pub times_seen: u32,
    /// His time over the plan's.
    pub time_ratio: f64,
}

/// What lasts only until he leaves.
#[derive(Clone, Debug, Default)]
pub struct Raid {
    /// Where it is.
    pub venue: Venue,
    /// Each guard, with the health that he has left.
    pub enemies: Vec<(Enemy, f64)>,
    /// Since he came.
    pub time: f64,
    /// How often a guard has noticed him.
    pub times_seen: u32,
    /// What he has earned here.
    pub gold: u32,
    pub(crate) hidden: BTreeSet<usize>,
    companion_wounds: f64,
    companion_away_until: f64,
    sling_ready_at: f64,
}

impl Raid {
    /// Each guard is given by whether he is invulnerable.
    pub(crate) fn new(venue: Venue, guards: &[bool]) -> Self {
        let enemies = guards.iter().enumerate().map(|(index, &it)| Enemy::of(index, it));
        Self { venue, enemies: enemies.map(|it| (it, it.health())).collect(), ..Self::default() }
    }

    /// The sentries that can still be brought down.
    pub fn standing(&self) -> usize {
        self.enemies.iter().filter(|it| it.1 > 0.0 && it.0 != Enemy::Eye).count()
    }

    /// What he has left. At 0 he is away.
    pub fn companion_health(&self) -> f64 {
        if self.time < self.companion_away_until { 0.0 } else { COMPANION_HEALTH - self.companion_wounds }
    }

    pub(crate) fn wound_the_companion(&mut self, damage: f64) {
        self.companion_wounds += damage;
        if self.companion_wounds >= COMPANION_HEALTH {
            (self.companion_wounds, self.companion_away_until) = (0.0, self.time + RETREAT_TIME);
        }
    }

    /// Whether he has a stone ready. If so, it is used.
    pub fn draw_the_sling(&mut self) -> bool {
        let is_ready = self.time >= self.sling_ready_at && self.companion_health() > 0.0;
        if is_ready {
            self.sling_ready_at = self.time + SLING_TIME;
        }
        is_ready
    }
}
