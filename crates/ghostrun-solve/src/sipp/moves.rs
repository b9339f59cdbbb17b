//! Walking from one node to another, and choosing when to set out.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::ids::SensorId;
use ghostrun_world::patrol::{FOREVER, Periodicity};
use ghostrun_world::senses::Subject;
use ghostrun_world::visibility::Track;
use ghostrun_world::work::WorkLimitExceeded;

use super::queue::Choice;
use super::{Attempt, State, StateId, Tried, Via};
use crate::roadmap::{Link, NodeId, is_walkable};
use crate::timing::{earlier_by, later_by};

/// Departures tried for one walk before it is given up.
const MOST_TRIES: u8 = 12;

#[derive(Clone, Copy)]
pub struct Walk {
    from: StateId,
    to: NodeId,
    /// The earliest arrival that has not been ruled out.
    arrival: f64,
    /// The estimate of the way left from `to`.
    pub left: f64,
    tries: u8,
    /// Whether it goes straight from the state before `from`.
    is_shortcut: bool,
    is_crouched: bool,
}

impl Attempt<'_, '_> {
    /// Queues the walks to nodes from `least` on.
    pub(super) async fn queue_walks(&mut self, from: StateId, least: NodeId) {
        let state = self.states[from as usize];
        let may_cut = self.settings.cuts_corners && matches!(state.via, Via::Walk { .. });
        for index in self.terrain.roadmap.links(state.node, self.effort) {
            let link @ Link { to, .. } = self.terrain.roadmap.link(index);
            if to < least
                || to == state.node
                || link
                    .barriers()
                    .any(|barrier| self.stages[state.stage].world_state.is_still_blocked(barrier))
            {
                continue;
            }
            let mut walk = Walk {
                from,
                to,
                arrival: 0.0,
                left: 0.0,
                tries: 0,
                is_shortcut: may_cut,
                is_crouched: false,
            };
            walk.arrival = self.earliest_arrival(walk);
            if let Some((signature, stay)) = self.last_visit[to]
                && (stay.from - self.negligible_time()..stay.to).contains(&walk.arrival)
                && signature == self.signature(state.stage, to)
            {
                (walk.arrival, walk.is_shortcut) = (stay.to.max(self.plain_arrival(walk)), false);
            }
            if self.can_set_out(walk) && !self.is_under_sentry(state, to) {
                walk.left = self.stages.way_left(state.stage, to, self.terrain, self.effort).await;
                self.queue_walk(walk);
            }
        }
    }

    /// The state that `walk` leads to, if it works as queued. Otherwise the next best timing is queued.
    pub(super) fn try_walk(&mut self, walk: Walk) -> Option<State> {
        let stage = self.states[walk.from as usize].stage;
        let stay = self.window(walk.to, stage, walk.arrival);
        if self.last_visit[walk.to].is_none() {
            let tried = self.tried.entry(walk.to).or_insert(Tried { left: walk.left, opens_at: 0.0 });
            tried.left = tried.left.min(walk.left);
            tried.opens_at = tried.opens_at.max(stay.map_or(0.0, |stay| stay.from));
        }
        let stay = stay?;
        if stay.from > walk.arrival {
            return self.postpone(walk, stay.from);
        }
        let signature = self.signature(stage, walk.to);
        if let Some(ration) = self.settings.ration {
            let is_late = walk.arrival >= ration.renewed_at;
            if self.stretches.get(&(walk.to, signature, is_late))
                >= Some(&ration.stretches[usize::from(is_late)])
            {
                return if is_late { None } else { self.postpone(walk, ration.renewed_at) };
            }
        }
        if self.is_known(walk.to, signature, stay) {
            return self.postpone(Walk { is_shortcut: false, ..walk }, stay.to);
        }
        let parent = self.origin(walk);
        let origin = self.states[parent as usize];
        let path = Segment::new(self.at(origin.node), self.at(walk.to));
        let (ready, duration) = (origin.stay.from, self.duration(origin, walk));
        // Compared this way round so that rounding alone makes no wait.
        let departure = if walk.arrival <= later_by(ready, duration) {
            ready
        } else {
            earlier_by(walk.arrival, duration).max(ready)
        };
        let track = Track { path, time: Span::new(departure, walk.arrival) };
        self.effort.spend(3);
        let world_state = &self.stages[stage].world_state;
        // A walk that sets off a trigger is left to a dash.
        let is_held_up = !self.world.is_basic()
            && (world_state.door_on(self.world, path).is_some()
                || world_state.trigger_on(self.world, path).is_some());
        if walk.is_shortcut && (is_held_up || !is_walkable(self.world, path)) {
            return self.postpone(Walk { is_shortcut: false, ..walk }, walk.arrival);
        } else if is_held_up {
            return None;
        }
        self.effort.visibility.look_for(Subject::player(walk.is_crouched), &world_state.sight);
        match self.effort.visibility.first_to_see(track, |guard| world_state.is_up(guard)) {
            Ok(None) if self.terrain.roadmap.is_sketch() && !is_walkable(self.world, path) => None,
            Ok(None) => {
                self.postpone(Walk { is_shortcut: false, tries: 0, ..walk }, stay.to);
                Some(State {
                    node: walk.to,
                    stage,
                    stay,
                    meters: origin.meters,
                    parent,
                    via: Via::Walk { departure, is_crouched: walk.is_crouched },
                })
            }
            _ if walk.is_shortcut => self.postpone(Walk { is_shortcut: false, ..walk }, walk.arrival),
            Ok(Some((guard, seen))) if walk.tries < MOST_TRIES => {
                if walk.tries == 0 && !walk.is_crouched && self.world.player().can_crouch() {
                    self.postpone(Walk { is_crouched: true, ..walk }, walk.arrival);
                }
                let delay = self.delay_after(guard, track, seen, walk.tries).ok()?;
                self.postpone(Walk { tries: walk.tries + 1, ..walk }, walk.arrival + delay)
            }
            _ => None,
        }
    }

