//! The flags that choose a solver and set up the random ones, which `solve` and `experiment` share.

use clap::Args;
use ghostrun::solver::SolverName;
use ghostrun::{Bodies, Sampling, Solver};

use super::values::word;

#[derive(Args, Clone)]
pub struct SearchFlags {
    /// How to search. The rrt solvers are slower, and give another route for each seed [default: auto, or in
    /// an experiment each rrt solver]
    #[arg(long)]
    pub solver: Option<SolverName>,
    #[command(flatten)]
    settings: Sampling,
}

impl SearchFlags {
    pub fn to_solver(&self) -> Solver {
        self.solver.unwrap_or_default().with_settings(&self.settings)
    }

    /// The settings of the chosen random tree, or `None` for the main solver.
    pub fn sampling(&self) -> Option<Sampling> {
        match self.to_solver() {
            Solver::Sampling(sampling) => Some(sampling),
            _ => None,
        }
    }

    /// A warning if `--hiding-zones` has no effect under a level's rule for `bodies`.
    pub fn zones_warning(&self, bodies: Bodies) -> Option<String> {
        let asked = self.settings.hiding_zones?;
        let cause = match self.sampling()?.hiding_zones_for(bodies) {
            Some(used) if used == asked => return None,
            Some(_) => "bodies must go in the hiding spots",
            None => "bodies vanish",
        };
        Some(format!("--hiding-zones {} changes nothing, since {cause}; add --bodies anywhere", word(asked)))
    }
}
