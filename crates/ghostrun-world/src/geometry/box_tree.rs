use super::Rect;

const LEAF_SIZE: usize = 4;

/// A fixed set of items, found by their boxes.
///
/// Nodes lie in depth-first order, each with the index to skip to, so a query needs neither stack nor
/// allocation. Every sight line makes one.
#[derive(Clone, Debug)]
pub struct BoxTree<T> {
    nodes: Vec<Node>,
    items: Vec<(Rect, T)>,
}

#[derive(Clone, Debug)]
struct Node {
    extent: Rect,
    skip_to: u32,
    /// Empty unless the node is a leaf.
    items: std::ops::Range<u32>,
}

impl<T> BoxTree<T> {
    pub fn new(items: impl IntoIterator<Item = (Rect, T)>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        let mut nodes = Vec::new();
        if !items.is_empty() {
            split(&mut items, 0, &mut nodes);
        }
        Self { nodes, items }
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }

    /// The items whose boxes overlap `area`.
    #[inline]
    pub fn near(&self, area: Rect) -> impl Iterator<Item = &T> {
        let mut next_node = 0;
        let mut leaf = [].iter();
        std::iter::from_fn(move || {
            loop {
                if let Some((_, item)) = leaf.find(|(extent, _): &&(Rect, T)| extent.overlaps(&area)) {
                    return Some(item);
                }
                let node = self.nodes.get(next_node)?;
                if node.extent.overlaps(&area) {
                    leaf = self.items[node.items.start as usize..node.items.end as usize].iter();
                    next_node += 1;
                } else {
                    next_node = node.skip_to as usize;
                }
            }
        })
    }
}

fn split<T>(items: &mut [(Rect, T)], offset: usize, nodes: &mut Vec<Node>) {
    let index = nodes.len();
    nodes.push(Node { extent: Rect::EMPTY, skip_to: 0, items: 0..0 });
    if items.len() <= LEAF_SIZE {
        nodes[index].items = offset as u32..(offset + items.len()) as u32;
        nodes[index].extent = items.iter().fold(Rect::EMPTY, |all, (extent, _)| all.union(*extent));
    } else {
        let spread = Rect::enclosing(items.iter().map(|(extent, _)| extent.centre())).size();
        let axis = usize::from(spread.y > spread.x);
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
        let (low, high) = items.split_at_mut(middle);
        split(low, offset, nodes);
        let second = nodes.len();
        split(high, offset + middle, nodes);
        nodes[index].extent = nodes[index + 1].extent.union(nodes[second].extent);
    }
    nodes[index].skip_to = nodes.len() as u32;
}
