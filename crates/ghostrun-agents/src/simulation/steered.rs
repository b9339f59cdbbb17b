//! A player whom someone steers among running guards, and who can do only what the level's rules permit.

use ghostrun_world::geometry::{Segment, Span, Vec2, direction};
use ghostrun_world::model::World;
use ghostrun_world::patrol::fractions_of;
use ghostrun_world::state::{Busy, PlanFailure, Refusal, ResolvedAction};
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::{Plan, PlanStep};

use super::{Actor, Event, GuardId, GuardState, Hands, Simulation};
use crate::AgentError;

/// If the way is blocked he slides, by the first of these turns in degrees that is free.
const SLIDES: [f64; 11] = [0.0, 15.0, -15.0, 30.0, -30.0, 45.0, -45.0, 60.0, -60.0, 75.0, -75.0];
/// Keys cannot hit a point, so an exit that is this many seconds away draws him in.
const PULL_OF_AN_EXIT: f64 = 0.4;

/// He is recorded as he goes.
pub struct Steered {
    actor: Actor,
    at: Vec2,
    is_crouched: bool,
    /// Whether being noticed starts a standing fight. It does under combat, until some guard leaves his routine.
    can_fight: bool,
    /// Whether he has lost a fight.
    pub is_beaten: bool,
    /// What he has and has done.
    pub hands: Hands,
    /// The bodies that he has put down.
    pub bodies: Vec<Vec2>,
}

impl Steered {
    /// At the start.
    pub fn new(world: &World) -> Self {
        let is_crouched = world.player().can_crouch();
        Self {
            actor: Actor::new(vec![PlanStep::new(0.0, world.start().to_array()).crouching(is_crouched)]),
            at: world.start(),
            is_crouched,
            can_fight: world.rules().combat.is_some(),
            is_beaten: false,
            hands: Hands::default(),
            bodies: Vec::new(),
        }
    }

    /// Where he is.
    pub fn at(&self) -> Vec2 {
        self.at
    }

    /// Lets `time` pass, in which he goes at full speed along `way`, unless that is zero.
    pub fn step(
        &mut self,
        simulation: &mut Simulation,
        (way, is_crouched): (Vec2, bool),
        time: f64,
        work: u64,
    ) -> Result<Vec<Event>, AgentError> {
        let (level, now) = (simulation.stage.level.clone(), simulation.time());
        let world = World::of(&level);
        self.can_fight = self.can_fight && simulation.guards.memory.minds.iter().all(|it| it.away.is_none());
        if !self.can_fight {
            self.hands.world_state.player.fight = None;
            simulation.guards.break_off_standing_fights(&simulation.stage);
        }
        let last = self.last_time();
        // A step of no time counts too, since a guard may see him at the very start.
        if last <= now + time {
            self.is_crouched = is_crouched && world.player().can_crouch();
            let speed =
                world.player().speed_when(self.hands.world_state.player.carrying.is_some(), self.is_crouched);
            let to = self.walked(world, way.normalize_or_zero(), speed, now + time - last);
            self.go(world, Track { path: Segment::new(self.at, to), time: Span::new(last, now + time) });
        }
        let events = self.actor.play(simulation, now + time, work)?;
        self.hands.note_open_doors(simulation);
        Ok(events)
    }

    fn last_time(&self) -> f64 {
        self.actor.steps().last().map_or(0.0, |it| it.t)
    }

    fn standing(&self, time: f64) -> PlanStep {
        PlanStep::new(time, self.at.into()).crouching(self.is_crouched)
    }

    /// Takes him along `track`, as far as a fight lets him. He stands for the rest of its time.
    fn go(&mut self, world: &World, track: Track) {
        let walked = self.advance(world, track);
        self.record(walked);
        if walked.time.to < track.time.to {
            let rest = self.advance(world, Track::still(self.at, Span::new(walked.time.to, track.time.to)));
            self.record(rest);
        }
        self.actor.fight_as_in(self.hands.world_state.player.history());
    }

    fn record(&mut self, track: Track) {
        self.at = track.path.to;
        if track.time.to > self.last_time() {
            self.actor.push(self.standing(track.time.to));
        }
    }

