//! Compares each targeting strategy with the exact optimum: `cargo run --release --example choose_targets -- 1000`.

use std::time::Instant;

use fastrand::Rng;
use ghostrun::{Battle, Combatant, Targeting};

const STRATEGIES: [Targeting; 6] = [
    Targeting::LookAhead,
    Targeting::Threat,
    Targeting::LowestHealth,
    Targeting::HighestAttack,
    Targeting::Closest,
    Targeting::Random,
];
const HEALTH: f64 = 150.0;

/// A player and a companion against two to four enemies.
fn fight(seed: u64) -> Battle {
    let mut rng = Rng::with_seed(seed);
    let enemies = rng.usize(2..=4);
    let mut fighter = |attack: std::ops::RangeInclusive<u32>, health: std::ops::RangeInclusive<u32>| {
        Combatant::new([rng.f64(), rng.f64()], rng.u32(attack).into(), rng.u32(health).into())
    };
    let allies = [(); 2].map(|()| fighter(3..=8, HEALTH as u32..=HEALTH as u32)).into();
    Battle::new(allies, (0..enemies).map(|_| fighter(1..=10, 3..=20)).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count = std::env::args().nth(1).map_or(Ok(50), |argument| argument.parse())?;
    let mut fights = Vec::new();
    for battle in (0..count).map(fight) {
        fights.push((battle.best_score()?.ok_or("a fight is too large")?, battle));
    }
    // Three columns: how often the score is the optimum, how often it is within 1% of the allies' health, and the mean
    // miss as a percentage of that health.
    let row = |player, companion| -> Result<String, ghostrun::AgentError> {
        let miss = |(seed, (best, battle)): (u64, &(f64, Battle))| {
            Ok(100.0 * (best - battle.play(player, companion, seed)?) / (2.0 * HEALTH))
        };
        let misses = (0..).zip(&fights).map(miss).collect::<Result<Vec<_>, _>>()?;
        let share = |max_miss: f64| {
            100.0 * misses.iter().filter(|&&miss| miss <= max_miss).count() as f64 / count as f64
        };
        Ok(format!(
            "{:.0}% | {:.0}% | {:.2}%",
            share(0.0),
            share(1.0),
            misses.iter().sum::<f64>() / count as f64
        ))
    };
    println!("| Both choose by | Best | Within 1% | Mean miss | A choice, µs |\n|---|---|---|---|---|");
    for strategy in STRATEGIES {
        let started = Instant::now();
        fights.iter().try_for_each(|(_, battle)| {
            battle.target(0, strategy, 0).map(|enemy| _ = std::hint::black_box(enemy))
        })?;
        let micros = started.elapsed().as_secs_f64() * 1e6 / count as f64;
        println!("| `{strategy:?}` | {} | {micros:.2} |", row(strategy, strategy)?);
    }
    println!("\n| Player | Companion | Best | Within 1% | Mean miss |\n|---|---|---|---|---|");
    for player in [Targeting::Threat, Targeting::Closest, Targeting::Random] {
        for companion in [Targeting::LookAhead, Targeting::Threat, Targeting::CopyPlayer] {
            println!("| `{player:?}` | `{companion:?}` | {} |", row(player, companion)?);
        }
    }
    Ok(())
}
