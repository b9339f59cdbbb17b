//! Finds the lap in a guard's recorded motion.
//!
//! A script counts time in whole frames, so one lap may last a few frames longer than the next. Poses are therefore
//! compared with some slack in time, and the lap is given its mean duration.

use crate::trace::{Keyframe, Tolerance, shortest_turn};

/// One lap may fall behind or run ahead of the last by this many seconds.
const LAP_SLACK: f64 = 0.2;
/// The routine keeps within this many frames of the recording.
const FIT_SLACK: usize = 2;

/// About this many poses are looked for in the last lap.
const SAMPLES: usize = 149;

/// A recording as a part that is played once and a part that repeats.
pub struct Laps {
    pub prefix: Vec<Keyframe>,
    /// It has one keyframe if the guard comes to rest.
    pub cycle: Vec<Keyframe>,
    /// By how much the longest recorded lap is longer than the shortest, in seconds.
    pub spread: f64,
    /// Whether only the guard's places repeat, and only roughly. The prefix then holds all but the last lap.
    pub is_rough: bool,
}

impl Laps {
    /// Splits `poses`, which has one for each frame. Returns `None` unless its last two thirds are laps.
    pub fn find(poses: &[Keyframe], tolerance: Tolerance) -> Option<Self> {
        let last = poses.len().checked_sub(1).filter(|&last| last >= 3)?;
        let recording = Recording { poses, tolerance, frame: poses[1].time - poses[0].time };
        let is_at_rest = |index: usize| recording.is_near(&poses[index], &poses[last], 0.0, 0.0);
        let rests_from = (0..last).rfind(|&index| !is_at_rest(index)).map_or(0, |index| index + 1);
        if rests_from <= last / 3 {
            // The tolerance may hide the last frames of the guard's approach.
            let end =
                (rests_from..last).find(|&index| poses[index].at == poses[last].at).unwrap_or(rests_from);
            return Some(Self {
                prefix: poses[..end].into(),
                cycle: vec![poses[end]],
                spread: 0.0,
                is_rough: false,
            });
        }
        let slack = (LAP_SLACK / recording.frame).ceil() as usize;
        let roughly = (1..=last / 3).find(|&lap| recording.repeats_after(lap, slack.min(lap / 8)))?;
        Some(recording.split(roughly, slack.min(roughly / 8)))
    }

    /// Like [`find`](Self::find), for a guard who comes back to within `distance` of each place, but not in the same way.
    pub fn find_roughly(poses: &[Keyframe], distance: f64) -> Option<Self> {
        let Self { cycle, .. } = Self::find(poses, Tolerance { distance, angle: f64::INFINITY })?;
        let (prefix, cycle) = poses.split_at(poses.len() - cycle.len());
        Some(Self { prefix: prefix.into(), cycle: cycle.into(), spread: 0.0, is_rough: true })
    }
}

struct Recording<'a> {
    poses: &'a [Keyframe],
    tolerance: Tolerance,
    /// The duration of a frame.
    frame: f64,
}

