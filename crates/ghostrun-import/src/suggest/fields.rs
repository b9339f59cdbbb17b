//! Gathers the values of one type of thing, and chooses the one that has a meaning such as "the range of sight".

use std::collections::BTreeMap;

use ghostrun_world::text::number;

use super::scripts::Code;
use super::survey::Survey;
use super::table::{Table, literal, some_of};
use super::vocabulary::ENOUGH;
use super::words::{Meaning, has_word};
use crate::names::normalized;
use crate::scene::{NodeId, Properties, Value};

/// The most things of one type whose values are gathered.
const MAX_THINGS: usize = 1_000;
/// How deep records are opened.
const MAX_DEPTH: usize = 3;
/// A rival whose score is within this much of the best makes the choice unsure.
pub const CLOSE: i32 = 3;
/// A length or a speed in a map is taken for pixels, and not tiles, from this size on.
const MIN_PIXELS: f64 = 24.0;
/// The degrees in a radian. It is rounded down, so that a whole circle is not more than 360°.
pub const RADIAN: f64 = 57.295_779;

/// A property, or a number in a script, of the things of one type.
#[derive(Default)]
pub struct Field<'a> {
    /// The name in a mapping, such as `stats.speed`.
    pub path: String,
    /// The name of the part that has the field. It is empty for the thing's own.
    part: &'a str,
    /// The value of each thing that has the property.
    pub values: Vec<&'a Value>,
    /// The script or the file of settings that gives the field a first value, and that value.
    declared: Option<(&'a str, f64)>,
}

/// All the fields of the things of one type, and their scripts.
pub struct Fields<'a> {
    pub all: Vec<Field<'a>>,
    pub code: Code<'a>,
    survey: Survey<'a>,
    things: usize,
}

impl Field<'_> {
    /// The last part of the path.
    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    pub fn numbers(&self) -> Vec<f64> {
        let stated: Vec<_> = self.values.iter().filter_map(|value| value.number()).collect();
        if self.values.is_empty() { Vec::from_iter(self.declared.map(|(_, value)| value)) } else { stated }
    }

    /// The largest value, which tells most about the unit.
    pub fn largest(&self) -> f64 {
        self.numbers().into_iter().fold(0.0, f64::max)
    }

    pub fn is_a_flag(&self) -> bool {
        !self.values.is_empty() && self.values.iter().all(|value| value.flag().is_some())
    }

    /// Whether the field is one of a Unity light's, which the game's designer did not name.
    pub fn is_of_a_light(&self) -> bool {
        self.path.starts_with("Light.")
    }

    /// The setting that reads the field as it is, in TOML.
    pub fn setting(&self) -> String {
        format!("{{ property = {} }}", literal(&self.path))
    }

    /// The field with its values, for a comment.
    pub fn described(&self) -> String {
        let values = self.values.iter().map(|value| value.described());
        let declared = self.declared.filter(|_| self.values.is_empty()).map(|(_, value)| number(value));
        format!("{} = {}", self.path, some_of(values.chain(declared)).replace(", ", " or "))
    }
}

impl<'a> Fields<'a> {
    pub fn of(survey: Survey<'a>, things: &[NodeId]) -> Self {
        let things = &things[..things.len().min(MAX_THINGS)];
        let mut all = BTreeMap::<String, Field<'a>>::new();
        let mut parts = Vec::new();
        for &thing in things {
            // As in an import, the first part that has a property gives its value.
            let mut own = BTreeMap::new();
            for id in survey.parts(thing) {
                let node = survey.node(id);
                if id == thing || survey.is_scripted(id) || survey.is_a(id, &["NavMeshAgent"]) {
                    for (path, value) in flattened(&node.properties, 0) {
                        let part = if id == thing { "" } else { node.name.as_str() };
                        own.entry(normalized(&path)).or_insert((path, part, value));
                    }
                    parts.push(id);
                }
            }
            for (key, (path, part, value)) in own {
                all.entry(key).or_insert(Field { path, part, ..Field::default() }).values.push(value);
            }
        }
        let code = survey.code(&parts);
        for script in code.0.iter().copied() {
            for (name, value) in &script.numbers {
                // A number that only a script has, and that no script uses, says nothing about the game.
                if !all.contains_key(&normalized(name)) && code.uses(name).len() < 2 {
                    continue;
                }
                let field =
                    all.entry(normalized(name)).or_insert(Field { path: name.clone(), ..Field::default() });
                field.declared.get_or_insert((&script.file, *value));
            }
        }
        let classes = things.first().into_iter().flat_map(|&id| survey.own_classes(id));
        for (file, name, value) in classes.flat_map(|class| survey.project.settings_of(class)) {
            let field =
                all.entry(normalized(name)).or_insert(Field { path: name.into(), ..Field::default() });
            field.declared.get_or_insert((file, value));
        }
        Self { all: all.into_values().collect(), code, survey, things: things.len() }
    }

