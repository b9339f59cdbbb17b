//! Visibility for a player who must keep a safety margin in time, or a clearance in space.
//!
//! Both come from [`crate::model::Assumptions`]. With a margin, the player counts as seen on any spot that a guard
//! sees up to that many seconds earlier or later. With a clearance, the player is a disc of that extra radius to
//! every sense, and must be at least that deep inside cover or darkness for it to hide him.

use std::ops::ControlFlow::{Break, Continue};

use super::{Track, VisibilityQuery};
use crate::geometry::{Polygon, Segment, Span, Spans};
use crate::ids::SensorId;
use crate::patrol::{Leg, Periodicity};
use crate::work::WorkLimitExceeded;

/// Bisection of a leg stops once the cone moves by less than this fraction of its range. The cone is then treated
/// as still, and grown by the distance that it moves.
const SMALL_MOTION: f64 = 1e-3;
/// How many laps of a guard whose facing drifts are followed within a margin. With a longer margin, the guard is
/// treated as facing every direction.
const MAX_DRIFTING_LAPS: f64 = 32.0;

impl VisibilityQuery<'_> {
    /// The fractions of `path` that are within the clearance of the boundary of the union of `shapes`.
    pub(super) fn near_boundary(&mut self, shapes: &[&Polygon], path: Segment) -> Spans {
        let (epsilon, mut near) = (self.world.epsilon(), Spans::default());
        for edge in shapes.iter().flat_map(|shape| shape.edges()) {
            self.work += 1;
            if !edge.comes_within(path, self.clearance) {
                continue;
            }
            // Move the edge just outside its own shape. The parts that then lie in another shape are not on the
            // union's boundary.
            let outside = edge.shifted(-edge.delta().normalize_or_zero().perp() * epsilon);
            let mut boundary = Spans::from(Span::WHOLE);
            for shape in shapes {
                self.work += shape.corners().len() as u64;
                shape.clip(outside, epsilon / 2.0).iter().for_each(|&inside| boundary.remove(inside));
            }
            near.extend(boundary.iter().filter_map(|&part| path.within(outside.part(part), self.clearance)));
        }
        near
    }

    /// An instant at which `track` is on a spot that `guard` sees within the margin, or `None` if there is none.
    ///
    /// The cheap cases are tried first, so the instant is not always the earliest one.
    pub(super) fn sighting_within_margin(
        &mut self,
        guard: SensorId,
        track: Track,
    ) -> Result<Option<Span>, WorkLimitExceeded> {
        let sensor = &*self.sensor(guard);
        let moment = |time: f64| Some(Span::new(time, time));
        // A guard who never moves sees the same spots at all times, so the margin changes nothing.
        if sensor.timeline.fixed_pose().is_some() {
            return self.first_sighting(guard, track);
        }
        // The track itself, with no shift in time.
        if let Some(seen) = self.first_sighting(guard, track)? {
            return Ok(Some(seen));
        }
        // A margin of very many drifting laps covers every spot that the guard can ever see.
        if matches!(sensor.timeline.periodicity(), Periodicity::Drifts(period) if self.margin > MAX_DRIFTING_LAPS * period)
            && let Some(seen) = self.ever_in_view(guard, track.path)?.first()
        {
            return Ok(moment(track.time.at(seen.middle())));
        }
        // Each end of the track, held still for the whole margin.
        let ends = if track.path.is_point() {
            vec![track]
        } else {
            [0.0, 1.0].map(|end| track.part(Span::instant(end))).into()
        };
        for end in ends {
            for span in self.spans_within_margin(guard, end.time) {
                if let Some(seen) = self.first_sighting(guard, Track::still(end.path.from, span))? {
                    return Ok(moment(seen.from.clamp(end.time.from, end.time.to)));
                }
            }
        }
        if track.path.is_point() {
            return Ok(None);
        }
        // The whole track, shifted as early and as late as the margin allows.
        for shift in [-self.margin, self.margin]
            .into_iter()
            .filter(|shift| shift.abs() < sensor.timeline.one_lap_after(track.time.to))
        {
            let Some(part) =
                track.time.overlap(Span::new(-shift, f64::INFINITY)).map(|span| track.during(span))
            else {
                continue;
            };
            if let Some(seen) =
                self.first_sighting(guard, Track { time: part.time.shifted(shift), ..part })?
            {
                return Ok(moment((seen.from - shift).clamp(part.time.from, part.time.to)));
            }
        }
        // The remaining case is a sighting of the middle of the track that both begins and ends within the margin.
        let extent = track.path.extent().grown(self.slack + self.clearance);
        for span in self.spans_within_margin(guard, track.time) {
            let found = sensor.timeline.visit_legs(span, |leg| {
                let part = leg.view.overlaps(&extent).then(|| leg.during(span)).flatten();
                let sighting = self.spend().and_then(|()| match part {
                    Some(part) => self.sighting_on_leg_within_margin(guard, &part, track),
                    None => Ok(None),
                });
                sighting.transpose().map_or(Continue(()), Break)
            });
            if let Some(time) = found?.transpose()? {
                return Ok(moment(time));
            }
        }
        Ok(None)
    }

    /// Up to two spans of time that together hold every pose that `guard` takes within the margin of `time`. One is
    /// in the prefix of the routine. The other is in the cycle, where laps that only repeat are left out.
    fn spans_within_margin(&self, guard: SensorId, time: Span) -> impl Iterator<Item = Span> + use<> {
        let timeline = &self.sensor(guard).timeline;
        let laps = if timeline.drifts() { MAX_DRIFTING_LAPS } else { 1.0 };
        let (start, lap_span) = (timeline.prefix_end(), laps * timeline.period());
        let in_cycle = Span::new(start.max(time.from - lap_span), start.max(time.to) + lap_span);
        let within = time.grown(self.margin);
        [Span::new(0.0, start), in_cycle].into_iter().filter_map(move |it| it.overlap(within))
    }

    /// A time at which `track` is on a spot that `guard` sees during `leg`, no more than the margin apart.
    ///
    /// This bisects `leg` until the guard hardly moves, dropping each half in which no part of the track can be
    /// seen.
    fn sighting_on_leg_within_margin(
        &mut self,
        guard: SensorId,
        leg: &Leg,
        track: Track,
    ) -> Result<Option<f64>, WorkLimitExceeded> {
        let (sensor, margin) = (&*self.sensor(guard), self.margin);
        let within_margin = |time: Span| time.grown(margin).overlap(track.time).map(|it| track.during(it));
        let Some(near) = within_margin(leg.time) else { return Ok(None) };
        self.work += 5;
        let maybe_seen = self.in_view_on(guard, leg, near.path)?;
        // Test the middle of each candidate part as a still point. This is exact, so it finds a look through a slit
        // however narrow the slit is.
        for spot in maybe_seen.iter().map(|part| near.part(Span::instant(part.middle()))) {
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
        // An upper bound on how far any point of the cone moves during the leg.
        let cone_motion = leg.path.length() + leg.turn.abs() * sensor.range;
        if maybe_seen.is_empty() {
            return Ok(None);
        }
        // The floor of ε ends the recursion for a guard with no range, whose path stops shrinking because of
        // rounding.
        if cone_motion <= (SMALL_MOTION * sensor.range).max(self.world.epsilon()) {
            let mut is_in_doubt = false;
            for part in maybe_seen.iter().map(|&part| near.part(part)) {
                for fraction in self.viewpoints(leg.path, part.path) {
                    let slack = self.slack + cone_motion * fraction.max(1.0 - fraction);
                    let moment = Span::instant(fraction);
                    let seen = self.seen_on_leg(sensor, leg, moment, part.path, slack);
                    self.spend()?;
                    // The spot counts only if the player is on it within the margin of this particular look.
                    let then =
                        if cone_motion == 0.0 { leg.time } else { leg.time.part(moment) }.grown(margin);
                    if let Some(time) = seen.iter().find_map(|&it| part.time.part(it).overlap(then)) {
                        return Ok(Some(time.middle()));
                    }
                    is_in_doubt |= !seen.is_empty();
                }
            }
            if !is_in_doubt || cone_motion <= self.world.epsilon() {
                return Ok(None);
            }
        }
        match self.sighting_on_leg_within_margin(guard, &leg.part(Span::new(0.0, 0.5)), track)? {
            None => self.sighting_on_leg_within_margin(guard, &leg.part(Span::new(0.5, 1.0)), track),
            found => Ok(found),
        }
    }
}
