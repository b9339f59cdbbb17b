//! The guards of a running level: what they perceive, what they make of it, and how they move.

mod alarm;
mod conduct;
mod hearing;
mod mind;
mod movement;
mod routine;
mod sight;

use ghostrun_world::geometry::{BoxTree, Vec2};
use ghostrun_world::ids::{HidingSpotId, IdVec, SensorId};
use ghostrun_world::model::Lure;
use ghostrun_world::patrol::Leg;
use serde::{Deserialize, Serialize};

pub use mind::Mind;
pub use routine::Routines;
pub use sight::Figure;

use crate::crowd::Crowd;
use crate::environment::Environment;
use crate::hunt::{Hunt, Thinking};
use crate::roadmap::Flood;
use crate::{AgentError, Event, EventKind, GuardId, GuardState, GuardStatus, Intruder, NavMesh};
use hearing::Sound;
use routine::Reaction;

pub struct Guards {
    pub memory: Memory,
    pub routines: Routines,
    /// Its walkers are the guards who are off their routines.
    pub crowd: Crowd,
    air: NavMesh,
    floods: [Flood; 2],
    /// Each guard by the ground of his routine.
    beats: BoxTree<SensorId>,
    /// Room for a lap of a guard whose facing drifts, so that a frame allocates nothing.
    spare_legs: Vec<Leg>,
}

/// All of theirs that a save holds, but for the crowd.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    pub now: f64,
    pub minds: IdVec<SensorId, Mind>,
    pub events: Vec<Event>,
    hunts: Vec<Hunt>,
    /// Those that not every guard has had the chance to hear.
    sounds: Vec<Sound>,
    bodies: Vec<Body>,
    #[serde(rename = "scripts")]
    reactions: Vec<Reaction>,
    /// Those that are not yet due, earliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lures: Vec<Lure>,
    draws: u32,
    /// The hunt that thinks first, so that a small budget reaches each in turn.
    first_hunt: usize,
    /// What the last job took beyond the budget.
    debt: u64,
}

#[derive(Serialize, Deserialize)]
struct Body {
    guard: SensorId,
    at: Vec2,
    is_found: bool,
    /// The hiding spot that it takes up room in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hidden_in: Option<HidingSpotId>,
}

impl Guards {
    pub fn new(env: &Environment, mesh: NavMesh) -> Result<Self, AgentError> {
        let world = env.world();
        let mut routines = Routines::new(world);
        let minds = world.sensors().ids().map(|guard| {
            Mind::new(
                routines.calm_state(world, guard, 0.0),
                routines.pose(world, guard, 0.0).unwrap_or_default(),
            )
        });
        let memory = Memory { minds: minds.collect(), ..Memory::default() };
        let spare_legs = Routines::spare_legs(world);
        let mut air = NavMesh::of_the_air(&env.level);
        let mut crowd = Crowd::new(mesh)?;
        // Built now, and not in the frame of the first noise.
        air.state();
        crowd.settle()?;
        Ok(Self {
            memory,
            beats: routines.beats(world),
            routines,
            crowd,
            air,
            floods: Default::default(),
            spare_legs,
        })
    }

    /// Lets a short `time` pass. Half of the `work` is for hearing and hunting, and the rest for finding ways.
    /// Says whether a lure has changed any routine.
    pub fn tick(
        &mut self,
        env: &Environment,
        time: f64,
        intruders: [Option<Figure>; 2],
        work: u64,
    ) -> Result<bool, AgentError> {
        self.memory.now += time;
        let has_changed = self.react(env)?;
        self.follow_routines(env);
        self.walk(env, time);
        self.look(env, time, intruders)?;
        let spent = self.think(env, work.div_ceil(2).saturating_sub(self.memory.debt))?;
        let owed = self.memory.debt.saturating_add(spent);
        self.memory.debt = owed.saturating_sub(work.div_ceil(2));
        self.act(env, time)?;
        self.crowd.plan(&mut (work - owed.min(work / 2))).map(|()| has_changed)
    }

