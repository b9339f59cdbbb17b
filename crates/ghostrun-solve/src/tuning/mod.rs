//! Every tuned number of the solvers and the proof, grouped by the stage that uses it.
//!
//! No value here can make an answer wrong, because every plan is verified and the proof is sound at any resolution.
//! The values trade speed and memory against how many levels are decided, and against how good the plans are.
//! `presets` combines them into the [`SearchSettings`] of each kind of search, `tactics` lists the searches of a round,
//! and `proof` has the numbers of the proof.
//!
//! # Units
//!
//! - A *spacing* is the lattice spacing of the roadmap in use. The *natural spacing* is that of the first round.
//! - A time "in spacings" is the time that the player takes to walk that far.
//! - *Work* is counted by `Effort`, in units of some tens of nanoseconds. A *stall* is work done without coming any
//!   closer to the goal.
//! - A *diagonal* is the length of the diagonal of the level's bounds.
//!
//! # Measurements
//!
//! A sentence that starts with "Without" gives the measured effect of turning that heuristic off. Its factor is for
//! the levels whose result changed. `docs/design/solver.md` has the method and all the figures.
//!
//! # What is not here
//!
//! Two kinds of number are not tuning, and stand in the code that they belong to. One is a tolerance that rounding or
//! soundness fixes. The other is an estimate of what that code costs in work or memory, such as the 3 in
//! `effort.spend(3)`.

mod presets;
mod proof;
mod settings;
mod tactics;

pub use presets::Round;
pub use proof::*;
pub use settings::{AllowedTakedowns, SearchSettings};
pub use tactics::{AllowedMeans, Style, TACTICS, Tactic};

// ---- Scheduling ----

/// The work between two pauses. Less makes a search stop closer to its deadline, at the cost of more pauses.
pub const WORK_PER_SLICE: u64 = 4_000;
/// The most work that visibility queries may do between two chances to pause. A place whose query needs more counts
/// as seen. More handles guards with very long routines, but can make one slice long.
pub const MAX_VISIBILITY_WORK: u64 = 500_000;
/// The slices spent on finding hiding spots that cannot be walked to, which take some tens of milliseconds. A level
/// that needs more gets no such warning.
pub const MAX_SLICES_FOR_WARNINGS: usize = 600;

// ---- Rounds ----

/// Each round's spacing, as a share of the one before. Less reaches narrow gaps in fewer rounds, but each round costs
/// more.
pub const SPACING_PER_ROUND: f64 = 0.65;
/// The rounds end before the lattice would have more cells than this. It bounds memory.
pub const MAX_LATTICE_CELLS: f64 = 1_500_000.0;
/// How far the first round keeps from cones, as a share of the spacing or of the shortest take-down reach, whichever
/// is less. More gives plans with room to spare, but closes narrow gaps.
pub const FIRST_SLACK: f64 = 0.03;
/// Each round's slack, as a share of the one before, so that later rounds pass through narrower gaps.
pub const SLACK_PER_ROUND: f64 = 0.1;
/// From this round on, counted from 0, a round ends early if its first tactic runs out of things to try. More gives
/// more lattices a chance at a narrow place, but delays the finer ones.
pub const ROUNDS_WITH_EVERY_TACTIC: i32 = 2;
/// The slack of a tactic's landmarks and safe intervals, as a share of the round's. More closes the briefest gaps.
pub const HAIRLINE_SLACK: f64 = 0.01;
/// The most slack in a search for the fastest plan, in spacings. More would lengthen the plan noticeably.
pub const TIGHT_SLACK: f64 = 1e-3;
/// The heuristic weight of the first round's weighted A\*. More finds a plan sooner, but a slower plan.
pub const FIRST_HEURISTIC_WEIGHT: f64 = 4.0;
/// Each round multiplies the weight's excess over 1, and the negligible gain, by this. Less makes later rounds
/// thorough sooner.
pub const DECAY_PER_ROUND: f64 = 0.5;
/// The first round searches a state again only for an arrival that is earlier by this many spacings. More saves
/// repeated work, but can miss a tight timing. Without it, levels take 1.18 times the work.
pub const FIRST_NEGLIGIBLE_GAIN: f64 = 0.5;
/// The stall after which the first round's heuristic weight starts to grow. Less prefers waiting to detours sooner.
pub const FIRST_STALL_BEFORE_REWEIGHTING: u64 = 20_000;
/// The stall after which a search of the first round gives up. More solves more levels on the first roadmap, but
/// delays the finer ones.
pub const FIRST_STALL_LIMIT: u64 = 400_000;
/// Each round multiplies both of those stalls by this, since its roadmap has more nodes.
pub const STALL_GROWTH_PER_ROUND: u64 = 3;
/// The first round's `SearchSettings::merge_distance`, in natural spacings. More tells more sets of take-downs apart,
/// which multiplies the states. Merging is for a level with dozens of guards who can be taken down.
pub const FIRST_MERGE_DISTANCE: f64 = 5.0;
/// Each round multiplies the merge distance by this, so that a plan which merging loses is found later.
pub const MERGE_DISTANCE_GROWTH_PER_ROUND: f64 = 3.0;
/// The first round's `SearchSettings::max_retries`. More hits briefer chances, for more work at each lure and
/// eventful walk. Without retries of actions, one level is undecided.
pub const FIRST_RETRIES: u8 = 6;
/// The retries double in each round, up to this many times.
pub const MAX_RETRY_DOUBLINGS: i32 = 4;
/// Searches for fewer take-downs take any-angle shortcuts from this round on, counted from 0. The tactics always do.
/// Shortcuts make tight timings, but each costs a test against the walls.
pub const FIRST_ANY_ANGLE_ROUND: i32 = 2;

