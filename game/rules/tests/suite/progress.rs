use underwick_rules::{
    Count, Enemy, Game, Performance, Person, Pickup, Refusal, Setting, Upgrades, Venue, Ware, Weapon,
};

use crate::{assert_near, game};

/// Among two stokers, a tick and an eye.
fn raiding() -> Game {
    let mut game = game();
    game.enter(Venue::Dungeon, &[false, false, false, true]);
    game
}

#[test]
fn the_upgrades_have_the_papers_numbers() {
    let most = Upgrades { strength: 50, dexterity: 50, intelligence: 50 };
    assert_eq!((Upgrades::default().health(), most.health(), most.magazine()), (100.0, 600.0, 80));
    [(most.stride(), 3.5), (most.reloading(), 2.5), (most.cadence(), 3.5)]
        .into_iter()
        .for_each(|it| assert_near(it.0, it.1));
    assert_eq!([24, 25, 49, 50].map(|strength| Upgrades { strength, ..most }.jump()), [6.0, 8.0, 8.0, 10.0]);
}

#[test]
fn the_shop_takes_the_price_and_refuses_the_poor_and_the_full() {
    let mut game = game();
    game.profile.gold = 999;
    assert_eq!((game.buy(Ware::Strength), game.profile.gold), (Err(Refusal::Short(1)), 999));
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
    for (guard, weapon, blows, gold) in [
        (0, Weapon::Rifle, 4, 100),
        (0, Weapon::Knife, 7, 100),
        (1, Weapon::Grenade, 1, 100),
        (2, Weapon::Rifle, 2, 75),
    ] {
        let mut game = raiding();
        assert_eq!(Vec::from_iter((1..20).filter(|_| game.hit(guard, weapon))), [blows]);
        game.take_down(guard);
        assert_eq!(
            (game.profile.gold, game.profile.count(Count::TakenDown), game.raid.standing()),
            (gold, 0, 2)
        );
    }
    let mut game = raiding();
    assert!(!game.hit(3, Weapon::Grenade) && !game.hit(99, Weapon::Grenade));
}

#[test]
fn blows_span_the_papers_ranges_and_miss_a_player_who_stands_high() {
    for (guard, range) in [(0, (15.0, 25.0)), (2, (10.0, 20.0))] {
        let mut game = raiding();
        let blows = (0..500).map(|_| {
            game.heal(100.0);
            game.suffer(guard, 0.0)
        });
        assert_eq!(blows.fold((f64::MAX, 0.0), |(least, most), it| (it.min(least), it.max(most))), range);
        assert_eq!(game.suffer(guard, 1.0), 0.0);
    }
    assert_near(Enemy::Tick.pace() / Enemy::Stoker.pace(), 8.0 / 6.0);
}

#[test]
fn death_takes_half_the_gold_once_and_counts_as_giving_up() {
    let mut game = raiding();
    game.profile.gold = 1001;
    (0..30).for_each(|_| _ = game.suffer(0, 0.0));
    assert_eq!((game.health, game.profile.gold, game.profile.count(Count::Deaths)), (0.0, 501, 1));
    assert!(game.leave(false, 10.0).unwrap().gave_up && game.profile.depth == 0);
    assert_eq!(game.leave(false, 10.0), None);
}

#[test]
fn a_beaten_dungeon_leads_to_a_larger_one_and_a_level_file_does_not() {
    let mut game = raiding();
    let first = game.profile.order();
    (game.raid.times_seen, game.raid.time) = (2, 30.0);
    assert_eq!(game.leave(true, 10.0), Some(Performance { gave_up: false, times_seen: 2, time_ratio: 3.0 }));
    let second = game.profile.order();
    assert!((first.rooms, second.rooms) == (6, 8) && first.seed != second.seed);
    assert!(game.profile.achievements.is_empty());
    game.enter(Venue::File, &[]);
    assert_eq!((game.leave(true, 10.0), game.profile.order()), (None, second));
    game.profile.depth = u32::MAX;
    assert_eq!(game.profile.order().rooms, 30);
}

#[test]
fn nothing_is_won_or_lost_in_a_level_file() {
    let mut game = game();
    game.profile.gold = 400;
    let before = game.profile.clone();
    game.enter(Venue::File, &[false, false]);
    assert!(game.hit(0, Weapon::Grenade));
    (0..30).for_each(|_| _ = game.suffer(1, 0.0));
    assert_eq!((game.health, game.profile), (0.0, before));
}

#[test]
fn a_quest_counts_from_when_it_is_taken_and_pays_once() {
    let mut game = raiding();
    game.leave(true, 1.0);
    assert_eq!(game.talk(Person::Foreman).offer, Some("Quiet hands"));
    game.accept(Person::Foreman);
    assert!(game.talk(Person::Foreman).line.contains("0 of 1"));
    game.enter(Venue::Dungeon, &[false]);
    game.leave(true, 1.0);
    assert_eq!(game.profile.quest_log()[0].status, "Go back to the Foreman");
    assert!(game.talk(Person::Foreman).line.contains("+600 gold"));
    assert_eq!((game.talk(Person::Foreman).offer, game.profile.gold), (Some("Scrap metal"), 600));
    assert!(game.profile.quest_log()[0].is_done && game.talk(Person::Chandler).has_a_shop);
}

#[test]
fn each_place_has_one_cog_and_those_found_early_count_for_the_quest() {
    let mut game = game();
    for venue in [Venue::Yard, Venue::Dungeon, Venue::Dungeon] {
        game.enter(venue, &[]);
        assert!(game.has_a_cog_to_find() && game.pick_up(Pickup::Cog) && !game.pick_up(Pickup::Cog));
        game.leave(true, 1.0);
    }
    game.enter(Venue::File, &[]);
    assert!(!game.has_a_cog_to_find());
    game.accept(Person::Apprentice);
    game.talk(Person::Apprentice);
    assert_eq!(game.profile.gold, 3 * 500 + 750);
}

#[test]
fn an_achievement_is_told_once_and_a_body_is_hidden_once() {
    let mut game = raiding();
    [0, 0, 1, 1].into_iter().for_each(|it| game.hide(it));
    assert!(game.notices.is_empty());
    [2, 3].into_iter().for_each(|it| game.hide(it));
    assert_eq!(game.notices, ["Achievement: Tidy worker"]);
}

#[test]
fn a_beaten_companion_is_away_for_a_while_and_his_sling_takes_time() {
    let mut game = raiding();
    assert!(game.raid.draw_the_sling() && !game.raid.draw_the_sling());
    while game.raid.companion_health() > 0.0 {
        game.suffer_as_the_companion(0);
    }
    game.raid.time = 19.9;
    assert!(!game.raid.draw_the_sling());
    game.raid.time = 20.0;
    assert!(game.raid.draw_the_sling() && game.raid.companion_health() == 120.0);
}

#[test]
fn a_setting_stays_in_its_range() {
    let mut settings = game().profile.settings;
    for (asked, kept) in [(80.0, 80.0), (500.0, 110.0), (f64::NAN, 50.0)] {
        settings.set(Setting::FieldOfView, asked);
        assert_eq!(settings.get(Setting::FieldOfView), kept);
    }
}
