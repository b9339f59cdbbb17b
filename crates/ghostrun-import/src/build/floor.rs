//! Finds the floor of a 3D scene that becomes the level. A level has one floor: by default, the one on which
//! the start and the other characters stand.

use ghostrun_world::geometry::{Polygon, Rect, Vec2};

use super::roles::{Role, Roles};
use crate::limits::MAX_CONVEX_POINTS;
use crate::mapping::{Kind, Mapping};
use crate::outline::{Outline, clip_to_heights, convex_hull};
use crate::scene::{Figure, NodeId, Scene, Vec3};

/// The floor that is imported, in the editor's coordinates.
pub struct Floor {
    /// The y of the floor.
    pub height: f64,
    /// A collider is an obstacle where it lies between these two heights above the floor.
    pub band: [f64; 2],
    /// Whether the start has a collider or an infinite plane under it at the floor's height.
    pub has_surface: bool,
    /// Whether the start has a place other than that of the scene's own start.
    pub has_given_start: bool,
    /// Whether the mapping gives the height.
    is_stated: bool,
    surfaces: Vec<Surface>,
}

/// A solid collider, as something to stand on.
struct Surface {
    from_above: Polygon,
    /// The y of the collider's highest point.
    height: f64,
    /// The y of its lowest point.
    base: f64,
    points: Vec<Vec3>,
}

impl Floor {
    /// `start` is the start from the options, if it replaces the file's.
    pub fn new(scene: &Scene, roles: &Roles<'_>, mapping: &Mapping, start: Option<[f64; 2]>) -> Self {
        let is_static_collider =
            |&id: &NodeId| scene.nodes[id].is_solid() && matches!(roles.of[id], Role::Area(_));
        let bodies =
            (0..scene.nodes.len()).filter(is_static_collider).flat_map(|id| &scene.nodes[id].figures);
        let surface = |figure: &Figure| {
            let from_above = Polygon::new(convex_hull(
                figure.points().iter().map(|&point| scene.horizontal(point)).collect(),
                0.0,
            ));
            let [base, height] = figure.heights();
            Surface { from_above, height, base, points: figure.points().into() }
        };
        let is_a_body = |figure: &&Figure| matches!(figure, Figure::Convex(points) if (1..=MAX_CONVEX_POINTS).contains(&points.len()));
        let mut floor = Self {
            height: 0.0,
            band: mapping.space.band,
            has_surface: false,
            has_given_start: start.is_some() || mapping.fallback_places(Kind::Start).next().is_some(),
            is_stated: mapping.space.floor.is_some(),
            surfaces: bodies.filter(is_a_body).map(surface).collect(),
        };

        let node = roles.entities().find(|(_, rule)| rule.kind == Kind::Start).map(|(id, _)| id);
        let fallback = mapping.fallback_places(Kind::Start).next().filter(|_| node.is_none());
        let support = match (start.or(fallback), node.map(|id| scene.nodes[id].at())) {
            (Some([x, z]), Some(position)) => floor.surface_under(scene, Vec3::new(x, position.y, z)),
            // The start has no height, so take the lowest floor there.
            (Some(place), None) => floor.heights_at(scene, place.into()).reduce(f64::min),
            (None, position) => position.and_then(|position| floor.surface_under(scene, position)),
        };
        let found = match (support, node.map(|id| feet(scene, id))) {
            (Some(support), Some(feet)) if floor.is_stray(scene, roles, support, feet) => Some(feet),
            // With nothing under the start, the floor is at the player's lowest point.
            (support, feet) => support.or(feet),
        };
        floor.height = mapping.space.floor.or(found).unwrap_or(0.0);
        let place =
            start.or(fallback).map(Vec2::from).or(node.map(|id| scene.horizontal(scene.nodes[id].at())));
        floor.has_surface =
            place.is_some_and(|place| floor.heights_at(scene, place).any(|height| floor.is_level(height)));
        floor
    }

