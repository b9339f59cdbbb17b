//! Taking a guard down and dropping a body: the choices that lead to another stage.

use std::ops::ControlFlow;

use ghostrun_world::geometry::{Rect, Span, Vec2};
use ghostrun_world::situation::{Discovery, Situation};
use rustc_hash::FxHashMap;

use super::queue::Choice;
use super::stages::StageId;
use super::{Attempt, State, StateId, Takedowns, Via};

/// A body that will be found is left only once in a square this many spacings wide, unless it then lies longer.
const DROP_SQUARE: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Act {
    from: StateId,
    time: f64,
    via: Via,
    /// The estimate of the way left from there.
    pub left: f64,
}

/// For a stage, a square of ground and the first witness, the latest discovery of any body left there.
pub type Drops = FxHashMap<(StageId, [i64; 2], usize), f64>;

impl Attempt<'_, '_> {
    /// Queues what can be done at a state, and returns whether walking on from it is worth trying.
    pub(super) fn queue_actions(&mut self, from: StateId, left: f64) -> bool {
        let state = self.states[from as usize];
        let stage = &self.stages[state.stage];
        if stage.situation.carrying.is_some() {
            let is_rid_of_it = self.queue_drop(from, left);
            return !is_rid_of_it || self.world.top_speed(true) > self.world.top_speed(false);
        }
        let reach = self.world.def.rules.takedown_radius;
        if reach == 0.0 || stage.takedowns >= self.settings.most_takedowns {
            return true;
        }
        let at = self.at(state.node);
        for guard in self.world.guards_near(Rect::around(at, reach)) {
            if self.world.guards[guard].beat.distance(at) <= reach + self.world.epsilon
                && self.may_take_down(state.stage, guard)
                && let Some(time) = self.first_chance(state, guard)
            {
                let toll = self.stages.toll(self.settings, guard);
                self.queue_act(Act { from, time, via: Via::Takedown(guard as u32), left }, toll);
            }
        }
        true
    }

    /// The state that `act` leads to, if it is new.
    pub(super) async fn try_act(&mut self, act: Act) -> Option<State> {
        let from = self.states[act.from as usize];
        let situation = match act.via {
            Via::Takedown(guard) => {
                let mut situation = self.stages[from.stage].situation.clone();
                situation.take_down(self.world, guard as usize);
                situation
            }
            _ => self.after_drop(from)?,
        };
        self.effort.spend(10);
        let stage =
            self.stages.after(self.world, self.settings, from, situation, self.terrain, self.effort).await;
        let stay = self.window(from.node, stage, act.time).filter(|stay| stay.from == act.time)?;
        let is_new = !self.is_known(from.node, self.signature(stage, from.node), stay);
        is_new.then_some(State { node: from.node, stage, stay, parent: act.from, via: act.via })
    }

    fn queue_act(&mut self, act: Act, toll: f64) {
        let state = self.states[act.from as usize];
        if let Some(priority) = self.priority(state.stage, state.node, act.time, act.left) {
            self.queue.push(priority + toll, Choice::Act(act));
        }
    }

    fn may_take_down(&self, stage: StageId, guard: usize) -> bool {
        let is_allowed = match &self.settings.takedowns {
            Takedowns::Anyone => true,
            Takedowns::AgendaOnly => self.stages.is_on_agenda(guard),
            Takedowns::InOrder(order) => order.get(self.stages[stage].takedowns) == Some(&guard),
        };
        is_allowed && self.world.can_take_down(guard) && self.stages[stage].situation.is_up(guard)
    }

    /// The first time during a stay at which `guard` can be taken down. A later one would gain nothing.
    fn first_chance(&mut self, state: State, guard: usize) -> Option<f64> {
        let (world, at) = (self.world, self.at(state.node));
        let timeline = &world.guards[guard].timeline;
        let stay = Span::new(state.stay.from, timeline.a_lap_after(state.stay.from).min(state.stay.to));
        let chance = timeline.visit_legs(stay, |leg| {
            if self.effort.lookout.spend().is_err() {
                return ControlFlow::Break(None);
            }
            let in_reach = leg.path.within_disc(at, world.def.rules.takedown_radius + world.epsilon / 4.0);
            let Some(times) = in_reach.and_then(|fractions| leg.time.part(fractions).overlap(stay)) else {
                return ControlFlow::Continue(());
            };
            let is_exposed = |&time: &f64| {
                let position = leg.path.at(leg.fractions(Span::new(time, time)).from);
                time < state.stay.to && world.can_strike(at, position)
            };
            let mut moments = [0.0, 0.25, 0.5, 0.75, 0.99].into_iter().map(|fraction| times.at(fraction));
            moments.find(is_exposed).map_or(ControlFlow::Continue(()), |time| ControlFlow::Break(Some(time)))
        });
        chance.ok()??
    }

    /// Returns whether the body can be left here with no more to fear from it.
    fn queue_drop(&mut self, from: StateId, left: f64) -> bool {
        let state = self.states[from as usize];
        let at = self.at(state.node);
        let Some(after) = Situation::may_drop_at(self.world, at).then(|| self.after_drop(state)).flatten()
        else {
            return false;
        };
        let act = Act { from, time: state.stay.from, via: Via::Drop, left };
        let body = self.stages[state.stage].situation.carrying;
        let Some(found) = after.discoveries.iter().find(|found| Some(found.body) == body) else {
            self.queue_act(act, 0.0);
            return true;
        };
        let square =
            ((at - self.world.bounds.min) / (DROP_SQUARE * self.terrain.roadmap.grain.spacing)).to_array();
        let worth_trying = self.negligible_time() + self.terrain.roadmap.time_to_walk(1.0);
        let latest =
            self.drops.entry((state.stage, square.map(|it| it as i64), found.witness)).or_insert(f64::MIN);
        if self.world.is_at_goal(at) {
            self.queue_act(act, 0.0);
        } else if found.time > *latest + worth_trying {
            *latest = found.time;
            self.queue_act(act, self.stages.risk(self.settings));
        }
        false
    }

    /// The situation after dropping the body on arrival, unless it is sure to be found.
    fn after_drop(&mut self, state: State) -> Option<Situation> {
        let mut situation = self.stages[state.stage].situation.clone();
        let (at, lying) = (self.at(state.node), Span::new(state.stay.from, self.settings.finish_by));
        self.effort.spend(3);
        situation.drop_body(&mut self.effort.lookout, at, lying).ok()?;
        situation
            .discoveries
            .iter()
            .all(|found| self.might_forestall(found, at, lying.from))
            .then_some(situation)
    }

    /// Whether a player who is at `at` at `time` could reach the goal or the witness before a discovery.
    fn might_forestall(&self, found: &Discovery, at: Vec2, time: f64) -> bool {
        let world = self.world;
        let to_witness = match world.can_take_down(found.witness) {
            true => world.guards[found.witness].beat.distance(at) - world.def.rules.takedown_radius,
            false => f64::INFINITY,
        };
        let way = to_witness.min(world.straight_way_to_goal(at)).max(0.0);
        time + way / world.fastest_speed() < found.time - self.terrain.safety.margin
    }
}
