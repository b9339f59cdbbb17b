//! The level's shapes, in coordinates that are measured from the centre of its bounds.

use glam::DVec2;

use crate::geometry::{Index, Rect, Segment, extent, nearest, sides};
use crate::level::{Level, Shape};

/// A polygon's corners, counter-clockwise.
pub type Polygon = Vec<DVec2>;

/// What blocks movement, reach and sight.
pub struct Terrain {
    /// The centre of the bounds, in the level's coordinates.
    pub origin: DVec2,
    pub bounds: Rect,
    /// The rules' tolerance ε.
    pub epsilon: f64,
    /// Two lines that are this near touch. It is far below ε, and above the rounding of the level's own numbers.
    pub touch: f64,
    /// The player's centre is never this near to an obstacle.
    pub clearance: f64,
    /// The walls, fences and low walls.
    pub obstacles: Index<Polygon>,
    /// The edges that stop the player and his reach, apart from doors.
    pub solid: Index<Segment>,
    /// The edges that stop a shot, apart from doors.
    pub opaque: Index<Segment>,
    /// Every edge that can hide a player or a body, each with whether it hides only what is low.
    pub hiding_edges: Index<(Segment, bool)>,
    /// The edges of the doors, each with the door's index.
    pub doors: Index<(Segment, usize)>,
    pub cover: Index<Polygon>,
    pub hiding_spots: Index<Polygon>,
    /// Each dark area, with the share of its range that a cone keeps there.
    pub dark: Index<(Polygon, f64)>,
    pub floors: Vec<Rect>,
}

impl Terrain {
    /// How much farther than its radius a thing can be from a cell and still be reached. The rules allow ε, and the player
    /// may also stand ε outside the bounds along each axis.
    pub fn reach_slack(&self) -> f64 {
        2.5 * self.epsilon
    }

    pub fn new(level: &Level) -> Self {
        let bounds = rect(level.bounds);
        let (origin, epsilon) = ((bounds[0] + bounds[1]) / 2.0, 1e-8 * bounds[0].distance(bounds[1]));
        let touch =
            (2.0 * f64::EPSILON * bounds[0].abs().max(bounds[1].abs()).max_element()).max(1e-4 * epsilon);
        let bounds = bounds.map(|corner| corner - origin);
        let polygons = |shapes: &[Shape]| Vec::from_iter(shapes.iter().map(|shape| polygon(shape, origin)));
        let edges = |shapes: &[Shape]| Vec::from_iter(polygons(shapes).iter().flat_map(|it| sides(it)));
        let shapes = |polygons: Vec<Polygon>| {
            Index::new(polygons.into_iter().map(|it| (extent(&it, 0.0), it)).collect())
        };
        let segments =
            |edges: Vec<Segment>| Index::new(edges.into_iter().map(|it| (extent(&it, 0.0), it)).collect());

        let floors: Vec<_> =
            level.floors.iter().map(|floor| rect(floor.bounds).map(|corner| corner - origin)).collect();
        let mut walls = edges(&level.walls);
        floors.iter().for_each(|&floor| walls.extend(sides(&corners(floor))));
        let (low, screens) = (edges(&level.low_walls), edges(&level.screens));
        let doors = level.doors.iter().enumerate();
        let doors: Vec<_> = doors
            .flat_map(|(index, door)| {
                edges(std::slice::from_ref(&door.area)).into_iter().map(move |it| (it, index))
            })
            .collect();
        let solid = plugged([&walls[..], &low, &edges(&level.fences)].concat(), &corners(bounds), epsilon);
        let opaque = plugged([walls, screens].concat(), &[], epsilon);
        let tall = opaque.iter().copied().chain(doors.iter().map(|&(edge, _)| edge));
        let hiding_edges = tall.map(|edge| (edge, false)).chain(low.into_iter().map(|edge| (edge, true)));
        let dark = level.dark.iter().map(|dark| (polygon(&dark.area, origin), dark.sight));
        Self {
            clearance: (level.player.radius - epsilon).max(touch) + epsilon / 100.0,
            obstacles: shapes(
                [&level.walls, &level.fences, &level.low_walls].map(|it| polygons(it)).concat(),
            ),
            hiding_edges: Index::new(hiding_edges.map(|it| (extent(&it.0, 0.0), it)).collect()),
            solid: segments(solid),
            opaque: segments(opaque),
            doors: Index::new(doors.into_iter().map(|it| (extent(&it.0, 0.0), it)).collect()),
            cover: shapes(polygons(&level.cover)),
            hiding_spots: shapes(polygons(&level.hiding_spots)),
            dark: Index::new(dark.map(|it| (extent(&it.0, 0.0), it)).collect()),
            origin,
            bounds,
            epsilon,
            touch,
            floors,
        }
    }

    /// The first floor of the building that holds `point`.
    pub fn floor_at(&self, point: DVec2) -> Option<Rect> {
        self.floors.iter().copied().find(|floor| point.clamp(floor[0], floor[1]) == point)
    }
}

fn rect([x0, y0, x1, y1]: [f64; 4]) -> Rect {
    extent(&[DVec2::new(x0, y0), DVec2::new(x1, y1)], 0.0)
}

/// The corners of a box, counter-clockwise.
pub fn corners([min, max]: Rect) -> Polygon {
    vec![min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

/// `shape`, measured from `origin`.
pub fn polygon(shape: &Shape, origin: DVec2) -> Polygon {
    let mut polygon = shape.rect.map_or_else(|| shape.polygon.clone(), |it| corners(rect(it)));
    polygon.iter_mut().for_each(|corner| *corner -= origin);
    if sides(&polygon).map(|[a, b]| (a - polygon[0]).perp_dot(b - polygon[0])).sum::<f64>() < 0.0 {
        polygon.reverse();
    }
    polygon
}

/// `edges`, with one more across each gap of under `epsilon` between two of them, or between one and the `frame`.
fn plugged(mut edges: Vec<Segment>, frame: &[DVec2], epsilon: f64) -> Vec<Segment> {
    let index =
        Index::new(edges.iter().copied().chain(sides(frame)).map(|it| (extent(&it, 0.0), it)).collect());
    for corner in edges.clone().into_iter().map(|edge| edge[0]) {
        let plugs =
            index.near(extent(&[corner], epsilon)).into_iter().map(|&edge| [corner, nearest(edge, corner)]);
        edges.extend(plugs.filter(|[from, to]| from != to && from.distance(*to) <= epsilon));
    }
    edges
}
