//! The possibly-seen test: the times at which sensors sense a moving point.
//!
//! A query follows a sensor's timeline leg by leg. On each leg it finds the intervals in which the point is in the
//! cone, and removes those in which an edge is in between. The parent module explains why that is exact.

use std::f64::consts::TAU;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Track;
use super::shadow::shadow;
use crate::geometry::{Segment, Span, Spans, direction};
use crate::ids::SensorId;
use crate::limits;
use crate::model::{Assumptions, Sensor, SensorRef, SightState, World};
use crate::patrol::{Leg, Periodicity};
use crate::senses::{Cone, SenseKind, Subject};
use crate::terrain::Edge;
use crate::work::WorkLimitExceeded;

/// If a track lasts more laps than this, the parts of it that the guard can never see are ruled out first.
const MANY_LAPS: f64 = 8.0;
/// If a track lasts more laps than the work limit allows, this many are still searched for a sighting.
const LAPS_TRIED: f64 = 1000.0;
/// The work between two readings of the clock. It takes a millisecond or less.
const WORK_PER_CLOCK_READING: u64 = 10_000;

/// Which of a sensor's senses a query takes into account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SenseFilter {
    /// Every sense.
    #[default]
    All,
    /// Only the sightings that give the player away at once, with no detection meter to delay them.
    Unmetered,
    /// Only the senses of this kind.
    Only(SenseKind),
}

/// Finds the times at which sensors sense a point, and counts the work that this takes.
///
/// It errs only towards "seen", and only for a point that is within about its slack of being seen.
pub struct VisibilityQuery<'w> {
    pub(super) world: &'w World,
    /// The distance by which cones are grown.
    pub(super) slack: f64,
    /// The safety margin in seconds. See [`Assumptions::margin`]. It applies to the player and not to bodies.
    pub margin: f64,
    /// The safety distance. See [`Assumptions::clearance`].
    pub(super) clearance: f64,
    /// What the sensors look for.
    pub subject: Subject,
    /// Which senses count.
    pub filter: SenseFilter,
    /// The open doors and the lured guards' routines. `None` is the state at the start of the level.
    pub(super) sight: Option<Arc<SightState>>,
    /// The work done so far: roughly the number of legs, edges and angles that have been tested.
    pub work: u64,
    /// Queries fail with [`WorkLimitExceeded`] once `work` has passed this.
    pub work_limit: u64,
    /// Queries also fail once this time has passed.
    deadline: Option<Instant>,
    /// The clock is next read when `work` passes this.
    next_clock_reading: u64,
}