impl Recording<'_> {
    fn last(&self) -> usize {
        self.poses.len() - 1
    }

    /// Whether two poses are equal, within the tolerance plus a `distance` and an `angle`.
    fn is_near(&self, a: &Keyframe, b: &Keyframe, distance: f64, angle: f64) -> bool {
        a.at.distance(b.at) <= self.tolerance.distance + distance
            && turn_between(a, b) <= self.tolerance.angle + angle
    }

    /// Whether the pose at `index` also occurs within `slack` frames of the frame `other`, or between two of those.
    fn recurs(&self, index: usize, other: usize, slack: usize) -> bool {
        let occurs_at = |frame: usize| {
            let [pose, next] = [frame, frame + 1].map(|frame| &self.poses[frame.min(self.last())]);
            self.is_near(&self.poses[index], pose, pose.at.distance(next.at), turn_between(pose, next))
        };
        occurs_at(other) || (other.saturating_sub(slack)..=other + slack).any(occurs_at)
    }

    /// Whether the motion repeats after about `lap` frames, throughout the last two thirds of the recording.
    fn repeats_after(&self, lap: usize, slack: usize) -> bool {
        let frames = self.last() / 3 + lap..=self.last();
        let is_a_lap_away = |index: usize| self.recurs(index, index - lap, slack);
        frames.clone().step_by(64).all(is_a_lap_away)
            && frames.clone().all(is_a_lap_away)
            && self.stays_within(lap)
    }

    /// Whether the guard keeps to the poses of the last `lap` frames. Slow motion is nearly equal to itself a short
    /// time later, but does not come back to where it was.
    fn stays_within(&self, lap: usize) -> bool {
        let mut samples = (self.last() / 3..self.last()).step_by(self.last().div_ceil(SAMPLES));
        samples.all(|index| self.recurs(index, self.last() - lap / 2, lap))
    }

    /// How unlike the `length` frames that end at `end` are those that end the recording.
    fn mismatch(&self, end: usize, length: usize) -> f64 {
        let pairs = self.poses[..=end].iter().rev().zip(self.poses.iter().rev()).take(length);
        let errors = pairs.map(|(a, b)| {
            a.at.distance(b.at) / self.tolerance.distance + turn_between(a, b) / self.tolerance.angle
        });
        errors.sum::<f64>() / length.min(end + 1) as f64
    }

    /// Makes the last lap the cycle, and keeps as a prefix only the frames that earlier laps of it would get wrong.
    fn split(&self, roughly: usize, slack: usize) -> Laps {
        // The frames at which laps end, from the last one backwards.
        let mut ends = vec![self.last()];
        let mut lap = roughly;
        while let Some(guess) = ends[ends.len() - 1]
            .checked_sub(lap)
            .filter(|&guess| guess >= self.last() / 3 + lap / 2 || ends.len() == 1)
        {
            let reach = (2 * slack + 1).min(lap / 3);
            let mismatches = (guess - reach..=guess + reach).map(|end| (end, self.mismatch(end, roughly)));
            let end = mismatches.min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(guess, |(end, _)| end);
            lap = ends[ends.len() - 1] - end;
            ends.push(end);
        }
        let durations = || ends.windows(2).map(|pair| pair[0] - pair[1]);
        let spread = durations().max().unwrap_or(0) - durations().min().unwrap_or(0);
        let mean = durations().sum::<usize>() as f64 / durations().len() as f64;
        let last_lap = (ends[0] - ends[1]) as f64;

        let frame_in_last_lap = |index: usize| {
            let laps_before_the_end = (self.last() - index) as f64 / mean;
            self.last() - (laps_before_the_end.fract() * last_lap).round() as usize
        };
        let is_wrong = |&index: &usize| !self.recurs(index, frame_in_last_lap(index), FIT_SLACK);
        let fits_from = (0..self.last()).rfind(is_wrong).map_or(0, |index| index + 1);
        let laps_that_fit = ((self.last() - fits_from) as f64 / mean).floor().max(1.0);
        let begin = self.poses[self.last()].time - laps_that_fit * mean * self.frame;
        let prefix = &self.poses[..self.poses.partition_point(|pose| pose.time < begin - self.frame / 2.0)];
        // Facings are not wrapped, so take whole turns off the last lap's to make it follow on from the prefix.
        let facing = |pose: &Keyframe| pose.facing.unwrap_or_default();
        let turns = (facing(&self.poses[ends[1]]) - facing(&self.poses[prefix.len()])) / 360.0;
        let cycle = self.poses[ends[1]..].iter().enumerate().map(|(index, pose)| Keyframe {
            time: begin + index as f64 * mean / last_lap * self.frame,
            at: pose.at,
            facing: Some(facing(pose) - 360.0 * turns.round()),
        });
        Laps {
            prefix: prefix.into(),
            cycle: cycle.collect(),
            spread: spread as f64 * self.frame,
            is_rough: false,
        }
    }
}

fn turn_between(a: &Keyframe, b: &Keyframe) -> f64 {
    a.facing.zip(b.facing).map_or(0.0, |(a, b)| shortest_turn(a, b).abs())
}

#[cfg(test)]
mod tests {
    use ghostrun_world::geometry::Vec2;

    use super::*;

    fn laps(pose_at: impl Fn(f64) -> (f64, f64)) -> Option<Laps> {
        Laps::find(&poses(pose_at), Tolerance { distance: 2.0, angle: 1.0 })
    }

