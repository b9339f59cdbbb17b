//! Compares distracting a guard with taking guards down. It repeats the two tests in section 5.2.1 of Morales
//! Díaz (2019), "Solving the Take Down and Body Hiding Problems".

use anyhow::{Context, Result};
use ghostrun::{Approach, Distraction, LevelDef, Objective, Options, PatrolStep, Sampling, Solver};

use crate::measure::{Tally, timed_solve};

const RUNS: u64 = 1_000;
/// Each test has the number of samples in one tree, and the number of restarts after the first tree.
const TESTS: [(u32, u32); 2] = [(2_500, 0), (4_000, 4)];

/// `courtyard` is the level `thief-courtyard`, which has no distraction of its own.
pub fn run(courtyard: &LevelDef) -> Result<()> {
    println!(
        "| The player may | naive, 1 × 2,500 | bias, 1 × 2,500 | naive, 5 × 4,000 | bias, 5 × 4,000 | Main solver | Fastest finish |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (name, takes_down, distracts) in [
        ("Do neither", false, false),
        ("Take down", true, false),
        ("Distract", false, true),
        ("Do both", true, true),
    ] {
        let mut def = courtyard.clone();
        def.rules.takedown_radius = if takes_down { 1.0 } else { 0.0 };
        def.distractions.extend(distracts.then(distraction));
        print!("| {name} |");
        for ((samples, restarts), approach) in
            TESTS.into_iter().flat_map(|test| [(test, Approach::Naive), (test, Approach::Bias)])
        {
            let mut sampling = Sampling::new(approach);
            sampling.samples = samples;
            sampling.restarts = Some(restarts);
            let tally = tally(&def, &Options::default().with_solver(Solver::Sampling(sampling)))?;
            print!(
                " {:.1}%, {:.1} ms |",
                100.0 * tally.plans as f64 / RUNS as f64,
                tally.total() / RUNS as f64
            );
        }
        let fastest = timed_solve(&def, &Options::default().with_objective(Objective::Fastest))?
            .1
            .context("there is no plan")?;
        println!(" {:.2} ms | {:.0} s |", tally(&def, &Options::default())?.per_plan(), fastest.duration());
    }
    Ok(())
}

/// Solves the level once for each seed.
fn tally(def: &LevelDef, options: &Options) -> Result<Tally> {
    let mut tally = Tally::default();
    (0..RUNS).try_for_each(|seed| tally.solve(def, &options.clone().with_seed(seed)))?;
    Ok(tally)
}

/// A distraction at the entrance of the first alley. It makes the guard in the north-west turn round for a
/// while.
fn distraction() -> Distraction {
    let turn = |degrees| {
        let mut step = PatrolStep::face(degrees);
        step.turn_speed = Some(2.0);
        step
    };
    let mut distraction = Distraction::new("noise", [-13.0, -7.0]);
    distraction.radius = 0.5;
    distraction.responses.insert("g2".into(), vec![turn(135.0), PatrolStep::wait(200.0), turn(-45.0)]);
    distraction
}
