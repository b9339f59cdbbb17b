//! Rectangles with integer coordinates, of which a floorplan is made.

use ghostrun_world::Shape;
use ghostrun_world::geometry::Rect;

/// A rectangle of whole units. An axis is 0 for x and 1 for y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Block {
    pub fn of_size(size: [i32; 2]) -> Self {
        Self { min: [0; 2], max: size }
    }

    /// The length along `axis`.
    pub fn side(self, axis: usize) -> i32 {
        self.max[axis] - self.min[axis]
    }

    pub fn long_axis(self) -> usize {
        usize::from(self.side(1) > self.side(0))
    }

    /// A copy that runs from `from` to `to` along `axis`, and is unchanged along the other axis.
    pub fn spanning(mut self, axis: usize, from: i32, to: i32) -> Self {
        self.min[axis] = from;
        self.max[axis] = to;
        self
    }

    pub fn shifted(self, by: [i32; 2]) -> Self {
        let [min, max] = [self.min, self.max].map(|corner| [corner[0] + by[0], corner[1] + by[1]]);
        Self { min, max }
    }

    /// A copy that is longer by `by` at both ends of `axis`.
    pub fn widened(self, axis: usize, by: i32) -> Self {
        self.spanning(axis, self.min[axis] - by, self.max[axis] + by)
    }

    pub fn grown(self, by: i32) -> Self {
        self.widened(0, by).widened(1, by)
    }

    /// The smallest block that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// Whether the blocks share some area. Touching does not count.
    pub fn overlaps(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }

    /// The block between this one and `other`, which is further along `axis`. Its width along the other axis is
    /// negative unless the two face each other.
    pub fn gap_to(self, other: Self, axis: usize) -> Self {
        let across = 1 - axis;
        let shared = [self.min[across].max(other.min[across]), self.max[across].min(other.max[across])];
        self.spanning(axis, self.max[axis], other.min[axis]).spanning(across, shared[0], shared[1])
    }

    pub fn corners(self) -> [i32; 4] {
        [self.min[0], self.min[1], self.max[0], self.max[1]]
    }

    pub fn rect(self) -> Rect {
        Rect::from_corners(self.corners().map(f64::from))
    }

    pub fn shape(self) -> Shape {
        Shape::rect(self.corners().map(f64::from))
    }
}

/// A few blocks that together cover all of `whole` except the `holes`.
///
/// It scans row by row. A solid run extends the block below it if that has the same ends, and otherwise starts a new
/// block.
pub fn around(whole: Block, holes: impl Iterator<Item = Block>) -> Vec<Block> {
    let mut rows = vec![Vec::new(); whole.side(1) as usize];
    for hole in holes {
        (hole.min[1]..hole.max[1])
            .for_each(|y| rows[(y - whole.min[1]) as usize].push([hole.min[0], hole.max[0]]));
    }
    let mut blocks = Vec::<Block>::new();
    let mut in_row_below = Vec::<usize>::new();
    for (y, mut row) in (whole.min[1]..).zip(rows) {
        row.sort_unstable();
        let mut from = whole.min[0];
        let mut in_this_row = Vec::new();
        for [to, next] in row.into_iter().chain([[whole.max[0]; 2]]) {
            if from < to {
                let same = in_row_below
                    .binary_search_by_key(&[from, to], |&index| [blocks[index].min[0], blocks[index].max[0]]);
                let index = same.map_or(blocks.len(), |found| in_row_below[found]);
                match blocks.get_mut(index) {
                    Some(block) => block.max[1] = y + 1,
                    None => blocks.push(Block { min: [from, y], max: [to, y + 1] }),
                }
                in_this_row.push(index);
            }
            from = from.max(next);
        }
        in_row_below = in_this_row;
    }
    blocks
}
