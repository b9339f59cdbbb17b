//! Tests that generated levels meet their challenges, as the analysis and a second verifier judge them.

use std::collections::BTreeSet;
use std::time::Duration;

use ghostrun::{
    Analysis, AnalysisOptions, Campaign, Challenge, GenerateError, Generated, Layout, Level, add_guards,
    analyze, generate, warnings,
};
use ghostrun_test_support::{assert_sound, example, room};
use ghostrun_world::model::World;
use serde_json::json;

use super::{LAYOUTS, dungeon};

/// A challenge with no time budget, with `change` applied.
fn challenge(change: impl FnOnce(&mut Challenge)) -> Challenge {
    let mut challenge = Challenge::default();
    challenge.budget = Duration::MAX;
    change(&mut challenge);
    challenge
}

/// Asserts that the level misses nothing of its challenge and that its plan is sound.
#[track_caller]
fn met(generated: Result<Generated, GenerateError>) -> Generated {
    let generated = generated.unwrap();
    assert_eq!(generated.misses, [""; 0]);
    assert_sound(&generated.level, &generated.plan);
    generated
}

/// Analyses `level` with no time budget.
fn analysed(level: &Level) -> Analysis {
    let mut options = AnalysisOptions::default();
    options.budget = Duration::MAX;
    options.effort = 0.5;
    analyze(level, &options)
}

#[test]
fn analyze_agrees_with_the_difficulty_that_was_asked_for() {
    for (seed, asked) in (0..).zip([0.05, 0.25, 0.45, 0.65]) {
        let settings = dungeon(LAYOUTS[seed as usize % 2], 4, |_| {});
        let generated =
            met(generate(&settings, &challenge(|demands| demands.difficulty = Some(asked)), seed));
        let found = analysed(&generated.level).difficulty.unwrap();
        assert!((found - asked).abs() <= 0.1, "{found} for {asked}");
        assert!(
            (found - generated.difficulty.unwrap()).abs() <= 0.04,
            "{found} for {:?}",
            generated.difficulty
        );
    }
}

#[test]
fn guards_suit_the_structure_and_share_one_base_period() {
    let mut kinds = BTreeSet::new();
    for seed in 0..4 {
        let generated =
            met(generate(&dungeon(LAYOUTS[seed as usize % 2], 12, |_| {}), &challenge(|_| {}), seed));
        assert_eq!(warnings(&generated.level).into_iter().find(|warning| !warning.is_note), None);
        for guard in &generated.level.def().guards {
            let site = guard.meta.as_ref().unwrap()["watches"].as_str().unwrap();
            kinds.extend([site, guard.id.split('-').next().unwrap()].map(String::from));
        }
        let laps = Vec::from_iter(
            World::of(&generated.level).sensors().iter().map(|sensor| sensor.timeline.period()),
        );
        let divides_all = |bar: f64| laps.iter().all(|lap| (lap - (lap / bar).round() * bar).abs() < 0.01);
        assert!((10..30).any(|bar| divides_all(bar.into())), "{laps:?}");
    }
    let wanted = ["sentry", "camera", "patrol", "doorway", "loot", "sight line", "room"];
    assert!(wanted.iter().all(|kind| kinds.contains(*kind)), "{kinds:?}");
}

#[test]
fn take_downs_are_as_asked() {
    let settings = dungeon(Layout::Bsp, 4, |_| {});
    let ghostable = met(generate(
        &settings,
        &challenge(|demands| (demands.ghostable, demands.difficulty) = (Some(true), Some(0.5))),
        1,
    ));
    assert_eq!(ghostable.plan.takedowns().count(), 0);
    let barred = met(generate(&settings, &challenge(|demands| demands.ghostable = Some(false)), 1));
    assert_eq!(analysed(&barred.level).ghostable, Some(false));
    let two = met(generate(&settings, &challenge(|demands| demands.required_takedowns = Some(2)), 1));
    assert_eq!(analysed(&two.level).required_takedowns.unwrap().len(), 2);
}

