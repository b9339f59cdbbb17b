//! What happens by itself as the player walks or waits: meters fill, triggers go off and fights are fought.

use std::ops::ControlFlow::{Break, Continue};

use super::{BodyDiscovery, Refusal, WorldState};
use crate::geometry::{Segment, Span};
use crate::ids::{DeviceId, SensorId};
use crate::model::{Detection, World};
use crate::patrol::{blurred, fractions_of};
use crate::senses::Subject;
use crate::visibility::{SenseFilter, Track, VisibilityQuery};
use crate::work::WorkLimitExceeded;

/// What ends a plan on its way.
#[derive(Clone, Copy, Debug)]
pub enum PlanFailure {
    /// The player is noticed by `guard`, who goes on sensing him for at least this span.
    Noticed {
        guard: SensorId,
        during: Span,
    },
    BodySeen(BodyDiscovery),
    /// He moves at this time, when he must stand.
    Held(Refusal, f64),
    /// He falls at this time, in a fight with this guard.
    Killed(SensorId, f64),
    /// A round falls due at this time, with something between him and this enemy.
    CannotFight(SensorId, f64),
    WorkLimitExceeded,
}

impl From<WorkLimitExceeded> for PlanFailure {
    fn from(WorkLimitExceeded: WorkLimitExceeded) -> Self {
        Self::WorkLimitExceeded
    }
}

enum Event {
    Trigger(DeviceId),
    Round,
}

impl WorldState {
    /// Takes the player along `track`, on which he may be noticed as far as is `allowed`. His speed and what he
    /// bumps into are not checked.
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
            self.check_bodies(track, noticed)?;
            return noticed.map_or(Ok(()), |(guard, during)| Err(PlanFailure::Noticed { guard, during }));
        }
        let mut rest = track;
        while let Some(fraction) = self.advance_to_a_change(visibility, rest, is_crouched, allowed)? {
            rest = rest.part(Span::new(fraction, 1.0));
        }
        Ok(())
    }

    /// As `advance`, but stops just after the first change, if there is one, and returns the fraction gone.
    pub fn advance_to_a_change(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
        is_crouched: bool,
        allowed: Detection,
    ) -> Result<Option<f64>, PlanFailure> {
        let world = visibility.world();
        if !track.path.is_point() {
            // The slack in a cone starts a fight early, by as long as it takes to walk that far.
            let is_fighting = self.player.fight.as_ref().is_some_and(|fight| fight.has_begun)
                && track.path.length() > world.epsilon();
            let may_move = if is_fighting {
                Err(Refusal::Fighting)
            } else {
                self.player.has_finished_action(world, track.time.from)
            };
            may_move.map_err(|refusal| PlanFailure::Held(refusal, track.time.from))?;
        }
        let event = self.next_event(world, track);
        let piece = event.as_ref().map_or(track, |&(_, fraction)| track.part(Span::new(0.0, fraction)));
        visibility.look_for(Subject::player(is_crouched), &self.sight);
        let noticed = self.first_to_notice(visibility, piece, allowed.min(world.rules().max_detection))?;
        let now = noticed.map_or(piece.time.to, |(_, during)| during.from);
        self.check_bodies(piece, noticed)?;
        let combat = world.rules().combat.as_ref();
        if let Some((guard, during)) = noticed {
            let fighter = world
                .sensor(guard)
                .traits
                .combat
                .filter(|_| allowed.min(world.rules().max_detection) == Detection::Fought);
            let (combat, fighter) = combat.zip(fighter).ok_or(PlanFailure::Noticed { guard, during })?;
            self.body_seen_by(now).map_or(Ok(()), |found| Err(PlanFailure::BodySeen(found)))?;
            self.fell_from_afar(world, guard, now)?;
            self.player.engage(combat, guard, fighter, now);
            return Ok(Some(fractions_of(track.time, during).from));
        }
        let Some((event, fraction)) = event else { return Ok(None) };
        visibility.spend()?;
        if let (Event::Round, Some(enemy)) = (&event, self.enemy_out_of_reach(world, piece.path.to)) {
            return Err(PlanFailure::CannotFight(enemy, now));
        }
        match event {
            Event::Trigger(device) => self.set_off(visibility, device, now)?,
            Event::Round if combat.is_none_or(|combat| self.player.fight_a_round(combat)) => {}
            Event::Round => {
                return Err(PlanFailure::Killed(
                    self.player
                        .fight
                        .as_ref()
                        .map(|fight| fight.an_enemy())
                        .expect("only a guard who is still fighting wounds the player"),
                    now,
                ));
            }
        }
        Ok(Some(fraction))
    }

    /// For a route that goes on after a mishap on `track`: any fight is over, and triggers still go off. Returns
    /// the fraction at which one does.
    pub(crate) fn ignore_failure(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
    ) -> Option<f64> {
        (self.player.fight, self.discoveries) = (None, Vec::new());
        let (device, fraction) = self.trigger_on(visibility.world(), track.path)?;
        self.set_off(visibility, device, track.time.at(fraction)).ok().map(|()| fraction)
    }

    /// A body that is seen on `track` counts unless the player is `noticed` first, or at the same time.
    #[inline]
    fn check_bodies(&self, track: Track, noticed: Option<(SensorId, Span)>) -> Result<(), PlanFailure> {
        let found = self
            .body_seen_by(track.time.to)
            .filter(|found| noticed.is_none_or(|(_, during)| found.time < during.from));
        found.map_or(Ok(()), |found| Err(PlanFailure::BodySeen(found)))
    }

    #[inline]
    pub fn body_seen_by(&self, time: f64) -> Option<BodyDiscovery> {
        self.discoveries.first().copied().filter(|found| found.time <= blurred(Span::instant(time)).to)
    }

    /// The first trigger that `path` sets off, and the fraction at which it does.
    #[inline]
    pub fn trigger_on(&self, world: &World, path: Segment) -> Option<(DeviceId, f64)> {
        let entries = world.triggers_on(path).filter(|it| !self.is_used(it.0));
        entries.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
    }

    #[inline]
    fn next_event(&self, world: &World, track: Track) -> Option<(Event, f64)> {
        let trigger =
            self.trigger_on(world, track.path).map(|(device, fraction)| (Event::Trigger(device), fraction));
        let due = self
            .player
            .fight
            .as_ref()
            .map(|fight| fight.next_round)
            .filter(|&due| due <= blurred(track.time).to + world.time_slack());
        let round = due.map(|due| (Event::Round, fractions_of(track.time, Span::instant(due)).from));
        [trigger, round].into_iter().flatten().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Fills the meters up to the first time that the player is noticed, and returns by whom and when.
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

    fn fill_meters(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        track: Track,
        mut first: Option<(SensorId, Span)>,
    ) -> Result<Option<(SensorId, Span)>, WorkLimitExceeded> {
        let (world, exposed, mut sensed) =
            (visibility.world(), visibility.out_of_cover(track.path), Vec::new());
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
