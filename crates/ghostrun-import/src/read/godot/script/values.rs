//! A script together with those that it extends, and the values that it gives to a node.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use ghostrun_world::text::{quoted, rough};

use super::building::Building;
use super::expression::{Context, Term, evaluate, names};
use super::outline::{Assignment, Member, MemberKind};
use crate::read::godot::variant::{Entries, Variant};

/// A value that cannot be worked out is stored as a call with this name, whose argument is its source text.
pub const CODE: &str = "expression";

/// The value of each name that an expression may use.
pub type Scope = HashMap<String, Term>;

#[derive(Default)]
pub struct Script {
    /// The file's name and the class's name, for the script and for each that it extends.
    pub classes: Vec<String>,
    /// The path of the first of those scripts that cannot be read, as it is written.
    pub unread: Option<String>,
    /// Whether the script changes the data of a tile map's tiles while the game runs.
    pub updates_tiles: bool,
    pub building: Building,
    /// The constants, and the variables as the constructor leaves them. A name whose value cannot be worked
    /// out is not here.
    pub(super) scope: Scope,
    /// The members that are a node's properties, each with the last expression that was assigned to it.
    pub(super) members: Vec<Member>,
    /// The assignments that are made to those members after a scene's values are set, and then their getters.
    pub(super) ready: Vec<Assignment>,
}

impl Script {
    /// The values of a node or a resource with this script, once it is ready. `stated` holds its values in the
    /// scene. What the script makes of a stated value is not applied, but added to `caveats`, because a
    /// mapping's units describe the value that the Inspector shows.
    pub fn values(&self, stated: &Entries, caveats: &mut Vec<String>) -> Entries {
        let mut changed = HashMap::<&str, Option<Term>>::new();
        for member in self.exported() {
            let Some(value) = stated.stated(&member.name) else { continue };
            let term = Term::from(value.clone()).stored_as(&member.type_name);
            if let Some(setter) = &member.setter {
                let named = |name: &str| {
                    if name == setter.parameter { Some(term.clone()) } else { self.current(name, &changed) }
                };
                caveats.extend(conversion("setter", &member.name, &term, calculate(&setter.value, &named)));
            }
            changed.insert(&member.name, Some(term));
        }
        let mut at_ready = Entries::default();
        for Assignment { name, value } in &self.ready {
            let old = self.current(name, &changed);
            let new = calculate(value, &|name| self.current(name, &changed));
            if names(value).any(|used| used == name) {
                caveats.extend(old.and_then(|old| conversion("code", name, &old, new)));
            } else if new.is_some() || old.is_some_and(|old| old.value.number().is_some()) {
                at_ready.push(name, new.clone().map_or_else(|| code(value), |term| term.value));
                changed.insert(name, new);
            }
        }
        let mut values = Entries::default();
        self.members
            .iter()
            .filter_map(|member| Some((member, self.default_of(member)?)))
            .for_each(|(member, default)| values.push(&member.name, default));
        values.overlay(stated);
        values.overlay(&at_ready);
        values
    }

    /// The defaults of the exported variables that `next` exports too. When a scene replaces a node's script,
    /// Godot carries those over to the new script.
    pub fn carried_over(&self, next: &Self) -> Entries {
        let kept: HashSet<_> = next.exported().map(|member| &member.name).collect();
        let pair = |member: &Member| Some((member.name.as_str().into(), Rc::new(self.default_of(member)?)));
        Entries {
            pairs: self.exported().filter(|member| kept.contains(&member.name)).filter_map(pair).collect(),
        }
    }

    pub fn exports(&self, name: &str) -> bool {
        self.exported().any(|member| member.name == name)
    }

    fn exported(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.kind == MemberKind::Exported)
    }

    /// A member's value when the scene gives none. A variable that is not exported counts only if it holds a
    /// number other than 0, a vector or a list. Any other is the game's state, which other scripts set.
    fn default_of(&self, member: &Member) -> Option<Variant> {
        let known = self.scope.get(&member.name).map(|term| term.value.clone());
        let is_a_setting = |value: &Variant| {
            value.number().is_some_and(|number| number != 0.0)
                || value.items().iter().any(|item| item.number() != Some(0.0))
        };
        match member.kind {
            MemberKind::Plain => known.filter(is_a_setting),
            _ => Some(known.unwrap_or_else(|| code(&member.value))),
        }
    }

    /// The value of `name`, given the variables that have `changed` from their defaults.
    fn current(&self, name: &str, changed: &HashMap<&str, Option<Term>>) -> Option<Term> {
        changed.get(name).cloned().unwrap_or_else(|| self.scope.get(name).cloned())
    }
}

fn calculate(source: &str, named: &dyn Fn(&str) -> Option<Term>) -> Option<Term> {
    evaluate(source, &Context { named, preload: &|_| None })
}

fn code(source: &str) -> Variant {
    Variant::Call(CODE.into(), vec![Variant::Text(source.into())])
}

/// The caveat for a `function` that turns the number in the variable `name` into another.
fn conversion(function: &str, name: &str, old: &Term, new: Option<Term>) -> Option<String> {
    let (old, new) = (old.value.number()?, new?.value.number()?);
    // The same angle in radians is no change, since the mapping says in which unit the Inspector shows it.
    (new != old && new != old.to_radians()).then(|| {
        let [old, new] = [old, new].map(rough);
        format!("its script's {function} changes {} from {old} to {new}, but {old} is used", quoted(name))
    })
}
