//! A crowd: walkers who follow their shortest paths on one navigation mesh and make room for each other.
//!
//! A step of time is cut into *moves* of at most half a radius. In each move every walker follows his path as if he
//! were alone (`walker`), and then those who overlap are pushed apart (`separation`).

mod separation;
#[cfg(test)]
mod tests;
mod walker;

use ghostrun_world::Point;
use ghostrun_world::geometry::Vec2;
use serde::{Deserialize, Serialize};

use crate::error::{AgentError, amount, place, within};
use crate::navigation::NavMesh;
use crate::navigation::mesh::Spot;
use crate::save;
use separation::Separation;
use walker::Priority;
pub(crate) use walker::Walker;
pub use walker::WalkerState;

/// A step makes at most this many moves, so that no call takes long. The rest of a longer step is dropped.
const MAX_MOVES: u32 = 256;

/// A walker in a [`Crowd`]. The id of a walker who has been removed is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WalkerId(u64);

impl WalkerId {
    /// The id as a number, for passing it to another language.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) turned into `bits`. A crowd refuses an id that it did not give out.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Walkers of one radius on one mesh. The same calls always give the same movement.
pub struct Crowd {
    mesh: NavMesh,
    /// The version of the mesh that the walkers' positions and paths are valid for.
    mesh_version: u64,
    /// Sorted by id.
    walkers: Vec<Walker>,
    /// The last number that was given out. Walkers' ids and their orders' ranks both come from this counter.
    count: u64,
    /// The id of the walker whose turn it is to search. If he has been removed, the turn passes to the next id.
    planner: u64,
    /// Where each walker was when the last step began.
    step_origins: Vec<Spot>,
    /// The duration of the last step, in seconds.
    step_time: f64,
    separation: Separation,
}

impl Crowd {
    /// Makes an empty crowd whose walkers have the mesh's radius.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if the mesh's radius is 0.
    pub fn new(mut mesh: NavMesh) -> Result<Self, AgentError> {
        within("the radius", mesh.radius(), ghostrun_world::limits::SMALLEST, f64::MAX)?;

        Ok(Self {
            mesh_version: mesh.version(),
            mesh,
            walkers: Vec::new(),
            count: 0,
            planner: 0,
            step_origins: Vec::new(),
            step_time: 0.0,
            separation: Separation::default(),
        })
    }

    /// The mesh, for changing doors and obstacles. The walkers find new paths at the next step.
    pub fn mesh(&mut self) -> &mut NavMesh {
        &mut self.mesh
    }

    /// Adds a walker at the nearest point to `at` that has room. `speed` is in the level's units a second.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] for a bad coordinate or speed, and [`AgentError::NoRoom`] if the mesh has no walkable
    /// area.
    pub fn add(&mut self, at: Point, speed: f64) -> Result<WalkerId, AgentError> {
        let speed = amount("the speed", speed)?;
        let spot = self.mesh.spot(at)?;
        self.count += 1;
        self.walkers.push(Walker::new(self.count, spot, speed));
        Ok(WalkerId(self.count))
    }

    /// Removes a walker.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the crowd has no such walker.
    pub fn remove(&mut self, id: WalkerId) -> Result<(), AgentError> {
        let index = self.index(id)?;
        let place = self.place_held_by(index);
        self.walkers.remove(index);
        self.vacate(place);
        Ok(())
    }

    /// Gives a walker a target. Where two walkers meet, the one who was sent first has the right of way.
    ///
    /// It may be called in every frame. The same target changes nothing. If the target has moved, the walker keeps
    /// walking while his new path is found.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the crowd has no such walker, and [`AgentError::OutOfRange`] for a bad coordinate.
    pub fn send(&mut self, id: WalkerId, to: Point) -> Result<(), AgentError> {
        let index = self.index(id)?;
        let to = place("the target", to)?;
        self.count += 1;
        let place = self.place_held_by(index);
        self.walkers[index].send(to, self.count);
        self.vacate(place.filter(|_| self.place_held_by(index).is_none()));
        Ok(())
    }

    /// Makes a walker give up his target and stand. If he is pushed off that place, he goes back to it.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the crowd has no such walker.
    pub fn halt(&mut self, id: WalkerId) -> Result<(), AgentError> {
        self.index(id).map(|index| self.walkers[index].halt())
    }

    /// Changes a walker's speed.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the crowd has no such walker, and [`AgentError::OutOfRange`] for a bad speed.
    pub fn set_speed(&mut self, id: WalkerId, speed: f64) -> Result<(), AgentError> {
        let index = self.index(id)?;
        amount("the speed", speed).map(|valid| self.walkers[index].speed = valid)
    }

    /// Where a walker is.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the crowd has no such walker.
    pub fn position(&self, id: WalkerId) -> Result<Point, AgentError> {
        Ok(self.walkers[self.index(id)?].spot.at.into())
    }

    /// What a walker is doing.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the crowd has no such walker.
    pub fn state(&self, id: WalkerId) -> Result<WalkerState, AgentError> {
        Ok(self.walkers[self.index(id)?].state)
    }

    /// Lets `time` seconds pass. It spends at most about `work` on finding paths, in the units of [`NavMesh::advance`].
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if `time` is negative or not a number, and [`AgentError::NoRoom`] if obstacles have
    /// left the walkers no area to stand on.
    pub fn step(&mut self, time: f64, mut work: u64) -> Result<(), AgentError> {
        amount("the time", time)?;
        self.plan(&mut work).map(|()| self.walk(time))
    }

