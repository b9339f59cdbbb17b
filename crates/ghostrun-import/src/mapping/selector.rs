//! Selectors: the `match` of a rule, which picks the nodes that the rule applies to.

use super::Kind;
use crate::Editor;
use crate::names::{Patterns, normalized};
use crate::scene::{Node, NodeId, NodeType, Scene, Value};

/// A set of conditions. A node matches if it meets all that are given.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    pub name: Option<Patterns>,
    pub class: Option<Patterns>,
    pub prefab: Option<Patterns>,
    pub tag: Option<Patterns>,
    pub tile: Option<Patterns>,
    pub layer: Option<Patterns>,
    /// The name of any ancestor.
    pub under: Option<Patterns>,
    pub physics_layer: Option<Patterns>,
    pub solid: Option<bool>,
    /// Properties that the node must have, each with the values that are accepted.
    pub properties: Vec<(String, Vec<Value>)>,
    /// Whether a matching tile fills its cell whatever its colliders are, as on a layer that is called
    /// "walls".
    pub fills_cells: bool,
    /// Whether the selector looks for the word "start", which may be a button or a waypoint as well as the
    /// player.
    pub is_vague: bool,
}

/// How directly a selector matches a node. When rules compete, the smallest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchDistance {
    /// By name, class or the like: of the node itself (0), or of the ancestor this many levels up.
    Named(usize),
    /// Only by how the node collides.
    Physical,
}

impl MatchDistance {
    /// The distance at which a child inherits this match.
    pub fn of_a_child(self) -> Self {
        match self {
            Self::Named(steps) => Self::Named(steps + 1),
            Self::Physical => self,
        }
    }
}

impl Selector {
    /// How directly the selector matches a node, or `None` if it does not match.
    pub fn distance(&self, scene: &Scene, id: NodeId) -> Option<MatchDistance> {
        let node = &scene.nodes[id];
        // Only a collider has physics settings. When the selector asks about those, the collider may meet the
        // other conditions through the tile or object that owns it.
        let asks_of_physics = self.solid.is_some() || self.physics_layer.is_some();
        let owner = node
            .parent
            .filter(|_| node.node_type == NodeType::Collider && asks_of_physics)
            .map(|parent| &scene.nodes[parent]);
        let is_met = self.describes(node) || owner.is_some_and(|parent| self.describes(parent));
        let collides_as_asked =
            self.solid.is_none_or(|solid| node.body.is_some_and(|body| body.is_solid == solid))
                && self
                    .physics_layer
                    .as_ref()
                    .is_none_or(|layers| node.body.is_some() && layers.matches_any(&node.physics_layers));
        if !is_met || !collides_as_asked {
            return None;
        }
        let nearest_ancestor = |is_wanted: &dyn Fn(&Node) -> bool| {
            let is_match = |ancestor: NodeId| ancestor != Scene::ROOT && is_wanted(&scene.nodes[ancestor]);
            scene
                .self_and_ancestors(id)
                .skip(1)
                .position(is_match)
                .map(|steps| MatchDistance::Named(steps + 1))
        };
        let mut nearest = MatchDistance::Physical;
        if let Some(layer) = &self.layer {
            let is_in_unity_layer = scene.editor == Editor::Unity
                && node.body.is_some()
                && layer.matches_any(&node.physics_layers);
            let named = nearest_ancestor(&|ancestor| {
                ancestor.node_type == NodeType::Layer
                    && (layer.matches(&ancestor.name) || layer.matches_any(&ancestor.classes))
            });
            nearest = named.or(is_in_unity_layer.then_some(MatchDistance::Physical))?;
        }
        if let Some(under) = &self.under {
            nearest = nearest.min(nearest_ancestor(&|ancestor| under.matches_copy(&ancestor.name))?);
        }
        let is_named = [&self.name, &self.class, &self.prefab, &self.tag, &self.tile]
            .iter()
            .any(|patterns| patterns.is_some());
        Some(if is_named || !self.properties.is_empty() { MatchDistance::Named(0) } else { nearest })
    }

