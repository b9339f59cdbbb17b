//! Entities: the elements that stand at one place and have an id, such as guards, doors and goals. This file
//! gathers them from the scene, gives them unique ids and measures their shapes.

use std::collections::HashSet;

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::text::quoted;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::Builder;
use super::figures::inner_circle;
use super::roles::Role;
use super::values::Values;
use crate::limits;
use crate::mapping::{Kind, Rule};
use crate::outline::{Outline, convex_hull};
use crate::scene::{Node, NodeId, Vec3};

/// A name is cut to this many characters, which leaves room in an id for a suffix that makes it unique.
const MAX_NAME_CHARS: usize = 90;

/// An entity of the level, before it is converted to its own type.
pub struct Entity<'a> {
    pub node: NodeId,
    pub rule: &'a Rule,
    /// Unique in the level.
    pub id: String,
    /// The name in the editor, which other entities may share.
    pub name: String,
    pub values: Values,
    /// In the level's coordinates.
    pub at: Vec2,
    /// For a tile, the offset from the cell (0, 0) to this entity's cell, in the editor's coordinates.
    pub offset: Vec3,
}

impl Entity<'_> {
    /// The entity's id, place and values, with the keys of a level file.
    pub fn json(&self) -> Json {
        let mut json = self.values.json();
        json["id"] = json!(self.id);
        json["at"] = json!(self.at.to_array());
        json
    }
}

/// Deserializes `json` as an element of a level. An error names the entity.
pub fn typed<T: DeserializeOwned>(json: Json, entity: &Entity<'_>) -> Result<T, InputError> {
    serde_json::from_value(json).map_err(|error| {
        let help =
            format!("give it that property, or set it under [{}] in the mapping", entity.rule.kind.name());
        InputError::new(format!("{} {}: {error}", entity.rule.kind.noun(), quoted(&entity.id)), help)
    })
}

impl<'a> Builder<'a> {
    /// Gathers the entities. A tile gives one for each of its cells.
    pub fn entities(&mut self) -> Result<Vec<Entity<'a>>, InputError> {
        let scene = self.scene;
        let mut entities = Vec::new();
        let mut ids = HashSet::new();
        for (node, rule) in Vec::from_iter(self.roles.entities()) {
            let label: String = scene.label(node).chars().take(MAX_NAME_CHARS).collect();
            let label = if label.is_empty() { rule.kind.noun() } else { label };
            if self.leaves_on_another_floor(node, self.scene.nodes[node].at(), rule.kind, &label)? {
                continue;
            }
            let values = self.values(node, rule, &label)?;
            for (index, offset) in scene.nodes[node].offsets().into_iter().enumerate() {
                // A tile has no name, so call it by its cell, which the user can find in the editor.
                let by_cell = scene.nodes[node].tiling.as_ref().map(|tiling| {
                    format!("{} at {},{}", rule.kind.noun(), tiling.cells[index][0], tiling.cells[index][1])
                });
                let name = values
                    .as_text("id")
                    .map(|stated| stated.chars().take(MAX_NAME_CHARS).collect())
                    .or(by_cell)
                    .unwrap_or(label.clone());
                limits::check(
                    entities.len(),
                    ghostrun_world::limits::GUARDS,
                    "guards, goals, doors and the like",
                )?;
                // The id is the first that is free of `name`, `parent/name` (in an engine) and `name #N`.
                let holder = scene.nodes[node]
                    .parent
                    .map(|parent| scene.label(parent))
                    .filter(|parent| *parent != name && parent.len() <= MAX_NAME_CHARS);
                let others =
                    holder.map(|parent| format!("{parent}/{name}")).filter(|_| scene.editor.is_an_engine());
                let id = [name.clone()].into_iter().chain(others).find(|id| !ids.contains(id));
                let id = id.unwrap_or_else(|| {
                    (entities.len()..)
                        .map(|count| format!("{name} #{count}"))
                        .find(|id| !ids.contains(id))
                        .unwrap_or_default()
                });
                ids.insert(id.clone());
                let at = self.to_level(scene.nodes[node].at() + offset);
                entities.push(Entity {
                    node,
                    rule,
                    id,
                    name: name.clone(),
                    values: values.clone(),
                    at,
                    offset,
                });
            }
        }
        for entity in entities.iter().filter(|entity| !matches!(entity.rule.kind, Kind::Start | Kind::Goal)) {
            self.report_used(entity.node, entity.rule.kind.noun(), &entity.id);
        }
        Ok(entities)
    }

    /// The convex outline, seen from above, of each of the entity's nodes that `is_wanted`.
    pub fn footprints(&self, entity: &Entity<'_>, is_wanted: impl Fn(&Node) -> bool) -> Vec<Outline> {
        let ids = self
            .scene
            .subtree(entity.node)
            .into_iter()
            .filter(|&id| !matches!(self.roles.of[id], Role::Ignored));
        let footprint = |node: &Node| {
            convex_hull(
                node.figures
                    .iter()
                    .flat_map(|figure| figure.points())
                    .map(|&point| self.to_level(point + entity.offset))
                    .collect(),
                0.0,
            )
        };
        ids.map(|id| &self.scene.nodes[id])
            .filter(|node| is_wanted(node))
            .map(footprint)
            .filter(|outline| !outline.is_empty())
            .collect()
    }

    /// One convex outline around all of the entity's wanted nodes, such as the two leaves of a door.
    pub fn footprint(&self, entity: &Entity<'_>, is_wanted: impl Fn(&Node) -> bool) -> Option<Outline> {
        Some(convex_hull(self.footprints(entity, is_wanted).concat(), 0.0))
            .filter(|outline| !outline.is_empty())
    }

    /// For each of the entity's shapes, the centre and radius of a circle within which the player's centre
    /// touches it. Triggers are preferred to other shapes.
    pub fn touch_circles(&self, entity: &Entity<'_>, player_radius: f64) -> Vec<(Vec2, f64)> {
        let is_engine = self.scene.editor.is_an_engine() && !self.scene.nodes[entity.node].is_stated;
        let triggers =
            Some(self.footprints(entity, Node::is_trigger)).filter(|outlines| !outlines.is_empty());
        let outlines =
            triggers.unwrap_or_else(|| self.footprints(entity, |node| node.body.is_some() == is_engine));
        let circle = |(middle, radius): (Vec2, f64)| {
            (
                self.round_off(middle),
                self.round_off(Vec2::splat(radius + if is_engine { player_radius } else { 0.0 })).x,
            )
        };
        outlines.iter().map(|outline| circle(inner_circle(outline))).collect()
    }
}

pub fn no_shape_error(entity: &Entity<'_>) -> InputError {
    InputError::new(
        format!("{} {} has no shape", entity.rule.kind.noun(), quoted(&entity.id)),
        "draw it as a box or a line, or give it a collider",
    )
}
