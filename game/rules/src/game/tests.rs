//! Tests of combat, the shop, quests, achievements and the sequence of dungeons.

use crate::{
    EnemyKind, Game, LocationKind, Performance, Person, Pickup, Refusal, Setting, Stat, Upgrades, Ware,
    Weapon,
};

use crate::test_support::{assert_near, game};

/// A game in a dungeon with two stokers, a tick and an eye, in that order.
fn game_in_dungeon() -> Game {
    let mut game = game();
    game.enter(LocationKind::Dungeon, &[false, false, false, true]);
    game
}

#[test]
fn the_upgrades_have_the_papers_numbers() {
    let max = Upgrades { strength: 50, dexterity: 50, intelligence: 50 };
    assert_eq!((Upgrades::default().max_health(), max.max_health(), max.magazine()), (100.0, 600.0, 80));
    assert_near(max.speed_factor(), 3.5);
    assert_near(max.reload_factor(), 2.5);
    assert_near(max.fire_rate_factor(), 3.5);
    assert_eq!(
        [24, 25, 49, 50].map(|strength| Upgrades { strength, ..max }.jump_speed()),
        [6.0, 8.0, 8.0, 10.0]
    );
}

#[test]
fn the_shop_takes_the_price_and_refuses_the_poor_and_the_full() {
    let mut game = game();
    game.profile.gold = 999;
    assert_eq!((game.buy(Ware::Strength), game.profile.gold), (Err(Refusal::NotEnoughGold(1)), 999));
    game.profile.gold = 151_000;
    for ware in [Ware::Strength, Ware::Dexterity, Ware::Intelligence] {
        (0..50).for_each(|_| game.buy(ware).unwrap());
        assert_eq!(game.buy(ware), Err(Refusal::Full));
    }
    assert_eq!((game.profile.gold, game.health), (1000, 600.0));
    game.profile.kit.has_grenade = false;
    while game.buy(Ware::Ammunition).is_ok() {}
    assert_eq!((game.profile.gold, game.profile.kit.spare, game.profile.kit.has_grenade), (400, 600, true));
    assert!(!game.pick_up(Pickup::Ammunition));
}

#[test]
fn each_enemy_falls_to_its_number_of_blows_and_pays_once() {
    for (guard, weapon, hits, gold) in [
        (0, Weapon::Rifle, 4, 100),
        (0, Weapon::Knife, 7, 100),
        (1, Weapon::Grenade, 1, 100),
        (2, Weapon::Rifle, 2, 75),
    ] {
        let mut game = game_in_dungeon();
        assert_eq!(Vec::from_iter((1..20).filter(|_| game.hit(guard, weapon))), [hits]);
        game.take_down(guard);
        assert_eq!(
            (game.profile.gold, game.profile.count(Stat::TakenDown), game.visit.standing()),
            (gold, 0, 2)
        );
    }
    let mut game = game_in_dungeon();
    assert!(!game.hit(3, Weapon::Grenade) && !game.hit(99, Weapon::Grenade));
}

#[test]
fn blows_span_the_papers_ranges_and_miss_a_player_who_stands_high() {
    for (guard, range) in [(0, (15.0, 25.0)), (2, (10.0, 20.0))] {
        let mut game = game_in_dungeon();
        let hits = (0..500).map(|_| {
            game.heal(100.0);
            game.attack_player(guard, 0.0)
        });
        assert_eq!(
            hits.fold((f64::MAX, 0.0), |(min, max), damage| (damage.min(min), damage.max(max))),
            range
        );
        assert_eq!(game.attack_player(guard, 1.0), 0.0);
    }
    assert_near(EnemyKind::Tick.pace() / EnemyKind::Stoker.pace(), 8.0 / 6.0);
}

#[test]
fn death_takes_half_the_gold_once_and_counts_as_giving_up() {
    let mut game = game_in_dungeon();
    game.profile.gold = 1001;
    (0..30).for_each(|_| _ = game.attack_player(0, 0.0));
    assert_eq!((game.health, game.profile.gold, game.profile.count(Stat::Deaths)), (0.0, 501, 1));
    assert!(game.leave(false, 10.0).unwrap().gave_up && game.profile.depth == 0);
    assert_eq!(game.leave(false, 10.0), None);
}

