use std::collections::BTreeSet;
use std::time::Duration;

use ghostrun::{
    Analysis, AnalysisOptions, Campaign, Challenge, GenerateError, Generated, Layout, Level, Performance,
    add_guards, analyze, generate, next_difficulty, warnings,
};
use ghostrun_world::model::World;
use serde_json::json;

use super::{LAYOUTS, dungeon};
use crate::support::{assert_sound, example, room};

fn challenge(change: impl FnOnce(&mut Challenge)) -> Challenge {
    let mut challenge = Challenge::default();
    challenge.budget = Duration::MAX;
    change(&mut challenge);
    challenge
}

#[track_caller]
fn met(made: Result<Generated, GenerateError>) -> Generated {
    let made = made.unwrap();
    assert_eq!(made.misses, [""; 0]);
    assert_sound(&made.level, &made.plan);
    made
}

fn analysed(level: &Level) -> Analysis {
    let mut options = AnalysisOptions::default();
    (options.budget, options.effort) = (Duration::MAX, 0.5);
    analyze(level, &options)
}

#[test]
fn analyze_agrees_with_the_difficulty_that_was_asked_for() {
    for (seed, asked) in (0..).zip([0.05, 0.25, 0.45, 0.65]) {
        let place = dungeon(LAYOUTS[seed as usize % 2], 4, |_| {});
        let made = met(generate(&place, &challenge(|it| it.difficulty = Some(asked)), seed));
        let found = analysed(&made.level).difficulty.unwrap();
        assert!((found - asked).abs() <= 0.1, "{found} for {asked}");
        assert!((found - made.difficulty.unwrap()).abs() <= 0.04, "{found} for {:?}", made.difficulty);
    }
}

#[test]
fn guards_suit_the_structure_and_keep_one_rhythm() {
    let mut kinds = BTreeSet::new();
    for seed in 0..4 {
        let made = met(generate(&dungeon(LAYOUTS[seed as usize % 2], 12, |_| {}), &challenge(|_| {}), seed));
        assert_eq!(warnings(&made.level).into_iter().find(|it| !it.is_note), None);
        for guard in &made.level.def().guards {
            let site = guard.meta.as_ref().unwrap()["watches"].as_str().unwrap();
            kinds.extend([site, guard.id.split('-').next().unwrap()].map(String::from));
        }
        let laps = Vec::from_iter(World::of(&made.level).sensors().iter().map(|it| it.timeline.period()));
        let divides_all = |bar: f64| laps.iter().all(|lap| (lap - (lap / bar).round() * bar).abs() < 0.01);
        assert!((10..30).any(|bar| divides_all(bar.into())), "{laps:?}");
    }
    let wanted = ["sentry", "camera", "patrol", "doorway", "loot", "sight line", "room"];
    assert!(wanted.iter().all(|it| kinds.contains(*it)), "{kinds:?}");
}

#[test]
fn take_downs_are_as_asked() {
    let place = dungeon(Layout::Bsp, 4, |_| {});
    let ghostly =
        met(generate(&place, &challenge(|it| (it.ghostable, it.difficulty) = (Some(true), Some(0.5))), 1));
    assert_eq!(ghostly.plan.takedowns().count(), 0);
    let barred = met(generate(&place, &challenge(|it| it.ghostable = Some(false)), 1));
    assert_eq!(analysed(&barred.level).ghostable, Some(false));
    let two = met(generate(&place, &challenge(|it| it.required_takedowns = Some(2)), 1));
    assert_eq!(analysed(&two.level).required_takedowns.unwrap().len(), 2);
}

#[test]
fn the_margin_and_the_routes_are_as_asked() {
    let made = met(generate(
        &dungeon(Layout::Bsp, 8, |_| {}),
        &challenge(|it| (it.min_margin, it.min_routes) = (4.0, 3)),
        2,
    ));
    for delay in [1.0, 3.9] {
        let mut late = made.plan.clone();
        late.steps.iter_mut().for_each(|it| it.t += delay);
        late.steps.insert(0, made.plan.steps[0].clone());
        assert_sound(&made.level, &late);
    }
    made.routes.iter().for_each(|it| assert_sound(&made.level, it));
    let ways = BTreeSet::from_iter(
        made.routes.iter().map(|plan| format!("{:?}", Vec::from_iter(plan.steps.iter().map(|it| it.at)))),
    );
    assert_eq!(ways.len(), 3);
}

