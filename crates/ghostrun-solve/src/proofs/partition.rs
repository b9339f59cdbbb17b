//! The ground as convex cells, with a portal wherever two of them share a border.

use ghostrun_world::geometry::{Convex, HalfPlane, Rect, Segment};

pub type CellId = usize;

pub struct Partition {
    cells: Vec<Cell>,
    portals: Vec<Portal>,
    tolerance: f64,
}

struct Cell {
    outline: Convex,
    portals: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Portal {
    border: Segment,
    between: [CellId; 2],
}

impl Partition {
    pub fn new(ground: Rect, tolerance: f64) -> Self {
        let whole = Cell { outline: Convex(ground.corners().into_iter().collect()), portals: Vec::new() };
        Self { cells: vec![whole], portals: Vec::new(), tolerance }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn outline(&self, cell: CellId) -> &Convex {
        &self.cells[cell].outline
    }

    /// The border and the neighbour at `index` in the list of `cell`. Splitting a neighbour changes only
    /// the entries for that neighbour, and may add to the end of the list.
    pub fn neighbour(&self, cell: CellId, index: usize) -> Option<(Segment, CellId)> {
        let Portal { border, between } = self.portals[*self.cells[cell].portals.get(index)?];
        Some((border, between[usize::from(between[0] == cell)]))
    }

    /// Whether `line` has corners of `cell` clearly on both sides.
    pub fn is_divided_by(&self, cell: CellId, line: HalfPlane) -> bool {
        let heights = line.heights(&self.outline(cell).0);
        heights.from < -self.tolerance && heights.to > self.tolerance
    }

    /// Leaves `cell` the part inside `line`, which divides it, and returns a new cell for the rest.
    pub fn split(&mut self, cell: CellId, line: HalfPlane) -> CellId {
        let (rest, whole) = (self.cells.len(), std::mem::take(&mut self.cells[cell].outline));
        self.cells[cell].outline = whole.clipped(|point| line.height(point));
        self.cells.push(Cell { outline: whole.clipped(|point| -line.height(point)), portals: Vec::new() });
        for index in std::mem::take(&mut self.cells[cell].portals) {
            let Portal { border, between } = self.portals[index];
            let other = between[usize::from(between[0] == cell)];
            let [from, to] = [border.from, border.to].map(|end| line.height(end));
            let (inside, outside) = match (from.max(to) > self.tolerance, from.min(to) < -self.tolerance) {
                (true, false) => (Some(border), None),
                (false, true) => (None, Some(border)),
                (false, false) => (Some(border), Some(border)),
                (true, true) => {
                    let cut = border.at(from / (from - to));
                    let (near, far) =
                        if from > 0.0 { (border.from, border.to) } else { (border.to, border.from) };
                    (Some(Segment::new(near, cut)), Some(Segment::new(cut, far)))
                }
            };
            let mut parts = [(inside, cell), (outside, rest)]
                .into_iter()
                .filter_map(|(part, owner)| Some((part?, owner)));
            if let Some((border, owner)) = parts.next() {
                self.portals[index] = Portal { border, between: [owner, other] };
                self.cells[owner].portals.push(index);
            }
            parts.for_each(|(border, owner)| self.join(border, [owner, other]));
        }
        let on_line =
            self.outline(cell).0.iter().copied().filter(|&corner| line.height(corner) <= self.tolerance);
        let along = |a: &_, b: &_| line.inward.perp_dot(*a).total_cmp(&line.inward.perp_dot(*b));
        if let (Some(from), Some(to)) = (on_line.clone().min_by(along), on_line.max_by(along)) {
            self.join(Segment::new(from, to), [cell, rest]);
        }
        rest
    }

    fn join(&mut self, border: Segment, between: [CellId; 2]) {
        between.iter().for_each(|&cell| self.cells[cell].portals.push(self.portals.len()));
        self.portals.push(Portal { border, between });
    }
}
