//! The best that a side can do, by trying every target at every blow.

use std::collections::HashMap;

use super::{Battle, standing};

/// Of all the states that are kept.
const MOST_HEALTHS: usize = 4_000_000;
/// Blows in one line of play, which is how deep the search calls itself.
const MOST_DEPTH: u32 = 500;

/// By whose turn it is, and everyone's health.
type Known = HashMap<(usize, Vec<u64>), f64>;

pub fn best_score(battle: &Battle) -> Option<f64> {
    best(battle.clone(), 0, 0, &mut Known::new())
}

fn best(mut battle: Battle, turn: usize, depth: u32, known: &mut Known) -> Option<f64> {
    let Some(ally) = battle.next_to_strike(turn) else { return Some(battle.score()) };
    let state: (_, Vec<_>) =
        (ally, battle.allies.iter().chain(&battle.enemies).map(|it| it.health.to_bits()).collect());
    if let Some(&score) = known.get(&state) {
        return Some(score);
    } else if depth > MOST_DEPTH || known.len() * state.1.len() > MOST_HEALTHS {
        return None;
    }
    let mut score = f64::NEG_INFINITY;
    for (enemy, _) in standing(&battle.enemies) {
        let mut after = battle.clone();
        after.strike(ally, enemy);
        score = score.max(best(after, ally + 1, depth + 1, known)?);
    }
    known.insert(state, score);
    Some(score)
}
