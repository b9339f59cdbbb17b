//! Compares the main solver's time to a first plan with that of `rrt-bias`, ghostrun's own sampling solver.

use std::time::Duration;

use anyhow::Result;
use ghostrun::{Approach, Options, Sampling, Solver};

use crate::levels::NamedLevel;
use crate::measure::{Tally, geometric_mean, target_status};

const RUNS: u64 = 101;
/// `rrt-bias` restarts until it finds a plan. A run that takes longer than this counts as a failure.
const RUN_TIME_LIMIT: Duration = Duration::from_secs(10);

pub fn run(levels: &[NamedLevel]) -> Result<()> {
    println!("| Level | ghostrun, ms | `rrt-bias`, ms | Ratio | Its plans |\n|---|---|---|---|---|");
    let bias = Options::default()
        .with_solver(Solver::Sampling(Sampling::new(Approach::Bias)))
        .with_budget(RUN_TIME_LIMIT);
    let mut ratios = Vec::new();
    for NamedLevel { name, def } in levels {
        let mut ours = Tally::default();
        let mut theirs = Tally::default();
        for seed in 0..RUNS {
            ours.solve(def, &Options::default())?;
            theirs.solve(def, &bias.clone().with_seed(seed))?;
        }
        let ratio = theirs.per_plan() / ours.per_plan();
        let plans = theirs.plans;
        let runs = theirs.runs();
        println!(
            "| {name} | {:.3} | {:.1} | {ratio:.1} | {plans}/{runs} |",
            ours.per_plan(),
            theirs.per_plan()
        );
        ratios.push(ratio);
    }
    let mean = geometric_mean(&ratios);
    println!("\n- Geometric mean: {mean:.1} times faster (target 30: {}).", target_status(mean >= 30.0));
    Ok(())
}
