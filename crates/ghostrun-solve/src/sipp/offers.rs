//! Which deeds are worth trying at a state, and at what cost.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Rect, Span, Vec2};
use ghostrun_world::ids::{DeviceId, NoisemakerId, SensorId};
use ghostrun_world::model::{Effect, Fact};
use ghostrun_world::state::{BodyDiscovery, Consumable, ResolvedAction, WorldState};
use rustc_hash::FxHashMap;

use super::stages::StageId;
use super::{Attempt, State, StateId, Takedowns};
use crate::heuristic::throws_from;

/// A body that will be found is left only once in a square this many spacings wide, unless it then lies longer.
const DROP_SQUARE: f64 = 3.0;
/// A noise is made only once at about one time in a square this many spacings wide.
const NOISE_SQUARE: f64 = 4.0;
/// Tolls, as shares of that of a take-down: for leaving a body that will be found, for a lure that is not called
/// for, and for using anything else that is not.
const RISK: f64 = 0.5;
const STRAY_LURE: f64 = 0.5;
const STRAY_USE: f64 = 0.2;

/// For a stage, a square of ground and the first witness, the latest discovery of any body left there.
pub type Drops = FxHashMap<(StageId, [i64; 2], SensorId), f64>;

/// What the player lures guards with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LureSource {
    Device(DeviceId),
    Noisemaker(NoisemakerId),
}

impl Attempt<'_, '_> {
    /// Queues what can be done at a state, and returns whether walking on from it is worth trying.
    pub(super) fn queue_actions(&mut self, from: StateId, left: f64) -> bool {
        let (world, state) = (self.world, self.states[from as usize]);
        if !world.is_basic() {
            self.queue_uses(from, left);
            self.queue_throws(from, left);
        }
        let stage = &self.stages[state.stage];
        if stage.world_state.player.carrying.is_some() {
            let is_rid_of_it = self.queue_drop(from, left);
            // A door or a lure may yet bring someone to where it lies.
            return !is_rid_of_it
                || !world.is_basic()
                || world.player().top_speed(true) > world.player().top_speed(false);
        }
        if world.sensors().longest_reach() > 0.0 && stage.world_state.takedowns < self.settings.most_takedowns
        {
            self.queue_takedowns(from, left);
        }
        true
    }

    fn queue_takedowns(&mut self, from: StateId, left: f64) {
        let (world, state) = (self.world, self.states[from as usize]);
        let at = self.at(state.node);
        let around = Rect::around(at, world.sensors().longest_reach() + world.epsilon());
        for guard in world.sensors().vulnerable_in(around) {
            let beat = self.stages[state.stage].world_state.sensor(world, guard).patrol_bounds;
            if !beat.overlaps(&around) || !self.may_take_down(state.stage, guard) {
                continue;
            }
            let shots = world.player().weapons.ids().map(|weapon| ResolvedAction::Shoot { guard, weapon });
            for action in [ResolvedAction::Takedown(guard)].into_iter().chain(shots) {
                if let Some(time) = self.first_chance(state, action, guard) {
                    self.queue_act(from, action, time, left, self.stages.toll(self.settings, guard));
                }
            }
        }
    }

    fn may_take_down(&self, stage: StageId, guard: SensorId) -> bool {
        let world_state = &self.stages[stage].world_state;
        let is_allowed = match &self.settings.takedowns {
            Takedowns::Anyone => true,
            Takedowns::AgendaOnly => self.stages.is_on_agenda(Fact::Down(guard)),
            Takedowns::InOrder(order) => order.get(world_state.takedowns) == Some(&guard),
        };
        is_allowed && self.world.sensor(guard).is_vulnerable() && world_state.is_up(guard)
    }

