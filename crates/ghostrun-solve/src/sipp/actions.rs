//! Carries out a queued action, and makes the state that follows it.
//!
//! `WorldState::apply` knows what each action changes, so all kinds of action go through the same code here.

use ghostrun_world::Detection;
use ghostrun_world::geometry::{Span, Vec2};
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::visibility::Track;

use super::closed_list::Arrival;
use super::{Sipp, State, StateId, Transition, Via};
use crate::heuristic::is_lure;
use crate::tuning;

/// The fractional part of the golden ratio. Its multiples are spread as evenly as any can be.
const GOLDEN_FRACTION: f64 = 0.618_034;

/// An action that is waiting in the open list.
#[derive(Clone, Copy)]
pub struct TimedAction {
    from: StateId,
    /// An index into `Sipp::actions`.
    action: u32,
    time: f64,
    /// The length that the action adds to its own priority, and to that of all that follows it.
    penalty: f32,
    /// How many earlier times have been tried.
    tries: u8,
    /// The heuristic at the state `from`.
    pub heuristic: f64,
}

impl Sipp<'_, '_> {
    /// Queues `action`, to be done at `time` in the state `from`.
    pub(super) fn queue_action(
        &mut self,
        from: StateId,
        action: ResolvedAction,
        time: f64,
        heuristic: f64,
        penalty: f64,
    ) {
        self.actions.push(action);
        self.push_action(TimedAction {
            from,
            action: self.actions.len() as u32 - 1,
            time,
            penalty: penalty as f32,
            tries: 0,
            heuristic,
        });
    }

    fn push_action(&mut self, queued: TimedAction) {
        let state = self.states[queued.from as usize];
        let extra = f64::from(queued.penalty) * self.settings.penalty_weight;
        self.queue(Transition::TimedAction(queued), (state.layer, state.node, queued.time), extra);
    }

    /// Carries out `queued`, and queues a retry if a later time may turn out differently. Returns the state that the
    /// action leads to, if that is new.
    pub(super) async fn try_action(&mut self, queued: TimedAction) -> Option<State> {
        let world = self.world;
        let from = self.states[queued.from as usize];
        let action = self.actions[queued.action as usize];
        let mut world_state = self.world_state_at(from);
        let at = self.at(from.node);
        self.effort.spend(10);
        world_state.apply(&mut self.effort.visibility, action, at, queued.time).ok()?;
        // An action may take time, and a passage also moves the player to its far end.
        let mut node = from.node;
        let mut busy_during = Span::instant(queued.time);
        match (world_state.player.busy.take(), action) {
            (Some(busy), ResolvedAction::Use(passage)) => {
                node = self.space.roadmap.passages.far_end(passage)?;
                busy_during = Span::instant(busy.until);
            }
            (Some(busy), _) => busy_during.to = busy.until,
            (None, _) => {}
        }
        let ready = if world.is_basic() {
            Some(queued.time)
        } else {
            self.stand(&mut world_state, self.at(node), busy_during)
        };
        let next = |ready| State {
            node,
            interval: Span::instant(ready),
            parent: queued.from,
            via: Via::TimedAction { time: queued.time, action: queued.action },
            ..from
        };
        let outcome = match ready {
            Some(ready) => self.arrive(from, next(ready), world_state, queued.penalty.into()).await,
            None => Err(None),
        };
        let depends_on_time = match action {
            ResolvedAction::Use(device) => is_lure(world, world.device(device).fact()),
            action => matches!(action, ResolvedAction::Throw { .. }),
        };
        match outcome {
            _ if world.is_basic() || action == ResolvedAction::Drop => {}
            // The player was caught, but he may not be later.
            Err(None) => self.retry_later(queued, queued.time + self.retry_delay()),
            _ if depends_on_time => self.retry_later(queued, queued.time + self.retry_delay()),
            // Take the passage again, so as to come out in the next safe interval at its far end.
            Ok(State { interval, .. }) | Err(Some(interval)) if node != from.node => {
                self.retry_later(queued, interval.to + self.retry_delay() - (busy_during.to - queued.time))
            }
            _ => {}
        }
        outcome.ok()
    }

