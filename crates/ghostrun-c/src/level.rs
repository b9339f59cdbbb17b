//! Levels: reading, generating and analysing them, and verifying plans against them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ghostrun::plan::{Verification, VerifyOptions};
use ghostrun::{
    AnalysisOptions, Challenge, Dungeon, Generated, Level, Performance, Plan, add_guards, analyze, generate,
    next_difficulty,
};

use crate::boundary::status_of;
use crate::handles::{Object, find, free, lock, register, write_handle};
use crate::memory::{require_out, write_out};
use crate::options::{read_options, read_options_with};
use crate::status::{Failure, Fallible, GhostrunStatus};
use crate::text::{allocate_text, read_text, write_text};

/// A level, which never changes. Searches, meshes and other objects made from a level keep working after it is freed.
pub struct GhostrunLevel(Level);

impl Object for GhostrunLevel {
    const NAME: &'static str = "level";
}

/// Returns the level of a handle. The clone is cheap, and releases the handle's lock, so that one thread can analyse
/// a level while another uses it.
pub fn level_of(level: *const GhostrunLevel) -> Fallible<Level> {
    let object = find(level)?;
    let GhostrunLevel(level) = &*lock(&object)?;
    Ok(level.clone())
}

pub fn parse_level(json: &str) -> Fallible<Level> {
    Level::from_json(json).map_err(Failure::bad_level)
}

/// Makes a level from the text of a level file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_new(
    json: *const c_char,
    level: Option<&mut MaybeUninit<*mut GhostrunLevel>>,
) -> GhostrunStatus {
    status_of(|| write_handle(level, || parse_level(unsafe { read_text("json", json) }?).map(GhostrunLevel)))
}

/// Frees a level.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_level_free(level: *mut GhostrunLevel) -> GhostrunStatus {
    free(level)
}

/// Returns a level as the text of a level file.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_level_json(
    level: *const GhostrunLevel,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    status_of(|| write_text("json", json, || Ok(level_of(level)?.def().to_json())))
}

/// Returns how many guards and lasers a level has together.
/// Wherever a function takes a guard's index, the guards come first in the order of the file, and then the lasers.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_level_guard_count(
    level: *const GhostrunLevel,
    count: Option<&mut MaybeUninit<u32>>,
) -> GhostrunStatus {
    status_of(|| write_out("count", count, || Ok(sensor_ids(&level_of(level)?).len() as u32)))
}

/// Returns the id that the level file gives to the guard or laser with this index.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_level_guard_id(
    level: *const GhostrunLevel,
    guard: u32,
    id: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    status_of(|| {
        write_text("id", id, || {
            let level = level_of(level)?;
            let ids = sensor_ids(&level);
            Ok(ids[guard_index(guard, ids.len())?].into())
        })
    })
}

/// Returns the ids of a level's guards and then of its lasers, which is the order that C indexes them in.
fn sensor_ids(level: &Level) -> Vec<&str> {
    let guards = level.def().guards.iter().map(|guard| guard.id.as_str());
    let lasers = level.def().lasers.iter().map(|laser| laser.id.as_str());
    guards.chain(lasers).collect()
}

/// Converts an index from C, or fails unless it is below `count`, the number of guards and lasers.
pub fn guard_index(guard: u32, count: usize) -> Fallible<usize> {
    let index = guard as usize;
    if index >= count {
        let message = format!("there is no guard {guard}: the level has {count}, from 0");
        return Err(GhostrunStatus::OutOfRange.because(message));
    }
    Ok(index)
}

/// Verifies a plan exactly. `plan` is the text of a plan, or of a whole result that holds one.
/// `json` receives the text that `ghostrun verify --json` prints. An invalid plan is a result, and not a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_verify(
    level: *const GhostrunLevel,
    plan: *const c_char,
    options: *const c_char,
    is_valid: Option<&mut MaybeUninit<bool>>,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    status_of(|| {
        write_text("json", json, || {
            let is_valid = require_out("is_valid", is_valid)?.write(false);
            let options: VerifyOptions = unsafe { read_options("options", options) }?;
            let level = level_of(level)?.with_bodies(options.bodies).map_err(Failure::bad_level)?;
            let plan = Plan::from_json(unsafe { read_text("plan", plan) }?)
                .map_err(|error| Failure::bad_input("plan", &error))?;
            let verification = Verification::of(&level, &plan, &options).map_err(Failure::bad_level)?;
            *is_valid = verification.result.is_ok();
            Ok(verification.to_json())
        })
    })
}

