//! Simulations: a level's guards and the player's companion, stepped frame by frame inside a game.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ghostrun::{GuardId, Simulation};

use crate::boundary::status_of;
use crate::handles::{Object, free, with_object, write_handle};
use crate::level::{GhostrunLevel, guard_index, level_of};
use crate::memory::{require_out, write_array, write_out};
use crate::options::read_options;
use crate::point::GhostrunPoint;
use crate::reports::{GhostrunCompanion, GhostrunEvent, GhostrunGuard};
use crate::status::{Fallible, GhostrunStatus};
use crate::text::{read_text, write_text};

/// A level's guards and the player's companion, which a game steps each frame.
pub struct GhostrunSimulation {
    simulation: Simulation,
    /// The events of the last step. They are kept so that C can ask again with a larger array.
    events: Vec<GhostrunEvent>,
}

impl Object for GhostrunSimulation {
    const NAME: &'static str = "simulation";
}

impl GhostrunSimulation {
    fn new(simulation: Simulation) -> Self {
        Self { simulation, events: Vec::new() }
    }

    /// Converts an index from C, or fails if the level has no such guard or laser.
    fn guard_id(&self, index: u32) -> Fallible<GuardId> {
        guard_index(index, self.simulation.guards().len()).map(GuardId::from_index)
    }
}

/// Makes a simulation at time 0, with every door shut, and with no player or companion yet.
/// `tuning` holds options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_new(
    level: *const GhostrunLevel,
    tuning: *const c_char,
    simulation: Option<&mut MaybeUninit<*mut GhostrunSimulation>>,
) -> GhostrunStatus {
    status_of(|| {
        write_handle(simulation, || {
            let tuning = unsafe { read_options("tuning", tuning) }?;
            Ok(GhostrunSimulation::new(Simulation::new(&level_of(level)?, tuning)?))
        })
    })
}

/// Makes a simulation from a save of the same level. It continues exactly as the saved simulation would have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_restore(
    level: *const GhostrunLevel,
    saved: *const c_char,
    simulation: Option<&mut MaybeUninit<*mut GhostrunSimulation>>,
) -> GhostrunStatus {
    status_of(|| {
        write_handle(simulation, || {
            let saved = unsafe { read_text("saved", saved) }?;
            Ok(GhostrunSimulation::new(Simulation::restore(&level_of(level)?, saved)?))
        })
    })
}

/// Returns the whole state of a simulation as text. The level itself is not included.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_save(
    simulation: *mut GhostrunSimulation,
    saved: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    with_object(simulation, |object| write_text("saved", saved, || Ok(object.simulation.save())))
}

/// Frees a simulation.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_free(simulation: *mut GhostrunSimulation) -> GhostrunStatus {
    free(simulation)
}

/// Sets where the player is at the end of the next step.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_set_player(
    simulation: *mut GhostrunSimulation,
    at: GhostrunPoint,
    is_crouched: bool,
) -> GhostrunStatus {
    with_object(simulation, |object| Ok(object.simulation.set_player(at.into(), is_crouched)?))
}

/// Hides the player from all guards until the player is set again, for example while inside a vent.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_remove_player(simulation: *mut GhostrunSimulation) -> GhostrunStatus {
    with_object(simulation, |object| {
        object.simulation.remove_player();
        Ok(())
    })
}

/// Puts the companion at the nearest place to `at` that has room.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_place_companion(
    simulation: *mut GhostrunSimulation,
    at: GhostrunPoint,
) -> GhostrunStatus {
    with_object(simulation, |object| Ok(object.simulation.place_companion(Some(at.into()))?))
}

/// Takes the companion out of the level.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_remove_companion(
    simulation: *mut GhostrunSimulation,
) -> GhostrunStatus {
    with_object(simulation, |object| Ok(object.simulation.place_companion(None)?))
}

/// Makes a noise. A guard hears it in the next step if the distance round the walls is at most `earshot`.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_make_noise(
    simulation: *mut GhostrunSimulation,
    at: GhostrunPoint,
    earshot: f64,
) -> GhostrunStatus {
    with_object(simulation, |object| Ok(object.simulation.make_noise(at.into(), earshot)?))
}