// ---- The direct route ----

/// The direct route is skipped in a level with more obstacle edges than this, where it seldom works. Without the
/// direct route, levels take 1.36 times the work.
pub const DIRECT_MAX_OBSTACLE_EDGES: usize = 400;
/// The straight lines tested in one search for a short path. More finds longer routes, but delays every level that
/// has no direct route.
pub const DIRECT_MAX_LINES: usize = 64;
/// The heuristic weight of that search. More tests fewer lines, and gives a longer path.
pub const DIRECT_HEURISTIC_WEIGHT: f64 = 1.2;
/// The sides of the polygon that stands for a guard's range. More gives a shorter detour, with more corners to try.
/// Without the detour, levels take 1.27 times the work.
pub const DIRECT_RANGE_SIDES: u32 = 12;
/// The waits to try at the start, as shares of the time that the route takes. Each costs a visibility test of the
/// route. Without the waits, levels take 1.04 times the work, and up to 3 times.
pub const DIRECT_WAITS: [f64; 6] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5];

// ---- Roadmaps ----

/// The natural spacing gives at least this many cells across a square level. More finds narrower routes in the first
/// round, but slows every search.
pub const MIN_CELLS_ACROSS: f64 = 22.0;
/// The natural spacing gives at least this many cells along the median cone, for the same trade.
pub const CELLS_PER_RANGE: f64 = 6.0;
/// The natural spacing gives at most about this many cells, whatever detail the level has. It bounds the cost of the
/// first round.
pub const MAX_NATURAL_CELLS: f64 = 250_000.0;
/// The cells from the middle of a corridor to its side. More lets a faster plan stray farther from the best one, for
/// more nodes.
pub const CORRIDOR_HALF_WIDTH: f64 = 4.0;
/// The most cells in a corridor. It bounds memory.
pub const MAX_CORRIDOR_CELLS: usize = 1_000_000;
/// The most landmarks in one cell of a dense roadmap. More keeps finer detail, but the edges grow with the square of
/// the count.
pub const MAX_LANDMARKS_PER_CELL: usize = 24;
/// No roadmap is built with more landmarks than this. It bounds memory.
pub const MAX_LANDMARKS: usize = 3_000_000;
/// The most landmarks on one arc. It bounds the cost of a huge cone or radius.
pub const MAX_POINTS_ON_ARC: f64 = 4_096.0;
/// The fewest landmarks on a circle in a dense roadmap. More gives more sides from which to approach an exit or a
/// guard.
pub const DENSE_MIN_ARC_SIDES: f64 = 8.0;
/// The fewest landmarks on a circle in a sparse roadmap, where each node costs more.
pub const SPARSE_MIN_ARC_SIDES: f64 = 3.0;
/// Landmarks for a take-down lie at this share of the reach from the guard, or within the slack of the full reach if
/// that is farther. More leaves less room for error. Without these landmarks, one level is undecided and plans are 7%
/// longer.
pub const TAKEDOWN_STANDOFF: f64 = 0.98;
/// A player whose radius exceeds this many ε follows walls at exactly that radius. A smaller one adds the slack,
/// which closes the narrowest gaps but keeps rounding harmless.
pub const MIN_RADIUS_WITHOUT_SLACK: f64 = 100.0;
/// The landmarks for each stride of the arc round a corner. Fewer may leave neighbours too far apart to be joined.
pub const CORNER_POINTS_PER_STRIDE: f64 = 1.5;
/// The landmarks for each stride of a fixed cone's rim, for the same trade.
pub const RIM_POINTS_PER_STRIDE: f64 = 1.2;
/// The landmarks for each stride of a straight outline, for the same trade.
pub const LINE_POINTS_PER_STRIDE: f64 = 1.05;
/// An inner corner gets no landmark if it turns by more than this share of a half turn, because the point would lie
/// far from the corner.
pub const MAX_INNER_TURN: f64 = 0.9;
/// A player whose radius exceeds this many strides also gets landmarks beside both ends of each wall. They cost
/// nodes, and let a wide player follow the wall closely.
pub const WALL_END_RADIUS: f64 = 0.125;
/// The landmarks of a door lie at most this many strides beyond its clearance, so that the two sides can be joined.
pub const DOOR_STANDOFF: f64 = 0.5;
/// The most obstacle edges that one corner is compared with to find narrow gaps. It bounds the cost of a cluttered
/// spot.
pub const MAX_WALLS_PER_GAP: usize = 64;
/// Where the landmarks of a narrow gap lie along the path through it, in strides or gap widths from its middle.
pub const GAP_POINTS: [f64; 3] = [0.0, 0.5, -0.5];

