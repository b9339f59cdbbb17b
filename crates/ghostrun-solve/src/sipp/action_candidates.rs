//! Chooses which actions are worth trying in a state, and the penalty of each.
//!
//! A player can drop a body or throw a noisemaker almost anywhere, and each such action makes a new layer. So this
//! module skips actions that are much like one already queued, and penalises those that no subgoal calls for.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Rect, Span, Vec2};
use ghostrun_world::ids::{DeviceId, NoisemakerId, SensorId};
use ghostrun_world::model::{Effect, Fact};
use ghostrun_world::state::{Consumable, ResolvedAction, WorldState};
use rustc_hash::FxHashMap;

use super::layers::LayerId;
use super::{Sipp, State, StateId, Transition};
use crate::heuristic::throw_targets;
use crate::tuning::{self, AllowedTakedowns};

/// The latest time at which a dropped body is found. The key is the layer, the square in which the body lies, and the
/// guard who finds it first.
pub type Drops = FxHashMap<(LayerId, [i64; 2], SensorId), f64>;

/// What the player lures guards with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LureSource {
    Device(DeviceId),
    Noisemaker(NoisemakerId),
}

/// All the throws from one state. They wait in the open list as one, since most states never need any.
#[derive(Clone, Copy)]
pub struct Throws {
    from: StateId,
    /// The heuristic at the state `from`.
    pub heuristic: f64,
}

impl Sipp<'_, '_> {
    /// Queues the actions that are possible in the state `from`. Returns whether walking on from that state is worth
    /// trying too. It is not in a basic level, when the player can hide the body that he carries right here and gains
    /// no speed by carrying it.
    pub(super) fn queue_actions(&mut self, from: StateId, heuristic: f64) -> bool {
        let world = self.world;
        let state = self.states[from as usize];
        if !world.is_basic() {
            self.queue_uses(from, heuristic);
            self.queue_throws(from, heuristic);
        }
        let layer = &self.layers[state.layer];
        if layer.world_state.player.carrying.is_some() {
            let is_hidden_for_good = self.queue_drop(from, heuristic);
            // Carrying on may still pay if a door or a lure can bring a guard here, or if carrying is faster.
            return !is_hidden_for_good
                || !world.is_basic()
                || world.player().top_speed(true) > world.player().top_speed(false);
        }
        if world.sensors().longest_reach() > 0.0 && layer.world_state.takedowns < self.settings.max_takedowns
        {
            self.queue_takedowns(from, heuristic);
        }
        true
    }

    /// Queues the first chance to take down each guard nearby, by hand and with each weapon.
    fn queue_takedowns(&mut self, from: StateId, heuristic: f64) {
        let world = self.world;
        let state = self.states[from as usize];
        let at = self.at(state.node);
        let around = Rect::around(at, world.sensors().longest_reach() + world.epsilon());
        for guard in world.sensors().vulnerable_in(around) {
            let patrol_bounds = self.layers[state.layer].world_state.sensor(world, guard).patrol_bounds;
            if !patrol_bounds.overlaps(&around) || !self.may_take_down(state.layer, guard) {
                continue;
            }
            let shots = world.player().weapons.ids().map(|weapon| ResolvedAction::Shoot { guard, weapon });
            for action in [ResolvedAction::Takedown(guard)].into_iter().chain(shots) {
                if let Some(time) = self.first_opportunity(state, action, guard) {
                    self.queue_action(
                        from,
                        action,
                        time,
                        heuristic,
                        self.layers.penalty(self.settings, guard),
                    );
                }
            }
        }
    }

    /// Whether the settings and the rules allow `guard` to be taken down in `layer`.
    fn may_take_down(&self, layer: LayerId, guard: SensorId) -> bool {
        let world_state = &self.layers[layer].world_state;
        let is_allowed = match &self.settings.takedowns {
            AllowedTakedowns::Anyone => true,
            AllowedTakedowns::InOrder(order) => order.get(world_state.takedowns) == Some(&guard),
        };
        is_allowed && self.world.sensor(guard).is_vulnerable() && world_state.is_up(guard)
    }

