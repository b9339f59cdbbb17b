//! Making the way between two actions a few straight runs.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::model::Effect;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::visibility::Track;
use ghostrun_world::{Action, PlanStep};

use super::Polisher;
use crate::roadmap::is_walkable;
use crate::timing::{earlier_by, later_by};

/// A run stops growing after this many steps in a row that it cannot reach.
const MOST_MISSES: usize = 6;
/// The shares of a run after which to try turning into the next one.
const EARLY_TURNS: [f64; 4] = [0.25, 0.5, 0.75, 0.9];

#[derive(Clone, Copy)]
struct Run {
    time: Span,
    is_crouched: bool,
}

impl Polisher<'_, '_> {
    /// Replaces stretches between actions with single runs. Time that a run saves is spent waiting at its
    /// end, and the next run uses it if it can, so waits gather where they are needed.
    pub(super) async fn straighten(&mut self, slack: f64) {
        self.effort.visibility.set_slack(slack);
        let old = std::mem::take(&mut self.steps);
        let stretches = replay(self.world, &old).0;
        let ways: Vec<&[ReplaySegment]> = stretches.chunk_by(|a, b| a.step == b.step).collect();
        // Something happens on the way to such a step, or holds the player there, so it stays as it is.
        let is_eventful = |step: usize| {
            let world_state = &ways[step][0].world_state;
            ways[step].len() > 1
                || world_state.player.fight.is_some()
                || world_state
                    .player
                    .busy
                    .is_some_and(|busy| old[step - 1].t < busy.until || busy.emerges_at.is_some())
        };
        let (mut index, mut may_turn_earlier) = (0, false);
        self.steps.push(old[0].clone());
        while index + 1 < old.len() {
            if is_eventful(index + 1) {
                self.stay_until(old[index].t);
                self.steps.push(old[index + 1].clone());
                (index, may_turn_earlier) = (index + 1, false);
                continue;
            }
            let (here, from) =
                (Span::new(self.steps[self.steps.len() - 1].t, old[index].t), Vec2::from(old[index].at));
            let world_state = &ways[index + 1][0].world_state;
            let mut best = (
                index + 1,
                Run { time: Span::new(here.to, old[index + 1].t), is_crouched: old[index + 1].crouched },
            );
            for (next, step) in
                old.iter().enumerate().skip(index + 1).take_while(|&(next, _)| !is_eventful(next))
            {
                self.effort.breathe(5).await;
                let path = Segment::new(from, step.at.into());
                let is_unchanged = next == index + 1
                    && !step.crouched
                    && self.is_tight(path, Span::new(here.from, step.t), world_state);
                if !is_unchanged && let Some(run) = self.run(path, here, step.t, world_state) {
                    best = (next, run);
                }
                if step.action.is_some() || next >= best.0 + MOST_MISSES {
                    break;
                }
            }
            let (run, step) = (best.1, &old[best.0]);
            if step.at != old[index].at {
                let run =
                    may_turn_earlier.then(|| self.turn_earlier(step, world_state)).flatten().unwrap_or(run);
                self.stay_until(run.time.from);
                self.steps.push(PlanStep::new(run.time.to, step.at).crouching(run.is_crouched));
                may_turn_earlier = true;
            }
            if let Some(action) = &step.action {
                if !self.can_act_on_arrival(action, world_state) {
                    self.stay_until(step.t);
                }
                self.act(action);
            }
            index = best.0;
        }
    }

    /// Ends the last run early, if `next` can be reached from part way along it. A run that goes as far as it
    /// can tends to overshoot. Returns the new run to `next`.
    fn turn_earlier(&mut self, next: &PlanStep, world_state: &WorldState) -> Option<Run> {
        let [.., before, last @ PlanStep { action: None, .. }] = &self.steps[..] else { return None };
        let last_run =
            Track { path: Segment::new(before.at.into(), last.at.into()), time: Span::new(before.t, last.t) };
        EARLY_TURNS.into_iter().filter(|_| !last_run.path.is_point()).find_map(|share| {
            let (turn, time) = (last_run.path.at(share), last_run.time.at(share));
            let run =
                self.run(Segment::new(turn, next.at.into()), Span::instant(time), next.t, world_state)?;
            let last = self.steps.last_mut()?;
            (last.t, last.at) = (time, turn.into());
            Some(run)
        })
    }

