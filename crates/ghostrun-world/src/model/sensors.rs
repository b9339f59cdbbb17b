//! All the guards and lasers of a level, indexed by id, by name and by place.

use std::collections::HashMap;
use std::ops::Deref;

use super::{Assumptions, Detection, Sensor, SensorKind};
use crate::geometry::{BoxTree, Rect};
use crate::ids::{Id, IdVec, SensorId};
use crate::text::quoted;

/// The guards and lasers of a level. It dereferences to the list of them.
#[derive(Debug)]
pub struct Sensors {
    /// The guards come first, so that a guard's id is his position in the level file.
    all: IdVec<SensorId, Sensor>,
    guard_count: usize,
    names: IdVec<SensorId, String>,
    by_name: HashMap<String, SensorId>,
    /// Every sensor, by the area that it could ever sense.
    by_sense_bounds: BoxTree<SensorId>,
    /// The guards who can be taken down, by the area that each could ever walk in.
    vulnerable_by_patrol_bounds: BoxTree<SensorId>,
    longest_reach: f64,
}

impl Deref for Sensors {
    type Target = IdVec<SensorId, Sensor>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl Sensors {
    /// The queries by place find nothing until [`Sensors::index_by`] has been called.
    pub(super) fn new(all: IdVec<SensorId, Sensor>, names: IdVec<SensorId, String>) -> Self {
        Self {
            guard_count: all.iter().filter(|sensor| sensor.is_a_guard()).count(),
            by_name: names.iter().cloned().zip(names.ids()).collect(),
            longest_reach: all.iter().map(|sensor| sensor.traits.longest_reach()).fold(0.0, f64::max),
            by_sense_bounds: BoxTree::default(),
            vulnerable_by_patrol_bounds: BoxTree::default(),
            all,
            names,
        }
    }

    /// Builds the spatial indexes. `bounds` gives a box around all that a sensor could sense, and then a box around
    /// all the places where it could be.
    pub(super) fn index_by(&mut self, bounds: impl Fn(SensorId, &Sensor) -> [Rect; 2]) {
        self.by_sense_bounds =
            BoxTree::new(self.all.entries().map(|(id, sensor)| (bounds(id, sensor)[0], id)));
        if self.longest_reach > 0.0 {
            let vulnerable = self.all.entries().filter(|(_, sensor)| sensor.is_vulnerable());
            self.vulnerable_by_patrol_bounds =
                BoxTree::new(vulnerable.map(|(id, sensor)| (bounds(id, sensor)[1], id)));
        }
    }

    /// The furthest that a valid plan may be noticed by any of these sensors.
    pub(super) fn max_detection(&self, assumptions: Assumptions) -> Detection {
        let allowed_by = |sensor: &Sensor| match (sensor.traits.combat, sensor.traits.meter) {
            _ if assumptions.margin > 0.0 || assumptions.clearance > 0.0 => Detection::Unseen,
            (Some(_), _) => Detection::Fought,
            (None, Some(_)) => Detection::Glimpsed,
            (None, None) => Detection::Unseen,
        };
        self.all.iter().map(allowed_by).max().unwrap_or_default()
    }

    /// The number of guards. Cameras are guards, and lasers are not.
    #[inline]
    pub fn guard_count(&self) -> usize {
        self.guard_count
    }

    /// The ids of the guards, in the level file's order.
    #[inline]
    pub fn guard_ids(&self) -> impl DoubleEndedIterator<Item = SensorId> + ExactSizeIterator + Clone + use<> {
        (0..self.guard_count).map(SensorId::from_index)
    }

    /// The guards, in the level file's order.
    pub fn guards(&self) -> impl Iterator<Item = &Sensor> + Clone {
        self.all.iter().take(self.guard_count)
    }

    /// The sensor whose `id` in the level file is `name`.
    pub fn find(&self, name: &str) -> Option<SensorId> {
        self.by_name.get(name).copied()
    }

    /// The `id` of a sensor in the level file.
    pub fn name(&self, id: SensorId) -> &str {
        &self.names[id]
    }

    /// What a message calls a sensor, such as `guard "ann"`.
    pub fn describe(&self, id: SensorId) -> String {
        let noun = match self.all[id].kind {
            SensorKind::Guard => "guard",
            SensorKind::Laser { .. } => "laser",
        };
        format!("{noun} {}", quoted(&self.names[id]))
    }

    /// The sensors that might ever sense something in `area`, lured or not.
    pub fn near(&self, area: Rect) -> impl Iterator<Item = SensorId> {
        self.by_sense_bounds.near(area).copied()
    }

    /// The guards who can be taken down and might ever walk in `area`, lured or not.
    #[inline]
    pub fn vulnerable_in(&self, area: Rect) -> impl Iterator<Item = SensorId> {
        self.vulnerable_by_patrol_bounds.near(area).copied()
    }

    /// The greatest distance from which any guard can be taken down. It is 0 if none can be.
    #[inline]
    pub fn longest_reach(&self) -> f64 {
        self.longest_reach
    }

    /// The guards who must be down when a plan ends: the targets, and all whom `clear_all` demands.
    pub fn required_down(&self) -> impl Iterator<Item = SensorId> {
        self.all.ids().filter(|&id| self.all[id].traits.must_be_down)
    }

    /// The time by which every routine has finished its prefix.
    pub fn prefixes_end(&self) -> f64 {
        self.all.iter().map(|sensor| sensor.timeline.prefix_end()).fold(0.0, f64::max)
    }

    /// The time by which every routine has finished its prefix and one lap.
    pub fn first_laps_end(&self) -> f64 {
        self.all.iter().map(|sensor| sensor.timeline.one_lap_after(0.0)).fold(0.0, f64::max)
    }
}
