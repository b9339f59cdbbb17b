//! Long waits: skipping ahead to the next time at which the guards of a bottleneck line up.
//!
//! Three guards with unrelated laps may all look away only once in a thousand laps. The search would need that many
//! visits to every node on the way to them. But one short path through the bottleneck can be swept through time at a
//! tiny part of that cost. So a search that is about to give up sweeps the path through its closest approach. If that
//! opens at some later time, the search drops its open list. It starts again shortly before that time, from the
//! states in which the player can wait so long.

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::senses::Subject;
use ghostrun_world::visibility::Track;

use super::layers::LayerId;
use super::{Sipp, State, StateId, Via};
use crate::roadmap::NodeId;
use crate::stuck::way_down;
use crate::tuning;

/// One node of the path that is swept.
#[derive(Clone, Copy)]
struct Stop {
    node: NodeId,
    layer: LayerId,
    /// The seconds of walking from the stop before.
    walk: f64,
    /// The earliest arrival that has not been ruled out.
    arrival: f64,
}

impl Sipp<'_, '_> {
    /// Moves the search on to the next opening of the place where it is stuck. Returns `None` if it finds none.
    pub(super) async fn skip_ahead(&mut self) -> Option<()> {
        let searched_until = self.states.iter().map(|state| state.interval.from).fold(0.0, f64::max);
        let mut path = self.path_through_bottleneck(searched_until).await;
        self.sweep(&mut path).await?;
        let entry = *path.first()?;
        let opens_at = path.get(1).map(|second| second.arrival - second.walk)?;
        // If the path opens about as soon as it can, then the search is not stuck for want of waiting.
        (opens_at > searched_until + self.run_up()).then_some(())?;
        let entry_heuristic = self.layers.heuristic(entry.layer, entry.node, self.space, self.effort).await;
        self.open.clear(self.settings);
        for id in 0..self.states.len() as StateId {
            let state = self.states[id as usize];
            self.effort.spend_and_yield(1).await;
            if state.interval.to < opens_at || state.layer != entry.layer || self.is_resumed(state) {
                continue;
            }
            let heuristic = self.layers.heuristic(state.layer, state.node, self.space, self.effort).await;
            let approach =
                tuning::APPROACH_TIME_FACTOR * (heuristic - entry_heuristic).max(0.0) / self.fastest_speed;
            let departure = (opens_at - approach - self.run_up()).max(state.interval.from);
            let via = Via::Walk { departure, is_crouched: self.world.player().can_crouch() };
            self.states.push(State {
                interval: Span::new(departure, state.interval.to),
                parent: id,
                via,
                ..state
            });
            self.expand(self.states.len() as StateId - 1).await;
        }
        (self.open.len() > 0).then_some(())
    }

    /// Whether an earlier skip made `state`, by waiting in its parent.
    fn is_resumed(&self, state: State) -> bool {
        matches!(state.via, Via::Walk { .. }) && self.states[state.parent as usize].node == state.node
    }

    /// The seconds for which the player is allowed to wait on the way to an opening.
    fn run_up(&self) -> f64 {
        self.space.roadmap.time_to_walk(tuning::RUN_UP)
    }

    /// The route that led to the closest approach, and the shortest one on from there, with arrivals at `time`. Each
    /// part ends where the player can wait for ever.
    async fn path_through_bottleneck(&mut self, time: f64) -> Vec<Stop> {
        let closest = self.states[self.progress.closest_state as usize];
        let max_distance = tuning::BOTTLENECK_RADIUS * self.space.roadmap.resolution.spacing;
        let is_near = |search: &Self, node| search.at(node).distance(search.at(closest.node)) < max_distance;
        let mut places = vec![(closest.node, closest.layer)];
        let mut state = closest;
        while state.interval.to < FOREVER && state.via != Via::Start && is_near(self, state.node) {
            state = self.states[state.parent as usize];
            places.push((state.node, state.layer));
        }
        places.reverse();
        let (field, space) = (self.layers.field_mut(closest.layer), &mut *self.space);
        let ahead = way_down(field, closest.node, &mut space.roadmap, &mut space.hazards, self.effort).await;
        for node in ahead.into_iter().skip(1) {
            places.push((node, closest.layer));
            let is_haven = self.safe_interval(node, closest.layer, time) == Some(Span::new(time, FOREVER));
            if is_haven || !is_near(self, node) {
                break;
            }
        }
        let stop = |index: usize| {
            let ((before, _), (node, layer)) = (places[index.saturating_sub(1)], places[index]);
            let walk = self.at(before).distance(self.at(node)) / self.layers[layer].speeds[0];
            Stop { node, layer, walk, arrival: time }
        };
        (0..places.len()).map(stop).collect()
    }

    /// Puts off the arrivals of `path` until the player can walk it unseen, if he may appear at its first stop at any
    /// safe time. Returns `None` if that does not happen in time, or takes too much work to find.
    async fn sweep(&mut self, path: &mut [Stop]) -> Option<()> {
        let work_limit = self.effort.spent() + self.settings.stall_limit / tuning::SKIP_WORK_DIVISOR;
        // The stops before this index are consistent with each other.
        let mut index = 0;
        while self.effort.spent() < work_limit {
            self.effort.spend_and_yield(2).await;
            let Some(&Stop { node, layer, arrival, .. }) = path.get(index) else {
                // Testing walks costs much more than testing stops, so it comes last.
                let Some(seen) = (1..path.len()).find(|&to| self.is_seen(path[to - 1], path[to])) else {
                    return Some(());
                };
                path[seen].arrival += self.space.roadmap.time_to_walk(tuning::SWEEP_DELAY);
                index = seen - 1;
                continue;
            };
            let departure = path.get(index + 1).map_or(arrival, |next| next.arrival - next.walk);
            let interval = self.safe_interval(node, layer, arrival.max(departure - self.run_up()))?;
            if interval.from > self.settings.finish_by.min(self.layers[layer].deadline) {
                return None;
            }
            path[index].arrival = if interval.to < departure { interval.to } else { interval.from };
            if path[index].arrival > arrival {
                // The player must be able to wait that much longer at the stop before.
                index = index.saturating_sub(1);
                continue;
            }
            index += 1;
            if let Some(next) = path.get_mut(index) {
                next.arrival = next.arrival.max(arrival + next.walk);
            }
        }
        None
    }

    /// Whether a guard sees the walk between two stops.
    fn is_seen(&mut self, from: Stop, to: Stop) -> bool {
        let path = Segment::new(self.at(from.node), self.at(to.node));
        let track = Track { path, time: Span::new(to.arrival - to.walk, to.arrival) };
        let world_state = &self.layers[to.layer].world_state;
        self.effort.visibility.look_for(Subject::Upright, &world_state.sight);
        self.effort.visibility.any_to_see(track, |guard| world_state.is_up(guard)) != Ok(None)
    }
}
