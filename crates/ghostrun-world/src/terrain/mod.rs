//! The static geometry of a compiled level: what blocks movement, sight and reach.

mod barriers;
mod corner_graph;
mod doors;
mod obstacles;
mod occluders;
mod reach;
mod region;
mod shapes;

pub use barriers::{Barriers, Edge};
pub use corner_graph::CornerGraph;
pub use doors::Doors;
pub use occluders::Occluders;
pub use reach::{Target, TargetKind, Unreachable};
pub use region::Region;
pub(crate) use shapes::ShapeCompiler;

use crate::format::LevelDef;
use crate::geometry::{Polygon, Rect, Segment, Vec2};
use crate::ids::{HidingSpotId, Id, IdVec};
use crate::input::InputError;
use crate::text::quoted;
use obstacles::{Obstacle, Obstacles};

/// How far guards keep from obstacles unless the level says, as a share of its diagonal.
const GUARD_CLEARANCE: f64 = 1e-3;

/// The shapes of a level, indexed for queries. Nothing in it changes during a plan.
#[derive(Debug)]
pub struct Terrain {
    bounds: Rect,
    epsilon: f64,
    touch: f64,
    player_radius: f64,
    floors: Vec<FloorArea>,
    obstacles: Obstacles,
    solid: Barriers,
    doors: Doors,
    occluders: Occluders,
    cover: Region,
    hiding_spots: Region,
    /// How many bodies fit in each hiding spot, where that is limited.
    capacities: IdVec<HidingSpotId, Option<u32>>,
    triggers: Region,
    never_seen: Region,
    corner_graph: Option<CornerGraph>,
}

/// The part of the plane that one floor of a building is laid out on.
#[derive(Debug)]
pub struct FloorArea {
    /// The floor's id in the level file.
    pub name: String,
    /// The floor's rim, which acts as a wall.
    pub bounds: Rect,
}

impl Terrain {
    pub(crate) fn new(def: &LevelDef, shapes: &mut ShapeCompiler) -> Result<Self, InputError> {
        let (bounds, epsilon, touch) = (Rect::from_corners(def.bounds), shapes.epsilon, shapes.touch);
        let floors = Vec::from_iter(
            def.floors
                .iter()
                .map(|floor| FloorArea { name: floor.id.clone(), bounds: Rect::from_corners(floor.bounds) }),
        );

        let mut walls = shapes.polygons("walls", &def.walls)?;
        let rims = floors.iter().flat_map(|floor| floor.bounds.sides());
        walls.extend(rims.map(|side| Polygon::new(vec![side.from, side.to])));
        let wall_edges = shapes.occluding_edges(&walls);
        let has_tips = wall_edges.len() > walls.iter().map(|wall| wall.corners().len()).sum();
        let walls_only = shapes.barriers(wall_edges.into_iter().map(Edge::new))?;
        let doors = Doors::new(def, shapes)?;
        let occluders = Occluders::new(def, &walls, walls_only, &doors, shapes)?;
        let mut fences = shapes.polygons("fences", &def.fences)?;
        fences.extend_from_slice(occluders.low_walls.polygons());
        let obstacles = Obstacles::new(def, walls, fences);

        // Most levels stop movement and sight with the same edges, and then share one index of them.
        let solid = match obstacles.fences.is_empty() && !has_tips {
            true => occluders.walls_only.clone(),
            false => shapes.barriers(obstacles.edges().map(Edge::new))?,
        };
        let solid = solid.framed(obstacles.edges().map(|edge| edge.from), bounds, epsilon, touch);

        let has_noises =
            !def.player.noisemakers.is_empty() || def.distractions.iter().any(|it| it.noise.is_some());
        let corner_graph = (has_noises || def.guards.iter().any(|guard| guard.around_walls)).then(|| {
            let clearance = def.rules.guard_clearance.unwrap_or(GUARD_CLEARANCE * bounds.size().length());
            let regions = [&obstacles.walls, &obstacles.fences];
            CornerGraph::new(regions, solid.clone(), bounds, clearance.max(100.0 * epsilon), 10.0 * epsilon)
        });
        Ok(Self {
            corner_graph: corner_graph.transpose()?,
            cover: Region::of(shapes.polygons("cover", &def.cover)?),
            hiding_spots: Region::of(shapes.polygons("hiding_spots", &def.hiding_spots)?),
            capacities: def.hiding_spots.iter().map(|spot| spot.capacity).collect(),
            never_seen: Region::of(
                shapes
                    .polygons("never_seen", &def.intent.never_seen)
                    .map_err(|error| error.in_key("intent"))?,
            ),
            triggers: shapes.areas("triggers", &def.triggers, |trigger| &trigger.area)?,
            player_radius: def.player.radius,
            bounds,
            epsilon,
            touch,
            floors,
            obstacles,
            solid,
            doors,
            occluders,
        })
    }

