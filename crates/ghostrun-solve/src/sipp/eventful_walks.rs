//! Eventful walks: those that change the world state, by filling a meter, starting a fight or setting off a trigger.
//!
//! Safe intervals do not describe such walks, because their outcome is more than "seen" or "unseen". So a few
//! departure times are tried in each lap, and the rules simulate what comes of each. A simulation is costly, so it is
//! skipped if the search already has a state that looks as good as its result.
//!
//! A *stand* is an eventful walk of no length, in which the player stays where he is while a guard sees him.

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::model::Fact;
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::state::{PlanFailure, Refusal, WorldState};
use ghostrun_world::visibility::Track;
use ghostrun_world::{Detection, PlanStep};

use super::{Sipp, State, StateId, Transition, Via};
use crate::roadmap::{NodeId, is_walkable};
use crate::timing::later_by;
use crate::tuning;

/// An eventful walk that is waiting in the open list.
#[derive(Clone, Copy)]
pub struct EventfulWalk {
    from: StateId,
    to: NodeId,
    departure: f64,
    /// The heuristic at `to`.
    pub heuristic: f64,
    /// How many earlier departures have been tried, or `None` if no later one is to be.
    tries: Option<u8>,
    is_crouched: bool,
}

impl Sipp<'_, '_> {
    /// Queues standing on in the state `from` after its safe interval has ended. The player may sit out a glance, or
    /// wait for a guard to notice him and start a fight.
    pub(super) fn queue_stand(&mut self, from: StateId, heuristic: f64) {
        let state = self.states[from as usize];
        let (departure, is_crouched) = (state.interval.to, self.world.player().can_crouch());
        if departure < FOREVER {
            let stand = EventfulWalk { from, to: state.node, departure, heuristic, tries: None, is_crouched };
            self.queue(Transition::Stand(stand), (state.layer, state.node, departure), 0.0);
        }
    }

    /// Simulates `stand` until the node is safe again, or a guard has had time to notice the player.
    pub(super) async fn try_stand(&mut self, stand: EventfulWalk) -> Option<State> {
        let from = self.states[stand.from as usize];
        let notice_time = Some(self.layers.longest_notice_time).filter(|time| time.is_finite());
        let noticed_by = stand.departure
            + notice_time.unwrap_or(0.0)
            + self.space.roadmap.time_to_walk(tuning::EXTRA_STANDING);
        let until = match self.safe_interval(from.node, from.layer, stand.departure) {
            Some(next) if next.from < noticed_by => {
                let place = self.place(from.layer, from.node);
                (!self.closed.dominates(place, self.arrival(next, from))).then_some(next.from)?
            }
            _ => (self.settings.allowed == Detection::Fought).then_some(noticed_by)?,
        };
        self.carry_out(stand, Track::still(self.at(from.node), Span::new(stand.departure, until))).await
    }

