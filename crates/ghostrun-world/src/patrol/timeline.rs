//! A guard's routine as a function of time, and the search for its period.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::drift::Drift;
use super::steps::{Pass, Pose, shortest_turn, walk};
use super::{FOREVER, Leg, TIME_ROUNDING, widened_by_rounding};
use crate::format::{Guard, Turning};
use crate::geometry::{Rect, Span, Vec2};
use crate::work::WorkLimitExceeded;

/// The most laps that are simulated in search of a pose that repeats.
const MAX_LAPS_TRIED: usize = 24;
/// After the third lap, the search also stops at this many patrol steps in all.
const MAX_STEPS_TRIED: usize = 128;
/// The search goes on for a guard whose facing may be settling, up to this many laps and this many steps in all.
const MAX_SETTLING_LAPS: usize = 256;
const MAX_SETTLING_STEPS: usize = 4_096;

/// Once the rounding error of a time is longer than this many laps, the guard's pose at that time is unknown.
const MAX_LAPS_PER_INSTANT: f64 = 32.0;

/// A guard's whole routine: a prefix that happens once, and then a cycle that repeats for ever.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub(super) prefix: Vec<Leg>,
    /// The time at which the cycle begins.
    pub(super) prefix_end: f64,
    /// The legs of the cycle, timed from its start. If the facing drifts, these are those of the first cycle only.
    cycle: Vec<Leg>,
    period: f64,
    /// Computes each lap, if the facing never repeats.
    pub(super) drift: Option<Arc<Drift>>,
    /// How many laps of `drift` were over before the first cycle, in a timeline that has been cut.
    pub(super) laps_skipped: u64,
    /// How many seconds have been cut from its start. Its times are only as precise as times of that size.
    pub time_skipped: f64,
    turns_instantly: bool,
}

/// What a guard does after the prefix of his routine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Periodicity {
    /// The guard stands still for ever.
    Rests,
    /// The guard repeats the same poses, with this period in seconds.
    Repeats(f64),
    /// The guard repeats the same path with this period in seconds, but faces differently in each lap.
    Drifts(f64),
}

impl Timeline {
    /// The routine of `guard`, whose patrol must be plain steps. A move of `epsilon` or less does nothing.
    ///
    /// Laps are simulated until one ends in a pose in which an earlier one began. The laps between the two are the
    /// cycle. If none does, the facing drifts.
    pub fn new(guard: &Guard, epsilon: f64) -> Self {
        let intro = walk(guard, &guard.intro, Pose::new(guard.at.into(), guard.facing), epsilon);
        let mut passes = vec![intro];
        // `passes[k]` ends at the pose in which lap k + 1 starts.
        while is_worth_another_lap(guard, &passes) {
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
            if let Some(last_of_prefix) = first_repeat {
                return Self::cycling(&passes, last_of_prefix + 1);
            }
        }
        let drift = Drift::new(guard, passes[1].end, epsilon);
        Self { drift: Some(Arc::new(drift)), ..Self::cycling(&passes[..3], 2) }
    }

    /// The timeline whose prefix is the first `prefix_passes` of `passes`, and whose cycle is the rest.
    fn cycling(passes: &[Pass], prefix_passes: usize) -> Self {
        let (prefix, prefix_end) = end_to_end(&passes[..prefix_passes]);
        let (cycle, period) = end_to_end(&passes[prefix_passes..]);
        let turns_instantly = passes.iter().any(|pass| pass.turns_instantly);
        Self {
            prefix,
            prefix_end,
            cycle,
            period,
            drift: None,
            laps_skipped: 0,
            time_skipped: 0.0,
            turns_instantly,
        }
    }

    /// The timeline of a timed laser: it keeps the pose of `guard`, senses for `on` seconds and is blind for `off`.
    pub(crate) fn blinking(guard: &Guard, on: f64, off: f64) -> Self {
        let pose = Pose::new(guard.at.into(), guard.facing);
        let blind = Leg { view: Rect::EMPTY, ..pose.held(guard, Span::new(on, on + off)) };
        let cycle = vec![pose.held(guard, Span::new(0.0, on)), blind];
        Self { cycle, period: on + off, ..Self::cycling(&[], 0) }
    }

