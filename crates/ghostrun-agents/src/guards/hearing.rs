//! Noises and calls, which go round walls.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{DeviceId, Id, SensorId};
use serde::{Deserialize, Serialize};

use super::Guards;
use crate::environment::Environment;
use crate::hunt::{Lead, Urgency};
use crate::navigation::sound;
use crate::{AgentError, EventKind};

/// With more than this waiting for work, the oldest goes unheard.
const MOST_SOUNDS: usize = 256;

/// The share of its earshot that a sound loses in a shut door.
const MUFFLING: f64 = 0.5;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sound {
    at: Vec2,
    earshot: f64,
    time: f64,
    /// For a call: who made it, and about what.
    call: Option<(SensorId, Lead)>,
    /// The guards before this one have had their chance to hear it.
    next_guard: usize,
}

impl Guards {
    pub fn make_noise(&mut self, at: Vec2, earshot: f64) {
        self.sound(Sound { at, earshot, time: self.memory.now, call: None, next_guard: 0 });
    }

    pub(super) fn call_for_backup(&mut self, env: &Environment, guard: SensorId, lead: Lead) {
        let (at, time) = (self.memory.minds[guard].at, self.memory.now);
        self.memory.minds[guard].called_at = Some(time);
        self.memory.tell(guard, EventKind::CalledBackup);
        self.sound(Sound {
            at,
            earshot: env.lengths.call_range,
            time,
            call: Some((guard, lead)),
            next_guard: 0,
        });
    }

    fn sound(&mut self, sound: Sound) {
        let sounds = &mut self.memory.sounds;
        sounds.drain(..sounds.len().saturating_sub(MOST_SOUNDS - 1));
        sounds.insert(sounds.partition_point(|it| it.time <= sound.time), sound);
    }

    /// Gives the work that it did.
    pub(super) fn listen(&mut self, env: &Environment, allowance: u64) -> Result<u64, AgentError> {
        let mut work = 0;
        while let Some(&sound) = self.memory.sounds.first().filter(|it| it.time <= self.memory.now) {
            for guard in env.world().sensors().guard_ids().skip(sound.next_guard) {
                if work >= allowance {
                    self.memory.sounds[0].next_guard = guard.index();
                    return Ok(work);
                } else if !self.hears(env, guard, sound, &mut work) {
                    continue;
                }
                let noise =
                    Lead { at: sound.at, heading: Vec2::ZERO, time: sound.time, urgency: Urgency::Odd };
                self.memory.tell(guard, EventKind::Heard(sound.at.into()));
                match sound.call {
                    Some((_, lead)) => self.answer_a_call(env, guard, lead)?,
                    None => self.alarm(env, guard, noise)?,
                }
            }
            self.memory.sounds.remove(0);
        }
        Ok(work)
    }

    fn hears(&mut self, env: &Environment, guard: SensorId, sound: Sound, work: &mut u64) -> bool {
        let (world, mind) = (env.world(), &self.memory.minds[guard]);
        let is_listening = world.sensor(guard).traits.hears && !mind.is_oblivious();
        if !is_listening || mind.at.distance(sound.at) > sound.earshot + world.epsilon() {
            return false;
        }
        // Those who hunt with the caller know already.
        let is_with =
            |caller| self.memory.hunts.iter().any(|it| it.member(caller).and(it.member(guard)).is_some());
        if sound.call.is_some_and(|(caller, _)| caller == guard || is_with(caller)) {
            return false;
        }
        let (earshot, loss_in_a_door) = (sound.earshot + 2.0 * world.epsilon(), MUFFLING * sound.earshot);
        let sound = sound::Sound { at: sound.at, earshot, loss_in_a_door };
        self.air.carries(sound, mind.at, |door| !env.is_open(DeviceId::from_index(door)), work)
    }
}
