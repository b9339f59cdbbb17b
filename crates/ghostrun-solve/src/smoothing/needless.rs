//! Leaving out whatever the plan is valid without.

use ghostrun_world::{Action, Detection};

use super::Polisher;

impl Polisher<'_, '_> {
    /// Leaves undone each deed that the route does not need. Returns whether there was one.
    pub(super) async fn spare_deeds(&mut self) -> bool {
        let mut has_spared = false;
        for index in (0..self.steps.len()).rev() {
            let is_by_hand = match &self.steps[index].action {
                None | Some(Action::Drop) => continue,
                Some(action) if action.victim().is_some() && self.world.rules().clear_all => continue,
                Some(action) => matches!(action, Action::Takedown(_)),
            };
            let mut steps = self.steps.clone();
            steps[index].action = None;
            if let Some(drop) =
                steps[index..].iter_mut().find(|step| is_by_hand && step.action == Some(Action::Drop))
            {
                drop.action = None;
            }
            has_spared |= self.adopt(steps, index).await;
        }
        has_spared
    }

    /// Removes turns one at a time, where the player is in view or in a trigger and runs are not straightened.
    pub(super) async fn cut_corners(&mut self) {
        let is_eventful = self.allowed > Detection::Unseen || !self.world.terrain().triggers().is_empty();
        for index in (1..self.steps.len() - 1).rev().filter(|_| is_eventful) {
            let [before, step, after] = [index - 1, index, index + 1].map(|it| &self.steps[it]);
            if step.action.is_none() && (before.at == step.at) == (step.at == after.at) {
                let mut steps = self.steps.clone();
                steps.remove(index);
                self.adopt(steps, index).await;
            }
        }
    }

    pub(super) async fn stand_up(&mut self) {
        for index in 0..self.steps.len() {
            if self.steps[index].crouched {
                let mut steps = self.steps.clone();
                steps[index].crouched = false;
                self.adopt(steps, index).await;
            }
        }
    }
}
