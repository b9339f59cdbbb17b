//! Tests of looking, walking and jumping.

use std::f64::consts::FRAC_PI_2;

use crate::{Conditions, Look, Movement, MovementInput, Speeds, Upgrades};

use crate::test_support::{FRAME_RATES, assert_near};

const SPEEDS: Speeds = Speeds { walk: 2.0, carry: 1.5, crouch: 0.0 };
const ON_FLOOR: Conditions = Conditions { is_on_floor: true, is_on_ceiling: false, is_carrying: false };

fn speed(movement_input: MovementInput, conditions: Conditions, speeds: Speeds, upgrades: Upgrades) -> f64 {
    let [x, _, z] = Movement::default().step(movement_input, conditions, 0.4, speeds, upgrades, 0.01);
    x.hypot(z)
}

#[test]
fn a_running_jump_ends_in_the_same_place_at_any_frame_rate() {
    for rate in FRAME_RATES {
        let mut movement = Movement::default();
        let mut at = [0.0; 3];
        let time = 1.0 / f64::from(rate);
        for frame in 0..rate / 2 {
            let movement_input =
                MovementInput { direction: [0.0, 1.0], runs: true, jumps: true, crouches: false };
            let conditions = Conditions { is_on_floor: frame == 0, ..ON_FLOOR };
            let velocity =
                movement.step(movement_input, conditions, FRAC_PI_2, SPEEDS, Upgrades::default(), time);
            (0..3).for_each(|axis| at[axis] += velocity[axis] * time);
        }
        at.into_iter()
            .zip([-1.75, 6.0 * 0.5 - 8.0 * 0.25, 0.0])
            .for_each(|(found, expected)| assert_near(found, expected));
    }
}

#[test]
fn each_gait_has_its_speed_and_a_diagonal_is_no_faster() {
    let walk = MovementInput { direction: [1.0, 1.0], ..MovementInput::default() };
    let none = Upgrades::default();
    let run = MovementInput { runs: true, ..walk };
    let crouch = MovementInput { crouches: true, runs: true, ..walk };
    assert_near(speed(walk, ON_FLOOR, SPEEDS, none), 2.0);
    assert_near(speed(run, ON_FLOOR, SPEEDS, none), 3.5);
    assert_near(speed(crouch, ON_FLOOR, SPEEDS, none), 1.1);
    assert_near(speed(crouch, ON_FLOOR, Speeds { crouch: 1.8, ..SPEEDS }, none), 1.8);
    assert_near(speed(run, Conditions { is_carrying: true, ..ON_FLOOR }, SPEEDS, none), 1.5);
    assert_near(speed(run, ON_FLOOR, SPEEDS, Upgrades { dexterity: 10, ..none }), 3.5 * 1.5);
}

#[test]
fn a_jump_needs_an_upright_player_on_the_floor_with_free_hands_and_ends_at_a_ceiling() {
    let jump = MovementInput { jumps: true, ..MovementInput::default() };
    let rise = |movement: &mut Movement, movement_input, conditions| {
        movement.step(movement_input, conditions, 0.0, SPEEDS, Upgrades::default(), 0.01)[1]
    };
    let mut movement = Movement::default();
    assert!(rise(&mut movement, jump, Conditions::default()) < 0.0);
    assert!(rise(&mut movement, MovementInput { crouches: true, ..jump }, ON_FLOOR) < 0.0);
    assert!(rise(&mut movement, jump, Conditions { is_carrying: true, ..ON_FLOOR }) < 0.0);
    assert!(rise(&mut movement, jump, ON_FLOOR) > 5.0);
    assert!(rise(&mut movement, jump, Conditions { is_on_ceiling: true, ..Conditions::default() }) < 0.0);
}

#[test]
fn looking_follows_the_mouse_however_it_is_cut_up_and_the_pitch_is_limited() {
    let mut whole = Look::default();
    let mut parts = Look::default();
    whole.turn([-100.0, 50.0], 2.0);
    (0..100).for_each(|_| parts.turn([-2.0, 1.0], 1.0));
    assert_near(whole.yaw, 24f64.to_radians());
    assert_near(parts.yaw, whole.yaw);
    assert_near(parts.pitch, -12f64.to_radians());
    for sign in [-1.0, 1.0] {
        whole.turn([0.0, 1e6 * sign], 1.0);
        assert_near(whole.pitch, -sign * 89f64.to_radians());
    }
}