    /// Whether the surface under the start, at the height `support`, is something below the floor, such as a plane
    /// that catches particles. The floor then has no collider, and is at the height `start` of the player's feet.
    /// The evidence is where the guards and the walls stand.
    fn is_stray(&self, scene: &Scene, roles: &Roles<'_>, support: f64, start: f64) -> bool {
        let [step, top] = self.band;
        if start - support <= step {
            return false;
        }
        let is_near = |a: f64, b: f64| (a - b).abs() <= step;
        let guards_on = |height: f64| {
            let stands_there = |id: NodeId| {
                let under = self.surface_under(scene, scene.nodes[id].at());
                is_near(feet(scene, id), height) || under.is_some_and(|under| is_near(under, height))
            };
            roles.entities().filter(|&(id, rule)| rule.kind == Kind::Guard && stands_there(id)).count()
        };
        // A wall that reaches down to the lower of the two heights stands on that one.
        let walls_on = |height: f64| {
            let stands_there = |wall: &&Surface| {
                (wall.base <= support + step) == (height == support)
                    && wall.base <= height + step
                    && wall.height >= height + top
            };
            self.surfaces.iter().filter(stands_there).count()
        };
        let [upper, lower] = [start, support].map(|height| (guards_on(height), walls_on(height)));
        upper.0 >= lower.0 && upper.1 >= lower.1 && upper != lower
    }

    /// The heights of all the surfaces above and below `place`.
    fn heights_at(&self, scene: &Scene, place: Vec2) -> impl Iterator<Item = f64> {
        let bodies = self.surfaces.iter().filter(move |surface| surface.from_above.contains(place, 1e-6));
        bodies.map(|surface| surface.height).chain(scene.endless_floors.clone())
    }

    /// The height of the highest surface that a character at `place` could be standing on.
    fn surface_under(&self, scene: &Scene, place: Vec3) -> Option<f64> {
        self.heights_at(scene, scene.horizontal(place))
            .filter(|&height| height <= place.y + self.band[0])
            .reduce(f64::max)
    }

    /// Whether `height` is within one step of the floor. A step is the lower limit of the band.
    pub fn is_level(&self, height: f64) -> bool {
        (height - self.height).abs() <= self.band[0]
    }

    /// If something at `place` is on another floor, returns that floor's height. With no surface under it, it
    /// may be well above this floor and still belong to it, as a camera does.
    pub fn other_height(&self, scene: &Scene, place: Vec3) -> Option<f64> {
        // Where the floor may have no collider, what lies below it does not hold up something that is above it.
        let may_float = (self.is_stated || !self.has_surface) && place.y >= self.height - self.band[0];
        match self
            .surface_under(scene, place)
            .filter(|&support| !may_float || support >= self.height - self.band[0])
        {
            Some(support) => Some(support).filter(|&height| !self.is_level(height)),
            None => Some(place.y)
                .filter(|y| !(-self.band[1] / 2.0..=1.5 * self.band[1]).contains(&(y - self.height))),
        }
    }

    /// The surfaces that are at the floor's height.
    fn floor_surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.surfaces.iter().filter(|surface| self.is_level(surface.height))
    }

    /// The outlines of the walkable area, grown by `reach`. Growing also closes the cracks between them.
    pub fn walkable(&self, reach: f64) -> impl Iterator<Item = Outline> {
        let grown = move |corner: &Vec2| Rect::around(*corner, reach).corners();
        // A ramp that leads down counts only as far as it is within one step of the floor.
        let level_part = |surface: &Surface| {
            let points =
                clip_to_heights(&surface.points, [self.height - self.band[0], self.height + self.band[0]]);
            convex_hull(points.iter().map(|point| Vec2::new(point.x, point.z)).collect(), 0.0)
        };
        self.floor_surfaces()
            .map(move |surface| convex_hull(level_part(surface).iter().flat_map(grown).collect(), 0.0))
    }
}

/// The y of a character's lowest solid point, or of its position if that is lower.
fn feet(scene: &Scene, id: NodeId) -> f64 {
    let bodies = scene.subtree(id).into_iter().map(|part| &scene.nodes[part]).filter(|part| part.is_solid());
    bodies
        .flat_map(|part| &part.figures)
        .map(|figure| figure.heights()[0])
        .fold(scene.nodes[id].at().y, f64::min)
}
