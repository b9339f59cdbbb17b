//! The sequence of rounds, and the resolution of the roadmaps in each.

use ghostrun_world::Detection;
use ghostrun_world::model::World;

use crate::roadmap::{Resolution, cell_count, natural_spacing};
use crate::tuning::{self, Round};

impl<'w> Round<'w> {
    /// Every round for `world`, from the coarsest to the finest. They do not let the player be noticed.
    pub fn all(world: &'w World) -> impl Iterator<Item = Self> {
        Self { world, natural_spacing: natural_spacing(world), number: 0, allowed: Detection::Unseen }
            .all_from_first()
    }

    /// This round once for each degree of detection that the level allows, starting with unseen.
    pub fn with_each_detection(self) -> impl Iterator<Item = Self> {
        let has_meters = self.world.sensors().iter().any(|guard| guard.traits.meter.is_some());
        let detections = [Detection::Unseen, Detection::Glimpsed, Detection::Fought].into_iter();
        detections
            .filter(move |&detection| {
                detection <= self.world.rules().max_detection
                    && (has_meters || detection != Detection::Glimpsed)
            })
            .map(move |allowed| Self { allowed, ..self })
    }

    /// This round, with as much detection as the level allows.
    pub fn with_max_detection(self) -> Self {
        Self { allowed: self.world.rules().max_detection, ..self }
    }

    pub fn is_first(self) -> bool {
        self.number == 0
    }

    /// The rounds from the first up to this one, and then `more` further rounds.
    pub fn first_to_this_plus(self, more: usize) -> impl Iterator<Item = Self> {
        self.all_from_first().take(self.number as usize + 1 + more)
    }

    /// Every round, with the same allowed detection as this one.
    fn all_from_first(self) -> impl Iterator<Item = Self> {
        let rounds = (0..).map(move |number| Self { number, ..self });
        rounds.take_while(|round| {
            round.number == 0
                || cell_count(round.world, round.resolution().spacing) <= tuning::MAX_LATTICE_CELLS
        })
    }

    /// The spacing and the slack of this round's roadmap.
    pub fn resolution(self) -> Resolution {
        let spacing = self.natural_spacing * tuning::SPACING_PER_ROUND.powi(self.number);
        let reaches = self.world.sensors().iter().map(|guard| guard.traits.reach);
        let reach = reaches
            .chain([self.world.rules().takedown_radius])
            .filter(|&reach| reach > 0.0)
            .fold(spacing, f64::min);
        let slack = reach * tuning::FIRST_SLACK * tuning::SLACK_PER_ROUND.powi(self.number);
        Resolution::new(spacing, slack.max(2.0 * self.world.epsilon()))
    }

    /// A resolution with `factor` times this round's spacing, which lets the player come as near to cones as the
    /// verifier does. The start, an item or the edge of some cover may be no farther from one.
    pub fn hairline_resolution(self, factor: f64) -> Resolution {
        let Resolution { spacing, slack, .. } = self.resolution();
        // The test of a disc bisects until it is within the slack, so it is slow along a cone's edge without any.
        let mut senses = self.world.sensors().iter().flat_map(|guard| guard.senses());
        if self.world.assumptions().clearance > 0.0
            || senses.any(|it| it.kind.is_sight() && it.player_radius > 0.0)
        {
            return Resolution::new(factor * spacing, slack);
        }
        let slack = (slack * tuning::HAIRLINE_SLACK).max(2.0 * self.world.epsilon());
        Resolution { spacing: factor * spacing, slack, cone_slack: 0.0 }
    }

    /// A resolution with this `spacing`, and a slack so small that it costs the plan almost no time.
    pub fn tight_resolution(self, spacing: f64) -> Resolution {
        let slack = self.resolution().slack.min(spacing * tuning::TIGHT_SLACK);
        Resolution::new(spacing, slack.max(2.0 * self.world.epsilon()))
    }

    /// The penalty for a take-down, in this round's spacings.
    pub fn penalty_in_spacings(self) -> f32 {
        (tuning::TAKEDOWN_PENALTY * self.natural_spacing / self.resolution().spacing) as f32
    }
}
