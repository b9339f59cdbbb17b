//! Layers: what may have happened before the player is somewhere, and how his actions change that.
//!
//! A layer stands for many world states. It lists the facts that *may* hold, and lower bounds on what the player has
//! used up. More facts and smaller bounds can only help him.

use ghostrun_world::Bodies;
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::model::{Device, Effect, Fact, Facts, Site, World};

use super::model::Model;

/// Something that the player must do before he can finish.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Duty {
    /// He must drop the body of this guard.
    Carrying(SensorId),
    /// He must get a clear line to this guard, whom he is fighting.
    Fighting(SensorId),
}

/// A span of a guard's routine in which he sees a body. It is one of `tuning::PROOF_ALARM_SLOTS` equal parts of his
/// cycle, or all the time if he has none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Alarm {
    /// An index into `Model::routines`.
    pub routine: usize,
    pub slot: usize,
}

/// Something that the player can do.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Act {
    /// He reaches the exit with this index.
    Finish(usize),
    /// He uses a device, or sets it off.
    Use(DeviceId),
    /// He takes a guard down by hand.
    Strike(SensorId),
    Shoot(SensorId),
    /// He lets a guard notice him. He might do that anywhere.
    Fight(SensorId),
    /// He throws a noise that a guard hears.
    Throw(SensorId),
    /// He does his duty.
    Discharge,
}

/// What may have happened so far.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Layer {
    /// The facts that may hold.
    pub may: Facts,
    /// The take-downs so far, if the level limits them.
    pub takedowns: usize,
    /// The bits of the health that fights have cost.
    pub wounds: u64,
    pub duty: Option<Duty>,
    pub alarm: Option<Alarm>,
    /// An index into `Model::clocks`.
    pub clock: usize,
}

impl Layer {
    /// The layer at the start, in which the facts `may` hold.
    pub fn first(may: Facts) -> Self {
        Self { may, ..Self::default() }
    }

    pub fn wounds(&self) -> f64 {
        f64::from_bits(self.wounds)
    }

    /// Whether `guard` is certainly up and on a routine that is known.
    pub fn is_on_watch(&self, guard: SensorId) -> bool {
        !self.may.contains(Fact::Down(guard)) && !self.may.contains(Fact::Lured(guard))
    }

    /// The player's top speed.
    pub fn speed(&self, world: &World) -> f64 {
        if matches!(self.duty, Some(Duty::Carrying(_))) {
            world.player().top_speed(true)
        } else {
            world.fastest_speed()
        }
    }

    /// The acts that the player might do somewhere, leaving out those that change nothing.
    pub fn acts(&self, model: &Model<'_>) -> Vec<Act> {
        let world = model.world;
        let is_carrying = matches!(self.duty, Some(Duty::Carrying(_)));
        let mut acts: Vec<_> = match self.duty {
            Some(_) => vec![Act::Discharge],
            None => (0..world.exits().len()).map(Act::Finish).collect(),
        };
        for device in world.devices().iter() {
            let is_possible = match (&device.effect, device.site) {
                (Effect::Passage { takes_bodies, .. }, _) => *takes_bodies || !is_carrying,
                (_, Site::Guard(guard))
                    if !self.may.contains(Fact::Down(guard)) || !can_fall(world, guard) =>
                {
                    false
                }
                // His own radius keeps him too far from the door.
                (_, Site::Door) if device.radius + 4.0 * world.epsilon() < world.terrain().clearance() => {
                    false
                }
                _ => {
                    model.clocks[self.clock].since != Some(device.id)
                        && device.key.is_none_or(|key| self.may.used().contains(key))
                        && self.effects(model, device).iter().any(|&fact| !self.may.contains(fact))
                }
            };
            acts.extend(is_possible.then_some(Act::Use(device.id)));
        }
        let may_take_down = !is_carrying && self.takedowns < model.max_takedowns();
        for guard in model.guards.iter().filter(|&guard| !self.may.contains(Fact::Down(guard))) {
            let traits = world.sensor(guard).traits;
            acts.extend((may_take_down && traits.reach > 0.0).then_some(Act::Strike(guard)));
            acts.extend((may_take_down && traits.shot_range > 0.0).then_some(Act::Shoot(guard)));
            acts.extend(self.survives_fight(world, guard).then_some(Act::Fight(guard)));
            acts.extend(
                (world.may_lure_by_a_throw(guard) && self.is_on_watch(guard)).then_some(Act::Throw(guard)),
            );
        }
        acts
    }

