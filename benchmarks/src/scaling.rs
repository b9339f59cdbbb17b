//! Measures how the main solver scales with the size of the level and with the number of threads.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ghostrun::Options;

use crate::levels::NamedLevel;
use crate::measure::{Tally, median, target_status};

const RUNS: usize = 15;
const COMMAND_RUNS: usize = 7;
/// How many times each level appears in the batch, so that the program's start-up time is negligible.
const BATCH_COPIES: usize = 10;

/// Times each pair of a small and a large level. Run this before the other benchmarks, because it reports the
/// peak memory of the whole process.
pub fn by_size(pairs: &[[NamedLevel; 2]]) -> Result<()> {
    println!("| Small | ms | Large | ms | Ratio |\n|---|---|---|---|---|");
    let mut worst = 0.0f64;
    for [small, large] in pairs {
        let mut small_runs = Tally::default();
        let mut large_runs = Tally::default();
        for _ in 0..RUNS {
            small_runs.solve(&small.def, &Options::default())?;
            large_runs.solve(&large.def, &Options::default())?;
        }
        ensure!(
            small_runs.plans + large_runs.plans == 2 * RUNS,
            "{} or {} is unsolved",
            small.name,
            large.name
        );
        let small_time = small_runs.per_plan();
        let large_time = large_runs.per_plan();
        let ratio = large_time / small_time;
        println!("| {} | {small_time:.2} | {} | {large_time:.2} | {ratio:.1} |", small.name, large.name);
        worst = worst.max(ratio);
    }
    let peak = peak_mebibytes().context("cannot read the peak memory")?;
    println!("\n- Greatest ratio: {worst:.1} (target 12: {}).", target_status(worst <= 12.0));
    println!("- Peak memory: {peak:.0} MiB (target 256: {}).", target_status(peak < 256.0));
    Ok(())
}

/// The process's peak resident memory. `None` on a system other than Linux.
fn peak_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

/// Times two jobs of the `ghostrun` command with one thread and with two.
pub fn by_threads(ghostrun: &Path, levels: &[PathBuf]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let words = |text: &str| text.split(' ').map(OsString::from).collect::<Vec<_>>();
    let mut batch = words("solve --json");
    batch.extend((0..BATCH_COPIES).flat_map(|_| levels).map(OsString::from));
    let mut experiment = words(
        "experiment example:aventa-station example:aventa-alley --vary solver=rrt-naive,rrt-bias --sets 4 --tries 25 --out",
    );
    experiment.push(scratch.path().into());

    println!("| Job | One thread, s | Two, s | Ratio |\n|---|---|---|---|");
    let mut min_ratio = f64::INFINITY;
    let batch_name = format!("A batch of {} levels", BATCH_COPIES * levels.len());
    for (name, arguments) in [(batch_name.as_str(), batch), ("An experiment of 400 tries", experiment)] {
        let mut one = Vec::new();
        let mut two = Vec::new();
        for _ in 0..COMMAND_RUNS {
            one.push(seconds(ghostrun, &arguments, "1")?);
            two.push(seconds(ghostrun, &arguments, "2")?);
        }
        let one = median(one);
        let two = median(two);
        println!("| {name} | {one:.2} | {two:.2} | {:.2} |", one / two);
        min_ratio = min_ratio.min(one / two);
    }
    println!("\n- Least ratio: {min_ratio:.2} (target 1.8: {}).", target_status(min_ratio >= 1.8));
    Ok(())
}

/// Runs the command once, and returns the seconds that it took.
fn seconds(ghostrun: &Path, arguments: &[OsString], threads: &str) -> Result<f64> {
    let started = Instant::now();
    let mut command = Command::new(ghostrun);
    command.args(arguments).args(["--threads", threads]).stdout(Stdio::null()).stderr(Stdio::null());
    let status = command.status().with_context(|| format!("cannot run {}", ghostrun.display()))?;
    ensure!(status.success(), "ghostrun {} ended with {status}", arguments[0].display());
    Ok(started.elapsed().as_secs_f64())
}