    /// The timeline of a guard who does `passes` and then stands for ever.
    fn resting(guard: &Guard, passes: &[Pass]) -> Self {
        let mut timeline = Self::cycling(passes, passes.len());
        timeline
            .prefix
            .push(passes[passes.len() - 1].end.held(guard, Span::new(timeline.prefix_end, FOREVER)));
        timeline
    }

    /// The time at which the cycle, or the final rest, begins.
    pub fn prefix_end(&self) -> f64 {
        self.prefix_end
    }

    /// What the guard does after the prefix.
    pub fn periodicity(&self) -> Periodicity {
        match self.drift {
            _ if self.cycle.is_empty() => Periodicity::Rests,
            None => Periodicity::Repeats(self.period),
            Some(_) => Periodicity::Drifts(self.period),
        }
    }

    /// Whether the guard faces differently in each lap.
    #[inline]
    pub fn drifts(&self) -> bool {
        matches!(self.periodicity(), Periodicity::Drifts(_))
    }

    /// The degrees that a guard whose facing drifts turns in each lap, if that is the same in every lap.
    pub fn turn_per_lap(&self) -> Option<f64> {
        self.drift.as_ref()?.turn_per_lap()
    }

    /// The duration of the cycle in seconds, or 0 for a guard who rests.
    pub fn period(&self) -> f64 {
        self.period
    }

    /// The earliest time by which the prefix is over and a whole cycle has passed since `time`. Unless the facing
    /// drifts, every later pose is one that the guard has already taken since `time`.
    #[inline]
    pub fn one_lap_after(&self, time: f64) -> f64 {
        time.max(self.prefix_end) + self.period
    }

    /// The only leg of a guard who never moves or turns. It is `None` for any other guard.
    pub fn fixed_pose(&self) -> Option<&Leg> {
        self.prefix.last().filter(|rest| rest.time == Span::new(0.0, FOREVER))
    }

