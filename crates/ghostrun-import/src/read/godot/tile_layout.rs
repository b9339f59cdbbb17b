//! Where the cells of a Godot tile set lie. Isometric, hexagonal and half-offset cells form rows, of which each
//! is shifted by half a cell from the one before. So their centres lie on a grid of half cells.

use ghostrun_world::geometry::Vec2;

use super::variant::Entries;
use crate::scene::{Figure, Pose, scaling};

pub struct Layout {
    /// The fraction of a cell's height by which a row overlaps the next. It is `None` for square cells.
    overlap: Option<f64>,
    /// Godot's `TileLayout`, which says how the cells are numbered.
    numbering: u8,
    /// Whether columns are shifted in place of rows. The layout is then the same with x and y swapped.
    is_vertical: bool,
}

impl Layout {
    pub fn of(set: &Entries) -> Self {
        let overlap = match set.number("tile_shape", 0.0) as u8 {
            0 => None,
            1 => Some(0.5),
            2 => Some(0.0),
            _ => Some(0.25),
        };
        let is_vertical = set.number("tile_offset_axis", 0.0) == 1.0;
        Self { overlap, numbering: set.number("tile_layout", 0.0) as u8, is_vertical }
    }

    /// The scale of the grid on which [`Self::place`] puts the cells.
    pub fn grid(&self, size: Vec2) -> Pose {
        scaling(size * self.overlap.map_or(Vec2::ONE, |overlap| self.turned([0.5, 1.0 - overlap]).into()))
    }

    /// The place on the grid of the cell that Godot numbers `cell`.
    pub fn place(&self, cell: [i32; 2]) -> [i32; 2] {
        if self.overlap.is_none() {
            return cell;
        }
        let [along, across] = self.turned(cell);
        // The stairs and the diamonds each come in a form that leads right and a form that leads down.
        self.turned(match (self.numbering, self.is_vertical) {
            (0, _) => [2 * along + across.rem_euclid(2), across],
            (1, _) => [2 * along + 1 - across.rem_euclid(2), across],
            (2, false) | (3, true) => [2 * along + across, across],
            (3, false) | (2, true) => [along, 2 * across + along],
            (4, false) | (5, true) => [along + across, across - along],
            _ => [along - across, across + along],
        })
    }

    /// The outline of a cell around its centre, unless the cells are square.
    pub fn outline(&self, size: Vec2) -> Option<Figure> {
        let side = 0.5 - self.overlap?;
        let mut corners =
            vec![[0.0, -0.5], [0.5, -side], [0.5, side], [0.0, 0.5], [-0.5, side], [-0.5, -side]];
        corners.dedup();
        Some(Figure::area(corners.into_iter().map(|corner| Vec2::from(self.turned(corner)) * size)))
    }

    fn turned<T>(&self, [x, y]: [T; 2]) -> [T; 2] {
        if self.is_vertical { [y, x] } else { [x, y] }
    }
}
