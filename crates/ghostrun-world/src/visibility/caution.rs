//! Sight for a player who wants room to spare, in space or in time.
//!
//! Time is searched until each stretch is shown to be clear. A clearance makes him a larger disc to every sense, and
//! he must be that deep in cover or in the dark.

use std::ops::ControlFlow::{Break, Continue};

use super::{Track, VisibilityQuery};
use crate::geometry::{Polygon, Segment, Span, Spans};
use crate::ids::SensorId;
use crate::patrol::{Leg, Periodicity};
use crate::work::WorkLimitExceeded;

/// Once a cone moves by less than this share of its range in a stretch, it counts as that much larger.
const FINE: f64 = 1e-3;
/// The laps of a guard who drifts that are followed within a margin. Beyond them he faces every way.
const DRIFTING_LAPS: f64 = 32.0;

impl VisibilityQuery<'_> {
    /// The fractions of `path` that are within the clearance of the rim of the ground that `shapes` cover together.
    pub(super) fn near_the_rim(&mut self, shapes: &[&Polygon], path: Segment) -> Spans {
        let (epsilon, mut near) = (self.world.epsilon(), Spans::default());
        for edge in shapes.iter().flat_map(|it| it.edges()) {
            self.work += 1;
            if !edge.comes_within(path, self.clearance) {
                continue;
            }
            // Where two of the shapes meet, an edge is no rim of the whole.
            let (outside, mut rim) =
                (edge.shifted(-edge.delta().normalize_or_zero().perp() * epsilon), Spans::from(Span::WHOLE));
            for shape in shapes {
                self.work += shape.corners().len() as u64;
                shape.clip(outside, epsilon / 2.0).iter().for_each(|&inside| rim.remove(inside));
            }
            near.extend(rim.iter().filter_map(|&part| path.within(outside.part(part), self.clearance)));
        }
        near
    }

    /// A moment at which `track` is on a spot that `guard` sees within the margin.
    pub(super) fn near_miss(
        &mut self,
        guard: SensorId,
        track: Track,
    ) -> Result<Option<Span>, WorkLimitExceeded> {
        let sensor = &*self.sensor(guard);
        let moment = |time: f64| Some(Span::new(time, time));
        if sensor.timeline.fixed_pose().is_some() {
            return self.first_sighting(guard, track);
        }
        if let Some(seen) = self.first_sighting(guard, track)? {
            return Ok(Some(seen));
        }
        if matches!(sensor.timeline.periodicity(), Periodicity::Drifts(period) if self.margin > DRIFTING_LAPS * period)
            && let Some(seen) = self.ever_in_view(guard, track.path)?.first()
        {
            return Ok(moment(track.time.at(seen.middle())));
        }
        // The ends of the way, for all of their time.
        let ends = if track.path.is_point() {
            vec![track]
        } else {
            [0.0, 1.0].map(|end| track.part(Span::instant(end))).into()
        };
        for end in ends {
            for window in self.windows(guard, end.time) {
                if let Some(seen) = self.first_sighting(guard, Track::still(end.path.from, window))? {
                    return Ok(moment(seen.from.clamp(end.time.from, end.time.to)));
                }
            }
        }
        if track.path.is_point() {
            return Ok(None);
        }
        // The whole way, as early and as late as the margin allows.
        for shift in [-self.margin, self.margin]
            .into_iter()
            .filter(|it| it.abs() < sensor.timeline.a_lap_after(track.time.to))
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
        // What is left is a sighting that begins and ends within the margin, in the middle of the way.
        let extent = track.path.extent().grown(self.slack + self.clearance);
        for window in self.windows(guard, track.time) {
            let found = sensor.timeline.visit_legs(window, |leg| {
                let part = leg.view.overlaps(&extent).then(|| leg.during(window)).flatten();
                let glimpse = self
                    .spend()
                    .and_then(|()| part.map_or(Ok(None), |part| self.glimpse(guard, &part, track)));
                glimpse.transpose().map_or(Continue(()), Break)
            });
            if let Some(time) = found?.transpose()? {
                return Ok(moment(time));
            }
        }
        Ok(None)
    }

    /// Stretches in which `guard` does all that he does within the margin of `time`.
    fn windows(&self, guard: SensorId, time: Span) -> impl Iterator<Item = Span> + use<> {
        let timeline = &self.sensor(guard).timeline;
        let laps = if timeline.drifts() { DRIFTING_LAPS } else { 1.0 };
        let (start, enough) = (timeline.prefix_end(), laps * timeline.period());
        let lasting = Span::new(start.max(time.from - enough), start.max(time.to) + enough);
        let within = time.grown(self.margin);
        [Span::new(0.0, start), lasting].into_iter().filter_map(move |it| it.overlap(within))
    }

    /// A time at which `track` is on a spot that `guard` sees during `leg`, within the margin.
    fn glimpse(
        &mut self,
        guard: SensorId,
        leg: &Leg,
        track: Track,
    ) -> Result<Option<f64>, WorkLimitExceeded> {
        let (sensor, margin) = (&*self.sensor(guard), self.margin);
        let within_margin = |time: Span| time.grown(margin).overlap(track.time).map(|it| track.during(it));
        let Some(near) = within_margin(leg.time) else { return Ok(None) };
        self.work += 5;
        let perhaps = self.in_view_on(guard, leg, near.path)?;
        // A look through a slit sweeps the spots between the shadows of its sides, however narrow it is.
        for spot in perhaps.iter().map(|part| near.part(Span::instant(part.middle()))) {
            let time = spot.time.grown(margin).overlap(leg.time);
            if time
                .map(|time| self.first_sighting(guard, Track::still(spot.path.from, time)))
                .transpose()?
                .flatten()
                .is_some()
            {
                return Ok(Some(spot.time.from));
            }
        }
        let sway = leg.path.length() + leg.turn.abs() * sensor.range;
        if perhaps.is_empty() {
            return Ok(None);
        }
        // A guard with no range would never get that fine, since rounding stops his walk from shrinking.
        if sway <= (FINE * sensor.range).max(self.world.epsilon()) {
            let mut is_in_doubt = false;
            for part in perhaps.iter().map(|&part| near.part(part)) {
                for fraction in self.viewpoints(leg.path, part.path) {
                    let slack = self.slack + sway * fraction.max(1.0 - fraction);
                    let moment = Span::instant(fraction);
                    let seen = self.seen_on_leg(sensor, leg, moment, part.path, slack);
                    self.spend()?;
                    // The spot counts only if the player is on it within the margin of this very look.
                    let then = if sway == 0.0 { leg.time } else { leg.time.part(moment) }.grown(margin);
                    if let Some(time) = seen.iter().find_map(|&it| part.time.part(it).overlap(then)) {
                        return Ok(Some(time.middle()));
                    }
                    is_in_doubt |= !seen.is_empty();
                }
            }
            if !is_in_doubt || sway <= self.world.epsilon() {
                return Ok(None);
            }
        }
        match self.glimpse(guard, &leg.part(Span::new(0.0, 0.5)), track)? {
            None => self.glimpse(guard, &leg.part(Span::new(0.5, 1.0)), track),
            found => Ok(found),
        }
    }
}
