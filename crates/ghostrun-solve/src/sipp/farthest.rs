//! Tracks the farthest state of a search, and reports it now and then, so that an undecided level can be explained.

use std::cmp::Reverse;

use ghostrun_world::model::Fact;

use super::layers::LayerId;
use super::{Sipp, StateId};
use crate::heuristic::{Destination, subgoal_nodes};
use crate::roadmap::NodeId;
use crate::stuck::{Advance, Aim, Notes, Rank, Stage, way_down};
use crate::tuning;

/// The state of one search that has the highest [`Rank`].
pub struct Farthest<'a> {
    notes: &'a Notes,
    state: Option<(Rank, StateId)>,
    /// The stage of each layer. It is computed on first use.
    stages: Vec<Option<Stage>>,
    /// The total work at which the next report is due.
    next_report: u64,
}

impl<'a> Farthest<'a> {
    pub fn new(notes: &'a Notes, spent: u64) -> Self {
        Self { notes, state: None, stages: Vec::new(), next_report: spent + tuning::WORK_PER_ADVANCE }
    }
}

impl Sipp<'_, '_> {
    /// Records that the search has reached the state `id`, which has this `heuristic`.
    #[inline]
    pub(super) fn note_state(&mut self, id: StateId, heuristic: f64) {
        let layer = self.states[id as usize].layer;
        let distance = Reverse(self.layers[layer].distance_left(heuristic));
        let rank = Rank { stage: self.stage(layer), distance };
        if self.farthest.state.is_none_or(|(highest, _)| rank > highest) {
            self.farthest.state = Some((rank, id));
        }
    }

    #[inline]
    pub(super) fn is_report_due(&self) -> bool {
        self.effort.spent() >= self.farthest.next_report
    }

    /// Offers the farthest state to the notes, unless another search has come as far.
    pub(super) async fn report_farthest(&mut self) {
        self.farthest.next_report = self.effort.spent() + tuning::WORK_PER_ADVANCE;
        let notes = self.farthest.notes;
        let Some((rank, id)) = self.farthest.state.filter(|&(rank, _)| notes.wants(rank)) else { return };
        let state = self.states[id as usize];
        let (field, space) = (self.layers.field_mut(state.layer), &mut *self.space);
        let way = way_down(field, state.node, &mut space.roadmap, &mut space.hazards, self.effort).await;
        let layer = &self.layers[state.layer];
        let world_state = layer.world_state.clone();
        let (aim, leads_there) = match layer.destination().clone() {
            Destination::HideBody(_) => (Aim::HideBody, true),
            Destination::Fetch(item, _) => (Aim::Fact(item), true),
            Destination::Subgoals(subgoals) => (self.subgoal_at(&subgoals, way[way.len() - 1]).await, true),
            // A search with no better idea heads for the goal, even if the level demands something else first.
            Destination::Goal => {
                let aim = Aim::required(self.world, &world_state);
                (aim, aim == Aim::Goal)
            }
        };
        let ahead = way.into_iter().filter(|_| leads_there).map(|node| self.at(node)).collect();
        notes.offer(Some(rank), Advance { steps: self.steps_to(id), world_state, aim, ahead });
    }

    /// The one of `subgoals` that can be achieved at `node`, or else the first.
    async fn subgoal_at(&mut self, subgoals: &[Fact], node: NodeId) -> Aim {
        for &subgoal in subgoals.iter().skip(1) {
            if subgoal_nodes(self.sites, subgoal, &mut self.space.roadmap, self.effort).await.contains(&node)
            {
                return Aim::Fact(subgoal);
            }
        }
        subgoals.first().copied().map_or(Aim::Goal, Aim::Fact)
    }

    #[inline]
    fn stage(&mut self, id: LayerId) -> Stage {
        match self.farthest.stages.get(id as usize) {
            Some(&Some(stage)) => stage,
            _ => self.find_stage(id),
        }
    }

    fn find_stage(&mut self, id: LayerId) -> Stage {
        let layer = &self.layers[id];
        let is_on_course = *layer.destination() != Destination::Goal
            || layer.world_state.first_unmet(self.world).is_none()
                && !self.layers.crossed_barriers(id).any(|barrier| self.is_blocked_by(id, barrier));
        let subgoals = self.settings.subgoals.as_deref().unwrap_or_default();
        let stage = Stage::new(self.world, &layer.world_state, subgoals, is_on_course);
        let stages = &mut self.farthest.stages;
        stages.resize(stages.len().max(id as usize + 1), None);
        stages[id as usize] = Some(stage);
        stage
    }
}