    /// The fields whose names could have this meaning, the best first. `evidence` gives what a field's values and
    /// uses add to its score, or `None` if they rule it out.
    pub fn ranked(
        &self,
        meaning: &Meaning,
        evidence: impl Fn(&Field<'a>) -> Option<i32>,
    ) -> Vec<(&Field<'a>, i32)> {
        let score = |field: &Field<'a>| {
            let named = meaning.score(field.name())?;
            let record = field.path.rsplit_once('.').map_or("", |(record, _)| record);
            let script = self.code.0.iter().find(|script| script.mentions(field.name()));
            // One script may do many jobs, so its name counts for little against a field.
            let of_script = script.map_or(0, |script| meaning.context(&script.file).max(-1));
            let context = (meaning.context(&format!("{record} {}", field.part)) + of_script).min(2);
            Some(named + context + evidence(field)?)
        };
        let mut ranked: Vec<_> = self.all.iter().filter_map(|field| Some((field, score(field)?))).collect();
        // Among equals, the thing's own property beats one in a record, in a part or only in a script.
        ranked.sort_by_key(|(field, score)| {
            (-score, field.values.is_empty(), field.path.contains('.'), !field.part.is_empty())
        });
        ranked
    }

    /// The fields that hold a number and could have this meaning. A 0 counts only in a property, and for less.
    pub fn numbers(&self, meaning: &Meaning) -> Vec<(&Field<'a>, i32)> {
        self.ranked(meaning, |field| {
            let is_zero_in_the_file = !field.values.is_empty() && !field.numbers().is_empty();
            if field.largest() > 0.0 { Some(0) } else { is_zero_in_the_file.then_some(-1) }
        })
    }

    /// Whether the scripts use `field` in one of the ways in `texts`, which are written as [`Code::uses`] gives them.
    pub fn is_used(&self, field: &Field<'_>, texts: &[&str]) -> bool {
        self.code.uses(field.name()).iter().any(|line| texts.iter().any(|text| line.contains(text)))
    }

