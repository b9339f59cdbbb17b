//! Runs the tries of a study on many threads. Each set has its own seed and the sets are merged in a fixed order,
//! so the number of threads changes nothing but the measured times.

use std::collections::BTreeMap;
use std::sync::mpsc::{RecvTimeoutError, channel};

use ghostrun::Options;
use ghostrun::experiment::{self, KnownZones, Tally};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::study::{Cell, Study};
use crate::failure::Failure;
use crate::progress::{Progress, TICK};

/// A set's seed is the experiment's seed times this, plus the set's index. It is more than there can be sets, so
/// experiments with different seeds share no set.
const SETS_PER_SEED: u64 = 1 << 20;

/// Returns a tally for each cell. Whenever a cell is finished, `checkpoint` is called with the tallies so far.
pub fn run(
    study: &Study,
    pool: &ThreadPool,
    progress: &Progress,
    mut checkpoint: impl FnMut(&[Tally]) -> Result<(), Failure>,
) -> Result<Vec<Tally>, Failure> {
    // A job is one set of one cell.
    let jobs = || study.cells.iter().flat_map(|cell| (0..study.sets_in(cell)).map(move |set| (cell, set)));
    pool.in_place_scope(|scope| {
        let (sender, receiver) = channel();
        scope.spawn(move |_| {
            // Sending fails once the receiver has returned with a failure, which stops the remaining jobs.
            let run_job = |(job, (cell, set))| sender.send((job, run_set(study, cell, set, progress))).ok();
            jobs().enumerate().par_bridge().try_for_each(run_job);
        });
        let mut tallies = Vec::new();
        let mut cell_tally = Tally::default();
        // Jobs finish in any order, and wait here until it is their turn to be merged.
        let mut finished = BTreeMap::new();
        for (job, (cell, set)) in jobs().enumerate() {
            let set_tally = loop {
                if let Some(tally) = finished.remove(&job) {
                    break tally;
                }
                match receiver.recv_timeout(TICK) {
                    Ok((finished_job, result)) => drop(finished.insert(finished_job, result?)),
                    Err(RecvTimeoutError::Timeout) => {}
                    // A worker has panicked, and the scope passes the panic on.
                    Err(RecvTimeoutError::Disconnected) => return Ok(tallies),
                }
                progress.show(|| format!("tries, now for {}", study.name));
            };
            cell_tally.merge(set_tally);
            if set + 1 == study.sets_in(cell) {
                tallies.push(std::mem::take(&mut cell_tally));
                checkpoint(&tallies)?;
            }
        }
        Ok(tallies)
    })
}

fn run_set(study: &Study, cell: &Cell, set: u32, progress: &Progress) -> Result<Tally, Failure> {
    let options = Options::default()
        .with_solver(cell.conditions.search.to_solver())
        .with_budget(study.budget)
        .with_seed(study.seed.wrapping_mul(SETS_PER_SEED).wrapping_add(set.into()));
    let mut tally =
        experiment::run_set(&study.level(cell)?, &options, study.tries, &|| progress.finish_job())?;
    if !study.draws_maps {
        // A study may have many thousands of cells, so keep only what will be shown.
        tally.plans = Vec::new();
        tally.zones = KnownZones::default();
    }
    Ok(tally)
}
