//! The people in a scenario whom the guards ignore: walkers in a crowd, and a passer-by on a socially aware path.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use ghostrun_world::{Level, Point};

use super::recorder::Recorder;
use super::{Role, Scenario};
use crate::simulation::WORK_PER_FRAME;
use crate::wording::label;
use crate::{AgentError, Character, Crowd, NavMesh, SocialGrid, SocialRequest, WalkerId, WalkerState};

/// A crowd that walks at the player's speed, with every door open.
pub struct Walkers {
    crowd: Crowd,
    ids: Vec<WalkerId>,
}

impl Walkers {
    /// Sends a walker on each of `trips`. With no trips it returns `None`, and builds no navigation mesh.
    pub fn new(level: &Level, trips: &[[Point; 2]]) -> Result<Option<Self>, AgentError> {
        if trips.is_empty() {
            return Ok(None);
        }
        let world = World::of(level);
        let player = world.player();
        let mut mesh =
            NavMesh::new(level, if player.radius > 0.0 { player.radius } else { cell_size(level) })?;
        world.devices().doors().try_for_each(|door| mesh.set_door(&door.name, true))?;
        let mut walkers = Self { crowd: Crowd::new(mesh)?, ids: Vec::new() };
        for &[from, to] in trips {
            let id = walkers.crowd.add(from, player.speed)?;
            walkers.crowd.send(id, to)?;
            walkers.ids.push(id);
        }
        Ok(Some(walkers))
    }

    /// Plays and records a frame of `duration` seconds that ends at `time`. Returns whether any walker is still going.
    pub fn step(&mut self, time: f64, duration: f64, recorder: &mut Recorder) -> Result<bool, AgentError> {
        self.crowd.step(duration.max(0.0), WORK_PER_FRAME)?;
        let mut is_anyone_walking = false;
        for (index, &id) in self.ids.iter().enumerate() {
            let state = self.crowd.state(id)?;
            let track = recorder.track(Role::Walker, index);
            track.add_pose(time, self.crowd.position(id)?, 0.0);
            track.set_state(time, label(&state));
            is_anyone_walking |= matches!(state, WalkerState::Planning | WalkerState::Walking);
        }
        Ok(is_anyone_walking)
    }
}

/// Records `characters` and the whole walk of the passer-by. Returns the time at which he arrives, or 0 if he does not.
pub fn record_passer_by(
    level: &Level,
    characters: &[Character],
    recorder: &mut Recorder,
) -> Result<f64, AgentError> {
    if characters.is_empty() {
        return Ok(0.0);
    }
    let world = World::of(level);
    let start = world.start().to_array();
    let grid = SocialGrid::new(level, cell_size(level))?;
    for (index, character) in characters.iter().enumerate() {
        recorder.track(Role::Character, index).add_pose(0.0, character.at, character.facing);
    }
    let path = grid.path(&SocialRequest::new(start, world.goal().at.to_array(), characters.to_vec()))?;
    let track = recorder.track(Role::PasserBy, 0);
    let (mut time, mut previous) = (0.0, start);
    track.add_pose(time, previous, 0.0);
    track.set_state(time, if path.is_some() { String::new() } else { label(&WalkerState::Barred) });
    for at in path.into_iter().flat_map(|path| path.points) {
        time += Vec2::from(at).distance(previous.into()) / world.player().speed;
        previous = at;
        track.add_pose(time, at, 0.0);
    }
    Ok(time)
}

fn cell_size(level: &Level) -> f64 {
    Scenario::RESOLUTION * World::of(level).bounds().size().length()
}