impl<'w> VisibilityQuery<'w> {
    /// The query that verifies plans. It can err only for a point that is within the rules' ε of being seen.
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
            work_limit: limits::VERIFICATION_WORK,
            deadline: None,
            next_clock_reading: u64::MAX,
        };
        visibility.set_slack(0.0);
        visibility
    }

    /// Counts a point that is within about the distance `slack` of a cone as seen. With 0, the query is exact.
    pub fn set_slack(&mut self, slack: f64) {
        self.slack = slack.max(self.world.epsilon() / 3.0);
    }

    /// The query for a running game. Its slack is smaller than that of [`Self::exact`], so that rounding cannot
    /// make a guard sense a player who follows a valid plan.
    pub fn lenient(world: &'w World) -> Self {
        Self { slack: world.epsilon() / 24.0, ..Self::exact(world) }
    }

    /// Makes queries fail with [`WorkLimitExceeded`] once `budget` has passed from now.
    pub fn set_budget(&mut self, budget: Duration) {
        (self.deadline, self.next_clock_reading) = (Instant::now().checked_add(budget), 0);
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|it| Instant::now() >= it)
    }

    /// The level that the queries are about.
    pub fn world(&self) -> &'w World {
        self.world
    }

    /// Makes later queries look for `subject`, with the open doors and the routines of `sight`.
    #[inline]
    pub fn look_for(&mut self, subject: Subject, sight: &Option<Arc<SightState>>) {
        self.subject = subject;
        if self.sight.as_ref().map(Arc::as_ptr) != sight.as_ref().map(Arc::as_ptr) {
            self.sight.clone_from(sight);
        }
    }

    /// The sensor `guard`, with the routine that it has in the current sight state.
    #[inline]
    pub fn sensor(&self, guard: SensorId) -> SensorRef<'w> {
        SensorRef::of(self.world, self.sight.as_deref(), guard)
    }

    /// The fractions of the player's `path` on which cover does not hide him from every sense. If some sense in the
    /// level ignores cover, that is the whole path, and each sense allows for cover by itself.
    pub fn out_of_cover(&mut self, path: Segment) -> Spans {
        if self.world.occluders().is_cover_pierced {
            return Span::WHOLE.into();
        }
        self.outside_cover_shapes(path)
    }

    /// The fractions of `path` that are outside cover, or within the clearance of its boundary.
    #[inline]
    pub(super) fn outside_cover_shapes(&mut self, path: Segment) -> Spans {
        let (world, mut exposed) = (self.world, Spans::from(Span::WHOLE));
        // Half of ε on each side closes any gap narrower than ε.
        self.work += world.terrain().cover().remove_from(&mut exposed, path, world.epsilon() / 2.0);
        if self.clearance > 0.0 {
            let shapes = Vec::from_iter(
                world.terrain().cover().near(path.extent().grown(self.clearance + world.epsilon())),
            );
            exposed.add_all(&self.near_boundary(&shapes, path));
        }
        exposed
    }

    /// The first sensor to sense the player on `track`, and the first part of that sighting. Only sensors for which
    /// `is_up` is true count, and a tie goes to the lowest id. `None` means that the track is safe.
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

    /// Any sensor that senses the player on `track`, and a time at which it does. This is quicker than
    /// [`Self::first_to_see`], because it stops at the first sighting that it finds.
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

    /// A time at which `guard` senses the player on `track`, ignoring cover. With no margin it is the first
    /// sighting. With a margin it is some instant that breaks the margin, and not always the first.
    #[inline]
    pub fn sighting_of_player(
        &mut self,
        guard: SensorId,
        track: Track,
    ) -> Result<Option<Span>, WorkLimitExceeded> {
        if self.margin > 0.0 {
            self.sighting_within_margin(guard, track)
        } else {
            self.first_sighting(guard, track)
        }
    }

    /// The sensors that might ever sense some part of `path`.
    pub fn guards_near(&self, path: Segment) -> impl Iterator<Item = SensorId> + use<'w> {
        self.world.sensors().near(path.extent().grown(self.slack + self.clearance))
    }

    /// The first part of the first sighting of `track` by `guard`, ignoring cover and the margin. The sighting may
    /// go on after the span that is returned.
    pub fn first_sighting(
        &mut self,
        guard: SensorId,
        mut track: Track,
    ) -> Result<Option<Span>, WorkLimitExceeded> {
        // A still point that is unseen for one whole lap of a repeating routine is never seen.
        if track.path.is_point() {
            let timeline = &self.sensor(guard).timeline;
            if matches!(timeline.periodicity(), Periodicity::Repeats(_)) {
                track.time.to = track.time.to.min(timeline.one_lap_after(track.time.from));
            }
        }
        self.visit_sightings(guard, track, Break)
    }

    /// Calls `report` with every span of time in which `guard` senses `track`. If the work limit is exceeded,
    /// `report` has had the spans up to that point.
    pub fn each_sighting(
        &mut self,
        guard: SensorId,
        track: Track,
        mut report: impl FnMut(Span),
    ) -> Result<(), WorkLimitExceeded> {
        let visit = |span| {
            report(span);
            Continue::<(), ()>(())
        };
        self.visit_sightings(guard, track, visit).map(drop)
    }

    /// Calls `visit` in order with the spans of time in which `guard` senses `track`, ignoring cover. Returns the
    /// value with which `visit` breaks, if it does. One sighting may come in several parts.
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
            return self.visit_sightings_by_leg(sensor, track, &mut visit);
        }
        // The track lasts many laps. Follow them only on the parts of it that the guard can ever see.
        let cycling = track.during(in_cycle);
        let in_prefix = (track.time.from < in_cycle.from)
            .then(|| track.during(Span::new(track.time.from, in_cycle.from)));
        let at_risk = self.ever_in_view(guard, cycling.path)?;
        for mut part in in_prefix.into_iter().chain(at_risk.iter().map(|&fractions| cycling.part(fractions)))
        {
            let laps = (part.time.to - part.time.from.max(in_cycle.from)) / timeline.period();
            // If there are too many laps to show that the track is safe, the first few may still show that it is
            // seen.
            let is_too_long =
                self.work as f64 + laps * timeline.cycle().len() as f64 > self.work_limit as f64;
            if is_too_long && laps > LAPS_TRIED {
                part =
                    part.during(Span::new(part.time.from, part.time.from + LAPS_TRIED * timeline.period()));
            }
            match self.visit_sightings_by_leg(sensor, part, &mut visit)? {
                None if is_too_long => return Err(WorkLimitExceeded),
                None => {}
                found => return Ok(found),
            }
        }
        Ok(None)
    }

    /// A superset of the fractions of `path` that `guard` sees at any time in the cycle of his routine.
    pub fn ever_in_view(&mut self, guard: SensorId, path: Segment) -> Result<Spans, WorkLimitExceeded> {
        let timeline = &self.sensor(guard).timeline;
        let mut in_view = Spans::default();
        for leg in timeline.cycle() {
            let turn = if timeline.drifts() { TAU } else { leg.turn };
            self.in_view_on(guard, &Leg { turn, ..*leg }, path)?.iter().for_each(|&span| in_view.add(span));
        }
        Ok(in_view)
    }

    /// A superset of the fractions of `path` that `guard` sees at any moment of `leg`. The less the guard moves and
    /// turns on the leg, the tighter the superset is.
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
                self.in_swept_cone(
                    &sensor.main.cone,
                    leg,
                    path,
                    0.0,
                    self.world.occluders().opaque.near(lines),
                )
            }
            false => self.sensed_at_any_moment(sensor, leg, path),
        })
    }

    /// A superset of the fractions of `path` that `cone` holds at any moment of `leg`. The cone is grown by the
    /// distance `growth`, and only `edges` block it.
    pub(super) fn in_swept_cone<'e>(
        &mut self,
        cone: &Cone,
        leg: &Leg,
        path: Segment,
        growth: f64,
        edges: impl Iterator<Item = &'e Edge>,
    ) -> Spans {
        // Replace the moving cone with one still cone that holds all of its poses.
        let aimed = Leg { facing: direction(leg.heading + leg.turn / 2.0), turn: 0.0, ..*leg };
        let centre = leg.path.at(0.5);
        let offset = Segment::new(path.from - centre, path.to - centre);
        let slack = 2.0 * self.slack + growth + leg.path.length() / 2.0;
        let mut seen = cone.swept(leg.turn).holds(offset, &aimed, Span::WHOLE, slack, &mut self.work);
        for edge in edges {
            let Some(within) = seen.hull() else { break };
            self.work += 1;
            // What an edge hides from both ends of the guard's path, it hides from the whole path, by convexity.
            let [first, last] = [leg.path.from, leg.path.to].map(Segment::point);
            shadow(self.world, edge, first, path, within, |from_first| {
                shadow(self.world, edge, last, path, from_first, |from_both| seen.remove(from_both));
            });
        }
        seen
    }

    /// Whether the fast path applies: one cone, the walls and the player's centre decide all that `sensor` senses.
    #[inline]
    fn is_plain(&self, sensor: &Sensor) -> bool {
        sensor.is_plain && self.clearance == 0.0
    }

    /// Counts one unit of work, and fails if the work limit or the deadline has passed.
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
        self.next_clock_reading = self.work + WORK_PER_CLOCK_READING;
        Ok(())
    }

    /// Does what [`Self::visit_sightings`] does, by testing every leg that overlaps `track` in time.
    fn visit_sightings_by_leg<T>(
        &mut self,
        sensor: &Sensor,
        track: Track,
        visit: &mut impl FnMut(Span) -> ControlFlow<T>,
    ) -> Result<Option<T>, WorkLimitExceeded> {
        let slack = self.slack + track.rounding();
        let extent = track.path.extent().grown(slack + self.clearance);
        // The legs of a guard whose facing drifts are computed again for each lap, which costs extra work.
        let work_per_leg = if sensor.timeline.drifts() { 2 } else { 0 };
        let found = sensor.timeline.visit_legs(track.time, |leg| {
            self.work += work_per_leg;
            if let Err(exceeded) = self.spend() {
                return Break(Err(exceeded));
            }
            if !leg.view.overlaps(&extent) {
                return Continue(());
            }
            // The leg may overlap the track only by rounding error, so its times are clamped to the track's.
            let within_track = |time: f64| time.max(track.time.from).min(track.time.to);
            let time = Span::new(within_track(leg.time.from), within_track(leg.time.to));
            let seen = self.seen_on_leg(sensor, leg, leg.fractions(time), track.during(time).path, slack);
            // When the work runs out, the test of a disc calls the rest seen. That must not pass for a real
            // sighting.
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

    /// The fractions of `target` at which `sensor` senses it, while the subject moves along `target` and the guard
    /// does the fractions `part` of `leg` in the same time. This is the core of the exact test.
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
