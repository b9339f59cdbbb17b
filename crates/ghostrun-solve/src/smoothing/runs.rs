//! Replaces the steps between two actions with a few straight runs.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::model::Effect;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::visibility::Track;
use ghostrun_world::{Action, PlanStep};

use super::Smoother;
use crate::roadmap::is_walkable;
use crate::timing::{earlier_by, later_by};
use crate::tuning;

/// The timing and the stance of one straight run.
#[derive(Clone, Copy)]
struct Run {
    time: Span,
    is_crouched: bool,
}

impl Smoother<'_, '_> {
    /// Rebuilds the plan from its start. From each step it takes a straight run to the farthest later step that it
    /// can, but never past an action.
    ///
    /// The player is still at each kept step at its old time, so the rest of the plan stays valid. The time that a
    /// run saves is spent waiting at its end, and the next run uses that time if it can. So the waits gather where
    /// they are needed.
    pub(super) async fn straighten(&mut self, slack: f64) {
        self.effort.visibility.set_slack(slack);
        let old = std::mem::take(&mut self.steps);
        let (segments, _) = replay(self.world, &old);
        let segments_by_step: Vec<&[ReplaySegment]> = segments.chunk_by(|a, b| a.step == b.step).collect();
        // A step is eventful if the world state changes on the way to it, or if a fight or an action holds the player
        // there. Such a step is kept as it is.
        let is_eventful = |step: usize| {
            let world_state = &segments_by_step[step][0].world_state;
            segments_by_step[step].len() > 1
                || world_state.player.fight.is_some()
                || world_state
                    .player
                    .busy
                    .is_some_and(|busy| old[step - 1].t < busy.until || busy.emerges_at.is_some())
        };
        let mut index = 0;
        let mut may_turn_earlier = false;
        self.steps.push(old[0].clone());
        while index + 1 < old.len() {
            if is_eventful(index + 1) {
                self.wait_until(old[index].t);
                self.steps.push(old[index + 1].clone());
                index += 1;
                may_turn_earlier = false;
                continue;
            }
            // The player is safe here from his new arrival until his old one.
            let safe_at_start = Span::new(self.steps[self.steps.len() - 1].t, old[index].t);
            let from = Vec2::from(old[index].at);
            let world_state = &segments_by_step[index + 1][0].world_state;
            let mut farthest = index + 1;
            let mut run = Run {
                time: Span::new(safe_at_start.to, old[index + 1].t),
                is_crouched: old[index + 1].crouched,
            };
            for (next, step) in
                old.iter().enumerate().skip(index + 1).take_while(|&(next, _)| !is_eventful(next))
            {
                self.effort.spend_and_yield(5).await;
                let path = Segment::new(from, step.at.into());
                let is_unchanged = next == index + 1
                    && !step.crouched
                    && self.needs_full_speed(path, Span::new(safe_at_start.from, step.t), world_state);
                if !is_unchanged
                    && let Some(shortcut) = self.try_run(path, safe_at_start, step.t, world_state)
                {
                    farthest = next;
                    run = shortcut;
                }
                if step.action.is_some() || next >= farthest + tuning::MAX_SHORTCUT_MISSES {
                    break;
                }
            }
            let step = &old[farthest];
            if step.at != old[index].at {
                let run =
                    may_turn_earlier.then(|| self.turn_earlier(step, world_state)).flatten().unwrap_or(run);
                self.wait_until(run.time.from);
                self.steps.push(PlanStep::new(run.time.to, step.at).crouching(run.is_crouched));
                may_turn_earlier = true;
            }
            if let Some(action) = &step.action {
                if !self.can_act_on_arrival(action, world_state) {
                    self.wait_until(step.t);
                }
                self.append_action(action);
            }
            index = farthest;
        }
    }

    /// Ends the last run early, if `next` can be reached from part of the way along it. A run that goes as far as it
    /// can tends to overshoot. Returns the new run to `next`, or `None` if nothing was changed.
    fn turn_earlier(&mut self, next: &PlanStep, world_state: &WorldState) -> Option<Run> {
        let [.., before, last @ PlanStep { action: None, .. }] = &self.steps[..] else { return None };
        let last_run =
            Track { path: Segment::new(before.at.into(), last.at.into()), time: Span::new(before.t, last.t) };
        tuning::EARLY_TURNS.into_iter().filter(|_| !last_run.path.is_point()).find_map(|share| {
            let turn = last_run.path.at(share);
            let time = last_run.time.at(share);
            let run =
                self.try_run(Segment::new(turn, next.at.into()), Span::instant(time), next.t, world_state)?;
            let last = self.steps.last_mut()?;
            (last.t, last.at) = (time, turn.into());
            Some(run)
        })
    }

