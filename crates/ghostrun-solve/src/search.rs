//! The public entry points: [`solve`], and [`Search`] for a solve that runs in slices.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::task::Poll;
use std::time::{Duration, Instant};

use ghostrun_world::model::{Assumptions, World};
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::text::number;
use ghostrun_world::{Detection, InputError, Level, Plan, Review, review};

use crate::best::BestPlan;
use crate::certificate::debug_check;
use crate::effort::run_slice;
use crate::outcome::Ending;
use crate::proof::Proof;
use crate::stuck::{Notes, Stuck, study_beside};
use crate::{Objective, Optimality, Options, Outcome, Solver, Verdict, portfolio, proof, rrt};

/// Looks for a plan that beats `level` unseen. To pause or cancel it, use a [`Search`].
pub fn solve(level: &Level, options: &Options) -> Outcome {
    Search::new(level, options).finish()
}

/// A solve in progress, which runs only when it is asked to.
///
/// However it is sliced, it comes to the same plan as [`solve`]. Only time spent inside its methods counts
/// against the budget.
pub struct Search {
    level: Level,
    options: Options,
    /// The solver. Each poll runs one slice of it.
    task: Pin<Box<dyn Future<Output = Ending> + Send>>,
    /// The solver sends each better plan here, so that a plan survives when the budget ends the search.
    improvements: Receiver<Plan>,
    best: Option<Plan>,
    /// The solver records here how far it gets, for the same reason.
    notes: Arc<Notes>,
    elapsed: Duration,
    canceller: Canceller,
    outcome: Option<Outcome>,
    /// The proof, once the verdict is `Impossible`.
    proof: Option<Proof>,
}

/// What a search tries to prove while it has no plan.
#[derive(Clone, Copy, PartialEq)]
enum Proofs {
    None,
    Verdict,
    VerdictAndBounds,
}

/// Cancels a [`Search`], from any thread.
#[derive(Clone, Debug, Default)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Makes the search end at its next pause, with the best plan that it has or else as unknown.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Search {
    /// A search that has not yet done any work.
    pub fn new(level: &Level, options: &Options) -> Self {
        Self::start(level, options, Proofs::VerdictAndBounds)
    }

    fn start(level: &Level, options: &Options, proofs: Proofs) -> Self {
        let (publish, improvements) = channel();
        let with_bodies = level.with_bodies(options.bodies);
        let level = with_bodies.as_ref().unwrap_or(level).clone();
        let task_options = options.clone();
        let notes = Arc::<Notes>::default();
        let task_notes = notes.clone();
        let task = async move {
            let level = match with_bodies {
                Ok(level) => level,
                Err(error) => return Ending::Unproved(error.problem().into()),
            };
            let with_margins = match with_safety_margins(level, &task_options) {
                Ok(level) => level,
                Err(_) => {
                    return Ending::Unproved(
                        task_options.conditions()
                            + "the start or the end of a passage is too near to an obstacle or the bounds",
                    );
                }
            };
            let (world, Options { objective, solver, seed, .. }) = (World::of(&with_margins), task_options);
            let best = BestPlan::new(world, objective, publish, &task_notes);
            let ending = match solver {
                Solver::Auto if proofs == Proofs::VerdictAndBounds => {
                    let is_undecided = |ending: &Ending| matches!(ending, Ending::Unproved(_));
                    study_beside(portfolio::run(world, best, true), is_undecided, &with_margins, &task_notes)
                        .await
                }
                Solver::Auto => portfolio::run(world, best, proofs == Proofs::Verdict).await,
                Solver::Sampling(settings) => rrt::run(world, settings, seed, best).await,
            };
            if let Ending::Impossible(proof) = &ending {
                debug_check(&with_margins, &proof.certificate);
            }
            ending
        };
        Self {
            elapsed: level.compile_time(),
            level,
            options: options.clone(),
            task: Box::pin(task),
            improvements,
            best: None,
            notes,
            canceller: Canceller::default(),
            outcome: None,
            proof: None,
        }
    }

    /// Works for about `slice`, and returns the outcome once there is one. Even a slice of zero makes
    /// progress, by a fixed amount of work that typically takes a fraction of a millisecond.
    pub fn run_for(&mut self, slice: Duration) -> Option<&Outcome> {
        let started = Instant::now();
        let elapsed_before = self.elapsed;
        while self.outcome.is_none() {
            let progress = if self.canceller.0.load(Ordering::Relaxed) {
                Poll::Ready(Ending::Unproved("the search was cancelled".into()))
            } else {
                run_slice(self.task.as_mut())
            };
            self.best = self.improvements.try_iter().last().or(self.best.take());
            self.elapsed = elapsed_before + started.elapsed();
            match progress {
                Poll::Ready(ending) => self.conclude(ending),
                Poll::Pending if self.elapsed >= self.options.budget => {
                    let budget = number(self.options.budget.as_secs_f64());
                    self.conclude(Ending::Unproved(format!("the budget of {budget} s ran out")));
                }
                Poll::Pending if self.elapsed - elapsed_before >= slice => break,
                Poll::Pending => {}
            }
        }
        self.outcome.as_ref()
    }

    /// Works until there is an outcome.
    pub fn finish(mut self) -> Outcome {
        run_to_end(&mut self)
    }

    /// The level that is being searched, under the options' rule for bodies.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The options that the search was started with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The best plan so far. It has passed verification.
    pub fn best_plan(&self) -> Option<&Plan> {
        self.best.as_ref()
    }

    /// How far the search has got, what is stopping it, and the bounds that it has proved so far. It is `None` once
    /// there is a plan or a proof that there is none. Asking does not change what the search does.
    pub fn stuck(&self) -> Option<Stuck> {
        (self.best.is_none() && self.proof.is_none())
            .then(|| self.notes.stuck(World::of(&self.level), &self.options))
    }

    /// A handle that cancels this search. Dropping the search also ends it.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// Records the outcome. A plan, if there is one, counts for more than the reason why the solver stopped.
    fn conclude(&mut self, ending: Ending) {
        let (verdict, reason) = match ending {
            _ if self.best.is_some() => (Verdict::Solved, None),
            Ending::Impossible(proof) => {
                let reason = self.proof.insert(proof).reason.clone();
                (Verdict::Impossible, Some(self.options.conditions() + &reason))
            }
            Ending::Unproved(reason) => (Verdict::Unknown, Some(reason)),
        };
        let objective = self.options.objective;
        let optimality = self.best.as_ref().filter(|_| objective != Objective::Any).map(|plan| {
            if proof::is_optimal(World::of(&self.level), objective, plan) {
                Optimality::Proved
            } else {
                Optimality::BestFound
            }
        });
        let review = self.best.as_ref().and_then(|plan| match World::of(&self.level).rules().max_detection {
            Detection::Unseen => Some(Review::default()),
            _ => review(&self.level, plan).ok(),
        });
        self.outcome = Some(Outcome {
            verdict,
            plan: self.best.clone(),
            review,
            reason,
            stuck: self.stuck(),
            optimality,
            elapsed: self.elapsed,
        });
    }
}

