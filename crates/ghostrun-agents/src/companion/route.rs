//! A timed route: where the companion will be, and when.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::visibility::Track;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Waypoint {
    pub time: f64,
    pub at: Vec2,
    /// Whether the companion crouches on his way to this waypoint.
    pub is_crouched: bool,
}

/// Waypoints in order of time. The companion moves at a steady speed from each to the next, and stays at the last.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Route(pub Vec<Waypoint>);

impl Route {
    /// The companion's position and stance at `time`. It is `None` only for an empty route.
    pub fn at(&self, time: f64) -> Option<Waypoint> {
        let next = self.0.partition_point(|waypoint| waypoint.time <= time);
        let from = self.0.get(next.saturating_sub(1))?;
        let to = self.0.get(next).or(self.0.last())?;
        let fraction = if to.time > from.time { (time - from.time) / (to.time - from.time) } else { 0.0 };
        Some(Waypoint { time, at: Segment::new(from.at, to.at).at(fraction), ..*to })
    }

    /// The time of the last waypoint.
    pub fn end(&self) -> f64 {
        self.0.last().map_or(0.0, |last| last.time)
    }

    /// The part of the route within `span`, with a waypoint at each end of it.
    pub fn during(&self, span: Span) -> Self {
        let between =
            self.0.iter().copied().filter(|waypoint| span.from < waypoint.time && waypoint.time < span.to);
        Self(self.at(span.from).into_iter().chain(between).chain(self.at(span.to)).collect())
    }

    /// The move from each waypoint to the next.
    pub fn tracks(&self) -> impl Iterator<Item = Track> {
        self.0.windows(2).map(|pair| track(pair[0], pair[1]))
    }
}

/// The straight, steady move between two waypoints.
pub fn track(from: Waypoint, to: Waypoint) -> Track {
    Track { path: Segment::new(from.at, to.at), time: Span::new(from.time, to.time) }
}
