//! Tests on small random levels that are built around a known plan, with every optional rule.

use std::collections::BTreeSet;

use ghostrun_test_support::planted::planted;
use ghostrun_test_support::{a_plan, seeds};
use ghostrun_world::verify;
use serde_json::Value;

#[test]
fn no_planted_level_is_proved_impossible() {
    for seed in seeds(200) {
        let (level, plan) = planted(seed);
        assert_eq!(verify(&level, &plan), Ok(()), "seed {seed}");
        let mut slices = 0..150;
        let reason = ghostrun_solve::prove(&level, || slices.next().is_some()).map(|proof| proof.reason);
        assert_eq!(reason, None, "seed {seed}\n{}{}", level.def().to_json(), plan.to_json());
    }
}

/// Adds to `keys` every key that occurs in `json`, at any depth.
fn collect_keys(json: &Value, keys: &mut BTreeSet<String>) {
    keys.extend(json.as_object().into_iter().flat_map(|object| object.keys().cloned()));
    let values = json.as_object().into_iter().flat_map(|object| object.values());
    values.chain(json.as_array().into_iter().flatten()).for_each(|value| collect_keys(value, keys));
}

#[test]
fn planted_levels_use_every_optional_rule() {
    let rules = "cones polygon pivot proximity far sense_radius smell_radius body_radius visible_radius screens lasers \
        off meter instant_radius crouch_speed low_walls dark noisy_floors doors key required carried_by turns_off \
        target exits floors passages takedown_time takedown_arc weapons max_takedowns capacity carry_speed clear_all \
        back_and_forth phase intro around_walls triggers random_patrol responses noise_at noisemakers delay hears \
        opens combat health_packs time_limit through_walls";
    let mut keys = BTreeSet::new();
    for seed in 0..200 {
        collect_keys(&serde_json::to_value(planted(seed).0.def()).unwrap(), &mut keys);
    }
    let unused: Vec<_> = rules.split_whitespace().filter(|&rule| !keys.contains(rule)).collect();
    assert!(unused.is_empty(), "{unused:?}");
}

#[test]
fn nearly_every_planted_level_is_solved_by_a_short_search() {
    let unsolved: Vec<_> = (0..300).filter(|&seed| a_plan(&planted(seed).0).is_none()).collect();
    assert!(unsolved.len() <= 15, "{unsolved:?}");
}