// ---- The sparse roadmap ----

/// The distance between nodes on open floor, in spacings. Less gives more places to wait, but many more edges.
/// Without the sparse roadmap, levels take 2.7 times the work.
pub const SPARSE_STRIDE: f64 = 4.0;
/// The longest edge, in spacings. More gives straighter plans, but more edges at each node.
pub const SPARSE_MAX_EDGE_LENGTH: f64 = 6.0;
/// The distance between the nodes of a patch, in spacings. Less finds narrower routes, for more nodes. Without
/// patches, levels take 1.49 times the work.
pub const PATCH_STRIDE: f64 = 1.5;
/// The radius of a patch, in spacings. More covers a longer bottleneck, for more nodes.
pub const PATCH_RADIUS: f64 = 7.0;
/// A level with more obstacle edges than this gets no sparse roadmap, which would be no cheaper than a dense one.
pub const SPARSE_MAX_OBSTACLE_EDGES: usize = 20_000;
/// A tile with this many nodes and obstacle edges around it gets no edges. The cost of one node's edges grows with
/// the product of the two.
pub const MAX_NEIGHBOURHOOD_SIZE: usize = 1_500;
/// With up to this many nodes, the whole level is one tile. That saves preparing several tiles, but tests every node
/// against every other.
pub const MAX_NODES_IN_ONE_TILE: usize = 100;

// ---- Safe intervals ----

/// After this many sightings with no gap between them, a node counts as seen for ever. More finds rarer gaps between
/// guards with unrelated laps, but costs more at each node that has no gap.
pub const MAX_SIGHTINGS_IN_A_ROW: usize = 300;
/// A guard whose facing drifts is followed up to the next multiple of this many laps, and is assumed to see the node
/// then. More gives longer safe intervals, for more work at each node.
pub const DRIFTING_LAPS_AHEAD: u64 = 64;

