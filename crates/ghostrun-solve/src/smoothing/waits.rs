//! Removes the waiting that a plan does not need.

use ghostrun_world::Action;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::patrol::TIME_ROUNDING;

use super::Smoother;
use crate::tuning;

impl Smoother<'_, '_> {
    /// Removes the idle time from each wait or slow walk, if all later steps can then happen that much sooner. Where
    /// they cannot, and `trims_needed_waits` is true, it removes as much of that time as a bisection finds. Returns
    /// whether the idle time of any step was removed entirely.
    pub(super) async fn shorten_waits(&mut self, trims_needed_waits: bool) -> bool {
        let mut has_cut = false;
        for index in (1..self.steps.len()).rev() {
            self.effort.spend_and_yield(1).await;
            let before = &self.steps[index - 1];
            let step = &self.steps[index];
            let mut actions = self.steps[..index].iter().rev().filter_map(|step| step.action.as_ref());
            let last_action = actions.find(|action| matches!(action, Action::Takedown(_) | Action::Drop));
            let is_carrying =
                matches!(last_action, Some(Action::Takedown(_))) && self.world.rules().leaves_bodies();
            let distance = Vec2::from(before.at).distance(step.at.into());
            let idle =
                step.t - before.t - distance / self.world.player().speed_when(is_carrying, step.crouched);
            if idle <= if distance > 0.0 { self.negligible_time() + TIME_ROUNDING * step.t } else { 0.0 } {
                continue;
            }
            if self.try_sooner(index, idle, distance == 0.0).await {
                has_cut = true;
            } else if trims_needed_waits {
                for halvings in 1..=tuning::WAIT_HALVINGS {
                    self.try_sooner(index, idle / f64::from(1u32 << halvings), false).await;
                }
            }
        }
        has_cut
    }

    /// Makes the step at `index`, and all later steps, happen `by` seconds sooner. It undoes that and returns false
    /// if the plan is then invalid. `ends_wait` says that the step is a wait of which nothing will be left.
    async fn try_sooner(&mut self, index: usize, by: f64, ends_wait: bool) -> bool {
        self.effort.spend(self.steps.len() / 4);
        let earliest = self.steps[index - 1].t;
        let times = Vec::from_iter(self.steps[index..].iter().map(|step| step.t));
        self.steps[index..].iter_mut().for_each(|step| step.t = (step.t - by).max(earliest));
        if ends_wait {
            self.steps[index].t = earliest;
        }
        let is_valid = self.is_valid_from(index).await;
        if !is_valid {
            self.steps[index..].iter_mut().zip(times).for_each(|(step, time)| step.t = time);
        } else if ends_wait
            && !self.world.devices().enters_passage(&self.steps[index - 1])
            && (self.steps[index].action.is_none() || self.steps[index - 1].action.is_none())
        {
            let removed = self.steps.remove(index);
            self.steps[index - 1].action = self.steps[index - 1].action.take().or(removed.action);
        }
        is_valid
    }

    /// Replaces each brief wait with a slightly slower walk to it or from it. Returns whether it replaced any.
    pub(super) async fn absorb_brief_waits(&mut self) -> bool {
        let before = self.steps.len();
        for end in (1..self.steps.len()).rev() {
            let time_to = |index: usize| {
                self.steps
                    .get(index)
                    .filter(|_| index > 0)
                    .map_or(0.0, |step| step.t - self.steps[index - 1].t)
            };
            if end >= self.steps.len() || self.steps[end].at != self.steps[end - 1].at {
                continue;
            }
            // Removing the wait's first step slows the walk before it. Removing its last slows the walk after it.
            let options = [(end - 1, time_to(end - 1)), (end, time_to(end + 1))];
            let wait = time_to(end);
            for (removable, _) in options.into_iter().filter(|&(_, walk)| wait < tuning::BRIEF_WAIT * walk) {
                let mut steps = self.steps.clone();
                if steps.remove(removable).action.is_none() && self.adopt_if_valid(steps, removable).await {
                    break;
                }
            }
        }
        self.steps.len() < before
    }
}
