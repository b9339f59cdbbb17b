//! Solving, at one go or a slice at a time.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::time::Duration;

use ghostrun::solver::Solution;
use ghostrun::text::to_json;
use ghostrun::{Action, Level, Options, Plan, PlanStep, Search, Verdict};
use serde_json::json;

use crate::boundary::{Checked, Failure, GhostrunStatus, attempt, call};
use crate::handles::{Handle, free, issue, with};
use crate::level::{self, GhostrunLevel};
use crate::memory::{GhostrunPoint, c_string, fill, give, give_text, lend, slot, text};
use crate::options;

/// A solve, which works only inside calls.
pub struct GhostrunSearch {
    search: Search,
    /// Once it has ended with a plan.
    steps: Vec<Step>,
}

impl Handle for GhostrunSearch {
    const NAME: &'static str = "search";
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunVerdict {
    /// The search has not ended.
    Pending = 0,
    /// A plan passed the exact check.
    Solved = 1,
    /// It is proved that there is no plan.
    Impossible = 2,
    /// No plan was found, and none was ruled out.
    Unknown = 3,
}

/// What the player does on arrival.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunAction {
    None = 0,
    /// `subject` is the guard.
    Takedown = 1,
    Drop = 2,
    /// `subject` is the distraction.
    Distract = 3,
    /// `subject` is the door, item, switch, passage or health pack.
    Use = 4,
    /// `subject` is the guard, and `means` the weapon.
    Shoot = 5,
    /// `means` is the noisemaker, which lands at `to`.
    Throw = 6,
    /// Here and in other enums: a kind that the header has no name for.
    Other = 255,
}

/// The player moves at a steady speed from each step to the next.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunStep {
    pub time: f64,
    pub at: GhostrunPoint,
    pub to: GhostrunPoint,
    /// This and `means` are ids or "". They last as long as the search, and are not to be freed.
    pub subject: *const c_char,
    pub means: *const c_char,
    pub action: GhostrunAction,
    /// On the way here.
    pub is_crouched: bool,
}

/// It owns the text that a [`GhostrunStep`] points to.
struct Step {
    step: PlanStep,
    action: GhostrunAction,
    subject: CString,
    means: CString,
}

impl Step {
    fn new(step: &PlanStep) -> Self {
        let (action, subject, means): (_, &str, &str) = match &step.action {
            None => (GhostrunAction::None, "", ""),
            Some(Action::Takedown(guard)) => (GhostrunAction::Takedown, guard, ""),
            Some(Action::Drop) => (GhostrunAction::Drop, "", ""),
            Some(Action::Distract(id)) => (GhostrunAction::Distract, id, ""),
            Some(Action::Use(id)) => (GhostrunAction::Use, id, ""),
            Some(Action::Shoot { guard, weapon }) => (GhostrunAction::Shoot, guard, weapon),
            Some(Action::Throw { noisemaker, .. }) => (GhostrunAction::Throw, "", noisemaker),
            Some(_) => (GhostrunAction::Other, "", ""),
        };
        Self { step: step.clone(), action, subject: c_string(subject), means: c_string(means) }
    }

    fn plain(&self) -> GhostrunStep {
        let to = if let Some(Action::Throw { to, .. }) = self.step.action { to } else { self.step.at };
        GhostrunStep {
            time: self.step.t,
            at: self.step.at.into(),
            to: to.into(),
            subject: self.subject.as_ptr(),
            means: self.means.as_ptr(),
            action: self.action,
            is_crouched: self.step.crouched,
        }
    }
}

impl GhostrunSearch {
    fn new(level: &Level, options: &Options) -> Checked<Self> {
        let level = level.with_bodies(options.bodies).map_err(Failure::of_the_level)?;
        Ok(Self { search: Search::new(&level, options), steps: Vec::new() })
    }

    fn run(&mut self, slice: Duration) -> GhostrunVerdict {
        let Some(outcome) = self.search.run_for(slice) else { return GhostrunVerdict::Pending };
        if let Some(Plan { steps, .. }) = outcome.plan.as_ref().filter(|_| self.steps.is_empty()) {
            self.steps = steps.iter().map(Step::new).collect();
        }
        match outcome.verdict {
            Verdict::Solved => GhostrunVerdict::Solved,
            Verdict::Impossible => GhostrunVerdict::Impossible,
            Verdict::Unknown => GhostrunVerdict::Unknown,
        }
    }

    fn json(&mut self) -> String {
        Solution::of(&mut self.search, &|_| {}).to_json()
    }
}

/// Solves the text of a level file at one go, and gives what `ghostrun solve --json` does. A failure gives
/// `{"error": MESSAGE, "status": NUMBER}`. Free it with ghostrun_string_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_solve_json(level: *const c_char, options: *const c_char) -> *mut c_char {
    let result = attempt(|| {
        let level = level::parse(unsafe { text("level", level) }?)?;
        Ok(GhostrunSearch::new(&level, &unsafe { options::read("options", options) }?)?.json())
    });
    lend(&result.unwrap_or_else(|it| to_json(&json!({"error": it.message, "status": it.status as u32}))))
}

/// A search that has done no work yet. Freeing it cancels it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_search_new(
    level: *const GhostrunLevel,
    options: *const c_char,
    search: Option<&mut MaybeUninit<*mut GhostrunSearch>>,
) -> GhostrunStatus {
    call(|| {
        issue(search, || {
            GhostrunSearch::new(&level::shared(level)?, &unsafe { options::read("options", options) }?)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_search_free(search: *mut GhostrunSearch) -> GhostrunStatus {
    free(search)
}

/// Works for about this long, which may be INFINITY. Even 0 makes progress. The slices never change the plan.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_search_run(
    search: *mut GhostrunSearch,
    seconds: f64,
    verdict: Option<&mut MaybeUninit<GhostrunVerdict>>,
) -> GhostrunStatus {
    with(search, |it| {
        give("verdict", verdict, || match seconds >= 0.0 {
            true => Ok(it.run(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))),
            false => Err(GhostrunStatus::OutOfRange.because(format!("`seconds` cannot be {seconds}"))),
        })
    })
}

/// Finishes the search, and gives the steps of its plan. There are none unless the level is solved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_search_steps(
    search: *mut GhostrunSearch,
    steps: *mut GhostrunStep,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> GhostrunStatus {
    with(search, |it| {
        let count = slot("count", count)?;
        it.run(Duration::MAX);
        count.write(it.steps.len());
        unsafe { fill("steps", steps, capacity, it.steps.iter().map(Step::plain)) }
    })
}

/// Finishes the search, and gives what `ghostrun solve --json` does. Finding why a level is impossible may take
/// the rest of the budget.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_search_json(
    search: *mut GhostrunSearch,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    with(search, |it| give_text("json", json, || Ok(it.json())))
}
