//! Builds what belongs to no one thing in the scene: the level's rules, and the player's weapons and noisemakers.

use ghostrun_world::{InputError, LevelDef};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::Builder;
use super::entities::Entity;
use crate::mapping::{Kind, RULES};
use crate::scene::Scene;

impl Builder<'_> {
    /// Sets the level's rules, from the mapping and from the map's own properties.
    pub fn add_rules(&mut self, def: &mut LevelDef) -> Result<(), InputError> {
        let values = self.values_of_the_map(RULES)?;
        let mut json = values.added_to(self.mapping.level_rules.meta.clone());
        // A meter that fills at once is no meter.
        if values.number("notice_time") == Some(0.0) {
            json.as_object_mut().map(|fields| fields.remove("meter"));
        }
        def.rules = typed(json, "rules")?;
        def.intent = self.mapping.intent.clone();
        Ok(())
    }

    /// Gives the player weapons and noisemakers. Their values may come from the player's properties.
    pub fn add_equipment(&mut self, def: &mut LevelDef, entities: &[Entity<'_>]) -> Result<(), InputError> {
        let player = entities.iter().find(|entity| entity.rule.kind == Kind::Start);
        let (node, name) = player.map_or((Scene::ROOT, ""), |player| (player.node, &player.id));
        for (number, rule) in (1..).zip(&self.mapping.equipment) {
            let values = self.values(node, rule, name)?;
            let mut json = values.json();
            json["id"] = values.as_text("id").unwrap_or(format!("{} {number}", rule.kind.name())).into();
            match rule.kind {
                Kind::Weapon => def.player.weapons.push(typed(json, "[weapon]")?),
                _ => {
                    // With an empty noise, the error names `earshot`, which is the key that a mapping has.
                    json["noise"] = json["noise"].as_object().cloned().unwrap_or_default().into();
                    def.player.noisemakers.push(typed(json, "[noisemaker]")?);
                }
            }
        }
        Ok(())
    }
}

/// Deserializes the values of the mapping's `table`.
fn typed<T: DeserializeOwned>(json: Json, table: &str) -> Result<T, InputError> {
    serde_json::from_value(json).map_err(|error| {
        InputError::new(format!("[{table}]: {error}"), format!("set it under [{table}] in the mapping"))
    })
}