// ---- The heuristic ----

/// The widest angle, in radians, between two of the rays that stand for a sentry's view. More rays follow the view's
/// shape better, and cost more to test. The proof uses the same rays.
pub const MAX_ANGLE_BETWEEN_RAYS: f64 = 0.7;
/// The search heads for the nearest of this many subgoals from the front of the order. More saves walking back and
/// forth, but each distance field costs more to start. Without the limit, levels take 1.09 times the work.
pub const SUBGOALS_AT_ONCE: usize = 3;
/// Removing a barrier without a take-down costs at most as much as a detour of this many spacings. More walks round
/// doors and sentries rather than use keys and lures. Without the cap, plans are 2% to 12% longer.
pub const MAX_BARRIER_PENALTY: f32 = 10.0;
/// A walk in the view of a sentry who keeps watch counts as longer by this multiple of its length. More crosses his
/// view where it is narrowest, at the cost of longer detours.
pub const RISK_PENALTY: f32 = 3.0;
/// The number of directions in which a throw is tried, from the player and from each listener. Each may make a new
/// layer.
pub const THROW_DIRECTIONS: u32 = 8;
/// The distances at which a throw is tried, as shares of its longest clear flight. The first is also its distance from
/// a listener, as a share of the earshot. Each may make a new layer.
pub const THROW_DISTANCES: [f64; 2] = [0.95, 0.5];

// ---- SIPP ----