    /// Queues an eventful walk, in each stance, along each edge from the state `from` on which something may happen.
    pub(super) async fn queue_eventful_walks(&mut self, from: StateId) {
        let world = self.world;
        let state = self.states[from as usize];
        // Walks with emptier meters come first, since they would make the others be searched again.
        let (load, _) = self.meters[state.meters as usize].0.load(world, state.interval.from);
        let burden = if self.settings.is_guided() {
            load * tuning::LOAD_PENALTY * self.space.roadmap.resolution.spacing
        } else {
            0.0
        };
        for index in self.space.roadmap.edges(state.node, self.effort) {
            let edge = self.space.roadmap.edge(index);
            let path = Segment::new(self.at(state.node), self.at(edge.to));
            let world_state = &self.layers[state.layer].world_state;
            let mut may_be_noticed = false;
            let mut depends_on_time = false;
            for guard in world.sensors().near(path.extent()).filter(|&guard| world_state.is_up(guard)) {
                let sensor = world_state.sensor(world, guard);
                may_be_noticed |=
                    self.sites.may_risk(Fact::Down(guard)) && sensor.sense_bounds.overlaps(&path.extent());
                depends_on_time |= sensor.timeline.fixed_pose().is_none();
            }
            let is_triggering = world_state.trigger_on(world, path).is_some();
            self.effort.spend(2);
            // An interval of no length means that the player is in view, so every walk from there is eventful.
            if !(may_be_noticed || is_triggering || state.interval.length() == 0.0)
                || edge.barriers().any(|barrier| self.is_blocked_by(state.layer, barrier))
            {
                continue;
            }
            let heuristic = self.layers.heuristic(state.layer, edge.to, self.space, self.effort).await;
            let heuristic = heuristic + burden;
            let tries = (depends_on_time || is_triggering || state.meters > 0).then_some(0);
            for is_crouched in
                [false, true].into_iter().filter(|&is_crouched| !is_crouched || world.player().can_crouch())
            {
                let walk = EventfulWalk {
                    from,
                    to: edge.to,
                    departure: state.interval.from,
                    heuristic,
                    tries,
                    is_crouched,
                };
                self.queue_eventful_walk(walk);
                // Also try going straight from where the last walk began, since a zigzag fills the meter for nothing.
                if let Via::EventfulWalk { departure, .. } = state.via
                    && state.interval.length() == 0.0
                    && self.states[state.parent as usize].layer == state.layer
                {
                    self.queue_eventful_walk(EventfulWalk {
                        from: state.parent,
                        departure,
                        tries: None,
                        ..walk
                    });
                }
            }
        }
    }

    fn queue_eventful_walk(&mut self, walk: EventfulWalk) {
        self.effort.spend(1);
        let layer = self.states[walk.from as usize].layer;
        self.queue(Transition::EventfulWalk(walk), (layer, walk.to, self.track_of(walk).time.to), 0.0);
    }

    /// The path and the times of `walk`, if nothing interrupts it.
    fn track_of(&self, walk: EventfulWalk) -> Track {
        let from = self.states[walk.from as usize];
        let path = Segment::new(self.at(from.node), self.at(walk.to));
        let duration = path.length() / self.layers[from.layer].speeds[usize::from(walk.is_crouched)];
        Track { path, time: Span::new(walk.departure, later_by(walk.departure, duration)) }
    }

    /// Simulates `walk`, and queues its next departure. Returns the state that it leads to, if that is new.
    pub(super) async fn try_eventful_walk(&mut self, walk: EventfulWalk) -> Option<State> {
        let world = self.world;
        let from = self.states[walk.from as usize];
        let track = self.track_of(walk);
        self.note_attempt(walk.to, walk.heuristic);
        let (load, time_to_drain) = self.meters[from.meters as usize].0.load(world, walk.departure);
        let futile_until = self.futile_until(walk, track, load);
        let delay = (self.retry_delay().max(time_to_drain * tuning::RETRY_AFTER_DRAINING))
            .max(futile_until.map_or(0.0, |time| time - track.time.to));
        let departure = walk.departure + delay;
        if let Some(tries) = walk.tries.filter(|&tries| self.may_retry(tries) && departure < from.interval.to)
        {
            self.queue_eventful_walk(EventfulWalk {
                departure,
                tries: Some(tries.saturating_add(1)),
                ..walk
            });
        }
        if futile_until.is_some() {
            return None;
        }
        if !is_walkable(world, track.path)
            || self.layers[from.layer].world_state.door_on(world, track.path).is_some()
        {
            return None;
        }
        self.carry_out(walk, track).await
    }

    /// Simulates `walk` along `track`. Returns the state that it leads to, if that is new.
    async fn carry_out(&mut self, walk: EventfulWalk, track: Track) -> Option<State> {
        let from = self.states[walk.from as usize];
        self.effort.spend(12);
        let (world_state, steps) = self.simulate(from, track, walk.is_crouched)?;
        // A fight has the same penalty as a take-down.
        let fights = &world_state.player.history().fought
            [self.layers[from.layer].world_state.player.history().fought.len()..];
        let penalty = fights.iter().map(|&(guard, _)| self.layers.penalty(self.settings, guard)).sum();
        let interval = Span::instant(steps.last()?.t);
        let via = Via::EventfulWalk { departure: walk.departure, steps: self.eventful_steps.len() as u32 };
        let state = self
            .arrive(
                from,
                State { node: walk.to, interval, parent: walk.from, via, ..from },
                world_state,
                penalty,
            )
            .await
            .ok()?;
        self.eventful_steps.push(steps);
        Some(state)
    }

