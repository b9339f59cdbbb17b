//! The trees that a random solver grows, one by one, for a tool that draws them.

use ghostrun_solve::{Sampler, unsupported};
use ghostrun_world::model::World;

use super::tally::KnownZones;
use crate::level::{InputError, Level, Point};
use crate::plan::Plan;
use crate::solver::Sampling;

/// An endless iterator over the trees of a random solver. What it learns about hiding bodies carries over from each
/// tree to the next.
///
/// ```
/// use ghostrun::experiment::RandomTrees;
/// use ghostrun::{Approach, Level, LevelDef, Sampling};
///
/// let level = Level::new(LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]))?;
/// let trees = RandomTrees::new(&level, &Sampling::new(Approach::Bias), 7)?;
/// assert!(trees.take(3).any(|tree| tree.plan.is_some()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RandomTrees<'a> {
    sampler: Sampler<'a>,
}

/// One tree, grown until it reached the goal or its samples were used up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RandomTree {
    /// The tree's edges, in the order in which they grew.
    pub branches: Vec<Branch>,
    /// The number of samples that were drawn.
    pub samples: u32,
    /// The verified plan, if the tree reached the goal.
    pub plan: Option<Plan>,
    /// What the solver knows about hiding bodies after this tree.
    pub zones: KnownZones,
}

/// One straight move in a [`RandomTree`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Branch {
    /// Where the move starts.
    pub from: Point,
    /// Where the move ends.
    pub to: Point,
    /// Whether the player carries a body.
    pub is_carrying: bool,
}

impl<'a> RandomTrees<'a> {
    /// A solver with these `settings` that has learned nothing yet.
    ///
    /// # Errors
    ///
    /// Fails if the level has an optional rule that the random solvers do not support.
    pub fn new(level: &'a Level, settings: &Sampling, seed: u64) -> Result<Self, InputError> {
        match unsupported(World::of(level)) {
            Some(reason) => {
                Err(InputError::new(reason, "try a level in the core rules, such as three-guards"))
            }
            None => Ok(Self { sampler: Sampler::new(level, settings, seed) }),
        }
    }
}

impl Iterator for RandomTrees<'_> {
    type Item = RandomTree;

    fn next(&mut self) -> Option<RandomTree> {
        // The sampler records a tree's branches only if it is given a list for them.
        self.sampler.branches = Some(Vec::new());
        let tree = self.sampler.try_once();
        let branches = self.sampler.branches.iter().flatten().map(|branch| Branch {
            from: branch.path.from.into(),
            to: branch.path.to.into(),
            is_carrying: branch.is_carrying,
        });
        let zones = KnownZones::of(&self.sampler);
        Some(RandomTree { branches: branches.collect(), samples: tree.samples, plan: tree.plan, zones })
    }
}
