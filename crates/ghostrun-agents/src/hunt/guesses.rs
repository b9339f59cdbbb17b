//! Where someone could be by now, as weighted points. A guess goes when a guard sees that nobody is there.

use ghostrun_world::geometry::{Segment, Vec2, direction};
use ghostrun_world::ids::SensorId;
use serde::{Deserialize, Serialize};

use super::{Lead, Member, Thinking, approach};
use crate::environment::standing_leg;

const MOST_GUESSES: usize = 400;

/// The weight of a place in plain view of the lead, where nobody hides for long.
const IN_THE_OPEN: f64 = 0.1;

/// The weight of one in the lead's own room, which is cleared first.
const IN_THE_ROOM: f64 = 2.0;

/// Guesses are made afresh when this share of their weight is left, and each time this much farther out.
const NEARLY_NONE: f64 = 0.02;
const WIDER: f64 = 0.5;

/// A hunt that has cleared its ground this often is over.
const MOST_ROUNDS: u32 = 4;

#[derive(Serialize, Deserialize)]
pub struct Guess {
    pub at: Vec2,
    pub weight: f64,
    /// He cannot have got there before this.
    since: f64,
    /// Whether it is in the lead's room.
    pub is_inside: bool,
    /// The guard who is going to look.
    pub claim: Option<SensorId>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Guesses {
    /// Their weights added up to 1 when they were made.
    pub left: Vec<Guess>,
    rounds: u32,
}

impl Guesses {
    pub fn are_spent(&self) -> bool {
        self.rounds >= MOST_ROUNDS && self.are_nearly_gone()
    }

    fn are_nearly_gone(&self) -> bool {
        self.left.iter().map(|it| it.weight).sum::<f64>() <= NEARLY_NONE
    }

    pub fn are_left_inside(&self) -> bool {
        self.left.iter().any(|it| it.is_inside)
    }

    pub fn has_a_claim(&self, guard: SensorId) -> bool {
        self.left.iter().any(|it| it.claim == Some(guard))
    }

    pub fn release(&mut self, guard: SensorId) {
        self.left.iter_mut().for_each(|it| _ = it.claim.take_if(|it| *it == guard));
    }

    pub fn give_up(&mut self, guard: SensorId) {
        self.left.retain(|it| it.claim != Some(guard));
    }

    /// Makes new ones if there are next to none.
    pub fn keep_up(&mut self, lead: Lead, mind: &mut Thinking<'_>) {
        if self.rounds >= MOST_ROUNDS || !self.are_nearly_gone() {
            return;
        }
        let (env, mut room) = (mind.env, approach::room(lead.at, mind));
        room.sort_unstable();
        let radius = env.lengths.hunt_radius * (1.0 + WIDER * f64::from(self.rounds));
        let (places, mut dice) = (mind.around_lead(lead.at, radius, |_| true), mind.dice());
        self.left.clear();
        for batch in places.chunks(places.len().div_ceil(MOST_GUESSES).max(1)) {
            let node = batch[dice.below(batch.len())];
            let (at, walk) = (env.roadmap.at(node), mind.from_lead.distance(node).unwrap_or(radius));
            if mind.visibility.out_of_cover(Segment::point(at)).is_empty() {
                continue;
            }
            let shelter = if mind.is_in_view(lead.at, at) { IN_THE_OPEN } else { 1.0 };
            let nearness = 1.0 / (1.0 + 8.0 * (walk / radius.max(env.lengths.spacing)).powi(2));
            let onward = 1.0 + 0.8 * lead.heading.dot((at - lead.at).normalize_or_zero());
            let is_inside = self.rounds == 0 && room.binary_search(&node).is_ok();
            self.left.push(Guess {
                at,
                weight: shelter * nearness * onward * if is_inside { IN_THE_ROOM } else { 1.0 },
                since: lead.time + walk / env.world().player().speed,
                is_inside,
                claim: None,
            });
        }
        let total: f64 = self.left.iter().map(|it| it.weight).sum();
        self.left.iter_mut().for_each(|it| it.weight /= total);
        self.rounds += 1;
    }

    /// Takes away those that he senses, and gives the one that he would sense with the least turn.
    pub fn glance(&mut self, member: &Member, mind: &mut Thinking<'_>) -> Option<Vec2> {
        let (pose, facing) = (standing_leg(member.at, member.heading), direction(member.heading));
        let (range, mut next) = (mind.env.world().sensor(member.guard).range, (f64::MIN, None));
        mind.visibility.work += self.left.len() as u64 / 8;
        self.left.retain(|guess| {
            if guess.at.distance_squared(member.at) > range * range || guess.since > mind.now {
                return true;
            } else if mind.visibility.senses(member.guard, &pose, Segment::point(guess.at)) {
                return false;
            }
            let ease = facing.dot((guess.at - member.at).normalize_or_zero());
            if ease > next.0 && mind.would_sense(member.guard, member.at, guess.at) {
                next = (ease, Some(guess.at));
            }
            true
        });
        next.1
    }
}
