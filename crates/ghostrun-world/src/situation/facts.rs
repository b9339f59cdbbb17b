use smallvec::SmallVec;

/// Something that, once true, stays true: a guard is down or off, a device has been set off, or a guard has left
/// his routine. They are numbered in that order, so the fact that a guard is down is his index.
pub type Fact = usize;

/// A set of guards, by index.
pub type GuardSet = Facts;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts(SmallVec<[u64; 2]>);

impl Facts {
    pub fn insert(&mut self, fact: Fact) {
        if self.0.len() <= fact / 64 {
            self.0.resize(fact / 64 + 1, 0);
        }
        self.0[fact / 64] |= 1 << (fact % 64);
    }

    #[inline]
    pub fn contains(&self, fact: Fact) -> bool {
        self.0.get(fact / 64).is_some_and(|word| word >> (fact % 64) & 1 == 1)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }
}

impl FromIterator<usize> for Facts {
    fn from_iter<I: IntoIterator<Item = usize>>(facts: I) -> Self {
        let mut set = Self::default();
        facts.into_iter().for_each(|fact| set.insert(fact));
        set
    }
}
