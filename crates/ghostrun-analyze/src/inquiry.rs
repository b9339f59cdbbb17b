//! Putting questions to the solver.
//!
//! Every question is "has this changed level a plan?", and gets a set amount of work, so that the answers are
//! the same on every machine. The budget only cuts that short.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use ghostrun_solve::{Objective, Optimality, Options, Proof, Search, Verdict};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::{Level, LevelDef, Plan};

/// A question gets its stated work again for each this many slices that the level's first plan took.
const SLICES_OF_A_SMALL_LEVEL: f64 = 25.0;
/// `Instant` cannot count much further.
const LONGEST: Duration = Duration::from_secs(1 << 31);
/// Work without end, for a question that may take all the time there is.
pub const ENDLESS: f64 = f64::INFINITY;

#[derive(Clone)]
pub enum Answer {
    Plan(Plan, Option<Optimality>),
    Impossible(Proof),
    /// With the reason.
    Unknown(String),
}

impl Answer {
    pub fn plan(self) -> Option<Plan> {
        if let Self::Plan(plan, _) = self { Some(plan) } else { None }
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Plan(..) => Verdict::Solved,
            Self::Impossible(_) => Verdict::Impossible,
            Self::Unknown(_) => Verdict::Unknown,
        }
    }

    pub fn is_impossible(&self) -> bool {
        matches!(self, Self::Impossible(_))
    }
}

pub struct Inquiry<'a> {
    end: Instant,
    phase_end: Cell<Instant>,
    effort: Cell<f64>,
    is_calibrated: Cell<bool>,
    last_slices: Cell<f64>,
    is_cut_short: Cell<bool>,
    phase: RefCell<String>,
    /// Is told the phase, often.
    on_progress: &'a dyn Fn(&str),
    is_wanted: &'a dyn Fn() -> bool,
}

impl<'a> Inquiry<'a> {
    pub fn new(budget: Duration, effort: f64, on_progress: &'a dyn Fn(&str)) -> Self {
        let end = Instant::now() + budget.min(LONGEST);
        Self {
            end,
            phase_end: end.into(),
            effort: effort.into(),
            is_calibrated: false.into(),
            last_slices: 0.0.into(),
            is_cut_short: false.into(),
            phase: RefCell::default(),
            on_progress,
            is_wanted: &|| true,
        }
    }

    /// It also ends once `is_wanted`, which is asked often, says no.
    pub fn while_wanted(self, is_wanted: &'a dyn Fn() -> bool) -> Self {
        Self { is_wanted, ..self }
    }

    /// What follows may use this `share` of the time that is left.
    pub fn begin(&self, phase: &str, share: f64) {
        let now = Instant::now();
        self.phase_end.set(now + self.end.saturating_duration_since(now).mul_f64(share));
        self.phase.replace(phase.into());
    }

    /// Gives later questions more work, in step with what the last one took. Only the first call does anything.
    pub fn calibrate(&self) {
        if !self.is_calibrated.replace(true) {
            self.effort.set(self.effort.get() * (1.0 + self.last_slices.get() / SLICES_OF_A_SMALL_LEVEL));
        }
    }

    /// What the last question took, in the units in which work is asked for.
    pub fn last_work(&self) -> f64 {
        self.last_slices.get() / self.effort.get()
    }

    /// The time that the present phase may still take.
    pub fn time_left(&self) -> Duration {
        self.phase_end.get().saturating_duration_since(Instant::now())
    }

    pub fn has_time(&self) -> bool {
        (self.on_progress)(&self.phase.borrow());
        let has_time = Instant::now() < self.phase_end.get() && (self.is_wanted)();
        self.is_cut_short.set(self.is_cut_short.get() || !has_time);
        has_time
    }

    /// Whether the whole budget is spent, whatever the phase.
    pub fn is_over(&self) -> bool {
        let is_over = Instant::now() >= self.end || !(self.is_wanted)();
        self.is_cut_short.set(self.is_cut_short.get() || is_over);
        is_over
    }

