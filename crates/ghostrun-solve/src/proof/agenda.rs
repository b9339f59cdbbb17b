//! The attempts that wait to be made, and the order in which they are.
//!
//! There are two lanes, which share the work in a fixed ratio. The *favoured* lane holds the abstractions of the place
//! where the searches are stuck, and those that have all but given a proof. The other lane holds the rest, and keeps a
//! misleading hint from costing a proof. In each lane, the attempt that promises most for its cost goes first.

use ghostrun_world::model::World;
use rustc_hash::FxHashMap;

use super::abstraction::Abstraction;
use super::resolution::Resolution;
use crate::tuning;

/// An attempt that has not been made yet.
#[derive(Clone)]
pub struct Candidate {
    pub abstraction: Abstraction,
    pub resolution: Resolution,
    /// The work that the attempt is expected to take.
    pub work: f64,
    /// How unlikely it is to succeed.
    pub doubt: f64,
    /// How many of the last attempts with this abstraction were near misses.
    pub near_misses: u32,
    /// Whether the player of the last one had so much time to spare that smaller cells will hardly stop him.
    pub is_a_long_shot: bool,
}

impl Candidate {
    /// The first attempt with `abstraction`.
    pub fn first(world: &World, abstraction: Abstraction, work: f64, doubt: f64) -> Self {
        let diagonal = world.bounds().size().length();
        let ranges = abstraction.followed.iter().map(|guard| world.sensor(guard).range);
        let detail = ranges.reduce(f64::max).map_or(diagonal, |range| range / tuning::PROOF_CELLS_PER_RANGE);
        let size = (tuning::PROOF_FIRST_RESOLUTION * diagonal).min(detail.max(1e-4 * diagonal));
        Self {
            abstraction,
            resolution: Resolution::uniform(size),
            work,
            doubt,
            near_misses: 0,
            is_a_long_shot: false,
        }
    }

    fn doubt(&self) -> f64 {
        self.doubt * if self.is_a_long_shot { tuning::PROOF_DOUBT_OF_A_LONG_SHOT } else { 1.0 }
    }

    /// How unlikely it is to succeed if it is favoured. A hint counts for less, the more often it has been refined.
    fn doubt_if_favoured(&self) -> f64 {
        match self.near_misses {
            0 => (self.resolution.fineness() / tuning::PROOF_FINENESS_OF_A_FRESH_HINT).sqrt().max(1.0),
            _ => tuning::PROOF_DOUBT_OF_A_NEAR_MISS,
        }
    }
}

/// The queue of candidates.
#[derive(Default)]
pub struct Agenda {
    queue: Vec<Candidate>,
    /// The finest size with which each abstraction has been tried.
    tried: FxHashMap<Abstraction, f64>,
    /// The abstractions of the last hint.
    hinted: Vec<Abstraction>,
    /// The near misses so far, each with its finest size.
    near_misses: Vec<(Abstraction, f64)>,
    /// How much more work the favoured lane has had than its share.
    lead: f64,
}

impl Agenda {
    /// Queues those of `candidates` that have not been tried with cells as small.
    pub fn add_new(&mut self, candidates: impl IntoIterator<Item = Candidate>) {
        self.queue.extend(
            candidates
                .into_iter()
                .filter(|it| self.tried.get(&it.abstraction).is_none_or(|&size| it.resolution.finest < size)),
        );
        if self.queue.len() > 2 * tuning::PROOF_MAX_CANDIDATES {
            let cost = |it: &Candidate| (!is_favoured(&self.hinted, it), it.work * it.doubt());
            self.queue.sort_by(|a, b| by_lane_and_cost(cost(a), cost(b)));
            self.queue.truncate(tuning::PROOF_MAX_CANDIDATES);
        }
    }

    /// Queues another attempt with an abstraction that has been tried.
    pub fn add_again(&mut self, candidate: Option<Candidate>) {
        self.queue.extend(candidate);
    }

    /// Favours `candidates`, in place of those of the last hint.
    pub fn take_hint(&mut self, candidates: Vec<Candidate>) {
        self.hinted = candidates.iter().map(|it| it.abstraction.clone()).collect();
        self.add_new(candidates);
    }

    /// Updates the prospects of `candidate`, whose attempt has failed. It `is_a_near_miss` if its likely flood missed the
    /// goal. That does not count if a part of its abstraction has done the same with cells as small.
    pub fn judge(&mut self, candidate: &mut Candidate, is_a_near_miss: bool) {
        let (abstraction, size) = (&candidate.abstraction, candidate.resolution.finest);
        let explains = |(part, finest): &(Abstraction, f64)| {
            part != abstraction && abstraction.includes(part) && *finest <= size * 1.5
        };
        if is_a_near_miss && !self.near_misses.iter().any(explains) {
            self.near_misses.push((abstraction.clone(), size));
            (candidate.near_misses, candidate.doubt) = (candidate.near_misses + 1, 1.0);
        } else {
            (candidate.near_misses, candidate.doubt) = (0, candidate.doubt.max(1.0));
        }
    }

    /// Takes the best candidate from the queue.
    pub fn next(&mut self) -> Option<Candidate> {
        let cost = |it: &Candidate| {
            let is_favoured = is_favoured(&self.hinted, it);
            let is_its_turn = is_favoured == (self.lead < 0.0);
            (!is_its_turn, it.work * if is_favoured { it.doubt_if_favoured() } else { it.doubt() })
        };
        let (best, _) = self.queue.iter().map(cost).enumerate().min_by(|a, b| by_lane_and_cost(a.1, b.1))?;
        let candidate = self.queue.remove(best);
        let size = candidate.resolution.finest;
        self.queue
            .retain(|other| other.abstraction != candidate.abstraction || other.resolution.finest < size);
        self.tried.insert(candidate.abstraction.clone(), size);
        Some(candidate)
    }

    /// Counts the `work` that the attempt with `candidate` took against its lane.
    pub fn charge(&mut self, candidate: &Candidate, work: f64) {
        self.lead += match is_favoured(&self.hinted, candidate) {
            true => work * candidate.doubt_if_favoured().max(1.0),
            false => -tuning::PROOF_WORK_OF_THE_FAVOURED * work,
        };
    }
}

fn is_favoured(hinted: &[Abstraction], candidate: &Candidate) -> bool {
    candidate.near_misses > 0 || !candidate.is_a_long_shot && hinted.contains(&candidate.abstraction)
}

fn by_lane_and_cost(a: (bool, f64), b: (bool, f64)) -> std::cmp::Ordering {
    a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
}
