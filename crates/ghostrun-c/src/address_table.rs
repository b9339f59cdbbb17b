//! A table of what C has been given and has not yet freed.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Owns values on behalf of C, each under the address that C knows it by. Any thread may use the table.
pub struct AddressTable<T>(Mutex<BTreeMap<usize, T>>);

impl<T> AddressTable<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// Locks the table.
    pub fn entries(&self) -> MutexGuard<'_, BTreeMap<usize, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the value, so that it is dropped after the table is unlocked. An unknown address gives `None`.
    pub fn remove(&self, address: usize) -> Option<T> {
        let mut entries = self.entries();
        let removed = entries.remove(&address);
        if entries.is_empty() {
            // An emptied map keeps its root node, which the game's leak checker would report. Clearing frees it.
            entries.clear();
        }
        removed
    }
}