/// The most memory that one search and its roadmap may hold, in entries of 32 bytes. It is about 200 MB.
pub const MAX_SEARCH_ENTRIES: usize = 6_000_000;
/// The place where a search stuck includes the unreached nodes up to this many spacings farther from the goal than
/// its closest approach. More walls off a whole bottleneck at once, but may close a route beside it.
pub const STUCK_DEPTH: f64 = 8.0;
/// The path that is swept for a later opening leads up to this many spacings from the closest approach. More covers a
/// longer bottleneck, but sweeps fewer laps and may ask more of the guards than the player needs.
pub const BOTTLENECK_RADIUS: f64 = 12.0;
/// A sweep, and the search that follows it, may each do the stall limit's work divided by this. Less reaches later
/// openings, but slows every search that is stuck for another reason.
pub const SKIP_WORK_DIVISOR: u64 = 4;
/// A walk of the swept path that is seen is put off by this many spacings. Less finds briefer openings, for more work.
pub const SWEEP_DELAY: f64 = 0.2;
/// The player may wait on the way to an opening for the time to walk this many spacings. More gets him past more
/// patrols in time, but each safe interval before the opening is searched.
pub const RUN_UP: f64 = 30.0;
/// He also sets out earlier by this multiple of the time to walk to the bottleneck, for the same trade.
pub const APPROACH_TIME_FACTOR: f64 = 2.0;
/// The heuristic weight of a stalled search grows no further than this. More prefers still longer waits to any
/// detour. Without the growth, two levels are undecided and others take 1.57 times the work.
pub const MAX_HEURISTIC_WEIGHT: f64 = 100.0;
/// The weight is raised only by at least this factor, because each raise sorts the open list again.
pub const MIN_WEIGHT_INCREASE: f64 = 1.5;
/// A stall is over, and the weight falls back, once the search comes this many spacings closer. Less returns to
/// prompt plans sooner, but may stall again in the same bottleneck. Without the fall, one level is undecided.
pub const BREAKTHROUGH: f64 = 6.0;
/// How many times a walk that is seen is put off before it is given up. More finds gaps in busier places, but spends
/// more on edges that are never safe.
pub const MAX_WALK_TRIES: u8 = 12;
/// The spot whose watch decides a walk's delay is taken this share of the way into the sighting. At 0 it would lie on
/// the cone's outline, and tell nothing.
pub const SIGHTING_PROBE: f64 = 0.1;
/// The most sightings of that spot that one delay looks at. More skips a long watch in fewer tries, each of which
/// costs more.
pub const MAX_SIGHTINGS_PER_DELAY: u32 = 8;
/// An eventful walk is retried no sooner than this share of the time that the meters need to drain. Less tries fuller
/// meters, which reach the far side sooner.
pub const RETRY_AFTER_DRAINING: f64 = 0.5;
/// States in which the player is in view are compared if their times fall in one bucket of this many spacings. More
/// gives fewer states, but can lose a good timing.
pub const EXPOSURE_TIME_BUCKET: f64 = 2.0;
/// Such a state is kept only if its load on the meters is at most this share of the least so far. More keeps more
/// near-duplicates.
pub const EXPOSURE_IMPROVEMENT: f64 = 0.98;
/// A safe interval is entered again, however late, if the meters then need at most this share of the time to drain.
/// More finds tighter crossings, but searches all that lies beyond more often.
pub const DRAIN_IMPROVEMENT: f64 = 0.7;
/// A full meter adds this many spacings to the heuristic of an eventful walk. More tries the least exposed walks
/// first, but is slower to commit to a crossing.
pub const LOAD_PENALTY: f64 = 7.0;
/// A player who waits to be noticed stands for the longest notice time and this many spacings more, so that a guard
/// who has no meter notices him too.
pub const EXTRA_STANDING: f64 = 0.5;
/// The least time, in spacings, between two tries of a lure or an eventful walk. Less hits briefer chances, but the
/// retries then cover less time.
pub const MIN_RETRY_DELAY: f64 = 3.0;
/// A body that will be found is dropped only once in a square this many spacings wide, unless it then lies unseen for
/// longer. More gives fewer layers, but can miss the best place. Without the squares, one level takes 2.06 times the
/// work.
pub const DROP_CELL_SIZE: f64 = 3.0;
/// How much longer it must then lie unseen, in spacings, beyond the negligible gain.
pub const MIN_DROP_GAIN: f64 = 1.0;
/// A noise is made only once, at about one time, in a square this many spacings wide. More gives fewer layers, but
/// can miss the best place. Without the squares, one level is undecided.
pub const NOISE_CELL_SIZE: f64 = 4.0;
/// That square is no wider than this share of the noise's earshot, so that a quiet noise is tried in several places.
pub const NOISE_CELL_EARSHOTS: f64 = 0.7;
/// The penalty for choosing among the throws from a state, as a share of the take-down penalty. More throws only
/// where the search is stuck, but is slower to throw at all.
pub const AIMING_PENALTY: f64 = 0.25;
/// The penalty for dropping a body that will be found, as a share of the take-down penalty. More carries bodies
/// farther to hide them. Without it, eight levels had four more take-downs in all.
pub const EXPOSED_BODY_PENALTY: f64 = 0.5;
/// The penalty for a lure that the search is not heading for, as a share of the take-down penalty. A throw pays up to
/// as much again for landing near the guard. Less lets lures crowd out simple routes. Without the first part, levels
/// take 1.2 times the work, and without the second 1.09 times.
pub const UNPLANNED_LURE_PENALTY: f64 = 0.5;
/// The penalty for using an item, door or switch that is not a subgoal, as a share of the take-down penalty. Less
/// lets each such device double the layers. It is for a level with many items and switches that the plan does not
/// need.
pub const UNPLANNED_USE_PENALTY: f64 = 0.2;
/// The moments at which to try a take-down, as shares of the time for which a leg keeps the guard in reach. More
/// finds briefer chances, such as while he turns his back.
pub const TAKEDOWN_MOMENTS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 0.99];
/// Layers are merged if their bodies are found by the same guards within one bucket of this many spacings. More gives
/// fewer states, but may keep the layer with the earlier deadline.
pub const DEADLINE_TIME_BUCKET: f64 = 20.0;

// ---- Lanes ----

