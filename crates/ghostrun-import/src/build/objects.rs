//! Builds the objects that the player interacts with: items, doors, switches, lasers, passages and so on.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::text::quoted;
use ghostrun_world::{DoubtKind, InputError, Item, LevelDef};
use serde_json::{Value as Json, json};

use super::Builder;
use super::entities::{Entity, typed};
use super::figures::shape;
use crate::mapping::Kind;
use crate::outline::edges;
use crate::scene::{Node, Value};

impl Builder<'_> {
    pub fn add_objects(&mut self, def: &mut LevelDef, entities: &[Entity<'_>]) -> Result<(), InputError> {
        let of = |kind: Kind| entities.iter().filter(move |entity| entity.rule.kind == kind);
        for entity in of(Kind::Item) {
            def.items.push(typed(self.json_with_radius(entity, def), entity)?);
        }
        // Each item's name and id. A door names its key by the name, which need not be unique.
        let mut key_names: Vec<_> = of(Kind::Item).map(|item| (item.name.clone(), item.id.clone())).collect();
        of(Kind::Guard).for_each(|guard| self.give_items(def, guard, entities, &mut key_names));
        for entity in of(Kind::Door) {
            self.add_door(def, entity, entities, &key_names)?;
        }
        for entity in of(Kind::Switch) {
            let mut json = self.json_with_radius(entity, def);
            let targets = entity
                .values
                .get("targets")
                .map_or(&[][..], Value::items)
                .iter()
                .filter(|target| !target.is_unset());
            let targets: Vec<_> = targets.flat_map(|target| self.targets(target, entity, entities)).collect();
            let is_a_door = |target: &&&Entity<'_>| target.rule.kind == Kind::Door;
            let doors = targets
                .iter()
                .filter(is_a_door)
                .filter(|target| def.doors.iter().any(|door| door.id == target.id));
            json["opens"] = doors.map(|target| target.id.clone()).collect();
            json["turns_off"] =
                targets.iter().filter(|target| !is_a_door(target)).map(|target| target.id.clone()).collect();
            def.switches.push(typed(json, entity)?);
        }
        for entity in of(Kind::Laser) {
            let outline = self.footprint(entity, |_| true).ok_or_else(|| no_shape_error(entity))?;
            let mut json = entity.values.json();
            json["id"] = json!(entity.id);
            [json["from"], json["to"]] = beam_ends(&outline).map(|end| json!(end.to_array()));
            def.lasers.push(typed(json, entity)?);
        }
        for entity in of(Kind::Passage) {
            self.add_passage(def, entity)?;
        }
        for entity in of(Kind::Distraction) {
            def.distractions.push(typed(self.json_with_radius(entity, def), entity)?);
        }
        for entity in of(Kind::HealthPack) {
            def.health_packs.push(typed(self.json_with_radius(entity, def), entity)?);
        }
        Ok(())
    }

    /// The JSON of an entity that the player uses from within a radius. The default radius comes from the
    /// entity's shape, or else is half a reference length plus the player's radius.
    fn json_with_radius(&mut self, entity: &Entity<'_>, def: &LevelDef) -> Json {
        let (at, radius) = self
            .touch_circles(entity, def.player.radius)
            .first()
            .copied()
            .unwrap_or((entity.at, self.reference_length / 2.0 + def.player.radius));
        let mut json = entity.json();
        json["at"] = json!(at.to_array());
        self.set_default(&mut json, &entity.rule.kind.noun(), "radius", radius, &entity.id);
        json
    }

    /// The entities of the given `kinds` that `reference` means. A link means the entity that it points at or
    /// into, and a word means every entity with that name.
    fn find<'t, 'r>(
        &self,
        reference: &Value,
        entities: &'t [Entity<'r>],
        kinds: &[Kind],
    ) -> Vec<&'t Entity<'r>> {
        let node = if let Value::Link(key) = reference { self.scene.links.get(key) } else { None };
        let above = Vec::from_iter(node.into_iter().flat_map(|&id| self.scene.self_and_ancestors(id)));
        let is_meant = |entity: &&Entity<'_>| {
            above.contains(&entity.node) || reference.as_text().is_some_and(|word| word == entity.name)
        };
        entities.iter().filter(|entity| kinds.contains(&entity.rule.kind)).filter(is_meant).collect()
    }

    /// The doors, guards and lasers that one of a switch's targets means. It is a doubt if there are none.
    fn targets<'t, 'r>(
        &mut self,
        reference: &Value,
        owner: &Entity<'_>,
        entities: &'t [Entity<'r>],
    ) -> Vec<&'t Entity<'r>> {
        let found = self.find(reference, entities, &[Kind::Door, Kind::Guard, Kind::Laser]);
        if found.is_empty() {
            let name = self
                .routes
                .node(reference, owner.node)
                .map_or(reference.described(), |id| quoted(&self.scene.label(id)));
            let message = format!(
                "switch {} is for {name}, which is no door, guard or laser in the level",
                quoted(&owner.id)
            );
            let help = "correct the switch's targets, or add a rule that makes the target a door, a guard or a laser";
            self.doubt(DoubtKind::MissingValue, &owner.id, message, help);
        }
        found
    }

    /// Gives a guard the items in its `carries` property. A link moves an item of the level to the guard, and
    /// a word creates a new item.
    fn give_items(
        &mut self,
        def: &mut LevelDef,
        guard: &Entity<'_>,
        entities: &[Entity<'_>],
        key_names: &mut Vec<(String, String)>,
    ) {
        for carried in
            guard.values.get("carries").map_or(&[][..], Value::items).iter().filter(|value| !value.is_unset())
        {
            let id = match (carried.as_text(), self.find(carried, entities, &[Kind::Item]).first()) {
                (Some(name), _) => {
                    let is_taken = entities.iter().any(|entity| entity.id == name)
                        || def.items.iter().any(|item| item.id == name);
                    let id = if is_taken {
                        format!("{name} #{}", entities.len() + def.items.len())
                    } else {
                        name.clone()
                    };
                    let mut item = Item::new(&id);
                    item.radius = self.reference_length / 2.0;
                    def.items.push(item);
                    key_names.push((name, id.clone()));
                    id
                }
                (None, Some(item)) => item.id.clone(),
                (None, None) => {
                    let message =
                        format!("guard {} carries something that is no item in the level", quoted(&guard.id));
                    let help = "correct what the guard carries, or add an [[item]] rule that matches it";
                    self.doubt(DoubtKind::MissingValue, &guard.id, message, help);
                    continue;
                }
            };
            def.items.iter_mut().filter(|item| item.id == id).for_each(|item| {
                item.at = None;
                item.carried_by = Some(guard.id.clone());
            });
        }
    }

    /// Adds a door. If its key is not in the level, it can never open, and becomes a wall.
    fn add_door(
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
        if let Some(key) = entity.values.get("key") {
            let mut ids: Vec<_> = key_names
                .iter()
                .filter(|(name, _)| key.as_text().as_ref() == Some(name))
                .map(|(_, id)| id)
                .collect();
            ids.extend(
                self.find(key, entities, &[Kind::Item])
                    .iter()
                    .map(|item| &item.id)
                    .filter(|_| key.as_text().is_none()),
            );
            match ids[..] {
                [id] => json["key"] = json!(id),
                [] => {
                    let message = format!(
                        "door {} needs {}, which is not in the level, so it is a wall",
                        quoted(&entity.id),
                        key.described()
                    );
                    let help = "correct the door's key, or add an [[item]] rule that matches the key";
                    self.doubt(DoubtKind::MissingValue, &entity.id, message, help);
                    def.walls.push(area);
                    return Ok(());
                }
                _ => {
                    let problem = format!(
                        "door {} needs {}, and the level has {} of them",
                        quoted(&entity.id),
                        key.described(),
                        ids.len()
                    );
                    return Err(InputError::new(
                        problem,
                        "a door has one key, so leave the others out with [[ignore]] in the mapping",
                    ));
                }
            }
        }
        self.set_default(
            &mut json,
            "door",
            "radius",
            self.reference_length / 2.0 + def.player.radius,
            &entity.id,
        );
        json["id"] = json!(entity.id);
        json["area"] = json!(area);
        def.doors.push(typed(json, entity)?);
        Ok(())
    }

    fn add_passage(&mut self, def: &mut LevelDef, entity: &Entity<'_>) -> Result<(), InputError> {
        let to = match entity.values.get("to") {
            Some(Value::Point(to)) => Some(*to),
            other => other
                .and_then(|reference| self.routes.node(reference, entity.node))
                .map(|id| self.scene.nodes[id].at()),
        };
        let Some(to) = to else {
            let message =
                format!("passage {} leads to no place in the level, so it is left out", quoted(&entity.id));
            let help = "give it the property to, with a point or a reference to its other end";
            self.doubt(DoubtKind::MissingValue, &entity.id, message, help);
            return Ok(());
        };
        let mut json = self.json_with_radius(entity, def);
        let from = json.as_object_mut().and_then(|fields| fields.remove("at"));
        json["from"] = from.into();
        json["to"] = json!(self.to_level(to).to_array());
        def.passages.push(typed(json, entity)?);
        Ok(())
    }
}

/// The two ends of a laser's beam: the ends of a line, or the midpoints of a box's short sides.
fn beam_ends(outline: &[Vec2]) -> [Vec2; 2] {
    let places: Vec<_> =
        if outline.len() == 4 { edges(outline).map(|edge| edge.at(0.5)).collect() } else { outline.into() };
    let farthest = |from: Vec2| {
        places.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap_or(from)
    };
    let end = farthest(ghostrun_world::geometry::Rect::enclosing(places.iter().copied()).centre());
    [farthest(end), end]
}

fn no_shape_error(entity: &Entity<'_>) -> InputError {
    InputError::new(
        format!("{} {} has no shape", entity.rule.kind.noun(), quoted(&entity.id)),
        "draw it as a box or a line, or give it a collider",
    )
}
