//! The one storey of a 3D scene that becomes the level.

use ghostrun_world::geometry::{Polygon, Rect, Vec2};

use super::roles::{Role, Roles};
use crate::limits::POINTS_OF_A_BODY;
use crate::mapping::{Kind, Mapping};
use crate::outline::{Outline, cut, hull};
use crate::scene::{Figure, NodeId, Scene, Vec3};

/// In the editor's coordinates.
pub struct Storey {
    pub floor: f64,
    pub band: [f64; 2],
    /// Whether some body lies under the start.
    pub has_ground: bool,
    tops: Vec<Top>,
}

/// A solid body, as something to stand on.
struct Top {
    from_above: Polygon,
    height: f64,
    points: Vec<Vec3>,
}

impl Storey {
    /// `start` is a place that is given instead of the file's own.
    pub fn new(scene: &Scene, roles: &Roles<'_>, mapping: &Mapping, start: Option<[f64; 2]>) -> Self {
        let is_scenery = |&id: &NodeId| scene.nodes[id].is_solid() && matches!(roles.of[id], Role::Ground(_));
        let bodies = (0..scene.nodes.len()).filter(is_scenery).flat_map(|id| &scene.nodes[id].figures);
        let top = |figure: &Figure| {
            let from_above =
                Polygon::new(hull(figure.points().iter().map(|&it| scene.flat(it)).collect(), 0.0));
            Top { from_above, height: figure.heights()[1], points: figure.points().into() }
        };
        let is_a_body = |it: &&Figure| matches!(it, Figure::Solid(points) if (1..=POINTS_OF_A_BODY).contains(&points.len()));
        let mut storey = Self {
            floor: 0.0,
            band: mapping.space.band,
            has_ground: false,
            tops: bodies.filter(is_a_body).map(top).collect(),
        };

        let node = roles.things().find(|it| it.1.kind == Kind::Start).map(|it| it.0);
        let otherwise = mapping.stand_ins(Kind::Start).next().filter(|_| node.is_none());
        let ground = match (start.or(otherwise), node.map(|id| scene.nodes[id].at())) {
            (Some([x, z]), Some(own)) => storey.ground_under(scene, Vec3::new(x, own.y, z)),
            // With no height to go by, the lowest storey is meant.
            (Some(place), None) => storey.heights_at(scene, place.into()).reduce(f64::min),
            (None, own) => own.and_then(|it| storey.ground_under(scene, it)),
        };
        let feet = |id: NodeId| {
            let bodies =
                scene.downwards(id).into_iter().map(|it| &scene.nodes[it]).filter(|it| it.is_solid());
            bodies.flat_map(|it| &it.figures).map(|it| it.heights()[0]).fold(scene.nodes[id].at().y, f64::min)
        };
        storey.floor = mapping.space.floor.or(ground).or(node.map(feet)).unwrap_or(0.0);
        storey.has_ground = ground.is_some_and(|it| storey.is_level(it))
            || mapping.space.floor.is_some() && storey.ground().next().is_some();
        storey
    }

    fn heights_at(&self, scene: &Scene, place: Vec2) -> impl Iterator<Item = f64> {
        let bodies = self.tops.iter().filter(move |it| it.from_above.contains(place, 1e-6));
        bodies.map(|it| it.height).chain(scene.endless_floors.clone())
    }

    /// The highest top that someone at `place` could be standing on.
    fn ground_under(&self, scene: &Scene, place: Vec3) -> Option<f64> {
        self.heights_at(scene, scene.flat(place)).filter(|&it| it <= place.y + self.band[0]).reduce(f64::max)
    }

    /// Whether `height` is within a step of the floor.
    pub fn is_level(&self, height: f64) -> bool {
        (height - self.floor).abs() <= self.band[0]
    }

    /// The height of what stands at `place`, if that is not this storey's. A camera may hang high above its floor.
    pub fn other_height(&self, scene: &Scene, place: Vec3) -> Option<f64> {
        match self.ground_under(scene, place) {
            Some(ground) => Some(ground).filter(|&it| !self.is_level(it)),
            None => Some(place.y)
                .filter(|it| !(-self.band[1] / 2.0..=1.5 * self.band[1]).contains(&(it - self.floor))),
        }
    }

    fn ground(&self) -> impl Iterator<Item = &Top> {
        self.tops.iter().filter(|it| self.is_level(it.height))
    }

    /// What can be stood on, grown by `reach`, which also closes the cracks between its pieces.
    pub fn footing(&self, reach: f64) -> impl Iterator<Item = Outline> {
        let grown = move |corner: &Vec2| Rect::around(*corner, reach).corners();
        // A ramp that leads down counts only while it is within a step of the floor.
        let level_part = |top: &Top| {
            let points = cut(&top.points, [self.floor - self.band[0], self.floor + self.band[0]]);
            hull(points.iter().map(|it| Vec2::new(it.x, it.z)).collect(), 0.0)
        };
        self.ground().map(move |it| hull(level_part(it).iter().flat_map(grown).collect(), 0.0))
    }
}
