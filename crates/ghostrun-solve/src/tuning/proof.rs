//! The tuned numbers of the proof and of its reason. The units are those of the parent module.

// ---- The proof ----

/// The resolution of a first attempt, in diagonals. A coarser one is quicker, but misjudges more often whether an
/// abstraction is worth a finer attempt.
pub const PROOF_FIRST_RESOLUTION: f64 = 0.05;
/// A first attempt also has at least this many cells along the longest cone that it follows, for the same trade.
pub const PROOF_CELLS_PER_RANGE: f64 = 4.0;
/// Each attempt's resolution, as a share of the one before. Less needs fewer attempts, but the last may be much finer
/// than it had to be.
pub const PROOF_RESOLUTION_PER_ATTEMPT: f64 = 0.6;
/// How much cells grow for each unit of distance from a route. Less makes more cells, but fewer attempts go round them.
pub const PROOF_SLOPE_ALONG_ROUTES: f64 = 0.5;
/// The same for a tight place, as a multiple of the square root of the finest size over the coarsest.
pub const PROOF_SLOPE_AT_TIGHT_PLACES: f64 = 1.2;
/// A place is tight if the player has at most this many of its cells more to spare there than at his narrowest escape.
pub const PROOF_TIGHT_CELLS: f64 = 1.0;
/// Once the finest cells are this many times smaller than the first, a flood times the player's way during the guards'
/// first laps too. That about triples its work.
pub const PROOF_FINENESS_FOR_FIRST_LAPS: f64 = 128.0;
/// A guard who watches a place that the player must go to is ranked as if this many lengths of his range lay in view.
pub const PROOF_WEIGHT_OF_SITES: f64 = 3.0;
/// The resolutions, in diagonals, at which a simple cause at the exits is proved.
pub const PROOF_RESOLUTIONS_AT_THE_EXITS: [f64; 4] = [1.0, 1e-2, 1e-4, 1e-8];
/// The work that those attempts may take together. The search waits for them.
pub const PROOF_WORK_AT_THE_EXITS: u64 = 1_000_000;
/// The resolutions, in diagonals, at which the reachable area is worked out to be shown. Less gives a closer outline,
/// for more cells.
pub const PROOF_PICTURE_RESOLUTIONS: [f64; 2] = [0.04, 0.012];
/// A likely flood shuts a cell when a copy of it, of this share of its size, is sensed. Less is a fairer estimate, but
/// closes gaps that are really open more often.
pub const PROOF_LIKELY_SHARE: f64 = 0.1;
/// A likely flood takes a guard to be in this part of his bin, for the same trade.
pub const PROOF_LIKELY_PART_OF_A_BIN: [f64; 2] = [0.4, 0.6];
/// The factor on the doubt of following a guard together with one whom the player gets past in another place.
pub const PROOF_DOUBT_OF_STRANGERS: f64 = 10.0;
/// A likely flood ignores a gain of this share of a portal's length. More is quicker, but misses tight timings.
pub const PROOF_LIKELY_TOLERANCE: f64 = 0.02;
/// How far a front may be below the true one between its ends, as a share of the finest cells' size. Less takes more
/// corners.
pub const PROOF_FRONT_PRECISION: f64 = 0.02;
/// The favoured lane gets this many times the work of the other.
pub const PROOF_WORK_OF_THE_FAVOURED: f64 = 3.0;
/// At most this many of the guards at whom the searches are stuck are followed together.
pub const PROOF_GUARDS_IN_A_HINT: usize = 3;
/// The slices that the proof gets for each one of the searches, while it is refining a near miss.
pub const PROOF_SLICES_WHILE_PROMISING: usize = 4;
/// The most layers in one flood. Each may cost as much as a flood of its own.
pub const PROOF_MAX_LAYERS: usize = 600;
/// The most cells in one attempt. It bounds memory.
pub const PROOF_MAX_CELLS: usize = 120_000;
/// The most memory that the states of one flood may take.
pub const PROOF_MAX_BYTES: usize = 64 << 20;
/// A cell that more walls and other lines than this cross is halved before it is cut along them. That keeps each cut
/// short. Less makes more cells in open areas. Without the halving, small levels take less work, but levels with
/// hundreds of obstacles take up to 17 times as much.
pub const PROOF_MAX_CUTS_PER_CELL: usize = 6;
/// Cells are cut along a guard's cones during this many of his waits. More makes more cells in every attempt.
pub const PROOF_WAITS_WITH_CUTS: usize = 3;
/// No cell is halved below this size, in diagonals. It ends the halving where many walls meet in a point.
pub const PROOF_MIN_CELL_SIZE: f64 = 1e-7;
/// A clock does not follow a guard who makes more laps than this within its time. More proves levels with longer
/// prefixes and time limits, but each cell has more safe intervals.
pub const PROOF_MAX_LAPS: f64 = 150.0;
/// A clock that runs straight on first follows the guards for this many laps, or crossings of the level if those take
/// longer. It goes farther with each finer resolution.
pub const PROOF_FIRST_HORIZON: f64 = 2.0;
/// The time that one bin of a hand stands for, in walks of the resolution. Less is more precise, for more dials.
pub const PROOF_BIN_SIZE: f64 = 2.5;
/// The most dials of a clock. Each costs as much as a flood of its own.
pub const PROOF_MAX_DIALS: usize = 2_000;
/// The number of parts into which a lap is divided, to say when a body is found. More notices briefer looks, but each
/// part may need a layer.
pub const PROOF_ALARM_SLOTS: usize = 16;
/// The most corners of a front. More is more precise along a long portal, but slower.
pub const PROOF_MAX_FRONT_CORNERS: usize = 8;
/// The least work that an attempt is expected to take. It keeps trivial attempts from crowding out the rest.
pub const PROOF_MIN_WORK: f64 = 30_000.0;
/// An attempt may always take this many times the work that was expected, before it is put back in the queue.
pub const PROOF_OVERRUN: f64 = 10.0;
/// The queue keeps at least this many candidates. It bounds memory.
pub const PROOF_MAX_CANDIDATES: usize = 1_000;
/// The distance between the points of a route at which guards are ranked, in diagonals at the least.
pub const PROOF_SAMPLE_SPACING: f64 = 0.01;
/// The doubt of a finer attempt after a near miss. Less spends longer on it.
pub const PROOF_DOUBT_OF_A_NEAR_MISS: f64 = 0.25;
/// After this many near misses in a row, the proof gets most of the slices. A single one is often due to coarse cells.
pub const PROOF_NEAR_MISSES_FOR_PRIORITY: u32 = 2;
/// A finer attempt is a long shot if the player had this many of the finest cells to spare at every escape.
pub const PROOF_CELLS_TO_SPARE: f64 = 6.0;
/// The factor on the doubt of a long shot. It is not ruled out, because its route may have gone through large cells.
pub const PROOF_DOUBT_OF_A_LONG_SHOT: f64 = 8.0;
/// A hint gets less work once its cells are this many times finer than its first, unless it has a near miss.
pub const PROOF_FINENESS_OF_A_FRESH_HINT: f64 = 16.0;
/// The factor on the doubt for each finer attempt.
pub const PROOF_DOUBT_OF_FINER_CELLS: f64 = 2.0;
/// The factor on the doubt for each guard or fact that is added to an abstraction.
pub const PROOF_DOUBT_OF_WIDENING: f64 = 3.0;
/// The doubt of following a guard is his rank among the obstructive ones, to this power.
pub const PROOF_DOUBT_OF_RANK: f64 = 0.8;
/// The factor on the doubt of tracking a fact for which there is no sign that its time or place matters.
pub const PROOF_DOUBT_OF_IDLE_FACT: f64 = 8.0;
/// The doubt that the player is caught for certain within a few laps, in a level with no time limit.
pub const PROOF_DOUBT_OF_OUTLASTING: f64 = 4.0;

// ---- The reason of a proof ----

/// The most keys, switches and guards that a reason explains, each by the next.
pub const REASON_MAX_LINKS: usize = 3;
/// The most points at which a reason samples a view or a gap, and the longest chain of cover that it follows.
pub const REASON_MAX_NODES: usize = 40;
/// The most narrow gaps that a reason tests.
pub const REASON_MAX_GAPS: usize = 400;
