//! A walker's movement: following his path as if he were alone, and being pushed.

use ghostrun_world::geometry::{Segment, Vec2};

use super::{Walker, WalkerState};
use crate::navigation::mesh::{Mesh, Spot, split};

impl Walker {
    /// The waypoints that the walker is heading along, from the next one to the end. There are none unless he is
    /// walking.
    pub fn ahead(&self) -> impl Iterator<Item = Vec2> {
        self.path.iter().rev().map(|&(waypoint, _)| waypoint).filter(|_| self.state == WalkerState::Walking)
    }

    /// The length of the rest of the path.
    pub(super) fn remaining(&self) -> f64 {
        self.path.last().map_or(0.0, |&(waypoint, remaining)| self.spot.at.distance(waypoint) + remaining)
    }

    /// Whether the walker can go straight to the end of `segment`. Rounding can block a ray that grazes the outline, so
    /// it is also enough that he is on the segment.
    pub(super) fn can_follow(&self, segment: Segment, mesh: &Mesh, radius: f64) -> bool {
        mesh.raycast(self.spot, segment.to).is_ok() || segment.gap_from(self.spot.at).length() < 1e-4 * radius
    }

    /// Makes one move of `time` seconds. Returns how far the walker may go in it, which is at most half a radius.
    pub fn walk(&mut self, mesh: &Mesh, radius: f64, time: f64) -> f64 {
        self.previous = self.spot;
        self.stride = (self.speed * time).min(radius / 2.0);
        let is_squeezing = std::mem::take(&mut self.is_squeezing);
        let mut stride = self.stride;
        self.was_walking = self.state == WalkerState::Walking;
        if self.was_walking {
            self.stalled_distance += stride / radius;
        }
        while self.state == WalkerState::Walking && stride > 0.0 {
            // Skip a waypoint if the one after it is in view.
            while let [.., (after, _), _] = self.path[..]
                && mesh.raycast(self.spot, after).is_ok()
            {
                self.path.pop();
                self.came_from = self.spot.at;
            }
            let waypoint = self.path[self.path.len() - 1].0;
            // A walker who has been pushed around a corner needs a new path.
            if !self.can_follow(Segment::new(self.came_from, waypoint), mesh, radius) {
                self.state = WalkerState::Planning;
                break;
            }
            if self.remaining() < self.min_remaining - radius / 4.0 && !is_squeezing {
                self.min_remaining = self.remaining();
                self.stalled_distance = 0.0;
            }
            let segment = Segment::new(self.spot.at, waypoint);
            self.heading = segment.delta().try_normalize().unwrap_or(self.heading);
            if stride < segment.length() {
                self.step_to(segment.along(stride), mesh, radius);
                break;
            }
            stride -= segment.length();
            self.pass_waypoint(waypoint, mesh, radius);
        }
        self.stride
    }

    /// Steps to the waypoint `bend`, and stops there if it is the last.
    fn pass_waypoint(&mut self, waypoint: Vec2, mesh: &Mesh, radius: f64) {
        // Step slightly past the waypoint, so that the next one is in view.
        let next = self
            .path
            .iter()
            .rev()
            .nth(1)
            .map(|&(after, _)| Segment::new(waypoint, after).along(1e-6 * radius));
        if self.step_to(next.unwrap_or(waypoint), mesh, radius) {
            self.came_from = waypoint;
            match next {
                Some(_) => drop(self.path.pop()),
                None => self.stop(),
            }
        }
    }

    /// Moves the walker to `to`, and returns whether he got there. If a new obstacle is on his path, he waits for a new
    /// path.
    fn step_to(&mut self, to: Vec2, mesh: &Mesh, radius: f64) -> bool {
        let in_view = mesh.raycast(self.spot, to).ok().map(|triangle| mesh.inside(triangle, to));
        let spot = in_view.or_else(|| mesh.nearest(to, Some(mesh.island(self.spot)))).unwrap_or(self.spot);
        let is_blocked = self.is_path_outdated && spot.at.distance(to) > 1e-3 * radius;
        match is_blocked {
            true => self.state = WalkerState::Planning,
            false => self.spot = spot,
        }
        !is_blocked
    }

    /// Puts the walker back where he was before this move. If he arrived in this move, he is walking again.
    pub fn undo_move(&mut self) {
        self.spot = self.previous;
        if self.was_walking && !self.is_travelling() {
            self.state = WalkerState::Walking;
        }
    }

    /// Pushes the walker, but no further than he could have walked in this move.
    pub fn shift(&mut self, mesh: &Mesh, by: Vec2) {
        self.shift_within(mesh, by, self.previous, self.stride);
    }

    /// Pushes the walker, but to no more than `reach` from `origin`.
    pub fn shift_within(&mut self, mesh: &Mesh, by: Vec2, origin: Spot, reach: f64) {
        self.spot = slide(mesh, self.spot, by);
        let offset = self.spot.at - origin.at;
        if offset.length() > reach {
            self.spot = slide(mesh, origin, offset.clamp_length_max(reach));
        }
    }
}

/// Where a push `by` ends, if it slides along any outline that it hits.
fn slide(mesh: &Mesh, mut spot: Spot, mut by: Vec2) -> Spot {
    for _ in 0..4 {
        let path = Segment::new(spot.at, spot.at + by);
        let (triangle, side) = match mesh.raycast(spot, path.to) {
            Ok(triangle) => return mesh.inside(triangle, path.to),
            Err(side) => split(side),
        };
        let wall = mesh.triangles[triangle].edge(side);
        let before = wall.side(path.from);
        let after = wall.side(path.to);
        let hit = path.at(if before > after { (before / (before - after)).clamp(0.0, 1.0) } else { 0.0 });
        let along = wall.delta().normalize_or_zero();
        spot = mesh.inside(triangle as u32, hit);
        by = along * along.dot(path.to - hit);
    }
    spot
}