    /// The first time during a stay at which `action` can be done to `guard`.
    pub(super) fn first_chance(
        &mut self,
        state: State,
        action: ResolvedAction,
        guard: SensorId,
    ) -> Option<f64> {
        let (world, at, world_state) =
            (self.world, self.at(state.node), &self.stages[state.stage].world_state);
        let reach = match action {
            ResolvedAction::Shoot { weapon, .. } => world.player().weapons[weapon].range,
            _ => world.sensor(guard).traits.reach,
        };
        let timeline = &world_state.sensor(world, guard).timeline;
        let stay = Span::new(state.stay.from, timeline.a_lap_after(state.stay.from).min(state.stay.to));
        let chance = timeline.visit_legs(stay, |leg| {
            if self.effort.visibility.spend().is_err() {
                return ControlFlow::Break(None);
            }
            let in_reach = leg.path.within_disc(at, reach + world.epsilon() / 4.0);
            let Some(times) = in_reach.and_then(|fractions| leg.time.part(fractions).overlap(stay)) else {
                return ControlFlow::Continue(());
            };
            let is_possible = |&time: &f64| {
                (time < state.stay.to || time == state.stay.from)
                    && world_state.permits(world, action, at, time).is_ok()
            };
            let mut moments = [0.0, 0.25, 0.5, 0.75, 0.99].into_iter().map(|fraction| times.at(fraction));
            moments.find(is_possible).map_or(ControlFlow::Continue(()), |time| ControlFlow::Break(Some(time)))
        });
        chance.ok()??
    }

    fn queue_uses(&mut self, from: StateId, left: f64) {
        let (world, state) = (self.world, self.states[from as usize]);
        let (at, time) = (self.at(state.node), state.stay.from);
        self.effort.spend(world.devices().len() / 2);
        for (index, device) in world.devices().entries() {
            let world_state = &self.stages[state.stage].world_state;
            if world_state.permits(world, ResolvedAction::Use(index), at, time).is_err() {
                continue;
            }
            let share = match device.effect {
                Effect::Convey { .. }
                    if ResolvedAction::of(world, &ResolvedAction::Use(index).to_action(world), at)
                        != Ok(ResolvedAction::Use(index)) =>
                {
                    continue;
                }
                Effect::Heal(_) if world_state.player.history().wounds == 0.0 => continue,
                Effect::Lure { .. }
                    if !self.settings.uses_lures
                        || !self.is_a_new_lure(state, LureSource::Device(index), Vec2::ZERO) =>
                {
                    continue;
                }
                Effect::Lure { .. } if !self.stages[state.stage].is_heading_for(device.fact()) => STRAY_LURE,
                Effect::None if !self.stages.is_on_agenda(device.fact()) => STRAY_USE,
                _ => 0.0,
            };
            self.queue_act(from, ResolvedAction::Use(index), time, left, share * self.settings.toll);
        }
    }

    fn queue_throws(&mut self, from: StateId, left: f64) {
        let (world, state) = (self.world, self.states[from as usize]);
        let (at, time) = (self.at(state.node), state.stay.from);
        for (index, noisemaker) in world.player().noisemakers.entries().filter(|_| self.settings.uses_lures) {
            let (stage, noise) = (&self.stages[state.stage], &noisemaker.noise);
            if !stage.world_state.player.has_left(world, Consumable::Noisemaker(index)) {
                continue;
            }
            let ear = |guard: SensorId| {
                let (ear, _) =
                    stage.world_state.sensor(world, guard).timeline.pose(time + noise.delay).ok()?;
                (ear.distance(at) <= noisemaker.range + noise.earshot)
                    .then(|| (ear, stage.is_heading_for(Fact::Lured(guard))))
            };
            let hearers = world
                .sensors()
                .ids()
                .filter(|&guard| world.sensor(guard).traits.hears && stage.world_state.is_up(guard));
            let ears: Vec<_> = hearers.filter_map(ear).collect();
            self.effort.spend(world.sensors().len() + if ears.is_empty() { 0 } else { 20 });
            for to in throws_from(world, at, noisemaker.range).take_while(|_| !ears.is_empty()) {
                // The farther he has to walk, the longer he is away.
                let share = |&(ear, is_called_for): &(Vec2, bool)| {
                    STRAY_LURE * (1.0 - ear.distance(to) / noise.earshot.max(world.epsilon()))
                        + if is_called_for { 0.0 } else { STRAY_LURE }
                };
                let share = ears
                    .iter()
                    .filter(|it| world.terrain().is_in_earshot(it.0, to, noise.earshot))
                    .map(share)
                    .reduce(f64::min);
                let action = ResolvedAction::Throw { noisemaker: index, to };
                if let Some(share) = share
                    && self.stages[state.stage].world_state.permits(world, action, at, time).is_ok()
                    && self.is_a_new_lure(state, LureSource::Noisemaker(index), to)
                {
                    self.queue_act(from, action, time, left, share * self.settings.toll);
                }
            }
        }
    }

