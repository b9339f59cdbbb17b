//! Small pieces of wording that several parts of a report share.

use ghostrun_solve::Verdict;
use ghostrun_world::text::{listed, quoted};
use serde::Serializer;

/// Names guards by their ids, as in `guards "ann" and "bob"`.
pub fn named_guards(ids: &[String]) -> String {
    let noun = if ids.len() == 1 { "guard" } else { "guards" };
    format!("{noun} {}", listed(ids.iter().map(|id| quoted(id))))
}

/// A share from 0 to 1 as a whole percentage. It is never rounded to 0% or to 100%, which would claim too much.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 1.0 => "under 1%".into(),
        percent if percent > 99.0 && percent < 100.0 => "over 99%".into(),
        percent => format!("{percent:.0}%"),
    }
}

/// Writes a verdict as JSON results spell it.
pub fn serialize_verdict<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(verdict.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_not_rounded_to_none_or_all() {
        assert_eq!([0.0, 0.004, 0.5, 0.996, 1.0].map(percent), ["0%", "under 1%", "50%", "over 99%", "100%"]);
    }
}
