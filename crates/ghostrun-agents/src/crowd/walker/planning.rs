//! A walker's search for his way, which may take many frames, during which he and his target may move.

use ghostrun_world::geometry::{Segment, Vec2};

use super::Walker;
use crate::{AgentError, NavMesh, WalkerState, Way};

impl Walker {
    /// Goes on with his search if he needs one, and says whether he is done with it.
    pub fn plan(&mut self, mesh: &mut NavMesh, work: &mut u64) -> Result<bool, AgentError> {
        let needs_a_way = self.state == WalkerState::Planning || self.is_way_outdated;
        if !needs_a_way || *work == 0 {
            return Ok(!needs_a_way);
        }
        let from = self.searched.take().map_or(self.spot.at, |it| it.0);
        let mut search =
            self.search.take().map_or_else(|| mesh.begin(from.into(), self.errand.to.into()), Ok)?;
        match mesh.advance(&mut search, work)? {
            Some(way) => self.take_up(&way, mesh).map(|()| true),
            None => {
                (self.searched, self.search) = (Some((from, search.spent)), Some(search));
                Ok(false)
            }
        }
    }

    /// Runs the search that he had in hand as far as it had come, outside any budget of work.
    pub(super) fn repeat_search(&mut self, mesh: &mut NavMesh) -> Result<(), AgentError> {
        if let Some((from, mut work)) = self.searched {
            let to = self.searched_for.unwrap_or(self.errand.to);
            mesh.advance(self.search.insert(mesh.begin(from.into(), to.into())?), &mut work)?;
        }
        Ok(())
    }

    fn take_up(&mut self, way: &Way, mesh: &mut NavMesh) -> Result<(), AgentError> {
        let was_left = (self.is_way_outdated && !self.way.is_empty()).then(|| self.left());
        self.is_way_outdated = self.searched_for.take().is_some();
        let (points, radius) = (&way.points, mesh.radius());
        // The way may end a hair off the mesh, where he could never see it.
        let end = mesh.spot(points[points.len() - 1])?.at;
        let point = |index: usize| if index + 1 < points.len() { points[index].into() } else { end };
        let leg_to = |index: usize| Segment::new(points[index.saturating_sub(1)].into(), point(index));
        // If he has moved since the search began, he joins the way as far along it as he can.
        let next = match self.spot.at == Vec2::from(points[0]) {
            true => Some(1.min(points.len() - 1)),
            false => (0..points.len()).rfind(|&it| self.can_follow(leg_to(it), mesh.mesh(), radius)),
        };
        let Some(next) = next else {
            (self.state, self.is_way_outdated) = (WalkerState::Planning, true);
            return Ok(());
        };
        self.way.clear();
        self.way.push((end, 0.0));
        for bend in (next..points.len() - 1).rev().map(point) {
            let (after, left) = self.way[self.way.len() - 1];
            self.way.push((bend, left + after.distance(bend)));
        }
        (self.state, self.reaches_target) = (WalkerState::Walking, way.reaches_target);
        self.came_from = leg_to(next).from;
        // A target that comes or goes is neither progress nor the lack of it.
        self.least_left += was_left.map_or(0.0, |it| self.left() - it);
        Ok(())
    }
}
