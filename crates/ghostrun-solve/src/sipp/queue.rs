use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::actions::Act;
use super::dashes::Dash;
use super::moves::Walk;

/// Something that the player might do next.
#[derive(Clone, Copy)]
pub enum Choice {
    Walk(Walk),
    Dash(Dash),
    Act(Act),
}

impl Choice {
    /// The estimate of the way left after it.
    pub fn left(&self) -> f64 {
        match self {
            Self::Walk(walk) => walk.left,
            Self::Dash(dash) => dash.left,
            Self::Act(act) => act.left,
        }
    }
}

/// Choices by priority, lowest first. The heap holds small keys, and the choices stay where they are.
#[derive(Default)]
pub struct Queue {
    order: BinaryHeap<Reverse<u128>>,
    choices: Vec<Choice>,
    vacant: Vec<u32>,
}

impl Queue {
    #[inline]
    pub fn push(&mut self, priority: f64, choice: Choice) {
        let slot = self.vacant.pop().unwrap_or(self.choices.len() as u32);
        match self.choices.get_mut(slot as usize) {
            Some(vacancy) => *vacancy = choice,
            None => self.choices.push(choice),
        }
        self.order.push(key(priority, slot));
    }

    /// Adds `change` to the priority of every choice.
    pub fn reorder(&mut self, change: impl Fn(&Choice) -> f64) {
        let mut keys = std::mem::take(&mut self.order).into_vec();
        for entry in &mut keys {
            let (rank, slot) = ((entry.0 >> 64) as u64, entry.0 as u32);
            let priority = f64::from_bits(if rank >> 63 == 1 { rank ^ 1 << 63 } else { !rank });
            *entry = key(priority + change(&self.choices[slot as usize]), slot);
        }
        self.order = keys.into();
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Choice> {
        let slot = self.order.pop()?.0 as u32;
        self.vacant.push(slot);
        Some(self.choices[slot as usize])
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }
}

#[inline]
fn key(priority: f64, slot: u32) -> Reverse<u128> {
    // Flipping these bits makes floats of either sign sort as integers.
    let bits = priority.to_bits();
    let rank = if priority.is_sign_negative() { !bits } else { bits | 1 << 63 };
    Reverse(u128::from(rank) << 64 | u128::from(slot))
}
