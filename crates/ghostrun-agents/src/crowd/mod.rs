//! Walkers who follow their shortest ways and make room for each other.

mod jostle;
mod walker;

use ghostrun_world::Point;
use ghostrun_world::geometry::Vec2;
use serde::{Deserialize, Serialize};

use crate::error::{AgentError, amount, place, within};
use crate::navigation::mesh::Spot;
use crate::{NavMesh, save};
use jostle::Jostle;
use walker::Priority;
pub(crate) use walker::Walker;

/// A longer step of time is cut down to this many moves of half a radius, so that no call takes long.
const MOST_MOVES: u32 = 256;

/// A walker in a [`Crowd`]. It is never used again once he is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WalkerId(#[doc(hidden)] pub u64);

/// What a walker is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WalkerState {
    /// He is waiting for his way to be found.
    Planning,
    /// He is on his way, or is going back to the place that he was pushed off.
    Walking,
    /// He has nowhere to go, or is there, or is next to those who got there first.
    Standing,
    /// There is no way to his target, and he is as near as he can get. He sets off again if one opens.
    Barred,
}

/// Walkers of one radius on one mesh. The same calls always give the same movement.
pub struct Crowd {
    mesh: NavMesh,
    /// The state of the mesh that the walkers' places and ways are for.
    state: u64,
    /// In the order of their ids.
    walkers: Vec<Walker>,
    /// Counts walkers and errands, and so gives both their order.
    count: u64,
    /// The id of the walker whose turn it is to search, or of one before him who has been removed.
    planner: u64,
    /// Where each walker was when the last step began, and how long that step was.
    last_step: (Vec<Spot>, f64),
    jostle: Jostle,
}

impl Crowd {
    /// Its walkers have the mesh's radius, which must be above 0.
    pub fn new(mut mesh: NavMesh) -> Result<Self, AgentError> {
        within("the radius", mesh.radius(), ghostrun_world::limits::SMALLEST, f64::MAX)?;
        let (walkers, last_step, jostle) = Default::default();
        Ok(Self { state: mesh.state(), mesh, walkers, count: 0, planner: 0, last_step, jostle })
    }

    /// For changing doors and obstacles. The walkers find new ways at the next step.
    pub fn mesh(&mut self) -> &mut NavMesh {
        &mut self.mesh
    }

    /// He stands at the nearest place to `at` that has room.
    pub fn add(&mut self, at: Point, speed: f64) -> Result<WalkerId, AgentError> {
        let (speed, spot) = (amount("the speed", speed)?, self.mesh.spot(at)?);
        self.count += 1;
        self.walkers.push(Walker::new(self.count, spot, speed));
        Ok(WalkerId(self.count))
    }

    /// Takes him out of the crowd.
    pub fn remove(&mut self, id: WalkerId) -> Result<(), AgentError> {
        let index = self.index(id)?;
        let place = self.place_held_by(index);
        self.walkers.remove(index);
        self.vacate(place);
        Ok(())
    }

    /// Gives him a target. Where two meet, the one who was sent first goes first.
    ///
    /// It may be called in every frame. The same target changes nothing, and if the target has moved he walks on while his new
    /// way is found.
    pub fn send(&mut self, id: WalkerId, to: Point) -> Result<(), AgentError> {
        let (index, to) = (self.index(id)?, place("the target", to)?);
        self.count += 1;
        let place = self.place_held_by(index);
        self.walkers[index].send(to, self.count);
        self.vacate(place.filter(|_| self.place_held_by(index).is_none()));
        Ok(())
    }

    /// He gives up his target, and stands. If he is pushed off that place, he goes back to it.
    pub fn halt(&mut self, id: WalkerId) -> Result<(), AgentError> {
        self.index(id).map(|it| self.walkers[it].halt())
    }

    /// From now on.
    pub fn set_speed(&mut self, id: WalkerId, speed: f64) -> Result<(), AgentError> {
        let index = self.index(id)?;
        amount("the speed", speed).map(|it| self.walkers[index].speed = it)
    }

    /// Where he is.
    pub fn position(&self, id: WalkerId) -> Result<Point, AgentError> {
        Ok(self.walkers[self.index(id)?].spot.at.into())
    }

    /// What he is doing.
    pub fn state(&self, id: WalkerId) -> Result<WalkerState, AgentError> {
        Ok(self.walkers[self.index(id)?].state)
    }

    /// Lets `time` pass, and spends about `work` at most on finding ways, as [`NavMesh::advance`] counts it.
    pub fn step(&mut self, time: f64, mut work: u64) -> Result<(), AgentError> {
        amount("the time", time)?;
        self.plan(&mut work).map(|()| self.walk(time))
    }

    /// Its walkers, as JSON text. The mesh is the game's to make again.
    pub fn save(&mut self) -> Result<String, AgentError> {
        self.settle().map(|()| save::write("crowd", &self.members()))
    }

