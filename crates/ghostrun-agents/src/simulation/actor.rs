//! A plan or a recorded route, played into a simulation as a game would play it.

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::patrol::fractions_of;
use ghostrun_world::{Action, PlanStep, Point};

use super::{Event, GuardId, Simulation};
use crate::AgentError;

/// The player of some steps. He does them whatever the guards do, and then stands.
pub struct Actor {
    steps: Vec<PlanStep>,
    /// How many of them he has done.
    done: usize,
    carries: Option<GuardId>,
    /// Where he is.
    pub at: Point,
}

impl Actor {
    /// Their times never decrease.
    pub fn new(steps: Vec<PlanStep>) -> Self {
        Self { at: steps.first().map_or([0.0; 2], |it| it.at), steps, done: 0, carries: None }
    }

    /// All of them, done or not.
    pub fn steps(&self) -> &[PlanStep] {
        &self.steps
    }

    /// One more, no earlier than the last.
    pub fn push(&mut self, step: PlanStep) {
        self.steps.push(step);
    }

    /// Steps `simulation` to the time `until`, with a pause at each step, so that he cuts no corner and acts on time.
    pub fn play(
        &mut self,
        simulation: &mut Simulation,
        until: f64,
        work: u64,
    ) -> Result<Vec<Event>, AgentError> {
        let (mut events, whole) = (Vec::new(), until - simulation.time());
        loop {
            let step = self.steps.get(self.done).filter(|it| it.t <= until);
            let (time, is_a_step) = (step.map_or(until, |it| it.t), step.is_some());
            self.take_his_place(simulation, time)?;
            let lasts = (time - simulation.time()).max(0.0);
            let share = if lasts < whole { (work as f64 * lasts / whole) as u64 } else { work };
            events.extend_from_slice(simulation.step(lasts, share)?);
            if !is_a_step {
                return Ok(events);
            }
            self.act(simulation)?;
        }
    }

    fn take_his_place(&mut self, simulation: &mut Simulation, time: f64) -> Result<(), AgentError> {
        let Some(next) = self.steps.get(self.done).or(self.steps.last()) else { return Ok(()) };
        let (last, world) = (&self.steps[self.done.saturating_sub(1)], simulation.stage.world());
        let share = fractions_of(Span::new(last.t, next.t), Span::instant(time)).to;
        self.at = Segment::new(last.at.into(), next.at.into()).at(share).into();
        if self.done > 0 && world.is_a_way_through(last) && self.done < self.steps.len() {
            self.at = next.at;
            let passage =
                world.def.passages.iter().find(|it| last.action == Some(Action::Use(it.id.clone())));
            if passage.is_some_and(|it| time < last.t + it.time) {
                simulation.remove_player();
                return Ok(());
            }
        }
        simulation.set_player(self.at, next.crouched)
    }

    fn act(&mut self, simulation: &mut Simulation) -> Result<(), AgentError> {
        let step = &self.steps[self.done];
        self.done += 1;
        step.action.as_ref().map_or(Ok(()), |it| perform(simulation, it, step.at, &mut self.carries))
    }
}

/// What the action of a player at `at` does to the guards. He `carries` one body at most.
pub(super) fn perform(
    simulation: &mut Simulation,
    action: &Action,
    at: Point,
    carries: &mut Option<GuardId>,
) -> Result<(), AgentError> {
    match action {
        Action::Takedown(id) => simulation.move_body(*carries.insert(simulation.guard_id(id)?), None),
        Action::Drop => carries.take().map_or(Ok(()), |it| simulation.move_body(it, Some(at))),
        Action::Shoot { guard, .. } => simulation.take_down(simulation.guard_id(guard)?),
        Action::Distract(id) | Action::Use(id) => simulation.set_off(id),
        Action::Throw { noisemaker, to } => {
            let thrown =
                simulation.stage.world().def.player.noisemakers.iter().find(|it| it.id == *noisemaker);
            let noise = &thrown.ok_or_else(|| AgentError::NoSuchId(noisemaker.clone()))?.noise;
            simulation.guards.make_noise((*to).into(), noise.earshot, noise.delay);
            Ok(())
        }
        _ => Ok(()),
    }
}
