//! Crowds: agents that walk on a navigation mesh and make room for each other.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ghostrun::{Crowd, NavMesh, WalkerId, WalkerState};

use crate::boundary::status_of;
use crate::handles::{Object, free, with_object, write_handle};
use crate::level::{GhostrunLevel, level_of};
use crate::memory::write_out;
use crate::point::GhostrunPoint;
use crate::status::GhostrunStatus;
use crate::text::{read_text, write_text};

/// A crowd of walkers with the same radius, who follow their shortest paths and make room for each other.
pub struct GhostrunCrowd(pub Crowd);

impl Object for GhostrunCrowd {
    const NAME: &'static str = "crowd";
}

/// What a walker is doing.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunWalkerState {
    /// The walker is waiting for a path to be found.
    Planning = 0,
    /// The walker is following a path, or going back to a place that others pushed the walker off.
    Walking = 1,
    /// The walker has no target, has arrived, or is next to others who arrived first.
    Standing = 2,
    /// No path leads to the target. The walker waits as near to it as possible, and sets off again if a path opens.
    Barred = 3,
    /// A state that this header has no name for.
    Other = 255,
}

/// A walker's present position and state.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunWalker {
    pub at: GhostrunPoint,
    pub state: GhostrunWalkerState,
}

/// Makes a crowd with no walkers, and with every door shut. `radius` is that of each walker, and must be above 0.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_new(
    level: *const GhostrunLevel,
    radius: f64,
    crowd: Option<&mut MaybeUninit<*mut GhostrunCrowd>>,
) -> GhostrunStatus {
    status_of(|| {
        write_handle(crowd, || {
            let mesh = NavMesh::new(&level_of(level)?, radius)?;
            Ok(GhostrunCrowd(Crowd::new(mesh)?))
        })
    })
}

/// Frees a crowd.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_free(crowd: *mut GhostrunCrowd) -> GhostrunStatus {
    free(crowd)
}

/// Adds a walker at the nearest place to `at` that has room, and returns the walker's id.
/// `speed` is in units of length per second.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_add(
    crowd: *mut GhostrunCrowd,
    at: GhostrunPoint,
    speed: f64,
    walker: Option<&mut MaybeUninit<u64>>,
) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| {
        write_out("walker", walker, || Ok(crowd.add(at.into(), speed)?.to_bits()))
    })
}

/// Removes a walker. The walker's id is stale from then on.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_remove(crowd: *mut GhostrunCrowd, walker: u64) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| Ok(crowd.remove(WalkerId::from_bits(walker))?))
}

/// Gives a walker a target. When two walkers meet, the one that was sent first has the right of way.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_send(
    crowd: *mut GhostrunCrowd,
    walker: u64,
    to: GhostrunPoint,
) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| Ok(crowd.send(WalkerId::from_bits(walker), to.into())?))
}

/// Stops a walker, and clears the walker's target.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_halt(crowd: *mut GhostrunCrowd, walker: u64) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| Ok(crowd.halt(WalkerId::from_bits(walker))?))
}

/// Sets a walker's speed, in units of length per second.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_set_speed(
    crowd: *mut GhostrunCrowd,
    walker: u64,
    speed: f64,
) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| Ok(crowd.set_speed(WalkerId::from_bits(walker), speed)?))
}

/// Advances the crowd by `seconds`. `work` roughly limits the steps spent on finding paths: 2000 suits a frame.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_step(crowd: *mut GhostrunCrowd, seconds: f64, work: u64) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| Ok(crowd.step(seconds, work)?))
}

/// Returns a walker's position and state.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_walker(
    crowd: *mut GhostrunCrowd,
    walker: u64,
    status: Option<&mut MaybeUninit<GhostrunWalker>>,
) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| {
        write_out("status", status, || {
            let state = match crowd.state(WalkerId::from_bits(walker))? {
                WalkerState::Planning => GhostrunWalkerState::Planning,
                WalkerState::Walking => GhostrunWalkerState::Walking,
                WalkerState::Standing => GhostrunWalkerState::Standing,
                WalkerState::Barred => GhostrunWalkerState::Barred,
                _ => GhostrunWalkerState::Other,
            };
            Ok(GhostrunWalker { at: crowd.position(WalkerId::from_bits(walker))?.into(), state })
        })
    })
}

/// Returns the crowd's walkers as text. Doors and obstacles are not included, so the game must save those itself.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_save(
    crowd: *mut GhostrunCrowd,
    saved: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| write_text("saved", saved, || Ok(crowd.save()?)))
}

/// Replaces the crowd's walkers by the saved ones, which keep their ids. Set the doors and obstacles first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_crowd_restore(
    crowd: *mut GhostrunCrowd,
    saved: *const c_char,
) -> GhostrunStatus {
    with_object(crowd, |GhostrunCrowd(crowd)| {
        Ok(crowd.load(unsafe { read_text("saved", saved) }?.as_bytes())?)
    })
}