/// Analyses what a level demands of a player and how hard it is.
/// `json` receives the text that `ghostrun analyze --json` prints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_analyze(
    level: *const GhostrunLevel,
    options: *const c_char,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    status_of(|| {
        write_text("json", json, || {
            let options: AnalysisOptions = unsafe { read_options("options", options) }?;
            let level = level_of(level)?.with_bodies(options.bodies).map_err(Failure::bad_level)?;
            Ok(analyze(&level, &options).to_json())
        })
    })
}

/// A level that has been generated and proved beatable. Free both `level` and `json`.
#[repr(C)]
pub struct GhostrunGenerated {
    pub level: *mut GhostrunLevel,
    /// The level's plan and routes, with the figures that `ghostrun generate --json` prints.
    pub json: *mut c_char,
    /// The level's difficulty from 0 to 1, or NaN if it was not measured.
    pub difficulty: f64,
    /// Whether the level meets the challenge. If not, it is the closest that was found, and `json` lists the misses.
    pub is_met: bool,
}

/// Generates a dungeon with guards. `dungeon` holds options for the layout, and `challenge` options for the guards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_generate(
    dungeon: *const c_char,
    challenge: *const c_char,
    generated: Option<&mut MaybeUninit<GhostrunGenerated>>,
) -> GhostrunStatus {
    write_generated(generated, || {
        let dungeon = unsafe { read_options_with("dungeon", dungeon, Dungeon::from_json) }?;
        let challenge: Challenge = unsafe { read_options("challenge", challenge) }?;
        Ok(generate(&dungeon, &challenge, challenge.requested_seed())?)
    })
}

/// Generates a copy of a level with more guards. `challenge` holds options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_add_guards(
    level: *const GhostrunLevel,
    challenge: *const c_char,
    generated: Option<&mut MaybeUninit<GhostrunGenerated>>,
) -> GhostrunStatus {
    write_generated(generated, || {
        let challenge: Challenge = unsafe { read_options("challenge", challenge) }?;
        Ok(add_guards(&level_of(level)?, &challenge, challenge.requested_seed())?)
    })
}

/// Runs a generator and writes its level to `out`. After a failure both pointers in `out` are null.
fn write_generated(
    out: Option<&mut MaybeUninit<GhostrunGenerated>>,
    make: impl FnOnce() -> Fallible<Generated>,
) -> GhostrunStatus {
    status_of(|| {
        let on_failure = GhostrunGenerated {
            level: std::ptr::null_mut(),
            json: std::ptr::null_mut(),
            difficulty: f64::NAN,
            is_met: false,
        };
        let out = require_out("generated", out)?.write(on_failure);
        let generated = make()?;
        let json = generated.to_json();
        *out = GhostrunGenerated {
            level: register(GhostrunLevel(generated.level))?,
            json: allocate_text(&json),
            difficulty: generated.difficulty.unwrap_or(f64::NAN),
            is_met: generated.misses.is_empty(),
        };
        Ok(())
    })
}

/// Returns the difficulty for a campaign's next level, from the last level's difficulty and how the player did.
/// `time_ratio` is the player's time divided by the plan's time, or 0 if that is not known.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_next_difficulty(
    difficulty: f64,
    gave_up: bool,
    deaths: u32,
    times_seen: u32,
    time_ratio: f64,
) -> f64 {
    let mut performance = Performance::default();
    performance.gave_up = gave_up;
    performance.deaths = deaths;
    performance.times_seen = times_seen;
    performance.time_ratio = time_ratio;
    next_difficulty(difficulty, &performance)
}
