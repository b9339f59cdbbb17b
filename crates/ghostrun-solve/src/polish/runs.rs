//! Making the way between two actions a few straight runs.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::sight::Track;
use ghostrun_world::situation::Situation;
use ghostrun_world::{Action, PlanStep};

use super::Polisher;
use crate::roadmap::is_walkable;
use crate::timing::{earlier_by, later_by};

/// A run stops growing after this many steps in a row that it cannot reach.
const MOST_MISSES: usize = 6;
/// The shares of a run after which to try turning into the next one.
const EARLY_TURNS: [f64; 4] = [0.25, 0.5, 0.75, 0.9];

impl Polisher<'_, '_> {
    /// Replaces stretches between actions with single runs. Time that a run saves is spent waiting at its
    /// end, and the next run uses it if it can, so waits gather where they are needed.
    pub(super) async fn straighten(&mut self, slack: f64) {
        self.effort.lookout.set_slack(slack);
        let old = std::mem::take(&mut self.steps);
        let mut situation = Situation::default();
        let mut index = 0;
        self.steps.push(old[0].clone());
        while index + 1 < old.len() {
            let here = Span::new(self.steps[self.steps.len() - 1].t, old[index].t);
            let from = Vec2::from(old[index].at);
            let mut best = (index + 1, Span::new(here.to, old[index + 1].t));
            for (next, step) in old.iter().enumerate().skip(index + 1) {
                self.effort.breathe(5).await;
                let path = Segment::new(from, step.at.into());
                let is_unchanged =
                    next == index + 1 && self.is_tight(path, Span::new(here.from, step.t), &situation);
                if !is_unchanged && let Some(run) = self.run_time(path, here, step.t, &situation) {
                    best = (next, run);
                }
                if step.action.is_some() || next >= best.0 + MOST_MISSES {
                    break;
                }
            }
            let (run, step) = (best.1, &old[best.0]);
            if step.at != old[index].at {
                let run = self.turn_earlier(step, &situation).unwrap_or(run);
                self.stay_until(run.from);
                self.steps.push(PlanStep::new(run.to, step.at));
            }
            if let Some(action) = &step.action {
                if !self.can_act_on_arrival(action) {
                    self.stay_until(step.t);
                }
                self.act(action, &mut situation);
            }
            index = best.0;
        }
    }

    /// Ends the last run early, if `next` can be reached from part way along it. A run that goes as far as it
    /// can tends to overshoot. Returns the time of the new run to `next`.
    fn turn_earlier(&mut self, next: &PlanStep, situation: &Situation) -> Option<Span> {
        let [.., before, last @ PlanStep { action: None, .. }] = &self.steps[..] else { return None };
        let last_run =
            Track { path: Segment::new(before.at.into(), last.at.into()), time: Span::new(before.t, last.t) };
        EARLY_TURNS.into_iter().filter(|_| !last_run.path.is_point()).find_map(|share| {
            let (turn, time) = (last_run.path.at(share), last_run.time.at(share));
            let run =
                self.run_time(Segment::new(turn, next.at.into()), Span::new(time, time), next.t, situation)?;
            *self.steps.last_mut()? = PlanStep::new(time, turn.into());
            Some(run)
        })
    }

    fn stay_until(&mut self, time: f64) {
        let last = &self.steps[self.steps.len() - 1];
        if time > last.t {
            self.steps.push(PlanStep::new(time, last.at));
        }
    }

    /// Whether `action` can come before the wait that led up to it, and not after.
    fn can_act_on_arrival(&self, action: &Action) -> bool {
        let (world, last) = (self.world, &self.steps[self.steps.len() - 1]);
        let at = Vec2::from(last.at);
        let Action::Takedown(id) = action else {
            // Outside cover, the body is unseen for as long as the player waiting beside it is.
            return world.hides_a_body(at) || !world.cover.contains(at, world.epsilon);
        };
        let pose = world.guard_index(id).and_then(|guard| world.guards[guard].timeline.pose(last.t).ok());
        pose.is_some_and(|(position, _)| world.can_strike(at, position))
    }

    fn act(&mut self, action: &Action, situation: &mut Situation) {
        let last = self.steps.len() - 1;
        match &self.steps[last] {
            PlanStep { action: None, .. } => self.steps[last].action = Some(action.clone()),
            &PlanStep { t, at, .. } => self.steps.push(PlanStep::new(t, at).doing(action.clone())),
        }
        // Where the bodies lie does not matter here, since no body is moved and no take-down is put off.
        match action {
            Action::Takedown(id) => {
                self.world.guard_index(id).into_iter().for_each(|it| situation.take_down(self.world, it))
            }
            _ => situation.carrying = None,
        }
    }

    /// Whether running `path` takes all of `time`.
    fn is_tight(&self, path: Segment, time: Span, situation: &Situation) -> bool {
        time.length() - path.length() / self.world.top_speed(situation.carrying.is_some())
            <= self.negligible_time()
    }

    /// When to run `path` so as to be at its end, unseen, until `due`. Staying at its start is safe during `here`.
    fn run_time(&mut self, path: Segment, here: Span, due: f64, situation: &Situation) -> Option<Span> {
        let duration = path.length() / self.world.top_speed(situation.carrying.is_some());
        if !is_walkable(self.world, path) {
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
                .map(|(at, time)| Track::still(at, time));
            let mut tracks = [Track { path, time: run }].into_iter().chain(waits);
            tracks.all(|track| {
                self.effort.lookout.any_to_see(track, |guard| situation.is_up(guard)) == Ok(None)
            })
        })
    }
}