    /// The walkers as JSON text. The mesh is not saved, so the game must make it again.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoRoom`] if obstacles have left the walkers no area to stand on.
    pub fn save(&mut self) -> Result<String, AgentError> {
        self.sync_with_mesh().map(|()| save::write("crowd", &self.members()))
    }

    /// Makes a crowd from a [`save`](Self::save). On a mesh with the same doors and obstacles, it continues exactly as
    /// the saved crowd would have, with the same ids.
    ///
    /// # Errors
    ///
    /// The errors of [`new`](Self::new) and of [`load`](Self::load).
    pub fn restore(mesh: NavMesh, saved: impl AsRef<[u8]>) -> Result<Self, AgentError> {
        let mut crowd = Self::new(mesh)?;
        crowd.load(saved).map(|()| crowd)
    }

    /// Replaces the walkers with those of a [`save`](Self::save), and keeps the mesh.
    ///
    /// # Errors
    ///
    /// [`AgentError::BadSave`] if the text is not a crowd's save, [`AgentError::OutOfRange`] if it holds a bad
    /// coordinate, and [`AgentError::NoRoom`] if the mesh has no walkable area.
    pub fn load(&mut self, saved: impl AsRef<[u8]>) -> Result<(), AgentError> {
        self.restore_members(save::read("crowd", saved.as_ref())?)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.walkers.is_empty()
    }

    pub(crate) fn members(&self) -> Members<&[Walker]> {
        Members { walkers: &self.walkers, count: self.count, planner: self.planner }
    }

    pub(crate) fn restore_members(&mut self, mut members: Members) -> Result<(), AgentError> {
        members.walkers.iter_mut().try_for_each(|walker| walker.restore(&mut self.mesh))?;
        self.mesh_version = self.mesh.version();
        self.walkers = members.walkers;
        self.count = members.count;
        self.planner = members.planner;
        Ok(())
    }

    /// If the mesh has changed, puts the walkers back on it and marks their paths as outdated.
    pub(crate) fn sync_with_mesh(&mut self) -> Result<(), AgentError> {
        if self.mesh_version != self.mesh.version() {
            self.walkers.iter_mut().try_for_each(|walker| walker.sync_with_mesh(&mut self.mesh))?;
            self.mesh_version = self.mesh.version();
        }
        Ok(())
    }

    /// Spends `work` on the walkers' searches. They take turns, so that one who always wants a new path cannot keep the
    /// others waiting.
    pub(crate) fn plan(&mut self, work: &mut u64) -> Result<(), AgentError> {
        self.sync_with_mesh()?;
        let first = self.walkers.partition_point(|walker| walker.id < self.planner);
        for index in (first..self.walkers.len()).chain(0..first) {
            if !self.walkers[index].plan(&mut self.mesh, work)? {
                self.planner = self.walkers[index].id;
                return Ok(());
            }
        }
        Ok(())
    }

    /// Moves the walkers for `time` seconds.
    pub(crate) fn walk(&mut self, time: f64) {
        self.step_origins.clear();
        self.step_origins.extend(self.walkers.iter().map(|walker| walker.spot));
        self.step_time = time;
        let radius = self.mesh.radius();
        let mesh = self.mesh.mesh();
        let mut time_left = time;
        for _ in 0..MAX_MOVES {
            // Count the moves afresh each time, since a push may set off a walker who is faster than all the others.
            let walking = self.walkers.iter().filter(|walker| walker.state == WalkerState::Walking);
            let moves = (2.0 * time_left * walking.map(|walker| walker.speed).fold(0.0, f64::max) / radius)
                .ceil()
                .max(1.0);
            let strides = self.walkers.iter_mut().map(|walker| walker.walk(mesh, radius, time_left / moves));
            let longest_stride = strides.fold(0.0, f64::max);
            self.separation.separate(&mut self.walkers, mesh, radius, longest_stride);
            self.walkers.iter_mut().for_each(|walker| walker.go_back(mesh, radius, &mut self.count));
            if moves == 1.0 {
                break;
            }
            time_left -= time_left / moves;
        }
    }

    /// Makes a walker step around someone at `other` who is not in the crowd and never gives way. The sidestep counts
    /// as part of the step that has just been walked.
    pub(crate) fn dodge(&mut self, id: WalkerId, other: Vec2) {
        let (Ok(index), radius) = (self.index(id), self.mesh.radius()) else { return };
        let walker = &mut self.walkers[index];
        if let Some((by, &origin)) =
            separation::dodge(walker, other, radius).zip(self.step_origins.get(index))
        {
            walker.shift_within(self.mesh.mesh(), by, origin, walker.speed * self.step_time);
        }
    }

    /// The end of a walker's path if he has arrived there, even if he has since been pushed off it.
    fn place_held_by(&self, index: usize) -> Option<Vec2> {
        Some(&self.walkers[index]).filter(|walker| walker.priority() != Priority::Sent)?.end()
    }

    /// Lets the walkers who had to stop beside `place` try again, as it has become free.
    fn vacate(&mut self, place: Option<Vec2>) {
        if let Some(place) = place {
            self.walkers.iter_mut().for_each(|walker| walker.move_up(place, self.mesh.radius()));
        }
    }

    pub(crate) fn walker(&self, id: WalkerId) -> Option<&Walker> {
        self.index(id).ok().map(|index| &self.walkers[index])
    }

    fn index(&self, id: WalkerId) -> Result<usize, AgentError> {
        self.walkers.binary_search_by_key(&id.0, |walker| walker.id).map_err(|_| AgentError::StaleId)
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
