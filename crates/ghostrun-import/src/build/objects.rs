//! Builds the objects that the player interacts with: items, switches, lasers, passages and so on.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::text::quoted;
use ghostrun_world::{DoubtKind, InputError, Item, LevelDef};
use serde_json::{Value as Json, json};

use super::Builder;
use super::doors::{door_ids, require_all_switches};
use super::entities::{Entity, no_shape_error, typed};
use crate::mapping::Kind;
use crate::outline::edges;
use crate::scene::Value;

impl Builder<'_> {
    pub fn add_objects(&mut self, def: &mut LevelDef, entities: &[Entity<'_>]) -> Result<(), InputError> {
        let of = |kind: Kind| entities.iter().filter(move |entity| entity.rule.kind == kind);
        for entity in of(Kind::Item) {
            let mut item: Item = typed(self.json_with_radius(entity, def), entity)?;
            if let Some(carrier) = entity.values.get("carried_by")
                && let Some(guard) = self.find_or_doubt(carrier, entity, entities, &[Kind::Guard]).first()
            {
                (item.at, item.carried_by) = (None, Some(guard.id.clone()));
            }
            def.items.push(item);
        }
        // Each item's name and id. A door names its key by the name, which need not be unique.
        let mut key_names: Vec<_> = of(Kind::Item).map(|item| (item.name.clone(), item.id.clone())).collect();
        of(Kind::Guard).for_each(|guard| self.give_items(def, guard, entities, &mut key_names));
        for entity in of(Kind::Door) {
            self.add_door(def, entity, entities, &key_names)?;
        }
        for entity in of(Kind::Switch) {
            let mut json = self.json_with_radius(entity, def);
            let kinds = [Kind::Door, Kind::Guard, Kind::Laser];
            let targets = entity.values.references("targets");
            let targets = targets.flat_map(|target| self.find_or_doubt(target, entity, entities, &kinds));
            let (doors, sensors): (Vec<_>, Vec<_>) =
                targets.partition(|target| target.rule.kind == Kind::Door);
            json["opens"] = doors.iter().flat_map(|door| door_ids(def, &door.id)).collect();
            json["turns_off"] = sensors.iter().map(|sensor| sensor.id.clone()).collect();
            def.switches.push(typed(json, entity)?);
        }
        for door in
            of(Kind::Door).filter(|door| door.values.as_text("needs").is_some_and(|needs| needs == "all"))
        {
            require_all_switches(def, &door.id);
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
        self.doubt_unused_keys(def, entities);
        for entity in of(Kind::HealthPack) {
            def.health_packs.push(typed(self.json_with_radius(entity, def), entity)?);
        }
        Ok(())
    }

    /// The JSON of an entity that the player uses from within a radius. The default radius comes from the
    /// entity's shape, or else is half a reference length plus the player's radius.
    pub fn json_with_radius(&mut self, entity: &Entity<'_>, def: &LevelDef) -> Json {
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
    pub fn find<'t, 'r>(
        &self,
        reference: &Value,
        entities: &'t [Entity<'r>],
        kinds: &[Kind],
    ) -> Vec<&'t Entity<'r>> {
        let node = if let Value::Link(key) = reference { self.scene.links.get(key) } else { None };
        let above = Vec::from_iter(node.into_iter().flat_map(|&id| self.scene.self_and_ancestors(id)));
        let is_meant = |entity: &&Entity<'_>| {
            above.contains(&entity.node)
                || reference.as_text().is_some_and(|word| word == entity.name || word == entity.id)
        };
        entities.iter().filter(|entity| kinds.contains(&entity.rule.kind)).filter(is_meant).collect()
    }

    /// Like [`find`](Self::find), for a value of `owner`. It is a doubt if there are none.
    pub fn find_or_doubt<'t, 'r>(
        &mut self,
        reference: &Value,
        owner: &Entity<'_>,
        entities: &'t [Entity<'r>],
        kinds: &[Kind],
    ) -> Vec<&'t Entity<'r>> {
        let found = self.find(reference, entities, kinds);
        if found.is_empty() {
            let name = self
                .routes
                .node(reference, owner.node)
                .map_or(reference.described(), |id| quoted(&self.scene.label(id)));
            let wanted = Vec::from_iter(kinds.iter().map(|kind| kind.noun())).join(" or ");
            let (noun, id) = (owner.rule.kind.noun(), quoted(&owner.id));
            let message = format!("{noun} {id} refers to {name}, which is no {wanted} in the level");
            let help = format!("correct that, or add a rule that makes it a {wanted}");
            self.doubt(DoubtKind::MissingValue, &owner.id, message, help);
        }
        found
    }

    /// The place that a value of `owner` means: a point, two numbers in the editor's coordinates, or a node.
    pub fn place(&self, value: &Value, owner: &Entity<'_>) -> Option<Vec2> {
        match (value, value.items()) {
            (Value::Point(at), _) => Some(self.to_level(*at)),
            (_, [Value::Number(x), Value::Number(y)]) => {
                Some(self.round_off(self.frame.to_level([*x, *y]).into()))
            }
            _ => Some(self.to_level(self.scene.nodes[self.routes.node(value, owner.node)?].at())),
        }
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
        for carried in guard.values.references("carries") {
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

    fn add_passage(&mut self, def: &mut LevelDef, entity: &Entity<'_>) -> Result<(), InputError> {
        let Some(to) = entity.values.get("to").and_then(|to| self.place(to, entity)) else {
            let message =
                format!("passage {} leads to no place in the level, so it is left out", quoted(&entity.id));
            let help = "give it the property to, with a point or a reference to its other end";
            self.doubt(DoubtKind::MissingValue, &entity.id, message, help);
            return Ok(());
        };
        let mut json = self.json_with_radius(entity, def);
        let from = json.as_object_mut().and_then(|fields| fields.remove("at"));
        json["from"] = from.into();
        json["to"] = json!(to.to_array());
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
