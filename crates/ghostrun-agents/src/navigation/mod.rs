//! Where an agent of some size can go, and the shortest ways there.

mod level;
pub(crate) mod mesh;
mod search;
pub(crate) mod sound;
pub(crate) mod space;
mod view;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::rng::Rng;
use ghostrun_world::{Level, Point, Shape};

pub use level::{Passability, shortest_way};
pub use search::{PathSearch, Way};

use crate::error::{AgentError, amount, place};
use mesh::{Mesh, Spot};
use search::{Links, Query};
use space::{Ring, Space};

/// The sides of a circle. They keep an agent within 0.5% of his radius from a corner that he rounds.
const SIDES: u32 = 32;

/// No two states of any meshes share a number, so a search always knows when its mesh is another.
static STATES: AtomicU64 = AtomicU64::new(0);

/// An obstacle that was added to a [`NavMesh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObstacleId(#[doc(hidden)] pub u64);

/// The ground of a level that an agent of one radius can walk on.
///
/// Walls, fences, low walls and shut doors are in the way. Guards are not, and passages are not used.
pub struct NavMesh {
    level: Level,
    radius: f64,
    space: Space,
    /// The ground with every door open and nothing added.
    fixed: Vec<Ring>,
    /// Each with whether it is open.
    doors: BTreeMap<String, (Polygon, bool)>,
    obstacles: BTreeMap<u64, Polygon>,
    obstacles_added: u64,
    /// `None` after a change, until the next question.
    built: Option<Built>,
    /// Kept for its memory.
    spare_search: Option<PathSearch>,
}

struct Built {
    state: u64,
    mesh: Mesh,
    links: Links,
    /// The area of the triangles up to each, which lie island by island.
    areas: Vec<f64>,
}

impl NavMesh {
    /// For agents of this `radius`, with every door shut.
    pub fn new(level: &Level, radius: f64) -> Result<Self, AgentError> {
        Ok(Self::of(level, radius, Space::new(World::of(level), amount("the radius", radius)?, SIDES)))
    }

    /// The air that sound travels through, in which only walls are in the way.
    pub(crate) fn of_the_air(level: &Level) -> Self {
        let (world, space) = (World::of(level), Space::new(World::of(level), 0.0, SIDES));
        Self {
            doors: BTreeMap::new(),
            ..Self::among(level, 0.0, space, space.free(world.terrain().walls().polygons().iter()))
        }
    }

    pub(crate) fn of(level: &Level, radius: f64, space: Space) -> Self {
        Self::among(level, radius, space, space.walkable(World::of(level)))
    }

    fn among(level: &Level, radius: f64, space: Space, fixed: Vec<Ring>) -> Self {
        let world = World::of(level);
        let area_of = |door| world.terrain().doors().area_of(door).clone();
        let doors = world.devices().doors().map(|door| (door.name.clone(), (area_of(door.id), false)));
        Self {
            level: level.clone(),
            radius,
            space,
            fixed,
            doors: doors.collect(),
            obstacles: BTreeMap::new(),
            obstacles_added: 0,
            built: None,
            spare_search: None,
        }
    }

    /// That of its agents.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Opens or shuts a door. However many changes are made, the mesh is rebuilt once, at the next question.
    pub fn set_door(&mut self, id: &str, is_open: bool) -> Result<(), AgentError> {
        let door = self.doors.get_mut(id).ok_or_else(|| AgentError::NoSuchDoor(id.into()))?;
        if std::mem::replace(&mut door.1, is_open) != is_open {
            self.built = None;
        }
        Ok(())
    }

    /// Puts something in the way. Its outline must not cross itself.
    pub fn add_obstacle(&mut self, shape: &Shape) -> Result<ObstacleId, AgentError> {
        let rect = shape.rect.map(|[x0, y0, x1, y1]| {
            Ok(Rect::spanning(place("a corner", [x0, y0])?, place("a corner", [x1, y1])?).corners().into())
        });
        let corners: Vec<_> = rect
            .unwrap_or_else(|| shape.polygon.iter().flatten().map(|&it| place("a corner", it)).collect())?;
        if corners.is_empty() {
            return Err(AgentError::OutOfRange("the number of corners"));
        }
        (self.obstacles_added, self.built) = (self.obstacles_added + 1, None);
        self.obstacles.insert(self.obstacles_added, Polygon::new(corners));
        Ok(ObstacleId(self.obstacles_added))
    }

