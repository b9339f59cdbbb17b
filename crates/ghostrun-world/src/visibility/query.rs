use std::f64::consts::TAU;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::SenseFilter;
use super::shadow::shadow;
use crate::geometry::{Segment, Span, Spans, Vec2, direction};
use crate::ids::SensorId;
use crate::limits;
use crate::model::{Assumptions, Sensor, SensorRef, SightState, World};
use crate::patrol::{Leg, Periodicity, fractions_of};
use crate::senses::{Cone, Subject};
use crate::terrain::Edge;
use crate::work::WorkLimitExceeded;

/// Over more laps than this, the ground that a guard ever sees is ruled on first, with no regard to time.
const MANY_LAPS: f64 = 8.0;
/// Of more laps than the work allows, this many are still looked at.
const LAPS_SAMPLED: f64 = 1000.0;
/// The work between two readings of the clock, which is a millisecond or less.
const BETWEEN_CLOCK_READINGS: u64 = 10_000;

/// A point that moves steadily along `path` during `time`.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub path: Segment,
    pub time: Span,
}

impl Track {
    pub fn still(at: Vec2, time: Span) -> Self {
        Self { path: Segment::point(at), time }
    }

    #[inline]
    pub fn part(self, fractions: Span) -> Self {
        Self { path: self.path.part(fractions), time: self.time.part(fractions) }
    }

    #[inline]
    pub fn during(self, time: Span) -> Self {
        Self { path: self.path.part(fractions_of(self.time, time)), time }
    }

    /// How far the point moves within the rounding of its times, which late in a long plan exceeds ε.
    #[inline]
    fn rounding(self) -> f64 {
        let error = 2.0 * f64::EPSILON * self.time.to;
        if self.path.is_point() || error == 0.0 {
            0.0
        } else {
            self.path.length() * (error / self.time.length()).min(1.0)
        }
    }

    pub fn position(self, time: f64) -> Vec2 {
        self.during(Span::new(time, time)).path.from
    }
}

/// Answers when guards see a point, erring only towards "seen", and only within its slack of a cone.
pub struct VisibilityQuery<'w> {
    pub(super) world: &'w World,
    pub(super) slack: f64,
    /// As in `Assumptions`, where they come from. The margin applies to the player alone.
    pub margin: f64,
    pub(super) clearance: f64,
    pub subject: Subject,
    pub filter: SenseFilter,
    /// The doors that are open and the guards who are off their routines.
    pub(super) sight: Option<Arc<SightState>>,
    /// Legs, edges and angles looked at so far.
    pub work: u64,
    /// Questions are answered with `WorkLimitExceeded` once `work` has passed this.
    pub work_limit: u64,
    /// And once this time has passed.
    deadline: Option<Instant>,
    /// The clock is next read when `work` passes this.
    next_clock_reading: u64,
}

impl<'w> VisibilityQuery<'w> {
    /// The judge of plans, which is wrong only within the rules' ε of a cone.
    pub fn exact(world: &'w World) -> Self {
        let Assumptions { margin, clearance, .. } = world.assumptions();
        let mut visibility = Self {
            world,
            slack: 0.0,
            margin,
            clearance,
            subject: Subject::Upright,
            filter: SenseFilter::All,
            sight: None,
            work: 0,
            work_limit: limits::CHECK_WORK,
            deadline: None,
            next_clock_reading: u64::MAX,
        };
        visibility.set_slack(0.0);
        visibility
    }

    /// Counts what is within about `slack` of a cone as seen. With 0 it is exact.
    pub fn set_slack(&mut self, slack: f64) {
        self.slack = slack.max(self.world.epsilon() / 3.0);
    }

    /// For a running game. It errs towards "seen" by less than the judge of plans does, so that rounding cannot
    /// make a guard sense a player whose plan is valid.
    pub fn lenient(world: &'w World) -> Self {
        Self { slack: world.epsilon() / 24.0, ..Self::exact(world) }
    }

