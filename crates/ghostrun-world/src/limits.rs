//! The limits on the size of a level or a plan, and on the work spent on one. `docs/reference/level-format.md`
//! lists these for users.

/// The largest file that is read, in bytes.
pub const FILE_BYTES: usize = 16 << 20;
/// The deepest nesting of lists and objects in a JSON file.
pub const NESTING: usize = 64;
/// The most guards in a level.
pub const GUARDS: usize = 10_000;
/// The most characters in an id.
pub const ID_CHARACTERS: usize = 200;
/// The most corners in all of a level's shapes together.
pub const CORNERS: usize = 400_000;
/// The most steps in all of a level's intros, patrols and responses together.
pub const PATROL_STEPS: usize = 100_000;
/// The most entries in any one list of doors, items, lasers and the like.
pub const OBJECTS: usize = 2_000;
/// The most extra cones that one guard can have.
pub const CONES_OF_A_GUARD: usize = 64;
/// The most corners of one polygonal cone.
pub const CORNERS_OF_A_CONE: usize = 64;
/// The most convex corners of obstacles, in a level where guards find paths around them.
pub const PATHFINDING_CORNERS: usize = 4_000;
/// The most rounds that the player may need to beat one guard.
pub const ROUNDS: f64 = 10_000.0;
/// The most steps in a plan.
pub const PLAN_STEPS: usize = 200_000;

/// The largest magnitude of any number. Together with [`SMALLEST`], it keeps every product and quotient finite.
pub const LARGEST: f64 = 1e15;
/// The smallest value of anything that must be positive.
pub const SMALLEST: f64 = 1e-15;
/// The largest magnitude of one `turn`, `face` or `facing`, in degrees.
pub const ANGLE: f64 = 1e6;
/// The greatest distance from the origin, in diagonals of the level's bounds. Farther out, rounding error comes
/// near to the rules' ε.
pub const DIAGONALS_FROM_ORIGIN: f64 = 1e7;

/// The most comparisons between edges while a level is compiled. Only heaps of overlapping shapes reach it.
pub const OUTLINE_COMPARISONS: u64 = 30_000_000;
/// The most patrol steps that are simulated for a guard whose facing never repeats and has no closed form.
pub const DRIFTING_STEPS: u64 = 500_000;
/// The most legs of a routine that are kept when a guard is lured off it.
pub const LEGS_BEFORE_A_LURE: usize = 200_000;
/// The work after which verification gives up as undecided. One unit is roughly one leg, edge or angle tested.
pub const VERIFICATION_WORK: u64 = 200_000_000;
