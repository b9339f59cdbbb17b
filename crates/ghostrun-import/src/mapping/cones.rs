//! The keys of a guard rule that say where its cones come from, and the `[[guard.cones]]` tables.

use ghostrun_world::InputError;

use super::entry::Entry;
use super::kinds::EXTRA_CONE;
use super::setting::setting;
use super::{Key, Setting};
use crate::names::Patterns;

/// Where a cone's shape comes from, and what it turns about.
#[derive(Clone, Default)]
pub struct ConeSource {
    /// The name of the guard's parts whose shapes are the cone.
    pub part: Option<Patterns>,
    pub pivot: Option<Pivot>,
}

/// The point about which a cone turns.
#[derive(Clone, Copy, PartialEq)]
pub enum Pivot {
    /// The part's own origin. The guard's body does not turn.
    Part,
    /// The guard's origin. The part turns with the guard.
    Guard,
    /// The point at this offset from the guard, along the editor's axes.
    Offset([f64; 2]),
}

/// One `[[guard.cones]]` table.
#[derive(Clone, Default)]
pub struct ExtraConeRule {
    pub source: ConeSource,
    pub settings: Vec<(&'static Key, Setting)>,
}

impl ConeSource {
    const KEYS: [&str; 2] = ["cone_from", "cone_pivot"];

    /// Parses the keys `cone_from` and `cone_pivot` of `table`.
    pub(super) fn parse(table: Entry<'_>) -> Result<Self, InputError> {
        let part = table.get("cone_from").map(|entry| entry.patterns()).transpose()?;
        let Some(entry) = table.get("cone_pivot") else { return Ok(Self { part, pivot: None }) };
        let named = entry.one_of(&[("part", Pivot::Part), ("guard", Pivot::Guard)]);
        let pivot = named
            .or_else(|_| entry.pair().map(Pivot::Offset))
            .map_err(|_| entry.is_not("\"part\", \"guard\" or an offset from the guard", "[0, -19]"))?;
        if pivot == Pivot::Part && part.is_none() {
            return Err(entry.refuse(
                "cone_pivot is \"part\", but no cone_from names a part",
                "add cone_from, or give the offset from the guard, like cone_pivot = [0, -19]",
            ));
        }
        Ok(Self { part, pivot: Some(pivot) })
    }
}

impl ExtraConeRule {
    pub(super) fn parse(table: Entry<'_>) -> Result<Self, InputError> {
        let entries = table.entries()?;
        let mut rule = Self { source: ConeSource::parse(table)?, settings: Vec::new() };
        for entry in entries.into_iter().filter(|entry| !ConeSource::KEYS.contains(&entry.key)) {
            let known = ConeSource::KEYS.into_iter().chain(EXTRA_CONE.iter().map(|key| key.name));
            let key =
                EXTRA_CONE.iter().find(|key| key.name == entry.key).ok_or_else(|| entry.is_unknown(known))?;
            let mut setting = setting(key, entry)?;
            // The guard's own properties `fov` and `range` describe the main cone, and not this one.
            setting.is_bare = false;
            rule.settings.push((key, setting));
        }
        let has = |key: &str| table.get(key).is_some();
        match (has("cone_from"), has("fov"), has("beam_width"), has("range")) {
            (true, false, false, _) | (false, true, false, true) | (false, false, true, true) => Ok(rule),
            _ => Err(table.refuse(
                "a cone needs exactly one of cone_from, fov and beam_width, and a range with the last two",
                "write it like { fov = 30, range = 12 } or { cone_from = \"Eye\" }",
            )),
        }
    }
}
