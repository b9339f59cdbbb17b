//! Guarded dungeons over many seeds: whether they are sound, as hard as was asked, and quickly made.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ghostrun::{AnalysisOptions, Challenge, Generated, analyze, generate, verify};
use ghostrun_agents::dice::Dice;

use crate::clumsy::failure_rate;
use crate::layouts::{LAYOUTS, dungeon, is_connected};
use crate::measure::{mean, median, quantile, timed};

const ROOMS: usize = 12;
const DIFFICULTIES: [f64; 8] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];
/// One level in this many is analysed and refereed. It shares no factor with the number of settings.
const SAMPLE: usize = 9;
const TIMING_ERRORS: [f64; 3] = [0.5, 1.5, 4.0];
const RUNS: usize = 20;

struct Trial {
    asked: f64,
    method: &'static str,
    seconds: f64,
    made: Generated,
    failures: [f64; 3],
    analysed: Option<f64>,
}

pub fn run(count: usize, referee: &Path) -> Result<()> {
    let mut trials: Vec<_> = (0..count).map(trial).collect::<Result<_>>()?;
    println!("All {count} are connected, and their plans pass the exact check.");
    let mut options = AnalysisOptions::default();
    options.budget = Duration::from_secs(600);
    for trial in trials.iter_mut().step_by(SAMPLE) {
        submit(&trial.made, referee)?;
        trial.analysed = analyze(&trial.made.level, &options).difficulty;
    }
    println!("The referee accepts all {} of the sample.\n", count.div_ceil(SAMPLE));
    println!(
        "| Levels | Met | Within 0.1 by `analyze` | Its worst error | Guards | Take-downs | Median, s | 90th | Fails at ±0.5 s | ±1.5 s | ±4 s |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|");
    DIFFICULTIES
        .iter()
        .for_each(|asked| row(&asked.to_string(), trials.iter().filter(|it| it.asked == *asked)));
    LAYOUTS.iter().for_each(|(_, name)| row(name, trials.iter().filter(|it| it.method == *name)));
    row("All", trials.iter());
    Ok(())
}

fn trial(seed: usize) -> Result<Trial> {
    let asked = DIFFICULTIES[seed % DIFFICULTIES.len()];
    let (layout, method) = LAYOUTS[seed / DIFFICULTIES.len() % LAYOUTS.len()];
    let mut challenge = Challenge::default();
    challenge.difficulty = Some(asked);
    let (milliseconds, made) = timed(|| generate(&dungeon(layout, ROOMS), &challenge, seed as u64));
    let (made, mut dice) = (made?, Dice::new(seed as u64));
    verify(&made.level, &made.plan).with_context(|| format!("the plan of seed {seed} fails"))?;
    ensure!(is_connected(&made.level, ROOMS)?, "seed {seed} is not connected");
    let failures = TIMING_ERRORS.map(|error| failure_rate(&made.level, &made.plan, error, RUNS, &mut dice));
    Ok(Trial { asked, method, seconds: milliseconds / 1e3, made, failures, analysed: None })
}

fn submit(made: &Generated, referee: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [level, plan] = ["level.json", "plan.json"].map(|it| folder.path().join(it));
    std::fs::write(&level, made.level.def().to_json())?;
    std::fs::write(&plan, made.plan.to_json())?;
    let run = Command::new("python3").arg("-B").args([referee, &level, &plan]).output()?;
    let said = String::from_utf8_lossy(&run.stdout) + String::from_utf8_lossy(&run.stderr);
    ensure!(run.status.success(), "the referee refuses {:?}: {said}", made.level.def().name);
    Ok(())
}

fn row<'a>(name: &str, trials: impl Iterator<Item = &'a Trial>) {
    let trials = Vec::from_iter(trials);
    let all = |figure: &dyn Fn(&Trial) -> f64| Vec::from_iter(trials.iter().map(|it| figure(it)));
    let errors = Vec::from_iter(trials.iter().filter_map(|it| Some((it.analysed? - it.asked).abs())));
    let [slight, middling, large] = [0, 1, 2].map(|error| 100.0 * mean(all(&|it| it.failures[error])));
    println!(
        "| {name} | {} of {} | {} of {} | {:.2} | {:.0} | {:.1} | {:.2} | {:.2} | {slight:.0}% | {middling:.0}% | {large:.0}% |",
        trials.iter().filter(|it| it.made.misses.is_empty()).count(),
        trials.len(),
        errors.iter().filter(|&&it| it <= 0.1).count(),
        errors.len(),
        errors.iter().copied().fold(0.0, f64::max),
        mean(all(&|it| it.made.level.def().guards.len() as f64)),
        mean(all(&|it| it.made.plan.takedowns().count() as f64)),
        median(all(&|it| it.seconds)),
        quantile(all(&|it| it.seconds), 0.9),
    );
}
