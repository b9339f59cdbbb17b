//! Where a searcher goes next: the place that shows him the most guesses for the time that it takes.

use ghostrun_world::geometry::Vec2;

use super::guesses::{Guess, Guesses};
use super::{Member, Task, Thinking, approach};
use crate::Duty;
use crate::roadmap::Node;

/// How many guesses are drawn, and how many places are tried from which to see each.
const DRAWN: usize = 16;
const TRIED: usize = 6;

/// A place is scored by at most this many guesses.
const SCORED: usize = 100;

/// Walks are measured up to this many sights, and guessed beyond.
const FLOODED: f64 = 3.0;

/// A score is off by up to this share, so that no two seeds search alike.
const WHIM: f64 = 0.2;

/// He claims the guesses that he will see, so that the others go elsewhere. While the room `is_covered` he clears that.
pub fn best(
    guesses: &mut Guesses,
    member: &Member,
    is_covered: bool,
    mind: &mut Thinking<'_>,
) -> Option<Task> {
    let (env, guard, mut dice) = (mind.env, member.guard, mind.dice());
    let mut free: Vec<_> = guesses.left.iter().filter(|it| it.claim.is_none()).collect();
    if is_covered && free.iter().any(|it| it.is_inside) {
        free.retain(|it| it.is_inside);
    }
    let farthest = free.iter().map(|it| it.at.distance(member.at)).reduce(f64::max)?;
    mind.around_guard(member.at, (farthest + env.lengths.sight).min(FLOODED * env.lengths.sight), |_, _| {
        false
    });
    let speed = env.world().sensor(guard).traits.speed * env.tuning.hunt_pace;
    let (mut best, drawn) = (None, drawn(&free, member.at, env.lengths.sight, dice.fraction()));
    let sample: Vec<_> = free.iter().step_by(free.len().div_ceil(SCORED)).collect();
    for &target in &drawn {
        for (stand, walk) in places_to_see(target, member, mind) {
            let seen = sample.iter().filter(|it| mind.would_sense(guard, stand, it.at));
            let time = walk / speed + 180.0 / env.tuning.turn_speed;
            // The target counts for a little even if the sample has nothing near it.
            let score = seen.fold(1e-6, |sum, it| sum + it.weight) / time * (1.0 + WHIM * dice.fraction());
            if best.is_none_or(|(best, _, _)| score > best) {
                best = Some((score, stand, target));
            }
        }
    }
    let Some((_, stand, target)) = best else {
        // None of them can be seen from anywhere that he can go.
        guesses.left.retain(|it| !drawn.contains(&it.at));
        return None;
    };
    let seen =
        guesses.left.iter_mut().filter(|it| it.claim.is_none() && mind.would_sense(guard, stand, it.at));
    seen.for_each(|it| it.claim = Some(guard));
    let duty = if approach::is_barred(env, stand, target) { Duty::Peer } else { Duty::Search };
    Some(Task { is_for_guesses: true, ..Task::new(duty, stand, Some(target)) })
}

/// The heavier a guess and the nearer it is to `from`, the likelier.
fn drawn(free: &[&Guess], from: Vec2, sight: f64, offset: f64) -> Vec<Vec2> {
    let share = |guess: &Guess| guess.weight / (sight + guess.at.distance(from));
    let (step, mut passed) = (free.iter().map(|it| share(it)).sum::<f64>() / DRAWN as f64, offset);
    let is_drawn = |guess: &&&Guess| {
        let before = passed;
        passed += share(guess) / step;
        passed.floor() > before.floor()
    };
    free.iter().filter(is_drawn).map(|it| it.at).collect()
}

/// With the walk to each: the place at `target`, and the nearest of a few from which he would sense it.
fn places_to_see(
    target: Vec2,
    &Member { guard, at: from, .. }: &Member,
    mind: &mut Thinking<'_>,
) -> Vec<(Vec2, f64)> {
    let (env, mut dice) = (mind.env, mind.dice());
    let range = env.world().sensor(guard).range.min(2.0 * env.lengths.sight);
    let walk = |node: Node| Some((env.roadmap.at(node), mind.from_guard.distance(node)?));
    let mut around: Vec<_> = env.roadmap.near(target, 0.8 * range).filter_map(walk).collect();
    let afar =
        (!mind.from_guard.is_exhausted()).then(|| (target, mind.from_guard.front + from.distance(target)));
    let there = env.node_at(target).and_then(walk).or(afar);
    mind.visibility.work += around.len() as u64 / 2;
    let mut tried = Vec::new();
    while tried.len() < TRIED && !around.is_empty() {
        tried.push(around.swap_remove(dice.below(around.len())));
    }
    tried.sort_by_key(|it| it.1.to_bits());
    let aside = tried.into_iter().find(|it| mind.would_sense(guard, it.0, target));
    there.into_iter().chain(aside).collect()
}