    /// On a mesh with the same doors and obstacles, it goes on exactly as the saved one would have, with the same ids.
    pub fn restore(mesh: NavMesh, saved: impl AsRef<[u8]>) -> Result<Self, AgentError> {
        let mut crowd = Self::new(mesh)?;
        crowd.load(saved.as_ref()).map(|()| crowd)
    }

    /// Puts the saved walkers in place of its own.
    #[doc(hidden)]
    pub fn load(&mut self, saved: &[u8]) -> Result<(), AgentError> {
        self.take_back(save::read("crowd", saved)?)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.walkers.is_empty()
    }

    pub(crate) fn members(&self) -> Members<&[Walker]> {
        Members { walkers: &self.walkers, count: self.count, planner: self.planner }
    }

    pub(crate) fn take_back(&mut self, mut members: Members) -> Result<(), AgentError> {
        members.walkers.iter_mut().try_for_each(|it| it.restore(&mut self.mesh))?;
        (self.state, self.walkers, self.count) = (self.mesh.state(), members.walkers, members.count);
        self.planner = members.planner;
        Ok(())
    }

    /// Has the walkers take in any change to the mesh.
    pub(crate) fn settle(&mut self) -> Result<(), AgentError> {
        if self.state != self.mesh.state() {
            self.walkers.iter_mut().try_for_each(|it| it.find_his_feet(&mut self.mesh))?;
            self.state = self.mesh.state();
        }
        Ok(())
    }

    /// The walkers search in turn, so that one who always wants a new way cannot keep the others waiting.
    pub(crate) fn plan(&mut self, work: &mut u64) -> Result<(), AgentError> {
        self.settle()?;
        let first = self.walkers.partition_point(|it| it.id < self.planner);
        for index in (first..self.walkers.len()).chain(0..first) {
            if !self.walkers[index].plan(&mut self.mesh, work)? {
                self.planner = self.walkers[index].id;
                return Ok(());
            }
        }
        Ok(())
    }

    pub(crate) fn walk(&mut self, time: f64) {
        self.last_step.0.clear();
        self.last_step.0.extend(self.walkers.iter().map(|it| it.spot));
        self.last_step.1 = time;
        let radius = self.mesh.radius();
        let (mesh, mut left) = (self.mesh.mesh(), time);
        for _ in 0..MOST_MOVES {
            // A push may set off a walker who is faster than all those who were walking.
            let walking = self.walkers.iter().filter(|it| it.state == WalkerState::Walking);
            let moves =
                (2.0 * left * walking.map(|it| it.speed).fold(0.0, f64::max) / radius).ceil().max(1.0);
            let strides = self.walkers.iter_mut().map(|it| it.walk(mesh, radius, left / moves));
            let longest_stride = strides.fold(0.0, f64::max);
            self.jostle.part(&mut self.walkers, mesh, radius, longest_stride);
            self.walkers.iter_mut().for_each(|it| it.go_back(mesh, radius, &mut self.count));
            if moves == 1.0 {
                break;
            }
            left -= left / moves;
        }
    }

    /// Has a walker step round someone at `other` who gives no way. It is part of the step that has just been walked.
    pub(crate) fn dodge(&mut self, id: WalkerId, other: Vec2) {
        let (Ok(index), radius) = (self.index(id), self.mesh.radius()) else { return };
        let ((origins, time), walker) = (&self.last_step, &mut self.walkers[index]);
        if let Some((by, &origin)) = jostle::dodge(walker, other, radius).zip(origins.get(index)) {
            walker.shift_within(self.mesh.mesh(), by, origin, walker.speed * time);
        }
    }

    /// The end of his way, if he has got there, even if he has since been pushed off it.
    fn place_held_by(&self, index: usize) -> Option<Vec2> {
        Some(&self.walkers[index]).filter(|it| it.priority() != Priority::Sent)?.end()
    }

    /// Lets those move up who had to stop beside a `place` that has been given up.
    fn vacate(&mut self, place: Option<Vec2>) {
        if let Some(place) = place {
            self.walkers.iter_mut().for_each(|it| it.move_up(place, self.mesh.radius()));
        }
    }

    pub(crate) fn walker(&self, id: WalkerId) -> Option<&Walker> {
        self.index(id).ok().map(|it| &self.walkers[it])
    }

    fn index(&self, id: WalkerId) -> Result<usize, AgentError> {
        self.walkers.binary_search_by_key(&id.0, |it| it.id).map_err(|_| AgentError::StaleId)
    }
}

/// What a save holds of a crowd.
#[derive(Serialize, Deserialize)]
pub(crate) struct Members<Walkers = Vec<Walker>> {
    walkers: Walkers,
    count: u64,
    #[serde(default)]
    planner: u64,
}
