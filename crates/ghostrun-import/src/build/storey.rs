//! The one storey of a 3D scene that becomes the level.

use ghostrun_world::geometry::{Polygon, Rect, Vec2};

use super::roles::{Role, Roles};
use crate::mapping::{Kind, Space};
use crate::outline::{Outline, hull};
use crate::scene::{Figure, NodeId, Scene, Vec3};

/// In the editor's coordinates.
pub struct Storey {
    pub floor: f64,
    pub band: [f64; 2],
    /// Whether some body lies under the start.
    pub has_ground: bool,
    /// Each solid body from above, with the height of its top.
    tops: Vec<(Polygon, f64)>,
}

impl Storey {
    pub fn new(scene: &Scene, roles: &Roles<'_>, space: &Space) -> Self {
        let is_scenery = |&id: &NodeId| scene.nodes[id].is_solid() && matches!(roles.of[id], Role::Ground(_));
        let bodies = (0..scene.nodes.len()).filter(is_scenery).flat_map(|id| &scene.nodes[id].figures);
        let top = |figure: &Figure| {
            (
                Polygon::new(hull(figure.points().iter().map(|&it| scene.flat(it)).collect(), 0.0)),
                figure.heights()[1],
            )
        };
        let tops =
            bodies.filter(|it| matches!(it, Figure::Solid(points) if !points.is_empty())).map(top).collect();
        let mut storey = Self { floor: 0.0, band: space.band, has_ground: false, tops };
        let start = roles.things().find(|it| it.1.kind == Kind::Start).map(|it| it.0);
        let ground = start.and_then(|id| storey.ground_under(scene, scene.nodes[id].at()));
        let feet = |id: NodeId| {
            let bodies =
                scene.downwards(id).into_iter().map(|it| &scene.nodes[it]).filter(|it| it.is_solid());
            bodies.flat_map(|it| &it.figures).map(|it| it.heights()[0]).fold(scene.nodes[id].at().y, f64::min)
        };
        storey.floor = space.floor.or(ground).or(start.map(feet)).unwrap_or(0.0);
        storey.has_ground = ground.is_some() || space.floor.is_some() && storey.ground().next().is_some();
        storey
    }

    /// The highest top that someone at `place` could be standing on.
    fn ground_under(&self, scene: &Scene, place: Vec3) -> Option<f64> {
        let under = self.tops.iter().filter(|(outline, top)| {
            *top <= place.y + self.band[0] && outline.contains(scene.flat(place), 1e-6)
        });
        under.map(|it| it.1).reduce(f64::max)
    }

    /// The height of what stands at `place`, if that is not this storey's. A camera may hang high above its floor.
    pub fn other_height(&self, scene: &Scene, place: Vec3) -> Option<f64> {
        match self.ground_under(scene, place) {
            Some(ground) => Some(ground).filter(|it| (it - self.floor).abs() > self.band[0]),
            None => Some(place.y)
                .filter(|it| !(-self.band[1] / 2.0..=1.5 * self.band[1]).contains(&(it - self.floor))),
        }
    }

    fn ground(&self) -> impl Iterator<Item = &Polygon> {
        self.tops.iter().filter(|it| (it.1 - self.floor).abs() <= self.band[0]).map(|it| &it.0)
    }

    /// What can be stood on, grown by `reach`, which also closes the cracks between its pieces.
    pub fn footing(&self, reach: f64) -> impl Iterator<Item = Outline> {
        let grown = move |corner: &Vec2| Rect::around(*corner, reach).corners();
        self.ground().map(move |it| hull(it.corners().iter().flat_map(grown).collect(), 0.0))
    }
}
