//! Where the intruder could be, as a set of weighted points. A guess is removed when a guard sees that nobody is there.
//!
//! This is a sampled occupancy map. Unlike the particles of a particle filter, the guesses do not move: when nearly all
//! of their weight is gone, a new round of them is made over a wider area.

use ghostrun_world::geometry::{Segment, Vec2, direction};
use ghostrun_world::ids::SensorId;
use serde::{Deserialize, Serialize};

use super::approach::flood_room;
use super::context::HuntContext;
use super::lead::Lead;
use super::member::Member;
use crate::environment::standing_leg;

/// The most guesses in one round.
const MAX_GUESSES: usize = 400;

/// The factor on the weight of a guess in plain view of the lead, where nobody hides for long.
const EXPOSED_FACTOR: f64 = 0.1;

/// The factor on the weight of a guess in the lead's own room, so that the room is cleared first.
const SAME_ROOM_FACTOR: f64 = 2.0;

/// A round is over when no more than this fraction of its weight is left.
const MIN_WEIGHT_LEFT: f64 = 0.02;

/// Each round reaches this much farther than the last, as a fraction of the hunt's radius.
const RADIUS_GROWTH: f64 = 0.5;

/// The hunt is over after this many rounds.
const MAX_ROUNDS: u32 = 4;

/// One place where the intruder could be.
#[derive(Serialize, Deserialize)]
pub struct Guess {
    pub at: Vec2,
    pub weight: f64,
    /// The earliest time at which the intruder could have got there. Seeing the place before then rules nothing out.
    #[serde(rename = "since")]
    earliest_arrival: f64,
    /// Whether the guess is in the lead's room.
    #[serde(rename = "is_inside")]
    pub is_in_the_room: bool,
    /// The guard who is on his way to look at the guess.
    #[serde(rename = "claim")]
    pub claimed_by: Option<SensorId>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Guesses {
    /// The guesses that have not been ruled out. The weights added up to 1 at the start of the round.
    #[serde(rename = "left")]
    pub remaining: Vec<Guess>,
    /// How many rounds have been begun.
    rounds: u32,
}

impl Guesses {
    /// Whether the last round is over.
    pub fn are_exhausted(&self) -> bool {
        self.rounds >= MAX_ROUNDS && self.is_round_over()
    }

    fn is_round_over(&self) -> bool {
        self.total_weight() <= MIN_WEIGHT_LEFT
    }

    fn total_weight(&self) -> f64 {
        self.remaining.iter().map(|guess| guess.weight).sum()
    }

    pub fn any_in_the_room(&self) -> bool {
        self.remaining.iter().any(|guess| guess.is_in_the_room)
    }

    pub fn has_claim(&self, guard: SensorId) -> bool {
        self.remaining.iter().any(|guess| guess.claimed_by == Some(guard))
    }

    /// Frees the guesses that `guard` has claimed, for other guards to look at.
    pub fn release_claims(&mut self, guard: SensorId) {
        for guess in &mut self.remaining {
            guess.claimed_by.take_if(|claimant| *claimant == guard);
        }
    }

    /// Removes the guesses that `guard` has claimed.
    pub fn discard_claimed(&mut self, guard: SensorId) {
        self.remaining.retain(|guess| guess.claimed_by != Some(guard));
    }

    /// Begins a new round around `lead`, if the last one is over and was not the final one.
    pub fn replenish(&mut self, lead: Lead, context: &mut HuntContext<'_>) {
        if self.rounds >= MAX_ROUNDS || !self.is_round_over() {
            return;
        }
        let env = context.env;
        let mut room = flood_room(lead.at, context);
        room.sort_unstable();
        let radius = env.lengths.hunt_radius * (1.0 + RADIUS_GROWTH * f64::from(self.rounds));
        let nodes = context.flood_from_lead(lead.at, radius, |_| true);
        let mut rng = context.new_rng();
        self.remaining.clear();
        // Stratified sampling: the nodes are in order of distance, and one is drawn from each batch.
        for batch in nodes.chunks(nodes.len().div_ceil(MAX_GUESSES).max(1)) {
            let node = batch[rng.index(batch.len())];
            let (at, walk) = (env.roadmap.at(node), context.from_lead.distance(node).unwrap_or(radius));
            // A guess in cover could never be ruled out.
            if context.visibility.out_of_cover(Segment::point(at)).is_empty() {
                continue;
            }
            // A place is likelier if it is hidden from the lead, near it, and in the direction that the intruder took.
            let shelter = if context.is_in_view(lead.at, at) { EXPOSED_FACTOR } else { 1.0 };
            let nearness = 1.0 / (1.0 + 8.0 * (walk / radius.max(env.lengths.spacing)).powi(2));
            let onward = 1.0 + 0.8 * lead.heading.dot((at - lead.at).normalize_or_zero());
            let is_in_the_room = self.rounds == 0 && room.binary_search(&node).is_ok();
            self.remaining.push(Guess {
                at,
                weight: shelter * nearness * onward * if is_in_the_room { SAME_ROOM_FACTOR } else { 1.0 },
                earliest_arrival: lead.time + walk / env.world().player().speed,
                is_in_the_room,
                claimed_by: None,
            });
        }
        let total = self.total_weight();
        self.remaining.iter_mut().for_each(|guess| guess.weight /= total);
        self.rounds += 1;
    }

    /// Removes the guesses that `member` senses. Returns the position of the guess that he would sense with the
    /// smallest turn, if there is one.
    pub fn rule_out_seen(&mut self, member: &Member, context: &mut HuntContext<'_>) -> Option<Vec2> {
        let (pose, facing) = (standing_leg(member.at, member.heading), direction(member.heading));
        let range = context.env.world().sensor(member.guard).range;
        let (mut best_cosine, mut gaze) = (f64::MIN, None);
        context.visibility.work += self.remaining.len() as u64 / 8;
        self.remaining.retain(|guess| {
            if guess.at.distance_squared(member.at) > range * range || guess.earliest_arrival > context.now {
                return true;
            } else if context.visibility.senses(member.guard, &pose, Segment::point(guess.at)) {
                return false;
            }
            let cosine = facing.dot((guess.at - member.at).normalize_or_zero());
            if cosine > best_cosine && context.would_sense(member.guard, member.at, guess.at) {
                (best_cosine, gaze) = (cosine, Some(guess.at));
            }
            true
        });
        gaze
    }
}
