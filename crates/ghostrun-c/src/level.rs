//! Reading, making, checking and analysing levels.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ghostrun::plan::{Verification, VerifyOptions};
use ghostrun::{
    AnalysisOptions, Challenge, Dungeon, Generated, Level, Performance, Plan, add_guards, analyze, generate,
    next_difficulty,
};

use crate::boundary::{Checked, Failure, GhostrunStatus, call};
use crate::handles::{Handle, find, free, issue, lock, register};
use crate::memory::{give, give_text, lend, slot, text};
use crate::options;

/// A level, which never changes. What is made from it goes on working after it is freed.
pub struct GhostrunLevel(Level);

impl Handle for GhostrunLevel {
    const NAME: &'static str = "level";
}

/// A copy is cheap, and lets one thread analyse a level while another uses it.
pub fn shared(level: *const GhostrunLevel) -> Checked<Level> {
    Ok(lock(&*find(level)?)?.0.clone())
}

pub fn parse(json: &str) -> Checked<Level> {
    Level::from_json(json).map_err(Failure::of_the_level)
}

/// Reads the text of a level file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_new(
    json: *const c_char,
    level: Option<&mut MaybeUninit<*mut GhostrunLevel>>,
) -> GhostrunStatus {
    call(|| issue(level, || parse(unsafe { text("json", json) }?).map(GhostrunLevel)))
}

/// This and the other `_free` functions allow null.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_level_free(level: *mut GhostrunLevel) -> GhostrunStatus {
    free(level)
}

/// The text of its file.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_level_json(
    level: *const GhostrunLevel,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    call(|| give_text("json", json, || Ok(shared(level)?.def().to_json())))
}

/// How many guards and lasers it has. An index counts the guards first, in the order of the file.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_level_guard_count(
    level: *const GhostrunLevel,
    count: Option<&mut MaybeUninit<u32>>,
) -> GhostrunStatus {
    call(|| {
        give("count", count, || {
            shared(level).map(|level| (level.def().guards.len() + level.def().lasers.len()) as u32)
        })
    })
}

/// The id that the file gives to the guard or laser with this index.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_level_guard_id(
    level: *const GhostrunLevel,
    guard: u32,
    id: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    call(|| {
        give_text("id", id, || {
            let level = shared(level)?;
            let (guards, lasers) = (&level.def().guards, &level.def().lasers);
            let index = guard_index(guard, guards.len() + lasers.len())?;
            Ok(guards.get(index).map_or_else(|| &lasers[index - guards.len()].id, |guard| &guard.id).clone())
        })
    })
}

pub fn guard_index(guard: u32, count: usize) -> Checked<usize> {
    let missing = || {
        GhostrunStatus::OutOfRange
            .because(format!("there is no guard {guard}: the level has {count}, from 0"))
    };
    Some(guard as usize).filter(|&it| it < count).ok_or_else(missing)
}

/// Checks a plan, or a whole result, exactly. `json` is as from `ghostrun verify --json`. An invalid plan is no failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_verify(
    level: *const GhostrunLevel,
    plan: *const c_char,
    options: *const c_char,
    is_valid: Option<&mut MaybeUninit<bool>>,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    call(|| {
        give_text("json", json, || {
            let is_valid = slot("is_valid", is_valid)?.write(false);
            let options: VerifyOptions = unsafe { options::read("options", options) }?;
            let level = shared(level)?.with_bodies(options.bodies).map_err(Failure::of_the_level)?;
            let plan = Plan::from_json(unsafe { text("plan", plan) }?)
                .map_err(|it| Failure::of_input("plan", &it))?;
            let verification = Verification::of(&level, &plan, &options).map_err(Failure::of_the_level)?;
            *is_valid = verification.result.is_ok();
            Ok(verification.to_json())
        })
    })
}

/// What it demands of a player and how hard it is, as from `ghostrun analyze --json`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_analyze(
    level: *const GhostrunLevel,
    options: *const c_char,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    call(|| {
        give_text("json", json, || {
            let options: AnalysisOptions = unsafe { options::read("options", options) }?;
            let level = shared(level)?.with_bodies(options.bodies).map_err(Failure::of_the_level)?;
            Ok(analyze(&level, &options).to_json())
        })
    })
}

/// A level that has been made and proved beatable. Free `level` and `json`.
#[repr(C)]
pub struct GhostrunGenerated {
    pub level: *mut GhostrunLevel,
    /// Its plan, routes and figures, as from `ghostrun generate --json`.
    pub json: *mut c_char,
    /// From 0 to 1, or NaN if it was not measured.
    pub difficulty: f64,
    /// If not, it is the nearest to the challenge that was found, and `json` has the misses.
    pub is_met: bool,
}

/// Makes a guarded dungeon. `dungeon` and `challenge` are options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_generate(
    dungeon: *const c_char,
    challenge: *const c_char,
    generated: Option<&mut MaybeUninit<GhostrunGenerated>>,
) -> GhostrunStatus {
    deliver(generated, || {
        let dungeon = unsafe { options::read_with("dungeon", dungeon, Dungeon::from_json) }?;
        let challenge: Challenge = unsafe { options::read("challenge", challenge) }?;
        Ok(generate(&dungeon, &challenge, challenge.requested_seed())?)
    })
}

/// Makes a copy of a level with more guards. `challenge` is options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_level_add_guards(
    level: *const GhostrunLevel,
    challenge: *const c_char,
    generated: Option<&mut MaybeUninit<GhostrunGenerated>>,
) -> GhostrunStatus {
    deliver(generated, || {
        let challenge: Challenge = unsafe { options::read("challenge", challenge) }?;
        Ok(add_guards(&shared(level)?, &challenge, challenge.requested_seed())?)
    })
}

fn deliver(
    out: Option<&mut MaybeUninit<GhostrunGenerated>>,
    make: impl FnOnce() -> Checked<Generated>,
) -> GhostrunStatus {
    call(|| {
        let nothing = GhostrunGenerated {
            level: std::ptr::null_mut(),
            json: std::ptr::null_mut(),
            difficulty: f64::NAN,
            is_met: false,
        };
        let out = slot("generated", out)?.write(nothing);
        let made = make()?;
        let json = made.to_json();
        *out = GhostrunGenerated {
            level: register(GhostrunLevel(made.level))?,
            json: lend(&json),
            difficulty: made.difficulty.unwrap_or(f64::NAN),
            is_met: made.misses.is_empty(),
        };
        Ok(())
    })
}

/// The difficulty to follow a level, by how the player did. `time_ratio` is his time over the plan's, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_next_difficulty(
    difficulty: f64,
    gave_up: bool,
    deaths: u32,
    times_seen: u32,
    time_ratio: f64,
) -> f64 {
    let mut it = Performance::default();
    (it.gave_up, it.deaths, it.times_seen, it.time_ratio) = (gave_up, deaths, times_seen, time_ratio);
    next_difficulty(difficulty, &it)
}
