//! Putting a series of questions to the solver, within one budget of time.
//!
//! Each question gets a fixed amount of *work*, so that the answers are the same on every machine. Work is counted
//! in slices. A slice is one step of a [`Search`], which takes about a tenth of a millisecond. The budget of time can
//! only cut a question short, and the inquiry records whether that has happened.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use ghostrun_solve::{
    Objective, Optimality, Options, Proof, Search, Stuck, Verdict, proof_of, search_without_bounds,
    search_without_proof,
};
use ghostrun_world::{Level, LevelDef, Plan};

use crate::edits::edited;

/// The slices that the first plan of a small level takes. Each time that a level's first plan takes this many, later
/// questions get their stated work once more.
const SLICES_OF_A_SMALL_LEVEL: f64 = 25.0;
/// Longer budgets are cut to this, because adding them to an `Instant` could overflow.
const MAX_BUDGET: Duration = Duration::from_secs(1 << 31);
/// The slices between two reports of where the search for the verdict is stuck. They take about a tenth of a second.
const SLICES_PER_REPORT: usize = 500;
/// The work for a question that may take all the time that there is.
pub const UNLIMITED_WORK: f64 = f64::INFINITY;

/// The solver's answer to the question whether a level has a plan.
#[derive(Clone)]
pub enum Answer {
    /// A verified plan and, if an objective was set, whether the plan is proved the best.
    Plan(Plan, Option<Optimality>),
    /// It is proved that there is no plan.
    Impossible(Proof),
    /// The question was not settled, for the given reason.
    Unknown(String),
}

impl Answer {
    /// The plan, if one was found.
    pub fn plan(self) -> Option<Plan> {
        if let Self::Plan(plan, _) = self { Some(plan) } else { None }
    }

    /// The kind of answer, without its contents.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Plan(..) => Verdict::Solved,
            Self::Impossible(_) => Verdict::Impossible,
            Self::Unknown(_) => Verdict::Unknown,
        }
    }

    /// Whether it is proved that there is no plan.
    pub fn is_impossible(&self) -> bool {
        matches!(self, Self::Impossible(_))
    }

    fn out_of_time() -> Self {
        Self::Unknown("the budget ran out".into())
    }
}

/// A series of questions to the solver that share one budget of time.
///
/// The series is divided into phases. Each phase may use only a share of the time that is left, so that one hard
/// question cannot take the time of all the later ones.
pub struct Inquiry<'a> {
    deadline: Instant,
    phase_deadline: Cell<Instant>,
    /// The factor by which the stated work of each question is multiplied.
    effort: Cell<f64>,
    is_calibrated: Cell<bool>,
    /// The slices that the latest question has used.
    slices_used: Cell<f64>,
    is_cut_short: Cell<bool>,
    /// What the present phase is looking for, in words.
    phase: RefCell<String>,
    /// Called often with the name of the phase.
    on_progress: &'a dyn Fn(&str),
    /// Called often. It returns false to cancel the inquiry.
    is_wanted: &'a dyn Fn() -> bool,
    /// Called now and then while [`Self::ask_for_the_verdict`] has no answer.
    on_stuck: &'a dyn Fn(&Stuck),
}

impl<'a> Inquiry<'a> {
    /// Starts the clock. `effort` multiplies the work of each question, and `on_progress` is called often with the
    /// name of the phase.
    pub fn new(budget: Duration, effort: f64, on_progress: &'a dyn Fn(&str)) -> Self {
        let deadline = Instant::now() + budget.min(MAX_BUDGET);
        Self {
            deadline,
            phase_deadline: deadline.into(),
            effort: effort.into(),
            is_calibrated: false.into(),
            slices_used: 0.0.into(),
            is_cut_short: false.into(),
            phase: RefCell::default(),
            on_progress,
            is_wanted: &|| true,
            on_stuck: &|_| {},
        }
    }

    /// Lets the caller cancel. `is_wanted` is called often, and false from it counts as the end of the budget.
    pub fn while_wanted(self, is_wanted: &'a dyn Fn() -> bool) -> Self {
        Self { is_wanted, ..self }
    }

    /// Makes the search for the verdict call `on_stuck` now and then, for as long as it has no answer.
    pub fn telling(self, on_stuck: &'a dyn Fn(&Stuck)) -> Self {
        Self { on_stuck, ..self }
    }

    /// Begins a phase that may use this `share`, from 0 to 1, of the time that is left.
    pub fn begin(&self, phase: &str, share: f64) {
        let now = Instant::now();
        self.phase_deadline.set(now + self.deadline.saturating_duration_since(now).mul_f64(share));
        self.phase.replace(phase.into());
    }

    /// Scales the work of later questions to the level's size, judged by the work that the latest question took. Only
    /// the first call does anything.
    pub fn calibrate(&self) {
        if !self.is_calibrated.replace(true) {
            self.effort.set(self.effort.get() * (1.0 + self.slices_used.get() / SLICES_OF_A_SMALL_LEVEL));
        }
    }

    /// The work that the latest question took, in the units in which work is stated: slices divided by the effort.
    pub fn last_work(&self) -> f64 {
        self.slices_used.get() / self.effort.get()
    }

    /// The time that the present phase may still take.
    pub fn time_left(&self) -> Duration {
        self.phase_deadline.get().saturating_duration_since(Instant::now())
    }

