//! Accounts for everything that did not become part of the level, with an entry in the report, a doubt or
//! an error.

use std::collections::HashSet;

use ghostrun_world::text::{printable, quoted};
use ghostrun_world::{DoubtKind, InputError};

use super::Builder;
use super::bounds::reference_length;
use super::entities::Entity;
use super::roles::Role;
use crate::Editor;
use crate::mapping::{Kind, RouteSource};
use crate::names::{normalized, toml_literal};
use crate::scene::{NodeId, NodeType, Scene, Unreadable, Value, Vec3};

/// One error message lists at most this many unreadable nodes.
const MAX_CAUSES: usize = 5;
/// The reason for leaving out a sprite, a sound, a timer or the like. The short account only counts those.
const NO_BEARING: &str = "with no collider, and given no meaning";

impl Builder<'_> {
    /// Reports that the node became a `role`, such as "wall".
    pub fn report_used(&mut self, id: NodeId, role: impl Into<String>, name: &str) {
        self.report.used.add(role, name);
        self.account_for(id);
    }

    /// Reports that the node and its descendants are left out, and `why`.
    pub fn report_ignored(&mut self, id: NodeId, why: &'static str) {
        self.left_out.push((id, why));
    }

    /// Marks the node and its ancestors as covered by the report.
    pub fn account_for(&mut self, id: NodeId) {
        self.scene.self_and_ancestors(id).for_each(|ancestor| self.is_accounted_for[ancestor] = true);
    }

    /// Refuses the level if its verdict could depend on something that cannot be read. An unreadable part of
    /// an entity is only a doubt.
    pub fn check_unreadable(&mut self) -> Result<(), InputError> {
        let mut causes = Vec::new();
        for (id, node) in self.scene.nodes.iter().enumerate() {
            let Some(unreadable @ (Unreadable::Shape(cause) | Unreadable::Contents(cause))) =
                &node.unreadable
            else {
                continue;
            };
            let label = self.scene.label(id);
            let statement = format!("{}: {}", quoted(&label), printable(cause));
            match (&self.roles.of[id], unreadable) {
                (Role::Disabled | Role::Ignored, _) => {}
                (Role::Area(_), Unreadable::Shape(_))
                    if self.matches_with_own_shapes(id).is_empty()
                        || self.scene.editor.is_an_engine() && node.body.is_none() => {}
                (Role::Area(_) | Role::Route, _) => causes.push((id, statement)),
                (Role::Entity(_) | Role::PartOfEntity, _) => {
                    let message = format!("{statement}, so whatever that would say is left out");
                    let name = toml_literal(if node.name.is_empty() { &label } else { &node.name });
                    let help = format!(
                        "mend that, or add {{ name = {name} }} to the match of [[ignore]] in the mapping"
                    );
                    self.doubt(DoubtKind::Approximation, &label, message, help);
                }
            }
        }
        let Some(&(first, _)) = causes.first() else { return Ok(()) };
        let more = causes.len().checked_sub(MAX_CAUSES + 1).map(|rest| format!("and {} more", rest + 1));
        let problem: Vec<_> =
            causes.into_iter().take(MAX_CAUSES).map(|(_, cause)| cause).chain(more).collect();
        let literal = |id: NodeId| toml_literal(&self.scene.label(id));
        let holder = self
            .scene
            .self_and_ancestors(first)
            .find(|&ancestor| ancestor != Scene::ROOT && literal(ancestor) != literal(first));
        let place = holder.map_or(String::new(), |ancestor| format!(", under = {}", literal(ancestor)));
        // Godot can work out any shape, but it cannot bring back a file.
        let can_capture = self.scene.editor == Editor::Godot
            && !self.scene.is_live
            && problem.iter().any(|cause| !cause.contains("is missing"));
        let capture = if can_capture { " or let Godot read the scene with `ghostrun capture`," } else { "" };
        let help = format!(
            "mend that,{capture} or if it has no bearing on stealth, add to the mapping:\n  [[ignore]]\n  match = {{ name = {}{place} }}",
            literal(first)
        );
        Err(InputError::new(problem.join("; "), help))
    }

    /// The entity that a node is part of, with that entity's kind.
    fn owner(&self, id: NodeId) -> Option<(NodeId, Kind)> {
        self.scene.self_and_ancestors(id).find_map(|ancestor| match self.roles.of[ancestor] {
            Role::Entity(rule_match) => Some((ancestor, rule_match.kind())),
            _ => None,
        })
    }

    /// Whether two places are too far apart to be in one character's body.
    fn are_far_apart(&self, a: Vec3, b: Vec3) -> bool {
        self.scene.horizontal(a - b).length() > 2.0 * reference_length(self.scene)
    }

    /// Catches an entity that is really a container, such as a node "Enemy" that holds all the guards. An
    /// entity's descendants are not imported separately, so a guard among them is an error.
    pub fn check_nested_guards(&self) -> Result<(), InputError> {
        let scene = self.scene;
        for &guard in &self.roles.nested_guards {
            if let Some((owner, kind)) = self.owner(guard).filter(|&(owner, kind)| {
                kind != Kind::Guard || self.are_far_apart(scene.nodes[owner].at(), scene.nodes[guard].at())
            }) {
                let problem = format!(
                    "{} {} holds {}, which is named as a guard",
                    kind.noun(),
                    quoted(&scene.label(owner)),
                    quoted(&scene.label(guard))
                );
                return Err(InputError::new(
                    problem,
                    format!(
                        "move the guard out of it in the editor, or if it only holds things, narrow the match of [{}] in the mapping so that it is passed over",
                        kind.name()
                    ),
                ));
            }
        }
        Ok(())
    }

    /// Accounts for the solid parts of entities, which are not obstacles. One that is as large as a wall is a doubt.
    pub fn report_solid_parts(&mut self) {
        let scene = self.scene;
        for (id, node) in scene.nodes.iter().enumerate() {
            let stops_player =
                node.body.is_some_and(|body| body.is_solid && body.layers & self.player_mask != 0);
            let is_a_part = stops_player && matches!(self.roles.of[id], Role::PartOfEntity);
            let Some((owner, kind)) = is_a_part.then(|| self.owner(id)).flatten() else { continue };
            let (name, owner_name) = (scene.label(id), scene.label(owner));
            if !matches!(kind, Kind::Start | Kind::Guard | Kind::Door) {
                self.report.used.add(format!("{} collider is not an obstacle", kind.noun()), &owner_name);
            }
            let points = || node.figures.iter().flat_map(|figure| figure.points());
            // The player starts wherever the start's collider is, so only the size of that counts.
            let centre = if kind == Kind::Start { node.at() } else { scene.nodes[owner].at() };
            if kind != Kind::Door && points().any(|&point| self.are_far_apart(centre, point)) {
                let message = format!(
                    "{} is large and solid, but is not an obstacle, as it is part of {} {}",
                    quoted(&name),
                    kind.noun(),
                    quoted(&owner_name)
                );
                let help = format!("move it out of {} in the editor", quoted(&owner_name));
                self.doubt(DoubtKind::IgnoredSolid, &name, message, help);
            }
        }
    }

    /// Reports each largest subtree in which nothing was used, and then the guards' unread properties.
    pub fn report_unused(&mut self, entities: &[Entity<'_>]) {
        let scene = self.scene;
        let mut left_out = std::mem::take(&mut self.left_out);
        let explained: HashSet<_> = left_out.iter().map(|&(id, _)| id).collect();
        explained.iter().for_each(|&id| self.account_for(id));
        let unused =
            (0..scene.nodes.len()).filter(|&id| !self.is_accounted_for[id] && !scene.nodes[id].is_synthetic);
        left_out.extend(unused.filter_map(|id| Some((id, self.why_unused(id)?))));
        let used: HashSet<_> =
            self.report.used().iter().flat_map(|statement| &statement.names).cloned().collect();
        for (id, why) in left_out {
            // A name that is also that of something used is told apart from it.
            let (label, node) = (scene.label(id), &scene.nodes[id]);
            let name = match node.parent.map(|parent| scene.label(parent)) {
                _ if node.node_type == NodeType::Tile => format!("{label}, {}", node.name),
                _ if !used.contains(&label) => label,
                _ if node.name != label && !node.name.is_empty() => format!("{label}/{}", node.name),
                Some(holder) if node.name == label => format!("{label} in {holder}"),
                _ => format!("a part of {label}"),
            };
            let ignored = &mut self.report.ignored;
            if why == NO_BEARING { ignored.add_minor(why, &name) } else { ignored.add(why, &name) }
        }
        entities
            .iter()
            .filter(|entity| entity.rule.kind == Kind::Guard)
            .for_each(|guard| self.report_unread_properties(guard));
    }

    /// Why nothing in the node's subtree was used. It is `None` if the node is not worth an entry of its own.
    fn why_unused(&self, id: NodeId) -> Option<&'static str> {
        let scene = self.scene;
        let node = &scene.nodes[id];
        let parent = node.parent.filter(|&parent| parent == Scene::ROOT || self.is_accounted_for[parent])?;
        let is_a_collider = node.node_type == NodeType::Collider;
        let bodies = || {
            scene
                .subtree(id)
                .into_iter()
                .map(|part| &scene.nodes[part])
                .filter(|part| !part.figures.is_empty())
        };
        let is_solid = || bodies().any(|part| part.is_solid());
        let is_ignored = |&child: &NodeId| matches!(self.roles.of[child], Role::Ignored);
        // The insides of a prefab or an object that was used are not worth a line.
        let is_a_detail = scene.nodes[parent].node_type != NodeType::Layer
            && (!scene.nodes[parent].prefabs.is_empty() || is_a_collider);
        Some(match self.roles.of[id] {
            Role::Disabled if is_a_collider || matches!(self.roles.of[parent], Role::Entity(_)) => {
                return None;
            }
            Role::Disabled => "switched off in the editor",
            Role::Ignored => "as the mapping says",
            // A `layer` condition matches what is in the layer, and not the layer itself.
            Role::Area(_)
                if !node.children.is_empty()
                    && node.figures.is_empty()
                    && node.children.iter().all(is_ignored) =>
            {
                "as the mapping says"
            }
            Role::PartOfEntity => return None,
            Role::Entity(_) => "in favour of the start or goal that was given",
            // A tile that fills its cell has colliders that are not needed.
            _ if is_a_collider
                && !self.matches_with_own_shapes(parent).is_empty()
                && node.tiling.is_some() =>
            {
                return None;
            }
            _ if is_solid() && scene.is_3d => "solid, but outside the height band or no obstacle",
            _ if is_solid() => "solid, but no obstacle",
            _ if is_a_detail => return None,
            _ if scene.editor.is_an_engine() && bodies().all(|part| part.body.is_none()) => NO_BEARING,
            _ => "given no meaning",
        })
    }

    /// Lists a guard's properties that no rule reads. One of them may be the cone's size, under the game's
    /// own name.
    fn report_unread_properties(&mut self, Entity { node, rule, .. }: &Entity<'_>) {
        let of_values = rule.kind.keys().iter().map(|key| {
            rule.setting(key.name).and_then(|setting| setting.property.as_deref()).unwrap_or(key.name)
        });
        let of_routes = rule.routes.iter().filter_map(|source| {
            if let RouteSource::Property { name, .. } = source { Some(name.as_str()) } else { None }
        });
        let read: Vec<_> = of_values
            .chain(of_routes)
            .chain(
                rule.selectors
                    .iter()
                    .flat_map(|selector| &selector.properties)
                    .map(|(name, _)| name.as_str()),
            )
            .chain(["name"])
            .map(|path| normalized(path.split('.').next().unwrap_or(path)))
            .collect();
        for (name, value) in self.scene.nodes[*node].properties.iter() {
            if *value != Value::Nothing && !read.contains(&normalized(name)) {
                self.report.ignored.add_minor("properties of guards that nothing reads", name);
            }
        }
    }
}
