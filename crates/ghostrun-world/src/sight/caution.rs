//! Sight for a player who wants room to spare, in space or in time.
//!
//! Both are found by probing with exact questions, so unlike a verdict they can miss a very small sighting.

use std::f64::consts::FRAC_PI_4;
use std::ops::ControlFlow::{Break, Continue};

use super::{Lookout, Overload, Track};
use crate::geometry::{Segment, Span, Spans, Vec2, direction};
use crate::patrol::{Leg, Rhythm};

/// Between two probes a guard turns by at most this many radians, and he or the player goes at most this
/// share of his range, unless that takes more than `MOST_PROBES` to a leg or a walk.
const TURN_PER_PROBE: f64 = 0.2;
const RANGE_PER_PROBE: f64 = 0.15;
const MOST_PROBES: f64 = 32.0;
/// The laps of a guard who drifts that are followed within a margin. Beyond them he faces every way.
const DRIFTING_LAPS: f64 = 32.0;

impl Lookout<'_> {
    pub(super) fn nearly_out_of_cover(&mut self, path: Segment) -> Spans {
        let (clearance, mut exposed) = (std::mem::take(&mut self.clearance), Spans::default());
        for shift in shifts(clearance) {
            self.out_of_cover(path.shifted(shift)).iter().for_each(|&span| exposed.add(span));
        }
        self.clearance = clearance;
        exposed
    }

    /// When `guard` sees `track` with his cone grown by the clearance, or sees one of the tracks around it.
    pub(super) fn sightings_around(&mut self, guard: usize, track: Track) -> Result<Spans, Overload> {
        let (slack, mut seen) = (self.slack, Spans::default());
        let outcome = shifts(self.clearance).try_for_each(|shift| {
            self.slack = if shift == Vec2::ZERO { slack + self.clearance } else { slack };
            let shifted = Track { path: track.path.shifted(shift), ..track };
            let add = |span| {
                seen.add(span);
                Continue::<(), ()>(())
            };
            self.visit_plain_sightings(guard, shifted, add).map(drop)
        });
        self.slack = slack;
        outcome.map(|()| seen)
    }

    /// A moment at which `track` is on a spot that `guard` sees within the margin.
    pub(super) fn near_miss(&mut self, guard: usize, track: Track) -> Result<Option<Span>, Overload> {
        let watcher = &self.world.guards[guard];
        let moment = |time: f64| Some(Span::new(time, time));
        if watcher.timeline.fixed_pose().is_some() {
            return self.first_sighting(guard, track);
        }
        if let Some(seen) = self.first_sighting(guard, track)? {
            return Ok(Some(seen));
        }
        if matches!(watcher.timeline.rhythm(), Rhythm::Drifts(period) if self.margin > DRIFTING_LAPS * period)
            && let Some(seen) = self.ever_in_view(guard, track.path)?.first()
        {
            return Ok(moment(track.time.at(seen.middle())));
        }
        // Spots on the way, for all of their time.
        let stops = (track.path.length() / (RANGE_PER_PROBE * watcher.cone.range)).ceil().min(MOST_PROBES);
        for stop in 0..=if track.path.is_point() { 0 } else { stops as u32 } {
            let part =
                if track.path.is_point() { track } else { track.part(instant(f64::from(stop) / stops)) };
            for window in self.windows(guard, part.time) {
                if let Some(seen) = self.first_sighting(guard, Track::still(part.path.from, window))? {
                    return Ok(moment(seen.from.clamp(part.time.from, part.time.to)));
                }
            }
        }
        if track.path.is_point() {
            return Ok(None);
        }
        // The whole way, as early and as late as the margin allows.
        for shift in [-self.margin, self.margin]
            .into_iter()
            .filter(|it| it.abs() < watcher.timeline.a_lap_after(track.time.to))
        {
            let Some(part) = track.time.overlap(Span::new(-shift, f64::INFINITY)).map(|it| track.during(it))
            else {
                continue;
            };
            if let Some(seen) =
                self.first_sighting(guard, Track { time: part.time.shifted(shift), ..part })?
            {
                return Ok(moment((seen.from - shift).clamp(part.time.from, part.time.to)));
            }
        }
        // Poses of the guard, against all of the way that is near them in time.
        for window in self.windows(guard, track.time) {
            let found = watcher.timeline.visit_legs(window, |leg| match self.spend() {
                Ok(()) => self
                    .pose_that_sees(guard, leg, window, track)
                    .map_or(Continue(()), |time| Break(Ok(time))),
                Err(overload) => Break(Err(overload)),
            });
            if let Some(time) = found?.transpose()? {
                return Ok(moment(time));
            }
        }
        Ok(None)
    }

    /// Stretches in which `guard` does all that he does within the margin of `time`.
    fn windows(&self, guard: usize, time: Span) -> impl Iterator<Item = Span> + use<> {
        let timeline = &self.world.guards[guard].timeline;
        let laps = if matches!(timeline.rhythm(), Rhythm::Drifts(_)) { DRIFTING_LAPS } else { 1.0 };
        let (start, enough) = (timeline.opening_end(), laps * timeline.period());
        let lasting = Span::new(start.max(time.from - enough), start.max(time.to) + enough);
        let within = time.grown(self.margin);
        [Span::new(0.0, start), lasting].into_iter().filter_map(move |it| it.overlap(within))
    }

    fn pose_that_sees(&mut self, guard: usize, leg: &Leg, window: Span, track: Track) -> Option<f64> {
        let watcher = &self.world.guards[guard];
        if !leg.view.overlaps(&track.path.extent().grown(self.slack + self.clearance)) {
            return None;
        }
        let time = leg.time.overlap(window)?;
        let part = leg.fractions(time);
        let motion =
            (leg.turn.abs() / TURN_PER_PROBE).max(leg.path.length() / (RANGE_PER_PROBE * watcher.cone.range));
        let gaps = (motion * part.length()).ceil().min(MOST_PROBES) as u32;
        (0..=gaps).find_map(|probe| {
            let share = f64::from(probe) / f64::from(gaps.max(1));
            let held = if gaps == 0 { time } else { instant(time.at(share)) };
            let near = track.during(held.grown(self.margin).overlap(track.time)?);
            self.work += 1;
            let seen = self.seen_on_leg(
                watcher,
                leg,
                instant(part.at(share)),
                near.path,
                self.slack + self.clearance,
            );
            seen.first().map(|fractions| near.time.at(fractions.middle()))
        })
    }
}

fn instant(time: f64) -> Span {
    Span::new(time, time)
}

/// No shift, and eight of this length.
fn shifts(length: f64) -> impl Iterator<Item = Vec2> {
    [Vec2::ZERO]
        .into_iter()
        .chain((0..8).map(move |eighth| direction(f64::from(eighth) * FRAC_PI_4) * length))
}
