//! Doubts about names that are nearly those which the mapping or the conventions look for, such as "Gaurd".

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ghostrun_world::DoubtKind;
use ghostrun_world::text::quoted;

use crate::Editor;
use crate::build::Builder;
use crate::build::entities::Entity;
use crate::build::property::property;
use crate::build::roles::Role;
use crate::mapping::{INTENT, Kind, RULES, RouteSource, Rule, Selector};
use crate::names::{Patterns, normalized, split_number, without_copy_number};
use crate::scene::{Node, NodeId, NodeType, Scene};
use crate::spelling::is_misspelling;

/// One of the ways in which a `match` names things.
struct Facet {
    noun: &'static str,
    /// The names that a selector looks for.
    wanted: fn(&Selector) -> Vec<String>,
    /// The names that a node has.
    names: fn(&Node) -> Vec<&str>,
}

fn written(patterns: &Option<Patterns>) -> Vec<String> {
    patterns.as_ref().map_or(Vec::new(), |patterns| patterns.written.clone())
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

/// A prefab's file name without its extension.
fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

const FACETS: [Facet; 7] = [
    Facet {
        noun: "class",
        wanted: |selector| written(&selector.class),
        names: |node| borrowed(&node.classes),
    },
    Facet { noun: "tag", wanted: |selector| written(&selector.tag), names: |node| borrowed(&node.tags) },
    Facet {
        noun: "prefab",
        wanted: |selector| written(&selector.prefab).iter().map(|file| stem(file).into()).collect(),
        names: |node| node.prefabs.iter().map(|file| stem(file)).collect(),
    },
    Facet {
        noun: "layer",
        wanted: |selector| written(&selector.layer),
        names: |node| match node.node_type {
            NodeType::Layer if !node.children.is_empty() => {
                [vec![node.name.as_str()], borrowed(&node.classes)].concat()
            }
            _ => borrowed(&node.physics_layers),
        },
    },
    Facet {
        noun: "physics layer",
        wanted: |selector| written(&selector.physics_layer),
        names: |node| borrowed(&node.physics_layers),
    },
    Facet {
        noun: "name",
        wanted: |selector| [written(&selector.name), written(&selector.under)].concat(),
        names: |node| Vec::from_iter((node.node_type == NodeType::Object).then_some(node.name.as_str())),
    },
    Facet {
        noun: "property",
        wanted: |selector| selector.properties.iter().map(|(name, _)| name.clone()).collect(),
        names: |node| node.properties.iter().map(|(name, _)| name.as_str()).collect(),
    },
];

impl Builder<'_> {
    /// Doubts each name that a rule would match if it were spelt a little differently. Returns the nodes that have
    /// such a name.
    pub(super) fn doubt_misspelt_names(&mut self) -> HashSet<NodeId> {
        let (scene, mapping) = (self.scene, self.mapping);
        let holders = self.holders_of_kinds();
        let has_a_start = holders.contains(&(Scene::ROOT, Kind::Start));
        let selectors = || {
            let rules = mapping.rules.iter().filter(move |rule| !(has_a_start && rule.kind == Kind::Start));
            rules.flat_map(|rule| {
                rule.selectors.iter().chain(&rule.narrowed_to).map(|selector| (rule.kind, selector))
            })
        };
        let candidates =
            Vec::from_iter((1..scene.nodes.len()).filter(|&id| matches!(self.roles.of[id], Role::Area(_))));
        let mut misspelt = HashSet::new();
        let mut compare = |noun: &str,
                           wanted: BTreeSet<(Kind, String)>,
                           names: &dyn Fn(&Node) -> Vec<String>| {
            let mut nodes_by_name = BTreeMap::<_, Vec<_>>::new();
            for &id in candidates.iter().filter(|_| !wanted.is_empty()) {
                names(&scene.nodes[id])
                    .into_iter()
                    .for_each(|name| nodes_by_name.entry(name).or_default().push(id));
            }
            let exact = Patterns::new(wanted.iter().map(|(_, known)| known.clone()).collect());
            for (name, ids) in nodes_by_name.iter().filter(|(name, _)| !exact.matches_copy(name)) {
                let near = wanted
                    .iter()
                    .filter(|(_, known)| !known.contains(['*', '?']) && is_misspelling(name, known));
                for (kind, known) in near {
                    // In an engine, a plural such as "Guards" names the node that holds them.
                    let is_a_group =
                        noun == "name" && normalized(name) == normalized(without_copy_number(known)) + "s";
                    let is_missed = |id: &&NodeId| !holders.contains(&(**id, *kind)) && !is_a_group;
                    let missed =
                        Vec::from_iter(ids.iter().filter(is_missed).filter(|&&id| misspelt.insert(id)));
                    let Some(&&first) = missed.first() else { continue };
                    let label = scene.label(first);
                    let owner =
                        if label == *name { String::new() } else { format!(" of {}", quoted(&label)) };
                    let outcome =
                        if *kind == Kind::Ignore { "ignored".into() } else { format!("a {}", kind.noun()) };
                    let message = format!(
                        "the {noun} {}{owner} is nearly {}, but as it is spelt it is not {outcome}",
                        quoted(name),
                        quoted(known)
                    );
                    let help = help_to_spell(known, scene.editor);
                    self.doubt(DoubtKind::NearMiss, name, message, help);
                }
            }
        };
        for Facet { noun, wanted, names } in FACETS {
            let known = selectors()
                .flat_map(|(kind, selector)| wanted(selector).into_iter().map(move |name| (kind, name)));
            compare(noun, known.collect(), &|node| names(node).into_iter().map(Into::into).collect());
        }
        let conditions = || {
            selectors().flat_map(|(kind, selector)| selector.properties.iter().map(move |pair| (kind, pair)))
        };
        for property in BTreeSet::from_iter(conditions().map(|(_, (name, _))| name)) {
            let values = conditions().filter(|(_, (name, _))| name == property);
            let known = values.flat_map(|(kind, (_, values))| {
                values.iter().filter_map(move |value| Some((kind, value.as_text()?)))
            });
            compare("value", known.collect(), &|node| {
                Vec::from_iter(node.properties.get(property).and_then(|value| value.as_text()))
            });
        }
        misspelt
    }

    /// Doubts each numbered thing that would be a waypoint if its name were spelt a little differently. Returns them.
    pub(super) fn doubt_misspelt_waypoints(&mut self, entities: &[Entity<'_>]) -> Vec<NodeId> {
        let scene = self.scene;
        let guards = entities.iter().filter(|entity| entity.rule.kind == Kind::Guard);
        let heads =
            BTreeSet::from_iter(guards.flat_map(|guard| self.routes.of(guard.node, guard.rule).series));
        let mut misspelt = Vec::new();
        for (id, node) in scene.nodes.iter().enumerate().filter(|_| !heads.is_empty()) {
            let is_unused =
                node.node_type == NodeType::Object && !self.is_accounted_for[id] && self.is_unexplained(id);
            let Some((head, _)) = split_number(&node.name).filter(|_| is_unused) else { continue };
            if let Some(known) = heads.iter().find(|known| is_misspelling(head, known)) {
                let (name, known) = (quoted(&node.name), quoted(&node.name.replacen(head, known, 1)));
                let message =
                    format!("the name {name} is nearly {known}, but as it is spelt it is not a waypoint");
                self.doubt(
                    DoubtKind::NearMiss,
                    &node.name,
                    message,
                    format!("spell it {known} in {}", scene.editor.name()),
                );
                misspelt.push(id);
            }
        }
        misspelt
    }

    /// Each node with each kind that it, or one of its descendants, has become.
    fn holders_of_kinds(&self) -> HashSet<(NodeId, Kind)> {
        let mut holders = HashSet::new();
        for (id, role) in self.roles.of.iter().enumerate() {
            let own = if let Role::Entity(found) = role {
                std::slice::from_ref(found)
            } else {
                self.roles.rule_matches(id)
            };
            for kind in own.iter().map(|found| found.kind()) {
                self.scene
                    .self_and_ancestors(id)
                    .take_while(|&above| holders.insert((above, kind)))
                    .for_each(drop);
            }
        }
        holders
    }

    /// Doubts each property that would give a value if it were spelt a little differently.
    pub(super) fn doubt_misspelt_properties(&mut self, entities: &[Entity<'_>]) {
        let scene = self.scene;
        for entity in entities {
            let mut sources = self.properties_that_count(entity.rule);
            if entity.rule.kind == Kind::Guard && self.routes.of(entity.node, entity.rule).points.is_empty() {
                sources.extend(entity.rule.routes.iter().filter_map(|source| match source {
                    RouteSource::Property { name, .. } => Some(name.as_str()),
                    _ => None,
                }));
            }
            self.compare_properties(entity.node, &entity.id, &sources);
        }
        // In an engine a property is a script's variable, which a designer does not type for each node.
        for id in (1..scene.nodes.len()).filter(|_| !scene.editor.is_an_engine()) {
            let sources = match &self.roles.of[id] {
                Role::Route => vec!["wait", "facing", "look", "look_at", "look_time"],
                Role::Area(matches) => {
                    matches.iter().flat_map(|found| self.properties_that_count(found.rule)).collect()
                }
                _ => continue,
            };
            if !sources.is_empty() {
                self.compare_properties(id, &scene.label(id), &sources);
            }
        }
        for (id, rule) in self.roles.claims.clone().into_iter().filter(|_| !scene.editor.is_an_engine()) {
            self.compare_properties(id, &scene.label(id), &self.properties_that_count(rule));
        }
        let rules = Vec::from_iter(RULES.iter().chain(INTENT).map(|key| key.name));
        self.compare_properties(Scene::ROOT, &scene.nodes[Scene::ROOT].name, &rules);
    }

    /// The properties from which `rule` expects values. In an engine, those are only the ones that it names.
    fn properties_that_count<'r>(&self, rule: &'r Rule) -> Vec<&'r str> {
        let source = |key: &'static str| match rule.setting(key) {
            Some(setting) if setting.ignores_properties || !setting.of.is_empty() => None,
            Some(setting) if setting.property.is_some() => setting.property.as_deref(),
            Some(_) if self.scene.editor.is_an_engine() => None,
            _ => Some(key),
        };
        let of_cones = rule.extra_cones.iter().flat_map(|cone| &cone.settings);
        let of_cones = of_cones.filter_map(|(_, setting)| setting.property.as_deref());
        rule.kind.keys().iter().filter_map(|key| source(key.name)).chain(of_cones).collect()
    }

    /// Doubts each property of a node that is nearly one of the `sources` which the node lacks. `label` names the node.
    fn compare_properties(&mut self, id: NodeId, label: &str, sources: &[&str]) {
        let scene = self.scene;
        let is_a_source = |name: &str| sources.iter().any(|source| normalized(source) == normalized(name));
        // A Tiled object inherits the properties of its layers.
        let owners =
            scene.self_and_ancestors(id).take(if scene.editor.is_an_engine() { 1 } else { usize::MAX });
        let owners = owners.filter(|&owner| owner == id || owner != Scene::ROOT);
        for (name, value) in owners.flat_map(|owner| scene.nodes[owner].properties.iter()) {
            let is_meant =
                |source: &&&str| is_misspelling(name, source) && property(scene, id, source, true).is_none();
            if let Some(source) =
                sources.iter().find(is_meant).filter(|_| !value.is_unset() && !is_a_source(name))
            {
                let message = format!(
                    "the property {} of {} is nearly {}, but as it is spelt it is not read",
                    quoted(name),
                    quoted(label),
                    quoted(source)
                );
                let help = help_to_spell(source, scene.editor);
                self.doubt(DoubtKind::NearMiss, name, message, help);
            }
        }
    }
}

/// The help for a near miss of the name `known`.
fn help_to_spell(known: &str, editor: Editor) -> String {
    format!("spell it {} in {}, or as it is in the mapping", quoted(known), editor.name())
}
