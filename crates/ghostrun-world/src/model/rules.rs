//! The rules that hold for a whole level, and the assumptions that an analysis can add to them.

use serde::Serialize;

use crate::format::{Bodies, Combat, Rules};
use crate::geometry::{Vec2, direction};

/// A player who is this many ε from a guard, or nearer, is on the guard's own point and so is not behind him.
const OWN_POINT: f64 = 1e3;
/// The slack at the sides of `takedown_arc`, in radians.
const ARC_SLACK: f64 = 1e-6;

/// How far a plan is noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detection {
    /// No guard ever senses the player.
    #[default]
    Unseen,
    /// A guard senses the player, but no detection meter fills.
    Glimpsed,
    /// The player is noticed, and wins the fight.
    Fought,
}

/// Changes to a level that its file cannot state. Searches, proofs and verification all honour them. With a margin
/// or a clearance, the player may not be sensed at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Assumptions {
    /// The player counts as seen on a spot that is seen up to this many seconds earlier or later. It may be as large
    /// as [`crate::patrol::FOREVER`].
    pub margin: f64,
    /// The player also counts as seen if any spot within this distance of him is.
    pub clearance: f64,
    /// The guards are this many seconds into their routines at t = 0.
    pub head_start: f64,
}

/// The level's rules, apart from those that compile into each guard's [`super::SensorTraits`].
#[derive(Debug)]
pub struct RuleSet {
    /// The reach of a take-down by hand, for a guard who has no reach of his own. With 0, there are none.
    pub takedown_radius: f64,
    /// How many seconds a take-down by hand keeps the player busy.
    pub takedown_time: f64,
    /// The full angle behind a guard from which he can be taken down, in degrees. `None` allows every side.
    pub takedown_arc: Option<f64>,
    /// The most take-downs that a plan may have.
    pub max_takedowns: Option<u32>,
    /// Whether every guard who can be taken down must be.
    pub clear_all: bool,
    /// What becomes of a guard who is taken down.
    pub bodies: Bodies,
    /// The seconds within which a plan must end.
    pub time_limit: Option<f64>,
    /// The rules of a fight. Without them, a plan fails when the player is noticed.
    pub combat: Option<Combat>,
    /// The furthest that a valid plan may be noticed.
    pub max_detection: Detection,
    back_arc: Option<BackArc>,
}

impl RuleSet {
    pub(super) fn new(rules: &Rules, max_detection: Detection, epsilon: f64) -> Self {
        let back_arc = rules.takedown_arc.filter(|&degrees| degrees < 360.0).map(|degrees| BackArc {
            half_angle: (degrees.to_radians() / 2.0 + ARC_SLACK).min(std::f64::consts::PI),
            min_distance: OWN_POINT * epsilon,
        });
        Self {
            takedown_radius: rules.takedown_radius,
            takedown_time: rules.takedown_time,
            takedown_arc: rules.takedown_arc,
            max_takedowns: rules.max_takedowns,
            clear_all: rules.clear_all,
            bodies: rules.bodies,
            time_limit: rules.time_limit,
            combat: rules.combat.clone(),
            max_detection,
            back_arc,
        }
    }

    /// Whether a take-down leaves the player with a body to carry.
    #[inline]
    pub fn leaves_bodies(&self) -> bool {
        self.bodies != Bodies::Vanish
    }

    /// The sector from which a guard can be taken down by hand. It is `None` if every side will do.
    #[inline]
    pub fn back_arc(&self) -> Option<BackArc> {
        self.back_arc
    }

    /// Whether a player at `offset` from a guard is within the back arc. The guard's `heading` is in radians.
    #[inline]
    pub fn is_behind(&self, offset: Vec2, heading: f64) -> bool {
        self.back_arc
            .is_none_or(|arc| offset.length() > arc.min_distance && arc.depth(offset, heading) >= 0.0)
    }
}

/// The sector around a guard's back from which he can be taken down.
#[derive(Clone, Copy, Debug)]
pub struct BackArc {
    /// Half of the sector's angle, in radians.
    pub half_angle: f64,
    /// The player must be farther than this from the guard.
    pub min_distance: f64,
}

impl BackArc {
    /// How deep a player at `offset` from the guard is in the sector. The value is negative outside the angle, and it
    /// changes at most twice as fast as `offset` does.
    pub fn depth(self, offset: Vec2, heading: f64) -> f64 {
        -direction(heading).dot(offset) - offset.length() * direction(self.half_angle).x
    }
}
