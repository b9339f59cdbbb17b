//! What gold buys.

use serde::{Deserialize, Serialize};

use crate::{Kit, Profile, Upgrades};

/// The paper's.
const PRICE_OF_A_POINT: u32 = 1000;
const PRICE_OF_A_PACK: u32 = 100;
const ROUNDS_IN_A_PACK: u32 = 90;
const MOST_SPARE: u32 = 600;

/// Something for sale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ware {
    /// Rounds and a grenade.
    Ammunition,
    /// A point of it.
    Strength,
    /// A point of it.
    Dexterity,
    /// A point of it.
    Intelligence,
}

/// Why he cannot buy it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// By this much gold.
    Short(u32),
    /// He can have no more.
    Full,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Short(gold) => write!(out, "{gold} gold short"),
            Self::Full => write!(out, "You can have no more"),
        }
    }
}

impl Ware {
    /// In the order of the shop.
    pub const ALL: [Self; 4] = [Self::Ammunition, Self::Strength, Self::Dexterity, Self::Intelligence];

    /// In gold.
    pub fn price(self) -> u32 {
        if self == Self::Ammunition { PRICE_OF_A_PACK } else { PRICE_OF_A_POINT }
    }

    /// With the points that he has.
    pub fn label(self, mut upgrades: Upgrades) -> String {
        let effect = match self {
            Self::Ammunition => return format!("Ammunition: {ROUNDS_IN_A_PACK} rounds and a grenade"),
            Self::Strength => "+10 health",
            Self::Dexterity => "+5% speed, +3% reloading",
            Self::Intelligence => "+5% rate of fire, +1 round",
        };
        format!("{self:?} {}/{}: {effect}", self.points(&mut upgrades).map_or(0, |it| *it), Upgrades::MOST)
    }

    fn points(self, upgrades: &mut Upgrades) -> Option<&mut u8> {
        match self {
            Self::Ammunition => None,
            Self::Strength => Some(&mut upgrades.strength),
            Self::Dexterity => Some(&mut upgrades.dexterity),
            Self::Intelligence => Some(&mut upgrades.intelligence),
        }
    }

    /// Whether he can buy it now.
    pub fn check(self, profile: &Profile) -> Result<(), Refusal> {
        let is_laden = profile.kit.has_grenade && profile.kit.spare >= MOST_SPARE;
        if self.points(&mut { profile.upgrades }).map_or(is_laden, |it| *it >= Upgrades::MOST) {
            Err(Refusal::Full)
        } else if profile.gold < self.price() {
            Err(Refusal::Short(self.price() - profile.gold))
        } else {
            Ok(())
        }
    }

    pub(crate) fn buy(self, profile: &mut Profile) -> Result<(), Refusal> {
        self.check(profile)?;
        profile.gold -= self.price();
        match self.points(&mut profile.upgrades) {
            Some(points) => *points += 1,
            None => {
                profile.kit.has_grenade = true;
                profile.kit.stow(ROUNDS_IN_A_PACK);
            }
        }
        Ok(())
    }
}

impl Kit {
    /// Takes as many of these rounds as he has room for, and says how many that was.
    pub(crate) fn stow(&mut self, rounds: u32) -> u32 {
        let taken = rounds.min(MOST_SPARE.saturating_sub(self.spare));
        self.spare += taken;
        taken
    }
}
