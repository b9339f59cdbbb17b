//! Which of an editor's things a rule is about.

use super::Kind;
use crate::Editor;
use crate::names::{Patterns, plain};
use crate::scene::{Node, NodeId, Scene, Sort, Value};

/// A node must meet all that is stated.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    pub name: Option<Patterns>,
    pub class: Option<Patterns>,
    pub prefab: Option<Patterns>,
    pub tag: Option<Patterns>,
    pub tile: Option<Patterns>,
    pub layer: Option<Patterns>,
    pub under: Option<Patterns>,
    pub physics_layer: Option<Patterns>,
    pub solid: Option<bool>,
    /// Each property has one of its values.
    pub properties: Vec<(String, Vec<Value>)>,
    /// Whether a tile fills its cell whatever its collision shapes, as on a layer that is named for its meaning.
    pub fills_cells: bool,
}

/// How directly a selector names a node. The least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    /// Itself at 0, or else something this far above it.
    Named(usize),
    /// Only by how it collides.
    Physical,
}

impl Nearness {
    pub fn of_a_child(self) -> Self {
        match self {
            Self::Named(steps) => Self::Named(steps + 1),
            Self::Physical => self,
        }
    }
}

impl Selector {
    pub fn nearness(&self, scene: &Scene, id: NodeId) -> Option<Nearness> {
        let node = &scene.nodes[id];
        // A collider answers for the tile or the object that it is part of, when it is asked how it collides.
        let asks_of_physics = self.solid.is_some() || self.physics_layer.is_some();
        let owner =
            node.parent.filter(|_| node.sort == Sort::Part && asks_of_physics).map(|it| &scene.nodes[it]);
        let is_met = self.describes(node) || owner.is_some_and(|it| self.describes(it));
        let collides_so = self.solid.is_none_or(|solid| node.body.is_some_and(|it| it.is_solid == solid))
            && self
                .physics_layer
                .as_ref()
                .is_none_or(|it| node.body.is_some() && it.fit_any(&node.physics_layers));
        if !is_met || !collides_so {
            return None;
        }
        let above = |is_it: &dyn Fn(&Node) -> bool| {
            let is_it = |it: NodeId| it != Scene::ROOT && is_it(&scene.nodes[it]);
            scene.upwards(id).skip(1).position(is_it).map(|steps| Nearness::Named(steps + 1))
        };
        let mut nearest = Nearness::Physical;
        if let Some(layer) = &self.layer {
            let is_in_unity_layer =
                scene.editor == Editor::Unity && node.body.is_some() && layer.fit_any(&node.physics_layers);
            let named =
                above(&|it| it.sort == Sort::Layer && (layer.fit(&it.name) || layer.fit_any(&it.classes)));
            nearest = named.or(is_in_unity_layer.then_some(Nearness::Physical))?;
        }
        if let Some(under) = &self.under {
            nearest = nearest.min(above(&|it| under.fit_a_copy(&it.name))?);
        }
        let is_named =
            [&self.name, &self.class, &self.prefab, &self.tag, &self.tile].iter().any(|it| it.is_some());
        Some(if is_named || !self.properties.is_empty() { Nearness::Named(0) } else { nearest })
    }

    fn describes(&self, node: &Node) -> bool {
        let fits = |patterns: &Option<Patterns>, names: &[String]| {
            patterns.as_ref().is_none_or(|it| it.fit_any(names))
        };
        let is_prefab = |patterns: &Patterns| {
            node.prefabs
                .iter()
                .any(|file| patterns.fit(file) || file.rsplit_once('.').is_some_and(|it| patterns.fit(it.0)))
        };
        let has = |(name, wanted): &(String, Vec<Value>)| {
            let Some(value) = node.properties.stated(name) else {
                return wanted.contains(&Value::Flag(false));
            };
            let fits = |value: &Value, wanted: &Value| match wanted {
                Value::Text(any) if any == "*" => *value != Value::Nothing,
                Value::Text(pattern) if pattern.contains(['*', '?']) => {
                    value.word().is_some_and(|it| Patterns::new(vec![pattern.clone()]).fit(&it))
                }
                _ => is_the_same(value, wanted),
            };
            value.items().iter().any(|value| wanted.iter().any(|wanted| fits(value, wanted)))
        };
        self.name.as_ref().is_none_or(|it| it.fit_a_copy(&node.name))
            && fits(&self.class, &node.classes)
            && fits(&self.tag, &node.tags)
            && fits(&self.tile, &node.tile_ids)
            && self.prefab.as_ref().is_none_or(is_prefab)
            && self.properties.iter().all(has)
    }

    /// What is taken for a `kind` when the mapping does not say.
    pub fn conventional(kind: Kind, editor: Editor) -> Vec<Self> {
        let others: &[&str] = match kind {
            _ if editor == Editor::Tiled => &[],
            Kind::Start => &["player", "player_start", "hero"],
            Kind::Goal => &["exit", "finish"],
            Kind::Guard => &["enemy"],
            _ => &[],
        };
        let singular: Vec<String> = others.iter().chain([&kind.name()]).map(|&it| it.into()).collect();
        let any = || Some(Patterns::new([singular.clone(), vec![kind.plural()]].concat()));
        // In an engine, "Guards" is the node that holds them.
        let one = || if kind.is_a_thing() { Some(Patterns::new(singular.clone())) } else { any() };
        let mut selectors = vec![
            Self { layer: any(), fills_cells: true, ..Self::default() },
            Self { class: if editor.is_an_engine() { one() } else { any() }, ..Self::default() },
        ];
        if editor.is_an_engine() || matches!(kind, Kind::Start | Kind::Goal) {
            selectors.push(Self { name: one(), ..Self::default() });
        }
        if editor.is_an_engine() {
            selectors
                .extend([Self { tag: any(), ..Self::default() }, Self { prefab: one(), ..Self::default() }]);
            selectors.extend((kind == Kind::Wall).then(|| Self { solid: Some(true), ..Self::default() }));
        }
        selectors
    }
}

pub fn is_the_same(value: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Flag(flag) => value.flag() == Some(*flag),
        Value::Number(number) => value.number() == Some(*number),
        _ => value.word().zip(wanted.word()).is_some_and(|(a, b)| plain(&a) == plain(&b)),
    }
}
