//! Turns a path over the roadmap into something like play: straight runs, and no needless wait or take-down.
//!
//! Every change keeps the plan valid and never makes it end later.

use ghostrun_world::check::Audit;
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::level::World;
use ghostrun_world::patrol::TIME_ROUNDING;
use ghostrun_world::sight::Track;
use ghostrun_world::situation::Situation;
use ghostrun_world::{Action, Bodies, PlanStep};

use crate::effort::Effort;
use crate::roadmap::is_walkable;

const MOST_PASSES: usize = 6;
/// A run stops growing after this many steps in a row that it cannot reach.
const MOST_MISSES: usize = 6;
/// Halvings in the search for how much of a wait is needed.
const WAIT_HALVINGS: usize = 4;

/// A wait is a mere hesitation if it is shorter than this share of a walk beside it.
const HESITATION: f64 = 0.25;

/// New runs keep about `slack` away from cones.
pub async fn polish<'w>(
    world: &'w World,
    steps: Vec<PlanStep>,
    slack: f64,
    effort: &mut Effort<'w>,
) -> Vec<PlanStep> {
    let mut polisher = Polisher { world, steps, effort };
    for pass in 0..MOST_PASSES {
        let before = polisher.steps.len();
        polisher.straighten(slack).await;
        polisher.spare_guards().await;
        polisher.hurry(pass == 0).await;
        if polisher.steps.len() >= before {
            break;
        }
    }
    polisher.smooth_over_hesitations().await;
    // Each of these can make room for the other.
    while polisher.spare_guards().await | polisher.hurry(false).await {}
    polisher.steps
}

/// Whether `steps` passes the exact check, given that those before `first_changed` are sound.
pub async fn passes(
    world: &World,
    steps: &[PlanStep],
    first_changed: usize,
    effort: &mut Effort<'_>,
) -> bool {
    effort.lookout.set_slack(0.0);
    let mut audit = Audit::new(world, steps);
    for index in 0.. {
        let (checked, work) = match index < first_changed {
            true => (audit.trust_next(&mut effort.lookout), 1),
            false => (audit.check_next(&mut effort.lookout), 5),
        };
        match checked {
            Ok(true) => effort.breathe(work).await,
            Ok(false) => return true,
            Err(_) => break,
        }
    }
    false
}

struct Polisher<'a, 'w> {
    world: &'w World,
    steps: Vec<PlanStep>,
    effort: &'a mut Effort<'w>,
}

impl Polisher<'_, '_> {
    /// Replaces stretches between actions with single runs. Time that a run saves is spent waiting at its
    /// end, and the next run uses it if it can, so waits gather where they are needed.
    async fn straighten(&mut self, slack: f64) {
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
                if let Some(run) = self.run_time(Segment::new(from, step.at.into()), here, step.t, &situation)
                {
                    best = (next, run);
                }
                if step.action.is_some() || next >= best.0 + MOST_MISSES {
                    break;
                }
            }
            let (run, step) = (best.1, &old[best.0]);
            if step.at != old[index].at {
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

    /// When to run `path` so as to be at its end, unseen, until `due`. Staying at its start is safe during `here`.
    fn run_time(&mut self, path: Segment, here: Span, due: f64, situation: &Situation) -> Option<Span> {
        let duration = path.length() / self.world.top_speed(situation.carrying.is_some());
        if !is_walkable(self.world, path) {
            return None;
        }
        let at_full_speed = |departure: f64| Span::new(departure, (departure + duration).min(due));
        let latest = (due - duration).max(here.from);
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
                self.effort.lookout.first_to_see(track, |guard| situation.is_up(guard)) == Ok(None)
            })
        })
    }

    /// Cuts each wait or slow walk short, if all that follows can then happen that much sooner. Returns
    /// whether any was cut out altogether.
    async fn hurry(&mut self, trims_needed_waits: bool) -> bool {
        let mut has_cut = false;
        for index in (1..self.steps.len()).rev() {
            self.effort.breathe(1).await;
            let (before, step) = (&self.steps[index - 1], &self.steps[index]);
            let last_action = self.steps[..index].iter().rev().find_map(|step| step.action.as_ref());
            let is_carrying = matches!(last_action, Some(Action::Takedown(_)))
                && self.world.def.rules.bodies != Bodies::Vanish;
            let distance = Vec2::from(before.at).distance(step.at.into());
            let idle = step.t - before.t - distance / self.world.top_speed(is_carrying);
            if idle <= if distance > 0.0 { self.negligible_time() + TIME_ROUNDING * step.t } else { 0.0 } {
                continue;
            }
            if self.try_sooner(index, idle, distance == 0.0).await {
                has_cut = true;
            } else if trims_needed_waits {
                for halvings in 1..=WAIT_HALVINGS {
                    self.try_sooner(index, idle / f64::from(1u32 << halvings), false).await;
                }
            }
        }
        has_cut
    }

    /// Brings the step at `index` and all after it forward `by`, which may use up a wait.
    async fn try_sooner(&mut self, index: usize, by: f64, ends_wait: bool) -> bool {
        self.effort.spend(self.steps.len() / 4);
        let mut steps = self.steps.clone();
        let earliest = steps[index - 1].t;
        steps[index..].iter_mut().for_each(|step| step.t = (step.t - by).max(earliest));
        if ends_wait {
            steps[index].t = earliest;
            if steps[index].action.is_none() || steps[index - 1].action.is_none() {
                let spent = steps.remove(index);
                steps[index - 1].action = steps[index - 1].action.take().or(spent.action);
            }
        }
        self.adopt(steps, index).await
    }

    /// Replaces each brief wait with a slightly slower walk to or from it.
    async fn smooth_over_hesitations(&mut self) {
        for end in (1..self.steps.len()).rev() {
            let time_to = |index: usize| {
                self.steps
                    .get(index)
                    .filter(|_| index > 0)
                    .map_or(0.0, |step| step.t - self.steps[index - 1].t)
            };
            if end >= self.steps.len() || self.steps[end].at != self.steps[end - 1].at {
                continue;
            }
            let options = [(end - 1, time_to(end - 1)), (end, time_to(end + 1))];
            let wait = time_to(end);
            for (redundant, _) in options.into_iter().filter(|&(_, walk)| wait < HESITATION * walk) {
                let mut steps = self.steps.clone();
                if steps.remove(redundant).action.is_none() && self.adopt(steps, redundant).await {
                    break;
                }
            }
        }
    }

    /// Leaves standing each guard whom the route does not need down. Returns whether there was one.
    async fn spare_guards(&mut self) -> bool {
        let mut has_spared = false;
        for index in (0..self.steps.len()).rev().filter(|_| !self.world.def.rules.clear_all) {
            if !matches!(self.steps[index].action, Some(Action::Takedown(_))) {
                continue;
            }
            let mut steps = self.steps.clone();
            steps[index].action = None;
            if let Some(drop) = steps[index..].iter_mut().find(|step| step.action.is_some()) {
                drop.action.take_if(|action| *action == Action::Drop);
            }
            has_spared |= self.adopt(steps, index).await;
        }
        has_spared
    }

    async fn adopt(&mut self, steps: Vec<PlanStep>, first_changed: usize) -> bool {
        let is_valid = passes(self.world, &steps, first_changed, self.effort).await;
        if is_valid {
            self.steps = steps;
        }
        is_valid
    }

    fn negligible_time(&self) -> f64 {
        100.0 * self.world.epsilon / self.world.def.player.speed
    }
}
