//! Decides which colliders stop which, from the layer collision matrix and the colliders' layer overrides.

use crate::scene::PhysicsBody;

/// All that decides whether a collider touches another. The fields with bits have one for each layer.
#[derive(Clone, Copy, PartialEq)]
pub struct Filter {
    pub layer: u8,
    /// The layer's row of the collision matrix.
    pub matrix_row: u32,
    pub included: u32,
    pub excluded: u32,
    pub priority: i32,
}

impl Filter {
    /// Whether the two touch, by the rules in Unity's reference for `Collider.layerOverridePriority`. Each makes
    /// its own decision. One that has an override wins, then the higher priority, and in a tie they do not touch.
    fn touches(&self, other: &Self) -> bool {
        let [own, others] = [(self, other), (other, self)].map(|(filter, other)| {
            let bit = 1 << other.layer;
            let has_override = (filter.included | filter.excluded) & bit != 0;
            let decision = (filter.matrix_row | filter.included) & !filter.excluded & bit != 0;
            (has_override.then_some(filter.priority), !decision)
        });
        !own.max(others).1
    }
}

/// The distinct filters of a scene's solid colliders. A layer alone does not say what a collider touches, so each
/// filter takes the place of one layer in a [`PhysicsBody`].
#[derive(Default)]
pub struct Filters(Vec<Filter>);

impl Filters {
    /// The bit of `filter`, or `None` if there are more filters than bits.
    pub fn bit(&mut self, filter: Filter) -> Option<u32> {
        let index = self.0.iter().position(|known| *known == filter).unwrap_or(self.0.len());
        let bit = 1u32.checked_shl(index as u32)?;
        self.0.extend((index == self.0.len()).then_some(filter));
        Some(bit)
    }

    /// Sets what stops `body`. Call it once every filter is known.
    pub fn set_mask(&self, body: &mut PhysicsBody) {
        if body.layers.is_power_of_two() {
            let own = &self.0[body.layers.trailing_zeros() as usize];
            let touched = self.0.iter().enumerate().filter(|(_, other)| own.touches(other));
            body.mask = touched.map(|(index, _)| 1 << index).sum();
        }
    }
}