#[test]
fn the_margin_and_the_routes_are_as_asked() {
    let generated = met(generate(
        &dungeon(Layout::Bsp, 8, |_| {}),
        &challenge(|demands| (demands.min_margin, demands.min_routes) = (4.0, 3)),
        2,
    ));
    for delay in [1.0, 3.9] {
        let mut late = generated.plan.clone();
        late.steps.iter_mut().for_each(|step| step.t += delay);
        late.steps.insert(0, generated.plan.steps[0].clone());
        assert_sound(&generated.level, &late);
    }
    generated.routes.iter().for_each(|route| assert_sound(&generated.level, route));
    let paths = BTreeSet::from_iter(
        generated
            .routes
            .iter()
            .map(|plan| format!("{:?}", Vec::from_iter(plan.steps.iter().map(|step| step.at)))),
    );
    assert_eq!(paths.len(), 3);
}

#[test]
fn a_drawn_level_keeps_all_that_it_has() {
    for name in ["three-guards", "cathedral-courtyard"] {
        let level = Level::new(example(name)).unwrap();
        let generated = met(add_guards(&level, &challenge(|demands| demands.difficulty = Some(0.65)), 0));
        let mut def = generated.level.def().clone();
        assert!(!def.guards.split_off(level.def().guards.len()).is_empty());
        assert_eq!(&def, level.def());
    }
}

#[test]
fn take_downs_that_a_level_already_needs_count_towards_those_asked_for() {
    let level = Level::new(example("cathedral-courtyard")).unwrap();
    let generated = met(add_guards(&level, &challenge(|demands| demands.required_takedowns = Some(2)), 0));
    assert_eq!(generated.plan.takedowns().count(), 2);
}

#[test]
fn a_miss_is_named_and_still_proved() {
    let generated =
        generate(&dungeon(Layout::Bsp, 1, |_| {}), &challenge(|demands| demands.difficulty = Some(1.0)), 0)
            .unwrap();
    assert!(generated.misses[0].ends_with("not 1"), "{:?}", generated.misses);
    assert_sound(&generated.level, &generated.plan);
    let no_time = challenge(|demands| demands.budget = Duration::ZERO);
    assert_eq!(generate(&dungeon(Layout::Bsp, 1, |_| {}), &no_time, 0).unwrap_err(), GenerateError::Unproved);
}

#[test]
fn challenges_that_contradict_themselves_are_refused() {
    let tree = dungeon(Layout::Bsp, 4, |settings| settings.loops = 0.0);
    let refusal =
        |change: fn(&mut Challenge)| generate(&tree, &challenge(change), 0).unwrap_err().to_string();
    assert!(
        refusal(|demands| (demands.ghostable, demands.required_takedowns) = (Some(true), Some(1)))
            .contains("not ghostable")
    );
    assert!(
        refusal(|demands| (demands.ghostable, demands.difficulty) = (Some(true), Some(0.9)))
            .contains("under 0.75")
    );
    assert!(
        refusal(|demands| (demands.required_takedowns, demands.difficulty) = (Some(8), Some(0.1)))
            .contains("at least 0.20")
    );
    assert!(refusal(|demands| demands.min_routes = 2).contains("only one route"));
    let hopeless = room(json!({"rules": {"time_limit": 1}}));
    assert!(
        add_guards(&hopeless, &challenge(|_| {}), 0).unwrap_err().to_string().contains("cannot be beaten")
    );
}

#[test]
fn a_campaign_grows() {
    let mut campaign = Campaign::new(5);
    campaign.dungeon.rooms = 3;
    campaign.challenge = challenge(|_| {});
    let stages = Vec::from_iter((0..3).map(|stage| met(campaign.level(stage, 0.2 + 0.08 * stage as f64))));
    assert_eq!(Vec::from_iter(stages.iter().map(|stage| stage.level.def().rooms().len())), [3, 5, 7]);
    assert!(stages.windows(2).all(|pair| pair[0].difficulty < pair[1].difficulty));
}