    /// Reports progress, and returns whether the present phase may go on. The caller is expected to stop on false, so
    /// false also marks the inquiry as cut short.
    pub fn has_time(&self) -> bool {
        (self.on_progress)(&self.phase.borrow());
        let is_over = self.is_phase_over();
        if is_over {
            self.is_cut_short.set(true);
        }
        !is_over
    }

    /// Whether the whole budget is spent, whatever the phase. True also marks the inquiry as cut short.
    pub fn is_over(&self) -> bool {
        let is_over = Instant::now() >= self.deadline || !(self.is_wanted)();
        if is_over {
            self.is_cut_short.set(true);
        }
        is_over
    }

    /// Tells the inquiry that a query with its own limits on work and on time has given up. If the phase is over, the
    /// budget may have been the cause, so the inquiry is marked as cut short.
    pub fn record_abandoned_query(&self) {
        if self.is_phase_over() {
            self.is_cut_short.set(true);
        }
    }

    fn is_phase_over(&self) -> bool {
        Instant::now() >= self.phase_deadline.get() || !(self.is_wanted)()
    }

    /// Whether the budget has ended anything early, so that another machine could get other answers.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short.get()
    }

    /// Begins a question that may take this much `work`. Call the result before each slice: it returns whether the
    /// question may go on.
    pub fn allowance(&self, work: f64) -> impl FnMut() -> bool {
        let max_slices = work * self.effort.get();
        self.slices_used.set(0.0);
        move || {
            let used = self.slices_used.replace(self.slices_used.get() + 1.0);
            used < max_slices && self.has_time()
        }
    }

    /// Asks for any plan, or for a proof that there is none, for as long as the phase lasts. If the answer is unknown,
    /// it comes with how far the search got.
    pub fn ask_for_the_verdict(&self, level: &Level) -> (Answer, Option<Stuck>) {
        let mut search = Search::new(level, &Options::default().with_budget(Duration::MAX));
        let mut may_continue = self.allowance(UNLIMITED_WORK);
        for slices in 1_usize.. {
            if !may_continue() || search.run_for(Duration::ZERO).is_some() {
                break;
            }
            if slices.is_multiple_of(SLICES_PER_REPORT) {
                search.stuck().inspect(|stuck| (self.on_stuck)(stuck));
            }
        }
        let stuck = search.stuck();
        (self.conclude(search), stuck)
    }

    /// Asks for a plan with this `objective`, or for a proof that there is none.
    pub fn ask(&self, level: &Level, objective: Objective, work: f64) -> Answer {
        self.ask_with(level, Options::default().with_objective(objective), work)
    }

    /// Asks for a plan that meets `options`, or for a proof that there is none. The options' own budget is ignored.
    pub fn ask_with(&self, level: &Level, options: Options, work: f64) -> Answer {
        self.run(search_without_bounds(level, &options.with_budget(Duration::MAX)), work)
    }

    /// Asks for any plan of `level` after `edit`, or for a proof that there is none.
    pub fn ask_edited(&self, level: &Level, work: f64, edit: impl FnOnce(&mut LevelDef)) -> Answer {
        if !self.has_time() {
            return Answer::out_of_time();
        }
        match edited(level, edit) {
            Ok(level) => self.ask(&level, Objective::Any, work),
            Err(problem) => Answer::Unknown(problem),
        }
    }

    /// Looks for a plan that meets `options`, and spends no work on a proof that there is none.
    pub fn find_plan(&self, level: &Level, options: Options, work: f64) -> Option<Plan> {
        self.run(search_without_proof(level, &options.with_budget(Duration::MAX)), work).plan()
    }

    /// Looks for any plan of `level` after `edit`, and spends no work on a proof that there is none.
    pub fn find_plan_edited(
        &self,
        level: &Level,
        work: f64,
        edit: impl FnOnce(&mut LevelDef),
    ) -> Option<Plan> {
        self.find_plan(&edited(level, edit).ok()?, Options::default(), work)
    }

    /// Runs `search` a slice at a time, until it ends or its work or the phase's time is used up.
    fn run(&self, mut search: Search, work: f64) -> Answer {
        let mut may_continue = self.allowance(work);
        while may_continue() && search.run_for(Duration::ZERO).is_none() {}
        self.conclude(search)
    }

    /// Ends `search`, and gives the answer that it has so far.
    fn conclude(&self, search: Search) -> Answer {
        let proof = proof_of(&search).cloned();
        search.canceller().cancel();
        let outcome = search.finish();
        match (outcome.plan, proof) {
            (Some(plan), _) => Answer::Plan(plan, outcome.optimality),
            (None, Some(proof)) => Answer::Impossible(proof),
            (None, None) if !self.has_time() => Answer::out_of_time(),
            (None, None) => Answer::Unknown(outcome.reason.unwrap_or_default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_query_cuts_the_inquiry_short_only_if_time_is_up() {
        for (budget, is_cut_short) in [(Duration::MAX, false), (Duration::ZERO, true)] {
            let inquiry = Inquiry::new(budget, 1.0, &|_| {});
            inquiry.record_abandoned_query();
            assert_eq!(inquiry.is_cut_short(), is_cut_short);
        }
    }

    #[test]
    fn an_allowance_is_its_work_times_the_effort_and_using_it_up_is_not_being_cut_short() {
        let inquiry = Inquiry::new(Duration::MAX, 2.0, &|_| {});
        let slices = std::iter::repeat_with(inquiry.allowance(5.0)).take_while(|&may| may).count();
        assert_eq!(slices, 10);
        assert!(!inquiry.is_cut_short());
    }
}
