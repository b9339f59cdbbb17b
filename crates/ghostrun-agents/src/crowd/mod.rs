//! Walkers who follow their shortest ways and make room for each other.

mod jostle;
mod walker;

use ghostrun_world::Point;
use ghostrun_world::geometry::Vec2;
use serde::{Deserialize, Serialize};

use crate::NavMesh;
use crate::error::{AgentError, amount, place, within};
use crate::save;
use jostle::Jostle;
use walker::Errand;
pub(crate) use walker::Walker;

/// A longer step of time is cut down to this many moves of half a radius, so that no call takes long.
const MOST_MOVES: f64 = 256.0;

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
    /// He is on his way.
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
    jostle: Jostle,
}

impl Crowd {
    /// Its walkers have the mesh's radius, which must be above 0.
    pub fn new(mut mesh: NavMesh) -> Result<Self, AgentError> {
        within("the radius", mesh.radius(), ghostrun_world::limits::SMALLEST, f64::MAX)?;
        Ok(Self { state: mesh.state(), mesh, walkers: Vec::new(), count: 0, jostle: Jostle::default() })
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
        self.index(id).map(|it| drop(self.walkers.remove(it)))
    }

    /// Gives him a target. Where two meet, the one who was sent first goes first.
    pub fn send(&mut self, id: WalkerId, to: Point) -> Result<(), AgentError> {
        let (index, to) = (self.index(id)?, place("the target", to)?);
        self.count += 1;
        self.walkers[index].set_off(Errand { to, rank: self.count, returns: 0 });
        Ok(())
    }

    /// He gives up his target, and stands.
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
        Members { walkers: &self.walkers, count: self.count }
    }

    pub(crate) fn take_back(&mut self, mut members: Members) -> Result<(), AgentError> {
        members.walkers.iter_mut().try_for_each(|it| it.restore(&mut self.mesh))?;
        (self.state, self.walkers, self.count) = (self.mesh.state(), members.walkers, members.count);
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

    pub(crate) fn plan(&mut self, work: &mut u64) -> Result<(), AgentError> {
        self.settle()?;
        self.walkers.iter_mut().try_for_each(|it| it.plan(&mut self.mesh, work))
    }

    pub(crate) fn walk(&mut self, time: f64) {
        let walking = self.walkers.iter().filter(|it| it.state == WalkerState::Walking);
        let (radius, fastest) = (self.mesh.radius(), walking.map(|it| it.speed).fold(0.0, f64::max));
        let moves = (2.0 * time * fastest / radius).ceil().max(1.0);
        for _ in 0..moves.min(MOST_MOVES) as u32 {
            let mesh = self.mesh.mesh();
            self.walkers.iter_mut().for_each(|it| it.walk(mesh, radius, time / moves));
            self.jostle.part(&mut self.walkers, mesh, radius);
        }
        self.walkers.iter_mut().for_each(|it| it.go_back(radius, &mut self.count));
    }

    /// Has a walker step round someone at `other` who gives no way.
    pub(crate) fn dodge(&mut self, id: WalkerId, other: Vec2) {
        let (Ok(index), radius) = (self.index(id), self.mesh.radius()) else { return };
        jostle::dodge(&mut self.walkers[index], other, self.mesh.mesh(), radius);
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
}
