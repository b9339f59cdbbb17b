//! Reads a plan back from the states of a search.

use ghostrun_world::PlanStep;

use super::{Sipp, StateId, Via};

impl Sipp<'_, '_> {
    /// The plan that leads to the state `last`. It follows the parents, so it collects the steps backwards.
    pub(super) fn steps_to(&self, last: StateId) -> Vec<PlanStep> {
        let mut steps = Vec::new();
        let mut state = self.states[last as usize];
        loop {
            let parent = self.states[state.parent as usize];
            let standing = |time, node| {
                PlanStep::new(time, self.at(node).into()).crouching(self.world.player().can_crouch())
            };
            let step = standing(state.interval.from, state.node);
            let waiting = |until: f64| (until > parent.interval.from).then(|| standing(until, parent.node));
            match state.via {
                Via::Start => {
                    steps.push(step);
                    steps.extend((state.interval.from > 0.0).then(|| standing(0.0, state.node)));
                    steps.reverse();
                    return steps;
                }
                Via::Walk { departure, is_crouched } => {
                    steps.extend([step.crouching(is_crouched)].into_iter().chain(waiting(departure)))
                }
                Via::EventfulWalk { departure, steps: index } => steps.extend(
                    self.eventful_steps[index as usize].iter().rev().cloned().chain(waiting(departure)),
                ),
                Via::TimedAction { time, action } => {
                    steps.extend((state.interval.from > time || state.node != parent.node).then_some(step));
                    steps.push(
                        standing(time, parent.node)
                            .doing(self.actions[action as usize].to_action(self.world)),
                    );
                }
            }
            state = parent;
        }
    }
}
