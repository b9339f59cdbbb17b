//! Reads meaning into names: the words that a name is made of, and whether it is a misspelling of another.

use crate::names::{normalized, without_copy_number};

/// Words that are one letter away from a name that ghostrun knows, and that levels use in their own right.
const REAL_WORDS: &[&str] = &[
    "walk", "walks", "well", "wells", "will", "star", "stars", "stat", "stats", "smart", "goat", "goats",
    "clover", "clovers", "covert", "herb", "herbs", "heron", "edit", "exist", "played", "prayer", "slayer",
    "payer", "seed", "skin", "span", "spit", "rage", "ranged", "ranger", "heart", "hearts", "heads", "code",
    "core", "coin", "timer", "tile", "sleep", "fading", "king", "lock", "loop", "loot", "want", "patch",
    "healthy", "doom", "dork", "lager", "layer", "fog", "for", "keg", "router", "rout", "petrol", "phrase",
    "being", "bounce", "rouge", "cove",
];

/// Whether `name` looks like a misspelling of `known`, as "Gaurd" does of "guard".
///
/// That is one slip of the keyboard, or two in a long name. The numbers and letters that tell copies apart, as in
/// "Key2" and "KeyB", are no slip. Nor is another first letter, which mostly makes another word: "hall", "ball".
pub fn is_misspelling(name: &str, known: &str) -> bool {
    if name.len().abs_diff(known.len()) > 16 || name.len() > 100 {
        return false;
    }
    let letters = |name: &str| {
        let mut words = words(without_copy_number(name));
        words.retain(|word| word.parse::<u64>().is_err());
        if words.len() > 1 && words.last().is_some_and(|word| word.chars().count() == 1) {
            words.pop();
        }
        words.concat()
    };
    let [name, known] = [name, known].map(letters);
    if name == known || [&name, &known].iter().any(|word| REAL_WORDS.contains(&word.as_str())) {
        return false;
    }
    let [name, known] = [name, known].map(|word| Vec::from_iter(word.chars()));
    let shorter = name.len().min(known.len());
    let begins_alike =
        shorter >= 3 && (name[0] == known[0] || name[..2] == [known[1], known[0]] || shorter >= 7);
    begins_alike && strsim::generic_damerau_levenshtein(&name, &known) <= if shorter >= 10 { 2 } else { 1 }
}

/// The words of `name` in lower case. `"EliteGuard_2"` gives "elite", "guard" and "2".
pub fn words(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.chars());
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |before| letters[before]);
        let ends_an_acronym = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let begins_a_word = letter.is_uppercase() && (!before.is_uppercase() || ends_an_acronym)
            || letter.is_numeric() != before.is_numeric();
        if begins_a_word || !letter.is_alphanumeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether `word` is one of `wanted`, or the plural of one.
pub fn is_one_of(word: &str, wanted: &[&str]) -> bool {
    let singular = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let forms = [Some(word), word.strip_suffix('s'), singular.as_deref()];
    forms.into_iter().flatten().any(|form| wanted.contains(&form))
}

/// Whether any word of `name`, or the whole of it, is one of `wanted` or the plural of one.
pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    is_one_of(&normalized(name), wanted) || words(name).iter().any(|word| is_one_of(word, wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_other_words_and_from_copies() {
        let slips = [
            ("Gaurd", "guard"),
            ("Gard (2)", "guard"),
            ("rnage", "range"),
            ("Wals", "walls"),
            ("fvo", "fov"),
        ];
        for (name, known) in slips.into_iter().chain([("veiwDistanse", "view_distance"), ("ugard", "guard")])
        {
            assert!(is_misspelling(name, known), "{name}");
        }
        let others =
            [("hall", "wall"), ("Well", "wall"), ("Star", "start"), ("KeyB", "KeyA"), ("Guard_2", "guard")];
        for (name, known) in
            others.into_iter().chain([("seed", "speed"), ("", "on"), ("Room2Door", "Room3Door")])
        {
            assert!(!is_misspelling(name, known), "{name}");
        }
    }

    #[test]
    fn names_split_into_words() {
        assert_eq!(words("CCTVCamera_2b (north)"), ["cctv", "camera", "2", "b", "north"]);
    }
}
