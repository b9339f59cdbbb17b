//! A spatial index: a static bounding volume hierarchy of axis-aligned boxes, packed into arrays.

use super::Rect;

/// The number of children of a node. Their boxes are tested together, and the results fill one byte.
const WIDTH: usize = 8;
/// Up to this many items are not sorted. The edges of outlines already come with neighbours together.
const FEW_ITEMS: usize = WIDTH * WIDTH;

/// A fixed set of items, which can be searched by their bounding boxes.
///
/// Every node but the last of its level is full, so a child's index follows from its parent's. A query therefore
/// needs no stack and no allocation, which matters because every sight line makes one.
#[derive(Clone, Debug)]
pub struct BoxTree<T> {
    /// The leaves, followed by each level above them. The root is last.
    nodes: Vec<Node>,
    /// Where each level starts in `nodes`.
    levels: [u32; u64::BITS as usize / WIDTH],
    height: usize,
    items: Vec<T>,
}

/// The boxes of a node's children, with one array for each coordinate so that the compiler can use SIMD.
#[derive(Clone, Debug)]
struct Node {
    min: [[f64; WIDTH]; 2],
    max: [[f64; WIDTH]; 2],
}

impl Node {
    fn of(children: &[Rect]) -> Self {
        let mut node = Self { min: [[f64::INFINITY; WIDTH]; 2], max: [[f64::NEG_INFINITY; WIDTH]; 2] };
        for (lane, Rect { min, max }) in children.iter().enumerate() {
            (node.min[0][lane], node.min[1][lane]) = (min.x, min.y);
            (node.max[0][lane], node.max[1][lane]) = (max.x, max.y);
        }
        node
    }

    /// A mask with one bit set for each child that overlaps `area`.
    #[inline]
    fn overlapping(&self, area: &Rect) -> u64 {
        let mut bits = 0;
        for lane in 0..WIDTH {
            let overlaps = (self.min[0][lane] <= area.max.x)
                & (area.min.x <= self.max[0][lane])
                & (self.min[1][lane] <= area.max.y)
                & (area.min.y <= self.max[1][lane]);
            bits |= u64::from(overlaps) << lane;
        }
        bits
    }
}

impl<T> Default for BoxTree<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), levels: Default::default(), height: 0, items: Vec::new() }
    }
}

impl<T> BoxTree<T> {
    /// Builds the tree from items and their bounding boxes.
    pub fn new(items: impl IntoIterator<Item = (Rect, T)>) -> Self {
        let (mut boxes, mut items): (Vec<Rect>, Vec<T>) = items.into_iter().unzip();
        if items.len() > FEW_ITEMS {
            let centre = |(index, extent): (usize, &Rect)| (extent.centre().to_array(), index);
            let mut order: Vec<_> = boxes.iter().enumerate().map(centre).collect();
            cluster(&mut order);
            let mut unplaced: Vec<_> = items.into_iter().map(Some).collect();
            items = order.iter().filter_map(|&(_, index)| unplaced[index].take()).collect();
            boxes = order.iter().map(|&(_, index)| boxes[index]).collect();
        }
        let nodes = Vec::with_capacity(items.len().div_ceil(WIDTH - 1) + usize::from(items.len() > WIDTH));
        let mut tree = Self { nodes, levels: Default::default(), height: 0, items };
        // Build the levels from the leaves up. After each round, `boxes` holds the boxes of the level just built.
        while !boxes.is_empty() {
            tree.levels[tree.height] = tree.nodes.len() as u32;
            tree.height += 1;
            let parents = boxes.len().div_ceil(WIDTH);
            for parent in 0..parents {
                let children = &boxes[parent * WIDTH..boxes.len().min((parent + 1) * WIDTH)];
                tree.nodes.push(Node::of(children));
                boxes[parent] = children.iter().fold(Rect::EMPTY, |all, &child| all.union(child));
            }
            boxes.truncate(if parents == 1 { 0 } else { parents });
        }
        tree
    }

    /// Every item, in the tree's own order.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The items whose boxes overlap `area`, which must be finite.
    #[inline]
    pub fn near(&self, area: Rect) -> impl Iterator<Item = &T> {
        let (mut level, mut node) = (self.height.saturating_sub(1), 0);
        // A stack of the children still to visit: one byte for each level, with the current level lowest.
        let mut pending = self.nodes.last().map_or(0, |root| root.overlapping(&area));
        std::iter::from_fn(move || {
            while pending != 0 {
                let lane = pending.trailing_zeros() as usize;
                // If the current node has no child left, go back up to its parent.
                if lane >= WIDTH {
                    (pending, level, node) = (pending >> WIDTH, level + 1, node / WIDTH);
                    continue;
                }
                let child = node * WIDTH + lane;
                pending &= pending - 1;
                if level == 0 {
                    return self.items.get(child);
                }
                (level, node) = (level - 1, child);
                pending =
                    pending << WIDTH | self.nodes[self.levels[level] as usize + node].overlapping(&area);
            }
            None
        })
    }
}

/// Orders points so that those which will share a node are close together. Like a k-d tree, it splits them along
/// their longer axis, at the boundary between two full subtrees that is nearest to the median.
fn cluster(points: &mut [([f64; 2], usize)]) {
    if points.len() <= WIDTH {
        return;
    }
    let spread = Rect::enclosing(points.iter().map(|&(point, _)| point.into())).size();
    let axis = usize::from(spread.y > spread.x);
    let subtree = WIDTH.pow((points.len() - 1).ilog(WIDTH));
    let middle = points.len().div_ceil(subtree) / 2 * subtree;
    points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = points.split_at_mut(middle);
    cluster(low);
    cluster(high);
}

#[cfg(test)]
mod tests {
    use super::super::Vec2;
    use super::*;

    #[test]
    fn a_tree_of_any_size_finds_what_a_scan_does() {
        let scattered = |index: usize| {
            Rect::around(Vec2::new((index * 37 % 101) as f64, (index * 53 % 89) as f64), (index % 7) as f64)
        };
        for count in [0, 1, 8, 9, 64, 65, 513, 5000] {
            let tree = BoxTree::new((0..count).map(|index| (scattered(index), index)));
            for area in (0..40).map(scattered) {
                let mut found: Vec<_> = tree.near(area).copied().collect();
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(|&it| scattered(it).overlaps(&area)).collect::<Vec<_>>());
            }
        }
    }
}
