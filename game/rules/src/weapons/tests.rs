//! Tests of the weapons, driven through [`Game::step`].

use crate::{Activity, Conditions, Game, MovementInput, Speeds, WeaponEvent, WeaponInput};

use crate::test_support::{FRAME_RATES, game};

/// Holds the controls for `seconds` at `rate` frames per second, and returns every weapon event.
fn play_at(
    rate: u32,
    game: &mut Game,
    controls: (MovementInput, WeaponInput),
    conditions: Conditions,
    seconds: f64,
) -> Vec<WeaponEvent> {
    let speeds = Speeds { walk: 2.0, carry: 1.0, crouch: 0.0 };
    let time = 1.0 / f64::from(rate);
    (0..(seconds / time).round() as u32)
        .flat_map(|_| game.step(controls, conditions, speeds, time).1)
        .collect()
}

fn hold(game: &mut Game, weapon_input: WeaponInput, seconds: f64) -> Vec<WeaponEvent> {
    play_at(100, game, (MovementInput::default(), weapon_input), Conditions::default(), seconds)
}

fn fire() -> WeaponInput {
    WeaponInput { fires: true, ..WeaponInput::default() }
}

#[test]
fn the_rate_of_fire_is_the_same_at_any_frame_rate_and_grows_with_intelligence() {
    for (intelligence, shots) in [(0, 12), (20, 24), (50, 42)] {
        for rate in FRAME_RATES {
            let mut game = game();
            game.profile.upgrades.intelligence = intelligence;
            game.profile.kit.loaded = 50;
            let events =
                play_at(rate, &mut game, (MovementInput::default(), fire()), Conditions::default(), 2.0);
            assert_eq!((events.len(), game.profile.kit.loaded as usize), (shots, 50 - shots), "{rate}");
        }
    }
}

#[test]
fn shots_from_the_hip_stray_within_the_spread_and_aimed_ones_do_not() {
    let deviations = |weapon_input| {
        let deviation = |event| {
            if let WeaponEvent::Shot([right, up]) = event {
                Some(f64::hypot(right, up).to_degrees())
            } else {
                None
            }
        };
        Vec::from_iter(hold(&mut game(), weapon_input, 4.0).into_iter().filter_map(deviation))
    };
    let from_the_hip = deviations(fire());
    assert!(from_the_hip.iter().all(|&angle| angle <= 3.0) && from_the_hip.iter().any(|&angle| angle > 2.0));
    assert_eq!(deviations(WeaponInput { aims: true, ..fire() }), [0.0; 24]);
}

#[test]
fn running_or_carrying_prevents_firing_but_standing_with_the_run_key_down_does_not() {
    let run = MovementInput { runs: true, direction: [0.0, 1.0], ..MovementInput::default() };
    let conditions = Conditions::default();
    let shots = |movement_input, conditions| {
        play_at(60, &mut game(), (movement_input, fire()), conditions, 1.0).len()
    };
    assert_eq!(shots(run, conditions), 0);
    assert_eq!(shots(MovementInput::default(), Conditions { is_carrying: true, ..conditions }), 0);
    assert_eq!(shots(MovementInput { direction: [0.0; 2], ..run }, conditions), 6);
}

#[test]
fn a_reload_takes_its_time_loses_no_round_and_is_quicker_with_dexterity() {
    for (dexterity, time) in [(0, 1.8), (50, 0.72)] {
        let mut game = game();
        game.profile.upgrades.dexterity = dexterity;
        game.profile.upgrades.intelligence = 2;
        game.profile.kit.loaded = 12;
        assert_eq!(hold(&mut game, WeaponInput { reloads: true, ..fire() }, time), [WeaponEvent::Reload]);
        assert_eq!(game.profile.kit.loaded, 12);
        hold(&mut game, WeaponInput::default(), 0.01);
        assert_eq!((game.profile.kit.loaded, game.profile.kit.spare), (32, 70));
        assert_eq!(hold(&mut game, WeaponInput { reloads: true, ..WeaponInput::default() }, 1.0), []);
    }
}

#[test]
fn an_empty_rifle_reloads_itself_with_what_is_left_and_then_clicks_once() {
    let mut game = game();
    game.profile.kit.loaded = 1;
    game.profile.kit.spare = 2;
    let events = hold(&mut game, fire(), 5.0);
    assert!(matches!(
        events[..],
        [WeaponEvent::Shot(_), WeaponEvent::Reload, WeaponEvent::Shot(_), WeaponEvent::Shot(_)]
    ));
    hold(&mut game, WeaponInput::default(), 0.1);
    assert_eq!(hold(&mut game, fire(), 1.0), [WeaponEvent::Click]);
}

#[test]
fn inspecting_and_slashing_cannot_be_interrupted() {
    for (weapon_input, activity, time) in [
        (WeaponInput { inspects: true, ..WeaponInput::default() }, Activity::Inspecting, 2.4),
        (WeaponInput { slashes: true, ..WeaponInput::default() }, Activity::Slashing, 0.6),
    ] {
        let mut game = game();
        hold(&mut game, weapon_input, 0.01);
        assert_eq!(hold(&mut game, WeaponInput { throws_grenade: true, ..fire() }, time - 0.01), []);
        assert_eq!(game.weapons.activity, activity);
        assert_eq!(hold(&mut game, fire(), 0.01).len(), 1);
    }
}

#[test]
fn the_player_has_one_grenade_and_unlimited_bolts() {
    let mut game = game();
    assert_eq!(
        hold(&mut game, WeaponInput { throws_grenade: true, ..WeaponInput::default() }, 3.0),
        [WeaponEvent::Grenade]
    );
    assert_eq!(
        hold(&mut game, WeaponInput { throws_bolt: true, ..WeaponInput::default() }, 3.0),
        [WeaponEvent::Bolt; 6]
    );
}
