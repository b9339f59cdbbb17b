//! A player whom someone steers among running guards, and who can do only what the level's rules permit.

use ghostrun_world::geometry::{Segment, Vec2, direction};
use ghostrun_world::level::World;
use ghostrun_world::sight::Lookout;
use ghostrun_world::situation::{Deed, Refusal, Situation};
use ghostrun_world::{Plan, PlanStep};

use super::{Actor, Event, GuardId, Simulation};
use crate::AgentError;

/// If the way is blocked he slides, by the first of these turns in degrees that is free.
const SLIDES: [f64; 11] = [0.0, 15.0, -15.0, 30.0, -30.0, 45.0, -45.0, 60.0, -60.0, 75.0, -75.0];
/// Keys cannot hit a point, so an exit that is this many seconds away draws him in.
const PULL_OF_AN_EXIT: f64 = 0.4;

/// He is recorded as he goes.
pub struct Steered {
    actor: Actor,
    at: Vec2,
    /// Has his facts, stocks and hands. Where the guards are is the simulation's to say.
    pub situation: Situation,
    /// The bodies that he has put down.
    pub bodies: Vec<Vec2>,
}

impl Steered {
    /// At the start.
    pub fn new(world: &World) -> Self {
        let actor = Actor::new(vec![PlanStep::new(0.0, world.def.player.start)]);
        Self { actor, at: world.start(), situation: Situation::new(0.0), bodies: Vec::new() }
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
        let world = level.world();
        let last = self.actor.steps().last().map_or(0.0, |it| it.t);
        if last < now + time {
            let is_crouched = is_crouched && world.can_crouch();
            let speed = world.speed(self.situation.carrying.is_some(), is_crouched);
            self.at = self.walked(world, way.normalize_or_zero(), speed, now + time - last);
            self.actor.push(PlanStep::new(now + time, self.at.into()).crouching(is_crouched));
        }
        let events = self.actor.play(simulation, now + time, work)?;
        // Guards open doors too. Their devices come first.
        for door in simulation.stage.open_doors() {
            if !self.situation.facts.contains(world.devices[door].fact) {
                self.note(world, Deed::Use(door), now);
            }
        }
        Ok(events)
    }

    fn walked(&self, world: &World, way: Vec2, speed: f64, time: f64) -> Vec2 {
        let is_free = |&to: &Vec2| {
            let path = Segment::new(self.at, to);
            world.first_contact(path).is_none() && self.situation.door_on(world, path).is_none()
        };
        let exits = world.exits().map(|it| Vec2::from(it.at)).filter(|_| self.may_leave(world));
        let near = exits.filter(|it| it.distance(self.at) <= PULL_OF_AN_EXIT * speed).find(is_free);
        let slid = |turn: f64| {
            let turn = direction(turn.to_radians());
            world.floor().nearest(self.at + turn.rotate(way) * turn.x * speed * time)
        };
        match near {
            Some(exit) => Segment::new(self.at, exit).along(speed * time),
            None => SLIDES.into_iter().map(slid).find(is_free).unwrap_or(self.at),
        }
    }

    fn may_leave(&self, world: &World) -> bool {
        self.situation.carrying.is_none() && self.situation.first_unmet(world).is_none()
    }

    /// Whether he is at an exit with all done.
    pub fn has_left(&self, world: &World) -> bool {
        self.may_leave(world) && world.is_at_goal(self.at)
    }

    /// What he can do with his hands here, if anything.
    pub fn deed_at_hand(&self, simulation: &Simulation) -> Option<Deed> {
        let world = simulation.stage.world();
        let mut guards = Vec::from_iter(simulation.guards());
        guards.sort_by_key(|it| self.at.distance(it.at.into()).to_bits());
        let strikes = guards.iter().map(|it| Deed::Takedown(it.id.0));
        let mut deeds = strikes.chain((0..world.devices.len()).map(Deed::Use)).chain([Deed::Drop]);
        deeds.find(|&it| self.permits(simulation, it).is_ok())
    }

    fn permits(&self, simulation: &Simulation, deed: Deed) -> Result<(), Refusal> {
        let (world, now, situation) = (simulation.stage.world(), simulation.time(), &self.situation);
        situation.is_free(world, now)?;
        let Some(guard) = deed.victim() else { return situation.permits(world, deed, self.at, now) };
        let victim = simulation.guard(GuardId(guard)).map_err(|_| Refusal::AlreadyDone)?;
        let places = [self.at, victim.at.into()];
        match deed {
            Deed::Shoot { weapon, .. } => situation.permits_a_shot(world, guard, weapon, places),
            _ => situation.permits_a_strike(world, guard, places, || Ok([victim.facing.to_radians(); 2])),
        }
    }

    /// It takes effect in the next step. If it is refused, this says why.
    pub fn attempt(&mut self, simulation: &Simulation, deed: Deed) -> Result<(), String> {
        let (world, now) = (simulation.stage.world(), simulation.time());
        self.permits(simulation, deed).map_err(|it| it.message(world, deed, self.situation.carrying))?;
        let now = self.actor.steps().last().map_or(now, |it| it.t.max(now));
        self.actor.push(PlanStep::new(now, self.at.into()).doing(deed.to_action(world)));
        self.note(world, deed, now);
        match deed {
            Deed::Drop => self.bodies.push(self.at),
            Deed::Shoot { guard, .. } => {
                let at = simulation.guard(GuardId(guard)).map_or(self.at, |it| it.at.into());
                self.situation.move_fallen(guard, at);
                self.bodies.extend(world.leaves_bodies().then_some(at));
            }
            _ => {}
        }
        if let Some(busy) = self.situation.busy.filter(|it| it.until >= now) {
            self.at = busy.emerges_at.unwrap_or(self.at);
            self.actor.push(PlanStep::new(busy.until, self.at.into()));
        }
        Ok(())
    }

    fn note(&mut self, world: &World, deed: Deed, time: f64) {
        // It fails only in foreseeing the guards' routines, which are not used here.
        let _ = self.situation.apply(&mut Lookout::exact(world), deed, self.at, time);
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
