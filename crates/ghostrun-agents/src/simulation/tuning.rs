//! All that a game can tune, and the defaults that follow from a level.

use ghostrun_world::limits::{LARGEST, SMALLEST};
use ghostrun_world::model::{MeterRates, World};
use serde::{Deserialize, Serialize};

use crate::error::{AgentError, amount, within};

/// The most places in the lattice of the ground.
const MOST_CELLS: f64 = 250_000.0;

/// How guards and the companion behave. Times are in seconds.
///
/// A length that is `None` follows from the level's *sight*: the median range of its guards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    /// Decides every choice that is left to chance.
    pub seed: u32,
    /// How guards look for someone.
    pub hunting: Hunting,
    /// How long a meter takes to fill, for a guard who has none in the level. At 0 he notices at once.
    pub notice_time: f64,
    /// How long it takes to empty.
    pub forget_time: f64,
    /// How full it is, from 0 to 1, when he stops and stares. A guard with a meter in the level keeps to his routine
    /// until that is full.
    pub suspicious_at: f64,
    /// How long he stares before he goes to look.
    pub suspicious_time: f64,
    /// How long he looks round where he heard something.
    pub look_time: f64,
    /// How long a hunt lasts from then.
    pub hunt_time: f64,
    /// The longest that he waits for backup.
    pub backup_time: f64,
    /// How long he chases someone whom he no longer senses.
    pub chase_time: f64,
    /// From one attack to the next.
    pub attack_time: f64,
    /// His speed on a hunt, over that on patrol.
    pub hunt_pace: f64,
    /// His speed in a chase, and when called to one, over that on patrol.
    pub chase_pace: f64,
    /// Degrees a second, for a disturbed guard. His own `turn_speed` holds if it is greater.
    pub turn_speed: f64,
    /// The companion's speed over the player's.
    pub companion_pace: f64,
    /// Of a disturbed guard and of the companion. By default the player's, or if he has none a quarter of the spacing.
    pub radius: Option<f64>,
    /// Between the places that hunters and the companion think of. By default an eighth of the sight, or less in a small level.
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
    /// They keep a map of where he could be, and clear it as a team.
    #[default]
    Guesses,
    /// Bryce's method: the noise, and then each hiding place near it.
    Bryce,
    /// They walk to the noise, look round and go back.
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

/// The lengths of a [`Tuning`], with the defaults worked in.
#[derive(Clone, Copy)]
pub struct Lengths {
    pub sight: f64,
    /// Seconds: 1, or more where the player is slow for the level. The companion's foresight is in these.
    pub tempo: f64,
    pub radius: f64,
    pub spacing: f64,
    pub attack_range: f64,
    pub call_range: f64,
    pub hunt_radius: f64,
    pub doorway_width: f64,
    pub follow_distance: f64,
}

impl Tuning {
    /// It also checks every value.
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
        for (name, value, least, most) in [
            ("forget_time", self.forget_time, SMALLEST, LARGEST),
            ("suspicious_at", self.suspicious_at, 0.0, 1.0),
            ("hunt_pace", self.hunt_pace, 1e-3, 1e3),
            ("chase_pace", self.chase_pace, 1e-3, 1e3),
            ("companion_pace", self.companion_pace, 1e-3, 1e3),
            ("turn_speed", self.turn_speed, 1.0, LARGEST),
        ] {
            within(name, value, least, most)?;
        }
        let (size, mut ranges) = (
            world.bounds().size(),
            Vec::from_iter(world.sensors().guards().map(|guard| guard.main.cone.range)),
        );
        ranges.sort_by(f64::total_cmp);
        let diagonal = size.length();
        let sight = ranges
            .get(ranges.len() / 2)
            .unwrap_or(&(diagonal / 4.0))
            .clamp(diagonal / 1000.0, diagonal / 2.0);
        let length =
            |name, given: Option<f64>, default: f64| given.map_or(Ok(default), |it| amount(name, it));
        let finest = (size.x * size.y / MOST_CELLS).sqrt().max(size.max_element() / MOST_CELLS);
        let spacing = self.spacing.unwrap_or((sight / 8.0).min(diagonal / 60.0).max(finest));
        within("spacing", spacing, finest, diagonal)?;
        let least = 1e-6 * diagonal;
        let radius = self.radius.unwrap_or(
            Some(world.player().radius).filter(|&it| it >= least).unwrap_or((spacing / 4.0).max(least)),
        );
        Ok(Lengths {
            sight,
            tempo: (sight / world.player().speed / 2.0).max(1.0),
            radius: within("radius", radius, least, diagonal)?,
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