#[test]
fn a_beaten_dungeon_leads_to_a_larger_one_and_a_level_file_does_not() {
    let mut game = game_in_dungeon();
    let first = game.profile.next_dungeon();
    game.visit.times_seen = 2;
    game.visit.time = 30.0;
    assert_eq!(game.leave(true, 10.0), Some(Performance { gave_up: false, times_seen: 2, time_ratio: 3.0 }));
    let second = game.profile.next_dungeon();
    assert!((first.rooms, second.rooms) == (6, 8) && first.seed != second.seed);
    assert!(game.profile.achievements.is_empty());
    game.enter(LocationKind::File, &[]);
    assert_eq!((game.leave(true, 10.0), game.profile.next_dungeon()), (None, second));
    game.profile.depth = u32::MAX;
    assert_eq!(game.profile.next_dungeon().rooms, 30);
}

#[test]
fn nothing_is_won_or_lost_in_a_level_file() {
    let mut game = game();
    game.profile.gold = 400;
    let before = game.profile.clone();
    game.enter(LocationKind::File, &[false, false]);
    assert!(game.hit(0, Weapon::Grenade));
    (0..30).for_each(|_| _ = game.attack_player(1, 0.0));
    assert_eq!((game.health, game.profile), (0.0, before));
}

#[test]
fn a_quest_counts_from_when_it_is_taken_and_pays_once() {
    let mut game = game_in_dungeon();
    game.leave(true, 1.0);
    assert_eq!(game.talk(Person::Foreman).offer, Some("Quiet hands"));
    game.accept(Person::Foreman);
    assert!(game.talk(Person::Foreman).line.contains("0 of 1"));
    game.enter(LocationKind::Dungeon, &[false]);
    game.leave(true, 1.0);
    assert_eq!(game.profile.quest_log()[0].status, "Go back to the Foreman");
    assert!(game.talk(Person::Foreman).line.contains("+600 gold"));
    assert_eq!((game.talk(Person::Foreman).offer, game.profile.gold), (Some("Scrap metal"), 600));
    assert!(game.profile.quest_log()[0].is_done && game.talk(Person::Chandler).has_a_shop);
}

#[test]
fn each_place_has_one_cog_and_those_found_early_count_for_the_quest() {
    let mut game = game();
    for location in [LocationKind::Yard, LocationKind::Dungeon, LocationKind::Dungeon] {
        game.enter(location, &[]);
        assert!(game.has_a_cog_to_find() && game.pick_up(Pickup::Cog) && !game.pick_up(Pickup::Cog));
        game.leave(true, 1.0);
    }
    game.enter(LocationKind::File, &[]);
    assert!(!game.has_a_cog_to_find());
    game.accept(Person::Apprentice);
    game.talk(Person::Apprentice);
    assert_eq!(game.profile.gold, 3 * 500 + 750);
}

#[test]
fn an_achievement_is_told_once_and_a_body_is_hidden_once() {
    let mut game = game_in_dungeon();
    [0, 0, 1, 1].into_iter().for_each(|guard| game.hide_body(guard));
    assert!(game.notices.is_empty());
    [2, 3].into_iter().for_each(|guard| game.hide_body(guard));
    assert_eq!(game.notices, ["Achievement: Tidy worker"]);
}

#[test]
fn a_beaten_companion_is_away_for_a_while_and_his_sling_takes_time() {
    let mut game = game_in_dungeon();
    assert!(game.visit.try_fire_sling() && !game.visit.try_fire_sling());
    while game.visit.companion_health() > 0.0 {
        game.attack_companion(0);
    }
    game.visit.time = 19.9;
    assert!(!game.visit.try_fire_sling());
    game.visit.time = 20.0;
    assert!(game.visit.try_fire_sling() && game.visit.companion_health() == 120.0);
}

#[test]
fn a_setting_stays_in_its_range() {
    let mut settings = game().profile.settings;
    for (asked, kept) in [(80.0, 80.0), (500.0, 110.0), (f64::NAN, 50.0)] {
        settings.set(Setting::FieldOfView, asked);
        assert_eq!(settings.get(Setting::FieldOfView), kept);
    }
}
