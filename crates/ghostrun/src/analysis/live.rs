//! Answers about a level that is being edited. They arrive one by one, the quickest first, and the work stops as soon
//! as they are no longer wanted.
//!
//! ```
//! use std::cell::Cell;
//!
//! use ghostrun::analysis::live::{Listener, Update, analyze_live};
//! use ghostrun::{AnalysisOptions, Options, Verdict};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! /// Wants only the verdict.
//! struct FirstVerdict(Cell<Option<Verdict>>);
//!
//! impl Listener for FirstVerdict {
//!     fn on_update(&self, update: Update<'_>) {
//!         if let Update::Outcome(outcome) = update {
//!             self.0.set(Some(outcome.verdict));
//!         }
//!     }
//!
//!     fn is_wanted(&self) -> bool {
//!         self.0.get().is_none()
//!     }
//! }
//!
//! let listener = FirstVerdict(Cell::new(None));
//! analyze_live(&level, &Options::default(), &AnalysisOptions::default(), &listener)?;
//! assert_eq!(listener.0.get(), Some(Verdict::Solved));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::time::{Duration, Instant};

use ghostrun_analyze::analyze_within;
use ghostrun_analyze::check::check_within;
use ghostrun_analyze::explain::find_causes;
use ghostrun_analyze::inquiry::Inquiry;

use super::{Analysis, AnalysisOptions};
use crate::check::Check;
use crate::drawing::{AnalysisWithStories, Scene};
use crate::level::{InputError, Intent, Level, Warning, warnings};
use crate::plan::Plan;
use crate::solver::{Explanation, Options, Outcome, Search, Stuck, Verdict};

/// The least time before the first [`Update::Stuck`], and between two. Most levels are decided sooner.
const STUCK_INTERVAL: Duration = Duration::from_millis(250);

/// One answer from [`analyze_live`]. The variants are in the order in which they first arrive.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Update<'a> {
    /// The level as the viewer draws it. It is sent again if the outcome or the finished analysis needs a longer one.
    Scene(&'a Scene),
    /// How far the solver has got. While there is no verdict, it is sent whenever it has changed, a few times a second
    /// at most.
    Stuck(&'a Stuck),
    /// The solver's verdict, with its plan if there is one.
    Outcome(&'a Outcome),
    /// Why the level is impossible, if it is. It does not have the area that the player can reach.
    Causes(&'a Explanation),
    /// Likely mistakes in the level.
    Warnings(&'a [Warning]),
    /// The results for the level's intent, if it has one.
    Checks(&'a [Check]),
    /// The analysis so far, which has no findings yet. It may be sent several times, or not at all.
    PartialAnalysis(&'a Analysis),
    /// The finished analysis, without the warnings that have already been sent. It is the last update.
    Analysis(&'a Analysis),
}

/// Receives the answers of [`analyze_live`], and says whether more are wanted.
pub trait Listener {
    /// Called with each answer.
    fn on_update(&self, update: Update<'_>);

    /// Called often. Once it returns false, the work soon stops. Updates that arrive after that may be incomplete.
    fn is_wanted(&self) -> bool;

    /// Called once, after the verdict and its causes. It returns whether to go on to the slow questions. An editor
    /// can wait here for a moment, so that no slow work starts while the user is still dragging something.
    fn should_continue(&self) -> bool {
        self.is_wanted()
    }
}

/// Solves, checks and analyses `level`, and gives each answer to `listener` as soon as it is known.
///
/// The search for the verdict uses `solver_options`. The causes, each claim of the intent and the analysis then get
/// the budget and the effort in `options`, each for itself.
///
/// # Errors
///
/// Fails, before any update, if the level is not valid under the rule for bodies in `options`.
pub fn analyze_live(
    level: &Level,
    solver_options: &Options,
    options: &AnalysisOptions,
    listener: &dyn Listener,
) -> Result<(), InputError> {
    let level = &level.with_bodies(options.bodies)?;
    let is_wanted = || listener.is_wanted();
    let new_inquiry = || Inquiry::new(options.budget, options.effort, &|_| {}).while_wanted(&is_wanted);

    let mut scene = Scene::new(level, None);
    listener.on_update(Update::Scene(&scene));
    let mut extend_scene_to = |time: Option<f64>| {
        if time.is_some_and(|time| !scene.covers(time)) {
            scene = Scene::new(level, time);
            listener.on_update(Update::Scene(&scene));
        }
    };

    let Some(outcome) = solve_live(level, solver_options, listener) else { return Ok(()) };
    extend_scene_to(outcome.plan.as_ref().map(Plan::duration));
    listener.on_update(Update::Outcome(&outcome));
    if outcome.verdict == Verdict::Impossible {
        listener.on_update(Update::Causes(&find_causes(level, &new_inquiry())));
    }
    if !listener.should_continue() {
        return Ok(());
    }

    listener.on_update(Update::Warnings(&warnings(level)));
    if level.def().intent != Intent::default() {
        listener.on_update(Update::Checks(&check_within(level, new_inquiry)));
    }
    let on_partial = |analysis: &Analysis| listener.on_update(Update::PartialAnalysis(analysis));
    let analysis = analyze_within(level, options.seed, Vec::new(), &new_inquiry(), &on_partial);
    extend_scene_to(AnalysisWithStories::new(level, &analysis).duration());
    listener.on_update(Update::Analysis(&analysis));
    Ok(())
}

/// Does what [`solve`](crate::solve) does, but calls `is_wanted` often, and gives up with `None` once that is false.
pub fn solve_while(level: &Level, options: &Options, is_wanted: &dyn Fn() -> bool) -> Option<Outcome> {
    run_while(Search::new(level, options), |_| is_wanted())
}

/// Solves `level` for as long as `listener` wants that, and tells it where the search is stuck.
fn solve_live(level: &Level, options: &Options, listener: &dyn Listener) -> Option<Outcome> {
    let (mut last_look, mut last_sent) = (Instant::now(), None);
    run_while(Search::new(level, options), |search| {
        if last_look.elapsed() >= STUCK_INTERVAL {
            last_look = Instant::now();
            if let Some(stuck) = search.stuck().filter(|stuck| last_sent.as_ref() != Some(stuck)) {
                listener.on_update(Update::Stuck(last_sent.insert(stuck)));
            }
        }
        listener.is_wanted()
    })
}

/// Runs `search` to its outcome, unless `should_go_on`, which is called after each slice, returns false first.
fn run_while(mut search: Search, mut should_go_on: impl FnMut(&Search) -> bool) -> Option<Outcome> {
    while search.run_for(Duration::ZERO).is_none() {
        if !should_go_on(&search) {
            return None;
        }
    }
    Some(search.finish())
}
