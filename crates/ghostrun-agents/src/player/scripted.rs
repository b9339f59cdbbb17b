//! A plan or a recorded route, played into a simulation as a game would play it.

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, World};
use ghostrun_world::patrol::fractions_of;
use ghostrun_world::state::{PlayerHistory, ResolvedAction};
use ghostrun_world::verify::replay;
use ghostrun_world::{Level, Plan, PlanStep, Point, verify};

use super::progress::apply_to_simulation;
use crate::{AgentError, Event, GuardId, Simulation};

/// A fight begins early by this fraction of its start time, so that the guard does not first raise the alarm.
const FIGHT_HEAD_START: f64 = 1e-9;

/// A player who follows a list of steps, whatever the guards do.
pub struct ScriptedPlayer {
    steps: Vec<PlanStep>,
    steps_done: usize,
    at: Point,
    /// The guard whose body the player holds.
    carried: Option<SensorId>,
    /// The time at which the player comes out of the passage that he is in.
    emerges_at: Option<f64>,
    /// Each guard whom the player fights, with the time at which that fight begins.
    fights: Vec<(SensorId, f64)>,
    fights_begun: usize,
    /// Each guard whom the player beats, with the time of the last blow.
    victories: Vec<(SensorId, f64)>,
    victories_won: usize,
    /// Whether the last step finishes the level. Otherwise the player stands there.
    finishes_level: bool,
}

/// Something that happens at an exact time, at which a step of the simulation is therefore cut.
#[derive(Clone, Copy, PartialEq)]
enum Cue {
    FightBegins(SensorId),
    GuardFalls(SensorId),
    /// The player comes out of a passage.
    Emerge,
    /// The player reaches his next step.
    Step,
}

impl ScriptedPlayer {
    /// A player who stays in the level after the last of `steps`. Their times must never decrease.
    pub fn new(steps: Vec<PlanStep>) -> Self {
        Self {
            at: steps.first().map_or([0.0; 2], |step| step.at),
            steps,
            steps_done: 0,
            carried: None,
            emerges_at: None,
            fights: Vec::new(),
            fights_begun: 0,
            victories: Vec::new(),
            victories_won: 0,
            finishes_level: false,
        }
    }

    /// A player who follows `plan`. If the plan is valid, he also fights its fights, and leaves the level at its end.
    pub fn following(level: &Level, plan: &Plan) -> Self {
        let mut player =
            Self { finishes_level: verify(level, plan).is_ok(), ..Self::new(plan.steps.clone()) };
        if player.finishes_level {
            let (_, final_state) = replay(World::of(level), &plan.steps);
            player.schedule_new_fights(final_state.player.history());
        }
        player
    }

    /// Where the player is.
    pub fn position(&self) -> Point {
        self.at
    }

    /// Whether the player follows a valid plan, and so leaves the level at its end.
    pub fn finishes_level(&self) -> bool {
        self.finishes_level
    }

    /// Whether the player has done all of his steps.
    pub fn is_done(&self) -> bool {
        self.steps_done == self.steps.len()
    }

    /// All the steps, done or not.
    pub(super) fn steps(&self) -> &[PlanStep] {
        &self.steps
    }

    /// Adds a step, which must be no earlier than the last.
    pub(super) fn push(&mut self, step: PlanStep) {
        self.steps.push(step);
    }

    /// Schedules the fights that `history` has gained since the last call. A history only grows.
    pub(super) fn schedule_new_fights(&mut self, history: &PlayerHistory) {
        self.fights.extend(history.fought.iter().skip(self.fights.len()));
        self.victories.extend(history.beaten.iter().skip(self.victories.len()));
    }

