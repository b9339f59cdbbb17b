//! Parses the TOML text of a mapping into a [`Mapping`].

use std::path::Path;

use ghostrun_world::InputError;

use super::cones::{ConeSource, ExtraConeRule};
use super::convert::DIRECTIONS;
use super::entry::{Entry, Texts};
use super::filter::LevelFilter;
use super::matches::selectors;
use super::merge::{LevelNames, Merged};
use super::setting::setting;
use super::unsure::Unsure;
use super::{
    Accept, Engine, Fallback, Kind, Length, LevelRules, Mapping, Place, RouteSource, Rule, Space, Units,
    files,
};
use crate::names::normalized;
use crate::source::Sources;

impl Mapping {
    /// Reads the mapping at `path`, with the files that it extends, as it applies to `level`.
    pub fn load(path: &Path, level: &LevelNames, sources: &mut Sources) -> Result<Self, InputError> {
        let texts = files::read(path, sources)?;
        let mapping = Self::from_texts(&texts, level)?;
        sources.read.extend(texts.named.into_inner().read);
        Ok(mapping)
    }

    /// Parses a mapping that has no file, and so extends none.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let mut texts = Texts::default();
        texts.push(None, text.into());
        Self::from_texts(&texts, &LevelNames::default())
    }

    fn from_texts(texts: &Texts, level: &LevelNames) -> Result<Self, InputError> {
        let merged = Merged::new(texts, level)?;
        let mut mapping = Self { misspelt_levels: merged.misspelt_levels.clone(), ..Self::default() };
        for entry in merged.entries() {
            match entry.key {
                "version" => {}
                "check" => LevelFilter::default().overlay(entry)?,
                "units" => mapping.units = units(entry)?,
                "space" => mapping.space = space(entry)?,
                "rules" => mapping.level_rules = LevelRules::parse(entry)?,
                "accept" => mapping.accept = Accept::parse(entry)?,
                "unsure" => mapping.unsure = Unsure::parse(entry)?,
                "engine" => mapping.engine = Engine::parse(entry)?,
                "intent" => mapping.intent = entry.read()?,
                key => {
                    let known = || {
                        ["version", "units", "space", "rules", "intent"]
                            .into_iter()
                            .chain(Kind::all().map(Kind::name))
                            .chain(["extends", "check", "accept", "unsure", "engine"])
                    };
                    let kind = Kind::named(key).ok_or_else(|| entry.is_unknown(Vec::from_iter(known())))?;
                    for table in entry.items() {
                        let rules =
                            if kind.is_equipment() { &mut mapping.equipment } else { &mut mapping.rules };
                        rules.push(rule(kind, table)?);
                    }
                }
            }
        }
        Ok(mapping)
    }
}

fn units(table: Entry<'_>) -> Result<Units, InputError> {
    let mut units = Units::default();
    for entry in table.entries()? {
        match entry.key {
            "length" => {
                let words = [
                    ("tiles", Length::Tile),
                    ("pixels", Length::EditorUnits(1.0)),
                    ("units", Length::EditorUnits(1.0)),
                ];
                let editor_units =
                    entry.number().ok().filter(|&length| length > 1e-9).map(Length::EditorUnits);
                units.length = Some(editor_units.map_or_else(|| entry.one_of(&words), Ok)?);
            }
            "angles" => units.radians = entry.one_of(&[("degrees", false), ("radians", true)])?,
            "fov" => units.half_angles = entry.one_of(&[("full", false), ("half", true)])?,
            "zero" => units.zero = Some(entry.one_of(&DIRECTIONS[..4])?),
            "clockwise" => units.clockwise = entry.flag()?,
            _ => return Err(entry.is_unknown(["length", "angles", "fov", "zero", "clockwise"])),
        }
    }
    Ok(units)
}

fn space(table: Entry<'_>) -> Result<Space, InputError> {
    let mut space = Space::default();
    for entry in table.entries()? {
        match entry.key {
            "plane" => space.is_3d = Some(entry.one_of(&[("xy", false), ("xz", true)])?),
            "floor" => space.floor = Some(entry.number()?),
            "band" => space.band = band(entry)?,
            _ => return Err(entry.is_unknown(["plane", "floor", "band"])),
        }
    }
    Ok(space)
}

fn band(entry: Entry<'_>) -> Result<[f64; 2], InputError> {
    Some(entry.pair()?)
        .filter(|[low, high]| 0.0 < *low && low <= high)
        .ok_or_else(|| entry.is_not("two heights above the floor, the lower first", "[0.3, 1.7]"))
}

/// The keys that a rule for `kind` takes besides the kind's values.
fn rule_keys(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Start | Kind::Goal => &["match", "otherwise"],
        Kind::Guard => &["match", "route", "cone_from", "cone_pivot", "cones"],
        Kind::Distraction | Kind::Trigger => &["match", "route"],
        _ if kind.is_equipment() => &[],
        _ if kind.is_an_entity() || kind.is_a_claim() || kind == Kind::Ignore => &["match"],
        _ => &["match", "shape", "band"],
    }
}

/// The keys that every rule takes, besides `match`. A rule for `ignore` has no place.
const COMMON_KEYS: [&str; 9] =
    ["optional", "unsure", "name", "at", "rect", "polygon", "levels", "replace", "override"];

