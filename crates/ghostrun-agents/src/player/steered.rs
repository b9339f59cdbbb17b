//! A player who is steered by a direction in each frame, and who can do only what the level's rules permit.
//!
//! Each frame adds steps to a [`ScriptedPlayer`], which plays them into the simulation. The same steps are the record
//! of the run, which `verify` can check as it would any plan.

use ghostrun_world::geometry::{Segment, Span, Vec2, direction};
use ghostrun_world::model::{Facts, World};
use ghostrun_world::patrol::fractions_of;
use ghostrun_world::state::{Busy, Consumable, PlanFailure, Refusal, ResolvedAction};
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::{Plan, PlanStep, Point};

use super::progress::{PlayerStatus, Progress};
use super::scripted::ScriptedPlayer;
use crate::wording::prompt;
use crate::{AgentError, Event, GuardId, GuardState, Simulation};

/// A player whose path is blocked slides along the obstacle, by the first of these turns, in degrees, that is free.
const SLIDE_ANGLES: [f64; 11] = [0.0, 15.0, -15.0, 30.0, -30.0, 45.0, -45.0, 60.0, -60.0, 75.0, -75.0];

/// A keyboard cannot steer onto a point, so an exit that is within this many seconds' walk pulls the player in.
const EXIT_PULL_TIME: f64 = 0.4;

/// A button that the player of a [`Playtest`](crate::Playtest) presses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PlayerCommand {
    /// Take a guard down, use an object or put a body down, whichever is within reach.
    Interact,
    /// Throw the first noisemaker that is left towards this point, as far as its range allows.
    Throw(Point),
    /// Shoot the guard nearest to this point, with the first weapon that has a shot left.
    Shoot(Point),
}

/// See the module's description.
pub struct SteeredPlayer {
    script: ScriptedPlayer,
    progress: Progress,
    at: Vec2,
    is_crouched: bool,
    /// Whether being noticed starts a standing fight. It does in a level with combat, until a guard leaves his routine.
    can_fight: bool,
    /// Whether the player has lost a fight.
    pub is_beaten: bool,
    /// Where the bodies lie that the player has put down or shot.
    pub bodies: Vec<Point>,
}

impl SteeredPlayer {
    /// A player at the level's start, crouched if the level allows that.
    pub fn new(world: &World) -> Self {
        let is_crouched = world.player().can_crouch();
        Self {
            script: ScriptedPlayer::new(vec![
                PlanStep::new(0.0, world.start().to_array()).crouching(is_crouched),
            ]),
            progress: Progress::new(),
            at: world.start(),
            is_crouched,
            can_fight: world.rules().combat.is_some(),
            is_beaten: false,
            bodies: Vec::new(),
        }
    }

    pub fn status(&self, simulation: &Simulation) -> PlayerStatus {
        self.progress.status(simulation, self.at)
    }

    /// The facts that the player has brought about.
    pub fn facts(&self) -> &Facts {
        &self.progress.state.facts
    }

    /// Lets `time` seconds pass. The player moves at full speed along `heading`, or stands if that is zero.
    pub fn step(
        &mut self,
        simulation: &mut Simulation,
        heading: Vec2,
        is_crouched: bool,
        time: f64,
        work: u64,
    ) -> Result<Vec<Event>, AgentError> {
        self.can_fight = self.can_fight && !simulation.is_any_guard_off_routine();
        if !self.can_fight {
            self.progress.state.player.fight = None;
            simulation.break_off_standing_fights();
        }
        let world = simulation.world();
        // The script may already reach past this frame, if an action that takes time is in progress. A frame of no time
        // still counts, since a guard may see the player at the very start.
        let (start, end) = (self.script_end(), simulation.time() + time);
        if start <= end {
            self.is_crouched = is_crouched && world.player().can_crouch();
            let speed = world.player().speed_when(self.progress.carrying().is_some(), self.is_crouched);
            let to = self.destination(world, heading.normalize_or_zero(), speed, end - start);
            self.follow(world, Track { path: Segment::new(self.at, to), time: Span::new(start, end) });
        }
        let events = self.script.play(simulation, end, work)?;
        self.progress.record_open_doors(simulation);
        Ok(events)
    }

    /// The time of the last recorded step.
    fn script_end(&self) -> f64 {
        self.script.steps().last().map_or(0.0, |step| step.t)
    }

    /// A step at the player's present position and stance.
    fn step_here(&self, time: f64) -> PlanStep {
        PlanStep::new(time, self.at.into()).crouching(self.is_crouched)
    }

