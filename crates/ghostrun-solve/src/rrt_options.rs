//! The settings of the random-tree solvers. With the `clap` feature they are also the command's flags, and the
//! first paragraph of each field's comment is the flag's help.

use ghostrun_world::Bodies;

#[cfg(feature = "clap")]
use crate::option_values as values;

/// A search by rapidly-exploring random tree (RRT), from Morales Díaz (2019). Each seed gives another route.
///
/// Start from [`Sampling::new`] and change fields. Probabilities run from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Options of the rrt solvers"))]
#[non_exhaustive]
pub struct Sampling {
    /// How the search gets within reach of a guard. On a command line the solver's name chooses it.
    #[cfg_attr(feature = "clap", arg(skip = Self::default().approach))]
    pub approach: Approach,
    /// Where bodies are left [default: learned if they may lie anywhere, else preset]
    #[cfg_attr(feature = "clap", arg(long, value_name = "KIND"))]
    pub hiding_zones: Option<HidingZones>,
    /// The samples in one tree.
    ///
    /// The limit is [`Sampling::MOST_SAMPLES`].
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "N", default_value_t = Self::default().samples, long_help = None)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Self::MOST_SAMPLES)))
    )]
    pub samples: u32,
    /// The trees grown after the first [default: until the budget ends, or 0 in an experiment]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub restarts: Option<u32>,
    /// The chance of considering a take-down at a node.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "P", default_value_t = Self::default().takedown_probability)
    )]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_probability))]
    pub takedown_probability: f64,
    /// The chance of steering towards a guard.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "P", default_value_t = Self::default().takedown_bias)
    )]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_probability))]
    pub takedown_bias: f64,
    /// The chance of dropping a body at a node in a hiding zone.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "P", default_value_t = Self::default().drop_probability)
    )]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_probability))]
    pub drop_probability: f64,
    /// The chance of steering towards a hiding zone.
    #[cfg_attr(feature = "clap", arg(long, value_name = "P", default_value_t = Self::default().hiding_bias))]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_probability))]
    pub hiding_bias: f64,
    /// The size of a learned spot [default: a fiftieth of the level's diagonal]
    #[cfg_attr(feature = "clap", arg(long, value_name = "LENGTH", value_parser = values::parse_positive))]
    pub hiding_radius: Option<f64>,
    /// The latest time that is sampled [default: the time limit, or else an ample time]
    ///
    /// The ample time is the longest prefix and lap of any guard's routine, plus ten crossings of the level.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "SECONDS", value_parser = values::parse_positive, long_help = None)
    )]
    pub horizon: Option<f64>,
    /// A sample's parent is among this many nearest nodes.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().neighbours))]
    #[cfg_attr(feature = "clap", arg(value_parser = clap::value_parser!(u32).range(1..=1000)))]
    pub neighbours: u32,
    /// The share of samples that are drawn near a guard or the goal.
    #[cfg_attr(feature = "clap", arg(long, value_name = "P", default_value_t = Self::default().focus))]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_probability))]
    pub focus: f64,
    /// Prefer the parent with the fewest guards up.
    #[cfg_attr(
        feature = "clap",
        arg(long = "prefer-fewer-guards", default_value_t = Self::default().prefers_fewer_guards)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_name = "BOOL", action = clap::ArgAction::Set, num_args = 0..=1, require_equals = true)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(default_missing_value = "true", hide_possible_values = true, hide_default_value = true)
    )]
    pub prefers_fewer_guards: bool,
    /// Choose blind spots and hiding zones among those that can be walked to.
    #[cfg_attr(
        feature = "clap",
        arg(long = "choose-reachable", default_value_t = Self::default().chooses_reachable)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_name = "BOOL", action = clap::ArgAction::Set, num_args = 0..=1, require_equals = true)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(default_missing_value = "true", hide_possible_values = true, hide_default_value = true)
    )]
    pub chooses_reachable: bool,
    /// Let each node offer every action that is possible there, and also none.
    #[cfg_attr(feature = "clap", arg(long = "act-anywhere", default_value_t = Self::default().acts_anywhere))]
    #[cfg_attr(
        feature = "clap",
        arg(value_name = "BOOL", action = clap::ArgAction::Set, num_args = 0..=1, require_equals = true)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(default_missing_value = "true", hide_possible_values = true, hide_default_value = true)
    )]
    pub acts_anywhere: bool,
}

impl Default for Sampling {
    /// The settings of [`Sampling::new`], with [`Approach::Naive`].
    fn default() -> Self {
        Self::new(Approach::Naive)
    }
}

impl Sampling {
    /// The limit on `samples`, which bounds the memory of a tree.
    pub const MOST_SAMPLES: u32 = 1_000_000;

    /// The settings of the thesis's tables: 10,000 samples, and every probability 1.
    pub fn new(approach: Approach) -> Self {
        Self {
            approach,
            hiding_zones: None,
            takedown_probability: 1.0,
            takedown_bias: 1.0,
            drop_probability: 1.0,
            hiding_bias: 1.0,
            hiding_radius: None,
            samples: 10_000,
            restarts: None,
            horizon: None,
            neighbours: 10,
            focus: 0.0,
            prefers_fewer_guards: false,
            chooses_reachable: false,
            acts_anywhere: false,
        }
    }

    /// The zones that are used under a level's rule for `bodies`, or `None` if bodies vanish.
    pub fn hiding_zones_for(&self, bodies: Bodies) -> Option<HidingZones> {
        match (bodies, self.hiding_zones) {
            (Bodies::Vanish, _) => None,
            (Bodies::Anywhere, None) => Some(HidingZones::Learned),
            (Bodies::Anywhere, chosen) | (_, chosen @ Some(HidingZones::Learned)) => chosen,
            // Bodies must go in hiding spots, where they are never seen, so the calculated zones are those spots.
            _ => Some(HidingZones::Preset),
        }
    }
}

/// How a random tree gets within reach of a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approach {
    /// A sample happens to fall within reach of the guard.
    Naive,
    /// A sample is moved to a spot behind the guard.
    Bias,
    /// The player heads for where the guard will be if the guard keeps the same velocity.
    Prediction,
    /// A walk that enters the guard's cone from the side is turned along that side.
    Correction,
}

/// Where a random tree leaves bodies. It never leaves one where the level's rules forbid it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum HidingZones {
    /// In the level's hiding spots.
    #[cfg_attr(feature = "clap", value(help = None))]
    Preset,
    /// Wherever no guard ever looks.
    #[cfg_attr(feature = "clap", value(help = None))]
    Calculated,
    /// Anywhere but near where a body was found, and preferably where one stayed hidden in an earlier plan.
    #[cfg_attr(feature = "clap", value(help = None))]
    Learned,
}
