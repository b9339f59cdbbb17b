//! Solving a level, in one call or a slice of time in each frame.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::time::Duration;

use ghostrun::solver::Solution;
use ghostrun::text::to_json;
use ghostrun::{Action, Level, Options, PlanStep, Search, Verdict};
use serde_json::json;

use crate::boundary::{catch_failure, status_of};
use crate::handles::{Object, free, with_object, write_handle};
use crate::level::{GhostrunLevel, level_of, parse_level};
use crate::memory::{require_out, write_array, write_out};
use crate::options::read_options;
use crate::point::GhostrunPoint;
use crate::status::{Failure, Fallible, GhostrunStatus};
use crate::text::{allocate_text, c_string, read_text, write_text};

/// A search for a plan. It has no thread of its own, and works only during calls.
pub struct GhostrunSearch {
    search: Search,
    /// The steps of the plan. Empty until the search has ended with a plan.
    steps: Vec<OwnedStep>,
}

impl Object for GhostrunSearch {
    const NAME: &'static str = "search";
}

/// What a search has found out about a level.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunVerdict {
    /// The search has not ended.
    Pending = 0,
    /// A plan was found, and passed exact verification.
    Solved = 1,
    /// The level is proved to have no plan.
    Impossible = 2,
    /// No plan was found, and the level was not proved impossible.
    Unknown = 3,
}

/// What the player does on arriving at a step. The comments name the step's fields that hold the details.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunAction {
    None = 0,
    /// The player takes down the guard `subject`.
    Takedown = 1,
    /// The player puts down a body.
    Drop = 2,
    /// The player sets off the distraction `subject`.
    Distract = 3,
    /// The player uses the door, item, switch, passage or health pack `subject`.
    Use = 4,
    /// The player shoots the guard `subject` with the weapon `means`.
    Shoot = 5,
    /// The player throws the noisemaker `means`, which lands at `to`.
    Throw = 6,
    /// An action that this header has no name for.
    Other = 255,
}

/// One step of a plan. The player moves in a straight line at a steady speed from each step to the next.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunStep {
    /// When the player is at `at`, in seconds from the start.
    pub time: f64,
    pub at: GhostrunPoint,
    /// Where a thrown noisemaker lands. For other actions this equals `at`.
    pub to: GhostrunPoint,
    /// The id of what the action is done to, or "". The text lasts as long as the search. Do not free it.
    pub subject: *const c_char,
    /// The id of the weapon or noisemaker, or "". The text lasts as long as the search. Do not free it.
    pub means: *const c_char,
    pub action: GhostrunAction,
    /// Whether the player crouches while moving to this step.
    pub is_crouched: bool,
}

/// A step of a plan, with the strings that its [`GhostrunStep`] points to.
struct OwnedStep {
    step: PlanStep,
    action: GhostrunAction,
    subject: CString,
    means: CString,
}

impl OwnedStep {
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

    fn as_c_step(&self) -> GhostrunStep {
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
    fn new(level: &Level, options: &Options) -> Fallible<Self> {
        let level = level.with_bodies(options.bodies).map_err(Failure::bad_level)?;
        Ok(Self { search: Search::new(&level, options), steps: Vec::new() })
    }

    /// Searches for about `slice`, and returns the verdict so far.
    fn run(&mut self, slice: Duration) -> GhostrunVerdict {
        let Some(outcome) = self.search.run_for(slice) else { return GhostrunVerdict::Pending };
        // The steps are made only once, because C may hold pointers into them.
        if let Some(plan) = &outcome.plan
            && self.steps.is_empty()
        {
            self.steps = plan.steps.iter().map(OwnedStep::new).collect();
        }
        match outcome.verdict {
            Verdict::Solved => GhostrunVerdict::Solved,
            Verdict::Impossible => GhostrunVerdict::Impossible,
            Verdict::Unknown => GhostrunVerdict::Unknown,
        }
    }

    /// Finishes the search, and returns the text that `ghostrun solve --json` prints.
    fn result_json(&mut self) -> String {
        Solution::of(&mut self.search, &|_| {}).to_json()
    }
}

/// Solves the text of a level file in one call, and returns the text that `ghostrun solve --json` prints.
/// On failure the text is `{"error": MESSAGE, "status": NUMBER}`. Free the text with ghostrun_string_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_solve_json(level: *const c_char, options: *const c_char) -> *mut c_char {
    let result = catch_failure(|| {
        let level = parse_level(unsafe { read_text("level", level) }?)?;
        Ok(GhostrunSearch::new(&level, &unsafe { read_options("options", options) }?)?.result_json())
    });
    let json = result.unwrap_or_else(|failure| {
        to_json(&json!({"error": failure.message, "status": failure.status as u32}))
    });
    allocate_text(&json)
}

/// Makes a search that has done no work yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_search_new(
    level: *const GhostrunLevel,
    options: *const c_char,
    search: Option<&mut MaybeUninit<*mut GhostrunSearch>>,
) -> GhostrunStatus {
    status_of(|| {
        write_handle(search, || {
            GhostrunSearch::new(&level_of(level)?, &unsafe { read_options("options", options) }?)
        })
    })
}

/// Frees a search, which cancels it if it has not ended.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_search_free(search: *mut GhostrunSearch) -> GhostrunStatus {
    free(search)
}

/// Searches for about `seconds`, which may be INFINITY, and returns the verdict so far.
/// Even 0 seconds makes progress. How the time is sliced never changes the plan.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_search_run(
    search: *mut GhostrunSearch,
    seconds: f64,
    verdict: Option<&mut MaybeUninit<GhostrunVerdict>>,
) -> GhostrunStatus {
    with_object(search, |search| {
        write_out("verdict", verdict, || match seconds >= 0.0 {
            true => Ok(search.run(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))),
            false => Err(GhostrunStatus::OutOfRange.because(format!("`seconds` cannot be {seconds}"))),
        })
    })
}

/// Finishes the search, and returns the steps of its plan. There are no steps unless the level is solved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_search_steps(
    search: *mut GhostrunSearch,
    steps: *mut GhostrunStep,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> GhostrunStatus {
    with_object(search, |search| {
        let count = require_out("count", count)?;
        search.run(Duration::MAX);
        count.write(search.steps.len());
        unsafe { write_array("steps", steps, capacity, search.steps.iter().map(OwnedStep::as_c_step)) }
    })
}

/// Finishes the search, and returns the text that `ghostrun solve --json` prints.
/// Finding out why a level is impossible may take the rest of the time budget.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_search_json(
    search: *mut GhostrunSearch,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> GhostrunStatus {
    with_object(search, |search| write_text("json", json, || Ok(search.result_json())))
}