    /// Takes the player along `track`, as far as a fight lets him. He stands for the rest of the track's time.
    fn follow(&mut self, world: &World, track: Track) {
        let walked = self.apply_combat(world, track);
        self.record(walked);
        if walked.time.to < track.time.to {
            let standing = Track::still(self.at, Span::new(walked.time.to, track.time.to));
            let stood = self.apply_combat(world, standing);
            self.record(stood);
        }
        self.script.schedule_new_fights(self.progress.state.player.history());
    }

    /// Moves the player to the end of `track`, and adds a step there.
    fn record(&mut self, track: Track) {
        self.at = track.path.to;
        if track.time.to > self.script_end() {
            self.script.push(self.step_here(track.time.to));
        }
    }

    /// Applies the rules of combat on `track`. Returns the last piece of it that the player covers, which ends early if
    /// a fight makes him stop.
    fn apply_combat(&mut self, world: &World, mut track: Track) -> Track {
        let mut visibility = VisibilityQuery::exact(world);
        while self.can_fight {
            if let Some(stop) = self.time_to_stop(world)
                && stop < track.time.to
                && !track.path.is_point()
            {
                let stop = Span::instant(stop.max(track.time.from));
                track = track.part(Span::new(0.0, fractions_of(track.time, stop).from));
            }
            let state = &mut self.progress.state;
            match state.advance_to_a_change(
                &mut visibility,
                track,
                self.is_crouched,
                world.rules().max_detection,
            ) {
                Ok(None) => break,
                Ok(Some(fraction)) => track = track.part(Span::new(fraction, 1.0)),
                Err(failure) => {
                    self.is_beaten =
                        matches!(failure, PlanFailure::Killed(..) | PlanFailure::CannotFight(..));
                    self.can_fight = false;
                    state.player.fight = None;
                }
            }
        }
        track
    }

    /// The time by which a player in a fight must stand still.
    ///
    /// The rules give him until the first round, and he takes half of that time. If he stopped at once he would be on
    /// the very edge of the guard's sight, where `verify` may find that no fight began.
    fn time_to_stop(&self, world: &World) -> Option<f64> {
        let fight = self.progress.state.player.fight.as_ref()?;
        let combat = world.rules().combat.as_ref()?;
        Some(if fight.has_begun { 0.0 } else { fight.next_round - combat.round_time / 2.0 })
    }

    /// Where the player is after `time` seconds along the unit vector `heading`, with sliding and the pull of an exit.
    fn destination(&self, world: &World, heading: Vec2, speed: f64, time: f64) -> Vec2 {
        let is_free = |&to: &Vec2| self.progress.state.is_path_clear(world, Segment::new(self.at, to));
        if self.progress.may_leave(world) {
            let exits = world.exits().iter().map(|exit| exit.at);
            if let Some(exit) =
                exits.filter(|exit| exit.distance(self.at) <= EXIT_PULL_TIME * speed).find(is_free)
            {
                return Segment::new(self.at, exit).along(speed * time);
            }
        }
        let slide = |degrees: f64| {
            // `turn.x` is the cosine of the turn: the more the player is deflected, the slower he goes.
            let turn = direction(degrees.to_radians());
            world.terrain().walkable_bounds().nearest(self.at + turn.rotate(heading) * turn.x * speed * time)
        };
        SLIDE_ANGLES.into_iter().map(slide).find(is_free).unwrap_or(self.at)
    }

    /// Whether the player stands at an exit with nothing left to do.
    pub fn has_escaped(&self, world: &World) -> bool {
        self.progress.may_leave(world)
            && self.progress.state.is_at_goal(world, self.at)
            && self.progress.state.player.fight.is_none()
            && self.script.is_done()
    }

    /// What [`PlayerCommand::Interact`] would do, in words.
    pub fn prompt(&self, simulation: &Simulation) -> Option<String> {
        self.action_in_reach(simulation).map(|action| prompt(simulation.world(), action, self.at))
    }

    /// Carries out `command`, which the simulation sees in the next step. The error says why the rules refuse it.
    pub fn command(&mut self, simulation: &Simulation, command: PlayerCommand) -> Result<(), String> {
        let action = match command {
            PlayerCommand::Throw(aim) => {
                self.throw_at(simulation.world(), aim.into()).ok_or("there is nothing to throw")
            }
            PlayerCommand::Shoot(aim) => {
                self.shot_at(simulation, aim.into()).ok_or("there is no shot to take")
            }
            // If nothing is permitted, attempt what the player most likely meant, so that he is told why it fails.
            PlayerCommand::Interact => self
                .action_in_reach(simulation)
                .or(self.progress.carrying().map(|_| ResolvedAction::Drop))
                .or_else(|| self.nearest_takedown(simulation))
                .ok_or("nothing is within reach"),
        };
        self.attempt(simulation, action?)
    }

