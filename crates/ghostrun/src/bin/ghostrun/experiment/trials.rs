//! Running the tries of a study on many threads. The threads change nothing but the times.

use std::collections::BTreeMap;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Instant;

use ghostrun::{Level, Options, Sampling, solve};
use ghostrun_solve::{Sampler, Spots};
use ghostrun_world::model::World;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::study::{Cell, Study};
use super::tally::Tally;
use crate::failure::Failure;
use crate::progress::{Progress, TICK};

/// More than there can be sets, so that two experiments' seeds share no set.
const SETS_PER_SEED: u64 = 1 << 20;

/// A tally for each cell. `checkpoint` is shown those of the first cells as they are finished.
pub fn run(
    study: &Study,
    pool: &ThreadPool,
    progress: &Progress,
    mut checkpoint: impl FnMut(&[Tally]) -> Result<(), Failure>,
) -> Result<Vec<Tally>, Failure> {
    let jobs = || study.cells.iter().flat_map(|cell| (0..study.shape(cell).0).map(move |set| (cell, set)));
    pool.in_place_scope(|scope| {
        let (send, receive) = channel();
        scope.spawn(move |_| {
            // Sending fails once nobody listens, which stops the rest.
            let send = |(job, (cell, set))| send.send((job, run_set(study, cell, set, progress))).ok();
            jobs().enumerate().par_bridge().try_for_each(send);
        });
        let (mut tallies, mut early) = (Vec::new(), BTreeMap::new());
        let mut tally = Tally::default();
        for (job, (cell, set)) in jobs().enumerate() {
            while !early.contains_key(&job) {
                match receive.recv_timeout(TICK) {
                    Ok((job, result)) => drop(early.insert(job, result?)),
                    Err(RecvTimeoutError::Timeout) => {}
                    // A worker has panicked, which the scope passes on.
                    Err(RecvTimeoutError::Disconnected) => return Ok(tallies),
                }
                progress.show(|| format!("tries, now for {}", study.name));
            }
            early.remove(&job).into_iter().for_each(|set| tally.absorb(set));
            if set + 1 == study.shape(cell).0 {
                tallies.push(std::mem::take(&mut tally));
                checkpoint(&tallies)?;
            }
        }
        Ok(tallies)
    })
}

fn run_set(study: &Study, cell: &Cell, set: u32, progress: &Progress) -> Result<Tally, Failure> {
    let level = study.level(cell)?;
    let mut tally = Tally::default();
    if let Some(sampling) = cell.conditions.search.sampling() {
        if let Some(reason) = ghostrun_solve::unsupported(World::of(&level)) {
            return Err(Failure::new(reason, "use --solver auto"));
        }
        let seed = study.seed.wrapping_mul(SETS_PER_SEED).wrapping_add(set.into());
        tally.spots = sample(&level, &sampling, seed, study.tries, &mut tally, progress);
    } else {
        let outcome = solve(&level, &Options::default().with_budget(study.budget));
        tally.elapsed = outcome.elapsed;
        tally.add_try(outcome.plan, None);
        progress.finish_job();
    }
    Ok(tally.ended(study.draws_maps))
}

fn sample(
    level: &Level,
    sampling: &Sampling,
    seed: u64,
    tries: u32,
    tally: &mut Tally,
    progress: &Progress,
) -> Spots {
    let started = Instant::now();
    let mut sampler = Sampler::new(level, sampling, seed);
    for _ in 0..tries {
        let mut samples = 0;
        let plan = (0..=sampling.restarts.unwrap_or(0)).find_map(|_| {
            let tree = sampler.try_once();
            samples += u64::from(tree.samples);
            tree.plan
        });
        tally.add_try(plan, Some(samples));
        progress.finish_job();
    }
    tally.elapsed = started.elapsed();
    sampler.spots().clone()
}
