//! Target selection: which enemy a companion should strike.

use std::mem::MaybeUninit;

use ghostrun::{Battle, Combatant, Targeting};

use crate::boundary::status_of;
use crate::memory::{read_array, write_out};
use crate::point::GhostrunPoint;
use crate::status::{Fallible, GhostrunStatus};

/// A strategy for choosing which enemy to strike.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum GhostrunTargeting {
    /// Tries each enemy and plays the rest of the fight out. This strategy gives the best results.
    LookAhead = 0,
    /// The enemy with the greatest attack times the health of all the other enemies.
    Threat = 1,
    /// The nearest enemy.
    Closest = 2,
    /// The enemy with the least health.
    LowestHealth = 3,
    /// The enemy that deals the most damage.
    HighestAttack = 4,
    /// A random enemy.
    Random = 5,
    /// The enemy that the player struck last, or the nearest if that enemy is down.
    CopyPlayer = 6,
}

/// Each strategy as C names it and as the library does.
const TARGETINGS: [(GhostrunTargeting, Targeting); 7] = [
    (GhostrunTargeting::LookAhead, Targeting::LookAhead),
    (GhostrunTargeting::Threat, Targeting::Threat),
    (GhostrunTargeting::Closest, Targeting::Closest),
    (GhostrunTargeting::LowestHealth, Targeting::LowestHealth),
    (GhostrunTargeting::HighestAttack, Targeting::HighestAttack),
    (GhostrunTargeting::Random, Targeting::Random),
    (GhostrunTargeting::CopyPlayer, Targeting::CopyPlayer),
];

/// Converts the number of a [`GhostrunTargeting`]. C passes a plain number, because an enum that held an unknown
/// value would be undefined behaviour in Rust.
fn targeting_with_number(number: u32) -> Fallible<Targeting> {
    match TARGETINGS.iter().find(|(in_c, _)| *in_c as u32 == number) {
        Some(&(_, targeting)) => Ok(targeting),
        None => Err(GhostrunStatus::OutOfRange.because(format!("`targeting` cannot be {number}"))),
    }
}

/// An ally or an enemy in a fight. A combatant with no health is down.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunCombatant {
    pub at: GhostrunPoint,
    /// The health that each blow from this combatant takes away.
    pub attack: f64,
    pub health: f64,
}

impl From<&GhostrunCombatant> for Combatant {
    fn from(combatant: &GhostrunCombatant) -> Self {
        Self::new(combatant.at.into(), combatant.attack, combatant.health)
    }
}

/// Which ally is to choose a target, and by which strategy.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunTurn {
    /// The seed for GHOSTRUN_TARGETING_RANDOM. Other strategies ignore it.
    pub seed: u64,
    /// The index of the ally who chooses. Ally 0 is the player.
    pub ally: u32,
    /// The strategy, which is one of the values of GhostrunTargeting.
    pub targeting: u32,
    /// The index of the enemy that the player struck last, or -1 for none.
    pub players_target: i32,
}

/// Returns the index of the enemy that an ally should strike, or -1 if all enemies are down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_choose_target(
    allies: *const GhostrunCombatant,
    ally_count: usize,
    enemies: *const GhostrunCombatant,
    enemy_count: usize,
    turn: GhostrunTurn,
    target: Option<&mut MaybeUninit<i32>>,
) -> GhostrunStatus {
    status_of(|| {
        let targeting = targeting_with_number(turn.targeting)?;
        let allies = unsafe { read_array("allies", allies, ally_count) }?;
        let enemies = unsafe { read_array("enemies", enemies, enemy_count) }?;
        let mut battle =
            Battle::new(allies.iter().map(Into::into).collect(), enemies.iter().map(Into::into).collect());
        battle.players_target = turn.players_target.try_into().ok();
        write_out("target", target, || {
            let enemy = battle.target(turn.ally as usize, targeting, turn.seed)?;
            Ok(enemy.map_or(-1, |index| index as i32))
        })
    })
}
