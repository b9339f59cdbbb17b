//! Cutting a timeline at some time, and joining another to it. Phases and lures need this.

use std::ops::ControlFlow::{Break, Continue};

use super::steps::{Pose, walk};
use super::{FOREVER, Leg, Timeline, widened_by_rounding};
use crate::format::{Guard, PatrolStep};
use crate::geometry::{Span, Vec2};
use crate::limits;
use crate::work::WorkLimitExceeded;

impl Timeline {
    /// The part of the routine from `time` on, with its times counted from then.
    pub(crate) fn starting_at(mut self, time: f64) -> Result<Self, WorkLimitExceeded> {
        // The rest of the lap that is in progress at `time` becomes part of the new prefix.
        let period = self.period();
        let laps = if period == 0.0 { 0.0 } else { ((time - self.prefix_end) / period).ceil().max(0.0) };
        self.laps_skipped = self.laps_skipped.saturating_add(laps as u64);
        self.time_skipped += time;
        let last_lap = match &self.drift {
            _ if laps == 0.0 => Vec::new(),
            None => self.cycle().to_vec(),
            Some(drift) => {
                drift.lap(self.laps_skipped - 1, &mut Vec::new()).ok_or(WorkLimitExceeded)?.to_vec()
            }
        };
        let lap_start = self.prefix_end + (laps - 1.0) * period;
        let legs = self.prefix.iter().copied().chain(last_lap.iter().map(|leg| leg.later_by(lap_start)));
        let rest = legs.filter_map(|leg| leg.during(Span::new(time, FOREVER))).map(|leg| leg.later_by(-time));
        self.prefix = rest.collect();
        self.prefix_end = (self.prefix_end + laps * period - time).max(0.0);
        Ok(self)
    }

    /// Like [`Timeline::pose`], but at an instant turn it gives the heading after the turn.
    pub(crate) fn pose_after(&self, time: f64) -> Result<(Vec2, f64), WorkLimitExceeded> {
        let mut last = None;
        self.visit_legs(Span::instant(time), |leg| {
            last = Some(leg.pose(time));
            Continue::<(), ()>(())
        })?;
        last.ok_or(WorkLimitExceeded)
    }

    /// This routine up to `time`, and `next` from then on. Laps that ended more than a period before `now` are left
    /// out.
    pub(crate) fn replaced(&self, now: f64, time: f64, next: Self) -> Result<Self, WorkLimitExceeded> {
        Ok(next.preceded_by(self.legs_until(now, time)?, time))
    }

    /// This routine with a pause at `time`, during which `guard` does `steps`. The steps must end in the pose in
    /// which they begin. Laps that ended more than a period before `now` are left out.
    pub(crate) fn interrupted(
        &self,
        now: f64,
        time: f64,
        guard: &Guard,
        steps: &[PatrolStep],
        epsilon: f64,
    ) -> Result<Self, WorkLimitExceeded> {
        let (at, heading) = self.pose_after(time)?;
        let detour = walk(guard, steps, Pose::new(at, heading.to_degrees()), epsilon);
        let mut before = self.legs_until(now, time)?;
        before.extend(detour.legs.iter().map(|leg| leg.later_by(time)));
        // Resume just after `time`, because the guard made any instant turn that was due before he left.
        let resumed = widened_by_rounding(Span::instant(time)).to.next_up().max(f64::MIN_POSITIVE.sqrt());
        Ok(self.clone().starting_at(resumed)?.preceded_by(before, time + detour.duration))
    }

    /// This routine delayed until `start`, with the legs `before` in front of it.
    fn preceded_by(mut self, mut before: Vec<Leg>, start: f64) -> Self {
        before.extend(self.prefix.iter().map(|leg| leg.later_by(start)));
        (self.prefix, self.prefix_end) = (before, self.prefix_end + start);
        self
    }

    /// The legs up to the time `until`: those of the prefix, and those of the cycle from one period before `now`.
    /// That earlier lap is kept because a safety margin looks back in time.
    fn legs_until(&self, now: f64, until: f64) -> Result<Vec<Leg>, WorkLimitExceeded> {
        let mut legs: Vec<_> =
            self.prefix.iter().filter_map(|leg| leg.during(Span::new(0.0, until))).collect();
        let laps = Span::new(self.prefix_end.max(now - self.period()), until);
        if self.period() > 0.0 && laps.length() >= 0.0 {
            let keep = |leg: &Leg| {
                legs.extend(leg.during(laps));
                if legs.len() > limits::LEGS_BEFORE_A_LURE { Break(WorkLimitExceeded) } else { Continue(()) }
            };
            self.visit_legs(laps, keep)?.map_or(Ok(()), Err)?;
        }
        Ok(legs)
    }
}
