//! A few words inside a file that say what ghostrun wrote there, with a hash that shows any later edit.
//!
//! A stamp is a label and a hash, such as `ghostrun plan 8c1f0e5b6a7d2c39`. The hash is of the whole file,
//! with zeros in its own place. It guards against accidents, and not against forgery.

use std::hash::Hasher;

/// Stands in for the hash while the file is being hashed.
const BLANK: &str = "0000000000000000";
/// A user's own text may hold the label too. Only this many stamps are tested, since each costs a pass over the file.
const MAX_CANDIDATES: usize = 16;

/// Returns a file's text with a valid stamp. `embed` returns the text with a given stamp in place, and is called
/// twice: with a blank hash, and then with the hash of that first result.
pub fn apply(label: &str, embed: impl Fn(&str) -> String) -> String {
    embed(&format!("{label} {}", hash(&embed(&format!("{label} {BLANK}")))))
}

/// Whether `text` has a stamp with this `label`, valid or not.
pub fn is_present(label: &str, text: &str) -> bool {
    hashes(label, text).next().is_some()
}

/// Whether `text` has a stamp with this `label` whose hash still matches, so that it has not been edited.
pub fn is_intact(label: &str, text: &str) -> bool {
    hashes(label, text).take(MAX_CANDIDATES).any(|found| hash(&text.replace(found, BLANK)) == found)
}

/// The hash of each stamp in `text` that has this `label`.
fn hashes<'a>(label: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let found = text.split(label).skip(1).filter_map(|rest| rest.strip_prefix(' ')?.get(..BLANK.len()));
    found.filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The 64-bit FNV-1a hash of `text`, in hexadecimal. Carriage returns are left out, because Git may add them when
/// it checks a file out.
fn hash(text: &str) -> String {
    let mut hasher = fnv::FnvHasher::default();
    text.split('\r').for_each(|part| hasher.write(part.as_bytes()));
    format!("{:016x}", hasher.finish())
}
