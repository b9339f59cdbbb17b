//! One walker: where he has been sent, and when he sets off, stops and goes back.

mod planning;
mod walking;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::patrol::FOREVER;
use serde::{Deserialize, Deserializer, Serialize};

use super::WalkerState;
use crate::navigation::mesh::{Mesh, Spot};
use crate::{AgentError, NavMesh, PathSearch};

/// After walking this many radii without getting nearer than he has been, he squeezes past those of lower rank.
const PATIENCE: f64 = 12.0;

/// How many radii a walker may be pushed before he goes back: if he stands on his target, and if he stands beside others who do.
const PLAY_ON_TARGET: f64 = 0.02;
const PLAY_BESIDE_OTHERS: f64 = 0.5;

/// Walkers who go back could push each other off their places for ever. So once a chain of such pushes is this long a
/// walker pushes nobody who stands, and at the second length he gives up.
const MAX_PUSHING_RETURNS: u32 = 3;
const MAX_RETURNS: u32 = 24;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Errand {
    to: Vec2,
    /// The lower goes first. It counts from 1.
    rank: u64,
    /// 0 if he was sent. If he is going back, one more than that of the walker who pushed him off his place.
    returns: u32,
    /// Whether he was not sent at all, and `to` is where he was added or halted.
    #[serde(default)]
    is_idle: bool,
}

/// Where two walkers meet, the lesser has the right of way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Sent,
    Returning,
    Standing,
}

#[derive(Serialize, Deserialize)]
pub struct Walker {
    pub id: u64,
    pub spot: Spot,
    /// Before this move.
    pub was: Spot,
    pub speed: f64,
    pub state: WalkerState,
    #[serde(deserialize_with = "errand_or_default")]
    errand: Errand,
    /// The way that he last went, as a unit vector.
    pub heading: Vec2,
    /// How far from `was` he may end this move, however he is pushed.
    #[serde(skip)]
    stride: f64,
    /// Whether he was walking when this move began.
    #[serde(skip)]
    was_walking: bool,
    #[serde(skip)]
    search: Option<PathSearch>,
    /// Where the search began and the work that it has had, from which a restore makes it again.
    searched: Option<(Vec2, u64)>,
    /// The target of that search, if he has been sent elsewhere since it began.
    searched_for: Option<Vec2>,
    /// The bends that are left, the next one last, each with the length from it to the end.
    way: Vec<(Vec2, f64)>,
    /// Whether the target or the mesh has changed since the way was asked for.
    #[serde(default)]
    is_way_outdated: bool,
    /// Where the straight line to the next bend begins.
    came_from: Vec2,
    reaches_target: bool,
    stopped_at: Vec2,
    least_left: f64,
    /// In radii, since he was last nearer than ever before.
    walked_in_vain: f64,
    /// Whether he ended the last move in the middle of squeezing past someone.
    #[serde(default)]
    pub is_squeezing: bool,
}

/// A save may have `null` for a walker who was not sent.
fn errand_or_default<'a, D: Deserializer<'a>>(saved: D) -> Result<Errand, D::Error> {
    Option::deserialize(saved).map(Option::unwrap_or_default)
}

impl Walker {
    pub fn new(id: u64, spot: Spot, speed: f64) -> Self {
        Self {
            id,
            spot,
            was: spot,
            speed,
            state: WalkerState::Standing,
            errand: Errand { to: spot.at, rank: id, returns: 0, is_idle: true },
            heading: Vec2::X,
            stride: 0.0,
            was_walking: false,
            search: None,
            searched: None,
            searched_for: None,
            way: vec![(spot.at, 0.0)],
            is_way_outdated: false,
            came_from: spot.at,
            reaches_target: true,
            stopped_at: spot.at,
            least_left: FOREVER,
            walked_in_vain: 0.0,
            is_squeezing: false,
        }
    }

    /// A walker who is under way keeps his rank, his search and his way, unless the target has jumped by more than he has left to go.
    /// Otherwise one whose target moves in each frame would never get anywhere.
    pub fn send(&mut self, to: Vec2, rank: u64) {
        let jump = to.distance(self.errand.to);
        if jump == 0.0 && !self.errand.is_idle {
            return;
        }
        if self.priority() == Priority::Sent && (self.state == WalkerState::Planning || jump < self.left()) {
            self.searched_for = self.searched.map(|_| self.searched_for.unwrap_or(self.errand.to));
            (self.errand.to, self.errand.is_idle, self.is_way_outdated) = (to, false, true);
        } else {
            self.set_off(Errand { to, rank, returns: 0, is_idle: false });
        }
    }

    /// A walker who is idle already keeps the place that he has.
    pub fn halt(&mut self) {
        if !self.errand.is_idle {
            *self =
                Self { was: self.was, heading: self.heading, ..Self::new(self.id, self.spot, self.speed) };
        }
    }

    fn set_off(&mut self, errand: Errand) {
        (self.errand, self.state) = (errand, WalkerState::Planning);
        (self.search, self.searched, self.searched_for) = (None, None, None);
        self.way.clear();
        self.has_given_way();
    }

    /// Makes again what a save leaves out.
    pub fn restore(&mut self, mesh: &mut NavMesh) -> Result<(), AgentError> {
        self.spot = mesh.spot(self.spot.at.into())?;
        self.was = self.spot;
        if self.errand.rank == 0 {
            self.halt();
        }
        self.repeat_search(mesh)
    }

