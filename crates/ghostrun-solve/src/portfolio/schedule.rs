//! How fine each round is, and the settings of each kind of attempt.

use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::{Detection, limits};

use crate::roadmap::{Grain, Sparseness, cell_count, natural_spacing};
use crate::sipp::{Ration, Settings, Takedowns};

/// The sketch that is tried before any mesh.
pub const SPARSENESS: Sparseness =
    Sparseness { stride: 4.0, reach: 6.0, patch_stride: 1.5, patch_radius: 7.0 };
/// Each round's spacing, as a share of the one before.
const REFINEMENT: f64 = 0.65;
/// No roadmap of the whole level has more cells.
const MOST_CELLS: f64 = 1_500_000.0;
/// A take-down is worth a detour of this many natural spacings.
const TOLL: f64 = 50.0;
/// A toll that no detour outweighs.
pub const PROHIBITIVE_TOLL: f32 = 20_000.0;
/// The first round's greed. It falls towards 1 with each round.
const GREED: f64 = 4.0;
/// The first round's composure and patience. They grow fourfold with each round.
const COMPOSURE: u64 = 20_000;
const PATIENCE: u64 = 400_000;
/// After a long wait, the player sets out in time to walk this many natural spacings.
const RUN_UP: f64 = 30.0;
const WORK_WITHOUT_AGENDA: u64 = 1_500_000;
/// The most work for one attempt at a faster plan.
pub const WORK_FOR_FASTEST: u64 = 24_000_000;
/// With no more guards than this, an exhaustive attempt tells every set of take-downs apart everywhere.
const FEW_GUARDS: usize = 6;

/// One degree of thoroughness. Every length in it scales with the level.
#[derive(Clone, Copy)]
pub struct Round<'w> {
    world: &'w World,
    natural_spacing: f64,
    number: i32,
    pub allowed: Detection,
}

impl<'w> Round<'w> {
    pub fn all(world: &'w World) -> impl Iterator<Item = Self> {
        Self { world, natural_spacing: natural_spacing(world), number: 0, allowed: Detection::Unseen }
            .restarted()
    }

    /// This round for each degree of being noticed that the level allows, the least first.
    pub fn ever_bolder(self) -> impl Iterator<Item = Self> {
        let has_meters = self.world.sensors().iter().any(|guard| guard.traits.meter.is_some());
        let degrees = [Detection::Unseen, Detection::Glimpsed, Detection::Fought].into_iter();
        degrees
            .filter(move |&it| {
                it <= self.world.rules().max_detection && (has_meters || it != Detection::Glimpsed)
            })
            .map(move |allowed| Self { allowed, ..self })
    }

    pub fn boldest(self) -> Self {
        Self { allowed: self.world.rules().max_detection, ..self }
    }

    pub fn is_first(self) -> bool {
        self.number == 0
    }

    pub fn with_those_before_and(self, more: usize) -> impl Iterator<Item = Self> {
        self.restarted().take(self.number as usize + 1 + more)
    }

    fn restarted(self) -> impl Iterator<Item = Self> {
        let rounds = (0..).map(move |number| Self { number, ..self });
        rounds.take_while(|round| {
            round.number == 0 || cell_count(round.world, round.grain().spacing) <= MOST_CELLS
        })
    }

    pub fn grain(self) -> Grain {
        let spacing = self.natural_spacing * REFINEMENT.powi(self.number);
        let reaches = self.world.sensors().iter().map(|guard| guard.traits.reach);
        let reach = reaches
            .chain([self.world.rules().takedown_radius])
            .filter(|&it| it > 0.0)
            .fold(spacing, f64::min);
        let slack = reach * 0.03 * 0.1f64.powi(self.number);
        Grain { spacing, slack: slack.max(2.0 * self.world.epsilon()) }
    }

    /// A grain whose slack costs no time to speak of.
    pub fn tight(self, spacing: f64) -> Grain {
        Grain { spacing, slack: self.grain().slack.min(spacing * 1e-3).max(2.0 * self.world.epsilon()) }
    }

