//! The reasons why an action is not permitted, and their messages.

use super::ResolvedAction;
use crate::ids::SensorId;
use crate::model::{Fact, World};
use crate::terrain::Unreachable;
use crate::text::{count, number, quoted};
use crate::work::WorkLimitExceeded;

/// Why the player cannot do an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// The guard is a camera or the like, and cannot be taken down.
    Invulnerable,
    /// The rules allow no take-down of this kind on this guard.
    Forbidden,
    /// The plan has reached `max_takedowns`.
    TooManyTakedowns,
    /// The guard is already down, or the device has already been used.
    AlreadyDone,
    /// The player is carrying the body of this guard.
    Carrying(SensorId),
    /// The player has no body to drop.
    NoBody,
    /// A body must be dropped in a hiding spot, and the player is in none.
    NoHidingSpot,
    /// The hiding spot has no room for another body.
    FullHidingSpot,
    /// The target is this far away, which is too far.
    OutOfReach(f64),
    /// The player is outside the arc behind the guard.
    NotBehind,
    /// An obstacle is between the player and the target.
    Shielded,
    /// The noisemaker would land outside the level.
    OutOfBounds,
    /// The player has no shot or no noisemaker left.
    NoneLeft,
    /// This fact must be true first: the player needs a key, or a guard still carries the item.
    Needs(Fact),
    /// Only a switch opens the door.
    NoHandle,
    /// The player is busy with another action until this time.
    Busy(f64),
    /// The player is in a fight.
    Fighting,
    /// This guard has noticed the player. Only a running game goes on after that.
    NoticedBy(SensorId),
    /// Finding the guard's pose takes too much work.
    WorkLimitExceeded,
}

impl From<Unreachable> for Refusal {
    fn from(reason: Unreachable) -> Self {
        match reason {
            Unreachable::TooFar(distance) => Self::OutOfReach(distance),
            Unreachable::Blocked => Self::Shielded,
        }
    }
}

impl From<WorkLimitExceeded> for Refusal {
    fn from(WorkLimitExceeded: WorkLimitExceeded) -> Self {
        Self::WorkLimitExceeded
    }
}

impl Refusal {
    /// A sentence that says why `action` is refused. `carried` is the guard whose body the player holds.
    pub fn message(self, world: &World, action: ResolvedAction, carried: Option<SensorId>) -> String {
        let name = |guard: SensorId| quoted(world.sensors().name(guard));
        let (what, pronoun) = match action {
            ResolvedAction::Takedown(guard) | ResolvedAction::Shoot { guard, .. } => {
                (format!("{} cannot be taken down", world.sensors().describe(guard)), "he")
            }
            ResolvedAction::Drop => ("the body cannot be dropped".into(), "it"),
            ResolvedAction::Use(device) => (
                format!(
                    "{} {} cannot be used",
                    world.device(device).noun,
                    quoted(&world.device(device).name)
                ),
                "it",
            ),
            ResolvedAction::Throw { noisemaker, .. } => (
                format!("{} cannot be thrown", quoted(&world.player().noisemakers[noisemaker].id)),
                "the place",
            ),
        };
        let body = carried.map(name).unwrap_or_default();
        let why = match self {
            Self::NoBody => return "there is no body to drop".into(),
            Self::NoHidingSpot => return format!("the body of {body} is dropped outside a hiding spot"),
            Self::FullHidingSpot => {
                return format!("the body of {body} is dropped in a hiding spot that is full");
            }
            Self::Invulnerable => "he is invulnerable".into(),
            Self::Forbidden => "the rules forbid take-downs".into(),
            Self::TooManyTakedowns => format!(
                "the rules allow only {}",
                count(world.rules().max_takedowns.unwrap_or(0) as usize, "take-down")
            ),
            Self::AlreadyDone if pronoun == "he" => "he is already down".into(),
            Self::AlreadyDone => "that has been done already".into(),
            Self::Carrying(body) => format!("the player is carrying {}", name(body)),
            Self::OutOfReach(distance) => format!("{pronoun} is out of reach, {} away", number(distance)),
            Self::NotBehind => "the player is not behind him".into(),
            Self::Shielded if world.is_basic() => "a wall or fence is in between".into(),
            Self::Shielded => "something is in between".into(),
            Self::OutOfBounds => "the place is outside the bounds".into(),
            Self::NoneLeft if pronoun == "he" => "the weapon has no shot left".into(),
            Self::NoneLeft => "none is left".into(),
            Self::Needs(Fact::Used(key)) => {
                format!("the player does not have {}", quoted(&world.device(key).name))
            }
            Self::Needs(Fact::Down(guard) | Fact::Lured(guard)) => {
                format!("{} still has it", world.sensors().describe(guard))
            }
            Self::NoHandle => "only a switch opens it".into(),
            Self::Busy(until) => format!("the player is busy until {} s", number(until)),
            Self::Fighting => "the player is in a fight".into(),
            Self::NoticedBy(guard) => format!("{} has noticed the player", world.sensors().describe(guard)),
            Self::WorkLimitExceeded => "the guards are too much work to follow".into(),
        };
        format!("{what}: {why}")
    }
}
