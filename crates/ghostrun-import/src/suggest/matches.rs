//! Writes the `match` of a rule: the most general conditions that pick the wanted things and no others.

use std::collections::HashSet;

use super::survey::Survey;
use super::table::literal;
use crate::mapping::Selector;
use crate::names::{Patterns, normalized, without_copy_number};
use crate::scene::{NodeId, NodeType, Value};

/// The most tables in one `match`.
const MAX_SELECTORS: usize = 40;

/// One condition of a `match`.
#[derive(Clone, Copy, PartialEq)]
pub enum Condition<'a> {
    Prefab(&'a str),
    Class(&'a str),
    Tag(&'a str),
    Name(&'a str),
    Layer(&'a str),
    Under(&'a str),
    /// A property and its value, where `*` stands for any.
    Where(&'a str, &'a str),
}

impl Condition<'_> {
    pub fn text(self) -> String {
        let (key, name) = match self {
            Self::Prefab(name) => ("prefab", name),
            Self::Class(name) => ("class", name),
            Self::Tag(name) => ("tag", name),
            Self::Name(name) => ("name", name),
            Self::Layer(name) => ("layer", name),
            Self::Under(name) => ("under", name),
            Self::Where(name, value) => {
                return format!("where = {{ {} = {} }}", literal(name), literal(value));
            }
        };
        format!("{key} = {}", literal(name))
    }

    fn add_to(self, selector: &mut Selector) {
        let patterns = |name: &str| Some(Patterns::new(vec![name.into()]));
        match self {
            Self::Prefab(name) => selector.prefab = patterns(name),
            Self::Class(name) => selector.class = patterns(name),
            Self::Tag(name) => selector.tag = patterns(name),
            Self::Name(name) => selector.name = patterns(name),
            Self::Layer(name) => selector.layer = patterns(name),
            Self::Under(name) => selector.under = patterns(name),
            Self::Where(name, value) => {
                selector.properties.push((name.into(), vec![Value::Text(value.into())]))
            }
        }
    }
}

/// The conditions of the selectors that together pick `wanted`. They may also pick the `allowed` things, which an
/// earlier rule takes. A thing that no selector can tell from the unwanted ones is left out.
pub fn selectors(survey: Survey<'_>, wanted: &[NodeId], allowed: &[NodeId]) -> Vec<String> {
    let allowed: HashSet<_> = wanted.iter().chain(allowed).copied().collect();
    let mut left = wanted.to_vec();
    let mut chosen = Vec::new();
    for _ in 0..MAX_SELECTORS {
        let Some(&first) = left.first() else { break };
        let exact = options(survey, first).into_iter().filter_map(|conditions| {
            let picked = picked(survey, &conditions);
            (picked.contains(&first) && picked.is_subset(&allowed)).then_some((conditions, picked))
        });
        match exact.min_by_key(|(_, picked)| left.iter().filter(|id| !picked.contains(id)).count()) {
            Some((conditions, picked)) => {
                left.retain(|id| !picked.contains(id));
                chosen.push(Vec::from_iter(conditions.into_iter().map(Condition::text)).join(", "));
            }
            None => drop(left.remove(0)),
        }
    }
    chosen
}

/// The objects and tiles that meet all of `conditions`.
pub fn picked(survey: Survey<'_>, conditions: &[Condition<'_>]) -> HashSet<NodeId> {
    let mut selector = Selector::default();
    conditions.iter().for_each(|condition| condition.add_to(&mut selector));
    let is_a_thing = |&id: &NodeId| matches!(survey.node(id).node_type, NodeType::Object | NodeType::Tile);
    survey.ids().filter(is_a_thing).filter(|&id| selector.distance(survey.scene, id).is_some()).collect()
}

/// The ways to pick a thing. Those that are likeliest to hold in the game's other levels come first.
fn options(survey: Survey<'_>, id: NodeId) -> Vec<Vec<Condition<'_>>> {
    let node = survey.node(id);
    let mut own: Vec<_> = node.prefabs.iter().map(|file| Condition::Prefab(file)).collect();
    let at = if survey.is_an_engine() { own.len() } else { 0 };
    own.splice(at..at, survey.own_classes(id).map(Condition::Class));
    own.extend(node.tags.iter().map(|tag| Condition::Tag(tag)));
    // Scripts find the player by a tag, so it holds even in a level whose player is built another way.
    own.sort_by_key(|condition| !matches!(condition, Condition::Tag(tag) if normalized(tag) == "player"));
    own.extend(survey.marks(id).map(|(name, word)| Condition::Where(name, word.unwrap_or("*"))));
    let names = [without_copy_number(&node.name), &node.name].map(Condition::Name);
    let parent = survey.node(node.parent.unwrap_or(id));
    let place =
        if survey.is_an_engine() { Condition::Under(&parent.name) } else { Condition::Layer(&parent.name) };
    let mut options: Vec<_> = own.iter().map(|&condition| vec![condition]).collect();
    options.extend((!survey.is_an_engine()).then(|| vec![place]));
    options.extend(names.map(|name| vec![name]));
    options.extend(own.iter().chain(&names).map(|&condition| vec![condition, place]));
    let classes = node.classes.iter().map(|class| Condition::Class(class));
    options.extend(classes.map(|class| vec![names[1], class]));
    options
}
