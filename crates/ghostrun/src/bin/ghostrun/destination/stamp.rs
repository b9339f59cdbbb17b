//! A few words inside a file that say what ghostrun wrote there, with a hash that shows any later edit.
//!
//! A stamp is a label and a hash, such as `ghostrun plan 8c1f0e5b6a7d2c39`. The hash is of the whole file,
//! with zeros in its own place. It guards against accidents, and not against forgery.

use std::hash::Hasher;

const BLANK: &str = "0000000000000000";
/// A user's own text may hold the label too. Only this many are tried, since each costs a pass over the file.
const MAX_CANDIDATES: usize = 16;

/// What `embed` makes of the right stamp. It returns a file's text, given a stamp to put in it.
pub fn apply(label: &str, embed: impl Fn(&str) -> String) -> String {
    embed(&format!("{label} {}", hash(&embed(&format!("{label} {BLANK}")))))
}

pub fn is_present(label: &str, text: &str) -> bool {
    hashes(label, text).next().is_some()
}

pub fn is_intact(label: &str, text: &str) -> bool {
    hashes(label, text).take(MAX_CANDIDATES).any(|found| hash(&text.replace(found, BLANK)) == found)
}

/// The hash of each stamp in `text` that has this `label`.
fn hashes<'a>(label: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let found = text.split(label).skip(1).filter_map(|rest| rest.strip_prefix(' ')?.get(..BLANK.len()));
    found.filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// It leaves out carriage returns, which Git may add when it checks a file out.
fn hash(text: &str) -> String {
    let mut hasher = fnv::FnvHasher::default();
    text.split('\r').for_each(|part| hasher.write(part.as_bytes()));
    format!("{:016x}", hasher.finish())
}
