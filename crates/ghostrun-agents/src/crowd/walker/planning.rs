//! A walker's search for his path. It may take many frames, during which both he and his target may move.

use ghostrun_world::geometry::{Segment, Vec2};

use super::{Walker, WalkerState};
use crate::error::AgentError;
use crate::navigation::{NavMesh, Way};

impl Walker {
    /// Spends `work` on the walker's search, if he needs a path. Returns false if he still needs more work.
    pub fn plan(&mut self, mesh: &mut NavMesh, work: &mut u64) -> Result<bool, AgentError> {
        let needs_path = self.state == WalkerState::Planning || self.is_path_outdated;
        if !needs_path || *work == 0 {
            return Ok(!needs_path);
        }
        let from = self.searched.take().map_or(self.spot.at, |(from, _)| from);
        let mut search =
            self.search.take().map_or_else(|| mesh.begin(from.into(), self.order.to.into()), Ok)?;
        match mesh.advance(&mut search, work)? {
            Some(path) => self.follow(&path, mesh).map(|()| true),
            None => {
                self.searched = Some((from, search.spent));
                self.search = Some(search);
                Ok(false)
            }
        }
    }

    /// Runs the unfinished search again as far as it had come, outside any budget of work.
    pub(super) fn repeat_search(&mut self, mesh: &mut NavMesh) -> Result<(), AgentError> {
        if let Some((from, mut work)) = self.searched {
            let to = self.searched_for.unwrap_or(self.order.to);
            mesh.advance(self.search.insert(mesh.begin(from.into(), to.into())?), &mut work)?;
        }
        Ok(())
    }

    /// Starts following a path that has been found, or asks for another if the walker can no longer join it.
    fn follow(&mut self, path: &Way, mesh: &mut NavMesh) -> Result<(), AgentError> {
        let old_remaining = (self.is_path_outdated && !self.path.is_empty()).then(|| self.remaining());
        self.is_path_outdated = self.searched_for.take().is_some();
        let points = &path.points;
        let radius = mesh.radius();
        // The path may end slightly off the mesh, where a ray cast would never reach it.
        let end = mesh.spot(points[points.len() - 1])?.at;
        let point = |index: usize| if index + 1 < points.len() { points[index].into() } else { end };
        let segment_to = |index: usize| Segment::new(points[index.saturating_sub(1)].into(), point(index));
        // If the walker has moved since the search began, he joins the path as far along it as he can.
        let next = match self.spot.at == Vec2::from(points[0]) {
            true => Some(1.min(points.len() - 1)),
            false => {
                (0..points.len()).rfind(|&index| self.can_follow(segment_to(index), mesh.mesh(), radius))
            }
        };
        let Some(next) = next else {
            self.state = WalkerState::Planning;
            self.is_path_outdated = true;
            return Ok(());
        };
        self.path.clear();
        self.path.push((end, 0.0));
        for waypoint in (next..points.len() - 1).rev().map(point) {
            let (after, remaining) = self.path[self.path.len() - 1];
            self.path.push((waypoint, remaining + after.distance(waypoint)));
        }
        self.state = WalkerState::Walking;
        self.reaches_target = path.reaches_target;
        self.came_from = segment_to(next).from;
        // A target that comes nearer or moves away does not count for or against the walker's progress.
        self.min_remaining += old_remaining.map_or(0.0, |old| self.remaining() - old);
        Ok(())
    }
}
