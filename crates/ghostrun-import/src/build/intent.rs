//! Builds the level's intent from the scene: checkpoints, safe areas, and the claims in properties of the map and of
//! its guards. A claim changes nothing about a node's role, so a checkpoint may also be an item or a piece of cover.

use std::collections::{BTreeMap, HashMap, HashSet};

use ghostrun_world::format::add_named_checkpoint;
use ghostrun_world::text::quoted;
use ghostrun_world::{DoubtKind, InputError, LevelDef};
use serde_json::json;

use super::Builder;
use super::entities::Entity;
use super::figures::shape;
use super::roles::{Role, can_become};
use crate::mapping::{INTENT, Kind, Rule};
use crate::outline::{Outline, merged};
use crate::scene::{Node, NodeId, NodeType, Scene, Value, Vec3};
use crate::{Editor, limits};

impl<'a> Builder<'a> {
    /// Adds the scene's claims to those of the mapping's `[intent]`. The obstacles and the player must be in `def`.
    pub fn add_intent(&mut self, def: &mut LevelDef, entities: &[Entity<'a>]) -> Result<(), InputError> {
        self.add_claims_of_the_map(def)?;
        for guard in entities.iter().filter(|entity| entity.values.is_set("required_takedown")) {
            if !def.intent.required_takedowns.contains(&guard.id) {
                def.intent.required_takedowns.push(guard.id.clone());
            }
        }
        self.add_checkpoints(def, entities)?;
        self.add_safe_areas(def)
    }

    /// Reads from the map's own properties each claim that the mapping does not make.
    fn add_claims_of_the_map(&mut self, def: &mut LevelDef) -> Result<(), InputError> {
        let mut intent = json!(def.intent);
        for key in INTENT {
            if intent.get(key.name).is_none() {
                // Editors write 0 for a number that was never set, so treat 0 as absent.
                let values = self.values_of_the_map(std::slice::from_ref(key))?.json();
                if let Some(value) = values.get(key.name).filter(|&value| *value != 0.0) {
                    intent[key.name] = value.clone();
                }
            }
        }
        def.intent = serde_json::from_value(intent)
            .map_err(|error| InputError::new(error.to_string(), "check the map's properties"))?;
        Ok(())
    }

    fn add_checkpoints(&mut self, def: &mut LevelDef, entities: &[Entity<'a>]) -> Result<(), InputError> {
        let scene = self.scene;
        // The game puts the player's own origin at a spawn point, and the level follows the centre of his collider.
        let player = entities.iter().find(|entity| entity.rule.kind == Kind::Start);
        let to_centre = player.map(|player| self.player_offset(player));
        let (mut names, mut places) = (UniqueNames::new(scene), HashSet::new());
        for (id, rule) in self.outermost_matches(Kind::Checkpoint) {
            let node = &scene.nodes[id];
            let to_centre = to_centre.filter(|_| !node.is_stated).unwrap_or_default();
            for (index, offset) in node.offsets().into_iter().enumerate() {
                limits::check(places.len(), ghostrun_world::limits::GUARDS, "checkpoints")?;
                let name = match node.tiling.as_ref().map(|tiling| tiling.cells[index]) {
                    Some([column, row]) => names.numbered(format!("checkpoint at {column},{row}")),
                    None => names.of(id),
                };
                let Some(spawn) = self.spawn_point(id, rule, &name)? else { continue };
                if self.leaves_on_another_floor(id, spawn, Kind::Checkpoint, &name)? {
                    continue;
                }
                let at = self.round_off(self.to_level(spawn + offset) + to_centre);
                let what = format!("checkpoint {}", quoted(&name));
                let at = self.nearest_free_place(def, &what, at, def.player.radius).unwrap_or(at);
                self.report_used(id, "checkpoint", &name);
                if places.insert(at.to_array().map(f64::to_bits)) {
                    add_named_checkpoint(def, &name, at.into());
                }
            }
        }
        Ok(())
    }

    /// Where the player appears at the checkpoint `id`. It is `None`, with a doubt, if its `spawn` leads nowhere.
    fn spawn_point(&mut self, id: NodeId, rule: &Rule, name: &str) -> Result<Option<Vec3>, InputError> {
        let values = self.values(id, rule, name)?;
        let at = match values.get("spawn") {
            None => Some(self.scene.nodes[id].at()),
            Some(Value::Point(at)) => Some(*at),
            Some(reference) => self.routes.node(reference, id).map(|spawn| self.scene.nodes[spawn].at()),
        };
        if at.is_none() {
            let message =
                format!("the spawn of checkpoint {} is not in the level, so it is not checked", quoted(name));
            let help = "correct the reference in the editor, or spawn under [[checkpoint]] in the mapping";
            self.doubt(DoubtKind::MissingValue, name, message, help);
        }
        Ok(at)
    }

    fn add_safe_areas(&mut self, def: &mut LevelDef) -> Result<(), InputError> {
        let scene = self.scene;
        // The outlines of each thing that the user would select in the editor, such as an area or a layer of tiles.
        let mut outlines = BTreeMap::<NodeId, Vec<Outline>>::new();
        let mut corners = 0;
        for (id, _) in self.outermost_matches(Kind::SafeArea) {
            let parts = self.parts_with_a_shape(id);
            if parts.is_empty() {
                let name = scene.label(id);
                let message = format!("safe area {} has no shape, so it is not checked", quoted(&name));
                let help =
                    "give it a shape in the editor, or narrow match under [[safe_area]] in the mapping";
                self.doubt(DoubtKind::MissingValue, &name, message, help);
            }
            for part in parts {
                let own = self.outlines_on_the_floor(&scene.nodes[part])?;
                let offsets = scene.nodes[part].offsets();
                corners += offsets.len() * own.iter().map(Vec::len).sum::<usize>();
                limits::check(corners, limits::MAX_POINTS, "points in its shapes")?;
                let copies =
                    offsets.iter().flat_map(|&offset| own.iter().map(move |outline| (outline, offset)));
                let copies = Vec::from_iter(copies.map(|(outline, offset)| {
                    let offset = self.offset_in_level(offset);
                    outline.iter().map(|&corner| self.round_off(corner + offset)).collect()
                }));
                let label = scene.label(part);
                let owner = scene.self_and_ancestors(part).find(|&above| scene.nodes[above].name == label);
                let is_own_area =
                    scene.nodes[part].node_type == NodeType::Object && !scene.editor.is_an_engine();
                outlines.entry(owner.filter(|_| !is_own_area).unwrap_or(part)).or_default().extend(copies);
                self.account_for(part);
            }
        }
        let mut names = UniqueNames::new(scene);
        for (id, outlines) in outlines {
            for outline in if outlines.len() > 1 { merged(&outlines) } else { outlines } {
                let name = names.of(id);
                self.report_used(id, "safe area", &name);
                def.intent.never_seen.push(shape(outline, &name));
            }
        }
        Ok(())
    }

    /// The nodes in and below `id` whose figures make a safe area: its triggers, or else its other colliders, or else
    /// all that has a shape. A tile counts by its whole cell.
    fn parts_with_a_shape(&self, id: NodeId) -> Vec<NodeId> {
        let nodes = &self.scene.nodes;
        let mut parts = self.scene.subtree(id);
        parts.retain(|&part| {
            let is_a_tile_collider =
                nodes[part].node_type == NodeType::Collider && nodes[part].tiling.is_some();
            !nodes[part].figures.is_empty()
                && !is_a_tile_collider
                && !matches!(self.roles.of[part], Role::Ignored)
        });
        let preferred: [fn(&Node) -> bool; 2] = [Node::is_trigger, Node::is_solid];
        if let Some(is_wanted) =
            preferred.into_iter().find(|test| parts.iter().any(|&part| test(&nodes[part])))
        {
            parts.retain(|&part| is_wanted(&nodes[part]));
        }
        parts
    }

    /// The outlines of the node's figures. In a 3D scene they cover what is between the floor and the player's head.
    fn outlines_on_the_floor(&self, node: &Node) -> Result<Vec<Outline>, InputError> {
        let band = self.floor.as_ref().map(|floor| [-floor.band[0], floor.band[1]]);
        let outlines = node.figures.iter().map(|figure| self.outlines(figure, band, false));
        Ok(outlines.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The nodes that a rule of `kind` matches, each with the first such rule, apart from those below another of them.
    fn outermost_matches(&self, kind: Kind) -> Vec<(NodeId, &'a Rule)> {
        let mut taken = HashSet::new();
        let mut matches = self.roles.claims.clone();
        matches.retain(|&(id, rule)| {
            rule.kind == kind
                && can_become(&self.scene.nodes[id], kind)
                && !matches!(self.roles.of[id], Role::Ignored)
                && !self.scene.self_and_ancestors(id).any(|above| taken.contains(&above))
                && taken.insert(id)
        });
        matches
    }
}

/// Gives out names that tell nodes apart, as the user would find them in the editor.
struct UniqueNames<'a> {
    scene: &'a Scene,
    /// How often each name has been asked for.
    counts: HashMap<String, usize>,
}

impl<'a> UniqueNames<'a> {
    fn new(scene: &'a Scene) -> Self {
        Self { scene, counts: HashMap::new() }
    }

    /// The node's name. In an engine it follows its parent's, and as many more as set it apart from earlier nodes.
    fn of(&mut self, id: NodeId) -> String {
        let scene = self.scene;
        let mut name =
            if scene.nodes[id].name.is_empty() { scene.label(id) } else { scene.nodes[id].name.clone() };
        // Godot's root is the child of `ROOT`, and is not part of a path.
        let root_depth = usize::from(scene.editor == Editor::Godot);
        let above =
            scene.self_and_ancestors(id).skip(1).filter(|&above| scene.nodes[above].depth > root_depth);
        for above in above.filter(|_| scene.editor.is_an_engine()) {
            name = format!("{}/{name}", scene.nodes[above].name);
            if !self.counts.contains_key(&name) {
                break;
            }
        }
        self.numbered(name)
    }

    /// `name`, followed by a number if it has been given out before.
    fn numbered(&mut self, name: String) -> String {
        let count = self.counts.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name} #{count}") }
    }
}
