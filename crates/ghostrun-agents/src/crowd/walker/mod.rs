//! One walker of a crowd: his order, and when he sets off, stops and goes back to his place.

mod planning;
mod walking;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::patrol::FOREVER;
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::AgentError;
use crate::navigation::mesh::{Mesh, Spot};
use crate::navigation::{NavMesh, PathSearch};

/// A walker who walks this many radii without making progress is stalled, and squeezes past those who must give way.
const STALL_LIMIT: f64 = 12.0;

/// How far a walker who stands on his target may be pushed before he goes back, in radii.
const PUSH_TOLERANCE_ON_TARGET: f64 = 0.02;
/// How far a walker who had to stop beside his target may be pushed before he goes back, in radii.
const PUSH_TOLERANCE_BESIDE_TARGET: f64 = 0.5;

/// Returning walkers could push each other off their places for ever. Once a chain of such returns is longer than this,
/// a returning walker pushes nobody who stands.
const MAX_PUSHING_RETURNS: u32 = 3;
/// Once a chain of returns is this long, a walker gives up going back.
const MAX_RETURNS: u32 = 24;

/// What a walker is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WalkerState {
    /// The walker is waiting for his path to be found.
    Planning,
    /// The walker is following his path, or is going back to the place that he was pushed off.
    Walking,
    /// The walker has no target, or is on it, or is next to those who got there first.
    Standing,
    /// No path leads to the target, and the walker is as near as he can get. He sets off again if a path opens.
    Barred,
}

/// Where a walker is to go or to stand.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Order {
    to: Vec2,
    /// Among walkers of one [`Priority`], the lower rank goes first. Ranks start at 1.
    rank: u64,
    /// 0 if the walker was sent. If he is going back, one more than the `returns` of the walker who pushed him away.
    returns: u32,
    /// Whether the walker was not sent at all, so that `to` is where he was added or halted.
    #[serde(default)]
    is_idle: bool,
}

/// Where two walkers meet, the one whose priority is listed first has the right of way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Sent,
    Returning,
    Standing,
}

/// One member of a crowd. The serialized names are part of the save format.
#[derive(Serialize, Deserialize)]
pub struct Walker {
    pub id: u64,
    pub spot: Spot,
    /// Where the walker was before this move.
    #[serde(rename = "was")]
    pub previous: Spot,
    pub speed: f64,
    pub state: WalkerState,
    #[serde(rename = "errand", deserialize_with = "order_or_default")]
    order: Order,
    /// The direction in which the walker last went, as a unit vector.
    pub heading: Vec2,
    /// How far from `previous` the walker may end this move, however he is pushed.
    #[serde(skip)]
    stride: f64,
    /// Whether the walker was walking when this move began.
    #[serde(skip)]
    was_walking: bool,
    /// The unfinished search for a path, if there is one.
    #[serde(skip)]
    search: Option<PathSearch>,
    /// Where that search began and the work that it has had. A restore repeats the search from these.
    searched: Option<(Vec2, u64)>,
    /// The target of that search, if the walker has been sent elsewhere since it began.
    searched_for: Option<Vec2>,
    /// The waypoints that are left, with the next one last. Each has the length of the path from it to the end.
    #[serde(rename = "way")]
    path: Vec<(Vec2, f64)>,
    /// Whether the target or the mesh has changed since the path was asked for.
    #[serde(default, rename = "is_way_outdated")]
    is_path_outdated: bool,
    /// Where the straight line to the next waypoint begins.
    came_from: Vec2,
    /// Whether the path ends at the target, and not just as near to it as possible.
    reaches_target: bool,
    /// Where the walker last stopped. A push is measured from here.
    stopped_at: Vec2,
    /// The shortest that the rest of the path has been. Getting below this is progress.
    #[serde(rename = "least_left")]
    min_remaining: f64,
    /// How far the walker has walked since he last made progress, in radii.
    #[serde(rename = "walked_in_vain")]
    stalled_distance: f64,
    /// Whether the walker ended the last move in the middle of squeezing past someone.
    #[serde(default)]
    pub is_squeezing: bool,
}