    /// The first time in the interval of `state` at which `action` can be done to `guard`. It looks one lap ahead at
    /// most, since the guard then repeats himself.
    pub(super) fn first_opportunity(
        &mut self,
        state: State,
        action: ResolvedAction,
        guard: SensorId,
    ) -> Option<f64> {
        let world = self.world;
        let at = self.at(state.node);
        let world_state = &self.layers[state.layer].world_state;
        let reach = match action {
            ResolvedAction::Shoot { weapon, .. } => world.player().weapons[weapon].range,
            _ => world.sensor(guard).traits.reach,
        };
        let timeline = &world_state.sensor(world, guard).timeline;
        let interval = Span::new(
            state.interval.from,
            timeline.one_lap_after(state.interval.from).min(state.interval.to),
        );
        let opportunity = timeline.visit_legs(interval, |leg| {
            if self.effort.visibility.spend().is_err() {
                return ControlFlow::Break(None);
            }
            let in_reach = leg.path.within_disc(at, reach + world.epsilon() / 4.0);
            let Some(times) = in_reach.and_then(|fractions| leg.time.part(fractions).overlap(interval))
            else {
                return ControlFlow::Continue(());
            };
            let is_possible = |&time: &f64| {
                (time < state.interval.to || time == state.interval.from)
                    && world_state.permits(world, action, at, time).is_ok()
            };
            let mut moments = tuning::TAKEDOWN_MOMENTS.into_iter().map(|fraction| times.at(fraction));
            moments.find(is_possible).map_or(ControlFlow::Continue(()), |time| ControlFlow::Break(Some(time)))
        });
        opportunity.ok()??
    }

    /// Queues the use of each device that is within reach.
    fn queue_uses(&mut self, from: StateId, heuristic: f64) {
        let world = self.world;
        let state = self.states[from as usize];
        let at = self.at(state.node);
        let time = state.interval.from;
        self.effort.spend(world.devices().len() / 2);
        for (index, device) in world.devices().entries() {
            let world_state = &self.layers[state.layer].world_state;
            if world_state.permits(world, ResolvedAction::Use(index), at, time).is_err() {
                continue;
            }
            let penalty_share = match device.effect {
                // A plan could not express this use if its action would resolve to another passage.
                Effect::Passage { .. }
                    if ResolvedAction::of(world, &ResolvedAction::Use(index).to_action(world), at)
                        != Ok(ResolvedAction::Use(index)) =>
                {
                    continue;
                }
                Effect::Heal(_) if world_state.player.history().wounds == 0.0 => continue,
                Effect::Lure { .. }
                    if !self.settings.uses_lures
                        || !self.is_new_lure(state, LureSource::Device(index), Vec2::ZERO) =>
                {
                    continue;
                }
                Effect::Lure { .. } if !self.layers[state.layer].is_heading_for(device.fact()) => {
                    tuning::UNPLANNED_LURE_PENALTY
                }
                Effect::None if !self.layers.is_subgoal(device.fact()) => tuning::UNPLANNED_USE_PENALTY,
                _ => 0.0,
            };
            self.queue_action(
                from,
                ResolvedAction::Use(index),
                time,
                heuristic,
                penalty_share * self.settings.takedown_penalty,
            );
        }
    }

    /// Queues the choice of a throw from the state `from`, if the player has something to throw.
    fn queue_throws(&mut self, from: StateId, heuristic: f64) {
        let state = self.states[from as usize];
        let player = &self.layers[state.layer].world_state.player;
        let mut noisemakers = self.world.player().noisemakers.ids().map(Consumable::Noisemaker);
        if self.settings.uses_lures && noisemakers.any(|it| player.has_left(self.world, it)) {
            let extra =
                tuning::AIMING_PENALTY * self.settings.takedown_penalty * self.settings.penalty_weight;
            let ending = (state.layer, state.node, state.interval.from);
            self.queue(Transition::Throws(Throws { from, heuristic }), ending, extra);
        }
    }

