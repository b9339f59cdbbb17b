//! The public navigation mesh: its doors and obstacles, rebuilding it when they change, and its queries.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::rng::Rng;
use ghostrun_world::{Level, Point, Shape};

use super::config_space::{ConfigSpace, Ring};
use super::mesh::{Mesh, Spot};
use super::search::{PathSearch, Query, VisibilityGraph, Way};
use crate::error::{AgentError, amount, place};

/// The number of sides of the polygon that stands for a circle. With 32, an agent who rounds a corner is at most 0.5%
/// of his radius further from it than he needs to be.
pub(super) const CIRCLE_SIDES: u32 = 32;

/// The next unused mesh version. All meshes share the counter, so a search also notices if it is given another mesh.
static NEXT_VERSION: AtomicU64 = AtomicU64::new(0);

/// An obstacle that was added to a [`NavMesh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObstacleId(u64);

impl ObstacleId {
    /// The id as a number, for passing it to another language.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) turned into `bits`. A mesh refuses an id that it did not give out.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// The area of a level that an agent of one radius can walk on.
///
/// Walls, fences, low walls and shut doors block the agent. Guards do not, and passages are not used.
pub struct NavMesh {
    pub(super) level: Level,
    radius: f64,
    pub(super) space: ConfigSpace,
    /// The outline of the walkable area with every door open and no obstacle added.
    fixed_outline: Vec<Ring>,
    /// The level's doors, by id.
    doors: BTreeMap<String, Door>,
    /// The added obstacles, by the number in their [`ObstacleId`].
    obstacles: BTreeMap<u64, Polygon>,
    obstacles_added: u64,
    /// `None` from a change until the next query.
    built: Option<Built>,
    /// The last finished search, whose allocations the next one reuses.
    spare_search: Option<PathSearch>,
}

struct Door {
    area: Polygon,
    is_open: bool,
}

/// All that is derived from one arrangement of doors and obstacles.
pub(super) struct Built {
    version: u64,
    pub mesh: Mesh,
    pub graph: VisibilityGraph,
    /// Entry `i` is the total area of the triangles before triangle `i`. The triangles are sorted by island.
    cumulative_areas: Vec<f64>,
}

impl NavMesh {
    /// Makes a mesh for agents of this `radius`, with every door shut.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if the radius is negative, too large or not a number.
    pub fn new(level: &Level, radius: f64) -> Result<Self, AgentError> {
        let space = ConfigSpace::new(World::of(level), amount("the radius", radius)?, CIRCLE_SIDES);
        Ok(Self::of(level, radius, space))
    }

    /// Makes a mesh of the space that sound travels through, in which only walls are obstacles.
    pub(crate) fn for_sound(level: &Level) -> Self {
        let world = World::of(level);
        let space = ConfigSpace::new(world, 0.0, CIRCLE_SIDES);
        Self::with_outline(level, 0.0, space, space.free(world.terrain().walls().polygons().iter()))
            .without_doors()
    }

    /// Makes a mesh of the walkable area, with obstacles grown as `space` says.
    pub(crate) fn of(level: &Level, radius: f64, space: ConfigSpace) -> Self {
        Self::with_outline(level, radius, space, space.walkable(World::of(level)))
    }

    fn with_outline(level: &Level, radius: f64, space: ConfigSpace, fixed_outline: Vec<Ring>) -> Self {
        let world = World::of(level);
        let area_of = |door| world.terrain().doors().area_of(door).clone();
        let doors = world
            .devices()
            .doors()
            .map(|door| (door.name.clone(), Door { area: area_of(door.id), is_open: false }));
        Self {
            level: level.clone(),
            radius,
            space,
            fixed_outline,
            doors: doors.collect(),
            obstacles: BTreeMap::new(),
            obstacles_added: 0,
            built: None,
            spare_search: None,
        }
    }

    /// The radius of the agents that the mesh is for.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Opens or shuts a door. However many changes are made, the mesh is rebuilt once, at the next query.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoSuchDoor`] if the level has no door with this id.
    pub fn set_door(&mut self, id: &str, is_open: bool) -> Result<(), AgentError> {
        let door = self.doors.get_mut(id).ok_or_else(|| AgentError::NoSuchDoor(id.into()))?;
        if std::mem::replace(&mut door.is_open, is_open) != is_open {
            self.built = None;
        }
        Ok(())
    }

