//! Builds doors and ties them to their keys. A level's door has one key, so a door for several keys is made of
//! several elements.

use ghostrun_world::text::{listed, quoted};
use ghostrun_world::{Door, DoubtKind, InputError, Item, LevelDef, Switch};
use serde_json::json;

use super::Builder;
use super::entities::{Entity, no_shape_error, typed};
use super::figures::shape;
use crate::mapping::Kind;
use crate::scene::{Node, Value};

impl Builder<'_> {
    /// Adds a door. If its key is not in the level, it can never open, and becomes a wall. `key_names` holds each
    /// item's name and id.
    pub fn add_door(
        &mut self,
        def: &mut LevelDef,
        entity: &Entity<'_>,
        entities: &[Entity<'_>],
        key_names: &[(String, String)],
    ) -> Result<(), InputError> {
        let outline = self.footprint(entity, Node::is_solid).or(self.footprint(entity, |_| true));
        let area = outline
            .and_then(|outline| self.simple_outlines(outline, true).pop())
            .map(|outline| shape(outline, &entity.id))
            .ok_or_else(|| no_shape_error(entity))?;
        let mut json = entity.values.json();
        self.set_default(
            &mut json,
            "door",
            "radius",
            self.reference_length / 2.0 + def.player.radius,
            &entity.id,
        );
        json["id"] = json!(entity.id);
        json["area"] = json!(area);
        let door: Door = typed(json, entity)?;

        let wanted: Vec<_> = entity.values.references("key").collect();
        let found: Vec<_> = wanted.iter().map(|key| self.items_for(key, entities, key_names)).collect();
        let mut keys = found.concat();
        keys.sort();
        keys.dedup();
        let needs = entity.values.as_text("needs");
        let needs_all = needs.as_ref().map_or(wanted.len() > 1, |needs| needs == "all");
        if let Some(lost) = found.iter().position(Vec::is_empty).filter(|_| needs_all || keys.is_empty()) {
            let message = format!(
                "door {} needs {}, which is not in the level, so it is a wall",
                quoted(&door.id),
                wanted[lost].described()
            );
            let help = "correct the door's key, or add an [[item]] rule that matches the key";
            self.doubt(DoubtKind::MissingValue, &door.id, message, help);
            def.walls.push(door.area);
            return Ok(());
        }
        if keys.len() > 1 && needs.is_none() {
            let message = format!(
                "door {} has the keys {}, and is taken to need {} of them",
                quoted(&door.id),
                listed(keys.iter().map(|key| quoted(key))),
                if needs_all { "all" } else { "any one" }
            );
            let help = "write needs = \"all\" or needs = \"any\" under [door] in the mapping";
            self.doubt(DoubtKind::Guess, &door.id, message, help);
        }
        if keys.len() < 2 || needs_all {
            add_door_for_all(def, door, keys);
        } else {
            self.add_door_for_any(def, door, &keys);
        }
        Ok(())
    }

    /// The ids of the items that one value of a door's `key` means.
    fn items_for(&self, key: &Value, entities: &[Entity<'_>], key_names: &[(String, String)]) -> Vec<String> {
        match key.as_text() {
            Some(word) => {
                key_names.iter().filter(|(name, _)| *name == word).map(|(_, id)| id.clone()).collect()
            }
            None => self.find(key, entities, &[Kind::Item]).iter().map(|item| item.id.clone()).collect(),
        }
    }

    /// Adds a door that any one of `keys` opens. Each key that lies somewhere gets a switch for the door. Of the
    /// keys that guards carry, the first is the door's own.
    fn add_door_for_any(&mut self, def: &mut LevelDef, mut door: Door, keys: &[String]) {
        let mut left_out = Vec::new();
        for item in def.items.iter().filter(|item| keys.contains(&item.id)) {
            match item.at {
                None if door.key.is_none() => door.key = Some(item.id.clone()),
                None => left_out.push(quoted(&item.id)),
                Some(at) => {
                    let id = format!("use {}", item.id);
                    let index = def.switches.iter().position(|switch| switch.id == id).unwrap_or_else(|| {
                        def.switches.push(Switch::new(id, at));
                        def.switches.len() - 1
                    });
                    def.switches[index].radius = item.radius;
                    def.switches[index].opens.push(door.id.clone());
                }
            }
        }
        let how = match left_out.is_empty() {
            true => "it opens as soon as the player reaches one, and no key is used up".into(),
            false => format!("{} cannot open it", listed(left_out)),
        };
        let message =
            format!("any of {} keys fits door {}, so in the level {how}", keys.len(), quoted(&door.id));
        let help = "give the door one key, or if the keys open it from afar, match them with [switch] and not [item]";
        self.doubt(DoubtKind::Approximation, &door.id, message, help);
        def.doors.push(door);
    }

    /// Raises a doubt if the doors all open freely while an item has no use. Such an item is likely to be a key.
    pub fn doubt_unused_keys(&mut self, def: &LevelDef, entities: &[Entity<'_>]) {
        let mut doors = entities.iter().filter(|entity| entity.rule.kind == Kind::Door);
        if doors.any(|door| door.rule.setting("key").is_some() || door.values.get("key").is_some()) {
            return;
        }
        let is_free = |door: &&Door| def.switches.iter().all(|switch| !switch.opens.contains(&door.id));
        let is_unused = |item: &&Item| !item.required;
        if let Some((door, item)) = def.doors.iter().find(is_free).zip(def.items.iter().find(is_unused)) {
            let message = format!(
                "door {} opens with no key, and item {} has no use",
                quoted(&door.id),
                quoted(&item.id)
            );
            let help =
                "under [door] in the mapping, write key = \"the item's name\", or key = [] if it needs none";
            self.doubt(DoubtKind::MissingValue, &door.id, message, help);
        }
    }
}

/// Adds a door that needs all of `keys`, as one door for each key in the same place.
fn add_door_for_all(def: &mut LevelDef, door: Door, keys: Vec<String>) {
    let mut keys = keys.into_iter();
    let copy = |id: String, key: Option<String>| {
        let mut copy = door.clone();
        (copy.id, copy.key) = (id, key);
        copy
    };
    def.doors.push(copy(door.id.clone(), keys.next()));
    def.doors.extend((2..).zip(keys).map(|(number, key)| copy(lock_id(&door.id, number), Some(key))));
}

/// Makes the door `id`, if it has no key, need all of its switches: it becomes one door for each in the same place.
pub fn require_all_switches(def: &mut LevelDef, id: &str) {
    let Some(door) = def.doors.iter().find(|door| door.id == id && door.key.is_none()).cloned() else {
        return;
    };
    let targets =
        def.switches.iter_mut().filter_map(|switch| switch.opens.iter_mut().find(|target| *target == id));
    for (target, number) in targets.skip(1).zip(2..) {
        *target = lock_id(id, number);
        let mut copy = door.clone();
        copy.id.clone_from(target);
        def.doors.push(copy);
    }
}

/// The id of a further door in the place of the door `id`. The numbers start at 2.
fn lock_id(id: &str, number: usize) -> String {
    format!("{id} (lock {number})")
}

/// The ids of all the level's doors that stand for the door `id` of the scene. There is none if it is a wall.
pub fn door_ids(def: &LevelDef, id: &str) -> Vec<String> {
    let ids = [id.to_owned()].into_iter().chain((2..).map(|number| lock_id(id, number)));
    ids.take_while(|id| def.doors.iter().any(|door| door.id == *id)).collect()
}