    /// Takes it away again.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), AgentError> {
        self.obstacles.remove(&id.0).ok_or(AgentError::StaleId)?;
        self.built = None;
        Ok(())
    }

    /// The shortest way to `to`, or to the nearest place that can be reached. From inside an obstacle, it first leaves that.
    pub fn path(&mut self, from: Point, to: Point) -> Result<Way, AgentError> {
        self.path_within(from, to, 0.0)
    }

    /// The same, to anywhere within `reach` of `to`.
    pub fn path_within(&mut self, from: Point, to: Point, reach: f64) -> Result<Way, AgentError> {
        let query = query(from, to, reach)?;
        let mut search = self.spare_search.take().unwrap_or_else(|| PathSearch::new(query));
        (search.query, search.begun_on) = (query, None);
        let way = self.advance(&mut search, &mut { u64::MAX });
        self.spare_search = Some(search);
        way?.ok_or(AgentError::NoRoom)
    }

    /// A search for what [`path`](Self::path) gives, of which nothing is done yet.
    pub fn begin(&self, from: Point, to: Point) -> Result<PathSearch, AgentError> {
        query(from, to, 0.0).map(PathSearch::new)
    }

    /// Goes on with a search, and takes what it uses from `work`, whose unit is a look at one triangle or link.
    ///
    /// `None` means only that the work ran out. If the mesh has changed, the search starts again.
    pub fn advance(&mut self, search: &mut PathSearch, work: &mut u64) -> Result<Option<Way>, AgentError> {
        let (slack, epsilon) = (self.space.slack(), self.space.epsilon);
        let state = self.state();
        if search.begun_on != Some(state) {
            if *work == 0 {
                return Ok(None);
            }
            let start = self.spot(search.query.from.into())?;
            (search.spent, search.begun_on) = (search.begin(self.mesh(), start, slack), Some(state));
            *work = work.saturating_sub(search.spent);
        }
        let Built { mesh, links, .. } = self.built();
        Ok(search.run(mesh, links, work).then(|| search.way(mesh, epsilon)))
    }

    /// `to` itself if it can be reached from `from`, and else the nearest place that can.
    pub fn nearest_reachable(&mut self, from: Point, to: Point) -> Result<Point, AgentError> {
        let (start, to) = (self.spot(from)?, place("the target", to)?);
        let mesh = self.mesh();
        Ok(mesh.nearest(to, Some(mesh.island(start))).unwrap_or(start).at.into())
    }

    /// One of the places that can be reached from `from`, all of which are as likely. The `seed` decides which.
    pub fn random_reachable(&mut self, from: Point, seed: u64) -> Result<Point, AgentError> {
        let (start, mut rng) = (self.spot(from)?, Rng::new(seed));
        let [pick, along, across] = [(); 3].map(|()| rng.fraction());
        let Built { mesh, areas, .. } = self.built();
        let island = mesh.island(start);
        let [first, end] =
            [island, island + 1].map(|island| mesh.triangles.partition_point(|it| it.island < island));
        let area = areas[first] + pick * (areas[end] - areas[first]);
        let index = first + areas[first + 1..end].partition_point(|&it| it < area);
        let [a, b, c] = mesh.triangles[index].at;
        Ok(mesh.inside(index as u32, a.lerp(b.lerp(c, across), along.sqrt())).at.into())
    }

    /// For drawing it.
    pub fn triangles(&mut self) -> impl Iterator<Item = [Point; 3]> {
        self.mesh().triangles.iter().map(|it| it.at.map(Vec2::into))
    }

    /// The nearest ground. From under a door or an added obstacle, that is not past a wall if it can be helped.
    pub(crate) fn spot(&mut self, at: Point) -> Result<Spot, AgentError> {
        let at = place("the start", at)?;
        if let Some(spot) = self.mesh().locate(at) {
            return Ok(spot);
        }
        let level = self.level.clone();
        let (world, mesh) = (World::of(&level), self.mesh());
        let nearest = mesh.nearest(at, None).ok_or(AgentError::NoRoom)?;
        let is_on_his_side =
            |to: Vec2| !world.terrain().solid().is_met_by(Segment::new(at, to), world.touch());
        if is_on_his_side(nearest.at) || world.terrain().obstacle_near(at, world.epsilon()).is_some() {
            return Ok(nearest);
        }
        let places = mesh
            .outline_near(at, world.bounds().size().length())
            .map(|(side, triangle)| (at + side.gap_from(at), triangle));
        let place = places.filter(|it| is_on_his_side(it.0)).min_by_key(|it| it.0.distance(at).to_bits());
        Ok(place.map_or(nearest, |(place, triangle)| mesh.inside(triangle, place)))
    }

    pub(crate) fn mesh(&mut self) -> &Mesh {
        &self.built().mesh
    }

    /// It differs after any change.
    pub(crate) fn state(&mut self) -> u64 {
        self.built().state
    }

    fn built(&mut self) -> &mut Built {
        self.built.get_or_insert_with(|| {
            let shut = self.doors.values().filter(|it| !it.1).map(|it| &it.0);
            let mut movable = shut.chain(self.obstacles.values()).peekable();
            let rings = movable.peek().is_some().then(|| self.space.without(&self.fixed, movable));
            let mesh = Mesh::new(&self.space, rings.as_ref().unwrap_or(&self.fixed));
            let mut areas = vec![0.0];
            mesh.triangles.iter().for_each(|it| areas.push(areas[areas.len() - 1] + it.area()));
            Built { state: STATES.fetch_add(1, Ordering::Relaxed), links: Links::new(&mesh), mesh, areas }
        })
    }
}

fn query(from: Point, to: Point, reach: f64) -> Result<Query, AgentError> {
    Ok(Query {
        from: place("the start", from)?,
        to: place("the target", to)?,
        reach: amount("the reach", reach)?,
    })
}
