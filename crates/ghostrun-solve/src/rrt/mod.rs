//! The random-tree searches of Morales Díaz (2019), with the exact check in place of his sampled one.

mod approaches;
mod chance;
mod ground;
mod growth;
mod nearest;
mod tree;
mod zones;

use ghostrun_world::model::{Feature, World};
use ghostrun_world::text::{count, listed};
use ghostrun_world::{Action, Detection, Level, Plan};

use crate::best::Best;
use crate::effort::{Effort, run_to_the_end};
use crate::outcome::Ending;
use crate::rrt_options::{Approach, HidingZones, Sampling};
use chance::Chance;
use ground::Ground;
pub use tree::Branch;
use tree::Tree;
pub use zones::Spots;
use zones::Zones;

/// How far walks keep from cones, in units of the rules' ε.
const SLACK: f64 = 100.0;

/// Grows one tree after another. Its random numbers and its learned zones carry over between them.
pub struct Sampler<'w> {
    world: &'w World,
    settings: Sampling,
    ground: Ground<'w>,
    zones: Zones<'w>,
    chance: Chance,
    effort: Effort<'w>,
    /// If it is `Some`, each try leaves the branches of its tree here, in the order in which they grew.
    pub branches: Option<Vec<Branch>>,
}

/// What one tree came to.
#[derive(Clone, Debug)]
pub struct Try {
    /// It has passed the exact check.
    pub plan: Option<Plan>,
    /// The samples that were drawn.
    pub samples: u32,
}

impl<'w> Sampler<'w> {
    /// A sampler that has learned nothing yet.
    pub fn new(level: &'w Level, settings: &Sampling, seed: u64) -> Self {
        run_to_the_end(Self::prepare(World::of(level), settings.clone(), seed))
    }

    /// Grows one tree, until it reaches the goal or its samples are used up.
    pub fn try_once(&mut self) -> Try {
        run_to_the_end(self.grow())
    }

    /// What is known of hiding zones that are learned or calculated.
    pub fn spots(&self) -> &Spots {
        &self.zones.spots
    }

    async fn prepare(world: &'w World, settings: Sampling, seed: u64) -> Self {
        let (mut chance, mut effort) = (Chance::new(seed), Effort::new(world));
        effort.visibility.set_slack(SLACK * world.epsilon());
        let ground = Ground::new(world, &settings);
        let zones = Zones::new(world, &settings, &ground, &mut chance, &mut effort).await;
        Self { world, settings, ground, zones, chance, effort, branches: None }
    }

    async fn grow(&mut self) -> Try {
        self.effort.visibility.set_slack(SLACK * self.world.epsilon());
        self.effort.breathe(50).await;
        let most = self.settings.samples.min(Sampling::MOST_SAMPLES);
        let (mut tree, mut samples) = (Tree::new(self), 0);
        while tree.finish.is_none() && samples < most {
            samples += 1;
            let sampler = &mut *tree.sampler;
            sampler.effort.breathe(1).await;
            if let Some(sample) = sampler.ground.sample(&mut sampler.chance, &mut sampler.effort) {
                tree.grow_towards(sample);
            }
        }
        if tree.sampler.branches.is_some() {
            tree.sampler.branches = Some(tree.branches());
        }
        let plan = match tree.finish.map(|last| tree.steps_to(last)) {
            Some(steps) => crate::best::checked(self.world, steps, Detection::Unseen, &mut self.effort).await,
            None => None,
        };
        for step in plan.iter().flat_map(|plan| &plan.steps).filter(|step| step.action == Some(Action::Drop))
        {
            self.zones.note_hidden(step.at.into());
        }
        Try { plan, samples }
    }
}

/// Why the random trees cannot search `world`, if they cannot.
pub fn unsupported(world: &World) -> Option<String> {
    let names: Vec<_> = world
        .features()
        .iter()
        .copied()
        .filter(|&it| it != Feature::Distractions)
        .map(|it| it.name().into())
        .collect();
    (!names.is_empty())
        .then(|| format!("the rrt solvers do not support {}, but the main solver does", listed(names)))
}

/// Tries until a plan is known to be the best, or no restart is left.
pub(crate) async fn run(world: &World, settings: Sampling, seed: u64, mut best: Best<'_>) -> Ending {
    if let Some(reason) = unsupported(world) {
        return Ending::Unproved(reason);
    }
    let tries = settings.restarts.map_or(u64::MAX, |restarts| u64::from(restarts) + 1);
    let samples = count(settings.samples.min(Sampling::MOST_SAMPLES) as usize, "sample");
    let mut sampler = Sampler::prepare(world, settings, seed).await;
    for _ in 0..tries {
        if let Some(plan) = sampler.grow().await.plan {
            best.offer(plan);
        }
        if best.is_proved() {
            break;
        }
    }
    Ending::Unproved(format!("{} of {samples} found no plan", count(tries as usize, "random tree")))
}
