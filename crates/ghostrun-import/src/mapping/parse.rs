//! Parses the TOML text of a mapping into a [`Mapping`].

use ghostrun_world::InputError;

use super::convert::{DIRECTIONS, converted};
use super::entry::{Entry, document};
use super::{
    Fallback, Key, Kind, Length, Mapping, RouteSource, Rule, Selector, Setting, Space, Units, VERSION,
};

impl Mapping {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let document = document(text)?;
        let mut mapping = Self::default();
        let entries = Entry::root(&document, text).entries()?;
        // Check the version first, so that a newer format's keys are not reported as spelling mistakes.
        entries.iter().filter(|entry| entry.key == "version").try_for_each(check_version)?;
        for entry in entries {
            match entry.key {
                "version" => {}
                "units" => mapping.units = units(entry)?,
                "space" => mapping.space = space(entry)?,
                "rules" => mapping.level_rules = entry.read()?,
                "intent" => mapping.intent = entry.read()?,
                key => {
                    let kind = Kind::all().find(|kind| kind.name() == key || kind.plural() == key);
                    let known = || {
                        ["version", "units", "space", "rules", "intent"]
                            .into_iter()
                            .chain(Kind::all().map(Kind::name))
                    };
                    let kind = kind.or((key == "player").then_some(Kind::Start));
                    let kind = kind.ok_or_else(|| entry.is_unknown(Vec::from_iter(known())))?;
                    for table in entry.items() {
                        mapping.rules.push(rule(kind, table)?);
                    }
                }
            }
        }
        Ok(mapping)
    }
}

fn check_version(entry: &Entry<'_>) -> Result<(), InputError> {
    match entry.read::<u32>() {
        Ok(1..=VERSION) => Ok(()),
        Ok(newer @ 1..) => Err(entry.refuse(
            format!("version {newer} is newer than this ghostrun reads, which is up to {VERSION}"),
            "upgrade ghostrun",
        )),
        _ => Err(entry.is_not("a whole number from 1", "version = 1")),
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
        Kind::Guard => &["match", "route", "cone_from"],
        _ if kind.is_an_entity() || kind == Kind::Ignore => &["match"],
        _ => &["match", "shape", "band"],
    }
}

/// Parses one table such as `[guard]`.
fn rule(kind: Kind, table: Entry<'_>) -> Result<Rule, InputError> {
    let mut rule = Rule::new(kind);
    for entry in table.entries()? {
        match rule_keys(kind).iter().find(|&&name| name == entry.key).copied() {
            Some("match") => {
                rule.selectors = entry.items().into_iter().map(selector).collect::<Result<_, _>>()?;
                rule.line = Some(entry.line());
                if rule.selectors.is_empty() {
                    return Err(entry.is_not("at least one table", "{ class = \"Guard\" }"));
                }
            }
            Some("route") => {
                rule.routes = entry.items().into_iter().map(route).collect::<Result<_, _>>()?;
                rule.names_its_route = true;
            }
            Some("cone_from") => rule.cone_from = Some(entry.patterns()?),
            Some("shape") => rule.fills_cells = Some(entry.one_of(&[("cell", true), ("collision", false)])?),
            Some("band") => rule.band = Some(band(entry)?),
            Some(_) if kind == Kind::Goal && entry.text().is_ok() => {
                rule.fallback = Some(entry.one_of(&[("anywhere", Fallback::Anywhere)])?);
            }
            Some(_) => rule.fallback = Some(Fallback::At(entry.pair()?)),
            None => {
                let known = rule_keys(kind).iter().copied().chain(kind.keys().iter().map(|key| key.name));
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

/// Parses one table of a `match`.
fn selector(table: Entry<'_>) -> Result<Selector, InputError> {
    const KEYS: [&str; 10] =
        ["name", "class", "prefab", "tag", "tile", "layer", "under", "physics_layer", "solid", "where"];
    let mut selector = Selector::default();
    let entries = table.entries()?;
    if entries.is_empty() {
        return Err(table.is_not("a table that says what to look for", "{ class = \"Guard\" }"));
    }
    for entry in entries {
        match entry.key {
            "name" => selector.name = Some(entry.patterns()?),
            "class" => selector.class = Some(entry.patterns()?),
            "prefab" => selector.prefab = Some(entry.patterns()?),
            "tag" => selector.tag = Some(entry.patterns()?),
            "tile" => selector.tile = Some(entry.patterns()?),
            "layer" => selector.layer = Some(entry.patterns()?),
            "under" => selector.under = Some(entry.patterns()?),
            "physics_layer" => selector.physics_layer = Some(entry.patterns()?),
            "solid" => selector.solid = Some(entry.flag()?),
            "where" => {
                for property in entry.entries()? {
                    let values = property.items().iter().map(Entry::single).collect::<Result<_, _>>()?;
                    selector.properties.push((property.key.into(), values));
                }
            }
            _ => return Err(entry.is_unknown(KEYS)),
        }
    }
    Ok(selector)
}

/// Parses a key's setting: a bare value, which is the default, or a table.
fn setting(key: &Key, entry: Entry<'_>) -> Result<Setting, InputError> {
    // Values are converted only when the level is built. A trial conversion here gives an error its line.
    let checked = |entry: Entry<'_>| {
        let value = entry.single()?;
        let refusal = |wanted: String| {
            entry.refuse(
                format!("{} should be {wanted}", key.name),
                format!("to read it from the file, write {} = {{ property = \"its name\" }}", key.name),
            )
        };
        converted(&value, key.unit, &Default::default(), false).map(|_| value.clone()).map_err(refusal)
    };
    if !entry.is_a_table() {
        return Ok(Setting { default: Some(checked(entry)?), ..Setting::default() });
    }
    let mut setting = Setting::default();
    for entry in entry.entries()? {
        match entry.key {
            "property" => setting.property = Some(entry.text()?.into()),
            "default" => setting.default = Some(checked(entry)?),
            "always" => (setting.default, setting.ignores_properties) = (Some(checked(entry)?), true),
            "times" => setting.times = Some(entry.number()?),
            "values" => {
                let values =
                    entry.entries()?.into_iter().map(|member| Ok((member.key.into(), checked(member)?)));
                setting.values = values.collect::<Result<_, InputError>>()?;
            }
            _ => return Err(entry.is_unknown(["property", "default", "always", "times", "values"])),
        }
    }
    Ok(setting)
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