    /// The level's outer rectangle.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The rules' ε, a distance: the slack allowed in speed, reach, clearance and arrival.
    #[inline]
    pub fn epsilon(&self) -> f64 {
        self.epsilon
    }

    /// Two lines that are nearer than this distance touch. It is far below ε, and only absorbs rounding.
    #[inline]
    pub fn touch(&self) -> f64 {
        self.touch
    }

    /// A guard who is this near to the face of a wall stands on that face, and it does not block his view.
    #[inline]
    pub fn face_depth(&self) -> f64 {
        10.0 * self.epsilon
    }

    /// The floors of a building. The list is empty for a level on one floor.
    pub fn floors(&self) -> &[FloorArea] {
        &self.floors
    }

    /// The shapes that block both movement and sight: the level's walls, and the rims of its floors.
    #[inline]
    pub fn walls(&self) -> &Region {
        &self.obstacles.walls
    }

    /// The walls that the level file lists, without the rims of the floors.
    pub fn listed_walls(&self) -> &[Polygon] {
        self.obstacles.listed_walls()
    }

    /// The shapes that block movement but not the view of an upright player: fences and low walls.
    #[inline]
    pub fn fences(&self) -> &Region {
        &self.obstacles.fences
    }

    /// The fences that the level file lists, without the low walls.
    pub fn listed_fences(&self) -> &[Polygon] {
        self.obstacles.listed_fences()
    }

    /// The edges that always block movement. Doors are not among them.
    #[inline]
    pub fn solid(&self) -> &Barriers {
        &self.solid
    }

    /// The doors, which block movement and sight until they are opened.
    #[inline]
    pub fn doors(&self) -> &Doors {
        &self.doors
    }

    /// All that blocks or weakens the guards' senses, apart from cover.
    #[inline]
    pub fn occluders(&self) -> &Occluders {
        &self.occluders
    }

    /// The areas in which no guard sees the player.
    #[inline]
    pub fn cover(&self) -> &Region {
        &self.cover
    }

    /// The areas in which no guard finds a body.
    #[inline]
    pub fn hiding_spots(&self) -> &Region {
        &self.hiding_spots
    }

    /// How many bodies fit in each hiding spot. `None` is any number.
    pub fn capacities(&self) -> &IdVec<HidingSpotId, Option<u32>> {
        &self.capacities
    }

    /// The areas of the triggers, in the level's order.
    #[inline]
    pub fn triggers(&self) -> &Region {
        &self.triggers
    }

    /// The areas that the level's intent says are never seen. They have no part in the rules.
    pub fn never_seen(&self) -> &Region {
        &self.never_seen
    }

    /// The graph on which guards find paths around obstacles. It is `None` if no guard ever has to.
    pub(crate) fn corner_graph(&self) -> Option<&CornerGraph> {
        self.corner_graph.as_ref()
    }