/// Every lane counts as having stalled for this much work already. More gives each new lane a longer first try, and
/// so tries fewer.
pub const LANE_TRIAL_WORK: u64 = 2_000;
/// A lane that achieves a subgoal gets this many grades more than the lane before, where two grades double its work.
/// More commits sooner to what has been achieved.
pub const PLANNED_LANE_GRADES: i32 = 3;
/// A lane that begins with a penalised action gets this many grades fewer. More keeps closer to the subgoals.
pub const UNPLANNED_LANE_GRADES: i32 = 3;
/// A lane that comes this many spacings closer than the leading one takes over its share. Less also rewards lanes
/// that only creep up to the same obstacle.
pub const LANE_LEAD: f64 = 4.0;
/// `SearchSettings::penalty_weight` in a search with lanes, whose shares already put penalised actions off. More
/// walks farther before it tries one.
pub const LANE_PENALTY_WEIGHT: f64 = 0.25;

// ---- Presets ----

/// A take-down that is not a subgoal costs as much as a detour of this many natural spacings. More gives plans with
/// fewer take-downs, but delays a take-down that turns out to be needed.
pub const TAKEDOWN_PENALTY: f64 = 50.0;
/// The least delay before a walk that was seen is tried again, in spacings. Less finds briefer gaps, but needs more
/// tries to pass a long sighting.
pub const MIN_DELAY: f64 = 0.05;
/// The least delay on the sparse roadmap, whose edges are longer.
pub const SPARSE_MIN_DELAY: f64 = 0.3;
/// The stall after which the heuristic weight starts to grow on the sparse roadmap.
pub const SPARSE_STALL_BEFORE_REWEIGHTING: u64 = 3_000;
/// The stall after which the sparse roadmap gets a patch of closer nodes. Less adds nodes where waiting would have
/// done.
pub const SPARSE_STALL_BEFORE_PATCHING: u64 = 12_000;
/// The stall after which the sparse roadmap is given up. More delays every level that needs a dense one.
pub const SPARSE_STALL_LIMIT: u64 = 40_000;
/// The stall after which the first search on a dense roadmap gives up. More gives more plans that keep clear of the
/// cones, but delays the tactics.
pub const QUICK_STALL_LIMIT: u64 = 150_000;
/// The heuristic weight of `in_strict_order`, which never grows. More prefers waiting to detours.
pub const STEADY_HEURISTIC_WEIGHT: f64 = 6.0;
/// `SearchSettings::max_skips` of the presets that skip ahead. More gives more tries at an opening that patrols make
/// hard to reach in time.
pub const MAX_SKIPS: u8 = 4;
/// The safe intervals that `prefer_exploring` may enter at one node in the first round. It doubles in each round.
/// More finds later chances nearby, but explores more slowly. Without the quota, levels take 1.33 times the work, and
/// without the preset one level is undecided.
pub const FIRST_INTERVAL_QUOTA: u32 = 3;
/// The work limit of `opportunistic_takedowns`. It is all spent whenever the best plan already has the fewest
/// take-downs. The preset is for a level in which one guard's view lies across the route more than once.
pub const OPPORTUNISTIC_WORK_LIMIT: u64 = 1_500_000;
/// `straight_to_goal` divides the round's excess of heuristic weight by this. More meets tighter time limits, more
/// slowly. Without this preset, one level is undecided.
pub const UNGUIDED_WEIGHT_DIVISOR: f64 = 3.0;
/// `straight_to_goal` divides the round's negligible gain by this, for the same trade.
pub const UNGUIDED_GAIN_DIVISOR: f64 = 5.0;
/// The penalty for a take-down in a search for the fastest plan, in natural spacings. It only breaks ties.
pub const FASTEST_TAKEDOWN_PENALTY: f64 = 1e-3;
/// The negligible gain in a search for the fastest plan, in spacings. Less gives a slightly faster plan, for more
/// repeated work.
pub const FASTEST_NEGLIGIBLE_GAIN: f64 = 0.02;
/// With up to this many guards, a search for the fastest plan never merges different sets of take-downs. Each further
/// guard could double its states. Without this rule, levels take 1.2 times the work.
pub const FASTEST_MAX_GUARDS_UNMERGED: usize = 6;
/// The work limit of one search for the fastest plan. More lets a large level reach a finer roadmap. Without these
/// searches, plans are up to 6% longer.
pub const FASTEST_WORK_LIMIT: u64 = 24_000_000;
/// The negligible gain of `faster_via_subgoals`, in spacings. It is coarser, since that search only has to improve on
/// a plan.
pub const FASTER_NEGLIGIBLE_GAIN: f64 = 0.1;
/// The work limit of `faster_via_subgoals`, which runs several times.
pub const FASTER_WORK_LIMIT: u64 = FASTEST_WORK_LIMIT / 4;