    /// Queues each of `throws` that some guard would hear. No state comes of that yet, so it returns `None`.
    pub(super) fn aim_throws(&mut self, Throws { from, heuristic }: Throws) -> Option<State> {
        let world = self.world;
        let state = self.states[from as usize];
        let at = self.at(state.node);
        let time = state.interval.from;
        for (index, noisemaker) in world.player().noisemakers.entries() {
            let layer = &self.layers[state.layer];
            let noise = &noisemaker.noise;
            if !layer.world_state.player.has_left(world, Consumable::Noisemaker(index)) {
                continue;
            }
            // Where a guard is when the noise sounds, and whether the search is heading to lure him.
            let ear = |guard: SensorId| {
                let (ear, _) =
                    layer.world_state.sensor(world, guard).timeline.pose(time + noise.delay).ok()?;
                (ear.distance(at) <= noisemaker.range + noise.earshot)
                    .then(|| (ear, layer.is_heading_for(Fact::Lured(guard))))
            };
            let hearers = world
                .sensors()
                .ids()
                .filter(|&guard| world.sensor(guard).traits.hears && layer.world_state.is_up(guard));
            let square = (tuning::NOISE_CELL_SIZE * self.space.roadmap.resolution.spacing)
                .min(noise.earshot * tuning::NOISE_CELL_EARSHOTS);
            let ears: Vec<_> = hearers.filter_map(ear).collect();
            self.effort.spend(world.sensors().len() + 20 * ears.len());
            let listeners = ears.iter().map(|&(ear, _)| ear);
            for to in throw_targets(world, at, noisemaker, listeners).take_while(|_| !ears.is_empty()) {
                // The farther the guard must walk, the longer he is away, so the smaller the penalty.
                let penalty_share = |&(ear, is_called_for): &(Vec2, bool)| {
                    tuning::UNPLANNED_LURE_PENALTY
                        * (1.0 - ear.distance(to) / noise.earshot.max(world.epsilon()))
                        + if is_called_for { 0.0 } else { tuning::UNPLANNED_LURE_PENALTY }
                };
                let penalty_share = ears
                    .iter()
                    .filter(|&&(ear, _)| world.terrain().is_in_earshot(ear, to, noise.earshot))
                    .map(penalty_share)
                    .reduce(f64::min);
                let action = ResolvedAction::Throw { noisemaker: index, to };
                if let Some(penalty_share) = penalty_share
                    && self.layers[state.layer].world_state.permits(world, action, at, time).is_ok()
                    && self.is_new_lure(state, LureSource::Noisemaker(index), to / square)
                {
                    self.queue_action(
                        from,
                        action,
                        time,
                        heuristic,
                        penalty_share * self.settings.takedown_penalty,
                    );
                }
            }
        }
        None
    }

    /// Records `lure` at about this time in the square of side 1 that holds `place`. Returns whether it is the first
    /// there.
    fn is_new_lure(&mut self, state: State, lure: LureSource, place: Vec2) -> bool {
        let square = place.floor();
        let time_bucket = state.interval.from / self.retry_delay();
        self.lures.insert((
            state.layer,
            lure,
            [square.x, square.y, time_bucket].map(|coordinate| coordinate as i64),
        ))
    }

    /// Queues dropping the carried body, if that is worth trying here. Returns whether it would never be found.
    fn queue_drop(&mut self, from: StateId, heuristic: f64) -> bool {
        let state = self.states[from as usize];
        let at = self.at(state.node);
        let Some(after) = self.layers[state.layer]
            .world_state
            .may_drop_at(self.world, at)
            .then(|| self.after_drop(state))
            .flatten()
        else {
            return false;
        };
        let body = self.layers[state.layer].world_state.player.carrying;
        let Some(discovery) = after.discoveries.iter().find(|discovery| Some(discovery.body) == body) else {
            self.queue_action(from, ResolvedAction::Drop, state.interval.from, heuristic, 0.0);
            return true;
        };
        // The body will be found here, so the plan must end, or the witness must go down, before then.
        let square = ((at - self.world.bounds().min)
            / (tuning::DROP_CELL_SIZE * self.space.roadmap.resolution.spacing))
            .to_array();
        let min_gain = self.closed.negligible_time + self.space.roadmap.time_to_walk(tuning::MIN_DROP_GAIN);
        let latest = self
            .drops
            .entry((state.layer, square.map(|coordinate| coordinate as i64), discovery.witness))
            .or_insert(f64::MIN);
        if self.world.is_at_goal(at) {
            self.queue_action(from, ResolvedAction::Drop, state.interval.from, heuristic, 0.0);
        } else if discovery.time > *latest + min_gain {
            *latest = discovery.time;
            self.queue_action(
                from,
                ResolvedAction::Drop,
                state.interval.from,
                heuristic,
                self.settings.takedown_penalty * tuning::EXPOSED_BODY_PENALTY,
            );
        }
        false
    }

    /// The world state after dropping the body on arrival, or `None` if the drop fails.
    fn after_drop(&mut self, state: State) -> Option<WorldState> {
        let mut world_state = self.layers[state.layer].world_state.clone();
        let at = self.at(state.node);
        let time = state.interval.from;
        self.effort.spend(3);
        world_state.apply(&mut self.effort.visibility, ResolvedAction::Drop, at, time).ok()?;
        Some(world_state)
    }
}