    fn stay_until(&mut self, time: f64) {
        let last = &self.steps[self.steps.len() - 1];
        if time > last.t {
            self.steps.push(PlanStep::new(time, last.at).crouching(self.world.player().can_crouch()));
        }
    }

    /// Whether `action` can come before the wait that led up to it, and not after.
    fn can_act_on_arrival(&self, action: &Action, world_state: &WorldState) -> bool {
        let (world, last) = (self.world, &self.steps[self.steps.len() - 1]);
        let at = Vec2::from(last.at);
        match ResolvedAction::of(world, action, at) {
            // Outside cover, the body is unseen for as long as the player waiting beside it is.
            Ok(ResolvedAction::Drop) => {
                world_state.spot_with_room(world, at).is_some()
                    || !world.terrain().cover().contains(at, world.epsilon())
            }
            Ok(resolved @ ResolvedAction::Takedown(_)) => {
                world.rules().takedown_time == 0.0 && world_state.permits(world, resolved, at, last.t).is_ok()
            }
            Ok(ResolvedAction::Use(index)) => {
                let device = world.device(index);
                matches!(device.effect, Effect::None | Effect::Heal(_))
                    && !device
                        .grants
                        .iter()
                        .filter_map(|fact| fact.used())
                        .chain([index])
                        .any(|used| world.devices().is_a_door(used))
            }
            _ => false,
        }
    }

    fn act(&mut self, action: &Action) {
        let last = self.steps.len() - 1;
        match &self.steps[last] {
            PlanStep { action: None, .. } => self.steps[last].action = Some(action.clone()),
            &PlanStep { t, at, crouched, .. } => {
                self.steps.push(PlanStep::new(t, at).crouching(crouched).doing(action.clone()))
            }
        }
    }

    /// Whether running `path` takes all of `time`.
    fn is_tight(&self, path: Segment, time: Span, world_state: &WorldState) -> bool {
        time.length() - path.length() / self.world.player().top_speed(world_state.player.carrying.is_some())
            <= self.negligible_time()
    }

    /// How to run `path` so as to be at its end, unseen, until `due`. Staying at its start is safe during `here`.
    fn run(&mut self, path: Segment, here: Span, due: f64, world_state: &WorldState) -> Option<Run> {
        let world = self.world;
        let is_held_up = !world.is_basic()
            && (world_state.door_on(world, path).is_some() || world_state.trigger_on(world, path).is_some());
        if is_held_up || !is_walkable(world, path) {
            return None;
        }
        let mut stances =
            [false, true].into_iter().filter(|&is_crouched| !is_crouched || world.player().can_crouch());
        stances.find_map(|is_crouched| {
            Some(Run { time: self.run_time(path, here, due, is_crouched, world_state)?, is_crouched })
        })
    }

    fn run_time(
        &mut self,
        path: Segment,
        here: Span,
        due: f64,
        is_crouched: bool,
        world_state: &WorldState,
    ) -> Option<Span> {
        let duration = path.length()
            / self.world.player().speed_when(world_state.player.carrying.is_some(), is_crouched);
        if is_crouched && here.from + duration > due + self.world.epsilon() / 2.0 / self.world.player().speed
        {
            return None;
        }
        let at_full_speed = |departure: f64| Span::new(departure, later_by(departure, duration).min(due));
        let latest = earlier_by(due, duration).max(here.from);
        let has_time_to_spare = latest - here.from > self.negligible_time();
        let others = [
            (here.from < here.to && here.to < latest).then(|| at_full_speed(here.to)),
            Some(at_full_speed(latest)),
            Some(Span::new(here.from, due)),
        ];
        let mut timings = [at_full_speed(here.from)]
            .into_iter()
            .chain(others.into_iter().flatten().filter(|_| has_time_to_spare));
        timings.find(|&run| {
            let waits = [(path.from, Span::new(here.to, run.from)), (path.to, Span::new(run.to, due))];
            let waits = waits
                .into_iter()
                .filter(|(_, time)| time.length() > 0.0)
                .map(|(at, time)| (Track::still(at, time), self.world.player().can_crouch()));
            let mut tracks = [(Track { path, time: run }, is_crouched)].into_iter().chain(waits);
            tracks.all(|(track, is_crouched)| {
                self.effort.visibility.look_for(Subject::player(is_crouched), &world_state.sight);
                self.effort.visibility.any_to_see(track, |guard| world_state.is_up(guard)) == Ok(None)
            })
        })
    }
}
