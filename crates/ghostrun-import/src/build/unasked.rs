//! Decides what becomes of a property that has the name of one of ghostrun's keys, when the mapping does not ask for
//! it. The name may be a coincidence, so such a property is never an error, and it overrides a value in the mapping
//! only where a coincidence is ruled out.

use ghostrun_world::DoubtKind;
use ghostrun_world::text::quoted;

use super::Builder;
use super::property::property;
use crate::mapping::{Key, Kind, RIVALS, Rule, Setting};
use crate::names::normalized;
use crate::scene::{NodeId, Value};

/// A property that is named like `key`. `noun` and `name` describe its node in messages.
#[derive(Clone, Copy)]
pub struct Unasked<'a> {
    pub id: NodeId,
    pub key: &'a Key,
    pub value: &'a Value,
    pub noun: &'a str,
    pub name: &'a str,
}

impl Builder<'_> {
    /// Whether the property gives the key its value. If it does not but might have been meant to, the report says so.
    pub fn reads_unasked(&mut self, property: Unasked<'_>, setting: &Setting) -> bool {
        let Unasked { key, value, noun, name, .. } = property;
        if key.must_be_asked_for || setting.ignores_properties && !setting.is_bare {
            return false;
        }
        let is_meant = self.is_meant(property);
        let found = format!("{noun} {} has the property {} = {}", quoted(name), key.name, value.described());
        let (why, doubt) = match (self.converted(key, value), &setting.default) {
            (Err(_), Some(_)) => return false,
            (Ok(own), Some(stated)) if Ok(&own) == self.converted(key, stated).as_ref() => return false,
            (Ok(_), Some(_)) if self.is_surely_meant(property) => return true,
            (Ok(_), Some(stated)) => {
                let (key, stated) = (key.name, stated.described());
                let help = format!(
                    "write {key} = {{ default = {stated} }} to read the property, or {key} = {{ always = {stated} }} to ignore it"
                );
                let message = format!("{found}, but the mapping's {stated} is used");
                ("as the mapping gives the value", is_meant.then_some((message, help)))
            }
            (Ok(_), None) if is_meant => return true,
            (Err(_), None) if is_meant && matches!(value, Value::Code(_)) => return true,
            (Ok(_), None) => {
                let help = format!(
                    "write {0} = {{ property = \"{0}\" }} in the mapping to read it, or give {0} a value there",
                    key.name
                );
                let doubt =
                    (format!("{found}, which is not read, as its script may mean something else"), help);
                ("as a script may mean something else by it", (!is_a_character(noun)).then_some(doubt))
            }
            (Err(wanted), None) => {
                // A word or a number under one of ghostrun's own names is likely to be a slip.
                let is_a_word = value.as_text().is_some() || matches!(value, Value::Choice { .. });
                let is_a_slip = is_meant && !key.has_a_generic_name() && is_a_word;
                let help = format!(
                    "change it, or say in the mapping what it means: {} = {{ values = {{ … }} }}",
                    key.name
                );
                let doubt = (format!("{found}, which is not read, as it is not {wanted}"), help);
                ("as it has another type", is_a_slip.then_some(doubt))
            }
        };
        match doubt {
            Some((message, help)) => self.doubt(DoubtKind::Guess, name, message, help),
            None => self.report.ignored.add(format!("the property {}, {why}", quoted(key.name)), name),
        }
        false
    }

    /// Whether `key` is left unread, because the rule does not mention it and says the same thing in another way.
    pub fn yields_to_a_rival(&mut self, id: NodeId, rule: &Rule, key: &Key, name: &str) -> bool {
        let rival = RIVALS.iter().find(|(_, winner)| *winner == key.name && rule.setting(winner).is_none());
        let Some((rival, setting)) = rival.and_then(|(rival, _)| Some((rival, rule.setting(rival)?))) else {
            return false;
        };
        let is_settled = setting.ignores_properties && !setting.is_bare;
        let value = property(self.scene, id, key.name, false).filter(|_| !is_settled);
        if let Some(value) = value.filter(|value| value.number().is_some_and(|number| number != 0.0)) {
            let (key, name_in_quotes, value) = (key.name, quoted(name), value.described());
            let message = format!(
                "guard {name_in_quotes} has the property {key} = {value}, but the mapping's {rival} is used"
            );
            let help = format!("write {key} = {{}} under [guard] in the mapping to read the property");
            self.doubt(DoubtKind::Guess, name, message, help);
        }
        true
    }

    /// Whether the name is no coincidence. It must not be generic. The property must be one that the designer added to
    /// the thing, or else the `fov` of a guard's script, or the `range` beside that.
    fn is_surely_meant(&self, Unasked { id, key, noun, .. }: Unasked<'_>) -> bool {
        let has = |name| self.scene.nodes[id].properties.get(name).and_then(Value::number).is_some();
        let is_of_a_cone = Kind::named(noun) == Some(Kind::Guard)
            && ["fov", "range"].contains(&key.name)
            && has("fov")
            && has(key.name);
        !key.has_a_generic_name() && (self.is_the_designers(id, key) || is_of_a_cone)
    }

    /// Whether the node's property for `key` was added in the editor, and is no variable of a script.
    fn is_the_designers(&self, id: NodeId, key: &Key) -> bool {
        !self.scene.editor.is_an_engine()
            || self.scene.nodes[id].metadata.iter().any(|name| normalized(name) == normalized(key.name))
    }

    /// Whether the property is likely to mean what the key does. In an engine, one with a generic name must be the
    /// designer's own metadata, or belong to an object whose script is named after its kind, such as `SlidingDoor`.
    fn is_meant(&self, Unasked { id, key, noun, .. }: Unasked<'_>) -> bool {
        let node = &self.scene.nodes[id];
        let is_of_the_kind = |class: &String| normalized(class).contains(&normalized(noun));
        self.is_the_designers(id, key)
            || !key.has_a_generic_name()
            || !is_a_character(noun) && node.classes.iter().any(is_of_the_kind)
    }
}

/// A character's script has many variables, so its name says little about any one of them.
fn is_a_character(noun: &str) -> bool {
    matches!(Kind::named(noun), Some(Kind::Start | Kind::Guard))
}