/// Takes down the guard with this index. The body stays for others to find, unless the level's bodies vanish.
/// The game decides whether the take-down is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_take_down(
    simulation: *mut GhostrunSimulation,
    guard: u32,
) -> GhostrunStatus {
    with_object(simulation, |object| Ok(object.simulation.take_down(object.guard_id(guard)?)?))
}

/// Picks up a guard's body, which nobody can find until it is laid down again. A guard who is up is taken down first.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_lift_body(
    simulation: *mut GhostrunSimulation,
    guard: u32,
) -> GhostrunStatus {
    with_object(simulation, |object| Ok(object.simulation.move_body(object.guard_id(guard)?, None)?))
}

/// Lays a guard's body at `at`. A guard who is up is taken down first.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_lay_body(
    simulation: *mut GhostrunSimulation,
    guard: u32,
    at: GhostrunPoint,
) -> GhostrunStatus {
    with_object(simulation, |object| {
        Ok(object.simulation.move_body(object.guard_id(guard)?, Some(at.into()))?)
    })
}

/// Opens or shuts the door with this id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_set_door(
    simulation: *mut GhostrunSimulation,
    id: *const c_char,
    is_open: bool,
) -> GhostrunStatus {
    with_object(simulation, |object| {
        Ok(object.simulation.set_door(unsafe { read_text("id", id) }?, is_open)?)
    })
}

/// Returns whether the door with this id is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_is_door_open(
    simulation: *mut GhostrunSimulation,
    id: *const c_char,
    is_open: Option<&mut MaybeUninit<bool>>,
) -> GhostrunStatus {
    with_object(simulation, |object| {
        write_out("is_open", is_open, || {
            Ok(object.simulation.is_door_open(unsafe { read_text("id", id) }?)?)
        })
    })
}

/// Sets off the door, switch, distraction or trigger with this id, with the effect that the level gives it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_set_off(
    simulation: *mut GhostrunSimulation,
    id: *const c_char,
) -> GhostrunStatus {
    with_object(simulation, |object| Ok(object.simulation.set_off(unsafe { read_text("id", id) }?)?))
}

/// Lands the player's noisemaker with this id at `to`. Guards react by the level's rule, as they do in a plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_throw(
    simulation: *mut GhostrunSimulation,
    noisemaker: *const c_char,
    to: GhostrunPoint,
) -> GhostrunStatus {
    with_object(simulation, |object| {
        Ok(object.simulation.throw(unsafe { read_text("noisemaker", noisemaker) }?, to.into())?)
    })
}

/// Advances the simulation by `seconds`.
/// `work` roughly limits the steps spent on hearing, hunting and finding paths: 20000 suits a frame.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_step(
    simulation: *mut GhostrunSimulation,
    seconds: f64,
    work: u64,
) -> GhostrunStatus {
    with_object(simulation, |object| {
        let events = object.simulation.step(seconds, work)?;
        object.events.clear();
        object.events.extend(events.iter().map(GhostrunEvent::from));
        Ok(())
    })
}

/// Returns what the guards did in the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_events(
    simulation: *mut GhostrunSimulation,
    events: *mut GhostrunEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> GhostrunStatus {
    with_object(simulation, |object| {
        require_out("count", count)?.write(object.events.len());
        unsafe { write_array("events", events, capacity, object.events.iter().copied()) }
    })
}

/// Returns the present state of each of the level's guards, followed by each of its lasers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_simulation_guards(
    simulation: *mut GhostrunSimulation,
    guards: *mut GhostrunGuard,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> GhostrunStatus {
    with_object(simulation, |object| {
        require_out("count", count)?.write(object.simulation.guards().len());
        unsafe { write_array("guards", guards, capacity, object.simulation.guards().map(Into::into)) }
    })
}

/// Returns the present state of the companion.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_companion(
    simulation: *mut GhostrunSimulation,
    companion: Option<&mut MaybeUninit<GhostrunCompanion>>,
) -> GhostrunStatus {
    with_object(simulation, |object| {
        write_out("companion", companion, || Ok(object.simulation.companion().into()))
    })
}

/// Returns the time that has passed in the simulation.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_simulation_time(
    simulation: *mut GhostrunSimulation,
    seconds: Option<&mut MaybeUninit<f64>>,
) -> GhostrunStatus {
    with_object(simulation, |object| write_out("seconds", seconds, || Ok(object.simulation.time())))
}