    /// Applies the rules of combat on `track`, and gives the last part of it that he goes along.
    fn advance(&mut self, world: &World, mut track: Track) -> Track {
        let mut visibility = VisibilityQuery::exact(world);
        while self.can_fight {
            if let Some(stop) =
                self.must_stand_by(world).filter(|&it| it < track.time.to && !track.path.is_point())
            {
                let stop = Span::instant(stop.max(track.time.from));
                track = track.part(Span::new(0.0, fractions_of(track.time, stop).from));
            }
            let world_state = &mut self.hands.world_state;
            match world_state.advance_to_a_change(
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
                    (self.can_fight, world_state.player.fight) = (false, None);
                }
            }
        }
        track
    }

    /// The rules give him until the first round of a fight to stop, and he takes half of that time. If he stopped at
    /// once he would be on the very edge of the guard's sight, where `verify` may find that no fight began.
    fn must_stand_by(&self, world: &World) -> Option<f64> {
        let (fight, combat) =
            self.hands.world_state.player.fight.as_ref().zip(world.rules().combat.as_ref())?;
        Some(if fight.has_begun { 0.0 } else { fight.next_round - combat.round_time / 2.0 })
    }

    fn walked(&self, world: &World, way: Vec2, speed: f64, time: f64) -> Vec2 {
        let is_free = |&to: &Vec2| {
            let path = Segment::new(self.at, to);
            world.terrain().first_contact(path).is_none()
                && self.hands.world_state.door_on(world, path).is_none()
        };
        let exits = world.exits().iter().map(|exit| exit.at).filter(|_| self.hands.may_leave(world));
        let near = exits.filter(|it| it.distance(self.at) <= PULL_OF_AN_EXIT * speed).find(is_free);
        let slid = |turn: f64| {
            let turn = direction(turn.to_radians());
            world.terrain().walkable_bounds().nearest(self.at + turn.rotate(way) * turn.x * speed * time)
        };
        match near {
            Some(exit) => Segment::new(self.at, exit).along(speed * time),
            None => SLIDES.into_iter().map(slid).find(is_free).unwrap_or(self.at),
        }
    }

    /// Whether he is at an exit with all done.
    pub fn has_left(&self, world: &World) -> bool {
        let world_state = &self.hands.world_state;
        self.hands.may_leave(world)
            && world_state.is_at_goal(world, self.at)
            && world_state.player.fight.is_none()
            && self.actor.is_done()
    }

    /// What he can do with his hands here, if anything.
    pub fn deed_at_hand(&self, simulation: &Simulation) -> Option<ResolvedAction> {
        self.hands.deeds_at(simulation, self.at).find(|&it| self.check(simulation, it).is_ok())
    }

    /// A take-down of the nearest guard who is up, if he is near enough for one. It may well be refused.
    pub fn strike_in_range(&self, simulation: &Simulation) -> Option<ResolvedAction> {
        let (world, gap) = (simulation.stage.world(), |at: [f64; 2]| self.at.distance(at.into()));
        let near = simulation
            .guards()
            .filter(|it| it.state != GuardState::Down && gap(it.at) < world.sensor(it.id.0).traits.reach);
        near.min_by_key(|it| gap(it.at).to_bits()).map(|it| ResolvedAction::Takedown(it.id.0))
    }

    /// The level's rules allow no take-down while any guard has him in view and has noticed him.
    fn check(&self, simulation: &Simulation, resolved: ResolvedAction) -> Result<(), Refusal> {
        self.hands.permits(simulation, resolved, self.at)?;
        let witness =
            simulation.guards().find(|it| resolved.victim().is_some() && it.is_watching_the_player());
        witness.map_or(Ok(()), |it| Err(Refusal::NoticedBy(it.id.0)))
    }

    /// It takes effect in the next step. If it is refused, this says why.
    pub fn attempt(&mut self, simulation: &Simulation, resolved: ResolvedAction) -> Result<(), String> {
        let (world, now) = (simulation.stage.world(), simulation.time().max(self.last_time()));
        self.check(simulation, resolved)
            .map_err(|it| it.message(world, resolved, self.hands.world_state.player.carrying))?;
        self.actor.push(self.standing(now).doing(resolved.to_action(world)));
        self.hands.note(world, resolved, self.at, now);
        match resolved {
            ResolvedAction::Drop => self.bodies.push(self.at),
            ResolvedAction::Shoot { guard, .. } => {
                let at = simulation.guard(GuardId(guard)).map_or(self.at, |it| it.at.into());
                self.hands.world_state.move_fallen(guard, at);
                self.bodies.extend(world.rules().leaves_bodies().then_some(at));
            }
            _ => {}
        }
        match self.hands.world_state.player.busy.filter(|it| it.until >= now) {
            Some(Busy { until, emerges_at: Some(end) }) => {
                self.at = end;
                self.actor.push(self.standing(until));
            }
            Some(Busy { until, .. }) => self.go(world, Track::still(self.at, Span::new(now, until))),
            None => {}
        }
        Ok(())
    }

    /// His run so far, with one step for each stretch of steady motion.
    pub fn route(&self) -> Plan {
        let velocity = |a: &PlanStep, b: &PlanStep| (Vec2::from(b.at) - Vec2::from(a.at)) / (b.t - a.t);
        let mut steps: Vec<PlanStep> = Vec::new();
        for step in self.actor.steps() {
            if let [.., before, last] = &steps[..]
                && (&last.action, &step.action, last.crouched) == (&None, &None, step.crouched)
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
