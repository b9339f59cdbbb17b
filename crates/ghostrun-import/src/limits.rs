//! The most that an editor's files may hold. `docs/reference/import.md` lists these for users.

use ghostrun_world::InputError;

/// The size of any one file.
pub const FILE_BYTES: usize = 256 << 20;
/// Cells of all tile layers together, empty ones included.
pub const CELLS: usize = 32 << 20;
/// Objects, nodes and components, with every instance spelt out.
pub const NODES: usize = 500_000;
/// Levels of groups, of parents, and of lists within a value.
pub const DEPTH: usize = 128;
/// Points of all shapes, before any are merged.
pub const POINTS: usize = 8_000_000;
/// Values of all properties, with every instance spelt out. A long text counts as several.
pub const VALUES: usize = 10_000_000;
/// Points of one convex 3D body, which is cut in quadratic time.
pub const POINTS_OF_A_BODY: usize = 2_048;

/// Refuses an `amount` of `what` that is past its `limit`.
pub fn check(amount: usize, limit: usize, what: &str) -> Result<(), InputError> {
    if amount <= limit {
        return Ok(());
    }
    Err(InputError::new(
        format!("it has more than the limit of {limit} {what}"),
        "split or simplify the level",
    ))
}