    fn think(&mut self, env: &Environment, allowance: u64) -> Result<u64, AgentError> {
        let spent = self.listen(env, allowance)?;
        let (Memory { hunts, minds, draws, now, first_hunt, .. }, [from_lead, from_guard]) =
            (&mut self.memory, &mut self.floods);
        let mut mind = Thinking {
            env,
            visibility: env.visibility_of_a_hiding_player(),
            from_lead,
            from_guard,
            draws,
            now: *now,
            allowance,
        };
        mind.visibility.work = spent;
        let (first, count) = (*first_hunt % hunts.len().max(1), hunts.len());
        for index in (first..count).chain(0..first) {
            for member in &mut hunts[index].members {
                let Mind { at, heading, state, .. } = minds[member.guard];
                (member.at, member.heading) = (at, heading);
                member.is_busy =
                    matches!(state, GuardState::Suspicious | GuardState::Chase | GuardState::Attack);
            }
            if mind.has_work_left() {
                *first_hunt = index + 1;
            }
            hunts[index].think(&mut mind);
        }
        Ok(mind.visibility.work)
    }

    pub fn status(&self, env: &Environment, guard: SensorId) -> GuardStatus {
        let mind = &self.memory.minds[guard];
        GuardStatus {
            id: GuardId(guard),
            at: mind.at.into(),
            facing: mind.heading.to_degrees().rem_euclid(360.0),
            state: mind.state,
            duty: mind.away.as_ref().and_then(|it| it.duty),
            meter: mind.reading.level_at(env.meter(guard), self.memory.now),
            senses: mind.senses(),
        }
    }

    /// `guard` notices the player, and stops on his routine to fight him. One who has left it goes on as he was.
    pub fn begin_standing_fight(&mut self, guard: SensorId) {
        if self.memory.minds[guard].is_on_his_routine() {
            self.memory.tell(guard, EventKind::Noticed(Intruder::Player));
            self.memory.set_state(guard, GuardState::Attack);
        }
    }

    /// The guards who are in a standing fight take up their routines again, and so can give chase.
    pub fn break_off_standing_fights(&mut self, env: &Environment) {
        for guard in self.memory.minds.ids() {
            let (now, mind) = (self.memory.now, &mut self.memory.minds[guard]);
            if mind.is_in_a_standing_fight() {
                mind.lag += now - mind.since;
                let state = self.routines.calm_state(env.world(), guard, mind.routine_time(now));
                self.memory.set_state(guard, state);
            }
        }
    }

    pub fn take_down(&mut self, env: &Environment, guard: SensorId) -> Result<(), AgentError> {
        if self.memory.minds[guard].state == GuardState::Down {
            return Ok(());
        }
        self.memory.hunts.iter_mut().for_each(|it| it.leave(guard));
        self.step_off(guard)?;
        self.memory.set_state(guard, GuardState::Down);
        let mind = &mut self.memory.minds[guard];
        (mind.away, mind.is_sensing, mind.reading) = (None, [false; 2], Default::default());
        let lies_at = Some(mind.at).filter(|_| {
            env.world().rules().leaves_bodies() && !env.world().sensor(guard).traits.is_invulnerable
        });
        self.move_body(env, guard, lies_at);
        Ok(())
    }

    pub fn move_body(&mut self, env: &Environment, guard: SensorId, to: Option<Vec2>) {
        self.memory.bodies.retain(|it| it.guard != guard);
        self.memory.minds[guard].at = to.unwrap_or(self.memory.minds[guard].at);
        let (Some(at), world, bodies) = (to, env.world(), &mut self.memory.bodies) else { return };
        let hidden_in = world
            .terrain()
            .spot_with_room(at, |spot| bodies.iter().filter(|it| it.hidden_in == Some(spot)).count());
        bodies.push(Body { guard, at, is_found: false, hidden_in });
    }
}

impl Memory {
    pub fn tell(&mut self, guard: SensorId, kind: EventKind) {
        self.events.push(Event { time: self.now, guard: GuardId(guard), kind });
    }

    fn set_state(&mut self, guard: SensorId, state: GuardState) {
        if std::mem::replace(&mut self.minds[guard].state, state) != state {
            self.minds[guard].since = self.now;
            self.tell(guard, EventKind::Became(state));
        }
    }

    /// Whether every index is in range, and each hunter can be steered, as they are unless a save was forged.
    pub fn is_sound(&self, env: &Environment) -> bool {
        let world = env.world();
        let is_away = |guard: SensorId| self.minds.get(guard).is_some_and(|mind| mind.away.is_some());
        self.minds.len() == world.sensors().len()
            && world.sensors().entries().all(|(id, sensor)| sensor.is_a_guard() || !is_away(id))
            && self.hunts.iter().flat_map(|it| &it.members).all(|it| is_away(it.guard))
            && self
                .reactions
                .iter()
                .all(|it| world.sensors().get(it.guard).is_some() && it.cause.is_in(world))
            && self.lures.iter().all(|it| it.cause.is_in(world))
    }
}
