//! The main solver beside `rrt-bias`.

use std::time::Duration;

use anyhow::Result;
use ghostrun::{Approach, Options, Sampling, Solver};

use crate::levels::Named;
use crate::measure::{Tally, geometric_mean, judged};

const RUNS: u64 = 101;
/// A run that restarts for longer has failed.
const LIMIT: Duration = Duration::from_secs(10);

pub fn run(levels: &[Named]) -> Result<()> {
    println!("| Level | ghostrun, ms | `rrt-bias`, ms | Ratio | Its plans |\n|---|---|---|---|---|");
    let bias =
        Options::default().with_solver(Solver::Sampling(Sampling::new(Approach::Bias))).with_budget(LIMIT);
    let mut ratios = Vec::new();
    for Named { name, def } in levels {
        let (mut ours, mut theirs) = (Tally::default(), Tally::default());
        for seed in 0..RUNS {
            ours.solve(def, &Options::default())?;
            theirs.solve(def, &bias.clone().with_seed(seed))?;
        }
        let (ratio, plans, runs) = (theirs.per_plan() / ours.per_plan(), theirs.plans, theirs.runs());
        println!(
            "| {name} | {:.3} | {:.1} | {ratio:.1} | {plans}/{runs} |",
            ours.per_plan(),
            theirs.per_plan()
        );
        ratios.push(ratio);
    }
    let mean = geometric_mean(&ratios);
    println!("\n- Geometric mean: {mean:.1} times faster (target 30: {}).", judged(mean >= 30.0));
    Ok(())
}
