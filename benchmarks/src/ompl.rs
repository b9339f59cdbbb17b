//! Runs OMPL's ST-RRT*, from the library that `ompl/strrt.cpp` builds, with ghostrun's exact collision test.

use std::ffi::{c_uint, c_void};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ghostrun::{Level, LevelDef, Plan, PlanStep, verify};
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::visibility::{Track, VisibilityQuery};

/// x, y and time.
type Event = [f64; 3];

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
    is_clear: unsafe extern "C" fn(*mut c_void, &Event, &Event) -> bool,
    on_plan: unsafe extern "C" fn(*mut c_void, *const Event, usize) -> bool,
}

#[derive(Clone, Copy)]
pub struct Settings {
    /// Infinite for none.
    pub time_bound: f64,
    /// A multiple of the default range.
    pub range: f64,
    pub rewires: bool,
}

/// One run. Its plans have all passed `verify`.
pub struct Run {
    /// Until the first valid plan, or until the time ran out.
    pub elapsed: Duration,
    pub best_finish: Option<f64>,
}

struct Judge<'w> {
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
        let (world, floor) = (World::of(&level), World::of(&level).terrain().walkable_bounds());
        let mut visibility = VisibilityQuery::exact(world);
        visibility.work_limit = u64::MAX;
        let mut judge =
            Judge { level: &level, visibility, stops_at_first, first_plan_at: None, best_finish: None };
        let problem = Problem {
            floor: [floor.min.x, floor.min.y, floor.max.x, floor.max.y],
            start: world.start().to_array(),
            goal: world.goal().at.to_array(),
            speed: world.player().speed,
            time_bound: settings.time_bound,
            range: settings.range,
            seconds: limit.as_secs_f64(),
            rewires: settings.rewires,
            context: (&raw mut judge).cast(),
            is_clear,
            on_plan,
        };
        // SAFETY: `problem` and the judge that it points to outlive the call, and nothing else uses them.
        unsafe { (self.solve)(&problem) };
        let ended = judge.first_plan_at.unwrap_or_else(Instant::now);
        Ok(Run { elapsed: ended - started, best_finish: judge.best_finish })
    }
}

unsafe extern "C" fn is_clear(context: *mut c_void, from: &Event, to: &Event) -> bool {
    // SAFETY: the harness passes back the pointer that `run` gave it.
    let judge = unsafe { &mut *context.cast::<Judge<'_>>() };
    let world = World::of(&judge.level);
    let path = Segment::new(Vec2::new(from[0], from[1]), Vec2::new(to[0], to[1]));
    let is_in_an_obstacle =
        || world.terrain().walls().contains(path.to, 0.0) || world.terrain().fences().contains(path.to, 0.0);
    let is_blocked = path.is_point() && is_in_an_obstacle()
        || world.terrain().solid().is_met_by(path, world.terrain().clearance());
    !is_blocked
        && judge.visibility.any_to_see(Track { path, time: Span::new(from[2], to[2]) }, |_| true) == Ok(None)
}

unsafe extern "C" fn on_plan(context: *mut c_void, events: *const Event, count: usize) -> bool {
    // SAFETY: as in `is_clear`, and the harness passes a live array with its length.
    let (judge, events) =
        unsafe { (&mut *context.cast::<Judge<'_>>(), std::slice::from_raw_parts(events, count)) };
    let plan = Plan::new(events.iter().map(|&[x, y, t]| PlanStep::new(t, [x, y])).collect());
    if verify(judge.level, &plan).is_err() {
        return false;
    }
    judge.first_plan_at.get_or_insert_with(Instant::now);
    judge.best_finish = Some(plan.duration().min(judge.best_finish.unwrap_or(f64::INFINITY)));
    judge.stops_at_first
}