    /// Questions are answered with `WorkLimitExceeded` once this much time has passed.
    pub fn set_budget(&mut self, budget: Duration) {
        (self.deadline, self.next_clock_reading) = (Instant::now().checked_add(budget), 0);
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|it| Instant::now() >= it)
    }

    pub fn world(&self) -> &'w World {
        self.world
    }

    /// From now on, questions are about `subject`, with the doors and routines of `sight`.
    #[inline]
    pub fn look_for(&mut self, subject: Subject, sight: &Option<Arc<SightState>>) {
        self.subject = subject;
        if self.sight.as_ref().map(Arc::as_ptr) != sight.as_ref().map(Arc::as_ptr) {
            self.sight.clone_from(sight);
        }
    }

    /// `guard` with the routine that he now has.
    #[inline]
    pub fn sensor(&self, guard: SensorId) -> SensorRef<'w> {
        SensorRef::of(self.world, self.sight.as_deref(), guard)
    }

    /// The fractions of the player's `path` on which cover does not hide him from every sense.
    pub fn out_of_cover(&mut self, path: Segment) -> Spans {
        if self.world.occluders().is_cover_pierced {
            return Span::WHOLE.into();
        }
        self.uncovered(path)
    }

    /// The fractions of `path` that are out of cover, or within the clearance of ground that is.
    #[inline]
    pub(super) fn uncovered(&mut self, path: Segment) -> Spans {
        let (world, mut exposed) = (self.world, Spans::from(Span::WHOLE));
        // Half of ε on each side closes any gap narrower than ε.
        self.work += world.terrain().cover().remove_from(&mut exposed, path, world.epsilon() / 2.0);
        if self.clearance > 0.0 {
            let shapes = Vec::from_iter(
                world.terrain().cover().near(path.extent().grown(self.clearance + world.epsilon())),
            );
            exposed.add_all(&self.near_the_rim(&shapes, path));
        }
        exposed
    }

    /// The first guard to see the player on `track`, among those who are up, with the start of that
    /// sighting. `is_up` is asked about the guards near the track.
    pub fn first_to_see(
        &mut self,
        track: Track,
        is_up: impl Fn(SensorId) -> bool,
    ) -> Result<Option<(SensorId, Span)>, WorkLimitExceeded> {
        for &fractions in self.out_of_cover(track.path).iter() {
            let exposed = track.part(fractions);
            let mut first: Option<(SensorId, Span)> = None;
            for guard in self.guards_near(exposed.path).filter(|&guard| is_up(guard)) {
                if let Some(seen) = self.sighting_of_player(guard, exposed)?
                    && first.is_none_or(|(rival, earlier)| (seen.from, guard) < (earlier.from, rival))
                {
                    first = Some((guard, seen));
                }
            }
            if first.is_some() {
                return Ok(first);
            }
        }
        Ok(None)
    }

    /// As `first_to_see`, but with the first sighting that is found, which is quicker.
    pub fn any_to_see(
        &mut self,
        track: Track,
        is_up: impl Fn(SensorId) -> bool,
    ) -> Result<Option<(SensorId, Span)>, WorkLimitExceeded> {
        for &fractions in self.out_of_cover(track.path).iter() {
            let exposed = track.part(fractions);
            for guard in self.guards_near(exposed.path).filter(|&guard| is_up(guard)) {
                if let Some(seen) = self.sighting_of_player(guard, exposed)? {
                    return Ok(Some((guard, seen)));
                }
            }
        }
        Ok(None)
    }

    /// With a margin it is some moment that is too tight, and not always the first.
    #[inline]
    pub fn sighting_of_player(
        &mut self,
        guard: SensorId,
        track: Track,
    ) -> Result<Option<Span>, WorkLimitExceeded> {
        if self.margin > 0.0 { self.near_miss(guard, track) } else { self.first_sighting(guard, track) }
    }

    /// The guards who might ever see some of `path`.
    pub fn guards_near(&self, path: Segment) -> impl Iterator<Item = SensorId> + use<'w> {
        self.world.sensors().near(path.extent().grown(self.slack + self.clearance))
    }

    /// The start of the first time that `guard` sees `track`, cover or no cover. He may go on seeing it.
    pub fn first_sighting(
        &mut self,
        guard: SensorId,
        mut track: Track,
    ) -> Result<Option<Span>, WorkLimitExceeded> {
        if track.path.is_point() {
            let timeline = &self.sensor(guard).timeline;
            if matches!(timeline.periodicity(), Periodicity::Repeats(_)) {
                track.time.to = track.time.to.min(timeline.a_lap_after(track.time.from));
            }
        }
        self.visit_sightings(guard, track, Break)
    }

    /// Passes every time at which `guard` sees `track` to `note`. On overload it has had those up to then.
    pub fn each_sighting(
        &mut self,
        guard: SensorId,
        track: Track,
        mut note: impl FnMut(Span),
    ) -> Result<(), WorkLimitExceeded> {
        let visit = |span| {
            note(span);
            Continue::<(), ()>(())
        };
        self.visit_sightings(guard, track, visit).map(drop)
    }

    /// Calls `visit` in order with the times at which `guard` sees `track`, cover or no cover, until it
    /// breaks with a value. One sighting may come in several parts.
    pub fn visit_sightings<T>(
        &mut self,
        guard: SensorId,
        track: Track,
        mut visit: impl FnMut(Span) -> ControlFlow<T>,
    ) -> Result<Option<T>, WorkLimitExceeded> {
        let sensor = &*self.sensor(guard);
        let timeline = &sensor.timeline;
        let in_cycle = Span::new(track.time.from.max(timeline.prefix_end()), track.time.to);
        if timeline.periodicity() == Periodicity::Rests || in_cycle.length() <= MANY_LAPS * timeline.period()
        {
            return self.leg_by_leg(sensor, track, &mut visit);
        }
        let cycling = track.during(in_cycle);
        let opening = (track.time.from < in_cycle.from)
            .then(|| track.during(Span::new(track.time.from, in_cycle.from)));
        let at_risk = self.ever_in_view(guard, cycling.path)?;
        for mut part in opening.into_iter().chain(at_risk.iter().map(|&fractions| cycling.part(fractions))) {
            let laps = (part.time.to - part.time.from.max(in_cycle.from)) / timeline.period();
            // If there are too many laps to clear the track, the first few may still convict it.
            let is_too_long =
                self.work as f64 + laps * timeline.cycle().len() as f64 > self.work_limit as f64;
            if is_too_long && laps > LAPS_SAMPLED {
                part =
                    part.during(Span::new(part.time.from, part.time.from + LAPS_SAMPLED * timeline.period()));
            }
            match self.leg_by_leg(sensor, part, &mut visit)? {
                None if is_too_long => return Err(WorkLimitExceeded),
                None => {}
                found => return Ok(found),
            }
        }
        Ok(None)
    }

    /// Fractions of `path` that include all that `guard` sees at any time after his opening.
    pub fn ever_in_view(&mut self, guard: SensorId, path: Segment) -> Result<Spans, WorkLimitExceeded> {
        let timeline = &self.sensor(guard).timeline;
        let mut in_view = Spans::default();
        for leg in timeline.cycle() {
            let turn = if timeline.drifts() { TAU } else { leg.turn };
            self.in_view_on(guard, &Leg { turn, ..*leg }, path)?.iter().for_each(|&span| in_view.add(span));
        }
        Ok(in_view)
    }

    /// Fractions of `path` that include all that `guard` sees during `leg`. The shorter it is, the less else.
    pub fn in_view_on(
        &mut self,
        guard: SensorId,
        leg: &Leg,
        path: Segment,
    ) -> Result<Spans, WorkLimitExceeded> {
        self.spend()?;
        let sensor = &*self.sensor(guard);
        Ok(match self.is_plain(sensor) {
            true => {
                let lines = leg.path.extent().union(path.extent()).grown(self.world.touch());
                self.in_cone_on(&sensor.main.cone, leg, path, 0.0, self.world.occluders().opaque.near(lines))
            }
            false => self.in_range_on(sensor, leg, path),
        })
    }

    /// As `in_view_on`, for one cone that is grown by `more`, and that only `edges` obstruct.
    pub(super) fn in_cone_on<'e>(
        &mut self,
        cone: &Cone,
        leg: &Leg,
        path: Segment,
        more: f64,
        edges: impl Iterator<Item = &'e Edge>,
    ) -> Spans {
        let aimed = Leg { facing: direction(leg.heading + leg.turn / 2.0), turn: 0.0, ..*leg };
        let centre = leg.path.at(0.5);
        let offset = Segment::new(path.from - centre, path.to - centre);
        let slack = 2.0 * self.slack + more + leg.path.length() / 2.0;
        let mut seen = cone.swept(leg.turn).holds(offset, &aimed, Span::WHOLE, slack, &mut self.work);
        for edge in edges {
            let Some(within) = seen.hull() else { break };
            self.work += 1;
            // An edge's shadow is convex, so what it hides from both ends of a walk it hides from all of it.
            let [first, last] = [leg.path.from, leg.path.to].map(Segment::point);
            shadow(self.world, edge, first, path, within, |from_first| {
                shadow(self.world, edge, last, path, from_first, |from_both| seen.remove(from_both));
            });
        }
        seen
    }

    /// Whether one cone, the walls and the player's centre are all that decide what `sensor` senses.
    #[inline]
    fn is_plain(&self, sensor: &Sensor) -> bool {
        sensor.is_plain && self.clearance == 0.0
    }

    /// Counts one unit of work, unless the limit is passed.
    #[inline]
    pub fn spend(&mut self) -> Result<(), WorkLimitExceeded> {
        self.work += 1;
        if self.work > self.work_limit.min(self.next_clock_reading) { self.check_limits() } else { Ok(()) }
    }

    #[cold]
    fn check_limits(&mut self) -> Result<(), WorkLimitExceeded> {
        if self.work > self.work_limit || self.is_out_of_time() {
            return Err(WorkLimitExceeded);
        }
        self.next_clock_reading = self.work + BETWEEN_CLOCK_READINGS;
        Ok(())
    }

    fn leg_by_leg<T>(
        &mut self,
        sensor: &Sensor,
        track: Track,
        visit: &mut impl FnMut(Span) -> ControlFlow<T>,
    ) -> Result<Option<T>, WorkLimitExceeded> {
        let slack = self.slack + track.rounding();
        let extent = track.path.extent().grown(slack + self.clearance);
        // The legs of a guard who drifts are made anew for each lap.
        let making = if sensor.timeline.drifts() { 2 } else { 0 };
        let found = sensor.timeline.visit_legs(track.time, |leg| {
            self.work += making;
            if let Err(overload) = self.spend() {
                return Break(Err(overload));
            }
            if !leg.view.overlaps(&extent) {
                return Continue(());
            }
            // The leg may touch the track only once rounding is allowed for.
            let within_track = |time: f64| time.max(track.time.from).min(track.time.to);
            let time = Span::new(within_track(leg.time.from), within_track(leg.time.to));
            let seen = self.seen_on_leg(sensor, leg, leg.fractions(time), track.during(time).path, slack);
            // Sight of a disc gives up by calling the rest seen.
            if !seen.is_empty() && !self.is_plain(sensor) && self.spend().is_err() {
                return Break(Err(WorkLimitExceeded));
            }
            match seen.iter().try_for_each(|&fractions| visit(time.part(fractions))) {
                Break(value) => Break(Ok(value)),
                Continue(()) => Continue(()),
            }
        });
        found?.transpose()
    }

    /// The fractions at which `target` is seen, as it and the `part` of `leg` run their course together.
    #[inline]
    pub(super) fn seen_on_leg(
        &mut self,
        sensor: &Sensor,
        leg: &Leg,
        part: Span,
        target: Segment,
        slack: f64,
    ) -> Spans {
        if !self.is_plain(sensor) {
            return self.sensed_on_leg(sensor, leg, part, target, slack);
        }
        let eye = leg.path.part(part);
        let offset = Segment::new(target.from - eye.from, target.to - eye.to);
        let mut seen = sensor.main.cone.holds(offset, leg, part, slack, &mut self.work);
        let Some(within) = seen.hull() else { return seen };
        let sight_lines = eye.part(within).extent().union(target.part(within).extent());
        for edge in self.world.occluders().opaque.near(sight_lines.grown(self.world.touch())) {
            self.work += 1;
            shadow(self.world, edge, eye, target, within, |blocked| seen.remove(blocked));
            if seen.is_empty() {
                break;
            }
        }
        seen
    }
}