    /// Whether the budget has ended anything early.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short.get()
    }

    /// Says yes to about this many `slices` of work, each a tenth of a millisecond or so.
    pub fn allowance(&self, slices: f64) -> impl FnMut() -> bool {
        let most = slices * self.effort.get();
        self.last_slices.set(0.0);
        move || self.last_slices.replace(self.last_slices.get() + 1.0) < most && self.has_time()
    }

    pub fn ask_with(&self, level: &Level, options: Options, slices: f64) -> Answer {
        self.run(Search::new(level, &options.with_budget(Duration::MAX)), slices)
    }

    /// For when it does not matter why there is no plan.
    pub fn seek(&self, level: &Level, options: Options, slices: f64) -> Option<Plan> {
        self.run(ghostrun_solve::search_without_proof(level, &options.with_budget(Duration::MAX)), slices)
            .plan()
    }

    /// Seeks any plan of `level` after an `edit`.
    pub fn seek_if(&self, level: &Level, slices: f64, edit: impl FnOnce(&mut LevelDef)) -> Option<Plan> {
        self.seek(&edited(level, edit).ok()?, Options::default(), slices)
    }

    fn run(&self, mut search: Search, slices: f64) -> Answer {
        let mut may_go_on = self.allowance(slices);
        while may_go_on() && search.run_for(Duration::ZERO).is_none() {}
        let proof = ghostrun_solve::proof_of(&search).cloned();
        search.canceller().cancel();
        let outcome = search.finish();
        match (outcome.plan, proof) {
            (Some(plan), _) => Answer::Plan(plan, outcome.optimality),
            (None, Some(proof)) => Answer::Impossible(proof),
            (None, None) if !self.has_time() => Answer::Unknown("the budget ran out".into()),
            (None, None) => Answer::Unknown(outcome.reason.unwrap_or_default()),
        }
    }

    pub fn ask(&self, level: &Level, objective: Objective, slices: f64) -> Answer {
        self.ask_with(level, Options::default().with_objective(objective), slices)
    }

    /// Asks for any plan of `level` after an `edit`.
    pub fn ask_if(&self, level: &Level, slices: f64, edit: impl FnOnce(&mut LevelDef)) -> Answer {
        if !self.has_time() {
            return Answer::Unknown("the budget ran out".into());
        }
        match edited(level, edit) {
            Ok(level) => self.ask(&level, Objective::Any, slices),
            Err(problem) => Answer::Unknown(problem),
        }
    }
}

pub fn edited(level: &Level, edit: impl FnOnce(&mut LevelDef)) -> Result<Level, String> {
    let mut def = level.def().clone();
    edit(&mut def);
    World::of(level).assumptions().compile(def).map_err(|error| error.problem().into())
}

/// An edit: the plan must end by `time`.
pub fn finish_by(time: f64) -> impl FnOnce(&mut LevelDef) {
    move |def| def.rules.time_limit = Some(def.rules.time_limit.map_or(time, |limit| limit.min(time)))
}

/// An edit: nobody may be taken down.
pub fn unarmed(def: &mut LevelDef) {
    def.guards.iter_mut().for_each(|guard| guard.is_spared = true);
}

/// An edit: `guard` must be up at the end.
pub fn leave_standing(guard: SensorId) -> impl FnOnce(&mut LevelDef) {
    move |def| {
        def.guards[guard.index()].is_spared = true;
        unbeatable(def, guard);
    }
}

/// An edit: a fight with `guard` is lost in its first round.
pub fn unbeatable(def: &mut LevelDef, guard: SensorId) {
    if let (Some(combat), guard) = (&def.rules.combat, &mut def.guards[guard.index()]) {
        (guard.health, guard.attack) = (Some(2.0 * combat.attack), Some(combat.health));
    }
}

/// An edit: being noticed ends the run.
pub fn peaceable(def: &mut LevelDef) {
    def.rules.combat = None;
}

/// An edit: no take-down and no fight.
pub fn ghostly(def: &mut LevelDef) {
    unarmed(def);
    peaceable(def);
}
