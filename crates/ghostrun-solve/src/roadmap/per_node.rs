//! A table with a value for each node of a roadmap that is still growing.

use super::NodeId;

/// A value for each node. A node that has never been written to has the default value.
pub struct PerNode<T> {
    values: Vec<T>,
    default: T,
}

impl<T: Clone> PerNode<T> {
    pub fn new(default: T) -> Self {
        Self { values: Vec::new(), default }
    }
}

impl<T> std::ops::Index<NodeId> for PerNode<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: NodeId) -> &T {
        self.values.get(node as usize).unwrap_or(&self.default)
    }
}

impl<T: Clone> std::ops::IndexMut<NodeId> for PerNode<T> {
    #[inline]
    fn index_mut(&mut self, node: NodeId) -> &mut T {
        if self.values.len() <= node as usize {
            self.values.resize(node as usize + 64, self.default.clone());
        }
        &mut self.values[node as usize]
    }
}
