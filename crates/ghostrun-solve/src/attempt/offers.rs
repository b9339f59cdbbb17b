//! Which deeds are worth trying at a state, and at what cost.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Rect, Span, Vec2};
use ghostrun_world::level::Effect;
use ghostrun_world::situation::{Deed, Discovery, Fact, Situation, Stock};
use rustc_hash::FxHashMap;

use super::stages::StageId;
use super::{Attempt, State, StateId, Takedowns};
use crate::guide::throws_from;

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
pub type Drops = FxHashMap<(StageId, [i64; 2], usize), f64>;

impl Attempt<'_, '_> {
    /// Queues what can be done at a state, and returns whether walking on from it is worth trying.
    pub(super) fn queue_actions(&mut self, from: StateId, left: f64) -> bool {
        let (world, state) = (self.world, self.states[from as usize]);
        if !world.is_basic {
            self.queue_uses(from, left);
            self.queue_throws(from, left);
        }
        let stage = &self.stages[state.stage];
        if stage.situation.carrying.is_some() {
            let is_rid_of_it = self.queue_drop(from, left);
            // A door or a lure may yet bring someone to where it lies.
            return !is_rid_of_it || !world.is_basic || world.top_speed(true) > world.top_speed(false);
        }
        if world.longest_reach > 0.0 && stage.situation.takedowns < self.settings.most_takedowns {
            self.queue_takedowns(from, left);
        }
        true
    }

    fn queue_takedowns(&mut self, from: StateId, left: f64) {
        let (world, state) = (self.world, self.states[from as usize]);
        let at = self.at(state.node);
        let around = Rect::around(at, world.longest_reach + world.epsilon);
        for guard in world.prey_in(around) {
            let beat = self.stages[state.stage].situation.watcher(world, guard).beat;
            if !beat.overlaps(&around) || !self.may_take_down(state.stage, guard) {
                continue;
            }
            let shots = (0..world.def.player.weapons.len()).map(|weapon| Deed::Shoot { guard, weapon });
            for deed in [Deed::Takedown(guard)].into_iter().chain(shots) {
                if let Some(time) = self.first_chance(state, deed, guard) {
                    self.queue_act(from, deed, time, left, self.stages.toll(self.settings, guard));
                }
            }
        }
    }

    fn may_take_down(&self, stage: StageId, guard: usize) -> bool {
        let situation = &self.stages[stage].situation;
        let is_allowed = match &self.settings.takedowns {
            Takedowns::Anyone => true,
            Takedowns::AgendaOnly => self.stages.is_on_agenda(guard),
            Takedowns::InOrder(order) => order.get(situation.takedowns) == Some(&guard),
        };
        is_allowed && self.world.can_take_down(guard) && situation.is_up(guard)
    }

    /// The first time during a stay at which `deed` can be done to `guard`.
    pub(super) fn first_chance(&mut self, state: State, deed: Deed, guard: usize) -> Option<f64> {
        let (world, at, situation) = (self.world, self.at(state.node), &self.stages[state.stage].situation);
        let reach = match deed {
            Deed::Shoot { weapon, .. } => world.def.player.weapons[weapon].range,
            _ => world.guards[guard].role.reach,
        };
        let timeline = &situation.watcher(world, guard).timeline;
        let stay = Span::new(state.stay.from, timeline.a_lap_after(state.stay.from).min(state.stay.to));
        let chance = timeline.visit_legs(stay, |leg| {
            if self.effort.lookout.spend().is_err() {
                return ControlFlow::Break(None);
            }
            let in_reach = leg.path.within_disc(at, reach + world.epsilon / 4.0);
            let Some(times) = in_reach.and_then(|fractions| leg.time.part(fractions).overlap(stay)) else {
                return ControlFlow::Continue(());
            };
            let is_possible = |&time: &f64| {
                (time < state.stay.to || time == state.stay.from)
                    && situation.permits(world, deed, at, time).is_ok()
            };
            let mut moments = [0.0, 0.25, 0.5, 0.75, 0.99].into_iter().map(|fraction| times.at(fraction));
            moments.find(is_possible).map_or(ControlFlow::Continue(()), |time| ControlFlow::Break(Some(time)))
        });
        chance.ok()??
    }

    fn queue_uses(&mut self, from: StateId, left: f64) {
        let (world, state) = (self.world, self.states[from as usize]);
        let (at, time) = (self.at(state.node), state.stay.from);
        self.effort.spend(world.devices.len() / 2);
        for (index, device) in world.devices.iter().enumerate() {
            let situation = &self.stages[state.stage].situation;
            if situation.permits(world, Deed::Use(index), at, time).is_err() {
                continue;
            }
            let share = match device.effect {
                Effect::Convey { .. }
                    if Deed::of(world, &Deed::Use(index).to_action(world), at) != Ok(Deed::Use(index)) =>
                {
                    continue;
                }
                Effect::Heal(_) if situation.ledger().wounds == 0.0 => continue,
                Effect::Lure { .. }
                    if !self.settings.uses_lures || !self.is_a_new_lure(state, device.fact, Vec2::ZERO) =>
                {
                    continue;
                }
                Effect::Lure { .. } if !self.stages[state.stage].is_heading_for(device.fact) => STRAY_LURE,
                Effect::None if !self.stages.is_on_agenda(device.fact) => STRAY_USE,
                _ => 0.0,
            };
            self.queue_act(from, Deed::Use(index), time, left, share * self.settings.toll);
        }
    }

