//! The shop, which sells ammunition and upgrades for gold.

use serde::{Deserialize, Serialize};

use crate::{Kit, Profile, Upgrades};

/// The price of one upgrade point, from the paper.
const UPGRADE_PRICE: u32 = 1000;
const AMMUNITION_PRICE: u32 = 100;
const ROUNDS_PER_PACK: u32 = 90;
const MAX_SPARE_ROUNDS: u32 = 600;

/// An item that the shop sells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ware {
    /// A pack of rounds, and a grenade.
    Ammunition,
    /// One point of [`Upgrades::strength`].
    Strength,
    /// One point of [`Upgrades::dexterity`].
    Dexterity,
    /// One point of [`Upgrades::intelligence`].
    Intelligence,
}

/// Why the player cannot buy an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The player needs this much more gold.
    NotEnoughGold(u32),
    /// The player already has the maximum.
    Full,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NotEnoughGold(gold) => write!(out, "{gold} gold short"),
            Self::Full => write!(out, "You can have no more"),
        }
    }
}

impl Ware {
    /// Every item, in the shop's order.
    pub const ALL: [Self; 4] = [Self::Ammunition, Self::Strength, Self::Dexterity, Self::Intelligence];

    /// The price in gold.
    pub fn price(self) -> u32 {
        if self == Self::Ammunition { AMMUNITION_PRICE } else { UPGRADE_PRICE }
    }

    /// The shop's text for this item. For an upgrade it includes the points that the player has.
    pub fn label(self, mut upgrades: Upgrades) -> String {
        let effect = match self {
            Self::Ammunition => return format!("Ammunition: {ROUNDS_PER_PACK} rounds and a grenade"),
            Self::Strength => "+10 health",
            Self::Dexterity => "+5% speed, +3% reloading",
            Self::Intelligence => "+5% rate of fire, +1 round",
        };
        format!(
            "{self:?} {}/{}: {effect}",
            self.points_mut(&mut upgrades).map_or(0, |points| *points),
            Upgrades::MAX_POINTS
        )
    }

    /// The points that this item adds to, or `None` for ammunition.
    fn points_mut(self, upgrades: &mut Upgrades) -> Option<&mut u8> {
        match self {
            Self::Ammunition => None,
            Self::Strength => Some(&mut upgrades.strength),
            Self::Dexterity => Some(&mut upgrades.dexterity),
            Self::Intelligence => Some(&mut upgrades.intelligence),
        }
    }

    /// Checks whether the player can buy this item now.
    pub fn check(self, profile: &Profile) -> Result<(), Refusal> {
        let is_kit_full = profile.kit.has_grenade && profile.kit.spare >= MAX_SPARE_ROUNDS;
        let mut upgrades = profile.upgrades;
        if self.points_mut(&mut upgrades).map_or(is_kit_full, |points| *points >= Upgrades::MAX_POINTS) {
            Err(Refusal::Full)
        } else if profile.gold < self.price() {
            Err(Refusal::NotEnoughGold(self.price() - profile.gold))
        } else {
            Ok(())
        }
    }

    pub(crate) fn buy(self, profile: &mut Profile) -> Result<(), Refusal> {
        self.check(profile)?;
        profile.gold -= self.price();
        match self.points_mut(&mut profile.upgrades) {
            Some(points) => *points += 1,
            None => {
                profile.kit.has_grenade = true;
                profile.kit.add_rounds(ROUNDS_PER_PACK);
            }
        }
        Ok(())
    }
}

impl Kit {
    /// Adds as many of these rounds as there is room for, and returns how many were added.
    pub(crate) fn add_rounds(&mut self, rounds: u32) -> u32 {
        let taken = rounds.min(MAX_SPARE_ROUNDS.saturating_sub(self.spare));
        self.spare += taken;
        taken
    }
}
