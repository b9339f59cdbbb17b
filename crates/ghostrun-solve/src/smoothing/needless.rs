//! Leaves out the actions, turns and crouching that the plan is valid without.

use ghostrun_world::{Action, Detection};

use super::Smoother;

impl Smoother<'_, '_> {
    /// Removes each action that the plan does not need, the last one first. Returns whether it removed any.
    pub(super) async fn remove_needless_actions(&mut self) -> bool {
        let mut has_removed = false;
        for index in (0..self.steps.len()).rev() {
            let is_by_hand = match &self.steps[index].action {
                None | Some(Action::Drop) => continue,
                Some(action) if action.victim().is_some() && self.world.rules().clear_all => continue,
                Some(action) => matches!(action, Action::Takedown(_)),
            };
            let mut steps = self.steps.clone();
            steps[index].action = None;
            // Without the take-down there is no body to drop.
            if let Some(drop) =
                steps[index..].iter_mut().find(|step| is_by_hand && step.action == Some(Action::Drop))
            {
                drop.action = None;
            }
            has_removed |= self.adopt_if_valid(steps, index).await;
        }
        has_removed
    }

    /// Removes turns one at a time. Straightening makes only runs that are unseen and set off nothing, so this covers
    /// the parts of a plan in which the player is in view or in a trigger.
    pub(super) async fn remove_needless_turns(&mut self) {
        let is_eventful = self.allowed > Detection::Unseen || !self.world.terrain().triggers().is_empty();
        for index in (1..self.steps.len() - 1).rev().filter(|_| is_eventful) {
            let [before, step, after] = [index - 1, index, index + 1].map(|neighbour| &self.steps[neighbour]);
            // Join two walks or two waits, but never a walk and a wait.
            if step.action.is_none() && (before.at == step.at) == (step.at == after.at) {
                let mut steps = self.steps.clone();
                steps.remove(index);
                self.adopt_if_valid(steps, index).await;
            }
        }
    }

    /// Makes the player stand upright in each step in which he need not crouch.
    pub(super) async fn remove_needless_crouching(&mut self) {
        for index in 0..self.steps.len() {
            if self.steps[index].crouched {
                let mut steps = self.steps.clone();
                steps[index].crouched = false;
                self.adopt_if_valid(steps, index).await;
            }
        }
    }
}
