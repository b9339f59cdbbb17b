//! The rifle, the knife and the grenade.

use std::f64::consts::TAU;

use fastrand::Rng;

use crate::{Kit, Upgrades};

const SHOTS_A_SECOND: f64 = 6.0;
/// The most that a shot from the hip strays, in radians.
const HIP_SPREAD: f64 = 3f64.to_radians();
const RELOAD_TIME: f64 = 1.8;
const INSPECT_TIME: f64 = 2.4;
const SLASH_TIME: f64 = 0.6;
const THROW_TIME: f64 = 0.5;
/// From his eye.
pub const KNIFE_REACH: f64 = 1.9;
/// The most that one slash hits, which is the paper's.
pub const KNIFE_VICTIMS: usize = 3;
/// From the throw to the blast.
pub const GRENADE_FUSE: f64 = 1.8;
/// Of the blast.
pub const GRENADE_RADIUS: f64 = 4.5;

/// What hurts an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weapon {
    /// One round.
    Rifle,
    /// One slash.
    Knife,
    /// Anywhere in its blast.
    Grenade,
    /// The companion's.
    Sling,
}

impl Weapon {
    /// The player's three are the paper's.
    pub fn damage(self) -> f64 {
        match self {
            Self::Rifle => 25.0,
            Self::Knife => 15.0,
            Self::Grenade => 100.0,
            Self::Sling => crate::COMPANION_DAMAGE,
        }
    }
}

/// What he presses, and what keeps him from firing.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "each is the control of that name")]
pub struct Grip {
    pub fires: bool,
    pub aims: bool,
    pub reloads: bool,
    pub inspects: bool,
    pub slashes: bool,
    pub throws_a_grenade: bool,
    pub throws_a_bolt: bool,
    pub is_running: bool,
    pub is_carrying: bool,
}

/// What his hands are busy with. None of these can be broken off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Activity {
    #[default]
    Ready,
    Reloading,
    Inspecting,
    Slashing,
    Throwing,
}

/// Something for the engine to carry out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// It strays by these radians, to the right and up.
    Shot([f64; 2]),
    /// At what is in front of him.
    Slash,
    /// It leaves his hand.
    Grenade,
    /// It makes a noise where it lands.
    Bolt,
    /// He begins to reload.
    Reload,
    /// He has no round left.
    Click,
}

/// His hands from frame to frame.
#[derive(Clone, Debug, Default)]
pub struct Arms {
    /// What they do now.
    pub activity: Activity,
    /// Whether he looks along the sights.
    pub is_aiming: bool,
    elapsed: f64,
    duration: f64,
    /// Until the next shot. What is left over of a frame is kept, so the rate of fire does not depend on the frames.
    cooling: f64,
    was_firing: bool,
}

impl Arms {
    /// How much of the activity is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.activity == Activity::Ready { 0.0 } else { self.elapsed / self.duration }
    }

    /// The most that a shot would stray now, in radians.
    pub fn spread(&self) -> f64 {
        if self.is_aiming { 0.0 } else { HIP_SPREAD }
    }

    /// Lets `time` pass.
    pub fn step(
        &mut self,
        grip: Grip,
        (kit, upgrades): (&mut Kit, Upgrades),
        time: f64,
        dice: &mut Rng,
    ) -> Vec<Stroke> {
        self.carry_on(kit, upgrades, time);
        let is_ready = self.activity == Activity::Ready && !grip.is_carrying;
        let mut strokes = Vec::from_iter(is_ready.then(|| self.begin(grip, kit, upgrades)).flatten());
        let can_fire = is_ready && strokes.is_empty() && self.activity == Activity::Ready && !grip.is_running;
        self.is_aiming = can_fire && grip.aims;
        if can_fire && grip.fires {
            strokes.extend((kit.loaded == 0 && !self.was_firing).then_some(Stroke::Click));
            while self.cooling < time - 1e-9 && kit.loaded > 0 {
                kit.loaded -= 1;
                self.cooling += 1.0 / (SHOTS_A_SECOND * upgrades.cadence());
                let (stray, (sin, cos)) = (self.spread() * dice.f64().sqrt(), (TAU * dice.f64()).sin_cos());
                strokes.push(Stroke::Shot([stray * cos, stray * sin]));
            }
        }
        (self.cooling, self.was_firing) = ((self.cooling - time).max(0.0), grip.fires);
        strokes
    }

    fn carry_on(&mut self, kit: &mut Kit, upgrades: Upgrades, time: f64) {
        self.elapsed += time;
        if self.elapsed >= self.duration - 1e-9 && std::mem::take(&mut self.activity) == Activity::Reloading {
            let rounds = upgrades.magazine().saturating_sub(kit.loaded).min(kit.spare);
            (kit.loaded, kit.spare) = (kit.loaded + rounds, kit.spare - rounds);
        }
    }

    fn begin(&mut self, grip: Grip, kit: &mut Kit, upgrades: Upgrades) -> Option<Stroke> {
        let wants_rounds = grip.reloads || grip.fires && kit.loaded == 0;
        let (activity, duration, stroke) = if grip.slashes {
            (Activity::Slashing, SLASH_TIME, Some(Stroke::Slash))
        } else if grip.throws_a_grenade && kit.has_grenade {
            kit.has_grenade = false;
            (Activity::Throwing, THROW_TIME, Some(Stroke::Grenade))
        } else if grip.throws_a_bolt {
            (Activity::Throwing, THROW_TIME, Some(Stroke::Bolt))
        } else if wants_rounds && kit.spare > 0 && kit.loaded < upgrades.magazine() {
            (Activity::Reloading, RELOAD_TIME / upgrades.reloading(), Some(Stroke::Reload))
        } else if grip.inspects {
            (Activity::Inspecting, INSPECT_TIME, None)
        } else {
            return None;
        };
        (self.activity, self.elapsed, self.duration) = (activity, 0.0, duration);
        stroke
    }
}