/// A save may have `null` for a walker who was not sent.
fn order_or_default<'a, D: Deserializer<'a>>(saved: D) -> Result<Order, D::Error> {
    Option::deserialize(saved).map(Option::unwrap_or_default)
}

impl Walker {
    pub fn new(id: u64, spot: Spot, speed: f64) -> Self {
        Self {
            id,
            spot,
            previous: spot,
            speed,
            state: WalkerState::Standing,
            order: Order { to: spot.at, rank: id, returns: 0, is_idle: true },
            heading: Vec2::X,
            stride: 0.0,
            was_walking: false,
            search: None,
            searched: None,
            searched_for: None,
            path: vec![(spot.at, 0.0)],
            is_path_outdated: false,
            came_from: spot.at,
            reaches_target: true,
            stopped_at: spot.at,
            min_remaining: FOREVER,
            stalled_distance: 0.0,
            is_squeezing: false,
        }
    }

    /// Gives the walker a target. If he is already under way he keeps his rank, his search and his path, unless the
    /// target has jumped by more than he has left to go. Otherwise a walker whose target moves in every frame would get
    /// nowhere.
    pub fn send(&mut self, to: Vec2, rank: u64) {
        let jump = to.distance(self.order.to);
        if jump == 0.0 && !self.order.is_idle {
            return;
        }
        if self.priority() == Priority::Sent
            && (self.state == WalkerState::Planning || jump < self.remaining())
        {
            self.searched_for = self.searched.map(|_| self.searched_for.unwrap_or(self.order.to));
            self.order.to = to;
            self.order.is_idle = false;
            self.is_path_outdated = true;
        } else {
            self.set_off(Order { to, rank, returns: 0, is_idle: false });
        }
    }

    /// Makes the walker stand where he is. One who is already idle keeps the place that he has.
    pub fn halt(&mut self) {
        if !self.order.is_idle {
            *self = Self {
                previous: self.previous,
                heading: self.heading,
                ..Self::new(self.id, self.spot, self.speed)
            };
        }
    }

    /// Drops the path and any search, and waits for a path for this order.
    fn set_off(&mut self, order: Order) {
        self.order = order;
        self.state = WalkerState::Planning;
        self.search = None;
        self.searched = None;
        self.searched_for = None;
        self.path.clear();
        self.reset_progress();
    }

    /// Rebuilds what a save leaves out.
    pub fn restore(&mut self, mesh: &mut NavMesh) -> Result<(), AgentError> {
        self.spot = mesh.spot(self.spot.at.into())?;
        self.previous = self.spot;
        if self.order.rank == 0 {
            self.halt();
        }
        self.repeat_search(mesh)
    }

    /// Puts the walker back on a mesh that has changed. He follows his old path, as far as that is clear, until he has
    /// a new one.
    pub fn sync_with_mesh(&mut self, mesh: &mut NavMesh) -> Result<(), AgentError> {
        self.spot = mesh.spot(self.spot.at.into())?;
        if self.state == WalkerState::Barred {
            self.set_off(self.order);
        }
        self.is_path_outdated = self.is_travelling();
        self.searched = self.searched.map(|(_, work)| (self.spot.at, work));
        self.repeat_search(mesh)
    }

    pub fn is_travelling(&self) -> bool {
        matches!(self.state, WalkerState::Walking | WalkerState::Planning)
    }

    pub fn priority(&self) -> Priority {
        match self.order.returns {
            _ if !self.is_travelling() => Priority::Standing,
            0 => Priority::Sent,
            _ => Priority::Returning,
        }
    }

    /// Among walkers of one priority, the lower goes first.
    pub fn rank(&self) -> u64 {
        self.order.rank
    }

    /// Whether the walker has made no progress for so long that he may squeeze past others.
    pub fn is_stalled(&self) -> bool {
        self.is_travelling() && self.stalled_distance > STALL_LIMIT
    }

    /// Starts measuring progress afresh. Giving way to others does not count as being stalled.
    pub fn reset_progress(&mut self) {
        self.min_remaining = FOREVER;
        self.stalled_distance = 0.0;
    }

