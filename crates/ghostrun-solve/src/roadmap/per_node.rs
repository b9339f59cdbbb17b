use super::NodeId;

/// A value for each node, growing as the roadmap does.
pub struct PerNode<T> {
    values: Vec<T>,
    blank: T,
}

impl<T: Clone> PerNode<T> {
    pub fn new(blank: T) -> Self {
        Self { values: Vec::new(), blank }
    }
}

impl<T> std::ops::Index<NodeId> for PerNode<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: NodeId) -> &T {
        self.values.get(node as usize).unwrap_or(&self.blank)
    }
}

impl<T: Clone> std::ops::IndexMut<NodeId> for PerNode<T> {
    #[inline]
    fn index_mut(&mut self, node: NodeId) -> &mut T {
        if self.values.len() <= node as usize {
            self.values.resize(node as usize + 64, self.blank.clone());
        }
        &mut self.values[node as usize]
    }
}