// ---- The portfolio ----

/// How many times the first round treats the place where a search stuck as a wall, and searches again. Each round
/// adds as many again. More tries more routes before the next, finer round. Detours are for a level whose short route
/// is never safe and whose long one is far away.
pub const FIRST_DETOURS: i32 = 2;
/// The penalty for a take-down when the fewest are wanted, in spacings. It must outweigh any detour, yet leave single
/// precision enough digits for the distances.
pub const PROHIBITIVE_PENALTY: f32 = 20_000.0;
/// The rounds, beyond the one that first found a plan, that look for a faster plan. More finds shortcuts through
/// narrower gaps.
pub const EXTRA_ROUNDS_FOR_FASTEST: usize = 5;
/// The rounds, beyond the one that first found a plan, that look for fewer take-downs. All of them run whenever the
/// best plan cannot be proved optimal.
pub const EXTRA_ROUNDS_FOR_FEWEST: usize = 2;
/// The heuristic weights of the successive `faster_via_subgoals` searches. Each lower weight costs more and may give
/// a faster plan. Without these searches, the fastest plan takes 1.09 times the work.
pub const FASTER_HEURISTIC_WEIGHTS: [f64; 4] = [3.0, 2.0, 1.5, 1.2];
/// A corridor's spacing, as a share of its round's. Less brings the plan closer to the corners and cones that it
/// passes, for more nodes. Without the corridor, plans are up to 1% longer.
pub const CORRIDOR_SPACING: f64 = 0.4;
/// A plan with more steps than this is published before it is smoothed, in case the budget runs out. That costs one
/// more verification.
pub const LONG_PLAN_STEPS: usize = 200;

// ---- Smoothing ----

/// How far smoothed runs keep from cones, as a share of the search's slack. Less lets more corners be cut, but the
/// plan passes closer to cones.
pub const SMOOTHING_SLACK: f64 = 0.25;
/// The most passes over a plan. Each may remove a few more steps, and costs several verifications.
pub const MAX_SMOOTHING_PASSES: usize = 6;
/// The cosine of about 3°. A smaller turn looks like a slip, so quick smoothing spends another pass on it.
pub const SLIGHT_BEND_COSINE: f64 = 0.9985;
/// Idle time is ignored if it is less than the time to walk this many ε. Less spends verifications on rounding
/// errors.
pub const NEGLIGIBLE_IDLING: f64 = 100.0;
/// A straight run stops growing after this many steps in a row that it cannot reach. More finds shortcuts past longer
/// detours, for more visibility tests.
pub const MAX_SHORTCUT_MISSES: usize = 6;
/// The shares of a run after which to try turning into the next run. Each costs a test, and may remove an overshoot.
pub const EARLY_TURNS: [f64; 4] = [0.25, 0.5, 0.75, 0.9];
/// The bisection steps that find how much of a wait is needed. Each halves the excess, and costs a verification.
pub const WAIT_HALVINGS: usize = 4;
/// A wait that is shorter than this share of the walk beside it is replaced by walking more slowly. More gives fewer
/// stops, but visibly slow walks. Without it, 44 plans have 108 more steps in all.
pub const BRIEF_WAIT: f64 = 0.25;

// ---- Random trees ----

