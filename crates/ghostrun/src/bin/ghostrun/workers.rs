//! The thread pool for commands that work on several levels at once.

use std::num::NonZeroUsize;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::Failure;

/// A pool of the `threads` asked for, or else of one thread for each core, but of no more than there are `jobs`.
pub fn pool(threads: Option<NonZeroUsize>, jobs: usize) -> Result<ThreadPool, Failure> {
    let cores = std::thread::available_parallelism().ok();
    let threads = threads.or(cores).map_or(1, NonZeroUsize::get).min(jobs);
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        Failure::new(format!("cannot start threads: {error}"), "ask for fewer with --threads")
    })
}