    /// Adds an obstacle. Its outline must not cross itself.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if the shape has no corners, or a coordinate is too large or not a number.
    pub fn add_obstacle(&mut self, shape: &Shape) -> Result<ObstacleId, AgentError> {
        let rect = shape.rect.map(|[x0, y0, x1, y1]| {
            Ok(Rect::spanning(place("a corner", [x0, y0])?, place("a corner", [x1, y1])?).corners().into())
        });
        let corners: Vec<_> = rect.unwrap_or_else(|| {
            shape.polygon.iter().flatten().map(|&corner| place("a corner", corner)).collect()
        })?;
        if corners.is_empty() {
            return Err(AgentError::OutOfRange("the number of corners"));
        }
        self.obstacles_added += 1;
        self.built = None;
        self.obstacles.insert(self.obstacles_added, Polygon::new(corners));
        Ok(ObstacleId(self.obstacles_added))
    }

    /// Removes an obstacle that was added.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the mesh has no such obstacle.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), AgentError> {
        self.obstacles.remove(&id.0).ok_or(AgentError::StaleId)?;
        self.built = None;
        Ok(())
    }

    /// The shortest path to `to`, or to the nearest point that can be reached. If `from` is inside an obstacle, the
    /// path first leaves the obstacle.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if a coordinate is too large or not a number, and [`AgentError::NoRoom`] if the mesh
    /// has no walkable area.
    pub fn path(&mut self, from: Point, to: Point) -> Result<Way, AgentError> {
        self.path_within(from, to, 0.0)
    }

    /// The shortest path to any point within `reach` of `to`, or to the nearest point that can be reached.
    ///
    /// # Errors
    ///
    /// The errors of [`path`](Self::path), and [`AgentError::OutOfRange`] if `reach` is negative or not a number.
    pub fn path_within(&mut self, from: Point, to: Point, reach: f64) -> Result<Way, AgentError> {
        let query = query(from, to, reach)?;
        let mut search = self.spare_search.take().unwrap_or_else(|| PathSearch::new(query));
        search.query = query;
        search.begun_on = None;
        let path = self.advance(&mut search, &mut { u64::MAX });
        self.spare_search = Some(search);
        path?.ok_or(AgentError::NoRoom)
    }

    /// Creates a search for the result of [`path`](Self::path). [`advance`](Self::advance) does the work.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if a coordinate is too large or not a number.
    pub fn begin(&self, from: Point, to: Point) -> Result<PathSearch, AgentError> {
        query(from, to, 0.0).map(PathSearch::new)
    }

    /// Continues a search, and subtracts the work that it does from `work`. One unit is a visit to one triangle or one
    /// edge of the visibility graph.
    ///
    /// `None` means only that the work ran out. If the mesh has changed, the search starts again.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoRoom`] if the mesh has no walkable area.
    pub fn advance(&mut self, search: &mut PathSearch, work: &mut u64) -> Result<Option<Way>, AgentError> {
        let slack = self.space.slack();
        let epsilon = self.space.epsilon;
        let version = self.version();
        if search.begun_on != Some(version) {
            if *work == 0 {
                return Ok(None);
            }
            let start = self.spot(search.query.from.into())?;
            search.spent = search.begin(self.mesh(), start, slack);
            search.begun_on = Some(version);
            *work = work.saturating_sub(search.spent);
        }
        let Built { mesh, graph, .. } = self.built();
        Ok(search.run(mesh, graph, work).then(|| search.way(mesh, epsilon)))
    }

    /// Returns `to` if it can be reached from `from`, or else the nearest point to it that can.
    ///
    /// # Errors
    ///
    /// The errors of [`path`](Self::path).
    pub fn nearest_reachable(&mut self, from: Point, to: Point) -> Result<Point, AgentError> {
        let start = self.spot(from)?;
        let to = place("the target", to)?;
        let mesh = self.mesh();
        Ok(mesh.nearest(to, Some(mesh.island(start))).unwrap_or(start).at.into())
    }

