//! The player's rifle, knife, grenade and bolts: what each input does, and how long it takes.

use std::f64::consts::TAU;

use fastrand::Rng;

use crate::{Kit, Upgrades};

/// The rifle's rate of fire with no upgrades.
const SHOTS_PER_SECOND: f64 = 6.0;
/// The largest angle by which a shot from the hip deviates from the view, in radians.
const HIP_SPREAD: f64 = 3f64.to_radians();
const RELOAD_TIME: f64 = 1.8;
const INSPECT_TIME: f64 = 2.4;
const SLASH_TIME: f64 = 0.6;
const THROW_TIME: f64 = 0.5;
/// Absorbs the rounding error in a sum of frame times, so that nothing happens a frame early or late.
const TIME_TOLERANCE: f64 = 1e-9;
/// How far the knife reaches from the player's eyes.
pub const KNIFE_REACH: f64 = 1.9;
/// The maximum number of enemies that one slash hits, from the paper.
pub const KNIFE_VICTIMS: usize = 3;
/// The time from the throw to the explosion.
pub const GRENADE_FUSE: f64 = 1.8;
/// The radius of the explosion.
pub const GRENADE_RADIUS: f64 = 4.5;

/// A source of damage to an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weapon {
    /// One round from the rifle.
    Rifle,
    /// One slash of the knife.
    Knife,
    /// An explosion. The damage is the same anywhere within its radius.
    Grenade,
    /// One stone from the companion's sling.
    Sling,
}

impl Weapon {
    /// The health that one hit removes. The values for the player's three weapons are from the paper.
    pub fn damage(self) -> f64 {
        match self {
            Self::Rifle => 25.0,
            Self::Knife => 15.0,
            Self::Grenade => 100.0,
            Self::Sling => crate::COMPANION_DAMAGE,
        }
    }
}

/// The weapon controls that are pressed, and the two conditions that prevent firing.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "each is the control of that name")]
pub struct WeaponInput {
    pub fires: bool,
    pub aims: bool,
    pub reloads: bool,
    pub inspects: bool,
    pub slashes: bool,
    pub throws_grenade: bool,
    pub throws_bolt: bool,
    pub is_running: bool,
    pub is_carrying: bool,
}

/// What the player's hands are busy with. An activity cannot be interrupted.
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

/// Something that the player's weapons did in a step, for the engine to show and apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WeaponEvent {
    /// A shot, with its deviation from the view in radians: to the right, and up.
    Shot([f64; 2]),
    /// A knife attack on whatever is in front of the player.
    Slash,
    /// A grenade is thrown.
    Grenade,
    /// A bolt is thrown. It makes a noise where it lands.
    Bolt,
    /// A reload begins.
    Reload,
    /// The trigger is pulled on an empty rifle.
    Click,
}

/// The state of the player's weapons between steps.
#[derive(Clone, Debug, Default)]
pub struct WeaponState {
    /// The current activity.
    pub activity: Activity,
    /// Whether the player is aiming along the sights.
    pub is_aiming: bool,
    /// The time spent so far on the current activity.
    elapsed: f64,
    /// The total time that the current activity takes.
    duration: f64,
    /// The time until the next shot. Fractions of a frame carry over, so that the rate of fire does not
    /// depend on the frame rate.
    cooldown: f64,
    /// Whether the trigger was held in the previous step, so that an empty rifle clicks only once.
    was_firing: bool,
}

impl WeaponState {
    /// How much of the current activity is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.activity == Activity::Ready { 0.0 } else { self.elapsed / self.duration }
    }

    /// The largest angle by which a shot would deviate now, in radians.
    pub fn spread(&self) -> f64 {
        if self.is_aiming { 0.0 } else { HIP_SPREAD }
    }

    /// Advances by `delta` seconds with this input, and returns what the weapons did.
    pub fn step(
        &mut self,
        weapon_input: WeaponInput,
        kit: &mut Kit,
        upgrades: Upgrades,
        delta: f64,
        rng: &mut Rng,
    ) -> Vec<WeaponEvent> {
        self.advance_activity(kit, upgrades, delta);
        let mut events = Vec::new();
        if self.activity == Activity::Ready && !weapon_input.is_carrying {
            events.extend(self.begin_activity(weapon_input, kit, upgrades));
        }
        let can_fire =
            self.activity == Activity::Ready && !weapon_input.is_carrying && !weapon_input.is_running;
        self.is_aiming = can_fire && weapon_input.aims;
        if can_fire && weapon_input.fires {
            if kit.loaded == 0 && !self.was_firing {
                events.push(WeaponEvent::Click);
            }
            // A long frame may hold several shots.
            while self.cooldown < delta - TIME_TOLERANCE && kit.loaded > 0 {
                kit.loaded -= 1;
                self.cooldown += 1.0 / (SHOTS_PER_SECOND * upgrades.fire_rate_factor());
                // The square root spreads the shots evenly over a disc.
                let deviation = self.spread() * rng.f64().sqrt();
                let (sin, cos) = (TAU * rng.f64()).sin_cos();
                events.push(WeaponEvent::Shot([deviation * cos, deviation * sin]));
            }
        }
        self.cooldown = (self.cooldown - delta).max(0.0);
        self.was_firing = weapon_input.fires;
        events
    }

    /// Ends the current activity once its time is up. A finished reload moves rounds into the rifle.
    fn advance_activity(&mut self, kit: &mut Kit, upgrades: Upgrades, delta: f64) {
        self.elapsed += delta;
        if self.elapsed < self.duration - TIME_TOLERANCE {
            return;
        }
        let finished = std::mem::take(&mut self.activity);
        if finished == Activity::Reloading {
            let rounds = upgrades.magazine().saturating_sub(kit.loaded).min(kit.spare);
            kit.loaded += rounds;
            kit.spare -= rounds;
        }
    }

    /// Starts the highest-priority activity that the input asks for, if any, and returns its event.
    fn begin_activity(
        &mut self,
        weapon_input: WeaponInput,
        kit: &mut Kit,
        upgrades: Upgrades,
    ) -> Option<WeaponEvent> {
        let wants_rounds = weapon_input.reloads || weapon_input.fires && kit.loaded == 0;
        let (activity, duration, event) = if weapon_input.slashes {
            (Activity::Slashing, SLASH_TIME, Some(WeaponEvent::Slash))
        } else if weapon_input.throws_grenade && kit.has_grenade {
            kit.has_grenade = false;
            (Activity::Throwing, THROW_TIME, Some(WeaponEvent::Grenade))
        } else if weapon_input.throws_bolt {
            (Activity::Throwing, THROW_TIME, Some(WeaponEvent::Bolt))
        } else if wants_rounds && kit.spare > 0 && kit.loaded < upgrades.magazine() {
            (Activity::Reloading, RELOAD_TIME / upgrades.reload_factor(), Some(WeaponEvent::Reload))
        } else if weapon_input.inspects {
            (Activity::Inspecting, INSPECT_TIME, None)
        } else {
            return None;
        };
        self.activity = activity;
        self.elapsed = 0.0;
        self.duration = duration;
        event
    }
}

#[cfg(test)]
mod tests;
