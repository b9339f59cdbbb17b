//! Long work, run on a thread of its own so that the game goes on.

use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use ghostrun::Canceller;
use godot::prelude::*;

/// Godot's values can be made only on Godot's thread, so a worker returns a closure that makes the result there.
type Finish = Box<dyn FnOnce() -> Variant + Send>;

/// The threads of tasks that were freed. They must end before the library is unloaded.
static ABANDONED: Mutex<Vec<JoinHandle<Finish>>> = Mutex::new(Vec::new());

/// A search or a generation that runs beside the game. Freeing it cancels a search.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct GhostrunTask {
    thread: Option<JoinHandle<Finish>>,
    canceller: Option<Canceller>,
    result: Variant,
}

impl GhostrunTask {
    /// Runs `work` on a new thread. `finish` later turns its outcome into the result, on Godot's thread.
    pub fn start<T: Send + 'static>(
        canceller: Option<Canceller>,
        work: impl FnOnce() -> T + Send + 'static,
        finish: fn(T) -> Variant,
    ) -> Gd<Self> {
        let thread = thread::spawn(move || {
            let outcome = work();
            Box::new(move || finish(outcome)) as Finish
        });
        Gd::from_object(Self { thread: Some(thread), canceller, result: Variant::nil() })
    }

    /// A task that has its result already.
    pub fn done(result: Variant) -> Gd<Self> {
        Gd::from_object(Self { thread: None, canceller: None, result })
    }
}

#[godot_api]
impl GhostrunTask {
    /// Whether `get_result` would return at once.
    #[func]
    fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the work to end.
    #[func]
    fn get_result(&mut self) -> Variant {
        match self.thread.take().map(JoinHandle::join) {
            Some(Ok(finish)) => self.result = finish(),
            Some(Err(_)) => godot_error!("ghostrun: a task failed, which is a bug in ghostrun"),
            None => {}
        }
        self.result.clone()
    }
}

impl Drop for GhostrunTask {
    fn drop(&mut self) {
        self.canceller.iter().for_each(Canceller::cancel);
        let mut abandoned = ABANDONED.lock().unwrap_or_else(PoisonError::into_inner);
        abandoned.retain(|thread| !thread.is_finished());
        abandoned.extend(self.thread.take());
    }
}

pub fn join_abandoned_threads() {
    ABANDONED.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(|thread| drop(thread.join()));
}
