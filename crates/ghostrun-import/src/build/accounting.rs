//! Accounts for everything that did not become part of the level, with an entry in the report, a warning or
//! an error.

use ghostrun_world::text::{listed, printable, quoted};
use ghostrun_world::{DoubtKind, InputError, LevelDef};

use super::Builder;
use super::bounds::reference_length;
use super::entities::Entity;
use super::roles::Role;
use crate::Editor;
use crate::mapping::{Kind, RouteSource};
use crate::names::normalized;
use crate::scene::{NodeId, NodeType, Scene, Unreadable, Value, Vec3};

/// One error message lists at most this many unreadable nodes.
const MAX_CAUSES: usize = 5;

impl Builder<'_> {
    /// Reports that the node became a `role`, such as "wall".
    pub fn report_used(&mut self, id: NodeId, role: impl Into<String>, name: &str) {
        self.report.used.add(role, name);
        self.account_for(id);
    }

    pub fn report_ignored(&mut self, id: NodeId, why: &str) {
        let node = &self.scene.nodes[id];
        let name = if node.node_type == NodeType::Tile {
            format!("{}, {}", self.scene.label(id), node.name)
        } else {
            self.scene.label(id)
        };
        self.report.ignored.add(why, &name);
        self.account_for(id);
    }

    /// Marks the node and its ancestors as covered by the report.
    fn account_for(&mut self, id: NodeId) {
        self.scene.self_and_ancestors(id).for_each(|ancestor| self.is_accounted_for[ancestor] = true);
    }

    /// Refuses the level if its verdict could depend on something that cannot be read. An unreadable part of
    /// an entity is only a warning.
    pub fn check_unreadable(&mut self) -> Result<(), InputError> {
        let mut causes = Vec::new();
        for (id, node) in self.scene.nodes.iter().enumerate() {
            let Some(unreadable @ (Unreadable::Shape(cause) | Unreadable::Contents(cause))) =
                &node.unreadable
            else {
                continue;
            };
            let statement = format!("{}: {}", quoted(&self.scene.label(id)), printable(cause));
            match (&self.roles.of[id], unreadable) {
                (Role::Disabled | Role::Ignored, _) => {}
                (Role::Area(_), Unreadable::Shape(_))
                    if self.matches_with_own_shapes(id).is_empty()
                        || self.scene.editor.is_an_engine() && node.body.is_none() => {}
                (Role::Area(_) | Role::Route, _) => causes.push((id, statement)),
                (Role::Entity(_) | Role::PartOfEntity, _) => {
                    self.warn(format!("{statement}, so whatever that would say is left out"))
                }
            }
        }
        let Some(&(first, _)) = causes.first() else { return Ok(()) };
        let more = causes.len().checked_sub(MAX_CAUSES + 1).map(|rest| format!("and {} more", rest + 1));
        let problem: Vec<_> =
            causes.into_iter().take(MAX_CAUSES).map(|(_, cause)| cause).chain(more).collect();
        let literal = |id: NodeId| printable(&toml::Value::from(self.scene.label(id)).to_string());
        let holder = self
            .scene
            .self_and_ancestors(first)
            .find(|&ancestor| ancestor != Scene::ROOT && literal(ancestor) != literal(first));
        let place = holder.map_or(String::new(), |ancestor| format!(", under = {}", literal(ancestor)));
        let help = format!(
            "mend that, or if it has no bearing on stealth, add to the mapping: [[ignore]] match = {{ name = {}{place} }}",
            literal(first)
        );
        Err(InputError::new(problem.join("; "), help))
    }

    /// Catches an entity that is really a container, such as a node "Enemy" that holds all the guards. An
    /// entity's descendants are not imported separately, so a guard among them is an error and a large
    /// collider is a warning.
    pub fn check_parts(&mut self) -> Result<(), InputError> {
        let scene = self.scene;
        // The entity that a node is part of, with that entity's kind.
        let owner = |id: NodeId| {
            scene.self_and_ancestors(id).find_map(|ancestor| {
                if let Role::Entity(rule_match) = self.roles.of[ancestor] {
                    Some((ancestor, rule_match.kind()))
                } else {
                    None
                }
            })
        };
        let is_far = |owner: NodeId, at: Vec3| {
            scene.horizontal(at - scene.nodes[owner].at()).length() > 2.0 * reference_length(scene)
        };
        for &guard in &self.roles.nested_guards {
            if let Some((owner, kind)) = owner(guard)
                .filter(|&(owner, kind)| kind != Kind::Guard || is_far(owner, scene.nodes[guard].at()))
            {
                let problem = format!(
                    "{} {} holds {}, which is named as a guard",
                    kind.noun(),
                    quoted(&scene.label(owner)),
                    quoted(&scene.label(guard))
                );
                return Err(InputError::new(
                    problem,
                    format!(
                        "if it only holds things, make match under [{}] in the mapping pass it over",
                        kind.name()
                    ),
                ));
            }
        }
        let solids = (0..scene.nodes.len()).filter(|&part| {
            matches!(self.roles.of[part], Role::PartOfEntity) && scene.nodes[part].is_solid()
        });
        for (id, (owner, kind)) in Vec::from_iter(solids.filter_map(|part| Some((part, owner(part)?)))) {
            let name = scene.label(owner);
            let is_large = scene.nodes[id]
                .figures
                .iter()
                .flat_map(|figure| figure.points())
                .any(|&point| is_far(owner, point));
            if !matches!(kind, Kind::Start | Kind::Guard | Kind::Door) {
                self.report.ignored.add(
                    format!("solid, but no obstacle as it is part of a {}", kind.noun()),
                    &scene.label(id),
                );
            }
            if is_large && kind != Kind::Door {
                self.warn(format!(
                    "{} is large and solid, but no {}, as it is part of {} {}",
                    quoted(&scene.label(id)),
                    if kind == Kind::Guard { "wall" } else { "obstacle" },
                    kind.noun(),
                    quoted(&name)
                ));
            }
        }
        Ok(())
    }

    /// Reports each largest subtree in which nothing was used, then unread properties, missing values and
    /// rules that matched nothing.
    pub fn report_unused(&mut self, entities: &[Entity<'_>]) {
        let scene = self.scene;
        let accounted = self.is_accounted_for.clone();
        for id in (0..scene.nodes.len()).filter(|&id| accounted[id]) {
            for caveat in &scene.nodes[id].caveats {
                self.doubt(DoubtKind::Approximation, &scene.label(id), caveat, "compare it with the game");
            }
        }
        let mut solids = Vec::new();
        for (id, node) in
            scene.nodes.iter().enumerate().filter(|&(id, node)| !accounted[id] && !node.is_synthetic)
        {
            let Some(parent) = node.parent.filter(|&parent| parent == Scene::ROOT || accounted[parent])
            else {
                continue;
            };
            // The insides of a prefab or an object that was used are not worth a line.
            let is_a_detail = scene.nodes[parent].node_type != NodeType::Layer
                && (!scene.nodes[parent].prefabs.is_empty() || node.node_type == NodeType::Collider);
            let is_solid = || {
                scene
                    .subtree(id)
                    .iter()
                    .any(|&part| scene.nodes[part].is_solid() && !scene.nodes[part].figures.is_empty())
            };
            let why = match self.roles.of[id] {
                Role::Disabled
                    if node.node_type == NodeType::Collider
                        || matches!(self.roles.of[parent], Role::Entity(_)) =>
                {
                    continue;
                }
                Role::Disabled => "switched off in the editor",
                Role::Ignored => "as the mapping says",
                Role::PartOfEntity => continue,
                Role::Entity(_) => "in favour of the start or goal that was given",
                _ if is_solid() && scene.is_3d => "solid, but outside the height band or no obstacle",
                _ if is_solid() => "solid, but no obstacle",
                _ if is_a_detail => continue,
                _ => "given no meaning",
            };
            solids.extend(
                (why == "solid, but no obstacle" && self.report.mapping.is_none())
                    .then(|| quoted(&scene.label(id))),
            );
            self.report_ignored(id, why);
        }
        if !solids.is_empty() {
            solids.dedup();
            self.warn(format!(
                "the collision shapes of {} are not taken for walls; a mapping can say that they are",
                listed(solids)
            ));
        }
        entities
            .iter()
            .filter(|entity| entity.rule.kind == Kind::Guard)
            .for_each(|guard| self.report_unread_properties(guard));
        for (problem, names) in std::mem::take(&mut self.missing_values) {
            self.warn(format!("for {}, {problem}; give it a default in the mapping", listed(names)));
        }
        for rule in &self.mapping.rules {
            if let Some(line) =
                rule.origin().filter(|line| !rule.is_optional && !self.roles.matched_lines.contains(line))
            {
                self.report.ignored.add(
                    "rules of the mapping that nothing here meets",
                    &format!("{} on {line}", rule.kind.name()),
                );
            }
        }
    }

    /// Warns if no wall or no guard was found while something was ignored. Such a level is easily beaten, and
    /// is seldom what the designer meant.
    pub fn warn_if_empty(&mut self, def: &LevelDef) {
        let has_no_obstacle =
            [&def.walls, &def.fences, &def.low_walls, &def.screens].iter().all(|shapes| shapes.is_empty());
        let has_no_guard = def.guards.is_empty() && def.lasers.is_empty();
        for (noun, is_lacking) in [("wall", has_no_obstacle), ("guard", has_no_guard)] {
            if is_lacking && self.scene.editor != Editor::MovingAi && !self.report.ignored().is_empty() {
                self.warn(format!("nothing is taken for a {noun}; if one is among the ignored, say so under [{noun}] in a mapping"));
            }
        }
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
            .chain(["name"])
            .map(|path| normalized(path.split('.').next().unwrap_or(path)))
            .collect();
        for (name, value) in self.scene.nodes[*node].properties.iter() {
            if *value != Value::Nothing && !read.contains(&normalized(name)) {
                self.report.ignored.add("properties of guards that nothing reads", name);
            }
        }
    }
}
