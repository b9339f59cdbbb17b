//! Typed ids for the things in a compiled level, and the list and the set that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A position in one particular list.
pub trait Id: Copy + 'static {
    /// The id of the entry at `index`.
    fn from_index(index: usize) -> Self;
    /// The position in the list, counted from 0.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(u32);

        impl Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A guard or a laser. The index of a guard is also his position in the level file's `guards`.
    SensorId;
    /// A door, item, switch, health pack, distraction or trigger, or one direction of a passage.
    DeviceId;
    /// One of the level's hiding spots.
    HidingSpotId;
    /// One of the player's weapons.
    WeaponId;
    /// One of the player's kinds of noisemaker.
    NoisemakerId;
}

/// A list that only ids of type `I` can index.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct IdVec<I, T> {
    entries: Vec<T>,
    #[serde(skip)]
    id: PhantomData<I>,
}

impl<I: Id, T> IdVec<I, T> {
    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The entry, or `None` for an id that belongs to a longer list, as one from a damaged save may.
    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.entries.get(id.index())
    }

    /// Adds an entry at the end, and returns its id.
    pub fn push(&mut self, entry: T) -> I {
        self.entries.push(entry);
        I::from_index(self.entries.len() - 1)
    }

    /// Every id, in order.
    #[inline]
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone + use<I, T> {
        (0..self.entries.len()).map(I::from_index)
    }

    /// Every entry, in order.
    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.entries.iter()
    }

    /// Every entry with its id, in order.
    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.ids().zip(&self.entries)
    }

    /// The id of the first entry that `is_wanted`.
    pub fn position(&self, is_wanted: impl FnMut(&T) -> bool) -> Option<I> {
        self.entries.iter().position(is_wanted).map(I::from_index)
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for IdVec<I, T> {
    fn from(entries: Vec<T>) -> Self {
        Self { entries, id: PhantomData }
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Entries: IntoIterator<Item = T>>(entries: Entries) -> Self {
        Vec::from_iter(entries).into()
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.entries[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.entries[id.index()]
    }
}

/// A bit set of ids. It needs no heap memory while every index is under 128.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct IdSet<I> {
    words: SmallVec<[u64; 2]>,
    id: PhantomData<I>,
}

impl<I: Id> IdSet<I> {
    /// Adds `id` to the set.
    pub fn insert(&mut self, id: I) {
        let index = id.index();
        if self.words.len() <= index / 64 {
            self.words.resize(index / 64 + 1, 0);
        }
        self.words[index / 64] |= 1 << (index % 64);
    }

    /// Whether `id` is in the set.
    #[inline]
    pub fn contains(&self, id: I) -> bool {
        let index = id.index();
        self.words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// The number of ids in the set.
    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The ids in the set, in order.
    pub fn iter(&self) -> impl Iterator<Item = I> {
        self.words.iter().enumerate().flat_map(|(position, &word)| {
            // Each step clears the lowest bit that is set.
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| I::from_index(position * 64 + rest.trailing_zeros() as usize))
        })
    }
}

// The derived clone of a `SmallVec` copies word by word, and a search clones these sets often.
impl<I> Clone for IdSet<I> {
    #[inline]
    fn clone(&self) -> Self {
        Self { words: SmallVec::from_slice(&self.words), id: PhantomData }
    }
}

impl<I> Default for IdSet<I> {
    fn default() -> Self {
        Self { words: SmallVec::new(), id: PhantomData }
    }
}

impl<I: Id> Extend<I> for IdSet<I> {
    fn extend<Ids: IntoIterator<Item = I>>(&mut self, ids: Ids) {
        ids.into_iter().for_each(|id| self.insert(id));
    }
}

impl<I: Id> FromIterator<I> for IdSet<I> {
    fn from_iter<Ids: IntoIterator<Item = I>>(ids: Ids) -> Self {
        let mut set = Self::default();
        set.extend(ids);
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_lists_its_ids_in_order_across_words() {
        let set: IdSet<SensorId> = [200, 0, 63, 64, 63].map(SensorId).into_iter().collect();
        assert_eq!(Vec::from_iter(set.iter().map(Id::index)), [0, 63, 64, 200]);
        assert_eq!(set.count(), 4);
        assert!(set.contains(SensorId(200)) && !set.contains(SensorId(65)) && !set.contains(SensorId(9000)));
    }

    #[test]
    fn ids_and_lists_are_saved_as_plain_numbers_and_arrays() {
        let list: IdVec<DeviceId, SensorId> = vec![SensorId(3), SensorId(1)].into();
        assert_eq!(serde_json::to_string(&list).unwrap(), "[3,1]");
    }
}
