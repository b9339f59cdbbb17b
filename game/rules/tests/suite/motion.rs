use std::f64::consts::FRAC_PI_2;

use underwick_rules::{Footing, Legs, Look, Speeds, Stick, Upgrades};

use crate::{FRAME_RATES, assert_near};

const SPEEDS: Speeds = Speeds { walk: 2.0, carry: 1.5, crouch: 0.0 };
const ON_THE_GROUND: Footing =
    Footing { is_on_the_ground: true, is_on_the_ceiling: false, is_carrying: false };

fn speed(stick: Stick, footing: Footing, speeds: Speeds, upgrades: Upgrades) -> f64 {
    let [x, _, z] = Legs::default().step((stick, footing), 0.4, (speeds, upgrades), 0.01);
    x.hypot(z)
}

#[test]
fn a_running_jump_ends_in_the_same_place_at_any_frame_rate() {
    for rate in FRAME_RATES {
        let (mut legs, mut at, time) = (Legs::default(), [0.0; 3], 1.0 / f64::from(rate));
        for frame in 0..rate / 2 {
            let stick = Stick { way: [0.0, 1.0], runs: true, jumps: true, crouches: false };
            let footing = Footing { is_on_the_ground: frame == 0, ..ON_THE_GROUND };
            let velocity = legs.step((stick, footing), FRAC_PI_2, (SPEEDS, Upgrades::default()), time);
            (0..3).for_each(|axis| at[axis] += velocity[axis] * time);
        }
        at.into_iter()
            .zip([-1.75, 6.0 * 0.5 - 8.0 * 0.25, 0.0])
            .for_each(|(found, expected)| assert_near(found, expected));
    }
}

#[test]
fn each_gait_has_its_speed_and_a_diagonal_is_no_faster() {
    let (walk, none) = (Stick { way: [1.0, 1.0], ..Stick::default() }, Upgrades::default());
    let (run, crouch) = (Stick { runs: true, ..walk }, Stick { crouches: true, runs: true, ..walk });
    assert_near(speed(walk, ON_THE_GROUND, SPEEDS, none), 2.0);
    assert_near(speed(run, ON_THE_GROUND, SPEEDS, none), 3.5);
    assert_near(speed(crouch, ON_THE_GROUND, SPEEDS, none), 1.1);
    assert_near(speed(crouch, ON_THE_GROUND, Speeds { crouch: 1.8, ..SPEEDS }, none), 1.8);
    assert_near(speed(run, Footing { is_carrying: true, ..ON_THE_GROUND }, SPEEDS, none), 1.5);
    assert_near(speed(run, ON_THE_GROUND, SPEEDS, Upgrades { dexterity: 10, ..none }), 3.5 * 1.5);
}

#[test]
fn he_jumps_only_upright_from_the_ground_with_free_hands_and_a_ceiling_stops_him() {
    let jump = Stick { jumps: true, ..Stick::default() };
    let rise = |legs: &mut Legs, stick, footing| {
        legs.step((stick, footing), 0.0, (SPEEDS, Upgrades::default()), 0.01)[1]
    };
    let mut legs = Legs::default();
    assert!(rise(&mut legs, jump, Footing::default()) < 0.0);
    assert!(rise(&mut legs, Stick { crouches: true, ..jump }, ON_THE_GROUND) < 0.0);
    assert!(rise(&mut legs, jump, Footing { is_carrying: true, ..ON_THE_GROUND }) < 0.0);
    assert!(rise(&mut legs, jump, ON_THE_GROUND) > 5.0);
    assert!(rise(&mut legs, jump, Footing { is_on_the_ceiling: true, ..Footing::default() }) < 0.0);
}

#[test]
fn looking_follows_the_mouse_however_it_is_cut_up_and_the_pitch_is_limited() {
    let (mut whole, mut parts) = (Look::default(), Look::default());
    whole.turn([-100.0, 50.0], 2.0);
    (0..100).for_each(|_| parts.turn([-2.0, 1.0], 1.0));
    assert_near(whole.yaw, 24f64.to_radians());
    assert_near(parts.yaw, whole.yaw);
    assert_near(parts.pitch, -12f64.to_radians());
    for way in [-1.0, 1.0] {
        whole.turn([0.0, 1e6 * way], 1.0);
        assert_near(whole.pitch, -way * 89f64.to_radians());
    }
}
