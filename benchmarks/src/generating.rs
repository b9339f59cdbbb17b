//! Generates guarded dungeons from many seeds, and measures whether they are valid, whether they have the
//! requested difficulty, and how long they take.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ghostrun::{AnalysisOptions, Challenge, Generated, analyze, generate, verify};
use ghostrun_world::rng::Rng;

use crate::clumsy::failure_rate;
use crate::layouts::{LAYOUTS, dungeon, is_connected};
use crate::measure::{mean, median, quantile, timed};

const ROOMS: usize = 12;
const DIFFICULTIES: [f64; 8] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];
/// One level in this many is analysed, and checked by the independent referee script. The number shares no
/// factor with the number of settings, so the sample covers them all.
const SAMPLE_INTERVAL: usize = 9;
/// The timing errors of the clumsy player, in seconds.
const TIMING_ERRORS: [f64; 3] = [0.5, 1.5, 4.0];
/// How many times the clumsy player plays each level with each timing error.
const RUNS: usize = 20;

/// One generated level and its measurements.
struct Trial {
    /// The difficulty that the generator was asked for.
    requested: f64,
    /// The name of the layout method.
    method: &'static str,
    /// The time that generation took.
    seconds: f64,
    generated: Generated,
    /// The clumsy player's failure rate for each of `TIMING_ERRORS`.
    failure_rates: [f64; 3],
    /// The difficulty according to `analyze`. `None` unless the level is in the sample.
    analysed: Option<f64>,
}

pub fn run(count: usize, referee: &Path) -> Result<()> {
    let mut trials: Vec<_> = (0..count).map(trial).collect::<Result<_>>()?;
    println!("All {count} are connected, and their plans pass the exact check.");
    let mut options = AnalysisOptions::default();
    options.budget = Duration::from_secs(600);
    for trial in trials.iter_mut().step_by(SAMPLE_INTERVAL) {
        run_referee(&trial.generated, referee)?;
        trial.analysed = analyze(&trial.generated.level, &options).difficulty;
    }
    println!("The referee accepts all {} of the sample.\n", count.div_ceil(SAMPLE_INTERVAL));
    println!(
        "| Levels | Met | Within 0.1 by `analyze` | Its worst error | Guards | Take-downs | Median, s | 90th | Fails at ±0.5 s | ±1.5 s | ±4 s |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|");
    DIFFICULTIES.iter().for_each(|requested| {
        print_row(&requested.to_string(), trials.iter().filter(|trial| trial.requested == *requested))
    });
    LAYOUTS.iter().for_each(|(_, name)| print_row(name, trials.iter().filter(|trial| trial.method == *name)));
    print_row("All", trials.iter());
    Ok(())
}

fn trial(seed: usize) -> Result<Trial> {
    let requested = DIFFICULTIES[seed % DIFFICULTIES.len()];
    let (layout, method) = LAYOUTS[seed / DIFFICULTIES.len() % LAYOUTS.len()];
    let mut challenge = Challenge::default();
    challenge.difficulty = Some(requested);
    let (milliseconds, generated) = timed(|| generate(&dungeon(layout, ROOMS), &challenge, seed as u64));
    let generated = generated?;
    let mut rng = Rng::new(seed as u64);
    verify(&generated.level, &generated.plan).with_context(|| format!("the plan of seed {seed} fails"))?;
    ensure!(is_connected(&generated.level, ROOMS)?, "seed {seed} is not connected");
    let failure_rates =
        TIMING_ERRORS.map(|error| failure_rate(&generated.level, &generated.plan, error, RUNS, &mut rng));
    Ok(Trial { requested, method, seconds: milliseconds / 1e3, generated, failure_rates, analysed: None })
}

/// Returns an error unless the referee script accepts the level's plan.
fn run_referee(generated: &Generated, referee: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [level, plan] = ["level.json", "plan.json"].map(|name| folder.path().join(name));
    std::fs::write(&level, generated.level.def().to_json())?;
    std::fs::write(&plan, generated.plan.to_json())?;
    let run = Command::new("python3").arg("-B").args([referee, &level, &plan]).output()?;
    let output = String::from_utf8_lossy(&run.stdout) + String::from_utf8_lossy(&run.stderr);
    ensure!(run.status.success(), "the referee refuses {:?}: {output}", generated.level.def().name);
    Ok(())
}

/// Prints the table's row for these trials.
fn print_row<'a>(name: &str, trials: impl Iterator<Item = &'a Trial>) {
    let trials = Vec::from_iter(trials);
    let all = |figure: &dyn Fn(&Trial) -> f64| Vec::from_iter(trials.iter().map(|trial| figure(trial)));
    let errors =
        Vec::from_iter(trials.iter().filter_map(|trial| Some((trial.analysed? - trial.requested).abs())));
    let [small, medium, large] =
        [0, 1, 2].map(|error| 100.0 * mean(all(&|trial| trial.failure_rates[error])));
    println!(
        "| {name} | {} of {} | {} of {} | {:.2} | {:.0} | {:.1} | {:.2} | {:.2} | {small:.0}% | {medium:.0}% | {large:.0}% |",
        trials.iter().filter(|trial| trial.generated.misses.is_empty()).count(),
        trials.len(),
        errors.iter().filter(|&&error| error <= 0.1).count(),
        errors.len(),
        errors.iter().copied().fold(0.0, f64::max),
        mean(all(&|trial| trial.generated.level.def().guards.len() as f64)),
        mean(all(&|trial| trial.generated.plan.takedowns().count() as f64)),
        median(all(&|trial| trial.seconds)),
        quantile(all(&|trial| trial.seconds), 0.9),
    );
}
