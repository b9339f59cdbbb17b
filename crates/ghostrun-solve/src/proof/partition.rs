//! A partition of the floor into convex cells, with a portal wherever two cells share a border.
//!
//! It starts as one rectangle and is refined by splitting a cell along a line, as in binary space partitioning. The
//! proof is sound only if no part of a shared border is ever left without a portal. So portals overlap where rounding
//! leaves a doubt.

use ghostrun_world::geometry::{Convex, HalfPlane, Rect, Segment, Span};

/// The index of a cell. A cell keeps its index when a part is split off it.
pub type CellId = usize;

/// The cells and the portals between them.
pub struct Partition {
    cells: Vec<Cell>,
    portals: Vec<Portal>,
    /// Each cell that was split, and along which line, in order.
    pub cuts: Vec<(CellId, HalfPlane)>,
    /// A bound on the rounding error of a position.
    tolerance: f64,
}

struct Cell {
    outline: Convex,
    /// Indices into `Partition::portals`.
    portals: Vec<usize>,
}

/// A piece of the border between two cells.
#[derive(Clone, Copy)]
struct Portal {
    border: Segment,
    between: [CellId; 2],
}

impl Partition {
    pub fn new(floor: Rect, tolerance: f64) -> Self {
        let whole = Cell { outline: Convex(floor.corners().into_iter().collect()), portals: Vec::new() };
        Self { cells: vec![whole], portals: Vec::new(), cuts: Vec::new(), tolerance }
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn outline(&self, cell: CellId) -> &Convex {
        &self.cells[cell].outline
    }

    /// The id, the border and the neighbour of the portal at `index` in the list of `cell`, or `None` past the end of the
    /// list. Splitting a neighbour changes only the entries for that neighbour, and may add to the end of the list.
    pub fn neighbour(&self, cell: CellId, index: usize) -> Option<(usize, Segment, CellId)> {
        let portal = *self.cells[cell].portals.get(index)?;
        let Portal { border, between } = self.portals[portal];
        Some((portal, border, between[usize::from(between[0] == cell)]))
    }

    /// Whether `cell` has corners clearly on both sides of `line`.
    pub fn is_divided_by(&self, cell: CellId, line: HalfPlane) -> bool {
        let heights = line.heights(&self.outline(cell).0);
        heights.from < -self.tolerance && heights.to > self.tolerance
    }

    /// Splits `cell` along `line`, which must divide it and be given by a point within the level. `cell` keeps the
    /// part inside the half-plane. Returns a new cell for the rest.
    pub fn split(&mut self, cell: CellId, line: HalfPlane) -> CellId {
        let rest = self.cells.len();
        self.cuts.push((cell, line));
        let whole = std::mem::take(&mut self.cells[cell].outline);
        self.cells[cell].outline = whole.clipped(|point| line.height(point));
        self.cells.push(Cell { outline: whole.clipped(|point| -line.height(point)), portals: Vec::new() });
        // Give each of the old portals to the part that it lies on, or a piece of it to each.
        for index in std::mem::take(&mut self.cells[cell].portals) {
            let Portal { border, between } = self.portals[index];
            let other = between[usize::from(between[0] == cell)];
            let [from, to] = [border.from, border.to].map(|end| line.height(end));
            // The parts overlap a little, since a border that is nearly along the line has no clear crossing.
            let part = |sign: f64| {
                let fractions = Span::WHOLE
                    .where_not_negative(sign * from + self.tolerance, sign * to + self.tolerance)?;
                Some(border.part(fractions))
                    .filter(|part| fractions == Span::WHOLE || part.length() > 3.0 * self.tolerance)
            };
            let (inside, outside) = match (part(1.0), part(-1.0)) {
                (None, None) => (Some(border), Some(border)),
                parts => parts,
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
        // Join the two parts along the cut.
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

#[cfg(test)]
mod tests {
    use ghostrun_world::geometry::{Spans, Vec2, direction};

    use super::*;

    #[test]
    fn portals_cover_every_inner_side_even_after_cuts_that_nearly_coincide() {
        const TOLERANCE: f64 = 1e-13;
        let scatter = |index: u32| (f64::from(index * index) * 1.7).sin();
        for round in 0..300 {
            let mut partition = Partition::new(Rect::around(Vec2::ZERO, 1.0), TOLERANCE);
            for cut in 0..12 {
                let family = 12 * round + cut / 4;
                let nudge = 12 * round + cut;
                let on = Vec2::new(scatter(family), scatter(family + 1)) / 2.0
                    + 2.0 * TOLERANCE * scatter(nudge + 2);
                let line = HalfPlane {
                    on,
                    inward: direction(9.0 * scatter(family + 3) + 4.0 * TOLERANCE * scatter(nudge)),
                };
                for cell in 0..partition.len() {
                    if partition.is_divided_by(cell, line) {
                        partition.split(cell, line);
                    }
                }
            }
            for cell in 0..partition.len() {
                for side in partition
                    .outline(cell)
                    .sides()
                    .filter(|side| side.at(0.5).abs().max_element() < 1.0 - 1e-9)
                {
                    let mut uncovered = Spans::from(Span::WHOLE);
                    let borders = (0..).map_while(|index| partition.neighbour(cell, index));
                    borders
                        .filter_map(|(_, border, _)| side.within(border, 8.0 * TOLERANCE))
                        .for_each(|covered| uncovered.remove(covered));
                    assert!(uncovered.is_empty(), "round {round}: {uncovered:?} of {side:?}");
                }
            }
        }
    }
}
