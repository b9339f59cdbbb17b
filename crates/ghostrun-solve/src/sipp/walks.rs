//! Unseen walks from one node to another, and the choice of when to set out.
//!
//! A walk is first queued with the earliest arrival that the player's speed allows. When it reaches the front of the
//! open list, it is tested. If the far node is not safe then, or a guard sees the walk, it is queued again with a
//! later arrival, and the player waits longer before he leaves. If it succeeds, it is also queued again, for the far
//! node's next safe interval. So one entry in the open list yields all of SIPP's successors along an edge, one at a
//! time.
//!
//! A walk may also be a *shortcut*, which skips a node and goes straight from the state before. That gives paths at
//! any angle, as in Theta\* (Alex Nash, Kenny Daniel, Sven Koenig and Ariel Felner, 2007, "Theta\*: Any-Angle Path
//! Planning on Grids"). A shortcut that fails falls back on the ordinary walk along the edge.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::ids::SensorId;
use ghostrun_world::patrol::{FOREVER, Periodicity};
use ghostrun_world::senses::Subject;
use ghostrun_world::visibility::Track;
use ghostrun_world::work::WorkLimitExceeded;

use super::{Sipp, State, StateId, Transition, Via};
use crate::roadmap::{Edge, NodeId, is_walkable};
use crate::timing::{earlier_by, later_by};
use crate::tuning;

/// A walk that is waiting in the open list.
#[derive(Clone, Copy)]
pub struct Walk {
    from: StateId,
    to: NodeId,
    /// The earliest arrival, in seconds, that has not been ruled out.
    arrival: f64,
    /// The heuristic at `to`.
    pub heuristic: f64,
    /// How many times a guard has seen this walk and put it off.
    tries: u8,
    /// Whether the walk goes straight from the parent of `from`.
    is_shortcut: bool,
    is_crouched: bool,
}

impl Sipp<'_, '_> {
    /// Queues a walk along each edge from the state `from`, but only to nodes whose ids are `first_node` or more.
    pub(super) async fn queue_walks(&mut self, from: StateId, first_node: NodeId) {
        let state = self.states[from as usize];
        let may_shortcut = self.settings.is_any_angle && matches!(state.via, Via::Walk { .. });
        for index in self.space.roadmap.edges(state.node, self.effort) {
            let edge @ Edge { to, .. } = self.space.roadmap.edge(index);
            if to < first_node
                || to == state.node
                || edge
                    .barriers()
                    .any(|barrier| self.layers[state.layer].world_state.is_still_blocked(barrier))
            {
                continue;
            }
            let mut walk = Walk {
                from,
                to,
                arrival: 0.0,
                heuristic: 0.0,
                tries: 0,
                is_shortcut: may_shortcut,
                is_crouched: false,
            };
            walk.arrival = self.earliest_arrival(walk);
            // If the search has already been in the interval that this walk arrives in, aim for the next interval.
            let arrival = [walk.arrival, self.meters[state.meters as usize].1];
            if let Some(end) = self.closed.dominated_until(to, arrival, || self.signature(state.layer, to)) {
                walk.arrival = end.max(self.arrival_along_edge(walk));
                walk.is_shortcut = false;
            }
            if self.can_set_out(walk) && !self.is_under_sentry(state, to) {
                walk.heuristic = self.layers.heuristic(state.layer, to, self.space, self.effort).await;
                self.queue_walk(walk);
            }
        }
    }

    /// Tests `walk`, and returns the new state if it works as it was queued. Whether it does or not, it is queued
    /// again with the next arrival that is worth testing, if there is one.
    pub(super) fn try_walk(&mut self, walk: Walk) -> Option<State> {
        let layer = self.states[walk.from as usize].layer;
        // First, the far node must be safe on arrival.
        self.note_attempt(walk.to, walk.heuristic);
        let interval = self.safe_interval(walk.to, layer, walk.arrival)?;
        if interval.from > walk.arrival {
            return self.postpone(walk, interval.from);
        }
        // Second, that safe interval must be within the quota, and must not have been reached already.
        let place = self.place(layer, walk.to);
        if self.closed.is_quota_spent(place) {
            return None;
        }
        if self.closed.dominates(place, self.arrival(interval, self.states[self.origin(walk) as usize])) {
            return self.postpone(Walk { is_shortcut: false, ..walk }, interval.to);
        }
        // Third, the walk itself must be clear. The player waits at its origin, and then goes at full speed.
        let parent = self.origin(walk);
        let origin = self.states[parent as usize];
        let path = Segment::new(self.at(origin.node), self.at(walk.to));
        let ready = origin.interval.from;
        let duration = self.duration(origin, walk);
        // The comparison is made this way round so that rounding alone never adds a wait.
        let departure = if walk.arrival <= later_by(ready, duration) {
            ready
        } else {
            earlier_by(walk.arrival, duration).max(ready)
        };
        let track = Track { path, time: Span::new(departure, walk.arrival) };
        self.effort.spend(3);
        let world_state = &self.layers[layer].world_state;
        // A walk that sets off a trigger is left to `eventful_walks`.
        let meets_door_or_trigger = !self.world.is_basic()
            && (world_state.door_on(self.world, path).is_some()
                || world_state.trigger_on(self.world, path).is_some());
        if walk.is_shortcut && (meets_door_or_trigger || !is_walkable(self.world, path)) {
            return self.postpone(Walk { is_shortcut: false, ..walk }, walk.arrival);
        } else if meets_door_or_trigger {
            return None;
        }
        self.effort.visibility.look_for(Subject::player(walk.is_crouched), &world_state.sight);
        match self.effort.visibility.first_to_see(track, |guard| world_state.is_up(guard)) {
            // The edges of a sparse roadmap are approximate, so the walls are tested exactly here.
            Ok(None) if self.space.roadmap.is_sparse() && !is_walkable(self.world, path) => None,
            Ok(None) => {
                self.postpone(Walk { is_shortcut: false, tries: 0, ..walk }, interval.to);
                Some(State {
                    node: walk.to,
                    layer,
                    interval,
                    meters: origin.meters,
                    parent,
                    via: Via::Walk { departure, is_crouched: walk.is_crouched },
                })
            }
            _ if walk.is_shortcut => self.postpone(Walk { is_shortcut: false, ..walk }, walk.arrival),
            Ok(Some((guard, seen))) if walk.tries < tuning::MAX_WALK_TRIES => {
                if walk.tries == 0 && !walk.is_crouched && self.world.player().can_crouch() {
                    self.postpone(Walk { is_crouched: true, ..walk }, walk.arrival);
                }
                let delay = self.delay_after(guard, track, seen, walk.tries).ok()?;
                self.postpone(Walk { tries: walk.tries + 1, ..walk }, walk.arrival + delay)
            }
            _ => None,
        }
    }

