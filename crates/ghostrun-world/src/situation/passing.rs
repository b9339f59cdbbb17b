//! What happens by itself as the player walks or waits: meters fill, triggers go off and fights are fought.

use std::ops::ControlFlow::{Break, Continue};

use super::{Detection, Discovery, Refusal, Situation};
use crate::geometry::{Segment, Span};
use crate::level::World;
use crate::patrol::{blurred, fractions_of};
use crate::sight::{Heed, Lookout, Overload, Subject, Track};

/// What ends a plan on its way.
#[derive(Clone, Copy, Debug)]
pub enum Mishap {
    /// The player is noticed by `guard`, who goes on sensing him for at least this span.
    Noticed {
        guard: usize,
        during: Span,
    },
    BodySeen(Discovery),
    /// He moves at this time, when he must stand.
    Held(Refusal, f64),
    /// He falls at this time, in a fight with this guard.
    Killed(usize, f64),
    /// A round falls due at this time, with something between him and this enemy.
    CannotFight(usize, f64),
    Overload,
}

impl From<Overload> for Mishap {
    fn from(Overload: Overload) -> Self {
        Self::Overload
    }
}

enum Event {
    /// The device with this index.
    Trigger(usize),
    Round,
}

impl Situation {
    /// Takes the player along `track`, on which he may be noticed as far as is `allowed`. His speed and what he
    /// bumps into are not checked.
    #[inline]
    pub fn advance(
        &mut self,
        lookout: &mut Lookout<'_>,
        track: Track,
        is_crouched: bool,
        allowed: Detection,
    ) -> Result<(), Mishap> {
        if lookout.world().is_basic {
            lookout.look_for(Subject::Upright, self);
            let noticed = self.first_to_sense(lookout, track)?;
            self.check_bodies(track, noticed)?;
            return noticed.map_or(Ok(()), |(guard, during)| Err(Mishap::Noticed { guard, during }));
        }
        let mut rest = track;
        while let Some(fraction) = self.advance_to_a_change(lookout, rest, is_crouched, allowed)? {
            rest = rest.part(Span::new(fraction, 1.0));
        }
        Ok(())
    }

    /// As `advance`, but stops just after the first change, if there is one, and returns the fraction gone.
    pub fn advance_to_a_change(
        &mut self,
        lookout: &mut Lookout<'_>,
        track: Track,
        is_crouched: bool,
        allowed: Detection,
    ) -> Result<Option<f64>, Mishap> {
        let world = lookout.world();
        if !track.path.is_point() {
            // The slack in a cone starts a fight early, by as long as it takes to walk that far.
            let is_fighting = self.fight.as_ref().is_some_and(|fight| fight.has_begun)
                && track.path.length() > world.epsilon;
            let may_move =
                if is_fighting { Err(Refusal::Fighting) } else { self.is_through(world, track.time.from) };
            may_move.map_err(|refusal| Mishap::Held(refusal, track.time.from))?;
        }
        let event = self.next_event(world, track);
        let piece = event.as_ref().map_or(track, |&(_, fraction)| track.part(Span::new(0.0, fraction)));
        lookout.look_for(Subject::player(is_crouched), self);
        let noticed = self.first_to_notice(lookout, piece, allowed.min(world.tolerance))?;
        let now = noticed.map_or(piece.time.to, |(_, during)| during.from);
        self.check_bodies(piece, noticed)?;
        let combat = world.def.rules.combat.as_ref();
        if let Some((guard, during)) = noticed {
            let fighter = world.guards[guard]
                .role
                .fighter
                .filter(|_| allowed.min(world.tolerance) == Detection::Fought);
            let (combat, fighter) = combat.zip(fighter).ok_or(Mishap::Noticed { guard, during })?;
            self.body_seen_by(now).map_or(Ok(()), |found| Err(Mishap::BodySeen(found)))?;
            self.fell_from_afar(world, guard, now)?;
            self.engage(combat, guard, fighter, now);
            return Ok(Some(fractions_of(track.time, during).from));
        }
        let Some((event, fraction)) = event else { return Ok(None) };
        lookout.spend()?;
        if let (Event::Round, Some(enemy)) = (&event, self.enemy_out_of_reach(world, piece.path.to)) {
            return Err(Mishap::CannotFight(enemy, now));
        }
        match event {
            Event::Trigger(device) => self.set_off(lookout, device, now)?,
            Event::Round if combat.is_none_or(|combat| self.fight_a_round(combat)) => {}
            Event::Round => {
                return Err(Mishap::Killed(self.fight.as_ref().map_or(0, |fight| fight.an_enemy()), now));
            }
        }
        Ok(Some(fraction))
    }