    /// A uniformly random point among those that can be reached from `from`. The same `seed` gives the same point.
    ///
    /// # Errors
    ///
    /// The errors of [`path`](Self::path).
    pub fn random_reachable(&mut self, from: Point, seed: u64) -> Result<Point, AgentError> {
        let start = self.spot(from)?;
        let mut rng = Rng::new(seed);
        let [pick, along, across] = [(); 3].map(|()| rng.fraction());
        let Built { mesh, cumulative_areas, .. } = self.built();
        let island = mesh.island(start);
        let [first, end] = [island, island + 1]
            .map(|island| mesh.triangles.partition_point(|triangle| triangle.island < island));
        // Choose a triangle of the island by its area, and then a uniform point in the triangle.
        let area = cumulative_areas[first] + pick * (cumulative_areas[end] - cumulative_areas[first]);
        let index = first + cumulative_areas[first + 1..end].partition_point(|&before| before < area);
        let [a, b, c] = mesh.triangles[index].at;
        Ok(mesh.inside(index as u32, a.lerp(b.lerp(c, across), along.sqrt())).at.into())
    }

    /// The mesh's triangles, for drawing it.
    pub fn triangles(&mut self) -> impl Iterator<Item = [Point; 3]> {
        self.mesh().triangles.iter().map(|triangle| triangle.at.map(Vec2::into))
    }

    /// The nearest point of the mesh. From under a door or an added obstacle, it prefers a point on the same side of
    /// the walls, so that a closing door pushes nobody through a wall.
    pub(crate) fn spot(&mut self, at: Point) -> Result<Spot, AgentError> {
        let at = place("the start", at)?;
        if let Some(spot) = self.mesh().locate(at) {
            return Ok(spot);
        }
        let level = self.level.clone();
        let world = World::of(&level);
        let mesh = self.mesh();
        let nearest = mesh.nearest(at, None).ok_or(AgentError::NoRoom)?;
        let is_on_same_side =
            |to: Vec2| !world.terrain().solid().is_met_by(Segment::new(at, to), world.touch());
        if is_on_same_side(nearest.at) || world.terrain().obstacle_near(at, world.epsilon()).is_some() {
            return Ok(nearest);
        }
        let places = mesh
            .outline_near(at, world.bounds().size().length())
            .map(|(side, triangle)| (at + side.gap_from(at), triangle));
        let place = places
            .filter(|&(place, _)| is_on_same_side(place))
            .min_by_key(|(place, _)| place.distance(at).to_bits());
        Ok(place.map_or(nearest, |(place, triangle)| mesh.inside(triangle, place)))
    }

    pub(crate) fn mesh(&mut self) -> &Mesh {
        &self.built().mesh
    }

    /// A number that changes whenever the mesh does. Asking for it builds the mesh if that is due.
    pub(crate) fn version(&mut self) -> u64 {
        self.built().version
    }

    /// Removes the doors from a mesh that has not been built yet, as if they were all open for good.
    pub(super) fn without_doors(mut self) -> Self {
        self.doors.clear();
        self
    }

    /// The mesh for the present doors and obstacles, which is built first if they have changed.
    pub(super) fn built(&mut self) -> &mut Built {
        self.built.get_or_insert_with(|| {
            let shut = self.doors.values().filter(|door| !door.is_open).map(|door| &door.area);
            let mut movable = shut.chain(self.obstacles.values()).peekable();
            let rings = movable.peek().is_some().then(|| self.space.without(&self.fixed_outline, movable));
            let mesh = Mesh::new(&self.space, rings.as_ref().unwrap_or(&self.fixed_outline));
            let mut cumulative_areas = vec![0.0];
            mesh.triangles.iter().for_each(|triangle| {
                cumulative_areas.push(cumulative_areas[cumulative_areas.len() - 1] + triangle.area())
            });
            Built {
                version: NEXT_VERSION.fetch_add(1, Ordering::Relaxed),
                graph: VisibilityGraph::new(&mesh),
                mesh,
                cumulative_areas,
            }
        })
    }
}

/// Checks a caller's numbers.
fn query(from: Point, to: Point, reach: f64) -> Result<Query, AgentError> {
    Ok(Query {
        from: place("the start", from)?,
        to: place("the target", to)?,
        reach: amount("the reach", reach)?,
    })
}