    /// Whether the routine has a turn that takes no time.
    pub(crate) fn turns_instantly(&self) -> bool {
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

    /// The legs of the prefix and of the first cycle. Together they cover every position that the guard ever has.
    pub fn all_legs(&self) -> impl Iterator<Item = &Leg> {
        self.prefix.iter().chain(&self.cycle)
    }

    /// The legs that go on for ever: those of the cycle, or else the one on which the guard rests.
    pub fn repeating_legs(&self) -> &[Leg] {
        if self.cycle.is_empty() { &self.prefix[self.prefix.len() - 1..] } else { &self.cycle }
    }

    /// The guard's position at `time`, and his heading in radians. At an instant turn it is the heading before the
    /// turn.
    pub fn pose(&self, time: f64) -> Result<(Vec2, f64), WorkLimitExceeded> {
        self.visit_legs(Span::instant(time), |leg| ControlFlow::Break(leg.pose(time)))?
            .ok_or(WorkLimitExceeded)
    }

    /// Calls `visit` in order with each leg that overlaps or touches `time`. Returns the value with which `visit`
    /// breaks, if it does. Fails if `time` is too many laps away to follow.
    #[inline]
    pub fn visit_legs<T>(
        &self,
        time: Span,
        visit: impl FnMut(&Leg) -> ControlFlow<T>,
    ) -> Result<Option<T>, WorkLimitExceeded> {
        self.visit_legs_reusing(&mut Vec::new(), time, visit)
    }

    /// Like [`Timeline::visit_legs`], but the laps of a guard whose facing drifts are built in `buffer`, which
    /// saves allocations.
    #[inline]
    pub fn visit_legs_reusing<T>(
        &self,
        buffer: &mut Vec<Leg>,
        time: Span,
        mut visit: impl FnMut(&Leg) -> ControlFlow<T>,
    ) -> Result<Option<T>, WorkLimitExceeded> {
        let time = widened_by_rounding(time);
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
                _ if offset * TIME_ROUNDING > MAX_LAPS_PER_INSTANT * self.period => {
                    return Err(WorkLimitExceeded);
                }
                None => visit_from(&self.cycle, offset),
                Some(drift) => visit_from(
                    drift.lap(lap.saturating_add(self.laps_skipped), buffer).ok_or(WorkLimitExceeded)?,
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

/// Whether to simulate one more lap of `guard` after `passes`, in search of a pose that repeats.
///
/// A guard who turns while walking may leave every turn unfinished. His facing then creeps, lap by lap, towards one
/// that repeats, unless it goes all the way round.
fn is_worth_another_lap(guard: &Guard, passes: &[Pass]) -> bool {
    let is_within = |laps: usize, steps: usize| passes.len() <= laps.min(steps / guard.patrol.len().max(1));
    let creep = |pair: &[Pass]| shortest_turn(pair[0].end.heading, pair[1].end.heading).abs();
    passes.len() <= 3
        || is_within(MAX_LAPS_TRIED, MAX_STEPS_TRIED)
        || guard.turning == Turning::WhileWalking
            && is_within(MAX_SETTLING_LAPS, MAX_SETTLING_STEPS)
            && passes.windows(2).map(creep).sum::<f64>() < 360.0
}

/// The legs of `passes`, timed one after another from 0, and their total duration.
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
    use crate::format::PatrolStep;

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
            assert_pose(&whole().starting_at(skipped).unwrap(), time, at.into(), heading.to_degrees());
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
        assert_pose(
            &timeline.starting_at(40.25).unwrap().starting_at(9.5).unwrap(),
            50.25,
            [0.0, 0.0],
            700.0,
        );
    }

    fn with_turn_time(seconds: f64, turning: Turning, patrol: Vec<PatrolStep>) -> Timeline {
        let guard = Guard::new("a", [0.0, 0.0], 60.0, 5.0);
        Timeline::new(&Guard { turn_time: Some(seconds), turning, patrol, ..guard }, 1e-7)
    }

    #[test]
    fn every_turn_takes_the_turn_time_unless_its_step_says_otherwise() {
        let own_speed = PatrolStep { turn_speed: Some(10.0), ..PatrolStep::turn(40.0) };
        let own_time = PatrolStep { turn_time: Some(1.0), ..PatrolStep::face(0.0) };
        let steps =
            vec![PatrolStep::face(0.0), PatrolStep::face(10.0), PatrolStep::turn(90.0), own_speed, own_time];
        let timeline = with_turn_time(2.0, Turning::InPlace, steps);
        assert_eq!(timeline.periodicity(), Periodicity::Repeats(9.0));
        for (time, degrees) in [(1.0, 5.0), (3.0, 55.0), (5.0, 110.0), (8.5, 70.0)] {
            assert_pose(&timeline, time, [0.0, 0.0], degrees);
        }
    }

    #[test]
    fn a_facing_that_settles_slowly_is_found_to_repeat() {
        // Each walk leaves two thirds of its turn undone, so the facing nears 72° and 108° at the two ends.
        let halting = with_turn_time(12.0, Turning::WhileWalking, there_and_back());
        assert!(matches!(halting.periodicity(), Periodicity::Repeats(_)));
        assert_pose(&halting, 8e3 + 4.0, [4.0, 0.0], 72.0);
        // This guard gains 2° in each lap, until a turn can be finished.
        let uneven = vec![
            PatrolStep::move_to([4.0, 0.0]),
            PatrolStep { speed: Some(0.5), ..there_and_back()[1].clone() },
        ];
        assert_eq!(
            timeline(Some(0.5), Turning::WhileWalking, uneven).periodicity(),
            Periodicity::Repeats(12.0)
        );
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
