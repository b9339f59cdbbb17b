//! Detection meters, which fill while a guard senses the player and empty while he does not.

use serde::{Deserialize, Serialize};

use crate::geometry::Span;
use crate::ids::SensorId;
use crate::model::{MeterRates, World};

/// The detection meters that the guards have for one player.
#[derive(Clone, Debug, Default)]
pub struct Meters {
    /// The meter of each guard who has ever sensed the player.
    readings: Vec<(SensorId, MeterReading)>,
    /// The highest level that any meter has reached, from 0 to 1.
    pub peak: f64,
}

/// The state of one detection meter: its level, from 0 to 1, at the last time that it was filling. Later levels are
/// computed from that.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MeterReading {
    level: f64,
    as_of: f64,
}

impl MeterReading {
    /// A meter that is full at the time `as_of`.
    pub fn full(as_of: f64) -> Self {
        Self { level: 1.0, as_of }
    }

    /// Whether the meter was full when it last filled, and that was at `time` or later.
    pub fn was_full_at(self, time: f64) -> bool {
        self.level >= 1.0 && self.as_of >= time
    }

    /// The level at `time`, from 0 to 1, if the player has not been sensed since the meter last filled.
    pub fn level_at(self, meter: MeterRates, time: f64) -> f64 {
        (self.level - (time - self.as_of).max(0.0) / meter.forget_time).max(0.0)
    }

    /// Fills the meter during the span `sensed`. Returns the time at which it becomes full, if it does.
    pub fn fill(&mut self, meter: MeterRates, sensed: Span) -> Option<f64> {
        let (from, to) = (sensed.from.max(self.as_of), sensed.to.max(self.as_of));
        let level = self.level_at(meter, from);
        let full_at = from + (1.0 - level) * meter.notice_time;
        *self = Self { level: (level + (to - from) / meter.notice_time).min(1.0), as_of: to };
        (full_at <= to).then_some(full_at)
    }
}

impl Meters {
    /// Whether no guard with a meter has ever sensed the player.
    #[inline]
    pub fn is_blank(&self) -> bool {
        self.readings.is_empty()
    }

    /// The sum of the meters' levels at `time`, and the seconds from then until all of them are empty.
    pub fn load(&self, world: &World, time: f64) -> (f64, f64) {
        let levels = self.readings.iter().filter_map(|&(guard, reading)| {
            world.sensor(guard).traits.meter.map(|meter| (reading.level_at(meter, time), meter))
        });
        levels.fold((0.0, 0.0), |(sum, wait), (level, meter)| {
            (sum + level, f64::max(wait, level * meter.forget_time))
        })
    }

    pub(super) fn of(&self, guard: SensorId) -> MeterReading {
        let entry = self.readings.iter().find(|&&(owner, _)| owner == guard);
        entry.map(|&(_, reading)| reading).unwrap_or_default()
    }

    pub(super) fn fill(&mut self, guard: SensorId, meter: MeterRates, sensed: Span) {
        let mut reading = self.of(guard);
        reading.fill(meter, sensed);
        self.peak = self.peak.max(reading.level);
        self.readings.retain(|&(owner, _)| owner != guard);
        self.readings.push((guard, reading));
    }
}