#[test]
fn a_drawn_level_keeps_all_that_it_has() {
    for name in ["three-guards", "cathedral-courtyard"] {
        let level = Level::new(example(name)).unwrap();
        let made = met(add_guards(&level, &challenge(|it| it.difficulty = Some(0.65)), 0));
        let mut def = made.level.def().clone();
        assert!(!def.guards.split_off(level.def().guards.len()).is_empty());
        assert_eq!(&def, level.def());
    }
}

#[test]
fn take_downs_that_a_level_already_needs_count_towards_those_asked_for() {
    let level = Level::new(example("cathedral-courtyard")).unwrap();
    let made = met(add_guards(&level, &challenge(|it| it.required_takedowns = Some(2)), 0));
    assert_eq!(made.plan.takedowns().count(), 2);
}

#[test]
fn a_miss_is_named_and_still_proved() {
    let made =
        generate(&dungeon(Layout::Bsp, 1, |_| {}), &challenge(|it| it.difficulty = Some(1.0)), 0).unwrap();
    assert!(made.misses[0].ends_with("not 1"), "{:?}", made.misses);
    assert_sound(&made.level, &made.plan);
    let no_time = challenge(|it| it.budget = Duration::ZERO);
    assert_eq!(generate(&dungeon(Layout::Bsp, 1, |_| {}), &no_time, 0).unwrap_err(), GenerateError::Unproved);
}

#[test]
fn challenges_that_contradict_themselves_are_refused() {
    let tree = dungeon(Layout::Bsp, 4, |it| it.loops = 0.0);
    let refusal =
        |change: fn(&mut Challenge)| generate(&tree, &challenge(change), 0).unwrap_err().to_string();
    assert!(
        refusal(|it| (it.ghostable, it.required_takedowns) = (Some(true), Some(1))).contains("not ghostable")
    );
    assert!(refusal(|it| (it.ghostable, it.difficulty) = (Some(true), Some(0.9))).contains("under 0.75"));
    assert!(
        refusal(|it| (it.required_takedowns, it.difficulty) = (Some(8), Some(0.1))).contains("at least 0.20")
    );
    assert!(refusal(|it| it.min_routes = 2).contains("only one route"));
    let hopeless = room(json!({"rules": {"time_limit": 1}}));
    assert!(
        add_guards(&hopeless, &challenge(|_| {}), 0).unwrap_err().to_string().contains("cannot be beaten")
    );
}

#[test]
fn a_campaign_grows_and_follows_the_player() {
    let mut campaign = Campaign::new(5);
    (campaign.dungeon.rooms, campaign.challenge) = (3, challenge(|_| {}));
    let stages = Vec::from_iter((0..3).map(|stage| met(campaign.level(stage, 0.2 + 0.08 * stage as f64))));
    assert_eq!(Vec::from_iter(stages.iter().map(|it| it.level.def().rooms().len())), [3, 5, 7]);
    assert!(stages.windows(2).all(|it| it[0].difficulty < it[1].difficulty));

    let next = |from: f64, change: fn(&mut Performance)| {
        let mut performance = Performance::default();
        change(&mut performance);
        (next_difficulty(from, &performance) * 1e3).round()
    };
    assert_eq!(
        [next(0.4, |_| {}), next(0.78, |_| {}), next(0.12, |it| it.gave_up = true)],
        [480.0, 800.0, 100.0]
    );
    assert_eq!([next(0.4, |it| it.deaths = 3), next(0.4, |it| it.deaths = 99)], [360.0, 300.0]);
    assert_eq!([next(0.4, |it| it.times_seen = 2), next(0.4, |it| it.time_ratio = 4.0)], [450.0, 440.0]);
}