/// How far a random tree's walks keep from cones, in ε. It only has to absorb rounding, and more would close narrow
/// gaps.
pub const RRT_SLACK: f64 = 100.0;
/// With no time limit, the horizon allows for the guards' first laps and this many walks along the diagonal. More
/// allows longer plans, but spreads the samples more thinly.
pub const RRT_HORIZON_CROSSINGS: f64 = 10.0;
/// A focused sample lies within this distance of its guard or of the goal, in diagonals.
pub const RRT_FOCUS_RADIUS: f64 = 0.08;
/// The draws that may fall on obstacles before a sample is given up. It matters only in a level that is nearly all
/// wall.
pub const RRT_MAX_DRAWS_PER_SAMPLE: usize = 200;
/// How far outside a cone's side a corrected sample lies, in radians. More is safer from a guard who turns, but is a
/// larger detour.
pub const RRT_CORRECTION_ANGLE: f64 = 0.1;
/// A sighting that begins within this angle of a cone's side, in radians, counts as entering through that side.
pub const RRT_SIDE_TOLERANCE: f64 = 0.01;
/// A corrected sample lies between this share of the take-down reach and all of it from the guard.
pub const RRT_CORRECTION_MIN_DISTANCE: f64 = 0.5;
/// The candidates that are drawn to find a blind spot or a hiding zone that can be walked to. More succeeds more
/// often among walls, but slows each node.
pub const RRT_REACHABLE_CANDIDATES: usize = 8;
/// The probability of heading for a distraction from each new node. More sets distractions off sooner, but fills the
/// tree with lured guards.
pub const RRT_DISTRACTION_BIAS: f64 = 0.1;
/// A leaf of the k-d tree is split when it has this many points. More gives a shallower tree, but longer scans.
pub const KD_TREE_BUCKET: usize = 16;
/// A leaf this deep is not split, which bounds the recursion of a query.
pub const KD_TREE_MAX_DEPTH: usize = 200;
/// The default radius of a learned spot, in diagonals. More learns faster, but less precisely.
pub const RRT_HIDING_RADIUS: f64 = 0.02;
/// The places tested to find the floor that no guard ever sees. More finds smaller zones, but delays the first tree.
pub const RRT_SURVEYED_PLACES: usize = 1_500;
/// The most safe spots, and the most exposed spots, that are remembered. Only a tiny hiding radius reaches it.
pub const RRT_MAX_LEARNED_SPOTS: usize = 4_000;
/// The draws within a hiding spot's box before the spot is given up. More suits thin, slanted spots.
pub const RRT_MAX_DRAWS_PER_SPOT: usize = 8;

// ---- Undecided levels ----

/// The work between two reports of a search's farthest state. Less keeps the report fresher, but each costs a walk
/// along the whole route.
pub const WORK_PER_ADVANCE: u64 = 10 * WORK_PER_SLICE;
/// The distance between the places on the way ahead whose watchers are looked up, in natural spacings.
pub const PASSAGE_STEP: f64 = 0.25;
/// The most such places that count as the blocked passage. More also names guards who watch only what lies beyond it.
pub const PASSAGE_PLACES: usize = 12;
/// The slices that a solve takes with no plan before any go to proving bounds. They take about a third of a second.
pub const SLICES_BEFORE_BOUNDS: usize = 1_500;
/// From then on, one slice goes to the bounds for this many of the solve. Fewer gives bounds sooner, but delays the
/// verdict.
pub const SLICES_PER_BOUND_SLICE: usize = 9;
/// The most slices that the bounds get once the searches and the proof have all given up.
pub const BOUND_SLICES_AFTER_THE_END: usize = 1_000;
/// The most slices for the proof of one bound, in each turn. The last also limits the memory that a proof can take.
pub const BOUND_PROOF_SLICES: [usize; 3] = [150, 750, 4_000];
/// The least and the greatest margin that a bound is tried for, in times to run along the level's diagonal.
pub const BOUND_MARGINS: [f64; 2] = [2e-4, 0.2];
/// The least and the greatest time limit that a bound is tried for, in the same unit.
pub const BOUND_TIME_LIMITS: [f64; 2] = [0.25, 200.0];