    /// The poses in 90 s of a guard whose x and facing are given by the time.
    fn poses(pose_at: impl Fn(f64) -> (f64, f64)) -> Vec<Keyframe> {
        let pose = |frame: u32| {
            let time = f64::from(frame) / 60.0;
            let (x, facing) = pose_at(time);
            Keyframe { time, at: Vec2::new(x, 0.0), facing: Some(facing) }
        };
        (0..=90 * 60).map(pose).collect()
    }

    fn duration(Laps { cycle, .. }: &Laps) -> f64 {
        cycle[cycle.len() - 1].time - cycle[0].time
    }

    /// Walks out and back in `lap` seconds, at 100 a second.
    fn pace(time: f64, lap: f64) -> f64 {
        100.0 * (lap / 2.0 - (time % lap - lap / 2.0).abs())
    }

    #[test]
    fn a_lap_need_not_be_a_whole_number_of_frames() {
        for lap in [0.77, 4.0, 7.31, 13.777, 29.0] {
            let found = laps(|time| (pace(time, lap), 0.0)).unwrap();
            assert!((duration(&found) - lap).abs() < 0.01, "{lap} s was taken for {} s", duration(&found));
            assert!(found.cycle[0].time < lap + 0.1 && found.spread < 0.02);
        }
    }

    #[test]
    fn a_sweep_at_a_waypoint_is_not_taken_for_the_lap() {
        let routine = |time: f64| match time % 25.0 {
            walking @ ..5.0 => (pace(walking, 5.0), 0.0),
            looking => (0.0, 40.0 * ((looking - 5.0) * std::f64::consts::PI).sin()),
        };
        assert!((duration(&laps(routine).unwrap()) - 25.0).abs() < 0.02);
    }

    #[test]
    fn what_comes_before_the_laps_is_kept() {
        let found =
            laps(|time| (if time < 12.0 { 5.0 * (time - 12.0) } else { pace(time - 12.0, 6.0) }, 0.0))
                .unwrap();
        assert!((11.5..18.1).contains(&found.cycle[0].time) && found.prefix[0].at.x == -60.0);
        let stops = laps(|time| (100.0 * time.min(3.0), 0.0)).unwrap();
        assert_eq!((stops.cycle.len(), stops.cycle[0].time, stops.cycle[0].at.x), (1, 3.0, 300.0));
    }

    #[test]
    fn a_guard_who_turns_now_one_way_and_now_the_other_has_only_a_rough_lap() {
        let side = |time: f64| if ((time / 6.0).floor() as u32).is_power_of_two() { 90.0 } else { -90.0 };
        let poses = poses(|time| (pace(time, 6.0), if time % 6.0 < 1.0 { side(time) } else { 0.0 }));
        assert!(Laps::find(&poses, Tolerance { distance: 2.0, angle: 1.0 }).is_none());
        let found = Laps::find_roughly(&poses, 10.0).unwrap();
        assert!(
            (duration(&found) - 6.0).abs() < 0.02 && found.prefix.len() + found.cycle.len() == poses.len()
        );
    }

    #[test]
    fn a_spin_is_a_lap_of_one_turn() {
        assert!((duration(&laps(|time| (0.0, 50.0 * time)).unwrap()) - 7.2).abs() < 0.02);
    }

    #[test]
    fn motion_that_does_not_repeat_has_no_lap() {
        let slow_drift = |time: f64| (0.5 * time, 0.0);
        let slowing_down = |time: f64| (pace(10.0 * time.sqrt(), 6.0), 0.0);
        let lap_too_long = |time: f64| (pace(time, 50.0), 0.0);
        let stops_late = |time: f64| (pace(time.min(70.0), 6.0), 0.0);
        let creeps_along = |time: f64| (pace(time, 2.0) + 0.7 * time, 0.0);
        let motions: [&dyn Fn(f64) -> (f64, f64); 5] =
            [&slow_drift, &slowing_down, &lap_too_long, &stops_late, &creeps_along];
        for (index, motion) in motions.into_iter().enumerate() {
            assert!(laps(motion).is_none(), "motion {index}");
        }
    }
}
