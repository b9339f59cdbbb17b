//! One walker, following his way as if he were alone.

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::patrol::FOREVER;
use serde::{Deserialize, Serialize};

use super::WalkerState;
use crate::navigation::mesh::{Mesh, Spot, split};
use crate::{AgentError, NavMesh, PathSearch};

/// After walking this many radii without getting nearer than he has been, he squeezes past those of lower rank.
const PATIENCE: f64 = 12.0;

/// One who has stopped goes back when he has been pushed this many radii, but only so often, or two might never settle.
const DISPLACED: f64 = 4.0;
const MOST_RETURNS: u32 = 3;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Errand {
    pub to: Vec2,
    /// The lower goes first.
    pub rank: u64,
    /// How often he has had to go back.
    pub returns: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Walker {
    pub id: u64,
    pub spot: Spot,
    /// Before this move.
    pub was: Spot,
    pub speed: f64,
    pub state: WalkerState,
    pub errand: Option<Errand>,
    /// The way that he last went, as a unit vector.
    pub heading: Vec2,
    #[serde(skip)]
    search: Option<PathSearch>,
    /// Where the search began and the work that it has had, from which a restore makes it again.
    searched: Option<(Vec2, u64)>,
    /// The bends that are left, the next one last, each with the length from it to the end.
    way: Vec<(Vec2, f64)>,
    /// Where the straight line to the next bend begins.
    came_from: Vec2,
    reaches_target: bool,
    stopped_at: Vec2,
    least_left: f64,
    /// In radii, since he was last nearer than ever before.
    walked_in_vain: f64,
}

impl Walker {
    pub fn new(id: u64, spot: Spot, speed: f64) -> Self {
        let (state, way) = (WalkerState::Standing, Vec::new());
        Self {
            id,
            spot,
            was: spot,
            speed,
            state,
            errand: None,
            heading: Vec2::X,
            search: None,
            searched: None,
            way,
            came_from: spot.at,
            reaches_target: true,
            stopped_at: spot.at,
            least_left: FOREVER,
            walked_in_vain: 0.0,
        }
    }

    pub fn set_off(&mut self, errand: Errand) {
        (self.errand, self.state) = (Some(errand), WalkerState::Planning);
        (self.search, self.searched) = (None, None);
        (self.least_left, self.walked_in_vain) = (FOREVER, 0.0);
    }

    pub fn halt(&mut self) {
        (self.errand, self.state, self.search, self.searched) = (None, WalkerState::Standing, None, None);
        self.way.clear();
    }

    /// Makes again what a save leaves out.
    pub fn restore(&mut self, mesh: &mut NavMesh) -> Result<(), AgentError> {
        self.spot = mesh.spot(self.spot.at.into())?;
        self.was = self.spot;
        if let Some(((from, mut work), errand)) = self.searched.zip(self.errand) {
            mesh.advance(self.search.insert(mesh.begin(from.into(), errand.to.into())?), &mut work)?;
        }
        Ok(())
    }

    /// The places where he will bend, and then the end.
    pub fn ahead(&self) -> impl Iterator<Item = Vec2> {
        self.way.iter().rev().map(|it| it.0).filter(|_| self.state == WalkerState::Walking)
    }

    /// After the mesh has changed.
    pub fn find_his_feet(&mut self, mesh: &mut NavMesh) -> Result<(), AgentError> {
        self.spot = mesh.spot(self.spot.at.into())?;
        self.errand
            .filter(|_| self.state != WalkerState::Standing)
            .into_iter()
            .for_each(|it| self.set_off(it));
        Ok(())
    }

    pub fn plan(&mut self, mesh: &mut NavMesh, work: &mut u64) -> Result<(), AgentError> {
        let Some(errand) = self.errand.filter(|_| self.state == WalkerState::Planning && *work > 0) else {
            return Ok(());
        };
        let from = self.searched.take().map_or(self.spot.at, |it| it.0);
        let mut search = self.search.take().map_or_else(|| mesh.begin(from.into(), errand.to.into()), Ok)?;
        let Some(way) = mesh.advance(&mut search, work)? else {
            (self.searched, self.search) = (Some((from, search.spent)), Some(search));
            return Ok(());
        };
        // The way may end a hair off the mesh, where he could never see it.
        let end = mesh.spot(way.points[way.points.len() - 1])?.at;
        self.came_from = from;
        self.way.clear();
        self.way.push((end, 0.0));
        for bend in way.points.iter().skip(1).rev().skip(1).map(|&it| Vec2::from(it)) {
            let (next, left) = self.way[self.way.len() - 1];
            self.way.push((bend, left + next.distance(bend)));
        }
        (self.state, self.reaches_target) = (WalkerState::Walking, way.reaches_target);
        Ok(())
    }

    pub fn is_on_an_errand(&self) -> bool {
        matches!(self.state, WalkerState::Walking | WalkerState::Planning)
    }

    pub fn is_out_of_patience(&self) -> bool {
        self.is_on_an_errand() && self.walked_in_vain > PATIENCE
    }

    /// Waiting for those of higher rank tries nobody's patience.
    pub fn has_given_way(&mut self) {
        (self.least_left, self.walked_in_vain) = (FOREVER, 0.0);
    }

    pub fn stop_if_in_vain(&mut self) {
        if self.walked_in_vain > PATIENCE / 4.0 {
            self.stop();
        }
    }

    /// Where his last way ends.
    pub fn end(&self) -> Option<Vec2> {
        self.way.first().map(|it| it.0)
    }

    /// Whether he has no bend left.
    pub fn is_near_his_end(&self) -> bool {
        self.state == WalkerState::Walking && self.way.len() == 1
    }

    /// If he must, behind all who have been sent so far, of whom there are `count`.
    pub fn go_back(&mut self, radius: f64, count: &mut u64) {
        let is_displaced =
            !self.is_on_an_errand() && self.spot.at.distance(self.stopped_at) > DISPLACED * radius;
        if let Some(errand) = self.errand.filter(|it| is_displaced && it.returns < MOST_RETURNS) {
            *count += 1;
            self.set_off(Errand { rank: *count, returns: errand.returns + 1, ..errand });
        }
    }

    fn stop(&mut self) {
        self.stopped_at = self.spot.at;
        self.state = if self.reaches_target { WalkerState::Standing } else { WalkerState::Barred };
    }

    pub fn walk(&mut self, mesh: &Mesh, radius: f64, time: f64) {
        self.was = self.spot;
        if self.state != WalkerState::Walking {
            return;
        }
        let sees = |spot: Spot, bend: Vec2| mesh.walk(spot, bend).is_ok();
        let mut stride = self.speed * time;
        self.walked_in_vain += stride / radius;
        while stride > 0.0 {
            while let [.., (after, _), _] = self.way[..]
                && sees(self.spot, after)
            {
                self.way.pop();
                self.came_from = self.spot.at;
            }
            let (bend, left) = self.way[self.way.len() - 1];
            let leg = Segment::new(self.spot.at, bend);
            // Rounding can hide a bend from a line that grazes the outline, and a new way would be the same one.
            let is_on_his_line =
                || Segment::new(self.came_from, bend).gap_from(leg.from).length() < 1e-4 * radius;
            // Pushed round a corner, he needs a new way.
            if !sees(self.spot, bend) && !is_on_his_line() {
                self.state = WalkerState::Planning;
                return;
            }
            if left + leg.length() < self.least_left - radius / 4.0 {
                (self.least_left, self.walked_in_vain) = (left + leg.length(), 0.0);
            }
            self.heading = leg.delta().try_normalize().unwrap_or(self.heading);
            if stride < leg.length() {
                let to = leg.along(stride);
                let spot = mesh.walk(self.spot, to).ok().map(|triangle| mesh.inside(triangle, to));
                return self.spot =
                    spot.or_else(|| mesh.nearest(to, Some(mesh.island(self.spot)))).unwrap_or(self.spot);
            }
            stride -= leg.length();
            self.came_from = bend;
            // A hair past the bend, from where the next one is in view.
            let onward = self
                .way
                .iter()
                .rev()
                .nth(1)
                .map_or(bend, |next| Segment::new(bend, next.0).along(1e-6 * radius));
            self.spot = mesh.nearest(onward, Some(mesh.island(self.spot))).unwrap_or(self.spot);
            match self.way.len() {
                1 => return self.stop(),
                _ => drop(self.way.pop()),
            }
        }
    }

    /// Slides along the outline where that is in the way.
    pub fn shift(&mut self, mesh: &Mesh, mut by: Vec2) {
        for _ in 0..4 {
            let path = Segment::new(self.spot.at, self.spot.at + by);
            let (triangle, side) = match mesh.walk(self.spot, path.to) {
                Ok(triangle) => return self.spot = mesh.inside(triangle, path.to),
                Err(side) => split(side),
            };
            let wall = mesh.triangles[triangle].edge(side);
            let (before, after) = (wall.side(path.from), wall.side(path.to));
            let hit = path.at(if before > after { (before / (before - after)).clamp(0.0, 1.0) } else { 0.0 });
            let along = wall.delta().normalize_or_zero();
            (self.spot, by) = (mesh.inside(triangle as u32, hit), along * along.dot(path.to - hit));
        }
    }
}