    fn throw_at(&self, world: &World, aim: Vec2) -> Option<ResolvedAction> {
        let kinds = &world.player().noisemakers;
        let player = &self.progress.state.player;
        let noisemaker = kinds.ids().find(|&kind| player.has_left(world, Consumable::Noisemaker(kind)))?;
        Some(ResolvedAction::Throw {
            noisemaker,
            to: Segment::new(self.at, aim).along(kinds[noisemaker].range),
        })
    }

    fn shot_at(&self, simulation: &Simulation, aim: Vec2) -> Option<ResolvedAction> {
        let world = simulation.world();
        let player = &self.progress.state.player;
        let weapon =
            world.player().weapons.ids().find(|&weapon| player.has_left(world, Consumable::Shot(weapon)))?;
        let standing = simulation.guards().filter(|guard| guard.state != GuardState::Down);
        let target = standing.min_by_key(|guard| aim.distance(guard.at.into()).to_bits())?;
        Some(ResolvedAction::Shoot { guard: target.id.0, weapon })
    }

    /// The first action by hand that the rules permit here.
    fn action_in_reach(&self, simulation: &Simulation) -> Option<ResolvedAction> {
        self.progress.actions_at(simulation, self.at).find(|&action| self.permits(simulation, action).is_ok())
    }

    /// A take-down of the nearest guard who is up and within reach. Other rules may still refuse it.
    fn nearest_takedown(&self, simulation: &Simulation) -> Option<ResolvedAction> {
        let distance = |at: Point| self.at.distance(at.into());
        let in_reach = simulation.guards().filter(|guard| {
            guard.state != GuardState::Down
                && distance(guard.at) < simulation.world().sensor(guard.id.0).traits.reach
        });
        in_reach
            .min_by_key(|guard| distance(guard.at).to_bits())
            .map(|guard| ResolvedAction::Takedown(guard.id.0))
    }

    /// Adds one rule to [`Progress::permits`]: no take-down while any guard watches the player with a full meter.
    fn permits(&self, simulation: &Simulation, action: ResolvedAction) -> Result<(), Refusal> {
        self.progress.permits(simulation, action, self.at)?;
        if action.victim().is_some()
            && let Some(witness) = simulation.guards().find(|guard| guard.is_watching_the_player())
        {
            return Err(Refusal::NoticedBy(witness.id.0));
        }
        Ok(())
    }

    /// Adds `action` to the script if the rules permit it, and otherwise says why they do not.
    fn attempt(&mut self, simulation: &Simulation, action: ResolvedAction) -> Result<(), String> {
        let world = simulation.world();
        let now = simulation.time().max(self.script_end());
        self.permits(simulation, action)
            .map_err(|refusal| refusal.message(world, action, self.progress.carrying()))?;
        self.script.push(self.step_here(now).doing(action.to_action(world)));
        self.progress.record(world, action, self.at, now);
        match action {
            ResolvedAction::Drop => self.bodies.push(self.at.into()),
            ResolvedAction::Shoot { guard, .. } => {
                // The guard falls where he really is, which may be off his routine.
                let at = simulation.guard(GuardId(guard)).map_or(self.at.into(), |victim| victim.at);
                self.progress.state.move_fallen(guard, at.into());
                self.bodies.extend(world.rules().leaves_bodies().then_some(at));
            }
            _ => {}
        }
        // An action that takes time is scripted to its end at once.
        match self.progress.state.player.busy.filter(|busy| busy.until >= now) {
            Some(Busy { until, emerges_at: Some(far_end) }) => {
                self.at = far_end;
                self.script.push(self.step_here(until));
            }
            Some(Busy { until, .. }) => self.follow(world, Track::still(self.at, Span::new(now, until))),
            None => {}
        }
        Ok(())
    }

    /// The run so far. Frames with the same velocity and stance are merged into one step.
    pub fn route(&self) -> Plan {
        let velocity = |a: &PlanStep, b: &PlanStep| (Vec2::from(b.at) - Vec2::from(a.at)) / (b.t - a.t);
        let mut steps: Vec<PlanStep> = Vec::new();
        for step in self.script.steps() {
            if let [.., before, last] = &steps[..]
                && last.action.is_none()
                && step.action.is_none()
                && last.crouched == step.crouched
                && velocity(before, last).distance(velocity(last, step))
                    <= 1e-9 * velocity(last, step).length()
            {
                steps.pop();
            }
            steps.push(step.clone());
        }
        Plan::new(steps)
    }
}
