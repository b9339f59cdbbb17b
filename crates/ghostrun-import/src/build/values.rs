//! A thing's values: from its properties or the mapping's defaults, and into the level's units.

use ghostrun_world::InputError;
use ghostrun_world::frame::Compass;
use ghostrun_world::text::{number, quoted};
use serde_json::{Map, Value as Json};

use super::Builder;
use crate::Editor;
use crate::mapping::{Key, Rule, Setting, Unit, is_the_same};
use crate::names::plain;
use crate::scene::{NodeId, Scene, Sort, Value};

/// As seen in the editor, in the level's degrees.
pub const DIRECTIONS: [(&str, f64); 8] = [
    ("right", 0.0),
    ("up", 90.0),
    ("left", 180.0),
    ("down", 270.0),
    ("east", 0.0),
    ("north", 90.0),
    ("west", 180.0),
    ("south", 270.0),
];

/// In the level's units.
#[derive(Clone, Default)]
pub struct Values(Vec<(&'static Key, Value)>);

impl Values {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|it| it.0.name == name).map(|it| &it.1)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.number()
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Flag(true))
    }

    pub fn word(&self, name: &str) -> Option<String> {
        self.get(name)?.word()
    }

    /// Those that a level has a key for.
    pub fn json(&self) -> Json {
        let mut json = Json::Object(Map::new());
        for (key, value) in &self.0 {
            let Some(within) = key.within else { continue };
            let owner = if within.is_empty() { &mut json } else { &mut json[within] };
            owner[key.name] = match value {
                Value::Flag(flag) => (*flag).into(),
                Value::Number(count) if key.unit == Unit::Count => (*count as u32).into(),
                Value::Number(number) => (*number).into(),
                other => other.word().into(),
            };
        }
        json
    }
}

/// An error says what the value should have been.
pub fn converted(value: &Value, unit: Unit, compass: &Compass, is_half: bool) -> Result<Value, String> {
    let number = |wanted: &str| value.number().ok_or(wanted.to_owned());
    let word = plain(&value.word().unwrap_or_default());
    Ok(match unit {
        Unit::Number => Value::Number(number("a number")?),
        Unit::Count => {
            Value::Number(number("").ok().filter(|&it| f64::from(it as u32) == it).ok_or("a whole number")?)
        }
        Unit::Turn => Value::Number(compass.degrees(number("an angle")?)),
        Unit::Fov => Value::Number(compass.degrees(number("an angle")?) * if is_half { 2.0 } else { 1.0 }),
        Unit::Direction => Value::Number(match DIRECTIONS.iter().find(|it| it.0 == word) {
            Some((_, degrees)) => *degrees,
            None => compass.facing(number("an angle, or right, up, left or down")?),
        }),
        Unit::Flag => Value::Flag(value.flag().ok_or("true or false")?),
        Unit::OneOf(words) => Value::Text(
            (*words
                .iter()
                .find(|it| plain(it) == word)
                .ok_or_else(|| format!("one of {}", words.join(", ")))?)
            .into(),
        ),
        Unit::Reference => value.clone(),
    })
}

/// A property of the node, or of a layer that it is on in Tiled. One that the mapping `is_naming` may be on a part.
pub fn property<'s>(scene: &'s Scene, id: NodeId, name: &str, is_naming: bool) -> Option<&'s Value> {
    let of = |id: NodeId| scene.nodes[id].properties.get(name);
    let node = &scene.nodes[id];
    // In Godot a collider is a node of its own, below the body or the area that a designer gives values to.
    let is_a_collider = node.sort == Sort::Part
        || scene.editor == Editor::Godot
            && node.classes.first().is_some_and(|it| it.starts_with("Collision"));
    let inherits = |&it: &NodeId| {
        scene.editor == Editor::Tiled && it != Scene::ROOT || is_a_collider && Some(it) == node.parent
    };
    let of_a_part = || is_naming.then(|| scene.downwards(id).into_iter().find_map(of)).flatten();
    of(id).or_else(of_a_part).or_else(|| scene.upwards(id).filter(inherits).find_map(of))
}

impl Builder<'_> {
    /// `name` is what the report calls the node.
    pub fn values(&mut self, id: NodeId, rule: &Rule, name: &str) -> Result<Values, InputError> {
        let mut values = Values::default();
        for key in rule.kind.keys() {
            let value = self.value(id, key, rule.setting(key.name), &rule.kind.noun(), name)?;
            values.0.extend(value.map(|it| (key, it)));
        }
        Ok(values)
    }

    pub fn values_of_the_map(&mut self, keys: &'static [Key]) -> Result<Values, InputError> {
        let (mut values, name) = (Values::default(), &self.scene.nodes[Scene::ROOT].name);
        for key in keys {
            values.0.extend(self.value(Scene::ROOT, key, None, "rule", name)?.map(|it| (key, it)));
        }
        Ok(values)
    }

    pub fn value(
        &mut self,
        id: NodeId,
        key: &Key,
        setting: Option<&Setting>,
        noun: &str,
        name: &str,
    ) -> Result<Option<Value>, InputError> {
        let setting = &setting.cloned().unwrap_or_default();
        let source = setting.property.as_deref().unwrap_or(key.name);
        let stated = property(self.scene, id, source, setting.property.is_some())
            .filter(|_| !setting.ignores_properties);
        let code = stated.filter(|it| matches!(it, Value::Code(_)));
        let is_required =
            matches!(key.unit, Unit::Number | Unit::Fov | Unit::Turn) && setting.property.is_some();
        if setting.default.is_none() && (code.is_some() || is_required && stated.is_none()) {
            let cause = code
                .map_or("is not there".into(), |it| format!("is {}, which cannot be worked out", it.shown()));
            let problem = format!("the property {} for {} {cause}", quoted(source), key.name);
            self.lacking.entry(problem).or_default().push(quoted(name));
        }
        let value = match (stated.filter(|_| code.is_none()), &setting.default) {
            (Some(stated), _) => {
                let from =
                    if source == key.name { String::new() } else { format!(" from {}", quoted(source)) };
                self.report.used.add(format!("{noun} {}{from}", key.name), name);
                let meant = setting.values.iter().find(|it| is_the_same(stated, &Value::Text(it.0.clone())));
                let scaled = || {
                    stated.number().zip(setting.times).map(|(number, times)| Value::Number(number * times))
                };
                meant.map(|it| it.1.clone()).or_else(scaled).unwrap_or(stated.clone())
            }
            (None, Some(default)) => {
                self.report
                    .defaulted
                    .add(format!("{noun} {} = {} (mapping)", key.name, default.shown()), name);
                default.clone()
            }
            (None, None) => return Ok(None),
        };
        // A game may keep a direction as a vector.
        if let (Unit::Direction, Value::Point(towards)) = (key.unit, &value) {
            return Ok(self.bearing(*towards).map(Value::Number));
        }
        converted(&value, key.unit, &self.frame.compass, self.mapping.units.half_angles).map(Some).map_err(|wanted| {
            let problem = format!("{noun} {}: its property {} is {}, but {} should be {wanted}", quoted(name), quoted(source), value.shown(), key.name);
            InputError::new(problem, format!("change it, or say in the mapping what it means: {} = {{ property = …, values = {{ … }} }}", key.name))
        })
    }

    /// Gives `json` a number for `key` unless it has one.
    pub fn assume(&mut self, json: &mut Json, noun: &str, key: &str, value: f64, name: &str) -> bool {
        let is_missing = json.get(key).is_none();
        if is_missing {
            json[key] = value.into();
            self.report.defaulted.add(format!("{noun} {key} = {}", number(value)), name);
        }
        is_missing
    }
}
