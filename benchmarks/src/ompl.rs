//! Runs OMPL's ST-RRT* through the harness library that `ompl/strrt.cpp` builds. The harness calls back here
//! for ghostrun's exact collision and visibility tests.
//!
//! The planner is from Grothe, Hartmann, Orthey and Toussaint (2022), "ST-RRT*: Asymptotically-Optimal
//! Bidirectional Motion Planning through Space-Time".

use std::ffi::{c_uint, c_void};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ghostrun::{Level, LevelDef, Plan, PlanStep, verify};
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::visibility::{Track, VisibilityQuery};

/// A point in space and time: x, y and t.
type SpaceTimePoint = [f64; 3];

/// Mirrors `Problem` in `ompl/strrt.cpp`.
#[repr(C)]
struct Problem {
    floor: [f64; 4],
    start: [f64; 2],
    goal: [f64; 2],
    speed: f64,
    time_bound: f64,
    range: f64,
    seconds: f64,
    rewires: bool,
    context: *mut c_void,
    is_clear: unsafe extern "C" fn(*mut c_void, &SpaceTimePoint, &SpaceTimePoint) -> bool,
    on_plan: unsafe extern "C" fn(*mut c_void, *const SpaceTimePoint, usize) -> bool,
}

/// The settings of ST-RRT* that the benchmark tunes.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The latest arrival time that the planner considers, in seconds. Infinity means no bound.
    pub time_bound: f64,
    /// The maximum step length, as a multiple of OMPL's default.
    pub range: f64,
    /// Whether the planner rewires its trees, as RRT* does.
    pub rewires: bool,
}

/// The result of one run. Only plans that pass `verify` count.
pub struct Run {
    /// The time until the first valid plan, or until the run gave up.
    pub elapsed: Duration,
    /// The duration of the shortest valid plan in seconds, or `None` if there was none.
    pub best_finish: Option<f64>,
}

/// The state that the two callbacks share.
struct CallbackState<'w> {
    level: &'w Level,
    visibility: VisibilityQuery<'w>,
    stops_at_first: bool,
    first_plan_at: Option<Instant>,
    best_finish: Option<f64>,
}

pub struct Ompl {
    solve: unsafe extern "C" fn(&Problem),
    _library: libloading::Library,
}

impl Ompl {
    pub fn load(path: &Path, seed: u32) -> Result<Self> {
        // SAFETY: the library is our own harness, and these are the signatures that it declares.
        unsafe {
            let library = libloading::Library::new(path).context("cannot load the OMPL harness")?;
            library.get::<unsafe extern "C" fn(c_uint)>(b"strrt_start")?(seed);
            Ok(Self { solve: *library.get(b"strrt_solve")?, _library: library })
        }
    }

    /// Plans for up to `limit`. With `stops_at_first`, the run ends at the first valid plan.
    pub fn run(
        &self,
        def: &LevelDef,
        settings: Settings,
        limit: Duration,
        stops_at_first: bool,
    ) -> Result<Run> {
        let def = def.clone();
        let started = Instant::now();
        let level = Level::new(def)?;
        let world = World::of(&level);
        let floor = World::of(&level).terrain().walkable_bounds();
        let mut visibility = VisibilityQuery::exact(world);
        visibility.work_limit = u64::MAX;
        let mut state = CallbackState {
            level: &level,
            visibility,
            stops_at_first,
            first_plan_at: None,
            best_finish: None,
        };
        let problem = Problem {
            floor: [floor.min.x, floor.min.y, floor.max.x, floor.max.y],
            start: world.start().to_array(),
            goal: world.goal().at.to_array(),
            speed: world.player().speed,
            time_bound: settings.time_bound,
            range: settings.range,
            seconds: limit.as_secs_f64(),
            rewires: settings.rewires,
            context: (&raw mut state).cast(),
            is_clear,
            on_plan,
        };
        // SAFETY: `problem` and the state that it points to outlive the call, and nothing else uses them.
        unsafe { (self.solve)(&problem) };
        let ended = state.first_plan_at.unwrap_or_else(Instant::now);
        Ok(Run { elapsed: ended - started, best_finish: state.best_finish })
    }
}

/// The harness's motion test: whether the player can move straight between two points, unblocked and unseen.
unsafe extern "C" fn is_clear(context: *mut c_void, from: &SpaceTimePoint, to: &SpaceTimePoint) -> bool {
    // SAFETY: the harness passes back the pointer that `run` gave it.
    let state = unsafe { &mut *context.cast::<CallbackState<'_>>() };
    let world = World::of(state.level);
    let path = Segment::new(Vec2::new(from[0], from[1]), Vec2::new(to[0], to[1]));
    let is_in_an_obstacle =
        || world.terrain().walls().contains(path.to, 0.0) || world.terrain().fences().contains(path.to, 0.0);
    let is_blocked = path.is_point() && is_in_an_obstacle()
        || world.terrain().solid().is_met_by(path, world.terrain().clearance());
    !is_blocked
        && state.visibility.any_to_see(Track { path, time: Span::new(from[2], to[2]) }, |_| true) == Ok(None)
}

/// Records a plan from the harness if it is valid. Returns whether the planner should stop.
unsafe extern "C" fn on_plan(context: *mut c_void, points: *const SpaceTimePoint, count: usize) -> bool {
    // SAFETY: as in `is_clear`, and the harness passes a live array with its length.
    let (state, points) =
        unsafe { (&mut *context.cast::<CallbackState<'_>>(), std::slice::from_raw_parts(points, count)) };
    let plan = Plan::new(points.iter().map(|&[x, y, t]| PlanStep::new(t, [x, y])).collect());
    if verify(state.level, &plan).is_err() {
        return false;
    }
    state.first_plan_at.get_or_insert_with(Instant::now);
    state.best_finish = Some(plan.duration().min(state.best_finish.unwrap_or(f64::INFINITY)));
    state.stops_at_first
}
