//! Where a searching guard goes next. This is a greedy next-best-view choice: among some sampled viewpoints, he takes
//! the one that rules out the most weight of guesses for each second that it costs him.

use ghostrun_world::geometry::Vec2;

use super::approach::is_fenced_off;
use super::context::HuntContext;
use super::guesses::{Guess, Guesses};
use super::member::{Member, Task};
use crate::Duty;
use crate::roadmap::Node;

/// How many guesses are sampled as targets to look at.
const TARGET_COUNT: usize = 16;

/// How many nodes are tried as a place from which to see each target.
const TRIES_PER_TARGET: usize = 6;

/// The most guesses that a viewpoint is scored against.
const MAX_SCORED_GUESSES: usize = 100;

/// Walks are measured up to this multiple of the level's sight range, and estimated beyond it.
const MAX_MEASURED_WALK: f64 = 3.0;

/// A score is raised at random by up to this fraction, so that no two seeds search alike.
const SCORE_JITTER: f64 = 0.2;

/// A task for `member` to go to the best viewpoint. He claims the guesses that he will see from there, so that the
/// other guards go elsewhere. While a guard covers an exit of the lead's room, the guesses in that room come first.
pub fn best_task(
    guesses: &mut Guesses,
    member: &Member,
    is_room_covered: bool,
    context: &mut HuntContext<'_>,
) -> Option<Task> {
    let (env, guard) = (context.env, member.guard);
    let mut rng = context.new_rng();
    let mut unclaimed: Vec<_> = guesses.remaining.iter().filter(|guess| guess.claimed_by.is_none()).collect();
    if is_room_covered && unclaimed.iter().any(|guess| guess.is_in_the_room) {
        unclaimed.retain(|guess| guess.is_in_the_room);
    }
    let farthest = unclaimed.iter().map(|guess| guess.at.distance(member.at)).reduce(f64::max)?;
    let max_distance = (farthest + env.lengths.sight).min(MAX_MEASURED_WALK * env.lengths.sight);
    context.flood_from_guard(member.at, max_distance, |_, _| false);

    let speed = env.world().sensor(guard).traits.speed * env.tuning.hunt_pace;
    let targets = sample_targets(&unclaimed, member.at, env.lengths.sight, rng.fraction());
    let scored: Vec<_> = unclaimed.iter().step_by(unclaimed.len().div_ceil(MAX_SCORED_GUESSES)).collect();
    let mut best = None;
    for &target in &targets {
        for (viewpoint, walk) in viewpoints_of(target, member, context) {
            let seen = scored.iter().filter(|guess| context.would_sense(guard, viewpoint, guess.at));
            // The target counts for a little, even if no scored guess is near it.
            let weight = seen.fold(1e-6, |sum, guess| sum + guess.weight);
            // The cost is the walk and half a turn.
            let time = walk / speed + 180.0 / env.tuning.turn_speed;
            let score = weight / time * (1.0 + SCORE_JITTER * rng.fraction());
            if best.is_none_or(|(best_score, _, _)| score > best_score) {
                best = Some((score, viewpoint, target));
            }
        }
    }
    let Some((_, viewpoint, target)) = best else {
        // No target can be seen from anywhere that the guard can go.
        guesses.remaining.retain(|guess| !targets.contains(&guess.at));
        return None;
    };
    for guess in &mut guesses.remaining {
        if guess.claimed_by.is_none() && context.would_sense(guard, viewpoint, guess.at) {
            guess.claimed_by = Some(guard);
        }
    }
    let duty = if is_fenced_off(env, viewpoint, target) { Duty::Peer } else { Duty::Search };
    Some(Task { is_for_guesses: true, ..Task::new(duty, viewpoint, Some(target)) })
}

/// Picks about [`TARGET_COUNT`] of `guesses` by systematic sampling, from a random `offset` between 0 and 1. A guess is
/// likelier the heavier it is and the nearer it is to `from`.
fn sample_targets(guesses: &[&Guess], from: Vec2, sight: f64, offset: f64) -> Vec<Vec2> {
    let priority = |guess: &Guess| guess.weight / (sight + guess.at.distance(from));
    let step = guesses.iter().map(|guess| priority(guess)).sum::<f64>() / TARGET_COUNT as f64;
    let mut cumulative = offset;
    let mut targets = Vec::new();
    for guess in guesses {
        let before = cumulative;
        cumulative += priority(guess) / step;
        if cumulative.floor() > before.floor() {
            targets.push(guess.at);
        }
    }
    targets
}

/// Up to two viewpoints for `target`, each with the length of the walk to it. One is the target's own position. The
/// other is the nearest of a few random nodes from which `member` would sense the target.
fn viewpoints_of(target: Vec2, member: &Member, context: &mut HuntContext<'_>) -> Vec<(Vec2, f64)> {
    let env = context.env;
    let mut rng = context.new_rng();
    let flood = &*context.from_guard;
    let range = env.world().sensor(member.guard).range.min(2.0 * env.lengths.sight);
    let with_walk = |node: Node| Some((env.roadmap.at(node), flood.distance(node)?));
    let mut candidates: Vec<_> = env.roadmap.near(target, 0.8 * range).filter_map(with_walk).collect();
    // A flood that was cut short may have missed a target that can be reached, so estimate the walk to that.
    let estimate =
        (!flood.is_exhausted()).then(|| (target, flood.frontier_distance + member.at.distance(target)));
    let at_target = env.node_at(target).and_then(with_walk).or(estimate);
    context.visibility.work += candidates.len() as u64 / 2;
    let mut tried = Vec::new();
    while tried.len() < TRIES_PER_TARGET && !candidates.is_empty() {
        tried.push(candidates.swap_remove(rng.index(candidates.len())));
    }
    tried.sort_by_key(|&(_, walk)| walk.to_bits());
    let from_afar = tried.into_iter().find(|&(at, _)| context.would_sense(member.guard, at, target));
    at_target.into_iter().chain(from_afar).collect()
}