// The next four are free functions, not methods, because `Search` is public API and they are not.

/// Starts a search that runs no flood to prove that there is no plan. It still reports a simple cause of failure.
pub fn search_without_proof(level: &Level, options: &Options) -> Search {
    Search::start(level, options, Proofs::None)
}

/// Starts a search that spends no work on the bounds of [`Stuck`], for a caller who wants only the verdict.
pub fn search_without_bounds(level: &Level, options: &Options) -> Search {
    Search::start(level, options, Proofs::Verdict)
}

/// Works until there is an outcome. Unlike [`Search::finish`] it keeps the search, and so its proof.
pub fn run_to_end(search: &mut Search) -> Outcome {
    loop {
        if let Some(outcome) = search.run_for(Duration::MAX) {
            return outcome.clone();
        }
    }
}

/// The proof that the level is impossible, if `search` has ended with that verdict.
pub fn proof_of(search: &Search) -> Option<&Proof> {
    search.proof.as_ref()
}

/// Compiles `level` for a player who wants the margin and the clearance in `options`. A plan for the result keeps
/// both in the original level.
///
/// # Errors
///
/// Fails if the clearance leaves no room at the start or at the end of a passage.
pub fn with_safety_margins(level: Level, options: &Options) -> Result<Level, InputError> {
    let [margin, clearance] = [options.min_margin, options.clearance]
        .map(|amount| if amount > 0.0 { amount.min(FOREVER) } else { 0.0 });
    if margin == 0.0 && clearance == 0.0 {
        return Ok(level);
    }
    let mut def = level.def().clone();
    def.player.radius += clearance;
    Assumptions { margin, clearance, ..World::of(&level).assumptions() }.compile(def)
}

impl std::fmt::Debug for Search {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Search")
            .field("options", &self.options)
            .field("outcome", &self.outcome)
            .finish_non_exhaustive()
    }
}
