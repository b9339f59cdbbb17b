//! All that a game can tune, and the defaults that follow from a level.

use ghostrun_world::limits::{LARGEST, SMALLEST};
use ghostrun_world::model::{MeterRates, World};
use serde::{Deserialize, Serialize};

use crate::error::{AgentError, amount, within};

/// The most cells in the roadmap's grid. It sets the min_spacing spacing.
const MAX_CELLS: f64 = 250_000.0;

/// How guards and the companion behave. Times are in seconds.
///
/// A length that is `None` follows from the level's *sight*: the median range of its guards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    /// The seed of every random choice.
    pub seed: u32,
    /// How guards look for someone.
    pub hunting: Hunting,
    /// How long a meter takes to fill, for a guard who has none in the level. At 0 such a guard notices at once.
    pub notice_time: f64,
    /// How long that meter takes to empty.
    pub forget_time: f64,
    /// How full a meter is, from 0 to 1, when its guard stops and stares. A guard with a meter in the level keeps to
    /// his routine until the meter is full.
    pub suspicious_at: f64,
    /// How long a suspicious guard stares before he goes to look.
    pub suspicious_time: f64,
    /// How long a guard looks round at the place where he heard something.
    pub look_time: f64,
    /// How long a hunt lasts, counted from the end of that look.
    pub hunt_time: f64,
    /// The longest that a guard waits for backup.
    pub backup_time: f64,
    /// How long a guard chases someone whom he no longer senses.
    pub chase_time: f64,
    /// The time from one of a guard's attacks to the next.
    pub attack_time: f64,
    /// A guard's speed on a hunt, as a multiple of his patrol speed.
    pub hunt_pace: f64,
    /// A guard's speed in a chase, and when called to one, as a multiple of his patrol speed.
    pub chase_pace: f64,
    /// How fast a disturbed guard turns, in degrees a second. His own `turn_speed` holds if it is greater.
    pub turn_speed: f64,
    /// The companion's speed, as a multiple of the player's.
    pub companion_pace: f64,
    /// The radius of a disturbed guard and of the companion. By default it is the player's radius, or a quarter of the
    /// spacing if the player has none.
    pub radius: Option<f64>,
    /// The distance between the nodes of the roadmap that hunters and the companion plan on. By default an eighth of
    /// the sight, or less in a small level.
    pub spacing: Option<f64>,
    /// From how far a guard attacks. By default a fifth of the sight.
    pub attack_range: Option<f64>,
    /// How far a call for backup carries. By default 4 times the sight.
    pub call_range: Option<f64>,
    /// How far from a noise guards search at first. By default 3 times the sight.
    pub hunt_radius: Option<f64>,
    /// The widest doorway. By default half of the sight.
    pub doorway_width: Option<f64>,
    /// How near to the player the companion stays. By default a quarter of the sight.
    pub follow_distance: Option<f64>,
}

/// How guards look for someone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hunting {
    /// The guards keep weighted guesses of where the intruder could be, and rule them out as a team.
    #[default]
    Guesses,
    /// Bryce's method: a guard checks the noise, and then each hiding place near it.
    Bryce,
    /// The guards walk to the noise, look round and go back.
    NoiseOnly,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            seed: 0,
            hunting: Hunting::default(),
            notice_time: 0.6,
            forget_time: 4.0,
            suspicious_at: 0.25,
            suspicious_time: 1.0,
            look_time: 1.5,
            hunt_time: 30.0,
            backup_time: 10.0,
            chase_time: 3.0,
            attack_time: 1.0,
            hunt_pace: 1.5,
            chase_pace: 2.5,
            turn_speed: 270.0,
            companion_pace: 1.0,
            radius: None,
            spacing: None,
            attack_range: None,
            call_range: None,
            hunt_radius: None,
            doorway_width: None,
            follow_distance: None,
        }
    }
}

/// The lengths of a [`Tuning`], with the defaults filled in. `Tuning` describes the fields that it shares.
#[derive(Clone, Copy)]
pub struct Lengths {
    /// The median range of the guards. Most other lengths are multiples of it.
    pub sight: f64,
    /// The unit of the companion's planning horizon, in seconds. It is 1, or more if the player is slow for the level.
    pub time_scale: f64,
    pub radius: f64,
    pub spacing: f64,
    pub attack_range: f64,
    pub call_range: f64,
    pub hunt_radius: f64,
    pub doorway_width: f64,
    pub follow_distance: f64,
}

impl Tuning {
    /// Checks every setting, and fills in the default lengths for `world`.
    pub(crate) fn lengths(&self, world: &World) -> Result<Lengths, AgentError> {
        for (name, time) in [
            ("notice_time", self.notice_time),
            ("suspicious_time", self.suspicious_time),
            ("look_time", self.look_time),
            ("hunt_time", self.hunt_time),
            ("backup_time", self.backup_time),
            ("chase_time", self.chase_time),
            ("attack_time", self.attack_time),
        ] {
            amount(name, time)?;
        }
        for (name, value, min, max) in [
            ("forget_time", self.forget_time, SMALLEST, LARGEST),
            ("suspicious_at", self.suspicious_at, 0.0, 1.0),
            ("hunt_pace", self.hunt_pace, 1e-3, 1e3),
            ("chase_pace", self.chase_pace, 1e-3, 1e3),
            ("companion_pace", self.companion_pace, 1e-3, 1e3),
            ("turn_speed", self.turn_speed, 1.0, LARGEST),
        ] {
            within(name, value, min, max)?;
        }
        let size = world.bounds().size();
        let mut ranges =
            Vec::from_iter(world.sensors().guards().map(|guard| guard.typical_sight().cone.range));
        ranges.sort_by(f64::total_cmp);
        let diagonal = size.length();
        let sight = ranges
            .get(ranges.len() / 2)
            .unwrap_or(&(diagonal / 4.0))
            .clamp(diagonal / 1000.0, diagonal / 2.0);
        let length =
            |name, given: Option<f64>, default: f64| given.map_or(Ok(default), |value| amount(name, value));
        let min_spacing = (size.x * size.y / MAX_CELLS).sqrt().max(size.max_element() / MAX_CELLS);
        let spacing = self.spacing.unwrap_or((sight / 8.0).min(diagonal / 60.0).max(min_spacing));
        within("spacing", spacing, min_spacing, diagonal)?;
        let min_radius = 1e-6 * diagonal;
        let player_radius = world.player().radius;
        let default_radius =
            if player_radius >= min_radius { player_radius } else { (spacing / 4.0).max(min_radius) };
        let radius = self.radius.unwrap_or(default_radius);
        Ok(Lengths {
            sight,
            time_scale: (sight / world.player().speed / 2.0).max(1.0),
            radius: within("radius", radius, min_radius, diagonal)?,
            spacing,
            attack_range: length("attack_range", self.attack_range, (sight / 5.0).max(3.0 * radius))?,
            call_range: length("call_range", self.call_range, 4.0 * sight)?,
            hunt_radius: length("hunt_radius", self.hunt_radius, 3.0 * sight)?,
            doorway_width: length("doorway_width", self.doorway_width, sight / 2.0)?,
            follow_distance: length("follow_distance", self.follow_distance, sight / 4.0)?.max(spacing),
        })
    }

    /// The meter of a guard who has none in the level.
    pub(crate) fn meter(&self) -> MeterRates {
        MeterRates {
            notice_time: self.notice_time.max(SMALLEST),
            forget_time: self.forget_time,
            instant_radius: 0.0,
        }
    }
}
