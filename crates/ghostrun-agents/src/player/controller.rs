//! A player whom a game's physics move, and whose actions keep to the level's rules.

use ghostrun_world::Point;
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::{Effect, World};
use ghostrun_world::state::{Refusal, ResolvedAction};
use ghostrun_world::terrain::Target;

use super::progress::{PlayerStatus, Progress, apply_to_simulation};
use crate::{AgentError, Event, GuardId, GuardState, Simulation};

/// Extra reach, as a fraction of the level's diagonal. A plan ends on the very rim of an exit, and an engine's
/// positions are often in single precision.
const ROUNDING_SLACK: f64 = 1e-5;

/// What the player does when he presses the game's "use" button.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Interaction {
    /// The player takes this guard down, and picks up the body if the level leaves bodies.
    Takedown(GuardId),
    /// The player picks up this guard's body.
    Lift(GuardId),
    /// The player puts this guard's body down in the open.
    Drop(GuardId),
    /// The player puts a body into a hiding spot.
    #[non_exhaustive]
    Hide {
        /// The guard whose body it is.
        guard: GuardId,
        /// The index in the level's `hiding_spots`.
        spot: usize,
    },
    /// The player uses a door, an item, a switch, a health pack, a distraction or a passage.
    #[non_exhaustive]
    Use {
        /// The object's `id` in the level.
        object: String,
        /// What the player does with the object, such as "open".
        verb: &'static str,
        /// The health that the object gives back. It is 0 for all but a health pack.
        health: f64,
        /// Where the player comes out, if the object is a passage.
        emerges_at: Option<Point>,
    },
}

/// An [`Interaction`] in the form that the rules take.
#[derive(Clone, Copy)]
enum Choice {
    /// An action of a plan, and the position from which the player does it.
    Act(ResolvedAction, Vec2),
    /// Picking a body up again, which a plan never does.
    Lift(SensorId),
}

/// Applies the level's rules to a player whom the game moves: what he can reach, take down, carry and use.
///
/// The rules are those of a plan, with two allowances for a person at the controls. The player reaches objects and
/// exits from a little farther away. He may also put a body down anywhere and pick it up again.
///
/// # Panics
///
/// The methods may panic if they are given a simulation of another level than the one that the controller was made for.
pub struct PlayerController {
    progress: Progress,
    at: Vec2,
    reach_slack: f64,
    /// The guards whose bodies lie in the open.
    bodies_in_the_open: Vec<SensorId>,
}

impl PlayerController {
    /// A player at the level's start. He reaches objects, bodies and exits from `reach_slack` farther than the level
    /// says, since nobody can steer onto a point. A negative slack counts as 0.
    pub fn new(simulation: &Simulation, reach_slack: f64) -> Self {
        Self {
            progress: Progress::new(),
            at: simulation.world().start(),
            reach_slack: reach_slack.max(0.0),
            bodies_in_the_open: Vec::new(),
        }
    }

    /// Use this in place of [`Simulation::set_player`]. It is ignored while the player is in a passage.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if a coordinate is not finite or is too large.
    pub fn move_to(
        &mut self,
        simulation: &mut Simulation,
        at: Point,
        is_crouched: bool,
    ) -> Result<(), AgentError> {
        if self.progress.action_in_progress(simulation).is_some_and(|busy| busy.emerges_at.is_some()) {
            simulation.remove_player();
        } else {
            simulation.set_player(at, is_crouched)?;
            self.at = at.into();
        }
        Ok(())
    }

    /// Use this in place of [`Simulation::step`], so that the controller learns of the doors that guards open.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if `time` is negative, not finite or too large.
    pub fn step(
        &mut self,
        simulation: &mut Simulation,
        time: f64,
        work: u64,
    ) -> Result<Vec<Event>, AgentError> {
        let events = simulation.step(time, work)?.to_vec();
        self.progress.record_open_doors(simulation);
        Ok(events)
    }

    /// The player as he is now.
    pub fn status(&self, simulation: &Simulation) -> PlayerStatus {
        self.progress.status(simulation, self.at)
    }

    /// Whether the player reaches an exit. His [`status`](Self::status) says whether he has anything left to do.
    pub fn is_at_exit(&self, simulation: &Simulation) -> bool {
        let world = simulation.world();
        let mut positions =
            world.exits().iter().filter_map(|exit| self.lean_towards(world, exit.at, exit.radius));
        positions.any(|at| self.progress.state.is_at_goal(world, at))
    }

    /// What [`interact`](Self::interact) would do now, for a prompt on the screen.
    pub fn interaction(&self, simulation: &Simulation) -> Option<Interaction> {
        self.describe(simulation.world(), self.choose(simulation)?)
    }

    /// Does the first of these that the rules allow, and returns it: take a guard down, use an object, put the carried
    /// body down, or pick a body up. It returns `None` if nothing is within reach.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoRoom`] if a door moves and leaves a guard no room to stand.
    pub fn interact(&mut self, simulation: &mut Simulation) -> Result<Option<Interaction>, AgentError> {
        let Some(choice) = self.choose(simulation) else { return Ok(None) };
        let interaction = self.describe(simulation.world(), choice);
        match choice {
            Choice::Act(action, at) => {
                if action == ResolvedAction::Drop && !simulation.world().terrain().is_in_hiding_spot(at) {
                    self.bodies_in_the_open.extend(self.progress.carrying());
                }
                apply_to_simulation(simulation, action, at, &mut self.progress.carrying())?;
                self.progress.record(simulation.world(), action, at, simulation.time());
            }
            Choice::Lift(guard) => {
                self.bodies_in_the_open.retain(|&body| body != guard);
                self.progress.state.player.carrying = Some(guard);
                simulation.move_body(GuardId(guard), None)?;
            }
        }
        if let Some(Interaction::Use { emerges_at: Some(far_end), .. }) = interaction {
            self.at = far_end.into();
            simulation.remove_player();
        }
        Ok(interaction)
    }

