use std::ops::ControlFlow;
use std::sync::Arc;

use super::drift::Drift;
use super::walker::{Pass, Pose, walk};
use super::{FOREVER, Leg, TIME_ROUNDING, blurred};
use crate::format::Guard;
use crate::geometry::{Rect, Span, Vec2};
use crate::work::WorkLimitExceeded;

/// Laps tried, and steps taken after the third lap, in looking for a pose that repeats.
const LAPS_TO_REPEAT: usize = 24;
const STEPS_TO_REPEAT: usize = 128;

/// Once the rounding of a time spans more laps than this, where the guard is then cannot be told.
const MOST_LAPS_IN_AN_INSTANT: f64 = 32.0;

/// A guard's whole future: an prefix, then a cycle without end.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub(super) prefix: Vec<Leg>,
    pub(super) prefix_end: f64,
    /// Timed from the cycle's start. For a guard who drifts, it is the first cycle only.
    cycle: Vec<Leg>,
    period: f64,
    pub(super) drift: Option<Arc<Drift>>,
    /// The laps of the drift that were over before the first cycle.
    pub(super) laps_skipped: u64,
    turns_instantly: bool,
}

/// What a guard does after his prefix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Periodicity {
    /// He stands for ever.
    Rests,
    /// He does the same with this period.
    Repeats(f64),
    /// He covers the same ground with this period, but faces differently each time.
    Drifts(f64),
}

impl Timeline {
    pub fn new(guard: &Guard, epsilon: f64) -> Self {
        let intro = walk(guard, &guard.intro, Pose::new(guard.at.into(), guard.facing), epsilon);
        let mut passes = vec![intro];
        // `passes[k]` ends at the pose in which lap k + 1 starts.
        while passes.len() <= 3
            || passes.len() <= LAPS_TO_REPEAT.min(STEPS_TO_REPEAT / guard.patrol.len().max(1))
        {
            let lap = walk(guard, &guard.patrol, passes[passes.len() - 1].end, epsilon);
            let stands_still =
                lap.legs.iter().all(|leg| leg.path.is_point() && leg.turn == 0.0) && !lap.turns_instantly;
            if stands_still {
                return Self::resting(guard, &passes);
            }
            let first_repeat = passes.iter().position(|pass| pass.end.matches(lap.end));
            let takes_no_time = lap.duration == 0.0;
            passes.push(lap);
            if takes_no_time {
                return Self::resting(guard, &passes);
            }
            if let Some(last_of_opening) = first_repeat {
                return Self::cycling(&passes, last_of_opening + 1);
            }
        }
        let drift = Drift::new(guard, passes[1].end, epsilon);
        Self { drift: Some(Arc::new(drift)), ..Self::cycling(&passes[..3], 2) }
    }

    fn cycling(passes: &[Pass], opening_passes: usize) -> Self {
        let (prefix, prefix_end) = end_to_end(&passes[..opening_passes]);
        let (cycle, period) = end_to_end(&passes[opening_passes..]);
        let turns_instantly = passes.iter().any(|pass| pass.turns_instantly);
        Self { prefix, prefix_end, cycle, period, drift: None, laps_skipped: 0, turns_instantly }
    }

    /// The pose of `guard`, in which he sees for the time `on` and is then blind for the time `off`.
    pub fn blinking(guard: &Guard, on: f64, off: f64) -> Self {
        let pose = Pose::new(guard.at.into(), guard.facing);
        let blind = Leg { view: Rect::EMPTY, ..pose.held(guard, Span::new(on, on + off)) };
        let cycle = vec![pose.held(guard, Span::new(0.0, on)), blind];
        Self { cycle, period: on + off, ..Self::cycling(&[], 0) }
    }

    fn resting(guard: &Guard, passes: &[Pass]) -> Self {
        let mut timeline = Self::cycling(passes, passes.len());
        timeline
            .prefix
            .push(passes[passes.len() - 1].end.held(guard, Span::new(timeline.prefix_end, FOREVER)));
        timeline
    }

    /// When the cycle or the rest begins.
    pub fn prefix_end(&self) -> f64 {
        self.prefix_end
    }

    pub fn periodicity(&self) -> Periodicity {
        match self.drift {
            _ if self.cycle.is_empty() => Periodicity::Rests,
            None => Periodicity::Repeats(self.period),
            Some(_) => Periodicity::Drifts(self.period),
        }
    }

