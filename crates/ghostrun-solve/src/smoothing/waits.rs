//! Cutting out the time that a plan does not need.

use ghostrun_world::Action;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::patrol::TIME_ROUNDING;

use super::Polisher;

/// Halvings in the search for how much of a wait is needed.
const WAIT_HALVINGS: usize = 4;
/// A wait is a mere hesitation if it is shorter than this share of a walk beside it.
const HESITATION: f64 = 0.25;

impl Polisher<'_, '_> {
    /// Cuts each wait or slow walk short, if all that follows can then happen that much sooner. Returns
    /// whether any was cut out altogether.
    pub(super) async fn hurry(&mut self, trims_needed_waits: bool) -> bool {
        let mut has_cut = false;
        for index in (1..self.steps.len()).rev() {
            self.effort.breathe(1).await;
            let (before, step) = (&self.steps[index - 1], &self.steps[index]);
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
                for halvings in 1..=WAIT_HALVINGS {
                    self.try_sooner(index, idle / f64::from(1u32 << halvings), false).await;
                }
            }
        }
        has_cut
    }

    /// Brings the step at `index` and all after it forward `by`, which may use up a wait.
    async fn try_sooner(&mut self, index: usize, by: f64, ends_wait: bool) -> bool {
        self.effort.spend(self.steps.len() / 4);
        let (earliest, times) =
            (self.steps[index - 1].t, Vec::from_iter(self.steps[index..].iter().map(|step| step.t)));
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
            let spent = self.steps.remove(index);
            self.steps[index - 1].action = self.steps[index - 1].action.take().or(spent.action);
        }
        is_valid
    }

    /// Replaces each brief wait with a slightly slower walk to or from it. Returns whether there was one.
    pub(super) async fn smooth_over_hesitations(&mut self) -> bool {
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
            let options = [(end - 1, time_to(end - 1)), (end, time_to(end + 1))];
            let wait = time_to(end);
            for (redundant, _) in options.into_iter().filter(|&(_, walk)| wait < HESITATION * walk) {
                let mut steps = self.steps.clone();
                if steps.remove(redundant).action.is_none() && self.adopt(steps, redundant).await {
                    break;
                }
            }
        }
        self.steps.len() < before
    }
}