    /// How many seconds later to set out, after `guard` has seen the player on `track` during `seen`.
    ///
    /// The delay lasts at least until the guard stops watching the spot where he saw the player. Its minimum doubles
    /// with each of the `tries`, so that a few tries cover a long time.
    fn delay_after(
        &mut self,
        guard: SensorId,
        track: Track,
        seen: Span,
        tries: u8,
    ) -> Result<f64, WorkLimitExceeded> {
        let timeline = &self.effort.visibility.sensor(guard).timeline;
        let margin = self.space.safe_intervals.margin;
        let spotted = seen.at(tuning::SIGHTING_PROBE);
        let wanted_margin = self.world.assumptions().margin;
        let one_lap_later = if timeline.periodicity() == Periodicity::Rests {
            FOREVER
        } else {
            timeline.one_lap_after(spotted)
        };
        let mut watched_until = spotted - wanted_margin;
        let earliest = watched_until.max(spotted - timeline.one_lap_after(0.0)).max(0.0);
        let spot = Track::still(track.position(spotted), Span::new(earliest, one_lap_later));
        let mut sightings_left = tuning::MAX_SIGHTINGS_PER_DELAY;
        self.effort.visibility.visit_sightings(guard, spot, |span| {
            sightings_left -= 1;
            if span.from > watched_until + wanted_margin + margin || sightings_left == 0 {
                return ControlFlow::Break(());
            }
            watched_until = span.to;
            ControlFlow::Continue(())
        })?;
        let min_delay = self.space.roadmap.time_to_walk(self.settings.min_delay);
        Ok((watched_until - spotted + 2.0 * margin - wanted_margin).max(min_delay * f64::from(1u32 << tries)))
    }

    /// Queues `walk` again to arrive no sooner than `arrival`, if the player can wait that long. It always returns
    /// `None`, so that `try_walk` can return its result to mean "no state yet".
    fn postpone(&mut self, mut walk: Walk, arrival: f64) -> Option<State> {
        let arrival_along_edge = self.arrival_along_edge(walk);
        walk.arrival = arrival;
        walk.is_shortcut &= arrival < arrival_along_edge && self.can_set_out(walk);
        if !walk.is_shortcut {
            walk.arrival = arrival.max(arrival_along_edge);
        }
        if self.can_set_out(walk) {
            self.queue_walk(walk);
        }
        None
    }

    fn queue_walk(&mut self, walk: Walk) {
        self.effort.spend(1);
        self.queue(
            Transition::Walk(walk),
            (self.states[walk.from as usize].layer, walk.to, walk.arrival),
            0.0,
        );
    }

    /// Whether a sentry who is still at his post in `state` always watches `node`.
    fn is_under_sentry(&mut self, state: State, node: NodeId) -> bool {
        let at = self.at(node);
        let sentries = self.space.hazards.sentries_watching(node, at, &mut self.effort.visibility);
        sentries.iter().any(|&sentry| self.layers[state.layer].world_state.is_still_blocked(sentry))
    }

    /// Whether the player can wait unseen at the origin of `walk` until it is time to leave.
    fn can_set_out(&self, walk: Walk) -> bool {
        let origin = self.states[self.origin(walk) as usize];
        walk.arrival < FOREVER && walk.arrival - self.duration(origin, walk) <= origin.interval.to
    }

    /// The state from which the player really sets out.
    fn origin(&self, walk: Walk) -> StateId {
        if walk.is_shortcut { self.states[walk.from as usize].parent } else { walk.from }
    }

    /// The earliest arrival of `walk`. A shortcut leaves no sooner than the walk that it replaces did.
    fn earliest_arrival(&self, walk: Walk) -> f64 {
        match self.states[walk.from as usize].via {
            Via::Walk { departure, .. } if walk.is_shortcut => {
                later_by(departure, self.duration(self.states[self.origin(walk) as usize], walk))
            }
            _ => self.arrival_along_edge(walk),
        }
    }

    /// The earliest arrival of `walk` without a shortcut.
    fn arrival_along_edge(&self, walk: Walk) -> f64 {
        let from = self.states[walk.from as usize];
        later_by(from.interval.from, self.duration(from, walk))
    }

    /// The seconds that the player needs from the state `from` to the end of `walk`.
    fn duration(&self, from: State, walk: Walk) -> f64 {
        self.at(from.node).distance(self.at(walk.to))
            / self.layers[from.layer].speeds[usize::from(walk.is_crouched)]
    }
}
