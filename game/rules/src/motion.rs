//! Looking and moving. Nothing here depends on how time is cut into frames.

use std::f64::consts::TAU;

use crate::Upgrades;

const DEGREES_PER_PIXEL: f64 = 0.12;
/// Short of straight up, where a camera has no heading.
const STEEPEST: f64 = 89f64.to_radians();
const GRAVITY: f64 = 16.0;
/// The paper's.
const RUN: f64 = 1.75;
/// Of the walk, in a level that does not say.
const CROUCH: f64 = 0.55;

/// Where he looks, in radians. At 0 that is along -z, and the yaw grows to the left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// From 0 to a full turn.
    pub yaw: f64,
    /// Upwards.
    pub pitch: f64,
}

impl Look {
    /// By a movement of the mouse, to the right and down in pixels.
    pub fn turn(&mut self, [right, down]: [f64; 2], sensitivity: f64) {
        let rate = (DEGREES_PER_PIXEL * sensitivity).to_radians();
        self.yaw = (self.yaw - right * rate).rem_euclid(TAU);
        self.pitch = (self.pitch - down * rate).clamp(-STEEPEST, STEEPEST);
    }
}

/// What the level gives a player with no upgrades, which is what its plan counts on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speeds {
    /// Upright.
    pub walk: f64,
    /// With a body.
    pub carry: f64,
    /// 0 if the level does not say.
    pub crouch: f64,
}

/// What he presses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stick {
    /// To his right and ahead, each from -1 to 1.
    pub way: [f64; 2],
    /// To run.
    pub runs: bool,
    /// To crouch.
    pub crouches: bool,
    /// To jump.
    pub jumps: bool,
}

/// What the engine knows of him.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    /// He stands on something.
    pub is_on_the_ground: bool,
    /// His head has met something.
    pub is_on_the_ceiling: bool,
    /// He holds a body.
    pub is_carrying: bool,
}

/// How he goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    /// Or stands.
    #[default]
    Walk,
    /// He cannot fire, and is heard.
    Run,
    /// Low walls hide him.
    Crouch,
}

/// His movement from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Legs {
    /// In the last step.
    pub gait: Gait,
    rise: f64,
}

impl Legs {
    /// His mean velocity over the next `time`, as x, y and z. The mean makes a jump the same parabola at any frame rate.
    pub fn step(
        &mut self,
        (stick, footing): (Stick, Footing),
        yaw: f64,
        (speeds, upgrades): (Speeds, Upgrades),
        time: f64,
    ) -> [f64; 3] {
        let length = stick.way[0].hypot(stick.way[1]);
        let [right, ahead] = stick.way.map(|it| it / length.max(1.0));
        let (gait, speed) = match stick {
            Stick { crouches: true, .. } if speeds.crouch > 0.0 => (Gait::Crouch, speeds.crouch),
            Stick { crouches: true, .. } => (Gait::Crouch, CROUCH * speeds.walk),
            Stick { runs: true, .. } if length > 0.0 && !footing.is_carrying => {
                (Gait::Run, RUN * speeds.walk)
            }
            _ => (Gait::Walk, speeds.walk),
        };
        let speed = upgrades.stride() * if footing.is_carrying { speed.min(speeds.carry) } else { speed };
        self.gait = gait;

        if footing.is_on_the_ground {
            let jumps = stick.jumps && gait != Gait::Crouch && !footing.is_carrying;
            self.rise = if jumps { upgrades.jump() } else { 0.0 };
        } else if footing.is_on_the_ceiling {
            self.rise = self.rise.min(0.0);
        }
        let mean_rise = self.rise - GRAVITY * time / 2.0;
        self.rise -= GRAVITY * time;
        let (sin, cos) = yaw.sin_cos();
        [speed * (right * cos - ahead * sin), mean_rise, -speed * (right * sin + ahead * cos)]
    }
}
