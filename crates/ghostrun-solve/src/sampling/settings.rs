use ghostrun_world::Bodies;

/// A random-tree search from Morales Díaz (2019). Each seed gives another route.
///
/// Start from [`Sampling::new`] and change fields. Probabilities run from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    /// How the search gets within reach of a guard.
    pub approach: Approach,
    /// Where it leaves bodies. `None` is `Learned` if the level lets them lie anywhere, and else `Preset`.
    pub hiding_zones: Option<HidingZones>,
    /// That a take-down is considered at all, for one guard at one node.
    pub takedown_probability: f64,
    /// That the approach is tried on a guard who is out of reach.
    pub takedown_bias: f64,
    /// That a body is dropped at a node in a hiding zone.
    pub drop_probability: f64,
    /// That a player with a body makes for a hiding zone.
    pub hiding_bias: f64,
    /// The size of a learned spot. `None` is a fiftieth of the level's diagonal.
    pub hiding_radius: Option<f64>,
    /// The samples in one try, up to [`Sampling::MOST_SAMPLES`].
    pub samples: u32,
    /// The tries after the first. With `None` they go on until the budget ends.
    pub restarts: Option<u32>,
    /// The latest time that is sampled. `None` is the time limit, or else ten crossings of the level
    /// after the longest opening and lap of any guard.
    pub horizon: Option<f64>,
    /// A sample's parent is among this many nearest nodes.
    pub neighbours: u32,
    /// The share of samples that are drawn near a guard or the goal.
    pub focus: f64,
    /// Whether the parent is the neighbour with the fewest guards up, and not the nearest.
    pub prefers_fewer_guards: bool,
    /// Whether blind spots and hiding zones are chosen among those that the player can walk to.
    pub chooses_reachable: bool,
    /// Whether each node offers every action that is possible there, and also none.
    pub acts_anywhere: bool,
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

    /// The zones that are used under a level's rule for `bodies`. Bodies that vanish need none.
    pub fn hiding_zones_for(&self, bodies: Bodies) -> Option<HidingZones> {
        match (bodies, self.hiding_zones) {
            (Bodies::Vanish, _) => None,
            (Bodies::Anywhere, None) => Some(HidingZones::Learned),
            (Bodies::Anywhere, chosen) | (_, chosen @ Some(HidingZones::Learned)) => chosen,
            // Of the places where a drop is allowed, none is ever seen.
            _ => Some(HidingZones::Preset),
        }
    }
}

/// How a random tree gets within reach of a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approach {
    /// A sample happens to fall there.
    Naive,
    /// A sample is moved to a spot behind him.
    Bias,
    /// The player heads for where he will be if he goes on as he has.
    Prediction,
    /// A walk that enters his cone from the side is turned along that side.
    Correction,
}

/// Where a random tree leaves bodies. It never leaves one where the level's rules forbid it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HidingZones {
    /// In the level's hiding spots.
    Preset,
    /// Where no guard ever sees them.
    Calculated,
    /// Anywhere but near where one was found, and by choice where one stayed hidden in an earlier plan.
    Learned,
}