    /// For a route that goes on after a mishap on `track`: any fight is over, and triggers still go off. Returns
    /// the fraction at which one does.
    pub(crate) fn ignore_mishap(&mut self, lookout: &mut Lookout<'_>, track: Track) -> Option<f64> {
        (self.fight, self.discoveries) = (None, Vec::new());
        let (device, fraction) = self.trigger_on(lookout.world(), track.path)?;
        self.set_off(lookout, device, track.time.at(fraction)).ok().map(|()| fraction)
    }

    /// A body that is seen on `track` counts unless the player is `noticed` first, or at the same time.
    #[inline]
    fn check_bodies(&self, track: Track, noticed: Option<(usize, Span)>) -> Result<(), Mishap> {
        let found = self
            .body_seen_by(track.time.to)
            .filter(|found| noticed.is_none_or(|(_, during)| found.time < during.from));
        found.map_or(Ok(()), |found| Err(Mishap::BodySeen(found)))
    }

    #[inline]
    pub fn body_seen_by(&self, time: f64) -> Option<Discovery> {
        self.discoveries.first().copied().filter(|found| found.time <= blurred(Span::instant(time)).to)
    }

    /// The first trigger that `path` sets off, as the index of its device, and the fraction at which it does.
    #[inline]
    pub fn trigger_on(&self, world: &World, path: Segment) -> Option<(usize, f64)> {
        let entries = world.triggers_on(path).filter(|it| !self.facts.contains(world.devices[it.0].fact));
        entries.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
    }

    #[inline]
    fn next_event(&self, world: &World, track: Track) -> Option<(Event, f64)> {
        let trigger =
            self.trigger_on(world, track.path).map(|(device, fraction)| (Event::Trigger(device), fraction));
        let due = self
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
        lookout: &mut Lookout<'_>,
        track: Track,
        allowed: Detection,
    ) -> Result<Option<(usize, Span)>, Overload> {
        if allowed == Detection::Unseen {
            return self.first_to_sense(lookout, track);
        }
        lookout.heed = Heed::AtOnce;
        let first = self.first_to_sense(lookout, track);
        lookout.heed = Heed::All;
        self.fill_meters(lookout, Track { path: lookout.world().pulled_inside(track.path), ..track }, first?)
    }

    #[inline]
    fn first_to_sense(
        &self,
        lookout: &mut Lookout<'_>,
        track: Track,
    ) -> Result<Option<(usize, Span)>, Overload> {
        let inside = Track { path: lookout.world().pulled_inside(track.path), ..track };
        match lookout.first_to_see(track, |guard| self.is_up(guard)) {
            Ok(None) if inside.path != track.path => lookout.first_to_see(inside, |guard| self.is_up(guard)),
            first => first,
        }
    }

    fn fill_meters(
        &mut self,
        lookout: &mut Lookout<'_>,
        track: Track,
        mut first: Option<(usize, Span)>,
    ) -> Result<Option<(usize, Span)>, Overload> {
        let (world, exposed, mut sensed) = (lookout.world(), lookout.out_of_cover(track.path), Vec::new());
        for guard in lookout.guards_near(track.path).filter(|&guard| self.is_up(guard)) {
            let Some(gauge) = world.guards[guard].role.gauge else { continue };
            let mut reading = self.meters.of(guard);
            for &part in exposed.iter() {
                let end = first.map_or(f64::INFINITY, |(_, during)| during.from);
                let stop = lookout.visit_sightings(guard, track.part(part), |span| {
                    sensed.push((guard, gauge, span));
                    match reading.fill(gauge, span) {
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
        for (guard, gauge, span) in sensed {
            span.overlap(so_far).into_iter().for_each(|span| self.meters.fill(guard, gauge, span));
        }
        if first.is_some_and(|(guard, _)| world.guards[guard].role.gauge.is_some()) {
            self.meters.peak = 1.0;
        }
        Ok(first)
    }
}
