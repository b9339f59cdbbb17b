//! Measuring how often a solver succeeds on a level, as `ghostrun experiment` does.
//!
//! A *try* is one attempt to find a plan. A *set* is a run of tries that share a random number generator and the
//! hiding zones that they learn. Sets are independent, so they can run on different threads and be merged.
//!
//! ```
//! use ghostrun::experiment::{Tally, run_set, scale_guard_speeds};
//! use ghostrun::level::{Level, examples};
//! use ghostrun::solver::{Approach, Options, Sampling, Solver};
//!
//! let mut def = Level::from_json(examples::SCENARIOS[0].text)?.def().clone();
//! scale_guard_speeds(&mut def, 2.0);
//! let level = Level::new(def)?;
//!
//! let options = Options::default().with_solver(Solver::Sampling(Sampling::new(Approach::Bias)));
//! let mut tally = Tally::default();
//! for set in 0..2 {
//!     tally.merge(run_set(&level, &options.clone().with_seed(set), 5, &|| {})?);
//! }
//! assert_eq!(tally.tries, 10);
//! println!("{:.0}% succeed", 100.0 * tally.rate().value);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod tally;
mod trees;

use std::time::Instant;

use ghostrun_solve::{Sampler, unsupported};
use ghostrun_world::model::World;
pub use tally::{KnownZones, Statistics, Tally};
pub use trees::{Branch, RandomTree, RandomTrees};

use crate::level::{InputError, Level, LevelDef, PatrolStep};
use crate::solver::{Options, Solver, solve};

/// Runs one set of `tries`, and calls `on_try` after each.
///
/// A random solver takes its settings and its seed from `options`. Each try grows one tree, and more only if
/// [`Sampling::restarts`](crate::Sampling::restarts) is set. The main solver would give the same answer every time,
/// so it gets a single try, which is a [`solve`] with all of `options`.
///
/// # Errors
///
/// Fails if the level has an optional rule that the random solvers do not support, or is not valid under the
/// options' rule for bodies.
pub fn run_set(level: &Level, options: &Options, tries: u32, on_try: &dyn Fn()) -> Result<Tally, InputError> {
    let level = &level.with_bodies(options.bodies)?;
    let mut tally = Tally::default();
    if let Solver::Sampling(sampling) = &options.solver {
        if let Some(reason) = unsupported(World::of(level)) {
            return Err(InputError::new(reason, "use --solver auto"));
        }
        let started = Instant::now();
        let mut sampler = Sampler::new(level, sampling, options.seed);
        for _ in 0..tries {
            let mut samples = 0;
            let plan = (0..=sampling.restarts.unwrap_or(0)).find_map(|_| {
                let tree = sampler.try_once();
                samples += u64::from(tree.samples);
                tree.plan
            });
            tally.add_try(plan, Some(samples));
            on_try();
        }
        tally.elapsed = started.elapsed();
        tally.zones = KnownZones::of(&sampler);
    } else {
        let outcome = solve(level, options);
        tally.elapsed = outcome.elapsed;
        tally.add_try(outcome.plan, None);
        on_try();
    }
    tally.end_set();
    Ok(tally)
}

/// Multiplies how fast the player walks, carries and crouches.
pub fn scale_player_speeds(def: &mut LevelDef, factor: f64) {
    def.player.speed *= factor;
    scale(&mut def.player.carry_speed, factor);
    scale(&mut def.player.crouch_speed, factor);
}

/// Multiplies how fast every guard walks and turns, on patrol and in response to distractions and triggers. Waits
/// stay as they are.
pub fn scale_guard_speeds(def: &mut LevelDef, factor: f64) {
    let scale_step = |step: &mut PatrolStep| {
        scale(&mut step.speed, factor);
        scale(&mut step.turn_speed, factor);
        scale(&mut step.turn_time, factor.recip());
    };
    for guard in &mut def.guards {
        guard.speed *= factor;
        scale(&mut guard.turn_speed, factor);
        scale(&mut guard.turn_time, factor.recip());
        guard.intro.iter_mut().chain(&mut guard.patrol).for_each(scale_step);
    }
    for distraction in &mut def.distractions {
        distraction.responses.values_mut().flatten().for_each(scale_step);
    }
    for trigger in &mut def.triggers {
        trigger.patrols.values_mut().flatten().for_each(scale_step);
    }
}

fn scale(speed: &mut Option<f64>, factor: f64) {
    *speed = speed.map(|speed| speed * factor);
}
