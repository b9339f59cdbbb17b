//! The game's noises and the guards' calls for backup. Both travel round walls.
//!
//! Testing whether a guard hears a sound takes a path search, so sounds wait in a queue and are delivered as the work
//! budget allows. The level's own noises are lures, which `routine` handles.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{DeviceId, Id, SensorId};
use serde::{Deserialize, Serialize};

use super::Guards;
use crate::environment::Environment;
use crate::hunt::{Lead, Urgency};
use crate::navigation::sound::Sound;
use crate::{AgentError, EventKind};

/// The longest queue. When it is full, the oldest sound goes unheard.
const MAX_PENDING_SOUNDS: usize = 256;

/// The fraction of its earshot that a sound loses in a shut door.
const DOOR_MUFFLING: f64 = 0.5;

/// A sound in the queue.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PendingSound {
    at: Vec2,
    earshot: f64,
    time: f64,
    /// For a call for backup: the guard who calls, and the lead that he calls about.
    call: Option<(SensorId, Lead)>,
    /// The index of the first guard against whom the sound has not been tested.
    next_guard: usize,
}

impl Guards {
    pub fn make_noise(&mut self, at: Vec2, earshot: f64) {
        self.enqueue(PendingSound { at, earshot, time: self.blackboard.now, call: None, next_guard: 0 });
    }

    pub(super) fn call_for_backup(&mut self, env: &Environment, guard: SensorId, lead: Lead) {
        let (at, time) = (self.blackboard.agents[guard].at, self.blackboard.now);
        self.blackboard.agents[guard].called_at = Some(time);
        self.blackboard.emit(guard, EventKind::CalledBackup);
        self.enqueue(PendingSound {
            at,
            earshot: env.lengths.call_range,
            time,
            call: Some((guard, lead)),
            next_guard: 0,
        });
    }

    fn enqueue(&mut self, sound: PendingSound) {
        let sounds = &mut self.blackboard.sounds;
        sounds.drain(..sounds.len().saturating_sub(MAX_PENDING_SOUNDS - 1));
        sounds.insert(sounds.partition_point(|earlier| earlier.time <= sound.time), sound);
    }

    /// Tests the queued sounds against each guard until `budget` is spent. Returns the work done.
    pub(super) fn deliver_sounds(&mut self, env: &Environment, budget: u64) -> Result<u64, AgentError> {
        let mut work = 0;
        while let Some(&sound) =
            self.blackboard.sounds.first().filter(|sound| sound.time <= self.blackboard.now)
        {
            for guard in env.world().sensors().guard_ids().skip(sound.next_guard) {
                if work >= budget {
                    self.blackboard.sounds[0].next_guard = guard.index();
                    return Ok(work);
                } else if !self.hears(env, guard, sound, &mut work) {
                    continue;
                }
                self.blackboard.emit(guard, EventKind::Heard(sound.at.into()));
                match sound.call {
                    Some((_, lead)) => self.answer_call(env, guard, lead)?,
                    None => self.alarm(env, guard, Lead::still(sound.at, sound.time, Urgency::Hint))?,
                }
            }
            self.blackboard.sounds.remove(0);
        }
        Ok(work)
    }

    /// Whether `guard` hears `sound`. The path search is added to `work`.
    fn hears(&mut self, env: &Environment, guard: SensorId, sound: PendingSound, work: &mut u64) -> bool {
        let (world, agent) = (env.world(), &self.blackboard.agents[guard]);
        let is_listening = world.sensor(guard).traits.hears && !agent.is_oblivious();
        if !is_listening || agent.at.distance(sound.at) > sound.earshot + world.epsilon() {
            return false;
        }
        // A guard who hunts with the caller has the lead already.
        let hunts_with = |caller| {
            self.blackboard.hunts.iter().any(|hunt| hunt.has_member(caller) && hunt.has_member(guard))
        };
        if sound.call.is_some_and(|(caller, _)| caller == guard || hunts_with(caller)) {
            return false;
        }
        let sound = Sound {
            at: sound.at,
            earshot: sound.earshot + 2.0 * world.epsilon(),
            loss_in_a_door: DOOR_MUFFLING * sound.earshot,
        };
        self.sound_mesh.carries(sound, agent.at, |door| !env.is_open(DeviceId::from_index(door)), work)
    }
}