    /// Steps `simulation` to the time `until`, and returns what the guards did. It stops at each of the player's steps,
    /// so that he cuts no corner and acts on time. `work` is as in [`Simulation::step`].
    ///
    /// # Errors
    ///
    /// [`AgentError::BadAction`] if a step names something that the level lacks, and [`AgentError::OutOfRange`] if a
    /// time or a position is too large.
    pub fn play(
        &mut self,
        simulation: &mut Simulation,
        until: f64,
        work: u64,
    ) -> Result<Vec<Event>, AgentError> {
        let mut events = Vec::new();
        let total_duration = until - simulation.time();
        loop {
            // Run up to the next cue, with a share of the work in proportion to the time.
            let next = self.next_cue().filter(|&(time, _)| time <= until);
            let time = next.map_or(until, |(time, _)| time);
            let duration = (time - simulation.time()).max(0.0);
            // A fight that is due now begins before the guards look.
            if duration > 0.0 || !matches!(next, Some((_, Cue::FightBegins(_)))) {
                let share = if duration < total_duration {
                    (work as f64 * duration / total_duration) as u64
                } else {
                    work
                };
                self.move_to_time(simulation, time)?;
                events.extend_from_slice(simulation.step(duration, share)?);
            }
            let Some((_, cue)) = next else { return Ok(events) };
            match cue {
                Cue::Step => self.do_next_step(simulation)?,
                Cue::Emerge => {
                    self.emerges_at = None;
                    self.move_to_time(simulation, time)?;
                    events.extend_from_slice(simulation.step(0.0, 0)?);
                }
                Cue::FightBegins(guard) => {
                    self.fights_begun += 1;
                    simulation.begin_standing_fight(GuardId(guard));
                }
                Cue::GuardFalls(guard) => {
                    self.victories_won += 1;
                    simulation.move_body(GuardId(guard), None)?;
                }
            }
        }
    }

    /// The earliest cue, and its time.
    fn next_cue(&self) -> Option<(f64, Cue)> {
        let fight = self.fights.get(self.fights_begun);
        let fight = fight.map(|&(guard, time)| (time * (1.0 - FIGHT_HEAD_START), Cue::FightBegins(guard)));
        let fall =
            self.victories.get(self.victories_won).map(|&(guard, time)| (time, Cue::GuardFalls(guard)));
        let step_time = self.steps.get(self.steps_done).map(|step| step.t);
        let emerge = self.emerges_at.map(|time| (time.min(step_time.unwrap_or(time)), Cue::Emerge));
        let step = step_time.map(|time| (time, Cue::Step));
        [fight, fall, emerge, step].into_iter().flatten().min_by(|(a, _), (b, _)| a.total_cmp(b))
    }

    /// Puts the player where his steps have him at `time`. The simulation is not told while he is in a passage.
    fn move_to_time(&mut self, simulation: &mut Simulation, time: f64) -> Result<(), AgentError> {
        let Some(next) = self.steps.get(self.steps_done).or(self.steps.last()) else { return Ok(()) };
        let previous = &self.steps[self.steps_done.saturating_sub(1)];
        let fraction = if simulation.world().devices().enters_passage(previous) {
            1.0
        } else {
            fractions_of(Span::new(previous.t, next.t), Span::instant(time)).to
        };
        self.at = Segment::new(previous.at.into(), next.at.into()).at(fraction).into();
        if self.emerges_at.is_some() { Ok(()) } else { simulation.set_player(self.at, next.crouched) }
    }

    fn do_next_step(&mut self, simulation: &mut Simulation) -> Result<(), AgentError> {
        let step = &self.steps[self.steps_done];
        self.steps_done += 1;
        simulation.set_player_finished(self.finishes_level && self.is_done());
        let Some(action) = &step.action else { return Ok(()) };
        let action =
            ResolvedAction::of(simulation.world(), action, step.at.into()).map_err(AgentError::BadAction)?;
        self.emerges_at = passage_time(simulation.world(), action).map(|time| step.t + time);
        if self.emerges_at.is_some() {
            simulation.remove_player();
        }
        apply_to_simulation(simulation, action, step.at.into(), &mut self.carried)
    }
}

/// The seconds that `action` keeps the player in a passage, or `None` if it enters no passage.
fn passage_time(world: &World, action: ResolvedAction) -> Option<f64> {
    let ResolvedAction::Use(device) = action else { return None };
    if let Effect::Passage { time, .. } = world.device(device).effect { Some(time) } else { None }
}
