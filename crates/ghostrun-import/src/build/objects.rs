//! Doors, items, switches and the other things that the player uses.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::text::quoted;
use ghostrun_world::{InputError, Item, LevelDef};
use serde_json::{Value as Json, json};

use super::Builder;
use super::figures::shape;
use super::things::{Thing, typed};
use crate::mapping::Kind;
use crate::outline::edges;
use crate::scene::{Node, Value};

impl Builder<'_> {
    pub fn add_objects(&mut self, def: &mut LevelDef, things: &[Thing<'_>]) -> Result<(), InputError> {
        let of = |kind: Kind| things.iter().filter(move |it| it.rule.kind == kind);
        for thing in of(Kind::Item) {
            def.items.push(typed(self.within_reach(thing, def), thing)?);
        }
        let mut key_names: Vec<_> = of(Kind::Item).map(|it| (it.name.clone(), it.id.clone())).collect();
        of(Kind::Guard).for_each(|guard| self.give_items(def, guard, things, &mut key_names));
        for thing in of(Kind::Door) {
            self.add_door(def, thing, things, &key_names)?;
        }
        for thing in of(Kind::Switch) {
            let mut json = self.within_reach(thing, def);
            let targets =
                thing.values.get("targets").map_or(&[][..], Value::items).iter().filter(|it| !it.is_unset());
            let targets: Vec<_> = targets.flat_map(|it| self.targets(it, thing, things)).collect();
            let is_a_door = |it: &&&Thing<'_>| it.rule.kind == Kind::Door;
            let doors =
                targets.iter().filter(is_a_door).filter(|it| def.doors.iter().any(|door| door.id == it.id));
            json["opens"] = doors.map(|it| it.id.clone()).collect();
            json["turns_off"] = targets.iter().filter(|it| !is_a_door(it)).map(|it| it.id.clone()).collect();
            def.switches.push(typed(json, thing)?);
        }
        for thing in of(Kind::Laser) {
            let outline = self.footprint(thing, |_| true).ok_or_else(|| shapeless(thing))?;
            let mut json = thing.values.json();
            (json["id"], [json["from"], json["to"]]) =
                (json!(thing.id), axis(&outline).map(|it| json!(it.to_array())));
            def.lasers.push(typed(json, thing)?);
        }
        for thing in of(Kind::Passage) {
            self.add_passage(def, thing)?;
        }
        for thing in of(Kind::Distraction) {
            def.distractions.push(typed(self.within_reach(thing, def), thing)?);
        }
        for thing in of(Kind::HealthPack) {
            def.health_packs.push(typed(self.within_reach(thing, def), thing)?);
        }
        Ok(())
    }

    /// With its own size for a radius, or else half a stride.
    fn within_reach(&mut self, thing: &Thing<'_>, def: &LevelDef) -> Json {
        let (at, radius) = self
            .reaches(thing, def.player.radius)
            .first()
            .copied()
            .unwrap_or((thing.at, self.stride / 2.0 + def.player.radius));
        let mut json = thing.json();
        json["at"] = json!(at.to_array());
        self.assume(&mut json, &thing.rule.kind.noun(), "radius", radius, &thing.id);
        json
    }

    /// The thing that a reference leads to or into, or all that have this name.
    fn find<'t, 'r>(&self, reference: &Value, things: &'t [Thing<'r>], kinds: &[Kind]) -> Vec<&'t Thing<'r>> {
        let node = if let Value::Link(key) = reference { self.scene.links.get(key) } else { None };
        let above = Vec::from_iter(node.into_iter().flat_map(|&it| self.scene.upwards(it)));
        let is_meant = |it: &&Thing<'_>| {
            above.contains(&it.node) || reference.word().is_some_and(|word| word == it.name)
        };
        things.iter().filter(|it| kinds.contains(&it.rule.kind)).filter(is_meant).collect()
    }

    fn targets<'t, 'r>(
        &mut self,
        reference: &Value,
        owner: &Thing<'_>,
        things: &'t [Thing<'r>],
    ) -> Vec<&'t Thing<'r>> {
        let found = self.find(reference, things, &[Kind::Door, Kind::Guard, Kind::Laser]);
        if found.is_empty() {
            let name = self
                .routes
                .node(reference, owner.node)
                .map_or(reference.shown(), |it| quoted(&self.scene.label(it)));
            self.warn(format!(
                "switch {} is for {name}, which is no door, guard or laser in the level",
                quoted(&owner.id)
            ));
        }
        found
    }

    /// A reference moves an item of the level into his pocket, and a word makes a new one.
    fn give_items(
        &mut self,
        def: &mut LevelDef,
        guard: &Thing<'_>,
        things: &[Thing<'_>],
        key_names: &mut Vec<(String, String)>,
    ) {
        for carried in
            guard.values.get("carries").map_or(&[][..], Value::items).iter().filter(|it| !it.is_unset())
        {
            let id = match (carried.word(), self.find(carried, things, &[Kind::Item]).first()) {
                (Some(name), _) => {
                    let is_taken =
                        things.iter().any(|it| it.id == name) || def.items.iter().any(|it| it.id == name);
                    let id = if is_taken {
                        format!("{name} #{}", things.len() + def.items.len())
                    } else {
                        name.clone()
                    };
                    let mut item = Item::new(&id);
                    item.radius = self.stride / 2.0;
                    def.items.push(item);
                    key_names.push((name, id.clone()));
                    id
                }
                (None, Some(item)) => item.id.clone(),
                (None, None) => {
                    self.warn(format!(
                        "guard {} carries something that is no item in the level",
                        quoted(&guard.id)
                    ));
                    continue;
                }
            };
            def.items
                .iter_mut()
                .filter(|it| it.id == id)
                .for_each(|it| (it.at, it.carried_by) = (None, Some(guard.id.clone())));
        }
    }

    fn add_door(
        &mut self,
        def: &mut LevelDef,
        thing: &Thing<'_>,
        things: &[Thing<'_>],
        key_names: &[(String, String)],
    ) -> Result<(), InputError> {
        let outline = self.footprint(thing, Node::is_solid).or(self.footprint(thing, |_| true));
        let area = outline
            .and_then(|it| self.made_simple(it, true).pop())
            .map(|it| shape(it, &thing.id))
            .ok_or_else(|| shapeless(thing))?;
        let mut json = thing.values.json();
        if let Some(key) = thing.values.get("key") {
            let mut ids: Vec<_> =
                key_names.iter().filter(|it| key.word().as_ref() == Some(&it.0)).map(|it| &it.1).collect();
            ids.extend(
                self.find(key, things, &[Kind::Item])
                    .iter()
                    .map(|it| &it.id)
                    .filter(|_| key.word().is_none()),
            );
            match ids[..] {
                [id] => json["key"] = json!(id),
                [] => {
                    self.warn(format!(
                        "door {} needs {}, which is not in the level, so it is a wall",
                        quoted(&thing.id),
                        key.shown()
                    ));
                    def.walls.push(area);
                    return Ok(());
                }
                _ => {
                    let problem = format!(
                        "door {} needs {}, and the level has {} of them",
                        quoted(&thing.id),
                        key.shown(),
                        ids.len()
                    );
                    return Err(InputError::new(
                        problem,
                        "a door has one key, so leave the others out with [[ignore]] in the mapping",
                    ));
                }
            }
        }
        self.assume(&mut json, "door", "radius", self.stride / 2.0 + def.player.radius, &thing.id);
        (json["id"], json["area"]) = (json!(thing.id), json!(area));
        def.doors.push(typed(json, thing)?);
        Ok(())
    }

    fn add_passage(&mut self, def: &mut LevelDef, thing: &Thing<'_>) -> Result<(), InputError> {
        let to = match thing.values.get("to") {
            Some(Value::Point(to)) => Some(*to),
            other => {
                other.and_then(|it| self.routes.node(it, thing.node)).map(|it| self.scene.nodes[it].at())
            }
        };
        let Some(to) = to else {
            self.warn(format!(
                "passage {} leads to no place in the level, so it is left out",
                quoted(&thing.id)
            ));
            return Ok(());
        };
        let mut json = self.within_reach(thing, def);
        let from = json.as_object_mut().and_then(|it| it.remove("at"));
        (json["from"], json["to"]) = (from.into(), json!(self.place(to).to_array()));
        def.passages.push(typed(json, thing)?);
        Ok(())
    }
}

/// The ends of a line, or the middles of a box's short sides.
fn axis(outline: &[Vec2]) -> [Vec2; 2] {
    let places: Vec<_> =
        if outline.len() == 4 { edges(outline).map(|it| it.at(0.5)).collect() } else { outline.into() };
    let farthest = |from: Vec2| {
        places.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap_or(from)
    };
    let end = farthest(ghostrun_world::geometry::Rect::enclosing(places.iter().copied()).centre());
    [farthest(end), end]
}

fn shapeless(thing: &Thing<'_>) -> InputError {
    InputError::new(
        format!("{} {} has no shape", thing.rule.kind.noun(), quoted(&thing.id)),
        "draw it as a box or a line, or give it a collider",
    )
}
