//! The cast: which node of a Godot scene plays each part in the level. `capture` and `confirm` find the nodes in the
//! running game by it.

use std::collections::BTreeMap;

use ghostrun_world::LevelDef;
use ghostrun_world::geometry::Vec2;
use serde::{Deserialize, Serialize};

use super::entities::Entity;
use super::{Builder, cone_part, facing_node};
use crate::mapping::Kind;
use crate::scene::NodeId;

/// The guard's values that give the size of a sense.
const SENSES: [&str; 7] =
    ["fov", "range", "cone_scale", "beam_width", "sense_radius", "smell_radius", "notice_time"];

/// The nodes of a level's player, guards and objects, by their paths from the scene's root. A level keeps it in its
/// `meta`.
#[derive(Default, Serialize, Deserialize)]
pub struct Cast {
    pub player: Option<String>,
    /// From the player's origin to the centre of his collider, in the editor's coordinates.
    pub player_offset: [f64; 2],
    pub guards: Vec<GuardNodes>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<String>,
    /// The node of each door, item and so on, by its id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    objects: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub struct GuardNodes {
    pub id: String,
    pub node: String,
    /// The node that turns as the guard's cone does, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub eye: Option<String>,
    /// The guard's facing less the eye's, in the level's degrees.
    #[serde(default)]
    pub eye_offset: f64,
    /// The guard's own property from which the mapping takes the facing as it stands.
    #[serde(skip)]
    pub facing_property: Option<String>,
    /// The properties from which the sizes of the guard's senses are taken.
    #[serde(skip)]
    pub sense_properties: Vec<String>,
}

impl Cast {
    pub const KEY: &str = "nodes";

    /// The cast that is stored in `def`, if there is one.
    pub fn of(def: &LevelDef) -> Option<Self> {
        Self::deserialize(def.meta.as_ref()?.get(Self::KEY)?).ok()
    }

    /// The node of the guard or the object that has this `id`.
    pub fn node_of(&self, id: &str) -> Option<&String> {
        self.guards.iter().find(|guard| guard.id == id).map(|guard| &guard.node).or(self.objects.get(id))
    }
}

impl Builder<'_> {
    /// The cast of a Godot scene. What the mapping places by itself has no node, and is not in it.
    pub fn cast(&self, entities: &[Entity<'_>]) -> Cast {
        let mut cast = Cast::default();
        for entity in entities {
            let Some(node) = self.scene.node_path(entity.node) else { continue };
            match entity.rule.kind {
                Kind::Start if cast.player.is_none() => {
                    cast.player = Some(node);
                    cast.player_offset =
                        (self.player_offset(entity) * Vec2::from(self.frame.scale) + 0.0).into();
                }
                Kind::Start => {}
                Kind::Goal => cast.goals.push(node),
                Kind::Guard => cast.guards.push(self.guard_nodes(entity, node)),
                _ => drop(cast.objects.insert(entity.id.clone(), node)),
            }
        }
        cast
    }

    fn guard_nodes(&self, Entity { node: guard, rule, id, .. }: &Entity<'_>, node: String) -> GuardNodes {
        let scene = self.scene;
        let is_named = |&part: &NodeId| {
            self.mapping.engine.eye.as_ref().is_some_and(|name| name.matches_copy(&scene.nodes[part].name))
        };
        let part = cone_part(scene, *guard, rule);
        let facing = |id: NodeId| self.facing(scene.nodes[id].pose);
        let is_plain =
            |key: &str| rule.setting(key).is_none_or(|it| it.times.is_none() && it.values.is_empty());
        let property = |key: &str| rule.setting(key).and_then(|it| it.property.clone()).unwrap_or(key.into());
        GuardNodes {
            id: id.clone(),
            node,
            eye: part
                .or_else(|| scene.subtree(*guard).into_iter().find(is_named))
                .and_then(|id| scene.node_path(id)),
            eye_offset: part.map_or(0.0, |part| facing(facing_node(scene, *guard, rule)) - facing(part)),
            facing_property: Some(property("facing")).filter(|_| is_plain("facing")),
            sense_properties: SENSES.map(property).into(),
        }
    }
}