    /// How much later to set out, after `guard` has `seen` the player on `track`: at least until he stops
    /// watching the spot where that happened.
    fn delay_after(
        &mut self,
        guard: SensorId,
        track: Track,
        seen: Span,
        tries: u8,
    ) -> Result<f64, WorkLimitExceeded> {
        let timeline = &self.effort.visibility.sensor(guard).timeline;
        let margin = self.terrain.safety.margin;
        let (spotted, wanted) = (seen.at(0.1), self.world.assumptions().margin);
        let a_lap_on = if timeline.periodicity() == Periodicity::Rests {
            FOREVER
        } else {
            timeline.a_lap_after(spotted)
        };
        let mut watched_until = spotted - wanted;
        let earliest = watched_until.max(spotted - timeline.a_lap_after(0.0)).max(0.0);
        let spot = Track::still(track.position(spotted), Span::new(earliest, a_lap_on));
        let mut legs_left = 8;
        self.effort.visibility.visit_sightings(guard, spot, |span| {
            legs_left -= 1;
            if span.from > watched_until + wanted + margin || legs_left == 0 {
                return ControlFlow::Break(());
            }
            watched_until = span.to;
            ControlFlow::Continue(())
        })?;
        let least = self.terrain.roadmap.time_to_walk(self.settings.least_delay);
        Ok((watched_until - spotted + 2.0 * margin - wanted).max(least * f64::from(1u32 << tries)))
    }

    /// Queues `walk` again to arrive no sooner than `arrival`. There is no state yet.
    fn postpone(&mut self, mut walk: Walk, arrival: f64) -> Option<State> {
        let plain_arrival = self.plain_arrival(walk);
        walk.arrival = arrival;
        walk.is_shortcut &= arrival < plain_arrival && self.can_set_out(walk);
        if !walk.is_shortcut {
            walk.arrival = arrival.max(plain_arrival);
        }
        if self.can_set_out(walk) {
            self.queue_walk(walk);
        }
        None
    }

    fn queue_walk(&mut self, walk: Walk) {
        self.effort.spend(1);
        if let Some(priority) =
            self.priority(self.states[walk.from as usize].stage, walk.to, walk.arrival, walk.left)
        {
            self.queue.push(priority, Choice::Walk(walk));
        }
    }

    fn is_under_sentry(&mut self, state: State, node: NodeId) -> bool {
        let at = self.at(node);
        let sensors = self.terrain.hazards.watching(node, at, &mut self.effort.visibility);
        sensors.iter().any(|&guard| self.stages[state.stage].world_state.is_still_blocked(guard))
    }

    /// Whether the player can wait unseen until it is time to leave.
    fn can_set_out(&self, walk: Walk) -> bool {
        let origin = self.states[self.origin(walk) as usize];
        walk.arrival < FOREVER && walk.arrival - self.duration(origin, walk) <= origin.stay.to
    }

    fn origin(&self, walk: Walk) -> StateId {
        if walk.is_shortcut { self.states[walk.from as usize].parent } else { walk.from }
    }

    fn earliest_arrival(&self, walk: Walk) -> f64 {
        match self.states[walk.from as usize].via {
            Via::Walk { departure, .. } if walk.is_shortcut => {
                later_by(departure, self.duration(self.states[self.origin(walk) as usize], walk))
            }
            _ => self.plain_arrival(walk),
        }
    }

    fn plain_arrival(&self, walk: Walk) -> f64 {
        let from = self.states[walk.from as usize];
        later_by(from.stay.from, self.duration(from, walk))
    }

    fn duration(&self, from: State, walk: Walk) -> f64 {
        self.at(from.node).distance(self.at(walk.to))
            / self.stages[from.stage].speeds[usize::from(walk.is_crouched)]
    }
}
