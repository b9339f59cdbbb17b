//! Builds a [`Recording`] frame by frame, and keeps only the keyframes that it needs.

use std::collections::BTreeMap;

use ghostrun_world::model::World;
use ghostrun_world::text::point;
use ghostrun_world::{Level, Point};

use super::recording::{RecordedEvent, RecordedTrack, Recording, Role};
use crate::wording::label;
use crate::{Event, EventKind, GuardState, Simulation};

/// How far a recorded position may be from the true one, as a fraction of the level's diagonal.
const POSITION_TOLERANCE: f64 = 1e-5;

/// How far a recorded facing may be from the true one, in degrees.
const FACING_TOLERANCE: f64 = 0.05;

pub struct Recorder {
    /// All but the tracks.
    recording: Recording,
    /// The track of each character, by his role and his index among those of that role.
    tracks: BTreeMap<(Role, usize), TrackRecorder>,
    /// [`POSITION_TOLERANCE`] in level units.
    position_tolerance: f64,
}

impl Recorder {
    pub fn new(level: &Level) -> Self {
        let position_tolerance = POSITION_TOLERANCE * World::of(level).bounds().size().length();
        let mut recorder =
            Self { recording: Recording::default(), tracks: BTreeMap::new(), position_tolerance };
        let sensors = World::of(level).sensors();
        for (index, guard) in sensors.guard_ids().enumerate() {
            recorder.track(Role::Guard, index).track.name = sensors.name(guard).into();
        }
        recorder
    }

    /// The track of a character, which is begun if he has none yet.
    pub fn track(&mut self, role: Role, index: usize) -> &mut TrackRecorder {
        self.tracks.entry((role, index)).or_insert_with(|| {
            let name = match role {
                Role::Walker | Role::Character => format!("{} {}", label(&role), index + 1),
                _ => label(&role),
            };
            TrackRecorder::new(role, name, self.position_tolerance)
        })
    }

    pub fn add_event(&mut self, level: &Level, event: &Event) {
        let id = World::of(level).sensors().name(event.guard.0).to_owned();
        if event.kind == EventKind::Became(GuardState::Down) {
            self.recording.downed.insert(id.clone(), event.time);
        }
        let text = event.describe(level);
        self.recording.events.push(RecordedEvent {
            t: event.time,
            guard: Some(id),
            event: Some(event.kind),
            text,
        });
    }

    pub fn add_noise(&mut self, time: f64, at: Point) {
        self.recording.noises.push((time, at));
        let text = format!("a noise at {}", point(at));
        self.recording.events.push(RecordedEvent { t: time, guard: None, event: None, text });
    }

    /// Records the guards, the player, the companion and the doors as they are at `time`.
    pub fn add_frame(&mut self, simulation: &Simulation, time: f64, player: Option<Point>) {
        self.recording.duration = time;
        for guard in simulation.guards().take(simulation.world().sensors().guard_count()) {
            let track = self.track(Role::Guard, guard.id.index());
            track.add_pose(time, guard.at, guard.facing);
            track.set_state(time, guard.activity());
        }
        if let Some(at) = player {
            self.track(Role::Player, 0).add_pose(time, at, 0.0);
        }
        if let Some(companion) = simulation.companion() {
            let track = self.track(Role::Companion, 0);
            track.add_pose(time, companion.at, 0.0);
            track.set_state(time, label(&companion.state));
        }
        for door in simulation.open_doors() {
            if !self.recording.opened.contains_key(door) {
                self.recording.opened.insert(door.into(), time);
            }
        }
    }

    pub fn finish(self, simulation: &Simulation) -> Recording {
        let tracks = self.tracks.into_values().map(|recorder| recorder.track).collect();
        Recording { tracks, openings: simulation.openings().to_vec(), ..self.recording }
    }
}

/// Compresses one character's poses as they come, in the manner of swinging-door compression: the last keyframe moves
/// forward for as long as one straight line passes within the tolerance of every pose that it replaces.
pub struct TrackRecorder {
    track: RecordedTrack,
    /// The tolerance of x, y and the facing.
    tolerances: [f64; 3],
    /// For x, y and the facing, the least and the greatest slope that such a line can have.
    slopes: [[f64; 2]; 3],
}

impl TrackRecorder {
    fn new(role: Role, name: String, position_tolerance: f64) -> Self {
        Self {
            track: RecordedTrack { role, name, points: Vec::new(), states: Vec::new() },
            tolerances: [position_tolerance, position_tolerance, FACING_TOLERANCE],
            slopes: Default::default(),
        }
    }

    /// Adds a pose, unless it is no later than the last. `facing` is in degrees.
    pub fn add_pose(&mut self, time: f64, [x, y]: Point, facing: f64) {
        let points = &mut self.track.points;
        // Unwrap the facing, so that interpolation turns the shorter way.
        let facing = points
            .last()
            .map_or(facing, |&[.., last]| last + (facing - last + 180.0).rem_euclid(360.0) - 180.0);
        let new = [time, x, y, facing];
        // The slope from the keyframe `from` to the new pose, with `offset` added to the new value.
        let slope = |from: [f64; 4], axis: usize, offset: f64| {
            (new[axis + 1] + offset - from[axis + 1]) / (time - from[0])
        };
        let fits = |from, axis: usize| {
            (self.slopes[axis][0]..=self.slopes[axis][1]).contains(&slope(from, axis, 0.0))
        };
        match points[..] {
            [.., [last_time, ..]] if last_time >= time => return,
            [.., from, _] if (0..3).all(|axis| fits(from, axis)) => _ = points.pop(),
            _ => self.slopes = [[f64::MIN, f64::MAX]; 3],
        }
        // Narrow the slopes, so that a later line also passes near this pose.
        if let Some(&from) = points.last() {
            for (axis, ([min, max], tolerance)) in self.slopes.iter_mut().zip(self.tolerances).enumerate() {
                *min = min.max(slope(from, axis, -tolerance));
                *max = max.min(slope(from, axis, tolerance));
            }
        }
        points.push(new);
    }

    pub fn set_state(&mut self, time: f64, state: String) {
        if self.track.states.last().is_none_or(|(_, last)| *last != state) {
            self.track.states.push((time, state));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_motion_keeps_only_its_corners_and_the_facing_does_not_wrap() {
        let mut recorder = TrackRecorder::new(Role::Guard, String::new(), 1e-6);
        for time in (0..=8).map(f64::from) {
            let at = [time.min(4.0), (time - 4.0).max(0.0)];
            recorder.add_pose(time, at, (340.0 + 10.0 * time) % 360.0);
        }
        assert_eq!(
            recorder.track.points,
            [[0.0, 0.0, 0.0, 340.0], [4.0, 4.0, 0.0, 380.0], [8.0, 4.0, 4.0, 420.0]]
        );
    }
}
