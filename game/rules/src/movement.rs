//! The player's view direction and movement. The results do not depend on the frame rate.

use std::f64::consts::TAU;

use crate::Upgrades;

/// How far the view turns for each pixel of mouse movement, at a sensitivity of 1.
const DEGREES_PER_PIXEL: f64 = 0.12;
/// Just short of vertical, where a camera's heading is undefined.
const MAX_PITCH: f64 = 89f64.to_radians();
/// In metres per second squared.
const GRAVITY: f64 = 16.0;
/// The running speed as a multiple of the walking speed, from the paper.
const RUN_FACTOR: f64 = 1.75;
/// The crouching speed as a multiple of the walking speed, for a level that sets none.
const DEFAULT_CROUCH_FACTOR: f64 = 0.55;

/// The direction of the player's view, in radians. With both angles at 0 the view is along -z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// The angle to the left, from 0 to a full turn.
    pub yaw: f64,
    /// The angle above the horizon.
    pub pitch: f64,
}

impl Look {
    /// Turns the view by a mouse movement, given in pixels to the right and down.
    pub fn turn(&mut self, [right, down]: [f64; 2], sensitivity: f64) {
        let rate = (DEGREES_PER_PIXEL * sensitivity).to_radians();
        self.yaw = (self.yaw - right * rate).rem_euclid(TAU);
        self.pitch = (self.pitch - down * rate).clamp(-MAX_PITCH, MAX_PITCH);
    }
}

/// The player's speeds before upgrades, in metres per second. The level sets them, and its plan assumes them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speeds {
    /// The speed when walking upright.
    pub walk: f64,
    /// The top speed when carrying a body.
    pub carry: f64,
    /// The speed when crouching, or 0 if the level sets none.
    pub crouch: f64,
}

/// The movement controls that are pressed.
#[derive(Clone, Copy, Debug, Default)]
pub struct MovementInput {
    /// The direction to move in: to the player's right and forward, each from -1 to 1.
    pub direction: [f64; 2],
    /// Whether the run key is held.
    pub runs: bool,
    /// Whether the crouch key is held.
    pub crouches: bool,
    /// Whether the jump key is held.
    pub jumps: bool,
}

/// The player's physical conditions, as the engine reports them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    /// Whether the player is standing on something.
    pub is_on_floor: bool,
    /// Whether the player's head has hit something.
    pub is_on_ceiling: bool,
    /// Whether the player is carrying a body.
    pub is_carrying: bool,
}

/// How the player is moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    /// Walking, or standing upright.
    #[default]
    Walk,
    /// Running. The player cannot fire, and guards hear the footsteps.
    Run,
    /// Crouching. Low walls hide the player.
    Crouch,
}

/// The state of the player's movement between steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Movement {
    /// The gait in the last step.
    pub gait: Gait,
    /// The upward speed, in metres per second.
    vertical_speed: f64,
}

impl Movement {
    /// Advances by `delta` seconds, and returns the player's mean velocity over that time as x, y and z.
    /// Using the mean makes a jump follow the same parabola at any frame rate.
    pub fn step(
        &mut self,
        movement_input: MovementInput,
        conditions: Conditions,
        yaw: f64,
        speeds: Speeds,
        upgrades: Upgrades,
        delta: f64,
    ) -> [f64; 3] {
        // Limit the input to length 1, so that moving diagonally is no faster.
        let length = movement_input.direction[0].hypot(movement_input.direction[1]);
        let [right, forward] = movement_input.direction.map(|axis| axis / length.max(1.0));
        let (gait, speed) = match movement_input {
            MovementInput { crouches: true, .. } if speeds.crouch > 0.0 => (Gait::Crouch, speeds.crouch),
            MovementInput { crouches: true, .. } => (Gait::Crouch, DEFAULT_CROUCH_FACTOR * speeds.walk),
            MovementInput { runs: true, .. } if length > 0.0 && !conditions.is_carrying => {
                (Gait::Run, RUN_FACTOR * speeds.walk)
            }
            _ => (Gait::Walk, speeds.walk),
        };
        let speed =
            upgrades.speed_factor() * if conditions.is_carrying { speed.min(speeds.carry) } else { speed };
        self.gait = gait;

        if conditions.is_on_floor {
            let jumps = movement_input.jumps && gait != Gait::Crouch && !conditions.is_carrying;
            self.vertical_speed = if jumps { upgrades.jump_speed() } else { 0.0 };
        } else if conditions.is_on_ceiling {
            self.vertical_speed = self.vertical_speed.min(0.0);
        }
        let mean_vertical_speed = self.vertical_speed - GRAVITY * delta / 2.0;
        self.vertical_speed -= GRAVITY * delta;
        let (sin, cos) = yaw.sin_cos();
        [speed * (right * cos - forward * sin), mean_vertical_speed, -speed * (right * sin + forward * cos)]
    }
}

#[cfg(test)]
mod tests;