    /// Whether the player might survive a fight with `guard`, with the help of every health pack that he may have used.
    fn survives_fight(&self, world: &World, guard: SensorId) -> bool {
        let packs = world.devices().iter().filter(|device| self.may.contains(device.fact()));
        let healed: f64 =
            packs.map(|pack| if let Effect::Heal(health) = pack.effect { health } else { 0.0 }).sum();
        world.sensor(guard).traits.can_be_beaten(world.rules().max_detection)
            && world.rules().combat.as_ref().is_some_and(|combat| {
                (self.wounds() + cost_of_fight(world, guard)) * (1.0 - 1e-12) < combat.health + healed
            })
    }

    /// The facts that using `device` may bring about, as far as they matter.
    fn effects(&self, model: &Model<'_>, device: &Device) -> Vec<Fact> {
        let world = model.world;
        let Effect::Lure { scripts, noise, .. } = &device.effect else {
            let matters = matches!(device.effect, Effect::Heal(_)) || is_needed(world, device);
            return device.grants.iter().copied().chain(matters.then_some(device.fact())).collect();
        };
        let responds = |&guard: &SensorId| {
            let path = model.routines[model.routine_of(guard, &model.clocks[self.clock])].path;
            let hears = noise.as_ref().is_some_and(|(source, noise)| {
                world.sensor(guard).traits.hears
                    && path.distance(*source) <= noise.earshot + 3.0 * world.epsilon()
            });
            hears || scripts.iter().any(|(scripted, _)| *scripted == guard)
        };
        model
            .guards
            .iter()
            .filter(|&guard| self.is_on_watch(guard))
            .filter(responds)
            .map(Fact::Lured)
            .collect()
    }

    /// The facts that `act` brings about.
    pub fn facts_of(&self, model: &Model<'_>, act: Act) -> Vec<Fact> {
        let mut facts = match act {
            Act::Use(device) => self.effects(model, model.world.device(device)),
            Act::Strike(guard) | Act::Shoot(guard) | Act::Fight(guard) => vec![Fact::Down(guard)],
            Act::Throw(guard) => vec![Fact::Lured(guard)],
            Act::Finish(_) | Act::Discharge => Vec::new(),
        };
        facts.retain(|&fact| !self.may.contains(fact));
        facts
    }

    /// The layer after `act`.
    pub fn after(&self, model: &Model<'_>, act: Act) -> Self {
        let world = model.world;
        let mut next = self.clone();
        let counted = usize::from(model.max_takedowns() < model.guards.count());
        match act {
            Act::Use(device) if self.clock == 0 => {
                next.clock = model.clocks.iter().position(|clock| clock.since == Some(device)).unwrap_or(0);
            }
            Act::Strike(guard) => {
                next.takedowns += counted;
                next.duty = (world.rules().bodies != Bodies::Vanish).then_some(Duty::Carrying(guard));
            }
            Act::Shoot(_) => next.takedowns += counted,
            Act::Fight(guard) => {
                next.wounds = (self.wounds() + cost_of_fight(world, guard)).to_bits();
                // A guard who has been lured might be anywhere, so the player might have a line to him anywhere.
                next.duty = self.duty.or(self
                    .is_on_watch(guard)
                    .then_some(Duty::Fighting(guard))
                    .filter(|_| !world.may_be_lured(guard)));
            }
            Act::Discharge => next.duty = None,
            _ => {}
        }
        let clock = &model.clocks[next.clock];
        let is_timed = |fact: Fact| {
            next.clock != self.clock && fact.lured().is_some_and(|it| clock.hand(it, 0).is_some())
        };
        let facts: Vec<_> = self.facts_of(model, act).into_iter().filter(|&fact| !is_timed(fact)).collect();
        facts.into_iter().for_each(|fact| next.may.insert(fact));
        let is_witness_left =
            |alarm: &Alarm| next.clock == self.clock && next.is_on_watch(model.routines[alarm.routine].guard);
        next.alarm = self.alarm.filter(is_witness_left);
        next
    }
}

/// The health that the player loses in a fight with `guard`, at the least.
pub fn cost_of_fight(world: &World, guard: SensorId) -> f64 {
    world.sensor(guard).traits.combat.map_or(0.0, |stats| f64::from(stats.blows - 1) * stats.attack)
}

/// Whether a take-down or a fight can bring `guard` down.
pub fn can_fall(world: &World, guard: SensorId) -> bool {
    world.sensor(guard).is_vulnerable()
        || world.sensor(guard).traits.can_be_beaten(world.rules().max_detection)
}

/// Whether `device` is a door, a key or a required item.
pub fn is_needed(world: &World, device: &Device) -> bool {
    device.is_required
        || world.devices().doors().any(|door| door.id == device.id || door.key == Some(device.id))
}