    /// Whether `node` meets the conditions on its own names and properties.
    fn describes(&self, node: &Node) -> bool {
        let fits = |patterns: &Option<Patterns>, names: &[String]| {
            patterns.as_ref().is_none_or(|wanted| wanted.matches_any(names))
        };
        let is_prefab = |patterns: &Patterns| {
            node.prefabs.iter().any(|file| {
                patterns.matches(file)
                    || file.rsplit_once('.').is_some_and(|(stem, _)| patterns.matches(stem))
            })
        };
        let has = |(name, wanted): &(String, Vec<Value>)| {
            let Some(value) = node.properties.stated(name) else {
                return wanted.contains(&Value::Flag(false));
            };
            let fits = |value: &Value, wanted: &Value| match wanted {
                Value::Text(any) if any == "*" => *value != Value::Nothing,
                Value::Text(pattern) if pattern.contains(['*', '?']) => {
                    value.as_text().is_some_and(|word| Patterns::new(vec![pattern.clone()]).matches(&word))
                }
                _ => loosely_equals(value, wanted),
            };
            value.items().iter().any(|value| wanted.iter().any(|wanted| fits(value, wanted)))
        };
        self.name.as_ref().is_none_or(|patterns| patterns.matches_copy(&node.name))
            && fits(&self.class, &node.classes)
            && fits(&self.tag, &node.tags)
            && fits(&self.tile, &node.tile_ids)
            && self.prefab.as_ref().is_none_or(is_prefab)
            && self.properties.iter().all(has)
    }

    /// The selectors for `kind` when the mapping gives none.
    pub fn conventional(kind: Kind, editor: Editor) -> Vec<Self> {
        let synonyms: &[&str] = match kind {
            _ if editor == Editor::Tiled => &[],
            Kind::Start => &["player", "player_start", "hero"],
            Kind::Goal => &["exit", "finish"],
            Kind::Guard => &["enemy"],
            _ => &[],
        };
        let own_names = Self::called(kind, editor, &[kind.name()], Some(kind.plural()));
        let is_vague = kind == Kind::Start && !synonyms.is_empty();
        let mut selectors =
            if synonyms.is_empty() { Vec::new() } else { Self::called(kind, editor, synonyms, None) };
        selectors.extend(own_names.into_iter().map(|selector| Self { is_vague, ..selector }));
        if editor.is_an_engine() && kind == Kind::Wall {
            selectors.push(Self { solid: Some(true), ..Self::default() });
        }
        selectors
    }

    /// Whether the selector asks for nothing but the node's own name.
    pub fn is_by_name_alone(&self) -> bool {
        let others = [&self.class, &self.prefab, &self.tag, &self.tile, &self.layer, &self.under];
        self.name.is_some() && others.iter().all(|patterns| patterns.is_none()) && self.properties.is_empty()
    }

    /// The selectors for things of `kind` that have one of these names, in each way that `editor` names things.
    fn called(kind: Kind, editor: Editor, singular: &[&str], plural: Option<String>) -> Vec<Self> {
        let singular: Vec<String> = singular.iter().map(|&name| name.into()).collect();
        let any = || Some(Patterns::new(singular.iter().chain(&plural).cloned().collect()));
        // In an engine, the plural "Guards" names the node that holds the guards, so an entity needs the
        // singular.
        let is_one_thing = kind.is_an_entity() || kind == Kind::Checkpoint;
        let exact_names = || if is_one_thing { Some(Patterns::new(singular.clone())) } else { any() };
        let mut selectors = vec![
            Self { layer: any(), fills_cells: true, ..Self::default() },
            Self { class: if editor.is_an_engine() { exact_names() } else { any() }, ..Self::default() },
        ];
        if editor.is_an_engine() || matches!(kind, Kind::Start | Kind::Goal) {
            selectors.push(Self { name: exact_names(), ..Self::default() });
        }
        if editor.is_an_engine() {
            selectors.extend([
                Self { tag: any(), ..Self::default() },
                Self { prefab: exact_names(), ..Self::default() },
            ]);
        }
        selectors
    }
}

/// Whether a property's `value` equals `wanted`, when it is read as the type of `wanted`. A value of an enum
/// equals each of its names, and the number that it is saved as.
pub fn loosely_equals(value: &Value, wanted: &Value) -> bool {
    if let Value::Choice { names, number } = value
        && (names.iter().any(|name| loosely_equals(&Value::Text(name.clone()), wanted))
            || number.is_some() && *number == wanted.number())
    {
        return true;
    }
    match wanted {
        Value::Flag(flag) => value.flag() == Some(*flag),
        Value::Number(number) => value.number() == Some(*number),
        _ => value.as_text().zip(wanted.as_text()).is_some_and(|(a, b)| normalized(&a) == normalized(&b)),
    }
}