    pub fn toll_in_spacings(self) -> f32 {
        (TOLL * self.natural_spacing / self.grain().spacing) as f32
    }

    /// A keen attempt on a sketch, which soon gives way to a mesh.
    pub fn sketchy(self, agenda: Vec<Fact>) -> Settings {
        Settings {
            composure: 3_000,
            patches_after: 12_000,
            patience: 40_000,
            least_delay: 0.3,
            ..self.keen(agenda)
        }
    }

    /// Follows the guides, and when stuck would rather wait than turn back.
    pub fn keen(self, agenda: Vec<Fact>) -> Settings {
        let (halved, patience) = (0.5f64.powi(self.number), 4u64.pow(self.number.min(12) as u32));
        Settings {
            allowed: self.allowed,
            uses_lures: true,
            takedowns: Takedowns::Anyone,
            most_takedowns: usize::MAX,
            agenda: Some(agenda),
            toll: TOLL * self.natural_spacing,
            greed: 1.0 + (GREED - 1.0) * halved,
            composure: COMPOSURE * patience,
            cuts_corners: self.number >= 2,
            least_delay: 0.05,
            patches_after: u64::MAX,
            negligible: 0.5 * halved,
            memory: 5.0 * self.natural_spacing * 3f64.powi(self.number),
            timings: 6 << self.number.min(4),
            ration: None,
            finish_by: self.world.latest_finish().min(limits::LARGEST),
            patience: PATIENCE * patience,
            work: u64::MAX,
        }
    }

    /// Follows the guides, and when stuck combs the ground behind it. It tries each place only a few times,
    /// and again shortly before the way `opens_at`, so it can also sit out a very long wait.
    pub fn steady(self, agenda: Vec<Fact>, opens_at: f64) -> Settings {
        let few = 3 << self.number.min(20);
        let run_up = RUN_UP * self.natural_spacing * f64::from(self.number + 1) / self.world.player().speed;
        let renewed_at = if opens_at > 2.0 * run_up { opens_at - run_up } else { f64::INFINITY };
        Settings {
            composure: u64::MAX,
            ration: Some(Ration { stretches: [few, 8 * few], renewed_at }),
            ..self.keen(agenda)
        }
    }

    /// Tries take-downs as they come, for a limited time.
    pub fn without_agenda(self) -> Settings {
        Settings { work: WORK_WITHOUT_AGENDA, ..self.steady(Vec::new(), 0.0) }
    }

    /// Heads straight for the goal and wastes no time, for when an agenda misleads or a time limit is tight.
    pub fn unguided(self) -> Settings {
        let keen = self.keen(Vec::new());
        let greed = 1.0 + (keen.greed - 1.0) / 3.0;
        Settings {
            agenda: None,
            greed,
            composure: u64::MAX,
            cuts_corners: true,
            negligible: keen.negligible / 5.0,
            ..keen
        }
    }

    /// Finds the roadmap's fastest plan, if it ends before `to_beat`.
    pub fn exhaustive(self, to_beat: f64) -> Settings {
        let unguided = self.unguided();
        Settings {
            toll: 1e-3 * self.natural_spacing,
            greed: 1.0,
            negligible: 0.02,
            memory: if self.world.sensors().len() <= FEW_GUARDS { f64::INFINITY } else { 0.0 },
            finish_by: unguided.finish_by.min(to_beat),
            patience: u64::MAX,
            work: WORK_FOR_FASTEST,
            ..unguided
        }
    }

    pub fn hasty(self, agenda: Vec<Fact>, greed: f64, to_beat: f64) -> Settings {
        let exhaustive = self.exhaustive(to_beat);
        Settings { agenda: Some(agenda), greed, negligible: 0.1, work: exhaustive.work / 4, ..exhaustive }
    }

    pub fn along_corridor(self, order: Vec<SensorId>, to_beat: f64) -> Settings {
        Settings { takedowns: Takedowns::InOrder(order), memory: f64::INFINITY, ..self.exhaustive(to_beat) }
    }
}
