//! The convex cells that a certificate's cuts make. They cover all the floor, whatever the cuts are.

use glam::DVec2;

use crate::format::Cut;
use crate::geometry::{Segment, clipped, not_negative, part};
use crate::guard::World;
use crate::terrain::{Polygon, corners};

/// A node of the tree of cuts.
#[derive(Clone, Copy)]
enum Node {
    Cell(usize),
    /// A point on a line, its normal, and the index of the first of the two nodes on its sides.
    Cut(DVec2, DVec2, usize),
}

/// The cells, and the tree that finds them.
pub struct Cells {
    /// The corners of each cell. A cell may have none.
    pub outlines: Vec<Polygon>,
    nodes: Vec<Node>,
    /// A bound on the rounding error of a corner.
    rounding: f64,
}

impl Cells {
    pub fn new(world: &World<'_>, cuts: &[Cut]) -> Result<Self, String> {
        let (terrain, [min, max]) = (world.terrain, world.terrain.bounds);
        let inset = (world.level.player.radius - terrain.epsilon).max(0.0);
        let mut outlines = vec![corners([(min + inset).min(max), (max - inset).max(min)])];
        let (mut nodes, mut node_of) = (vec![Node::Cell(0)], vec![0]);
        for &(cell, on, normal) in cuts {
            let (on, normal) = (DVec2::from(on), DVec2::from(normal));
            if cell >= outlines.len()
                || (normal.length() - 1.0).abs() > 1e-9
                || on.length() > min.distance(max)
            {
                return Err(format!("cut {} is not a line through one of the cells", outlines.len() - 1));
            }
            let [kept, rest] =
                [1.0, -1.0].map(|side| clipped(&outlines[cell], |it| side * normal.dot(it - on)));
            nodes[node_of[cell]] = Node::Cut(on, normal, nodes.len());
            node_of[cell] = nodes.len();
            node_of.push(nodes.len() + 1);
            nodes.extend([Node::Cell(cell), Node::Cell(outlines.len())]);
            outlines[cell] = kept;
            outlines.push(rest);
        }
        Ok(Self { outlines, nodes, rounding: 1e-6 * terrain.epsilon })
    }

    /// The corners of `cell`.
    pub fn outline(&self, cell: usize) -> Result<&[DVec2], String> {
        self.outlines
            .get(cell)
            .map(Vec::as_slice)
            .filter(|it| !it.is_empty())
            .ok_or_else(|| format!("there is no cell {cell}"))
    }

    /// Whether `point` is beyond none of the cuts that bound `cell` by more than `gap`. The corner between two cuts that
    /// are nearly in line cannot be computed precisely, so this does not use the outline.
    pub fn holds(&self, cell: usize, point: DVec2, gap: f64) -> bool {
        self.within([point; 2], gap).iter().any(|&(other, _)| other == cell)
    }

    /// Every cell that `segment` touches, each with the part of the segment that does.
    pub fn touched_by(&self, segment: Segment) -> Vec<(usize, Segment)> {
        self.within(segment, self.rounding)
    }

    /// The same, with each cell grown by `gap`.
    fn within(&self, segment: Segment, gap: f64) -> Vec<(usize, Segment)> {
        let (mut found, mut pending) = (Vec::new(), vec![(0, segment)]);
        while let Some((node, segment)) = pending.pop() {
            match self.nodes[node] {
                Node::Cell(cell) => found.push((cell, segment)),
                Node::Cut(on, normal, first) => {
                    for (child, side) in [(first, 1.0), (first + 1, -1.0)] {
                        let fractions = not_negative(segment.map(|it| side * normal.dot(it - on) + gap));
                        pending.extend(fractions.map(|fractions| (child, part(segment, fractions))));
                    }
                }
            }
        }
        found.retain(|&(cell, _)| !self.outlines[cell].is_empty());
        found
    }
}
