//! Walks that change the situation: they fill a meter, start a fight or set off a trigger.
//!
//! Safe intervals say nothing of these, so a few departures are tried, and the rules say what comes of each.

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::model::Fact;
use ghostrun_world::state::{PlanFailure, Refusal, WorldState};
use ghostrun_world::visibility::Track;
use ghostrun_world::{Detection, PlanStep};

use super::queue::Choice;
use super::{Attempt, State, StateId, Tried, Via};
use crate::roadmap::{NodeId, is_walkable};
use crate::timing::later_by;

#[derive(Clone, Copy)]
pub struct Dash {
    from: StateId,
    to: NodeId,
    departure: f64,
    /// The estimate of the way left from `to`.
    pub left: f64,
    /// The departures still to try after this one.
    tries_left: u8,
    is_crouched: bool,
}

impl Attempt<'_, '_> {
    pub(super) async fn queue_dashes(&mut self, from: StateId) {
        let (world, state) = (self.world, self.states[from as usize]);
        for index in self.terrain.roadmap.links(state.node, self.effort) {
            let link = self.terrain.roadmap.link(index);
            let (path, world_state) =
                (Segment::new(self.at(state.node), self.at(link.to)), &self.stages[state.stage].world_state);
            let (mut is_daring, mut is_timed) = (false, false);
            for guard in world.sensors().near(path.extent()).filter(|&guard| world_state.is_up(guard)) {
                let sensor = world_state.sensor(world, guard);
                is_daring |=
                    self.tasks.may_dare(Fact::Down(guard)) && sensor.sense_bounds.overlaps(&path.extent());
                is_timed |= sensor.timeline.fixed_pose().is_none();
            }
            let is_triggering = world_state.trigger_on(world, path).is_some();
            self.effort.spend(2);
            if !(is_daring || is_triggering || state.stay.length() == 0.0)
                || link.barriers().any(|it| self.is_barred_by(state.stage, it))
            {
                continue;
            }
            let left = self.stages.way_left(state.stage, link.to, self.terrain, self.effort).await;
            let tries_left =
                if is_timed || is_triggering || state.meters > 0 { self.settings.timings } else { 0 };
            for is_crouched in [false, true].into_iter().filter(|&it| !it || world.player().can_crouch()) {
                let dash =
                    Dash { from, to: link.to, departure: state.stay.from, left, tries_left, is_crouched };
                self.queue_dash(dash);
                // Straight on from where the last one began, since a zigzag fills the meter for nothing.
                if let Via::Dash { departure, .. } = state.via
                    && state.stay.length() == 0.0
                    && self.states[state.parent as usize].stage == state.stage
                {
                    self.queue_dash(Dash { from: state.parent, departure, tries_left: 0, ..dash });
                }
            }
        }
    }

    fn queue_dash(&mut self, dash: Dash) {
        self.effort.spend(1);
        let stage = self.states[dash.from as usize].stage;
        if let Some(priority) = self.priority(stage, dash.to, self.track_of(dash).time.to, dash.left) {
            self.queue.push(priority, Choice::Dash(dash));
        }
    }

    fn track_of(&self, dash: Dash) -> Track {
        let from = self.states[dash.from as usize];
        let path = Segment::new(self.at(from.node), self.at(dash.to));
        let duration = path.length() / self.stages[from.stage].speeds[usize::from(dash.is_crouched)];
        Track { path, time: Span::new(dash.departure, later_by(dash.departure, duration)) }
    }

    /// The state that `dash` leads to, if it is new.
    pub(super) async fn try_dash(&mut self, dash: Dash) -> Option<State> {
        let (world, from, track) = (self.world, self.states[dash.from as usize], self.track_of(dash));
        self.effort.spend(12);
        if !is_walkable(world, track.path)
            || self.stages[from.stage].world_state.door_on(world, track.path).is_some()
        {
            return None;
        }
        let (_, until_forgotten) = self.meters[from.meters as usize].load(world, dash.departure);
        let departure = dash.departure + self.interval().max(until_forgotten / 2.0);
        if dash.tries_left > 0 && departure < from.stay.to {
            self.queue_dash(Dash { departure, tries_left: dash.tries_left - 1, ..dash });
        }
        if self.last_visit[dash.to].is_none() {
            self.tried.entry(dash.to).or_insert(Tried { left: dash.left, opens_at: 0.0 });
        }
        let (world_state, steps) = self.rehearse(from, track, dash.is_crouched)?;
        let fights = &world_state.player.history().fought
            [self.stages[from.stage].world_state.player.history().fought.len()..];
        let toll = fights.iter().map(|&(guard, _)| self.stages.toll(self.settings, guard)).sum();
        let (stay, via) = (
            Span::instant(steps.last()?.t),
            Via::Dash { departure: dash.departure, steps: self.dashes.len() as u32 },
        );
        let state = self
            .arrive(from, State { node: dash.to, stay, parent: dash.from, via, ..from }, world_state, toll)
            .await
            .ok()?;
        self.dashes.push(steps);
        Some(state)
    }

    /// The situation after `track`, and the steps that take the player along it and through any fight.
    fn rehearse(
        &mut self,
        from: State,
        mut track: Track,
        is_crouched: bool,
    ) -> Option<(WorldState, Vec<PlanStep>)> {
        let (mut world_state, mut steps) = (self.world_state_at(from), Vec::new());
        loop {
            let (mut trial, mut gone) = (world_state.clone(), track);
            match self.pass(&mut trial, track, is_crouched) {
                Ok(()) => world_state = trial,
                Err(PlanFailure::Held(Refusal::Fighting, first_round)) => {
                    let stop = first_round - self.world.rules().combat.as_ref()?.round_time / 2.0;
                    gone = track.during(Span::new(track.time.from, stop));
                    self.pass(&mut world_state, gone, is_crouched).ok()?;
                    world_state.player.fight.as_ref()?;
                }
                Err(_) => return None,
            }
            steps.push(PlanStep::new(gone.time.to, gone.path.to.into()).crouching(is_crouched));
            let mut ready = gone.time.to;
            if world_state.player.fight.is_some() {
                ready = self.stand(&mut world_state, gone.path.to, Span::instant(ready))?;
                steps.push(
                    PlanStep::new(ready, gone.path.to.into()).crouching(self.world.player().can_crouch()),
                );
            }
            if gone.path.to == track.path.to {
                return Some((world_state, steps));
            }
            let time = Span::new(ready, later_by(ready, track.time.to - gone.time.to));
            track = Track { path: Segment::new(gone.path.to, track.path.to), time };
        }
    }

    pub(super) fn pass(
        &mut self,
        world_state: &mut WorldState,
        track: Track,
        is_crouched: bool,
    ) -> Result<(), PlanFailure> {
        let (visibility, allowed) = (&mut self.effort.visibility, self.settings.allowed);
        // Slack would start a fight sooner than the check does, and end it too soon.
        visibility.set_slack(if allowed == Detection::Fought {
            0.0
        } else {
            self.terrain.roadmap.grain.slack
        });
        let outcome = world_state.advance(visibility, track, is_crouched, allowed);
        visibility.set_slack(self.terrain.roadmap.grain.slack);
        outcome
    }
}
