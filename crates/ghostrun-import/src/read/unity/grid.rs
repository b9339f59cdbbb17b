//! The layouts of Unity's `Grid`: where each cell of a tilemap lies, and what shape it has.

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;

use crate::read::json::{Fields, Json};
use crate::scene::{Figure, Pose, Vec3, flips, scaling};

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Rectangle,
    Hexagon,
    Isometric,
    /// Isometric, with each cell's z added to its y.
    IsometricZAsY,
}

/// A grid, in the local coordinates of a tilemap.
pub struct Grid {
    pub cell_size: Vec2,
    gap: Vec2,
    layout: Layout,
    /// Swaps x and y, or does nothing.
    swizzle: Pose,
}

impl Grid {
    /// Reads a `Grid` component. It is `None` if the cells are not in the plane of x and y, or if there are gaps
    /// between cells that are not rectangles.
    pub fn read(fields: &Json) -> Result<Option<Self>, InputError> {
        let gap = fields["m_CellGap"].pair("x", "y")?;
        let layout = match (fields.text("m_CellLayout"), gap == Vec2::ZERO) {
            ("" | "0", _) => Layout::Rectangle,
            ("1", true) => Layout::Hexagon,
            ("2", true) => Layout::Isometric,
            ("3", true) => Layout::IsometricZAsY,
            _ => return Ok(None),
        };
        let swizzle = match fields.text("m_CellSwizzle") {
            "" | "0" => Pose::IDENTITY,
            "2" => flips(true, false, false),
            _ => return Ok(None),
        };
        let cell_size = fields["m_CellSize"].size("x", "y")?;
        Ok(((cell_size + gap).min_element() > 0.0).then_some(Self { cell_size, gap, layout, swizzle }))
    }

    /// Transforms the [index](Self::index) of a cell to that cell's origin.
    pub fn lattice(&self) -> Pose {
        let [column, row] = match self.layout {
            Layout::Rectangle => [Vec2::X, Vec2::Y],
            Layout::Hexagon => [Vec2::X, Vec2::new(0.5, 0.75)],
            Layout::Isometric | Layout::IsometricZAsY => [Vec2::new(0.5, 0.5), Vec2::new(-0.5, 0.5)],
        };
        let axes = Pose::from_cols(column.extend(0.0), row.extend(0.0), Vec3::Z, Vec3::ZERO);
        self.swizzle * scaling(self.cell_size + self.gap) * axes
    }

    /// The index of the cell that Unity calls `[x, y]`. Unity shifts every other row of hexagons, whereas these
    /// indices are axial coordinates, in which every row is shifted from the one before.
    pub fn index(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        if self.layout == Layout::Hexagon { [x.saturating_sub(y.div_euclid(2)), y] } else { [x, y] }
    }

    /// Whether a cell's z moves it within the plane.
    pub fn is_moved_by_z(&self) -> bool {
        self.layout == Layout::IsometricZAsY
    }

    /// The point at `anchor` in the cell (0, 0). An anchor runs from 0 to 1 across the cell.
    pub fn point(&self, anchor: Vec2) -> Vec3 {
        match self.layout {
            Layout::Rectangle | Layout::Hexagon => {
                self.swizzle.transform_point3((anchor * self.cell_size).extend(0.0))
            }
            _ => self.lattice().transform_point3(anchor.extend(0.0)),
        }
    }

    /// The centre of the cell (0, 0). The origin of a hexagon is its centre.
    pub fn centre(&self) -> Vec3 {
        self.point(if self.layout == Layout::Hexagon { Vec2::ZERO } else { Vec2::splat(0.5) })
    }

    /// The outline of the cell (0, 0).
    pub fn cell(&self) -> Figure {
        let corners: &[[f64; 2]] = match self.layout {
            Layout::Hexagon => {
                &[[0.0, -0.5], [0.5, -0.25], [0.5, 0.25], [0.0, 0.5], [-0.5, 0.25], [-0.5, -0.25]]
            }
            _ => &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
        };
        Figure::Area(corners.iter().map(|&corner| self.point(corner.into())).collect())
    }
}
