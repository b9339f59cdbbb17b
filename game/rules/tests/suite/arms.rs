use underwick_rules::{Activity, Footing, Game, Grip, Speeds, Stick, Stroke};

use crate::{FRAME_RATES, game};

fn play_at(
    rate: u32,
    game: &mut Game,
    controls: (Stick, Grip),
    footing: Footing,
    seconds: f64,
) -> Vec<Stroke> {
    let (speeds, time) = (Speeds { walk: 2.0, carry: 1.0, crouch: 0.0 }, 1.0 / f64::from(rate));
    (0..(seconds / time).round() as u32).flat_map(|_| game.step(controls, footing, speeds, time).1).collect()
}

fn hold(game: &mut Game, grip: Grip, seconds: f64) -> Vec<Stroke> {
    play_at(100, game, (Stick::default(), grip), Footing::default(), seconds)
}

fn fire() -> Grip {
    Grip { fires: true, ..Grip::default() }
}

#[test]
fn the_rate_of_fire_is_the_same_at_any_frame_rate_and_grows_with_intelligence() {
    for (intelligence, shots) in [(0, 12), (20, 24), (50, 42)] {
        for rate in FRAME_RATES {
            let mut game = game();
            (game.profile.upgrades.intelligence, game.profile.kit.loaded) = (intelligence, 50);
            let strokes = play_at(rate, &mut game, (Stick::default(), fire()), Footing::default(), 2.0);
            assert_eq!((strokes.len(), game.profile.kit.loaded as usize), (shots, 50 - shots), "{rate}");
        }
    }
}

#[test]
fn shots_from_the_hip_stray_within_the_spread_and_aimed_ones_do_not() {
    let strays = |grip| {
        let stray = |it| {
            if let Stroke::Shot([right, up]) = it { Some(f64::hypot(right, up).to_degrees()) } else { None }
        };
        Vec::from_iter(hold(&mut game(), grip, 4.0).into_iter().filter_map(stray))
    };
    let from_the_hip = strays(fire());
    assert!(from_the_hip.iter().all(|&it| it <= 3.0) && from_the_hip.iter().any(|&it| it > 2.0));
    assert_eq!(strays(Grip { aims: true, ..fire() }), [0.0; 24]);
}

#[test]
fn he_cannot_fire_at_a_run_or_with_a_body_but_can_while_he_stands_with_the_run_key_down() {
    let (run, footing) = (Stick { runs: true, way: [0.0, 1.0], ..Stick::default() }, Footing::default());
    let shots = |stick, footing| play_at(60, &mut game(), (stick, fire()), footing, 1.0).len();
    assert_eq!(shots(run, footing), 0);
    assert_eq!(shots(Stick::default(), Footing { is_carrying: true, ..footing }), 0);
    assert_eq!(shots(Stick { way: [0.0; 2], ..run }, footing), 6);
}

#[test]
fn a_reload_takes_its_time_loses_no_round_and_is_quicker_with_dexterity() {
    for (dexterity, time) in [(0, 1.8), (50, 0.72)] {
        let mut game = game();
        (game.profile.upgrades.dexterity, game.profile.upgrades.intelligence) = (dexterity, 2);
        game.profile.kit.loaded = 12;
        assert_eq!(hold(&mut game, Grip { reloads: true, ..fire() }, time), [Stroke::Reload]);
        assert_eq!(game.profile.kit.loaded, 12);
        hold(&mut game, Grip::default(), 0.01);
        assert_eq!((game.profile.kit.loaded, game.profile.kit.spare), (32, 70));
        assert_eq!(hold(&mut game, Grip { reloads: true, ..Grip::default() }, 1.0), []);
    }
}

#[test]
fn an_empty_rifle_reloads_itself_with_what_is_left_and_then_clicks_once() {
    let mut game = game();
    (game.profile.kit.loaded, game.profile.kit.spare) = (1, 2);
    let strokes = hold(&mut game, fire(), 5.0);
    assert!(matches!(strokes[..], [Stroke::Shot(_), Stroke::Reload, Stroke::Shot(_), Stroke::Shot(_)]));
    hold(&mut game, Grip::default(), 0.1);
    assert_eq!(hold(&mut game, fire(), 1.0), [Stroke::Click]);
}

#[test]
fn inspecting_and_slashing_cannot_be_broken_off() {
    for (grip, activity, time) in [
        (Grip { inspects: true, ..Grip::default() }, Activity::Inspecting, 2.4),
        (Grip { slashes: true, ..Grip::default() }, Activity::Slashing, 0.6),
    ] {
        let mut game = game();
        hold(&mut game, grip, 0.01);
        assert_eq!(hold(&mut game, Grip { throws_a_grenade: true, ..fire() }, time - 0.01), []);
        assert_eq!(game.arms.activity, activity);
        assert_eq!(hold(&mut game, fire(), 0.01).len(), 1);
    }
}

#[test]
fn he_has_one_grenade_and_bolts_without_end() {
    let mut game = game();
    assert_eq!(hold(&mut game, Grip { throws_a_grenade: true, ..Grip::default() }, 3.0), [Stroke::Grenade]);
    assert_eq!(hold(&mut game, Grip { throws_a_bolt: true, ..Grip::default() }, 3.0), [Stroke::Bolt; 6]);
}