    /// Whether each lap finds him turned differently.
    #[inline]
    pub fn drifts(&self) -> bool {
        matches!(self.periodicity(), Periodicity::Drifts(_))
    }

    /// The length of the cycle, or 0 for a guard who rests.
    pub fn period(&self) -> f64 {
        self.period
    }

    /// When his opening is over and a whole cycle has passed since `time`. Unless he drifts, he does
    /// nothing after that which he has not done since `time`.
    #[inline]
    pub fn a_lap_after(&self, time: f64) -> f64 {
        time.max(self.prefix_end) + self.period
    }

    /// The one pose of a guard who holds it from start to finish.
    pub fn fixed_pose(&self) -> Option<&Leg> {
        self.prefix.last().filter(|rest| rest.time == Span::new(0.0, FOREVER))
    }

    pub fn turns_instantly(&self) -> bool {
        self.turns_instantly
    }

    /// The legs before the cycle. A guard who rests does so on the last of them.
    pub fn prefix(&self) -> &[Leg] {
        &self.prefix
    }

    /// The legs of the first cycle, timed from its start.
    pub fn cycle(&self) -> &[Leg] {
        &self.cycle
    }

    /// Legs that between them cover all the ground that he ever walks.
    pub fn all_legs(&self) -> impl Iterator<Item = &Leg> {
        self.prefix.iter().chain(&self.cycle)
    }

    /// The legs that he does again and again, or the one on which he rests.
    pub fn lasting_legs(&self) -> &[Leg] {
        if self.cycle.is_empty() { &self.prefix[self.prefix.len() - 1..] } else { &self.cycle }
    }

    /// His position, and his heading in radians. At an instant turn it is the heading before the turn.
    pub fn pose(&self, time: f64) -> Result<(Vec2, f64), WorkLimitExceeded> {
        self.visit_legs(Span::instant(time), |leg| ControlFlow::Break(leg.pose(time)))?
            .ok_or(WorkLimitExceeded)
    }

    /// Calls `visit` in order with each leg that touches `time`, until it breaks with a value.
    #[inline]
    pub fn visit_legs<T>(
        &self,
        time: Span,
        visit: impl FnMut(&Leg) -> ControlFlow<T>,
    ) -> Result<Option<T>, WorkLimitExceeded> {
        self.visit_legs_reusing(&mut Vec::new(), time, visit)
    }