    fn queue_throws(&mut self, from: StateId, left: f64) {
        let (world, state) = (self.world, self.states[from as usize]);
        let (at, time) = (self.at(state.node), state.stay.from);
        for (index, noisemaker) in
            world.def.player.noisemakers.iter().enumerate().filter(|_| self.settings.uses_lures)
        {
            let (stage, noise) = (&self.stages[state.stage], &noisemaker.noise);
            if !stage.situation.has_left(Stock::Noisemaker(index), Some(noisemaker.count)) {
                continue;
            }
            let ear = |guard: usize| {
                let (ear, _) =
                    stage.situation.watcher(world, guard).timeline.pose(time + noise.delay).ok()?;
                (ear.distance(at) <= noisemaker.range + noise.earshot)
                    .then(|| (ear, stage.is_heading_for(world.disturbed(guard))))
            };
            let hearers = (0..world.guards.len())
                .filter(|&guard| world.guards[guard].role.hears && stage.situation.is_up(guard));
            let ears: Vec<_> = hearers.filter_map(ear).collect();
            self.effort.spend(world.guards.len() + if ears.is_empty() { 0 } else { 20 });
            for to in throws_from(world, at, noisemaker.range).take_while(|_| !ears.is_empty()) {
                // The farther he has to walk, the longer he is away.
                let share = |&(ear, is_called_for): &(Vec2, bool)| {
                    STRAY_LURE * (1.0 - ear.distance(to) / noise.earshot.max(world.epsilon))
                        + if is_called_for { 0.0 } else { STRAY_LURE }
                };
                let share =
                    ears.iter().filter(|it| world.is_in_earshot(it.0, to, noise)).map(share).reduce(f64::min);
                let deed = Deed::Throw { noisemaker: index, to };
                if let Some(share) = share
                    && self.stages[state.stage].situation.permits(world, deed, at, time).is_ok()
                    && self.is_a_new_lure(state, world.disturbed(index), to)
                {
                    self.queue_act(from, deed, time, left, share * self.settings.toll);
                }
            }
        }
    }

    /// Whether `lure`, at about this `place`, has not been offered at about this time.
    fn is_a_new_lure(&mut self, state: State, lure: Fact, place: Vec2) -> bool {
        let square = (place / (NOISE_SQUARE * self.terrain.roadmap.grain.spacing)).floor();
        let era = state.stay.from / self.interval();
        self.lures.insert((state.stage, lure, [square.x, square.y, era].map(|it| it as i64)))
    }

    /// Returns whether the body can be left here with no more to fear from it.
    fn queue_drop(&mut self, from: StateId, left: f64) -> bool {
        let state = self.states[from as usize];
        let at = self.at(state.node);
        let Some(after) = self.stages[state.stage]
            .situation
            .may_drop_at(self.world, at)
            .then(|| self.after_drop(state))
            .flatten()
        else {
            return false;
        };
        let body = self.stages[state.stage].situation.carrying;
        let Some(found) = after.discoveries.iter().find(|found| Some(found.body) == body) else {
            self.queue_act(from, Deed::Drop, state.stay.from, left, 0.0);
            return true;
        };
        let square =
            ((at - self.world.bounds.min) / (DROP_SQUARE * self.terrain.roadmap.grain.spacing)).to_array();
        let worth_trying = self.negligible_time() + self.terrain.roadmap.time_to_walk(1.0);
        let latest =
            self.drops.entry((state.stage, square.map(|it| it as i64), found.witness)).or_insert(f64::MIN);
        if self.world.is_at_goal(at) {
            self.queue_act(from, Deed::Drop, state.stay.from, left, 0.0);
        } else if found.time > *latest + worth_trying {
            *latest = found.time;
            self.queue_act(from, Deed::Drop, state.stay.from, left, self.settings.toll * RISK);
        }
        false
    }

    /// The situation after dropping the body on arrival, unless it is sure to be found.
    fn after_drop(&mut self, state: State) -> Option<Situation> {
        let mut situation = self.stages[state.stage].situation.clone();
        let (at, time) = (self.at(state.node), state.stay.from);
        self.effort.spend(3);
        situation.apply(&mut self.effort.lookout, Deed::Drop, at, time).ok()?;
        situation.discoveries.iter().all(|found| self.might_forestall(found, at, time)).then_some(situation)
    }

    /// Whether a player who is at `at` at `time` could reach the goal or the witness before a discovery.
    fn might_forestall(&self, found: &Discovery, at: Vec2, time: f64) -> bool {
        let world = self.world;
        let to_witness = match world.can_take_down(found.witness) {
            _ if !world.is_basic => 0.0,
            true => world.guards[found.witness].beat.distance(at) - world.longest_reach,
            false => f64::INFINITY,
        };
        let way = to_witness.min(world.straight_way_to_goal(at)).max(0.0);
        time + way / world.fastest_speed() < found.time - self.terrain.safety.margin
    }
}
