//! A player whom someone steers among running guards, and who can do only what the level's rules permit.

use ghostrun_world::geometry::{Segment, Vec2, direction};
use ghostrun_world::level::World;
use ghostrun_world::situation::Deed;
use ghostrun_world::{Plan, PlanStep};

use super::{Actor, Event, GuardId, Hands, Simulation};
use crate::AgentError;

/// If the way is blocked he slides, by the first of these turns in degrees that is free.
const SLIDES: [f64; 11] = [0.0, 15.0, -15.0, 30.0, -30.0, 45.0, -45.0, 60.0, -60.0, 75.0, -75.0];
/// Keys cannot hit a point, so an exit that is this many seconds away draws him in.
const PULL_OF_AN_EXIT: f64 = 0.4;

/// He is recorded as he goes.
pub struct Steered {
    actor: Actor,
    at: Vec2,
    /// What he has and has done.
    pub hands: Hands,
    /// The bodies that he has put down.
    pub bodies: Vec<Vec2>,
}

impl Steered {
    /// At the start.
    pub fn new(world: &World) -> Self {
        let actor = Actor::new(vec![PlanStep::new(0.0, world.def.player.start)]);
        Self { actor, at: world.start(), hands: Hands::default(), bodies: Vec::new() }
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
            let speed = world.speed(self.hands.situation.carrying.is_some(), is_crouched);
            self.at = self.walked(world, way.normalize_or_zero(), speed, now + time - last);
            self.actor.push(PlanStep::new(now + time, self.at.into()).crouching(is_crouched));
        }
        let events = self.actor.play(simulation, now + time, work)?;
        self.hands.note_open_doors(simulation);
        Ok(events)
    }

    fn walked(&self, world: &World, way: Vec2, speed: f64, time: f64) -> Vec2 {
        let is_free = |&to: &Vec2| {
            let path = Segment::new(self.at, to);
            world.first_contact(path).is_none() && self.hands.situation.door_on(world, path).is_none()
        };
        let exits = world.exits().map(|it| Vec2::from(it.at)).filter(|_| self.hands.may_leave(world));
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

    /// Whether he is at an exit with all done.
    pub fn has_left(&self, world: &World) -> bool {
        self.hands.may_leave(world) && world.is_at_goal(self.at)
    }

    /// What he can do with his hands here, if anything.
    pub fn deed_at_hand(&self, simulation: &Simulation) -> Option<Deed> {
        self.hands.deeds_at(simulation, self.at).next()
    }

    /// It takes effect in the next step. If it is refused, this says why.
    pub fn attempt(&mut self, simulation: &Simulation, deed: Deed) -> Result<(), String> {
        let (world, now) = (simulation.stage.world(), simulation.time());
        self.hands.check(simulation, deed, self.at)?;
        let now = self.actor.steps().last().map_or(now, |it| it.t.max(now));
        self.actor.push(PlanStep::new(now, self.at.into()).doing(deed.to_action(world)));
        self.hands.note(world, deed, self.at, now);
        match deed {
            Deed::Drop => self.bodies.push(self.at),
            Deed::Shoot { guard, .. } => {
                let at = simulation.guard(GuardId(guard)).map_or(self.at, |it| it.at.into());
                self.hands.situation.move_fallen(guard, at);
                self.bodies.extend(world.leaves_bodies().then_some(at));
            }
            _ => {}
        }
        if let Some(busy) = self.hands.situation.busy.filter(|it| it.until >= now) {
            self.at = busy.emerges_at.unwrap_or(self.at);
            self.actor.push(PlanStep::new(busy.until, self.at.into()));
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
