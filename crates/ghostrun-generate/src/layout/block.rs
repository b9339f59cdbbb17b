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

    pub fn side(self, axis: usize) -> i32 {
        self.max[axis] - self.min[axis]
    }

    pub fn long_axis(self) -> usize {
        usize::from(self.side(1) > self.side(0))
    }

    /// The same across `axis`, but `from` and `to` along it.
    pub fn spanning(mut self, axis: usize, from: i32, to: i32) -> Self {
        (self.min[axis], self.max[axis]) = (from, to);
        self
    }

    pub fn shifted(self, by: [i32; 2]) -> Self {
        let [min, max] = [self.min, self.max].map(|it| [it[0] + by[0], it[1] + by[1]]);
        Self { min, max }
    }

    pub fn widened(self, axis: usize, by: i32) -> Self {
        self.spanning(axis, self.min[axis] - by, self.max[axis] + by)
    }

    pub fn grown(self, by: i32) -> Self {
        self.widened(0, by).widened(1, by)
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|it| self.min[it].min(other.min[it])),
            max: [0, 1].map(|it| self.max[it].max(other.max[it])),
        }
    }

    /// Touching is not enough.
    pub fn overlaps(self, other: Self) -> bool {
        (0..2).all(|it| self.min[it] < other.max[it] && other.min[it] < self.max[it])
    }

    /// What lies between this and `other`, which is farther along `axis`. Its other side is negative unless they face each other.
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

/// Few blocks that together cover all of `whole` but the `holes`.
pub fn around(whole: Block, holes: impl Iterator<Item = Block>) -> Vec<Block> {
    let mut rows = vec![Vec::new(); whole.side(1) as usize];
    for hole in holes {
        (hole.min[1]..hole.max[1])
            .for_each(|y| rows[(y - whole.min[1]) as usize].push([hole.min[0], hole.max[0]]));
    }
    let (mut blocks, mut below) = (Vec::<Block>::new(), Vec::<usize>::new());
    for (y, mut row) in (whole.min[1]..).zip(rows) {
        row.sort_unstable();
        let (mut from, mut these) = (whole.min[0], Vec::new());
        for [to, next] in row.into_iter().chain([[whole.max[0]; 2]]) {
            if from < to {
                let same =
                    below.binary_search_by_key(&[from, to], |&it| [blocks[it].min[0], blocks[it].max[0]]);
                let index = same.map_or(blocks.len(), |it| below[it]);
                match blocks.get_mut(index) {
                    Some(block) => block.max[1] = y + 1,
                    None => blocks.push(Block { min: [from, y], max: [to, y + 1] }),
                }
                these.push(index);
            }
            from = from.max(next);
        }
        below = these;
    }
    blocks
}