    /// Whether `lure`, at about this `place`, has not been offered at about this time.
    fn is_a_new_lure(&mut self, state: State, lure: LureSource, place: Vec2) -> bool {
        let square = (place / (NOISE_SQUARE * self.terrain.roadmap.grain.spacing)).floor();
        let era = state.stay.from / self.interval();
        self.lures.insert((state.stage, lure, [square.x, square.y, era].map(|it| it as i64)))
    }

    /// Returns whether the body can be left here with no more to fear from it.
    fn queue_drop(&mut self, from: StateId, left: f64) -> bool {
        let state = self.states[from as usize];
        let at = self.at(state.node);
        let Some(after) = self.stages[state.stage]
            .world_state
            .may_drop_at(self.world, at)
            .then(|| self.after_drop(state))
            .flatten()
        else {
            return false;
        };
        let body = self.stages[state.stage].world_state.player.carrying;
        let Some(found) = after.discoveries.iter().find(|found| Some(found.body) == body) else {
            self.queue_act(from, ResolvedAction::Drop, state.stay.from, left, 0.0);
            return true;
        };
        let square =
            ((at - self.world.bounds().min) / (DROP_SQUARE * self.terrain.roadmap.grain.spacing)).to_array();
        let worth_trying = self.negligible_time() + self.terrain.roadmap.time_to_walk(1.0);
        let latest =
            self.drops.entry((state.stage, square.map(|it| it as i64), found.witness)).or_insert(f64::MIN);
        if self.world.is_at_goal(at) {
            self.queue_act(from, ResolvedAction::Drop, state.stay.from, left, 0.0);
        } else if found.time > *latest + worth_trying {
            *latest = found.time;
            self.queue_act(from, ResolvedAction::Drop, state.stay.from, left, self.settings.toll * RISK);
        }
        false
    }

    /// The situation after dropping the body on arrival, unless it is sure to be found.
    fn after_drop(&mut self, state: State) -> Option<WorldState> {
        let mut world_state = self.stages[state.stage].world_state.clone();
        let (at, time) = (self.at(state.node), state.stay.from);
        self.effort.spend(3);
        world_state.apply(&mut self.effort.visibility, ResolvedAction::Drop, at, time).ok()?;
        world_state
            .discoveries
            .iter()
            .all(|found| self.might_forestall(found, at, time))
            .then_some(world_state)
    }

    /// Whether a player who is at `at` at `time` could reach the goal or the witness before a discovery.
    fn might_forestall(&self, found: &BodyDiscovery, at: Vec2, time: f64) -> bool {
        let world = self.world;
        let to_witness = match world.sensor(found.witness).is_vulnerable() {
            _ if !world.is_basic() => 0.0,
            true => world.sensor(found.witness).patrol_bounds.distance(at) - world.sensors().longest_reach(),
            false => f64::INFINITY,
        };
        let way = to_witness.min(world.min_distance_to_exit(at)).max(0.0);
        time + way / world.fastest_speed() < found.time - self.terrain.safety.margin
    }
}
