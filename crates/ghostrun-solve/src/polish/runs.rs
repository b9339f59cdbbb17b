//! Making the way between two actions a few straight runs.

use ghostrun_world::check::{Stretch, replay};
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::level::Effect;
use ghostrun_world::sight::{Subject, Track};
use ghostrun_world::situation::{Deed, Situation};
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
        self.effort.lookout.set_slack(slack);
        let old = std::mem::take(&mut self.steps);
        let stretches = replay(self.world, &old).0;
        let ways: Vec<&[Stretch]> = stretches.chunk_by(|a, b| a.step == b.step).collect();
        // Something happens on the way to such a step, or holds the player there, so it stays as it is.
        let is_eventful = |step: usize| {
            let situation = &ways[step][0].situation;
            ways[step].len() > 1
                || situation.fight.is_some()
                || situation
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
            let situation = &ways[index + 1][0].situation;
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
                    && self.is_tight(path, Span::new(here.from, step.t), situation);
                if !is_unchanged && let Some(run) = self.run(path, here, step.t, situation) {
                    best = (next, run);
                }
                if step.action.is_some() || next >= best.0 + MOST_MISSES {
                    break;
                }
            }
            let (run, step) = (best.1, &old[best.0]);
            if step.at != old[index].at {
                let run =
                    may_turn_earlier.then(|| self.turn_earlier(step, situation)).flatten().unwrap_or(run);
                self.stay_until(run.time.from);
                self.steps.push(PlanStep::new(run.time.to, step.at).crouching(run.is_crouched));
                may_turn_earlier = true;
            }
            if let Some(action) = &step.action {
                if !self.can_act_on_arrival(action, situation) {
                    self.stay_until(step.t);
                }
                self.act(action);
            }
            index = best.0;
        }
    }

    /// Ends the last run early, if `next` can be reached from part way along it. A run that goes as far as it
    /// can tends to overshoot. Returns the new run to `next`.
    fn turn_earlier(&mut self, next: &PlanStep, situation: &Situation) -> Option<Run> {
        let [.., before, last @ PlanStep { action: None, .. }] = &self.steps[..] else { return None };
        let last_run =
            Track { path: Segment::new(before.at.into(), last.at.into()), time: Span::new(before.t, last.t) };
        EARLY_TURNS.into_iter().filter(|_| !last_run.path.is_point()).find_map(|share| {
            let (turn, time) = (last_run.path.at(share), last_run.time.at(share));
            let run = self.run(Segment::new(turn, next.at.into()), Span::instant(time), next.t, situation)?;
            let last = self.steps.last_mut()?;
            (last.t, last.at) = (time, turn.into());
            Some(run)
        })
    }

    fn stay_until(&mut self, time: f64) {
        let last = &self.steps[self.steps.len() - 1];
        if time > last.t {
            self.steps.push(PlanStep::new(time, last.at).crouching(self.world.can_crouch()));
        }
    }

    /// Whether `action` can come before the wait that led up to it, and not after.
    fn can_act_on_arrival(&self, action: &Action, situation: &Situation) -> bool {
        let (world, last) = (self.world, &self.steps[self.steps.len() - 1]);
        let at = Vec2::from(last.at);
        match Deed::of(world, action, at) {
            // Outside cover, the body is unseen for as long as the player waiting beside it is.
            Ok(Deed::Drop) => {
                situation.spot_with_room(world, at).is_some() || !world.cover.contains(at, world.epsilon)
            }
            Ok(deed @ Deed::Takedown(_)) => {
                world.def.rules.takedown_time == 0.0 && situation.permits(world, deed, at, last.t).is_ok()
            }
            Ok(Deed::Use(index)) => {
                let device = &world.devices[index];
                matches!(device.effect, Effect::None | Effect::Heal(_))
                    && !device.grants.iter().chain([&device.fact]).any(|&it| world.is_a_door(it))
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
    fn is_tight(&self, path: Segment, time: Span, situation: &Situation) -> bool {
        time.length() - path.length() / self.world.top_speed(situation.carrying.is_some())
            <= self.negligible_time()
    }

    /// How to run `path` so as to be at its end, unseen, until `due`. Staying at its start is safe during `here`.
    fn run(&mut self, path: Segment, here: Span, due: f64, situation: &Situation) -> Option<Run> {
        let world = self.world;
        let is_held_up = !world.is_basic
            && (situation.door_on(world, path).is_some() || situation.trigger_on(world, path).is_some());
        if is_held_up || !is_walkable(world, path) {
            return None;
        }
        let mut stances = [false, true].into_iter().filter(|&is_crouched| !is_crouched || world.can_crouch());
        stances.find_map(|is_crouched| {
            Some(Run { time: self.run_time(path, here, due, is_crouched, situation)?, is_crouched })
        })
    }

    fn run_time(
        &mut self,
        path: Segment,
        here: Span,
        due: f64,
        is_crouched: bool,
        situation: &Situation,
    ) -> Option<Span> {
        let duration = path.length() / self.world.speed(situation.carrying.is_some(), is_crouched);
        if is_crouched && here.from + duration > due + self.world.epsilon / 2.0 / self.world.def.player.speed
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
                .map(|(at, time)| (Track::still(at, time), self.world.can_crouch()));
            let mut tracks = [(Track { path, time: run }, is_crouched)].into_iter().chain(waits);
            tracks.all(|(track, is_crouched)| {
                self.effort.lookout.look_for(Subject::player(is_crouched), situation);
                self.effort.lookout.any_to_see(track, |guard| situation.is_up(guard)) == Ok(None)
            })
        })
    }
}
