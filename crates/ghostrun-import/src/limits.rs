//! Limits on what an editor's files may hold, so that no file exhausts time or memory. The guide to importing
//! lists them for users.

use ghostrun_world::InputError;

/// The size of the largest file that an import reads, in bytes.
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// Cells of all tile layers together, empty ones included.
pub const MAX_CELLS: usize = 32 << 20;
/// Objects, nodes and components, after every instance is expanded.
pub const MAX_NODES: usize = 500_000;
/// Depth of nesting: of groups, of parents, of lists within a value, and of files that refer to files.
pub const MAX_DEPTH: usize = 128;
/// Points of all shapes, before any are merged.
pub const MAX_POINTS: usize = 8_000_000;
/// Values of all properties, after every instance is expanded. A long text counts as several.
pub const MAX_VALUES: usize = 10_000_000;
/// Points of one convex 3D collider. Clipping it to a height band takes quadratic time.
pub const MAX_CONVEX_POINTS: usize = 2_048;

/// Returns an error if `amount` is past `limit`. `what` is the plural noun for the message.
pub fn check(amount: usize, limit: usize, what: &str) -> Result<(), InputError> {
    if amount <= limit {
        return Ok(());
    }
    Err(InputError::new(
        format!("it has more than the limit of {limit} {what}"),
        "split or simplify the level",
    ))
}
