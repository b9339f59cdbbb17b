use super::{Deed, Fact};
use crate::level::World;
use crate::sight::Overload;
use crate::text::{count, number, quoted};

/// Why a deed cannot be done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Invulnerable,
    Forbidden,
    TooManyTakedowns,
    AlreadyDone,
    Carrying(usize),
    NoBody,
    NoHidingSpot,
    FullHidingSpot,
    /// This far away.
    OutOfReach(f64),
    NotBehind,
    Shielded,
    OutOfBounds,
    NoneLeft,
    Needs(Fact),
    NoHandle,
    /// Until this time.
    Busy(f64),
    Fighting,
    /// This guard has noticed the player. Only a running game goes on after that.
    NoticedBy(usize),
    Overload,
}

impl From<Overload> for Refusal {
    fn from(Overload: Overload) -> Self {
        Self::Overload
    }
}

impl Refusal {
    pub fn message(self, world: &World, deed: Deed, carried: Option<usize>) -> String {
        let name = |guard: usize| quoted(world.guard_id(guard));
        let (what, it) = match deed {
            Deed::Takedown(guard) | Deed::Shoot { guard, .. } => {
                (format!("{} cannot be taken down", world.guard_name(guard)), "he")
            }
            Deed::Drop => ("the body cannot be dropped".into(), "it"),
            Deed::Use(device) => (
                format!(
                    "{} {} cannot be used",
                    world.devices[device].noun,
                    quoted(&world.devices[device].id)
                ),
                "it",
            ),
            Deed::Throw { noisemaker, .. } => (
                format!("{} cannot be thrown", quoted(&world.def.player.noisemakers[noisemaker].id)),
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
                count(world.def.rules.max_takedowns.unwrap_or(0) as usize, "take-down")
            ),
            Self::AlreadyDone if it == "he" => "he is already down".into(),
            Self::AlreadyDone => "that has been done already".into(),
            Self::Carrying(body) => format!("the player is carrying {}", name(body)),
            Self::OutOfReach(distance) => format!("{it} is out of reach, {} away", number(distance)),
            Self::NotBehind => "the player is not behind him".into(),
            Self::Shielded if world.is_basic => "a wall or fence is in between".into(),
            Self::Shielded => "something is in between".into(),
            Self::OutOfBounds => "the place is outside the bounds".into(),
            Self::NoneLeft if it == "he" => "the weapon has no shot left".into(),
            Self::NoneLeft => "none is left".into(),
            Self::Needs(fact) => match world.device_of(fact) {
                Some(key) => format!("the player does not have {}", quoted(&key.id)),
                None => format!("{} still has it", world.guard_name(fact)),
            },
            Self::NoHandle => "only a switch opens it".into(),
            Self::Busy(until) => format!("the player is busy until {} s", number(until)),
            Self::Fighting => "the player is in a fight".into(),
            Self::NoticedBy(guard) => format!("{} has noticed the player", world.guard_name(guard)),
            Self::Overload => "the guards are too much work to follow".into(),
        };
        format!("{what}: {why}")
    }
}