    /// The same, with the laps of a guard who drifts made in `spare`.
    #[inline]
    pub fn visit_legs_reusing<T>(
        &self,
        spare: &mut Vec<Leg>,
        time: Span,
        mut visit: impl FnMut(&Leg) -> ControlFlow<T>,
    ) -> Result<Option<T>, WorkLimitExceeded> {
        let time = blurred(time);
        let mut visit_from = |legs: &[Leg], offset: f64| {
            let first = legs.partition_point(|leg| leg.time.to + offset < time.from);
            (legs[first..].iter().take_while(|leg| leg.time.from + offset <= time.to))
                .find_map(|leg| visit(&Leg { time: leg.time.shifted(offset), ..*leg }).break_value())
        };
        if self.cycle.is_empty() || time.from <= self.prefix_end {
            let found = visit_from(&self.prefix, 0.0);
            if found.is_some() || self.cycle.is_empty() || time.to < self.prefix_end {
                return Ok(found);
            }
        }
        let lap_at = |time: f64| ((time - self.prefix_end) / self.period) as u64;
        for lap in lap_at(time.from)..=lap_at(time.to) {
            let offset = self.prefix_end + lap as f64 * self.period;
            let found = match &self.drift {
                _ if offset * TIME_ROUNDING > MOST_LAPS_IN_AN_INSTANT * self.period => {
                    return Err(WorkLimitExceeded);
                }
                None => visit_from(&self.cycle, offset),
                Some(drift) => visit_from(
                    drift.lap(lap.saturating_add(self.laps_skipped), spare).ok_or(WorkLimitExceeded)?,
                    offset,
                ),
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

fn end_to_end(passes: &[Pass]) -> (Vec<Leg>, f64) {
    let (mut legs, mut now) = (Vec::with_capacity(passes.iter().map(|pass| pass.legs.len()).sum()), 0.0);
    for pass in passes {
        legs.extend(pass.legs.iter().map(|leg| Leg { time: leg.time.shifted(now), ..*leg }));
        now += pass.duration;
    }
    (legs, now)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::{PatrolStep, Turning};

    fn timeline(turn_speed: Option<f64>, turning: Turning, patrol: Vec<PatrolStep>) -> Timeline {
        Timeline::new(&Guard { turn_speed, turning, patrol, ..Guard::new("a", [0.0, 0.0], 60.0, 5.0) }, 1e-7)
    }

    fn assert_pose(timeline: &Timeline, time: f64, at: [f64; 2], degrees: f64) {
        let (position, heading) = timeline.pose(time).unwrap();
        assert!(position.distance(at.into()) < 1e-9, "at {position}");
        let off = (heading.to_degrees() - degrees + 180.0).rem_euclid(360.0) - 180.0;
        assert!(off.abs() < 1e-6, "facing {}", heading.to_degrees());
    }

    fn there_and_back() -> Vec<PatrolStep> {
        vec![PatrolStep::move_to([4.0, 0.0]), PatrolStep::move_to([0.0, 0.0])]
    }

    #[test]
    fn the_first_lap_differs_because_facing_carries_over() {
        let timeline = timeline(Some(90.0), Turning::InPlace, there_and_back());
        assert_eq!((timeline.prefix_end(), timeline.periodicity()), (10.0, Periodicity::Repeats(12.0)));
        assert_pose(&timeline, 5.0, [4.0, 0.0], 90.0);
        assert_pose(&timeline, 10.0 + 12e6 + 1.0, [0.0, 0.0], 270.0);
    }

    #[test]
    fn a_turn_while_walking_ends_on_arrival() {
        let timeline = timeline(Some(10.0), Turning::WhileWalking, there_and_back());
        assert_pose(&timeline, 6.0, [2.0, 0.0], 20.0);
        assert_pose(&timeline, 8.0, [0.0, 0.0], 40.0);
        assert_pose(&timeline, 10.0, [2.0, 0.0], 20.0);
    }

    #[test]
    fn what_is_left_of_a_routine_agrees_with_the_whole() {
        let whole = || timeline(Some(90.0), Turning::InPlace, there_and_back());
        for (skipped, time) in [0.0, 4.5, 10.0, 23.0, 34.0]
            .into_iter()
            .flat_map(|it| [0.0, 0.7, 9.1, 40.3].map(|time| (it, time)))
        {
            let (at, heading) = whole().pose(skipped + time).unwrap();
            assert_pose(&whole().from_time(skipped).unwrap(), time, at.into(), heading.to_degrees());
        }
    }

    #[test]
    fn a_guard_who_never_turns_keeps_his_facing() {
        assert_pose(&timeline(None, Turning::Never, there_and_back()), 7.0, [1.0, 0.0], 0.0);
    }

    #[test]
    fn a_facing_that_never_repeats_is_followed() {
        let timeline = timeline(Some(7.0), Turning::InPlace, vec![PatrolStep::turn(7.0)]);
        assert_eq!(timeline.periodicity(), Periodicity::Drifts(1.0));
        assert_pose(&timeline, 100_000.5, [0.0, 0.0], 700_003.5);
        assert_pose(&timeline.from_time(40.25).unwrap().from_time(9.5).unwrap(), 50.25, [0.0, 0.0], 700.0);
    }

    #[test]
    fn a_guard_stands_after_a_lap_that_takes_no_time() {
        let timeline = timeline(None, Turning::InPlace, vec![PatrolStep::turn(90.0)]);
        assert_eq!(timeline.periodicity(), Periodicity::Rests);
        assert_pose(&timeline, 0.0, [0.0, 0.0], 0.0);
        assert_pose(&timeline, 50.0, [0.0, 0.0], 90.0);
    }

    #[test]
    fn a_near_half_turn_goes_counter_clockwise() {
        let heading_halfway = |target| timeline(Some(90.0), Turning::InPlace, vec![PatrolStep::face(target)]);
        assert_pose(&heading_halfway(180.000_000_5), 1.0, [0.0, 0.0], 90.0);
        assert_pose(&heading_halfway(180.000_01), 1.0, [0.0, 0.0], 270.0);
    }
}
