//! Accounting for all that did not become part of the level.

use ghostrun_world::text::{listed, printable, quoted};
use ghostrun_world::{InputError, LevelDef};

use super::Builder;
use super::bounds::stride;
use super::roles::Role;
use super::things::Thing;
use crate::Editor;
use crate::mapping::{Kind, RouteSource};
use crate::names::plain;
use crate::scene::{Gap, NodeId, Scene, Sort, Value, Vec3};

/// Things that cannot be read that one message spells out.
const MOST_CAUSES: usize = 5;

impl Builder<'_> {
    pub fn note_use(&mut self, id: NodeId, role: impl Into<String>, name: &str) {
        self.report.used.add(role, name);
        self.account_for(id);
    }

    pub fn note_ignored(&mut self, id: NodeId, why: &str) {
        let node = &self.scene.nodes[id];
        let name = if node.sort == Sort::Tile {
            format!("{}, {}", self.scene.label(id), node.name)
        } else {
            self.scene.label(id)
        };
        self.report.ignored.add(why, &name);
        self.account_for(id);
    }

    fn account_for(&mut self, id: NodeId) {
        self.scene.upwards(id).for_each(|it| self.is_accounted_for[it] = true);
    }

    /// Refuses the level if its verdict could depend on something that cannot be read.
    pub fn check_gaps(&mut self) -> Result<(), InputError> {
        let mut causes = Vec::new();
        for (id, node) in self.scene.nodes.iter().enumerate() {
            let Some(gap @ (Gap::Shape(cause) | Gap::Contents(cause))) = &node.gap else { continue };
            let statement = format!("{}: {}", quoted(&self.scene.label(id)), printable(cause));
            match (&self.roles.of[id], gap) {
                (Role::Off | Role::Ignored, _) => {}
                (Role::Ground(_), Gap::Shape(_))
                    if self.claims_on_shapes(id).is_empty()
                        || self.scene.editor.is_an_engine() && node.body.is_none() => {}
                (Role::Ground(_) | Role::Route, _) => causes.push((id, statement)),
                (Role::Thing(_) | Role::PartOfAThing, _) => {
                    self.warn(format!("{statement}, so whatever that would say is left out"))
                }
            }
        }
        let Some(&(first, _)) = causes.first() else { return Ok(()) };
        let more = causes.len().checked_sub(MOST_CAUSES + 1).map(|it| format!("and {} more", it + 1));
        let problem: Vec<_> = causes.into_iter().take(MOST_CAUSES).map(|it| it.1).chain(more).collect();
        let literal = |id: NodeId| printable(&toml::Value::from(self.scene.label(id)).to_string());
        let holder = self.scene.upwards(first).find(|&it| it != Scene::ROOT && literal(it) != literal(first));
        let place = holder.map_or(String::new(), |it| format!(", under = {}", literal(it)));
        let help = format!(
            "mend that, or if it has no bearing on stealth, add to the mapping: [[ignore]] match = {{ name = {}{place} }}",
            literal(first)
        );
        Err(InputError::new(problem.join("; "), help))
    }

    /// A thing stands at one place, so what lies far from it is more likely a level of its own than a part of it.
    pub fn check_parts(&mut self) -> Result<(), InputError> {
        let scene = self.scene;
        let owner = |id: NodeId| {
            scene.upwards(id).find_map(|it| {
                if let Role::Thing(claim) = self.roles.of[it] { Some((it, claim.rule.kind)) } else { None }
            })
        };
        let is_far =
            |owner: NodeId, at: Vec3| scene.flat(at - scene.nodes[owner].at()).length() > 2.0 * stride(scene);
        for &guard in &self.roles.guards_within {
            if let Some((owner, kind)) =
                owner(guard).filter(|it| it.1 != Kind::Guard || is_far(it.0, scene.nodes[guard].at()))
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
        let solids = (0..scene.nodes.len())
            .filter(|&it| matches!(self.roles.of[it], Role::PartOfAThing) && scene.nodes[it].is_solid());
        for (id, (owner, kind)) in Vec::from_iter(solids.filter_map(|it| Some((it, owner(it)?)))) {
            let (name, is_large) = (
                scene.label(owner),
                scene.nodes[id].figures.iter().flat_map(|it| it.points()).any(|&it| is_far(owner, it)),
            );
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

    /// Each largest branch in which nothing was used.
    pub fn note_leftovers(&mut self, things: &[Thing<'_>]) {
        let (scene, accounted) = (self.scene, self.is_accounted_for.clone());
        let mut solids = Vec::new();
        for (id, node) in scene.nodes.iter().enumerate().filter(|it| !accounted[it.0] && !it.1.is_a_guess) {
            let Some(parent) = node.parent.filter(|&it| it == Scene::ROOT || accounted[it]) else { continue };
            // What a used thing is made of is not worth a line.
            let is_a_detail = scene.nodes[parent].sort != Sort::Layer
                && (!scene.nodes[parent].prefabs.is_empty() || node.sort == Sort::Part);
            let is_solid = || {
                scene
                    .downwards(id)
                    .iter()
                    .any(|&it| scene.nodes[it].is_solid() && !scene.nodes[it].figures.is_empty())
            };
            let why = match self.roles.of[id] {
                Role::Off if node.sort == Sort::Part || matches!(self.roles.of[parent], Role::Thing(_)) => {
                    continue;
                }
                Role::Off => "switched off in the editor",
                Role::Ignored => "as the mapping says",
                Role::PartOfAThing => continue,
                Role::Thing(_) => "in favour of the start or goal that was given",
                _ if is_solid() && scene.is_3d => "solid, but outside the height band or no obstacle",
                _ if is_solid() => "solid, but no obstacle",
                _ if is_a_detail => continue,
                _ => "given no meaning",
            };
            solids.extend(
                (why == "solid, but no obstacle" && self.report.mapping.is_none())
                    .then(|| quoted(&scene.label(id))),
            );
            self.note_ignored(id, why);
        }
        if !solids.is_empty() {
            solids.dedup();
            self.warn(format!(
                "the collision shapes of {} are not taken for walls; a mapping can say that they are",
                listed(solids)
            ));
        }
        things.iter().filter(|it| it.rule.kind == Kind::Guard).for_each(|it| self.note_unread_properties(it));
        for (problem, names) in std::mem::take(&mut self.lacking) {
            self.warn(format!("for {}, {problem}; give it a default in the mapping", listed(names)));
        }
        for rule in &self.mapping.rules {
            if let Some(line) = rule.line.filter(|it| !self.roles.lines_met.contains(it)) {
                self.report.ignored.add(
                    "rules of the mapping that nothing here meets",
                    &format!("{} on line {line}", rule.kind.name()),
                );
            }
        }
    }

    /// A level with no walls or no guards is easily beaten, and seldom what was meant.
    pub fn warn_if_bare(&mut self, def: &LevelDef) {
        let has_no_obstacle =
            [&def.walls, &def.fences, &def.low_walls, &def.screens].iter().all(|it| it.is_empty());
        let has_no_guard = def.guards.is_empty() && def.lasers.is_empty();
        for (noun, is_lacking) in [("wall", has_no_obstacle), ("guard", has_no_guard)] {
            if is_lacking && self.scene.editor != Editor::MovingAi && !self.report.ignored().is_empty() {
                self.warn(format!("nothing is taken for a {noun}; if one is among the ignored, say so under [{noun}] in a mapping"));
            }
        }
    }

    /// One of them may be the cone's size under a name of the game's own.
    fn note_unread_properties(&mut self, Thing { node, rule, .. }: &Thing<'_>) {
        let of_values = rule
            .kind
            .keys()
            .iter()
            .map(|key| rule.setting(key.name).and_then(|it| it.property.as_deref()).unwrap_or(key.name));
        let of_routes = rule.routes.iter().filter_map(|it| {
            if let RouteSource::Property { name, .. } = it { Some(name.as_str()) } else { None }
        });
        let read: Vec<_> = of_values
            .chain(of_routes)
            .chain(["name"])
            .map(|it| plain(it.split('.').next().unwrap_or(it)))
            .collect();
        for (name, value) in self.scene.nodes[*node].properties.iter() {
            if *value != Value::Nothing && !read.contains(&plain(name)) {
                self.report.ignored.add("properties of guards that nothing reads", name);
            }
        }
    }
}
