//! Holds each way of choosing a target to the exact best: `cargo run --release --example choose_targets -- 1000`.

use std::time::Instant;

use fastrand::Rng;
use ghostrun::{Battle, Combatant, Targeting};

const WAYS: [Targeting; 6] = [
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
    let mut random = Rng::with_seed(seed);
    let enemies = random.usize(2..=4);
    let mut one = |attack: std::ops::RangeInclusive<u32>, health: std::ops::RangeInclusive<u32>| {
        Combatant::new([random.f64(), random.f64()], random.u32(attack).into(), random.u32(health).into())
    };
    let allies = [(); 2].map(|()| one(3..=8, HEALTH as u32..=HEALTH as u32)).into();
    Battle::new(allies, (0..enemies).map(|_| one(1..=10, 3..=20)).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count = std::env::args().nth(1).map_or(Ok(50), |it| it.parse())?;
    let mut fights = Vec::new();
    for battle in (0..count).map(fight) {
        fights.push((battle.best_score()?.ok_or("a fight is too large")?, battle));
    }
    // How often the score is the best, how often it is within 1% of the side's health, and by what share of that it misses.
    let row = |player, companion| -> Result<String, ghostrun::AgentError> {
        let miss = |(seed, (best, battle)): (u64, &(f64, Battle))| {
            Ok(100.0 * (best - battle.play(player, companion, seed)?) / (2.0 * HEALTH))
        };
        let misses = (0..).zip(&fights).map(miss).collect::<Result<Vec<_>, _>>()?;
        let share = |most: f64| 100.0 * misses.iter().filter(|&&it| it <= most).count() as f64 / count as f64;
        Ok(format!(
            "{:.0}% | {:.0}% | {:.2}%",
            share(0.0),
            share(1.0),
            misses.iter().sum::<f64>() / count as f64
        ))
    };
    println!("| Both choose by | Best | Within 1% | Mean miss | A choice, µs |\n|---|---|---|---|---|");
    for way in WAYS {
        let started = Instant::now();
        fights.iter().try_for_each(|it| it.1.target(0, way, 0).map(|it| _ = std::hint::black_box(it)))?;
        let micros = started.elapsed().as_secs_f64() * 1e6 / count as f64;
        println!("| `{way:?}` | {} | {micros:.2} |", row(way, way)?);
    }
    println!("\n| Player | Companion | Best | Within 1% | Mean miss |\n|---|---|---|---|---|");
    for player in [Targeting::Threat, Targeting::Closest, Targeting::Random] {
        for companion in [Targeting::LookAhead, Targeting::Threat, Targeting::CopyPlayer] {
            println!("| `{player:?}` | `{companion:?}` | {} |", row(player, companion)?);
        }
    }
    Ok(())
}