/// Parses the entry of a rule if it is one of [`COMMON_KEYS`], and returns whether it is.
fn common_key(rule: &mut Rule, entry: Entry<'_>, table: Entry<'_>) -> Result<bool, InputError> {
    let is_a_way = |key: &str| Place::KEYS.contains(&key) || key == "match" && rule.kind != Kind::Start;
    if is_a_way(entry.key) && (rule.place.is_some() || rule.kind != Kind::Start && !rule.selectors.is_empty())
    {
        let problem = "a rule takes only one of match, at, rect and polygon";
        return Err(entry.refuse(problem, "write a separate rule for each"));
    }
    match entry.key {
        "optional" => rule.is_optional = entry.flag()?,
        "unsure" => rule.unsure = Unsure::parse(entry)?,
        "override" => {
            rule.narrowed_to = selectors(entry)?;
            rule.set_origin(entry);
        }
        "name" if Place::KEYS.iter().all(|key| table.get(key).is_none()) => {
            return Err(entry.refuse(
                "only a rule with at, rect or polygon has a name",
                "to pick things by their name, write match = { name = \"…\" }",
            ));
        }
        "name" => {
            let name = Some(entry.text()?).filter(|name| !normalized(name).is_empty());
            rule.name = Some(name.ok_or_else(|| entry.is_not("a name", "\"Gate\""))?.into());
        }
        key if Place::KEYS.contains(&key) && rule.kind == Kind::Ignore => {
            return Err(entry.refuse("ignore cannot have a place", "say what to ignore with match"));
        }
        key if Place::KEYS.contains(&key) => rule.place = Some(Place::parse(entry, rule.kind)?),
        _ => return Ok(false),
    }
    Ok(true)
}

impl Rule {
    fn set_origin(&mut self, entry: Entry<'_>) {
        self.line = Some(entry.line());
        self.file = entry.base_file().map(Into::into);
    }
}

/// Parses one table such as `[guard]`.
fn rule(kind: Kind, table: Entry<'_>) -> Result<Rule, InputError> {
    let mut rule = Rule::new(kind);
    for entry in table.entries()? {
        if !kind.is_equipment() && common_key(&mut rule, entry, table)? {
            continue;
        }
        match rule_keys(kind).iter().find(|&&name| name == entry.key).copied() {
            Some("match") => {
                rule.selectors = selectors(entry)?;
                rule.set_origin(entry);
            }
            Some("route") => {
                rule.routes = entry.items().into_iter().map(route).collect::<Result<_, _>>()?;
                rule.names_its_route = true;
            }
            Some("cone_from" | "cone_pivot") => rule.cone = ConeSource::parse(table)?,
            Some("cones") => {
                rule.extra_cones =
                    entry.items().into_iter().map(ExtraConeRule::parse).collect::<Result<_, _>>()?
            }
            Some("shape") => rule.fills_cells = Some(entry.one_of(&[("cell", true), ("collision", false)])?),
            Some("band") => rule.band = Some(band(entry)?),
            Some(_) if kind == Kind::Goal && entry.text().is_ok() => {
                rule.fallback = Some(entry.one_of(&[("anywhere", Fallback::Anywhere)])?);
            }
            Some(_) => rule.fallback = Some(Fallback::At(entry.pair()?)),
            None => {
                let known = rule_keys(kind).iter().copied().chain(kind.keys().iter().map(|key| key.name));
                let known = known.chain(COMMON_KEYS.into_iter().filter(|_| !kind.is_equipment()));
                let key = kind
                    .keys()
                    .iter()
                    .find(|key| key.name == entry.key)
                    .ok_or_else(|| entry.is_unknown(known))?;
                rule.settings.push((key.name, setting(key, entry)?));
            }
        }
    }
    Ok(rule)
}

/// Parses one source of a guard's `route`: a word or a table.
fn route(entry: Entry<'_>) -> Result<RouteSource, InputError> {
    if !entry.is_a_table() {
        let sources = [
            RouteSource::OwnShape,
            RouteSource::Children(None),
            RouteSource::Parent,
            RouteSource::WallToWall,
        ];
        let chosen = entry.one_of(&[("own_shape", 0), ("children", 1), ("parent", 2), ("wall_to_wall", 3)]);
        return chosen.map(|index: usize| sources[index].clone()).map_err(|error| {
            entry.refuse(error.problem(), "to read it from a property, write { property = \"its name\" }")
        });
    }
    let mut sources = Vec::new();
    let mut is_relative = false;
    for entry in entry.entries()? {
        match entry.key {
            "property" => {
                sources.push(RouteSource::Property { name: entry.text()?.into(), is_relative: false })
            }
            "waypoints" => sources.push(RouteSource::Waypoints(entry.text()?.into())),
            "child" => sources.push(RouteSource::Children(Some(entry.patterns()?))),
            "relative" => is_relative = entry.flag()?,
            _ => return Err(entry.is_unknown(["property", "waypoints", "child", "relative"])),
        }
    }
    match (sources.pop(), sources.is_empty()) {
        (Some(RouteSource::Property { name, .. }), true) => Ok(RouteSource::Property { name, is_relative }),
        (Some(source), true) => Ok(source),
        _ => {
            Err(entry.is_not("a table with one of property, waypoints and child", "{ property = \"path\" }"))
        }
    }
}