    /// Guesses, without simulating `walk`, whether the search already has a state that is as good as its result. If
    /// so, it returns the time up to which a later arrival would be no better. `load` is that at the departure.
    fn futile_until(&mut self, walk: EventfulWalk, track: Track, load: f64) -> Option<f64> {
        let (from, time) = (self.states[walk.from as usize], track.time.to);
        if self.layers[from.layer].world_state.trigger_on(self.world, track.path).is_some() {
            return None;
        }
        let place = self.place(from.layer, walk.to);
        match self.safe_interval(walk.to, from.layer, time).filter(|interval| interval.from == time) {
            Some(interval) => {
                self.closed.dominates(place, self.arrival(interval, from)).then_some(interval.to)
            }
            None => {
                // A walk that starts and ends in view is taken to be in view all the way.
                let exposure = if from.interval.length() == 0.0 { track.time.length() } else { 0.0 };
                let load = load + exposure / self.layers.longest_notice_time;
                (!self.closed.is_least_load(place, time, load)).then_some(time)
            }
        }
    }

    /// Returns the world state after `track`, and the steps that take the player along it and through any fights.
    /// Returns `None` if the player is caught or killed.
    fn simulate(
        &mut self,
        from: State,
        mut track: Track,
        is_crouched: bool,
    ) -> Option<(WorldState, Vec<PlanStep>)> {
        let mut world_state = self.world_state_at(from);
        let mut steps = Vec::new();
        loop {
            let mut trial = world_state.clone();
            let mut walked = track;
            match self.advance(&mut trial, track, is_crouched) {
                Ok(()) => world_state = trial,
                // A fight has begun on the way. Walk only to where it began, which is half a round before the first
                // blows. The player fights there, and then walks the rest.
                Err(PlanFailure::MustStandStill(Refusal::Fighting, first_round)) => {
                    let stop = first_round - self.world.rules().combat.as_ref()?.round_time / 2.0;
                    walked = track.during(Span::new(track.time.from, stop));
                    self.advance(&mut world_state, walked, is_crouched).ok()?;
                    world_state.player.fight.as_ref()?;
                }
                Err(_) => return None,
            }
            steps.push(PlanStep::new(walked.time.to, walked.path.to.into()).crouching(is_crouched));
            let mut ready = walked.time.to;
            if world_state.player.fight.is_some() {
                ready = self.stand(&mut world_state, walked.path.to, Span::instant(ready))?;
                steps.push(
                    PlanStep::new(ready, walked.path.to.into()).crouching(self.world.player().can_crouch()),
                );
            }
            if walked.path.to == track.path.to {
                return Some((world_state, steps));
            }
            let time = Span::new(ready, later_by(ready, track.time.to - walked.time.to));
            track = Track { path: Segment::new(walked.path.to, track.path.to), time };
        }
    }

    /// Advances `world_state` while the player moves along `track`.
    pub(super) fn advance(
        &mut self,
        world_state: &mut WorldState,
        track: Track,
        is_crouched: bool,
    ) -> Result<(), PlanFailure> {
        let visibility = &mut self.effort.visibility;
        let allowed = self.settings.allowed;
        // With slack, a fight would start sooner than it does in the verifier, and so would end too soon.
        visibility.set_slack(if allowed == Detection::Fought {
            0.0
        } else {
            self.space.roadmap.resolution.cone_slack
        });
        let outcome = world_state.advance(visibility, track, is_crouched, allowed);
        visibility.set_slack(self.space.roadmap.resolution.cone_slack);
        outcome
    }
}
