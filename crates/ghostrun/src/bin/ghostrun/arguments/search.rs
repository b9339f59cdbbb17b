//! The flags that choose a solver and set up the random ones.
//!
//! Each is optional, so that `experiment` can lay one over another and the library alone holds the defaults.

use clap::{Args, ValueEnum, value_parser};
use ghostrun::{Approach, Bodies, HidingZones, Sampling, Solver};

use super::values::{positive, probability};
use super::word;

const SAMPLING: &str = "Options of the rrt solvers";

#[derive(Args, Clone, Default, PartialEq)]
pub struct SearchFlags {
    /// How to search. The rrt solvers are slower, and give another route for each seed [default: auto, or in
    /// an experiment each rrt solver]
    #[arg(long)]
    pub solver: Option<SolverWord>,
    /// Where bodies are left [default: learned if they may lie anywhere, else preset]
    #[arg(long, value_name = "KIND", help_heading = SAMPLING)]
    hiding_zones: Option<ZonesWord>,
    /// The samples in one tree [default: 10000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Sampling::MOST_SAMPLES)), help_heading = SAMPLING)]
    samples: Option<u32>,
    /// The trees grown after the first [default: until the budget ends, or 0 in an experiment]
    #[arg(long, value_name = "N", help_heading = SAMPLING)]
    restarts: Option<u32>,
    /// The chance of considering a take-down at a node [default: 1]
    #[arg(long, value_name = "P", value_parser = probability, help_heading = SAMPLING)]
    takedown_probability: Option<f64>,
    /// The chance of steering towards a guard [default: 1]
    #[arg(long, value_name = "P", value_parser = probability, help_heading = SAMPLING)]
    takedown_bias: Option<f64>,
    /// The chance of dropping a body at a node in a hiding zone [default: 1]
    #[arg(long, value_name = "P", value_parser = probability, help_heading = SAMPLING)]
    drop_probability: Option<f64>,
    /// The chance of steering towards a hiding zone [default: 1]
    #[arg(long, value_name = "P", value_parser = probability, help_heading = SAMPLING)]
    hiding_bias: Option<f64>,
    /// The size of a learned spot [default: a fiftieth of the level's diagonal]
    #[arg(long, value_name = "LENGTH", value_parser = positive, help_heading = SAMPLING)]
    hiding_radius: Option<f64>,
    /// The latest time that is sampled [default: the time limit, or else an ample time]
    #[arg(long, value_name = "SECONDS", value_parser = positive, help_heading = SAMPLING)]
    horizon: Option<f64>,
    /// A sample's parent is among this many nearest nodes [default: 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000), help_heading = SAMPLING)]
    neighbours: Option<u32>,
    /// The share of samples that are drawn near a guard or the goal [default: 0]
    #[arg(long, value_name = "P", value_parser = probability, help_heading = SAMPLING)]
    focus: Option<f64>,
    /// Prefer the parent with the fewest guards up
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true, help_heading = SAMPLING)]
    prefer_fewer_guards: Option<bool>,
    /// Choose blind spots and hiding zones among those that can be walked to
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true, help_heading = SAMPLING)]
    choose_reachable: Option<bool>,
    /// Let each node offer every action that is possible there, and also none
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true, help_heading = SAMPLING)]
    act_anywhere: Option<bool>,
}

impl SearchFlags {
    /// With its usual settings.
    pub fn of(solver: SolverWord) -> Self {
        Self { solver: Some(solver), ..Self::default() }
    }

    pub fn to_solver(&self) -> Solver {
        self.sampling().map_or(Solver::Auto, Solver::Sampling)
    }

    /// `None` for the main solver.
    pub fn sampling(&self) -> Option<Sampling> {
        let mut it = Sampling::new(match self.solver? {
            SolverWord::Auto => return None,
            SolverWord::RrtNaive => Approach::Naive,
            SolverWord::RrtBias => Approach::Bias,
            SolverWord::RrtPrediction => Approach::Prediction,
            SolverWord::RrtCorrection => Approach::Correction,
        });
        it.hiding_zones = self.hiding_zones.map(Into::into);
        (it.restarts, it.hiding_radius, it.horizon) = (self.restarts, self.hiding_radius, self.horizon);
        it.samples = self.samples.unwrap_or(it.samples);
        it.takedown_probability = self.takedown_probability.unwrap_or(it.takedown_probability);
        it.takedown_bias = self.takedown_bias.unwrap_or(it.takedown_bias);
        it.drop_probability = self.drop_probability.unwrap_or(it.drop_probability);
        it.hiding_bias = self.hiding_bias.unwrap_or(it.hiding_bias);
        it.neighbours = self.neighbours.unwrap_or(it.neighbours);
        it.focus = self.focus.unwrap_or(it.focus);
        it.prefers_fewer_guards = self.prefer_fewer_guards.unwrap_or(it.prefers_fewer_guards);
        it.chooses_reachable = self.choose_reachable.unwrap_or(it.chooses_reachable);
        it.acts_anywhere = self.act_anywhere.unwrap_or(it.acts_anywhere);
        Some(it)
    }

    /// Whether options of the rrt solvers are given to the main one.
    pub fn has_idle_options(&self) -> bool {
        self.sampling().is_none() && *self != Self { solver: self.solver, ..Self::default() }
    }

    /// Why `--hiding-zones` is not followed under a level's rule for `bodies`, if it is not.
    pub fn zones_warning(&self, bodies: Bodies) -> Option<String> {
        let asked = self.hiding_zones?;
        let cause = match self.sampling()?.hiding_zones_for(bodies) {
            Some(used) if used == asked.into() => return None,
            Some(_) => "bodies must go in the hiding spots",
            None => "bodies vanish",
        };
        Some(format!("--hiding-zones {} changes nothing, since {cause}; add --bodies anywhere", word(asked)))
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum SolverWord {
    Auto,
    RrtNaive,
    RrtBias,
    RrtPrediction,
    RrtCorrection,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ZonesWord {
    Preset,
    Calculated,
    Learned,
}

impl From<ZonesWord> for HidingZones {
    fn from(word: ZonesWord) -> Self {
        match word {
            ZonesWord::Preset => Self::Preset,
            ZonesWord::Calculated => Self::Calculated,
            ZonesWord::Learned => Self::Learned,
        }
    }
}