    /// Appends a wait until `time`, unless the plan has already reached that time.
    fn wait_until(&mut self, time: f64) {
        let last = &self.steps[self.steps.len() - 1];
        if time > last.t {
            self.steps.push(PlanStep::new(time, last.at).crouching(self.world.player().can_crouch()));
        }
    }

    /// Whether `action` can be done as soon as the player arrives, so that he waits after it and not before.
    fn can_act_on_arrival(&self, action: &Action, world_state: &WorldState) -> bool {
        let world = self.world;
        let last = &self.steps[self.steps.len() - 1];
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
            // A door that opens sooner could let a guard see more.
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

    /// Does `action` at the end of the plan. A step holds one action, so a second one gets a step of its own.
    fn append_action(&mut self, action: &Action) {
        let last = self.steps.len() - 1;
        match &self.steps[last] {
            PlanStep { action: None, .. } => self.steps[last].action = Some(action.clone()),
            &PlanStep { t, at, crouched, .. } => {
                self.steps.push(PlanStep::new(t, at).crouching(crouched).doing(action.clone()))
            }
        }
    }

    /// Whether the player needs all of `time` to run along `path`.
    fn needs_full_speed(&self, path: Segment, time: Span, world_state: &WorldState) -> bool {
        time.length() - path.length() / self.world.player().top_speed(world_state.player.carrying.is_some())
            <= self.negligible_time()
    }

    /// An unseen run along `path`, upright if possible, after which the player is safe at its end until the time
    /// `due`. He is known to be safe at its start during `safe_at_start`. Returns `None` if no run is found.
    fn try_run(
        &mut self,
        path: Segment,
        safe_at_start: Span,
        due: f64,
        world_state: &WorldState,
    ) -> Option<Run> {
        let world = self.world;
        let meets_door_or_trigger = !world.is_basic()
            && (world_state.door_on(world, path).is_some() || world_state.trigger_on(world, path).is_some());
        if meets_door_or_trigger || !is_walkable(world, path) {
            return None;
        }
        let mut stances =
            [false, true].into_iter().filter(|&is_crouched| !is_crouched || world.player().can_crouch());
        stances.find_map(|is_crouched| {
            Some(Run {
                time: self.run_time(path, safe_at_start, due, is_crouched, world_state)?,
                is_crouched,
            })
        })
    }

    /// The departure and the arrival of such a run in one stance.
    ///
    /// It tries four timings in order: leave at once, leave at the old time, leave as late as possible, and walk
    /// slowly for the whole time.
    fn run_time(
        &mut self,
        path: Segment,
        safe_at_start: Span,
        due: f64,
        is_crouched: bool,
        world_state: &WorldState,
    ) -> Option<Span> {
        let duration = path.length()
            / self.world.player().speed_when(world_state.player.carrying.is_some(), is_crouched);
        if is_crouched
            && safe_at_start.from + duration > due + self.world.epsilon() / 2.0 / self.world.player().speed
        {
            return None;
        }
        let at_full_speed = |departure: f64| Span::new(departure, later_by(departure, duration).min(due));
        let latest = earlier_by(due, duration).max(safe_at_start.from);
        let has_time_to_spare = latest - safe_at_start.from > self.negligible_time();
        let later_timings = [
            (safe_at_start.from < safe_at_start.to && safe_at_start.to < latest)
                .then(|| at_full_speed(safe_at_start.to)),
            Some(at_full_speed(latest)),
            Some(Span::new(safe_at_start.from, due)),
        ];
        let mut timings = [at_full_speed(safe_at_start.from)]
            .into_iter()
            .chain(later_timings.into_iter().flatten().filter(|_| has_time_to_spare));
        timings.find(|&run| {
            let waits =
                [(path.from, Span::new(safe_at_start.to, run.from)), (path.to, Span::new(run.to, due))];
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
