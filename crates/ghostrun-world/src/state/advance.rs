//! What happens as time passes while the player walks or waits: guards sense him, meters fill, triggers go off and
//! fights are fought.

use std::ops::ControlFlow::{Break, Continue};

use super::{BodyDiscovery, Refusal, WorldState};
use crate::geometry::{Segment, Span};
use crate::ids::{DeviceId, SensorId};
use crate::model::{Detection, World};
use crate::patrol::{fractions_of, widened_by_rounding};
use crate::senses::Subject;
use crate::visibility::{SenseFilter, Track, VisibilityQuery};
use crate::work::WorkLimitExceeded;

/// Why a plan fails while time passes.
#[derive(Clone, Copy, Debug)]
pub enum PlanFailure {
    /// A sensor notices the player.
    Noticed {
        /// The sensor that notices the player.
        guard: SensorId,
        /// Starts when the player is noticed. The sensor goes on sensing him for at least this span.
        during: Span,
    },
    /// A guard sees a body.
    BodySeen(BodyDiscovery),
    /// The player moves at this time, although he must stand still for this reason.
    MustStandStill(Refusal, f64),
    /// The player is killed in a fight with this guard, at this time.
    Killed(SensorId, f64),
    /// A round of a fight with this guard is due at this time, but an obstacle is between the two.
    CannotFight(SensorId, f64),
    /// Following the guards takes too much work, so the outcome is unknown.
    WorkLimitExceeded,
}

impl From<WorkLimitExceeded> for PlanFailure {
    fn from(WorkLimitExceeded: WorkLimitExceeded) -> Self {
        Self::WorkLimitExceeded
    }
}

/// Something that changes the state in the middle of a track.
enum Event {
    /// The player enters this trigger.
    Trigger(DeviceId),
    /// A round of the fight is due.
    Round,
}

impl WorldState {
    /// Moves the player along `track`, on which he may be noticed as far as `allowed`. His speed and collisions
    /// with obstacles are not tested here.
    #[inline]
    pub fn advance(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
        is_crouched: bool,
        allowed: Detection,
    ) -> Result<(), PlanFailure> {
        if visibility.world().is_basic() {
            visibility.look_for(Subject::Upright, &self.sight);
            let noticed = self.first_to_sense(visibility, track)?;
            self.check_discoveries(track, noticed)?;
            return noticed.map_or(Ok(()), |(guard, during)| Err(PlanFailure::Noticed { guard, during }));
        }
        let mut rest = track;
        while let Some(fraction) = self.advance_to_a_change(visibility, rest, is_crouched, allowed)? {
            rest = rest.part(Span::new(fraction, 1.0));
        }
        Ok(())
    }

    /// Like [`WorldState::advance`], but stops just after the first trigger, start of a fight or round of a fight.
    /// Returns the fraction of `track` at which it stopped, or `None` if it reached the end with no such change.
    pub fn advance_to_a_change(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
        is_crouched: bool,
        allowed: Detection,
    ) -> Result<Option<f64>, PlanFailure> {
        let world = visibility.world();
        if !track.path.is_point() {
            // The slack in a cone starts a fight slightly early, so a step of up to ε is still allowed.
            let is_fighting = self.player.fight.as_ref().is_some_and(|fight| fight.has_begun)
                && track.path.length() > world.epsilon();
            let may_move = if is_fighting {
                Err(Refusal::Fighting)
            } else {
                self.player.has_finished_action(world, track.time.from)
            };
            may_move.map_err(|refusal| PlanFailure::MustStandStill(refusal, track.time.from))?;
        }
        // Follow the track up to the next event, unless the player is noticed first.
        let event = self.next_event(world, track);
        let piece = event.as_ref().map_or(track, |&(_, fraction)| track.part(Span::new(0.0, fraction)));
        visibility.look_for(Subject::player(is_crouched), &self.sight);
        let noticed = self.first_to_notice(visibility, piece, allowed.min(world.rules().max_detection))?;
        let now = noticed.map_or(piece.time.to, |(_, during)| during.from);
        self.check_discoveries(piece, noticed)?;
        let combat = world.rules().combat.as_ref();
        // Being noticed starts a fight if the rules allow one, and otherwise ends the plan.
        if let Some((guard, during)) = noticed {
            let stats = world
                .sensor(guard)
                .traits
                .combat
                .filter(|_| allowed.min(world.rules().max_detection) == Detection::Fought);
            let (combat, stats) = combat.zip(stats).ok_or(PlanFailure::Noticed { guard, during })?;
            self.body_seen_by(now).map_or(Ok(()), |found| Err(PlanFailure::BodySeen(found)))?;
            self.record_fall_on_routine(world, guard, now)?;
            self.player.engage(combat, guard, stats, now);
            return Ok(Some(fractions_of(track.time, during).from));
        }
        let Some((event, fraction)) = event else { return Ok(None) };
        visibility.spend()?;
        if let (Event::Round, Some(enemy)) = (&event, self.enemy_out_of_reach(world, piece.path.to)) {
            return Err(PlanFailure::CannotFight(enemy, now));
        }
        match event {
            Event::Trigger(device) => self.use_device(visibility, device, now)?,
            Event::Round if combat.is_none_or(|combat| self.player.fight_a_round(combat)) => {}
            Event::Round => {
                return Err(PlanFailure::Killed(
                    self.player
                        .fight
                        .as_ref()
                        .map(|fight| fight.first_enemy())
                        .expect("only a guard who is still fighting wounds the player"),
                    now,
                ));
            }
        }
        Ok(Some(fraction))
    }

