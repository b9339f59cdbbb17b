//! Whom a companion should strike.

use std::mem::MaybeUninit;

use ghostrun::{Battle, Combatant, Targeting};

use crate::boundary::{GhostrunStatus, call};
use crate::memory::{GhostrunPoint, give, items};

/// A way of choosing whom to strike.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum GhostrunTargeting {
    /// Tries each target and plays the fight out. It is the best.
    LookAhead = 0,
    Threat = 1,
    Closest = 2,
    LowestHealth = 3,
    HighestAttack = 4,
    Random = 5,
    CopyPlayer = 6,
}

const TARGETINGS: [(GhostrunTargeting, Targeting); 7] = [
    (GhostrunTargeting::LookAhead, Targeting::LookAhead),
    (GhostrunTargeting::Threat, Targeting::Threat),
    (GhostrunTargeting::Closest, Targeting::Closest),
    (GhostrunTargeting::LowestHealth, Targeting::LowestHealth),
    (GhostrunTargeting::HighestAttack, Targeting::HighestAttack),
    (GhostrunTargeting::Random, Targeting::Random),
    (GhostrunTargeting::CopyPlayer, Targeting::CopyPlayer),
];

/// One who fights. With no health he is down.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunCombatant {
    pub at: GhostrunPoint,
    /// The health that each of his blows takes.
    pub attack: f64,
    pub health: f64,
}

/// Whose turn it is, and how he chooses.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunTurn {
    /// Only for GHOSTRUN_TARGETING_RANDOM.
    pub seed: u64,
    /// His index among the allies, of whom the player is the first.
    pub ally: u32,
    /// A GhostrunTargeting.
    pub targeting: u32,
    /// The index of the enemy whom the player struck last, or -1.
    pub players_target: i32,
}

/// The index of the enemy to strike, or -1 if all are down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_choose_target(
    allies: *const GhostrunCombatant,
    ally_count: usize,
    enemies: *const GhostrunCombatant,
    enemy_count: usize,
    turn: GhostrunTurn,
    target: Option<&mut MaybeUninit<i32>>,
) -> GhostrunStatus {
    let side = |name, pointer: *const GhostrunCombatant, count| {
        let side = unsafe { items(name, pointer, count) };
        side.map(|all| all.iter().map(|it| Combatant::new(it.at.into(), it.attack, it.health)).collect())
    };
    call(|| {
        let unknown =
            || GhostrunStatus::OutOfRange.because(format!("`targeting` cannot be {}", turn.targeting));
        let (_, targeting) =
            TARGETINGS.iter().find(|it| it.0 as u32 == turn.targeting).ok_or_else(unknown)?;
        let mut battle =
            Battle::new(side("allies", allies, ally_count)?, side("enemies", enemies, enemy_count)?);
        battle.players_target = turn.players_target.try_into().ok();
        give("target", target, || {
            Ok(battle.target(turn.ally as usize, *targeting, turn.seed)?.map_or(-1, |it| it as i32))
        })
    })
}
