//! A player whom the engine's physics move, and whose hands keep to the level's rules.

use ghostrun::{AgentError, GuardId, GuardState, Simulation};
use ghostrun_agents::Hands;
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::model::{Device, World};
use ghostrun_world::state::{Busy, Refusal, ResolvedAction};
use ghostrun_world::terrain::Target;

/// Of the level's diagonal. A plan ends on the very rim of an exit, and Godot's places are in single precision.
const ROUNDING: f64 = 1e-5;

/// A plan puts a body down once, and only where it is safe. A player may do so anywhere, and think better of it.
#[derive(Clone, Copy)]
pub enum Move {
    /// With the place from which he does it.
    Do(ResolvedAction, Vec2),
    Lift(SensorId),
}

#[derive(Default)]
pub struct Player {
    pub hands: Hands,
    pub at: Vec2,
    /// How much farther than the level says he reaches objects and exits, since nobody can steer onto a point.
    pub slack: f64,
    /// The bodies that lie in the open.
    strewn: Vec<SensorId>,
}

impl Player {
    pub fn carrying(&self) -> Option<SensorId> {
        self.hands.world_state.player.carrying
    }

    /// The take-down or the passage that holds him up.
    pub fn held(&self, world: &World, time: f64) -> Option<Busy> {
        self.hands
            .world_state
            .player
            .busy
            .filter(|_| self.hands.world_state.player.is_free(world, time).is_err())
    }

    /// Where he leans to so as to be within `reach` of `place`, if he can.
    fn leaning_to(&self, world: &World, place: Vec2, reach: f64) -> Option<Vec2> {
        let short_by = Some((self.at.distance(place) - reach).max(0.0))
            .filter(|&it| it <= self.slack + ROUNDING * world.bounds().size().length())?;
        let nearer = Segment::new(self.at, place).along(short_by);
        (!self.hands.world_state.is_line_blocked(world, world.terrain().solid(), self.at, nearer))
            .then_some(nearer)
    }

    pub fn is_at_an_exit(&self, world: &World) -> bool {
        let mut places = world.exits().iter().filter_map(|it| self.leaning_to(world, it.at, it.radius));
        places.any(|at| self.hands.world_state.is_at_goal(world, at))
    }

    pub fn move_at_hand(&self, world: &World, simulation: &Simulation) -> Option<Move> {
        let lean = |(index, device): (DeviceId, &Device)| {
            let place = self.hands.world_state.place_of(world, device, self.at).ok()?;
            let at = self.leaning_to(world, place, device.radius)?;
            self.hands
                .permits(simulation, ResolvedAction::Use(index), at)
                .ok()
                .map(|()| Move::Do(ResolvedAction::Use(index), at))
        };
        let may_drop = matches!(
            self.hands.permits(simulation, ResolvedAction::Drop, self.at),
            Ok(()) | Err(Refusal::NoHidingSpot)
        );
        let action = self.hands.deeds_at(simulation, self.at).find(|it| *it != ResolvedAction::Drop);
        action
            .map(|it| Move::Do(it, self.at))
            .or_else(|| world.devices().entries().find_map(lean))
            .or(may_drop.then_some(Move::Do(ResolvedAction::Drop, self.at)))
            .or_else(|| self.body_at_hand(world, simulation).map(Move::Lift))
    }

    fn body_at_hand(&self, world: &World, simulation: &Simulation) -> Option<SensorId> {
        let is_near = |&guard: &SensorId| {
            simulation.guard(GuardId(guard)).is_ok_and(|body| {
                let body = Target::guard(body.at.into(), world.sensor(guard).traits.reach + self.slack);
                self.hands.world_state.reach(world, self.at, body).is_ok()
            })
        };
        let is_free = self.carrying().is_none() && self.held(world, simulation.time()).is_none();
        self.strewn.iter().copied().find(is_near).filter(|_| is_free)
    }

    pub fn make(
        &mut self,
        world: &World,
        simulation: &mut Simulation,
        chosen: Move,
    ) -> Result<(), AgentError> {
        match chosen {
            Move::Do(action, at) => {
                self.strewn
                    .extend(self.carrying().filter(|_| {
                        action == ResolvedAction::Drop && !world.terrain().is_in_hiding_spot(at)
                    }));
                self.hands.perform(simulation, action, at)
            }
            Move::Lift(guard) => {
                self.strewn.retain(|&it| it != guard);
                self.hands.world_state.player.carrying = Some(guard);
                simulation.move_body(GuardId(guard), None)
            }
        }
    }

    /// He and his body are gone from the level.
    pub fn remove(
        &mut self,
        world: &World,
        simulation: &mut Simulation,
        guard: GuardId,
    ) -> Result<(), AgentError> {
        self.fell(world, simulation, guard)?;
        self.strewn.retain(|&it| it != guard.0);
        self.hands.world_state.player.carrying.take_if(|it| *it == guard.0);
        simulation.move_body(guard, None)
    }

    /// By whatever means the game has.
    pub fn fell(
        &mut self,
        world: &World,
        simulation: &mut Simulation,
        guard: GuardId,
    ) -> Result<(), AgentError> {
        let victim = simulation.guard(guard)?;
        if victim.state != GuardState::Down {
            simulation.take_down(guard)?;
            self.hands.world_state.fell_at(guard.0, victim.at.into());
            let is_strewn = world.rules().leaves_bodies()
                && !world.sensor(guard.0).traits.is_invulnerable
                && !world.terrain().is_in_hiding_spot(victim.at.into());
            self.strewn.extend(is_strewn.then_some(guard.0));
        }
        Ok(())
    }
}