    /// Lets a recorded route go on after a failure on `track`: any fight ends, and the next trigger still goes off.
    /// Returns the fraction of `track` at which a trigger does.
    pub(crate) fn ignore_failure(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
    ) -> Option<f64> {
        (self.player.fight, self.discoveries) = (None, Vec::new());
        let (device, fraction) = self.trigger_on(visibility.world(), track.path)?;
        self.use_device(visibility, device, track.time.at(fraction)).ok().map(|()| fraction)
    }

    /// Fails if a body is seen by the end of `track`, unless the player is `noticed` earlier or at the same time.
    #[inline]
    fn check_discoveries(&self, track: Track, noticed: Option<(SensorId, Span)>) -> Result<(), PlanFailure> {
        let found = self
            .body_seen_by(track.time.to)
            .filter(|found| noticed.is_none_or(|(_, during)| found.time < during.from));
        found.map_or(Ok(()), |found| Err(PlanFailure::BodySeen(found)))
    }

    /// The first discovery of a body, if it happens by `time`.
    #[inline]
    pub(crate) fn body_seen_by(&self, time: f64) -> Option<BodyDiscovery> {
        self.discoveries
            .first()
            .copied()
            .filter(|found| found.time <= widened_by_rounding(Span::instant(time)).to)
    }

    /// The first unused trigger that `path` enters, and the fraction of `path` at which it does.
    #[inline]
    pub fn trigger_on(&self, world: &World, path: Segment) -> Option<(DeviceId, f64)> {
        let entries = world.triggers_on(path).filter(|&(trigger, _)| !self.is_used(trigger));
        entries.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
    }

    /// The first event on `track`, and the fraction of `track` at which it happens.
    #[inline]
    fn next_event(&self, world: &World, track: Track) -> Option<(Event, f64)> {
        let trigger =
            self.trigger_on(world, track.path).map(|(device, fraction)| (Event::Trigger(device), fraction));
        let due = self
            .player
            .fight
            .as_ref()
            .map(|fight| fight.next_round)
            .filter(|&due| due <= widened_by_rounding(track.time).to + world.time_slack());
        let round = due.map(|due| (Event::Round, fractions_of(track.time, Span::instant(due)).from));
        [trigger, round].into_iter().flatten().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The first sensor to notice the player on `track`, and when. The detection meters are filled up to that time.
    #[inline]
    fn first_to_notice(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
        allowed: Detection,
    ) -> Result<Option<(SensorId, Span)>, WorkLimitExceeded> {
        if allowed == Detection::Unseen {
            return self.first_to_sense(visibility, track);
        }
        visibility.filter = SenseFilter::Unmetered;
        let first = self.first_to_sense(visibility, track);
        visibility.filter = SenseFilter::All;
        self.fill_meters(
            visibility,
            Track { path: visibility.world().terrain().clamped_to_bounds(track.path), ..track },
            first?,
        )
    }

    /// The first sensor to sense the player on `track`, and when. A track that is up to ε outside the bounds is
    /// also tested when moved inside them, so that it cannot slip past a cone that ends on the bounds.
    #[inline]
    fn first_to_sense(
        &self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
    ) -> Result<Option<(SensorId, Span)>, WorkLimitExceeded> {
        let inside = Track { path: visibility.world().terrain().clamped_to_bounds(track.path), ..track };
        match visibility.first_to_see(track, |guard| self.is_up(guard)) {
            Ok(None) if inside.path != track.path => {
                visibility.first_to_see(inside, |guard| self.is_up(guard))
            }
            first => first,
        }
    }

    /// Fills the meters along `track`. `first` is the first sighting that no meter delays. Returns that sighting,
    /// or an earlier time at which a meter becomes full.
    fn fill_meters(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
        mut first: Option<(SensorId, Span)>,
    ) -> Result<Option<(SensorId, Span)>, WorkLimitExceeded> {
        let world = visibility.world();
        let exposed = visibility.out_of_cover(track.path);
        let mut sensed = Vec::new();
        // Try each guard's meter on a copy, to find the earliest time at which the player is noticed.
        for guard in visibility.guards_near(track.path).filter(|&guard| self.is_up(guard)) {
            let Some(meter) = world.sensor(guard).traits.meter else { continue };
            let mut reading = self.player.meters.of(guard);
            for &part in exposed.iter() {
                let end = first.map_or(f64::INFINITY, |(_, during)| during.from);
                let stop = visibility.visit_sightings(guard, track.part(part), |span| {
                    sensed.push((guard, meter, span));
                    match reading.fill(meter, span) {
                        None if span.from <= end => Continue(()),
                        full_at => Break(
                            full_at.filter(|&time| time < end).map(|time| (guard, Span::new(time, span.to))),
                        ),
                    }
                })?;
                if let Some(sooner) = stop {
                    first = sooner.or(first);
                    break;
                }
            }
        }
        // Fill the real meters only up to that time.
        let so_far = Span::new(0.0, first.map_or(f64::INFINITY, |(_, during)| during.from));
        for (guard, meter, span) in sensed {
            span.overlap(so_far).into_iter().for_each(|span| self.player.meters.fill(guard, meter, span));
        }
        if first.is_some_and(|(guard, _)| world.sensor(guard).traits.meter.is_some()) {
            self.player.meters.peak = 1.0;
        }
        Ok(first)
    }
}
