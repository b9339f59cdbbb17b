//! A plan or a recorded route, played into a simulation as a game would play it.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, World};
use ghostrun_world::patrol::fractions_of;
use ghostrun_world::state::{PlayerHistory, ResolvedAction};
use ghostrun_world::verify::replay;
use ghostrun_world::{Level, Plan, PlanStep, Point, verify};

use super::{Event, GuardId, Simulation};
use crate::AgentError;

/// A guard who is fought stops this share of the time early, so that he does not first raise the alarm.
const BEFORE_A_FIGHT: f64 = 1e-9;

/// The player of some steps. He does them whatever the guards do.
pub struct Actor {
    steps: Vec<PlanStep>,
    /// How many of them he has done.
    done: usize,
    carries: Option<GuardId>,
    /// When he comes out of the passage that he is in.
    emerges_at: Option<f64>,
    /// The record of his fights, which may run ahead of the simulation.
    history: PlayerHistory,
    /// How many of those fights have begun, and how many guards have fallen in them.
    fights_begun: usize,
    guards_beaten: usize,
    /// Whether his last step finishes the level. Otherwise he stands there.
    finishes: bool,
    /// Where he is.
    pub at: Point,
}

/// Something at which a step of the simulation is cut short.
#[derive(Clone, Copy, PartialEq)]
enum Pause {
    Fight(SensorId),
    Fall(SensorId),
    Emerge,
    Step,
}

impl Actor {
    /// He stays in the level after the last of the `steps`, whose times never decrease.
    pub fn new(steps: Vec<PlanStep>) -> Self {
        let at = steps.first().map_or([0.0; 2], |it| it.at);
        Self {
            at,
            steps,
            done: 0,
            carries: None,
            emerges_at: None,
            history: PlayerHistory::default(),
            fights_begun: 0,
            guards_beaten: 0,
            finishes: false,
        }
    }

    /// If `plan` is valid, he also fights its fights, and leaves the level at its end.
    pub fn following(level: &Level, plan: &Plan) -> Self {
        let mut actor = Self { finishes: verify(level, plan).is_ok(), ..Self::new(plan.steps.clone()) };
        if actor.finishes {
            actor.fight_as_in(replay(World::of(level), &plan.steps).1.player.history());
        }
        actor
    }

    /// Whether his steps are a valid plan.
    pub fn finishes(&self) -> bool {
        self.finishes
    }

    /// Whether he has done all of his steps.
    pub fn is_done(&self) -> bool {
        self.done == self.steps.len()
    }

    /// All of them, done or not.
    pub fn steps(&self) -> &[PlanStep] {
        &self.steps
    }

    /// One more, no earlier than the last.
    pub fn push(&mut self, step: PlanStep) {
        self.steps.push(step);
    }

    /// He fights the fights that `history` records. It goes on from the last one that he was given.
    pub(super) fn fight_as_in(&mut self, history: &PlayerHistory) {
        self.history.clone_from(history);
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
            let pause = self.next_pause().filter(|it| it.0 <= until);
            let time = pause.map_or(until, |it| it.0);
            let lasts = (time - simulation.time()).max(0.0);
            if lasts > 0.0 || !matches!(pause, Some((_, Pause::Fight(_)))) {
                let share = if lasts < whole { (work as f64 * lasts / whole) as u64 } else { work };
                self.take_his_place(simulation, time)?;
                events.extend_from_slice(simulation.step(lasts, share)?);
            }
            match pause.map(|it| it.1) {
                None => return Ok(events),
                Some(Pause::Step) => self.act(simulation)?,
                Some(Pause::Emerge) => {
                    self.emerges_at = None;
                    self.take_his_place(simulation, time)?;
                    events.extend_from_slice(simulation.step(0.0, 0)?);
                }
                Some(Pause::Fight(guard)) => {
                    self.fights_begun += 1;
                    simulation.guards.begin_standing_fight(guard);
                }
                Some(Pause::Fall(guard)) => {
                    self.guards_beaten += 1;
                    simulation.move_body(GuardId(guard), None)?;
                }
            }
        }
    }

    fn next_pause(&self) -> Option<(f64, Pause)> {
        let fight = self.history.fought.get(self.fights_begun);
        let fight = fight.map(|&(guard, time)| (time * (1.0 - BEFORE_A_FIGHT), Pause::Fight(guard)));
        let fall =
            self.history.beaten.get(self.guards_beaten).map(|&(guard, time)| (time, Pause::Fall(guard)));
        let step = self.steps.get(self.done).map(|it| it.t);
        let emerge = self.emerges_at.map(|time| (time.min(step.unwrap_or(time)), Pause::Emerge));
        [fight, fall, emerge, step.map(|time| (time, Pause::Step))]
            .into_iter()
            .flatten()
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn take_his_place(&mut self, simulation: &mut Simulation, time: f64) -> Result<(), AgentError> {
        let Some(next) = self.steps.get(self.done).or(self.steps.last()) else { return Ok(()) };
        let last = &self.steps[self.done.saturating_sub(1)];
        let share = match simulation.stage.world().devices().enters_passage(last) {
            true => 1.0,
            false => fractions_of(Span::new(last.t, next.t), Span::instant(time)).to,
        };
        self.at = Segment::new(last.at.into(), next.at.into()).at(share).into();
        if self.emerges_at.is_some() { Ok(()) } else { simulation.set_player(self.at, next.crouched) }
    }

    fn act(&mut self, simulation: &mut Simulation) -> Result<(), AgentError> {
        let (step, level) = (&self.steps[self.done], simulation.stage.level.clone());
        self.done += 1;
        simulation.party.has_left = self.finishes && self.is_done();
        let Some(action) = &step.action else { return Ok(()) };
        let resolved =
            ResolvedAction::of(World::of(&level), action, step.at.into()).map_err(AgentError::BadAction)?;
        self.emerges_at = time_in_a_passage(World::of(&level), resolved).map(|time| step.t + time);
        if self.emerges_at.is_some() {
            simulation.remove_player();
        }
        perform(simulation, resolved, step.at.into(), &mut self.carries)
    }
}

fn time_in_a_passage(world: &World, resolved: ResolvedAction) -> Option<f64> {
    let ResolvedAction::Use(device) = resolved else { return None };
    if let Effect::Convey { time, .. } = world.device(device).effect { Some(time) } else { None }
}

/// What the deed of a player at `at` does to the guards. He `carries` one body at most.
pub(super) fn perform(
    simulation: &mut Simulation,
    resolved: ResolvedAction,
    at: Vec2,
    carries: &mut Option<GuardId>,
) -> Result<(), AgentError> {
    match resolved {
        ResolvedAction::Takedown(guard) => simulation.move_body(*carries.insert(GuardId(guard)), None),
        ResolvedAction::Drop => carries.take().map_or(Ok(()), |it| simulation.move_body(it, Some(at.into()))),
        ResolvedAction::Shoot { guard, .. } => simulation.take_down(GuardId(guard)),
        ResolvedAction::Use(device) => simulation.use_device(device),
        ResolvedAction::Throw { noisemaker, to } => simulation.use_noisemaker(noisemaker, to),
    }
}