    /// The length of the chain of pushes and returns that set this walker off, or 0 if he was sent.
    pub fn returns(&self) -> u32 {
        self.order.returns
    }

    /// Records a push from a walker with this many `returns`.
    pub fn note_push(&mut self, returns: u32) {
        self.order.returns =
            if self.is_travelling() { self.order.returns.min(returns.saturating_add(1)) } else { returns };
    }

    /// Whether this walker may not push `other`. `returns` is his own count, or that of the walker who is pushing him.
    pub fn is_held_off_by(&self, other: &Self, returns: u32) -> bool {
        returns > MAX_PUSHING_RETURNS && self.is_travelling() && !other.is_travelling()
    }

    /// Whether `other` stands where this walker is about to stop, and has the better right to the place. An idle walker
    /// has no right against one who was sent there.
    pub fn is_place_taken_by(&self, other: &Self, radius: f64) -> bool {
        let has_the_right = !other.order.is_idle || self.priority() == Priority::Returning;
        let is_rival = other.end().is_some_and(|end| self.is_bound_for(end, radius)) && has_the_right;
        let is_in_the_way =
            self.is_held_off_by(other, self.order.returns) && self.is_bound_for(other.spot.at, radius);
        let is_on_last_segment = self.state == WalkerState::Walking && self.path.len() == 1;
        is_on_last_segment && !other.is_travelling() && (is_rival || is_in_the_way)
    }

    /// Whether the path ends so near to `place` that two walkers cannot stand at both.
    pub fn is_bound_for(&self, place: Vec2, radius: f64) -> bool {
        self.end().is_some_and(|end| end.distance(place) < 2.0 * radius)
    }

    /// Where the latest path ends, or `None` while the walker waits for a new one.
    pub fn end(&self) -> Option<Vec2> {
        self.path.first().map(|&(end, _)| end)
    }

    /// Stops the walker if he has made no progress for a quarter of the stall limit.
    pub fn stop_if_stalling(&mut self) {
        if self.stalled_distance > STALL_LIMIT / 4.0 {
            self.stop();
        }
    }

    /// Stops the walker where he is. At the end of an outdated path, he waits for the new one.
    fn stop(&mut self) {
        self.stopped_at = self.spot.at;
        self.state = match (self.is_path_outdated, self.reaches_target) {
            (true, _) => WalkerState::Planning,
            (false, true) => WalkerState::Standing,
            (false, false) => WalkerState::Barred,
        };
    }

    fn has_stopped_short(&self, radius: f64) -> bool {
        self.end().is_some_and(|end| end.distance(self.stopped_at) > PUSH_TOLERANCE_ON_TARGET * radius)
    }

    /// Sets off again if the walker has been pushed off his place. `count` is the last rank that was given out.
    pub fn go_back(&mut self, mesh: &Mesh, radius: f64, count: &mut u64) {
        if self.is_travelling() || self.spot.at == self.stopped_at {
            return;
        }
        let tolerance = if self.has_stopped_short(radius) {
            PUSH_TOLERANCE_BESIDE_TARGET
        } else {
            PUSH_TOLERANCE_ON_TARGET
        };
        if self.spot.at.distance(self.stopped_at) <= tolerance * radius {
            return;
        } else if self.order.returns >= MAX_RETURNS {
            return self.state = WalkerState::Barred;
        }
        *count += 1;
        let end = self.end().filter(|&end| mesh.raycast(self.spot, end).is_ok());
        self.set_off(Order { rank: *count, returns: self.order.returns + 1, ..self.order });
        // A place that is in view needs no search.
        if let Some(end) = end {
            self.path.push((end, 0.0));
            self.state = WalkerState::Walking;
            self.came_from = self.spot.at;
        }
    }

    /// Tries again for the target if the walker stopped short of it, and someone has left `place` beside it.
    pub fn move_up(&mut self, place: Vec2, radius: f64) {
        if !self.is_travelling() && self.is_bound_for(place, radius) && self.has_stopped_short(radius) {
            self.set_off(Order { returns: 1, ..self.order });
        }
    }
}