    /// Takes a guard down by the game's own means, such as a weapon, with no check of the rules. His body and what he
    /// carried lie where he fell.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the level has no such guard.
    pub fn take_down(&mut self, simulation: &mut Simulation, guard: GuardId) -> Result<(), AgentError> {
        let victim = simulation.guard(guard)?;
        if victim.state == GuardState::Down {
            return Ok(());
        }
        simulation.take_down(guard)?;
        self.progress.state.record_fall(guard.0, victim.at.into());
        let world = simulation.world();
        if world.rules().leaves_bodies()
            && !world.sensor(guard.0).traits.is_invulnerable
            && !world.terrain().is_in_hiding_spot(victim.at.into())
        {
            self.bodies_in_the_open.push(guard.0);
        }
        Ok(())
    }

    /// Takes a guard and his body out of the level.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the level has no such guard.
    pub fn remove_guard(&mut self, simulation: &mut Simulation, guard: GuardId) -> Result<(), AgentError> {
        self.take_down(simulation, guard)?;
        self.bodies_in_the_open.retain(|&body| body != guard.0);
        self.progress.state.player.carrying.take_if(|body| *body == guard.0);
        simulation.move_body(guard, None)
    }

    /// The position, within the slack of the player's own, from which `target` is within `reach`. It is `None` if the
    /// target is too far off, or if the player would lean through a wall.
    fn lean_towards(&self, world: &World, target: Vec2, reach: f64) -> Option<Vec2> {
        let shortfall = (self.at.distance(target) - reach).max(0.0);
        if shortfall > self.reach_slack + ROUNDING_SLACK * world.bounds().size().length() {
            return None;
        }
        let nearer = Segment::new(self.at, target).along(shortfall);
        let is_blocked = self.progress.state.is_line_blocked(world, world.terrain().solid(), self.at, nearer);
        (!is_blocked).then_some(nearer)
    }

    fn choose(&self, simulation: &Simulation) -> Option<Choice> {
        let in_reach =
            self.progress.actions_at(simulation, self.at).find(|&action| action != ResolvedAction::Drop);
        if let Some(action) = in_reach {
            return Some(Choice::Act(action, self.at));
        }
        if let Some(choice) = self.device_in_leaning_reach(simulation) {
            return Some(choice);
        }
        // A plan may drop a body only where the level's rule allows. A person may drop it anywhere and risk it.
        match self.progress.permits(simulation, ResolvedAction::Drop, self.at) {
            Ok(()) | Err(Refusal::NoHidingSpot) => Some(Choice::Act(ResolvedAction::Drop, self.at)),
            Err(_) => self.body_in_reach(simulation).map(Choice::Lift),
        }
    }

    fn device_in_leaning_reach(&self, simulation: &Simulation) -> Option<Choice> {
        let world = simulation.world();
        world.devices().iter().find_map(|device| {
            let target = self.progress.state.place_of(world, device, self.at).ok()?;
            let at = self.lean_towards(world, target, device.radius)?;
            let action = ResolvedAction::Use(device.id);
            self.progress.permits(simulation, action, at).is_ok().then_some(Choice::Act(action, at))
        })
    }

    /// A body that the player is free to pick up.
    fn body_in_reach(&self, simulation: &Simulation) -> Option<SensorId> {
        if self.progress.carrying().is_some() || self.progress.action_in_progress(simulation).is_some() {
            return None;
        }
        let world = simulation.world();
        self.bodies_in_the_open.iter().copied().find(|&guard| {
            simulation.guard(GuardId(guard)).is_ok_and(|body| {
                let target =
                    Target::guard(body.at.into(), world.sensor(guard).traits.reach + self.reach_slack);
                self.progress.state.reach(world, self.at, target).is_ok()
            })
        })
    }

    fn describe(&self, world: &World, choice: Choice) -> Option<Interaction> {
        Some(match choice {
            Choice::Lift(guard) => Interaction::Lift(GuardId(guard)),
            Choice::Act(ResolvedAction::Takedown(guard), _) => Interaction::Takedown(GuardId(guard)),
            Choice::Act(ResolvedAction::Drop, at) => {
                let guard = GuardId(self.progress.carrying()?);
                match self.progress.state.spot_with_room(world, at) {
                    Some(spot) => Interaction::Hide { guard, spot: spot.index() },
                    None => Interaction::Drop(guard),
                }
            }
            Choice::Act(ResolvedAction::Use(device), _) => {
                let device = world.device(device);
                Interaction::Use {
                    object: device.name.clone(),
                    verb: device.verb,
                    health: if let Effect::Heal(health) = device.effect { health } else { 0.0 },
                    emerges_at: if let Effect::Passage { to, .. } = device.effect {
                        Some(to.into())
                    } else {
                        None
                    },
                }
            }
            // Shots and throws need an aim, so they are never chosen.
            Choice::Act(ResolvedAction::Shoot { .. } | ResolvedAction::Throw { .. }, _) => return None,
        })
    }
}
