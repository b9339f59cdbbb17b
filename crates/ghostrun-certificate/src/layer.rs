//! What a layer says is certain about the player's past.

use std::collections::BTreeSet;

use crate::format::{self, Duty};
use crate::geometry::Span;
use crate::guard::World;

/// Facts and amounts that every player in a layer shares. To list less, or smaller amounts, is always safe.
#[derive(Clone)]
pub struct Past<'a> {
    /// The guards who are not down.
    pub up: BTreeSet<usize>,
    /// The guards who are up, and on the routine that the layer's clock gives them.
    pub unlured: BTreeSet<usize>,
    /// The ids of the doors, items and health packs that have not been used.
    pub unused: BTreeSet<&'a str>,
    pub takedowns: u32,
    pub wounds: f64,
    pub duty: Option<Duty>,
    /// A guard, and a span of his routine's time in which he sees a body if he is still unlured.
    pub alarm: Option<(usize, Span)>,
}

impl<'a> Past<'a> {
    pub fn of(world: &World<'_>, layer: &'a format::Layer) -> Result<Self, String> {
        let guards = |ids: &[String]| ids.iter().map(|id| world.find(id)).collect::<Result<BTreeSet<_>, _>>();
        let up = guards(&layer.up)?;
        Ok(Self {
            unlured: &guards(&layer.unlured)? & &up,
            up,
            unused: layer.unused.iter().map(String::as_str).collect(),
            takedowns: layer.takedowns,
            wounds: layer.wounds,
            duty: layer.duty.clone(),
            alarm: layer
                .alarm
                .as_ref()
                .map(|(id, times)| world.find(id).map(|guard| (guard, *times)))
                .transpose()?,
        })
    }

    /// Whether all that this says is true of a player who has not yet done anything.
    pub fn is_true_at_the_start(&self) -> bool {
        self.takedowns == 0 && self.wounds <= 0.0 && self.duty.is_none() && self.alarm.is_none()
    }

    /// Whether all that this says follows from `other`, apart from its alarm.
    pub fn follows_from(&self, other: &Self) -> bool {
        self.up.is_subset(&other.up)
            && self.unlured.is_subset(&other.unlured)
            && self.unused.is_subset(&other.unused)
            && self.takedowns <= other.takedowns
            && self.wounds <= other.wounds
            && (self.duty.is_none() || self.duty == other.duty)
    }

    pub fn is_carrying(&self) -> bool {
        self.duty == Some(Duty::Carrying)
    }

    /// This past, after the objects `ids` have been used.
    pub fn using<'i>(&self, ids: impl IntoIterator<Item = &'i String>) -> Self {
        let mut next = self.clone();
        ids.into_iter().for_each(|id| _ = next.unused.remove(id.as_str()));
        next
    }

    /// This past, after the guards for whom `is_lured` holds have left their routines.
    pub fn luring(&self, is_lured: impl Fn(usize) -> bool) -> Self {
        Self {
            unlured: self.unlured.iter().copied().filter(|&guard| !is_lured(guard)).collect(),
            ..self.clone()
        }
    }

    /// This past, after `guard` has gone down.
    pub fn downing(&self, guard: usize) -> Self {
        let mut next = self.luring(|other| other == guard);
        next.up.remove(&guard);
        next
    }
}
