//! Fuzzes the readers of the files that a running game writes: routes and traces as CSV or JSON, and saves of
//! a simulation or a crowd.

#![no_main]

#[allow(dead_code, reason = "the library's own copy reads what this one writes")]
#[path = "../../crates/ghostrun-agents/src/save.rs"]
mod save;

use std::path::Path;
use std::sync::LazyLock;

use ghostrun::{AgentError, Crowd, Level, NavMesh, Simulation};
use ghostrun_fuzz::accepted;

const FRAMES: usize = 10;
const FRAME_TIME: f64 = 0.1;
const WORK_PER_FRAME: u64 = 2_000;

static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    Level::from_json(include_str!("../../crates/ghostrun/tests/fixtures/save-v1.level.json")).unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    accepted(ghostrun::risk::read_recording(input, &LEVEL));
    accepted(ghostrun::import::drift(&LEVEL, Path::new("trace.csv"), input));
    drop(Simulation::restore(&LEVEL, input));
    // A fuzzer cannot guess a checksum, so write the input's state again with the correct checksum.
    if let Ok(save) = serde_json::from_slice::<serde_json::Value>(input)
        && let Some(kind) = save["ghostrun_save"].as_str()
    {
        resume(save::write(kind, &save["state"]).as_bytes());
    }
});

/// Restores the input as a simulation and as a crowd. Each that loads is run for a few frames and saved.
fn resume(input: &[u8]) {
    if let Ok(mut simulation) = Simulation::restore(&LEVEL, input) {
        (0..FRAMES).for_each(|_| drop(simulation.step(FRAME_TIME, WORK_PER_FRAME)));
        simulation.save();
    }
    if let Ok(mut crowd) = Crowd::restore(NavMesh::new(&LEVEL, 0.3).unwrap(), input) {
        (0..FRAMES).for_each(|_| drop(crowd.step(FRAME_TIME, WORK_PER_FRAME)));
        drop(crowd.save());
    }
}