    /// The turns of a guard's shortest path from `from` to `to`. Returns `None` if there is no path, or if no guard of
    /// this level ever has to find one.
    pub fn guard_path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        self.corner_graph.as_ref()?.turns_between(from, to)
    }

    /// The bounds of the floor that `point` is on.
    pub fn floor_at(&self, point: Vec2) -> Option<Rect> {
        self.floors.iter().map(|floor| floor.bounds).find(|bounds| bounds.contains(point))
    }

    /// Whether a guard at `listener` hears a noise at `source` that carries as far as `earshot`.
    pub fn is_in_earshot(&self, listener: Vec2, source: Vec2, earshot: f64) -> bool {
        listener.distance(source) <= earshot + self.epsilon
            && self.floor_at(listener) == self.floor_at(source)
    }

    /// Whether `point` is in a hiding spot, full or not.
    pub fn is_in_hiding_spot(&self, point: Vec2) -> bool {
        self.hiding_spots.contains(point, self.epsilon)
    }

    /// The first hiding spot at `at` that has room for a body. `bodies_in` says how many a spot already holds.
    pub fn spot_with_room(
        &self,
        at: Vec2,
        bodies_in: impl Fn(HidingSpotId) -> usize,
    ) -> Option<HidingSpotId> {
        let has_room = |&spot: &HidingSpotId| {
            self.capacities[spot].is_none_or(|capacity| bodies_in(spot) < capacity as usize)
        };
        self.hiding_spots.shapes_at(at, self.epsilon).map(HidingSpotId::from_index).filter(has_room).min()
    }

    /// The rectangle in which the rules allow the player's centre, with their slack of ε.
    #[inline]
    pub fn allowed_bounds(&self) -> Rect {
        self.bounds.grown(self.epsilon - self.player_radius)
    }

    /// The rectangle in which a search puts the player's centre, with no slack. It is a line or a point if the
    /// player only just fits in the level.
    #[inline]
    pub fn walkable_bounds(&self) -> Rect {
        let inset = self.bounds.grown(-self.player_radius);
        Rect { min: inset.min.min(inset.centre()), max: inset.max.max(inset.centre()) }
    }

    /// Whether the player fits at `point`, with every door open.
    pub fn has_room_at(&self, point: Vec2) -> bool {
        let radius = self.player_radius;
        self.walkable_bounds().contains(point)
            && !self.walls().contains(point, radius)
            && !self.fences().contains(point, radius)
    }

    /// The player's centre must stay farther than this from walls and fences.
    #[inline]
    pub fn clearance(&self) -> f64 {
        (self.player_radius - self.epsilon).max(self.touch)
    }

    /// The player's centre must stay farther than this from a shut door, so that a door closes any gap under ε.
    #[inline]
    pub fn door_clearance(&self) -> f64 {
        self.clearance().max(self.epsilon)
    }

    /// `path` with both ends moved into the bounds. Without this, the slack in the bounds would let the player slip
    /// around a wall or a cone that ends on them.
    #[inline]
    pub(crate) fn clamped_to_bounds(&self, path: Segment) -> Segment {
        Segment::new(self.bounds.nearest(path.from), self.bounds.nearest(path.to))
    }

    /// The fraction of `path` at which the player first touches a wall or a fence.
    pub fn first_contact(&self, path: Segment) -> Option<f64> {
        let path = self.clamped_to_bounds(path);
        let contact =
            |edge| path.within(edge, 2.0 * self.touch + self.clearance()).map_or(0.0, |span| span.from);
        self.solid.met_by(path, self.clearance()).map(contact).min_by(f64::total_cmp)
    }

    /// What a message calls a wall or a fence that is within `gap` of `point`, such as `walls[3]`.
    pub fn obstacle_near(&self, point: Vec2, gap: f64) -> Option<String> {
        Some(match self.obstacles.first_near(point, gap)? {
            Obstacle::Rim { floor } => format!("the rim of floor {}", quoted(&self.floors[floor].name)),
            Obstacle::Shape(shape) => self.obstacles.name(shape),
        })
    }
}