    /// Queues `queued` again for a time from `not_before` on, if it is worth another try and the player can wait
    /// that long.
    fn retry_later(&mut self, queued: TimedAction, not_before: f64) {
        let from = self.states[queued.from as usize];
        let action = self.actions[queued.action as usize];
        let later = State { interval: Span::new(not_before, from.interval.to), ..from };
        if self.may_retry(queued.tries) && not_before < from.interval.to {
            let time = action
                .victim()
                .map_or(Some(not_before), |guard| self.first_opportunity(later, action, guard));
            if let Some(time) = time {
                self.push_action(TimedAction { time, tries: queued.tries.saturating_add(1), ..queued });
            }
        }
    }

    /// Whether something that has been put off this many times is worth another try. Guards with different laps
    /// never stop offering new chances.
    pub(super) fn may_retry(&self, tries: u8) -> bool {
        tries < self.settings.max_retries || self.layers.longest_lap > 0.0
    }

    /// The seconds between two tries of the same thing. It spreads the tries over one lap of the slowest guard. Those
    /// of the later laps fall between them.
    pub(super) fn retry_delay(&self) -> f64 {
        (self.layers.longest_lap / (f64::from(self.settings.max_retries) + GOLDEN_FRACTION))
            .max(self.space.roadmap.time_to_walk(tuning::MIN_RETRY_DELAY))
    }

    /// The whole world state in `state`: that of its layer, with its own meters.
    pub(super) fn world_state_at(&self, state: State) -> WorldState {
        let mut world_state = self.layers[state.layer].world_state.clone();
        if state.meters > 0 {
            world_state.player.meters.clone_from(&self.meters[state.meters as usize].0);
        }
        world_state
    }

    /// Makes the player stand at `at` during `time`, and then until any fight is over. Returns the time at which he
    /// is free to go, or `None` if he is caught or killed.
    pub(super) fn stand(&mut self, world_state: &mut WorldState, at: Vec2, mut time: Span) -> Option<f64> {
        loop {
            self.advance(world_state, Track::still(at, time), self.world.player().can_crouch()).ok()?;
            let Some(fight) = &world_state.player.fight else { return Some(time.to) };
            time = Span::new(time.to, fight.next_round);
        }
    }

    /// Completes the state `next`, which follows `from`, with the layer of `world_state` and a safe interval.
    ///
    /// The error is `None` if the player is seen there and must not be. If the search already has a state that is as
    /// good, the error holds the interval that `next` would have had.
    pub(super) async fn arrive(
        &mut self,
        from: State,
        next: State,
        mut world_state: WorldState,
        penalty: f64,
    ) -> Result<State, Option<Span>> {
        let meters = std::mem::take(&mut world_state.player.meters);
        let time = next.interval.from;
        let layer = self
            .layers
            .after(
                self.settings,
                State { node: next.node, ..from },
                world_state,
                penalty,
                self.space,
                self.effort,
            )
            .await;
        let place = self.place(layer, next.node);
        let (load, time_to_drain) = meters.load(self.world, time);
        let drained_at = time + time_to_drain;
        let interval = match self
            .safe_interval(next.node, layer, time)
            .filter(|interval| interval.from == time)
        {
            Some(interval) if self.closed.dominates(place, Arrival { interval, drained_at }) => {
                return Err(Some(interval));
            }
            Some(interval) => interval,
            None if self.settings.allowed == Detection::Unseen && next.via != Via::Start => return Err(None),
            // The player is in view, so he cannot wait. Keep the state only if its meters are the emptiest so far.
            None if self.closed.is_least_load(place, time, load) => {
                self.closed.enter_in_view(place, time, load);
                next.interval
            }
            None => return Err(Some(next.interval)),
        };
        self.meters.extend((load > 0.0).then_some((meters, drained_at)));
        Ok(State {
            layer,
            interval,
            meters: if load > 0.0 { self.meters.len() as u32 - 1 } else { 0 },
            ..next
        })
    }
}
