//! Looks up the objects of an expanded scene: by id, by game object, and along the chain of parents.

use std::collections::HashMap;

use ghostrun_world::InputError;

use super::yaml::{Object, id_in};
use crate::limits;
use crate::source::malformed;

pub struct Hierarchy<'a> {
    by_id: HashMap<i64, &'a Object>,
    /// The first component of each class, by that class and its game object's id.
    by_class: HashMap<(&'a str, i64), &'a Object>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(objects: &'a [Object]) -> Self {
        Self {
            by_id: objects.iter().map(|object| (object.id, object)).collect(),
            by_class: objects.iter().rev().map(|object| ((&*object.class, object.owner()), object)).collect(),
        }
    }

    pub fn get(&self, id: i64) -> Option<&'a Object> {
        self.by_id.get(&id).copied()
    }

    /// The game object that `component` is attached to.
    pub fn game_object(&self, component: &Object) -> Result<&'a Object, InputError> {
        self.get(component.owner()).ok_or_else(|| {
            malformed(format!("the {} &{} belongs to no game object", component.class, component.id))
        })
    }

    /// The component of this class that is on the same game object as `component`.
    pub fn beside(&self, component: &Object, class: &'a str) -> Option<&'a Object> {
        self.by_class.get(&(class, component.owner())).copied()
    }

    pub fn parent(&self, transform: &Object) -> Option<&'a Object> {
        self.get(id_in(&transform.fields["m_Father"]))
    }

    /// The nearest component with one of `classes`, on the game object of `transform` or on an ancestor. On one
    /// game object, the earlier class wins.
    pub fn nearest(&self, transform: &'a Object, classes: &[&'a str]) -> Option<&'a Object> {
        std::iter::successors(Some(transform), |child| self.parent(child))
            .take(limits::MAX_DEPTH)
            .find_map(|transform| classes.iter().find_map(|class| self.beside(transform, class)))
    }
}
