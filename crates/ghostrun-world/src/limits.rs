//! The most that a level or plan may hold. `docs/reference/level-format.md` lists these for users.

pub const FILE_BYTES: usize = 16 << 20;
pub const NESTING: usize = 64;
pub const GUARDS: usize = 10_000;
pub const ID_CHARACTERS: usize = 200;
/// Corners of all shapes together.
pub const CORNERS: usize = 400_000;
/// Steps of all intros, patrols and responses together.
pub const PATROL_STEPS: usize = 100_000;
/// Entries in any one list of doors, items, lasers and the like.
pub const OBJECTS: usize = 2_000;
pub const CONES_OF_A_GUARD: usize = 16;
pub const CORNERS_OF_A_CONE: usize = 64;
/// Outer corners of obstacles, where guards find their own way.
pub const WAY_CORNERS: usize = 4_000;
/// Rounds in which the player beats one guard.
pub const ROUNDS: f64 = 10_000.0;
pub const PLAN_STEPS: usize = 200_000;

/// The size of any number. With `SMALLEST`, it keeps every product and quotient finite.
pub const LARGEST: f64 = 1e15;
/// The least value of anything that must be positive.
pub const SMALLEST: f64 = 1e-15;
/// Degrees in one `turn`, `face` or `facing`.
pub const ANGLE: f64 = 1e6;
/// Distance from the origin, in diagonals of the bounds. Farther out, rounding nears the rules' ε.
pub const DIAGONALS_FROM_ORIGIN: f64 = 1e7;

/// Comparisons between outlines while preparing a level. Only heaps of overlapping shapes reach it.
pub const OUTLINE_COMPARISONS: u64 = 30_000_000;
/// Patrol steps followed for a guard whose facing never repeats and has no closed form.
pub const DRIFTING_STEPS: u64 = 500_000;
/// Legs of a routine that are kept when a guard is lured off it.
pub const LEGS_BEFORE_A_LURE: usize = 200_000;
/// Work, in the units of `Lookout::work`, after which `verify` gives up as undecided.
pub const CHECK_WORK: u64 = 200_000_000;
