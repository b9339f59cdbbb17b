//! Reads an entity's values from its properties or from the mapping's defaults, and converts them to the
//! level's units.

use ghostrun_world::InputError;
use ghostrun_world::frame::Compass;
use ghostrun_world::text::{number, quoted};
use serde_json::{Map, Value as Json};

use super::Builder;
use super::property::property;
use super::unasked::Unasked;
use crate::mapping::{Key, Kind, ROUTINE, Rule, Setting, ValueType, converted};
use crate::scene::{NodeId, Scene, Value};

/// The values of one element, in the level's units.
#[derive(Clone, Default)]
pub struct Values(Vec<(&'static Key, Value)>);

impl Values {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(key, _)| key.name == name).map(|(_, value)| value)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.number()
    }

    /// Whether the flag `name` is true.
    pub fn is_set(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Flag(true))
    }

    pub fn as_text(&self, name: &str) -> Option<String> {
        self.get(name)?.as_text()
    }

    /// The names or references that the value `name` holds.
    pub fn references(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.get(name).map_or(&[][..], Value::items).iter().filter(|item| !item.is_unset())
    }

    /// A JSON object with the values that a level file has keys for.
    pub fn json(&self) -> Json {
        self.added_to(Json::Null)
    }

    /// Like [`json`](Self::json), with the members of `json` too.
    pub fn added_to(&self, json: Json) -> Json {
        let mut json = if json.is_object() { json } else { Json::Object(Map::new()) };
        for (key, value) in &self.0 {
            let Some(within) = key.within else { continue };
            let owner = if within.is_empty() { &mut json } else { &mut json[within] };
            owner[key.name] = match value {
                Value::Flag(flag) => (*flag).into(),
                Value::Number(count) if key.unit == ValueType::Count => (*count as u32).into(),
                Value::Number(number) => (*number).into(),
                other => other.as_text().into(),
            };
        }
        json
    }
}

impl<'a> Builder<'a> {
    /// Reads every value that the rule's kind takes. `name` is what the report calls the node.
    pub fn values(&mut self, id: NodeId, rule: &Rule, name: &str) -> Result<Values, InputError> {
        let mut values = Values::default();
        for key in Vec::from_iter(rule.kind.keys().iter().filter(|key| !self.is_recorded(rule, key.name))) {
            if self.yields_to_a_rival(id, rule, key, name) {
                continue;
            }
            let value = self.value(id, key, rule.setting(key.name), &rule.kind.noun(), name)?;
            values.0.extend(value.map(|value| (key, value)));
        }
        Ok(values)
    }

    /// Whether a recording of the game takes the place of the rule's `key`.
    pub fn is_recorded(&self, rule: &Rule, key: &str) -> bool {
        self.scene.is_live && rule.kind == Kind::Guard && ROUTINE.contains(&key)
    }

    /// Reads values of the whole level, such as its rules. Their properties are those of the scene's root.
    pub fn values_of_the_map(&mut self, keys: &'static [Key]) -> Result<Values, InputError> {
        let mut values = Values::default();
        let (name, settings) = (&self.scene.nodes[Scene::ROOT].name, &self.mapping.level_rules.settings);
        for key in keys {
            let setting = settings.iter().find(|(name, _)| *name == key.name).map(|(_, setting)| setting);
            values.0.extend(self.value(Scene::ROOT, key, setting, "rule", name)?.map(|value| (key, value)));
        }
        Ok(values)
    }

    /// Reads one value from the node's property, or else from the setting's default, and reports which.
    /// Returns `None` if there is neither. `noun` and `name` describe the node in messages.
    pub fn value(
        &mut self,
        id: NodeId,
        key: &Key,
        setting: Option<&Setting>,
        noun: &str,
        name: &str,
    ) -> Result<Option<Value>, InputError> {
        let is_asked_for = setting.is_some_and(|setting| !setting.ignores_properties);
        let setting = &setting.cloned().unwrap_or_default();
        let source = setting.property.as_deref().unwrap_or(key.name);
        let stated = self.property_for(id, setting, source).filter(|value| {
            // Editors write 0 for a number that was never set.
            let is_unset =
                ["time_limit", "guard_clearance"].contains(&key.name) && value.number() == Some(0.0);
            !is_unset && (is_asked_for || self.reads_unasked(Unasked { id, key, value, noun, name }, setting))
        });
        let code = stated.filter(|value| matches!(value, Value::Code(_)));
        let is_required = matches!(key.unit, ValueType::Number | ValueType::Fov | ValueType::Turn)
            && (setting.property.is_some() || !setting.of.is_empty());
        if setting.default.is_none() && (code.is_some() || is_required && stated.is_none()) {
            let cause = code.map_or("is not there".into(), |expression| {
                format!("is {}, which cannot be worked out", expression.described())
            });
            let problem = format!("the property {} for {} {cause}", quoted(source), key.name);
            self.missing_values.entry(problem).or_default().push(name.into());
        }
        let value = match (stated.filter(|_| code.is_none()), &setting.default) {
            (Some(stated), _) => {
                let from =
                    if source == key.name { String::new() } else { format!(" from {}", quoted(source)) };
                self.report.used.add(format!("{noun} {}{from}", key.name), name);
                setting.translated(stated)
            }
            (None, Some(default)) if setting.is_of_the_level => {
                return Ok(converted(default, key.unit, &Compass::default(), false).ok());
            }
            (None, Some(default)) => {
                self.report
                    .defaulted
                    .add(format!("{noun} {} = {} (mapping)", key.name, default.described()), name);
                default.clone()
            }
            (None, None) => return Ok(None),
        };
        self.converted(key, &value).map_err(|wanted| {
            let problem = format!("{noun} {}: its property {} is {}, but {} should be {wanted}", quoted(name), quoted(source), value.described(), key.name);
            InputError::new(problem, format!("change it, or say in the mapping what it means: {} = {{ property = …, values = {{ … }} }}", key.name))
        })
    }

    /// The property `name` of the node, or of the nearest node that has it and that the setting's `of` matches.
    pub fn property_for(&self, id: NodeId, setting: &Setting, name: &str) -> Option<&'a Value> {
        let scene = self.scene;
        if setting.of.is_empty() {
            return property(scene, id, name, setting.property.is_some() && !setting.is_of_the_level);
        }
        let is_meant = |&other: &NodeId| {
            !scene.nodes[other].is_disabled && setting.of.iter().any(|of| of.distance(scene, other).is_some())
        };
        let owners = (0..scene.nodes.len()).filter(is_meant);
        let owner =
            scene.closest(id, owners.filter(|&other| property(scene, other, name, true).is_some()))?;
        property(scene, owner, name, true)
    }

    /// `value` in the level's units. An error is a phrase for what it should have been.
    pub fn converted(&self, key: &Key, value: &Value) -> Result<Option<Value>, String> {
        // A game may store a direction as a vector.
        if let (ValueType::Direction, Value::Point(towards)) = (key.unit, value) {
            return Ok(self.bearing(*towards).map(Value::Number));
        }
        converted(value, key.unit, &self.frame.compass, self.mapping.units.half_angles).map(Some)
    }

    /// Sets `json[key]` to the default `value` and reports that, unless it is set already. Returns whether
    /// the default was used.
    pub fn set_default(&mut self, json: &mut Json, noun: &str, key: &str, value: f64, name: &str) -> bool {
        let is_missing = json.get(key).is_none();
        if is_missing {
            json[key] = value.into();
            self.report.defaulted.add(format!("{noun} {key} = {}", number(value)), name);
        }
        is_missing
    }
}