    /// After the mesh has changed. A walker keeps to his old way, as far as that is clear, until he has a new one.
    pub fn find_his_feet(&mut self, mesh: &mut NavMesh) -> Result<(), AgentError> {
        self.spot = mesh.spot(self.spot.at.into())?;
        if self.state == WalkerState::Barred {
            self.set_off(self.errand);
        }
        self.is_way_outdated = self.is_on_an_errand();
        self.searched = self.searched.map(|(_, work)| (self.spot.at, work));
        self.repeat_search(mesh)
    }

    pub fn is_on_an_errand(&self) -> bool {
        matches!(self.state, WalkerState::Walking | WalkerState::Planning)
    }

    pub fn priority(&self) -> Priority {
        match self.errand.returns {
            _ if !self.is_on_an_errand() => Priority::Standing,
            0 => Priority::Sent,
            _ => Priority::Returning,
        }
    }

    /// Among walkers of one priority, the lower goes first.
    pub fn rank(&self) -> u64 {
        self.errand.rank
    }

    pub fn is_out_of_patience(&self) -> bool {
        self.is_on_an_errand() && self.walked_in_vain > PATIENCE
    }

    /// Waiting for those of higher rank tries nobody's patience.
    pub fn has_given_way(&mut self) {
        (self.least_left, self.walked_in_vain) = (FOREVER, 0.0);
    }

    pub fn returns(&self) -> u32 {
        self.errand.returns
    }

    /// `returns` are those of the walker whom the push comes from.
    pub fn note_a_push(&mut self, returns: u32) {
        self.errand.returns =
            if self.is_on_an_errand() { self.errand.returns.min(returns.saturating_add(1)) } else { returns };
    }

    /// Whether he may not push `other`. `returns` are his own, or those of the walker who is pushing him.
    pub fn is_held_off_by(&self, other: &Self, returns: u32) -> bool {
        returns > MAX_PUSHING_RETURNS && self.is_on_an_errand() && !other.is_on_an_errand()
    }

    /// Whether `other` stands where this walker is about to stop, and has the better right to. An idle walker has none
    /// against one who was sent there.
    pub fn finds_his_place_taken_by(&self, other: &Self, radius: f64) -> bool {
        let has_the_right = !other.errand.is_idle || self.priority() == Priority::Returning;
        let is_rival = other.end().is_some_and(|it| self.is_bound_for(it, radius)) && has_the_right;
        let is_in_the_way =
            self.is_held_off_by(other, self.errand.returns) && self.is_bound_for(other.spot.at, radius);
        let is_on_the_last_leg = self.state == WalkerState::Walking && self.way.len() == 1;
        is_on_the_last_leg && !other.is_on_an_errand() && (is_rival || is_in_the_way)
    }

    /// Whether his way ends too near to `place` for someone else to stand there.
    pub fn is_bound_for(&self, place: Vec2, radius: f64) -> bool {
        self.end().is_some_and(|it| it.distance(place) < 2.0 * radius)
    }

    /// Where his last way ends.
    pub fn end(&self) -> Option<Vec2> {
        self.way.first().map(|it| it.0)
    }

    pub fn stop_if_in_vain(&mut self) {
        if self.walked_in_vain > PATIENCE / 4.0 {
            self.stop();
        }
    }

    /// At the end of an outdated way he waits for the new one.
    fn stop(&mut self) {
        self.stopped_at = self.spot.at;
        self.state = match (self.is_way_outdated, self.reaches_target) {
            (true, _) => WalkerState::Planning,
            (false, true) => WalkerState::Standing,
            (false, false) => WalkerState::Barred,
        };
    }

    fn has_stopped_short(&self, radius: f64) -> bool {
        self.end().is_some_and(|it| it.distance(self.stopped_at) > PLAY_ON_TARGET * radius)
    }

    /// Sets off again if he has been pushed off his place. `count` is the last rank that was given out.
    pub fn go_back(&mut self, mesh: &Mesh, radius: f64, count: &mut u64) {
        if self.is_on_an_errand() || self.spot.at == self.stopped_at {
            return;
        }
        let play = if self.has_stopped_short(radius) { PLAY_BESIDE_OTHERS } else { PLAY_ON_TARGET };
        if self.spot.at.distance(self.stopped_at) <= play * radius {
            return;
        } else if self.errand.returns >= MAX_RETURNS {
            return self.state = WalkerState::Barred;
        }
        *count += 1;
        let end = self.end().filter(|&it| mesh.walk(self.spot, it).is_ok());
        self.set_off(Errand { rank: *count, returns: self.errand.returns + 1, ..self.errand });
        // A place that is in view takes no search.
        if let Some(end) = end {
            self.way.push((end, 0.0));
            (self.state, self.came_from) = (WalkerState::Walking, self.spot.at);
        }
    }

    /// Tries again for his target if he stopped short of it, and someone has left `place` beside it.
    pub fn move_up(&mut self, place: Vec2, radius: f64) {
        if !self.is_on_an_errand() && self.is_bound_for(place, radius) && self.has_stopped_short(radius) {
            self.set_off(Errand { returns: 1, ..self.errand });
        }
    }
}