    /// The flag that has this meaning, if there is one.
    pub fn flag(&self, meaning: &Meaning) -> Option<&Field<'a>> {
        best(&self.ranked(meaning, |field| field.is_a_flag().then_some(0)))
    }

    /// Drafts `key` from the best of `ranked`, multiplied by what `factor` gives for it, and lists close rivals.
    /// Returns whether any was good enough.
    pub fn draft(
        &self,
        table: &mut Table,
        key: &str,
        ranked: &[(&Field<'a>, i32)],
        factor: impl Fn(&Field<'a>) -> f64,
    ) -> bool {
        let Some(field) = best(ranked) else { return false };
        let factor = factor(field);
        let mut setting = format!("property = {}", literal(&field.path));
        if factor != 1.0 {
            setting += &format!(", times = {factor:?}");
        }
        let declared = field.declared.filter(|_| field.values.len() < self.things);
        match declared {
            Some((file, value)) if field.values.is_empty() && self.survey.is_an_engine() => {
                table.note(format!("This is a copy of {} in {file}.", field.path));
                table.set(key, format!("{:?}", value * factor));
            }
            Some((_, value)) => table.set(key, format!("{{ {setting}, default = {:?} }}", value * factor)),
            None => table.set(key, format!("{{ {setting} }}")),
        }
        let close: Vec<_> = ranked.iter().filter(|(_, score)| score + CLOSE >= ranked[0].1).collect();
        if close.len() > 1 {
            let candidates = some_of(close.iter().map(|(field, _)| field.described()));
            table.unsure(key, format!("the candidates are {candidates}"));
        } else if let Some((file, _)) = declared.filter(|_| !self.survey.is_an_engine()) {
            table.unsure(key, format!("the default is a copy from {file}, which the game may not use"));
        } else if field.is_of_a_light() {
            table.unsure(key, format!("{} is a light's, and the game may not see by it", field.described()));
        }
        // The only factor below 1 is the one that turns pixels into tiles.
        if factor < 1.0 {
            table.unsure(&format!("{key}_unit"), format!("{} is taken to be in pixels", field.described()));
        }
        true
    }

    /// Drafts a length or a speed that the level needs. If no field gives it, the key is left out, so that the
    /// import doubts its own guess.
    pub fn draft_length(&self, table: &mut Table, key: &str, ranked: &[(&Field<'a>, i32)]) {
        if !self.draft(table, key, ranked, |field| self.length_factor(field)) {
            ask_for(table, key, ranked);
        }
    }

    /// Drafts `speed`. A body that is pushed by a force may never reach its top speed, so the user is asked for that.
    pub fn draft_speed(&self, table: &mut Table, ranked: &[(&Field<'a>, i32)]) {
        let force = self.all.iter().find(|field| {
            ["force", "moveforce", "movementforce", "thrust"].contains(&normalized(field.name()).as_str())
        });
        match best(ranked).filter(|field| has_word(field.name(), "max top")).zip(force) {
            Some((limit, force)) => {
                ask_for(table, "speed", &[(force, 1), (limit, 1)]);
                table.unsure("speed", format!("{} may be a limit that is never reached", limit.described()));
            }
            None => self.draft_length(table, "speed", ranked),
        }
    }

    /// The factor that turns a field into the level's unit, which in a map is a tile.
    pub fn length_factor(&self, field: &Field<'a>) -> f64 {
        let is_in_pixels = !self.survey.is_an_engine()
            && field.largest() > 0.0
            && field.numbers().iter().all(|&size| size == 0.0 || size >= MIN_PIXELS);
        self.survey
            .scene
            .tile_size
            .filter(|tile| is_in_pixels && tile.x >= 1.0)
            .map_or(1.0, |tile| 1.0 / tile.x)
    }
}

/// The first of `ranked`, if its score is enough.
pub fn best<'f, 'a>(ranked: &[(&'f Field<'a>, i32)]) -> Option<&'f Field<'a>> {
    ranked.first().filter(|(_, score)| *score >= ENOUGH).map(|(field, _)| *field)
}

/// Adds a comment that asks the user for `key`, with the fields that came nearest.
pub fn ask_for(table: &mut Table, key: &str, ranked: &[(&Field<'_>, i32)]) {
    table.note(
        match some_of(ranked.iter().filter(|(_, score)| *score > 0).map(|(field, _)| field.described())) {
            none if none.is_empty() => {
                format!("{key} = …   Nothing was found for this, so look in the game's code.")
            }
            candidates => format!("{key} = …   Nothing clearly gives this. The candidates are {candidates}."),
        },
    );
}

/// The properties that are set, with the members of records under dotted names.
fn flattened(properties: &Properties, depth: usize) -> Vec<(String, &Value)> {
    let mut all = Vec::new();
    for (name, value) in properties.iter().filter(|(_, value)| !value.is_unset()) {
        match value {
            // Unity stores a `LayerMask` as a record of one number.
            Value::Record(members) if members.get("m_Bits").is_some() => {
                all.extend(members.get("m_Bits").map(|bits| (name.clone(), bits)));
            }
            Value::Record(members) if depth < MAX_DEPTH => all.extend(
                flattened(members, depth + 1)
                    .into_iter()
                    .map(|(inner, value)| (format!("{name}.{inner}"), value)),
            ),
            _ => all.push((name.clone(), value)),
        }
    }
    all
}
