//! Solvers based on rapidly-exploring random trees (RRT).
//!
//! RRT is from Steven LaValle, 1998, "Rapidly-Exploring Random Trees: A New Tool for Path Planning". These variants,
//! which take guards down and hide their bodies, are from the thesis of Jorge Emmanuel Morales Díaz, 2019, "Solving
//! the Take Down and Body Hiding Problems". They are much slower than the main solver and prove nothing, but each
//! seed gives another route. That suits experiments, and finding the different routes through a level.
//!
//! The input is a level, the [`Sampling`] settings and a seed. The output is a verified plan, or nothing.
//!
//! # One try
//!
//! A node of the tree is an *event*, which is a place and a time, together with a world state. The root is the start
//! at time 0. For each sample:
//!
//! 1. Draw a random event (`sample_space`).
//! 2. Choose its parent: the nearest earlier node, among the few nearest (`nearest`, `tree`).
//! 3. Test the straight walk from the parent against the player's speed, the walls and the guards. If it is clear,
//!    add the node.
//! 4. Take down a guard who is within reach, or drop a body in a hiding zone (`growth`, `zones`).
//! 5. Try to run straight from the new node to the goal.
//!
//! A sample seldom falls within reach of a guard by luck. The variants differ in how they steer the tree there
//! (`approaches`).
//!
//! # Differences from the thesis
//!
//! The thesis tests a walk at sampled times, so it accepts some plans that are seen. Here each walk is tested
//! exactly, and the whole plan is verified. Samples are also spread evenly over the floor, where the thesis favours
//! the small triangles of its triangulation.

mod approaches;
mod growth;
mod nearest;
mod sample_space;
mod tree;
mod zones;

use ghostrun_world::model::{Feature, World};
use ghostrun_world::rng::FastRng;
use ghostrun_world::text::{count, listed};
use ghostrun_world::{Action, Detection, Level, Plan};

use crate::best::BestPlan;
use crate::effort::{Effort, run_to_the_end};
use crate::outcome::Ending;
use crate::rrt_options::{Approach, HidingZones, Sampling};
use crate::stuck::Notes;
use crate::tuning;
use sample_space::SampleSpace;
pub use tree::Branch;
use tree::Tree;
pub use zones::Spots;
use zones::Zones;

/// Grows one tree after another. Its random numbers and its learned hiding zones carry over between the trees.
pub struct Sampler<'w> {
    world: &'w World,
    settings: Sampling,
    sample_space: SampleSpace<'w>,
    zones: Zones<'w>,
    rng: FastRng,
    effort: Effort<'w>,
    /// If it is `Some`, each try leaves the branches of its tree here, in the order in which they grew.
    pub branches: Option<Vec<Branch>>,
}

/// The result of growing one tree.
#[derive(Clone, Debug)]
pub struct Try {
    /// The plan, if the tree reached the goal. It has passed verification.
    pub plan: Option<Plan>,
    /// The number of samples that were drawn.
    pub samples: u32,
}

impl<'w> Sampler<'w> {
    /// A sampler that has learned nothing yet.
    pub fn new(level: &'w Level, settings: &Sampling, seed: u64) -> Self {
        run_to_the_end(Self::prepare(World::of(level), settings.clone(), seed))
    }

    /// Grows one tree, until it reaches the goal or its samples are used up.
    pub fn try_once(&mut self) -> Try {
        run_to_the_end(self.grow(None))
    }

    /// What the sampler knows about hiding zones, if they are learned or calculated.
    pub fn spots(&self) -> &Spots {
        &self.zones.spots
    }

    /// Makes a sampler, with pauses. Calculating the hiding zones can take a while.
    async fn prepare(world: &'w World, settings: Sampling, seed: u64) -> Self {
        let mut rng = FastRng::fast(seed);
        let mut effort = Effort::new(world);
        effort.visibility.set_slack(tuning::RRT_SLACK * world.epsilon());
        let sample_space = SampleSpace::new(world, &settings);
        let zones = Zones::new(world, &settings, &sample_space, &mut rng, &mut effort).await;
        Self { world, settings, sample_space, zones, rng, effort, branches: None }
    }

    /// Grows one tree, with pauses, and learns from where its plan hides bodies. If it finds no plan, how far it
    /// got goes into `notes`.
    async fn grow(&mut self, notes: Option<&Notes>) -> Try {
        self.effort.visibility.set_slack(tuning::RRT_SLACK * self.world.epsilon());
        self.effort.spend_and_yield(50).await;
        let max_samples = self.settings.samples.min(Sampling::MOST_SAMPLES);
        let mut tree = Tree::new(self);
        let mut samples = 0;
        while tree.finish.is_none() && samples < max_samples {
            samples += 1;
            let sampler = &mut *tree.sampler;
            sampler.effort.spend_and_yield(1).await;
            if let Some(sample) = sampler.sample_space.sample(&mut sampler.rng, &mut sampler.effort) {
                tree.grow_towards(sample);
            }
        }
        if tree.sampler.branches.is_some() {
            tree.sampler.branches = Some(tree.branches());
        }
        if let Some(notes) = notes.filter(|_| tree.finish.is_none())
            && let Some((rank, advance)) = tree.farthest()
        {
            notes.offer(Some(rank), advance);
        }
        let plan = match tree.finish.map(|last| tree.steps_to(last)) {
            Some(steps) => {
                crate::best::verified_plan(self.world, steps, Detection::Unseen, &mut self.effort).await
            }
            None => None,
        };
        for step in plan.iter().flat_map(|plan| &plan.steps).filter(|step| step.action == Some(Action::Drop))
        {
            self.zones.note_hidden(step.at.into());
        }
        Try { plan, samples }
    }
}

/// The reason why the random trees cannot search `world`, if it uses an optional rule that they do not support.
pub fn unsupported(world: &World) -> Option<String> {
    let names: Vec<_> = world
        .features()
        .iter()
        .copied()
        .filter(|&feature| feature != Feature::Distractions)
        .map(|feature| feature.name().into())
        .collect();
    (!names.is_empty())
        .then(|| format!("the rrt solvers do not support {}, but the main solver does", listed(names)))
}

/// Grows trees and offers their plans to `best`, until one is known to be optimal or no restart is left.
pub(crate) async fn run(world: &World, settings: Sampling, seed: u64, mut best: BestPlan<'_>) -> Ending {
    if let Some(reason) = unsupported(world) {
        return Ending::Unproved(reason);
    }
    let tries = settings.restarts.map_or(u64::MAX, |restarts| u64::from(restarts) + 1);
    let samples = count(settings.samples.min(Sampling::MOST_SAMPLES) as usize, "sample");
    let mut sampler = Sampler::prepare(world, settings, seed).await;
    for _ in 0..tries {
        if let Some(plan) = sampler.grow(Some(best.notes)).await.plan {
            best.offer(plan);
        }
        if best.is_proved_optimal() {
            break;
        }
    }
    Ending::Unproved(format!("{} of {samples} found no plan", count(tries as usize, "random tree")))
}
