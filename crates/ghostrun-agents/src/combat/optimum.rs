//! The best score that the allies can get, by a depth-first search over every target of every blow, with memoization.

use std::collections::HashMap;

use super::{Battle, standing};

/// The search gives up once its table holds this many health values, which bounds its memory.
const MAX_HEALTHS: usize = 4_000_000;
/// The search gives up on a line of play with more blows than this, which bounds its recursion.
const MAX_DEPTH: u32 = 500;

/// The best score from each state. A state is the ally whose turn it is, and the bits of every fighter's health.
type Memo = HashMap<(usize, Vec<u64>), f64>;

/// The best score from the start of a round, or `None` if the search gave up.
pub fn best_score(battle: &Battle) -> Option<f64> {
    best_from(battle.clone(), 0, 0, &mut Memo::new())
}

fn best_from(mut battle: Battle, turn: usize, depth: u32, memo: &mut Memo) -> Option<f64> {
    let Some(ally) = battle.next_to_strike(turn) else { return Some(battle.score()) };
    let state: (_, Vec<_>) =
        (ally, battle.allies.iter().chain(&battle.enemies).map(|fighter| fighter.health.to_bits()).collect());
    if let Some(&score) = memo.get(&state) {
        return Some(score);
    } else if depth > MAX_DEPTH || memo.len() * state.1.len() > MAX_HEALTHS {
        return None;
    }
    let mut score = f64::NEG_INFINITY;
    for (enemy, _) in standing(&battle.enemies) {
        let mut after = battle.clone();
        after.strike(ally, enemy);
        score = score.max(best_from(after, ally + 1, depth + 1, memo)?);
    }
    memo.insert(state, score);
    Some(score)
}
