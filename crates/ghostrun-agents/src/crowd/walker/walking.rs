//! A walker's feet: following his way as if he were alone, and being pushed.

use ghostrun_world::geometry::{Segment, Vec2};

use super::Walker;
use crate::WalkerState;
use crate::navigation::mesh::{Mesh, Spot, split};

impl Walker {
    /// The places where he will bend, and then the end.
    pub fn ahead(&self) -> impl Iterator<Item = Vec2> {
        self.way.iter().rev().map(|it| it.0).filter(|_| self.state == WalkerState::Walking)
    }

    /// The length of the rest of his way.
    pub(super) fn left(&self) -> f64 {
        self.way.last().map_or(0.0, |&(bend, left)| self.spot.at.distance(bend) + left)
    }

    /// Whether he can go straight to the end of `leg`. Rounding can hide that from a line that grazes the outline, so it is
    /// enough that he is on the leg.
    pub(super) fn can_follow(&self, leg: Segment, mesh: &Mesh, radius: f64) -> bool {
        mesh.walk(self.spot, leg.to).is_ok() || leg.gap_from(self.spot.at).length() < 1e-4 * radius
    }

    /// Makes one move, and gives how far he may go in it, which is half a radius at most.
    pub fn walk(&mut self, mesh: &Mesh, radius: f64, time: f64) -> f64 {
        (self.was, self.stride) = (self.spot, (self.speed * time).min(radius / 2.0));
        let is_squeezing = std::mem::take(&mut self.is_squeezing);
        let mut stride = self.stride;
        self.was_walking = self.state == WalkerState::Walking;
        if self.was_walking {
            self.walked_in_vain += stride / radius;
        }
        while self.state == WalkerState::Walking && stride > 0.0 {
            while let [.., (after, _), _] = self.way[..]
                && mesh.walk(self.spot, after).is_ok()
            {
                self.way.pop();
                self.came_from = self.spot.at;
            }
            let bend = self.way[self.way.len() - 1].0;
            // Pushed round a corner, he needs a new way.
            if !self.can_follow(Segment::new(self.came_from, bend), mesh, radius) {
                self.state = WalkerState::Planning;
                break;
            }
            if self.left() < self.least_left - radius / 4.0 && !is_squeezing {
                (self.least_left, self.walked_in_vain) = (self.left(), 0.0);
            }
            let leg = Segment::new(self.spot.at, bend);
            self.heading = leg.delta().try_normalize().unwrap_or(self.heading);
            if stride < leg.length() {
                self.step_to(leg.along(stride), mesh, radius);
                break;
            }
            stride -= leg.length();
            self.round_the_bend(bend, mesh, radius);
        }
        self.stride
    }

    fn round_the_bend(&mut self, bend: Vec2, mesh: &Mesh, radius: f64) {
        // A hair past the bend, from where the next one is in view.
        let next = self.way.iter().rev().nth(1).map(|it| Segment::new(bend, it.0).along(1e-6 * radius));
        if self.step_to(next.unwrap_or(bend), mesh, radius) {
            self.came_from = bend;
            match next {
                Some(_) => drop(self.way.pop()),
                None => self.stop(),
            }
        }
    }

    /// Says whether he got there. He does not if an obstacle has come onto his way, and then he waits for a new one.
    fn step_to(&mut self, to: Vec2, mesh: &Mesh, radius: f64) -> bool {
        let in_view = mesh.walk(self.spot, to).ok().map(|triangle| mesh.inside(triangle, to));
        let spot = in_view.or_else(|| mesh.nearest(to, Some(mesh.island(self.spot)))).unwrap_or(self.spot);
        let is_blocked = self.is_way_outdated && spot.at.distance(to) > 1e-3 * radius;
        match is_blocked {
            true => self.state = WalkerState::Planning,
            false => self.spot = spot,
        }
        !is_blocked
    }

    /// Puts him back where he was. If he arrived in this move, he has not arrived yet.
    pub fn undo_move(&mut self) {
        self.spot = self.was;
        if self.was_walking && !self.is_on_an_errand() {
            self.state = WalkerState::Walking;
        }
    }

    /// Pushes him, but no farther than he could have walked in this move.
    pub fn shift(&mut self, mesh: &Mesh, by: Vec2) {
        self.shift_within(mesh, by, self.was, self.stride);
    }

    /// Pushes him, but to no more than `reach` from `origin`.
    pub fn shift_within(&mut self, mesh: &Mesh, by: Vec2, origin: Spot, reach: f64) {
        self.spot = slid(mesh, self.spot, by);
        let gone = self.spot.at - origin.at;
        if gone.length() > reach {
            self.spot = slid(mesh, origin, gone.clamp_length_max(reach));
        }
    }
}

/// Where a push ends that slides along the outline where that is in the way.
fn slid(mesh: &Mesh, mut spot: Spot, mut by: Vec2) -> Spot {
    for _ in 0..4 {
        let path = Segment::new(spot.at, spot.at + by);
        let (triangle, side) = match mesh.walk(spot, path.to) {
            Ok(triangle) => return mesh.inside(triangle, path.to),
            Err(side) => split(side),
        };
        let wall = mesh.triangles[triangle].edge(side);
        let (before, after) = (wall.side(path.from), wall.side(path.to));
        let hit = path.at(if before > after { (before / (before - after)).clamp(0.0, 1.0) } else { 0.0 });
        let along = wall.delta().normalize_or_zero();
        (spot, by) = (mesh.inside(triangle as u32, hit), along * along.dot(path.to - hit));
    }
    spot
}
