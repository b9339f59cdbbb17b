//! Doing a deed, and the state that comes of it. The rules say what it changes, so all deeds go the same way.

use ghostrun_world::Detection;
use ghostrun_world::geometry::{Span, Vec2};
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::visibility::Track;

use super::queue::Choice;
use super::{Attempt, State, StateId, Via};
use crate::heuristic::is_a_lure;

/// The times at which a player in view gets somewhere are told apart by the time to walk this many spacings.
const EXPOSURE_ERA: f64 = 2.0;
/// Something whose outcome depends on when it is done is tried at least the time to walk this many spacings apart.
const LEAST_INTERVAL: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Act {
    from: StateId,
    /// An index of `Attempt::actions`.
    action: u32,
    time: f64,
    /// What it adds to the priority of all that follows.
    toll: f32,
    tries: u8,
    /// The estimate of the way left from there.
    pub left: f64,
}

impl Attempt<'_, '_> {
    pub(super) fn queue_act(
        &mut self,
        from: StateId,
        action: ResolvedAction,
        time: f64,
        left: f64,
        toll: f64,
    ) {
        self.actions.push(action);
        self.push_act(Act {
            from,
            action: self.actions.len() as u32 - 1,
            time,
            toll: toll as f32,
            tries: 0,
            left,
        });
    }

    fn push_act(&mut self, act: Act) {
        let state = self.states[act.from as usize];
        if let Some(priority) = self.priority(state.stage, state.node, act.time, act.left) {
            self.queue.push(priority + f64::from(act.toll), Choice::Act(act));
        }
    }

    /// The state that `act` leads to, if it is new.
    pub(super) async fn try_act(&mut self, act: Act) -> Option<State> {
        let (world, from, action) =
            (self.world, self.states[act.from as usize], self.actions[act.action as usize]);
        let (mut world_state, at) = (self.world_state_at(from), self.at(from.node));
        self.effort.spend(10);
        world_state.apply(&mut self.effort.visibility, action, at, act.time).ok()?;
        let (mut node, mut held) = (from.node, Span::instant(act.time));
        match (world_state.player.busy.take(), action) {
            (Some(busy), ResolvedAction::Use(passage)) => {
                (node, held) = (self.terrain.roadmap.passages.far_end(passage)?, Span::instant(busy.until))
            }
            (Some(busy), _) => held.to = busy.until,
            (None, _) => {}
        }
        let ready =
            if world.is_basic() { Some(act.time) } else { self.stand(&mut world_state, self.at(node), held) };
        let next = |ready| State {
            node,
            stay: Span::instant(ready),
            parent: act.from,
            via: Via::Act { time: act.time, action: act.action },
            ..from
        };
        let outcome = match ready {
            Some(ready) => self.arrive(from, next(ready), world_state, act.toll.into()).await,
            None => Err(None),
        };
        let is_timed = match action {
            ResolvedAction::Use(device) => is_a_lure(world, world.device(device).fact()),
            action => matches!(action, ResolvedAction::Throw { .. }),
        };
        match outcome {
            _ if world.is_basic() || action == ResolvedAction::Drop => {}
            Err(None) => self.put_off(act, act.time + self.interval()),
            _ if is_timed => self.put_off(act, act.time + self.interval()),
            Ok(State { stay, .. }) | Err(Some(stay)) if node != from.node => {
                self.put_off(act, stay.to + self.interval() - (held.to - act.time))
            }
            _ => {}
        }
        outcome.ok()
    }

    fn put_off(&mut self, act: Act, not_before: f64) {
        let (from, action) = (self.states[act.from as usize], self.actions[act.action as usize]);
        let later = State { stay: Span::new(not_before, from.stay.to), ..from };
        if act.tries < self.settings.timings && not_before < from.stay.to {
            let time =
                action.victim().map_or(Some(not_before), |guard| self.first_chance(later, action, guard));
            time.into_iter().for_each(|time| self.push_act(Act { time, tries: act.tries + 1, ..act }));
        }
    }

    /// How far apart to try the same thing, so that the tries spread over a lap of the guards.
    pub(super) fn interval(&self) -> f64 {
        (self.stages.longest_lap / f64::from(self.settings.timings))
            .max(self.terrain.roadmap.time_to_walk(LEAST_INTERVAL))
    }

    pub(super) fn world_state_at(&self, state: State) -> WorldState {
        let mut world_state = self.stages[state.stage].world_state.clone();
        if state.meters > 0 {
            world_state.player.meters.clone_from(&self.meters[state.meters as usize]);
        }
        world_state
    }

    /// Has the player stand at `at` during `time` and see out any fight. Returns when he is free to go.
    pub(super) fn stand(&mut self, world_state: &mut WorldState, at: Vec2, mut time: Span) -> Option<f64> {
        loop {
            self.pass(world_state, Track::still(at, time), self.world.player().can_crouch()).ok()?;
            let Some(fight) = &world_state.player.fight else { return Some(time.to) };
            time = Span::new(time.to, fight.next_round);
        }
    }

    /// The state for `world_state` at the node and time of `next`, which follows on `from`. If there is no new one, it
    /// gives the stay of the one that is known, if one is.
    pub(super) async fn arrive(
        &mut self,
        from: State,
        next: State,
        mut world_state: WorldState,
        toll: f64,
    ) -> Result<State, Option<Span>> {
        let (meters, time) = (std::mem::take(&mut world_state.player.meters), next.stay.from);
        let stage = self
            .stages
            .after(
                self.settings,
                State { node: next.node, ..from },
                world_state,
                toll,
                self.terrain,
                self.effort,
            )
            .await;
        let (signature, load) = (self.signature(stage, next.node), meters.load(self.world, time).0);
        let stay = match self.window(next.node, stage, time).filter(|stay| stay.from == time) {
            Some(stay) if self.is_known(next.node, signature, stay) => return Err(Some(stay)),
            Some(stay) => stay,
            None if self.settings.allowed == Detection::Unseen => return Err(None),
            None => {
                let era = (time / self.terrain.roadmap.time_to_walk(EXPOSURE_ERA)) as u64;
                let least = self.exposures.entry((next.node, signature, era)).or_insert(f64::INFINITY);
                if load > 0.98 * *least || *least == 0.0 {
                    return Err(Some(next.stay));
                }
                *least = load;
                next.stay
            }
        };
        self.meters.extend((load > 0.0).then_some(meters));
        Ok(State { stage, stay, meters: if load > 0.0 { self.meters.len() as u32 - 1 } else { 0 }, ..next })
    }
}
