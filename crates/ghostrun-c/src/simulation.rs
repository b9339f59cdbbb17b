//! Guards and a companion, frame by frame.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ghostrun::{GuardId, Simulation};

use crate::boundary::{Checked, GhostrunStatus, call};
use crate::handles::{Handle, free, issue, with};
use crate::level::{self, GhostrunLevel, guard_index};
use crate::memory::{GhostrunPoint, fill, give, give_text, slot, text};
use crate::options;
use crate::reports::{GhostrunCompanion, GhostrunEvent, GhostrunGuard};

/// A level's guards and the player's companion, which a game steps each frame.
pub struct GhostrunSimulation {
    running: Simulation,
    /// Those of the last step, so that none is lost to an array that is too small.
    events: Vec<GhostrunEvent>,
}

impl Handle for GhostrunSimulation {
    const NAME: &'static str = "simulation";
}

impl GhostrunSimulation {
    fn new(running: Simulation) -> Self {
        Self { running, events: Vec::new() }
    }

    fn guard(&self, index: u32) -> Checked<GuardId> {
        guard_index(index, self.running.guards().len()).map(GuardId::from_index)
    }
}

/// At time 0, with every door shut, and with no player or companion yet. `tuning` is options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_new(
    level: *const GhostrunLevel,
    tuning: *const c_char,
    simulation: Option<&mut MaybeUninit<*mut GhostrunSimulation>>,
) -> GhostrunStatus {
    call(|| {
        issue(simulation, || {
            let tuning = unsafe { options::read("tuning", tuning) }?;
            Ok(GhostrunSimulation::new(Simulation::new(&level::shared(level)?, tuning)?))
        })
    })
}

/// It goes on exactly as the saved one would have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_restore(
    level: *const GhostrunLevel,
    saved: *const c_char,
    simulation: Option<&mut MaybeUninit<*mut GhostrunSimulation>>,
) -> GhostrunStatus {
    call(|| {
        issue(simulation, || {
            let saved = unsafe { text("saved", saved) }?;
            Ok(GhostrunSimulation::new(Simulation::restore(&level::shared(level)?, saved)?))
        })
    })
}

/// All of its state but the level, as text.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_save(
    simulation: *mut GhostrunSimulation,
    saved: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    with(simulation, |it| give_text("saved", saved, || Ok(it.running.save())))
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_free(simulation: *mut GhostrunSimulation) -> GhostrunStatus {
    free(simulation)
}

/// Where the player is at the end of the next step.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_set_player(
    simulation: *mut GhostrunSimulation,
    at: GhostrunPoint,
    is_crouched: bool,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.set_player(at.into(), is_crouched)?))
}

/// Until he is set again nobody senses him, as when he is in a vent.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_remove_player(simulation: *mut GhostrunSimulation) -> GhostrunStatus {
    with(simulation, |it| {
        it.running.remove_player();
        Ok(())
    })
}

/// At the nearest place that has room.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_place_companion(
    simulation: *mut GhostrunSimulation,
    at: GhostrunPoint,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.place_companion(Some(at.into()))?))
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_remove_companion(
    simulation: *mut GhostrunSimulation,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.place_companion(None)?))
}

/// Guards hear it in the next step, if the way round the walls is no longer than `earshot`.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_make_noise(
    simulation: *mut GhostrunSimulation,
    at: GhostrunPoint,
    earshot: f64,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.make_noise(at.into(), earshot)?))
}

/// Unless the level's bodies vanish, his lies there for others to find. Whether it was allowed is the game's to say.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_take_down(
    simulation: *mut GhostrunSimulation,
    guard: u32,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.take_down(it.guard(guard)?)?))
}

/// Takes him down if he is up. Nobody finds his body until it is laid down again.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_lift_body(
    simulation: *mut GhostrunSimulation,
    guard: u32,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.move_body(it.guard(guard)?, None)?))
}

/// Takes him down if he is up, and lays his body there.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_lay_body(
    simulation: *mut GhostrunSimulation,
    guard: u32,
    at: GhostrunPoint,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.move_body(it.guard(guard)?, Some(at.into()))?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_set_door(
    simulation: *mut GhostrunSimulation,
    id: *const c_char,
    is_open: bool,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.set_door(unsafe { text("id", id) }?, is_open)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_is_door_open(
    simulation: *mut GhostrunSimulation,
    id: *const c_char,
    is_open: Option<&mut MaybeUninit<bool>>,
) -> GhostrunStatus {
    with(simulation, |it| {
        give("is_open", is_open, || Ok(it.running.is_door_open(unsafe { text("id", id) }?)?))
    })
}

/// Does what the door, switch, distraction or trigger with this id does in the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_set_off(
    simulation: *mut GhostrunSimulation,
    id: *const c_char,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.set_off(unsafe { text("id", id) }?)?))
}

/// The player's noisemaker with this id lands at `to`. Guards react by the level's rule, as they do in a plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_throw(
    simulation: *mut GhostrunSimulation,
    noisemaker: *const c_char,
    to: GhostrunPoint,
) -> GhostrunStatus {
    with(simulation, |it| Ok(it.running.throw(unsafe { text("noisemaker", noisemaker) }?, to.into())?))
}

/// Lets time pass. About `work` at most goes into hearing, hunting and finding ways: 20000 suits a frame.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_step(
    simulation: *mut GhostrunSimulation,
    seconds: f64,
    work: u64,
) -> GhostrunStatus {
    with(simulation, |it| {
        let events = it.running.step(seconds, work)?;
        it.events.clear();
        it.events.extend(events.iter().map(GhostrunEvent::from));
        Ok(())
    })
}

/// What the guards did in the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_events(
    simulation: *mut GhostrunSimulation,
    events: *mut GhostrunEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> GhostrunStatus {
    with(simulation, |it| {
        slot("count", count)?.write(it.events.len());
        unsafe { fill("events", events, capacity, it.events.iter().copied()) }
    })
}

/// The level's guards and then its lasers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_guards(
    simulation: *mut GhostrunSimulation,
    guards: *mut GhostrunGuard,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> GhostrunStatus {
    with(simulation, |it| {
        slot("count", count)?.write(it.running.guards().len());
        unsafe { fill("guards", guards, capacity, it.running.guards().map(Into::into)) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_companion(
    simulation: *mut GhostrunSimulation,
    companion: Option<&mut MaybeUninit<GhostrunCompanion>>,
) -> GhostrunStatus {
    with(simulation, |it| give("companion", companion, || Ok(it.running.companion().into())))
}

/// The time that has passed in it.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_time(
    simulation: *mut GhostrunSimulation,
    seconds: Option<&mut MaybeUninit<f64>>,
) -> GhostrunStatus {
    with(simulation, |it| give("seconds", seconds, || Ok(it.running.time())))
}
