//! Splits names into words, and scores how well a name fits a meaning such as "the speed of walking".

use std::collections::HashMap;
use std::sync::OnceLock;

/// Words that are separated by spaces, each list with the weight of its words.
type Weights = &'static [(i32, &'static str)];

/// Words that say nothing about what a name means.
const FILLERS: &str = "the of to at in is on m f d my base default main new prefab variant object node body \
    prop char env fx";

/// The most that the unknown words of one name cost together, so that a long name still counts.
const MAX_UNKNOWN: usize = 2;

/// The words that speak for and against one meaning.
pub struct Meaning {
    /// A name needs one of these. Only the heaviest counts.
    heads: Weights,
    /// Each of these counts. A word that is in neither list costs 1.
    modifiers: Weights,
    /// Each word's weight, and whether it is a head.
    index: OnceLock<HashMap<&'static str, (i32, bool)>>,
}

impl Meaning {
    pub const fn new(heads: Weights, modifiers: Weights) -> Self {
        Self { heads, modifiers, index: OnceLock::new() }
    }

    /// The score of `name`, or `None` if it has none of the head words.
    pub fn score(&self, name: &str) -> Option<i32> {
        let (heads, others): (Vec<_>, Vec<_>) =
            self.weigh(name).partition(|entry| entry.is_some_and(|(_, is_head)| is_head));
        let head = heads.into_iter().flatten().map(|(weight, _)| weight).max()?;
        let unknown = others.iter().filter(|entry| entry.is_none()).take(MAX_UNKNOWN).count() as i32;
        Some(head + others.into_iter().flatten().map(|(weight, _)| weight).sum::<i32>() - unknown)
    }

    /// The best score of any of `names`, and at least 0.
    pub fn best<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> i32 {
        names.into_iter().filter_map(|name| self.score(name)).fold(0, i32::max)
    }

    pub fn fits(&self, name: &str) -> bool {
        self.best([name]) > 0
    }

    /// What the name of a value's holder adds to the value's score. A gun's `speed` is not a speed of walking.
    pub fn context(&self, holder: &str) -> i32 {
        let modifiers = self.weigh(holder).flatten().filter(|(_, is_head)| !is_head);
        modifiers.map(|(weight, _)| weight).sum::<i32>().min(2)
    }

    /// The entry of each word of `name`. Two known words may be run together, as in `walkspeed`.
    fn weigh(&self, name: &str) -> impl Iterator<Item = Option<(i32, bool)>> {
        let index = self.index.get_or_init(|| {
            let entries = |weights: Weights, is_head: bool| {
                weights.iter().flat_map(move |&(weight, list)| {
                    list.split_whitespace().map(move |word| (word, (weight, is_head)))
                })
            };
            let fillers = entries(&[(0, FILLERS)], false);
            fillers.chain(entries(self.modifiers, false)).chain(entries(self.heads, true)).collect()
        });
        let entry = |word: &str| index.get(word).or_else(|| index.get(word.strip_suffix('s')?)).copied();
        words(name).into_iter().flat_map(move |word| {
            let halves = |at: usize| {
                let (first, second) = word.split_at_checked(at).filter(|(_, second)| second.len() > 2)?;
                Some(vec![Some(entry(first)?), Some(entry(second)?)])
            };
            match entry(&word) {
                None => (3..word.len().min(12)).find_map(halves).unwrap_or(vec![None]),
                known => vec![known],
            }
        })
    }
}

/// The words of `name` in lower case: `maxFOVAngle_2` gives `max`, `fov` and `angle`.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|character: char| !character.is_alphabetic()) {
        let letters: Vec<char> = run.chars().collect();
        for (at, letter) in letters.iter().enumerate() {
            let is_before_lower_case = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            if at == 0 || letter.is_uppercase() && (letters[at - 1].is_lowercase() || is_before_lower_case) {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut() {
                word.extend(letter.to_lowercase());
            }
        }
    }
    words
}

/// Whether `name` has any of the words in `list`, which are separated by spaces.
pub fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| list.split_whitespace().any(|listed| listed == word))
}
