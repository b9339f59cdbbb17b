//! Where the companion will be, and when.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::visibility::Track;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Waypoint {
    pub time: f64,
    pub at: Vec2,
    /// On the way here.
    pub is_crouched: bool,
}

/// He moves steadily from each waypoint to the next, and stays at the last.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Route(pub Vec<Waypoint>);

impl Route {
    pub fn at(&self, time: f64) -> Option<Waypoint> {
        let next = self.0.partition_point(|it| it.time <= time);
        let (from, to) = (self.0.get(next.saturating_sub(1))?, self.0.get(next).or(self.0.last())?);
        let share = if to.time > from.time { (time - from.time) / (to.time - from.time) } else { 0.0 };
        Some(Waypoint { time, at: Segment::new(from.at, to.at).at(share), ..*to })
    }

    pub fn end(&self) -> f64 {
        self.0.last().map_or(0.0, |it| it.time)
    }

    /// What lies from `time.from` to `time.to`, with a waypoint at each.
    pub fn during(&self, time: Span) -> Self {
        let between = self.0.iter().copied().filter(|it| time.from < it.time && it.time < time.to);
        Self(self.at(time.from).into_iter().chain(between).chain(self.at(time.to)).collect())
    }

    pub fn tracks(&self) -> impl Iterator<Item = Track> {
        self.0.windows(2).map(|it| track(it[0], it[1]))
    }
}

pub fn track(from: Waypoint, to: Waypoint) -> Track {
    Track { path: Segment::new(from.at, to.at), time: Span::new(from.time, to.time) }
}
