//! Walkers who make room for each other.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ghostrun::{Crowd, NavMesh, WalkerId, WalkerState};

use crate::boundary::{GhostrunStatus, call};
use crate::handles::{Handle, find, free, issue, with};
use crate::level::{self, GhostrunLevel};
use crate::memory::{GhostrunPoint, give, give_text, text};
use crate::navigation::GhostrunMesh;

/// Walkers of one radius, who follow their shortest ways and make room for each other.
pub struct GhostrunCrowd(pub Crowd);

impl Handle for GhostrunCrowd {
    const NAME: &'static str = "crowd";
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunWalkerState {
    /// He waits for his way to be found.
    Planning = 0,
    Walking = 1,
    Standing = 2,
    /// There is no way, and he is as near as he can get. He sets off again if one opens.
    Barred = 3,
    Other = 255,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunWalker {
    pub at: GhostrunPoint,
    pub state: GhostrunWalkerState,
}

/// With no walkers, and every door shut. The radius must be above 0.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_new(
    level: *const GhostrunLevel,
    radius: f64,
    crowd: Option<&mut MaybeUninit<*mut GhostrunCrowd>>,
) -> GhostrunStatus {
    call(|| issue(crowd, || Ok(GhostrunCrowd(Crowd::new(NavMesh::new(&level::shared(level)?, radius)?)?))))
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_free(crowd: *mut GhostrunCrowd) -> GhostrunStatus {
    free(crowd)
}

/// A new handle to the mesh that it walks on, for doors and obstacles. Free both, in any order.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_mesh(
    crowd: *mut GhostrunCrowd,
    mesh: Option<&mut MaybeUninit<*mut GhostrunMesh>>,
) -> GhostrunStatus {
    call(|| issue(mesh, || find(crowd).map(GhostrunMesh::Of)))
}

/// He stands at the nearest place to `at` that has room.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_add(
    crowd: *mut GhostrunCrowd,
    at: GhostrunPoint,
    speed: f64,
    walker: Option<&mut MaybeUninit<u64>>,
) -> GhostrunStatus {
    with(crowd, |it| give("walker", walker, || Ok(it.0.add(at.into(), speed)?.0)))
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_remove(crowd: *mut GhostrunCrowd, walker: u64) -> GhostrunStatus {
    with(crowd, |it| Ok(it.0.remove(WalkerId(walker))?))
}

/// Gives him a target. Where two meet, the one who was sent first goes first.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_send(
    crowd: *mut GhostrunCrowd,
    walker: u64,
    to: GhostrunPoint,
) -> GhostrunStatus {
    with(crowd, |it| Ok(it.0.send(WalkerId(walker), to.into())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_halt(crowd: *mut GhostrunCrowd, walker: u64) -> GhostrunStatus {
    with(crowd, |it| Ok(it.0.halt(WalkerId(walker))?))
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_set_speed(
    crowd: *mut GhostrunCrowd,
    walker: u64,
    speed: f64,
) -> GhostrunStatus {
    with(crowd, |it| Ok(it.0.set_speed(WalkerId(walker), speed)?))
}

/// Lets time pass, and spends about `work` at most on finding ways.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_step(crowd: *mut GhostrunCrowd, seconds: f64, work: u64) -> GhostrunStatus {
    with(crowd, |it| Ok(it.0.step(seconds, work)?))
}

/// One walker as he is now.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_walker(
    crowd: *mut GhostrunCrowd,
    walker: u64,
    status: Option<&mut MaybeUninit<GhostrunWalker>>,
) -> GhostrunStatus {
    with(crowd, |it| {
        give("status", status, || {
            let state = match it.0.state(WalkerId(walker))? {
                WalkerState::Planning => GhostrunWalkerState::Planning,
                WalkerState::Walking => GhostrunWalkerState::Walking,
                WalkerState::Standing => GhostrunWalkerState::Standing,
                WalkerState::Barred => GhostrunWalkerState::Barred,
                _ => GhostrunWalkerState::Other,
            };
            Ok(GhostrunWalker { at: it.0.position(WalkerId(walker))?.into(), state })
        })
    })
}

/// Its walkers, as text. Doors and obstacles are the game's to keep.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_save(
    crowd: *mut GhostrunCrowd,
    saved: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    with(crowd, |it| give_text("saved", saved, || Ok(it.0.save()?)))
}

/// Puts the saved walkers in place of its own, with their numbers. Set the doors and obstacles first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_crowd_restore(
    crowd: *mut GhostrunCrowd,
    saved: *const c_char,
) -> GhostrunStatus {
    with(crowd, |it| Ok(it.0.load(unsafe { text("saved", saved) }?.as_bytes())?))
}
