//! The level as a grid of cells, for maps, for the difficulty and for rough walking distances. Values are sampled at
//! the cells' centres, so no verdict rests on the grid.

mod cells;
mod coverage;
mod distance;

pub use cells::Grid;
pub use coverage::{CellCoverage, Coverage, Footprint, footprint};
pub(crate) use coverage::{is_never_seen, never_sees};
pub(crate) use distance::WalkingDistances;
