//! The level as a grid of cells, for maps, for the difficulty and for rough walking distances. Values are sampled at
//! the cells' centres, so no verdict rests on the grid.

mod cells;
mod coverage;
mod distance;

pub use cells::Grid;
pub(crate) use coverage::never_sees;
pub use coverage::{CellCoverage, Coverage, Footprint, footprint};
pub(crate) use distance::WalkingDistances;
