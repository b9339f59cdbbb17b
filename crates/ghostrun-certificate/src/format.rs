//! The file format of a certificate. `docs/reference/certificates.md` describes it for people who write or read one.
//!
//! Positions are measured from the centre of the level's bounds. Guards, lasers and objects are named by their ids.

use serde::{Deserialize, Serialize};

/// The version of the format that this crate writes and reads.
pub const VERSION: u32 = 1;
/// A time that is later than anything happens.
pub const FOREVER: f64 = 1e100;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The evidence that a level has no plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Certificate {
    /// The version of the format. Its key tells a certificate from a plan.
    #[serde(rename = "certificate")]
    pub version: u32,
    /// Why the level is impossible, in words. It is not checked.
    pub reason: String,
    /// The options of the solve that wrote the certificate, as flags of the command. They are not checked.
    #[serde(skip_serializing_if = "is_default")]
    pub options: String,
    /// A guard or laser that notices the player at the start. If there is one, nothing below is needed.
    #[serde(skip_serializing_if = "is_default")]
    pub start_seen_by: Option<String>,
    /// The cuts that divide the floor into convex cells. Cell 0 begins as all the floor, and cut n makes cell n + 1.
    pub cuts: Vec<Cut>,
    /// The routines that the claims are about.
    pub routines: Vec<Routine>,
    /// What the guards do to single cells.
    pub claims: Vec<Claim>,
    /// The ways in which the layers measure time.
    pub clocks: Vec<Clock>,
    /// All that the player might get to. He starts in the first layer.
    pub layers: Vec<Layer>,
}

/// A cell, a point on a line, and the line's unit normal. The cell keeps the side to which the normal points.
pub type Cut = (usize, [f64; 2], [f64; 2]);

/// One way in which a guard or a laser can move.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Routine {
    /// The guard or the laser.
    pub guard: String,
    /// If given, the routine is the guard's response to this distraction, timed from when it is set off.
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<String>,
    /// The guard may be turned from his stated facing by any angle in this range, in degrees.
    #[serde(skip_serializing_if = "is_default")]
    pub turned: [f64; 2],
}

/// A statement about all of one cell, at some times of one routine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The cell's index.
    pub cell: usize,
    /// The routine's index.
    pub routine: usize,
    /// What is claimed.
    pub kind: ClaimKind,
    /// The spans of the routine's time in which the claim holds. Those in a lap that repeats hold in every later lap.
    pub times: Vec<[f64; 2]>,
    /// The guard senses the point at this offset from the player's centre.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shift: [f64; 2],
}

/// What a [`Claim`] says about a player who is anywhere in its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimKind {
    /// The guard notices him at once.
    Notices,
    /// The guard's meter is filling.
    Senses,
    /// The guard senses all that is within a walk of the meter's `notice_time` from the cell.
    SensesAround,
    /// The guard senses all that is within a walk of half the meter's `notice_time` from the cell.
    SensesNear,
    /// The guard would see a body there.
    SeesBody,
    /// The player cannot take the guard down by hand.
    OutOfReach,
    /// The player cannot shoot the guard.
    OutOfShot,
}

/// A way to measure time that makes it finite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clock {
    /// The guards whose timing counts. A claim about any other guard counts only if it holds at all times.
    pub hands: Vec<Hand>,
    /// The time up to which the hands are followed.
    pub end: f64,
    /// If given, time goes back by this much when it comes to `end`.
    #[serde(skip_serializing_if = "is_default")]
    pub period: Option<f64>,
    /// If given, the clock starts when this distraction is set off.
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<String>,
}

/// A guard whom a clock follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hand {
    /// The guard or the laser.
    pub guard: String,
    /// With 0, the guard repeats himself when the clock goes back. Otherwise he gets ahead of the clock by some part of
    /// his cycle, which is known to within one of this many equal bins.
    #[serde(skip_serializing_if = "is_default")]
    pub bins: usize,
    /// Whether the bins divide a full turn instead, for a guard who keeps time but faces another way in each lap.
    #[serde(skip_serializing_if = "is_default")]
    pub turns: bool,
    /// Whether the guard has the same cycle as the hand before, and is always in the same bin. He then has no digit of
    /// his own in a dial.
    #[serde(skip_serializing_if = "is_default")]
    pub tied: bool,
}

/// What is certain about a player's past, and where and when such a player might be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    /// The guards and lasers that are not down.
    pub up: Vec<String>,
    /// Those of them that no lure has moved, except the distraction that started the clock.
    pub unlured: Vec<String>,
    /// The doors, items and health packs that have not been used.
    pub unused: Vec<String>,
    /// The player has made at least this many take-downs.
    #[serde(skip_serializing_if = "is_default")]
    pub takedowns: u32,
    /// The player's fights cost at least this much health.
    #[serde(skip_serializing_if = "is_default")]
    pub wounds: f64,
    /// What the player must do before he can finish.
    #[serde(skip_serializing_if = "is_default")]
    pub duty: Option<Duty>,
    /// A guard, and a span of his routine's time in which he sees a body that the player has left.
    #[serde(skip_serializing_if = "is_default")]
    pub alarm: Option<(String, [f64; 2])>,
    /// The clock's index.
    pub clock: usize,
    /// The places at which the player can cross from one cell to another.
    pub portals: Vec<Portal>,
    /// Where and when he might be.
    pub states: Vec<State>,
}

/// Something that a player must do before he can finish.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Duty {
    /// He must drop the body that he carries.
    Carrying,
    /// He must get a clear line to this guard, whom he is fighting.
    Fighting(String),
}

/// Two cells, and the two ends of a segment of their border.
pub type Portal = (usize, usize, [f64; 2], [f64; 2]);

/// A location, with the times at which the player might be there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    /// Where he is.
    #[serde(rename = "at")]
    pub location: Location,
    /// The bin of each hand that has bins, as the digits of one number. The first hand's is the least significant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dial: usize,
    /// The earliest time at which he is there.
    pub from: Front,
    /// The latest time at which he is there.
    pub until: f64,
    /// For some guards with meters, the least time for which each has sensed him without a break.
    #[serde(default, skip_serializing_if = "is_default")]
    pub meters: Vec<(String, Front)>,
}

/// Where the player of a [`State`] is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Location {
    /// On the layer's portal with this index.
    Portal(usize),
    /// At this point of this cell.
    Point(usize, [f64; 2]),
    /// Anywhere in this cell.
    Cell(usize),
}

/// The corners of a polyline, each a distance along a portal and a time. The player is only on the part of the portal
/// that they span. For any other location, the distances are 0.
pub type Front = Vec<[f64; 2]>;
