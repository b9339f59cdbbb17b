//! Tests of the targeting strategies, against the exact optimum.

use fastrand::Rng;
use ghostrun_test_support::seeds;

use crate::{Battle, Combatant, Targeting};

/// Fighters in a row, from the attack and the health of each.
fn side(fighters: &[(f64, f64)]) -> Vec<Combatant> {
    (0..)
        .zip(fighters)
        .map(|(x, &(attack, health))| Combatant::new([f64::from(x), 0.0], attack, health))
        .collect()
}

#[test]
fn each_strategy_picks_its_own_target_and_never_one_who_is_down() {
    let mut battle = Battle::new(
        side(&[(2.0, 50.0); 2]),
        side(&[(99.0, 0.0), (1.0, 9.0), (1.0, 1.0), (6.0, 40.0), (5.0, 4.0)]),
    );
    battle.players_target = Some(3);
    let strategies = [
        Targeting::Closest,
        Targeting::LowestHealth,
        Targeting::HighestAttack,
        Targeting::Threat,
        Targeting::CopyPlayer,
        Targeting::LookAhead,
    ];
    assert_eq!(
        strategies.map(|strategy| battle.target(1, strategy, 0).unwrap().unwrap()),
        [1, 2, 3, 4, 3, 2]
    );
    let random: std::collections::BTreeSet<_> =
        (0..99).map(|seed| battle.target(1, Targeting::Random, seed).unwrap().unwrap()).collect();
    assert_eq!(Vec::from_iter(random), [1, 2, 3, 4]);
    battle.enemies.truncate(1);
    assert!(
        strategies
            .into_iter()
            .chain([Targeting::Random])
            .all(|strategy| battle.target(0, strategy, 0) == Ok(None))
    );
}

#[test]
fn tremblays_example_is_lost_on_the_weakest_and_won_on_the_hardest_hitter() {
    let battle = Battle::new(side(&[(2.0, 12.0)]), side(&[(1.0, 5.0), (2.0, 6.0)]));
    let scores = [Targeting::LowestHealth, Targeting::HighestAttack, Targeting::Threat]
        .map(|strategy| battle.play(strategy, strategy, 0).unwrap());
    assert_eq!((scores, battle.best_score()), ([-2.0, 3.0, 3.0], Ok(Some(3.0))));
}

#[test]
fn nothing_beats_the_optimum_and_the_default_comes_nearest() {
    let strategies = [Targeting::default(), Targeting::Threat, Targeting::LowestHealth, Targeting::Random];
    let mut totals = [0.0; 4];
    for seed in seeds(200) {
        let mut random = Rng::with_seed(seed);
        let mut some = |count, health| {
            Vec::from_iter(
                (0..count).map(|_| (f64::from(random.u8(2..7)), f64::from(random.u8(1..12)) + health)),
            )
        };
        let battle = Battle::new(side(&some(1 + seed % 2, 99.0)), side(&some(4, 0.0)));
        let best = battle.best_score().unwrap().unwrap();
        let scores = strategies.map(|strategy| battle.play(strategy, strategy, seed).unwrap());
        assert!(
            scores.iter().all(|&score| score <= best)
                && (battle.allies.len() > 1 || best <= 0.0 || scores[0] == best),
            "seed {seed}"
        );
        totals.iter_mut().zip(scores).for_each(|(total, score)| *total += best - score);
    }
    assert!(totals[1..].iter().all(|&total| 3.0 * totals[0] < total), "{totals:?}");
}

#[test]
fn an_endless_fight_ends_and_bad_values_are_refused() {
    let harmless = Battle::new(side(&[(0.0, 5.0)]), side(&[(0.0, 3.0)]));
    assert_eq!(
        (harmless.play(Targeting::Threat, Targeting::Threat, 0), harmless.best_score()),
        (Ok(2.0), Ok(None))
    );
    assert_eq!(harmless.target(0, Targeting::LookAhead, 0), Ok(Some(0)));
    assert!(harmless.target(1, Targeting::Threat, 0).is_err());
    assert!(Battle::new(side(&[(f64::NAN, 5.0)]), Vec::new()).best_score().is_err());
}
